//! Fair Tree: a user's factor is a rank, found by visiting the least served sibling first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Fairshare, Score, Tree, ratio};

/// One of those that compete under an account.
#[derive(Clone, Copy)]
pub struct Sibling {
    assoc: u32,
    is_user: bool,
    /// Its part of the shares, if its level FS depends on its usage.
    level_shares: Option<f64>,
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
        Self { assoc, is_user, level_shares, level_fs }
    }

    fn level_fs(self, level_usage: f64) -> f64 {
        self.level_shares.map_or(self.level_fs, |shares| shares / level_usage)
    }
}

impl Fairshare {
    pub(super) fn rank_users(&mut self) {
        self.usage_when_ranked.clone_from(&self.usage);
        for (siblings, account_usage) in self.ranked.iter_mut().zip(&self.usage) {
            sort(siblings, &self.usage, *account_usage);
        }
        let (scores, factors) = (&mut self.scores[..], &self.factors[..]);
        let (mut place, mut ranked) = (0, 0);
        // Each level holds the siblings still to visit, and the level FS of the one before them.
        let mut path: SmallVec<(&[Sibling], f64), 8> =
            SmallVec::inline([(&self.ranked[0][..], -1.0)]);
        while let Some((mut siblings, mut before)) = path.pop() {
            while let Some(sibling) = siblings.split_off_first() {
                let tied = std::mem::replace(&mut before, sibling.level_fs) == sibling.level_fs;
                if sibling.is_user {
                    place = if tied { place } else { ranked };
                    scores[sibling.assoc as usize].factor = factors[place];
                    ranked += 1;
                } else {
                    path.push((siblings, before));
                    siblings = &self.ranked[sibling.assoc as usize];
                    // Tied accounts are not merged, whatever the manual says: the first child gets the tie.
                    before = siblings.first().filter(|_| tied).map_or(-1.0, |first| first.level_fs);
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

#[inline]
fn sort(siblings: &mut [Sibling], usage: &[f64], account_usage: f64) {
    let (mut before, mut descends) = (f64::INFINITY, true);
    for sibling in siblings.iter_mut() {
        sibling.level_fs = sibling.level_fs(ratio(usage[sibling.assoc as usize], account_usage));
        descends &= sibling.level_fs < std::mem::replace(&mut before, sibling.level_fs);
    }
    if !descends {
        // The bits of a number that is not negative sort as the number does. Users come first on a tie.
        siblings.sort_by_key(|it| (Reverse(it.level_fs.to_bits()), !it.is_user, it.assoc));
    }
}
