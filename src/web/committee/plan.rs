//! Background work as stages, each of which is judged only when all of its trials are in.

use std::rc::Rc;
use std::sync::Arc;

use crate::service::{Comparison, Refusal, Study, Summary, Sweep, SweepRow, Trial};

const UNCONFIRMED: &str = "no verdict yet: the cluster's size and limits are guessed from the \
                           trace. Confirm the real ones first";

#[derive(Clone, PartialEq)]
pub enum Plan {
    /// A stage for each study.
    Studies(Vec<Study>),
    /// The same, but a study that is refused does not stop the others.
    Rivals(Vec<Study>),
    /// A stage for each point.
    Sweep(Rc<Sweep>),
    /// Only the baseline's side, so that the first verdict takes half as long.
    Ahead(Study),
}

/// What the finished stages found, in order.
#[derive(Clone, Default)]
pub struct Found {
    pub comparisons: Vec<Rc<Comparison>>,
    /// The rivals that have no comparison, by stage.
    pub refusals: Vec<(usize, Refusal)>,
    pub rows: Vec<SweepRow>,
    /// The first pair of the last stage.
    pub example: Vec<Arc<Summary>>,
}

impl Found {
    /// What each finished stage of [`Plan::Rivals`] came to.
    pub fn of_rivals(&self) -> Vec<Result<&Comparison, &Refusal>> {
        let mut all: Vec<_> = self.comparisons.iter().map(|it| Ok(&**it)).collect();
        self.refusals.iter().for_each(|(stage, refusal)| all.insert(*stage, Err(refusal)));
        all
    }
}

impl Plan {
    pub fn stages(&self) -> usize {
        match self {
            Self::Studies(studies) | Self::Rivals(studies) => studies.len(),
            Self::Sweep(sweep) => sweep.points.len(),
            Self::Ahead(_) => 1,
        }
    }

    pub fn trials(&self, stage: usize) -> Result<Vec<Trial>, Refusal> {
        let trials = match self {
            Self::Studies(studies) | Self::Rivals(studies) => studies[stage].trials()?,
            Self::Sweep(sweep) => [sweep.baseline_trials(), sweep.trials(stage)?].concat(),
            Self::Ahead(study) => study.trials()?.into_iter().step_by(2).collect(),
        };
        match trials.iter().any(|trial| trial.scenario.has_guessed_cluster()) {
            true => Err(Refusal(UNCONFIRMED.into())),
            false => Ok(trials),
        }
    }

    pub fn conclude(&self, stage: usize, summaries: &[Arc<Summary>], found: &mut Found) {
        match self {
            Self::Studies(studies) | Self::Rivals(studies) => {
                found.comparisons.push(studies[stage].conclude(summaries).into());
                found.example = summaries.iter().take(2).cloned().collect();
            }
            Self::Sweep(sweep) => {
                let (baseline, own) = summaries.split_at(summaries.len() / 2);
                found.rows.push(sweep.row(stage, baseline, own));
            }
            Self::Ahead(_) => {}
        }
    }
}
