use fairshare_explorer::scenario::{WEEK, presets};
use fairshare_explorer::workload::generate;

#[test]
fn every_preset_is_valid_and_has_jobs() {
    for name in presets::names() {
        let scenario = presets::load(name).unwrap();
        assert_eq!(scenario.validate(), Ok(()), "{name}");
        assert!(generate(&scenario, WEEK).jobs.len() > 100, "{name}");
    }
}
