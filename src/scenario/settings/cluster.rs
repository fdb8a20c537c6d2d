//! The settings of partitions and nodes.

use super::{Scope, Setting, Stored, billed_tres, setting};
use crate::scenario::Group::{Billing, Nodes, Partitions};
use crate::scenario::Place::{NodeLine, PartitionLine};
use crate::scenario::{MAX_NODES, Scenario, Tres, Unit, Value};

pub const SETTINGS: &[Setting] = &[
    of_partition(setting(
        Partitions,
        "MaxTime",
        "{} time limit",
        field!(|s, i| s.partitions[i].max_time),
    ))
    .unit(Unit::Hours)
    .slider(1.0, 336.0, 1.0)
    .or("none")
    .help("The longest time limit that a job may ask for here."),
    of_partition(setting(
        Partitions,
        "MaxNodes",
        "{} nodes per job",
        field!(|s, i| s.partitions[i].max_nodes),
    ))
    .unit(Unit::Count("nodes"))
    .slider(1.0, 64.0, 1.0)
    .or("none")
    .help("The most nodes that one job may ask for here."),
    of_partition(setting(
        Partitions,
        "PriorityTier",
        "{} priority tier",
        field!(|s, i| s.partitions[i].priority_tier),
    ))
    .slider(0.0, 10.0, 1.0)
    .help("Jobs in a higher tier go first, whatever their priority."),
    of_partition(setting(
        Partitions,
        "PriorityJobFactor",
        "{} job factor",
        field!(|s, i| s.partitions[i].priority_job_factor),
    ))
    .help("An advantage for its jobs, which counts through the partition weight."),
    setting(
        Billing,
        "TRESBillingWeights",
        "Billing weight ({})",
        (billing_weight, set_billing_weight),
    )
    .each(Scope::Billing)
    .unit(Unit::Real(""))
    .slider(0.0, 50.0, 0.05)
    .range(-1e12, 1e12)
    .or("none")
    .slurm(PartitionLine)
    .help(
        "The charge for one CPU, GiB of memory, node or GPU. With no weights, jobs pay for CPUs.",
    ),
    setting(Nodes, "Nodes", "{} nodes", field!(|s, i| s.nodes[i].count))
        .each(Scope::NodeGroup)
        .unit(Unit::Count("nodes"))
        .slider(1.0, 64.0, 1.0)
        .range(1.0, MAX_NODES as f64)
        .slurm_as(NodeLine, "NodeName")
        .help("How many of these nodes there are. More nodes bring no more demand."),
    setting(Nodes, "Gres", "{} GPUs per node", field!(|s, i| s.nodes[i].gpus))
        .each(Scope::NodeGroup)
        .unit(Unit::Count("GPUs"))
        .slider(0.0, 16.0, 1.0)
        .range(0.0, 1024.0)
        .slurm(NodeLine)
        .help("The GPUs in each node."),
    setting(Nodes, "CPUs", "{} CPUs per node", field!(|s, i| s.nodes[i].cpus))
        .each(Scope::NodeGroup)
        .unit(Unit::Count("CPUs"))
        .slider(2.0, 256.0, 2.0)
        .range(1.0, 65_535.0)
        .slurm(NodeLine)
        .help("The CPUs in each node."),
    setting(Nodes, "RealMemory", "{} memory per node", field!(|s, i| s.nodes[i].memory_mib))
        .each(Scope::NodeGroup)
        .unit(Unit::Count("MiB"))
        .slider(16_384.0, 4_194_304.0, 16_384.0)
        .range(1.0, super::MOST)
        .slurm(NodeLine)
        .help("The memory that jobs may use in each node."),
];

const fn of_partition(setting: Setting) -> Setting {
    setting.each(Scope::Partition).slurm(PartitionLine)
}

/// The partition, the resource, and how many of the stored unit a typed weight is for.
fn billed(scenario: &Scenario, index: usize) -> (usize, Tres, f64) {
    let all = billed_tres(scenario);
    let tres = all[index % all.len()].clone();
    let scale = if tres == Tres::Mem { 1024.0 } else { 1.0 };
    (index / all.len(), tres, scale)
}

fn billing_weight(scenario: &Scenario, index: usize) -> Value {
    let (partition, tres, scale) = billed(scenario, index);
    let weights = &scenario.partitions[partition].billing_weights;
    weights.get(&tres).map(|weight| weight * scale).to_value()
}

fn set_billing_weight(scenario: &mut Scenario, index: usize, value: Value) {
    let (partition, tres, scale) = billed(scenario, index);
    let weights = &mut scenario.partitions[partition].billing_weights;
    match value.number() {
        Some(weight) => weights.insert(tres, weight / scale),
        None => weights.remove(&tres),
    };
}
