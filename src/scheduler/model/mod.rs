//! A scenario and its jobs with every name resolved and every rule looked up. Nothing here changes
//! during a run.

mod check;
mod class;
mod cluster;
mod preemption;
mod rules;
mod shape;
mod standing;
mod tree;

pub use check::{Ask, Check, Holder};
pub use class::Class;
pub use cluster::{Cluster, Counts, Kind, TresIndex};
pub use preemption::PreemptionRules;
pub use rules::Measure;
pub use shape::{Need, Shape};
pub use standing::{CounterKey, Gates, Standing};
pub use tree::Tree;

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reason;
use super::priority::Normaliser;
use crate::scenario::{Duration, Scenario, Time};
use crate::workload::{Job, Workload};

/// What Slurm plans for when a job has no time limit.
pub const UNLIMITED: Time = 365 * crate::scenario::DAY;

pub struct Model {
    pub scenario: Scenario,
    pub workload: Arc<Workload>,
    pub cluster: Cluster,
    pub tree: Tree,
    pub preemption: PreemptionRules,
    pub normaliser: Normaliser,
    /// Lists of nodes. The first ones are the partitions'.
    pub pools: Vec<Vec<u32>>,
    pub needs: Vec<Need>,
    pub shapes: Vec<Shape>,
    pub standings: Vec<Standing>,
    pub counters: Vec<CounterKey>,
    /// Whether any counter changes as time passes.
    pub has_budgets: bool,
    /// How many tallies the backfill caps of the classes refer to.
    pub tallies: usize,
    pub classes: Vec<Class>,
    /// A class for each partition named, or why `sbatch` would refuse.
    submissions: Vec<Result<Range<u32>, Reason>>,
    jobs: Vec<Submitted>,
    /// For each entry of the history: its leaf, and what a second of it is charged.
    pub history_rates: Vec<Option<(u32, f64)>>,
}

/// What is looked up for a job at each stage of its life.
struct Submitted {
    submission: u32,
    /// Past the last class if `sbatch` would refuse.
    first_class: u32,
    /// Rounded as by [`rounded_limit`], or 0 if it has none of its own.
    time_limit: u32,
}

fn own_time_limit(job: &Job, longest: Option<Duration>) -> Option<Duration> {
    /// How long past its limit a job may be recorded while Slurm ends it.
    const KILL_SECONDS: u32 = 300;
    if !job.takes_longest {
        return job.time_limit;
    }
    let limit = job.time_limit.into_iter().chain(longest).min()?;
    Some(if job.run_time.0.saturating_sub(limit.0) > KILL_SECONDS { job.run_time } else { limit })
}

impl Model {
    pub fn new(scenario: &Scenario, workload: Arc<Workload>) -> Self {
        let cluster = Cluster::new(scenario);
        let tree = Tree::new(scenario);
        let preemption = PreemptionRules::new(scenario);
        let mut classes = class::Classes::new(scenario, &workload, &cluster, &tree, &preemption);
        let mut jobs = Vec::with_capacity(workload.jobs.len());
        let key = |job: &Job| (job.owner, job.request, job.array);
        for alike in workload.jobs.chunk_by(|one, other| key(one) == key(other)) {
            let submission = classes.submission(alike[0].owner, alike[0].request, alike[0].array);
            let accepted = classes.submissions.items[submission as usize].as_ref();
            let first_class = accepted.map_or(u32::MAX, |classes| classes.start);
            let longest = classes.classes.get(first_class as usize).and_then(|it| it.longest);
            jobs.extend(alike.iter().map(|job| Submitted {
                submission,
                first_class,
                time_limit: own_time_limit(job, longest).map_or(0, rounded_limit),
            }));
        }
        let history_rates =
            workload.history.iter().map(|past| classes.rate(past.owner, past.request)).collect();
        Self {
            scenario: scenario.clone(),
            normaliser: classes.normaliser,
            pools: classes.shapes.pools.items,
            needs: classes.shapes.needs.items,
            shapes: classes.shapes.shapes.items,
            has_budgets: classes.standings.items.iter().any(|standing| standing.counts_time),
            standings: classes.standings.items,
            counters: classes.counters.items,
            tallies: classes.tallies.items.len(),
            classes: classes.classes,
            submissions: classes.submissions.items,
            jobs,
            history_rates,
            workload,
            cluster,
            tree,
            preemption,
        }
    }

    /// Whether a run under the other model could go on under this one.
    pub fn has_same_parts_as(&self, other: &Self) -> bool {
        let parents = |model: &'_ Self| {
            model.tree.assocs.iter().map(|assoc| assoc.parent).collect::<Vec<_>>()
        };
        let accepted =
            |model: &'_ Self| model.submissions.iter().map(Result::is_ok).collect::<Vec<_>>();
        self.cluster.capacity == other.cluster.capacity
            && self.cluster.tres == other.cluster.tres
            && self.scenario.partitions.len() == other.scenario.partitions.len()
            && parents(self) == parents(other)
            && accepted(self) == accepted(other)
    }

    pub fn job(&self, job: u32) -> &Job {
        &self.workload.jobs[job as usize]
    }

    #[inline]
    pub fn classes_of(&self, job: u32) -> Result<Range<u32>, &Reason> {
        self.submissions[self.jobs[job as usize].submission as usize].as_ref().cloned()
    }

    pub fn class(&self, class: u32) -> &Class {
        &self.classes[class as usize]
    }

    pub fn shape(&self, class: &Class) -> &Shape {
        &self.shapes[class.shape as usize]
    }

    pub fn standing(&self, class: &Class) -> &Standing {
        &self.standings[class.standing as usize]
    }

    /// The class under which a waiting job counts against limits: that of its first partition.
    #[inline]
    pub fn first_class(&self, job: u32) -> &Class {
        self.class(self.jobs[job as usize].first_class)
    }

    /// In seconds, and a whole number of minutes.
    #[inline]
    pub fn time_limit(&self, job: u32, class: &Class) -> Time {
        match self.jobs[job as usize].time_limit {
            0 => class.default_time_limit.into(),
            own => own.into(),
        }
    }

    /// The last moment up to `time` at which the wall clock shows a multiple of `step`.
    pub fn floor_on_clock(&self, time: Time, step: Time) -> Time {
        time - (time + self.workload.epoch).rem_euclid(step)
    }

    /// The first moment from `time` on of a timer that started with the controller.
    pub fn next_on_timer(&self, time: Time, period: Time) -> Time {
        time + (self.workload.begin - time).rem_euclid(period)
    }
}

/// In seconds: whole minutes, from one up to [`UNLIMITED`].
fn rounded_limit(limit: Duration) -> u32 {
    Duration(limit.0.clamp(1, UNLIMITED as u32)).rounded_up_to_minutes().0
}

/// Things made once for each distinct key, and known afterwards by position.
pub struct Table<K, T> {
    positions: FxHashMap<K, u32>,
    items: Vec<T>,
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { positions: FxHashMap::default(), items: Vec::new() }
    }
}

impl<K: Hash + Eq, T> Table<K, T> {
    #[inline(always)]
    fn find(&self, key: &K) -> Option<u32> {
        self.positions.get(key).copied()
    }

    fn add(&mut self, key: K, item: T) -> u32 {
        let position = self.items.len() as u32;
        self.items.push(item);
        self.positions.insert(key, position);
        position
    }

    fn find_or_add(&mut self, key: K, make: impl FnOnce() -> T) -> u32 {
        self.find(&key).unwrap_or_else(|| self.add(key, make()))
    }
}
