//! What `www/loader.js` does for the page.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = fairshareHost)]
extern "C" {
    /// A worker that runs this same module.
    #[wasm_bindgen(catch, js_name = startWorker)]
    pub fn start_worker() -> Result<web_sys::Worker, JsValue>;

    /// When the person last did something, on the clock of `performance.now()`; 0 before that.
    #[wasm_bindgen(js_name = inputTime)]
    pub fn input_time() -> f64;

    /// Records the time from an input to the end of the next frame.
    #[wasm_bindgen(js_name = measureUpdate)]
    pub fn measure_update(input_time: f64);
}
