//! Scenarios, their settings, the presets and the generated jobs.

mod edits;
mod forms;
mod generator;
mod invented;
mod over_trace;
mod realism;
mod settings;
mod sites;
mod validation;

use std::ops::Range;
use std::sync::Arc;

use fairshare_explorer::scenario::{DAY, Like, NewMember, Scenario, Time, presets};
use fairshare_explorer::simulation::Simulation;
use fairshare_explorer::workload::{Job, Owner, Request, Workload, generate};

fn preset(name: &str, settings: &[(&str, &str)]) -> Scenario {
    let mut scenario = presets::load(name).unwrap();
    for (key, text) in settings {
        scenario.set(key, text).unwrap();
    }
    assert_eq!(scenario.validate(), Ok(()));
    scenario
}

/// Each job with its names spelt out, so that workloads with different tables can be compared.
fn jobs_of(workload: &Workload, wanted: impl Fn(&Owner) -> bool) -> Vec<(Owner, Request, Job)> {
    let spelt_out = workload.jobs.iter().map(|job| {
        let owner = workload.owners[job.owner as usize].clone();
        let request = workload.requests[job.request as usize].clone();
        (owner, request, Job { owner: 0, request: 0, array: job.array.map(|_| 0), ..*job })
    });
    spelt_out.filter(|(owner, ..)| wanted(owner)).collect()
}

fn gpu_hours(jobs: &[(Owner, Request, Job)], period: Range<Time>) -> f64 {
    let jobs = jobs.iter().filter(|(.., job)| period.contains(&job.submit));
    jobs.map(|(_, request, job)| f64::from(request.gpu_count() * job.run_time.0) / 3600.0).sum()
}

/// The period shown, without the days after it.
fn simulate(scenario: &Scenario) -> Simulation {
    let until = Time::from(scenario.days) * DAY;
    let mut simulation = Simulation::new(scenario, Arc::new(generate(scenario, until)));
    simulation.advance(until);
    simulation
}

fn member(name: &str, share: &str, like: &str) -> NewMember {
    let like = Like { account: like.into(), times: 0.5 };
    NewMember { name: name.into(), share: share.into(), ceiling: "32".into(), like }
}
