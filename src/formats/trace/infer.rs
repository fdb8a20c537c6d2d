//! A cluster and a policy for a trace that comes alone.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::store::{NEVER, Row, Shape, State, Trace};
use crate::formats::notes::counted;
use crate::formats::values::list;
use crate::formats::{Error, MAX_NODES, Notes, Result};
use crate::scenario::{MAX_GPU_TYPES, NodeGroup, Partition, Scenario};

/// On each node, where the trace does not count nodes.
const GPUS_PER_NODE: u32 = 8;
const CPUS_PER_NODE: u32 = 64;

/// Gives the scenario the smallest cluster that explains the trace. It has the trace's partitions,
/// each over all the nodes.
pub fn infer_cluster(trace: &Trace, scenario: &mut Scenario, notes: &mut Notes) -> Result<()> {
    let types = trace.shapes.iter().filter_map(|shape| shape.size().gpu_types.first());
    if types.map(|&(name, _)| trace.name(name)).collect::<FxHashSet<_>>().len() > MAX_GPU_TYPES {
        let cause = format!(
            "these jobs name more than {MAX_GPU_TYPES} types of GPU, the most that can be simulated"
        );
        return Err(Error::new(cause).in_file(&trace.file));
    }
    scenario.nodes = match trace.processors {
        Some(stated) => nodes_for_processors(trace, stated, notes),
        None => nodes_for_jobs(trace, notes),
    };
    if scenario.nodes.iter().map(|group| u64::from(group.count)).sum::<u64>() > MAX_NODES as u64 {
        let cause =
            format!("these jobs need more than {MAX_NODES} nodes, the most that can be simulated");
        return Err(Error::new(cause).in_file(&trace.file));
    }
    scenario.scheduling.consumable_memory = false;
    if scenario.partitions.is_empty() {
        let names = trace.shapes.iter().flat_map(|shape| list(trace.name(shape.partitions)));
        let partition = |name: &str| Partition { name: name.to_owned(), ..Partition::default() };
        scenario.partitions = names.collect::<BTreeSet<_>>().into_iter().map(partition).collect();
    }
    Ok(())
}

fn nodes_for_processors(trace: &Trace, stated: u32, notes: &mut Notes) -> Vec<NodeGroup> {
    let processors = match stated {
        0 => peak(trace, &|shape| shape.size().cpus)
            .max(1)
            .div_ceil(GPUS_PER_NODE)
            .saturating_mul(GPUS_PER_NODE),
        stated => stated,
    };
    let origin =
        if stated == 0 { "the most in use at once, for want of MaxProcs" } else { "MaxProcs" };
    notes.assume(format!(
        "a processor is a GPU, and there are {processors} ({origin}) in nodes of {GPUS_PER_NODE}; a larger job takes whole nodes"
    ));
    let group = |name: &str, count, gpus| NodeGroup {
        name: name.to_owned(),
        count,
        cpus: gpus,
        gpus,
        ..NodeGroup::default()
    };
    let (whole, rest) = (processors / GPUS_PER_NODE, processors % GPUS_PER_NODE);
    let groups = [group("node", whole, GPUS_PER_NODE), group("rest", rest.min(1), rest)];
    groups.into_iter().filter(|group| group.count > 0).collect()
}

/// A group for each GPU type and one for jobs with no GPU.
fn nodes_for_jobs(trace: &Trace, notes: &mut Notes) -> Vec<NodeGroup> {
    let mut groups: BTreeMap<Option<&str>, NodeGroup> = BTreeMap::new();
    let any_type = trace.shapes.iter().find_map(|shape| shape.size().gpu_types.first());
    // A job that is still waiting may name no type.
    let kind = |shape: &Shape| {
        let size = shape.size();
        let named = size.gpu_types.first().or(any_type.filter(|_| !shape.allocated.is_known()));
        (size.gpus > 0).then(|| named.map_or("", |(name, _)| trace.name(*name)))
    };
    let nodes_of = |shape: &Shape| {
        let size = shape.size();
        let by_size = if size.gpus > 0 {
            size.gpus.div_ceil(GPUS_PER_NODE)
        } else {
            size.cpus.div_ceil(CPUS_PER_NODE)
        };
        match size.nodes {
            0 => by_size.max(1),
            nodes if shape.allocated.is_known() => nodes,
            nodes => nodes.max(by_size),
        }
    };
    for shape in &trace.shapes {
        let (size, nodes, kind) = (shape.size(), nodes_of(shape), kind(shape));
        let group = groups.entry(kind).or_default();
        group.count = group.count.max(nodes);
        group.gpus = group.gpus.max(size.gpus.div_ceil(nodes));
        group.cpus = group.cpus.max(size.cpus.div_ceil(nodes)).max(group.gpus);
        // A cluster that does not hand out memory records only what was asked for.
        let memory = size.memory_mib.max(shape.requested.memory_mib).div_ceil(nodes.into());
        group.memory_mib = group.memory_mib.max(u32::try_from(memory).unwrap_or(u32::MAX));
    }
    for (&of, group) in &mut groups {
        let used = |amount: fn(&Shape) -> u32| {
            peak(trace, &|shape| if kind(shape) == of { amount(shape) } else { 0 })
        };
        let (gpus, cpus) = (used(|shape| shape.size().gpus), used(|shape| shape.size().cpus));
        match of {
            Some(gpu_type) => {
                group.name = if gpu_type.is_empty() { "gpu" } else { gpu_type }.to_owned();
                group.gpu_type = gpu_type.to_owned();
                group.count = group.count.max(gpus.div_ceil(group.gpus));
                group.cpus = group.cpus.max(cpus.div_ceil(group.count));
            }
            None => {
                group.name = "cpu".to_owned();
                group.count = group.count.max(cpus.div_ceil(group.cpus));
            }
        }
        // Jobs with no GPU go to their own nodes first.
        group.weight += u32::from(of.is_some());
    }
    let nodes = counted(groups.values().map(|group| group.count as usize).sum(), "node");
    let basis =
        if trace.has_starts() { "were running at once" } else { "would run at once with no waits" };
    notes.assume(format!(
        "the cluster has {nodes}: just enough for the most that {basis}. Give slurm.conf for its real capacity and limits"
    ));
    groups.into_values().collect()
}

/// The most in use at once, and no less than any one job needs.
fn peak(trace: &Trace, amount: &dyn Fn(&Shape) -> u32) -> u32 {
    let amounts: Vec<u32> = trace.shapes.iter().map(amount).collect();
    let mut changes: Vec<(u32, i32)> = Vec::new();
    let has_run = |row: &&Row| matches!(row.state, State::Ended(_) | State::Running);
    for row in trace.rows.iter().filter(has_run) {
        let start = if row.start == NEVER { row.eligible } else { row.start };
        if let Ok(held @ 1..) = i32::try_from(amounts[row.shape as usize]) {
            changes.extend([(start, held), (start.saturating_add(row.elapsed), -held)]);
        }
    }
    changes.sort_unstable();
    let in_use = changes.iter().scan(0, |in_use, &(_, change)| {
        *in_use += i64::from(change);
        Some(*in_use)
    });
    let most = u32::try_from(in_use.max().unwrap_or(0)).unwrap_or(u32::MAX);
    amounts.into_iter().fold(most, u32::max)
}
