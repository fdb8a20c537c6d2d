use fairshare_explorer::analysis::*;
use fairshare_explorer::scenario::Time;

use crate::schedule::{Schedule, assert_close};

/// A week in which a's one job waits that many hours, past the end so that nothing else moves.
fn week(wait: Time) -> Figures {
    Schedule::flat().submit("a", 1, 0, 1).start(wait, 0).figures()
}

fn judge(weeks: &[(Figures, Figures)]) -> Verdict {
    let pairs: Vec<Pair> = weeks.iter().map(|(before, after)| (before, after)).collect();
    verdict(&pairs, &effects(&pairs), "these weeks", "a run")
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
fn waits_that_are_read_together_share_a_unit() {
    let texts = |minutes: [f64; 4]| {
        let [before, after, low, high] = minutes.map(|minutes| minutes * 60.0);
        let (metric, change) = (Metric::MeanWait, after - before);
        let it = Effect {
            metric,
            account: None,
            job_size: None,
            before,
            after,
            change,
            low,
            high,
            clear: true,
        };
        format!(
            "{}; {}; {}",
            it.before_and_after().join(" to "),
            it.change_text(),
            it.interval_text()
        )
    };
    assert_eq!(texts([78.0, 144.0, 36.0, 96.0]), "1.3 h to 2.4 h; +1.1 h; +0.6 h to +1.6 h");
    assert_eq!(texts([94.0, 4.0, -168.0, -12.0]), "1.6 h to 4 min; -1.5 h; -2.8 h to -12 min");
    assert_eq!(
        texts([2_160.0, 3_600.0, 720.0, 2_160.0]),
        "1.5 days to 2.5 days; +24.0 h; +12.0 h to +36.0 h"
    );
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
    let two =
        || Schedule::flat().submit("a", 1, 0, 1).refuse().submit("a", 5, 0, 1).refuse().figures();
    for (afters, amount) in [
        ([refused(), refused(), refused()], "1 job a run (1 GPU-hour)"),
        ([two(), two(), refused()], "about 2 jobs a run (4 GPU-hours)"),
        ([refused(), refused(), week(20)], "2 jobs in these weeks (2 GPU-hours)"),
    ] {
        let sentence = judge(&afters.map(|after| (week(20), after))).sentence;
        let lead = format!(
            "With this change some jobs can never start: {amount} of a-user in a (PartitionConfig)."
        );
        assert!(sentence.starts_with(&lead), "{sentence}");
    }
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
