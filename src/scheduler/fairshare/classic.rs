//! The classic and depth-oblivious algorithms: the factor halves for each share's worth of usage.

use super::{Fairshare, Score, Tree};
use crate::scenario::Algorithm;

impl Fairshare {
    pub(super) fn score_accounts(&mut self, tree: &Tree) {
        if self.algorithm == Algorithm::DepthOblivious {
            self.add_up_levels(tree);
        }
        tree.accounts_top_down.iter().for_each(|&account| self.refresh_score(tree, account));
        self.scores[tree.account_count()..].iter_mut().for_each(|user| user.stale = true);
    }

    /// Afresh, so that rounding does not build up.
    fn add_up_levels(&mut self, tree: &Tree) {
        self.level_usage.fill(0.0);
        for (assoc, score) in tree.assocs.iter().zip(&self.scores).skip(1) {
            if assoc.shares.is_some() {
                self.level_usage[assoc.share_parent as usize] += score.norm_usage;
            }
        }
    }

    pub(super) fn refresh_score(&mut self, tree: &Tree, index: u32) {
        let (assoc, score) = (tree.assoc(index), self.classic_score(tree, index));
        let before = std::mem::replace(&mut self.scores[index as usize], score);
        if index != Tree::ROOT && assoc.shares.is_some() {
            self.level_usage[assoc.share_parent as usize] += score.norm_usage - before.norm_usage;
        }
    }

    pub(super) fn classic_score(&self, tree: &Tree, index: u32) -> Score {
        let assoc = tree.assoc(index);
        let norm_usage = self.norm_usage(index);
        let above = self.scores[assoc.share_parent as usize];
        if assoc.shares.is_none() {
            return Score { norm_usage, ..above };
        }
        let effective_usage = if index == Tree::ROOT {
            1.0
        } else if assoc.share_parent == Tree::ROOT {
            norm_usage
        } else if self.algorithm == Algorithm::DepthOblivious {
            self.depth_oblivious_usage(tree, index, norm_usage)
        } else if !assoc.level_has_shares {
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

    fn depth_oblivious_usage(&self, tree: &Tree, index: u32, norm_usage: f64) -> f64 {
        let assoc = tree.assoc(index);
        let parent_shares = tree.assoc(assoc.share_parent).norm_shares;
        let parent_usage = self.scores[assoc.share_parent as usize].effective_usage;
        if [assoc.norm_shares, norm_usage, parent_shares, parent_usage].contains(&0.0) {
            return norm_usage;
        }
        // Slurm adds up each sibling's usage as it was last worked out, not as it is now.
        let others =
            self.level_usage[assoc.share_parent as usize] - self.scores[index as usize].norm_usage;
        let level_usage = norm_usage + others.max(0.0);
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
