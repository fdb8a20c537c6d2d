//! A baseline against a proposal. [`Study::trials`] lists the work, which may run anywhere and in
//! any order, and [`Study::conclude`] reads the results.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::trial::pairs;
use super::{Change, Draws, Refusal, Summary, Trial};
use crate::analysis::words::count;
use crate::analysis::{
    Bands, Difference, Effect, Finding, Metric, Unit, Verdict, View, bands, differences, effects,
    verdict,
};
use crate::scenario::Scenario;
use crate::scenario::order::largest_first;

/// The factors by which [`Study::with_other_demand`] multiplies the load.
const OTHER_DEMANDS: [(f64, &str); 2] = [(0.8, "20% less demand"), (1.2, "20% more demand")];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub baseline: Arc<Scenario>,
    pub proposal: Arc<Scenario>,
    pub draws: Draws,
    /// The day on which the proposal takes over, counted from 0; `None` is before the warm-up.
    pub from_day: Option<u32>,
    /// Asks for bands too.
    pub view: Option<View>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub changes: Vec<Difference>,
    pub verdict: Verdict,
    /// What the verdict rests on, one sentence each.
    pub conditions: Vec<String>,
    pub draws: Draws,
    pub unit: Unit,
    /// The names of the top-level accounts.
    pub members: Vec<String>,
    /// Of the cluster, then of each account.
    pub effects: Vec<Effect>,
    pub job_size_effects: Vec<Effect>,
    /// The baseline's and the proposal's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bands: Option<[Bands; 2]>,
}

impl Study {
    /// Both sides get the baseline's seeds, and so the same jobs.
    pub fn new(baseline: Arc<Scenario>, proposal: Arc<Scenario>, draws: Draws) -> Self {
        Self { baseline, proposal, draws, from_day: None, view: None }
    }

    /// With the change made at the start of a day, of which the first is 1, or before the warm-up.
    pub fn from_day(
        baseline: Arc<Scenario>,
        proposal: Arc<Scenario>,
        seeds: u32,
        day: Option<u32>,
    ) -> Self {
        let from_day = day.map(|day| day.saturating_sub(1));
        let draws = Draws::from_day(&baseline, seeds, from_day.unwrap_or(0));
        Self { from_day, ..Self::new(baseline, proposal, draws) }
    }

    /// Whether the policy is all that differs.
    pub fn has_same_jobs(&self) -> bool {
        fn sources(scenario: &Scenario) -> impl Iterator<Item = impl PartialEq> {
            let accounts = scenario.accounts.iter().filter(|it| it.demand.is_some());
            accounts.map(|it| (&it.name, &it.demand, it.submitters().len()))
        }
        self.baseline.demand == self.proposal.demand
            && sources(&self.baseline).eq(sources(&self.proposal))
    }

    /// The seed, the days and the place in a trace say what is looked at, and are no part of a change.
    pub fn in_period_of(scenario: &Arc<Scenario>, shown: &Scenario) -> Arc<Scenario> {
        let start = |scenario: &Scenario| scenario.trace.as_ref().map(|source| source.start);
        let mut aligned = scenario.clone();
        if (scenario.seed, scenario.days, start(scenario)) != (shown.seed, shown.days, start(shown))
        {
            let own = Arc::make_mut(&mut aligned);
            (own.seed, own.days) = (shown.seed, shown.days);
            if let Some((source, start)) = own.trace.as_mut().zip(start(shown)) {
                source.start = start;
            }
        }
        aligned
    }

    /// The baseline's trial and then the proposal's, for each seed. Asking for more seeds only
    /// adds to the end.
    pub fn trials(&self) -> Result<Vec<Trial>, Refusal> {
        let (days, other_days) = (self.baseline.days, self.proposal.days);
        if days != other_days {
            return Err(Refusal(format!(
                "one scenario covers {} and the other {other_days}; give both the same",
                count(days, "day")
            )));
        }
        if self.baseline.trace.is_some() != self.proposal.trace.is_some() {
            return Err(Refusal(
                "one scenario replays a trace and the other does not, so their jobs differ".into(),
            ));
        }
        let change = self.from_day.map(|day| Change { day, scenario: self.proposal.clone() });
        if let Some(change) = &change {
            change.check(&self.baseline)?;
        }
        let start = if change.is_some() { &self.baseline } else { &self.proposal };
        let pair = |before: Trial| {
            let before = Trial { view: self.view.clone(), ..before };
            let after = Trial { scenario: start.clone(), change: change.clone(), ..before.clone() };
            [before, after]
        };
        Ok(self.draws.trials(&self.baseline).flat_map(pair).collect())
    }

    /// The first pair of trials, with curves.
    pub fn example(&self) -> Self {
        let draws = Draws { seeds: 1, ..self.draws };
        Self { draws, view: Some(View::default()), ..self.clone() }
    }

