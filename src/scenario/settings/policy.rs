//! The settings that are lines of `slurm.conf`.

use super::{Getter, Reach, Scope, Setter, Setting, Stored, YES_OR_NO, billed_tres, setting};
use crate::scenario::Group::{Billing, HalfLife, Priority, Scheduler, Weights};
use crate::scenario::Place::{Conf, SchedulerParameters};
use crate::scenario::{
    Algorithm, Duration, Group, PreemptMode, PreemptType, PriorityFlag, ResetPeriod, Scenario,
    Unit, Value,
};

pub const SETTINGS: &[Setting] = &[
    weight(
        Weights,
        "PriorityWeightFairshare",
        "Fairshare weight",
        field!(|s, _| s.priority.weight_fairshare),
    )
    .help("How far ahead a job goes when its owner has used less than their share."),
    weight(Weights, "PriorityWeightAge", "Age weight", field!(|s, _| s.priority.weight_age))
        .help("How far ahead a job goes as it waits."),
    weight(
        Weights,
        "PriorityWeightJobSize",
        "Job size weight",
        field!(|s, _| s.priority.weight_job_size),
    )
    .help("How far ahead a job goes for asking for many nodes and CPUs."),
    setting(HalfLife, "PriorityDecayHalfLife", "Half-life", field!(|s, _| s.priority.half_life))
        .unit(Unit::Days)
        .slider(0.25, 60.0, 0.25)
        .or("none")
        .slurm(Conf)
        .help("How long it takes for past use to count half as much. With 0, it never fades."),
    setting(
        Priority,
        "Algorithm",
        "Fairshare algorithm",
        choice!(|s, _| s.priority.algorithm, ALGORITHMS),
    )
    .unit(Unit::Choice(&["fair-tree", "classic", "depth-oblivious"]))
    .slurm_as(Conf, "PriorityFlags")
    .help("Fair Tree ranks users. The other two score them by use against share."),
    weight(Priority, "PriorityWeightQOS", "QOS weight", field!(|s, _| s.priority.weight_qos))
        .help("How much the priority of a job's QOS counts."),
    weight(
        Priority,
        "PriorityWeightPartition",
        "Partition weight",
        field!(|s, _| s.priority.weight_partition),
    )
    .help("How much the job factor of a job's partition counts."),
    weight(
        Priority,
        "PriorityWeightAssoc",
        "Association weight",
        field!(|s, _| s.priority.weight_assoc),
    )
    .help("How much the priority given to an account or a user counts."),
    weight(Priority, "PriorityWeightTRES", "Weight of {}", (tres_weight, set_tres_weight))
        .each(Scope::Tres)
        .unit(Unit::Real(""))
        .range(-1e12, 1e12)
        .help("How far ahead a job goes for asking for much of a partition's resource."),
    setting(Priority, "PriorityMaxAge", "Maximum age", field!(|s, _| s.priority.max_age))
        .unit(Unit::Days)
        .slider(0.25, 28.0, 0.25)
        .range(1.0 / 1440.0, 3660.0)
        .slurm(Conf)
        .help("The wait at which a job has earned the whole age weight."),
    setting(
        Priority,
        "PriorityCalcPeriod",
        "Recalculation period",
        field!(|s, _| s.priority.calc_period),
    )
    .unit(Unit::Minutes)
    .slider(1.0, 240.0, 1.0)
    .range(1.0, 525_600.0)
    .slurm(Conf)
    .help("How often usage is charged and priorities are refreshed."),
    setting(
        Priority,
        "PriorityFavorSmall",
        "Favour small jobs",
        field!(|s, _| s.priority.favor_small),
    )
    .unit(YES_OR_NO)
    .slurm(Conf)
    .help("Gives the job size weight to small jobs in place of large ones."),
    setting(
        Priority,
        "PriorityUsageResetPeriod",
        "Usage reset",
        choice!(|s, _| s.priority.reset_period, RESETS),
    )
    .unit(Unit::Choice(&["none", "now", "daily", "weekly", "monthly", "quarterly", "yearly"]))
    .slurm(Conf)
    .help("When all past use is forgotten."),
    setting(Priority, "FairShareDampeningFactor", "Dampening", field!(|s, _| s.priority.dampening))
        .slider(1.0, 20.0, 1.0)
        .range(1.0, 65_535.0)
        .slurm(Conf)
        .help("Softens the penalty for over-use. Fair Tree ignores it."),
    setting(Billing, "MAX_TRES", "Bill only the largest resource", (bills_largest, bill_largest))
        .unit(YES_OR_NO)
        .slurm_as(Conf, "PriorityFlags")
        .help("A job pays for the dearest of its CPUs, memory and GPUs, not for their sum."),
    setting(Scheduler, "SchedulerType", "Scheduler", field!(|s, _| s.scheduling.backfill))
        .unit(Unit::Choice(&["builtin", "backfill"]))
        .slurm(Conf)
        .help("Backfill starts a job early if that delays no job ahead of it."),
    timer("sched_interval", "Scheduling interval", field!(|s, _| s.scheduling.sched_interval))
        .help("How often the main scheduler goes through the whole queue."),
    timer("bf_interval", "Backfill interval", field!(|s, _| s.scheduling.bf_interval))
        .help("How often backfill runs."),
    timer("bf_resolution", "Backfill resolution", field!(|s, _| s.scheduling.bf_resolution))
        .help("The step to which backfill rounds its plans."),
    setting(Scheduler, "bf_window", "Backfill window", (window, set_window))
        .unit(Unit::Hours)
        .slider(1.0, 336.0, 1.0)
        .range(1.0 / 60.0, 8784.0)
        .slurm(SchedulerParameters)
        .help("How far ahead backfill plans. It should cover the longest time limit."),
    depth("bf_max_job_test", "Backfill depth", field!(|s, _| s.scheduling.bf_max_job_test))
        .range(1.0, 1_000_000.0)
        .help("How many jobs backfill looks at in one pass."),
    depth(
        "bf_max_job_user",
        "Backfill depth per user",
        field!(|s, _| s.scheduling.bf_max_job_user),
    )
    .help("How many of one user's jobs backfill looks at. With 0, all of them."),
    depth(
        "default_queue_depth",
        "Quick pass depth",
        field!(|s, _| s.scheduling.default_queue_depth),
    )
    .help("How many jobs the main scheduler looks at after a submission or a job's end."),
    setting(Scheduler, "PreemptType", "Preemption", choice!(|s, _| s.preemption.by, PREEMPT_TYPES))
        .unit(Unit::Choice(&["none", "partition_prio", "qos"]))
        .slurm(Conf)
        .help("What lets one job take the place of a running one."),
    setting(
        Scheduler,
        "PreemptMode",
        "Preempted jobs",
        choice!(|s, _| s.preemption.mode, PREEMPT_MODES),
    )
    .unit(Unit::Choice(&["off", "cancel", "requeue"]))
    .slurm(Conf)
    .help("What becomes of a preempted job, unless its partition or QOS says otherwise."),
    setting(
        Scheduler,
        "PreemptExemptTime",
        "Time safe from preemption",
        field!(|s, _| s.preemption.exempt_time),
    )
    .unit(Unit::Minutes)
    .slider(0.0, 720.0, 5.0)
    .or("none")
    .slurm(Conf)
    .help("How long a job runs before it can be preempted."),
    setting(Billing, "DefCpuPerGPU", "CPUs with each GPU", field!(|s, _| s.defaults.cpus_per_gpu))
        .unit(Unit::Count("CPUs"))
        .slider(1.0, 32.0, 1.0)
        .range(1.0, 65_535.0)
        .or("none")
        .slurm(Conf)
        .help("The CPUs that a job gets with each GPU if it does not say."),
];

