//! A run as series of a chart's width.

use serde::{Deserialize, Serialize};

use super::Unit;
use crate::scenario::Time;

/// Which part of the account tree is charted, and how finely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The account whose children are charted. `None`, or a name that is gone, is the top level.
    pub parent: Option<String>,
    /// The length of every series.
    pub points: u32,
}

impl Default for View {
    fn default() -> Self {
        Self { parent: None, points: 168 }
    }
}

/// Every series has the same length, and splits the time from 0 to the horizon evenly: a value is
/// the mean over its span. Amounts are in [`Curves::unit`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    pub unit: Unit,
    /// The cluster's wall clock at time 0, as seconds since 1970-01-01T00:00:00.
    pub epoch: i64,
    pub horizon: Time,
    /// The account whose children are in `accounts`.
    pub parent: String,
    /// In the scenario's order. If the parent's own users run jobs, it comes last, for those alone.
    pub accounts: Vec<AccountCurves>,
    /// For the whole cluster. One nameless type on a cluster that has no GPUs.
    pub gpu_types: Vec<TypeCurves>,
    /// For the whole cluster.
    pub in_use: Vec<f32>,
    /// What is not down.
    pub capacity: Vec<f32>,
    pub jobs_waiting: Vec<f32>,
    pub idle: IdleCauses<Vec<f32>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountCurves {
    pub name: String,
    /// Whether it can be a [`View::parent`].
    pub has_children: bool,
    /// The mean of its users' fairshare factors.
    pub fairshare: Vec<f32>,
    /// Empty unless the algorithm is Fair Tree. Capped at [`AccountCurves::LEVEL_FS_MAX`].
    pub level_fs: Vec<f32>,
    pub in_use: Vec<f32>,
    pub ceiling: Option<u64>,
}

impl AccountCurves {
    /// Stands for the infinite level FS of an account with no usage, which JSON cannot carry.
    pub const LEVEL_FS_MAX: f32 = 1e6;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeCurves {
    /// Empty for untyped GPUs.
    pub name: String,
    pub in_use: Vec<f32>,
    pub capacity: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IdleCauses<T> {
    pub nothing_waiting: T,
    pub held_by_limit: T,
    pub kept_for_larger_job: T,
    pub fragments: T,
}

impl<T> IdleCauses<T> {
    pub fn labelled(&self) -> [(&'static str, &T); 4] {
        [
            ("Nothing waiting", &self.nothing_waiting),
            ("Waiting jobs held by a limit", &self.held_by_limit),
            ("Kept free for a larger job", &self.kept_for_larger_job),
            ("Unusable fragments", &self.fragments),
        ]
    }
}
