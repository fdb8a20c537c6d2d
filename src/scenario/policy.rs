//! The cluster-wide settings of `slurm.conf`. Defaults are Slurm's, except where a field says so.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Duration, Tres, is_default};

/// priority/multifactor. With every weight at 0 it is first come, first served, as priority/basic is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Priority {
    pub algorithm: Algorithm,
    #[serde(rename = "PriorityWeightFairshare")]
    pub weight_fairshare: u32,
    #[serde(rename = "PriorityWeightAge")]
    pub weight_age: u32,
    #[serde(rename = "PriorityWeightJobSize")]
    pub weight_job_size: u32,
    #[serde(rename = "PriorityWeightAssoc", skip_serializing_if = "is_default")]
    pub weight_assoc: u32,
    #[serde(rename = "PriorityWeightPartition", skip_serializing_if = "is_default")]
    pub weight_partition: u32,
    #[serde(rename = "PriorityWeightQOS", skip_serializing_if = "is_default")]
    pub weight_qos: u32,
    #[serde(rename = "PriorityWeightTRES", skip_serializing_if = "is_default")]
    pub weight_tres: BTreeMap<Tres, f64>,
    /// Zero means no decay.
    #[serde(rename = "PriorityDecayHalfLife")]
    pub half_life: Duration,
    #[serde(rename = "PriorityCalcPeriod")]
    pub calc_period: Duration,
    #[serde(rename = "PriorityMaxAge")]
    pub max_age: Duration,
    #[serde(rename = "PriorityUsageResetPeriod", skip_serializing_if = "is_default")]
    pub reset_period: ResetPeriod,
    #[serde(rename = "PriorityFavorSmall", skip_serializing_if = "is_default")]
    pub favor_small: bool,
    #[serde(rename = "FairShareDampeningFactor")]
    pub dampening: u32,
    #[serde(rename = "PriorityFlags", skip_serializing_if = "is_default")]
    pub flags: BTreeSet<PriorityFlag>,
}

impl Default for Priority {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::FairTree,
            weight_fairshare: 0,
            weight_age: 0,
            weight_job_size: 0,
            weight_assoc: 0,
            weight_partition: 0,
            weight_qos: 0,
            weight_tres: BTreeMap::new(),
            half_life: Duration::days(7),
            calc_period: Duration::minutes(5),
            max_age: Duration::days(7),
            reset_period: ResetPeriod::None,
            favor_small: false,
            dampening: 1,
            flags: BTreeSet::new(),
        }
    }
}

/// Slurm picks it with the PriorityFlags NO_FAIR_TREE and DEPTH_OBLIVIOUS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    FairTree,
    Classic,
    DepthOblivious,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum PriorityFlag {
    AccrueAlways,
    IncrOnly,
    MaxTres,
    MaxTresGres,
    NoNormalAll,
    NoNormalAssoc,
    NoNormalPart,
    NoNormalQos,
    NoNormalTres,
    SmallRelativeToTime,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum ResetPeriod {
    #[default]
    None,
    /// Once, when the simulation starts.
    Now,
    Daily,
    Weekly,
    Monthly,
    Quarterly,
    Yearly,
}

/// The schedulers and what they enforce. Lower-case names are SchedulerParameters, in Slurm's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scheduling {
    /// False for sched/builtin, and for `bf_interval=-1`.
    pub backfill: bool,
    /// By default `limits`, where Slurm enforces nothing: a ceiling that is set should bind.
    #[serde(rename = "AccountingStorageEnforce")]
    pub enforce: BTreeSet<Enforce>,
    #[serde(rename = "EnforcePartLimits", skip_serializing_if = "is_default")]
    pub enforce_part_limits: EnforcePartLimits,
    /// Whether SelectTypeParameters ends in `_Memory`, so that jobs cannot share memory.
    pub consumable_memory: bool,
    pub sched_interval: u32,
    pub batch_sched_delay: u32,
    pub default_queue_depth: u32,
    pub bf_interval: u32,
    /// In minutes.
    pub bf_window: u32,
    pub bf_resolution: u32,
    pub bf_max_job_test: u32,
    pub bf_max_job_array_resv: u32,
    /// `None` follows `bf_max_job_test`.
    #[serde(skip_serializing_if = "is_default")]
    pub bf_node_space_size: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub defer: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub assoc_limit_stop: bool,
    // For each of the rest, 0 is off.
    #[serde(skip_serializing_if = "is_default")]
    pub partition_job_depth: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub sched_max_job_start: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_max_job_start: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_max_job_user: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_max_job_assoc: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_max_job_part: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_max_job_user_part: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_min_prio_reserve: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_min_age_reserve: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub bf_window_linear: u32,
}

impl Default for Scheduling {
    fn default() -> Self {
        Self {
            backfill: true,
            enforce: BTreeSet::from([Enforce::Limits]),
            enforce_part_limits: EnforcePartLimits::No,
            consumable_memory: true,
            sched_interval: 60,
            batch_sched_delay: 3,
            default_queue_depth: 100,
            bf_interval: 30,
            bf_window: 1440,
            bf_resolution: 60,
            bf_max_job_test: 500,
            bf_max_job_array_resv: 20,
            bf_node_space_size: None,
            defer: false,
            assoc_limit_stop: false,
            partition_job_depth: 0,
            sched_max_job_start: 0,
            bf_max_job_start: 0,
            bf_max_job_user: 0,
            bf_max_job_assoc: 0,
            bf_max_job_part: 0,
            bf_max_job_user_part: 0,
            bf_min_prio_reserve: 0,
            bf_min_age_reserve: 0,
            bf_window_linear: 0,
        }
    }
}

impl Scheduling {
    pub fn enforces_limits(&self) -> bool {
        self.enforce.contains(&Enforce::Limits) || self.enforce.contains(&Enforce::Safe)
    }
}

/// `associations` is not here because every job has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Enforce {
    Limits,
    Qos,
    Safe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum EnforcePartLimits {
    #[default]
    No,
    Any,
    All,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preemption {
    #[serde(rename = "PreemptType")]
    pub by: PreemptType,
    #[serde(rename = "PreemptMode", skip_serializing_if = "is_default")]
    pub mode: PreemptMode,
    #[serde(rename = "PreemptExemptTime", skip_serializing_if = "is_default")]
    pub exempt_time: Duration,
    #[serde(rename = "preempt_youngest_first", skip_serializing_if = "is_default")]
    pub youngest_first: bool,
    #[serde(rename = "JobRequeue")]
    pub job_requeue: bool,
}

impl Default for Preemption {
    fn default() -> Self {
        Self {
            by: PreemptType::None,
            mode: PreemptMode::Off,
            exempt_time: Duration(0),
            youngest_first: false,
            job_requeue: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PreemptType {
    #[serde(rename = "preempt/none")]
    None,
    #[serde(rename = "preempt/partition_prio")]
    PartitionPrio,
    #[serde(rename = "preempt/qos")]
    Qos,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum PreemptMode {
    #[default]
    Off,
    Cancel,
    Requeue,
}
