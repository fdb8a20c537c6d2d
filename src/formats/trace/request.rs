//! Works out what a job asked for from what the trace shows.
//!
//! The request has to give back both ReqTRES, which priority uses, and AllocTRES under the defaults
//! of the time. It leans on a default wherever that explains the allocation, so that a what-if on
//! the default reaches the job.

use rustc_hash::{FxHashMap, FxHashSet};

use super::store::{Shape, Size, Trace};
use super::submit_line::Options;
use crate::formats::host_list::{expand, node_names};
use crate::formats::values::list;
use crate::scenario::order::sorted_by;
use crate::scenario::{Defaults, Memory, NodeGroup, Partition, Scenario};
use crate::workload::{Cpus, Gpus, Request};

pub struct Requests<'a> {
    trace: &'a Trace,
    scenario: &'a Scenario,
    /// With their positions; empty unless a job names nodes.
    node_names: FxHashMap<String, u32>,
    /// By partition.
    groups: FxHashMap<&'a str, Vec<&'a NodeGroup>>,
}

/// Where a job ran: its partition's nodes, and the defaults of the time.
struct Setting<'a> {
    groups: Vec<&'a NodeGroup>,
    defaults: Defaults,
    whole_nodes: bool,
}

impl<'a> Requests<'a> {
    pub fn new(trace: &'a Trace, scenario: &'a Scenario) -> Self {
        let is_needed = trace.shapes.iter().any(|shape| shape.options.node_list.is_some());
        let names = if is_needed { node_names(scenario) } else { Vec::new() };
        let node_names = names.into_iter().zip(0..).collect();
        let groups = scenario.partitions.iter().map(|partition| {
            let names: Option<FxHashSet<&String>> =
                partition.nodes.as_ref().map(|it| it.iter().collect());
            let has = |group: &&NodeGroup| names.as_ref().is_none_or(|it| it.contains(&group.name));
            (partition.name.as_str(), scenario.nodes.iter().filter(has).collect())
        });
        Self { trace, scenario, node_names, groups: groups.collect() }
    }

    /// A partition, QOS, GPU type or node that the scenario lacks is not asked for.
    pub fn of(&self, shape: &Shape) -> Request {
        let (trace, scenario, options) = (self.trace, self.scenario, &shape.options);
        let named = |name: &str| scenario.partitions.iter().find(|it| it.name == name);
        let mut names: Vec<&str> = list(trace.name(shape.partitions)).collect();
        // Unless the site sent it elsewhere, it could also have run in the others that it named.
        let asked_for = || list(options.partitions.map_or("", |names| trace.name(names)));
        if let [ran_in] = names[..]
            && asked_for().any(|name| name == ran_in)
        {
            names.extend(asked_for().filter(|&name| name != ran_in));
        }
        let partitions: Vec<&Partition> = names.into_iter().filter_map(named).collect();
        let asked = if shape.requested.gpus > 0 { &shape.requested } else { shape.size() };
        let gpu_type = match asked.gpu_types[..] {
            [(name, count)] if count == asked.gpus => Some(trace.name(name)),
            _ => None,
        };
        let gpu_type = gpu_type.filter(|name| scenario.nodes.iter().any(|it| it.gpu_type == *name));
        let qos = scenario.qos.iter().find(|qos| qos.name == trace.name(shape.qos));
        let mut request = Request {
            partitions: partitions.iter().map(|partition| partition.name.clone()).collect(),
            qos: qos.map(|qos| qos.name.clone()),
            gpu_type: gpu_type.map(str::to_owned),
            exclusive: options.exclusive,
            nice: options.nice,
            requeue: !options.no_requeue,
            node_list: self.node_list(options).unwrap_or_default(),
            ..Request::default()
        };
        let setting = self.setting(partitions.first().copied(), gpu_type);
        let size = shape.size();
        if trace.processors.is_some() && setting.most(|group| group.gpus) > 0 {
            fit_gpus(&mut request, size.cpus, true, &setting);
        } else if size.nodes == 0 && size.cpus == 0 && size.gpus > 0 {
            fit_gpus(&mut request, size.gpus, false, &setting);
            request.memory = memory(&request, size, None, &setting);
        } else {
            let got = Some(&shape.allocated).filter(|size| size.is_known());
            let asked = if shape.requested.is_known() { &shape.requested } else { size };
            set_nodes_and_gpus(&mut request, asked, got, options, &setting);
            set_cpus(&mut request, asked, got, options, &setting);
            request.memory = options.memory.or_else(|| memory(&request, asked, got, &setting));
        }
        // Otherwise a job of which the trace says nothing would take all of each node's memory.
        if size.memory_mib == 0
            && shape.requested.memory_mib == 0
            && setting.defaults.memory.is_none()
        {
            request.memory = request.memory.or(Some(Memory::PerNode(1)));
        }
        request
    }

