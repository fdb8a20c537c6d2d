//! The lines of `slurm.conf` that differ.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::{add_nodes, names_kept_from};
use super::partitions::add_partitions;
use super::{Settings, changed, joined, text, word};
use crate::analysis::overridden_defaults;
use crate::formats::conf::SCHEDULER_NUMBERS;
use crate::formats::error::quoted;
use crate::formats::host_list::names_by_group;
use crate::formats::{Error, Result};
use crate::scenario::{
    Algorithm, Defaults, LimitValue, Memory, PreemptMode, PreemptType, Preemption, Scenario,
    Scheduling, Tres,
};

/// A site's own line may hold items that are not modelled.
const LISTS: [&str; 6] = [
    "SchedulerParameters",
    "PriorityFlags",
    "PriorityWeightTRES",
    "AccountingStorageEnforce",
    "TRESBillingWeights",
    "Gres",
];

pub fn lines(before: &Scenario, after: &Scenario) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let untracked = joined(gpu_tres(after).difference(&gpu_tres(before)));
    if !untracked.is_empty() {
        lines.push(format!(
            "# First make sure that AccountingStorageTRES lists {}",
            plain(&untracked)?
        ));
    }
    let mut settings = changed(&cluster_settings(before), cluster_settings(after));
    // Slurm refuses a half-life of 0 unless the reset period is written out.
    let has = |key: &str| settings.iter().any(|(known, _)| *known == key);
    if after.priority.half_life.0 == 0 && has("PriorityDecayHalfLife") && !has(RESET) {
        settings.push((RESET, word(after.priority.reset_period)));
    }
    // SUSPEND is read as OFF, and does not go with every type.
    if settings.iter().any(|(key, _)| *key == "PreemptType") {
        settings.retain(|(key, _)| *key != "PreemptMode");
        settings.extend(cluster_settings(after).into_iter().filter(|it| it.0 == "PreemptMode"));
    }
    // Weights that priority/basic ignores may still stand in the file.
    if settings.iter().any(|(_, value)| value == "priority/multifactor") {
        settings.retain(|(key, _)| !key.starts_with("PriorityWeight"));
        settings.extend(
            cluster_settings(after)
                .into_iter()
                .filter(|(key, _)| key.starts_with("PriorityWeight")),
        );
    }
    let Preemption { by, mode, .. } = after.preemption;
    let touches_preemption =
        settings.iter().any(|(key, _)| ["PreemptType", "PreemptMode"].contains(key));
    if touches_preemption && by != PreemptType::None && mode == PreemptMode::Off {
        return Err(Error::new(format!(
            "Slurm does not start with PreemptType={} and PreemptMode=OFF. Choose a PreemptMode too, or no PreemptType",
            word(by)
        )));
    }
    for (key, value) in settings {
        lines.extend(reminder(key));
        lines.push(match value.as_str() {
            "" => format!("# Remove {key}"),
            value => format!("{key}={}", plain(value)?),
        });
    }
    for sentence in overridden_defaults(before, after) {
        lines.push(format!("# {}", sentence.replace(char::is_control, " ")));
    }
    let old_nodes: Vec<_> = before.nodes.iter().zip(names_by_group(&before.nodes)).collect();
    let nodes: Vec<_> = after.nodes.iter().zip(names_kept_from(&old_nodes, &after.nodes)).collect();
    add_nodes(&old_nodes, &nodes, &mut lines)?;
    add_partitions((before, &old_nodes), (after, &nodes), &mut lines)?;
    Ok(lines)
}

/// What the line that is there may hold, and the scenario does not.
fn reminder(key: &str) -> Option<String> {
    match key {
        "CPUs" => Some("# Jobs use this many CPUs: add any CoreSpecCount or CpuSpecList, and make Sockets and CoresPerSocket agree".into()),
        "RealMemory" => Some("# Jobs use this much RealMemory: add any MemSpecLimit".into()),
        "Nodes" => Some("# Keep any of its nodes that are out of service. Nodes=ALL can stay".into()),
        "PreemptMode" => Some("# Keep GANG if your PreemptMode has it".into()),
        "SelectTypeParameters" => Some("# Keep your CR_CPU or CR_Socket in place of CR_Core, and any other item".into()),
        _ => LISTS
            .contains(&key)
            .then(|| format!("# Keep the items of your {key} that the import did not use")),
    }
}

const RESET: &str = "PriorityUsageResetPeriod";

pub fn add_line(
    (key, name): (&str, &str),
    is_new: bool,
    settings: &Settings,
    lines: &mut Vec<String>,
) -> Result<()> {
    let start = format!("{key}={}", plain(name)?);
    let (unset, set): (Vec<_>, Vec<_>) = settings.iter().partition(|(_, value)| value.is_empty());
    lines.extend(settings.iter().filter(|_| !is_new).filter_map(|(key, _)| reminder(key)));
    if !unset.is_empty() {
        lines.push(format!("# Remove {} from {start}", joined(unset.iter().map(|(key, _)| key))));
        lines.push(format!("# What {key}=DEFAULT gives must move to the other lines"));
    }
    if is_new || !set.is_empty() {
        lines.push(
            if is_new { "# Add this line" } else { "# Set these on the line that is there" }.into(),
        );
        let pairs = set.iter().map(|(key, value)| Ok(format!(" {key}={}", plain(value)?)));
        lines.push(start + &pairs.collect::<Result<String>>()?);
    }
    Ok(())
}

/// `slurm.conf` has no quoting that holds every character, so an odd name is refused.
pub fn plain(value: &str) -> Result<&str> {
    let is_plain = value.chars().all(|it| it.is_alphanumeric() || "_-.,:/=[]+@".contains(it));
    is_plain.then_some(value).ok_or_else(|| {
        Error::new(format!(
            "{} cannot be written in slurm.conf. Use letters, digits, - and _ in its names",
            quoted(value)
        ))
    })
}

