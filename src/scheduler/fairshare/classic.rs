//! The classic and depth-oblivious algorithms: the factor halves for each share's worth of usage.

use super::{Fairshare, Score, Tree};
use crate::scenario::Algorithm;

impl Fairshare {
    pub(super) fn score_accounts(&mut self, tree: &Tree) {
        for &account in &tree.accounts_top_down {
            self.scores[account as usize] = self.classic_score(tree, account);
        }
        self.scores[tree.account_count()..].iter_mut().for_each(|user| user.stale = true);
    }

    pub(super) fn classic_score(&self, tree: &Tree, index: u32) -> Score {
        let assoc = tree.assoc(index);
        let norm_usage = self.norm_usage(index);
        let above = self.scores[assoc.share_parent as usize];
        let effective_usage = if index == Tree::ROOT {
            1.0
        } else if assoc.shares.is_none() {
            above.effective_usage
        } else if assoc.share_parent == Tree::ROOT {
            norm_usage
        } else if self.algorithm == Algorithm::DepthOblivious {
            self.depth_oblivious_usage(tree, index, norm_usage)
        } else if assoc.level_shares == 0.0 && self.level_has_no_shares(tree, assoc.share_parent) {
            above.effective_usage
        } else {
            norm_usage + (above.effective_usage - norm_usage) * assoc.level_shares
        };
        let factor = if assoc.norm_shares > 0.0 {
            libm::exp2(-effective_usage / assoc.norm_shares / self.dampening)
        } else {
            0.0
        };
        Score { norm_usage, effective_usage, factor, ..Score::default() }
    }

    fn level_has_no_shares(&self, tree: &Tree, account: u32) -> bool {
        let siblings = &tree.siblings_under[account as usize];
        siblings.iter().all(|&sibling| tree.assoc(sibling).level_shares == 0.0)
    }

    fn depth_oblivious_usage(&self, tree: &Tree, index: u32, norm_usage: f64) -> f64 {
        let assoc = tree.assoc(index);
        let parent_shares = tree.assoc(assoc.share_parent).norm_shares;
        let parent_usage = self.scores[assoc.share_parent as usize].effective_usage;
        if [assoc.norm_shares, norm_usage, parent_shares, parent_usage].contains(&0.0) {
            return norm_usage;
        }
        // Slurm adds up each sibling's usage as it was last worked out, not as it is now.
        let level_usage: f64 = (tree.siblings_under[assoc.share_parent as usize].iter())
            .filter(|&&sibling| tree.assoc(sibling).shares.is_some())
            .map(|&sibling| {
                if sibling == index { norm_usage } else { self.scores[sibling as usize].norm_usage }
            })
            .sum();
        let parent_ratio = parent_usage / parent_shares;
        let local_ratio = (norm_usage / assoc.norm_shares) / (level_usage / parent_shares);
        let log_parent = libm::log(parent_ratio);
        let exponent = if log_parent * libm::log(local_ratio) >= 0.0 {
            1.0
        } else {
            1.0 / (1.0 + 25.0 * log_parent * log_parent)
        };
        assoc.norm_shares * parent_ratio * libm::pow(local_ratio, exponent)
    }
}
