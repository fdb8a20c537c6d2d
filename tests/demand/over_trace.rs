use fairshare_explorer::scenario::{DAY, Duration, Happening, Scenario, TraceSource, WEEK};
use fairshare_explorer::workload::{Job, Owner, Recorded, Workload, over_trace};

use crate::generator::with_event;
use crate::{jobs_of, member, preset};

/// A job every minute for a week, by turns from two accounts, each recorded with its submit time.
fn traced() -> (Scenario, Workload) {
    let owners = ["alder", "birch"].map(|name| (name.to_owned(), format!("{name}-u01")));
    let job = |submit| Job {
        submit,
        eligible: submit,
        owner: (submit / 60 % 2) as u32,
        ..Job::default()
    };
    let jobs: Vec<_> = (0..WEEK).step_by(60).map(job).collect();
    let record = |job: &Job| Recorded { start: Some(job.submit), ..Recorded::default() };
    let trace = Workload {
        owners: owners.clone().map(|(account, user)| Owner { user, account }).into(),
        requests: vec![Default::default()],
        recorded: jobs.iter().map(record).collect(),
        jobs,
        ..Workload::default()
    };
    let source = TraceSource { owners: owners.into(), ..TraceSource::default() };
    (Scenario { trace: Some(source), ..preset("empire-ai", &[]) }, trace)
}

fn count(scenario: &Scenario, account: &str) -> f64 {
    let workload = over_trace(scenario, traced().1).unwrap();
    assert!(workload.jobs.is_sorted_by_key(|job| job.submit));
    assert_eq!(workload.jobs.len(), workload.recorded.len());
    for (job, record) in workload.jobs.iter().zip(&workload.recorded) {
        assert!(record.start.is_none_or(|start| start == job.submit), "a recorded wait changed");
    }
    jobs_of(&workload, |owner| owner.account == account).len() as f64
}

#[test]
fn a_trace_is_unchanged_until_the_scenario_adds_to_it() {
    let (mut scenario, trace) = traced();
    assert!(over_trace(&scenario, trace.clone()).unwrap() == trace);
    scenario.add_member(&member("oak", "5", "birch")).unwrap();
    let added = over_trace(&scenario, trace.clone()).unwrap();
    assert!(jobs_of(&added, |owner| owner.account != "oak") == jobs_of(&trace, |_| true));
    assert!((count(&scenario, "oak") / 2520.0 - 1.0).abs() < 0.05);
}

#[test]
fn load_jitter_and_events_apply_to_a_trace() {
    let (mut scenario, _) = traced();
    let account = || "alder".to_owned();
    for (what, expected) in [
        (Happening::Rush { account: account(), times: 3.0 }, 5040.0 + 1440.0),
        (Happening::Idle { account: account() }, 5040.0 - 720.0),
        (Happening::Flood { account: account(), jobs: 99, run_time: Duration(DAY as u32) }, 5139.0),
    ] {
        let scenario = with_event(scenario.clone(), what);
        assert_eq!((count(&scenario, "alder"), count(&scenario, "birch")), (expected, 5040.0));
    }
    scenario.set("Jitter", "300").unwrap();
    for load in [0.8, 1.0, 1.2] {
        scenario.demand.load = load;
        assert!((count(&scenario, "alder") / 5040.0 - load).abs() < 0.02);
    }
}

#[test]
fn copies_stay_in_the_period_of_their_models() {
    let (mut scenario, mut trace) = traced();
    // Only the first day is busy.
    trace.jobs.retain(|job| job.submit < DAY || job.submit % DAY == 0);
    trace.recorded.clear();
    (scenario.days, scenario.demand.load) = (1, 3.0);
    let jobs = over_trace(&scenario, trace).unwrap().jobs;
    assert_eq!(jobs.iter().filter(|job| job.submit < DAY).count(), 3 * 1440);
}

#[test]
fn edits_keep_the_owners_of_recorded_jobs() {
    let (mut scenario, _) = traced();
    assert!(scenario.remove_account("alder").is_err());
    assert!(scenario.remove_user("birch", "birch-u01").is_err());
    scenario.rename_account("alder", "oak").unwrap();
    scenario.move_user("birch", "birch-u01", "oak").unwrap();
    assert!(scenario.trace.unwrap().owners.iter().all(|(account, _)| account == "oak"));
}
