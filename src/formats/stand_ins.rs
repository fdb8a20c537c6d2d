//! What is made up for the parts that no input gave.

use super::{Notes, commands};
use crate::scenario::{Priority, Scenario};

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

pub fn demand(scenario: &mut Scenario, _notes: &mut Notes) {
    forget_unknown_qos(scenario);
}
