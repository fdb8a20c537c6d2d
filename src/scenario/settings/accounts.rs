//! The settings that `sacctmgr` holds.

use super::{Getter, Reach, Scope, Setter, Setting, Stored, setting};
use crate::scenario::Group::{Accounts, Ceilings, Qos, Shares as SharesGroup, Tiers};
use crate::scenario::tiers::MAX_PROJECTS;
use crate::scenario::{
    Group, Limit, LimitValue, Limits, Place, Scenario, Shares, Tres, Unit, Value,
};

/// The reader and the writer of one limit.
macro_rules! limit {
    (|$scenario:ident, $index:ident| $limits:expr, $limit:ident) => {
        (
            |$scenario, $index| get_limit(&$limits, Limit::$limit, $scenario),
            |$scenario, $index, value| {
                let tres = ($scenario.main_tres(), $scenario.sole_gpu_type());
                set_limit(&mut $limits, Limit::$limit, tres, value)
            },
        )
    };
}

pub const SETTINGS: &[Setting] = &[
    setting(SharesGroup, "Fairshare", "{} share", (percent, set_percent))
        .each(Scope::Tier)
        .unit(Unit::Percent)
        .slider(0.0, 95.0, 1.0)
        .range(0.0, 100.0)
        .slurm(Place::Account)
        .help("The tier's part of the cluster. The other tiers make room, in proportion."),
    setting(SharesGroup, "Fairshare", "{} share", field!(|s, i| s.accounts[i].association.shares))
        .each(Scope::Shareholder)
        .slider(0.0, 10.0, 1.0)
        .reach(Reach::Shares)
        .or("parent")
        .slurm(Place::Account)
        .help("Its part of the cluster over time, against the shares of the accounts beside it."),
    gpus(Ceilings, "GrpTRES", "GPU ceiling", (common_ceiling, set_common_ceiling))
        .slurm(Place::Account)
        .help("The most that each member may hold at once, even if the rest stand idle."),
    gpus(
        Ceilings,
        "GrpTRES",
        "{} ceiling",
        limit!(|s, i| s.accounts[i].association.limits, GrpTRES),
    )
    .each(Scope::Account)
    .slurm(Place::Account)
    .help("The most that this account and those below it may hold at once."),
    setting(Tiers, "Tiers", "Reading of the tiers", (is_flat, set_flat))
        .each(Scope::Tiered)
        .unit(Unit::Choice(&["nested", "flat"]))
        .slurm_as(Place::Account, "Fairshare")
        .help("Nested ranks tiers, then the projects in each. Flat ranks all projects together."),
    setting(Tiers, "Projects", "{} projects", (projects, set_projects))
        .each(Scope::Tier)
        .slider(1.0, 60.0, 1.0)
        .range(0.0, MAX_PROJECTS as f64)
        .help("How many projects divide the tier's share. Each brings its own demand."),
    jobs(
        Accounts,
        "GrpJobs",
        "{} running jobs",
        limit!(|s, i| s.accounts[i].association.limits, GrpJobs),
    )
    .each(Scope::Account)
    .slurm(Place::Account)
    .help("The most jobs that this account and those below it may run at once."),
    jobs(
        Accounts,
        "MaxJobs",
        "{} running jobs per user",
        limit!(|s, i| s.accounts[i].association.limits, MaxJobs),
    )
    .each(Scope::Account)
    .slurm(Place::Account)
    .help("The most jobs that each of its users may run at once."),
    setting(
        Accounts,
        "AccountPriority",
        "{} priority",
        field!(|s, i| s.accounts[i].association.priority),
    )
    .each(Scope::Account)
    .or("none")
    .slurm_as(Place::Account, "Priority")
    .help("A fixed advantage, which counts through the association weight."),
    of_qos(jobs(
        Qos,
        "MaxJobsPU",
        "Running jobs per user ({})",
        limit!(|s, i| s.qos[i].limits, MaxJobsPU),
    ))
    .help("The most jobs that one user may run at once."),
    of_qos(jobs(
        Qos,
        "MaxSubmitPU",
        "Submitted jobs per user ({})",
        limit!(|s, i| s.qos[i].limits, MaxSubmitPU),
    ))
    .slider(1.0, 1000.0, 1.0)
    .help("The most jobs that one user may have running or waiting."),
    of_qos(gpus(
        Qos,
        "MaxTRESPA",
        "GPUs per account ({})",
        limit!(|s, i| s.qos[i].limits, MaxTRESPA),
    ))
    .help("The most that one account may hold at once in this QOS."),
    of_qos(gpus(Qos, "MaxTRESPU", "GPUs per user ({})", limit!(|s, i| s.qos[i].limits, MaxTRESPU)))
        .help("The most that one user may hold at once."),
    of_qos(gpus(Qos, "MaxTRES", "GPUs per job ({})", limit!(|s, i| s.qos[i].limits, MaxTRES)))
        .help("The most that one job may ask for."),
    of_qos(setting(Qos, "MaxWall", "Longest job ({})", limit!(|s, i| s.qos[i].limits, MaxWall)))
        .unit(Unit::Hours)
        .slider(1.0, 336.0, 1.0)
        .or("none")
        .help("The longest time limit that a job may ask for."),
    of_qos(setting(Qos, "UsageFactor", "Usage factor ({})", field!(|s, i| s.qos[i].usage_factor)))
        .unit(Unit::Real("×"))
        .slider(0.0, 4.0, 0.05)
        .help("Multiplies what its jobs are charged."),
    setting(Qos, "QOSPriority", "QOS priority ({})", field!(|s, i| s.qos[i].priority))
        .each(Scope::Qos)
        .slider(0.0, 1000.0, 1.0)
        .slurm_as(Place::Qos, "Priority")
        .help("An advantage for its jobs, which counts through the QOS weight."),
];

