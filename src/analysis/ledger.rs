//! What became of each job of a run.

use std::ops::Range;

use super::machine::{Machine, overlap};
use super::tree::Tree;
use crate::scenario::{Scenario, Time};
use crate::scheduler::Ending;
use crate::simulation::{FOLLOW, Run, Simulation};

/// A run, indexed once so that the figures of any part of it can be read off.
pub struct Ledger<'a> {
    pub(super) scenario: &'a Scenario,
    /// The policy that was in force up to a moment, if it changed during the run.
    pub(super) earlier: Option<(&'a Scenario, Time)>,
    pub(super) run: Run<'a>,
    pub(super) tree: Tree,
    pub(super) machine: Machine,
    /// For each job submitted before the horizon.
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub account: usize,
    /// Index into the scenario's. A run alone does not say; see [`Ledger::of`].
    pub qos: Option<usize>,
    /// What it asked for.
    pub size: u32,
    /// What it was given, or else what it asked for.
    pub held: u32,
    pub run_time: Time,
    /// From becoming eligible to its first start, its cancellation or the end of the follow-up.
    pub queued: Range<Time>,
    /// That, and any time spent back in the queue between runs.
    pub wait: Time,
    pub fate: Fate,
    pub impossible: bool,
    pub preempted: bool,
    /// Its last run was cut off, and it was not requeued.
    pub killed: bool,
    pub last_end: Time,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Started,
    Waiting,
    Cancelled,
}

impl<'a> Ledger<'a> {
    /// The simulation must have followed its jobs past the horizon.
    pub fn of(simulation: &'a Simulation) -> Self {
        let scheduler = simulation.scheduler();
        let mut ledger = Self::new(scheduler.scenario(), simulation.run());
        for (job, entry) in ledger.entries.iter_mut().enumerate() {
            entry.qos = scheduler.qos_of(job as u32).map(|qos| qos as usize);
            // Requeued and never started again: it is starved like any other.
            if entry.fate == Fate::Started && scheduler.is_yet_to_start(job as u32) {
                entry.wait += (scheduler.now() - entry.last_end).max(0);
                entry.killed = false;
            }
        }
        ledger
    }

    /// A run alone does not say whether a preempted job is back in the queue; see [`Ledger::of`].
    pub fn new(scenario: &'a Scenario, run: Run<'a>) -> Self {
        let workload = run.workload;
        let tree = Tree::new(scenario, workload);
        let machine = Machine::new(scenario, workload);
        // An impossible job waits as long as a starved one, so refusing it improves no figure.
        let given_up = run.horizon + FOLLOW;
        let jobs = &workload.jobs[..workload.jobs.partition_point(|job| job.submit < run.horizon)];
        let mut entries = Vec::with_capacity(jobs.len());
        for job in jobs {
            let size = machine.asked(&workload.requests[job.request as usize]);
            let cancel = job.cancel.filter(|&time| time < given_up);
            let left = cancel.unwrap_or(given_up).max(job.eligible);
            entries.push(Entry {
                account: tree.account_of_owner[job.owner as usize],
                qos: None,
                size,
                held: size,
                run_time: job.run_time.seconds(),
                queued: job.eligible..left,
                wait: left - job.eligible,
                fate: if cancel.is_some() { Fate::Cancelled } else { Fate::Waiting },
                impossible: false,
                preempted: false,
                killed: false,
                last_end: left,
            });
        }
        for attempt in run.attempts {
            let Some(entry) = entries.get_mut(attempt.job as usize) else { continue };
            if entry.fate == Fate::Started {
                entry.wait += attempt.start - entry.last_end;
            } else {
                entry.fate = Fate::Started;
                entry.held = machine.held_in_all(&run, attempt);
                entry.queued.end = attempt.start;
                entry.wait = attempt.start - entry.queued.start;
            }
            entry.last_end = attempt.end;
            entry.preempted |= attempt.ending == Ending::Preempted;
            entry.killed = attempt.ending.loses_work();
        }
        for (job, _) in run.impossible {
            if let Some(entry) = entries.get_mut(*job as usize) {
                entry.impossible = entry.fate != Fate::Started;
            }
        }
        Self { scenario, earlier: None, run, tree, machine, entries }
    }

    /// Time at a ceiling is then judged against the ceiling of its day.
    pub fn changed_from(self, earlier: &'a Scenario, at: Time) -> Self {
        Self { earlier: Some((earlier, at)), ..self }
    }

    pub(super) fn account_of_job(&self, job: u32) -> usize {
        self.tree.account_of_owner[self.run.workload.jobs[job as usize].owner as usize]
    }
}

impl Entry {
    pub fn arrives_in(&self, period: &Range<Time>) -> bool {
        period.contains(&self.queued.start)
    }

    /// In GPU-seconds.
    pub fn work(&self) -> f64 {
        f64::from(self.held) * self.run_time as f64
    }

    /// The GPU-seconds that it would have used in the period had it not had to wait there.
    pub fn wanted_in(&self, period: &Range<Time>) -> f64 {
        let start = self.queued.start.max(period.start.min(self.queued.end));
        let end = match self.fate {
            Fate::Started => start + self.run_time,
            Fate::Waiting | Fate::Cancelled => (start + self.run_time).min(self.queued.end),
        };
        f64::from(self.held) * overlap(&(start..end), period) as f64
    }
}
