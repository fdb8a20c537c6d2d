use fairshare_explorer::analysis::*;
use fairshare_explorer::scenario::Time;

use crate::schedule::{Schedule, assert_close};

/// A week in which a's one job waits that many hours, past the end so that nothing else moves.
fn week(wait: Time) -> Figures {
    Schedule::flat().submit("a", 1, 0, 1).start(wait, 0).figures()
}

fn judge(weeks: &[(Figures, Figures)]) -> Verdict {
    let pairs: Vec<Pair> = weeks.iter().map(|(before, after)| (before, after)).collect();
    verdict(&pairs, &effects(&pairs), "these weeks")
}

fn judge_waits(waits: impl Iterator<Item = (Time, Time)>) -> Verdict {
    judge(&waits.map(|(before, after)| (week(before), week(after))).collect::<Vec<_>>())
}

#[test]
fn the_interval_is_of_the_paired_differences_and_widens_with_the_family() {
    // Differences of 1, 2 and 3 h: mean 2, standard error 1/sqrt(3). With two degrees of freedom,
    // t = c sqrt(2 / (1 - c^2)) for coverage c.
    let weeks = [(20, 21), (100, 102), (50, 53)].map(|(before, after)| (week(before), week(after)));
    let pairs: Vec<Pair> = weeks.iter().map(|(before, after)| (before, after)).collect();
    for (together, coverage) in [(1, 0.95_f64), (10, 0.995)] {
        let chosen = [(Metric::MeanWait, Subject::Account("a"))];
        let effect = chosen_effects(&pairs, &chosen, together).remove(0).unwrap();
        let margin = coverage * (2.0 / (1.0 - coverage * coverage) / 3.0).sqrt();
        let hours = [effect.change, effect.low, effect.high].map(|seconds| seconds / 3600.0);
        assert_close(hours, &[2.0, 2.0 - margin, 2.0 + margin]);
    }
}

#[test]
fn the_verdict_tells_clear_from_small_from_noisy() {
    let swing = |week: Time| if week % 2 == 0 { 1 } else { -1 };
    let clear = judge_waits((0..32).map(|week| (20, 25 + swing(week))));
    assert_eq!(clear.sentence, "a waits 5.0 h longer on average (from 20.0 h to 25.0 h).");
    let small = judge_waits((0..32).map(|week| (20, 20 + swing(week))));
    assert_eq!(small.finding, Finding::Small);
    let noisy = judge_waits((0..4).map(|week| (20, 20 + 9 * swing(week))));
    assert_eq!(noisy.finding, Finding::TooNoisy);
    assert_eq!(judge_waits((0..4).map(|_| (20, 20))).finding, Finding::Identical);
}

#[test]
fn a_gain_does_not_hide_a_loss_that_cannot_be_ruled_out() {
    let both = |a: Time, b: Time| {
        Schedule::flat().submit("a", 1, 0, 1).start(a, 0).submit("b", 1, 0, 1).start(b, 0).figures()
    };
    let sentence = |swing: Time| {
        judge(&[swing, -swing, swing, -swing].map(|it| (both(30, 30), both(20, 30 + it)))).sentence
    };
    assert_eq!(sentence(0).matches("might").count(), 0);
    assert!(sentence(9).contains("Nobody clearly waits longer, but b might"), "{}", sentence(9));
}

#[test]
fn jobs_made_impossible_lead_the_verdict() {
    let refused = || Schedule::flat().submit("a", 1, 0, 1).refuse().figures();
    let verdict = judge(&[(week(20), refused()), (week(30), refused())]);
    let lead = "With this change some jobs can never start: 2 jobs in these weeks (2 GPU-hours) \
                of a-user in a (PartitionConfig).";
    assert!(verdict.sentence.starts_with(lead), "{}", verdict.sentence);
    let already = judge(&[(refused(), refused()), (refused(), refused())]);
    assert_eq!(already.finding, Finding::Identical);
}

#[test]
fn a_band_leaves_out_the_highest_and_lowest_tenth() {
    let week = |gpus| Schedule::flat().submit("a", gpus, 0, 10).start(0, 0).curves(None, 1);
    let weeks: Vec<_> = (0..=10).rev().map(week).collect();
    let band = bands(&weeks.iter().collect::<Vec<_>>()).unwrap().in_use;
    assert_eq!([band.low, band.median, band.high], [[1.0], [5.0], [9.0]]);
}
