//! An import in the making: the files, the answers given so far, and the worker that reads them.

use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, MessageEvent};
use yew::prelude::*;

use super::inbox::GivenFile;
use super::reader::{Order, Report};
use crate::formats::{Columns, Error};
use crate::web::host;

const CRASHED: &str = "the reading stopped, probably for want of memory. Export a shorter period";

#[derive(Clone, Default)]
pub struct Session {
    pub files: Vec<GivenFile>,
    pub order: Order,
    /// Counts the changes to the two above, each of which is read afresh.
    turn: u32,
    /// The trace among the files, which spares reading it again.
    pub trace: Option<Blob>,
    /// Those of the trace that the open scenario asks for.
    pub first_columns: Columns,
    /// Set while a worker reads. The last report stays on show meanwhile.
    pub progress: Option<f64>,
    pub report: Rc<Report>,
    /// The start of the chosen week; `Some(None)` for the whole trace.
    pub week: Option<Option<i64>>,
}

pub type Handle = UseReducerHandle<Session>;

impl Reducible for Session {
    type Action = Box<dyn FnOnce(&mut Self)>;

    fn reduce(mut self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        change(Rc::make_mut(&mut self));
        self
    }
}

impl Session {
    /// A file takes the place of one with its name.
    pub fn add(&mut self, files: Vec<GivenFile>) {
        for file in files {
            self.remove(&file.name());
            self.files.push(file);
            self.read_again();
        }
    }

    pub fn remove(&mut self, name: &str) {
        if self.files.iter().any(|file| file.name() == name) {
            self.files.retain(|file| file.name() != name);
            self.report = Rc::default();
            if self.order.trace_files.iter().any(|file| file == name) {
                self.forget_trace();
            }
            self.read_again();
        }
    }

    pub fn read_again(&mut self) {
        self.turn += 1;
        self.progress = (!self.files.is_empty()).then_some(0.0);
    }

    pub fn cancel(&mut self) {
        (self.files, self.report) = Default::default();
        self.forget_trace();
        self.read_again();
    }

    fn forget_trace(&mut self) {
        (self.trace, self.week, self.order.placement) = Default::default();
        self.order.columns.clone_from(&self.first_columns);
    }

    fn hear(&mut self, message: wasm_bindgen::JsValue) {
        self.progress = message.as_f64();
        if let Ok(last) = message.dyn_into::<Array>() {
            let report = serde_json::from_str(&last.get(0).as_string().unwrap_or_default());
            self.report = Rc::new(report.unwrap_or_default());
            let files = &self.report.trace_files;
            let earlier = self.trace.take().filter(|_| self.order.trace_files == *files);
            self.order.trace_files.clone_from(files);
            self.trace = last.get(1).dyn_into().ok().or(earlier);
        }
    }

    fn fail(&mut self) {
        let report = Report { error: Some(Error::new(CRASHED)), ..Report::default() };
        (self.progress, self.report) = (None, Rc::new(report));
    }
}

/// A callback that changes the session.
pub fn change<T: 'static>(
    session: &Handle,
    how: impl Fn(&mut Session, T) + 'static,
) -> Callback<T> {
    let (session, how) = (session.dispatcher(), Rc::new(how));
    Callback::from(move |input| {
        let how = how.clone();
        session.dispatch(Box::new(move |session| how(session, input)));
    })
}

/// Each turn has its own worker, which is terminated when it is done or no longer wanted.
#[hook]
pub fn use_reader(session: &Handle, trace_of_base: Option<Blob>) {
    let session = session.clone();
    use_effect_with(session.progress.map(|_| session.turn), move |turn| {
        let fail = change(&session, |session, ()| session.fail());
        let started = turn.and_then(|_| {
            let worker = host::start_worker().inspect_err(|_| fail.emit(())).ok()?;
            let hear = change(&session, Session::hear);
            let listeners = [
                EventListener::new(&worker, "message", move |event| {
                    hear.emit(event.unchecked_ref::<MessageEvent>().data());
                }),
                EventListener::new(&worker, "error", move |_| fail.emit(())),
            ];
            let _ = worker.post_message(&Array::of4(
                &serde_json::to_string(&session.order).unwrap_or_default().into(),
                &session.files.iter().collect::<Array>(),
                &session.trace.clone().into(),
                &trace_of_base.filter(|_| session.order.base.is_some()).into(),
            ));
            Some((worker, listeners))
        });
        move || started.iter().for_each(|(worker, _)| worker.terminate())
    });
}
