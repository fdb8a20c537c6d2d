//! Choosing a period of a trace, and laying a trace over a scenario.

use std::sync::Arc;

use fairshare_explorer::formats::{Choices, import};
use fairshare_explorer::scenario::{DAY, HOUR, WEEK, presets};
use fairshare_explorer::simulation::Simulation;

use crate::{files, read, workload};

/// On one GPU: a job of the first week, one that runs two hours into the second, and one behind it.
const JOBS: &str = "\
id,user,account,submit,start,elapsed,gpus
1,ann,a,2027-01-04T00:00:00,2027-01-04T00:00:00,36000,1
2,ann,a,2027-01-10T20:00:00,2027-01-10T21:00:00,18000,1
3,bob,b,2027-01-10T19:00:00,2027-01-11T02:00:00,600,1
4,bob,b,2027-01-12T00:00:00,2027-01-12T00:00:00,600,1
";

#[test]
fn what_came_before_is_the_history_and_the_starting_queue() {
    let mut imported = read(&[JOBS]);
    let weeks = imported.trace.as_ref().unwrap().weeks();
    assert!(
        weeks
            .iter()
            .map(|week| (week.start, week.jobs))
            .eq([(1_799_020_800, 3), (1_799_020_800 + WEEK, 1)])
    );
    imported.scenario.trace.as_mut().unwrap().start = weeks[1].start;
    let replayed = Arc::new(workload(&imported));
    assert_eq!(replayed.history.iter().map(|usage| usage.seconds).sum::<f64>(), 13.0 * 3600.0);
    let mut simulation = Simulation::new(&imported.scenario, replayed.clone());
    simulation.advance(2 * DAY);
    let run = simulation.run();
    let expected = [("2", 0), ("3", 2 * HOUR), ("4", DAY)];
    assert_eq!(run.attempts.len(), 3);
    for (attempt, (id, start)) in run.attempts.iter().zip(expected) {
        assert_eq!(replayed.recorded[attempt.job as usize].id, id);
        assert!((start..start + 10).contains(&attempt.start), "{attempt:?}");
    }
    assert!(run.opening_usage[1] > 0.0 && run.opening_usage[2] == 0.0);
}

#[test]
fn a_trace_goes_under_the_members_of_the_open_scenario() {
    let base = presets::load(presets::DEFAULT).unwrap();
    let member = base.members().next().unwrap().name.clone();
    let placement = [("a".to_owned(), member.clone())].into();
    let choices = Choices { base: Some(base.clone()), placement, ..Choices::default() };
    let scenario = import(&files(&[JOBS]), choices).unwrap().scenario;
    let parent = |name: &str| &scenario.accounts.iter().find(|it| it.name == name).unwrap().parent;
    assert_eq!((parent("a"), parent("b").as_str()), (&member, "root"));
    assert_eq!((&scenario.nodes, scenario.appetites().count()), (&base.nodes, 0));
    assert!(!scenario.trace.unwrap().cluster_unconfirmed);
}
