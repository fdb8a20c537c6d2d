//! The service on the default preset.

use std::sync::Arc;

use fairshare_explorer::analysis::{Finding, Metric, View, differences};
use fairshare_explorer::formats::pseudonyms::Hide;
use fairshare_explorer::scenario::{Group, Scenario, presets};
use fairshare_explorer::service::*;

fn preset(settings: &[(&str, &str)]) -> Arc<Scenario> {
    let mut scenario = presets::load("empire-ai").unwrap();
    settings.iter().for_each(|(key, value)| scenario.set(key, value).unwrap());
    Arc::new(scenario)
}

fn study(settings: &[(&str, &str)], first_seed: u32, seeds: u32) -> Study {
    let draws = Draws { sampling: Sampling::Seeds, first_seed, seeds, weeks_skipped: 0 };
    Study::new(preset(&[]), preset(settings), draws)
}

fn conclude(study: &Study) -> Comparison {
    let mut service = Service::default();
    let trials = study.trials().unwrap();
    study.conclude(&trials.iter().map(|trial| service.summary(trial).unwrap()).collect::<Vec<_>>())
}

#[test]
fn what_the_service_has_cached_changes_no_answer() {
    let (first, other) = (preset(&[]), preset(&[("GrpTRES", "40"), ("Days", "3")]));
    let fresh = Service::default().week(&first).unwrap();
    let mut service = Service::default();
    service.week(&other).unwrap();
    let curves = service.curves(&first, &View::default()).unwrap();
    assert_eq!(service.week(&first).unwrap(), fresh);
    assert_eq!(service.curves(&first, &View::default()).unwrap(), curves);
    let trial = study(&[], first.seed, 1).trials().unwrap().remove(0);
    assert_eq!(service.summary(&trial).unwrap().figures, std::slice::from_ref(&fresh.figures));

    let mean = |values: &[f32]| f64::from(values.iter().sum::<f32>()) / values.len() as f64;
    let utilization = mean(&curves.in_use) / mean(&curves.capacity);
    assert!((utilization - fresh.figures.utilization).abs() < 1e-4);
}

#[test]
fn a_bad_scenario_is_refused_with_its_field() {
    let scenario = Arc::new(Scenario { days: 0, ..Scenario::clone(&preset(&[])) });
    let refusal = Service::default().answer(Request::Figures { scenario }).unwrap_err();
    assert!(refusal.0.to_lowercase().contains("days"), "{refusal}");
}

/// At a true rate of 5%, three or more false alarms in 12 trials has a chance of 2%.
/// `docs/figures.md` has the rate itself.
#[test]
fn jitter_is_seldom_called_an_effect() {
    let is_alarm = |trial: &u32| {
        let comparison = conclude(&study(&[("Jitter", "30")], trial * 100, 8));
        assert_ne!(comparison.verdict.finding, Finding::Identical);
        comparison.effects.iter().chain(&comparison.job_size_effects).any(|effect| effect.clear)
    };
    assert!((0..12).filter(is_alarm).count() <= 2);
}

#[test]
fn halving_a_binding_ceiling_is_clear() {
    let comparison = conclude(&study(&[("GrpTRES", "48")], 1, 32));
    assert_eq!(comparison.verdict.wait_longer[0], "alder");
    assert_eq!(comparison.gains_and_losses(Metric::MeanWait)[0].account.as_deref(), Some("alder"));
    assert!(comparison.conditions[0].contains("history"));
}

#[test]
fn a_ceiling_below_a_job_leads_the_verdict_and_lengthens_the_wait() {
    let comparison = conclude(&study(&[("GrpTRES", "12")], 1, 4));
    assert_eq!(comparison.verdict.finding, Finding::JobsMadeImpossible);
    assert!(comparison.effect(Metric::MeanWait, None).unwrap().change > 0.0);
}

#[test]
fn a_change_from_a_chosen_day_leaves_the_days_before_it_alone() {
    let view = Some(View { parent: None, points: 7 });
    let study = Study { from_day: Some(3), view, ..study(&[("GrpTRES", "32")], 1, 2) };
    let [before, after] = conclude(&study).bands.unwrap().map(|bands| bands.in_use.median);
    assert_eq!(before[..3], after[..3]);
    assert!(after[6] < before[6]);
    assert!(Study { from_day: Some(7), ..study }.trials().is_err());
}

