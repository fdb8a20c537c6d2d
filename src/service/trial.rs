//! One simulation of a study, and what is kept of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{OnProgress, Refusal, slices};
use crate::analysis::words::count;
use crate::analysis::{Curves, Figures, Ledger, Pair, View, curves};
use crate::scenario::{DAY, Scenario, Time, WEEK};
use crate::simulation::Simulation;
use crate::workload::{Workload, same_demand};

/// With fewer weeks than this, an interval across them is too wide to say anything.
const FEWEST_TRACE_WEEKS: u32 = 4;

/// Real Slurm, given the same jobs twice, differs by about this much in when it sees them.
const JITTER_SECONDS: u32 = 30;

/// So many points of an account's curves take as much memory as its figures.
const POINTS_PER_ROW: usize = 28;
/// The totals and the job sizes, which outweigh a small tree.
const CLUSTER_ROWS: usize = 10;

/// With the service's trace, this is all that a [`Summary`] depends on: any worker may run it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// In place of the scenario's own.
    pub seed: u32,
    pub sampling: Sampling,
    /// Asks for curves too.
    pub view: Option<View>,
    pub scenario: Arc<Scenario>,
    pub change: Option<Change>,
}

/// Another policy, on the same accounts and nodes, from the start of a day. The first day is 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub day: u32,
    pub scenario: Arc<Scenario>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// One for the whole period or, under [`Sampling::TraceWeeks`], one for each week.
    pub figures: Vec<Figures>,
    pub curves: Option<Curves>,
}

/// Where the variation behind an interval comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sampling {
    /// Demand drawn afresh from each seed.
    Seeds,
    /// The whole weeks of one run of a trace.
    TraceWeeks,
    /// A short trace with its submissions moved a little, which speaks for that period alone.
    JitteredTrace,
}

/// The trials that stand for one scenario. Those of two scenarios pair up in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draws {
    pub sampling: Sampling,
    pub first_seed: u32,
    pub seeds: u32,
    /// Under [`Sampling::TraceWeeks`], the weeks that begin before a change and so do not count.
    pub weeks_skipped: u32,
}

impl Draws {
    pub const DEFAULT_SEEDS: u32 = 32;
    pub const SEEDS_MAX: u32 = 10_000;

    pub fn new(scenario: &Scenario, seeds: u32) -> Self {
        Self::from_day(scenario, seeds, 0)
    }

    /// For a change at the start of this day, counted from 0.
    pub(super) fn from_day(scenario: &Scenario, seeds: u32, day: u32) -> Self {
        let (seeds, before) = (seeds.clamp(2, Self::SEEDS_MAX), day.div_ceil(7));
        let weeks = (scenario.days / 7).saturating_sub(before);
        let (sampling, seeds, weeks_skipped) = match (scenario.trace.is_some(), weeks) {
            (false, _) => (Sampling::Seeds, seeds, 0),
            (true, FEWEST_TRACE_WEEKS..) => (Sampling::TraceWeeks, 1, before),
            (true, _) => (Sampling::JitteredTrace, seeds, 0),
        };
        Self { sampling, first_seed: scenario.seed, seeds, weeks_skipped }
    }

    pub(super) fn trials(self, scenario: &Arc<Scenario>) -> impl Iterator<Item = Trial> {
        (0..self.seeds).map(move |offset| Trial {
            seed: self.first_seed.wrapping_add(offset),
            sampling: self.sampling,
            view: None,
            scenario: scenario.clone(),
            change: None,
        })
    }

    /// How many of a scenario's days each figure covers.
    pub fn days_each(self, days: u32) -> u32 {
        if self.sampling == Sampling::TraceWeeks { 7 } else { days }
    }

    /// What one pair's figures are of, as in "28 jobs a week".
    pub fn each(self) -> &'static str {
        if self.sampling == Sampling::TraceWeeks { "a week" } else { "a run" }
    }

    /// Such as "32 simulated weeks".
    pub fn describe(self, days: u32) -> String {
        match (self.sampling, days) {
            (Sampling::Seeds, 7) => count(self.seeds, "simulated week"),
            (Sampling::Seeds, _) => count(self.seeds, &format!("simulated {days}-day period")),
            (Sampling::TraceWeeks, _) => match self.weeks_skipped {
                0 => format!("the trace's {} weeks", days / 7),
                skipped => format!("the trace's last {} weeks", days / 7 - skipped),
            },
            (Sampling::JitteredTrace, _) => format!("{} replays of the trace", self.seeds),
        }
    }
}

impl Change {
    fn moment(&self) -> Time {
        Time::from(self.day) * DAY
    }

    pub(super) fn check(&self, start: &Scenario) -> Result<(), Refusal> {
        super::validate(&self.scenario)?;
        if self.day >= start.days {
            return Err(Refusal(format!("the period has only {}", count(start.days, "day"))));
        }
        if !same_demand(start, &Scenario { seed: start.seed, ..Scenario::clone(&self.scenario) }) {
            return Err(Refusal("a change from a chosen day cannot alter the demand".into()));
        }
        Ok(())
    }
}

impl Trial {
    /// What its summary weighs in a cache, in rows of an account's figures: some 300 bytes each.
    pub fn rows(&self, summary: &Summary) -> usize {
        let points = self.view.as_ref().map_or(0, |view| view.points as usize);
        let each = summary.figures.len() + points / POINTS_PER_ROW;
        each * (self.scenario.accounts.len() + CLUSTER_ROWS)
    }

    pub(super) fn seeded_scenario(&self) -> Scenario {
        let mut scenario = Scenario { seed: self.seed, ..Scenario::clone(&self.scenario) };
        if self.sampling == Sampling::JitteredTrace {
            scenario.demand.jitter = scenario.demand.jitter.max(JITTER_SECONDS);
        }
        scenario
    }

    pub(super) fn run(
        &self,
        scenario: &Scenario,
        workload: Arc<Workload>,
        on_progress: OnProgress,
    ) -> Result<Summary, Refusal> {
        let mut simulation = Simulation::new(scenario, workload);
        if let Some(change) = &self.change {
            change.check(&self.scenario)?;
            slices::advance(&mut simulation, change.moment(), on_progress);
            simulation
                .change_policy(&change.scenario)
                .map_err(|error| Refusal(error.to_string()))?;
        }
        slices::follow(&mut simulation, on_progress);
        let (run, mut ledger) = (simulation.run(), Ledger::of(&simulation));
        if let Some(change) = &self.change {
            ledger = ledger.changed_from(scenario, change.moment());
        }
        let in_force = simulation.scheduler().scenario();
        let figures = match self.sampling {
            Sampling::TraceWeeks => (0..run.horizon / WEEK)
                .map(|week| ledger.figures_of(&(week * WEEK..(week + 1) * WEEK)))
                .collect(),
            Sampling::Seeds | Sampling::JitteredTrace => vec![ledger.figures()],
        };
        Ok(Summary { figures, curves: self.view.as_ref().map(|view| curves(in_force, &run, view)) })
    }
}

pub(super) fn pairs<'a>(before: &'a [Arc<Summary>], after: &'a [Arc<Summary>]) -> Vec<Pair<'a>> {
    let figures = |side: &'a [Arc<Summary>]| side.iter().flat_map(|summary| &summary.figures);
    figures(before).zip(figures(after)).collect()
}
