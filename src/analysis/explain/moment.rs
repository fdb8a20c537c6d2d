//! The queue and the idle nodes at one moment.

use serde::{Deserialize, Serialize};

use super::idle::cause_name;
use super::jobs::{Labeller, meaning};
use super::{JobLabel, Price};
use crate::scenario::Time;
use crate::scheduler::{Attempt, Scheduler, Waiting};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub time: Time,
    pub waiting_count: u32,
    pub running_count: u32,
    /// The first of the queue in the schedulers' order, then those that are not in it.
    pub waiting: Vec<ListedJob>,
    /// The oldest of them.
    pub running: Vec<ListedJob>,
    pub idle: Vec<IdleNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedJob {
    pub label: JobLabel,
    /// For a running job, the priority at which it started.
    pub price: Option<Price>,
    /// Slurm's reason, or how a running job started.
    pub reason: String,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdleNode {
    pub node: u32,
    pub amount: u32,
    pub cause: String,
}

/// Lists at most `most` waiting jobs, and as many running ones.
#[inline(never)]
pub fn moment(scheduler: &Scheduler, most: u32) -> Moment {
    let labeller = Labeller::new(scheduler);
    let waiting = scheduler.waiting();
    let list_waiting = |waiting: &Waiting| ListedJob {
        label: labeller.label(scheduler, waiting.job),
        price: Price::of_waiting(scheduler, waiting),
        reason: waiting.reason.to_string(),
        detail: meaning(&waiting.reason),
    };
    let list_running = |attempt: &Attempt| ListedJob {
        label: labeller.label(scheduler, attempt.job),
        price: Some(Price::new(scheduler, attempt.priority, scheduler.terms_at_start(attempt.job))),
        reason: if attempt.backfilled { "Backfilled" } else { "Running" }.into(),
        detail: String::new(),
    };
    let idle = scheduler.idle_nodes().map(|(node, amount, cause)| IdleNode {
        node,
        amount,
        cause: cause_name(cause).into(),
    });
    Moment {
        time: scheduler.now(),
        waiting_count: waiting.len() as u32,
        running_count: scheduler.running().count() as u32,
        waiting: waiting.iter().take(most as usize).map(list_waiting).collect(),
        running: scheduler.running().take(most as usize).map(list_running).collect(),
        idle: idle.collect(),
    }
}
