//! The plain parts of forms: a fold, a select, a checkbox, and long lists made short by a search.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::analysis::words::number;

/// A longer list of controls gets a search box.
const MOST_ROWS: usize = 24;
const MOST_OPTIONS: usize = 200;

pub fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

#[derive(PartialEq, Properties)]
pub struct FoldProps {
    pub title: AttrValue,
    /// Opens it, and it then stays open.
    #[prop_or_default]
    pub is_needed: bool,
    pub children: Html,
}

/// Its content is mounted only while it is open.
#[component]
pub fn Fold(props: &FoldProps) -> Html {
    let is_open = use_state_eq(|| props.is_needed);
    let (opener, toggle) = (is_open.clone(), is_open.clone());
    use_effect_with(props.is_needed, move |is_needed| opener.set(*opener || *is_needed));
    html! {
        <div class="folded">
            <button class="fold" aria-expanded={is_open.to_string()} onclick={move |_| toggle.set(!*toggle)}>
                {&props.title}
            </button>
            if *is_open {
                <div>{props.children.clone()}</div>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct TextBoxProps {
    pub label: String,
    pub text: String,
    pub onchange: Callback<Event>,
}

/// Yew puts an input's `value` back at every redraw, which would wipe what is being typed while
/// results arrive. This writes the text only when it changes.
#[component]
pub fn TextBox(props: &TextBoxProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.label.clone(), props.text.clone()), |(node, _, text)| {
        node.cast::<HtmlInputElement>().inspect(|input| input.set_value(text));
    });
    html! { <input ref={node} type="text" aria-label={props.label.clone()} onchange={&props.onchange} /> }
}

pub fn checkbox(label: &str, checked: bool, on_toggle: Callback<bool>) -> Html {
    let onchange = on_toggle.reform(move |_| !checked);
    html! { <label class="check"><input type="checkbox" {checked} {onchange} />{label}</label> }
}

pub fn select(
    label: &str,
    options: Vec<String>,
    chosen: usize,
    on_choose: Callback<usize>,
) -> Html {
    html! { <Select label={label.to_owned()} {options} {chosen} {on_choose} /> }
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    label: String,
    options: Vec<String>,
    chosen: usize,
    on_choose: Callback<usize>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    let (own, chosen) = (node.clone(), props.chosen as i32);
    // Once someone has chosen an option, a select no longer follows the `selected` attribute.
    use_effect(move || {
        own.cast::<HtmlSelectElement>().inspect(|select| select.set_selected_index(chosen));
    });
    let onchange = props.on_choose.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    html! {
        <label class="field">
            <span>{&props.label}</span>
            <select ref={node} aria-label={props.label.clone()} {onchange}>
                {for props.options.iter().map(|option| html! { <option>{option}</option> })}
            </select>
        </label>
    }
}

/// The positions of the first names that match, and the search box if there are too many to show.
#[hook]
fn use_search(names: &[String], most: usize) -> (Vec<usize>, Html) {
    let typed = use_state(String::new);
    let is_long = names.len() > MOST_ROWS;
    let wanted = if is_long { typed.trim().to_lowercase() } else { String::new() };
    let mut found = Vec::new();
    for (index, name) in names.iter().map(|name| name.to_lowercase()).enumerate() {
        match name == wanted {
            true => found.insert(0, index),
            false => found.extend(name.contains(&wanted).then_some(index)),
        }
    }
    let (matches, setter) = (found.len(), typed.setter());
    found.truncate(most);
    let search = html! {
        if is_long {
            <input
                type="search"
                aria-label="Search by name"
                placeholder={format!("Search {} names", number(names.len() as f64))}
                value={String::clone(&typed)}
                oninput={move |event: InputEvent| setter.set(value_of(&event))}
            />
            if matches > most || matches == 0 {
                <p class="help">{format!("{} of {} are listed.", found.len(), number(matches as f64))}</p>
            }
        }
    };
    (found, search)
}

#[derive(PartialEq, Properties)]
pub struct NarrowedProps {
    pub names: Vec<String>,
    pub show: Callback<Vec<String>, Html>,
}

/// Shows a few of many names.
#[component]
pub fn Narrowed(props: &NarrowedProps) -> Html {
    let (found, search) = use_search(&props.names, MOST_ROWS);
    let names = found.into_iter().map(|index| props.names[index].clone()).collect();
    html! { <>{search}{props.show.emit(names)}</> }
}

#[derive(PartialEq, Properties)]
pub struct ChooserProps {
    pub label: &'static str,
    pub names: Vec<String>,
    pub show: Callback<usize, Html>,
}

/// Shows one of many things. One that is added becomes the chosen one.
#[component]
pub fn Chooser(props: &ChooserProps) -> Html {
    let (found, search) = use_search(&props.names, MOST_OPTIONS);
    let (chosen, before) = (use_mut_ref(|| 0), use_mut_ref(|| props.names.clone()));
    let refresh = use_force_update();
    let before = before.replace(props.names.clone());
    if props.names.len() == before.len() + 1 {
        let same = before.iter().zip(&props.names).take_while(|(old, new)| old == new);
        *chosen.borrow_mut() = same.count();
    }
    let (wanted, mut found) = (*chosen.borrow(), found);
    // One that was added may lie past the last that is listed.
    if found.len() == MOST_OPTIONS && found[MOST_OPTIONS - 1] < wanted && wanted < props.names.len()
    {
        found.push(wanted);
    }
    let position = found.iter().position(|index| *index == wanted).unwrap_or(0);
    let options = found.iter().map(|index| props.names[*index].clone()).collect();
    let shown = found.get(position).copied();
    let on_choose = Callback::from(move |position: usize| {
        *chosen.borrow_mut() = found[position];
        refresh.force_update();
    });
    html! {
        <>
            {search}
            if let Some(index) = shown {
                {select(props.label, options, position, on_choose)}
                <div class="chosen">{props.show.emit(index)}</div>
            }
        </>
    }
}
