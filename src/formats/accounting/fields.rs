//! The fields of an association or a QOS, under each name that `sacctmgr` gives them.

use std::collections::BTreeMap;

use crate::formats::numbers::number;
use crate::formats::table::key;
use crate::formats::values::{
    factor, is_one_of, list, minutes, names, optional, preempt_mode, variant,
};
use crate::formats::{Notes, tres_list};
use crate::scenario::{
    Association, Duration, Limit, LimitValue, Limits, MINUTE, Qos, Shares, Tres,
};

/// How a dump spells `Fairshare=parent`.
const PARENT_SHARES: &str = "2147483647";

/// The first name is the one that `sacctmgr modify` takes.
const LIMITS: [(Limit, &[&str]); 22] = [
    (Limit::GrpSubmitJobs, &["GrpSubmitJobs", "GrpSubmit"]),
    (Limit::MaxSubmitPU, &["MaxSubmitJobsPerUser", "MaxSubmitPU", "MaxSubmitJobsPU"]),
    (Limit::MaxSubmitPA, &["MaxSubmitJobsPerAccount", "MaxSubmitPA", "MaxSubmitJobsPA"]),
    (Limit::MaxSubmitJobs, &["MaxSubmitJobs", "MaxSubmit"]),
    (Limit::GrpJobs, &["GrpJobs"]),
    (Limit::MaxJobsPA, &["MaxJobsPerAccount", "MaxJobsPA"]),
    (Limit::MaxJobsPU, &["MaxJobsPerUser", "MaxJobsPU"]),
    (Limit::MaxJobs, &["MaxJobs"]),
    (Limit::MaxWall, &["MaxWall", "MaxWallDurationPerJob"]),
    (Limit::GrpTRESMins, &["GrpTRESMins"]),
    (Limit::GrpTRES, &["GrpTRES"]),
    (Limit::GrpTRESRunMins, &["GrpTRESRunMins", "GrpTRESRunMin"]),
    (Limit::MaxTRESMins, &["MaxTRESMinsPerJob", "MaxTRESMins"]),
    (Limit::MaxTRES, &["MaxTRESPerJob", "MaxTRES"]),
    (Limit::MaxTRESPerNode, &["MaxTRESPerNode"]),
    (Limit::MinTRES, &["MinTRESPerJob", "MinTRES"]),
    (Limit::MaxTRESPA, &["MaxTRESPerAccount", "MaxTRESPA"]),
    (Limit::MaxTRESPU, &["MaxTRESPerUser", "MaxTRESPU"]),
    (Limit::GrpJobsAccrue, &["GrpJobsAccrue"]),
    (Limit::MaxJobsAccruePA, &["MaxJobsAccruePerAccount", "MaxJobsAccruePA"]),
    (Limit::MaxJobsAccruePU, &["MaxJobsAccruePerUser", "MaxJobsAccruePU"]),
    (Limit::MaxJobsAccrue, &["MaxJobsAccrue"]),
];

/// From before TRES, when each resource had a limit of its own.
const OLD_LIMITS: [(Limit, Tres, &[&str]); 10] = [
    (Limit::GrpTRES, Tres::Cpu, &["GrpCPUs"]),
    (Limit::GrpTRES, Tres::Node, &["GrpNodes"]),
    (Limit::GrpTRES, Tres::Mem, &["GrpMem", "GrpMemory"]),
    (Limit::GrpTRESMins, Tres::Cpu, &["GrpCPUMins"]),
    (Limit::GrpTRESRunMins, Tres::Cpu, &["GrpCPURunMins"]),
    (Limit::MaxTRES, Tres::Cpu, &["MaxCPUs", "MaxCPUsPerJob"]),
    (Limit::MaxTRES, Tres::Node, &["MaxNodes", "MaxNodesPerJob"]),
    (Limit::MaxTRESMins, Tres::Cpu, &["MaxCPUMins", "MaxCPUMinsPerJob"]),
    (Limit::MaxTRESPU, Tres::Cpu, &["MaxCPUsPU", "MaxCPUsPerUser"]),
    (Limit::MaxTRESPU, Tres::Node, &["MaxNodesPU", "MaxNodesPerUser"]),
];

/// These say nothing about scheduling.
const DESCRIPTIVE: [&str; 17] = [
    "adminlevel",
    "admin",
    "comment",
    "coordinator",
    "defaultaccount",
    "defacct",
    "defwckey",
    "defaultwckey",
    "description",
    "descr",
    "id",
    "lineage",
    "lft",
    "organization",
    "org",
    "rgt",
    "wckeys",
];

