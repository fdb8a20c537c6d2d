//! The same run with one job added, or with someone's later jobs taken out.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::jobs::{Labeller, length, meaning};
use super::{Playback, Replay};
use crate::analysis::machine::Machine;
use crate::analysis::tree::Tree;
use crate::analysis::words::duration;
use crate::scenario::{DAY, Duration, HOUR, MINUTE, Partition, PreemptType, Scenario, Time, Tres};
use crate::scheduler::Ending;
use crate::simulation::FOLLOW;
use crate::workload::{Cpus, Gpus, Job, Owner, Recorded, Request, Workload};

const RECOVERY_STEP: Time = 2 * HOUR;
const LARGEST_PROBE: u32 = 1_000_000;
const LONGEST_PROBE: Time = 365 * DAY;

/// A job that someone might submit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub owner: Owner,
    /// In GPUs, or CPUs on a cluster that has none.
    pub size: u32,
    pub gpu_type: Option<String>,
    pub time_limit: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// How this job differs from the one asked about.
    pub change: String,
    /// Its size, time limit and partition.
    pub request: String,
    /// `None` if it is refused, or has not started after 14 days.
    pub start: Option<Time>,
    /// How it started, or why it did not.
    pub detail: String,
}

/// A factor from a moment on, evenly spaced with both ends included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub start: Time,
    pub end: Time,
    pub going_on: Vec<f32>,
    pub stopping: Vec<f32>,
    /// How many submissions are left out.
    pub jobs_withheld: u32,
}

/// When the job would start if submitted then, and then the same with one thing changed.
#[inline(never)]
pub fn starts(replay: &mut Replay, time: Time, probe: &Probe) -> Result<Vec<Start>, String> {
    if !(1..=LARGEST_PROBE).contains(&probe.size) {
        return Err("the size must be a whole number from 1 to 1,000,000".into());
    }
    if !(MINUTE..=LONGEST_PROBE).contains(&probe.time_limit) {
        return Err("the time limit must be between a minute and a year".into());
    }
    let mut variants = vec![("As asked", probe.clone())];
    if probe.time_limit >= 4 * MINUTE {
        let time_limit = probe.time_limit / 4;
        variants.push(("A quarter of the time", Probe { time_limit, ..probe.clone() }));
    }
    if probe.size > 1 {
        variants.push(("Half the size", Probe { size: probe.size / 2, ..probe.clone() }));
    }
    let types = replay.scenario().gpu_types();
    let named = types.iter().filter(|name| !name.is_empty()).map(|name| Some(name.to_string()));
    for gpu_type in named.chain([None]).filter(|it| types.len() > 1 && *it != probe.gpu_type) {
        let change = if gpu_type.is_some() { "Another type" } else { "Any type" };
        variants.push((change, Probe { gpu_type, ..probe.clone() }));
    }
    let time = time.clamp(0, replay.horizon);
    Ok(variants.iter().map(|(change, probe)| start(replay, time, change, probe)).collect())
}

fn start(replay: &mut Replay, time: Time, change: &str, probe: &Probe) -> Start {
    let (workload, job) = with_probe(replay.scenario(), &replay.workload, time, probe);
    let mut scheduler = replay.branch(time - 1, workload);
    scheduler.advance(time);
    wait_for(&mut scheduler, job, time + FOLLOW);
    if scheduler.scenario().preemption.by != PreemptType::None {
        wait_for_end(&mut scheduler, job, time + FOLLOW);
    }
    let label = Labeller::new(&scheduler).label(&scheduler, job);
    let attempt = scheduler.attempts().iter().find(|attempt| attempt.job == job);
    let mut request = format!("{} for {}", label.size, length(probe.time_limit));
    let partitions = &scheduler.scenario().partitions;
    if let Some(attempt) = attempt.filter(|_| partitions.len() > 1) {
        request += &format!(" in {}", partitions[attempt.partition as usize].name);
    }
    let obstacle = scheduler.impossible().iter().find(|(other, _)| *other == job);
    let mut detail: String = match (attempt, obstacle) {
        (Some(attempt), _) if attempt.backfilled => "Backfilled.".into(),
        (Some(_), _) => "Started in its turn.".into(),
        (None, Some((_, reason))) => format!("It can never start: {reason}. {}", meaning(reason)),
        (None, None) => "Still waiting after 14 days.".into(),
    };
    if let Some(attempt) = attempt.filter(|it| it.ending == Ending::Preempted) {
        detail += &format!(" Preempted after {}.", duration((attempt.end - attempt.start) as f64));
    }
    Start { change: change.into(), request, start: attempt.map(|it| it.start), detail }
}

/// This and the other long loops stay apart, or a browser would spend a core optimising all of `starts`.
#[inline(never)]
fn wait_for(scheduler: &mut Playback, job: u32, until: Time) {
    while scheduler.is_yet_to_start(job) && scheduler.now() < until {
        scheduler.step_to_change(until);
    }
}

/// Of its first run, if it has started.
#[inline(never)]
fn wait_for_end(scheduler: &mut Playback, job: u32, until: Time) {
    let Some(own) = scheduler.attempts().iter().rposition(|it| it.job == job) else { return };
    while scheduler.attempts()[own].ending == Ending::Running && scheduler.now() < until {
        scheduler.step_to_change(until);
    }
}

