use fairshare_explorer::analysis::{View, curves};
use fairshare_explorer::formats::forms::Form;
use fairshare_explorer::scenario::{
    Event, Group, Happening, Limit, LimitValue, List, Memory, Scenario, Tres, presets,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{preset, simulate};

const LISTS: [List; 4] = [List::Nodes, List::Partitions, List::Qos, List::Kinds];

fn forms() -> Vec<Form> {
    use Form::*;
    let single = [About, Priority, Scheduling, Preemption, Defaults, Route(0, 0), Event(0)];
    let of_accounts = [Account(0), Account(1), Appetite(1), User(1, 0)];
    single.into_iter().chain(of_accounts).chain(LISTS.map(|list| Entry(list, 0))).collect()
}

fn kempner_with_an_outage() -> Scenario {
    let mut scenario = preset("kempner", &[]);
    let what = Happening::Outage { node_group: "a100".into(), count: 2 };
    scenario.demand.events.push(Event { day: 1.0, days: 1.0, what });
    scenario
}

fn text(scenario: &Scenario, form: Form, path: &str) -> String {
    form.fields(scenario).into_iter().find(|field| field.path == path).unwrap().text
}

#[test]
fn every_field_is_one_that_the_scenario_stores() {
    let original = kempner_with_an_outage();
    for form in forms() {
        assert!(!form.fields(&original).is_empty(), "{form:?}");
        for field in form.fields(&original) {
            let typed = match (field.kind, field.key()) {
                (_, "parent" | "account") => "birch",
                (_, "Nodes" | "node_group") => "h200",
                (_, "QOS" | "qos" | "DefaultQOS" | "Preempt") => "normal",
                (_, "Partition" | "partitions") => "kempner_rtx",
                ("switch", _) if field.text == "yes" => "no",
                ("switch", _) => "yes",
                ("choice" | "set", _) => field.options[1],
                ("text" | "lower" | "names", _) => "other",
                ("time" | "minutes", _) => "03:00:00",
                ("memory", _) => "8G per GPU",
                ("mebibytes", _) => "8G",
                ("tres", _) => "cpu=4, mem=2G",
                ("weights", _) => "h100=2",
                _ => "5",
            };
            let mut scenario = original.clone();
            form.set(&mut scenario, field.path, typed).unwrap_or_else(|it| panic!("{form:?} {it}"));
            assert!(scenario != original, "{form:?} {}", field.path);
            if field.path != "account" && field.text != "yes" {
                assert_eq!(text(&scenario, form, field.path), typed);
            }
        }
    }
}

#[test]
fn limits_are_added_and_removed_as_sacctmgr_spells_them() {
    let (original, form) = (preset("kempner", &[]), Form::Account(1));
    let mut scenario = original.clone();
    form.set(&mut scenario, "limits/MaxTRES", "gres/gpu:H200=8,mem=1T").unwrap();
    form.set(&mut scenario, "limits/GrpTRES", "12").unwrap();
    form.set(&mut scenario, "limits/MaxWall", "36h").unwrap();
    let limits = &scenario.accounts[1].association.limits;
    let per_job = [(Tres::Mem, 1 << 20), (Tres::GpuType("h200".into()), 8)];
    assert_eq!(limits[&Limit::MaxTRES], LimitValue::PerTres(per_job.into()));
    assert_eq!(limits[&Limit::MaxWall], LimitValue::Count(2160));
    assert_eq!(scenario.get("GrpTRES.alder").unwrap(), "12");
    assert!(form.set(&mut scenario, "limits/GrpTRES", "gpu=4").is_err());
    for (path, nothing) in [("MaxTRES", ""), ("GrpTRES", "-1"), ("MaxWall", "Unlimited")] {
        form.set(&mut scenario, &format!("limits/{path}"), nothing).unwrap();
    }
    assert_eq!(scenario, original);
}

#[test]
fn memory_is_read_as_typed_and_one_partition_is_the_default() {
    let mut scenario = preset("kempner", &[]);
    Form::Defaults.set(&mut scenario, "defaults/DefMem", "2 g per cpu").unwrap();
    assert_eq!(scenario.defaults.memory, Some(Memory::PerCpu(2048)));
    Form::Entry(List::Partitions, 2).set(&mut scenario, "Default", "yes").unwrap();
    let defaults: Vec<_> = scenario.partitions.iter().map(|it| it.default).collect();
    assert_eq!(defaults, [false, false, true, false, false]);
}

#[test]
fn an_entry_added_and_removed_or_renamed_and_renamed_back_leaves_no_trace() {
    for (name, list) in presets::names().flat_map(|name| LISTS.map(|list| (name, list))) {
        let original = preset(name, &[]);
        for (index, entry) in original.names_in(list).iter().enumerate() {
            let mut scenario = original.clone();
            scenario.add_to(list, "new", index).unwrap();
            assert!(scenario.add_to(list, "new", index).is_err());
            scenario.remove_from(list, "new").unwrap();
            scenario.rename_in(list, entry, "new").unwrap();
            scenario.rename_in(list, "new", entry).unwrap();
            assert!(scenario == original, "{name} {entry}");
        }
    }
}

#[test]
fn new_nodes_join_their_models_partitions_and_removals_take_their_references() {
    let mut scenario = kempner_with_an_outage();
    scenario.add_to(List::Nodes, "bought", 2).unwrap();
    scenario.set("Nodes.bought", "4").unwrap();
    assert_eq!(scenario.capacity(), 1104 + 16);
    assert_eq!(scenario.partitions[2].nodes, Some(vec!["h200".into(), "bought".into()]));
    scenario.remove_from(List::Nodes, "a100").unwrap();
    scenario.remove_from(List::Partitions, "kempner").unwrap();
    scenario.remove_from(List::Qos, "caps").unwrap();
    assert!(scenario.demand.events.is_empty());
    assert!(scenario.partitions[0].default && scenario.partitions[0].qos.is_none());
    assert!(scenario.demand.kinds[0].routes[0].partitions.is_empty());
    assert!(scenario.remove_from(List::Qos, "normal").is_err());
}

#[test]
fn kempners_caps_are_its_ceilings() {
    let scenario = preset("kempner", &[("PriorityWeightTRES.gres/gpu:h200", "500")]);
    let ceilings = scenario.parameters_where(&|group, of| group == Group::Ceilings && of == "caps");
    let shown: Vec<_> = ceilings.iter().map(|it| (&*it.label, &*it.text)).collect();
    assert_eq!(shown, [("GPU ceiling", "96"), ("GPUs per user", "16")]);
    assert_eq!(scenario.priority.weight_tres[&Tres::GpuType("h200".into())], 500.0);
}

#[test]
fn past_a_hundred_members_those_that_ask_for_least_share_a_curve() {
    let mut scenario = preset("empire-ai", &[("Days", "1"), ("WarmUp", "1"), ("Load", "0.5")]);
    for number in 1..=110 {
        let name = format!("lab{number}");
        scenario.add_account(&name, "root").unwrap();
        scenario.add_demand(&name).unwrap();
        scenario.set(&format!("GPUHours.{name}"), &number.to_string()).unwrap();
    }
    let curves = curves(&scenario, &simulate(&scenario).run(), &View::default());
    let name = |row: usize| &curves.accounts[row].name;
    assert_eq!([name(0), name(10), name(98), name(99)], ["alder", "lab22", "lab110", "21 others"]);
    for (point, all) in curves.in_use.iter().enumerate() {
        assert!(
            (curves.accounts.iter().map(|it| it.in_use[point]).sum::<f32>() - all).abs() < 0.01
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(400) })]

    #[test]
    fn whatever_is_typed_in_a_field_leaves_a_valid_scenario(
        form: prop::sample::Index,
        field: prop::sample::Index,
        typed in "(cpu=|mem=)?-?[0-9]{0,11}[.,:dG]?( per node)?|none|\\PC{0,5}",
    ) {
        let (original, form) = (kempner_with_an_outage(), *form.get(&forms()));
        let mut scenario = original.clone();
        match form.set(&mut scenario, field.get(&form.fields(&original)).path, &typed) {
            Ok(()) => prop_assert_eq!(scenario.validate(), Ok(())),
            Err(_) => prop_assert!(scenario == original),
        }
    }
}
