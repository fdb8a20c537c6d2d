//! A request in one partition: where it can run and what it will count as.

use super::{Cluster, Counts, Model, Table, TresIndex};
use crate::scenario::{Scenario, Tres};
use crate::scheduler::placement::Placement;
use crate::scheduler::sizing::Sizing;
use crate::scheduler::{Part, Resources};
use crate::workload::Request;

pub struct Shape {
    pub sizing: Sizing,
    pub partition: u32,
    /// The nodes that could ever take a part of it.
    pub pool: u32,
    pub need: u32,
    /// The same, with the jobs that it may preempt counted as gone.
    pub need_preempting: u32,
    /// Whether it takes every CPU of each of its nodes.
    pub fills_nodes: bool,
    /// ReqTRES.
    pub requested: Counts,
    /// `None` if it would not fit the empty partition.
    pub estimate: Option<Estimate>,
}

impl Shape {
    /// What limits are tested with before it is placed.
    pub fn least(&self) -> &Counts {
        self.estimate.as_ref().map_or(&self.requested, |estimate| &estimate.least)
    }

    /// What it will hold and its billing rate, if its nodes make no difference.
    pub fn exactly(&self) -> Option<(&Counts, f64)> {
        let estimate = self.estimate.as_ref()?;
        Some((estimate.exactly.as_ref()?, estimate.billing))
    }

    /// What its smallest part takes on this node, if the node is one that it could use.
    pub fn demand_on(&self, model: &Model, node: u32) -> Option<Resources> {
        let (pool, cluster) = (&model.pools[self.pool as usize], &model.cluster);
        let demand = &model.needs[self.need as usize].demand;
        demand[cluster.kind_of_node[node as usize] as usize]
            .filter(|_| pool.len() == cluster.node_count() || pool.binary_search(&node).is_ok())
    }

    pub fn has_room(&self, model: &Model, node: u32, free: Resources) -> bool {
        self.demand_on(model, node).is_some_and(|demand| free.covers(demand))
    }
}

/// What a job will hold, as far as that is known before it is placed.
pub struct Estimate {
    /// The least of each TRES, whichever nodes it gets.
    pub least: Counts,
    /// On the empty partition.
    pub cpus: u64,
    pub billing: f64,
    exactly: Option<Counts>,
}

/// The room that a node must have to take any part of a job. Many shapes share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Need {
    /// For each kind of node.
    pub demand: Vec<Option<Resources>>,
    pub preemptor: Option<u32>,
}

pub struct Shapes<'a> {
    scenario: &'a Scenario,
    cluster: &'a Cluster,
    pub pools: Table<(u32, Vec<bool>, Vec<u32>), Vec<u32>>,
    pub needs: Table<Need, Need>,
    pub shapes: Table<(u32, u32, Option<u32>), Shape>,
    /// For each partition, whether it has a node of each kind.
    kinds_in: Vec<Vec<bool>>,
    placement: Placement,
}

impl<'a> Shapes<'a> {
    pub fn new(scenario: &'a Scenario, cluster: &'a Cluster) -> Self {
        let mut pools = Table::default();
        for (partition, index) in scenario.partitions.iter().zip(0..) {
            pools.add((index, Vec::new(), Vec::new()), cluster.nodes_of(scenario, partition));
        }
        let kinds_among = |nodes: &Vec<u32>| {
            let mut found = vec![false; cluster.kinds.len()];
            nodes
                .iter()
                .for_each(|&node| found[cluster.kind_of_node[node as usize] as usize] = true);
            found
        };
        let kinds_in = pools.items.iter().map(kinds_among).collect();
        let (needs, shapes, placement) = Default::default();
        Self { scenario, cluster, pools, needs, shapes, kinds_in, placement }
    }

    pub fn find_or_add(
        &mut self,
        (index, request): (u32, &Request),
        partition: u32,
        preemptor: Option<u32>,
    ) -> u32 {
        let key = (index, partition, preemptor);
        self.shapes.find(&key).unwrap_or_else(|| {
            let shape = self.build(request, partition, preemptor);
            self.shapes.add(key, shape)
        })
    }

