//! Scenarios, their settings, the presets and the generated jobs.

mod realism;

use fairshare_explorer::scenario::{Scenario, presets};

fn preset(name: &str, settings: &[(&str, &str)]) -> Scenario {
    let mut scenario = presets::load(name).unwrap();
    for (key, text) in settings {
        scenario.set(key, text).unwrap();
    }
    assert_eq!(scenario.validate(), Ok(()));
    scenario
}
