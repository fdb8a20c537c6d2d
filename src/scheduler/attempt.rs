//! The record of one run of a job: a row of `sacct -D`.

use std::ops::Range;

use serde::Serialize;

use super::Resources;
use crate::scenario::Time;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attempt {
    /// Index into the workload's jobs.
    pub job: u32,
    /// Index into the scenario's partitions.
    pub partition: u32,
    /// The job's own, or the moment of the requeue that led to this attempt.
    pub submit: Time,
    pub eligible: Time,
    pub start: Time,
    /// While it runs, when it will end if nothing stops it.
    pub end: Time,
    pub ending: Ending,
    pub backfilled: bool,
    pub priority: u32,
    pub gpus: u32,
    /// Charged each second, before the QOS's UsageFactor.
    pub billing: f64,
    /// Its rows in the table of parts.
    pub parts: Range<u32>,
}

/// What an attempt holds on one node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Part {
    /// Position in node order.
    pub node: u32,
    pub held: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Ending {
    Running,
    /// It had its whole run time.
    Finished,
    /// Cut off by the partition's default time limit or by GrpTRESMins.
    Timeout,
    Preempted,
    NodeFail,
}

impl Ending {
    pub fn loses_work(self) -> bool {
        matches!(self, Self::Preempted | Self::NodeFail)
    }
}

impl Attempt {
    pub fn parts_in<'a>(&self, table: &'a [Part]) -> &'a [Part] {
        &table[self.parts.start as usize..self.parts.end as usize]
    }
}
