//! The newest results, kept on show until newer ones arrive.

use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::host;
use super::pool::{Pool, Reply};
use super::state::{Action, Store};
use super::widgets::sentence;
use crate::analysis::{Curves, View};
use crate::scenario::Scenario;
use crate::service::{Answer, Request, Week};

/// Half-hours, in a week.
const POINTS: u32 = 336;
/// Figures need the jobs followed past the end, so during a drag they wait for the hand to pause.
const PAUSE_MS: u32 = 80;

#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    pub curves: Option<Shown<Curves>>,
    pub week: Option<Shown<Week>>,
}

/// A result and the scenario that it is of. Equal only to its own clones, which is quick to see.
pub struct Shown<T> {
    pub value: Rc<T>,
    scenario: Arc<Scenario>,
    input_time: f64,
}

impl<T> Shown<T> {
    pub fn is_of(&self, scenario: &Arc<Scenario>) -> bool {
        self.scenario == *scenario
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
    let receiver = |scenario: &Arc<Scenario>| {
        let (scenario, input_time) = (scenario.clone(), host::input_time());
        let (curves, week, dispatcher) = (curves.setter(), week.setter(), store.dispatcher());
        Callback::from(move |reply: Reply| {
            let scenario = scenario.clone();
            match reply {
                Ok(Answer::Curves(it)) => {
                    curves.set(Some(Shown { value: it.into(), scenario, input_time }));
                }
                Ok(Answer::Figures(it)) => {
                    week.set(Some(Shown { value: it.into(), scenario, input_time }));
                }
                Ok(_) => {}
                Err(refusal) => dispatcher.dispatch(Action::Notify(Some(sentence(&refusal.0)))),
            }
        })
    };

    let (asker, done) = (pool.clone(), receiver(scenario));
    use_effect_with((scenario.clone(), store.sight.parent.clone()), move |(scenario, parent)| {
        let view = View { parent: parent.clone(), points: POINTS };
        asker.cancel("figures");
        asker.ask("curves", Request::Curves { scenario: scenario.clone(), view }, done);
    });

    let is_drawn = curves.as_ref().is_some_and(|curves| curves.is_of(scenario));
    let is_due = is_drawn && !week.as_ref().is_some_and(|week| week.is_of(scenario));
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
    Outcome { curves: (*curves).clone(), week: (*week).clone() }
}
