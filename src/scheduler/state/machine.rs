//! What is free on each node, and until when the rest is expected to be held.

use super::{NEVER, Strip};
use crate::scenario::Time;
use crate::scheduler::model::{Cluster, Model};
use crate::scheduler::{Part, Resources};

#[derive(Clone)]
pub struct Machine {
    nodes: Vec<Node>,
    /// For each node, by expected end.
    tenants: Vec<Vec<Tenant>>,
    /// One for every tenant of every node, by expected end and then by job.
    releases: Strip<Release>,
    /// Every node once, and then those that changed last, so that a cache can catch up on those alone.
    changes: Vec<u32>,
    version: u64,
}

#[derive(Clone)]
struct Node {
    free: Resources,
    outages: u32,
}

/// A running job's part on one node.
#[derive(Clone, Copy)]
pub struct Tenant {
    /// From the time limit: the scheduler never knows the real run time.
    pub expected_end: Time,
    pub job: u32,
    pub held: Resources,
    /// Its party, once it may be preempted.
    pub victim: Option<u32>,
}

/// What a job has in common on all its nodes: [`Tenant::expected_end`] and [`Tenant::victim`].
pub type Tenancy = (Time, Option<u32>);

impl Tenant {
    pub fn yields_to(&self, model: &Model, preemptor: Option<u32>) -> bool {
        model.preemption.may_preempt(preemptor, self.victim)
    }
}

/// As little of a tenant as a forecast needs, since there may be tens of thousands to keep in order.
#[derive(Clone, Copy)]
pub struct Release {
    pub expected_end: Time,
    pub job: u32,
    pub node: u32,
}

impl Machine {
    pub fn new(cluster: &Cluster) -> Self {
        let empty = |&free| Node { free, outages: 0 };
        Self {
            nodes: cluster.capacity.iter().map(empty).collect(),
            tenants: vec![Vec::new(); cluster.node_count()],
            releases: Strip::default(),
            changes: (0..cluster.node_count() as u32).collect(),
            version: 1,
        }
    }

    pub fn is_up(&self, node: u32) -> bool {
        self.nodes[node as usize].outages == 0
    }

    pub fn free(&self, node: u32) -> Resources {
        self.nodes[node as usize].free
    }

    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    #[inline(never)]
    pub fn yields_to(&self, model: &Model, release: &Release, preemptor: Option<u32>) -> bool {
        let yields = |it: &Tenant| it.job == release.job && it.yields_to(model, preemptor);
        self.tenants_of(release.node).iter().any(yields)
    }

    pub fn tenants_of(&self, node: u32) -> &[Tenant] {
        &self.tenants[node as usize]
    }

    /// What will be free once the jobs due by `time`, and those that yield to the preemptor, are gone.
    #[inline(always)]
    pub fn free_after(
        &self,
        model: &Model,
        node: u32,
        time: Time,
        preemptor: Option<u32>,
    ) -> Resources {
        let mut free = model.cluster.capacity[node as usize];
        let later =
            self.tenants_of(node).iter().rev().take_while(|tenant| tenant.expected_end > time);
        later
            .filter(|tenant| !tenant.yields_to(model, preemptor))
            .for_each(|tenant| free -= tenant.held);
        free
    }

    /// When the node is expected to have this much room: `None` if it has it now, and [`NEVER`]
    /// while it is down.
    #[inline]
    pub fn ready_at(
        &self,
        model: &Model,
        node: u32,
        demand: Resources,
        preemptor: Option<u32>,
    ) -> Option<Time> {
        let state = &self.nodes[node as usize];
        if state.outages > 0 {
            return Some(NEVER);
        }
        if state.free.covers(demand) {
            return None;
        }
        let mut free = model.cluster.capacity[node as usize];
        let staying =
            self.tenants_of(node).iter().rev().filter(|tenant| !tenant.yields_to(model, preemptor));
        for tenant in staying {
            free -= tenant.held;
            if !free.covers(demand) {
                return Some(tenant.expected_end);
            }
        }
        None
    }

    pub fn occupy(&mut self, job: u32, parts: &[Part], expected_end: Time, victim: Option<u32>) {
        let release = |part: &Part| Release { expected_end, job, node: part.node };
        let at = self.position_of(job, expected_end);
        self.releases.insert_all(at, parts.iter().map(release));
        for part in parts {
            self.nodes[part.node as usize].free -= part.held;
            let tenants = &mut self.tenants[part.node as usize];
            let at = tenants.partition_point(|other| other.expected_end <= expected_end);
            tenants.insert(at, Tenant { expected_end, job, held: part.held, victim });
            self.note_change(part.node);
        }
    }

    pub fn vacate(&mut self, job: u32, parts: &[Part]) -> Tenancy {
        let (mut expected_end, mut victim) = (NEVER, None);
        for part in parts {
            self.nodes[part.node as usize].free += part.held;
            let tenants = &mut self.tenants[part.node as usize];
            let at = tenants.iter().position(|tenant| tenant.job == job);
            Tenant { expected_end, victim, .. } =
                tenants.remove(at.expect("a job is a tenant of its nodes"));
            self.note_change(part.node);
        }
        let at = self.position_of(job, expected_end);
        self.releases.remove_all(at..at + parts.len());
        (expected_end, victim)
    }

    #[inline]
    fn position_of(&self, job: u32, expected_end: Time) -> usize {
        self.releases.partition_point(|it| (it.expected_end, it.job) < (expected_end, job))
    }

    /// Outages may overlap; a node returns when the last one ends.
    pub fn set_outage(&mut self, node: u32, begins: bool) {
        let outages = &mut self.nodes[node as usize].outages;
        *outages = if begins { *outages + 1 } else { *outages - 1 };
        self.note_change(node);
    }

    pub fn inherit_outages(&mut self, earlier: &Self) {
        self.nodes
            .iter_mut()
            .zip(&earlier.nodes)
            .for_each(|(node, was)| node.outages = was.outages);
    }

    #[inline(always)]
    fn note_change(&mut self, node: u32) {
        let nodes = self.nodes.len();
        if self.changes.len() == 8 * nodes {
            self.changes.drain(nodes..7 * nodes);
        }
        self.changes.push(node);
        self.version += 1;
    }

    /// Never 0, which a cache can therefore begin with.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Every node, if so much has changed that it is quicker to look at them all.
    #[inline(always)]
    pub fn changed_since(&self, version: u64) -> &[u32] {
        let (all, latest) = self.changes.split_at(self.nodes.len());
        match self.version - version {
            count if version == 0 || count > all.len() as u64 / 2 => all,
            count => &latest[latest.len() - count as usize..],
        }
    }
}
