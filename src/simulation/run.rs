//! What a simulation leaves behind.

use serde::Serialize;

use crate::scenario::Time;
use crate::scheduler::{Attempt, Idle, Part, Reason};
use crate::workload::Workload;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Run<'a> {
    #[serde(skip)]
    pub workload: &'a Workload,
    /// The period shown runs from 0 to here.
    pub horizon: Time,
    /// How far the simulation has come.
    pub now: Time,
    /// In order of start, the warm-up's included.
    pub attempts: &'a [Attempt],
    pub parts: &'a [Part],
    /// Jobs that can never start under this scenario, whether Slurm refuses them or leaves them
    /// pending for ever, by index into the workload's jobs.
    pub impossible: &'a [(u32, Reason)],
    /// Evenly spaced from 0 to the horizon, both included.
    pub samples: &'a [Sample],
    /// Each account's decayed usage at time 0 in billing-seconds, in the scenario's order.
    pub opening_usage: &'a [f64],
}

/// The scheduler's state at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    pub time: Time,
    /// For each account, the mean fairshare factor of the users below it; 0 if it has none.
    pub factor: Vec<f32>,
    /// For each account under Fair Tree, where it may be infinite; otherwise empty.
    pub level_fs: Vec<f32>,
    /// Eligible jobs that wait, those put off by a submit limit included and impossible ones not.
    pub jobs_waiting: u32,
    /// In GPUs, or in CPUs on a cluster that has no GPUs.
    pub idle: Idle,
}