/// The workload with the job added after all others of that second, and its index.
#[inline(never)]
fn with_probe(scenario: &Scenario, given: &Workload, time: Time, probe: &Probe) -> (Workload, u32) {
    let mut workload = given.clone();
    let index = given.jobs.partition_point(|job| job.submit <= time);
    let run_time = Duration(probe.time_limit as u32);
    let job = Job {
        submit: time,
        eligible: time,
        run_time,
        time_limit: Some(run_time),
        owner: given.owners.len() as u32,
        request: given.requests.len() as u32,
        ..Job::default()
    };
    workload.jobs.insert(index, job);
    if !given.recorded.is_empty() {
        workload.recorded.insert(index, Recorded::default());
    }
    workload.owners.push(probe.owner.clone());
    workload.requests.push(request(scenario, given, probe));
    (workload, index as u32)
}

fn request(scenario: &Scenario, workload: &Workload, probe: &Probe) -> Request {
    let usual = usual_request(scenario, workload, probe).cloned().unwrap_or_default();
    let counts_gpus = scenario.main_tres() == Tres::Gpu;
    let groups = (scenario.nodes.iter())
        .filter(|group| probe.gpu_type.as_ref().is_none_or(|name| *name == group.gpu_type));
    // Split as the commonest kind of node would hold it.
    let per_node = (groups.map(|it| (it.count, if counts_gpus { it.gpus } else { it.cpus })))
        .filter(|(_, per_node)| *per_node > 0)
        .max()
        .map_or(1, |(_, per_node)| per_node);
    let nodes = probe.size.div_ceil(per_node);
    let (gpus, cpus) = match (counts_gpus, probe.size % nodes) {
        (false, _) => (Gpus::PerNode(0), Cpus { tasks: Some(probe.size), ..Cpus::default() }),
        (true, rest) => (
            if rest == 0 { Gpus::PerNode(probe.size / nodes) } else { Gpus::Total(probe.size) },
            Cpus { per_gpu: usual.cpus.per_gpu, ..Cpus::default() },
        ),
    };
    let gpu_type = probe.gpu_type.clone();
    Request { nodes, max_nodes: nodes, gpus, gpu_type, cpus, node_list: vec![], nice: 0, ..usual }
}

/// The request most like the probe, which lends it a partition, a QOS and memory.
#[inline(never)]
fn usual_request<'a>(
    scenario: &Scenario,
    workload: &'a Workload,
    probe: &Probe,
) -> Option<&'a Request> {
    let machine = Machine::new(scenario, workload);
    // At some sites the partition, and not the request, chooses the type.
    let has_type = |partition: &Partition| {
        let groups = scenario.nodes.iter().filter(|group| {
            partition.nodes.as_ref().is_none_or(|names| names.contains(&group.name))
        });
        groups.into_iter().any(|it| probe.gpu_type.as_ref().is_none_or(|name| *name == it.gpu_type))
    };
    let tier = |request: &Request| {
        let named = scenario.partitions.iter().filter(|it| match &request.partitions[..] {
            [] => it.default || scenario.partitions.len() == 1,
            names => names.contains(&it.name),
        });
        named.filter(|it| has_type(it)).map(|it| it.priority_tier).max()
    };
    let traits = |it: &Request| (machine.asked(it), tier(it), it.gpu_type != probe.gpu_type);
    let traits: Vec<_> = workload.requests.iter().map(traits).collect();
    let is_other: Vec<_> =
        workload.owners.iter().map(|it| it.account != probe.owner.account).collect();
    let distance = |job: &&Job| {
        let limit = job.time_limit.map_or(LONGEST_PROBE, Duration::seconds);
        let (size, tier, is_other_type) = traits[job.request as usize];
        let mismatches = [
            size == 0,
            tier.is_none(),
            limit < probe.time_limit,
            is_other[job.owner as usize],
            is_other_type,
        ];
        (mismatches, Reverse(tier), limit.abs_diff(probe.time_limit), size.abs_diff(probe.size))
    };
    workload.jobs.iter().min_by_key(distance).map(|job| &workload.requests[job.request as usize])
}

/// A user's factor, or with no user the mean of an account's, if they submit nothing after `time`.
/// What they have already submitted goes on. `None` if there is no such account or user.
#[inline(never)]
pub fn recovery(
    replay: &mut Replay,
    time: Time,
    account: &str,
    user: Option<&str>,
) -> Option<Recovery> {
    let start = time.clamp(0, replay.horizon);
    let going_on = replay.at(start).clone();
    let (scenario, given) = (going_on.scenario(), going_on.workload());
    let index = scenario.accounts.iter().position(|each| each.name == account)?;
    let place = match user {
        Some(name) => Some(scenario.accounts[index].users.iter().position(|it| it.name == name)?),
        None => None,
    };
    let tree = Tree::new(scenario, given);
    let stops = |(owner, &own): (&Owner, &usize)| match user {
        Some(name) => own == index && owner.user == name,
        None => tree.upwards(own).any(|above| above == index),
    };
    let stops: Vec<bool> = given.owners.iter().zip(&tree.account_of_owner).map(stops).collect();
    let stays = |job: &Job| job.submit <= start || !stops[job.owner as usize];
    let mut workload = given.clone();
    let mut jobs = given.jobs.iter();
    workload.recorded.retain(|_| jobs.next().is_some_and(stays));
    workload.jobs.retain(stays);
    let end = start + FOLLOW;
    let withheld = given.jobs.iter().filter(|job| !stays(job) && job.submit < end);
    let jobs_withheld = withheld.count() as u32;
    let factors = |mut scheduler: Playback| {
        let factor_at = |step: Time| {
            scheduler.advance(start + step * RECOVERY_STEP);
            match place {
                Some(place) => scheduler.user_factor(index, place) as f32,
                None => scheduler.mean_factors().nth(index).unwrap_or(0.0) as f32,
            }
        };
        (0..=FOLLOW / RECOVERY_STEP).map(factor_at).collect()
    };
    let stopping = factors(replay.branch(start, workload));
    Some(Recovery { start, end, going_on: factors(going_on), stopping, jobs_withheld })
}
