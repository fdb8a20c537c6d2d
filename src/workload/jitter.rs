//! A change with no real effect, to show what chance alone does.

use super::random::{Key, Purpose};
use super::{Job, Workload};
use crate::scenario::Time;

/// Moves each submission by up to `seconds` either way, but not to before the simulation starts.
/// An array moves as one, and no job's move depends on the other jobs.
pub fn jitter(workload: &mut Workload, seconds: u32, seed: u32) {
    if seconds == 0 {
        return;
    }
    let (key, reach) = (Key::new(seed, Purpose::Jitter), Time::from(seconds));
    let mut records = workload.recorded.iter_mut();
    for job in &mut workload.jobs {
        let shift = job.key(key).stream().below(2 * reach + 1) - reach;
        let shift = shift.max((workload.begin - job.submit).min(0));
        job.shift(shift);
        // The wait that was recorded is a fact, and stays.
        if let Some(start) = records.next().and_then(|record| record.start.as_mut()) {
            *start += shift;
        }
    }
    workload.sort_jobs();
}

impl Job {
    /// A key that the tasks of an array share, and that no name or index enters.
    pub(super) fn key(&self, key: Key) -> Key {
        key.with(self.submit).with(if self.array.is_some() { 0 } else { self.run_time.0 })
    }

    pub(super) fn shift(&mut self, seconds: Time) {
        self.submit += seconds;
        if self.eligible != Self::NEVER {
            self.eligible += seconds;
        }
        self.cancel = self.cancel.map(|cancel| cancel + seconds);
    }
}

impl Workload {
    /// Restores the order of submission. Each job keeps its record.
    pub(super) fn sort_jobs(&mut self) {
        let mut order: Vec<_> = (0..self.jobs.len()).collect();
        order.sort_by_key(|&index| self.jobs[index].submit);
        self.jobs = order.iter().map(|&index| self.jobs[index]).collect();
        if !self.recorded.is_empty() {
            let records = order.iter().map(|&index| std::mem::take(&mut self.recorded[index]));
            self.recorded = records.collect();
        }
    }
}
