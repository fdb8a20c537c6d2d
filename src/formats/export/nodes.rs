//! The node lines of `slurm.conf` that differ.

use rustc_hash::FxHashMap;

use super::conf::{add_line, plain};
use super::{Settings, changed, text};
use crate::formats::Result;
use crate::formats::host_list::{compress, names_by_group, natural_order};
use crate::scenario::NodeGroup;
use crate::scenario::order::sorted_by;

const FOR_NEW_NODES: [&str; 3] = [
    "# New nodes need gres.conf for their GPUs, and slurmctld restarted",
    "# One that is listed as DOWN, DRAIN or FUTURE needs only its State changed",
    "# CPUs and RealMemory are what jobs may use: copy the rest from a like node's line",
];

/// Each group with its host names.
pub type Nodes<'a> = [(&'a NodeGroup, Vec<String>)];

/// A name that was made up for a group's node stays with that group, however the others grow.
pub fn names_kept_from(before: &Nodes, groups: &[NodeGroup]) -> Vec<Vec<String>> {
    let old: FxHashMap<_, _> =
        before.iter().map(|(it, names)| ((&it.name, &it.hosts), names)).collect();
    let pinned = |group: &NodeGroup| match old.get(&(&group.name, &group.hosts)) {
        Some(names) => NodeGroup { hosts: compress(names), ..group.clone() },
        None => group.clone(),
    };
    names_by_group(&groups.iter().map(pinned).collect::<Vec<_>>())
}

pub fn add_nodes(before: &Nodes, after: &Nodes, lines: &mut Vec<String>) -> Result<()> {
    let named = before.iter().flat_map(|(group, names)| names.iter().map(|name| (name, *group)));
    let mut old: FxHashMap<&String, &NodeGroup> = named.collect();
    for (group, names) in after {
        let nodes: Vec<_> = names.iter().map(|name| (old.remove(name), name)).collect();
        for alike in nodes.chunk_by(|a, b| a.0 == b.0) {
            let hosts = compress(&alike.iter().map(|(_, name)| name).collect::<Vec<_>>());
            let was = alike[0].0;
            let settings =
                changed(&node_settings(was.unwrap_or(&NodeGroup::default())), node_settings(group));
            if was.is_none() {
                lines.extend(FOR_NEW_NODES.map(String::from));
            } else if !settings.is_empty() {
                lines.push("# If these nodes share a line with others, split it first".into());
                let has_gres = settings.iter().any(|(key, _)| *key == "Gres");
                lines.extend(has_gres.then(|| "# Change gres.conf to match".into()));
            }
            add_line(("NodeName", &hosts), was.is_none(), &settings, lines)?;
        }
    }
    if !old.is_empty() {
        let hosts = compress(&sorted_by(old.keys(), |one, other| natural_order(one, other)));
        lines.push(format!("# Remove the nodes {}", plain(&hosts)?));
    }
    Ok(())
}

fn node_settings(group: &NodeGroup) -> Settings {
    let colon = if group.gpu_type.is_empty() { "" } else { ":" };
    vec![
        ("CPUs", group.cpus.to_string()),
        ("ThreadsPerCore", group.cpus_per_core.to_string()),
        ("RealMemory", group.memory_mib.to_string()),
        (
            "Gres",
            text((group.gpus > 0).then(|| format!("gpu:{}{colon}{}", group.gpu_type, group.gpus))),
        ),
        ("Weight", group.weight.to_string()),
    ]
}
