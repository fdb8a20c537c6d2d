//! A worker's side: each message is a request as JSON, and gets one answer, as JSON unless it is long.
//! A blob is the trace for the requests after it, and an array an import.

use std::cell::Cell;

use gloo_events::EventListener;
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::host;
use super::import::reader;
use super::pool::Reply;
use crate::analysis::Curves;
use crate::service::{Answer, Refusal, Service};

/// Each report redraws the page, and a quick run makes none.
const REPORT_MS: f64 = 200.0;
/// Finer curves go as bytes. Their JSON nears a megabyte, and reading it would stall a pinch.
const MOST_POINTS_AS_JSON: usize = 1_000;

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
        let text = data.as_string().unwrap_or_default();
        if let Ok(order) = data.dyn_into() {
            let reply = |reply: &JsValue| drop(scope().post_message(reply));
            return yew::platform::spawn_local(reader::serve(order, reply));
        }
        LAST_REPORT.set(js_sys::Date::now());
        service.on_progress = report;
        let answer = serde_json::from_str(&text)
            .map_err(|error| Refusal(error.to_string()))
            .and_then(|request| service.answer(request));
        let _ = scope().post_message(&match &answer {
            Ok(Answer::Curves(curves)) if curves.in_use.len() > MOST_POINTS_AS_JSON => pack(curves),
            _ => serde_json::to_string(&answer).unwrap_or_default().into(),
        });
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

/// On the page.
pub fn reply_in(message: &web_sys::Event) -> Reply {
    let data = message.unchecked_ref::<MessageEvent>().data();
    let Some(text) = data.as_string() else { return unpack(&data) };
    serde_json::from_str(&text).unwrap_or_else(|error| Err(Refusal(error.to_string())))
}

#[inline(never)]
fn pack(curves: &Curves) -> JsValue {
    Uint8Array::from(&postcard::to_vec(curves).unwrap_or_default()[..]).into()
}

#[inline(never)]
fn unpack(bytes: &JsValue) -> Reply {
    let curves = postcard::from_bytes(&Uint8Array::new(bytes).to_vec());
    curves.map(Answer::Curves).map_err(|error| Refusal(error.to_string()))
}
