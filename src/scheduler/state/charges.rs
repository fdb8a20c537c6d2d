//! What a running job adds to usage and takes from budgets.

use std::ops::Range;

use super::State;
use crate::scenario::Time;
use crate::scheduler::fairshare::Fairshare;
use crate::scheduler::model::{Counts, Measure, Model};

/// A running job as a tick sees it.
#[derive(Clone, Copy)]
pub struct Charged {
    pub job: u32,
    pub leaf: u32,
    pub rate: f64,
    pub until: Time,
    pub counts_time: bool,
}

impl Charged {
    /// Charges the time since it was last charged.
    #[inline(always)]
    pub fn charge(&mut self, model: &Model, fairshare: &mut Fairshare, now: Time) {
        fairshare.charge(&model.tree, self.leaf, self.decayed_seconds(fairshare, now) * self.rate);
        self.until = now;
    }

    #[inline(always)]
    fn decayed_seconds(&self, fairshare: &Fairshare, now: Time) -> f64 {
        (now - self.until) as f64 * fairshare.decay_over(now - self.until)
    }
}

impl State {
    /// By their positions among the running jobs.
    #[inline(never)]
    pub(super) fn charge_those(&mut self, model: &Model, positions: Range<usize>) {
        for position in positions.clone().filter(|_| model.has_budgets) {
            if self.running[position].counts_time {
                self.charge_budgets(model, self.running[position]);
            }
        }
        for running in &mut self.running[positions] {
            running.charge(model, &mut self.fairshare, self.now);
        }
    }

    /// Replaces the minutes promised to a job from one moment on by those from another.
    pub(super) fn move_promise(
        &mut self,
        model: &Model,
        job: u32,
        counts: &Counts,
        (from, to): (Time, Time),
    ) {
        let class = model.class(self.job(job).class);
        let standing = model.standing(class);
        let limit_ends = self.attempt(job).start + model.time_limit(job, class);
        self.counters.add(standing, |measure, tres| {
            // Whole numbers, so that a counter returns to exactly zero.
            let rate = counts[tres] as f64 * standing.usage_factor;
            let promised = |moment: Time| (rate * (limit_ends - moment).max(0) as f64).round();
            if measure == Measure::Promised { promised(to) - promised(from) } else { 0.0 }
        });
    }

    /// To be called before [`Charged::charge`], for the same stretch.
    #[inline(never)]
    pub(super) fn charge_budgets(&mut self, model: &Model, charged: Charged) {
        let seconds = charged.decayed_seconds(&self.fairshare, self.now);
        let (counts, _) = self.holdings(model, charged.job);
        let standing = model.standing(model.class(self.job(charged.job).class));
        self.counters.add(standing, |measure, tres| match measure {
            Measure::Used => seconds * counts[tres] as f64 * standing.usage_factor,
            _ => 0.0,
        });
        self.move_promise(model, charged.job, &counts, (charged.until, self.now));
    }
}
