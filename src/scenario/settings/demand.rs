//! The settings that Slurm does not have: the demand and the period.

use super::{Getter, Reach, Scope, Setter, Setting, Stored, setting};
use crate::scenario::Group::{Demand, Period};
use crate::scenario::{MAX_DAYS, Unit};

/// The reader and the writer of one field of an account's appetite.
macro_rules! appetite {
    ($($field:ident).+) => {
        (
            |scenario, index| {
                scenario.accounts[index].demand.as_ref().map(|own| own.$($field).+).to_value()
            },
            |scenario, index, value| {
                if let Some(own) = &mut scenario.accounts[index].demand {
                    own.$($field).+ = Stored::from_value(value);
                }
            },
        )
    };
}

pub const SETTINGS: &[Setting] = &[
    times("Load", "Load", field!(|s, _| s.demand.load)).slider(0.25, 2.0, 0.05).help(
        "Multiplies all demand. Above what the cluster can do, the backlog grows without end.",
    ),
    times("SizeBias", "Job sizes", field!(|s, _| s.demand.size_bias))
        .slider(0.25, 3.0, 0.05)
        .range(0.01, 10.0)
        .help("Above 1, the same hours come in larger jobs; below 1, in smaller ones."),
    setting(Demand, "UserSkew", "Skew between users", field!(|s, _| s.demand.user_skew))
        .unit(Unit::Real(""))
        .slider(0.0, 3.0, 0.1)
        .range(0.0, 10.0)
        .help(
            "With 0, an account's users ask for the same. The higher, the more its first asks for.",
        ),
    setting(Demand, "Jitter", "Jitter", field!(|s, _| s.demand.jitter))
        .unit(Unit::Seconds)
        .slider(0.0, 600.0, 5.0)
        .range(0.0, 86_400.0)
        .help(
            "Moves each submission at random by up to this much, to show what chance alone does.",
        ),
    setting(Demand, "Mix", "Mix: {}", field!(|s, i| s.demand.kinds[i].weight))
        .each(Scope::JobKind)
        .unit(Unit::Real("parts"))
        .help("How much of the demand is this kind of job, against the other kinds."),
    setting(Demand, "LargestJob", "Largest job: {}", field!(|s, i| s.demand.kinds[i].largest))
        .each(Scope::JobKind)
        .slider(1.0, 128.0, 1.0)
        .range(1.0, 1_000_000.0)
        .help("The most GPUs, or CPUs if it uses no GPU, that such a job asks for. Sizes double."),
    hours("GPUHours", "{} GPU-hours", appetite!(gpu_hours))
        .reach(Reach::WeekOfCapacity)
        .help("What its users ask for each week."),
    hours("CPUHours", "{} CPU-hours", appetite!(cpu_hours))
        .help("What its users ask for each week in jobs that use no GPU."),
    times("PastWeek", "{} last week", appetite!(history.week))
        .each(Scope::Appetite)
        .help("Its use in the week before the warm-up, against what it asks for now."),
    times("PastMonth", "{} last month", appetite!(history.month))
        .each(Scope::Appetite)
        .help("Its use in the three weeks before that."),
    times("PastEarlier", "{} earlier", appetite!(history.earlier))
        .each(Scope::Appetite)
        .help("Its use in the two years before that."),
    times("Padding", "{} time limits", appetite!(padding))
        .each(Scope::Appetite)
        .slider(1.0, 50.0, 0.5)
        .range(1.0, 10_000.0)
        .or("usual")
        .help("Its jobs ask for this many times as long as they run, up to the longest limit."),
    setting(Period, "Days", "Days shown", field!(|s, _| s.days))
        .unit(Unit::WholeDays)
        .slider(1.0, 91.0, 1.0)
        .range(1.0, MAX_DAYS as f64)
        .help("The length of the period. Shares even out over months."),
    setting(Period, "WarmUp", "Warm-up", field!(|s, _| s.warm_up_days))
        .unit(Unit::WholeDays)
        .slider(0.0, 28.0, 1.0)
        .range(0.0, MAX_DAYS as f64)
        .help("Simulated before the period, so that it opens on a busy cluster."),
    setting(Period, "Seed", "Seed", field!(|s, _| s.seed))
        .help("Picks the week. The same seed always gives the same jobs."),
];

const fn times(key: &'static str, label: &'static str, field: (Getter, Setter)) -> Setting {
    setting(Demand, key, label, field)
        .unit(Unit::Real("×"))
        .slider(0.0, 4.0, 0.05)
        .range(0.0, 100.0)
}

const fn hours(key: &'static str, label: &'static str, field: (Getter, Setter)) -> Setting {
    let hours = setting(Demand, key, label, field).unit(Unit::Real("hours a week"));
    hours.each(Scope::Appetite).slider(0.0, 20_000.0, 10.0)
}
