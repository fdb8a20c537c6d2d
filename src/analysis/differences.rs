//! What differs between two scenarios, in words.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::words::list;
use crate::scenario::{Account, Group, Parameter, Scenario, Unit, Value};

/// How many settings are tried, to see which explains most of the rest.
const MOST_TRIED: usize = 16;
/// Nobody reads more; what is left is summed up by part.
const MOST_LISTED: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Such as "Half-life: 7 days to 1 day".
    pub text: String,
    /// What the setting does; empty where there is no one setting.
    pub help: String,
    /// The key and value that make this change, where one setting does.
    pub setting: Option<(String, String)>,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Difference {
    /// `None` if it cannot be made alone.
    pub fn applied_to(&self, scenario: &Scenario) -> Option<Scenario> {
        let (key, value) = self.setting.as_ref()?;
        let mut changed = scenario.clone();
        changed.set(key, value).ok()?;
        changed.validate().ok().map(|()| changed)
    }
}

/// As few as will do: a tier's new share is one change, although it moves the other tiers.
/// The seed and the length of the period are no part of a policy, and are left out.
pub fn differences(before: &Scenario, after: &Scenario) -> Vec<Difference> {
    let wanted = after.parameters();
    let original = differing(before, &wanted);
    let (mut reached, mut left, mut found) = (before.clone(), original.clone(), Vec::new());
    while !left.is_empty() && found.len() < MOST_LISTED {
        let (from, to) = left.remove(explains_most(&reached, &left, &wanted));
        let from = original.iter().find(|(each, _)| each.key == to.key).map_or(&from, |(p, _)| p);
        let difference = Difference {
            text: format!("{}: {} to {}", to.label, value_text(from), value_text(to)),
            help: to.help.into(),
            setting: Some((to.key.clone(), to.text.clone())),
        };
        found.push(difference);
        if reached.set(&to.key, &to.text).is_ok() && may_move_others(to) {
            let keys = found.iter().filter_map(|it| it.setting.as_ref()).map(|(key, _)| key);
            let done: FxHashSet<&String> = keys.collect();
            left = differing(&reached, &wanted);
            left.retain(|(_, to)| !done.contains(&to.key));
        }
    }
    found.extend(structure(&reached, after).map(|text| Difference {
        text,
        help: String::new(),
        setting: None,
    }));
    found
}

/// Each parameter as it is, with what it should be.
fn differing<'a>(scenario: &Scenario, wanted: &'a [Parameter]) -> Vec<(Parameter, &'a Parameter)> {
    let mut by_key = FxHashMap::default();
    for (index, parameter) in wanted.iter().enumerate() {
        by_key.insert(parameter.key.as_str(), index);
    }
    let pair = |own: Parameter| {
        let other = &wanted[*by_key.get(own.key.as_str())?];
        let is_span = own.group == Group::Period && ["Seed", "Days"].contains(&own.key.as_str());
        (own.text != other.text && other.value != Value::Mixed && !is_span).then_some((own, other))
    };
    scenario.parameters().into_iter().filter_map(pair).collect()
}

/// The place in `left` of the change after which the fewest are left; the first, among equals.
fn explains_most(
    scenario: &Scenario,
    left: &[(Parameter, &Parameter)],
    wanted: &[Parameter],
) -> usize {
    let left_after = |index: usize| {
        let (mut tried, to) = (scenario.clone(), left[index].1);
        tried.set(&to.key, &to.text).map_or(usize::MAX, |()| differing(&tried, wanted).len())
    };
    let worth_trying = (0..left.len()).filter(|&at| left.len() > 1 && may_move_others(left[at].1));
    let tried = worth_trying.take(MOST_TRIED).map(|index| (left_after(index), index));
    tried.chain([(left.len() - 1, 0)]).min().map_or(0, |(_, index)| index)
}

/// A setting of one account moves no other, unless the account is a tier.
fn may_move_others(parameter: &Parameter) -> bool {
    let of_accounts = [Group::Shares, Group::Ceilings, Group::Accounts, Group::Demand];
    parameter.subject.is_none()
        || parameter.unit == Unit::Percent
        || !of_accounts.contains(&parameter.group)
}

fn value_text(parameter: &Parameter) -> String {
    let unit = parameter.unit.name();
    let unit =
        if parameter.value == Value::Number(1.0) { unit.trim_end_matches('s') } else { unit };
    match (parameter.value, parameter.unit) {
        (Value::Number(number), Unit::Days | Unit::Hours | Unit::Minutes) => {
            format!("{} {unit}", (number * 1000.0).round() / 1000.0)
        }
        (Value::Number(_), Unit::Percent) => format!("{}%", parameter.text),
        (Value::Number(_), _) if !unit.is_empty() => format!("{} {unit}", parameter.text),
        _ => parameter.text.clone(),
    }
}

/// What no setting reaches.
fn structure(before: &Scenario, after: &Scenario) -> impl Iterator<Item = String> {
    let only_in = |one: &Scenario, other: &Scenario| -> Vec<String> {
        let known: FxHashSet<&str> = other.accounts.iter().map(|each| each.name.as_str()).collect();
        let names = one.accounts.iter().map(|account| &account.name);
        names.filter(|name| !known.contains(name.as_str())).cloned().collect()
    };
    let (added, removed) = (only_in(after, before), only_in(before, after));
    // Tiers' weights differ with the order of edits; the shares that follow from them do not.
    let kept = |scenario: &Scenario| -> Vec<Account> {
        let is_kept =
            |each: &&Account| !added.contains(&each.name) && !removed.contains(&each.name);
        let accounts = scenario.accounts.iter().filter(is_kept);
        accounts.map(|account| Account { tier: None, ..account.clone() }).collect()
    };
    let parts = [
        ("priority", before.priority != after.priority),
        ("scheduling", before.scheduling != after.scheduling),
        ("preemption", before.preemption != after.preemption),
        ("job defaults", before.defaults != after.defaults),
        ("nodes", before.nodes != after.nodes),
        ("partitions", before.partitions != after.partitions),
        ("QOS", before.qos != after.qos),
        ("accounts", kept(before) != kept(after)),
        ("demand", before.demand != after.demand),
    ];
    let members = [("Added", added), ("Removed", removed)].into_iter();
    let members = members.filter(|(_, names)| !names.is_empty());
    let others = parts.into_iter().filter(|&(_, differs)| differs);
    (members.map(|(verb, names)| format!("{verb}: {}", list(&names, "account"))))
        .chain(others.map(|(part, _)| format!("Other changes to the {part}")))
}
