//! One baseline against many values of its settings. Each point is judged on its own, so points
//! can be split among workers or machines and give the same rows.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::trial::pairs;
use super::{Draws, Refusal, Summary, Trial};
use crate::analysis::{Effect, Metric, Subject, chosen_effects};
use crate::scenario::order::{largest_first, sorted_by_key};
use crate::scenario::{Group, Parameter, Scenario};

/// A key and a value, as `--set` takes them.
pub type Setting = (String, String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub key: String,
    pub values: Vec<String>,
}

/// A figure of the cluster or of one account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub metric: Metric,
    pub account: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub baseline: Arc<Scenario>,
    pub draws: Draws,
    pub figures: Vec<Figure>,
    pub points: Vec<Vec<Setting>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepRow {
    pub settings: Vec<Setting>,
    /// Against the baseline, for each figure that exists. A curve is `after`, and its band runs
    /// from `before + low` to `before + high`. The intervals of a whole sweep hold together.
    pub effects: Vec<Effect>,
    /// Jobs of one period that can never start here, on average.
    pub impossible_jobs: f64,
}

impl Axis {
    /// Reads `KEY=A,B,C`, or `KEY=FROM..TO:COUNT` for evenly spaced values (5 without a count).
    pub fn read(text: &str, scenario: &Scenario) -> Result<Self, Refusal> {
        let malformed = || Refusal(format!("\"{text}\" is not KEY=A,B,C or KEY=FROM..TO:COUNT"));
        let (key, values) = text.split_once('=').ok_or_else(malformed)?;
        let key = scenario.parameter(key)?.key;
        let Some((from, rest)) = values.split_once("..") else {
            let values: Vec<String> = values.split(',').map(|each| each.trim().into()).collect();
            // "0,50,000" could be two weights or three.
            let is_thousands = |each: &&String| {
                each.len() == 3 && each.starts_with('0') && each.parse::<u32>().is_ok()
            };
            return match values.iter().find(is_thousands) {
                Some(_) => Err(Refusal("commas part the values, so write 50000 for 50,000".into())),
                None => Ok(Self { key, values }),
            };
        };
        let (to, count) = rest.rsplit_once(':').unwrap_or((rest, "5"));
        let count =
            count.trim().parse().ok().filter(|count| (2..=Sweep::POINTS_MAX).contains(count));
        let number = |end: &str| {
            let mut tried = scenario.clone();
            tried.set(&key, end)?;
            tried.parameter(&key)?.value.number().ok_or_else(malformed)
        };
        Ok(Self::even(
            &scenario.parameter(&key)?,
            number(from)?,
            number(to)?,
            count.ok_or_else(malformed)?,
        ))
    }

    /// The ends are in the parameter's unit. Whole-number settings may give fewer than `count`.
    pub fn even(parameter: &Parameter, from: f64, to: f64, count: usize) -> Self {
        let value = |step: usize| {
            let number = from + (to - from) * step as f64 / (count.max(2) - 1) as f64;
            super::probes::value_text(parameter, number)
        };
        let mut values: Vec<_> = (0..count).map(value).collect();
        values.dedup();
        Self { key: parameter.key.clone(), values }
    }
}

impl Figure {
    /// The four headline figures, and each member's waits and hours.
    pub fn main(scenario: &Scenario) -> Vec<Self> {
        let mut figures = Vec::from(Metric::HEADLINES.map(|metric| Self { metric, account: None }));
        for member in scenario.members() {
            let own = [Metric::MeanWait, Metric::P95Wait, Metric::GpuHours];
            figures.extend(own.map(|metric| Self { metric, account: Some(member.name.clone()) }));
        }
        figures
    }
}

impl Sweep {
    pub const POINTS_MAX: usize = 10_000;
    /// The Slurm settings that a ranking may try beside [`Group::MAIN`].
    pub const FURTHER_GROUPS: [Group; 5] =
        [Group::Priority, Group::Qos, Group::Partitions, Group::Billing, Group::Scheduler];

