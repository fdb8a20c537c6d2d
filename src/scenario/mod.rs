//! What a person edits: the cluster, its accounts, its policy and the demand on it.
//!
//! These types are also the scenario file and the link. A field's serialised name and its default
//! are therefore frozen once released; the fixtures in `tests/fixtures` hold them to that.

mod accounts;
mod cluster;
mod limits;
mod policy;
mod time;
mod tres;

pub use accounts::{Account, Association, Qos, QosFlag, ROOT, Shares, User};
pub use cluster::{Defaults, Memory, NodeGroup, Partition};
pub use limits::{Limit, LimitValue, Limits};
pub use policy::{
    Algorithm, Enforce, EnforcePartLimits, PreemptMode, PreemptType, Preemption, Priority,
    PriorityFlag, ResetPeriod, Scheduling,
};
pub use time::{DAY, Duration, HOUR, MINUTE, Time, WEEK};
pub use tres::Tres;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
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
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            name: String::new(),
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
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
