use fairshare_explorer::formats::host_list::node_names;
use fairshare_explorer::scenario::{Algorithm, Duration, Enforce, Memory, Scenario, Tres};
use fairshare_explorer::service::Service;

use crate::{assert_refused, read, recorded};

const NODES: &str =
    "NodeName=n[1-2] CPUs=8 RealMemory=8000 Gres=gpu:2\nPartitionName=p Nodes=ALL\n";

fn with(settings: &str) -> Scenario {
    read(&[&format!("{settings}\n{NODES}")]).scenario
}

#[test]
fn scontrol_gives_what_slurm_conf_gives() {
    let expected = read(&[&recorded("slurm.conf")]).scenario;
    assert_eq!(expected.priority.half_life, Duration::days(14));
    assert_eq!(expected.defaults.cpus_per_gpu, Some(12));
    assert_eq!(expected.partitions[0].billing_weights[&Tres::Mem], 0.25 / 1024.0);
    assert_eq!(node_names(&expected), ["cpu01", "h100-01", "h100-02", "h200-01"]);
    for form in ["", "-oneline"] {
        let parts = ["config".to_owned(), format!("nodes{form}"), format!("partition{form}")];
        let [config, nodes, partitions] =
            parts.map(|it| recorded(&format!("scontrol-show-{it}.txt")));
        let pasted = format!("$ scontrol show config\n{config}{nodes}{partitions}");
        for mut scenario in
            [read(&[&partitions, &nodes, &config]).scenario, read(&[&pasted]).scenario]
        {
            // scontrol lists the accounts below an allowed one too.
            scenario.partitions[1].allow_accounts = expected.partitions[1].allow_accounts.clone();
            assert_eq!(scenario, expected);
        }
    }
}

#[test]
fn follows_the_grammar() {
    let scenario = read(&["\
        priorityMaxAge = 7 # minutes\r\n\
        PriorityDecayHalfLife=1-0\r\n\
        PriorityDecayHalfLife=12:00\r\n\
        PriorityFlags=NO_FAIR_TREE\r\n\
        NodeName=DEFAULT Sockets=2 CoresPerSocket=4 \\\r\n  ThreadsPerCore=2\r\n\
        NodeName=DEFAULT RealMemory=1000 MemSpecLimit=100\r\n\
        NodeName=n10,n2, Gres=gpu:A100:4,mps:200 Feature=\"fast,big\"\r\n\
        NodeName=m1 Procs=8\r\n\
        NodeName=later State=FUTURE\r\n\
        NodeSet=quick Feature=fast\r\n\
        PartitionName=DEFAULT MaxTime=infinite DefMemPerCPU=50\r\n\
        PartitionName=a Nodes=quick Priority=7\r\n\
        PartitionName=b Nodes= Default=yes\r\n\
        PartitionName=c Nodes=n10,m1 MaxTime=10-00:00\r\n"])
    .scenario;
    assert_eq!(scenario.priority.max_age, Duration::minutes(7));
    assert_eq!(scenario.priority.half_life, Duration::minutes(12));
    assert_eq!(scenario.priority.algorithm, Algorithm::Classic);
    assert_eq!(node_names(&scenario), ["m1", "n2", "n10"]);
    let hardware =
        scenario.nodes.iter().map(|it| (it.cpus, it.cpus_per_core, it.memory_mib, it.gpus));
    assert!(hardware.eq([(8, 1, 900, 0), (16, 2, 900, 4), (16, 2, 900, 4)]));
    assert_eq!(scenario.nodes[1].gpu_type, "a100");
    let [a, b, c] = &scenario.partitions[..] else { panic!() };
    assert_eq!(a.nodes, Some(vec!["n2".into(), "n10".into()]));
    assert_eq!((a.priority_tier, a.priority_job_factor, a.max_time), (7, 7, None));
    assert_eq!((b.nodes.clone(), b.default), (Some(Vec::new()), true));
    assert_eq!(
        (c.max_time, c.defaults.memory),
        (Some(Duration::days(10)), Some(Memory::PerCpu(50)))
    );
}

#[test]
fn takes_slurms_defaults_and_meanings() {
    assert!(with("ClusterName=x").scheduling.enforce.is_empty());
    assert!(with("AccountingStorageEnforce=safe").scheduling.enforce.contains(&Enforce::Limits));
    assert_eq!(with("PriorityType=priority/basic\nPriorityWeightAge=9").priority.weight_age, 0);
    assert!(with("SelectType=select/linear").partitions[0].exclusive);
    let by_cpu =
        with("SelectTypeParameters=CR_CPU,CR_LLN\nNodeName=a CoresPerSocket=2 ThreadsPerCore=2");
    assert!(by_cpu.partitions[0].lln && !by_cpu.scheduling.consumable_memory);
    assert_eq!(by_cpu.nodes[0].cpus_per_core, 1);
    let scheduling = with("SchedulerParameters=bf_window=60,defer,bf_interval=-1").scheduling;
    assert_eq!((scheduling.bf_window, scheduling.defer, scheduling.backfill), (60, true, false));
    let tracked =
        with("AccountingStorageTRES=gres/gpu\nPriorityWeightTRES=gres/gpu=5,gres/gpu:x=7");
    assert_eq!(tracked.priority.weight_tres, [(Tres::Gpu, 5.0)].into());
}

