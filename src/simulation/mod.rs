//! Turns a scenario and its jobs into a [`Run`]: the warm-up, the period shown, and the days after it.

mod run;

pub use run::{Run, Sample};

use std::sync::Arc;

use crate::scenario::{Algorithm, DAY, FOLLOW_UP_DAYS, HOUR, Scenario, Time};
pub use crate::scheduler::Idle;
use crate::scheduler::{Mode, NotAPolicyChange, Scheduler};
use crate::workload::Workload;

/// How long after the horizon the period's jobs are followed. Cutting off sooner flatters starvation.
pub const FOLLOW: Time = FOLLOW_UP_DAYS as Time * DAY;

/// Half-hourly over a week, and about a point for every three pixels of a chart.
const SAMPLE_INTERVALS: Time = 336;

/// A clone is a checkpoint, from which the run can be resumed or branched.
#[derive(Clone)]
pub struct Simulation {
    scheduler: Scheduler,
    horizon: Time,
    samples: Vec<Sample>,
    opening_usage: Vec<f64>,
}

impl Simulation {
    /// The scenario must be valid.
    pub fn new(scenario: &Scenario, workload: Arc<Workload>) -> Self {
        Self::in_mode(scenario, workload, Mode::Schedule)
    }

    pub fn in_mode(scenario: &Scenario, workload: Arc<Workload>, mode: Mode) -> Self {
        Self {
            scheduler: Scheduler::new(scenario, workload, mode),
            horizon: Time::from(scenario.days) * DAY,
            samples: Vec::new(),
            opening_usage: Vec::new(),
        }
    }

    pub fn horizon(&self) -> Time {
        self.horizon
    }

    /// For looking at the queue, the shares and the machine as they are now.
    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    /// Does everything up to and including the second `until`. How a run is sliced changes nothing.
    pub fn advance(&mut self, until: Time) {
        loop {
            let due = self.horizon * self.samples.len() as Time / SAMPLE_INTERVALS;
            if due > until.min(self.horizon) {
                return self.scheduler.advance(until);
            }
            self.scheduler.advance(due);
            self.take_sample(due);
        }
    }

    fn take_sample(&mut self, time: Time) {
        let scheduler = &self.scheduler;
        if self.samples.is_empty() {
            self.opening_usage = scheduler.account_usage().to_vec();
        }
        let fair_tree = scheduler.scenario().priority.algorithm == Algorithm::FairTree;
        let scores = scheduler.account_scores().take(if fair_tree { usize::MAX } else { 0 });
        self.samples.push(Sample {
            time,
            factor: scheduler.mean_factors().map(|factor| factor as f32).collect(),
            level_fs: scores.map(|score| score.level_fs as f32).collect(),
            jobs_waiting: scheduler.waiting_count(),
            idle: scheduler.idle(),
        });
    }

    /// Goes on, with arrivals continuing, until no job of the period waits or [`FOLLOW`] has passed.
    /// Stops at `until` if that comes first, and returns whether it has finished.
    pub fn follow(&mut self, until: Time) -> bool {
        self.advance(until.min(self.horizon));
        let jobs = &self.scheduler.workload().jobs;
        let submitted = jobs.partition_point(|job| job.submit < self.horizon);
        let mut of_period: Vec<u32> = (0..submitted as u32)
            .filter(|&job| jobs[job as usize].eligible < self.horizon)
            .collect();
        loop {
            let now = self.scheduler.now();
            // It ends only on the hour, so that slicing cannot change where.
            if now >= self.horizon && now % HOUR == 0 {
                of_period.retain(|&job| !self.scheduler.is_done_with(job));
                let waits = |&job: &u32| self.scheduler.is_yet_to_start(job);
                if !of_period.iter().any(waits) || now >= self.horizon + FOLLOW {
                    return true;
                }
            }
            if now >= until {
                return false;
            }
            self.advance(until.min(now - now.rem_euclid(HOUR) + HOUR));
        }
    }

    /// Goes on under another policy. Running jobs finish, even above a lowered ceiling.
    pub fn change_policy(&mut self, scenario: &Scenario) -> Result<(), NotAPolicyChange> {
        self.scheduler.change_policy(scenario)
    }

    pub fn run(&self) -> Run<'_> {
        let scheduler = &self.scheduler;
        Run {
            workload: scheduler.workload(),
            horizon: self.horizon,
            now: scheduler.now(),
            attempts: scheduler.attempts(),
            parts: scheduler.parts(),
            impossible: scheduler.impossible(),
            samples: &self.samples,
            opening_usage: &self.opening_usage,
        }
    }
}