    fn node_list(&self, options: &Options) -> Option<Vec<u32>> {
        let position = |name: &String| self.node_names.get(name).copied();
        let names = expand(self.trace.name(options.node_list?)).ok()?;
        let positions: Vec<u32> = names.iter().map(position).collect::<Option<_>>()?;
        let mut positions = sorted_by(positions, Ord::cmp);
        positions.dedup();
        Some(positions)
    }

    fn setting(&self, partition: Option<&'a Partition>, gpu_type: Option<&str>) -> Setting<'a> {
        let scenario = self.scenario;
        let partition = partition.or_else(|| scenario.partitions.iter().find(|it| it.default));
        let partition = partition.or(scenario.partitions.first());
        let groups =
            partition.and_then(|it| self.groups.get(it.name.as_str())).into_iter().flatten();
        let groups =
            groups.copied().filter(|group| gpu_type.is_none_or(|name| group.gpu_type == name));
        let recorded =
            partition.and_then(|it| scenario.trace.as_ref()?.recorded_defaults.get(&it.name));
        Setting {
            groups: groups.collect(),
            defaults: recorded.copied().unwrap_or_default(),
            whole_nodes: partition.is_some_and(|partition| partition.exclusive),
        }
    }
}

impl Setting<'_> {
    fn most(&self, amount: fn(&NodeGroup) -> u32) -> u32 {
        self.groups.iter().map(|group| amount(group)).max().unwrap_or(0)
    }
}

/// For a trace that gives a number of GPUs and nothing else.
fn fit_gpus(request: &mut Request, gpus: u32, take_whole_nodes: bool, setting: &Setting) {
    let on_a_node = setting.most(|group| group.gpus).max(1);
    let nodes = gpus.div_ceil(on_a_node).max(1);
    (request.nodes, request.max_nodes) = (nodes, nodes);
    let each = if take_whole_nodes && nodes > 1 { on_a_node } else { gpus.div_ceil(nodes) };
    let is_even = take_whole_nodes || gpus.is_multiple_of(nodes);
    request.gpus = if is_even { Gpus::PerNode(each) } else { Gpus::Total(gpus) };
    if setting.defaults.cpus_per_gpu.is_none() {
        request.cpus.per_task = Some(each.min(setting.most(|group| group.cpus)).max(1));
    }
}

fn set_nodes_and_gpus(
    request: &mut Request,
    asked: &Size,
    got: Option<&Size>,
    options: &Options,
    setting: &Setting,
) {
    let held = got.unwrap_or(asked);
    let needed = |amount: u32, most: u32| if most == 0 { 1 } else { amount.div_ceil(most) };
    let needed = needed(held.cpus, setting.most(|it| it.cpus))
        .max(needed(held.gpus, setting.most(|it| it.gpus)));
    let used = if got.is_some_and(|got| got.nodes > 0) {
        held.nodes
    } else {
        held.nodes.max(needed).max(1)
    };
    let for_tasks = options.tasks.zip(options.tasks_per_node).map(|(all, each)| all.div_ceil(each));
    let mut fewest = asked.nodes.max(for_tasks.unwrap_or(0)).clamp(1, used);
    // ReqTRES lacks the GPUs where the trace has them in a column of their own.
    let mut gpus = if asked.gpus > 0 || asked.memory_mib > 0 { asked.gpus } else { held.gpus };
    if held.gpus > gpus {
        let is_whole = |it: &&NodeGroup| held.cpus >= it.cpus.saturating_mul(used);
        let took_whole_nodes =
            request.exclusive || setting.whole_nodes || setting.groups.iter().any(is_whole);
        if gpus > 0 && u64::from(held.gpus) * u64::from(fewest) == u64::from(gpus) * u64::from(used)
        {
            // `--gres` counts for each node, so the nodes that it got settle its size.
            (fewest, gpus) = (used, held.gpus);
        } else if took_whole_nodes {
            request.exclusive |= !setting.whole_nodes;
        } else {
            gpus = held.gpus;
        }
    }
    let is_total =
        gpus > 0 && (options.gpus_in_total || used > fewest || !gpus.is_multiple_of(fewest));
    request.gpus = if is_total { Gpus::Total(gpus) } else { Gpus::PerNode(gpus / fewest) };
    let spreads = used > fewest || options.gpus_in_total || (gpus == 0 && options.tasks.is_some());
    let widest = match (is_total, options.tasks) {
        _ if !spreads || options.tasks_per_node.is_some() => fewest,
        (true, tasks) => tasks.map_or(gpus, |tasks| tasks.min(gpus)),
        (false, tasks) => tasks.unwrap_or(asked.cpus),
    };
    request.nodes = fewest;
    request.max_nodes =
        options.max_nodes.filter(|_| gpus == 0 || is_total).unwrap_or(widest).max(used);
}