    /// `summaries` answer all of [`Study::trials`], in order. Judging a part of them, and going on
    /// until something is clear, would pass noise off as an effect.
    pub fn conclude(&self, summaries: &[Arc<Summary>]) -> Comparison {
        let sides: [Vec<_>; 2] =
            [0, 1].map(|side| summaries.iter().skip(side).step_by(2).cloned().collect());
        let mut pairs = pairs(&sides[0], &sides[1]);
        pairs.drain(..pairs.len().min(self.draws.weeks_skipped as usize));
        let all = effects(&pairs);
        let verdict = match self.baseline.has_guessed_cluster() {
            true => Verdict::withheld(),
            false => {
                verdict(&pairs, &all, &self.draws.describe(self.baseline.days), self.draws.each())
            }
        };
        let (job_size_effects, effects) = all.into_iter().partition(|each| each.job_size.is_some());
        let [before, after] = sides.each_ref().map(|side| {
            bands(&side.iter().filter_map(|summary| summary.curves.as_ref()).collect::<Vec<_>>())
        });
        let first = pairs.first().map(|&(_, after)| after);
        let members = first.iter().flat_map(|figures| figures.top_level());
        Comparison {
            changes: differences(&self.baseline, &self.proposal),
            verdict,
            conditions: self.conditions(&pairs),
            draws: self.draws,
            unit: first.map_or(Unit::Gpu, |figures| figures.unit),
            members: members.map(|account| account.name.clone()).collect(),
            effects,
            job_size_effects,
            bands: before.zip(after).map(Into::into),
        }
    }

    /// A named study for each change, if there are several.
    pub fn each_alone(&self) -> Vec<(String, Self)> {
        let changes = differences(&self.baseline, &self.proposal);
        let alone = |change: &Difference| {
            let proposal = Arc::new(change.applied_to(&self.baseline)?);
            Some((change.to_string(), Self { proposal, view: None, ..self.clone() }))
        };
        changes.iter().filter(|_| changes.len() > 1).filter_map(alone).collect()
    }

    /// The same question under less and more demand, named.
    pub fn with_other_demand(&self) -> Vec<(String, Self)> {
        let scaled = |(factor, name): (f64, &str)| {
            let [baseline, proposal] = [&self.baseline, &self.proposal].map(|scenario| {
                let mut scenario = Scenario::clone(scenario);
                scenario.demand.load *= factor;
                Arc::new(scenario)
            });
            (name.into(), Self { baseline, proposal, view: None, ..self.clone() })
        };
        OTHER_DEMANDS.map(scaled).into()
    }
}

impl Comparison {
    pub fn effect(&self, metric: Metric, account: Option<&str>) -> Option<&Effect> {
        self.effects.iter().find(|each| each.metric == metric && each.account.as_deref() == account)
    }

    /// The figures for lost work that are not zero throughout.
    pub fn losses(&self) -> impl Iterator<Item = Metric> {
        Metric::ALL.into_iter().filter(|&it| it.is_loss() && self.effect(it, None).is_some())
    }

    /// The members' effects on one figure, largest rise first.
    pub fn gains_and_losses(&self, metric: Metric) -> Vec<&Effect> {
        let of_members = self.of_members().flatten().filter(|effect| effect.metric == metric);
        largest_first(of_members, |effect| effect.change)
    }

    /// Each member's effects, in the members' order.
    pub fn of_members(&self) -> impl Iterator<Item = &[Effect]> {
        let members: FxHashSet<&String> = self.members.iter().collect();
        let of_accounts = self.effects.chunk_by(|one, other| one.account == other.account);
        of_accounts
            .filter(move |own| own[0].account.as_ref().is_some_and(|it| members.contains(it)))
    }

    /// Whether `other`, the same question under other conditions, says what this verdict says.
    pub fn survives_in(&self, other: &Self) -> bool {
        let verdict = &self.verdict;
        let named = [verdict.wait_longer.first(), verdict.wait_less.first()];
        let holds = |name: Option<&String>, all: &[String]| name.is_none_or(|n| all.contains(n));
        let is_quiet = |finding| matches!(finding, Finding::Identical | Finding::Small);
        let is_same = verdict.finding == other.verdict.finding
            || (is_quiet(verdict.finding) && is_quiet(other.verdict.finding));
        let is_reversed = |effect: &Effect| {
            let there = other.effect(effect.metric, effect.account.as_deref());
            effect.clear && there.is_some_and(|it| it.clear && it.change * effect.change < 0.0)
        };
        is_same
            && holds(named[0], &other.verdict.wait_longer)
            && holds(named[1], &other.verdict.wait_less)
            && !self.effects.iter().filter(|each| each.account.is_none()).any(is_reversed)
    }
}
