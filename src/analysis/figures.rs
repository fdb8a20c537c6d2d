//! A run as numbers. `docs/figures.md` defines each.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{IdleCauses, JobCounts, Unit, Waits};
use crate::scenario::order::largest_first;

/// Wherever a name says GPU, a cluster that has none is counted in CPUs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub unit: Unit,
    pub jobs: JobCounts,
    /// Allocated GPU time over available GPU time, from 0 to 1.
    pub utilization: f64,
    /// What utilization includes of runs that preemption or a failed node cut off.
    pub gpu_hours_lost: f64,
    /// The same, as a part of the available GPU time.
    pub utilization_lost: f64,
    pub gpu_types: Vec<TypeFigures>,
    /// As parts of the available GPU time.
    pub idle: IdleCauses<f64>,
    pub wait_seconds: Waits,
    /// The part of the GPU time that went to an account other than the entitled one.
    pub share_gap: f64,
    /// The part of the GPU time, within `share_gap`, that evens out past usage.
    pub share_gap_repaid: f64,
    /// The account whose children are the top level: the root, unless that has one child only.
    pub top: String,
    /// Every account but the root, in the scenario's order. Each includes those below it.
    pub accounts: Vec<AccountFigures>,
    pub job_sizes: Vec<SizeFigures>,
    /// Most GPU-hours first.
    pub impossible: Vec<ImpossibleJobs>,
    pub backlog: Backlog,
    /// For a trace that says when its jobs started.
    pub recorded: Option<RecordedFigures>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeFigures {
    pub name: String,
    pub utilization: f64,
}

/// The four shares are parts of the whole cluster, from 0 to 1, at any depth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountFigures {
    pub name: String,
    pub parent: String,
    pub target_share: f64,
    /// The shares water-filled over what each account asked for.
    pub entitled_share: f64,
    pub received_share: f64,
    /// Its part of the decayed usage on the books when the period began.
    pub past_share: f64,
    pub jobs: JobCounts,
    pub wait_seconds: Waits,
    pub gpu_hours: f64,
    pub gpu_hours_lost: f64,
    pub peak_gpus: u64,
    /// The lowest over its jobs: its own, one above it, or a QOS's.
    pub ceiling: Option<u64>,
    pub hours_at_ceiling: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SizeFigures {
    /// Such as "2 to 4 GPUs".
    pub name: String,
    pub smallest: u32,
    pub jobs: JobCounts,
    pub wait_seconds: Waits,
    pub gpu_hours: f64,
}

/// The jobs of one account that can never start for one reason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImpossibleJobs {
    pub account: String,
    pub users: Vec<String>,
    /// In Slurm's words.
    pub reason: String,
    pub jobs: u32,
    pub gpu_hours: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    /// GPU time asked for by the period's jobs over the GPU time available.
    pub load: f64,
    pub opening_gpu_hours: f64,
    pub closing_gpu_hours: f64,
    /// Whether work arrives faster than it is served, so that waits depend on how long one looks.
    pub growing: bool,
}

/// The real cluster beside the simulation, over the jobs whose start was recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedFigures {
    pub jobs: u32,
    pub utilization: f64,
    pub wait_seconds: Waits,
    pub simulated_wait_seconds: Waits,
}

impl Figures {
    /// The accounts that are shown first.
    pub fn top_level(&self) -> impl Iterator<Item = &AccountFigures> {
        self.accounts.iter().filter(|account| account.parent == self.top)
    }
}

impl ImpossibleJobs {
    /// One group for each account and reason, most GPU-hours first.
    pub(super) fn merged(parts: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let (mut places, mut listed) = (FxHashMap::default(), FxHashSet::default());
        for Self { account, users, reason, jobs, gpu_hours } in parts {
            let place = *places.entry((account.clone(), reason.clone())).or_insert_with(|| {
                groups.push(Self { account, reason, ..Self::default() });
                groups.len() - 1
            });
            let group = &mut groups[place];
            group
                .users
                .extend(users.into_iter().filter(|user| listed.insert((place, user.clone()))));
            group.jobs += jobs;
            group.gpu_hours += gpu_hours;
        }
        largest_first(groups, |group| group.gpu_hours)
    }
}