    fn build(&mut self, request: &Request, partition: u32, preemptor: Option<u32>) -> Shape {
        let Self { scenario, cluster, .. } = *self;
        let wanted_type = request.gpu_type.as_ref().filter(|_| request.gpu_count() > 0);
        let gpu_type = wanted_type.map(|name| cluster.tres_index(&Tres::GpuType(name.clone())));
        let settings = &scenario.partitions[partition as usize];
        let sizing = Sizing::new(request, gpu_type.flatten(), settings, scenario.defaults);
        let mut demand: Vec<_> = (cluster.kinds.iter())
            .map(|kind| sizing.demand(kind, 1).filter(|_| gpu_type != Some(None)))
            .collect();
        let pool = self.pool(partition, &demand, &sizing);
        // The fewer nodes a need covers, the quicker a forecast goes through them.
        for (demand, in_partition) in demand.iter_mut().zip(&self.kinds_in[partition as usize]) {
            *demand = demand.filter(|_| *in_partition);
        }
        let fills_nodes = (demand.iter().zip(&cluster.kinds))
            .all(|(demand, kind)| demand.is_none_or(|demand| demand.cpus == kind.installed.cpus));
        let mut need_of = |preemptor| {
            let need = Need { demand: demand.clone(), preemptor };
            self.needs.find_or_add(need.clone(), || need)
        };
        let (need, need_preempting) = (need_of(None), need_of(preemptor));
        let first_node = self.pools.items[pool as usize].first();
        let node_memory = first_node.map_or(0, |&node| cluster.kind(node).installed.memory_mib);
        let mut requested = cluster.no_counts();
        requested[TresIndex::CPU] = sizing.requested_cpus();
        requested[TresIndex::MEM] = sizing.requested_memory_mib(request.gpu_count(), node_memory);
        requested[TresIndex::NODE] = sizing.min_nodes.into();
        for tres in sizing.gpu_type.into_iter().chain([TresIndex::GPU]) {
            requested[tres] = request.gpu_count().into();
        }
        cluster.bill(partition, &mut requested);
        let estimate = self.estimate(&sizing, partition, pool);
        Shape { sizing, partition, pool, need, need_preempting, fills_nodes, requested, estimate }
    }

    fn pool(&mut self, partition: u32, demand: &[Option<Resources>], sizing: &Sizing) -> u32 {
        let only =
            if sizing.names_all_its_nodes() { sizing.required_nodes.clone() } else { Vec::new() };
        let key = (partition, demand.iter().map(Option::is_some).collect(), only);
        self.pools.find(&key).unwrap_or_else(|| {
            let (_, capable, only) = &key;
            let nodes = self.pools.items[partition as usize].iter().copied().filter(|node| {
                capable[self.cluster.kind_of_node[*node as usize] as usize]
                    && (only.is_empty() || only.contains(node))
            });
            let nodes = nodes.collect();
            self.pools.add(key, nodes)
        })
    }

    fn estimate(&mut self, sizing: &Sizing, partition: u32, pool: u32) -> Option<Estimate> {
        let cluster = self.cluster;
        let pool = &self.pools.items[pool as usize];
        let empty = pool.iter().map(|&node| (node, cluster.capacity[node as usize]));
        if !self.placement.choose(cluster, sizing, empty) {
            return None;
        }
        let mut least = cluster.count(self.placement.parts(cluster, sizing));
        let (cpus, billing) = (least[TresIndex::CPU], cluster.bill(partition, &mut least));
        let one_kind = pool.iter().all(|&node| {
            cluster.kind_of_node[node as usize] == cluster.kind_of_node[pool[0] as usize]
        });
        let exactly = (sizing.is_uniform() && one_kind).then(|| least.clone());
        if sizing.is_uniform() {
            for run in pool.chunk_by(|a, b| cluster.kind(*a) == cluster.kind(*b)) {
                let held = sizing.demand(cluster.kind(run[0]), 1)?;
                let mut counts =
                    cluster.count((0..sizing.units).map(|_| Part { node: run[0], held }));
                cluster.bill(partition, &mut counts);
                least.keep_least(&counts);
            }
        }
        if sizing.gpu_type.is_none() {
            least.forget_gpu_types();
        }
        Some(Estimate { least, cpus, billing, exactly })
    }
}
