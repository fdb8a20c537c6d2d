//! Partition lines, and the node groups that they cut the nodes into.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Conf, Record};
use super::nodes::{Node, count_names};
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
    let mut finder = Finder::new(conf, nodes);
    let mut read: Vec<(Partition, Vec<bool>)> = Vec::new();
    for record in &conf.partitions {
        let mut partition = read_partition(record, selection, notes)?;
        if record.shown && partition.preempt_mode == Some(cluster_mode) {
            partition.preempt_mode = None;
        }
        read.retain(|(earlier, _)| earlier.name != partition.name);
        for (earlier, _) in &mut read {
            earlier.default &= !partition.default;
        }
        read.push((partition, finder.members(record)?));
    }
    let absent = finder.absent;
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
    let stem_at = |at: usize| split_number(&nodes[at].name).0.trim_end_matches(['-', '_']);
    let (mut sharing, mut taken) = (FxHashMap::<_, usize>::default(), FxHashSet::default());
    firsts.iter().for_each(|&first| *sharing.entry(stem_at(first)).or_default() += 1);
    let ends = firsts.iter().copied().skip(1).chain([nodes.len()]);
    let group = |(&first, end): (&usize, usize)| {
        let hosts: Vec<&str> = nodes[first..end].iter().map(|node| node.name.as_str()).collect();
        // A part of a[01-04] that was called "a" would be taken for the whole.
        let stem = Some(stem_at(first)).filter(|stem| !stem.is_empty() && sharing[stem] == 1);
        let mut name = stem.unwrap_or(hosts[0]).to_owned();
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        let (count, hosts) = (hosts.len() as u32, compress(&hosts));
        NodeGroup { name, count, hosts, ..nodes[first].hardware.clone() }
    };
    firsts.iter().zip(ends).map(group).collect()
}

/// Finds the nodes that partition lines name.
struct Finder<'a> {
    nodes: &'a [Node],
    positions: FxHashMap<&'a str, usize>,
    sets: FxHashMap<&'a str, &'a Record<'a>>,
    /// Named, and not among the nodes.
    absent: BTreeSet<String>,
    named_in_all: usize,
}

impl<'a> Finder<'a> {
    fn new(conf: &'a Conf, nodes: &'a [Node]) -> Self {
        Self {
            nodes,
            positions: nodes.iter().map(|node| node.name.as_str()).zip(0..).collect(),
            sets: conf.node_sets.iter().map(|set| (set.text("nodeset"), set)).collect(),
            absent: BTreeSet::new(),
            named_in_all: 0,
        }
    }

    /// For each node, whether the partition has it.
    fn members(&mut self, partition: &Record) -> Result<Vec<bool>> {
        let mut members = vec![false; self.nodes.len()];
        let named = partition.read("nodes", expand)?.unwrap_or_default();
        count_names(&mut self.named_in_all, named.len(), partition, "partitionname")?;
        for name in &named {
            let Some(&set) = self.sets.get(name.as_str()) else {
                self.mark(name, &mut members);
                continue;
            };
            let in_set = set.read("nodes", expand)?.unwrap_or_default();
            let features: Vec<&str> = list(set.text("feature")).collect();
            let searched = in_set.len() + features.len() * self.nodes.len();
            count_names(&mut self.named_in_all, searched, partition, "partitionname")?;
            in_set.iter().for_each(|name| self.mark(name, &mut members));
            for feature in features {
                for (member, node) in members.iter_mut().zip(self.nodes) {
                    *member |= node.features.iter().any(|has| has == feature);
                }
            }
        }
        Ok(members)
    }

    fn mark(&mut self, name: &str, members: &mut [bool]) {
        match self.positions.get(name) {
            Some(&position) => members[position] = true,
            None if name.eq_ignore_ascii_case("all") => members.fill(true),
            None if name == "(null)" || self.absent.len() >= MAX_NODES => {}
            None => _ = self.absent.insert(name.to_owned()),
        }
    }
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
