//! Partition lines, and the node groups that they cut the nodes into.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Conf, Record};
use super::nodes::Node;
use super::settings::{Selection, read_defaults, weights};
use crate::formats::host_list::{compress, expand, split_number};
use crate::formats::notes::{counted, listed};
use crate::formats::numbers::number;
use crate::formats::values::{
    is_one_of, is_unset, list, minutes, names, optional, preempt_mode, yes_or_no,
};
use crate::formats::{MAX_NODES, MAX_PARTITIONS, Notes, Result};
use crate::scenario::{NodeGroup, Partition, PreemptMode};

/// A partition described twice has its later description.
pub fn read_partitions(
    conf: &Conf,
    nodes: &[Node],
    selection: Selection,
    cluster_mode: PreemptMode,
    notes: &mut Notes,
) -> Result<(Vec<NodeGroup>, Vec<Partition>)> {
    if let Some(record) = conf.partitions.get(2 * MAX_PARTITIONS) {
        let cause =
            format!("more than {MAX_PARTITIONS} partitions, the most that can be simulated");
        return Err(record.entries["partitionname"].error(&cause));
    }
    let positions: FxHashMap<&str, usize> =
        nodes.iter().enumerate().map(|(position, node)| (node.name.as_str(), position)).collect();
    let mut read: Vec<(Partition, Vec<bool>)> = Vec::new();
    let mut absent = BTreeSet::new();
    for record in &conf.partitions {
        let mut partition = read_partition(record, selection, notes)?;
        if record.shown && partition.preempt_mode == Some(cluster_mode) {
            partition.preempt_mode = None;
        }
        read.retain(|(earlier, _)| earlier.name != partition.name);
        for (earlier, _) in &mut read {
            earlier.default &= !partition.default;
        }
        read.push((partition, members(record, conf, nodes, &positions, &mut absent)?));
    }
    if !absent.is_empty() && !nodes.is_empty() {
        let count = counted(absent.len(), "node");
        notes.assume(format!(
            "partitions go without {count} with no NodeName line in service: {}",
            listed(absent)
        ));
    }
    let firsts: Vec<usize> = (0..nodes.len())
        .filter(|&at| {
            at == 0
                || nodes[at].hardware != nodes[at - 1].hardware
                || read.iter().any(|(_, members)| members[at] != members[at - 1])
        })
        .collect();
    let groups = groups(nodes, &firsts);
    let partitions = read.into_iter().map(|(partition, members)| {
        let inside = groups.iter().zip(&firsts).filter(|&(_, &first)| members[first]);
        let inside: Vec<String> = inside.map(|(group, _)| group.name.clone()).collect();
        Partition { nodes: (inside.len() < groups.len()).then_some(inside), ..partition }
    });
    let partitions = partitions.collect();
    Ok((groups, partitions))
}

fn groups(nodes: &[Node], firsts: &[usize]) -> Vec<NodeGroup> {
    let mut taken = FxHashSet::default();
    let ends = firsts.iter().copied().skip(1).chain([nodes.len()]);
    let group = |(&first, end): (&usize, usize)| {
        let hosts: Vec<&str> = nodes[first..end].iter().map(|node| node.name.as_str()).collect();
        let stem = split_number(hosts[0]).0.trim_end_matches(['-', '_']);
        let mut name =
            if stem.is_empty() || taken.contains(stem) { hosts[0] } else { stem }.to_owned();
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        let (count, hosts) = (hosts.len() as u32, compress(&hosts));
        NodeGroup { name, count, hosts, ..nodes[first].hardware.clone() }
    };
    firsts.iter().zip(ends).map(group).collect()
}

/// For each node, whether the partition has it.
fn members(
    record: &Record,
    conf: &Conf,
    nodes: &[Node],
    positions: &FxHashMap<&str, usize>,
    absent: &mut BTreeSet<String>,
) -> Result<Vec<bool>> {
    let mut members = vec![false; nodes.len()];
    let mut named = record.read("nodes", expand)?.unwrap_or_default();
    named.retain(|name| name != "(null)");
    for set in &conf.node_sets {
        if !named.iter().any(|name| name == set.text("nodeset")) {
            continue;
        }
        named.extend(set.read("nodes", expand)?.unwrap_or_default());
        for (member, node) in members.iter_mut().zip(nodes) {
            *member |=
                list(set.text("feature")).any(|it| node.features.iter().any(|has| has == it));
        }
    }
    for name in &named {
        match positions.get(name.as_str()) {
            Some(&position) => members[position] = true,
            None if name.eq_ignore_ascii_case("all") => members.fill(true),
            None if conf.node_sets.iter().any(|set| set.text("nodeset") == name) => {}
            None if absent.len() < MAX_NODES => _ = absent.insert(name.clone()),
            None => {}
        }
    }
    Ok(members)
}

fn read_partition(record: &Record, selection: Selection, notes: &mut Notes) -> Result<Partition> {
    record.check(&["oversubscribe", "priority"], notes);
    let sharing = record.text("oversubscribe").to_ascii_uppercase();
    if sharing.starts_with("YES") || (sharing.starts_with("FORCE") && sharing != "FORCE:1") {
        notes.leave_out("OverSubscribe");
    }
    let access = |key: &str| {
        let text = record.text(key);
        if is_one_of(text, &["all"]) { Vec::new() } else { names(text) }
    };
    let mut partition = Partition {
        name: record.text("partitionname").to_owned(),
        down: is_one_of(record.text("state"), &["down", "inactive", "drain"]),
        qos: Some(record.text("qos").to_lowercase()).filter(|qos| !is_unset(qos)),
        allow_accounts: access("allowaccounts"),
        deny_accounts: access("denyaccounts"),
        allow_qos: access("allowqos"),
        deny_qos: access("denyqos"),
        exclusive: selection.whole_nodes
            || sharing == "EXCLUSIVE"
            || is_one_of(record.text("exclusive"), &["node"]),
        preempt_mode: preempt_mode(record.text("preemptmode"), notes),
        defaults: read_defaults(record)?,
        ..Partition::default()
    };
    record.set(&mut partition.default, "default", yes_or_no)?;
    record.set(&mut partition.max_time, "maxtime", |text| optional(text, minutes))?;
    record.set(&mut partition.default_time, "defaulttime", |text| optional(text, minutes))?;
    record.set(&mut partition.min_nodes, "minnodes", number)?;
    record.set(&mut partition.max_nodes, "maxnodes", |text| optional(text, number))?;
    for key in ["priority", "prioritytier"] {
        record.set(&mut partition.priority_tier, key, number)?;
    }
    for key in ["priority", "priorityjobfactor"] {
        record.set(&mut partition.priority_job_factor, key, number)?;
    }
    record.set(&mut partition.grace_time, "gracetime", number)?;
    record.set(&mut partition.lln, "lln", yes_or_no)?;
    record
        .set(&mut partition.billing_weights, "tresbillingweights", |text| weights(text, notes))?;
    partition.lln |= selection.least_loaded;
    Ok(partition)
}
