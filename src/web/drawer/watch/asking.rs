//! Puts questions about the run on show to the worker that holds it.

use std::rc::Rc;
use std::sync::Arc;

use yew::prelude::*;

use crate::analysis::explain::Timeline;
use crate::charts::Clock;
use crate::charts::explain::Palette;
use crate::scenario::{DAY, Scenario, Time};
use crate::service::{Answer, Explanation, Question, Request, Trial};
use crate::web::outcome::{GRACE_MS, use_outcome};
use crate::web::pool::{Pool, Reply, use_asking};
use crate::web::state::use_store;
use crate::web::widgets::sentence;

/// Equal only to its own clones, so that a component that is given one is quick to leave alone.
pub struct Same<T>(Rc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub struct Told {
    pub scenario: Arc<Scenario>,
    transition: Option<Trial>,
    pub question: Question,
    pub answer: Result<Explanation, String>,
}

impl Told {
    pub fn horizon(&self) -> Time {
        Time::from(self.scenario.days) * DAY
    }

    pub fn clock(&self) -> Clock {
        Clock::of(&self.scenario)
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        if let Ok(Explanation::Timeline(timeline)) = &self.answer { Some(timeline) } else { None }
    }

    /// Why there is no answer, if there is none.
    pub fn refusal(&self) -> Html {
        html! { if let Err(cause) = &self.answer { <p class="refusal" role="alert">{cause}</p> } }
    }
}

/// The newest answer, which stays until there is a newer one, and `aria-busy` for it.
#[hook]
pub fn use_answer(
    topic: &'static str,
    question: Option<Question>,
) -> (Option<Same<Told>>, &'static str) {
    let (store, outcome) = (use_store(), use_outcome());
    let pool: Pool = use_context().expect("the app provides the pool");
    let told = use_state(|| None::<Same<Told>>);
    let scenario = &store.work.scenario;
    let transition = outcome.curves.as_ref().and_then(|curves| curves.transition.clone());
    let is_same = |told: &Same<Told>| {
        Some(&told.question) == question.as_ref()
            && Arc::ptr_eq(&told.scenario, scenario)
            && told.transition == transition
    };
    let is_busy = question.is_some() && !told.as_ref().is_some_and(is_same);
    // The charts come first, and during a drag so do the figures, which wait for the hand to pause.
    let is_turn = match store.is_dragging {
        true => outcome.week.is_some_and(|week| week.is_of(scenario)),
        false => outcome.curves.is_some_and(|curves| curves.is_of(scenario)),
    };
    let (setter, scenario) = (told.setter(), scenario.clone());
    let due = question.clone().filter(|_| is_busy && is_turn);
    // A slow answer that is no longer wanted must not keep the worker from the curves.
    let leaver = pool.clone();
    use_memo(Arc::as_ptr(&scenario), |_| pool.abandon(topic, GRACE_MS));
    use_effect_with((), move |()| move || leaver.abandon(topic, GRACE_MS));
    // The timeline seldom needs a replay, so it goes behind the questions that do.
    let is_early = due != Some(Question::Timeline);
    let wanted = (due.clone(), transition.clone(), Arc::as_ptr(&scenario));
    let ask = move || {
        pool.cancel(topic);
        if let Some(question) = due {
            let request = Request::Explain {
                scenario: transition.as_ref().map_or(&scenario, |it| &it.scenario).clone(),
                change: transition.as_ref().and_then(|it| it.change.clone()),
                question: question.clone(),
            };
            let done = move |reply: Reply| {
                let answer = match reply {
                    Ok(Answer::Explanation(explanation)) => Ok(*explanation),
                    Ok(_) => return,
                    Err(refusal) => Err(sentence(&refusal.0)),
                };
                let (scenario, question) = (scenario.clone(), question.clone());
                let transition = transition.clone();
                setter.set(Some(Same(Rc::new(Told { scenario, transition, question, answer }))));
            };
            pool.ask(topic, request, done.into());
        }
    };
    use_asking(wanted, is_early, Box::new(ask));
    (Option::clone(&told).filter(|_| question.is_some()), if is_busy { "true" } else { "false" })
}

/// The colours of the charts, for every account.
#[hook]
pub fn use_palette() -> Same<Palette> {
    let (store, curves) = (use_store(), use_outcome().curves);
    Same(use_memo((curves, store.sight.isolated.clone()), |(curves, isolated)| {
        let paint =
            curves.as_ref().map(|it| Palette::new(&store.work.scenario, &it.value, isolated));
        paint.unwrap_or_default()
    }))
}
