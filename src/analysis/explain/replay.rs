//! The scheduler at any moment of a run, resumed from the nearest checkpoint.

use std::sync::Arc;

use crate::scenario::{DAY, Scenario, Time};
use crate::scheduler::{Mode, Scheduler};
use crate::simulation::FOLLOW;
use crate::workload::Workload;

const MOST_CHECKPOINTS: usize = 14;
/// A checkpoint holds a record of each job so far, and wasm memory never shrinks.
const MOST_JOBS_HELD: usize = 600_000;

pub struct Replay {
    /// The first is the start of the warm-up. The others are `spacing` apart from time 0.
    checkpoints: Vec<Scheduler>,
    spacing: Time,
    /// Where it was last asked to be, so that playing forward repeats nothing.
    latest: Scheduler,
    pub(super) workload: Arc<Workload>,
    pub(super) horizon: Time,
}

impl Replay {
    /// The scenario must be valid.
    pub fn new(scenario: &Scenario, workload: Arc<Workload>) -> Self {
        let horizon = Time::from(scenario.days) * DAY;
        let count = (MOST_JOBS_HELD / workload.jobs.len().max(1)).clamp(1, MOST_CHECKPOINTS);
        let latest = Scheduler::new(scenario, workload.clone(), Mode::Schedule);
        let spacing = (horizon / count as Time).max(1);
        Self { checkpoints: vec![latest.clone()], spacing, latest, workload, horizon }
    }

    /// When the figures stop following a job.
    pub(super) fn last_moment(&self) -> Time {
        self.horizon + FOLLOW
    }

    /// The scheduler once it has done everything up to and including that second.
    pub fn at(&mut self, time: Time) -> &Scheduler {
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

    pub(super) fn scenario(&self) -> &Scenario {
        self.latest.scenario()
    }
}