const fn gpus(
    group: Group,
    key: &'static str,
    label: &'static str,
    field: (Getter, Setter),
) -> Setting {
    let limit = setting(group, key, label, field).unit(Unit::Count("GPUs"));
    limit.slider(1.0, 1.0, 1.0).reach(Reach::Capacity).or("none")
}

const fn jobs(
    group: Group,
    key: &'static str,
    label: &'static str,
    field: (Getter, Setter),
) -> Setting {
    setting(group, key, label, field).unit(Unit::Count("jobs")).slider(1.0, 200.0, 1.0).or("none")
}

const fn of_qos(setting: Setting) -> Setting {
    setting.each(Scope::Qos).slurm(Place::Qos)
}

impl Stored for Shares {
    fn to_value(&self) -> Value {
        match self {
            Self::Parent => Value::Unset,
            Self::Count(count) => count.to_value(),
        }
    }

    fn from_value(value: Value) -> Self {
        Option::from_value(value).map_or(Self::Parent, Self::Count)
    }
}

/// MaxWall is kept in minutes.
fn scale(limit: Limit) -> f64 {
    if limit == Limit::MaxWall { 60.0 } else { 1.0 }
}

fn get_limit(limits: &Limits, limit: Limit, scenario: &Scenario) -> Value {
    let count = limits.get(&limit).and_then(|value| match value {
        LimitValue::Count(count) => Some(*count),
        LimitValue::PerTres(counts) => scenario.cap_in(counts),
    });
    count.map(|count| count as f64 * scale(limit)).to_value()
}

/// A limit that is written on the sole type of GPU stays written so.
fn set_limit(limits: &mut Limits, limit: Limit, (main, typed): (Tres, Option<Tres>), value: Value) {
    let count = value.number().map(|number| (number / scale(limit)).ceil() as u64);
    let mut counts = match limits.remove(&limit) {
        Some(LimitValue::PerTres(counts)) => counts,
        _ => Default::default(),
    };
    let typed = typed.filter(|tres| counts.contains_key(tres));
    let main = Some(main).filter(|tres| typed.is_none() || counts.contains_key(tres));
    for tres in [main, typed].into_iter().flatten() {
        counts.remove(&tres);
        counts.extend(count.map(|count| (tres, count)));
    }
    let value = match limit.is_per_tres() {
        true => (!counts.is_empty()).then_some(LimitValue::PerTres(counts)),
        false => count.map(LimitValue::Count),
    };
    limits.extend(value.map(|value| (limit, value)));
}

fn common_ceiling(scenario: &Scenario, _: usize) -> Value {
    let mut ceilings = (scenario.members())
        .map(|member| get_limit(&member.association.limits, Limit::GrpTRES, scenario));
    let first = ceilings.next().unwrap_or(Value::Unset);
    if ceilings.all(|ceiling| ceiling == first) { first } else { Value::Mixed }
}

fn set_common_ceiling(scenario: &mut Scenario, _: usize, value: Value) {
    let tres = (scenario.main_tres(), scenario.sole_gpu_type());
    for member in scenario.accounts.iter_mut().filter(|account| account.is_member()) {
        set_limit(&mut member.association.limits, Limit::GrpTRES, tres.clone(), value);
    }
}

fn percent(scenario: &Scenario, tier: usize) -> Value {
    scenario.tier_percent(tier).to_value()
}

fn set_percent(scenario: &mut Scenario, tier: usize, value: Value) {
    scenario.set_tier_percent(tier, f64::from_value(value));
}

fn is_flat(scenario: &Scenario, _: usize) -> Value {
    scenario.tiers_are_flat().to_value()
}

fn set_flat(scenario: &mut Scenario, _: usize, value: Value) {
    scenario.share_out_tiers(bool::from_value(value));
}

fn projects(scenario: &Scenario, tier: usize) -> Value {
    (scenario.children(&scenario.accounts[tier].name).count() as u32).to_value()
}

fn set_projects(scenario: &mut Scenario, tier: usize, value: Value) {
    scenario.set_project_count(tier, u32::from_value(value));
}
