//! Laying files over a scenario, and over what it is compared with.

use std::sync::Arc;

use fairshare_explorer::formats::scenario_file::{Agenda, Proposal};
use fairshare_explorer::formats::{Choices, Imported, import};
use fairshare_explorer::scenario::Scenario;

use crate::files;

fn laid(names: &[&str], base: Option<Scenario>, agenda: Agenda) -> Imported {
    let texts: Vec<String> = names.iter().map(|name| crate::recorded(name)).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    import(&files(&texts), Choices { base, agenda, ..Choices::default() }).unwrap()
}

fn together(names: &[&str]) -> Scenario {
    laid(names, None, Agenda::default()).scenario
}

#[test]
fn limits_and_usage_come_to_the_same_in_either_order() {
    for rules in ["assoc.cfg", "sacctmgr-show-assoc-tree-P.txt"] {
        let usage = "sshare-a-l-P.txt";
        let expected = together(&["slurm.conf", "qos.txt", rules, usage]).accounts;
        for (first, second) in [(rules, usage), (usage, rules)] {
            let base = together(&["slurm.conf", "qos.txt", first]);
            let accounts = laid(&[second], Some(base), Agenda::default()).scenario.accounts;
            assert_eq!(accounts, expected, "{second} over {first}");
        }
    }
}

#[test]
fn a_trace_is_laid_over_the_baseline_and_the_proposals_too() {
    let with_half_life = |scenario: &Scenario, days: &str| {
        let mut changed = scenario.clone();
        changed.set("PriorityDecayHalfLife", days).unwrap();
        changed
    };
    let agenda_of = |baseline: &Scenario| Agenda {
        from_day: None,
        baseline: Some(Arc::new(baseline.clone())),
        proposals: vec![Proposal {
            name: "Short".into(),
            scenario: with_half_life(baseline, "1").into(),
        }],
    };
    let before = together(&["slurm.conf", "assoc.cfg", "qos.txt"]);
    let after = laid(&["sacct.txt"], Some(before.clone()), Agenda::default()).scenario;
    assert!(after.trace.is_some());
    let imported = laid(&["sacct.txt"], Some(with_half_life(&before, "3")), agenda_of(&before));
    assert_eq!(imported.scenario, with_half_life(&after, "3"));
    assert_eq!(imported.agenda, agenda_of(&after));
}
