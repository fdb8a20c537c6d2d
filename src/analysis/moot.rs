//! Why a change may do less than it seems to, so that "nothing changes" is not read as "harmless".

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::list;
use crate::scenario::{Defaults, Limit, LimitValue, NodeGroup, Scenario, Tres};

/// One sentence for each cause.
pub fn moot_changes(before: &Scenario, after: &Scenario) -> Vec<String> {
    let mut sentences = overridden_defaults(before, after);
    sentences.extend(unusable_nodes(before, after));
    let shaping = |it: &Scenario| (it.demand.size_bias, it.demand.user_skew);
    if after.trace.is_some() && shaping(before) != shaping(after) {
        sentences.push("SizeBias and UserSkew shape invented jobs, not those of a trace.".into());
    }
    let old: FxHashMap<_, _> = all_limits(before).collect();
    let changed: Vec<_> =
        all_limits(after).filter(|(key, value)| old.get(key) != Some(value)).collect();
    let has_typed = |(_, value): &(Key, &LimitValue)| match value {
        LimitValue::PerTres(counts) => counts.keys().any(|tres| matches!(tres, Tres::GpuType(_))),
        LimitValue::Count(_) => false,
    };
    if !changed.is_empty() && !after.scheduling.enforces_limits() {
        sentences.push("No limit binds until AccountingStorageEnforce has limits.".into());
    } else if after.sole_gpu_type().is_none() && changed.iter().any(has_typed) {
        sentences
            .push("A changed limit also caps single types of GPU, and those caps bind too.".into());
    }
    sentences
}

/// New groups of nodes on which no job could run.
fn unusable_nodes(before: &Scenario, after: &Scenario) -> Vec<String> {
    let old: FxHashSet<_> = before.nodes.iter().map(|group| &group.name).collect();
    let has_memory = |group: &NodeGroup| group.memory_mib > NodeGroup::default().memory_mib;
    let needs_memory = after.scheduling.consumable_memory && after.nodes.iter().any(has_memory);
    let has_all = after.partitions.iter().any(|partition| partition.nodes.is_none());
    let listed: FxHashSet<_> = after.partitions.iter().flat_map(|it| &it.nodes).flatten().collect();
    let cause = |group: &NodeGroup| match &group.name {
        name if !has_all && !listed.contains(name) => {
            Some(format!("No partition has the nodes {name}."))
        }
        name => (needs_memory && !has_memory(group)).then(|| {
            format!(
                "The nodes {name} have no memory_mib, so jobs that need memory cannot use them."
            )
        }),
    };
    after
        .nodes
        .iter()
        .filter(|group| !old.contains(&group.name))
        .filter_map(cause)
        .take(3)
        .collect()
}

/// The changed defaults of the cluster that a partition does not follow.
pub fn overridden_defaults(before: &Scenario, after: &Scenario) -> Vec<String> {
    fn overridden<T: PartialEq>(
        [before, after]: [&Scenario; 2],
        name: &str,
        of: fn(&Defaults) -> Option<T>,
    ) -> Option<String> {
        let own = after.partitions.iter().filter(|partition| of(&partition.defaults).is_some());
        let own: Vec<_> = own.map(|partition| partition.name.clone()).collect();
        (!own.is_empty() && of(&before.defaults) != of(&after.defaults)).then(|| {
            format!("A partition's own {name} comes first, as in {}.", list(&own, "partition"))
        })
    }
    let both = [before, after];
    let all = [
        overridden(both, "DefCpuPerGPU", |it| it.cpus_per_gpu),
        overridden(both, "DefMemPerGPU", |it| it.memory_per_gpu_mib),
        overridden(both, "default memory", |it| it.memory),
        overridden(both, "MaxMemPerCPU", |it| it.max_memory_per_cpu_mib),
    ];
    all.into_iter().flatten().collect()
}

/// The account, if it is not a QOS's; the user or the QOS; and which limit.
type Key<'a> = (&'a str, &'a str, Limit);

fn all_limits(scenario: &Scenario) -> impl Iterator<Item = (Key<'_>, &LimitValue)> {
    let of_accounts = scenario.accounts.iter().flat_map(|account| {
        let users = account.users.iter().map(|user| (&*user.name, &user.association));
        let all = users.chain([("", &account.association)]);
        all.map(|(user, association)| (&*account.name, user, &association.limits))
    });
    let all = scenario.qos.iter().map(|qos| ("", &*qos.name, &qos.limits)).chain(of_accounts);
    all.flat_map(|(account, name, limits)| {
        limits.iter().map(move |(limit, value)| ((account, name, *limit), value))
    })
}
