use fairshare_explorer::scenario::{Limit, LimitValue, Scenario, User};

use crate::preset;

fn problems(scenario: &Scenario) -> Vec<String> {
    scenario.validate().unwrap_err().iter().map(ToString::to_string).collect()
}

#[test]
fn an_empty_cluster_is_named_plainly() {
    assert_eq!(
        problems(&Scenario::default()),
        ["nodes: the cluster has no nodes", "partitions: the cluster has no partitions"]
    );
}

#[test]
fn each_fault_is_reported_with_its_field() {
    type Damage = fn(&mut Scenario);
    let cases: [(Damage, &str); 16] = [
        (|s| s.nodes[0].count = u32::MAX, "nodes, and the limit is 20,000"),
        (|s| s.accounts[1].users = vec![User::named("a"); 50_000], "the limit is 50,000"),
        (|s| s.days = 0, "Days: must be from 1 to 366"),
        (|s| s.demand.load = f64::NAN, "Load: must be from 0 to 100"),
        (|s| (s.demand.load, s.days) = (100.0, 366), "more than 5,000,000 jobs"),
        (|s| s.scheduling.bf_resolution = 0, "bf_resolution: must be from 1"),
        (|s| s.nodes[0].cpus_per_core = 0, "nodes.h100.cpus_per_core: must be from 1 to 96"),
        (|s| s.accounts.swap(0, 1), "the first account must be \"root\""),
        (
            |s| s.accounts[1].parent = "alder".into(),
            "accounts.alder.parent: does not lead to the root",
        ),
        (|s| s.accounts[1].parent = "oak".into(), "there is no account \"oak\""),
        (|s| s.accounts[2].name = "alder".into(), "the name \"alder\" is used twice"),
        (|s| s.accounts[2].demand = s.accounts[1].demand.clone(), "birch.demand.id: is used twice"),
        (|s| s.accounts[1].users.clear(), "accounts.alder.demand: needs a user"),
        (
            |s| s.partitions[0].qos = Some("gold".into()),
            "partitions.alpha.QOS: there is no QOS \"gold\"",
        ),
        (|s| s.demand.kinds[0].routes.clear(), "demand.kinds.h100.routes: there must be 1 to 16"),
        (
            |s| s.accounts[1].association.limits.extend([(Limit::MaxJobsPU, LimitValue::Count(1))]),
            "accounts.alder.limits.MaxJobsPU: belongs to a QOS",
        ),
    ];
    for (damage, message) in cases {
        let mut scenario = preset("empire-ai", &[]);
        damage(&mut scenario);
        let problems = problems(&scenario).join("\n");
        assert!(problems.contains(message), "{problems}");
    }
}

#[test]
fn every_preset_can_run_for_a_year() {
    for name in fairshare_explorer::scenario::presets::names() {
        assert_eq!(preset(name, &[("Days", "366"), ("Load", "1.2")]).days, 366);
    }
}
