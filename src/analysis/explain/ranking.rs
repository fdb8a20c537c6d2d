//! The account tree at one moment, and why one user's factor is above another's.

use serde::{Deserialize, Serialize};

use crate::analysis::words::percent;
use crate::scenario::{Algorithm, Time};
use crate::scheduler::{Scheduler, Share};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub time: Time,
    pub algorithm: Algorithm,
    pub dampening: u32,
    /// Depth first from the root, the best placed sibling first. Under Fair Tree this is the walk.
    pub standings: Vec<Standing>,
}

/// An account or a user among those that it competes with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    /// Index into the scenario's accounts: itself, or the user's.
    pub account: u32,
    pub is_user: bool,
    /// Index of the standing that it competes under; the root's is its own.
    pub parent: u32,
    pub depth: u32,
    /// Whether its shares are set to `parent`.
    pub inherits: bool,
    pub norm_shares: f64,
    pub norm_usage: f64,
    pub effective_usage: f64,
    /// `None` is infinite.
    pub level_fs: Option<f64>,
    pub factor: f64,
}

/// A sentence, and the standings that it speaks of.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub text: String,
    pub about: Vec<usize>,
}

#[inline(never)]
pub fn ranking(scheduler: &Scheduler) -> Ranking {
    let (scenario, shares) = (scheduler.scenario(), scheduler.shares());
    let algorithm = scenario.priority.algorithm;
    let order = |share: &Share| match algorithm {
        Algorithm::FairTree => share.place.into(),
        // The bits of a number that is not negative sort as the number does.
        _ => u64::MAX - share.score.factor.to_bits(),
    };
    let mut under = vec![Vec::<(u64, usize)>::new(); scenario.accounts.len()];
    for (row, share) in shares.iter().enumerate().skip(1) {
        // The children of an account that is set to `parent` compete in its place.
        if share.user.is_some() || share.raw_shares.is_some() {
            under[share.share_parent as usize].push((order(share), row));
        }
    }
    let (mut standings, mut to_visit) = (Vec::new(), vec![(0, 0, 0)]);
    while let Some((row, parent, depth)) = to_visit.pop() {
        let share: &Share = &shares[row];
        let account = &scenario.accounts[share.account as usize];
        if share.user.is_none() {
            let children = &mut under[share.account as usize];
            children.sort_unstable();
            let index = standings.len() as u32;
            to_visit.extend(children.iter().rev().map(|&(_, row)| (row, index, depth + 1)));
        }
        standings.push(Standing {
            name: share.user.map_or(&account.name, |it| &account.users[it as usize].name).clone(),
            account: share.account,
            is_user: share.user.is_some(),
            parent,
            depth,
            inherits: share.raw_shares.is_none(),
            norm_shares: share.norm_shares,
            norm_usage: share.score.norm_usage,
            effective_usage: share.score.effective_usage,
            level_fs: Some(share.score.level_fs).filter(|level_fs| level_fs.is_finite()),
            factor: share.score.factor,
        });
    }
    let dampening = scenario.priority.dampening.max(1);
    Ranking { time: scheduler.now(), algorithm, dampening, standings }
}

impl Standing {
    pub fn level_fs_text(&self) -> String {
        self.level_fs.map_or("∞".into(), |level_fs| format!("{level_fs:.3}"))
    }
}

