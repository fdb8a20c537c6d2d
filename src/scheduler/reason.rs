//! Why a job waits or was refused, in Slurm's words.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::scenario::{Limit, Tres};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Resources,
    Priority,
    BeginTime,
    JobHeldUser,
    JobArrayTaskLimit,
    PartitionDown,
    PartitionTimeLimit,
    PartitionNodeLimit,
    AccountNotAllowed,
    QOSNotAllowed,
    /// No nodes of the partition could ever hold it.
    PartitionConfig,
    InvalidAccount,
    InvalidQOS,
    InvalidPartition,
    Limit(Box<Breach>),
}

/// A limit that stands in a job's way, with its numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    pub limit: Limit,
    pub tres: Option<Tres>,
    /// Whether a QOS sets it, and not an association.
    pub of_qos: bool,
    /// The name of that QOS, account or user.
    pub set_by: String,
    pub value: u64,
    pub in_use: u64,
    pub asked: u64,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Limit(breach) => breach.fmt(out),
            named => fmt::Debug::fmt(named, out),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let level = if self.of_qos { "QOS" } else { "Assoc" };
        // Slurm's names are irregular. `*` stands for the level and `#` for the TRES, which is
        // spelled as in the list: cpu, mem, node, billing, GRES.
        let memory_per_job = if self.of_qos { "MemoryPerJob" } else { "MemPerJob" };
        let (pattern, spellings) = match self.limit {
            Limit::GrpSubmitJobs => ("*GrpSubmitJobsLimit", PLAIN),
            Limit::MaxSubmitPU => ("QOSMaxSubmitJobPerUserLimit", PLAIN),
            Limit::MaxSubmitPA => ("MaxSubmitJobsPerAccount", PLAIN),
            Limit::MaxSubmitJobs => ("AssocMaxSubmitJobLimit", PLAIN),
            Limit::GrpJobs => ("*GrpJobsLimit", PLAIN),
            Limit::MaxJobsPA => ("MaxJobsPerAccount", PLAIN),
            Limit::MaxJobsPU => ("QOSMaxJobsPerUserLimit", PLAIN),
            Limit::MaxJobs => ("AssocMaxJobsLimit", PLAIN),
            Limit::MaxWall => ("*MaxWallDurationPerJobLimit", PLAIN),
            Limit::GrpTRESMins => (
                "*Grp#",
                [
                    "CPUMinutesLimit",
                    "MemoryMinutes",
                    "NodeMinutes",
                    "BillingMinutes",
                    "GRESMinutes",
                ],
            ),
            Limit::GrpTRES => ("*Grp#", ["CpuLimit", "MemLimit", "NodeLimit", "Billing", "GRES"]),
            Limit::GrpTRESRunMins => (
                "*Grp#",
                [
                    "CPURunMinutesLimit",
                    "MemoryRunMinutes",
                    "NodeRunMinutes",
                    "BillingRunMinutes",
                    "GRESRunMinutes",
                ],
            ),
            Limit::MaxTRESMins if self.tres == Some(Tres::Cpu) => {
                ("*MaxCpuMinutesPerJobLimit", PLAIN)
            }
            Limit::MaxTRESMins => ("*Max#MinutesPerJob", PLAIN),
            Limit::MaxTRES => (
                "*Max#",
                [
                    "CpuPerJobLimit",
                    memory_per_job,
                    "NodePerJobLimit",
                    "BillingPerJob",
                    "GRESPerJob",
                ],
            ),
            Limit::MaxTRESPerNode => ("*Max#PerNode", PLAIN),
            Limit::MinTRES => ("QOSMin#", ["CpuNotSatisfied", "Memory", "Node", "Billing", "GRES"]),
            Limit::MaxTRESPA => ("Max#PerAccount", PLAIN),
            Limit::MaxTRESPU => (
                "QOSMax#",
                [
                    "CpuPerUserLimit",
                    "MemoryPerUser",
                    "NodePerUserLimit",
                    "BillingPerUser",
                    "GRESPerUser",
                ],
            ),
            // These stop a job from ageing, never from starting.
            Limit::GrpJobsAccrue
            | Limit::MaxJobsAccruePA
            | Limit::MaxJobsAccruePU
            | Limit::MaxJobsAccrue => ("None", PLAIN),
        };
        let column = match self.tres {
            Some(Tres::Cpu) | None => 0,
            Some(Tres::Mem) => 1,
            Some(Tres::Node) => 2,
            Some(Tres::Billing) => 3,
            Some(Tres::Gpu | Tres::GpuType(_)) => 4,
        };
        out.write_str(&pattern.replace('*', level).replace('#', spellings[column]))
    }
}

const PLAIN: [&str; 5] = ["Cpu", "Memory", "Node", "Billing", "GRES"];
