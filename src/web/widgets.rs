//! Small parts that several areas of the page use.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::state::{Action, Sight, Store};
use crate::charts::Ink;
use crate::scenario::presets::Basis;

pub const UNDO_ICON: &str = "M6 3 2.5 6.5 6 10M3 6.5h6.5a3.5 3.5 0 0 1 0 7H7";
pub const REDO_ICON: &str = "M10 3l3.5 3.5L10 10M13 6.5H6.5a3.5 3.5 0 0 0 0 7H9";
pub const RESET_ICON: &str = "M2.5 2.5v3.3h3.3M2.9 5.8A5.5 5.5 0 1 1 2.6 9";
pub const WEEK_ICON: &str = "M2.5 4h11v9.5h-11zM2.5 7h11M5.5 2.2v3M10.5 2.2v3";

/// A tab's or a dialog's label, and what it shows.
pub type Labelled = (&'static str, fn() -> Html);

/// An outline on a 16-pixel square.
pub fn icon(outline: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={outline} /></svg> }
}

pub fn swatch(ink: Ink) -> Html {
    html! { <span class="swatch">{Html::from_html_unchecked(ink.swatch(false).into())}</span> }
}

/// Where a value comes from, in a word.
pub fn basis_mark(basis: Basis, fact: &str) -> Html {
    let word = match basis {
        Basis::Stated => "stated",
        Basis::Public => "public",
        Basis::Assumed => "assumed",
        Basis::Changed => "changed",
    };
    let title = format!("{} {fact}", sentence(basis.label()));
    html! { <span class={classes!("mark", word)} {title}>{word}</span> }
}

/// The core words its messages as clauses.
pub fn sentence(clause: &str) -> String {
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// A callback that changes how the results are looked at.
pub fn look<T>(store: &Store, change: impl Fn(&mut Sight, T) + 'static) -> Callback<T> {
    let store = store.clone();
    Callback::from(move |input| {
        let mut sight = store.sight.clone();
        change(&mut sight, input);
        store.dispatch(Action::Look(sight));
    })
}

/// Hears every key on the page until it is dropped.
pub fn listen_to_keys(on_key: impl Fn(&KeyboardEvent) + 'static) -> Option<EventListener> {
    let options = EventListenerOptions::enable_prevent_default();
    let on_event = move |event: &Event| event.dyn_ref().into_iter().for_each(&on_key);
    Some(EventListener::new_with_options(&web_sys::window()?.into(), "keydown", options, on_event))
}

/// A row of buttons of which one is pressed. `class` is `segments` or `tabs`.
pub fn switch(
    class: &'static str,
    label: impl Into<AttrValue>,
    options: &[&str],
    pressed: Option<usize>,
    on_press: Callback<usize>,
) -> Html {
    let button = |(index, option): (usize, &&str)| {
        let is_pressed = (pressed == Some(index)).to_string();
        let onclick = on_press.reform(move |_| index);
        html! { <button aria-pressed={is_pressed} {onclick}>{option.to_string()}</button> }
    };
    html! {
        <div {class} role="group" aria-label={label.into()}>{for options.iter().enumerate().map(button)}</div>
    }
}

/// A table of text whose first column names its rows.
pub fn table(caption: &str, headings: &[&str], rows: Vec<Vec<String>>) -> Html {
    let cell = |(column, text): (usize, String)| match column {
        0 => html! { <th scope="row">{text}</th> },
        _ => html! { <td>{text}</td> },
    };
    let row = |row: Vec<String>| html! { <tr>{for row.into_iter().enumerate().map(cell)}</tr> };
    html! {
        <table>
            <caption>{caption}</caption>
            <thead><tr>{for headings.iter().map(|it| html! { <th scope="col">{*it}</th> })}</tr></thead>
            <tbody>{for rows.into_iter().map(row)}</tbody>
        </table>
    }
}