fn set_cpus(
    request: &mut Request,
    asked: &Size,
    got: Option<&Size>,
    options: &Options,
    setting: &Setting,
) {
    let (nodes, gpus) = (request.nodes, request.gpu_count());
    let wanted = asked.cpus.max(nodes);
    let mut cpus = Cpus {
        tasks: options.tasks,
        tasks_per_node: options.tasks_per_node,
        per_task: options.cpus_per_task,
        per_gpu: options.cpus_per_gpu,
    };
    let held = got.map(|got| got.cpus).filter(|&cpus| cpus > 0);
    let by_default = gpus.saturating_mul(setting.defaults.cpus_per_gpu.unwrap_or(0));
    let tasks = cpus.tasks_per_node.map(|each| each.saturating_mul(nodes)).or(cpus.tasks);
    let per_task = cpus.per_task.unwrap_or(1);
    if asked.cpus > 0 && tasks.unwrap_or(nodes).max(nodes).saturating_mul(per_task) != wanted {
        let is_even = wanted.is_multiple_of(nodes) && request.max_nodes == nodes;
        (cpus.tasks, cpus.tasks_per_node, cpus.per_task) = match (cpus.per_task, tasks) {
            (Some(each), _) if wanted.is_multiple_of(each) => {
                (Some(wanted / each), None, Some(each))
            }
            (_, Some(tasks)) if wanted.is_multiple_of(tasks) => {
                (cpus.tasks, cpus.tasks_per_node, Some(wanted / tasks))
            }
            _ if is_even && held.is_none_or(|held| held != by_default || held == wanted) => {
                (None, None, Some(wanted / nodes))
            }
            _ => (Some(wanted), None, None),
        };
    }
    if let Some(held) = held.filter(|_| !request.exclusive && !setting.whole_nodes) {
        let used = got.map_or(nodes, |got| got.nodes.max(nodes));
        let for_gpus = match (cpus.per_gpu, cpus.per_task) {
            (Some(each), _) => gpus.saturating_mul(each),
            (None, Some(_)) => 0,
            (None, None) => by_default,
        };
        let expected = wanted.max(for_gpus);
        let rounding = setting.most(|it| it.cpus_per_core).saturating_sub(1).saturating_mul(used);
        if held < expected && for_gpus > wanted {
            (cpus.per_task, cpus.per_gpu) = (cpus.per_task.or(Some(1)), None);
        }
        let expected = if held < expected { wanted } else { expected };
        if (expected..=expected.saturating_add(rounding)).contains(&held) {
        } else if held > expected && gpus > 0 && held.is_multiple_of(gpus) {
            cpus.per_gpu = Some(held / gpus);
        } else if setting.groups.iter().any(|it| {
            it.cpus.saturating_mul(used) == held
                && it.gpus.saturating_mul(used) == got.map_or(0, |got| got.gpus)
        }) {
            request.exclusive = true;
        } else {
            cpus = Cpus { tasks: Some(held), per_task: Some(1), ..Cpus::default() };
        }
    }
    request.cpus = cpus;
}

/// `None` where the defaults give what the job had.
fn memory(
    request: &Request,
    asked: &Size,
    got: Option<&Size>,
    setting: &Setting,
) -> Option<Memory> {
    let held = got.filter(|got| got.memory_mib > 0).unwrap_or(asked);
    if held.memory_mib == 0 {
        return None;
    }
    // Slurm prints memory to two decimals of its unit.
    let is_near = |a: u64, b: u64| a.abs_diff(b) <= a / 200;
    let gives =
        |each: u32, count: u32| is_near(held.memory_mib, u64::from(each) * u64::from(count));
    let nodes = held.nodes.max(request.nodes);
    let whole = setting.groups.iter().map(|it| it.memory_mib).find(|&all| gives(all, nodes));
    let has_started = !std::ptr::eq(held, asked);
    let per_gpu = setting.defaults.memory_per_gpu_mib.filter(|_| held.gpus > 0);
    let is_default = (per_gpu.is_some_and(|each| gives(each, held.gpus)))
        || (per_gpu.is_none() || !has_started)
            && match setting.defaults.memory {
                Some(Memory::PerCpu(each)) => gives(each, held.cpus),
                Some(Memory::PerNode(each)) => gives(each, nodes),
                _ => whole.is_some(),
            };
    let each = |count: u32| {
        u32::try_from(held.memory_mib / u64::from(count.max(1))).unwrap_or(u32::MAX).max(1)
    };
    let grew_with_cpus = held.cpus > asked.cpus
        && is_near(
            held.memory_mib.saturating_mul(asked.cpus.into()),
            asked.memory_mib.saturating_mul(held.cpus.into()),
        );
    if is_default {
        None
    } else if held.cpus > 0 && (grew_with_cpus || request.max_nodes > request.nodes) {
        Some(Memory::PerCpu(each(held.cpus)))
    } else {
        Some(Memory::PerNode(whole.map_or(each(nodes), |all| all.min(each(nodes)))))
    }
}
