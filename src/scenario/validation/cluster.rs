//! Checks nodes and partitions.

use super::{Names, Problems};
use crate::scenario::{Defaults, Scenario};

pub(super) fn check(scenario: &Scenario, problems: &mut Problems) {
    problems.require(!scenario.nodes.is_empty(), "nodes", "the cluster has no nodes");
    problems.unique_names("nodes", scenario.nodes.iter().map(|group| &group.name));
    for group in &scenario.nodes {
        let name = &group.name;
        let most = group.cpus.max(1).into();
        let per_core = group.cpus_per_core.into();
        problems.within(format_args!("nodes.{name}.cpus_per_core"), per_core, 1.0, most);
        let is_lower = group.gpu_type == group.gpu_type.to_ascii_lowercase();
        problems.require(is_lower, format_args!("nodes.{name}.gpu_type"), "must be in lower case");
    }
    for (tres, weight) in &scenario.priority.weight_tres {
        problems.within(format_args!("PriorityWeightTRES.{tres}"), *weight, -1e12, 1e12);
    }
    check_defaults("defaults", &scenario.defaults, problems);
    check_partitions(scenario, problems);
}

fn check_partitions(scenario: &Scenario, problems: &mut Problems) {
    let partitions = &scenario.partitions;
    problems.require(!partitions.is_empty(), "partitions", "the cluster has no partitions");
    problems.unique_names("partitions", partitions.iter().map(|partition| &partition.name));
    let defaults = partitions.iter().filter(|partition| partition.default).count();
    problems.require(defaults <= 1, "partitions", "only one partition can be the default");
    let (groups, qos) = (Names::node_groups(scenario), Names::qos(scenario));
    // As in Slurm, the lists of who is allowed or denied may name what does not exist.
    for partition in partitions {
        let path = format!("partitions.{}", partition.name);
        problems.known(format_args!("{path}.Nodes"), partition.nodes.iter().flatten(), &groups);
        problems.known(format_args!("{path}.QOS"), &partition.qos, &qos);
        let is_finite = partition.billing_weights.values().all(|weight| weight.abs() <= 1e12);
        let field = format_args!("{path}.TRESBillingWeights");
        problems.require(is_finite, field, "a weight is not a number, or is too large");
        check_defaults(&format!("{path}.defaults"), &partition.defaults, problems);
    }
}

fn check_defaults(path: &str, defaults: &Defaults, problems: &mut Problems) {
    let field = format_args!("{path}.MaxMemPerCPU");
    problems.require(defaults.max_memory_per_cpu_mib != Some(0), field, "must be above 0");
    let cpus = defaults.cpus_per_gpu.unwrap_or(0).into();
    problems.within(format_args!("{path}.DefCpuPerGPU"), cpus, 0.0, 65_535.0);
}
