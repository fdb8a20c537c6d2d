//! What a request takes on a node once the partition's defaults are filled in.

use super::Resources;
use super::model::{Kind, TresIndex};
use crate::scenario::{Defaults, Memory, Partition};
use crate::workload::{Gpus, Request};

/// A job is made of *units*, which are dealt out to nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    /// Every node gets the same, so there is one unit for each.
    Node,
    Gpu,
    Task,
}

#[derive(Clone, Debug)]
pub struct Sizing {
    unit: Unit,
    pub units: u32,
    pub min_nodes: u32,
    pub max_nodes: u32,
    /// On each node, unless they are the unit.
    gpus: u32,
    pub gpu_type: Option<TresIndex>,
    /// On each node, or `None` where `tasks` is spread with the units.
    tasks_per_node: Option<u32>,
    tasks: u32,
    cpus_per_task: u32,
    cpus_per_gpu: u32,
    min_cpus_per_node: u32,
    memory: Memory,
    /// What `sbatch` records, before the per-GPU defaults.
    requested_memory: Memory,
    exclusive: bool,
    /// Placement then cannot tell nodes apart by their free CPUs.
    offers_only_its_need: bool,
    pub least_loaded_first: bool,
    pub required_nodes: Vec<u32>,
}

impl Sizing {
    pub fn new(
        request: &Request,
        gpu_type: Option<TresIndex>,
        partition: &Partition,
        cluster_defaults: Defaults,
    ) -> Self {
        let (own, shared, cpus) = (partition.defaults, cluster_defaults, request.cpus);
        let min_nodes = request.nodes.max(request.node_list.len() as u32).max(1);
        let max_nodes =
            request.max_nodes.min(partition.max_nodes.unwrap_or(u32::MAX)).max(min_nodes);
        let tasks = cpus.tasks_per_node.map(|each| each.saturating_mul(min_nodes)).or(cpus.tasks);
        let tasks = tasks.unwrap_or(0).max(min_nodes);
        let (unit, units, gpus) = match request.gpus {
            Gpus::Total(total) if max_nodes > 1 && total > min_nodes => (Unit::Gpu, total, 0),
            Gpus::Total(total) => (Unit::Node, min_nodes, total.div_ceil(min_nodes)),
            Gpus::PerNode(each)
                if max_nodes > 1 && tasks > min_nodes && cpus.tasks_per_node.is_none() =>
            {
                (Unit::Task, tasks, each)
            }
            Gpus::PerNode(each) => (Unit::Node, min_nodes, each),
        };
        let has_gpus = request.gpu_count() > 0;
        let default_per_gpu =
            own.cpus_per_gpu.or(shared.cpus_per_gpu).filter(|_| cpus.per_task.is_none());
        let default_memory = own.memory.or(shared.memory).unwrap_or(Memory::PerNode(0));
        let memory_per_gpu =
            own.memory_per_gpu_mib.or(shared.memory_per_gpu_mib).filter(|_| has_gpus);
        let mut sizing = Self {
            unit,
            units,
            min_nodes,
            max_nodes: max_nodes.min(units),
            gpus,
            gpu_type,
            tasks_per_node: match unit {
                Unit::Node => Some(tasks.div_ceil(min_nodes)),
                Unit::Gpu => cpus.tasks_per_node.or(cpus.tasks.is_none().then_some(1)),
                Unit::Task => None,
            },
            tasks,
            cpus_per_task: cpus.per_task.unwrap_or(1).max(1),
            cpus_per_gpu: cpus.per_gpu.or(default_per_gpu).unwrap_or(0),
            min_cpus_per_node: 1,
            memory: request.memory.or(memory_per_gpu.map(Memory::PerGpu)).unwrap_or(default_memory),
            requested_memory: request.memory.unwrap_or(default_memory),
            exclusive: request.exclusive || partition.exclusive,
            offers_only_its_need: has_gpus
                && (cpus.tasks_per_node.is_some() || cpus.tasks == Some(1)),
            least_loaded_first: partition.lln,
            required_nodes: request.node_list.clone(),
        };
        if let Some(most) = own.max_memory_per_cpu_mib.or(shared.max_memory_per_cpu_mib) {
            sizing.cap_memory_per_cpu(most.max(1));
        }
        sizing
    }

    /// MaxMemPerCPU adds CPUs to a job; it does not refuse it.
    fn cap_memory_per_cpu(&mut self, most: u32) {
        match self.memory {
            Memory::PerNode(memory) => self.min_cpus_per_node = memory.div_ceil(most).max(1),
            Memory::PerCpu(memory) if memory > most => {
                let times = memory.div_ceil(most);
                self.cpus_per_task = self.cpus_per_task.saturating_mul(times);
                self.memory = Memory::PerCpu(memory.div_ceil(times));
                self.requested_memory = self.memory;
            }
            _ => {}
        }
    }

