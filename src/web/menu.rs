//! The header's menu, and the dialog that one of its items has opened.

use yew::prelude::*;

use super::committee::{BriefDialog, Presentation};
use super::dialog::Dialog;
use super::import::{IMPORT, Import, use_arrivals};
use super::slurm_export::Export;
use super::state::{Action, use_store};
use super::storage::{Kept, Save};
use super::widgets::{Labelled, icon};

const MENU_ICON: &str = "M2.5 4h11M2.5 8h11M2.5 12h11";

/// Each item's label and its dialog's content. `Action::Show(Some(label))` opens one from anywhere.
const ITEMS: &[Labelled] = &[
    (IMPORT, || html! { <Import /> }),
    ("Save as a file", || html! { <Save /> }),
    ("Work kept in this browser", || html! { <Kept /> }),
    ("Export to Slurm", || html! { <Export /> }),
    ("Committee brief", || html! { <BriefDialog /> }),
    ("Present", || html! { <Presentation /> }),
    ("Share", || html! { <super::share::Share /> }),
];

#[component]
pub fn Menu() -> Html {
    let store = use_store();
    let importer = store.dispatcher();
    use_arrivals(Callback::from(move |()| importer.dispatch(Action::Show(Some(IMPORT)))));
    let item = |&(label, _): &(&'static str, _)| {
        let store = store.dispatcher();
        let onclick = move |_| store.dispatch(Action::Show(Some(label)));
        html! { <button popovertarget="menu" popovertargetaction="hide" {onclick}>{label}</button> }
    };
    let dispatcher = store.dispatcher();
    let on_close = move |()| dispatcher.dispatch(Action::Show(None));
    html! {
        <>
            <button popovertarget="menu">{icon(MENU_ICON)}<span class="wide-only">{"Menu"}</span></button>
            <nav id="menu" popover="auto" aria-label="Menu">{for ITEMS.iter().map(item)}</nav>
            if let Some((label, content)) = ITEMS.iter().find(|it| Some(it.0) == store.dialog) {
                <Dialog key={*label} title={*label} {on_close}>{content()}</Dialog>
            }
        </>
    }
}
