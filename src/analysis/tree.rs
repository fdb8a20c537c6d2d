//! The account tree by position in the scenario.

use rustc_hash::FxHashMap;

use crate::scenario::Scenario;
use crate::workload::Workload;

pub(super) const ROOT_INDEX: usize = 0;

pub(super) struct Tree {
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Parents come before their children.
    pub top_down: Vec<usize>,
    /// For each of the workload's owners; the root for one whose account does not exist.
    pub account_of_owner: Vec<usize>,
}

impl Tree {
    pub fn new(scenario: &Scenario, workload: &Workload) -> Self {
        let mut by_name = FxHashMap::default();
        for (index, account) in scenario.accounts.iter().enumerate() {
            by_name.insert(account.name.as_str(), index);
        }
        let find = |name: &str| by_name.get(name).copied();
        let parents: Vec<_> = scenario.accounts.iter().map(|each| find(&each.parent)).collect();
        let mut children = vec![Vec::new(); parents.len()];
        for (account, parent) in parents.iter().enumerate() {
            if let Some(parent) = *parent {
                children[parent].push(account);
            }
        }
        let mut top_down = vec![ROOT_INDEX];
        let mut next = 0;
        while let Some(&account) = top_down.get(next) {
            top_down.extend(&children[account]);
            next += 1;
        }
        let account_of_owner = workload
            .owners
            .iter()
            .map(|owner| find(&owner.account).unwrap_or(ROOT_INDEX))
            .collect();
        Self { parents, children, top_down, account_of_owner }
    }

    /// The account whose children are shown first. A level of one has nothing to compare.
    pub fn top(&self) -> usize {
        let mut top = ROOT_INDEX;
        while let [only] = self.children[top][..]
            && !self.children[only].is_empty()
            && !self.account_of_owner.contains(&top)
        {
            top = only;
        }
        top
    }

    /// The account, then each above it up to the root.
    pub fn upwards(&self, account: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(account), |&below| self.parents[below])
    }

    /// Adds to each account's own amount those of the accounts below it.
    pub fn roll_up(&self, mut amounts: Vec<f64>) -> Vec<f64> {
        for &account in self.top_down.iter().rev() {
            if let Some(parent) = self.parents[account] {
                amounts[parent] += amounts[account];
            }
        }
        amounts
    }
}
