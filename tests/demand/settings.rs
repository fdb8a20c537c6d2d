use std::collections::BTreeSet;

use fairshare_explorer::scenario::{
    Basis, Duration, Group, Shares, Unit, Value, presets, settings_reference,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::preset;

#[test]
fn values_are_read_as_people_type_them() {
    for (key, typed, expected) in [
        ("priorityweightage", " 50,000 ", "50,000"),
        ("PriorityWeightAge", "50 000", "50,000"),
        ("PriorityWeightAge", "50k", "50,000"),
        ("PriorityWeightAge", "1e6", "1,000,000"),
        ("PriorityDecayHalfLife", "14-0", "14d"),
        ("PriorityDecayHalfLife", "1D", "1d"),
        ("PriorityDecayHalfLife", "1.5 days", "36h"),
        ("PriorityDecayHalfLife", "1d 12h", "36h"),
        ("PriorityDecayHalfLife", "12:00", "12m"),
        ("PriorityDecayHalfLife", "90", "90m"),
        ("PriorityDecayHalfLife", "none", "0"),
        ("GrpTRES", "gres/gpu=48", "48"),
        ("GrpTRES", "48 GPUs", "48"),
        ("GrpTRES.ALDER", "-1", "none"),
        ("Fairshare.alder", "Parent", "parent"),
        ("MaxJobsPU", "Unlimited", "none"),
        ("MaxWall", "2-0", "2d"),
        ("Algorithm", "Depth_Oblivious", "depth-oblivious"),
        ("SchedulerType", "sched/builtin", "builtin"),
        ("PriorityFavorSmall", "true", "yes"),
        ("bf_window", "4320", "3d"),
        ("Jitter", "2m", "120"),
        ("Days", "2w", "14"),
    ] {
        assert_eq!(preset("empire-ai", &[(key, typed)]).get(key).unwrap(), expected, "{typed}");
    }
}

#[test]
fn a_number_beside_its_unit_is_in_that_unit() {
    let mut scenario = preset("empire-ai", &[]);
    let half_life = scenario.parameter("PriorityDecayHalfLife").unwrap();
    assert_eq!(half_life.value, Value::Number(7.0));
    scenario.set(&half_life.key, &half_life.in_unit("3")).unwrap();
    assert_eq!(scenario.priority.half_life, Duration(259_200));
    assert_eq!(half_life.in_unit("36h"), "36h");
}

#[test]
fn a_bad_key_or_value_gets_a_plain_message_and_changes_nothing() {
    let mut scenario = preset("empire-ai", &[]);
    for (key, typed, message) in [
        ("PriorityWieghtAge", "1", "the nearest is PriorityWeightAge"),
        ("halflife", "1", "the nearest is PriorityDecayHalfLife"),
        ("Fairshare.aldr", "1", "the nearest is Fairshare.alder"),
        ("PriorityFlags", "NO_FAIR_TREE", "the nearest is Algorithm"),
        ("Tiers", "flat", "nothing that the setting applies to"),
        ("PriorityWeightAge", "-5", "PriorityWeightAge: must be from 0 to 4,294,967,295"),
        ("PriorityWeightAge", "1.5", "\"1.5\" is not a whole number"),
        ("Load", "1,5", "is not a number such as 1.5"),
        ("Load", "0,500", "is not a number"),
        ("Load", "NaN", "is not a number"),
        ("Days", "367", "must be from 1 to 366"),
        ("PriorityCalcPeriod", "0", "must be from 1m to 365d"),
        ("GrpTRES", "cpu=48", "is not a whole number, or none"),
        ("Algorithm", "best", "one of fair-tree, classic, depth-oblivious"),
    ] {
        let problem = scenario.set(key, typed).unwrap_err().to_string();
        assert!(problem.contains(message), "{problem}");
    }
    assert_eq!(scenario, preset("empire-ai", &[]));
}

#[test]
fn the_main_groups_have_their_labels() {
    let parameters = preset("empire-ai", &[]).parameters();
    let main = parameters.iter().filter(|parameter| Group::MAIN.contains(&parameter.group));
    let labels = main.map(|parameter| parameter.label.as_str());
    let labels =
        labels.filter(|label| label.starts_with(char::is_uppercase) || label.contains("elm"));
    assert_eq!(
        labels.collect::<Vec<_>>().join(", "),
        "Fairshare weight, Age weight, Job size weight, elm share, GPU ceiling, elm ceiling, Half-life"
    );
}

#[test]
fn a_slider_moved_and_moved_back_restores_the_scenario() {
    for name in presets::names() {
        let original = preset(name, &[]);
        let mut keys = BTreeSet::new();
        for parameter in original.parameters() {
            assert!(keys.insert(parameter.key.clone()) && !parameter.help.is_empty());
            let ends = match parameter.unit {
                Unit::Choice(all) => [all[0], all[all.len() - 1]].map(Into::into),
                _ => [parameter.slider.min, parameter.slider.max]
                    .map(|end| parameter.in_unit(&end.to_string())),
            };
            for end in ends {
                let mut moved = original.clone();
                moved.set(&parameter.key, &end).unwrap();
                moved.set(&parameter.key, &parameter.text).unwrap();
                assert!(moved == original, "{name}: {} by way of {end}", parameter.key);
            }
        }
    }
}

#[test]
fn moving_a_tier_rescales_the_others_and_every_extreme_can_be_undone() {
    let percents = |settings: &[(&str, &str)]| {
        let scenario = preset("paice-tamia", settings);
        let tiers =
            scenario.members().map(|tier| scenario.get(&format!("Fairshare.{}", tier.name)));
        tiers.map(Result::unwrap).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(percents(&[]), "45 40 10 5");
    assert_eq!(percents(&[("Fairshare.chairs", "78%")]), "78 16 4 2");
    assert_eq!(percents(&[("Fairshare.chairs", "100")]), "100 0 0 0");
    for extreme in ["0", "100", "33.33"] {
        let back =
            preset("paice-tamia", &[("Fairshare.chairs", extreme), ("Fairshare.chairs", "45")]);
        assert_eq!(back, preset("paice-tamia", &[]));
    }
    let two_moves = [
        ("Fairshare.chairs", "50"),
        ("Fairshare.affiliates", "7"),
        ("Fairshare.affiliates", "36.36"),
    ];
    assert_eq!(preset("paice-tamia", &two_moves), preset("paice-tamia", &two_moves[..1]));
    let alone = [
        ("Fairshare.applied", "0"),
        ("Fairshare.ai-faculty", "0"),
        ("Fairshare.affiliates", "0"),
        ("Fairshare.chairs", "70"),
    ];
    assert_eq!(percents(&alone), "70 10 10 10");
}

#[test]
fn flat_tiers_give_each_project_its_part_of_the_tier() {
    let scenario = preset("paice-tamia", &[("Tiers", "flat"), ("Projects.chairs", "30")]);
    let shares = |name| scenario.subtree(name)[0].association.shares;
    assert_eq!(shares("chairs"), Shares::Parent);
    assert_eq!(shares("aip-chairs-30"), Shares::Count(1500));
    assert_eq!(scenario.project_percent("chairs"), Some(1.5));
}

#[test]
fn marks_name_real_settings_and_never_vouch_for_a_changed_value() {
    for name in presets::names() {
        let scenario = preset(name, &[]);
        let parameters = scenario.parameters();
        for mark in scenario.marks() {
            assert_eq!(
                mark.basis == Basis::Public,
                mark.source.starts_with("https://"),
                "{mark:?}"
            );
            for key in &mark.keys {
                let covers = |own: &str| own == key || own.starts_with(&format!("{key}."));
                assert!(parameters.iter().any(|own| covers(&own.key)), "{name}: {key}");
            }
        }
    }
    let scenario = preset("empire-ai", &[("GrpTRES.alder", "64")]);
    let basis = |key| scenario.mark(key).unwrap().basis;
    assert_eq!(basis("GrpTRES.alder"), Basis::Changed);
    assert_eq!(basis("GrpTRES.birch"), Basis::Stated);
    assert_eq!(basis("Nodes.h200"), Basis::Public);
    assert_eq!(basis("bf_interval"), Basis::Assumed);
}

/// `UPDATE_DOCS=1 cargo test --test demand` rewrites the tables.
#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");
    let page = std::fs::read_to_string(path).unwrap();
    let marker = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test --test demand -->\n";
    let current = format!("{}{marker}{}", page.split_once(marker).unwrap().0, settings_reference());
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => std::fs::write(path, current).unwrap(),
        None => assert_eq!(page, current),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(600) })]

    #[test]
    fn whatever_is_typed_is_refused_or_reads_back(
        position: prop::sample::Index,
        typed in "-?[0-9]{1,2}[0-9.,:e -]{0,3}[dhmks%é]?|none|\\PC{0,5}",
    ) {
        let original = preset("paice-tamia", &[]);
        let key = position.get(&original.parameters()).key.clone();
        let (mut first, mut second) = (original.clone(), original.clone());
        if first.set(&key, &typed).is_ok() {
            second.set(&key, &first.get(&key).unwrap()).unwrap();
            prop_assert_eq!(first.get(&key), second.get(&key));
        } else {
            prop_assert!(first == original);
        }
    }
}
