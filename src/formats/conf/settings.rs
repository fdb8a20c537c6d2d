//! The cluster-wide settings.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::{Conf, Record};
use crate::formats::error::quoted;
use crate::formats::notes::listed;
use crate::formats::numbers::number;
use crate::formats::values::{
    is_one_of, is_unset, list, minutes, optional, preempt_mode, variant, yes_or_no,
};
use crate::formats::{Notes, Result, not_modelled, tres_list};
use crate::scenario::{
    Algorithm, Defaults, Duration, Enforce, EnforcePartLimits, LimitValue, Memory, Preemption,
    Priority, PriorityFlag, Scenario, Scheduling, Tres,
};

type Number = fn(&mut Scheduling) -> &mut u32;

/// The SchedulerParameters that take a number.
pub const SCHEDULER_NUMBERS: [(&str, Number); 18] = [
    ("sched_interval", |it| &mut it.sched_interval),
    ("batch_sched_delay", |it| &mut it.batch_sched_delay),
    ("default_queue_depth", |it| &mut it.default_queue_depth),
    ("partition_job_depth", |it| &mut it.partition_job_depth),
    ("sched_max_job_start", |it| &mut it.sched_max_job_start),
    ("bf_interval", |it| &mut it.bf_interval),
    ("bf_window", |it| &mut it.bf_window),
    ("bf_window_linear", |it| &mut it.bf_window_linear),
    ("bf_resolution", |it| &mut it.bf_resolution),
    ("bf_max_job_test", |it| &mut it.bf_max_job_test),
    ("bf_max_job_array_resv", |it| &mut it.bf_max_job_array_resv),
    ("bf_max_job_start", |it| &mut it.bf_max_job_start),
    ("bf_max_job_user", |it| &mut it.bf_max_job_user),
    ("bf_max_job_assoc", |it| &mut it.bf_max_job_assoc),
    ("bf_max_job_part", |it| &mut it.bf_max_job_part),
    ("bf_max_job_user_part", |it| &mut it.bf_max_job_user_part),
    ("bf_min_prio_reserve", |it| &mut it.bf_min_prio_reserve),
    ("bf_min_age_reserve", |it| &mut it.bf_min_age_reserve),
];

/// These concern the controller's own running time, or faults, and leave a schedule as it is.
const HARMLESS: [&str; 19] = [
    "bf_continue",
    "bf_max_time",
    "bf_yield_interval",
    "bf_yield_sleep",
    "bf_yield_rpc_cnt",
    "build_queue_timeout",
    "enable_user_top",
    "ignore_numa",
    "kill_invalid_depend",
    "max_array_tasks",
    "max_depend_depth",
    "max_rpc_cnt",
    "max_sched_time",
    "max_script_size",
    "nohold_on_prolog_fail",
    "salloc_wait_nodes",
    "sbatch_wait_nodes",
    "sched_min_interval",
    "send_user_signal",
];

/// What SelectType and its parameters mean for nodes and partitions.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    pub whole_nodes: bool,
    /// CR_CPU: a hardware thread can be handed out alone.
    pub by_thread: bool,
    pub least_loaded: bool,
}

/// Replaces the scenario's policy, with Slurm's defaults for what the files leave out.
pub fn read_settings(conf: &Conf, scenario: &mut Scenario, notes: &mut Notes) -> Result<Selection> {
    let settings = &conf.settings;
    settings.check(&["selecttypeparameters"], notes);
    settings.set(&mut scenario.name, "clustername", |name| Ok(name.to_owned()))?;
    scenario.priority = read_priority(settings, notes)?;
    scenario.preemption = read_preemption(settings, notes)?;
    scenario.defaults = read_defaults(settings)?;
    scenario.scheduling = read_enforcement(settings)?;
    for key in ["schedulerparameters", "preemptparameters"] {
        settings.read(key, |text| {
            list(text).try_for_each(|parameter| read_parameter(parameter, scenario, notes))
        })?;
    }
    Ok(read_selection(settings, &mut scenario.scheduling, notes))
}

/// What a job gets when it does not say, for the cluster or for a partition.
pub fn read_defaults(record: &Record) -> Result<Defaults> {
    let positive = |text: &str| Ok(optional(text, number::<u32>)?.filter(|&amount| amount > 0));
    let read = |key: &str| -> Result<Option<u32>> {
        // `scontrol` gathers the per-GPU defaults under one key.
        let gathered = record.read("jobdefaults", |text| {
            let mut pairs = list(text).filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| is_one_of(pair.0, &[key])).map_or(Ok(None), |pair| positive(pair.1))
        })?;
        Ok(record.read(key, positive)?.flatten().or(gathered.flatten()))
    };
    let per_cpu = read("defmempercpu")?.map(Memory::PerCpu);
    Ok(Defaults {
        cpus_per_gpu: read("defcpupergpu")?,
        memory_per_gpu_mib: read("defmempergpu")?,
        memory: per_cpu.or(read("defmempernode")?.map(Memory::PerNode)),
        max_memory_per_cpu_mib: read("maxmempercpu")?,
    })
}