fn cluster_settings(scenario: &Scenario) -> Settings {
    let Scenario { priority, scheduling, preemption, .. } = scenario;
    let algorithm = match priority.algorithm {
        Algorithm::FairTree => None,
        Algorithm::Classic => Some("NO_FAIR_TREE".to_owned()),
        Algorithm::DepthOblivious => Some("DEPTH_OBLIVIOUS".to_owned()),
    };
    let mut settings = vec![
        ("PriorityWeightFairshare", priority.weight_fairshare.to_string()),
        ("PriorityWeightAge", priority.weight_age.to_string()),
        ("PriorityWeightJobSize", priority.weight_job_size.to_string()),
        ("PriorityWeightAssoc", priority.weight_assoc.to_string()),
        ("PriorityWeightPartition", priority.weight_partition.to_string()),
        ("PriorityWeightQOS", priority.weight_qos.to_string()),
        ("PriorityWeightTRES", weights(&priority.weight_tres)),
    ];
    let is_weighted = settings.iter().any(|(_, weight)| !["", "0"].contains(&weight.as_str()));
    settings.extend([
        ("PriorityType", format!("priority/{}", if is_weighted { "multifactor" } else { "basic" })),
        ("PriorityDecayHalfLife", priority.half_life.to_string()),
        ("PriorityCalcPeriod", priority.calc_period.to_string()),
        ("PriorityMaxAge", priority.max_age.to_string()),
        (RESET, word(priority.reset_period)),
        ("PriorityFavorSmall", yes_or_no(priority.favor_small)),
        ("FairShareDampeningFactor", priority.dampening.to_string()),
        ("PriorityFlags", joined(algorithm.into_iter().chain(priority.flags.iter().map(word)))),
        (
            "SchedulerType",
            format!("sched/{}", if scheduling.backfill { "backfill" } else { "builtin" }),
        ),
        ("SchedulerParameters", scheduler_parameters(scenario)),
        ("AccountingStorageEnforce", joined(scheduling.enforce.iter().map(word))),
        ("EnforcePartLimits", word(scheduling.enforce_part_limits)),
        (
            "SelectTypeParameters",
            format!("CR_Core{}", if scheduling.consumable_memory { "_Memory" } else { "" }),
        ),
        ("PreemptType", word(preemption.by)),
        // Slurm does not start with a mode and no type.
        (
            "PreemptMode",
            word(if preemption.by == PreemptType::None {
                PreemptMode::Off
            } else {
                preemption.mode
            }),
        ),
        ("PreemptExemptTime", preemption.exempt_time.to_string()),
        ("JobRequeue", u8::from(preemption.job_requeue).to_string()),
    ]);
    settings.extend(default_settings(scenario.defaults));
    settings
}

fn scheduler_parameters(scenario: &Scenario) -> String {
    let (mut own, mut usual) = (scenario.scheduling.clone(), Scheduling::default());
    let numbers = SCHEDULER_NUMBERS.iter().filter_map(|(name, field)| {
        let value = *field(&mut own);
        (value != *field(&mut usual)).then(|| format!("{name}={value}"))
    });
    let Scheduling { bf_node_space_size, defer, assoc_limit_stop, .. } = scenario.scheduling;
    let flags = [
        (defer, "defer"),
        (assoc_limit_stop, "assoc_limit_stop"),
        (scenario.preemption.youngest_first, "preempt_youngest_first"),
    ];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_owned());
    joined(
        numbers
            .chain(bf_node_space_size.map(|size| format!("bf_node_space_size={size}")))
            .chain(flags),
    )
}

pub fn default_settings(defaults: Defaults) -> Settings {
    let (per_cpu, per_node) = match defaults.memory {
        Some(Memory::PerCpu(mib)) => (Some(mib), None),
        Some(Memory::PerNode(mib)) => (None, Some(mib)),
        _ => (None, None),
    };
    vec![
        ("DefCpuPerGPU", text(defaults.cpus_per_gpu)),
        ("DefMemPerGPU", text(defaults.memory_per_gpu_mib)),
        ("DefMemPerCPU", text(per_cpu)),
        ("DefMemPerNode", text(per_node)),
        ("MaxMemPerCPU", text(defaults.max_memory_per_cpu_mib)),
    ]
}

pub fn weights(weights: &BTreeMap<Tres, f64>) -> String {
    joined(weights.iter().map(|(tres, weight)| match tres {
        Tres::Mem => format!("mem={}G", weight * 1024.0),
        _ => format!("{tres}={weight}"),
    }))
}

/// The GPU TRES that a weight or a limit names.
fn gpu_tres(scenario: &Scenario) -> BTreeSet<&Tres> {
    let of_accounts = scenario.accounts.iter().flat_map(|account| {
        account
            .users
            .iter()
            .map(|user| &user.association.limits)
            .chain([&account.association.limits])
    });
    let limits = of_accounts.chain(scenario.qos.iter().map(|qos| &qos.limits)).flatten();
    let limited = limits.filter_map(|(_, value)| match value {
        LimitValue::PerTres(counts) => Some(counts.keys()),
        LimitValue::Count(_) => None,
    });
    let billed = scenario.partitions.iter().flat_map(|partition| partition.billing_weights.keys());
    let all = limited.flatten().chain(billed).chain(scenario.priority.weight_tres.keys());
    all.filter(|tres| **tres >= Tres::Gpu).collect()
}

pub fn yes_or_no(is_set: bool) -> String {
    if is_set { "YES" } else { "NO" }.to_owned()
}
