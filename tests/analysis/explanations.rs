//! Explanations must agree with the run that they explain.

use std::collections::BTreeSet;
use std::sync::Arc;

use fairshare_explorer::analysis::explain::*;
use fairshare_explorer::scenario::*;
use fairshare_explorer::scheduler::{Ending, Mode, Scheduler};
use fairshare_explorer::service::{Question, Service};
use fairshare_explorer::workload::{Gpus, Job, Owner, Request, Workload};

/// One node of 8 GPUs. `a` may hold 6 of them, and `b` has used the cluster heavily.
const SMALL: &str = r#"
days = 1
defaults = { DefCpuPerGPU = 12, DefMem = { PerCPU = 1024 } }
nodes = [{ name = "gpu", cpus = 96, memory_mib = 1000000, gpus = 8, gpu_type = "h100" }]
partitions = [{ name = "main" }]
priority = { PriorityWeightFairshare = 1000, PriorityWeightAge = 0, PriorityWeightJobSize = 0 }
accounts = [
  { name = "root" },
  { name = "a", parent = "root", users = [{ name = "a1" }], limits.GrpTRES = { "gres/gpu" = 6 } },
  { name = "b", parent = "root", users = [{ name = "b1" }] },
]
"#;

/// Each job is its submission in minutes, its user, its GPUs and its minutes.
fn small(jobs: &[(Time, &str, u32, u32)]) -> Replay {
    small_with(jobs, |_| ())
}

fn small_with(jobs: &[(Time, &str, u32, u32)], change: fn(&mut Scenario)) -> Replay {
    let mut scenario: Scenario = toml::from_str(SMALL).unwrap();
    change(&mut scenario);
    scenario.accounts[2].users[0].association.raw_usage = 1e9;
    let mut workload = Workload::default();
    for (&(minute, user, gpus, minutes), index) in jobs.iter().zip(0..) {
        workload.owners.push(owner(user));
        workload.requests.push(Request { gpus: Gpus::PerNode(gpus), ..Request::default() });
        workload.jobs.push(Job {
            submit: minute * MINUTE,
            eligible: minute * MINUTE,
            run_time: Duration::minutes(minutes),
            time_limit: Some(Duration::minutes(minutes)),
            owner: index,
            request: index,
            ..Job::default()
        });
    }
    Replay::new(&scenario, Arc::new(workload))
}

fn owner(user: &str) -> Owner {
    Owner { user: user.into(), account: user[..1].into() }
}

/// Two days of a preset, and the same run straight through to the end of the follow-up.
fn preset(name: &str, settings: &[(&str, &str)]) -> (Replay, Scheduler) {
    let mut scenario = Scenario { days: 2, warm_up_days: 1, ..presets::load(name).unwrap() };
    if !settings.is_empty() {
        // The one flag under which a priority is not the sum of Slurm's own terms.
        scenario.priority.flags.insert(PriorityFlag::IncrOnly);
    }
    settings.iter().for_each(|(key, value)| scenario.set(key, value).unwrap());
    let workload = Service::default().workload(&Arc::new(scenario.clone())).unwrap();
    let mut straight = Scheduler::new(&scenario, workload.clone(), Mode::Schedule);
    straight.advance(16 * DAY);
    (Replay::new(&scenario, workload), straight)
}

fn check_story(replay: &mut Replay, straight: &Scheduler, job: u32) -> Story {
    let story = story(replay, job).unwrap();
    let (mut wait, mut since) = (0, straight.workload().jobs[job as usize].eligible);
    for attempt in straight.attempts().iter().filter(|attempt| attempt.job == job) {
        (wait, since) = (wait + attempt.start - since, attempt.end);
        let price = story.prices.iter().rfind(|price| price.time == attempt.start).unwrap();
        assert_eq!(price.priority, attempt.priority, "job {job}");
    }
    if straight.is_yet_to_start(job) || story.runs.is_empty() {
        wait += straight.now() - since;
    }
    assert_eq!(story.wait(), wait, "job {job}");
    for price in &story.prices {
        let sum = price.terms.iter().sum::<f64>().max(1.0);
        assert!((-1e-6..1.0 + 1e-6).contains(&(sum - f64::from(price.priority))), "{price:?}");
    }
    story
}

#[test]
fn spells_add_up_to_the_wait_and_terms_to_the_priority() {
    let cases: [(&str, &[(&str, &str)]); 4] = [
        ("empire-ai", &[]),
        ("empire-ai", &[("MaxSubmitPU", "6"), ("PriorityDecayHalfLife", "1-0")]),
        ("gvsu", &[]),
        ("kempner", &[]),
    ];
    let mut seen = BTreeSet::new();
    for (name, settings) in cases {
        let (mut replay, straight) = preset(name, settings);
        let of_period = || straight.attempts().iter().filter(|it| (0..DAY).contains(&it.submit));
        let preempted = of_period().filter(|it| it.ending == Ending::Preempted).take(4);
        for attempt in of_period().step_by(of_period().count() / 25 + 1).chain(preempted) {
            let story = check_story(&mut replay, &straight, attempt.job);
            seen.extend(story.spells.into_iter().chain(story.runs).map(|spell| spell.name));
        }
    }
    for name in ["Priority", "Preempted", "BeginTime", "QOSMaxSubmitJobPerUserLimit"] {
        assert!(seen.contains(name), "no job showed {name}: {seen:?}");
    }
}

