//! Replaces people's names in whatever leaves the page.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::stand_ins::is_invented;
use crate::scenario::{ROOT, Scenario};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hide {
    Nothing,
    /// Also each account, and the trace's file, that has a user's name in its own.
    #[default]
    Users,
    UsersAndAccounts,
}

/// A copy that gives the same figures. Pseudonyms keep the order of the names that they replace.
pub fn apply(scenario: &Scenario, hide: Hide) -> Scenario {
    let mut copy = scenario.clone();
    apply_together(&mut [&mut copy], hide);
    copy
}

/// Numbering each scenario alone would give one pseudonym to two accounts as soon as a proposal
/// added a member.
pub fn apply_together(scenarios: &mut [&mut Scenario], hide: Hide) {
    let is_invented = |scenario: &&mut Scenario| {
        let mut accounts = scenario.accounts.iter();
        scenario.trace.is_none()
            && accounts.all(|account| {
                let mut users = account.users.iter();
                users.all(|user| user.name == ROOT || is_invented(&user.name, &account.name))
            })
    };
    if hide == Hide::Nothing || (hide == Hide::Users && scenarios.iter().all(is_invented)) {
        return;
    }
    let (mut users, mut accounts) = (BTreeSet::new(), BTreeSet::new());
    for scenario in &mut *scenarios {
        scenario.for_each_name(&mut |name| _ = users.insert(name.clone()), &mut |name| {
            accounts.insert(name.clone());
        });
    }
    users.remove(ROOT);
    let people: FxHashSet<String> = users.iter().map(|name| name.to_lowercase()).collect();
    let lengths: BTreeSet<usize> = people.iter().map(String::len).collect();
    let is_hidden = |name: &String| {
        hide == Hide::UsersAndAccounts || holds_any(&name.to_lowercase(), &people, &lengths)
    };
    let sources = scenarios.iter_mut().filter_map(|scenario| scenario.trace.as_mut());
    for source in sources.filter(|source| is_hidden(&source.file)) {
        source.file = "the job trace".to_owned();
    }
    let (hidden, kept): (BTreeSet<String>, _) =
        accounts.into_iter().partition(|name| name != ROOT && !name.is_empty() && is_hidden(name));
    let (users, accounts) =
        (numbered(users, "user", &BTreeSet::new()), numbered(hidden, "account", &kept));
    let rename = |table: &FxHashMap<String, String>, name: &mut String| {
        if let Some(pseudonym) = table.get(name) {
            name.clone_from(pseudonym);
        }
    };
    for scenario in scenarios {
        scenario.for_each_name(&mut |it| rename(&users, it), &mut |it| rename(&accounts, it));
    }
}

/// Which names were replaced when the scenario was saved.
pub fn hidden_in(scenario: &Scenario) -> Hide {
    let mut accounts = scenario.accounts.iter().filter(|account| account.name != ROOT);
    match of_users(scenario).is_empty() {
        true => Hide::Nothing,
        false if accounts.all(|account| is_pseudonym(&account.name)) => Hide::UsersAndAccounts,
        false => Hide::Users,
    }
}

/// Two scenarios that were saved apart number their users alike only if these are the same.
pub fn of_users(scenario: &Scenario) -> BTreeSet<&str> {
    let users = scenario.accounts.iter().flat_map(|account| &account.users);
    users.map(|user| user.name.as_str()).filter(|name| is_pseudonym(name)).collect()
}

/// As in `pi_j.smith` or `smithlab`. A very short name counts only as a word of its own.
fn holds_any(text: &str, names: &FxHashSet<String>, lengths: &BTreeSet<usize>) -> bool {
    const SHORTEST_IN_A_WORD: usize = 4;
    let holds = |start: usize, length: usize| {
        let end = start + length;
        let is_word = || {
            !text[..start].ends_with(char::is_alphanumeric)
                && !text[end..].starts_with(char::is_alphanumeric)
        };
        text.get(start..end).is_some_and(|part| names.contains(part))
            && (length >= SHORTEST_IN_A_WORD || is_word())
    };
    (0..text.len())
        .any(|start| lengths.range(1..=text.len() - start).any(|&length| holds(start, length)))
}

pub(super) fn is_pseudonym(name: &str) -> bool {
    let number = name.strip_prefix("user-").or(name.strip_prefix("account-"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn numbered(
    names: BTreeSet<String>,
    stem: &str,
    taken: &BTreeSet<String>,
) -> FxHashMap<String, String> {
    let width = (names.len() + taken.len()).to_string().len().max(2);
    let pseudonyms = (1..).map(|number| format!("{stem}-{number:0width$}"));
    names.into_iter().zip(pseudonyms.filter(|name| !taken.contains(name))).collect()
}
