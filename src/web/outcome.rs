//! The newest results, kept on show until newer ones arrive.

use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::committee::Comparing;
use super::host;
use super::pool::{CURVES, Pool, Reply, use_asking};
use super::state::Store;
use super::widgets::sentence;
use crate::analysis::{Curves, View};
use crate::scenario::Scenario;
use crate::service::{Answer, Request, Sampling, Trial, Week};

/// Hours, in a week: about three pixels each. Zooming asks for more.
pub const POINTS: u32 = 168;
/// Figures need the jobs followed past the end, so during a drag they wait for the hand to pause.
const PAUSE_MS: u32 = 80;
/// A run that newer input has overtaken may go on this long: a new worker must draw its jobs again.
pub const GRACE_MS: u32 = 2_000;
const STOPPED: &str = "The simulation is stopped, so these settings have no figures.";

#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    pub curves: Option<Shown<Curves>>,
    pub week: Option<Shown<Week>>,
    /// While the settings differ from the baseline.
    pub comparing: Option<Comparing>,
    /// How far a slow run of the settings on show is, from 0 to 1.
    pub part_done: Option<f64>,
    /// Whether a slider is held and the curves keep up with it.
    pub is_following: bool,
    /// Why they have no figures and will get none, as a sentence.
    pub halt: Option<String>,
    /// Stops their run, or starts it again.
    pub toggle: Callback<()>,
}

impl Outcome {
    /// The verdict on a change, or else what happened in the period.
    pub fn sentence(&self) -> String {
        match (&self.halt, &self.comparing, &self.week) {
            (Some(halt), ..) => halt.clone(),
            (_, Some(comparing), _) => comparing.sentence(),
            (.., Some(week)) => week.value.sentence.clone(),
            _ => "Simulating…".into(),
        }
    }
}

/// A result and the scenario that it is of. Equal only to its own clones, which is quick to see.
pub struct Shown<T> {
    pub value: Rc<T>,
    scenario: Arc<Scenario>,
    /// The run, if the scenario took over from the baseline on a chosen day.
    pub transition: Option<Trial>,
    input_time: f64,
}

impl<T> Shown<T> {
    pub fn is_of(&self, scenario: &Arc<Scenario>) -> bool {
        self.scenario == *scenario
    }

    pub fn with<U>(&self, value: U) -> Shown<U> {
        let Self { scenario, transition, input_time, .. } = self.clone();
        Shown { value: value.into(), scenario, transition, input_time }
    }
}

impl<T> Clone for Shown<T> {
    fn clone(&self) -> Self {
        let (scenario, transition) = (self.scenario.clone(), self.transition.clone());
        Self { value: self.value.clone(), scenario, transition, input_time: self.input_time }
    }
}

impl<T> PartialEq for Shown<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.value, &other.value)
    }
}

#[hook]
pub fn use_outcome() -> Outcome {
    use_context().expect("the app provides the outcome")
}

/// Asks for the curves of each new scenario, and then for its figures.
#[hook]
pub fn use_simulation(store: &Store, pool: &Pool) -> Outcome {
    let (curves, week) = (use_state(|| None::<Shown<Curves>>), use_state(|| None::<Shown<Week>>));
    let scenario = &store.work.scenario;
    let view = View { parent: store.sight.parent.clone(), points: POINTS };
    // Some changes cannot be made on the way. The verdict says why, and the charts show the end state.
    let refused = use_state(|| None::<Trial>);
    let transition = transition(store, &view).filter(|trial| Some(trial) != refused.as_ref());
    let halted = use_state(|| None::<(Arc<Scenario>, String)>);
    let halt = Option::clone(&halted).filter(|it| it.0 == *scenario).map(|(_, cause)| cause);
    let receiver = |scenario: &Arc<Scenario>| {
        let (scenario, input_time) = (scenario.clone(), host::input_time());
        let (curves, week, halted) = (curves.setter(), week.setter(), halted.setter());
        let (refused, transition) = (refused.setter(), transition.clone());
        Callback::from(move |reply: Reply| {
            let (scenario, transition) = (scenario.clone(), transition.clone());
            let shown = Shown { value: Rc::new(()), scenario, transition, input_time };
            match reply {
                Ok(Answer::Curves(it)) => curves.set(Some(shown.with(*it))),
                Ok(Answer::Figures(it)) => week.set(Some(shown.with(Week::from(*it)))),
                Ok(Answer::Summary(it)) => {
                    curves.set(it.curves.clone().map(|it| shown.with(it)));
                    week.set(it.figures.first().map(|it| shown.with(it.clone().into())));
                }
                Ok(_) => {}
                Err(_) if shown.transition.is_some() => refused.set(shown.transition),
                Err(refusal) => halted.set(Some((shown.scenario, sentence(&refusal.0)))),
            }
        })
    };

    let (asker, done) = (pool.clone(), receiver(scenario));
    let plain = || Request::Curves { scenario: scenario.clone(), view };
    let request = halt.is_none().then(|| transition.clone().map_or_else(plain, Request::Trial));
    let reported = use_state(|| None::<(Arc<Scenario>, f64)>);
    let (reporter, asked) = (reported.setter(), scenario.clone());
    let wanted = request.clone();
    let ask = move || {
        let grace_ms = if request.is_some() { GRACE_MS } else { 0 };
        asker.abandon(CURVES, grace_ms);
        asker.abandon("figures", grace_ms);
        if let Some(request) = request {
            asker.set_on_progress((move |part| reporter.set(Some((asked.clone(), part)))).into());
            asker.ask(CURVES, request, done);
        }
    };
    // The pool learns of a new trace only as the page is redrawn.
    use_asking(wanted, store.is_dragging || scenario.trace.is_none(), Box::new(ask));

    let is_drawn = curves.as_ref().is_some_and(|it| it.is_of(scenario) && it.transition.is_none());
    let is_known = week.as_ref().is_some_and(|it| it.is_of(scenario) && it.transition.is_none());
    let is_due = is_drawn && !is_known && transition.is_none() && halt.is_none();
    let (asker, done) = (pool.clone(), receiver(scenario));
    let delay = if store.is_dragging { PAUSE_MS } else { 0 };
    use_effect_with((is_due.then(|| scenario.clone()), (*curves).clone()), move |(due, _)| {
        let timeout = due.clone().map(|scenario| {
            Timeout::new(delay, move || asker.ask("figures", Request::Figures { scenario }, done))
        });
        move || drop(timeout)
    });

    use_effect_with((*curves).clone(), |curves| {
        curves.iter().for_each(|curves| host::measure_update(curves.input_time));
    });
    let halter = halted.setter();
    let toggle = use_callback((scenario.clone(), halt.is_none()), move |(), (scenario, stops)| {
        halter.set(stops.then(|| (scenario.clone(), STOPPED.into())));
    });
    let part_done = reported.as_ref().filter(|it| it.0 == *scenario).map(|(_, part)| *part);
    let (curves, week) = ((*curves).clone(), (*week).clone());
    let is_following = store.is_dragging && part_done.is_none();
    Outcome { curves, week, comparing: None, part_done, is_following, halt, toggle }
}

/// The period on show, if it starts under the baseline and changes on a chosen day.
fn transition(store: &Store, view: &View) -> Option<Trial> {
    let mut study = store.work.from_day.and_then(|_| store.study())?;
    study.draws.seeds = 1;
    let trial = study.trials().ok()?.pop()?;
    Some(Trial { sampling: Sampling::Seeds, view: Some(view.clone()), ..trial })
}