#[test]
fn a_tier_that_moves_the_others_is_one_change() {
    let before = presets::load("paice-tamia").unwrap();
    let mut after = before.clone();
    after.set("Fairshare.ai-faculty", "30").unwrap();
    let found = differences(&before, &after);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!(found[0].text, "ai-faculty share: 10% to 30%");
}

#[test]
fn a_ranking_puts_a_binding_ceiling_above_one_that_is_never_reached() {
    let baseline = preset(&[]);
    let figure = Figure { metric: Metric::MeanWait, account: Some("alder".into()) };
    let draws = Draws::new(&baseline, 8);
    let mut sweep = Sweep::each_setting(baseline, draws, figure, &[Group::Ceilings]).unwrap();
    sweep.points.retain(|point| ["GrpTRES.larch", "GrpTRES.alder"].contains(&&*point[0].0));
    let mut service = Service::default();
    let mut run = |trials: Vec<Trial>| -> Vec<_> {
        trials.iter().map(|trial| service.summary(trial).unwrap()).collect()
    };
    let before = run(sweep.baseline_trials());
    let row = |point| sweep.row(point, &before, &run(sweep.trials(point).unwrap()));
    let ranked = rank((0..sweep.points.len()).rev().map(row).collect());
    assert_eq!(ranked[0].settings, [("GrpTRES.alder".into(), "48".into())]);
    assert_eq!(ranked.iter().map(|row| row.effects[0].clear).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn pseudonyms_agree_when_the_proposal_has_other_members() {
    let mut study = study(&[], 1, 2);
    Arc::make_mut(&mut study.proposal).accounts.remove(1);
    let hidden = study.with_pseudonyms(Hide::UsersAndAccounts);
    assert_eq!(hidden.baseline.accounts[2..], hidden.proposal.accounts[1..]);
    assert_ne!(hidden.baseline.accounts[2].name, study.baseline.accounts[2].name);
}

#[test]
fn differences_are_as_few_as_will_do() {
    let settings = [("GrpTRES", "48"), ("GrpTRES.birch", "64"), ("PriorityDecayHalfLife", "1d")];
    let (before, after) = (preset(&[]), preset(&[settings[0], settings[2]]));
    let texts: Vec<_> = differences(&before, &after).into_iter().map(|each| each.text).collect();
    assert_eq!(texts, ["GPU ceiling: 96 GPUs to 48 GPUs", "Half-life: 7 days to 1 day"]);
    assert_eq!(study(&[settings[1], settings[2]], 1, 2).each_alone().len(), 2);

    let mut after = Scenario::clone(&before);
    after.accounts.pop();
    after.nodes[0].memory_mib -= 1;
    let found = differences(&before, &after);
    assert!(found.iter().any(|each| each.text.starts_with("Removed: ")) && found.len() == 2);
}

#[test]
fn one_ceiling_for_hundreds_of_members_is_one_change() {
    let mut before = Scenario::clone(&preset(&[]));
    (0..300).for_each(|number| before.add_account(&format!("lab{number}"), "root").unwrap());
    before.set("GrpTRES", "96").unwrap();
    let mut after = before.clone();
    after.set("GrpTRES", "1").unwrap();
    let texts: Vec<_> = differences(&before, &after).into_iter().map(|each| each.text).collect();
    assert_eq!(texts, ["GPU ceiling: 96 GPUs to 1 GPU"]);
}

#[test]
fn a_change_from_a_chosen_day_reports_its_progress_on_both_sides_of_the_day() {
    thread_local!(static PARTS: std::cell::RefCell<Vec<f64>> = Default::default());
    let mut service = Service::default();
    service.on_progress = |part| PARTS.with_borrow_mut(|parts| parts.push(part));
    let change = Some(Change { day: 3, scenario: preset(&[("GrpTRES", "40")]) });
    service.summary(&Trial { change, ..study(&[], 1, 1).trials().unwrap().remove(0) }).unwrap();
    let parts = PARTS.take();
    // The period is reported in hundredths, and the warm-up adds more.
    assert!(parts.len() > 100 && parts.is_sorted(), "{parts:?}");
    assert!(parts[0] > 0.0 && parts[parts.len() - 1] <= 1.0);
}
