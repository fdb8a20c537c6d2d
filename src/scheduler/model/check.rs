//! One limit, and the one test that every limit goes through.

use super::{Class, Counts, Measure, Model, TresIndex};
use crate::scenario::{Limit, MINUTE, Time};
use crate::scheduler::{Breach, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Qos(u32),
    Assoc(u32),
}

#[derive(Clone, Copy)]
pub struct Check {
    pub limit: Limit,
    pub holder: Holder,
    pub measure: Measure,
    pub tres: TresIndex,
    pub value: u64,
    /// Unused where the measure looks at one job alone.
    pub counter: u32,
    /// Under `safe`, a budget also counts the minutes promised in this counter.
    pub promised: Option<u32>,
}

/// What a job, or an array of them, would add.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    pub jobs: u64,
    pub counts: &'a Counts,
    pub time_limit: Time,
}

impl Check {
    #[inline]
    pub fn asked(&self, ask: Ask) -> u64 {
        let (count, minutes) = (|| ask.counts[self.tres], || (ask.time_limit / MINUTE) as u64);
        let promise = || count().saturating_mul(minutes());
        match self.measure {
            Measure::Submitted | Measure::Accruing | Measure::Running => ask.jobs,
            Measure::Held | Measure::Nodes | Measure::JobTres | Measure::JobTresAtLeast => count(),
            Measure::JobWall => minutes(),
            Measure::JobTresPerNode => count() / ask.counts[TresIndex::NODE].max(1),
            // Without `safe` a budget stops starts only once it is spent.
            Measure::Used if self.promised.is_none() => 1,
            Measure::Used | Measure::Promised | Measure::JobTresMinutes => promise(),
        }
    }

    #[inline]
    pub fn allows(&self, in_use: u64, asked: u64) -> bool {
        match self.measure {
            Measure::JobTresAtLeast => asked >= self.value,
            _ => in_use.saturating_add(asked) <= self.value,
        }
    }

    pub fn reason(&self, model: &Model, in_use: u64, asked: u64) -> Reason {
        let scenario = &model.scenario;
        Reason::Limit(Box::new(Breach {
            limit: self.limit,
            tres: self
                .limit
                .is_per_tres()
                .then(|| model.cluster.tres[self.tres.0 as usize].clone()),
            of_qos: matches!(self.holder, Holder::Qos(_)),
            set_by: match self.holder {
                Holder::Qos(qos) => scenario.qos[qos as usize].name.clone(),
                Holder::Assoc(assoc) => model.tree.name(scenario, assoc).into(),
            },
            value: self.value,
            in_use,
            asked,
        }))
    }
}

impl<'a> Ask<'a> {
    /// For one job that is not yet placed.
    #[inline]
    pub fn of(model: &'a Model, class: &Class, time_limit: Time) -> Self {
        Self { jobs: 1, counts: model.shape(class).least(), time_limit }
    }
}