pub fn limit_name(limit: Limit) -> &'static str {
    LIMITS.iter().find(|(known, _)| *known == limit).map_or("", |(_, names)| names[0])
}

pub fn is_limit(name: &str) -> bool {
    LIMITS.iter().any(|(_, names)| is_one_of(name, names))
}

pub fn is_descriptive(name: &str) -> bool {
    DESCRIPTIVE.contains(&key(name).as_str())
}

/// A QOS list keeps its `+x` and `-x` until the tree is known.
pub fn set_association(
    association: &mut Association,
    name: &str,
    value: &str,
    notes: &mut Notes,
) -> Result<(), String> {
    match key(name).as_str() {
        "fairshare" | "share" | "shares" | "rawshares" => {
            association.shares = match is_one_of(value, &["parent", PARENT_SHARES]) {
                true => Shares::Parent,
                false => Shares::Count(number(value)?),
            };
        }
        "priority" => association.priority = optional(value, number)?,
        "qos" | "qoslevel" => association.qos = Some(names(value)),
        "defaultqos" | "defqos" => association.default_qos = Some(value.to_lowercase()),
        "rawusage" => association.raw_usage = number::<u64>(value)? as f64,
        _ => set_limit(&mut association.limits, name, value, notes)?,
    }
    Ok(())
}

pub fn set_qos(qos: &mut Qos, name: &str, value: &str, notes: &mut Notes) -> Result<(), String> {
    // A dump has bare seconds where a listing has a time string.
    let seconds = |text: &str| number(text).map(Duration).or_else(|_| text.parse::<Duration>());
    match key(name).as_str() {
        "priority" => qos.priority = number(value)?,
        "usagefactor" => qos.usage_factor = factor(value)?,
        "limitfactor" => qos.limit_factor = Some(factor(value)?).filter(|&by| by >= 0.0),
        "gracetime" => qos.grace_time = optional(value, seconds)?.unwrap_or_default().0,
        "preemptexempttime" => qos.preempt_exempt_time = optional(value, seconds)?,
        "minpriothresh" | "minpriothreshold" | "minpriothres" => {
            qos.min_prio_thresh = optional(value, number)?.unwrap_or(0);
        }
        "preempt" => qos.preempt = names(value),
        "preemptmode" => qos.preempt_mode = preempt_mode(value, notes),
        "flags" => {
            const FLAGS: [&str; 7] = [
                "DenyOnLimit",
                "NoDecay",
                "NoReserve",
                "OverPartQOS",
                "PartitionMaxNodes",
                "PartitionMinNodes",
                "PartitionTimeLimit",
            ];
            for word in list(value) {
                match FLAGS.into_iter().find(|flag| is_one_of(word, &[flag])).and_then(variant) {
                    Some(flag) => drop(qos.flags.insert(flag)),
                    None => notes.leave_out(word),
                }
            }
        }
        "maxjobs" => set_limit(&mut qos.limits, "MaxJobsPU", value, notes)?,
        "maxsubmit" | "maxsubmitjobs" => set_limit(&mut qos.limits, "MaxSubmitPU", value, notes)?,
        _ => set_limit(&mut qos.limits, name, value, notes)?,
    }
    Ok(())
}

fn set_limit(limits: &mut Limits, name: &str, text: &str, notes: &mut Notes) -> Result<(), String> {
    let key = key(name);
    let current = LIMITS.iter().find(|(_, names)| is_one_of(&key, names));
    let old = OLD_LIMITS.iter().find(|(_, _, names)| is_one_of(&key, names));
    let (limit, counts) = match (current, old) {
        _ if text == "-1" || is_descriptive(name) => return Ok(()),
        (Some(&(limit, _)), _) if limit.is_per_tres() => (limit, tres_list::read(text, notes)?),
        (_, Some((limit, tres, _))) => (*limit, tres_list::read(&format!("{tres}={text}"), notes)?),
        (Some(&(limit, _)), _) => {
            let count = match limit {
                Limit::MaxWall => optional(text, minutes)?.map(|it| (it.seconds() / MINUTE) as u64),
                _ => optional(text, number)?,
            };
            limits.extend(count.map(|count| (limit, LimitValue::Count(count))));
            return Ok(());
        }
        (None, None) => {
            notes.leave_out(name);
            return Ok(());
        }
    };
    if !counts.is_empty() {
        let value = limits.entry(limit).or_insert(LimitValue::PerTres(BTreeMap::new()));
        if let LimitValue::PerTres(all) = value {
            all.extend(counts);
        }
    }
    Ok(())
}
