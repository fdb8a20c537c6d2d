//! The accounting database: accounts, their users, and QOS.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Appetite, Duration, Limits, PreemptMode, Tier, is_default};

pub const ROOT: &str = "root";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Account {
    pub name: String,
    /// Empty for the root alone.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: String,
    #[serde(flatten)]
    pub association: Association,
    #[serde(skip_serializing_if = "is_default")]
    pub users: Vec<User>,
    /// The jobs generated for its own users.
    #[serde(skip_serializing_if = "is_default")]
    pub demand: Option<Appetite>,
    /// Set on every member where shares are percentages. Its shares then follow from this.
    #[serde(skip_serializing_if = "is_default")]
    pub tier: Option<Tier>,
}

impl Account {
    /// The root account with its user `root`, who holds a share and a rank on every real cluster.
    pub fn root() -> Self {
        Self { name: ROOT.into(), users: vec![User::named(ROOT)], ..Self::default() }
    }
}

/// A person's place in one account. A person in two accounts has two of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct User {
    pub name: String,
    /// Set when this association is only for jobs in that partition.
    #[serde(rename = "Partition", skip_serializing_if = "is_default")]
    pub partition: Option<String>,
    #[serde(flatten)]
    pub association: Association,
}

impl User {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// What accounts and users can both set. Only values set directly are here, not inherited ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Association {
    #[serde(rename = "Fairshare", skip_serializing_if = "is_default")]
    pub shares: Shares,
    #[serde(rename = "Priority", skip_serializing_if = "is_default")]
    pub priority: Option<u32>,
    /// The QOS that jobs may use, with `+x` and `-x` already applied; `None` inherits the list,
    /// and allows all if nobody sets one.
    #[serde(rename = "QOS", skip_serializing_if = "is_default")]
    pub qos: Option<Vec<String>>,
    #[serde(rename = "DefaultQOS", skip_serializing_if = "is_default")]
    pub default_qos: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Limits,
    /// Billing-seconds on the books when the simulation starts, not counting those of children.
    #[serde(rename = "RawUsage", skip_serializing_if = "is_default")]
    pub raw_usage: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", expecting = "Fairshare must be a whole number, or \"parent\"")]
pub enum Shares {
    Parent,
    #[serde(untagged)]
    Count(u32),
}

impl Default for Shares {
    fn default() -> Self {
        Self::Count(1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
pub struct Qos {
    #[serde(rename = "name")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: u32,
    pub usage_factor: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub limit_factor: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub flags: BTreeSet<QosFlag>,
    /// The QOS whose jobs this one's may preempt.
    #[serde(skip_serializing_if = "is_default")]
    pub preempt: Vec<String>,
    /// `None` follows the cluster's.
    #[serde(skip_serializing_if = "is_default")]
    pub preempt_mode: Option<PreemptMode>,
    #[serde(skip_serializing_if = "is_default")]
    pub preempt_exempt_time: Option<Duration>,
    /// In seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub grace_time: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub min_prio_thresh: u32,
    #[serde(rename = "limits", skip_serializing_if = "is_default")]
    pub limits: Limits,
}

impl Default for Qos {
    fn default() -> Self {
        Self {
            name: "normal".into(),
            priority: 0,
            usage_factor: 1.0,
            limit_factor: None,
            flags: BTreeSet::new(),
            preempt: Vec::new(),
            preempt_mode: None,
            preempt_exempt_time: None,
            grace_time: 0,
            min_prio_thresh: 0,
            limits: Limits::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum QosFlag {
    DenyOnLimit,
    NoDecay,
    NoReserve,
    OverPartQOS,
    PartitionMaxNodes,
    PartitionMinNodes,
    PartitionTimeLimit,
}
