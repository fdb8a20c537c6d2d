use fairshare_explorer::scenario::{Happening, Scenario, Shares, WEEK};
use fairshare_explorer::workload::generate;

use crate::generator::with_event;
use crate::{gpu_hours, jobs_of, member, preset};

#[test]
fn a_new_member_has_its_share_its_ceiling_and_its_models_demand_and_access() {
    let mut scenario = preset("beatrix", &[("GPUHours.industry", "1000")]);
    scenario.add_member(&member("startups", "3", "industry")).unwrap();
    assert_eq!(scenario.get("Fairshare.startups").unwrap(), "3");
    assert_eq!(scenario.get("GrpTRES.startups").unwrap(), "32");
    let jobs = jobs_of(&generate(&scenario, WEEK), |owner| owner.account == "startups");
    assert!((gpu_hours(&jobs, 0..WEEK) - 500.0).abs() < 0.1);
    assert!(jobs.iter().all(|(_, request, _)| request.partitions == ["Larus"]));
    assert_eq!(scenario.partitions[4].allow_accounts, ["industry", "startups"]);
}

#[test]
fn a_new_member_among_tiers_is_a_tier() {
    for reading in ["nested", "flat"] {
        let mut scenario = preset("paice-tamia", &[("Tiers", reading)]);
        let before = scenario.clone();
        scenario.add_member(&member("guests", "20", "applied")).unwrap();
        assert_eq!(scenario.get("Fairshare.chairs").unwrap(), "36");
        assert_eq!(scenario.get("Projects.guests"), scenario.get("Projects.applied"));
        scenario.remove_account("guests").unwrap();
        assert_eq!(scenario, before);
    }
}

#[test]
fn renaming_and_removing_follow_every_reference() {
    let idle = Happening::Idle { account: "industry".into() };
    let mut scenario = with_event(preset("beatrix", &[]), idle);
    scenario.add_account("startups", "industry").unwrap();
    scenario.rename_account("industry", " firms ").unwrap();
    assert_eq!(scenario.subtree("firms").len(), 2);
    assert_eq!(scenario.demand.events[0].what.account(), Some("firms"));
    scenario.remove_account("firms").unwrap();
    assert!(scenario.demand.events.is_empty() && scenario.subtree("startups").is_empty());
    assert_eq!(scenario.partitions[4].allow_accounts, ["firms"], "Larus stays closed");
}

#[test]
fn a_project_moved_between_flat_tiers_changes_both_tiers_parts() {
    let settings = [("Tiers", "flat"), ("Projects.chairs", "4"), ("Projects.applied", "4")];
    let mut scenario = preset("paice-tamia", &settings);
    scenario.move_account("aip-chairs-01", "applied").unwrap();
    let shares = |name| scenario.subtree(name)[0].association.shares;
    assert_eq!(shares("aip-chairs-01"), Shares::Count(1000));
    assert_eq!(shares("aip-chairs-02"), Shares::Count(15_000));
}

#[test]
fn a_user_added_and_removed_leaves_no_trace() {
    let mut scenario = preset("gvsu", &[]);
    scenario.add_user("elm", "ada").unwrap();
    assert!(scenario.subtree("elm")[0].submitters().contains(&"ada"));
    scenario.move_user("elm", "ada", "birch").unwrap();
    scenario.remove_user("birch", "ada").unwrap();
    assert_eq!(scenario, preset("gvsu", &[]));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut scenario = preset("empire-ai", &[]);
    let edits: [fn(&mut Scenario) -> _; 10] = [
        |s| s.remove_account("root"),
        |s| s.rename_account("alder", "Birch"),
        |s| s.rename_account("alder", " "),
        |s| s.move_account("alder", "alder"),
        |s| s.move_account("alder", "nowhere"),
        |s| s.add_user("alder", "alder-u01"),
        |s| s.rename_user("alder-u01", "birch-u01"),
        |s| s.remove_user("alder", "nobody"),
        |s| s.add_member(&member("oak", "lots", "alder")),
        |s| s.add_member(&member("oak", "1", "nobody")),
    ];
    for edit in edits {
        assert!(edit(&mut scenario).is_err());
    }
    assert_eq!(scenario, preset("empire-ai", &[]));
}
