//! A worker's side: each message is a request as JSON, and gets one answer.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::service::{Refusal, Service};

pub fn serve() {
    let scope = || js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>();
    let mut service = Service::default();
    let on_message = move |event: &web_sys::Event| {
        let answer = serde_json::from_str(&text_of(event))
            .map_err(|error| Refusal(error.to_string()))
            .and_then(|request| service.answer(request));
        let _ = scope().post_message(&serde_json::to_string(&answer).unwrap_or_default().into());
    };
    EventListener::new(&scope(), "message", on_message).forget();
}

pub fn text_of(message: &web_sys::Event) -> String {
    message.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()
}
