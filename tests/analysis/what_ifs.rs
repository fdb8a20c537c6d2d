//! An administrator's questions about a small imported cluster, asked through the command.

use std::collections::BTreeSet;

use crate::commands::{json, printed, write};

const NODES: &str = "AccountingStorageEnforce=limits
NodeName=a[01-04] CPUs=64 RealMemory=512000 Gres=gpu:a100:4
PartitionName=gpu Nodes=a[01-04] Default=YES MaxTime=1-0
";
const HEADER: &str =
    "JobID|User|Account|Partition|Submit|Start|End|Elapsed|Timelimit|ReqTRES|AllocTRES|State\n";
const MONDAY: &str = "2027-01-04T00:00:00";

fn settings(export: &str) -> Vec<&str> {
    let is_setting = |line: &&str| !line.starts_with('#') || line.starts_with("# Remove");
    export.lines().filter(is_setting).collect()
}

#[test]
fn resizing_a_group_keeps_its_hosts_and_takes_no_other() {
    write("split.conf", &format!("{NODES}PartitionName=debug Nodes=a01\n"));
    assert!(printed("import split.conf").contains("a01 (1 node), a02 (3 nodes)"));
    assert_eq!(
        settings(&printed("export split.conf --set Nodes.a01=3")),
        [
            "NodeName=a[05-06] CPUs=64 RealMemory=512000 Gres=gpu:a100:4",
            "PartitionName=gpu Nodes=a[01,05-06,02-04]",
            "PartitionName=debug Nodes=a[01,05-06]"
        ]
    );
    assert_eq!(
        settings(&printed("export split.conf --set Nodes.a02=2")),
        ["# Remove the nodes a04", "PartitionName=gpu Nodes=a[01-03]"]
    );
    printed("import split.conf --set Nodes.a02=4 -o grown.toml");
    assert_eq!(
        settings(&printed("export grown.toml --set Nodes.a01=2"))[0],
        "NodeName=a06 CPUs=64 RealMemory=512000 Gres=gpu:a100:4"
    );
    write("gaps.conf", "NodeName=n[1,3-4] CPUs=8\nPartitionName=all Nodes=ALL\n");
    assert_eq!(
        settings(&printed("export gaps.conf --set Nodes.n=5")),
        ["NodeName=n[5-6] CPUs=8", "PartitionName=all Nodes=n[1,3-6]"]
    );
}

#[test]
fn a_table_of_gpus_and_memory_keeps_the_memory() {
    write("memory.conf", NODES);
    for (column, cell, choice) in
        [("memory", "32G", ""), ("mem_gb", "32", ""), ("ram", "32", " --column memory=ram:GiB")]
    {
        let rows = [1, 8].map(|gpus| format!("ann,{MONDAY},3600,{gpus},{cell}\n")).concat();
        write("memory.csv", &format!("user,submit_time,duration,num_gpus,{column}\n{rows}"));
        assert_eq!(
            printed(&format!("sacct memory.conf memory.csv{choice}")).matches("mem=32G").count(),
            2,
            "{column}"
        );
    }
}

#[test]
fn a_job_with_no_limit_of_its_own_cannot_outrun_a_lowered_limit() {
    write("long.conf", NODES);
    for limit in ["Partition_Limit", "UNLIMITED"] {
        let tres = "cpu=8,gres/gpu=4,node=1";
        let row = format!(
            "1|ann|lab|gpu|{MONDAY}|{MONDAY}|2027-01-04T10:00:00|10:00:00|{limit}|{tres}|{tres}|COMPLETED\n"
        );
        write("long.txt", &format!("{HEADER}{row}"));
        for key in ["MaxTime.gpu", "MaxWall"] {
            let figures =
                |hours| json(&format!("run long.conf long.txt --json --set {key}={hours}h"));
            assert_eq!(figures(10)["accounts"][0]["gpu_hours"], 40.0);
            assert_eq!(figures(9)["jobs"]["impossible"], 1);
        }
    }
}

