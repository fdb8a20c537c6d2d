//! What is made up for the parts that no input gave.

use rustc_hash::FxHashSet;

use super::{Notes, Placement, commands};
use crate::scenario::{Association, Demand, History, Priority, Scenario};

/// An empty scenario. Where no file gives a policy, it has a common one.
pub fn policy(is_given: bool, notes: &mut Notes) -> Scenario {
    if !is_given {
        notes.assume("Fair Tree with the weights 50000 (fairshare), 10000 (age) and 5000 (job size), a 7-day half-life and Slurm's default timers");
    }
    let weighted = Priority {
        weight_fairshare: 50_000,
        weight_age: 10_000,
        weight_job_size: 5_000,
        ..Priority::default()
    };
    Scenario { priority: weighted, ..Scenario::default() }
}

/// Borrows a preset's nodes.
pub fn cluster(preset: Scenario, scenario: &mut Scenario, notes: &mut Notes) {
    notes.assume(format!(
        "the nodes are those of {}, since no input has any. Export yours with: {}",
        preset.name,
        commands::CONFIG
    ));
    scenario.nodes = preset.nodes;
}

/// Generated jobs that named a QOS which is gone take their default.
pub fn forget_unknown_qos(scenario: &mut Scenario) {
    for route in scenario.demand.kinds.iter_mut().flat_map(|kind| &mut kind.routes) {
        route.qos.take_if(|name| scenario.qos.iter().all(|qos| qos.name != *name));
    }
}

/// New demand, sized to the cluster.
pub fn demand(scenario: &mut Scenario, notes: &mut Notes) {
    let has_usage = scenario.has_starting_usage();
    let invented = if scenario.accounts.len() > 1 { "jobs" } else { "accounts and the jobs" };
    remove_demand(scenario, &Placement::new());
    scenario.invent_demand();
    for appetite in
        scenario.accounts.iter_mut().filter_map(|it| it.demand.as_mut()).filter(|_| has_usage)
    {
        appetite.history = History { week: 0.0, month: 0.0, earlier: 0.0 };
    }
    notes.assume(format!("the {invented} are invented, to fit the cluster"));
}

/// Takes out generated demand with the users invented for it, who would otherwise hold ranks. A
/// preset keeps its members; other accounts go if they were invented and get nothing placed under them.
pub fn remove_demand(scenario: &mut Scenario, placement: &Placement) {
    scenario.demand = Demand::default();
    let parents = scenario.accounts.iter().map(|account| &account.parent);
    let parents: FxHashSet<String> = parents.chain(placement.values()).cloned().collect();
    let is_preset = !scenario.preset.is_empty();
    scenario.accounts.retain_mut(|account| {
        account.tier = None;
        if account.demand.take().is_none() {
            return true;
        }
        account.users.retain(|user| !is_invented(&user.name, &account.name));
        let is_bare = account.users.is_empty() && account.association == Association::default();
        is_preset || !is_bare || parents.contains(&account.name)
    });
}

/// Invented users are called after their account, as in `alder-u01`.
pub fn is_invented(user: &str, account: &str) -> bool {
    let number = user.strip_prefix(account).and_then(|rest| rest.strip_prefix("-u"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}
