//! The workers. The first serves what the person is waiting for; the others run batches.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::{host, timer, worker};
use crate::service::{Answer, Refusal, Request};

/// The topic with which each run on show begins.
pub const CURVES: &str = "curves";
const MOST_WORKERS: usize = 16;
const CRASHED: &str = "the simulation stopped unexpectedly, most likely for want of memory. Your \
                       settings are kept; a shorter period or a lower load needs less";

pub type Reply = Result<Answer, Refusal>;

/// Each request has a topic. A newer request takes the place of those of its topic that have not
/// started, and they get no reply.
#[derive(Clone, Default)]
pub struct Pool(Rc<RefCell<Lanes>>);

impl PartialEq for Pool {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Default)]
struct Lanes {
    lanes: [Lane; MOST_WORKERS],
    foreground: VecDeque<Task>,
    background: VecDeque<Task>,
    /// The key of the trace that requests need. They wait until its bytes are here too.
    trace: (Option<String>, Option<web_sys::Blob>),
    on_progress: Callback<f64>,
}

#[derive(Default)]
struct Lane {
    /// Started when it is first needed, and again after a crash.
    worker: Option<Worker>,
    running: Option<Callback<Reply>>,
    /// Of the request that was started last, which is the `started`th.
    topic: &'static str,
    started: u32,
}

struct Task {
    topic: &'static str,
    request: Request,
    done: Callback<Reply>,
}

struct Worker {
    handle: web_sys::Worker,
    trace: Option<web_sys::Blob>,
    _listeners: [EventListener; 3],
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.handle.terminate();
    }
}

/// Calls `ask` whenever `wanted` changes. If `is_early` it does so before the page is redrawn, and
/// the worker runs meanwhile; otherwise afterwards, as an effect.
#[hook]
pub fn use_asking<T: PartialEq + 'static>(wanted: T, is_early: bool, ask: Box<dyn FnOnce()>) {
    let due = use_memo(wanted, |_| Cell::new(Some(ask)));
    let ask_once = move || due.take().into_iter().for_each(|ask| ask());
    if is_early {
        ask_once();
    }
    use_effect(ask_once);
}

impl Pool {
    /// Runs on the first worker, which holds the run on show.
    pub fn ask(&self, topic: &'static str, request: Request, done: Callback<Reply>) {
        self.cancel(topic);
        self.0.borrow_mut().foreground.push_back(Task { topic, request, done });
        self.dispatch();
    }

    /// Runs on the other workers. Replies come in any order, each with its request's index.
    pub fn batch(&self, topic: &'static str, all: Vec<Request>, each: Callback<(usize, Reply)>) {
        self.cancel(topic);
        self.0.borrow_mut().background.extend(all.into_iter().enumerate().map(
            |(index, request)| Task { topic, request, done: each.reform(move |it| (index, it)) },
        ));
        self.dispatch();
    }

    /// Hears how far the first worker is with the run on show.
    pub fn set_on_progress(&self, on_progress: Callback<f64>) {
        self.0.borrow_mut().on_progress = on_progress;
    }

    pub fn set_trace(&self, key: Option<String>, bytes: Option<web_sys::Blob>) {
        let trace = self.0.borrow().trace.clone();
        if trace.0 != key || trace.1.is_none() && bytes.is_some() {
            self.0.borrow_mut().trace = (key, bytes);
            self.dispatch();
        }
    }

    /// Puts a topic's requests before the other background ones.
    pub fn hurry(&self, topic: &'static str) {
        let background = &mut self.0.borrow_mut().background;
        let (own, others): (VecDeque<_>, _) =
            background.drain(..).partition(|it| it.topic == topic);
        *background = own;
        background.extend(others);
    }

    pub fn cancel(&self, topic: &'static str) {
        let mut lanes = self.0.borrow_mut();
        lanes.foreground.retain(|task| task.topic != topic);
        lanes.background.retain(|task| task.topic != topic);
    }

    /// Cancels a topic, and ends any worker that is still on one of its requests after `grace_ms`.
    /// Such a request gets no reply.
    pub fn abandon(&self, topic: &'static str, grace_ms: u32) {
        self.cancel(topic);
        let lanes = &self.0.borrow().lanes;
        let is_on_it = |(_, lane): &(usize, &Lane)| lane.running.is_some() && lane.topic == topic;
        for (index, &Lane { started, .. }) in lanes.iter().enumerate().filter(is_on_it) {
            let pool = self.clone();
            timer::after(grace_ms, move || pool.end(index, started));
        }
    }

    fn end(&self, index: usize, started: u32) {
        let mut lanes = self.0.borrow_mut();
        let lane = &mut lanes.lanes[index];
        if lane.started == started && lane.running.take().is_some() {
            lane.worker = None;
        }
        drop(lanes);
        self.dispatch();
    }

    fn dispatch(&self) {
        let cores = web_sys::window().map_or(1.0, |it| it.navigator().hardware_concurrency());
        for index in 0..(cores as usize + 1).clamp(2, MOST_WORKERS) {
            if self.start_next(index).is_err() {
                self.finish(index, Err(Refusal("this browser did not start a worker".into())));
            }
        }
    }

    fn start_next(&self, index: usize) -> Result<(), wasm_bindgen::JsValue> {
        let Lanes { lanes, foreground, background, trace: (key, bytes), .. } =
            &mut *self.0.borrow_mut();
        if key.is_some() && bytes.is_none() {
            return Ok(());
        }
        let (lane, queue) = (&mut lanes[index], if index == 0 { foreground } else { background });
        let Some(task) = queue.pop_front_if(|_| lane.running.is_none()) else { return Ok(()) };
        (lane.running, lane.topic) = (Some(task.done), task.topic);
        lane.started += 1;
        let worker = match &mut lane.worker {
            Some(worker) => worker,
            None => lane.worker.insert(self.start_worker(index)?),
        };
        if let Some(bytes) = bytes.as_ref().filter(|bytes| worker.trace.as_ref() != Some(bytes)) {
            worker.handle.post_message(worker.trace.insert(bytes.clone()))?;
        }
        worker.handle.post_message(&serde_json::to_string(&task.request).unwrap_or_default().into())
    }

    fn start_worker(&self, index: usize) -> Result<Worker, wasm_bindgen::JsValue> {
        let handle = host::start_worker()?;
        let pool = self.clone();
        let on_message = EventListener::new(&handle, "message", move |event| {
            pool.finish(index, worker::reply_in(event));
        });
        let pool = self.clone();
        let on_error = EventListener::once(&handle, "error", move |_| {
            pool.0.borrow_mut().lanes[index].worker = None;
            pool.finish(index, Err(Refusal(CRASHED.into())));
        });
        let pool = self.clone();
        let on_progress = EventListener::new(&handle, "progress", move |event| {
            let part = event.unchecked_ref::<web_sys::MessageEvent>().data().as_f64();
            part.into_iter().filter(|_| index == 0).for_each(|part| pool.report(part));
        });
        Ok(Worker { handle, trace: None, _listeners: [on_message, on_error, on_progress] })
    }

    fn report(&self, part: f64) {
        let lanes = self.0.borrow();
        let is_overtaken = lanes.foreground.iter().any(|task| task.topic == CURVES);
        let on_progress = lanes.on_progress.clone();
        drop(lanes);
        if !is_overtaken {
            on_progress.emit(part);
        }
    }

    fn finish(&self, index: usize, reply: Reply) {
        let done = self.0.borrow_mut().lanes[index].running.take();
        // The worker starts on the next request while the page draws this one.
        self.dispatch();
        if let Some(done) = done {
            done.emit(reply);
        }
    }
}
