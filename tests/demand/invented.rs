use fairshare_explorer::analysis::Ledger;
use fairshare_explorer::scenario::{
    Account, Demand, Duration, NodeGroup, Partition, Scenario, User, WEEK, presets,
};
use fairshare_explorer::workload::generate;

use crate::{jobs_of, preset, simulate};

fn assert_busy_with_invented_demand(mut scenario: Scenario) {
    scenario.invent_demand();
    assert_eq!(scenario.validate(), Ok(()), "{}", scenario.name);
    let simulation = simulate(&Scenario { days: 3, warm_up_days: 4, ..scenario.clone() });
    let figures = Ledger::of(&simulation).figures();
    assert_eq!(figures.impossible, [], "{}", scenario.name);
    assert!(figures.utilization > 0.5, "{}: {}", scenario.name, figures.utilization);
}

#[test]
fn each_sites_bare_cluster_gets_jobs_that_fit_it() {
    for name in presets::names() {
        let accounts = vec![Account::root()];
        let bare = Scenario { accounts, demand: Demand::default(), ..preset(name, &[]) };
        assert_busy_with_invented_demand(bare);
    }
}

#[test]
fn a_cluster_with_no_gpus_gets_cpu_jobs_and_cpu_ceilings() {
    for count in [1, 40] {
        let group = NodeGroup {
            name: "n".into(),
            count,
            cpus: 48,
            memory_mib: 96_000,
            ..NodeGroup::default()
        };
        let partition = Partition {
            name: "batch".into(),
            max_time: Some(Duration::days(1)),
            allow_accounts: vec!["physics".into()],
            ..Partition::default()
        };
        let scenario =
            Scenario { nodes: vec![group], partitions: vec![partition], ..Scenario::default() };
        assert_eq!(scenario.parameter("GrpTRES").unwrap().label, "CPU ceiling");
        assert_busy_with_invented_demand(scenario);
    }
}

#[test]
fn an_account_without_demand_gets_some_and_the_rest_keep_theirs() {
    let mut scenario = preset("empire-ai", &[]);
    let before = generate(&scenario, WEEK);
    let users = vec![User::named("ada")];
    scenario.accounts.push(Account {
        name: "oak".into(),
        parent: "root".into(),
        users,
        ..Account::default()
    });
    scenario.invent_demand();
    let after = generate(&scenario, WEEK);
    assert!(after.jobs.len() > before.jobs.len());
    assert!(jobs_of(&after, |owner| owner.user != "ada") == jobs_of(&before, |_| true));
}