impl Ranking {
    /// Indices of the users' standings.
    pub fn users(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.standings.len()).filter(|&index| self.standings[index].is_user)
    }

    /// From the root down to that standing.
    pub fn path(&self, mut index: usize) -> Vec<usize> {
        let mut path = vec![index];
        while index > 0 {
            index = self.standings[index].parent as usize;
            path.insert(0, index);
        }
        path
    }

    /// How two users, given by their standings, come by their factors.
    pub fn steps(&self, one: usize, other: usize) -> Vec<Step> {
        if one == other {
            return vec![Step { text: "Choose two different users.".into(), about: vec![one] }];
        }
        let pair = [one.min(other), one.max(other)];
        match self.algorithm {
            Algorithm::FairTree => self.walk(pair),
            _ => self.formula(pair),
        }
    }

    fn walk(&self, pair: [usize; 2]) -> Vec<Step> {
        let [first_path, second_path] = pair.map(|user| self.path(user));
        let shared = first_path.iter().zip(&second_path).take_while(|(a, b)| a == b).count();
        let enter = |&index: &usize| {
            let name = &self.standings[index].name;
            let text = match index {
                0 => "The walk starts at the root. At each level it visits the highest level FS \
                      first: share divided by usage, among siblings."
                    .into(),
                _ => format!("Both are in {name}, so its level FS cannot separate them."),
            };
            Step { text, about: vec![index] }
        };
        let mut steps: Vec<_> = first_path[..shared].iter().map(enter).collect();
        let rivals = [first_path[shared], second_path[shared]];
        steps.extend(rivals.map(|index| Step { text: self.level(index), about: vec![index] }));
        let [first, second] = rivals.map(|index| &self.standings[index]);
        let text = match (first.level_fs == second.level_fs, first.is_user && second.is_user) {
            (true, true) => format!("{} and {} tie, and share a rank.", first.name, second.name),
            (true, false) => format!(
                "They tie. Slurm visits {} first all the same, and the first user that it meets \
                 next shares the rank of the user before.",
                first.name
            ),
            (false, true) => format!("{} is visited before {}.", first.name, second.name),
            (false, false) => format!(
                "So the walk finishes {} before it comes to {}. Nothing lower in the tree can \
                 change that.",
                first.name, second.name
            ),
        };
        steps.push(Step { text, about: rivals.into() });
        let count = self.users().count();
        let [first, second] = pair.map(|index| {
            let Standing { name, factor, .. } = &self.standings[index];
            format!("{name} has {:.0} ÷ {count} = {factor:.3}", factor * count as f64)
        });
        let text = format!(
            "Users are ranked as they are met, from {count} down, and the factor is the rank \
             over {count}: {first}, and {second}."
        );
        steps.push(Step { text, about: pair.into() });
        steps
    }

    fn level(&self, index: usize) -> String {
        let own = &self.standings[index];
        if own.inherits {
            return format!("{} has its shares set to parent, so its level FS is ∞.", own.name);
        }
        format!(
            "{} has {} of the shares under {} and {} of the usage: level FS {}.",
            own.name,
            percent(own.norm_shares),
            self.standings[own.parent as usize].name,
            percent(own.effective_usage),
            own.level_fs_text()
        )
    }

    fn formula(&self, pair: [usize; 2]) -> Vec<Step> {
        let text = "This algorithm ranks nobody. Each factor comes from a formula, and halves as \
                    effective usage grows against the share.";
        let mut steps = vec![Step { text: text.into(), about: vec![0] }];
        let damped = if self.dampening > 1 { format!(" ÷ {}", self.dampening) } else { "".into() };
        for user in pair {
            for index in self.path(user).into_iter().skip(1) {
                if steps.iter().all(|step| step.about != [index]) {
                    steps.push(Step { text: self.effective_usage(index), about: vec![index] });
                }
            }
            let Standing { name, effective_usage, norm_shares, factor, .. } = &self.standings[user];
            let text = match norm_shares {
                0.0 => format!("{name} has no shares, so its factor is 0."),
                _ => format!(
                    "The factor of {name} is 2^(−{effective_usage:.5} ÷ {norm_shares:.5}{damped}) \
                     = {factor:.3}."
                ),
            };
            steps.push(Step { text, about: vec![user] });
        }
        steps
    }

    fn effective_usage(&self, index: usize) -> String {
        let own = &self.standings[index];
        let (name, above) = (&own.name, &self.standings[own.parent as usize].name);
        let [shares, used, effective] =
            [own.norm_shares, own.norm_usage, own.effective_usage].map(percent);
        let how = match self.algorithm {
            _ if own.inherits => format!("Set to parent, it takes the effective usage of {above}"),
            _ if own.parent == 0 => "At the top level that is its effective usage".into(),
            Algorithm::DepthOblivious => format!(
                "Its use against its siblings, scaled by how far {above} is from its own share, \
                 gives its effective usage"
            ),
            _ => format!(
                "Moving that toward the effective usage of {above}, by its part of the shares \
                 there, gives its own"
            ),
        };
        format!("{name} has {shares} of all shares and {used} of all usage. {how}: {effective}.")
    }
}
