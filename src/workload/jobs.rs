//! Jobs as they are submitted. Names are kept once, in tables that the jobs index.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::scenario::{Duration, Memory, Time, Tres};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workload {
    /// The cluster's wall clock at time 0, as seconds since 1970-01-01T00:00:00 with no zone.
    pub epoch: i64,
    /// When the simulation starts, on an empty machine and with a priority recalculation.
    pub begin: Time,
    pub owners: Vec<Owner>,
    pub requests: Vec<Request>,
    pub arrays: Vec<Array>,
    /// In order of submission, then of job id.
    pub jobs: Vec<Job>,
    /// One for each job of a trace; empty for generated demand.
    pub recorded: Vec<Recorded>,
    pub history: Vec<PastUsage>,
    pub outages: Vec<Outage>,
}

impl Workload {
    /// A trace's own, or a number from 1 in order of submission. One added to a trace is marked.
    pub fn job_id(&self, job: u32) -> String {
        match self.recorded.get(job as usize) {
            Some(recorded) if recorded.id.is_empty() => format!("new{}", job + 1),
            Some(recorded) => recorded.id.clone(),
            None => (job + 1).to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub user: String,
    pub account: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub submit: Time,
    /// No earlier than `submit`. It stands for holds, dependencies and begin times, and waits count
    /// from it. [`Job::NEVER`] for a job that stays held.
    pub eligible: Time,
    /// When its owner cancels it if it is still waiting.
    pub cancel: Option<Time>,
    /// How long it runs once started. The scheduler never sees this.
    pub run_time: Duration,
    /// `None` takes the partition's default, and is cut off there.
    pub time_limit: Option<Duration>,
    /// It was recorded with no limit, so it asks for no more than MaxTime and MaxWall allow. If that
    /// is too short it asks for its run time: cutting it off would make the policy look better.
    pub takes_longest: bool,
    /// Index into [`Workload::owners`].
    pub owner: u32,
    /// Index into [`Workload::requests`].
    pub request: u32,
    /// Index into [`Workload::arrays`].
    pub array: Option<u32>,
    pub outcome: Outcome,
}

impl Job {
    /// Later than any simulation, yet safe to add to and to pass through JavaScript.
    pub const NEVER: Time = 1 << 50;
}

/// How a job ends if nothing stops it first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Completed,
    Failed,
    Cancelled,
    Timeout,
}

/// What `sbatch` was asked for, before the cluster's defaults.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Request {
    /// Empty for the default partition.
    pub partitions: Vec<String>,
    pub qos: Option<String>,
    /// The fewest nodes that it takes.
    pub nodes: u32,
    /// The most that it may spread over: more than `nodes` for a total of GPUs or tasks with no `-N`.
    pub max_nodes: u32,
    pub gpus: Gpus,
    /// In lower case; `None` takes any type.
    pub gpu_type: Option<String>,
    pub cpus: Cpus,
    pub memory: Option<Memory>,
    pub exclusive: bool,
    /// `--nodelist`, as positions in node order. The job gets all of these.
    pub node_list: Vec<u32>,
    pub nice: i32,
    /// False for `--no-requeue`.
    pub requeue: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            partitions: Vec::new(),
            qos: None,
            nodes: 1,
            max_nodes: 1,
            gpus: Gpus::PerNode(0),
            gpu_type: None,
            cpus: Cpus::default(),
            memory: None,
            exclusive: false,
            node_list: Vec::new(),
            nice: 0,
            requeue: true,
        }
    }
}

impl Request {
    /// The GPUs asked for. An exclusive job may be given more.
    pub fn gpu_count(&self) -> u32 {
        match self.gpus {
            Gpus::PerNode(count) => count.saturating_mul(self.nodes),
            Gpus::Total(count) => count,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gpus {
    /// `--gres` and `--gpus-per-node`.
    PerNode(u32),
    /// `--gpus`: split over the nodes as they have room, with at least one on each.
    Total(u32),
}

/// The job gets the larger of its tasks' CPUs and its GPUs' CPUs. DefCpuPerGPU applies only when
/// neither `per_task` nor `per_gpu` is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cpus {
    /// `--ntasks`; `None` is one for each node.
    pub tasks: Option<u32>,
    /// `--ntasks-per-node`, which comes before `tasks`.
    pub tasks_per_node: Option<u32>,
    pub per_task: Option<u32>,
    pub per_gpu: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Array {
    /// The `%n` of `--array`: how many tasks may run at once.
    pub throttle: Option<u32>,
}

/// Shared by the jobs that were given the same.
pub type Allocation = Arc<[(Tres, u64)]>;

/// What the real cluster did with a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// As `sacct` spells it.
    pub id: String,
    /// It then ran for [`Job::run_time`].
    pub start: Option<Time>,
    /// `None` where the trace does not say.
    pub allocation: Option<Allocation>,
    /// Submitted with `--hold`, so it has no priority until it is eligible.
    pub held: bool,
    /// Where the trace has one row for it and other tasks of its array, that row's id.
    pub task_range: Option<Box<str>>,
}

/// Work done before [`Workload::begin`]. The scenario's own billing and half-life turn it into usage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastUsage {
    pub owner: u32,
    /// What was held, as an index into [`Workload::requests`].
    pub request: u32,
    /// When it was charged.
    pub at: Time,
    /// For how long; the sum over many such jobs.
    pub seconds: f64,
}

/// The first nodes of a group fail. Their jobs are requeued.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    pub node_group: String,
    pub count: u32,
    pub start: Time,
    pub end: Time,
}
