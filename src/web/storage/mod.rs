//! Work and traces kept in this browser, by way of `www/storage.js`.
//!
//! The address has pseudonyms, so each record holds the same link with real names, and the
//! checksum of the address that it stands for.

mod dialogs;

pub use dialogs::{Kept, Save};

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::address;
use super::state::{Action, State, Store};
use crate::formats::checksum::CRC32;
use crate::formats::pseudonyms::Hide;
use crate::scenario::{TraceSource, presets};

/// By the number that a record has for each.
const HIDES: [Hide; 3] = [Hide::Users, Hide::UsersAndAccounts, Hide::Nothing];
pub const NOT_KEPT: &str = "This browser's storage is blocked or full, so your work is only in the \
                        address, with any pseudonyms. To keep it all, save it as a file.";

#[wasm_bindgen]
extern "C" {
    type KeptWork;
    #[wasm_bindgen(method, getter)]
    fn key(this: &KeptWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn name(this: &KeptWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn date(this: &KeptWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn link(this: &KeptWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn hide(this: &KeptWork) -> usize;

    #[derive(Clone, PartialEq)]
    pub type KeptTrace;
    /// As `Trace::to_bytes` gives them, with real names.
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &KeptTrace) -> Blob;
    /// `Trace::weeks`, as JSON.
    #[wasm_bindgen(method, getter)]
    pub fn weeks(this: &KeptTrace) -> String;
}

#[wasm_bindgen(js_namespace = fairshareStorage)]
extern "C" {
    #[wasm_bindgen(js_name = findWork)]
    fn find_work(address: &str) -> Option<KeptWork>;
    #[wasm_bindgen(catch, js_name = keepWork)]
    fn keep_work(
        is_new: bool,
        name: &str,
        address: &str,
        link: &str,
        hide: usize,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = allWork)]
    fn all_work() -> Vec<KeptWork>;
    #[wasm_bindgen(js_name = forgetWork)]
    fn forget_work(key: &str);
    #[wasm_bindgen(catch, js_name = forgetAll)]
    async fn forget_all() -> Result<JsValue, JsValue>;
    /// It can be found at once, and for the rest of the visit even if this fails.
    #[wasm_bindgen(js_name = keepTrace)]
    pub fn keep_trace(key: &str, bytes: &Blob, weeks: &str) -> js_sys::Promise;
    #[wasm_bindgen(catch, js_name = findTrace)]
    async fn find_trace_by_key(key: &str) -> Result<JsValue, JsValue>;
}

thread_local! {
    /// `State::openings` when this tab's record was begun. Work opened later gets its own.
    static KEPT_OPENING: Cell<Option<u32>> = const { Cell::new(None) };
    static HAS_WARNED: Cell<bool> = const { Cell::new(false) };
}

/// One file read with other columns is another trace.
pub fn trace_key(source: &TraceSource) -> String {
    let columns = source.columns.iter().map(|(field, column)| format!(" {field}={column}"));
    source.fingerprint.clone() + &columns.collect::<String>()
}

pub async fn find_trace(key: &str) -> Option<KeptTrace> {
    find_trace_by_key(key).await.ok().filter(JsValue::is_object).map(JsCast::unchecked_into)
}

/// The state at this address, with its real names if it was made in this browser.
pub fn restore(fragment: &str) -> State {
    let Some(kept) = find_work(&checksum(fragment)) else { return State::at(fragment) };
    let mut state = State::at(&kept.link());
    state.hide = HIDES.get(kept.hide()).copied().unwrap_or_default();
    KEPT_OPENING.set(Some(state.openings));
    state
}

/// `fragment` is what the address now holds.
pub fn keep(store: &Store, fragment: &str) {
    let work = &store.work;
    let is_new = KEPT_OPENING.get() != Some(store.openings);
    let is_preset = || presets::load(&work.scenario.preset).is_ok_and(|it| it == *work.scenario);
    if is_new && work.proposals.is_empty() && work.scenario == work.baseline && is_preset() {
        return;
    }
    let hide = HIDES.iter().position(|hide| *hide == store.hide).unwrap_or_default();
    let is_kept = address::write_hiding(store, Hide::Nothing).is_ok_and(|link| {
        keep_work(is_new, &work.scenario.name, &checksum(fragment), &link, hide).is_ok()
    });
    KEPT_OPENING.set(Some(store.openings));
    if !HAS_WARNED.replace(!is_kept) && !is_kept {
        store.dispatch(Action::Notify(Some(NOT_KEPT.into())));
    }
}

fn checksum(fragment: &str) -> String {
    let fragment = fragment.trim_start_matches('#');
    format!("{}-{}", fragment.len(), CRC32.checksum(fragment.as_bytes()))
}
