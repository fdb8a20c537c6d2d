//! Scenario files, links and pseudonyms.

use std::sync::Arc;

use fairshare_explorer::formats::link::{self, Link};
use fairshare_explorer::formats::pseudonyms::{self, Hide};
use fairshare_explorer::formats::scenario_file::{self, Document};
use fairshare_explorer::formats::{Imported, Need, Trace};
use fairshare_explorer::scenario::{DAY, Duration, Scenario, presets};
use fairshare_explorer::service::Service;

use crate::{assert_refused, in_tests, read, recorded, try_read};

fn as_link(scenario: &Scenario) -> String {
    link::write(&Document::new(scenario.clone())).unwrap()
}

#[test]
fn every_preset_survives_a_file_and_a_link() {
    for name in presets::names() {
        let scenario = presets::load(name).unwrap();
        let file = scenario_file::write(&Document::new(scenario.clone())).unwrap();
        let fragment = as_link(&scenario);
        let wrapped = format!("<https://example.org/#{}\n{}>", &fragment[..70], &fragment[70..]);
        for text in [
            file.replace('\n', "\r\n"),
            format!("#{fragment}&view=x"),
            fragment,
            wrapped,
            format!("#preset={name}"),
        ] {
            assert_eq!(read(&[&text]).scenario, scenario, "{text}");
        }
    }
}

#[test]
fn the_lessons_keep_their_names_in_a_link() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "toml").collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scenario = read(&[&std::fs::read_to_string(&path).unwrap()]).scenario;
        assert!(pseudonyms::apply(&scenario, Hide::Users) == scenario, "{path:?}");
    }
}

/// The fixtures are frozen. A release that cannot open them breaks people's links.
#[test]
fn opens_the_first_format() {
    let scenario = read(&[&in_tests("fixtures/format-1.toml")]).scenario;
    assert_eq!(read(&[&in_tests("fixtures/format-1.link")]).scenario, scenario);
    assert_eq!((scenario.capacity(), scenario.members().count()), (192, 10));
    assert_eq!((scenario.seed, scenario.priority.half_life), (7, Duration::days(3)));
    let replay = read(&[&in_tests("fixtures/format-1-trace.toml"), &recorded("sacct.txt")]);
    assert_eq!((replay.counts.jobs, replay.counts.gpus), (21, 24));
    // As a browser keeps that trace. The bytes have no field names, so a moved field would break them.
    let stored = Trace::from_bytes(include_bytes!("../fixtures/format-1-trace.stored")).unwrap();
    assert_eq!(stored.workload(&replay.scenario).unwrap(), crate::workload(&replay));
    // Since model 1, only the reading of traces has changed.
    let warns =
        |scenario| Document { model: 1, ..Document::new(scenario) }.model_warning().is_some();
    assert_eq!([scenario, replay.scenario].map(warns), [false, true]);
}

#[test]
fn a_baseline_and_proposals_travel_whole_under_the_same_pseudonyms() {
    let text = include_str!("../fixtures/format-1-proposals.toml");
    let document = scenario_file::read(text).unwrap();
    let agenda = read(&[text]).agenda;
    assert_eq!((agenda.from_day, agenda.baseline.unwrap().priority.weight_age), (Some(3), 10));
    assert_eq!(agenda.proposals[0].scenario.capacity(), 12);
    let opened = link::read(&link::write(&document).unwrap()).unwrap();
    assert_eq!(opened, Link::Document(Box::new(document.clone())));

    let hidden = document.with_pseudonyms(Hide::Users);
    assert!(!scenario_file::write(&hidden).unwrap().contains("zoe"));
    let proposed = &hidden.agenda.proposals[0].scenario;
    assert_eq!(hidden.scenario.accounts[1].users[0].name, proposed.accounts[1].users[1].name);
    assert_refused(&[&text.replace("count = 3", "count = 3000000")], "A third node: ");
}

#[test]
fn a_bad_link_or_file_gets_a_plain_message() {
    let fragment = as_link(&presets::load(presets::DEFAULT).unwrap());
    assert_refused(&[&fragment[..fragment.len() - 9]], "damaged");
    assert_refused(&[&fragment.replacen("v=1", "v=2", 1)], "newer release");
    assert_refused(&[&format!("#v=1&s={}", "A".repeat(3_000_000))], "too large");
    assert_refused(&["#preset=nowhere"], "choose from");
    assert_refused(&["format = 9"], "newer release");
    assert_refused(
        &["@s.toml\nformat = 1\n[priority]\nWeight = 3"],
        "s.toml, line 3: unknown field `Weight`",
    );
    let older = link::write(&Document { model: 0, ..Document::new(Scenario::default()) }).unwrap();
    std::assert_matches!(link::read(&older), Ok(Link::Document(it)) if it.model_warning().is_some());
}

#[test]
fn a_link_asks_for_its_trace_and_hides_names_without_changing_a_figure() {
    let [conf, dump, jobs] = ["slurm.conf", "assoc.cfg", "sacct.txt"].map(recorded);
    let starts = |imported: &Imported| {
        let scenario = Arc::new(imported.scenario.clone());
        let workload =
            Service::new(imported.trace.clone().map(Arc::new)).workload(&scenario).unwrap();
        let mut simulation = fairshare_explorer::simulation::Simulation::new(&scenario, workload);
        simulation.advance(DAY);
        (simulation.run().attempts.to_vec(), simulation.run().samples.to_vec())
    };
    for trace in [&[jobs.as_str()][..], &[]] {
        let imported = read(&[&[conf.as_str(), &dump], trace].concat());
        assert!(!starts(&imported).0.is_empty());
        for (hide, secret) in [(Hide::Users, "bartholomew"), (Hide::UsersAndAccounts, "lab-ash")] {
            let hidden = pseudonyms::apply(&imported.scenario, hide);
            assert!(!format!("{hidden:?}").contains(secret));
            let reopened = read(&[&[as_link(&hidden).as_str()], trace].concat());
            assert_eq!(reopened.scenario, hidden);
            assert!(starts(&reopened) == starts(&imported));
        }
    }
    let fragment = as_link(&read(&[&format!("@may.txt\n{jobs}")]).scenario);
    let asked = Some(Need::Trace("may.txt".into(), Default::default()));
    assert_eq!(try_read(&[&fragment]).unwrap_err().need, asked);
    assert_eq!(
        try_read(&[&fragment, &jobs.replace("00:01:41", "00:01:42")]).unwrap_err().need,
        asked
    );
}

#[test]
fn an_account_named_after_a_user_is_hidden_with_the_user() {
    let imported = read(&[
        "@smith.csv\nuser,account,submit,elapsed,gpus\nsmith,pi_smith,0,60,1\ntic,optics,0,60,1\n\
         a.wu,pi_a.wu,0,60,1\nsmith,smithlab,0,60,1",
    ]);
    let hidden = format!("{:?}", pseudonyms::apply(&imported.scenario, Hide::Users));
    assert!(
        !hidden.contains("smith") && !hidden.contains("a.wu") && hidden.contains("optics"),
        "{hidden}"
    );
}
