//! Work that preemption destroys.

use crate::commands::{json, printed, write};

const CONF: &str = "NodeName=n CPUs=8 RealMemory=8000 Gres=gpu:8
PartitionName=low Nodes=n Default=YES
PartitionName=high Nodes=n PriorityTier=2
";

/// A job of lab a has held all 8 GPUs for 4 of its 10 hours when one of lab b asks for them.
fn site(name: &str) -> String {
    write(&format!("{name}.conf"), CONF);
    write(
        &format!("{name}.txt"),
        "JobID|User|Account|Partition|Submit|Elapsed|Timelimit|ReqTRES
1|ann|a|low|2027-01-07T03:00:00|10:00:00|12:00:00|cpu=8,gres/gpu=8,node=1
2|bob|b|high|2027-01-07T07:00:00|01:00:00|02:00:00|cpu=8,gres/gpu=8,node=1",
    );
    format!("{name}.conf {name}.txt --set PreemptType=partition_prio")
}

#[test]
fn a_run_that_is_cut_off_is_lost() {
    let site = site("lost");
    for (mode, killed) in [("cancel", 1), ("requeue", 0)] {
        let run = json(&format!("run {site} --set PreemptMode={mode} --json"));
        assert_eq!(
            (&run["jobs"]["preempted"], &run["jobs"]["killed"]),
            (&1.into(), &killed.into())
        );
        let lost = [0, 1].map(|it| run["accounts"][it]["gpu_hours_lost"].as_f64().unwrap().round());
        assert_eq!(lost, [32.0, 0.0]);
        assert_eq!(run["headlines"][0]["note"], "of which 16.7 points are lost work");
    }
}

#[test]
fn a_verdict_names_who_loses_work() {
    let question = format!("compare {} --seeds 4", site("loser"));
    let text = printed(&format!("{question} --set PreemptMode=cancel"));
    assert!(text.contains("Jobs killed rise from 0 to 1.0 a run. They rise most for a."), "{text}");
    assert!(text.contains("GPU-hours of lost work rise from 0 to 32 a run."), "{text}");
    assert!(!text.contains("No job is preempted"));
    let without_a_mode = printed(&question);
    assert!(
        without_a_mode.contains("No job is preempted") && !without_a_mode.contains("lost work")
    );
}

#[test]
fn kills_lead_the_verdict_and_have_a_column_in_the_brief() {
    let brief = printed(&format!("report {} --seeds 4 --set PreemptMode=cancel", site("brief")));
    assert!(brief.contains("<div class=\"verdict\"><p>Jobs killed rise"));
    assert!(brief.contains(">Jobs killed</th>"));
}