#[test]
fn a_waiting_array_keeps_its_throttle_and_lists_each_task() {
    write("array.conf", NODES);
    let row = format!(
        "5_[1-10%2]|ann|lab|gpu|{MONDAY}|Unknown|Unknown|00:00:00|01:00:00|cpu=2,gres/gpu=1,mem=1G,node=1||PENDING\n"
    );
    write("array.txt", &format!("{HEADER}{row}"));
    let lab = &json("run array.conf array.txt --json")["accounts"][0];
    assert_eq!((&lab["peak_gpus"], &lab["gpu_hours"]), (&2.into(), &10.0.into()));
    assert_eq!(printed("sacct array.conf array.txt").matches("\n5_").count(), 10);
    let queue = printed("squeue array.conf array.txt --at 2027-01-04T00:30:00");
    assert_eq!(["RUNNING", "PENDING"].map(|state| queue.matches(state).count()), [2, 8]);
}

#[test]
fn a_job_that_was_running_when_the_period_began_is_named_if_it_becomes_impossible() {
    write("edge.conf", NODES);
    let row = |id, gpus, from: &str, to: &str| {
        let tres = format!("cpu=8,gres/gpu={gpus},mem=1G,node=1");
        format!(
            "{id}|ann|lab|gpu|2027-01-{from}:00:00|2027-01-{from}:00:00|2027-01-{to}:00:00|04:00:00|04:00:00|{tres}|{tres}|COMPLETED\n"
        )
    };
    let rows =
        [row(1, 4, "04T00", "04T04"), row(2, 4, "04T22", "05T02"), row(3, 1, "05T08", "05T12")];
    write("edge.txt", &format!("{HEADER}{}", rows.concat()));
    let said = printed("run edge.conf edge.txt --from 2027-01-05 --days 1 --set GrpTRES.lab=2");
    // It had two hours left, on four GPUs.
    assert!(said.contains("Can never start: 1 job (8 GPU-hours)"), "{said}");

    let doubled = printed("sacct edge.conf edge.txt --set Load=2");
    let ids: BTreeSet<_> = doubled.lines().skip(1).map(|line| line.split('|').next()).collect();
    assert_eq!(ids.len(), 6, "{doubled}");
}

const TYPED: &str = "Cluster - 'tern'
Parent - 'root'
Account - 'physics':GrpTRES=gres/gpu:a100=4
Parent - 'physics'
User - 'ann'
";

#[test]
fn a_ceiling_on_the_only_type_of_gpu_is_the_ceiling() {
    write("typed.conf", &format!("AccountingStorageTRES=gres/gpu,gres/gpu:a100\n{NODES}"));
    write("typed.cfg", TYPED);
    assert_eq!(json("run typed.conf typed.cfg --json")["accounts"][0]["ceiling"], 4);
    for value in ["16", "gres/gpu:a100=16"] {
        let export = printed(&format!("export typed.conf typed.cfg --set GrpTRES.physics={value}"));
        assert!(export.contains("GrpTRES=gres/gpu:a100=16"), "{export}");
    }
}

#[test]
fn a_comparison_says_why_a_change_cannot_act() {
    write("moot.cfg", TYPED);
    let tracked = format!("AccountingStorageTRES=gres/gpu,gres/gpu:a100\n{NODES}");
    let other_type = "NodeName=b01 CPUs=8 RealMemory=9000 Gres=gpu:l4:1\n";
    for (conf, change, reason) in [
        (tracked.replace("=limits", "=associations"), "GrpTRES.physics=2", "No limit binds"),
        (format!("{tracked}{other_type}"), "GrpTRES.physics=16", "single types of GPU"),
        (
            tracked.replace("Default=YES", "DefCpuPerGPU=8"),
            "DefCpuPerGPU=4",
            "comes first, as in gpu.",
        ),
    ] {
        let says = |conf: &str| {
            write("moot.conf", conf);
            let line =
                format!("compare moot.conf moot.cfg --days 1 --seeds 2 --json --set {change}");
            json(&line)["conditions"].to_string().contains(reason)
        };
        assert!(says(&conf) && !says(&tracked), "{reason}");
    }
}
