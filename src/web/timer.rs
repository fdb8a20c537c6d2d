//! A timer that nobody needs to hold or to cancel.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: JsValue, ms: u32);
}

/// Unlike a forgotten `Timeout`, it leaves nothing in memory once it has run.
pub fn after(ms: u32, then: impl FnOnce() + 'static) {
    let then: Box<dyn FnOnce()> = Box::new(then);
    set_timeout(Closure::once_into_js(then), ms);
}
