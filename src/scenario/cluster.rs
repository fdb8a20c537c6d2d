//! Nodes and partitions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Duration, PreemptMode, Tres, is_default};

/// Nodes that are alike and adjacent in node order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NodeGroup {
    /// Unique; partitions and events name the group by it.
    pub name: String,
    pub count: u32,
    /// The nodes' own names as a Slurm host list. Any further nodes are numbered.
    #[serde(skip_serializing_if = "is_default")]
    pub hosts: String,
    pub cpus: u32,
    /// CPUs are handed out in whole cores, this many at a time.
    pub cpus_per_core: u32,
    /// What jobs may use.
    pub memory_mib: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub gpus: u32,
    /// In lower case; empty for untyped GPUs.
    #[serde(skip_serializing_if = "is_default")]
    pub gpu_type: String,
    #[serde(rename = "Weight")]
    pub weight: u32,
}

impl Default for NodeGroup {
    fn default() -> Self {
        Self {
            name: String::new(),
            count: 1,
            hosts: String::new(),
            cpus: 1,
            cpus_per_core: 1,
            memory_mib: 1,
            gpus: 0,
            gpu_type: String::new(),
            weight: 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
pub struct Partition {
    #[serde(rename = "name")]
    pub name: String,
    /// Names of node groups, or `None` for every node.
    #[serde(skip_serializing_if = "is_default")]
    pub nodes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub default: bool,
    /// `State=DOWN`: jobs may queue and none starts.
    #[serde(skip_serializing_if = "is_default")]
    pub down: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub max_time: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub default_time: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub min_nodes: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub max_nodes: Option<u32>,
    pub priority_tier: u32,
    pub priority_job_factor: u32,
    /// Attaches that QOS's limits; it does not become the jobs' QOS.
    #[serde(rename = "QOS", skip_serializing_if = "is_default")]
    pub qos: Option<String>,
    /// Empty allows all.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_accounts: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub deny_accounts: Vec<String>,
    /// Empty allows all.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_qos: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub deny_qos: Vec<String>,
    /// Memory is weighted per MiB. With no weights, a job is billed its CPUs.
    #[serde(rename = "TRESBillingWeights", skip_serializing_if = "is_default")]
    pub billing_weights: BTreeMap<Tres, f64>,
    /// `OverSubscribe=EXCLUSIVE`, or select/linear: every job takes whole nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub exclusive: bool,
    /// `LLN=YES`, or `CR_LLN`: place on the least loaded node.
    #[serde(rename = "LLN", skip_serializing_if = "is_default")]
    pub lln: bool,
    /// `None` follows the cluster's.
    #[serde(skip_serializing_if = "is_default")]
    pub preempt_mode: Option<PreemptMode>,
    /// In seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub grace_time: u32,
    #[serde(rename = "defaults", skip_serializing_if = "is_default")]
    pub defaults: Defaults,
}

impl Default for Partition {
    fn default() -> Self {
        Self {
            name: String::new(),
            nodes: None,
            default: false,
            down: false,
            max_time: None,
            default_time: None,
            min_nodes: 0,
            max_nodes: None,
            priority_tier: 1,
            priority_job_factor: 1,
            qos: None,
            allow_accounts: Vec::new(),
            deny_accounts: Vec::new(),
            allow_qos: Vec::new(),
            deny_qos: Vec::new(),
            billing_weights: BTreeMap::new(),
            exclusive: false,
            lln: false,
            preempt_mode: None,
            grace_time: 0,
            defaults: Defaults::default(),
        }
    }
}

/// What a job gets when it does not say. A partition's values come before the cluster's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Defaults {
    #[serde(rename = "DefCpuPerGPU", skip_serializing_if = "is_default")]
    pub cpus_per_gpu: Option<u32>,
    #[serde(rename = "DefMemPerGPU", skip_serializing_if = "is_default")]
    pub memory_per_gpu_mib: Option<u32>,
    /// DefMemPerCPU or DefMemPerNode. With neither, a job takes all of each node's memory.
    #[serde(rename = "DefMem", skip_serializing_if = "is_default")]
    pub memory: Option<Memory>,
    #[serde(rename = "MaxMemPerCPU", skip_serializing_if = "is_default")]
    pub max_memory_per_cpu_mib: Option<u32>,
}

/// An amount of memory in MiB. Zero per node means all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Memory {
    PerNode(u32),
    #[serde(rename = "PerCPU")]
    PerCpu(u32),
    #[serde(rename = "PerGPU")]
    PerGpu(u32),
}
