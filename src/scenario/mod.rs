//! What a person edits: the cluster, its accounts, its policy and the demand on it.
//!
//! These types are also the scenario file and the link. A field's serialised name and its default
//! are therefore frozen once released; the fixtures in `tests/fixtures` hold them to that.

pub(crate) mod order;
pub mod presets;

mod accounts;
mod cluster;
mod demand;
mod edit;
mod invent;
mod limits;
mod lists;
mod parameter;
mod policy;
mod settings;
mod tiers;
mod time;
mod trace;
mod tree;
mod tres;
mod validation;
mod value;

pub use accounts::{Account, Association, Qos, QosFlag, ROOT, Shares, User};
pub use cluster::{Defaults, Memory, NodeGroup, Partition};
pub use demand::{Appetite, Demand, Event, Happening, History, JobKind, Like, Route};
pub use edit::NewMember;
pub use limits::{Limit, LimitValue, Limits};
pub use lists::List;
pub use parameter::{Group, Parameter, Place, Slider, SlurmSetting};
pub use policy::{
    Algorithm, Enforce, EnforcePartLimits, PreemptMode, PreemptType, Preemption, Priority,
    PriorityFlag, ResetPeriod, Scheduling,
};
pub use presets::{Basis, Mark};
pub use settings::settings_reference;
pub use tiers::Tier;
pub use time::{DAY, Duration, HOUR, MINUTE, Time, WEEK};
pub use trace::TraceSource;
pub use tres::Tres;
pub use validation::{
    MAX_ASSOCIATIONS, MAX_DAYS, MAX_GPU_TYPES, MAX_JOBS, MAX_NODES, MAX_PARTITIONS, Problem,
};
pub use value::{Unit, Value};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The period's jobs are followed this long past its end, with arrivals continuing.
pub const FOLLOW_UP_DAYS: u32 = 14;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    /// One line on what it shows.
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    /// The preset that it started from, whose marks apply to the values that are unchanged.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: String,
    pub seed: u32,
    /// The length of the period shown.
    pub days: u32,
    /// Simulated before the period shown, so that it opens on a busy machine.
    pub warm_up_days: u32,
    pub priority: Priority,
    pub scheduling: Scheduling,
    pub preemption: Preemption,
    #[serde(skip_serializing_if = "is_default")]
    pub defaults: Defaults,
    /// In Slurm's node order.
    pub nodes: Vec<NodeGroup>,
    pub partitions: Vec<Partition>,
    pub qos: Vec<Qos>,
    /// The root comes first. Siblings that tie keep this order, where Slurm uses that of their names.
    pub accounts: Vec<Account>,
    #[serde(skip_serializing_if = "is_default")]
    pub demand: Demand,
    /// Recorded jobs, in place of generated ones.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Option<TraceSource>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            name: String::new(),
            summary: String::new(),
            preset: String::new(),
            seed: 1,
            days: 7,
            warm_up_days: 7,
            priority: Priority::default(),
            scheduling: Scheduling::default(),
            preemption: Preemption::default(),
            defaults: Defaults::default(),
            nodes: Vec::new(),
            partitions: Vec::new(),
            qos: vec![Qos::default()],
            accounts: vec![Account::root()],
            demand: Demand::default(),
            trace: None,
        }
    }
}

impl Scenario {
    /// The GPU types in the order in which the nodes bring them; untyped GPUs have the empty name.
    pub fn gpu_types(&self) -> Vec<&str> {
        let mut types = Vec::new();
        for group in self.nodes.iter().filter(|group| group.gpus > 0) {
            if !types.contains(&group.gpu_type.as_str()) {
                types.push(group.gpu_type.as_str());
            }
        }
        types
    }

    /// What ceilings and charts count: GPUs, or CPUs on a cluster that has no GPUs.
    pub fn main_tres(&self) -> Tres {
        if self.nodes.iter().any(|group| group.gpus > 0) { Tres::Gpu } else { Tres::Cpu }
    }

    /// Where all GPUs are of one named type, a limit on that type is a limit on them all.
    pub fn sole_gpu_type(&self) -> Option<Tres> {
        let mut types = self.nodes.iter().filter(|group| group.gpus > 0).map(|it| &it.gpu_type);
        let first = types.next().filter(|name| !name.is_empty())?;
        types.all(|name| name == first).then(|| Tres::GpuType(first.clone()))
    }

    /// The most of [`Scenario::main_tres`] that a limit allows.
    pub fn cap_in(&self, counts: &BTreeMap<Tres, u64>) -> Option<u64> {
        let is_typed = counts.keys().any(|tres| matches!(tres, Tres::GpuType(_)));
        let typed = is_typed.then(|| counts.get(&self.sole_gpu_type()?)).flatten();
        counts.get(&self.main_tres()).into_iter().chain(typed).min().copied()
    }

    /// How many of [`Scenario::main_tres`] the cluster has.
    pub fn capacity(&self) -> u64 {
        let has_gpus = self.main_tres() == Tres::Gpu;
        let each = |group: &NodeGroup| if has_gpus { group.gpus } else { group.cpus };
        self.nodes.iter().map(|group| u64::from(group.count) * u64::from(each(group))).sum()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
