//! The limits that an association or a QOS can set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Tres;

pub type Limits = BTreeMap<Limit, LimitValue>;

/// Named as `sacctmgr` names them. `PU` (per user), `PA` (per account) and `MinTRES` belong to a
/// QOS; `MaxJobs`, `MaxSubmitJobs` and `MaxJobsAccrue` belong to an association.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Limit {
    GrpSubmitJobs,
    MaxSubmitPU,
    MaxSubmitPA,
    MaxSubmitJobs,
    GrpJobs,
    MaxJobsPA,
    MaxJobsPU,
    MaxJobs,
    /// In minutes.
    MaxWall,
    GrpTRESMins,
    GrpTRES,
    GrpTRESRunMins,
    MaxTRESMins,
    MaxTRES,
    MaxTRESPerNode,
    MinTRES,
    MaxTRESPA,
    MaxTRESPU,
    GrpJobsAccrue,
    MaxJobsAccruePA,
    MaxJobsAccruePU,
    MaxJobsAccrue,
}

impl Limit {
    /// Whether its value is [`LimitValue::PerTres`].
    pub fn is_per_tres(self) -> bool {
        (Self::GrpTRESMins..=Self::MaxTRESPU).contains(&self)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a limit must be a whole number, or a whole number for each TRES, such as gres/gpu"
)]
pub enum LimitValue {
    Count(u64),
    PerTres(BTreeMap<Tres, u64>),
}
