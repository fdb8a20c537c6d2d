//! A worker's side: each message is a request as JSON, and gets one answer.
//! A blob is the trace for the requests after it, and an array an import.

use std::cell::Cell;

use gloo_events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::host;
use super::import::reader;
use crate::service::{Refusal, Service};

/// Each report redraws the page, and a quick run makes none.
const REPORT_MS: f64 = 200.0;

thread_local! {
    static LAST_REPORT: Cell<f64> = const { Cell::new(0.0) };
}

pub fn serve() {
    let mut service = Service::default();
    let on_message = move |event: &web_sys::Event| {
        let data = event.unchecked_ref::<MessageEvent>().data();
        if let Some(bytes) = data.dyn_ref() {
            // The last trace goes first, since wasm memory never shrinks.
            service = Service::default();
            service = Service::new(reader::read_trace(bytes).ok().map(Into::into));
            return;
        }
        if let Ok(order) = data.dyn_into() {
            let reply = |reply: &JsValue| drop(scope().post_message(reply));
            return yew::platform::spawn_local(reader::serve(order, reply));
        }
        LAST_REPORT.set(js_sys::Date::now());
        service.on_progress = report;
        let answer = serde_json::from_str(&text_of(event))
            .map_err(|error| Refusal(error.to_string()))
            .and_then(|request| service.answer(request));
        let _ = scope().post_message(&serde_json::to_string(&answer).unwrap_or_default().into());
    };
    EventListener::new(&scope(), "message", on_message).forget();
}

fn report(part: f64) {
    let now = js_sys::Date::now();
    if now - LAST_REPORT.get() >= REPORT_MS {
        LAST_REPORT.set(now);
        host::tell_progress(part);
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn text_of(message: &web_sys::Event) -> String {
    message.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()
}
