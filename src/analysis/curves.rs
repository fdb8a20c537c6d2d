//! A run as series of a chart's width.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Unit;
use super::machine::Machine;
use super::tree::Tree;
use super::words::number;
use crate::scenario::{Appetite, Scenario, Time};
use crate::simulation::{Idle, Run, Sample};

/// The run must have reached its horizon.
pub fn curves(scenario: &Scenario, run: &Run, view: &View) -> Curves {
    let tree = Tree::new(scenario, run.workload);
    let machine = Machine::new(scenario, run.workload);
    let grid = Grid { points: view.points.clamp(1, View::POINTS_MAX) as usize, run };
    let is_chosen = |name: &String| view.parent.as_ref() == Some(name);
    let chosen = scenario.accounts.iter().position(|account| is_chosen(&account.name));
    let parent = chosen.unwrap_or_else(|| tree.top());
    let (shown, row_of_account) = rows(&tree, parent, &|| demands(scenario, run, &tree, &machine));

    let mut by_row = vec![grid.level(); shown.len()];
    let mut by_type = vec![grid.level(); machine.types.len()];
    for attempt in run.attempts.iter().filter(|each| each.end > 0 && each.start < run.horizon) {
        let span = grid.edges(attempt.start..attempt.end);
        let owner = run.workload.jobs[attempt.job as usize].owner;
        if let Some(row) = row_of_account[tree.account_of_owner[owner as usize]] {
            by_row[row].add(&span, machine.held_in_all(run, attempt).into());
        }
        for (gpu_type, amount) in machine.held(run, attempt) {
            by_type[gpu_type].add(&span, amount.into());
        }
    }
    let mut supplied = vec![grid.level(); machine.types.len()];
    for supply in &machine.supply {
        supplied[supply.gpu_type].add(&grid.edges(supply.span.clone()), supply.amount);
    }

    let gpu_types: Vec<_> = (machine.types.iter().zip(by_type).zip(supplied))
        .map(|((name, in_use), capacity)| TypeCurves {
            name: name.clone(),
            in_use: in_use.means(),
            capacity: capacity.means(),
        })
        .collect();
    let total = |series: fn(&TypeCurves) -> &[f32]| {
        (0..grid.points).map(|at| gpu_types.iter().map(|each| series(each)[at]).sum()).collect()
    };
    let has_level_fs = run.samples.iter().all(|sample| !sample.level_fs.is_empty());
    let account_curves = |(row, in_use): (&Vec<usize>, Level)| {
        let mean = |value: fn(&Sample, usize) -> f32| {
            grid.sampled(&|at| row.iter().map(|it| value(at, *it)).sum::<f32>() / row.len() as f32)
        };
        let alone = (row.len() == 1).then(|| (row[0], &scenario.accounts[row[0]]));
        let others = || format!("{} others", number(row.len() as f64));
        AccountCurves {
            name: alone.map_or_else(others, |(_, account)| account.name.clone()),
            has_children: alone
                .is_some_and(|(it, _)| it != parent && !tree.children[it].is_empty()),
            fairshare: mean(|sample, account| sample.factor[account]),
            level_fs: match has_level_fs {
                true => mean(|each, it| each.level_fs[it].min(AccountCurves::LEVEL_FS_MAX)),
                false => Vec::new(),
            },
            in_use: in_use.means(),
            ceiling: alone.and_then(|(_, account)| machine.ceiling(scenario, account)),
        }
    };
    Curves {
        unit: machine.unit,
        epoch: run.workload.epoch,
        horizon: run.horizon,
        parent: scenario.accounts[parent].name.clone(),
        accounts: shown.iter().zip(by_row).map(account_curves).collect(),
        in_use: total(|each| &each.in_use),
        capacity: total(|each| &each.capacity),
        jobs_waiting: grid.sampled(&|sample| sample.jobs_waiting as f32),
        idle: IdleCauses::from_each(|cause| grid.sampled(&|sample| cause(&sample.idle) as f32)),
        gpu_types,
    }
}

/// Which part of the account tree is charted, and how finely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The account whose children are charted. `None`, or a name that is gone, is the top level.
    pub parent: Option<String>,
    /// The length of every series.
    pub points: u32,
}

impl View {
    pub const POINTS_MAX: u32 = 10_000;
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

impl Curves {
    /// Of more children than this, those that ask for least share the last curve.
    pub const ACCOUNTS_MAX: usize = 100;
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
    pub(super) fn from_each(value: impl Fn(fn(&Idle) -> u32) -> T) -> Self {
        Self {
            nothing_waiting: value(|idle| idle.nothing_waiting),
            held_by_limit: value(|idle| idle.held_by_limit),
            kept_for_larger_job: value(|idle| idle.kept_for_larger_job),
            fragments: value(|idle| idle.fragments),
        }
    }

