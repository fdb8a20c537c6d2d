//! Checks the demand. Jobs that the policy or the hardware rule out are no problem here: showing
//! them is the simulation's work.

use rustc_hash::FxHashSet;

use super::{MAX_ASSOCIATIONS, MAX_DAYS, MAX_JOBS, Names, Problems};
use crate::scenario::{Appetite, Demand, FOLLOW_UP_DAYS, Happening, Scenario};

pub(super) fn check(scenario: &Scenario, problems: &mut Problems) {
    check_kinds(scenario, problems);
    check_events(scenario, problems);
    let accounts = Names::accounts(scenario);
    let mut ids = FxHashSet::default();
    for (account, appetite) in scenario.appetites() {
        let path = format!("accounts.{}.demand", account.name);
        problems.require(ids.insert(appetite.id), format_args!("{path}.id"), "is used twice");
        problems.require(!account.submitters().is_empty(), &path, "needs a user to submit it");
        check_appetite(&path, appetite, &scenario.demand, &accounts, problems);
    }
    for (account, tier) in scenario.tiers() {
        let path = format!("accounts.{}.tier.project", account.name);
        problems.within(format_args!("{path}.users"), tier.project.users.into(), 1.0, 100.0);
        check_appetite(&path, &tier.project, &scenario.demand, &accounts, problems);
    }
    if problems.0.is_empty() && most_jobs(scenario) > MAX_JOBS as f64 {
        let message =
            "could come to more than 5,000,000 jobs; lower the load, the hours or the days";
        problems.add("demand", message);
    }
}

fn check_appetite(
    path: &str,
    appetite: &Appetite,
    demand: &Demand,
    accounts: &Names,
    problems: &mut Problems,
) {
    let kinds = Names::of("kind of job", &demand.kinds, |kind| &kind.name);
    let most_users = MAX_ASSOCIATIONS as f64;
    problems.within(format_args!("{path}.users"), appetite.users.into(), 0.0, most_users);
    problems.known(format_args!("{path}.mix"), appetite.mix.keys(), &kinds);
    for (kind, weight) in &appetite.mix {
        problems.within(format_args!("{path}.mix.{kind}"), *weight, 0.0, 1e9);
    }
    let history = appetite.history;
    let numbers =
        [appetite.gpu_hours, appetite.cpu_hours, history.week, history.month, history.earlier];
    let are_amounts = numbers.iter().all(|number| number.is_finite() && *number >= 0.0);
    problems.require(are_amounts, path, "hours and history must be numbers, and not below 0");
    if let Some(padding) = appetite.padding {
        problems.within(format_args!("{path}.padding"), padding, 1.0, 10_000.0);
    }
    if let Some(like) = &appetite.like {
        problems.known(format_args!("{path}.like"), [&like.account], accounts);
        problems.within(format_args!("{path}.like.times"), like.times, 0.0, 100.0);
    }
    let drawn = demand.hours_by_kind(appetite).iter().sum::<f64>();
    let is_drawn = appetite.gpu_hours == 0.0 || drawn >= 0.999 * appetite.gpu_hours;
    let message = "asks for GPU-hours, but no kind of GPU job has any weight in its mix";
    problems.require(!are_amounts || is_drawn, path, message);
}

