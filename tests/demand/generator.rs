use fairshare_explorer::scenario::{
    DAY, Duration, Event, Group, HOUR, Happening, Scenario, WEEK, presets,
};
use fairshare_explorer::workload::{Owner, generate, same_demand};

use crate::{gpu_hours, jobs_of, member, preset};

fn is_alder(owner: &Owner) -> bool {
    owner.account == "alder"
}

#[test]
fn no_policy_or_hardware_changes_a_job() {
    for name in ["empire-ai", "paice-tamia"] {
        let original = preset(name, &[]);
        let expected = generate(&original, DAY);
        for parameter in original.parameters() {
            let mut moved = original.clone();
            let end = parameter.in_unit(&parameter.slider.max.to_string());
            let is_demand = matches!(parameter.group, Group::Demand | Group::Period);
            if moved.set(&parameter.key, &end).is_err()
                || moved == original
                || parameter.key == "Days"
            {
                continue;
            }
            let is_policy = !is_demand && !parameter.key.starts_with("Projects");
            assert_eq!(same_demand(&original, &moved), is_policy, "{}", parameter.key);
            assert!(!is_policy || generate(&moved, DAY) == expected, "{}", parameter.key);
        }
    }
}

#[test]
fn new_members_projects_and_names_leave_other_jobs_alone() {
    let mut scenario = preset("empire-ai", &[("Jitter", "30")]);
    let before = generate(&scenario, WEEK);
    let mut renamed = scenario.clone();
    renamed.rename_account("alder", "zelkova").unwrap();
    renamed.rename_user("birch-u01", "aaron").unwrap();
    let after = generate(&renamed, WEEK);
    assert!((&after.jobs, &after.history) == (&before.jobs, &before.history));

    scenario.add_member(&member("oak", "5", "birch")).unwrap();
    scenario.accounts[1..].reverse();
    let after = generate(&scenario, WEEK);
    assert!(jobs_of(&after, |owner| owner.account != "oak") == jobs_of(&before, |_| true));

    let few = generate(&preset("paice-tamia", &[("Projects.chairs", "3")]), WEEK);
    let many = generate(&preset("paice-tamia", &[("Projects.chairs", "30")]), WEEK);
    assert!(jobs_of(&many, |owner| few.owners.contains(owner)) == jobs_of(&few, |_| true));
}

#[test]
fn a_later_end_only_appends_jobs() {
    for name in presets::names() {
        let scenario = preset(name, &[("Jitter", "3600")]);
        let (short, long) = (generate(&scenario, 3 * DAY + 5), generate(&scenario, 2 * WEEK));
        let kept = long.jobs.partition_point(|job| job.submit < 3 * DAY + 5);
        assert!(short.jobs == long.jobs[..kept], "{name}");
        assert!(long.jobs.is_sorted_by_key(|job| job.submit) && long.jobs[0].submit >= long.begin);
        assert!(long.requests.len() < 100, "{name}");
        assert_eq!((long.epoch / DAY % 7, long.epoch % DAY), (4, 0), "1970 began on a Thursday");
    }
}

#[test]
fn each_account_asks_for_its_hours_every_week() {
    for (seed, load) in [("1", 1.0), ("2", 0.5), ("3", 1.3)] {
        let scenario = preset("empire-ai", &[("Seed", seed), ("Load", &load.to_string())]);
        let workload = generate(&scenario, 2 * WEEK);
        for (account, appetite) in scenario.appetites() {
            let jobs = jobs_of(&workload, |owner| owner.account == account.name);
            for week in [0..WEEK, WEEK..2 * WEEK] {
                assert!((gpu_hours(&jobs, week) - load * appetite.gpu_hours).abs() < 0.1);
            }
        }
    }
}

#[test]
fn the_mix_divides_the_hours_among_gpu_types() {
    let mix =
        [("Mix.h100", "1"), ("Mix.h200", "3"), ("Mix.either", "0"), ("GPUHours.alder", "4000")];
    let mut jobs = jobs_of(&generate(&preset("empire-ai", &mix), WEEK), is_alder);
    jobs.retain(|(_, request, _)| request.gpu_type.as_deref() == Some("h200"));
    assert!((gpu_hours(&jobs, 0..WEEK) - 3000.0).abs() < 0.1);
}

#[test]
fn the_history_is_dated_and_follows_its_multipliers() {
    let settings = [
        ("GPUHours.alder", "700"),
        ("PastWeek.alder", "2"),
        ("PastMonth.alder", "0.5"),
        ("PastEarlier.alder", "1"),
    ];
    let workload = generate(&preset("empire-ai", &settings), DAY);
    for (days, expected) in [(0..7, 1400.0), (7..28, 1050.0), (28..730, 70_200.0)] {
        let past = workload.history.iter().filter(|past| {
            is_alder(&workload.owners[past.owner as usize])
                && days.contains(&((workload.begin - past.at) / DAY))
        });
        let hours = past.map(|past| past.seconds / HOUR as f64).sum::<f64>();
        assert!((hours / expected - 1.0).abs() < 0.3, "{days:?}: {hours}");
    }
}

#[test]
fn jitter_moves_each_job_by_no_more_than_it_says() {
    let submits = |jitter| {
        let jobs = generate(&preset("empire-ai", &[("Jitter", jitter)]), WEEK).jobs;
        jobs.iter().map(|job| job.submit).take(1000).collect::<Vec<_>>()
    };
    let moves =
        submits("0").into_iter().zip(submits("30")).map(|(before, after)| (after - before).abs());
    assert_eq!(moves.max(), Some(30));
}

pub fn with_event(mut scenario: Scenario, what: Happening) -> Scenario {
    scenario.demand.events.push(Event { day: 2.0, days: 1.0, what });
    assert_eq!(scenario.validate(), Ok(()));
    scenario
}

#[test]
fn events_touch_only_their_own_account_and_days() {
    let plain = preset("empire-ai", &[("GPUHours.alder", "7000")]);
    let (before, day) = (generate(&plain, WEEK), 2 * DAY..3 * DAY);
    let usual = gpu_hours(&jobs_of(&before, is_alder), day.clone());
    let account = || "alder".to_owned();
    for (what, expected) in [
        (Happening::Rush { account: account(), times: 3.0 }, usual + 2000.0),
        (Happening::Idle { account: account() }, 0.0),
        (
            Happening::Flood { account: account(), jobs: 500, run_time: Duration(7200) },
            usual + 1000.0,
        ),
    ] {
        let after = generate(&with_event(plain.clone(), what), WEEK);
        assert!((gpu_hours(&jobs_of(&after, is_alder), day.clone()) - expected).abs() < 0.1);
        let untouched = |workload| {
            let mut jobs = jobs_of(workload, |_| true);
            jobs.retain(|(owner, _, job)| !is_alder(owner) || !day.contains(&job.submit));
            jobs
        };
        assert!(untouched(&after) == untouched(&before));
    }
    let outage = Happening::Outage { node_group: "h200".into(), count: 2 };
    let after = generate(&with_event(plain, outage), WEEK);
    assert_eq!((after.outages[0].start..after.outages[0].end, after.outages[0].count), (day, 2));
    assert!(after.jobs == before.jobs);
}
