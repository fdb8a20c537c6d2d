//! Replaces people's names in whatever leaves the page.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::scenario::{Happening, ROOT, Scenario, presets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hide {
    Nothing,
    /// Also each account that has a user's name.
    #[default]
    Users,
    UsersAndAccounts,
}

/// A copy that gives the same figures. Pseudonyms keep the order of the names that they replace.
pub fn apply(scenario: &Scenario, hide: Hide) -> Scenario {
    let mut copy = scenario.clone();
    if hide == Hide::Nothing {
        return copy;
    }
    let (mut users, mut accounts) = (BTreeSet::new(), BTreeSet::new());
    for_each_name(&mut copy, &mut |name| _ = users.insert(name.clone()), &mut |name| {
        accounts.insert(name.clone());
    });
    if hide == Hide::Users {
        if scenario.trace.is_none() && users.iter().all(is_invented(scenario)) {
            return copy;
        }
        let people: BTreeSet<String> = users.iter().map(|name| name.to_lowercase()).collect();
        accounts.retain(|name| {
            people.contains(name)
                || name.split(['-', '_']).any(|part| people.contains(part) && part != ROOT)
        });
    } else if let Some(source) = &mut copy.trace {
        source.file = "jobs.txt".to_owned();
    }
    let kept = scenario.accounts.iter().map(|account| &account.name);
    let kept: BTreeSet<&String> = kept.filter(|name| !accounts.contains(*name)).collect();
    let (users, accounts) =
        (numbered(users, "user", &BTreeSet::new()), numbered(accounts, "account", &kept));
    let rename = |table: &BTreeMap<String, String>, name: &mut String| {
        if let Some(pseudonym) = table.get(name) {
            name.clone_from(pseudonym);
        }
    };
    for_each_name(&mut copy, &mut |name| rename(&users, name), &mut |name| rename(&accounts, name));
    copy
}

/// Whether a user is one that a preset or the demand made up.
fn is_invented(scenario: &Scenario) -> impl Fn(&String) -> bool {
    let is_preset = presets::names().any(|name| name == scenario.preset);
    move |name| {
        let number = name.rsplit_once("-u").map(|(_, number)| number);
        name == ROOT || (is_preset && number.is_some_and(|number| number.parse::<u32>().is_ok()))
    }
}

fn numbered(
    mut names: BTreeSet<String>,
    stem: &str,
    taken: &BTreeSet<&String>,
) -> BTreeMap<String, String> {
    names.retain(|name| name != ROOT && !name.is_empty());
    let width = (names.len() + taken.len()).to_string().len().max(2);
    let pseudonyms = (1..).map(|number| format!("{stem}-{number:0width$}"));
    names.into_iter().zip(pseudonyms.filter(|name| !taken.contains(name))).collect()
}

/// Visits every place where a scenario names a user or an account.
pub fn for_each_name(
    scenario: &mut Scenario,
    user: &mut dyn FnMut(&mut String),
    account: &mut dyn FnMut(&mut String),
) {
    for own in &mut scenario.accounts {
        account(&mut own.name);
        account(&mut own.parent);
        own.users.iter_mut().for_each(|member| user(&mut member.name));
        let appetites =
            own.demand.iter_mut().chain(own.tier.as_mut().map(|tier| &mut tier.project));
        appetites.filter_map(|it| it.like.as_mut()).for_each(|like| account(&mut like.account));
    }
    for partition in &mut scenario.partitions {
        partition
            .allow_accounts
            .iter_mut()
            .chain(&mut partition.deny_accounts)
            .for_each(&mut *account);
    }
    for event in &mut scenario.demand.events {
        match &mut event.what {
            Happening::Rush { account: name, .. }
            | Happening::Idle { account: name }
            | Happening::Flood { account: name, .. } => account(name),
            Happening::Outage { .. } => {}
        }
    }
    for (its_account, its_user) in scenario.trace.iter_mut().flat_map(|source| &mut source.owners) {
        account(its_account);
        user(its_user);
    }
}
