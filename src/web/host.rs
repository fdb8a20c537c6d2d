//! What `www/loader.js` does for the page.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = fairshareHost)]
extern "C" {
    /// A worker that runs this same module.
    #[wasm_bindgen(catch, js_name = startWorker)]
    pub fn start_worker() -> Result<web_sys::Worker, JsValue>;

    /// In a worker. On the page, that worker gets a `progress` event with the part as its data.
    #[wasm_bindgen(js_name = tellProgress)]
    pub fn tell_progress(part: f64);

    /// When the person last did something, on the clock of `performance.now()`; 0 before that.
    #[wasm_bindgen(js_name = inputTime)]
    pub fn input_time() -> f64;

    /// Whether the page is one figure, as in an embed.
    #[wasm_bindgen(js_name = isFigure)]
    pub fn is_figure() -> bool;

    /// `show` gets a figure's fields, now and whenever its host sets them. `fail` gets a cause.
    #[wasm_bindgen(js_name = serveFigure)]
    pub fn serve_figure(show: JsValue, fail: JsValue);

    /// To a figure's host. The figures are JSON.
    #[wasm_bindgen(js_name = tellResult)]
    pub fn tell_result(figures: &str, sentence: &str, link: &str, is_goal_met: Option<bool>);

    #[wasm_bindgen(js_name = tellError)]
    pub fn tell_error(message: &str);

    /// The site's folder; `None` in the single file.
    #[wasm_bindgen(js_name = siteAddress)]
    pub fn site_address() -> Option<String>;

    /// The text of a single file that opens at this fragment. With no trace, the rest is empty.
    #[wasm_bindgen(catch, js_name = makeCopy)]
    pub async fn make_copy(
        fragment: &str,
        trace_key: &str,
        trace_weeks: &str,
        trace: Vec<u8>,
    ) -> Result<JsValue, JsValue>;

    /// Records the time from an input to the end of the next frame.
    #[wasm_bindgen(js_name = measureUpdate)]
    pub fn measure_update(input_time: f64);
}
