//! What a proposal is compared with, and over which weeks.

use std::fs::{File, read_to_string};

use crate::commands::{command, json, output, printed, write};

const CONF: &str = "AccountingStorageEnforce=limits
NodeName=a1 CPUs=64 RealMemory=512000 Gres=gpu:4
PartitionName=gpu Nodes=a1 Default=YES
";

/// Each day for eight weeks, ann submits two jobs of an hour. Both fit at once.
fn site(name: &str) -> String {
    let submit = |day: u32| 1_799_020_800 + day * 86_400 + day.min(1) * 3_600;
    let row = |job: u32| format!("ann,lab,{},3600,1\n", submit(job / 2));
    let rows: String = (0..112).map(row).collect();
    write(&format!("{name}.csv"), &format!("user,account,submit_time,duration,num_gpus\n{rows}"));
    write(&format!("{name}.conf"), CONF);
    format!("{name}.conf {name}.csv")
}

fn refusal(line: &str) -> String {
    let output = output(line);
    assert!(!output.status.success(), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn weeks_before_a_change_are_no_samples_of_it() {
    let question = format!("compare {} --set GrpTRES.lab=1 --json", site("later"));
    for (day, weeks) in [(8, 7), (10, 6), (29, 4)] {
        let answer = json(&format!("{question} --from-day {day}"));
        assert_eq!(answer["draws"]["weeks_skipped"], 8 - weeks);
        let effects = answer["effects"].as_array().unwrap();
        let wait = effects.iter().find(|it| it["metric"] == "mean_wait").unwrap();
        // Every second job now waits an hour.
        assert!(
            ["low", "high"].iter().all(|end| (wait[end].as_f64().unwrap() - 1800.0).abs() < 5.0)
        );
    }
    let too_few = json(&format!("{question} --from-day 30 --seeds 2"));
    assert_eq!(too_few["draws"]["sampling"], "jittered_trace");
}

#[test]
fn counts_over_a_long_trace_are_for_a_week() {
    let site = site("weekly");
    let text = printed(&format!("compare {site} --set MaxWall=30m"));
    assert!(text.contains("14 jobs a week (14 GPU-hours)"), "{text}");
    assert!(!printed(&format!("sweep {site} --vary GrpTRES.lab=2..3:2")).contains("-0.00"));
}

#[test]
fn a_baseline_saved_with_pseudonyms_has_the_same_people() {
    let site = site("saved");
    for names in ["", " --hide-accounts"] {
        printed(&format!("import {site} -o saved.toml{names}"));
        let answer = json(&format!("compare {site} --against saved.toml --json"));
        assert_eq!(answer["changes"].as_array().unwrap().len(), 0, "{answer}");
    }
    assert!(refusal(&format!("compare {site} --against saved.conf")).contains("not a scenario"));
}

#[test]
fn an_export_does_not_guess_who_a_pseudonym_is() {
    write("people.conf", CONF);
    for (file, users, names) in [
        ("two", &["ann", "bob"][..], ""),
        ("three", &["amy", "ann", "bob"], ""),
        ("real", &["ann", "bob"], " --real-names"),
    ] {
        let users: String = users.iter().map(|name| format!("User - '{name}'\n")).collect();
        write("people.cfg", &format!("Cluster - 'c'\nAccount - 'lab'\nParent - 'lab'\n{users}"));
        printed(&format!("import people.conf people.cfg -o people-{file}.toml{names}"));
    }
    for (from, to) in [("two", "three"), ("two", "real"), ("real", "two")] {
        let line = format!("export people-{from}.toml --to people-{to}.toml");
        assert!(refusal(&line).contains("real names"));
    }
    assert!(printed("export people-two.toml --to people-two.toml").contains("No Slurm setting"));
}

#[test]
fn other_demand_is_not_called_the_same_jobs() {
    for (change, is_same) in [("Load=0.5", false), ("PriorityWeightAge=1", true)] {
        let brief = printed(&format!("report --preset gvsu --days 1 --seeds 2 --set {change}"));
        assert_eq!(brief.contains("on the same jobs"), is_same);
        assert_eq!(brief.contains("Demand differs too"), !is_same);
    }
}

#[test]
fn new_nodes_that_no_job_can_use_are_named() {
    write("bought.conf", CONF);
    printed("import bought.conf -o owned.toml");
    let before = read_to_string(concat!(env!("CARGO_TARGET_TMPDIR"), "/owned.toml")).unwrap();
    let line = "compare bought.toml --against owned.toml --days 1 --seeds 2";
    for (memory, is_named) in [("", true), ("memory_mib = 512000", false)] {
        let group = format!("[[nodes]]\nname = \"b\"\ncpus = 64\ngpus = 4\n{memory}\n");
        write("bought.toml", &format!("{before}\n{group}"));
        assert_eq!(printed(line).contains("The nodes b have no memory_mib"), is_named);
    }
}

#[test]
fn a_sweep_keeps_one_account_s_setting_beside_everyone_s() {
    let site = site("swept");
    for axes in ["GrpTRES.lab=1 --vary GrpTRES=4", "GrpTRES=4 --vary GrpTRES.lab=1"] {
        let rows = json(&format!("sweep {site} --figure p95_wait --json --vary {axes}"));
        assert!((rows[0]["effects"][0]["after"].as_f64().unwrap() - 3600.0).abs() < 5.0);
    }
}

#[test]
fn a_chart_of_a_trace_has_its_weekdays() {
    let svg = printed(&format!("chart {} --from 2027-01-07", site("charted")));
    assert!(svg.find("Thu").unwrap() < svg.find("Mon").unwrap());
}

#[test]
fn a_baseline_may_come_from_standard_input() {
    printed("import --preset gvsu -o piped.toml");
    let line = "compare --preset gvsu --set PriorityWeightAge=1 --days 1 --seeds 2 --against";
    let file = File::open(concat!(env!("CARGO_TARGET_TMPDIR"), "/piped.toml")).unwrap();
    let piped = command(&format!("{line} -")).stdin(file).output().unwrap();
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), printed(&format!("{line} piped.toml")));
}