    /// Whether any `min_nodes` nodes that each have room for one unit will do.
    pub fn is_uniform(&self) -> bool {
        self.unit == Unit::Node
    }

    /// Whether so many nodes with room leave placement no choice.
    pub fn takes_any(&self, nodes: u32) -> bool {
        self.is_uniform() && nodes == self.min_nodes && self.required_nodes.is_empty()
    }

    pub fn takes_one_best_fit(&self) -> bool {
        self.takes_any(1) && !self.least_loaded_first
    }

    pub fn names_all_its_nodes(&self) -> bool {
        self.required_nodes.len() >= self.max_nodes as usize
    }

    pub fn requested_cpus(&self) -> u64 {
        let for_tasks = u64::from(self.tasks) * u64::from(self.cpus_per_task);
        for_tasks.max(u64::from(self.min_cpus_per_node) * u64::from(self.min_nodes))
    }

    pub fn requested_memory_mib(&self, gpus: u32, node_memory_mib: u32) -> u64 {
        let (each, count) = match self.requested_memory {
            Memory::PerNode(0) => (node_memory_mib, self.min_nodes.into()),
            Memory::PerNode(each) => (each, self.min_nodes.into()),
            Memory::PerCpu(each) => (each, self.requested_cpus()),
            Memory::PerGpu(each) => (each, gpus.into()),
        };
        u64::from(each).saturating_mul(count)
    }

    /// What `units` of the job take on a node of this kind, if such a node can ever hold them.
    pub fn demand(&self, kind: &Kind, units: u32) -> Option<Resources> {
        let installed = kind.installed;
        let gpus = if self.unit == Unit::Gpu { units } else { self.gpus };
        if gpus > installed.gpus || self.gpu_type.is_some_and(|_| self.gpu_type != kind.gpu_type) {
            return None;
        }
        let tasks = self.tasks_per_node.map_or_else(
            || (u64::from(self.tasks) * u64::from(units)).div_ceil(self.units.into()) as u32,
            |each| each.max(1),
        );
        let cpus = tasks
            .saturating_mul(self.cpus_per_task)
            .max(gpus.saturating_mul(self.cpus_per_gpu))
            .max(self.min_cpus_per_node);
        let cpus = cpus.checked_next_multiple_of(kind.cpus_per_core)?;
        if cpus > installed.cpus {
            return None;
        }
        let (cpus, gpus) =
            if self.exclusive { (installed.cpus, installed.gpus) } else { (cpus, gpus) };
        let memory_mib = match self.memory {
            Memory::PerNode(0) => installed.memory_mib,
            Memory::PerNode(memory) => memory,
            // The CPUs and GPUs that exclusiveness adds must not make the job too big for the node.
            Memory::PerCpu(each) if self.exclusive => {
                each.saturating_mul(cpus).min(installed.memory_mib)
            }
            Memory::PerGpu(each) if self.exclusive => {
                each.saturating_mul(gpus).min(installed.memory_mib)
            }
            Memory::PerCpu(each) => each.saturating_mul(cpus),
            Memory::PerGpu(each) => each.saturating_mul(gpus),
        };
        (memory_mib <= kind.most_memory_mib).then_some(Resources { cpus, gpus, memory_mib })
    }

    /// How many units fit in `free`, on a node known to have room for one.
    #[inline]
    pub fn units_offered(&self, kind: &Kind, free: Resources) -> u32 {
        match self.unit {
            Unit::Node => 1,
            Unit::Gpu => self.most_that_fit(kind, free, free.gpus),
            Unit::Task => self.most_that_fit(kind, free, free.cpus),
        }
    }

    fn most_that_fit(&self, kind: &Kind, free: Resources, at_most: u32) -> u32 {
        let (mut fitting, mut too_many) = (1, self.units.min(at_most) + 1);
        while too_many > fitting + 1 {
            let middle = fitting.midpoint(too_many);
            if self.demand(kind, middle).is_some_and(|demand| free.covers(demand)) {
                fitting = middle;
            } else {
                too_many = middle;
            }
        }
        fitting
    }

    /// A GPU job prefers the nodes that supply more of its GPUs.
    #[inline]
    pub fn gpus_offered(&self, units: u32) -> u32 {
        if self.unit == Unit::Gpu { units } else { 0 }
    }

    #[inline]
    pub fn cpus_offered(&self, kind: &Kind, free: Resources, units: u32) -> u32 {
        if self.offers_only_its_need {
            return self.demand(kind, units).map_or(0, |demand| demand.cpus);
        }
        let cpus = match self.memory {
            Memory::PerCpu(each)
                if u64::from(each) * u64::from(free.cpus) > free.memory_mib.into() =>
            {
                free.memory_mib / each
            }
            _ => free.cpus,
        };
        // Only whole tasks count.
        if self.cpus_per_task > 1 { cpus - cpus % self.cpus_per_task } else { cpus }
    }
}
