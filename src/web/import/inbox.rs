//! What was dropped, picked or pasted, by way of `www/inbox.js`.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlInputElement};
use yew::prelude::*;

use crate::formats::scenario_file::Document;
use crate::formats::{self, Error, File, MAX_FILE_BYTES};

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

/// The name and the contents of the scenario file that a picker holds. The picker is emptied.
pub async fn chosen_document(picker: HtmlInputElement) -> formats::Result<(String, Document)> {
    let unreadable = |_| Error::new("That file cannot be read.");
    let files = js_sys::Reflect::get(&picker, &"files".into()).map_err(unreadable)?;
    let file = js_sys::Reflect::get_u32(&files, 0).and_then(JsCast::dyn_into::<GivenFile>);
    picker.set_value("");
    let file = file.map_err(unreadable)?;
    let start =
        file.slice_with_f64_and_f64(0.0, MAX_FILE_BYTES as f64 + 1.0).map_err(unreadable)?;
    let bytes = js_sys::Uint8Array::new(&start.array_buffer().await.map_err(unreadable)?).to_vec();
    let document = formats::read_document(&File { name: file.name(), bytes })?;
    document.validate().map_err(|error| error.in_file(&file.name()))?;
    Ok((file.name(), document))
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
