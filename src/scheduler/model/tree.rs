//! The tree of associations. Accounts come first, in the scenario's order, and then their users.

use std::iter::successors;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::scenario::{Algorithm, Association, Scenario, Shares, User};

pub struct Tree {
    pub assocs: Vec<Assoc>,
    /// For each account.
    pub users: Vec<Range<u32>>,
    /// For each account, those that compete under it. It is empty for one set to `parent`, whose
    /// children stand at its place one level up.
    pub siblings_under: Vec<Vec<u32>>,
    /// Depth first.
    pub accounts_top_down: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Assoc {
    /// The root is its own.
    pub parent: u32,
    /// The nearest ancestor that is not set to `parent`.
    pub share_parent: u32,
    /// `None` for `Fairshare=parent`.
    pub shares: Option<u32>,
    /// Its shares over those of all its siblings.
    pub level_shares: f64,
    pub level_has_shares: bool,
    pub norm_shares: f64,
    pub depth: u32,
    /// With inheritance.
    pub priority: u32,
}

impl Tree {
    pub const ROOT: u32 = 0;

    pub fn new(scenario: &Scenario) -> Self {
        let accounts = &scenario.accounts;
        let by_name: FxHashMap<&str, u32> =
            accounts.iter().map(|account| account.name.as_str()).zip(0..).collect();
        let mut tree = Self {
            assocs: vec![Assoc::default(); accounts.len()],
            users: Vec::new(),
            siblings_under: vec![Vec::new(); accounts.len()],
            accounts_top_down: Vec::new(),
        };
        let mut children = vec![Vec::new(); accounts.len()];
        for (account, index) in accounts.iter().zip(0..) {
            if let Some(&parent) = by_name.get(account.parent.as_str()) {
                tree.assocs[index as usize].parent = parent;
                children[parent as usize].push(index);
            }
            let first = tree.assocs.len() as u32;
            tree.assocs
                .extend(account.users.iter().map(|_| Assoc { parent: index, ..Assoc::default() }));
            tree.users.push(first..tree.assocs.len() as u32);
        }
        let root = &mut tree.assocs[0];
        (root.shares, root.norm_shares) = (Some(1), 1.0);
        root.priority = accounts[0].association.priority.unwrap_or(0);
        let mut to_visit = vec![Self::ROOT];
        while let Some(account) = to_visit.pop() {
            tree.accounts_top_down.push(account);
            let itself = (account != Self::ROOT).then_some(account);
            for assoc in itself.into_iter().chain(tree.users[account as usize].clone()) {
                tree.attach(assoc, tree.settings(scenario, assoc));
            }
            to_visit.extend(children[account as usize].iter().rev());
        }
        tree.normalise_shares(scenario.priority.algorithm);
        tree
    }

    fn attach(&mut self, index: u32, settings: &Association) {
        let parent = self.assoc(index).parent;
        let above = *self.assoc(parent);
        let assoc = &mut self.assocs[index as usize];
        assoc.share_parent = if above.shares.is_some() { parent } else { above.share_parent };
        assoc.depth = above.depth + 1;
        assoc.priority = settings.priority.unwrap_or(above.priority);
        assoc.shares = match settings.shares {
            Shares::Count(count) => Some(count),
            Shares::Parent => None,
        };
        self.siblings_under[assoc.share_parent as usize].push(index);
    }

    fn normalise_shares(&mut self, algorithm: Algorithm) {
        let fair_tree = algorithm == Algorithm::FairTree;
        if fair_tree {
            self.assocs[0].norm_shares = 0.0;
        }
        for &account in &self.accounts_top_down {
            let siblings = &self.siblings_under[account as usize];
            let shares = siblings.iter().filter_map(|&sibling| self.assoc(sibling).shares);
            let total: u64 = shares.map(u64::from).sum();
            let above = self.assoc(account).norm_shares;
            for &sibling in siblings {
                let assoc = &mut self.assocs[sibling as usize];
                assoc.level_shares = f64::from(assoc.shares.unwrap_or(0)) / total.max(1) as f64;
                assoc.level_has_shares = total > 0;
                assoc.norm_shares = match assoc.shares {
                    None => above,
                    Some(_) if fair_tree => assoc.level_shares,
                    Some(_) => assoc.level_shares * above,
                };
            }
        }
    }

    pub fn assoc(&self, index: u32) -> &Assoc {
        &self.assocs[index as usize]
    }

    pub fn account_count(&self) -> usize {
        self.users.len()
    }

    pub fn is_user(&self, assoc: u32) -> bool {
        assoc as usize >= self.account_count()
    }

    /// The association itself, then each ancestor up to the root.
    pub fn lineage(&self, assoc: u32) -> impl Iterator<Item = u32> {
        successors(Some(assoc), |&at| (at != Self::ROOT).then(|| self.assoc(at).parent))
    }

    pub fn user<'a>(&self, scenario: &'a Scenario, assoc: u32) -> Option<&'a User> {
        let account = self.assoc(assoc).parent as usize;
        let position = || (assoc - self.users[account].start) as usize;
        self.is_user(assoc).then(|| &scenario.accounts[account].users[position()])
    }

    pub fn settings<'a>(&self, scenario: &'a Scenario, assoc: u32) -> &'a Association {
        match self.user(scenario, assoc) {
            Some(user) => &user.association,
            None => &scenario.accounts[assoc as usize].association,
        }
    }

    pub fn name<'a>(&self, scenario: &'a Scenario, assoc: u32) -> &'a str {
        match self.user(scenario, assoc) {
            Some(user) => &user.name,
            None => &scenario.accounts[assoc as usize].name,
        }
    }
}
