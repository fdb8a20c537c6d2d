//! Checks the account tree, the QOS and their limits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Names, Problems};
use crate::scenario::{Association, Limit, LimitValue, Limits, ROOT, Scenario, Shares};

/// Far deeper than any site's tree, and shallow enough to walk by recursion.
const MAX_DEPTH: usize = 64;

pub(super) fn check(scenario: &Scenario, problems: &mut Problems) {
    check_tree(scenario, problems);
    check_tiers(scenario, problems);
    let (qos, partitions) = (Names::qos(scenario), Names::partitions(scenario));
    for account in &scenario.accounts {
        let path = format!("accounts.{}", account.name);
        check_association(&path, &account.association, &qos, problems);
        let mut seen = FxHashSet::default();
        for user in &account.users {
            problems.name(format_args!("{path}.users"), &user.name);
            let path = format!("{path}.users.{}", user.name);
            problems.require(seen.insert((&user.name, &user.partition)), &path, "is listed twice");
            problems.known(format_args!("{path}.Partition"), &user.partition, &partitions);
            check_association(&path, &user.association, &qos, problems);
        }
    }
    problems.require(!scenario.qos.is_empty(), "qos", "there must be a QOS, such as \"normal\"");
    problems.unique_names("qos", scenario.qos.iter().map(|qos| &qos.name));
    for own in &scenario.qos {
        let path = format!("qos.{}", own.name);
        problems.known(format_args!("{path}.Preempt"), &own.preempt, &qos);
        let factor = own.limit_factor.unwrap_or(1.0);
        problems.within(format_args!("{path}.LimitFactor"), factor, 0.0, 1e6);
        check_limits(&path, &own.limits, Holder::Qos, problems);
    }
}

fn check_tree(scenario: &Scenario, problems: &mut Problems) {
    let accounts = &scenario.accounts;
    problems.unique_names("accounts", accounts.iter().map(|account| &account.name));
    let Some(root) = accounts.first().filter(|first| first.name == ROOT && first.parent.is_empty())
    else {
        return problems.add("accounts", "the first account must be \"root\", with no parent");
    };
    let has_shares = root.association.shares != Shares::Parent;
    problems.require(has_shares, "accounts.root.Fairshare", "the root has no parent to follow");
    let mut depths = FxHashMap::default();
    for account in scenario.subtree(ROOT) {
        depths.insert(&account.name, depths.get(&account.parent).map_or(0, |depth| depth + 1));
    }
    let is_shallow = depths.values().all(|depth: &usize| *depth <= MAX_DEPTH);
    problems.require(is_shallow, "accounts", "the tree is more than 64 accounts deep");
    let known = Names::accounts(scenario);
    for account in accounts.iter().filter(|account| !depths.contains_key(&account.name)) {
        let field = format_args!("accounts.{}.parent", account.name);
        if account.parent.is_empty() {
            problems.add(field, "is missing; a member's parent is \"root\"");
        } else if known.names.contains(&account.parent) {
            problems.add(field, "does not lead to the root: the parents form a loop or break off");
        } else {
            problems.known(field, [&account.parent], &known);
        }
    }
}

fn check_tiers(scenario: &Scenario, problems: &mut Problems) {
    if scenario.tiers().next().is_none() {
        return;
    }
    for account in &scenario.accounts {
        let field = format_args!("accounts.{}.tier", account.name);
        let is_placed = account.tier.is_some() == account.is_member();
        problems.require(is_placed, field, "either every member is a tier, or no account is");
        if let Some(tier) = &account.tier {
            problems.within(format_args!("{field}.weight"), tier.weight, 0.0, 1e12);
            let message = "only a preset can count its projects; list them as accounts";
            problems.require(tier.projects == 0, format_args!("{field}.projects"), message);
        }
    }
    for (index, shares) in scenario.tier_shares(scenario.tiers_are_flat()) {
        let account = &scenario.accounts[index];
        if account.association.shares != shares {
            let wanted = match shares {
                Shares::Count(count) => count.to_string(),
                Shares::Parent => "\"parent\"".into(),
            };
            let message = format!("the tiers' weights make it {wanted}");
            problems.add(format_args!("accounts.{}.Fairshare", account.name), message);
        }
    }
}

fn check_association(path: &str, association: &Association, qos: &Names, problems: &mut Problems) {
    problems.known(format_args!("{path}.QOS"), association.qos.iter().flatten(), qos);
    problems.known(format_args!("{path}.DefaultQOS"), &association.default_qos, qos);
    problems.within(format_args!("{path}.RawUsage"), association.raw_usage, 0.0, 1e20);
    check_limits(path, &association.limits, Holder::Association, problems);
}

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Association,
    Qos,
}

fn check_limits(path: &str, limits: &Limits, holder: Holder, problems: &mut Problems) {
    use Limit::*;
    for (limit, value) in limits {
        let field = format_args!("{path}.limits.{limit:?}");
        match limit {
            MaxJobs | MaxSubmitJobs | MaxJobsAccrue => {
                let message = "belongs to an account or a user, not to a QOS";
                problems.require(holder == Holder::Association, field, message);
            }
            MaxSubmitPU | MaxSubmitPA | MaxJobsPA | MaxJobsPU | MinTRES | MaxTRESPA | MaxTRESPU
            | MaxJobsAccruePA | MaxJobsAccruePU => {
                let message = "belongs to a QOS, not to an account or a user";
                problems.require(holder == Holder::Qos, field, message);
            }
            _ => {}
        }
        match (value, limit.is_per_tres()) {
            (LimitValue::Count(_), true) => {
                problems.add(field, "must name its resources, as in { \"gres/gpu\" = 96 }");
            }
            (LimitValue::PerTres(_), false) => problems.add(field, "must be a whole number"),
            (LimitValue::Count(count), false) => {
                problems.within(field, *count as f64, 0.0, u32::MAX.into());
            }
            (LimitValue::PerTres(counts), true) => {
                let largest = counts.values().max().map_or(0.0, |count| *count as f64);
                problems.within(field, largest, 0.0, 9e15);
            }
        }
    }
}
