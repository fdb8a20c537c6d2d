//! Each preset behaves as its site's page says.

use std::collections::BTreeMap;

use fairshare_explorer::analysis::Ledger;
use fairshare_explorer::scenario::{DAY, Event, Group, HOUR, Happening, Scenario, Time, presets};
use fairshare_explorer::scheduler::{Attempt, Ending};
use fairshare_explorer::simulation::{Run, Sample};
use fairshare_explorer::workload::Owner;

use crate::{preset, simulate};

fn owner<'a>(run: &Run<'a>, attempt: &Attempt) -> &'a Owner {
    &run.workload.owners[run.workload.jobs[attempt.job as usize].owner as usize]
}

/// The most that any one holder had at once, given each attempt's holder and amount.
fn peak<'a>(run: &Run, held: impl Fn(&Attempt) -> (&'a str, u32)) -> i64 {
    let mut changes = Vec::new();
    for attempt in run.attempts {
        let (holder, amount) = held(attempt);
        changes.push((attempt.start, i64::from(amount), holder));
        changes.push((attempt.end, -i64::from(amount), holder));
    }
    changes.sort_unstable();
    let mut totals = BTreeMap::<_, i64>::new();
    let running = changes.into_iter().map(|(_, change, holder)| {
        *totals.entry(holder).or_default() += change;
        totals[holder]
    });
    running.max().unwrap()
}

fn factor(scenario: &Scenario, sample: &Sample, account: &str) -> f32 {
    sample.factor[scenario.accounts.iter().position(|own| own.name == account).unwrap()]
}

fn preempted_in<'a>(scenario: &'a Scenario, run: &Run) -> Vec<&'a str> {
    let preempted = run.attempts.iter().filter(|attempt| attempt.ending == Ending::Preempted);
    let mut names: Vec<_> =
        preempted.map(|own| &*scenario.partitions[own.partition as usize].name).collect();
    names.dedup();
    names
}

#[test]
fn a_presets_title_is_its_scenarios_name() {
    for (name, title) in presets::titles() {
        assert_eq!(title, preset(name, &[]).name);
    }
}

#[test]
fn every_preset_has_its_sites_gpus_and_is_busy_with_possible_jobs() {
    for (name, gpus) in presets::names().zip([192, 308, 752, 1008, 1104, 144, 18]) {
        let scenario = preset(name, &[]);
        let figures = Ledger::of(&simulate(&scenario)).figures();
        assert_eq!(scenario.capacity(), gpus);
        assert_eq!(figures.impossible, [], "{name}");
        assert!(
            figures.utilization > 0.8 && !figures.backlog.growing,
            "{name}: {}",
            figures.utilization
        );
    }
}

#[test]
fn each_main_control_moves_many_starts() {
    let starts = |scenario: &Scenario| {
        let simulation = simulate(&Scenario { days: 4, ..scenario.clone() });
        let attempts = simulation.run().attempts.iter().filter(|attempt| attempt.start >= 0);
        attempts.map(|attempt| (attempt.job, attempt.start)).collect::<BTreeMap<_, _>>()
    };
    for name in presets::names() {
        let scenario = preset(name, &[]);
        let (before, first) = (starts(&scenario), scenario.members().next().map(|own| &own.name));
        let main = scenario.parameters().into_iter().filter(|own| Group::MAIN.contains(&own.group));
        for parameter in main.filter(|own| own.subject.is_none() || own.subject.as_ref() == first) {
            let (slider, value) = (parameter.slider, parameter.value.number());
            let far = match parameter.group {
                Group::Ceilings => (slider.max / 20.0).ceil().max(4.0),
                Group::HalfLife if value > Some(3.0) => 1.0,
                Group::Weights if parameter.label == "Fairshare weight" => 0.0,
                Group::Shares if scenario.tiers().next().is_some() => 10.0,
                _ => slider.max,
            };
            let after =
                starts(&preset(name, &[(&parameter.key, &parameter.in_unit(&far.to_string()))]));
            let is_moved = |(job, start): &(&u32, &Time)| {
                after.get(job).is_none_or(|now| (now - *start).abs() > HOUR / 4)
            };
            let moved = before.iter().filter(is_moved).count();
            assert!(
                moved * 20 > before.len(),
                "{name}: {} moved {moved} of {}",
                parameter.key,
                before.len()
            );
        }
    }
}

#[test]
fn empire_caps_institutions_and_users_and_bills_a_gpu_as_twelve_cores() {
    let simulation = simulate(&preset("empire-ai", &[]));
    let run = simulation.run();
    assert_eq!(peak(&run, |attempt| (&owner(&run, attempt).account, attempt.gpus)), 96);
    assert_eq!(peak(&run, |attempt| (&owner(&run, attempt).user, 1)), 30);
    assert!(run.attempts.iter().any(|attempt| attempt.gpus == 0));
    for attempt in run.attempts {
        let cpus: u32 = attempt.parts_in(run.parts).iter().map(|part| part.held.cpus).sum();
        assert_eq!(attempt.billing, f64::from(cpus));
        assert!(attempt.gpus == 0 || cpus == 12 * attempt.gpus);
    }
}

