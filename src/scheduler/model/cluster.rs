//! The nodes, and the counting and billing of what jobs hold on them.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::scenario::{Partition, PriorityFlag, Scenario, Tres};
use crate::scheduler::{Part, Resources};

/// A position in [`Counts`]: the five below, then one for each GPU type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TresIndex(pub u32);

impl TresIndex {
    pub const CPU: Self = Self(0);
    pub const MEM: Self = Self(1);
    pub const NODE: Self = Self(2);
    pub const BILLING: Self = Self(3);
    pub const GPU: Self = Self(4);
}

const UNTYPED: [Tres; 5] = [Tres::Cpu, Tres::Mem, Tres::Node, Tres::Billing, Tres::Gpu];

const INLINE_TRES: usize = 9;

/// A count of each TRES.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts(SmallVec<u64, INLINE_TRES>);

impl Counts {
    pub fn keep_least(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own = (*own).min(*other));
    }

    /// A limit on one GPU type does not stop a request that names none.
    pub fn forget_gpu_types(&mut self) {
        self.0[UNTYPED.len()..].fill(0);
    }
}

impl Index<TresIndex> for Counts {
    type Output = u64;

    fn index(&self, tres: TresIndex) -> &u64 {
        &self.0[tres.0 as usize]
    }
}

impl IndexMut<TresIndex> for Counts {
    fn index_mut(&mut self, tres: TresIndex) -> &mut u64 {
        &mut self.0[tres.0 as usize]
    }
}

/// Nodes that a job cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind {
    pub installed: Resources,
    /// The most that one job may ask for.
    pub most_memory_mib: u32,
    pub cpus_per_core: u32,
    pub gpu_type: Option<TresIndex>,
    pub weight: u32,
}

pub struct Cluster {
    pub kinds: Vec<Kind>,
    pub kind_of_node: Vec<u32>,
    /// What each node can hand out. Memory that is not consumable never runs out.
    pub capacity: Vec<Resources>,
    /// The nodes of each of the scenario's groups.
    pub groups: Vec<Range<u32>>,
    pub tres: Vec<Tres>,
    pub total_cpus: u64,
    billing_weights: Vec<Vec<(TresIndex, f64)>>,
    /// Of the terms before this one, only the largest is billed.
    first_summed: TresIndex,
}

impl Cluster {
    pub fn new(scenario: &Scenario) -> Self {
        let types = scenario.gpu_types().into_iter().map(|name| Tres::GpuType(name.into()));
        let flags = &scenario.priority.flags;
        let mut cluster = Self {
            kinds: Vec::new(),
            kind_of_node: Vec::new(),
            capacity: Vec::new(),
            groups: Vec::new(),
            tres: UNTYPED.into_iter().chain(types).collect(),
            total_cpus: 0,
            billing_weights: Vec::new(),
            first_summed: if flags.contains(&PriorityFlag::MaxTresGres) {
                TresIndex::BILLING
            } else if flags.contains(&PriorityFlag::MaxTres) {
                TresIndex(u32::MAX)
            } else {
                TresIndex::CPU
            },
        };
        for group in &scenario.nodes {
            let installed =
                Resources { cpus: group.cpus, gpus: group.gpus, memory_mib: group.memory_mib };
            let gpu_type = cluster.tres_index(&Tres::GpuType(group.gpu_type.clone()));
            let consumable = scenario.scheduling.consumable_memory;
            // RealMemory's default of 1 says that nobody gave it, not that the node has none.
            let is_unknown = !consumable && group.memory_mib == 1;
            let kind = Kind {
                installed,
                most_memory_mib: if is_unknown { u32::MAX } else { group.memory_mib },
                cpus_per_core: group.cpus_per_core,
                gpu_type,
                weight: group.weight,
            };
            let known = cluster.kinds.iter().position(|known| *known == kind);
            let position = known.unwrap_or(cluster.kinds.len());
            cluster.kinds.extend(known.is_none().then_some(kind));
            let memory_mib = if consumable { group.memory_mib } else { u32::MAX };
            let first = cluster.capacity.len() as u32;
            let end = first + group.count;
            cluster.kind_of_node.resize(end as usize, position as u32);
            cluster.capacity.resize(end as usize, Resources { memory_mib, ..installed });
            cluster.groups.push(first..end);
            cluster.total_cpus += u64::from(group.count) * u64::from(group.cpus);
        }
        cluster.billing_weights =
            scenario.partitions.iter().map(|partition| cluster.weights_of(partition)).collect();
        cluster
    }

    fn weights_of(&self, partition: &Partition) -> Vec<(TresIndex, f64)> {
        if partition.billing_weights.is_empty() {
            return vec![(TresIndex::CPU, 1.0)];
        }
        let weights = partition.billing_weights.iter().filter(|(tres, _)| **tres != Tres::Billing);
        weights.filter_map(|(tres, &weight)| Some((self.tres_index(tres)?, weight))).collect()
    }

    pub fn node_count(&self) -> usize {
        self.capacity.len()
    }

    pub fn kind(&self, node: u32) -> &Kind {
        &self.kinds[self.kind_of_node[node as usize] as usize]
    }

    /// `None` for a GPU type that no node has.
    pub fn tres_index(&self, tres: &Tres) -> Option<TresIndex> {
        self.tres.iter().position(|known| known == tres).map(|index| TresIndex(index as u32))
    }

    pub fn nodes_of(&self, scenario: &Scenario, partition: &Partition) -> Vec<u32> {
        let names = partition.nodes.as_ref().map(FxHashSet::from_iter);
        let groups = (scenario.nodes.iter().zip(&self.groups))
            .filter(|(group, _)| names.as_ref().is_none_or(|names| names.contains(&group.name)));
        groups.flat_map(|(_, nodes)| nodes.clone()).collect()
    }

    #[inline(always)]
    pub fn no_counts(&self) -> Counts {
        // A few spare zeros do no harm, and a fixed size is quicker to make.
        let mut counts = SmallVec::inline([0; INLINE_TRES]);
        if self.tres.len() > INLINE_TRES {
            counts.resize(self.tres.len(), 0);
        }
        Counts(counts)
    }

    /// Everything but billing.
    #[inline(always)]
    pub fn count(&self, parts: impl IntoIterator<Item = Part>) -> Counts {
        let mut counts = self.no_counts();
        let all = &mut counts.0[..];
        let mut add = |tres: TresIndex, count: u32| all[tres.0 as usize] += u64::from(count);
        for Part { node, held } in parts {
            add(TresIndex::GPU, held.gpus);
            add(TresIndex::CPU, held.cpus);
            add(TresIndex::MEM, held.memory_mib);
            add(TresIndex::NODE, 1);
            if let Some(gpu_type) = self.kind(node).gpu_type {
                add(gpu_type, held.gpus);
            }
        }
        counts
    }

    /// Returns the billing rate, which fairshare uses, and truncates it into the billing TRES.
    pub fn bill(&self, partition: u32, counts: &mut Counts) -> f64 {
        let (mut largest, mut sum) = (0.0_f64, 0.0);
        for &(tres, weight) in &self.billing_weights[partition as usize] {
            let term = counts[tres] as f64 * weight;
            if tres.0 < self.first_summed.0 {
                largest = largest.max(term);
            } else {
                sum += term;
            }
        }
        // Weights may be negative, but usage that shrinks has no meaning.
        let rate = (largest + sum).max(0.0);
        counts[TresIndex::BILLING] = rate as u64;
        rate
    }
}
