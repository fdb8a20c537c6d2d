//! Node lines.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Conf, Record};
use super::settings::Selection;
use crate::formats::host_list::{expand, natural_order};
use crate::formats::notes::counted;
use crate::formats::numbers::number;
use crate::formats::values::list;
use crate::formats::{MAX_NODES, Notes, Result, tres_list};
use crate::scenario::NodeGroup;
use crate::scenario::order::sorted_by;

pub struct Node {
    pub name: String,
    /// Without a name, a count or hosts.
    pub hardware: NodeGroup,
    pub features: Vec<String>,
}

/// The nodes that take jobs, in node order. A node described twice has its later description.
pub fn read_nodes(conf: &Conf, selection: Selection, notes: &mut Notes) -> Result<Vec<Node>> {
    let mut nodes = FxHashMap::default();
    let mut out_of_service = FxHashSet::default();
    let mut described = 0;
    for record in &conf.nodes {
        record.check(&[], notes);
        let hardware = read_hardware(record, selection, notes)?;
        let features: Vec<String> = list(record.text("feature")).map(Into::into).collect();
        for name in record.read("nodename", expand)?.unwrap_or_default() {
            if takes_no_jobs(record, notes) {
                out_of_service.insert(name.clone());
            }
            let node = Node { name, hardware: hardware.clone(), features: features.clone() };
            nodes.insert(node.name.clone(), node);
            described += 1;
        }
        if nodes.len() > MAX_NODES || described > 3 * MAX_NODES {
            let cause = format!("more than {MAX_NODES} nodes, the most that can be simulated");
            return Err(record.entries["nodename"].error(&cause));
        }
    }
    let mut named_down = 0;
    for record in &conf.down_nodes {
        if record.text("state").is_empty() || takes_no_jobs(record, notes) {
            let names = record.read("downnodes", expand)?.unwrap_or_default();
            count_names(&mut named_down, names.len(), record, "downnodes")?;
            out_of_service.extend(names);
        }
    }
    let described = nodes.len();
    let in_service = nodes.into_values().filter(|node| !out_of_service.contains(&node.name));
    let nodes = sorted_by(in_service, |a, b| natural_order(&a.name, &b.name));
    if nodes.len() < described {
        let count = counted(described - nodes.len(), "node");
        notes.understand(format!("{count} configured as DOWN, DRAIN or FUTURE, and left out"));
    }
    Ok(nodes)
}

/// Adds to a running total, since a short line can name many nodes and a file can repeat it.
pub fn count_names(total: &mut usize, count: usize, record: &Record, key: &str) -> Result<()> {
    const MOST: usize = 200 * MAX_NODES;
    *total += count;
    let cause =
        || format!("these lines name more than {MOST} nodes in all, the most that can be read");
    if *total > MOST { Err(record.entries[key].error(&cause())) } else { Ok(()) }
}

fn takes_no_jobs(record: &Record, notes: &mut Notes) -> bool {
    let state = record.text("state").to_ascii_uppercase();
    let is_out = ["DOWN", "DRAIN", "FAIL"].iter().any(|word| state.contains(word));
    if is_out && record.shown {
        notes.assume("nodes that scontrol shows as down or draining are in service");
    }
    state.contains("FUTURE") || (is_out && !record.shown)
}

fn read_hardware(record: &Record, selection: Selection, notes: &mut Notes) -> Result<NodeGroup> {
    let count = |key: &str| record.read(key, number::<u32>);
    let threads = count("threadspercore")?.unwrap_or(1).max(1);
    let on_boards =
        count("boards")?.unwrap_or(1).saturating_mul(count("socketsperboard")?.unwrap_or(1));
    let sockets = count("sockets")?.unwrap_or(on_boards);
    let cores = sockets.saturating_mul(count("corespersocket")?.unwrap_or(1));
    let cpus = count("cpus")?.unwrap_or(cores.saturating_mul(threads));
    // `CPUs=` may count cores, and then a CPU is a whole core already.
    let cpus_per_core = if cpus != cores && cpus.is_multiple_of(threads) { threads } else { 1 };
    let listed = record.read("cpuspeclist", |text| expand(&format!("[{text}]")))?;
    let kept_back = listed.map_or(0, |cpus| cpus.len() as u32);
    let kept_back =
        kept_back.max(count("corespeccount")?.unwrap_or(0).saturating_mul(cpus_per_core));
    let memory = count("realmemory")?.unwrap_or(1);
    let mut gpus = record
        .read("gres", |text| tres_list::read_gres(text.trim_start_matches("(null)"), notes))?
        .unwrap_or_default();
    gpus.retain(|&(_, count)| count > 0);
    if gpus.iter().any(|(gpu_type, _)| *gpu_type != gpus[0].0) {
        notes.leave_out("Gres with several types");
    }
    let most_numerous = gpus.iter().rev().max_by_key(|(_, count)| count);
    Ok(NodeGroup {
        cpus: cpus.saturating_sub(kept_back),
        cpus_per_core: if selection.by_thread { 1 } else { cpus_per_core },
        memory_mib: memory.saturating_sub(count("memspeclimit")?.unwrap_or(0)).max(1),
        gpus: gpus.iter().fold(0, |sum, (_, count)| count.saturating_add(sum)),
        gpu_type: most_numerous.map(|(gpu_type, _)| gpu_type.clone()).unwrap_or_default(),
        weight: count("weight")?.unwrap_or(1),
        ..NodeGroup::default()
    })
}
