//! The partition lines of `slurm.conf` that differ.

use super::conf::{add_line, default_settings, plain, weights, yes_or_no};
use super::nodes::Nodes;
use super::{Settings, changed, joined, text, word};
use crate::formats::host_list::compress;
use crate::formats::{Error, Result};
use crate::scenario::{Partition, Scenario};

/// Slurm's limit on PriorityTier and PriorityJobFactor.
const PRIORITY_MAX: u32 = 65_533;

type Flag = fn(&Partition) -> bool;

/// What every partition has may come from one setting of the cluster. These lines turn that off.
const CLUSTER_WIDE: [(&str, Flag, &[&str]); 2] = [
    (
        "OverSubscribe",
        |it| it.exclusive,
        &[
            "# Leaving select/linear needs a drained cluster and a restart",
            "SelectType=select/cons_tres",
        ],
    ),
    ("LLN", |it| it.lln, &["# Take any CR_LLN out of SelectTypeParameters"]),
];

pub fn add_partitions(
    (before, old_nodes): (&Scenario, &Nodes),
    (after, nodes): (&Scenario, &Nodes),
    lines: &mut Vec<String>,
) -> Result<()> {
    let mut restated = Vec::new();
    for (key, flag, turn_off) in CLUSTER_WIDE {
        if before.partitions.iter().all(flag) && !after.partitions.iter().all(flag) {
            lines.extend(turn_off.iter().copied().map(String::from));
            restated.push(key);
        }
    }
    // A partition that has every node may list them, and then gains none by itself.
    let names_all = old_nodes.iter().flat_map(|it| &it.1).ne(nodes.iter().flat_map(|it| &it.1));
    let blank = Partition { nodes: Some(Vec::new()), ..Partition::default() };
    for partition in &after.partitions {
        if partition.priority_tier.max(partition.priority_job_factor) > PRIORITY_MAX {
            return Err(Error::new(format!(
                "Slurm takes no PriorityTier or PriorityJobFactor above {PRIORITY_MAX}, as in {}",
                plain(&partition.name)?
            )));
        }
        let old = before.partitions.iter().find(|old| old.name == partition.name);
        let mut old_settings = partition_settings(old.unwrap_or(&blank), old_nodes, names_all);
        old_settings.iter_mut().filter(|it| restated.contains(&it.0)).for_each(|it| it.1.clear());
        let settings = changed(&old_settings, partition_settings(partition, nodes, names_all));
        add_line(("PartitionName", &partition.name), old.is_none(), &settings, lines)?;
    }
    for old in &before.partitions {
        if after.partitions.iter().all(|partition| partition.name != old.name) {
            lines.push(format!("# Remove the line PartitionName={}", plain(&old.name)?));
        }
    }
    Ok(())
}

fn partition_settings(partition: &Partition, nodes: &Nodes, names_all: bool) -> Settings {
    let names = partition.nodes.as_ref();
    let groups = nodes.iter().filter(|(group, _)| names.is_none_or(|it| it.contains(&group.name)));
    let nodes = match names.is_some() || names_all {
        true => compress(&groups.flat_map(|(_, hosts)| hosts).collect::<Vec<_>>()),
        false => "ALL".to_owned(),
    };
    let mut settings = vec![
        ("Nodes", nodes),
        ("Default", yes_or_no(partition.default)),
        ("State", if partition.down { "DOWN" } else { "UP" }.to_owned()),
        ("MaxTime", partition.max_time.map_or("UNLIMITED".to_owned(), String::from)),
        ("DefaultTime", text(partition.default_time)),
        ("MinNodes", partition.min_nodes.to_string()),
        ("MaxNodes", text(partition.max_nodes)),
        ("PriorityTier", partition.priority_tier.to_string()),
        ("PriorityJobFactor", partition.priority_job_factor.to_string()),
        ("QOS", text(partition.qos.as_ref())),
        ("AllowAccounts", joined(&partition.allow_accounts)),
        ("DenyAccounts", joined(&partition.deny_accounts)),
        ("AllowQos", joined(&partition.allow_qos)),
        ("DenyQos", joined(&partition.deny_qos)),
        ("TRESBillingWeights", weights(&partition.billing_weights)),
        ("OverSubscribe", if partition.exclusive { "EXCLUSIVE" } else { "NO" }.to_owned()),
        ("LLN", yes_or_no(partition.lln)),
        ("PreemptMode", text(partition.preempt_mode.map(word))),
        ("GraceTime", partition.grace_time.to_string()),
    ];
    settings.extend(default_settings(partition.defaults));
    settings
}
