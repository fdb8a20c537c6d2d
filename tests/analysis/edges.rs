//! The edges of the model. Each gives the answer that arithmetic gives, through the service and
//! through every command.

use std::sync::Arc;

use fairshare_explorer::formats::{Choices, File, import};
use fairshare_explorer::service::{Service, Week};
use serde_json::Value;

use crate::commands::{json, printed, write};
use crate::schedule::assert_close;

const HOUR: f64 = 3600.0;

/// One day on 8 GPUs. Each job is its group, its GPUs and its hours, and all arrive at once.
fn day(name: &str, jobs: &[(u32, u32, u32)], settings: &[&str]) -> Week {
    let line = |(id, &(group, gpus, hours)): (u32, &(u32, u32, u32))| {
        let run = hours * 3600;
        format!("{id} 0 0 {run} {gpus} -1 -1 {gpus} {run} -1 1 {group} {group} -1 1 1 -1 -1\n")
    };
    let text = format!("; MaxProcs: 8\n{}", (1..).zip(jobs).map(line).collect::<String>());
    let file = File { name: name.into(), bytes: text.clone().into() };
    let mut imported = import(&[file], Choices::default()).unwrap();
    for (key, value) in settings.iter().filter_map(|setting| setting.split_once('=')) {
        imported.scenario.set(key, value).unwrap();
    }
    let week = Service::new(imported.trace.map(Arc::new)).week(&imported.scenario.into()).unwrap();

    write(name, &text);
    let input = settings.iter().fold(name.to_owned(), |input, each| input + " --set " + each);
    assert_eq!(json(&format!("run {input} --json")), serde_json::to_value(&week).unwrap());
    for command in ["run", "compare", "sweep --vary PriorityWeightAge=0,9"] {
        let seeds = if command == "run" { "" } else { " --seeds 2" };
        assert_has_numbers(&json(&format!("{command} {input}{seeds} --json")));
    }
    for command in ["run", "compare --seeds 2", "report --seeds 2", "chart --chart fairshare"] {
        let text = printed(&format!("{command} {input}"));
        let mut words = text.split(|letter: char| !letter.is_alphanumeric());
        assert!(!words.any(|word| word == "NaN" || word == "inf"), "{command}: {text}");
    }
    week
}

/// JSON has null for NaN, so only what may be absent may be null.
fn assert_has_numbers(value: &Value) {
    const OPTIONAL: [&str; 5] = ["account", "job_size", "ceiling", "recorded", "setting"];
    match value {
        Value::Null => panic!("a number is missing"),
        Value::Array(items) => items.iter().for_each(assert_has_numbers),
        Value::Object(fields) => (fields.iter())
            .filter(|(key, field)| !field.is_null() || !OPTIONAL.contains(&key.as_str()))
            .for_each(|(_, field)| assert_has_numbers(field)),
        _ => {}
    }
}

/// Give or take the scheduler's delay in noticing each job.
#[track_caller]
fn assert_mean_wait(week: &Week, hours: f64) {
    let wait = week.figures.wait_seconds.gpu_weighted_mean;
    assert!((wait - hours * HOUR).abs() <= 60.0, "{wait} s is not {hours} h");
}

#[test]
fn no_jobs() {
    let week = day("none.swf", &[(1, 8, 6)], &["Load=0"]);
    assert_eq!(week.sentence, "No job is submitted in this period.");
    assert_close([week.figures.utilization, week.figures.share_gap], &[0.0, 0.0]);
    assert_mean_wait(&week, 0.0);
}

#[test]
fn one_user() {
    let week = day("one.swf", &[(1, 8, 6), (1, 8, 6)], &[]);
    let only = &week.figures.accounts[0];
    assert_close([only.target_share, only.received_share, only.gpu_hours], &[1.0, 1.0, 96.0]);
    assert_close([week.figures.utilization, week.figures.share_gap], &[0.5, 0.0]);
    assert_mean_wait(&week, 3.0);
}

#[test]
fn all_shares_zero() {
    let settings = ["Fairshare.group1=0", "Fairshare.group2=0"];
    let week = day("shares.swf", &[(1, 8, 6), (2, 8, 6)], &settings);
    assert_close(week.figures.accounts.iter().map(|it| it.target_share), &[0.5, 0.5]);
    assert_close([week.figures.utilization, week.figures.share_gap], &[0.5, 0.0]);
    assert_mean_wait(&week, 3.0);
}

#[test]
fn all_weights_zero() {
    let settings = ["PriorityWeightFairshare=0", "PriorityWeightAge=0", "PriorityWeightJobSize=0"];
    // First come, first served: waits of 0, 6 and 12 hours.
    let week = day("weights.swf", &[(1, 8, 6), (1, 8, 6), (2, 8, 6)], &settings);
    let last = week.figures.accounts[1].wait_seconds.gpu_weighted_mean;
    assert_close([week.figures.utilization, (last / HOUR).round()], &[0.75, 12.0]);
    assert_mean_wait(&week, 6.0);
}

#[test]
fn a_ceiling_of_zero() {
    let week = day("ceiling.swf", &[(1, 1, 6), (2, 1, 6)], &["GrpTRES=0"]);
    assert!(week.sentence.starts_with("Can never start: 2 jobs (12 GPU-hours)"), "{week:?}");
    assert_close([week.figures.utilization], &[0.0]);
    // The day, and the 14 for which its jobs are followed.
    assert_mean_wait(&week, 15.0 * 24.0);
}

#[test]
fn a_job_that_fits_nowhere() {
    let week = day("nowhere.swf", &[(1, 16, 1), (2, 8, 6)], &[]);
    assert!(week.sentence.starts_with("Can never start: 1 job (16 GPU-hours) of user1 in group1"));
    assert_eq!((week.figures.jobs.started, week.figures.jobs.impossible), (1, 1));
    assert_close([week.figures.utilization], &[0.25]);
    assert_mean_wait(&week, 15.0 * 24.0 * 16.0 / 24.0);
}

#[test]
fn ten_times_the_capacity() {
    // One job a day: waits of 0 to 9 days.
    let week = day("tenfold.swf", &[(1, 8, 24); 10], &[]);
    assert_close([week.figures.backlog.load], &[10.0]);
    assert!(week.figures.utilization > 0.999 && week.sentence.contains("grows without end"));
    assert_mean_wait(&week, 4.5 * 24.0);
}
