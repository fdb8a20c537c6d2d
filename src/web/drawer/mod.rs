//! Further views under the charts. A closed view is not mounted, so it costs nothing.

mod assumptions;
mod tables;

use yew::prelude::*;

use super::state::use_store;
use super::widgets::{look, switch};

struct View {
    /// Its name in links, which never changes.
    key: &'static str,
    title: &'static str,
    show: fn() -> Html,
}

const VIEWS: &[View] = &[
    View { key: "assumptions", title: "Assumptions", show: || html!(<assumptions::Assumptions />) },
    View { key: "idle", title: "Idle by cause", show: || html!(<tables::Idle />) },
    View { key: "sizes", title: "Waits by job size", show: || html!(<tables::Sizes />) },
];

#[component]
pub fn Drawer() -> Html {
    let store = use_store();
    let open = VIEWS.iter().position(|view| Some(view.key) == store.sight.drawer.as_deref());
    let titles: Vec<_> = VIEWS.iter().map(|view| view.title).collect();
    let on_press = look(&store, move |sight, index: usize| {
        sight.drawer = (open != Some(index)).then(|| VIEWS[index].key.into());
    });
    html! {
        <section class="drawer" aria-label="Further views">
            <div class="bar">
                {switch("tabs", "View", &titles, open, on_press)}
                <p>{assumptions::caveat(&store.work.scenario)}</p>
            </div>
            if let Some(open) = open {
                <div class="view" tabindex="0">{(VIEWS[open].show)()}</div>
            }
        </section>
    }
}
