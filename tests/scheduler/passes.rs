//! The two schedulers, preemption, outages and the causes of idleness.

use fairshare_explorer::scenario::*;
use fairshare_explorer::scheduler::{Ending, Idle};
use fairshare_explorer::workload::{Outage, Request};

use crate::build::{Cluster, cluster, gpus};

/// One node is busy for an hour and a job waits for both; then comes one with this time limit.
fn behind_a_wide_job(settings: &str, minutes: u32) -> Cluster {
    cluster(settings).job(5, "a1", gpus(8), 60).job(10, "a1", gpus(16), 30).job(
        70,
        "b1",
        gpus(1),
        minutes,
    )
}

#[test]
fn backfill_starts_only_what_ends_before_the_reservation() {
    assert_eq!(behind_a_wide_job("", 58).start_minutes(), [Some(0), Some(60), Some(1)]);
    assert_eq!(behind_a_wide_job("", 59).start_minutes(), [Some(0), Some(60), Some(90)]);
    assert_eq!(behind_a_wide_job("scheduling.backfill = false", 5).start_minutes()[2], Some(90));
}

#[test]
fn backfill_sees_the_time_limit_and_not_the_run_time() {
    let mut cluster = behind_a_wide_job("", 120);
    cluster.workload.jobs[2].run_time = Duration::minutes(1);
    assert_eq!(cluster.start_minutes()[2], Some(90));
}

#[test]
fn a_job_beyond_the_window_or_past_the_depth_is_not_planned() {
    assert_eq!(
        behind_a_wide_job("scheduling.bf_window = 30", 120).start_minutes()[1..],
        [Some(121), Some(1)]
    );
    assert_eq!(behind_a_wide_job("scheduling.bf_max_job_test = 1", 5).start_minutes()[2], Some(90));
}

#[test]
fn the_main_scheduler_has_one_turn_in_a_second_even_if_it_had_nothing_to_do() {
    // At 120 s backfill starts the third job, which puts the wide one over its account's limit and so
    // unblocks the last. The main scheduler's turn has just gone, and its next is at 180 s.
    let cluster = cluster("scheduling = { bf_interval = 120, bf_max_job_start = 1 }")
        .limit("a", "GrpJobs = 1")
        .job(0, "b1", gpus(8), 60)
        .job(10, "a1", gpus(16), 30)
        .job(20, "a2", gpus(1), 20)
        .job(30, "b2", gpus(1), 120);
    assert_eq!(cluster.start_minutes()[2..], [Some(2), Some(3)]);
}

#[test]
fn idle_gpus_are_split_by_cause() {
    let none = Idle::default();
    assert_eq!(cluster("").at(0).idle(), Idle { nothing_waiting: 16, ..none });
    assert_eq!(behind_a_wide_job("", 120).at(200).idle(), Idle { kept_for_larger_job: 8, ..none });
    let capped =
        cluster("").limit("a", "GrpJobs = 1").job(5, "a1", gpus(1), 9).job(5, "a1", gpus(1), 9);
    assert_eq!(capped.at(60).idle(), Idle { held_by_limit: 15, ..none });
    let split =
        cluster("").job(5, "a1", gpus(6), 9).job(5, "a1", gpus(5), 9).job(5, "a1", gpus(4), 9);
    assert_eq!(split.at(60).idle(), Idle { fragments: 5, ..none });
}

#[test]
fn a_requeued_job_waits_two_minutes_and_starts_from_nothing() {
    let settings = r#"
        preemption = { PreemptType = "preempt/qos", PreemptMode = "REQUEUE" }
        qos = [{ name = "normal" }, { name = "urgent", Preempt = ["normal"] }]"#;
    let urgent = Request { qos: Some("urgent".into()), ..gpus(1) };
    let scheduler = cluster(settings).job(5, "a1", gpus(16), 60).job(610, "b1", urgent, 1).at(DAY);
    let [lost, preemptor, again] = scheduler.attempts() else { panic!("three attempts") };
    assert_eq!((lost.end, lost.ending, preemptor.start), (610, Ending::Preempted, 610));
    assert_eq!((again.submit, again.eligible, again.end - again.start), (610, 731, HOUR));
    assert!((731..=761).contains(&again.start));
}

#[test]
fn an_outage_requeues_its_jobs_and_takes_its_nodes_away() {
    let mut cluster = cluster("").job(5, "a1", gpus(16), 60);
    cluster.workload.outages.push(Outage {
        node_group: "gpu".into(),
        count: 1,
        start: 600,
        end: HOUR,
    });
    assert_eq!(cluster.start_minutes(), [Some(60)]);
    assert_eq!(cluster.at(900).attempts()[0].ending, Ending::NodeFail);
}

#[test]
fn a_lowered_ceiling_lets_running_jobs_finish() {
    let before = cluster("").job(5, "a1", gpus(8), 60).job(700, "a2", gpus(4), 10);
    let mut scheduler = before.at(600);
    scheduler
        .change_policy(&before.limit("a", r#"GrpTRES = { "gres/gpu" = 4 }"#).scenario)
        .unwrap();
    scheduler.advance(DAY);
    let runs: Vec<_> = scheduler.attempts().iter().map(|it| (it.start, it.end)).collect();
    assert_eq!(runs, [(5, 3605), (3605, 4205)]);
}