#[test]
fn a_replay_follows_a_change_of_policy() {
    let mut raised: Scenario = toml::from_str(SMALL).unwrap();
    raised.set("GrpTRES.a", "8").unwrap();
    let replay = small(&[(0, "a1", 4, 60), (10, "a1", 4, 30)]);
    let mut replay = replay.with_change(25 * MINUTE, Arc::new(raised)).unwrap();
    let story = story(&mut replay, 1).unwrap();
    assert_eq!((story.spells[0].name.as_str(), story.spells[0].end), ("AssocGrpGRES", 25 * MINUTE));
    assert_eq!(story.runs[0].start, 10 * MINUTE + story.wait());
    assert_eq!(replay.at(HOUR).attempts()[1].start, story.runs[0].start);
    assert!(story.runs[0].start <= 26 * MINUTE);
    let probe = Probe { owner: owner("a1"), size: 8, gpu_type: None, time_limit: HOUR };
    assert!(starts(&mut replay, 2 * HOUR, &probe).unwrap()[0].start.is_some());
}

#[test]
fn a_story_gives_the_limit_with_its_numbers_and_the_bill() {
    let story = story(&mut small(&[(0, "a1", 4, 60), (10, "a1", 4, 30)]), 1).unwrap();
    let [spell] = &story.spells[..] else { panic!("{story:?}") };
    assert_eq!((spell.name.as_str(), story.wait() / MINUTE), ("AssocGrpGRES", 50));
    assert_eq!(spell.detail, "GrpTRES of a is 6 GPUs: 4 in use, and this job asks for 4.");
    assert_eq!(story.billed, 48.0 * 1800.0);
}

#[test]
fn a_job_that_can_never_start_waits_to_the_end() {
    let story = story(&mut small(&[(0, "a1", 8, 60)]), 0).unwrap();
    assert_eq!((story.wait(), story.runs.len()), (15 * DAY, 0));
    assert!(story.fate.contains("never"));
}

#[test]
fn passers_are_told_apart() {
    let jobs = [(0, "b1", 6, 120), (5, "b1", 8, 60), (10, "b1", 1, 20), (40, "a1", 1, 20)];
    let story = story(&mut small(&jobs), 1).unwrap();
    let passers: Vec<_> = story.passers.iter().map(|it| (it.label.job, it.passing)).collect();
    assert_eq!(passers, [(2, Passing::Backfill), (3, Passing::Priority)]);
    assert_eq!(story.passers[1].why, "Priority 1,000 against 500. Fairshare: +500.");
}

#[test]
fn an_idle_stretch_is_cut_by_cause() {
    let jobs = [(0, "a1", 6, 120), (10, "b1", 8, 60), (20, "a1", 1, 600), (30, "b1", 1, 600)];
    let spells = idle_spells(&mut small(&jobs), 0, &(5 * MINUTE..HOUR));
    let found: Vec<_> = spells.iter().map(|it| (it.end / MINUTE, &*it.name, it.job)).collect();
    let expected = [
        (10, "Nothing waiting", None),
        (20, "Unusable fragments", Some(1)),
        (30, "Waiting jobs held by a limit", Some(2)),
        (60, "Kept free for a larger job", Some(3)),
    ];
    assert_eq!(found, expected);
    assert!(
        spells[3]
            .detail
            .ends_with("Job 2 (b1, 8 GPUs, limit 60 min) is ahead of it, first in line.")
    );
}

#[test]
fn the_timeline_and_the_idle_nodes_fill_the_machine_in_any_order_of_asking() {
    for name in ["empire-ai", "gvsu", "beatrix"] {
        let (mut replay, straight) = preset(name, &[]);
        let names = fairshare_explorer::formats::host_list::node_names(straight.scenario());
        let timeline = timeline(replay.at(2 * DAY), names);
        for time in [40 * HOUR, 0, 13 * HOUR + 7, 12 * HOUR, 47 * HOUR] {
            let mut busy = BTreeSet::new();
            for block in timeline.blocks.iter().filter(|block| block.runs_at(time)) {
                assert!((block.lane..block.lane + block.lanes).all(|lane| busy.insert(lane)));
            }
            let scheduler = replay.at(time);
            let idle: u32 = scheduler.idle_nodes().map(|(_, amount, _)| amount).sum();
            assert_eq!(u64::from(busy.len() as u32 + idle), straight.scenario().capacity());
            for (node, _, cause) in scheduler.idle_nodes() {
                assert_eq!(scheduler.idle_cause_on(node).unwrap().0, cause);
            }
        }
    }
}

