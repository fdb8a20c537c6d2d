//! Tiers: members that hold a percentage of the cluster and divide it equally among their projects.
//!
//! A tier keeps a weight, not a percentage, so that moving one tier leaves the others' numbers alone
//! and moving it back restores them. Slurm's whole-number shares are worked out from the weights.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Account, Appetite, History, Scenario, Shares};

pub(super) const MAX_PROJECTS: u32 = 500;

/// Fine enough that neither rounding nor the user `root` moves a percentage visibly.
const SHARES_IN_ALL: f64 = 100_000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tier {
    /// Its percentage is this over the sum of all tiers' weights.
    pub weight: f64,
    /// The demand of an average new project. The projects' ids count up from its id.
    pub project: Appetite,
    /// Shorthand in a preset: this many projects are added when it is read.
    #[serde(skip_serializing)]
    pub projects: u32,
}

impl Scenario {
    pub fn tiers(&self) -> impl Iterator<Item = (&Account, &Tier)> {
        self.accounts.iter().filter_map(|account| Some((account, account.tier.as_ref()?)))
    }

    /// The percentage of the cluster that one project of this tier gets, if it has any projects.
    pub fn project_percent(&self, tier: &str) -> Option<f64> {
        let (_, own) = self.tiers().find(|(account, _)| account.name == tier)?;
        let projects = self.children(tier).count();
        (projects > 0).then(|| 100.0 * self.tier_fraction(own) / projects as f64)
    }

    /// Flat tiers are set to `Fairshare=parent`, which makes all projects siblings.
    pub(super) fn tiers_are_flat(&self) -> bool {
        self.tiers().any(|(account, _)| account.association.shares == Shares::Parent)
    }

    fn tier_fraction(&self, tier: &Tier) -> f64 {
        let total: f64 = self.tiers().map(|(_, tier)| tier.weight).sum();
        if total > 0.0 { tier.weight / total } else { 0.0 }
    }

    pub(super) fn tier_percent(&self, index: usize) -> f64 {
        let tier = self.accounts[index].tier.as_ref();
        rounded(100.0 * tier.map_or(0.0, |tier| self.tier_fraction(tier)), 2)
    }

    pub(super) fn set_tier_percent(&mut self, index: usize, percent: f64) {
        let Some(mut own) = self.accounts[index].tier.take() else { return };
        if self.tiers().all(|(_, tier)| tier.weight == 0.0) {
            let others = self.accounts.iter_mut().filter_map(|account| account.tier.as_mut());
            others.for_each(|tier| tier.weight = 1.0);
        }
        let others: f64 = self.tiers().map(|(_, tier)| tier.weight).sum();
        // At 100% the others round to no shares, but keep their weights for the way back.
        let exact = (others * percent / (100.0 - percent).max(1e-4)).min(1e12);
        let shows_percent =
            |weight: &f64| rounded(100.0 * weight / (weight + others), 2) == percent;
        let roundest = (0..6).map(|decimals| rounded(exact, decimals)).find(shows_percent);
        own.weight = if others > 0.0 { roundest.unwrap_or(exact) } else { 1.0 };
        self.accounts[index].tier = Some(own);
        self.share_out_tiers(self.tiers_are_flat());
    }

    /// The shares that follow from the tiers, by account.
    pub(super) fn tier_shares(&self, flat: bool) -> Vec<(usize, Shares)> {
        let mut shares = Vec::new();
        for (index, account) in self.accounts.iter().enumerate() {
            let Some(tier) = &account.tier else { continue };
            let projects: Vec<_> = self.children(&account.name).collect();
            let part = |parts: usize| {
                let shares = SHARES_IN_ALL * self.tier_fraction(tier) / parts as f64;
                Shares::Count(shares.round() as u32)
            };
            let (own, each) = match flat {
                true => (Shares::Parent, part(projects.len().max(1))),
                false => (part(1), Shares::Count(1)),
            };
            shares.push((index, own));
            shares.extend(projects.into_iter().map(|project| (project, each)));
        }
        shares
    }

    pub(super) fn share_out_tiers(&mut self, flat: bool) {
        for (index, shares) in self.tier_shares(flat) {
            self.accounts[index].association.shares = shares;
        }
    }

    /// Adds or removes projects at the end of the tier.
    pub(super) fn set_project_count(&mut self, index: usize, count: u32) {
        let name = self.accounts[index].name.clone();
        let Some(tier) = self.accounts[index].tier.clone() else { return };
        let projects: Vec<_> = self.children(&name).collect();
        let surplus = projects.iter().skip(count as usize);
        let surplus: Vec<_> = surplus.map(|&project| self.accounts[project].name.clone()).collect();
        surplus.iter().for_each(|project| self.drop_subtree(project));

        let names: FxHashSet<_> =
            self.accounts.iter().map(|account| account.name.clone()).collect();
        let ids: FxHashSet<_> = self.appetites().map(|(_, appetite)| appetite.id).collect();
        let added = (0..).map(|number| project(&name, &tier, number)).filter(|project| {
            let id_is_taken = project.demand.as_ref().is_some_and(|own| ids.contains(&own.id));
            !id_is_taken && !names.contains(&project.name)
        });
        let added: Vec<_> = added.take((count as usize).saturating_sub(projects.len())).collect();
        if !added.is_empty() {
            let position = projects.last().unwrap_or(&index) + 1;
            self.accounts.splice(position..position, added);
        }
        self.share_out_tiers(self.tiers_are_flat());
    }
}

/// A project depends only on its tier and its number, so that it comes back as it left.
fn project(tier_name: &str, tier: &Tier, number: u32) -> Account {
    // Each averages 1.
    const APPETITES: [f64; 4] = [1.75, 0.5, 1.25, 0.5];
    const LAST_MONTH: [f64; 3] = [0.5, 1.5, 1.0];
    let usual = &tier.project;
    let times = APPETITES[number as usize % APPETITES.len()];
    let past = LAST_MONTH[number as usize % LAST_MONTH.len()];
    let mut project = Account {
        name: format!("aip-{tier_name}-{:02}", number + 1),
        parent: tier_name.to_owned(),
        demand: Some(Appetite {
            id: usual.id.wrapping_add(number),
            gpu_hours: usual.gpu_hours * times,
            cpu_hours: usual.cpu_hours * times,
            history: History { month: usual.history.month * past, ..usual.history },
            ..usual.clone()
        }),
        ..Account::default()
    };
    project.add_submitting_users();
    project
}

fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (number * scale).round() / scale
}
