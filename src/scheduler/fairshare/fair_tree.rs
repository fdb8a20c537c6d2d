//! Fair Tree: a user's factor is a rank, found by visiting the least served sibling first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Fairshare, Tree, ratio};

impl Fairshare {
    pub(super) fn rank_users(&mut self, tree: &Tree) {
        self.scores[Tree::ROOT as usize].effective_usage = 1.0;
        for &account in &tree.accounts_top_down {
            self.sort_children(tree, account);
        }
        let user_count = (tree.assocs.len() - tree.account_count()) as f64;
        let (mut unranked, mut factor) = (user_count, 1.0);
        // Each level holds its siblings, how many were visited, and whether its account was tied.
        let mut path: SmallVec<(&[u32], usize, bool), 8> =
            SmallVec::inline([(&self.ranked[0][..], 0, false)]);
        while let Some((siblings, visited, account_tied)) = path.last_mut() {
            let Some(&assoc) = siblings.get(*visited) else {
                path.pop();
                continue;
            };
            let level_fs = |assoc: u32| self.scores[assoc as usize].level_fs;
            // Tied accounts are not merged, whatever the manual says: the tie goes to the first child.
            let tied = match visited.checked_sub(1) {
                Some(before) => level_fs(siblings[before]) == level_fs(assoc),
                None => *account_tied,
            };
            *visited += 1;
            if tree.is_user(assoc) {
                if !tied {
                    factor = unranked / user_count;
                }
                self.scores[assoc as usize].factor = factor;
                unranked -= 1.0;
            } else {
                path.push((&self.ranked[assoc as usize], 0, tied));
            }
        }
    }

    fn sort_children(&mut self, tree: &Tree, account: u32) {
        for &child in &tree.siblings_under[account as usize] {
            let assoc = tree.assoc(child);
            let norm_usage = self.norm_usage(child);
            let level_usage = ratio(self.usage[child as usize], self.usage[account as usize]);
            let score = &mut self.scores[child as usize];
            (score.norm_usage, score.effective_usage) = (norm_usage, level_usage);
            score.level_fs = match assoc.shares {
                None if tree.is_user(child) => f64::INFINITY,
                // Such an account has no children here. It sorts just after the infinite ones.
                None => f64::MAX,
                Some(0) => 0.0,
                Some(_) => assoc.level_shares / level_usage,
            };
        }
        // The bits of a number that is not negative sort as the number does. Users come first on a tie.
        let key = |&child: &u32| {
            (Reverse(self.scores[child as usize].level_fs.to_bits()), !tree.is_user(child), child)
        };
        let children = &mut self.ranked[account as usize];
        if !children.is_sorted_by_key(key) {
            children.sort_by_key(key);
        }
    }

    /// An account's children in the order in which Fair Tree last visited them.
    pub fn ranked_children(&self, account: u32) -> &[u32] {
        &self.ranked[account as usize]
    }
}