#[test]
fn the_walk_meets_users_in_the_order_of_their_factors() {
    let ranking_of_tree = ranking(preset("empire-ai", &[]).0.at(HOUR));
    let factors = ranking_of_tree.users().map(|user| -ranking_of_tree.standings[user].factor);
    assert!(factors.is_sorted());

    let ranking = ranking(small(&[]).at(HOUR));
    let users: Vec<_> = ranking.users().collect();
    let steps = ranking.steps(users[1], users[0]);
    assert!(
        steps[2]
            .text
            .ends_with("50.0% of the shares under root and 100.0% of the usage: level FS 0.500.")
    );
    assert!(steps[4].text.ends_with("a1 has 2 ÷ 2 = 1.000, and b1 has 1 ÷ 2 = 0.500."));
}

#[test]
fn the_classic_formula_that_is_shown_gives_the_factor() {
    for algorithm in [Algorithm::Classic, Algorithm::DepthOblivious] {
        let mut scenario: Scenario = toml::from_str(SMALL).unwrap();
        scenario.accounts[2].users[0].association.raw_usage = 1e9;
        (scenario.priority.algorithm, scenario.priority.dampening) = (algorithm, 2);
        let ranking = ranking(Replay::new(&scenario, Arc::default()).at(HOUR));
        let users: Vec<_> = ranking.users().collect();
        let last = ranking.steps(users[0], users[1]).pop().unwrap();
        assert_eq!(last.text, "The factor of b1 is 2^(−1.00000 ÷ 0.50000 ÷ 2) = 0.500.");
    }
}

#[test]
fn a_shorter_limit_backfills() {
    let mut replay = small(&[(0, "b1", 6, 120), (5, "b1", 8, 60)]);
    let probe = Probe { owner: owner("b1"), size: 2, gpu_type: None, time_limit: 4 * HOUR };
    let found = starts(&mut replay, 10 * MINUTE, &probe).unwrap();
    let minutes: Vec<_> = found.iter().map(|it| it.start.unwrap() / MINUTE).collect();
    assert_eq!(minutes, [180, 10, 180]);
    let too_large =
        starts(&mut replay, 0, &Probe { owner: owner("a1"), size: 8, ..probe }).unwrap();
    assert!(too_large[0].start.is_none() && too_large[0].detail.contains("6 GPUs"));
}

#[test]
fn stopping_leaves_the_past_alone_and_raises_the_score() {
    let (mut replay, _) = preset("empire-ai", &[]);
    let Recovery { going_on, stopping, .. } = recovery(&mut replay, DAY, "cedar", None).unwrap();
    assert_eq!(going_on[0], stopping[0]);
    assert!(stopping.last() > going_on.last());
    let idle = recovery(&mut replay, DAY, "root", Some("root")).unwrap();
    assert_eq!((idle.jobs_withheld, idle.going_on), (0, idle.stopping));
}

#[test]
fn questions_about_what_does_not_exist_are_refused() {
    let scenario = Arc::new(presets::load("empire-ai").unwrap());
    let empty = Probe { owner: owner("a1"), size: 0, gpu_type: None, time_limit: HOUR };
    for question in [
        Question::Story(u32::MAX),
        Question::Idle(24, 0..HOUR),
        Question::Stop(0, "nobody".into(), None),
        Question::Submit(0, empty),
    ] {
        assert!(Service::default().explain(&scenario, None, question).is_err());
    }
}

#[test]
fn every_type_can_be_asked_for_where_partitions_choose_it() {
    for name in ["kempner", "paice-killarney"] {
        let (mut replay, straight) = preset(name, &[]);
        let owner = straight.workload().owners[0].clone();
        let probe = Probe { owner, size: 1, gpu_type: None, time_limit: HOUR };
        for start in starts(&mut replay, 0, &probe).unwrap() {
            assert!(start.start.is_some(), "{name}: {start:?}");
        }
    }
}

#[test]
fn a_job_that_is_killed_is_told_so() {
    let with_preemption = |scenario: &mut Scenario| {
        (scenario.preemption.by, scenario.preemption.mode) =
            (PreemptType::Qos, PreemptMode::Cancel);
        scenario.qos.push(toml::from_str("name = 'high'\nPreempt = ['normal']").unwrap());
        scenario.accounts[1].association.default_qos = Some("high".into());
        scenario.accounts[1].association.qos = Some(vec!["high".into()]);
    };
    let mut replay = small_with(&[(0, "b1", 8, 120), (60, "a1", 4, 10)], with_preemption);
    assert!(story(&mut replay, 0).unwrap().fate.contains("preempted and not requeued"));
    assert_eq!(story(&mut replay, 1).unwrap().fate, "");
    let mut replay = small_with(&[(60, "a1", 4, 10)], with_preemption);
    let probe = Probe { owner: owner("b1"), size: 8, gpu_type: None, time_limit: 2 * HOUR };
    let answers = starts(&mut replay, 20 * MINUTE, &probe).unwrap();
    assert_eq!(answers[0].detail, "Started in its turn. Preempted after 40 min.");
    assert_eq!(answers[1].detail, "Started in its turn.");
}
