//! The state as the fragment of the page's address: a link, followed by the sight.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::state::{Action, Sight, State, Store};
use super::storage;
use super::widgets::sentence;
use crate::charts::curves::{Score, Stack};
use crate::formats::link::{self, Link};
use crate::formats::pseudonyms::Hide;
use crate::formats::scenario_file::Document;
use crate::scenario::presets;

/// Browsers refuse a page that rewrites its address as fast as a key repeats.
const WRITE_DELAY_MS: u32 = 100;
const STACKS: [(Stack, &str); 2] = [(Stack::GpuType, "type"), (Stack::Idle, "idle")];

pub struct Opened {
    pub document: Document,
    pub sight: Sight,
    pub warning: Option<String>,
}

/// `None` for an empty fragment.
pub fn read(fragment: &str) -> Result<Option<Opened>, String> {
    let fragment = fragment.trim_start_matches('#');
    if fragment.is_empty() {
        return Ok(None);
    }
    let unopened = |cause: String| sentence(&format!("this link cannot be opened: {cause}"));
    let document = match link::read(fragment).map_err(|error| sentence(&error.to_string()))? {
        Link::Preset(name) => {
            Document::new(presets::load(&name).map_err(|it| unopened(it.message))?)
        }
        Link::Document(document) => *document,
    };
    document.validate().map_err(|error| unopened(error.cause))?;
    let mut sight = Sight::default();
    for (name, value) in form_urlencoded::parse(fragment.as_bytes()) {
        match &*name {
            "score" if value == "level" => sight.score = Score::LevelFs,
            "stack" => {
                let known = STACKS.iter().find(|(_, key)| *key == value);
                sight.stack = known.map(|(stack, _)| *stack).unwrap_or_default();
            }
            "under" => sight.parent = Some(value.into()),
            "only" => sight.isolated.push(value.into()),
            "drawer" => sight.drawer = Some(value.into()),
            "at" | "zoom" | "job" => sight.bookmark.read(&name, &value),
            "hide" => sight.hidden.push(value.into()),
            other => sight.inquiry.read(other, &value),
        }
    }
    let warning = document.model_warning().map(sentence);
    Ok(Some(Opened { document, sight, warning }))
}

pub fn write(state: &State) -> Result<String, String> {
    write_hiding(state, state.hide)
}

pub fn write_hiding(state: &State, hide: Hide) -> Result<String, String> {
    let document = state.work.document().with_pseudonyms(hide);
    let link = link::write(&document).map_err(|error| sentence(&error.to_string()))?;
    let known_as = |name: &String| {
        let position = state.work.scenario.accounts.iter().position(|it| it.name == *name)?;
        Some(&document.scenario.accounts[position].name)
    };
    let Sight { score, stack, parent, isolated, drawer, inquiry, bookmark, hidden } = &state.sight;
    Ok(form_urlencoded::Serializer::new(link)
        .extend_pairs((*score == Score::LevelFs).then_some(("score", "level")))
        .extend_pairs(STACKS.iter().filter(|it| it.0 == *stack).map(|it| ("stack", it.1)))
        .extend_pairs(parent.iter().filter_map(known_as).map(|name| ("under", name)))
        .extend_pairs(isolated.iter().filter_map(known_as).map(|name| ("only", name)))
        .extend_pairs(drawer.iter().map(|key| ("drawer", key)))
        .extend_pairs(inquiry.parameters(&document.scenario))
        .extend_pairs(bookmark.parameters())
        .extend_pairs(hidden.iter().map(|key| ("hide", key)))
        .finish())
}

pub fn current() -> String {
    web_sys::window().and_then(|window| window.location().hash().ok()).unwrap_or_default()
}

/// Keeps the address and the state in step, adding nothing to the browser's history.
#[hook]
pub fn use_address(store: &Store) {
    let dispatcher = store.dispatcher();
    use_effect_with((), move |()| {
        let open = move |_: &Event| dispatcher.dispatch(Action::OpenLink(current()));
        let listener = web_sys::window().map(|it| EventListener::new(&it, "hashchange", open));
        move || drop(listener)
    });
    let (store, is_due) = (store.clone(), store.is_address_stale && !store.is_dragging);
    use_effect_with((store.work.clone(), store.sight.clone(), store.hide, is_due), move |_| {
        let replace = move || match (write(&store), web_sys::window().map(|it| it.history())) {
            (Ok(fragment), Some(Ok(history))) => {
                let address = format!("#{fragment}");
                let _ = history.replace_state_with_url(&0.into(), "", Some(&address));
                storage::keep(&store, &fragment);
            }
            (written, _) => store.dispatch(Action::Notify(written.err())),
        };
        let timeout = is_due.then(|| Timeout::new(WRITE_DELAY_MS, replace));
        move || drop(timeout)
    });
}
