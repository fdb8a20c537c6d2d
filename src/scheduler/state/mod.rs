//! Everything that changes during a run, and the events that change it.

mod charges;
mod handover;
mod limits;
mod machine;
mod queue;
mod running;
mod strip;
mod submission;
mod tick;
mod timers;

pub use limits::Counters;
pub use machine::{Machine, Release};
pub use queue::{Entry, Queue};
pub use submission::obstacle;
pub use timers::Timers;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::ops::Range;

use charges::Charged;
use strip::Strip;

use super::fairshare::Fairshare;
use super::model::Model;
use super::priority::Pricing;
use super::{Attempt, Ending, Mode, Part, Reason};
use crate::scenario::Time;
use crate::workload::Job;

pub const NEVER: Time = Job::NEVER;

#[derive(Clone)]
pub struct State {
    pub mode: Mode,
    pub now: Time,
    pub timers: Timers,
    events: BinaryHeap<Reverse<(Time, Event)>>,
    /// One for each job that has arrived.
    pub jobs: Vec<JobState>,
    pub queue: Queue,
    /// Accepted jobs that are in no queue: not yet eligible, or never able to start.
    pub parked: Vec<u32>,
    /// Submissions that a submit limit turned away, to be made again when there is room, by standing.
    pub deferred: BTreeMap<u32, VecDeque<Range<u32>>>,
    /// Jobs that an accrue limit keeps from ageing, oldest first.
    awaiting_accrual: Vec<u32>,
    /// Oldest record first.
    running: Strip<Charged>,
    pub machine: Machine,
    pub counters: Counters,
    pub fairshare: Fairshare,
    next_sequence: u32,
    /// Under [`Mode::AsRecorded`], the latest job with each id.
    row_with_id: BTreeMap<String, u32>,
    pub attempts: Vec<Attempt>,
    pub parts: Vec<Part>,
    pub impossible: Vec<(u32, Reason)>,
}

/// Within a second they happen in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    End {
        job: u32,
    },
    NodesReturn {
        outage: u32,
    },
    NodesFail {
        outage: u32,
    },
    Eligible {
        job: u32,
    },
    Cancel {
        job: u32,
    },
    RecordedStart {
        job: u32,
    },
    ExemptionEnds {
        job: u32,
    },
    /// Time alone has changed what a pass could do.
    Wake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Deferred,
    NotEligible,
    Queued,
    /// Pending for ever.
    Stuck,
    Running,
    /// Ended, cancelled or refused.
    Gone,
}

#[derive(Clone, Copy)]
pub struct JobState {
    pub phase: Phase,
    /// A requeue resets these two.
    pub submit: Time,
    pub eligible: Time,
    /// When its age began to grow; [`NEVER`] until it does.
    pub accrues_from: Time,
    /// Whether it is counted against accrue limits.
    accruing: bool,
    pub tried: bool,
    /// Its place among jobs of equal priority.
    sequence: u32,
    /// Its latest attempt, and the class that it ran under.
    pub attempt: Option<u32>,
    pub class: u32,
    /// How that attempt will end.
    pub fate: Ending,
    /// A requeued job keeps this until the next tick.
    pub pricing_at_start: Pricing,
    pub next_preemption: Time,
}

impl State {
    pub fn new(model: &Model, mode: Mode) -> Self {
        let mut state = Self {
            mode,
            now: model.workload.begin,
            timers: Timers::new(model),
            events: BinaryHeap::new(),
            jobs: Vec::with_capacity(model.workload.jobs.len()),
            queue: Queue::new(model),
            parked: Vec::new(),
            deferred: BTreeMap::new(),
            awaiting_accrual: Vec::new(),
            running: Strip::default(),
            machine: Machine::new(&model.cluster),
            counters: Counters::new(model),
            fairshare: Fairshare::new(model),
            next_sequence: 0,
            row_with_id: BTreeMap::new(),
            attempts: Vec::with_capacity(model.workload.jobs.len()),
            parts: Vec::with_capacity(model.workload.jobs.len()),
            impossible: Vec::new(),
        };
        state.charge_history(model);
        for (outage, index) in model.workload.outages.iter().zip(0..) {
            if outage.end > outage.start.max(state.now) {
                state.expect(outage.start, Event::NodesFail { outage: index });
                state.expect(outage.end, Event::NodesReturn { outage: index });
            }
        }
        state
    }

    pub fn job(&self, job: u32) -> &JobState {
        &self.jobs[job as usize]
    }

    fn job_mut(&mut self, job: u32) -> &mut JobState {
        &mut self.jobs[job as usize]
    }

    fn expect(&mut self, time: Time, event: Event) {
        if time < NEVER {
            self.events.push(Reverse((time.max(self.now), event)));
        }
    }

    #[inline(always)]
    pub fn nodes_changed_since(&self, version: u64) -> &[u32] {
        self.machine.changed_since(if self.mode == Mode::NoShortcuts { 0 } else { version })
    }

    pub fn wake_at(&mut self, time: Time) {
        self.expect(time, Event::Wake);
    }

    /// When a job next arrives, ends or changes; the timers are not counted.
    pub fn next_job_event(&self, model: &Model) -> Time {
        let arrival = model.workload.jobs.get(self.jobs.len()).map_or(NEVER, |job| job.submit);
        let event = self.events.peek().map_or(NEVER, |Reverse((time, _))| *time);
        arrival.min(event).max(self.now)
    }

    /// When [`State::handle_events`] next has work, and when a scheduler does.
    #[inline(always)]
    pub fn next_event_and_pass(&self, model: &Model) -> (Time, Time) {
        let pass = if self.mode == Mode::AsRecorded { NEVER } else { self.timers.next_pass() };
        (self.next_job_event(model).min(self.timers.next_tick), pass)
    }

    /// Does all that is due now except the scheduling passes.
    pub fn handle_events(&mut self, model: &Model) {
        let mut ended = false;
        while let Some(&Reverse((time, event))) = self.events.peek()
            && time <= self.now
        {
            self.events.pop();
            ended |= matches!(event, Event::End { .. } | Event::Cancel { .. });
            self.handle(model, event);
        }
        if self.timers.next_tick <= self.now {
            self.tick(model);
        }
        if ended && !self.deferred.is_empty() {
            self.retry_deferred(model);
        }
        while model.workload.jobs.get(self.jobs.len()).is_some_and(|job| job.submit <= self.now) {
            self.arrive(model);
        }
    }

    fn handle(&mut self, model: &Model, event: Event) {
        match event {
            Event::End { job } => self.end_if_due(model, job),
            Event::NodesReturn { outage } => self.set_outage(model, outage, false),
            Event::NodesFail { outage } => self.set_outage(model, outage, true),
            Event::Eligible { job } => self.become_eligible(model, job),
            Event::Cancel { job } => self.cancel(model, job),
            Event::RecordedStart { job } => self.start_as_recorded(model, job),
            Event::ExemptionEnds { job } => self.end_exemption(model, job),
            Event::Wake => self.timers.note_change(model, self.now),
        }
    }
}