#[test]
fn reads_includes_in_place() {
    let main = "@etc/slurm.conf\nClusterName=c\nPriorityWeightAge=1\ninclude /etc/%c.conf\nInclude gone.conf";
    let included = format!("@c.conf\nPriorityWeightAge=2\n{NODES}");
    let imported = read(&[&included, main]);
    assert_eq!((imported.scenario.priority.weight_age, imported.counts.nodes), (2, 2));
    assert!(imported.notes.assumed.iter().any(|note| note.ends_with("not given: gone.conf")));
    assert_refused(
        &["@a.conf\nInclude b.conf", "@b.conf\n\nInclude a.conf"],
        "b.conf, line 2: Include",
    );
}

#[test]
fn names_what_is_not_modelled_and_keeps_no_secret() {
    let imported = read(&[&format!(
        "AccountingStoragePass=hunter2\nLicenses=matlab:2\nTopologyPlugin=topology/tree\n\
         PreemptMode=SUSPEND,GANG\nOverTimeLimit=5\nSchedulerParameters=bf_continue,bf_hetjob_prio=min\n\
         JobSubmitPlugins=(null)\n{NODES}NodeName=m Gres=gpu:a:1,gpu:b:3\nPartitionName=q AllowGroups=staff"
    )]);
    let notes = imported.notes.not_modelled().join("\n");
    for name in [
        "licences",
        "topology",
        "GANG",
        "OverTimeLimit",
        "bf_hetjob_prio",
        "mixed GPU",
        "AllowGroups",
    ] {
        assert!(notes.contains(name), "{name} in {notes}");
    }
    assert!(!notes.contains("bf_continue") && !notes.contains("plugins"), "{notes}");
    assert!(!format!("{imported:?}").contains("hunter2"));
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    assert_refused(
        &["@s.conf\n\nPriorityWeightAge=lots"],
        "s.conf, line 2: PriorityWeightAge: \"lots\"",
    );
    assert_refused(&["PriorityDecayHalfLife=7 days"], "has a space");
    assert_refused(&["NodeName=n[1-999999999]"], "more than 20000 nodes");
    assert_refused(
        &["NodeName=a[1-15000]\nNodeName=b[1-15000]"],
        "line 2: NodeName: more than 20000",
    );
    assert_refused(&["NodeName=n1\n  CPUs=4"], "line 2: CPUs: this belongs on");
    assert_refused(&["NodeName=\"n1 CPUs=4\""], "host list");
    assert_refused(&[""], "empty");
    assert_refused(&["N\0o\0d\0e\0"], "not UTF-8");
}

#[test]
fn a_configuration_alone_gets_demand() {
    let imported = read(&[NODES, &recorded("gres.conf")]);
    assert_eq!((imported.counts.gpus, imported.counts.accounts), (4, 0));
    assert!(imported.scenario.appetites().any(|(_, appetite)| appetite.gpu_hours > 0.0));
}

#[test]
fn a_comment_with_an_address_is_no_link_and_stray_lines_are_one_note() {
    let text =
        format!("#https://example.org/slurm\nNodeName=n[1-3]\n{}", "stray\n".repeat(100_000));
    let imported = read(&[&text]);
    assert_eq!(imported.counts.nodes, 3);
    assert!(imported.notes.assumed.iter().any(|note| note.ends_with("and 99988 more")));
}

#[test]
fn short_lines_that_name_millions_of_nodes_are_refused() {
    let sets: String = (0..300).map(|set| format!("NodeSet=s{set} Feature=a\n")).collect();
    let text = format!("NodeName=n[1-20000]\n{sets}PartitionName=p Nodes=s[0-299]");
    assert_refused(&[&text], "line 302: PartitionName: these lines name more than 4000000 nodes");
}

#[test]
fn memory_is_never_short_where_no_node_says_how_much_it_has() {
    for settings in ["DefMemPerCPU=2000", "DefMemPerNode=2000\nSelectTypeParameters=CR_Core"] {
        let conf =
            format!("{settings}\nNodeName=n[1-4] CPUs=8\nPartitionName=p Nodes=ALL Default=YES");
        let scenario = Scenario { days: 1, ..read(&[&conf]).scenario };
        let jobs = Service::default().week(&scenario.into()).unwrap().figures.jobs;
        assert!(jobs.started > 0 && jobs.impossible == 0, "{settings}: {jobs:?}");
    }
}

#[test]
fn a_template_is_named_as_one() {
    assert_refused(&["NodeName={{ node }} CPUs=8\nPartitionName=p Nodes=ALL"], "template");
}
