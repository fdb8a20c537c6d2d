//! Holds the default preset's jobs to the ranges in `docs/demand.md`, which come from public traces.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fairshare_explorer::scenario::{DAY, HOUR, WEEK};
use fairshare_explorer::workload::{Job, Outcome, Workload, generate};

use crate::preset;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn figures(workload: &Workload, days: f64) -> Vec<(&'static str, f64, RangeInclusive<f64>)> {
    let gpus = |job: &Job| workload.requests[job.request as usize].gpu_count();
    let jobs: Vec<_> =
        workload.jobs.iter().filter(|job| job.submit >= 0 && gpus(job) > 0).collect();
    let seconds = |job: &Job| f64::from(job.run_time.0);
    let work = |job: &Job| seconds(job) * f64::from(gpus(job));
    let part = |weight: &dyn Fn(&Job) -> f64, test: &dyn Fn(&Job) -> bool| {
        let chosen: f64 = jobs.iter().filter(|job| test(job)).map(|job| weight(job)).sum();
        chosen / jobs.iter().map(|job| weight(job)).sum::<f64>()
    };
    let of_jobs = |test: &dyn Fn(&Job) -> bool| part(&|_| 1.0, test);
    let in_hours = |from, to| of_jobs(&|job| (from..to).contains(&(job.submit % DAY / HOUR)));
    let weekend = of_jobs(&|job| job.submit % WEEK >= 5 * DAY);
    let median_run = median(jobs.iter().map(|job| seconds(job)));
    let mean_run = jobs.iter().map(|job| seconds(job)).sum::<f64>() / jobs.len() as f64;
    let used = median(jobs.iter().map(|job| seconds(job) / f64::from(job.time_limit.unwrap().0)));
    let mut by_user = BTreeMap::<_, f64>::new();
    jobs.iter().for_each(|job| *by_user.entry(job.owner).or_default() += work(job));
    let mut by_user: Vec<_> = by_user.into_values().collect();
    by_user.sort_by(|first, second| second.total_cmp(first));
    let top_users: f64 = by_user[..workload.owners.len().div_ceil(10)].iter().sum();
    vec![
        ("one-GPU jobs", of_jobs(&|job| gpus(job) == 1), 0.55..=0.90),
        ("their GPU time", part(&work, &|job| gpus(job) == 1), 0.05..=0.30),
        ("jobs of 8 GPUs or more", of_jobs(&|job| gpus(job) >= 8), 0.03..=0.25),
        ("large jobs' GPU time", part(&work, &|job| gpus(job) >= 8), 0.45..=0.85),
        ("median run in minutes", median_run / 60.0, 3.0..=180.0),
        ("mean run over median", mean_run / median_run, 4.0..=30.0),
        ("jobs under 10 minutes", of_jobs(&|job| seconds(job) < 600.0), 0.20..=0.65),
        ("median run over limit", used, 0.03..=0.45),
        ("reach the limit", of_jobs(&|job| Some(job.run_time) == job.time_limit), 0.02..=0.14),
        ("day over night", in_hours(10, 18) / in_hours(0, 8), 2.4..=3.6),
        ("weekend over weekday", (weekend / 2.0) / ((1.0 - weekend) / 5.0), 0.5..=0.7),
        ("top tenth of users", top_users / by_user.iter().sum::<f64>(), 0.55..=0.77),
        ("jobs in bursts", of_jobs(&|job| job.array.is_some()), 0.40..=0.80),
        ("completed", of_jobs(&|job| job.outcome == Outcome::Completed), 0.50..=0.65),
        ("jobs per GPU per day", jobs.len() as f64 / 192.0 / days, 0.7..=3.0),
    ]
}

/// The ranges describe traces of months, so each seed gives half a year.
#[test]
fn generated_jobs_lie_within_the_ranges_of_public_traces() {
    for seed in 0..40 {
        let workload = generate(&preset("empire-ai", &[("Seed", &seed.to_string())]), 26 * WEEK);
        for (name, value, range) in figures(&workload, 26.0 * 7.0) {
            assert!(range.contains(&value), "seed {seed}: {name} is {value}, not in {range:?}");
        }
    }
}
