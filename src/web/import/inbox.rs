//! What was dropped, picked or pasted, by way of `www/inbox.js`.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::Blob;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    #[wasm_bindgen(extends = Blob, js_name = File)]
    pub type GivenFile;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &GivenFile) -> String;
}

#[wasm_bindgen(js_namespace = fairshareInbox)]
extern "C" {
    /// Empties the inbox.
    pub fn take() -> Vec<GivenFile>;
    #[wasm_bindgen(js_name = addText)]
    pub fn add_text(text: &str);
}

/// The callback of the first render is the one that is called.
#[hook]
pub fn use_arrivals(on_arrival: Callback<()>) {
    use_effect_with((), move |()| {
        let listener = web_sys::window().map(|window| {
            EventListener::new(&window, "fairshare-files", move |_| on_arrival.emit(()))
        });
        move || drop(listener)
    });
}
