//! The one choice of which names may leave the page. It is `State::hide`.

use yew::prelude::*;

use super::state::{Action, use_store};
use crate::formats::pseudonyms::Hide;

const CHOICES: [(Hide, &str); 3] = [
    (Hide::Users, "Replace user names"),
    (Hide::UsersAndAccounts, "Replace account names too"),
    (Hide::Nothing, "Keep real names"),
];

/// Belongs in every dialog through which a scenario leaves.
#[component]
pub fn PrivacyChoice() -> Html {
    let store = use_store();
    let choice = |&(hide, label): &(Hide, &'static str)| {
        let dispatcher = store.dispatcher();
        let onchange = move |_| dispatcher.dispatch(Action::Hide(hide));
        html! {
            <label><input type="radio" name="names" checked={store.hide == hide} {onchange} />{label}</label>
        }
    };
    html! {
        <fieldset class="choice">
            <legend>{"Names in links, files and reports"}</legend>
            {for CHOICES.iter().map(choice)}
        </fieldset>
    }
}