    /// Every combination of the axes' values, the last axis changing fastest.
    pub fn grid(
        baseline: Arc<Scenario>,
        draws: Draws,
        figures: Vec<Figure>,
        axes: &[Axis],
    ) -> Result<Self, Refusal> {
        let mut points = vec![Vec::new()];
        for (place, axis) in axes.iter().enumerate() {
            if axis.values.is_empty() || axes[..place].iter().any(|other| other.key == axis.key) {
                return Err(Refusal(format!("{} needs one list of values", axis.key)));
            }
            if points.len().saturating_mul(axis.values.len()) > Self::POINTS_MAX {
                return Err(Refusal(format!("a sweep has at most {} points", Self::POINTS_MAX)));
            }
            let extended = |point: &Vec<Setting>| -> Vec<_> {
                let with =
                    |value: &String| [point, &[(axis.key.clone(), value.clone())][..]].concat();
                axis.values.iter().map(with).collect()
            };
            points = points.iter().flat_map(extended).collect();
        }
        Self { baseline, draws, figures, points }.checked()
    }

    /// Each Slurm setting of the groups at a lower and a higher value, for [`rank`].
    pub fn each_setting(
        baseline: Arc<Scenario>,
        draws: Draws,
        figure: Figure,
        groups: &[Group],
    ) -> Result<Self, Refusal> {
        let points =
            super::probes::probes(&baseline, groups)?.into_iter().map(|each| vec![each]).collect();
        Self { baseline, draws, figures: vec![figure], points }.checked()
    }

    /// The baseline with the point's settings, which is what a click on the point adopts.
    pub fn scenario(&self, point: usize) -> Result<Scenario, Refusal> {
        let mut scenario = Scenario::clone(&self.baseline);
        // A setting for everyone would undo one for a single account.
        let is_single = |(key, _): &&Setting| key.contains('.');
        for (key, value) in sorted_by_key(&self.points[point], is_single) {
            scenario.set(key, value)?;
        }
        super::validate(&scenario)?;
        if scenario.days != self.baseline.days || scenario.seed != self.baseline.seed {
            return Err(Refusal("the days and the seed are the same throughout a sweep".into()));
        }
        Ok(scenario)
    }

    pub fn baseline_trials(&self) -> Vec<Trial> {
        self.draws.trials(&self.baseline).collect()
    }

    pub fn trials(&self, point: usize) -> Result<Vec<Trial>, Refusal> {
        Ok(self.draws.trials(&Arc::new(self.scenario(point)?)).collect())
    }

    pub fn row(&self, point: usize, baseline: &[Arc<Summary>], own: &[Arc<Summary>]) -> SweepRow {
        let chosen: Vec<_> = (self.figures.iter())
            .map(|each| {
                (each.metric, each.account.as_deref().map_or(Subject::Cluster, Subject::Account))
            })
            .collect();
        let pairs = pairs(baseline, own);
        let effects = chosen_effects(&pairs, &chosen, self.points.len() * chosen.len());
        let groups = pairs.iter().flat_map(|(_, after)| &after.impossible);
        let impossible: u64 = groups.map(|it| u64::from(it.jobs)).sum();
        SweepRow {
            settings: self.points[point].clone(),
            effects: effects.into_iter().flatten().collect(),
            impossible_jobs: impossible as f64 / pairs.len().max(1) as f64,
        }
    }

    /// A bad value is refused before any work is done.
    fn checked(self) -> Result<Self, Refusal> {
        let known: FxHashSet<&String> =
            self.baseline.accounts[1..].iter().map(|it| &it.name).collect();
        for Figure { metric, account } in &self.figures {
            if let Some(name) = account.as_ref().filter(|name| !known.contains(name)) {
                return Err(Refusal(format!("there is no account \"{name}\"")));
            }
            if !metric.applies_to(account.as_deref().map_or(Subject::Cluster, Subject::Account)) {
                let whose = if account.is_some() { "the whole cluster" } else { "an account" };
                return Err(Refusal(format!("{} is a figure of {whose}", metric.key())));
            }
        }
        (0..self.points.len()).try_for_each(|point| self.scenario(point).map(drop))?;
        Ok(self)
    }
}

/// For each setting the row that moves the first figure most. Settings with a clear effect come
/// first, largest first; the order of the rest means nothing.
pub fn rank(rows: Vec<SweepRow>) -> Vec<SweepRow> {
    let size = |row: &SweepRow| row.effects.first().map_or(0.0, |effect| effect.change.abs());
    let is_clear = |row: &SweepRow| row.effects.first().map(|effect| effect.clear);
    let mut ranked = sorted_by_key(largest_first(rows, size), |row| Reverse(is_clear(row)));
    let mut seen = FxHashSet::default();
    ranked.retain(|row| row.settings.iter().all(|(key, _)| seen.insert(key.clone())));
    ranked
}
