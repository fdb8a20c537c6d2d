use fairshare_explorer::formats::{export, read_scenario};
use fairshare_explorer::scenario::{Account, Scenario, presets};

use crate::{files, in_tests, read};

/// `tests/slurm/export/record.py` applied the export to real Slurm and recorded both states.
#[test]
fn real_slurm_reads_back_the_scenario_that_was_exported() {
    let recording = |name: &str| in_tests(&format!("slurm/export/{name}"));
    let state = |when: &str| {
        let texts = ["config.txt", "associations.txt", "qos.txt"]
            .map(|it| recording(&format!("{when}/{it}")));
        let mut scenario = read(&texts.each_ref().map(String::as_str)).scenario;
        scenario.demand = Default::default();
        scenario.accounts.iter_mut().for_each(|account| account.demand = None);
        scenario
    };
    let target = read_scenario(&files(&[&recording("target.toml")])[0]).unwrap();
    assert_eq!(export(&state("before"), &target).unwrap().to_string(), recording("export.txt"));
    assert_eq!(state("after"), target);
}

#[test]
fn exports_only_what_changed() {
    let before = presets::load("empire-ai").unwrap();
    let mut after = before.clone();
    for (key, value) in
        [("PriorityDecayHalfLife", "0"), ("Fairshare.birch", "20"), ("Nodes.h200", "8")]
    {
        after.set(key, value).unwrap();
    }
    let changes = export(&before, &after).unwrap();
    assert_eq!(changes.commands, ["sacctmgr -i modify account where name=birch set Fairshare=20"]);
    let lines: Vec<&String> = changes.conf.iter().filter(|line| !line.starts_with('#')).collect();
    let nodes = "NodeName=h200-[07-08] CPUs=96 RealMemory=2048000 Gres=gpu:h200:8";
    assert_eq!(lines, ["PriorityDecayHalfLife=00:00:00", "PriorityUsageResetPeriod=NONE", nodes]);
    assert_eq!(export(&before, &before).unwrap(), Default::default());
}

#[test]
fn names_stay_text() {
    let before = presets::load("empire-ai").unwrap();
    let with = |name: &str| {
        let mut after: Scenario = before.clone();
        after.accounts.push(Account {
            name: name.into(),
            parent: "root".into(),
            ..Account::default()
        });
        after
    };
    let name = "a b; $(c) `d` *";
    let command = export(&before, &with(name)).unwrap().commands.remove(0);
    assert_eq!(command, format!("sacctmgr -i add account name='{name}' parent=root"));
    assert!(export(&before, &with("alder,birch")).is_err());
    let mut after = with(name);
    after.partitions[0].deny_accounts.push(name.into());
    assert!(export(&before, &after).is_err());
}
