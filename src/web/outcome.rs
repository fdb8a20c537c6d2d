//! The newest results, kept on show until newer ones arrive.

use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::committee::Comparing;
use super::host;
use super::pool::{Pool, Reply};
use super::state::{Action, Store};
use super::widgets::sentence;
use crate::analysis::{Curves, View};
use crate::scenario::Scenario;
use crate::service::{Answer, Request, Sampling, Trial, Week};

/// Half-hours, in a week.
pub const POINTS: u32 = 336;
/// Figures need the jobs followed past the end, so during a drag they wait for the hand to pause.
const PAUSE_MS: u32 = 80;
/// A run that newer input has overtaken may go on this long: a new worker must draw its jobs again.
const GRACE_MS: u32 = 2_000;

#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    pub curves: Option<Shown<Curves>>,
    pub week: Option<Shown<Week>>,
    /// While the settings differ from the baseline.
    pub comparing: Option<Comparing>,
}

/// A result and the scenario that it is of. Equal only to its own clones, which is quick to see.
pub struct Shown<T> {
    pub value: Rc<T>,
    scenario: Arc<Scenario>,
    /// Whether the scenario took over from the baseline on a chosen day.
    pub is_transition: bool,
    input_time: f64,
}

impl<T> Shown<T> {
    pub fn is_of(&self, scenario: &Arc<Scenario>) -> bool {
        self.scenario == *scenario
    }

    fn with<U>(&self, value: U) -> Shown<U> {
        let Self { is_transition, input_time, .. } = *self;
        Shown { value: value.into(), scenario: self.scenario.clone(), is_transition, input_time }
    }
}

impl<T> Clone for Shown<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), scenario: self.scenario.clone(), ..*self }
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
    let receiver = |scenario: &Arc<Scenario>| {
        let (scenario, input_time) = (scenario.clone(), host::input_time());
        let (curves, week, dispatcher) = (curves.setter(), week.setter(), store.dispatcher());
        let (refused, transition) = (refused.setter(), transition.clone());
        Callback::from(move |reply: Reply| {
            let (scenario, is_transition) = (scenario.clone(), transition.is_some());
            let shown = Shown { value: Rc::new(()), scenario, is_transition, input_time };
            match reply {
                Ok(Answer::Curves(it)) => curves.set(Some(shown.with(*it))),
                Ok(Answer::Figures(it)) => week.set(Some(shown.with(*it))),
                Ok(Answer::Summary(it)) => {
                    curves.set(it.curves.clone().map(|it| shown.with(it)));
                    week.set(it.figures.first().map(|it| shown.with(it.clone().into())));
                }
                Ok(_) => {}
                Err(_) if is_transition => refused.set(transition.clone()),
                Err(refusal) => dispatcher.dispatch(Action::Notify(Some(sentence(&refusal.0)))),
            }
        })
    };

    let (asker, done) = (pool.clone(), receiver(scenario));
    let plain = || Request::Curves { scenario: scenario.clone(), view };
    use_effect_with(transition.clone().map_or_else(plain, Request::Trial), move |request| {
        asker.abandon("curves", GRACE_MS);
        asker.abandon("figures", GRACE_MS);
        asker.ask("curves", request.clone(), done);
    });

    let is_drawn = curves.as_ref().is_some_and(|it| it.is_of(scenario) && !it.is_transition);
    let is_known = week.as_ref().is_some_and(|it| it.is_of(scenario) && !it.is_transition);
    let is_due = is_drawn && !is_known && transition.is_none();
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
    Outcome { curves: (*curves).clone(), week: (*week).clone(), comparing: None }
}

/// The period on show, if it starts under the baseline and changes on a chosen day.
fn transition(store: &Store, view: &View) -> Option<Trial> {
    let mut study = store.work.from_day.and_then(|_| store.study())?;
    study.draws.seeds = 1;
    let trial = study.trials().ok()?.pop()?;
    Some(Trial { sampling: Sampling::Seeds, view: Some(view.clone()), ..trial })
}
