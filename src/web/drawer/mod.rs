//! Further views under the charts. A closed view is not mounted, so it costs nothing.

mod assumptions;
mod tables;
mod watch;

pub use assumptions::caveat;

use yew::prelude::*;

use super::committee;
use super::state::{Sight, use_store};
use super::widgets::{look, switch};

struct View {
    /// Its name in links, which never changes.
    key: &'static str,
    /// Neighbours with the same tab share it, and are told apart by their titles.
    tab: &'static str,
    title: &'static str,
    /// The class by which the results make room for it. `:has()` would restyle them with each redraw.
    layout: &'static str,
    show: fn() -> Html,
}

#[rustfmt::skip]
const VIEWS: &[View] = &[
    View { key: "gains", tab: "Compare", title: "Gains and losses", layout: "deciding", show: || html!(<committee::Gains />) },
    View { key: "proposals", tab: "Compare", title: "Proposals", layout: "deciding", show: || html!(<committee::Proposals />) },
    View { key: "sweep", tab: "Compare", title: "Sweep", layout: "deciding", show: || html!(<committee::SweepView />) },
    View { key: "ranking", tab: "Compare", title: "What matters", layout: "deciding", show: || html!(<committee::Ranking />) },

    View { key: "machine", tab: "Watch", title: "Machine", layout: "watching", show: || html!(<watch::Machine />) },
    View { key: "timeline", tab: "Watch", title: "Timeline", layout: "watching", show: || html!(<watch::Jobs />) },
    View { key: "tree", tab: "Watch", title: "Account tree", layout: "watching", show: || html!(<watch::Tree />) },

    View { key: "submit", tab: "What if", title: "I submit now", layout: "watching", show: || html!(<watch::Submit />) },
    View { key: "stop", tab: "What if", title: "We stop now", layout: "watching", show: || html!(<watch::Stop />) },

    View { key: "waits", tab: "Waits and idle", title: "Spread of waits", layout: "watching", show: || html!(<watch::Waits />) },
    View { key: "sizes", tab: "Waits and idle", title: "Waits by job size", layout: "reading", show: || html!(<tables::Sizes />) },
    View { key: "idle", tab: "Waits and idle", title: "Idle by cause", layout: "reading", show: || html!(<tables::Idle />) },

    View { key: "assumptions", tab: "Assumptions", title: "Assumptions", layout: "reading", show: || html!(<assumptions::Assumptions />) },
];

/// The class of the results, while a view is open.
pub fn layout(sight: &Sight) -> Option<&'static str> {
    open_view(sight).map(|view| view.layout)
}

fn open_view(sight: &Sight) -> Option<&'static View> {
    VIEWS.iter().find(|view| Some(view.key) == sight.drawer.as_deref())
}

#[component]
pub fn Drawer() -> Html {
    let store = use_store();
    let open = open_view(&store.sight);
    let open_tab = open.map(|view| view.tab);
    let mut firsts: Vec<_> = VIEWS.iter().collect();
    firsts.dedup_by_key(|view| view.tab);
    let tabs: Vec<_> = firsts.iter().map(|view| view.tab).collect();
    let pressed_tab = tabs.iter().position(|tab| Some(*tab) == open_tab);
    let on_tab = look(&store, move |sight, index: usize| {
        sight.drawer = (pressed_tab != Some(index)).then(|| firsts[index].key.into());
    });
    let within: Vec<_> = VIEWS.iter().filter(|view| Some(view.tab) == open_tab).collect();
    let titles: Vec<_> = within.iter().map(|view| view.title).collect();
    let pressed = within.iter().position(|view| Some(view.key) == open.map(|open| open.key));
    let on_title =
        look(&store, move |sight, index: usize| sight.drawer = Some(within[index].key.into()));
    html! {
        <section class="drawer" aria-label="Further views">
            <div class="bar">
                {switch("tabs", "View", &tabs, pressed_tab, on_tab)}
                if titles.len() > 1 {
                    {switch("segments", open_tab.unwrap_or_default(), &titles, pressed, on_title)}
                }
                <p>{assumptions::caveat(&store.work.scenario)}</p>
            </div>
            if let Some(open) = open {
                <div class="view" key={open.key} tabindex="0">{(open.show)()}</div>
            }
        </section>
    }
}