const ALGORITHMS: [Algorithm; 3] =
    [Algorithm::FairTree, Algorithm::Classic, Algorithm::DepthOblivious];
const RESETS: [ResetPeriod; 7] = {
    use ResetPeriod::*;
    [None, Now, Daily, Weekly, Monthly, Quarterly, Yearly]
};
const PREEMPT_TYPES: [PreemptType; 3] =
    [PreemptType::None, PreemptType::PartitionPrio, PreemptType::Qos];
const PREEMPT_MODES: [PreemptMode; 3] =
    [PreemptMode::Off, PreemptMode::Cancel, PreemptMode::Requeue];

const fn weight(
    group: Group,
    key: &'static str,
    label: &'static str,
    field: (Getter, Setter),
) -> Setting {
    setting(group, key, label, field)
        .slider(0.0, 100_000.0, 500.0)
        .reach(Reach::Weights)
        .slurm(Conf)
}

const fn timer(key: &'static str, label: &'static str, field: (Getter, Setter)) -> Setting {
    let timer = setting(Scheduler, key, label, field).unit(Unit::Seconds);
    timer.slider(1.0, 600.0, 1.0).range(1.0, super::MOST).slurm(SchedulerParameters)
}

const fn depth(key: &'static str, label: &'static str, field: (Getter, Setter)) -> Setting {
    let depth = setting(Scheduler, key, label, field).unit(Unit::Count("jobs"));
    depth.slider(10.0, 2000.0, 10.0).slurm(SchedulerParameters)
}

fn tres_weight(scenario: &Scenario, index: usize) -> Value {
    scenario.priority.weight_tres.get(&billed_tres(scenario)[index]).unwrap_or(&0.0).to_value()
}

fn set_tres_weight(scenario: &mut Scenario, index: usize, value: Value) {
    let tres = billed_tres(scenario).swap_remove(index);
    match f64::from_value(value) {
        0.0 => scenario.priority.weight_tres.remove(&tres),
        weight => scenario.priority.weight_tres.insert(tres, weight),
    };
}

fn bills_largest(scenario: &Scenario, _: usize) -> Value {
    scenario.priority.flags.contains(&PriorityFlag::MaxTres).to_value()
}

fn bill_largest(scenario: &mut Scenario, _: usize, value: Value) {
    match bool::from_value(value) {
        true => scenario.priority.flags.insert(PriorityFlag::MaxTres),
        false => scenario.priority.flags.remove(&PriorityFlag::MaxTres),
    };
}

fn window(scenario: &Scenario, _: usize) -> Value {
    Duration::minutes(scenario.scheduling.bf_window).to_value()
}

fn set_window(scenario: &mut Scenario, _: usize, value: Value) {
    scenario.scheduling.bf_window = u32::from_value(value).div_ceil(60);
}
