//! The fields that have no slider, the limits, and the buttons that add and remove things.

use std::rc::Rc;

use yew::prelude::*;

use crate::formats::forms::{Field, Form};
use crate::scenario::{Problem, Scenario};
use crate::web::fields::{checkbox, select, value_of};
use crate::web::state::{Action, Store, use_store};
use crate::web::widgets::sentence;

type Change = Rc<dyn Fn(&mut Scenario, String) -> Result<(), Problem>>;

/// A callback that edits the scenario. A refusal is kept under `key`.
fn edit(store: &Store, key: &str, change: Change) -> Callback<String> {
    let (store, key) = (store.dispatcher(), key.to_owned());
    Callback::from(move |text| {
        let change = change.clone();
        store.dispatch(Action::Edit(key.clone(), Box::new(move |it| change(it, text))));
    })
}

fn refusal(store: &Store, key: &str) -> Html {
    let refused = store.refused.iter().filter(|problem| problem.field == key);
    let message = |problem: &Problem| {
        html! { <p class="refusal" role="alert">{sentence(&problem.message)}{" Nothing has changed."}</p> }
    };
    refused.map(message).collect()
}

pub fn button(
    store: &Store,
    label: &str,
    change: impl Fn(&mut Scenario) -> Result<(), Problem> + 'static,
) -> Html {
    let change: Change = Rc::new(move |scenario, _| change(scenario));
    let onclick = edit(store, label, change).reform(|_| String::new());
    html! { <><button class="plain" {onclick}>{label}</button>{refusal(store, label)}</> }
}

/// Asks for the name of something to add.
pub fn adder(store: &Store, label: &str, change: Change) -> Html {
    let add = edit(store, label, change);
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: web_sys::Element = event.target_unchecked_into();
        if let Some(input) = form.first_element_child() {
            let input: web_sys::HtmlInputElement = wasm_bindgen::JsCast::unchecked_into(input);
            add.emit(input.value());
            input.select();
        }
    };
    html! {
        <>
            <form class="adder" {onsubmit}>
                <input type="text" autocomplete="off" placeholder="Name" aria-label={format!("{label}: name")} />
                <button class="plain">{label}</button>
            </form>
            {refusal(store, label)}
        </>
    }
}

pub fn fields(form: Form) -> Html {
    html! { <Fields key={format!("{form:?}")} {form} are_limits=false /> }
}

pub fn limits(form: Form) -> Html {
    html! { <Fields key={format!("{form:?} limits")} {form} are_limits=true /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    form: Form,
    are_limits: bool,
}

#[component]
fn Fields(&Props { form, are_limits }: &Props) -> Html {
    let (store, added) = (use_store(), use_state(|| ""));
    let all = use_memo((store.work.scenario.clone(), form), |(it, form)| form.fields(it));
    let (shown, unset): (Vec<&Field>, Vec<_>) = (all.iter())
        .filter(|field| field.is_limit() == are_limits)
        .partition(|field| !are_limits || !field.text.is_empty() || field.path == *added);
    let options = unset.iter().map(|field| format!("{}: {}", field.key(), field.label));
    let options = ["Choose…".to_owned()].into_iter().chain(options).collect();
    let (paths, setter): (Vec<_>, _) = (unset.iter().map(|it| it.path).collect(), added.setter());
    let on_choose = Callback::from(move |index: usize| {
        setter.set(index.checked_sub(1).map_or("", |index| paths[index]));
    });
    let row = |field: &&Field| {
        let (path, key) = (field.path, format!("{form:?} {}", field.path));
        let set = edit(&store, &key, Rc::new(move |it, text| form.set(it, path, &text)));
        let (clear, forget) = (set.clone(), added.setter());
        let onclick = move |_| {
            forget.set("");
            clear.emit(String::new());
        };
        let is_slurms = matches!(form, Form::Scheduling | Form::Preemption)
            && path != "consumable_memory"
            || field.key().starts_with(char::is_uppercase);
        html! {
            <div class="row" key={path}>
                {input(field, set)}
                if are_limits {
                    <button class="remove" aria-label={format!("Remove {}", field.key())} {onclick}>{"×"}</button>
                }
                <p class="help">
                    if is_slurms {
                        <code>{field.key()}</code>
                    }
                    {" "}{if field.kind == "tres" { "Such as 16, or cpu=64, gres/gpu:h200=8." } else { field.help }}
                </p>
                {refusal(&store, &key)}
            </div>
        }
    };
    html! {
        <div class="fields">
            <div>{for shown.iter().map(row)}</div>
            if are_limits {
                {select("Add a limit", options, 0, on_choose)}
            }
        </div>
    }
}

fn input(field: &Field, set: Callback<String>) -> Html {
    let (options, text) = (field.options.clone(), &field.text);
    match field.kind {
        "switch" => {
            let on_toggle = set.reform(|is_on| if is_on { "yes" } else { "no" }.to_owned());
            checkbox(field.label, text == "yes", on_toggle)
        }
        "choice" => {
            let chosen = options.iter().position(|it| it == text).map_or(0, |it| it + 1);
            let labels =
                [&field.unset].into_iter().chain(&options).map(|it| it.to_string()).collect();
            let on_choose = set.reform(move |index: usize| {
                index.checked_sub(1).map_or("", |index| options[index]).to_owned()
            });
            select(field.label, labels, chosen, on_choose)
        }
        "set" => {
            let flag = |option: &'static str| {
                let others = text.split(", ").filter(|other| *other != option);
                let others = others.collect::<Vec<_>>().join(",");
                let on_toggle = set
                    .reform(move |is_on| format!("{others},{}", if is_on { option } else { "" }));
                checkbox(option, text.split(", ").any(|it| it == option), on_toggle)
            };
            html! { <fieldset class="flags"><legend>{field.label}</legend>{for options.into_iter().map(flag)}</fieldset> }
        }
        _ => text_box(field.label, text, field.unset, set),
    }
}

pub fn text_box(label: &str, text: &str, placeholder: &'static str, set: Callback<String>) -> Html {
    html! {
        <label class="field">
            <span>{label}</span>
            <input
                type="text"
                autocomplete="off"
                spellcheck="false"
                {placeholder}
                value={text.to_owned()}
                onchange={set.reform(|event: Event| value_of(&event))}
            />
        </label>
    }
}
