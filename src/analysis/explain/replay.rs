//! The scheduler at any moment of a run, resumed from the nearest checkpoint.

use std::sync::Arc;

use super::Playback;
use crate::scenario::{DAY, Scenario, Time};
use crate::scheduler::{NotAPolicyChange, Scheduler};
use crate::simulation::FOLLOW;
use crate::workload::Workload;

const MOST_CHECKPOINTS: usize = 14;
/// A checkpoint holds a record of each job so far, and wasm memory never shrinks.
const MOST_JOBS_HELD: usize = 600_000;

pub struct Replay {
    /// The first is the start of the warm-up. The others are `spacing` apart from time 0.
    checkpoints: Vec<Playback>,
    spacing: Time,
    /// Where it was last asked to be, so that playing forward repeats nothing.
    latest: Playback,
    pub(super) workload: Arc<Workload>,
    pub(super) horizon: Time,
}

impl Replay {
    /// The scenario must be valid.
    pub fn new(scenario: &Scenario, workload: Arc<Workload>) -> Self {
        let horizon = Time::from(scenario.days) * DAY;
        let count = (MOST_JOBS_HELD / workload.jobs.len().max(1)).clamp(1, MOST_CHECKPOINTS);
        let latest = Playback::new(scenario, workload.clone());
        let spacing = (horizon / count as Time).max(1);
        Self { checkpoints: vec![latest.clone()], spacing, latest, workload, horizon }
    }

    /// The same run, with another policy once that second is over.
    pub fn with_change(
        mut self,
        moment: Time,
        scenario: Arc<Scenario>,
    ) -> Result<Self, NotAPolicyChange> {
        self.checkpoints.truncate(1);
        Scheduler::clone(&self.checkpoints[0]).change_policy(&scenario)?;
        self.checkpoints[0].change = Some((moment, scenario));
        self.latest = self.checkpoints[0].clone();
        Ok(self)
    }

    /// The run at that time, with other jobs to come after it.
    pub(super) fn branch(&mut self, time: Time, workload: Workload) -> Playback {
        let has_begun = time >= self.workload.begin;
        let mut playback = if has_begun { self.at(time) } else { &self.checkpoints[0] }.clone();
        playback.scheduler.change_future(Arc::new(workload));
        playback
    }

    /// When the figures stop following a job.
    pub(super) fn last_moment(&self) -> Time {
        self.horizon + FOLLOW
    }

    /// The scheduler once it has done everything up to and including that second.
    pub fn at(&mut self, time: Time) -> &Playback {
        let time = time.clamp(self.workload.begin, self.last_moment());
        let passed = self.checkpoints.partition_point(|checkpoint| checkpoint.now() <= time);
        let nearest = &self.checkpoints[passed - 1];
        if !(nearest.now()..=time).contains(&self.latest.now()) {
            self.latest = nearest.clone();
        }
        loop {
            let due = (self.checkpoints.len() as Time - 1) * self.spacing;
            if due > time || due >= self.horizon {
                self.latest.advance(time);
                return &self.latest;
            }
            self.latest.advance(due);
            self.checkpoints.push(self.latest.clone());
        }
    }

    /// As it starts.
    pub(super) fn scenario(&self) -> &Scenario {
        self.checkpoints[0].scenario()
    }
}
