//! Decayed usage, and the fairshare factors that follow from it.

mod classic;
mod fair_tree;

use std::sync::Arc;

use fair_tree::Sibling;
use serde::Serialize;

use super::Mode;
use super::model::{Model, Tree};
use crate::scenario::{Algorithm, HOUR, Time};

#[derive(Clone)]
pub struct Fairshare {
    /// In billing-seconds, for each association.
    usage: Vec<f64>,
    scores: Vec<Score>,
    /// Fair Tree's order of each account's children. Last tick's is nearly right, so it is kept.
    ranked: Vec<Vec<Sibling>>,
    /// For an account of users alone, where their places began. While their order stands and they
    /// begin there again, their factors stand too.
    first_places: Vec<Option<usize>>,
    usage_when_ranked: Vec<f64>,
    /// For each account, the sum of the `norm_usage` last worked out for those that compete under it.
    level_usage: Vec<f64>,
    algorithm: Algorithm,
    dampening: f64,
    /// The logarithm of what a second leaves of any usage.
    log_decay: f64,
    /// For each number of seconds up to PriorityCalcPeriod, or up to an hour.
    decays: Arc<[f64]>,
    /// Fair Tree's factor for each place, from the first.
    factors: Arc<[f64]>,
}

/// The columns of `sshare -l` that are worked out from usage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub norm_usage: f64,
    pub effective_usage: f64,
    /// Under Fair Tree, for users alone.
    pub factor: f64,
    /// Under Fair Tree alone.
    pub level_fs: f64,
    /// Classic and depth-oblivious work out a user's score when it is first needed after a tick.
    #[serde(skip)]
    stale: bool,
}

impl Fairshare {
    pub fn new(model: &Model) -> Self {
        let (settings, tree) = (&model.scenario.priority, &model.tree);
        // Slurm writes 0.693, not ln 2.
        let log_decay = match settings.half_life.seconds() {
            0 => 0.0,
            half_life => libm::log1p(-0.693 / half_life as f64),
        };
        let period = settings.calc_period.rounded_up_to_minutes().seconds();
        let users = tree.assocs.len() - tree.account_count();
        Self {
            usage: vec![0.0; tree.assocs.len()],
            scores: vec![Score::default(); tree.assocs.len()],
            ranked: (tree.siblings_under.iter())
                .map(|siblings| siblings.iter().map(|&assoc| Sibling::new(tree, assoc)).collect())
                .collect(),
            first_places: vec![None; tree.account_count()],
            usage_when_ranked: vec![0.0; tree.assocs.len()],
            level_usage: vec![0.0; tree.account_count()],
            algorithm: settings.algorithm,
            dampening: settings.dampening.max(1).into(),
            log_decay,
            decays: (0..=period.min(HOUR)).map(|seconds| decay(log_decay, seconds)).collect(),
            factors: (0..users).map(|place| (users - place) as f64 / users as f64).collect(),
        }
    }

    pub fn usage(&self) -> &[f64] {
        &self.usage
    }

    /// What is left of one unit of usage after this long.
    #[inline]
    pub fn decay_over(&self, seconds: Time) -> f64 {
        let known = usize::try_from(seconds).ok().and_then(|seconds| self.decays.get(seconds));
        known.copied().unwrap_or_else(|| decay(self.log_decay, seconds))
    }

    pub fn scale_usage(&mut self, by: f64) {
        self.usage.iter_mut().for_each(|usage| *usage *= by);
    }

    /// Takes over the usage of the same tree under another policy.
    pub fn inherit_usage(&mut self, earlier: &Self) {
        self.usage.clone_from(&earlier.usage);
        self.note_all_usage();
    }

    /// For usage that was not built up here: depth-oblivious takes it as seen already, as it would
    /// be on a cluster that has been running.
    pub fn note_all_usage(&mut self) {
        for assoc in 0..self.usage.len() {
            self.scores[assoc].norm_usage = self.norm_usage(assoc as u32);
        }
    }

    #[inline(always)]
    pub fn charge(&mut self, tree: &Tree, mut assoc: u32, billing_seconds: f64) {
        let usage = &mut self.usage[..];
        while assoc != Tree::ROOT {
            usage[assoc as usize] += billing_seconds;
            assoc = tree.assoc(assoc).parent;
        }
        usage[Tree::ROOT as usize] += billing_seconds;
    }

    /// Whether a user's score depends on the moment within a tick at which it is first needed.
    pub fn scores_users_on_demand(&self) -> bool {
        self.algorithm != Algorithm::FairTree
    }

    /// The part of a tick that comes before decay and charges.
    pub fn before_charges(&mut self, tree: &Tree) {
        if self.scores_users_on_demand() {
            self.score_accounts(tree);
        }
    }

    pub fn after_charges(&mut self, mode: Mode) {
        if !self.scores_users_on_demand() {
            self.rank_users(mode);
        }
    }

    /// A user's factor, which stays as it is until the next tick.
    #[inline]
    pub fn factor(&mut self, tree: &Tree, leaf: u32) -> f64 {
        if self.scores[leaf as usize].stale {
            self.refresh_score(tree, leaf);
        }
        self.scores[leaf as usize].factor
    }

    /// The score as it would be given now. Looking changes nothing.
    pub fn peek(&self, tree: &Tree, assoc: u32) -> Score {
        match self.scores[assoc as usize] {
            _ if self.algorithm == Algorithm::FairTree => self.fair_tree_score(tree, assoc),
            score if score.stale => self.classic_score(tree, assoc),
            score => score,
        }
    }

    /// That score's factor, for less work.
    #[inline]
    pub fn peek_factor(&self, tree: &Tree, leaf: u32) -> f64 {
        let score = &self.scores[leaf as usize];
        if score.stale { self.classic_score(tree, leaf).factor } else { score.factor }
    }

    fn norm_usage(&self, assoc: u32) -> f64 {
        ratio(self.usage[assoc as usize], self.usage[Tree::ROOT as usize]).min(1.0)
    }
}

fn decay(log_decay: f64, seconds: Time) -> f64 {
    libm::exp(log_decay * seconds as f64)
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
