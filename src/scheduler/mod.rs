//! Slurm's behaviour: fairshare, usage, priority, limits, placement, backfill and preemption.
//! `docs/model.md` gives the formulas and the order of events.

mod attempt;
mod fairshare;
mod idle;
mod inspection;
mod model;
mod passes;
mod placement;
mod priority;
mod reason;
mod resources;
mod sizing;
mod state;

pub use attempt::{Attempt, Ending, Part};
pub use fairshare::Score;
pub use idle::{Idle, IdleCause};
pub use inspection::{Share, Waiting, WaitingIn};
pub use priority::Terms;
pub use reason::{Breach, Reason};
pub use resources::Resources;

use std::sync::Arc;

use model::Model;
use passes::Passes;
use state::{Entry, NEVER, Phase, State};

use crate::scenario::{Scenario, Time};
use crate::workload::Workload;

/// A controller with its cluster and the jobs still to come. A clone is a checkpoint.
#[derive(Clone)]
pub struct Scheduler {
    model: Arc<Model>,
    state: State,
    passes: Passes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Schedule,
    /// Runs every pass in full. The schedule is the same, as the tests show, and it is far slower.
    NoShortcuts,
    /// Jobs start and end when the trace says; only usage, fairshare and priority are worked out.
    AsRecorded,
}

impl Scheduler {
    /// The scenario must be valid. Under [`Mode::AsRecorded`] the workload must be a trace.
    pub fn new(scenario: &Scenario, workload: Arc<Workload>, mode: Mode) -> Self {
        let model = Model::new(scenario, workload);
        Self {
            state: State::new(&model, mode),
            passes: Passes::new(&model),
            model: Arc::new(model),
        }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.model.scenario
    }

    pub fn workload(&self) -> &Workload {
        &self.model.workload
    }

    pub fn now(&self) -> Time {
        self.state.now
    }

    /// Does everything up to and including the second `until`.
    pub fn advance(&mut self, until: Time) {
        let (model, state) = (&*self.model, &mut self.state);
        let schedules = state.mode != Mode::AsRecorded;
        loop {
            let (event, pass) = state.next_event_and_pass(model);
            if event.min(pass) > until {
                return state.now = state.now.max(until);
            }
            state.now = state.now.max(event.min(pass));
            if event <= state.now {
                state.handle_events(model);
            }
            if schedules {
                self.passes.run_those_due(model, state);
            }
        }
    }

    /// Moves to the next second in which something happens, or to `until` if that comes first.
    pub fn step(&mut self, until: Time) -> bool {
        let (event, pass) = self.state.next_event_and_pass(&self.model);
        let next = event.min(pass);
        self.advance(next.max(self.state.now).min(until));
        next <= until
    }

    /// Whether any job is still to arrive, to become eligible or to end, or could yet start.
    pub fn has_work(&self) -> bool {
        self.state.next_job_event(&self.model) < NEVER || !self.state.queue.entries().is_empty()
    }

    /// Whether the job has yet to arrive, or waits and may still start.
    pub fn is_yet_to_start(&self, job: u32) -> bool {
        self.state.jobs.get(job as usize).is_none_or(|state| match state.phase {
            Phase::Deferred | Phase::NotEligible | Phase::Queued => state.eligible < NEVER,
            Phase::Stuck | Phase::Running | Phase::Gone => false,
        })
    }

    /// Whether the job has ended for good, or was cancelled or refused.
    pub fn is_done_with(&self, job: u32) -> bool {
        self.state.jobs.get(job as usize).is_some_and(|state| state.phase == Phase::Gone)
    }

    /// Goes on under another policy. Running jobs finish, even above a lowered limit.
    pub fn change_policy(&mut self, scenario: &Scenario) -> Result<(), NotAPolicyChange> {
        let model = Model::new(scenario, self.model.workload.clone());
        if !model.has_same_parts_as(&self.model) {
            return Err(NotAPolicyChange);
        }
        self.state.hand_over(&self.model, &model);
        self.passes = Passes::new(&model);
        self.model = Arc::new(model);
        Ok(())
    }

    /// Goes on with other jobs to come. Those submitted up to now must be the same.
    pub fn change_future(&mut self, workload: Arc<Workload>) {
        let arrived = self.state.jobs.len();
        debug_assert_eq!(workload.jobs[..arrived], self.model.workload.jobs[..arrived]);
        // The model numbers things as the jobs bring them, so all that the state refers to stays put.
        let model = Model::new(&self.model.scenario, workload);
        self.state.counters.make_room_for(&model);
        self.state.queue.make_room_for(&model);
        self.passes = Passes::new(&model);
        self.model = Arc::new(model);
    }

    /// In order of start.
    pub fn attempts(&self) -> &[Attempt] {
        &self.state.attempts
    }

    pub fn parts(&self) -> &[Part] {
        &self.state.parts
    }

    /// Jobs that were refused, or that would be pending for ever.
    pub fn impossible(&self) -> &[(u32, Reason)] {
        &self.state.impossible
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a change can take effect on a chosen day only if the nodes, partitions, accounts and users stay the same"
)]
pub struct NotAPolicyChange;