/// A GPU is a TRES only if AccountingStorageTRES lists it. Weights and limits on others do nothing.
pub fn drop_untracked(conf: &Conf, scenario: &mut Scenario, notes: &mut Notes) {
    let tracked: Vec<Tres> = list(conf.settings.text("accountingstoragetres"))
        .filter_map(|name| name.parse().ok())
        .collect();
    let mut dropped = BTreeSet::new();
    let mut keep = |tres: &Tres| {
        let is_tracked = match tres {
            Tres::Gpu => tracked.iter().any(|tracked| *tracked >= Tres::Gpu),
            Tres::GpuType(_) => tracked.contains(tres),
            _ => true,
        };
        if !is_tracked {
            dropped.insert(tres.to_string());
        }
        is_tracked
    };
    scenario.priority.weight_tres.retain(|tres, _| keep(tres));
    for partition in &mut scenario.partitions {
        partition.billing_weights.retain(|tres, _| keep(tres));
    }
    let associations = scenario.accounts.iter_mut().flat_map(|account| {
        let users = account.users.iter_mut().map(|user| &mut user.association.limits);
        users.chain([&mut account.association.limits])
    });
    for limits in associations.chain(scenario.qos.iter_mut().map(|qos| &mut qos.limits)) {
        limits.retain(|_, value| match value {
            LimitValue::Count(_) => true,
            LimitValue::PerTres(counts) => {
                counts.retain(|tres, _| keep(tres));
                !counts.is_empty()
            }
        });
    }
    if !dropped.is_empty() {
        notes.assume(format!(
            "weights and limits on {} do nothing, because AccountingStorageTRES does not list it",
            listed(dropped)
        ));
    }
}

fn read_priority(settings: &Record, notes: &mut Notes) -> Result<Priority> {
    let mut priority = Priority::default();
    settings.set(&mut priority.half_life, "prioritydecayhalflife", minutes)?;
    settings.set(&mut priority.max_age, "prioritymaxage", minutes)?;
    settings.set(&mut priority.calc_period, "prioritycalcperiod", minutes)?;
    settings.set(&mut priority.favor_small, "priorityfavorsmall", yes_or_no)?;
    settings.set(&mut priority.dampening, "fairsharedampeningfactor", number)?;
    settings.set(&mut priority.reset_period, "priorityusageresetperiod", |text| {
        variant(&text.to_ascii_uppercase()).ok_or_else(|| unknown(text))
    })?;
    for flag in list(&settings.text("priorityflags").to_ascii_uppercase()) {
        match (flag, variant::<PriorityFlag>(flag)) {
            (_, Some(flag)) => drop(priority.flags.insert(flag)),
            ("DEPTH_OBLIVIOUS", _) => priority.algorithm = Algorithm::DepthOblivious,
            ("NO_FAIR_TREE", _) if priority.algorithm == Algorithm::FairTree => {
                priority.algorithm = Algorithm::Classic;
            }
            ("NO_FAIR_TREE" | "FAIR_TREE" | "CALCULATE_RUNNING", _) => {}
            _ => notes.leave_out(flag),
        }
    }
    let unweighted = priority.clone();
    settings.set(&mut priority.weight_fairshare, "priorityweightfairshare", number)?;
    settings.set(&mut priority.weight_age, "priorityweightage", number)?;
    settings.set(&mut priority.weight_job_size, "priorityweightjobsize", number)?;
    settings.set(&mut priority.weight_assoc, "priorityweightassoc", number)?;
    settings.set(&mut priority.weight_partition, "priorityweightpartition", number)?;
    settings.set(&mut priority.weight_qos, "priorityweightqos", number)?;
    settings.set(&mut priority.weight_tres, "priorityweighttres", |text| weights(text, notes))?;
    let kind = settings.text("prioritytype").to_ascii_lowercase();
    if kind.ends_with("basic") {
        notes.understand("priority/basic is first come, first served, so every weight is 0");
        return Ok(unweighted);
    }
    if kind.is_empty() && priority != unweighted {
        notes.assume("PriorityType is priority/multifactor, the default since Slurm 23.11");
    }
    Ok(priority)
}

