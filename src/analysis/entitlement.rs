//! Shares, water-filled down the account tree over what each account asked for.

use rustc_hash::FxHashSet;

use super::ledger::Ledger;
use super::tree::ROOT_INDEX;
use crate::scenario::Shares;

/// Who competes with whom. The users of one account count as one claimant.
pub(super) struct Contest<'a> {
    ledger: &'a Ledger<'a>,
    /// For each account, the claimants on what it is given.
    levels: Vec<Vec<Claimant>>,
}

#[derive(Clone)]
struct Claimant {
    account: usize,
    /// The account's own users, and not the account with all below it.
    is_users: bool,
    shares: f64,
}

impl<'a> Contest<'a> {
    pub fn new(ledger: &'a Ledger<'a>) -> Self {
        let (tree, accounts) = (&ledger.tree, &ledger.scenario.accounts);
        let mut submitters = FxHashSet::default();
        for (owner, &account) in ledger.run.workload.owners.iter().zip(&tree.account_of_owner) {
            if !tree.children[account].is_empty() {
                submitters.insert((account, owner.user.as_str()));
            }
        }
        // The children of a `Fairshare=parent` account compete at the level above it.
        let is_level = |&account: &usize| accounts[account].association.shares != Shares::Parent;
        let level_of = |account| tree.upwards(account).find(is_level).unwrap_or(ROOT_INDEX);
        let count = |shares| if let Shares::Count(count) = shares { count.into() } else { 1.0 };
        let mut levels = vec![Vec::new(); accounts.len()];
        for &account in &tree.top_down {
            if let Some(parent) = tree.parents[account].filter(|_| is_level(&account)) {
                let shares = count(accounts[account].association.shares);
                levels[level_of(parent)].push(Claimant { account, is_users: false, shares });
            }
            // Users who never submit, such as root, would take a slice of every target.
            let is_leaf = tree.children[account].is_empty();
            let users = accounts[account].users.iter();
            let shares = users
                .filter(|user| is_leaf || submitters.contains(&(account, user.name.as_str())))
                .map(|user| count(user.association.shares))
                .sum();
            levels[level_of(account)].push(Claimant { account, is_users: true, shares });
        }
        Self { ledger, levels }
    }

    /// What each account's own users would get if everyone always had work waiting.
    pub fn targets(&self) -> Vec<f64> {
        let tree = &self.ledger.tree;
        let mut asked: Vec<f64> = tree.children.iter().map(|all| all.is_empty().into()).collect();
        for &account in &tree.account_of_owner {
            asked[account] = 1.0;
        }
        self.divide(1.0, &asked)
    }

    /// Splits `total` among the accounts' own users, none getting more than they asked for.
    pub fn divide(&self, total: f64, asked: &[f64]) -> Vec<f64> {
        let tree = &self.ledger.tree;
        let asked_below = tree.roll_up(asked.to_vec());
        let (mut given, mut given_below) = (vec![0.0; asked.len()], vec![0.0; asked.len()]);
        given_below[ROOT_INDEX] = total;
        for &level in &tree.top_down {
            let claim = |claimant: &Claimant| Claim {
                shares: claimant.shares,
                asked: if claimant.is_users { asked } else { &asked_below }[claimant.account],
            };
            let claims: Vec<_> = self.levels[level].iter().map(claim).collect();
            let amounts = water_fill(given_below[level], &claims);
            for (claimant, amount) in self.levels[level].iter().zip(amounts) {
                let table = if claimant.is_users { &mut given } else { &mut given_below };
                table[claimant.account] = amount;
            }
        }
        given
    }
}

struct Claim {
    shares: f64,
    asked: f64,
}

/// What one leaves goes to the rest by their shares. Those with no shares split what all leave.
fn water_fill(mut left: f64, claims: &[Claim]) -> Vec<f64> {
    let mut given = vec![0.0; claims.len()];
    for has_shares in [true, false] {
        let weight = |index: usize| if has_shares { claims[index].shares } else { 1.0 };
        // The bits of floats that are not negative sort as the floats do.
        let mut least_thirsty_first: Vec<(u64, usize)> = (0..claims.len())
            .filter(|&index| (claims[index].shares > 0.0) == has_shares)
            .map(|index| ((claims[index].asked / weight(index)).to_bits(), index))
            .collect();
        least_thirsty_first.sort_unstable();
        let mut weight_left: f64 = least_thirsty_first.iter().map(|&(_, at)| weight(at)).sum();
        for (_, index) in least_thirsty_first {
            given[index] = claims[index].asked.min(left * weight(index) / weight_left);
            left = (left - given[index]).max(0.0);
            weight_left -= weight(index);
        }
    }
    given
}
