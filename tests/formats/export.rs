use fairshare_explorer::formats::{Choices, export, import, read_scenario};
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
    let (half_life, reset) = ("PriorityDecayHalfLife=00:00:00", "PriorityUsageResetPeriod=NONE");
    let partition = "PartitionName=alpha Nodes=h100-[01-18],h200-[01-08]";
    assert_eq!(lines, [half_life, reset, nodes, partition]);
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

fn exported(files: &[&str], settings: &[(&str, &str)]) -> Result<String, String> {
    let before = read(files).scenario;
    let mut after = before.clone();
    settings.iter().for_each(|(key, value)| after.set(key, value).unwrap());
    export(&before, &after).map(|it| it.to_string()).map_err(|error| error.to_string())
}

fn settings(export: &str) -> Vec<&str> {
    export.lines().filter(|line| !line.starts_with('#')).collect()
}

const NODES: &str = "NodeName=n1 CPUs=8\nPartitionName=p Nodes=ALL";

#[test]
fn preemption_is_exported_only_as_a_pair_that_slurm_starts_with() {
    let on = format!("PreemptType=preempt/qos\nPreemptMode=REQUEUE\n{NODES}");
    for conf in [&on, &on.replace("REQUEUE", "SUSPEND,GANG")] {
        let text = exported(&[conf], &[("PreemptType", "none")]).unwrap();
        assert_eq!(settings(&text), ["PreemptType=preempt/none", "PreemptMode=OFF"]);
    }
    assert!(exported(&[&on], &[("PreemptMode", "off")]).unwrap_err().contains("does not start"));
    assert!(!exported(&[NODES], &[("PreemptMode", "requeue")]).unwrap().contains("REQUEUE"));
}

#[test]
fn an_export_says_what_else_it_rests_on() {
    let basic = format!("PriorityType=priority/basic\nPriorityWeightQOS=999\n{NODES}");
    let text = exported(&[&basic], &[("PriorityWeightAge", "100")]).unwrap();
    assert!(text.contains("PriorityWeightQOS=0\n"), "{text}");
    let dump = "Cluster - 'c'\nAccount - 'account-01'\nParent - 'account-01'\nUser - 'user-01'";
    let text = exported(&[&basic, dump], &[("GrpTRES.account-01", "2")]).unwrap();
    assert!(text.contains("are pseudonyms") && text.contains("No limit binds"), "{text}");
}

#[test]
fn accounts_laid_over_a_preset_are_changed_in_their_own_cluster_only() {
    let choices = Choices { base: presets::load("empire-ai").ok(), ..Choices::default() };
    let dump = files(&["Cluster - 'hpc'\nAccount - 'lab':Fairshare=5"]);
    let before = import(&dump, choices).unwrap().scenario;
    let mut after = before.clone();
    after.set("Fairshare.lab", "3").unwrap();
    assert!(export(&before, &after).unwrap().to_string().contains("name=lab cluster=hpc"));
}

#[test]
fn a_partition_that_lists_every_node_follows_their_number() {
    let conf = "NodeName=n[1-2] CPUs=8\nPartitionName=p Nodes=n[1-2]";
    let grown = exported(&[conf], &[("Nodes.n", "3")]).unwrap();
    assert_eq!(settings(&grown), ["NodeName=n3 CPUs=8", "PartitionName=p Nodes=n[1-3]"]);
    let shrunk = exported(&[conf], &[("Nodes.n", "1")]).unwrap();
    assert_eq!(settings(&shrunk), ["PartitionName=p Nodes=n1"]);
}

#[test]
fn a_setting_of_the_whole_cluster_moves_to_the_partitions_that_keep_it() {
    let selection = "SelectType=select/linear\nSelectTypeParameters=CR_LLN";
    let before = read(&[&format!("{selection}\n{NODES}\nPartitionName=q Nodes=ALL")]).scenario;
    let mut after = before.clone();
    (after.partitions[0].exclusive, after.partitions[1].lln) = (false, false);
    let text = export(&before, &after).unwrap().to_string();
    assert!(text.contains("CR_LLN out of"), "{text}");
    assert_eq!(
        settings(&text),
        [
            "SelectType=select/cons_tres",
            "PartitionName=p OverSubscribe=NO LLN=YES",
            "PartitionName=q OverSubscribe=EXCLUSIVE LLN=NO"
        ]
    );
}

#[test]
fn a_tier_that_slurm_cannot_hold_is_not_exported() {
    assert!(exported(&[NODES], &[("PriorityTier.p", "65533")]).is_ok());
    assert!(exported(&[NODES], &[("PriorityTier.p", "65534")]).unwrap_err().contains("65533"));
}
