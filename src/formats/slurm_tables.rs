//! What `sshare`, `sprio`, `squeue` and `sacct` would print, cell by cell.

use rustc_hash::FxHashSet;

use super::{host_list, time_stamp, tres_list};
use crate::scenario::{Algorithm, Duration, Time, Tres};
use crate::scheduler::{Attempt, Ending, Scheduler, Share};
use crate::workload::Outcome;

pub struct SlurmTable {
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl SlurmTable {
    fn new(header: &'static str, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { columns: header.split('|').collect(), rows: rows.into_iter().collect() }
    }
}

/// `sshare -a -l`.
#[inline(never)]
pub fn sshare(scheduler: &Scheduler) -> SlurmTable {
    let scenario = scheduler.scenario();
    let fair_tree = scenario.priority.algorithm == Algorithm::FairTree;
    let row = |share: Share| {
        let account = &scenario.accounts[share.account as usize];
        let (is_root, score) = (share.depth == 0, share.score);
        let real =
            |shown: bool, value: f64| if shown { format!("{value:.6}") } else { String::new() };
        let mut cells = vec![
            format!("{}{}", " ".repeat(share.depth as usize), account.name),
            share.user.map(|user| account.users[user as usize].name.clone()).unwrap_or_default(),
            match share.raw_shares {
                _ if is_root => String::new(),
                Some(count) => count.to_string(),
                None => "parent".into(),
            },
            real(true, share.norm_shares),
            (share.raw_usage as u64).to_string(),
            real(!is_root, score.norm_usage),
            real(true, score.effective_usage),
            real(!fair_tree || share.user.is_some(), score.factor),
        ];
        cells.extend(
            fair_tree.then(|| real(!is_root && share.raw_shares.is_some(), score.level_fs)),
        );
        cells
    };
    let mut table = SlurmTable::new(
        "Account|User|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare",
        scheduler.shares().into_iter().map(row),
    );
    table.columns.extend(fair_tree.then_some("LevelFS"));
    table
}

/// `sprio -l`. It rounds each term, so they need not add up to the priority.
pub fn sprio(scheduler: &Scheduler) -> SlurmTable {
    let (mut waiting, id_of) = (scheduler.waiting(), waiting_ids(scheduler));
    waiting.retain(|job| job.has_priority);
    waiting.sort_by_key(|job| job.job);
    let rows =
        waiting.iter().filter_map(|job| Some((job, id_of(job.job)?))).flat_map(|(job, id)| {
            job.partitions.iter().map(move |entry| {
                let terms = entry.terms;
                let weighted = [
                    terms.age,
                    terms.assoc,
                    terms.fairshare,
                    terms.job_size,
                    terms.partition,
                    terms.qos,
                ];
                let tres: Vec<_> = entry
                    .tres_terms
                    .iter()
                    .map(|(tres, term)| format!("{tres}={term:.0}"))
                    .collect();
                let mut cells = identity(
                    scheduler,
                    job.job,
                    id.clone(),
                    partition_name(scheduler, entry.partition),
                );
                cells.push(entry.priority.to_string());
                cells.extend(weighted.map(|term| format!("{term:.0}")));
                cells.extend([tres.join(","), format!("{:.0}", terms.nice)]);
                cells
            })
        });
    SlurmTable::new(
        "JobID|User|Account|Partition|Priority|Age|Assoc|FairShare|JobSize|PartitionFactor|QOSFactor|TRES|Nice",
        rows,
    )
}

/// The waiting jobs in the schedulers' order, then the running ones.
pub fn squeue(scheduler: &Scheduler) -> SlurmTable {
    let names = host_list::node_names(scheduler.scenario());
    let waiting = scheduler.waiting().into_iter().filter(|job| !job.deferred);
    let id_of = waiting_ids(scheduler);
    let waiting = waiting.filter_map(|job| Some((id_of(job.job)?, job))).map(|(id, job)| {
        let partitions: Vec<_> =
            job.partitions.iter().map(|it| partition_name(scheduler, it.partition)).collect();
        let priority = job.partitions.iter().map(|it| it.priority).max().unwrap_or(0);
        let mut cells = identity(scheduler, job.job, id, &partitions.join(","));
        cells.extend([
            "PENDING".into(),
            job.reason.to_string(),
            priority.to_string(),
            String::new(),
        ]);
        cells
    });
    let running = scheduler.running().map(|attempt| {
        let mut cells = started_identity(scheduler, attempt);
        let nodes = node_list(scheduler, attempt, &names);
        cells.extend(["RUNNING".into(), "None".into(), attempt.priority.to_string(), nodes]);
        cells
    });
    SlurmTable::new(
        "JobID|User|Account|Partition|State|Reason|Priority|NodeList",
        waiting.chain(running),
    )
}

/// `sacct -a -X -D` for the jobs submitted before `until`: a row for each attempt, and one for each
/// job that has yet to start or never will.
pub fn sacct(scheduler: &Scheduler, until: Time) -> SlurmTable {
    let names = host_list::node_names(scheduler.scenario());
    let mut attempts: Vec<&Attempt> = scheduler.attempts().iter().collect();
    attempts.sort_by_key(|attempt| attempt.job);
    let mut attempts = attempts.into_iter().peekable();
    let (mut rows, id_of) = (Vec::new(), waiting_ids(scheduler));
    for job in 0..scheduler.workload().jobs.partition_point(|job| job.submit < until) as u32 {
        let rows_before = rows.len();
        while let Some(attempt) = attempts.next_if(|attempt| attempt.job == job) {
            rows.push(attempt_row(scheduler, attempt, &names));
        }
        if rows.len() == rows_before {
            rows.extend(id_of(job).map(|id| unstarted_row(scheduler, job, id)));
        }
    }
    SlurmTable::new(
        "JobID|User|Account|Partition|QOS|Submit|Eligible|Start|End|Elapsed|Timelimit|NNodes|NCPUS|AllocTRES|NodeList|State",
        rows,
    )
}

fn attempt_row(scheduler: &Scheduler, attempt: &Attempt, names: &[String]) -> Vec<String> {
    let allocation = scheduler.allocation(attempt);
    let count =
        |wanted| allocation.iter().find(|(tres, _)| *tres == wanted).map_or(0, |(_, count)| *count);
    let state = match (attempt.ending, scheduler.workload().jobs[attempt.job as usize].outcome) {
        (Ending::Running, _) => "RUNNING",
        (Ending::Preempted, _) => "PREEMPTED",
        (Ending::NodeFail, _) => "NODE_FAIL",
        (Ending::Timeout, _) | (Ending::Finished, Outcome::Timeout) => "TIMEOUT",
        (Ending::Finished, Outcome::Completed) => "COMPLETED",
        (Ending::Finished, Outcome::Failed) => "FAILED",
        (Ending::Finished, Outcome::Cancelled) => "CANCELLED",
    };
    let end = (attempt.ending != Ending::Running).then_some(attempt.end);
    let mut cells = started_identity(scheduler, attempt);
    cells.push(qos_name(scheduler, attempt.job));
    let moments = [Some(attempt.submit), Some(attempt.eligible), Some(attempt.start), end];
    cells.extend(moments.map(|moment| stamp(scheduler, moment)));
    cells.extend([
        length(Some(end.unwrap_or(scheduler.now()) - attempt.start)),
        length(scheduler.time_limit_of(attempt.job, attempt.partition)),
        count(Tres::Node).to_string(),
        count(Tres::Cpu).to_string(),
        tres_list::format(&allocation),
        node_list(scheduler, attempt, names),
        state.into(),
    ]);
    cells
}

fn unstarted_row(scheduler: &Scheduler, index: u32, id: String) -> Vec<String> {
    let (workload, partitions) = (scheduler.workload(), &scheduler.scenario().partitions);
    let job = &workload.jobs[index as usize];
    let request = &workload.requests[job.request as usize];
    let default =
        partitions.iter().find(|it| it.default).or(partitions.first()).map(|it| it.name.clone());
    let named = (!request.partitions.is_empty()).then(|| request.partitions.join(","));
    let cancelled = job.cancel.filter(|&at| at <= scheduler.now());
    let mut cells = identity(scheduler, index, id, &named.or(default).unwrap_or_default());
    cells.push(qos_name(scheduler, index));
    cells.extend(
        [Some(job.submit), Some(job.eligible), None, cancelled].map(|at| stamp(scheduler, at)),
    );
    cells.extend([
        length(Some(0)),
        job.time_limit
            .filter(|_| !job.takes_longest)
            .map_or("Partition_Limit".into(), |limit| limit.to_string()),
        request.nodes.to_string(),
        scheduler.requested_cpus(index).unwrap_or(0).to_string(),
        String::new(),
        "None assigned".into(),
        if cancelled.is_some() { "CANCELLED" } else { "PENDING" }.into(),
    ]);
    cells
}

/// JobID, User, Account and Partition.
fn identity(scheduler: &Scheduler, job: u32, id: String, partition: &str) -> Vec<String> {
    let workload = scheduler.workload();
    let owner = &workload.owners[workload.jobs[job as usize].owner as usize];
    vec![id, owner.user.clone(), owner.account.clone(), partition.into()]
}

fn started_identity(scheduler: &Scheduler, attempt: &Attempt) -> Vec<String> {
    let id = scheduler.workload().job_id(attempt.job);
    identity(scheduler, attempt.job, id, partition_name(scheduler, attempt.partition))
}

/// The id of a job that has not started. Tasks that the trace has as one row stay one row until
/// any of them starts, so only the first has an id.
fn waiting_ids(scheduler: &Scheduler) -> impl Fn(u32) -> Option<String> {
    let workload = scheduler.workload();
    let range_of = |job: u32| workload.recorded.get(job as usize)?.task_range.as_deref();
    let begun: FxHashSet<_> =
        scheduler.attempts().iter().filter_map(|it| range_of(it.job)).collect();
    move |job| match range_of(job).filter(|range| !begun.contains(range)) {
        Some(range) => (job == 0 || range_of(job - 1) != Some(range)).then(|| range.into()),
        None => Some(workload.job_id(job)),
    }
}

fn partition_name(scheduler: &Scheduler, partition: u32) -> &str {
    &scheduler.scenario().partitions[partition as usize].name
}

fn qos_name(scheduler: &Scheduler, job: u32) -> String {
    let name = |qos: u32| scheduler.scenario().qos[qos as usize].name.clone();
    scheduler.qos_of(job).map(name).unwrap_or_default()
}

fn node_list(scheduler: &Scheduler, attempt: &Attempt, names: &[String]) -> String {
    let parts = attempt.parts_in(scheduler.parts()).iter();
    host_list::compress(&parts.map(|part| &names[part.node as usize]).collect::<Vec<_>>())
}

fn stamp(scheduler: &Scheduler, moment: Option<Time>) -> String {
    moment
        .map_or("Unknown".into(), |moment| time_stamp::format(scheduler.workload().epoch + moment))
}

fn length(seconds: Option<Time>) -> String {
    seconds.map_or("UNLIMITED".into(), |seconds| Duration(seconds as u32).to_string())
}