#[test]
fn tamia_runs_whole_nodes_for_a_day_at_most() {
    let simulation = simulate(&preset("paice-tamia", &[]));
    let run = simulation.run();
    for attempt in run.attempts {
        assert!(attempt.end - attempt.start <= DAY);
        let mut parts = attempt.parts_in(run.parts).iter();
        assert!(parts.all(|part| part.held.gpus == if part.node < 53 { 4 } else { 8 }));
    }
}

#[test]
fn killarney_keeps_longer_jobs_to_fewer_nodes() {
    let simulation = simulate(&preset("paice-killarney", &[]));
    let run = simulation.run();
    let l40s_nodes_used_by = |longer_than: Time| {
        let limit = |attempt: &Attempt| run.workload.jobs[attempt.job as usize].time_limit.unwrap();
        let long = run.attempts.iter().filter(|attempt| limit(attempt).seconds() > longer_than);
        let nodes = long.flat_map(|attempt| attempt.parts_in(run.parts)).map(|part| part.node);
        nodes.filter(|node| *node < 168).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!([0, 3 * HOUR, 12 * HOUR].map(l40s_nodes_used_by), [168, 126, 84]);
    assert!((1..=42).contains(&l40s_nodes_used_by(DAY)));
    assert!((1..=17).contains(&l40s_nodes_used_by(3 * DAY)));
}

#[test]
fn vulcan_ranks_whole_tiers_when_nested_and_mingles_their_projects_when_flat() {
    let mingles = |reading| {
        let scenario = preset("paice-vulcan", &[("Tiers", reading), ("Days", "1")]);
        let simulation = simulate(&scenario);
        let sample = &simulation.run().samples[0];
        let projects = scenario.accounts.iter().filter(|own| own.name.starts_with("aip-"));
        let mut ranked: Vec<_> = projects.collect();
        ranked.sort_by_key(|own| factor(&scenario, sample, &own.name).to_bits());
        ranked.chunk_by(|first, second| first.parent == second.parent).count() > 4
    };
    assert!(!mingles("nested") && mingles("flat"));
}

#[test]
fn kempner_caps_users_and_labs_outside_the_requeue_partition() {
    let scenario = preset("kempner", &[]);
    let simulation = simulate(&scenario);
    let run = simulation.run();
    let capped = |attempt: &Attempt| if attempt.partition < 4 { attempt.gpus } else { 0 };
    assert_eq!(peak(&run, |attempt| (&owner(&run, attempt).user, capped(attempt))), 16);
    assert_eq!(peak(&run, |attempt| (&owner(&run, attempt).account, capped(attempt))), 96);
    assert!(peak(&run, |attempt| (&owner(&run, attempt).user, attempt.gpus)) > 16);
    assert_eq!(preempted_in(&scenario, &run), ["kempner_requeue"]);
}

#[test]
fn kempner_gives_a_labs_members_one_score() {
    let mut scenario = preset("kempner", &[("Days", "1"), ("WarmUp", "1")]);
    let last_factor = |scenario: &Scenario| {
        factor(scenario, simulate(scenario).run().samples.last().unwrap(), "birch")
    };
    let before = last_factor(&scenario);
    let idle_member = scenario.accounts[2].users[0].clone();
    scenario.accounts[2].users.push(idle_member);
    scenario.accounts[2].users.last_mut().unwrap().name = "newcomer".into();
    assert!((last_factor(&scenario) - before).abs() < 1e-6, "an idle member would lift the mean");
}

#[test]
fn beatrix_keeps_its_partitions_rules() {
    let scenario = preset("beatrix", &[]);
    let simulation = simulate(&scenario);
    let run = simulation.run();
    for (index, (hours, nodes, accounts)) in [
        (12, 0..34, ""),
        (48, 0..24, "alder cedar"),
        (6, 34..36, ""),
        (12, 0..30, ""),
        (168, 0..34, "industry"),
    ]
    .into_iter()
    .enumerate()
    {
        let attempts: Vec<_> =
            run.attempts.iter().filter(|own| own.partition == index as u32).collect();
        assert!(!attempts.is_empty());
        for attempt in attempts {
            assert!(attempt.end - attempt.start <= hours * HOUR);
            assert!(attempt.parts_in(run.parts).iter().all(|part| nodes.contains(&part.node)));
            assert!(accounts.is_empty() || accounts.contains(&owner(&run, attempt).account));
        }
    }
    assert_eq!(preempted_in(&scenario, &run), ["Preemptible"]);
}

#[test]
fn gvsu_forgives_a_heavy_group_within_an_idle_week_and_never_preempts() {
    let mut scenario = preset("gvsu", &[("PastWeek.alder", "2")]);
    let what = Happening::Idle { account: "alder".into() };
    scenario.demand.events.push(Event { day: -3.0, days: 10.0, what });
    let is_ahead_of_all = |scenario: &Scenario| {
        let simulation = simulate(scenario);
        let run = simulation.run();
        assert!(preempted_in(scenario, &run).is_empty());
        let last = |name: &str| factor(scenario, run.samples.last().unwrap(), name);
        scenario.members().all(|member| last(&member.name) <= last("alder"))
    };
    assert!(is_ahead_of_all(&scenario));
    scenario.set("PriorityDecayHalfLife", "14d").unwrap();
    assert!(!is_ahead_of_all(&scenario));
}
