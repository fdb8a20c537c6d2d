//! Usage, factors and priority against values worked out from the formulas.

use fairshare_explorer::scenario::*;
use fairshare_explorer::workload::{PastUsage, Request};

use crate::build::{Cluster, cluster, gpus};

/// Accounts a and b with these shares, whose users a1, a2, b1 and b2 have this usage.
fn with_usage(algorithm: &str, shares: [u32; 2], usage: [f64; 4]) -> Cluster {
    let mut cluster = cluster(&format!("priority.algorithm = \"{algorithm}\""));
    for (index, account) in cluster.scenario.accounts[1..].iter_mut().enumerate() {
        account.association.shares = Shares::Count(shares[index]);
        account.users[0].association.raw_usage = usage[2 * index];
        account.users[1].association.raw_usage = usage[2 * index + 1];
    }
    cluster
}

fn assert_factors(cluster: &Cluster, time: Time, expected: [f64; 4]) {
    let shares = cluster.at(time).shares();
    let users = shares.iter().filter(|row| row.account > 0 && row.user.is_some());
    let factors: Vec<f64> = users.map(|row| row.score.factor).collect();
    let close =
        factors.iter().zip(expected).all(|(factor, expected)| (factor - expected).abs() < 1e-6);
    assert!(close && factors.len() == 4, "{factors:?} is not {expected:?}");
}

#[test]
fn the_three_algorithms_on_one_tree() {
    let example = |algorithm| with_usage(algorithm, [60, 40], [200.0, 100.0, 700.0, 0.0]);
    assert_factors(&example("fair-tree"), 0, [0.6, 0.8, 0.2, 0.4]);
    assert_factors(&example("classic"), 0, [0.557999, 0.627056, 0.086270, 0.293717]);
    assert_factors(&example("depth-oblivious"), 0, [0.699018, 0.791869, 0.086270, 1.0]);
}

#[test]
fn tied_accounts_are_visited_in_turn() {
    assert_factors(
        &with_usage("fair-tree", [1, 1], [100.0, 300.0, 100.0, 300.0]),
        0,
        [0.8, 0.6, 0.6, 0.2],
    );
}

#[test]
fn no_usage_ties_everyone_and_no_shares_come_last() {
    assert_factors(&with_usage("fair-tree", [3, 1], [0.0; 4]), 0, [1.0; 4]);
    assert_factors(&with_usage("fair-tree", [0, 1], [0.0, 0.0, 5.0, 9.0]), 0, [0.4, 0.4, 0.8, 0.6]);
    assert_factors(&with_usage("classic", [0, 0], [1.0; 4]), 0, [0.0; 4]);
}

#[test]
fn a_charge_decays_over_its_own_length() {
    // One CPU, billed 1, for a whole period of 300 s under a half-life of seven days.
    let cluster = cluster("").job(-3, "a1", Request::default(), 60);
    assert!((cluster.at(300).account_usage()[1] - 299.896_893).abs() < 1e-6);
}

#[test]
fn history_decays_with_the_scenarios_own_half_life() {
    let mut cluster = cluster("").job(WEEK, "a1", Request::default(), 1);
    cluster.workload.history.push(PastUsage { owner: 0, request: 0, at: -WEEK, seconds: 1e6 });
    assert_eq!(cluster.at(0).account_usage()[1].round(), 500_073.0);
    cluster.scenario.priority.half_life = Duration(0);
    assert_eq!(cluster.at(0).account_usage()[1], 1e6);
}

#[test]
fn usage_is_reset_at_the_right_midnight() {
    // Time 0 is Wednesday 2027-02-10, 20,859 days after 1970-01-01.
    for (period, days_left) in [
        (ResetPeriod::Daily, 1),
        (ResetPeriod::Weekly, 4),
        (ResetPeriod::Monthly, 19),
        (ResetPeriod::Quarterly, 50),
        (ResetPeriod::Yearly, 325),
    ] {
        let mut cluster = with_usage("fair-tree", [1, 1], [8.0; 4]);
        cluster.workload.epoch = 20_859 * DAY;
        let priority = &mut cluster.scenario.priority;
        (priority.reset_period, priority.half_life, priority.calc_period) =
            (period, Duration(0), Duration::minutes(60));
        assert_eq!(cluster.at(days_left * DAY - 1).account_usage()[0], 32.0, "{period:?}");
        assert_eq!(cluster.at(days_left * DAY).account_usage()[0], 0.0, "{period:?}");
    }
}

#[test]
fn billing_adds_or_takes_the_largest_term() {
    // 2 GPUs bring 24 CPUs and 24 GiB: the terms are 24, 6, 20 and, for the type, 10.
    let weights = r#"{ cpu = 1, mem = 0.000244140625, "gres/gpu" = 10, "gres/gpu:h100" = 5 }"#;
    for (flags, billing) in
        [("[]", 60.0), (r#"["MAX_TRES"]"#, 24.0), (r#"["MAX_TRES_GRES"]"#, 54.0)]
    {
        let settings = format!(
            "priority.PriorityFlags = {flags}\npartitions = [{{ name = \"main\", TRESBillingWeights = {weights} }}]"
        );
        assert_eq!(
            cluster(&settings).job(5, "a1", gpus(2), 1).at(9).attempts()[0].billing,
            billing,
            "{flags}"
        );
    }
}

#[test]
fn priority_is_frozen_between_ticks_and_grows_once_tried() {
    let weights = "priority = { PriorityWeightAge = 6000, PriorityWeightJobSize = 3840, PriorityMaxAge = \"100\" }";
    let cluster = cluster(weights).job(5, "a1", gpus(16), 600).job(60, "b1", gpus(4), 10);
    let priority = |time| cluster.at(time).waiting_job(1).unwrap().partitions[0].priority;
    // Half the nodes, and 1 CPU of 192 as requested or 48 as it would be given.
    assert_eq!(priority(299), 960 + 10);
    assert_eq!(priority(300), 960 + 480 + 240);
    assert_eq!(priority(599), 960 + 480 + 240);
    assert_eq!(priority(5 * HOUR), 960 + 480 + 6000);
}
