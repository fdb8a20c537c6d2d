//! Fair Tree: a user's factor is a rank, found by visiting the least served sibling first.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Fairshare, Tree, part_of, ratio};

impl Fairshare {
    pub(super) fn rank_users(&mut self, tree: &Tree) {
        self.scores[Tree::ROOT as usize].effective_usage = 1.0;
        for &account in &tree.accounts_top_down {
            self.sort_children(tree, account);
        }
        let user_count = (tree.assocs.len() - tree.account_count()) as f64;
        let (mut unranked, mut factor) = (user_count, 1.0);
        // Each level holds the siblings still to visit, and the level FS of the one before them.
        let mut path: SmallVec<(&[u32], f64), 8> = SmallVec::inline([(&self.ranked[0][..], -1.0)]);
        while let Some((mut siblings, mut before)) = path.pop() {
            while let Some(&assoc) = siblings.split_off_first() {
                let score = &mut self.scores[assoc as usize];
                let tied = std::mem::replace(&mut before, score.level_fs) == score.level_fs;
                if tree.is_user(assoc) {
                    factor = if tied { factor } else { unranked / user_count };
                    score.factor = factor;
                    unranked -= 1.0;
                } else {
                    path.push((siblings, before));
                    siblings = &self.ranked[assoc as usize];
                    // Tied accounts are not merged, whatever the manual says: the first child gets the tie.
                    let first = siblings.first().filter(|_| tied);
                    before = first.map_or(-1.0, |&first| self.scores[first as usize].level_fs);
                }
            }
        }
    }

    fn sort_children(&mut self, tree: &Tree, account: u32) {
        let (usage, scores) = (&self.usage[..], &mut self.scores[..]);
        let (all_usage, account_usage) = (usage[Tree::ROOT as usize], usage[account as usize]);
        let children = &mut self.ranked[account as usize];
        let (mut before, mut descends) = (f64::NAN, true);
        for &child in children.iter() {
            let (assoc, score) = (tree.assoc(child), &mut scores[child as usize]);
            score.norm_usage = part_of(usage[child as usize], all_usage);
            score.effective_usage = ratio(usage[child as usize], account_usage);
            score.level_fs = match assoc.shares {
                Some(1..) => assoc.level_shares / score.effective_usage,
                Some(0) => 0.0,
                None if tree.is_user(child) => f64::INFINITY,
                // Such an account has no children here. It sorts just after the infinite ones.
                None => f64::MAX,
            };
            descends &= !(before <= score.level_fs);
            before = score.level_fs;
        }
        // The bits of a number that is not negative sort as the number does. Users come first on a tie.
        let key = |&child: &u32| {
            (Reverse(scores[child as usize].level_fs.to_bits()), !tree.is_user(child), child)
        };
        if !descends {
            children.sort_by_key(key);
        }
    }

    /// An account's children in the order in which Fair Tree last visited them.
    pub fn ranked_children(&self, account: u32) -> &[u32] {
        &self.ranked[account as usize]
    }
}
