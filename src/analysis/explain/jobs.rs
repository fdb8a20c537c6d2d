//! A job, its priority and its reason for waiting, as a person reads them.

use serde::{Deserialize, Serialize};

use crate::analysis::machine::Machine;
use crate::analysis::tree::Tree;
use crate::analysis::words::{count, duration, number};
use crate::scenario::{Limit, PriorityFlag, Time, Tres};
use crate::scheduler::{Breach, Reason, Scheduler, Terms, Waiting, WaitingIn};

/// `Kept` is what INCR_ONLY has kept a priority from losing.
pub const TERM_NAMES: [&str; 9] =
    ["Fairshare", "Age", "Job size", "QOS", "Partition", "Association", "TRES", "Nice", "Kept"];

/// A priority and the terms that add up to it, before Slurm drops the fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub time: Time,
    pub priority: u32,
    /// In the order of [`TERM_NAMES`]. A positive nice value is a negative term.
    pub terms: [f64; TERM_NAMES.len()],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobLabel {
    /// Index into the workload's jobs.
    pub job: u32,
    pub id: String,
    pub user: String,
    /// Index into the scenario's accounts.
    pub account: u32,
    /// Such as "8 H100".
    pub size: String,
    pub time_limit: String,
}

impl Price {
    pub(super) fn new(scheduler: &Scheduler, priority: u32, terms: Terms) -> Self {
        let only_rises = scheduler.scenario().priority.flags.contains(&PriorityFlag::IncrOnly);
        let kept = if only_rises { priority.saturating_sub(terms.priority()) } else { 0 };
        let Terms { age, assoc, fairshare, job_size, partition, qos, tres, nice } = terms;
        let terms =
            [fairshare, age, job_size, qos, partition, assoc, tres, 0.0 - nice, kept.into()];
        Self { time: scheduler.now(), priority, terms }
    }

    /// In the partition where it is highest.
    pub(super) fn of_waiting(scheduler: &Scheduler, waiting: &Waiting) -> Option<Self> {
        let best = best_partition(waiting).filter(|_| waiting.has_priority)?;
        Some(Self::new(scheduler, best.priority, best.terms))
    }
}

pub(super) fn best_partition(waiting: &Waiting) -> Option<&WaitingIn> {
    waiting.partitions.iter().max_by_key(|each| each.priority)
}

pub(super) struct Labeller {
    pub tree: Tree,
    pub machine: Machine,
}

impl Labeller {
    pub fn new(scheduler: &Scheduler) -> Self {
        let (scenario, workload) = (scheduler.scenario(), scheduler.workload());
        Self { tree: Tree::new(scenario, workload), machine: Machine::new(scenario, workload) }
    }

    pub fn label(&self, scheduler: &Scheduler, job: u32) -> JobLabel {
        let workload = scheduler.workload();
        let submitted = &workload.jobs[job as usize];
        let request = &workload.requests[submitted.request as usize];
        let mut partitions = 0..scheduler.scenario().partitions.len() as u32;
        let limit = (submitted
            .time_limit
            .filter(|_| !submitted.takes_longest)
            .map(|limit| limit.seconds()))
        .or_else(|| partitions.find_map(|partition| scheduler.time_limit_of(job, partition)));
        JobLabel {
            job,
            id: workload.job_id(job),
            user: workload.owners[submitted.owner as usize].user.clone(),
            account: self.tree.account_of_owner[submitted.owner as usize] as u32,
            size: match (self.machine.asked(request), &request.gpu_type) {
                (0, _) => count(scheduler.requested_cpus(job).unwrap_or(0) as u32, "CPU"),
                (size, Some(gpu_type)) => format!("{size} {}", gpu_type.to_uppercase()),
                (size, None) => count(size, self.machine.unit.name()),
            },
            time_limit: limit.map_or("none".into(), length),
        }
    }
}

/// A length of time, with no ".0" on the round ones that people ask for.
pub(super) fn length(seconds: Time) -> String {
    duration(seconds as f64).replace(".0 ", " ")
}

/// What Slurm's reason means, as a sentence.
pub(super) fn meaning(reason: &Reason) -> String {
    let words = match reason {
        Reason::Limit(breach) => return limit_meaning(breach),
        Reason::Resources => "First in line in its partition, waiting for enough to come free.",
        Reason::Priority => "Behind other jobs in its partition.",
        Reason::BeginTime => "Not yet eligible. A requeued job sits out two minutes.",
        Reason::JobHeldUser => "Held by its owner.",
        Reason::JobArrayTaskLimit => "Its array already runs as many tasks as it allows.",
        Reason::PartitionDown => "Its partition is down.",
        Reason::PartitionTimeLimit => "Its time limit is over the partition’s MaxTime.",
        Reason::PartitionNodeLimit => "The partition does not allow that number of nodes.",
        Reason::AccountNotAllowed => "The partition does not admit its account.",
        Reason::QOSNotAllowed => "The partition does not admit its QOS.",
        Reason::PartitionConfig => "No nodes of the partition could ever hold it.",
        Reason::InvalidAccount => "Its user has no such account.",
        Reason::InvalidQOS => "Its user may not use that QOS.",
        Reason::InvalidPartition => "There is no such partition.",
    };
    words.into()
}

fn limit_meaning(breach: &Breach) -> String {
    let noun = match (&breach.tres, breach.limit) {
        (None, Limit::MaxWall) => "minute".into(),
        (None, _) => "job".into(),
        (Some(Tres::Cpu), _) => "CPU".into(),
        (Some(Tres::Mem), _) => "MiB".into(),
        (Some(Tres::Node), _) => "node".into(),
        (Some(Tres::Billing), _) => "billing unit".into(),
        (Some(Tres::Gpu), _) => "GPU".into(),
        (Some(Tres::GpuType(name)), _) => format!("{} GPU", name.to_uppercase()),
    };
    let ending = match breach.tres {
        Some(Tres::Mem) => " of memory",
        _ if breach.value == 1 => "",
        _ => "s",
    };
    let is_timed =
        matches!(breach.limit, Limit::GrpTRESMins | Limit::GrpTRESRunMins | Limit::MaxTRESMins);
    let [value, in_use, asked] =
        [breach.value, breach.in_use, breach.asked].map(|amount| number(amount as f64));
    format!(
        "{:?} of {}{} is {value} {noun}{ending}{}: {}this job asks for {asked}.",
        breach.limit,
        if breach.of_qos { "QOS " } else { "" },
        breach.set_by,
        if is_timed { " × minutes" } else { "" },
        if breach.in_use > 0 { format!("{in_use} in use, and ") } else { String::new() },
    )
}
