//! Fair Tree: a user's factor is a rank, found by visiting the least served sibling first.

use std::cmp::Reverse;
use std::mem::replace;

use smallvec::SmallVec;

use super::{Fairshare, Score, Tree, ratio};
use crate::scheduler::Mode;

/// One of those that compete under an account.
#[derive(Clone, Copy)]
pub struct Sibling {
    assoc: u32,
    is_user: bool,
    /// Its part of the shares, if its level FS depends on its usage.
    level_shares: Option<f64>,
    /// One over that, or else 0.
    per_share: f64,
    /// When it was last sorted.
    level_fs: f64,
}

impl Sibling {
    pub fn new(tree: &Tree, assoc: u32) -> Self {
        let is_user = tree.is_user(assoc);
        let (level_shares, level_fs) = match tree.assoc(assoc).shares {
            Some(1..) => (Some(tree.assoc(assoc).level_shares), 0.0),
            Some(0) => (None, 0.0),
            None if is_user => (None, f64::INFINITY),
            // Such an account has no children here. It sorts just after the infinite ones.
            None => (None, f64::MAX),
        };
        let per_share = level_shares.map_or(0.0, f64::recip);
        Self { assoc, is_user, level_shares, per_share, level_fs }
    }

    fn level_fs(self, level_usage: f64) -> f64 {
        self.level_shares.map_or(self.level_fs, |shares| shares / level_usage)
    }
}

impl Fairshare {
    pub(super) fn rank_users(&mut self, mode: Mode) {
        self.usage_when_ranked.clone_from(&self.usage);
        let accounts = self.ranked.iter_mut().zip(&mut self.first_places);
        for ((siblings, first_place), account_usage) in accounts.zip(&self.usage) {
            if mode == Mode::NoShortcuts
                || !is_clearly_in_order(siblings, &self.usage, *account_usage)
            {
                sort(siblings, &self.usage, *account_usage);
                *first_place = None;
            }
        }
        let (scores, factors) = (&mut self.scores[..], &self.factors[..]);
        let (mut place, mut ranked) = (0, 0);
        // Each level holds the siblings still to visit, and the level FS of the one before them.
        let mut path: SmallVec<(&[Sibling], f64), 8> =
            SmallVec::inline([(&self.ranked[0][..], -1.0)]);
        while let Some((mut siblings, mut before)) = path.pop() {
            while let Some(sibling) = siblings.split_off_first() {
                let tied = replace(&mut before, sibling.level_fs) == sibling.level_fs;
                if sibling.is_user {
                    place = if tied { place } else { ranked };
                    scores[sibling.assoc as usize].factor = factors[place];
                    ranked += 1;
                    continue;
                }
                let children = &self.ranked[sibling.assoc as usize][..];
                let first_place = &mut self.first_places[sibling.assoc as usize];
                if !tied && *first_place == Some(ranked) {
                    ranked += children.len();
                    place = ranked - 1;
                } else if let Some(first) = children.first() {
                    *first_place =
                        (!tied && children.iter().all(|it| it.is_user)).then_some(ranked);
                    path.push((siblings, before));
                    // Tied accounts are not merged, whatever the manual says: the first child gets the tie.
                    (siblings, before) = (children, if tied { first.level_fs } else { -1.0 });
                }
            }
        }
    }

    /// A tick keeps only the factor, since nothing else bears on the schedule.
    pub(super) fn fair_tree_score(&self, tree: &Tree, assoc: u32) -> Score {
        let usage = |assoc: u32| self.usage_when_ranked[assoc as usize];
        let norm_usage = ratio(usage(assoc), usage(Tree::ROOT)).min(1.0);
        let (effective_usage, level_fs) = if assoc == Tree::ROOT {
            (1.0, 0.0)
        } else {
            let level_usage = ratio(usage(assoc), usage(tree.assoc(assoc).share_parent));
            (level_usage, Sibling::new(tree, assoc).level_fs(level_usage))
        };
        Score { norm_usage, effective_usage, level_fs, ..self.scores[assoc as usize] }
    }

    /// An account's children in the order in which Fair Tree last visited them.
    pub fn ranked_children(&self, account: u32) -> impl Iterator<Item = u32> {
        self.ranked[account as usize].iter().map(|sibling| sibling.assoc)
    }
}

/// Whether they had no ties when last sorted, and a sort now would change nothing and find none.
/// It spares most of a tick's divisions. The margins are far wider than any rounding error.
#[inline]
fn is_clearly_in_order(siblings: &[Sibling], usage: &[f64], account_usage: f64) -> bool {
    let (mut least, mut level_fs) = ((account_usage + 1.0) * 1e-100, f64::INFINITY);
    siblings.iter().all(|sibling| {
        let usage_per_share = usage[sibling.assoc as usize] * sibling.per_share;
        (usage_per_share > replace(&mut least, usage_per_share * 1.000_001))
            & (sibling.level_fs < replace(&mut level_fs, sibling.level_fs))
    })
}

#[inline]
fn sort(siblings: &mut [Sibling], usage: &[f64], account_usage: f64) {
    let (mut before, mut descends) = (f64::INFINITY, true);
    for sibling in siblings.iter_mut() {
        sibling.level_fs = sibling.level_fs(ratio(usage[sibling.assoc as usize], account_usage));
        descends &= sibling.level_fs < replace(&mut before, sibling.level_fs);
    }
    if !descends {
        // The bits of a number that is not negative sort as the number does. Users come first on a tie.
        siblings.sort_by_key(|it| (Reverse(it.level_fs.to_bits()), !it.is_user, it.assoc));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const USAGES: [f64; 9] = [0.0, 5e-324, 1e-310, 1e-99, 0.1, 0.3, 1.0, 1.0 + f64::EPSILON, 3.0];

    fn order_and_ties(siblings: &[Sibling]) -> Vec<Vec<u32>> {
        let ties = siblings.chunk_by(|one, other| one.level_fs == other.level_fs);
        ties.map(|tie| tie.iter().map(|it| it.assoc).collect()).collect()
    }

    proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_sort_is_left_out_only_if_it_would_change_nothing(
            users in prop::array::uniform3((0..4_u32, 0..USAGES.len(), 0..USAGES.len())),
        ) {
            let mut siblings = [0, 1, 2].map(|assoc| {
                let shares = f64::from(users[assoc as usize].0) / 7.0;
                let level_shares = Some(shares).filter(|shares| *shares > 0.0);
                let per_share = level_shares.map_or(0.0, f64::recip);
                Sibling { assoc, is_user: true, level_shares, per_share, level_fs: 0.0 }
            });
            for usage in [users.map(|it| USAGES[it.1]), users.map(|it| USAGES[it.2])] {
                let (before, total) = (order_and_ties(&siblings), usage.iter().sum());
                let is_left_out = is_clearly_in_order(&siblings, &usage, total);
                sort(&mut siblings, &usage, total);
                prop_assert!(!is_left_out || order_and_ties(&siblings) == before);
            }
        }
    }
}
