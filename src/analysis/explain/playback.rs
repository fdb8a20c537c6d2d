//! A scheduler that takes up another policy when its time comes.

use std::ops::Deref;
use std::sync::Arc;

use crate::scenario::{Scenario, Time};
use crate::scheduler::{Mode, Scheduler};
use crate::workload::Workload;

#[derive(Clone)]
pub struct Playback {
    pub(super) scheduler: Scheduler,
    /// Still to come. It must differ from the scheduler's scenario in policy alone.
    pub(super) change: Option<(Time, Arc<Scenario>)>,
}

impl Playback {
    pub(super) fn new(scenario: &Scenario, workload: Arc<Workload>) -> Self {
        Self { scheduler: Scheduler::new(scenario, workload, Mode::Schedule), change: None }
    }

    pub(super) fn advance(&mut self, until: Time) {
        if let Some((moment, scenario)) = self.change.take_if(|(moment, _)| *moment <= until) {
            self.scheduler.advance(moment);
            self.scheduler.change_policy(&scenario).expect("the replay has tried the change");
        }
        self.scheduler.advance(until);
    }

    /// As [`Scheduler::step_to_change`], and it also stops where the policy changes.
    pub(super) fn step_to_change(&mut self, until: Time) {
        let moment = self.change.as_ref().map_or(until, |(moment, _)| *moment);
        self.scheduler.step_to_change(until.min(moment));
        if self.change.is_some() && self.now() >= moment {
            self.advance(moment);
        }
    }
}

impl Deref for Playback {
    type Target = Scheduler;

    fn deref(&self) -> &Scheduler {
        &self.scheduler
    }
}