    pub fn labelled(&self) -> [(&'static str, &T); 4] {
        [
            ("Nothing waiting", &self.nothing_waiting),
            ("Waiting jobs held by a limit", &self.held_by_limit),
            ("Kept free for a larger job", &self.kept_for_larger_job),
            ("Unusable fragments", &self.fragments),
        ]
    }
}

/// What each account and those below it ask for, which neither the policy nor the seed changes.
fn demands(scenario: &Scenario, run: &Run, tree: &Tree, machine: &Machine) -> Vec<f64> {
    let (workload, mut demands) = (run.workload, vec![0.0; tree.parents.len()]);
    let mut add = |account, amount| tree.upwards(account).for_each(|it| demands[it] += amount);
    if scenario.trace.is_some() {
        for job in &workload.jobs {
            let size = machine.asked(&workload.requests[job.request as usize]);
            add(
                tree.account_of_owner[job.owner as usize],
                f64::from(size) * f64::from(job.run_time.0),
            );
        }
    } else {
        for (account, own) in scenario.accounts.iter().enumerate() {
            let hours =
                |it: &Appetite| if machine.unit == Unit::Gpu { it.gpu_hours } else { it.cpu_hours };
            add(account, own.demand.as_ref().map_or(0.0, hours));
        }
    }
    demands
}

/// The accounts of each curve, and for every account the curve that its jobs count towards.
fn rows(
    tree: &Tree,
    parent: usize,
    demands: &dyn Fn() -> Vec<f64>,
) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let (mut own, mut others) = (tree.children[parent].clone(), Vec::new());
    if own.len() > Curves::ACCOUNTS_MAX {
        // No demand is negative, so the inverted bits sort the largest first.
        let demands = demands();
        let rank = |account: &usize| (!demands[*account].to_bits(), *account);
        let mut ranks: Vec<(u64, usize)> = own.iter().map(rank).collect();
        ranks.sort_unstable();
        (own, others) = own.iter().partition(|it| rank(it) < ranks[Curves::ACCOUNTS_MAX - 1]);
    }
    let mut shown: Vec<Vec<usize>> = own.into_iter().map(|account| vec![account]).collect();
    shown.extend((!others.is_empty()).then_some(others));
    let mut row_of_account = vec![None; tree.parents.len()];
    for (row, accounts) in shown.iter().enumerate() {
        accounts.iter().for_each(|account| row_of_account[*account] = Some(row));
    }
    for &account in &tree.top_down {
        let inherited = tree.parents[account].and_then(|above| row_of_account[above]);
        row_of_account[account] = row_of_account[account].or(inherited);
    }
    if tree.account_of_owner.contains(&parent) {
        row_of_account[parent] = Some(shown.len());
        shown.push(vec![parent]);
    }
    (shown, row_of_account)
}

/// For the start and the end of a span: its point, and how far into that, scaled by the horizon.
type Edges = [(usize, i64); 2];

struct Grid<'a> {
    points: usize,
    run: &'a Run<'a>,
}

impl Grid<'_> {
    fn level(&self) -> Level {
        Level { horizon: self.run.horizon.max(1), steps: vec![0; self.points + 2] }
    }

    fn edges(&self, span: Range<Time>) -> Edges {
        let horizon = self.run.horizon.max(1);
        [span.start, span.end].map(|time| {
            let position = time.clamp(0, horizon) * self.points as i64;
            let point = position / horizon;
            (point as usize, position - point * horizon)
        })
    }

    /// Each sample stands for the time until the next.
    fn sampled(&self, value: &dyn Fn(&Sample) -> f32) -> Vec<f32> {
        let samples = self.run.samples;
        let spans = samples.len().saturating_sub(1) as u64;
        let edge = |point: usize| (point as u64 * spans / self.points as u64) as usize;
        let mean = |point| {
            let within = samples.get(edge(point)..edge(point + 1).max(edge(point) + 1));
            within.map_or(0.0, |all| all.iter().map(value).sum::<f32>() / all.len() as f32)
        };
        (0..self.points).map(mean).collect()
    }
}

/// An amount that rises and falls, kept as the differences between its points so that a job costs
/// the same however long it runs. Whole numbers, scaled by the horizon, keep it exact.
#[derive(Clone)]
struct Level {
    horizon: Time,
    steps: Vec<i64>,
}

impl Level {
    fn add(&mut self, &[start, end]: &Edges, amount: i64) {
        for ((point, past), step) in [(start, amount), (end, -amount)] {
            self.steps[point] += step * (self.horizon - past);
            self.steps[point + 1] += step * past;
        }
    }

    fn means(&self) -> Vec<f32> {
        let mut level = 0;
        let rise = |step: &i64| {
            level += step;
            (level as f64 / self.horizon as f64) as f32
        };
        self.steps[..self.steps.len() - 2].iter().map(rise).collect()
    }
}