pub fn weights(text: &str, notes: &mut Notes) -> std::result::Result<BTreeMap<Tres, f64>, String> {
    let weights = optional(text, |text| tres_list::read_weights(text, notes))?;
    Ok(weights.into_iter().flatten().collect())
}

fn read_preemption(settings: &Record, notes: &mut Notes) -> Result<Preemption> {
    let mut preemption = Preemption {
        mode: preempt_mode(settings.text("preemptmode"), notes).unwrap_or_default(),
        ..Preemption::default()
    };
    let kind = settings.text("preempttype").to_ascii_lowercase();
    match variant(&format!("preempt/{}", kind.trim_start_matches("preempt/"))) {
        Some(by) => preemption.by = by,
        None if is_unset(&kind) => {}
        None => notes.leave_out("PreemptType"),
    }
    settings.set(&mut preemption.job_requeue, "jobrequeue", yes_or_no)?;
    settings.set(&mut preemption.exempt_time, "preemptexempttime", |text| {
        Ok(optional(text, str::parse::<Duration>)?.unwrap_or_default())
    })?;
    Ok(preemption)
}

fn read_enforcement(settings: &Record) -> Result<Scheduling> {
    let mut scheduling = Scheduling { enforce: BTreeSet::new(), ..Scheduling::default() };
    scheduling.backfill = !settings.text("schedulertype").to_ascii_lowercase().ends_with("builtin");
    for word in list(&settings.text("accountingstorageenforce").to_ascii_lowercase()) {
        scheduling.enforce.extend(match word {
            "limits" | "limit" | "2" => &[Enforce::Limits][..],
            "safe" => &[Enforce::Limits, Enforce::Safe],
            "qos" => &[Enforce::Qos],
            "all" => &[Enforce::Limits, Enforce::Qos, Enforce::Safe],
            _ => &[],
        });
    }
    settings.set(&mut scheduling.enforce_part_limits, "enforcepartlimits", |text| {
        match (variant(&text.to_ascii_uppercase()), yes_or_no(text)) {
            (Some(choice), _) => Ok(choice),
            (_, Ok(true)) => Ok(EnforcePartLimits::Any),
            (_, Ok(false)) => Ok(EnforcePartLimits::No),
            _ => Err(unknown(text)),
        }
    })?;
    Ok(scheduling)
}

fn read_parameter(
    parameter: &str,
    scenario: &mut Scenario,
    notes: &mut Notes,
) -> std::result::Result<(), String> {
    let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
    let scheduling = &mut scenario.scheduling;
    match name.to_ascii_lowercase().as_str() {
        "bf_interval" if value == "-1" => scheduling.backfill = false,
        "sched_interval" if value == "-1" => notes.leave_out("sched_interval=-1"),
        "bf_node_space_size" => scheduling.bf_node_space_size = Some(number(value)?),
        "defer" => scheduling.defer = true,
        "assoc_limit_stop" => scheduling.assoc_limit_stop = true,
        "preempt_youngest_first" | "youngest_first" => scenario.preemption.youngest_first = true,
        harmless if HARMLESS.contains(&harmless) => {}
        other => match SCHEDULER_NUMBERS.iter().find(|(known, _)| *known == other) {
            Some((_, field)) => *field(scheduling) = number(value)?,
            None => notes.leave_out(name),
        },
    }
    Ok(())
}

fn read_selection(settings: &Record, scheduling: &mut Scheduling, notes: &mut Notes) -> Selection {
    let kind = settings.text("selecttype").to_ascii_lowercase();
    let parameters = settings.text("selecttypeparameters").to_ascii_lowercase();
    let unit = list(&parameters).find(|word| {
        ["cr_cpu", "cr_core", "cr_socket"].contains(&word.trim_end_matches("_memory"))
    });
    let whole_nodes = kind.ends_with("linear");
    if kind.is_empty() {
        notes.assume(
            "SelectType is select/cons_tres, the default since Slurm 23.11, so jobs share nodes",
        );
    }
    scheduling.consumable_memory =
        parameters.contains("_memory") || (unit.is_none() && !whole_nodes);
    for word in list(settings.text("selecttypeparameters")) {
        if not_modelled::find(word).is_some() {
            notes.leave_out(word);
        }
    }
    Selection {
        whole_nodes,
        by_thread: unit.is_some_and(|unit| unit.starts_with("cr_cpu")),
        least_loaded: list(&parameters).any(|word| word == "cr_lln"),
    }
}

fn unknown(word: &str) -> String {
    format!("{} is not one of Slurm's choices", quoted(word))
}
