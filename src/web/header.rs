//! The preset picker and the actions on the whole scenario.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::menu::Menu;
use super::state::{Action, Store, use_store};
use super::trace::{Replay, use_replay};
use super::widgets::{REDO_ICON, RESET_ICON, UNDO_ICON, WEEK_ICON, icon, listen_to_keys};
use crate::scenario::presets;

const LEARN_ICON: &str =
    "M8 4.5v9M8 4.5C7 3 4.5 2.5 2 3v9c2.5-.5 5 0 6 1.5C9 12 11.5 11.5 14 12V3c-2.5-.5-5 0-6 1.5";
/// Short enough to read out.
const SEEDS: u32 = 100_000;

#[component]
pub fn Header() -> Html {
    let store = use_store();
    use_undo_keys(&store);
    let button = |label: &'static str, outline, enabled: bool, action: Callback<(), Action>| {
        let store = store.dispatcher();
        html! {
            <button title={label} disabled={!enabled} onclick={move |_| store.dispatch(action.emit(()))}>
                {icon(outline)}<span class="wide-only">{label}</span>
            </button>
        }
    };
    let scenario = &store.work.scenario;
    let replay = use_replay();
    let weeks = use_memo(replay, Replay::weeks);
    let another = match &scenario.trace {
        // A seed would change nothing in recorded jobs.
        Some(source) => {
            let next = weeks.iter().find(|week| week.start > source.start).or(weeks.first());
            let (start, work) = (next.map_or(source.start, |week| week.start), store.work.clone());
            let show = move |()| {
                let mut work = work.clone();
                work.show_days(start, 7);
                Action::Revise(work)
            };
            button("Another week", WEEK_ICON, weeks.len() > 1, show.into())
        }
        None => {
            let label = if scenario.days == 7 { "Another week" } else { "Another period" };
            button(label, WEEK_ICON, true, another_seed.into())
        }
    };
    let dispatcher = store.dispatcher();
    let on_pick = use_callback((), move |name, ()| dispatcher.dispatch(Action::OpenPreset(name)));
    html! {
        <header class="header">
            <h1><span class="logo" /><span class="wide-only">{"Fairshare Explorer"}</span></h1>
            <PresetPicker preset={scenario.preset.clone()} name={scenario.name.clone()} {on_pick} />
            <p class="about" title={scenario.summary.clone()}>{&scenario.summary}</p>
            <div class="actions">
                {button("Undo", UNDO_ICON, store.can_undo(), (|()| Action::Undo).into())}
                {button("Redo", REDO_ICON, store.can_redo(), (|()| Action::Redo).into())}
                {button("Reset all", RESET_ICON, store.work.reset() != **scenario, (|()| Action::Reset).into())}
                {another}
                <a class="learn" href="?lesson=index" target="_blank" title="Lessons and glossary">
                    {icon(LEARN_ICON)}<span class="wide-only">{"Learn"}</span>
                </a>
                <Menu />
            </div>
        </header>
    }
}

fn another_seed((): ()) -> Action {
    match getrandom::u32() {
        Ok(random) => Action::Set("Seed".into(), (random % SEEDS).to_string()),
        Err(_) => Action::Notify(Some("This browser gave no random number for a seed.".into())),
    }
}

#[derive(PartialEq, Properties)]
struct PickerProps {
    preset: String,
    name: String,
    on_pick: Callback<String>,
}

#[component]
fn PresetPicker(props: &PickerProps) -> Html {
    let is_preset = presets::names().any(|name| name == props.preset);
    let (select, value) = (use_node_ref(), if is_preset { &props.preset } else { "" });
    // Once someone has chosen an option, a select no longer follows the `selected` attribute.
    use_effect_with((select.clone(), value.to_owned()), |(select, value)| {
        select.cast::<HtmlSelectElement>().inspect(|select| select.set_value(value));
    });
    let onchange =
        props.on_pick.reform(|it: Event| it.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <select ref={select} aria-label="Preset" {onchange}>
            {for presets::titles().map(|(name, title)| html! { <option value={name}>{title}</option> })}
            if !is_preset {
                <option value="" disabled=true>
                    {if props.name.is_empty() { "Your cluster" } else { &props.name }}
                </option>
            }
        </select>
    }
}

#[hook]
fn use_undo_keys(store: &Store) {
    let store = store.dispatcher();
    use_effect_with((), move |()| {
        let on_key = move |event: &KeyboardEvent| {
            // A text box has an undo of its own.
            let input = event.target_dyn_into::<HtmlInputElement>();
            let is_typing = input.is_some_and(|input| input.type_() == "text")
                || event
                    .target_dyn_into::<web_sys::Element>()
                    .is_some_and(|it| it.tag_name() == "TEXTAREA");
            if is_typing || !(event.ctrl_key() || event.meta_key()) {
                return;
            }
            match (event.key().as_str(), event.shift_key()) {
                ("z" | "Z", false) => store.dispatch(Action::Undo),
                ("z" | "Z" | "y", _) => store.dispatch(Action::Redo),
                _ => return,
            }
            event.prevent_default();
        };
        let listener = listen_to_keys(on_key);
        move || drop(listener)
    });
}
