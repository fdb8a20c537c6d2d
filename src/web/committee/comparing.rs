//! The settings on show against the baseline: its curves in this period, and the verdict over many.

use std::rc::Rc;
use std::sync::Arc;

use yew::prelude::*;

use super::plan::Plan;
use super::runs::{Runs, Status, VERDICT, use_runs};
use crate::analysis::{Curves, View};
use crate::charts::Chart;
use crate::charts::against::Against;
use crate::charts::curves::{Score, Stack};
use crate::scenario::Scenario;
use crate::service::{Answer, Comparison, Draws, Request, Study};
use crate::web::outcome::{Outcome, POINTS};
use crate::web::pool::{Pool, Reply};
use crate::web::state::{Action, Store};
use crate::web::widgets::sentence;

#[derive(Clone, PartialEq)]
pub struct Comparing {
    pub study: Study,
    pub runs: Runs,
    baseline: Option<Rc<Curves>>,
}

impl Comparing {
    /// Of these very settings, and of all the pairs.
    pub fn comparison(&self) -> Option<&Rc<Comparison>> {
        self.runs.found.comparisons.first()
    }

    /// It claims nothing until the intervals are in.
    pub fn sentence(&self) -> String {
        let pairs = self.study.draws.describe(self.study.baseline.days);
        match (self.comparison(), &self.runs.status) {
            (Some(comparison), _) => comparison.verdict.sentence.clone(),
            (_, Status::Refused(cause)) => sentence(cause),
            (_, Status::Stopped(_)) => "The comparison is stopped, so there is no verdict.".into(),
            _ => format!("Comparing with the baseline over {pairs}…"),
        }
    }
}

/// Adds the comparison to an outcome.
#[hook]
pub fn use_comparing(store: &Store, pool: &Pool, outcome: Outcome) -> Outcome {
    // Only an isolated account shows its band, and other accounts' bands need the runs again.
    let parent = store.sight.parent.clone().filter(|_| !store.sight.isolated.is_empty());
    let mut study = store.study();
    if let Some(view) = study.as_mut().and_then(|study| study.view.as_mut()) {
        view.parent = parent;
    }
    let Scenario { preset, days, trace, .. } = &*store.work.scenario;
    // Work that nobody asked for has no button to stop it, so it must be short.
    let is_short = !preset.is_empty() && *days <= 7 && trace.is_none();
    // An open view needs the cores for its own frames.
    let is_idle = study.is_none() && store.sight.drawer.is_none();
    let plan = match is_idle && is_short && store.draws().seeds <= Draws::DEFAULT_SEEDS {
        true => Plan::Ahead(store.whole_study()),
        false => Plan::Studies(study.iter().cloned().collect()),
    };
    let runs = use_runs(store, &outcome, pool, VERDICT, plan);

    type Wanted = (Arc<Scenario>, View);
    let known = use_state(|| None::<(Wanted, Rc<Curves>)>);
    let view = View { parent: store.sight.parent.clone(), points: POINTS };
    // The baseline's curves are on show until something changes, so a first drag need not wait for them.
    let own = (store.work.scenario.clone(), view.clone());
    let (setter, is_baseline) = (known.setter(), study.is_none());
    use_effect_with(outcome.curves.clone(), move |curves| {
        if let Some(curves) = curves.as_ref().filter(|it| is_baseline && it.is_of(&own.0)) {
            setter.set(Some((own, curves.value.clone())));
        }
    });
    let wanted = study.as_ref().map(|study| (study.baseline.clone(), view));
    let baseline = known.as_ref().filter(|it| Some(&it.0) == wanted.as_ref());
    let baseline = baseline.map(|(_, curves)| curves.clone());
    let (pool, setter, dispatcher) = (pool.clone(), known.setter(), store.dispatcher());
    use_effect_with(wanted.filter(|_| baseline.is_none()), move |wanted| {
        let Some(wanted) = wanted.clone() else { return };
        let request = Request::Curves { scenario: wanted.0.clone(), view: wanted.1.clone() };
        let done = move |(_, reply): (usize, Reply)| match reply {
            Ok(Answer::Curves(curves)) => setter.set(Some((wanted.clone(), curves.into()))),
            Ok(_) => {}
            Err(cause) => {
                let notice = sentence(&format!("the baseline is not drawn: {cause}"));
                dispatcher.dispatch(Action::Notify(Some(notice)));
            }
        };
        pool.batch("baseline", vec![request], done.into());
        pool.hurry("baseline");
    });
    Outcome { comparing: study.map(|study| Comparing { study, runs, baseline }), ..outcome }
}

/// What a comparison adds to the charts. Equal only to its own clones, which is quick to see.
#[derive(Clone, Default)]
pub struct Overlay {
    baseline: Option<Rc<Curves>>,
    comparison: Option<Rc<Comparison>>,
}

impl PartialEq for Overlay {
    fn eq(&self, other: &Self) -> bool {
        let addresses = |it: &Self| {
            (it.baseline.as_ref().map(Rc::as_ptr), it.comparison.as_ref().map(Rc::as_ptr))
        };
        addresses(self) == addresses(other)
    }
}

impl Overlay {
    pub fn of(outcome: &Outcome) -> Self {
        let overlay = |it: &Comparing| Self {
            baseline: it.baseline.clone(),
            comparison: it.comparison().cloned(),
        };
        outcome
            .comparing
            .as_ref()
            .filter(|_| outcome.halt.is_none())
            .map(overlay)
            .unwrap_or_default()
    }

    /// The charts are of fairshare, utilization and the queue.
    pub fn on(
        &self,
        charts: [Chart; 3],
        score: Score,
        stack: Stack,
        only: &[String],
    ) -> [Chart; 3] {
        let Some(baseline) = &self.baseline else { return charts };
        let bands = self.comparison.as_ref().and_then(|it| Some(&it.bands.as_ref()?[1]));
        let against = Against { baseline, bands, isolated: only };
        let [fairshare, utilization, queue] = charts;
        [
            against.fairshare(fairshare, score),
            against.utilization(utilization, stack),
            against.queue(queue),
        ]
    }
}