fn check_kinds(scenario: &Scenario, problems: &mut Problems) {
    let kinds = &scenario.demand.kinds;
    problems.unique_names("demand.kinds", kinds.iter().map(|kind| &kind.name));
    let (partitions, qos) = (Names::partitions(scenario), Names::qos(scenario));
    for kind in kinds {
        let path = format!("demand.kinds.{}", kind.name);
        let largest = kind.largest.max(1).into();
        problems.within(format_args!("{path}.smallest"), kind.smallest.into(), 1.0, largest);
        problems.within(format_args!("{path}.per_node"), kind.per_node.into(), 1.0, 65_535.0);
        let cpus = kind.cpus_per_gpu.unwrap_or(1).into();
        problems.within(format_args!("{path}.cpus_per_gpu"), cpus, 1.0, 65_535.0);
        let is_lower = kind.gpu_type.iter().all(|name| *name == name.to_ascii_lowercase());
        problems.require(is_lower, format_args!("{path}.gpu_type"), "must be in lower case");
        let field = format_args!("{path}.routes");
        problems.require((1..=16).contains(&kind.routes.len()), field, "there must be 1 to 16");
        let is_rising = kind.routes.is_sorted_by(|first, second| first.up_to < second.up_to);
        problems.require(is_rising, field, "must go from the shortest to the longest");
        for route in &kind.routes {
            let minutes = f64::from(route.up_to.0) / 60.0;
            let is_usable = (1.0..=f64::from(MAX_DAYS) * 1440.0).contains(&minutes);
            problems.require(is_usable, field, "up_to must be from a minute to 366 days");
            problems.known(field, &route.partitions, &partitions);
            problems.known(field, &route.qos, &qos);
        }
    }
}

fn check_events(scenario: &Scenario, problems: &mut Problems) {
    let (accounts, groups) = (Names::accounts(scenario), Names::node_groups(scenario));
    let most_days = f64::from(MAX_DAYS + FOLLOW_UP_DAYS);
    for (index, event) in scenario.demand.events.iter().enumerate() {
        let path = format!("demand.events.{}", index + 1);
        problems.within(format_args!("{path}.day"), event.day, -most_days, most_days);
        problems.within(format_args!("{path}.days"), event.days, 0.0, 2.0 * most_days);
        match &event.what {
            Happening::Rush { account, times } => {
                problems.known(&path, [account], &accounts);
                problems.within(format_args!("{path}.times"), *times, 1.0, 100.0);
            }
            Happening::Idle { account } => problems.known(&path, [account], &accounts),
            Happening::Flood { account, jobs, run_time } => {
                problems.known(&path, [account], &accounts);
                problems.within(format_args!("{path}.jobs"), (*jobs).into(), 1.0, 100_000.0);
                let field = format_args!("{path}.run_time");
                problems.require(run_time.0 > 0, field, "must be above 0");
            }
            Happening::Outage { node_group, count } => {
                problems.known(&path, [node_group], &groups);
                if let Some(group) = scenario.nodes.iter().find(|group| group.name == *node_group) {
                    let field = format_args!("{path}.count");
                    problems.within(field, (*count).into(), 1.0, group.count.into());
                }
            }
        }
    }
}

/// More than the generator will draw.
fn most_jobs(scenario: &Scenario) -> f64 {
    let demand = &scenario.demand;
    let job_hours: Vec<_> =
        demand.kinds.iter().map(|kind| kind.least_mean_hours(demand.size_bias)).collect();
    let each_week = |appetite: &Appetite| -> f64 {
        let hours = demand.hours_by_kind(appetite).into_iter().zip(&job_hours);
        let jobs = hours.filter(|(hours, _)| *hours > 0.0);
        jobs.map(|(hours, each)| demand.load * hours / each + 1.0).sum()
    };
    let days = scenario.warm_up_days + scenario.days + FOLLOW_UP_DAYS;
    let usual: f64 = scenario.appetites().map(|(_, appetite)| each_week(appetite)).sum();
    let of_events = demand.events.iter().map(|event| match &event.what {
        Happening::Rush { account, times } => {
            let rushed =
                scenario.subtree(account).into_iter().filter_map(|own| own.demand.as_ref());
            rushed.map(each_week).sum::<f64>() * (times - 1.0) * event.days / 7.0
        }
        Happening::Flood { jobs, .. } => f64::from(*jobs),
        Happening::Idle { .. } | Happening::Outage { .. } => 0.0,
    });
    usual * f64::from(days) / 7.0 + of_events.sum::<f64>()
}
