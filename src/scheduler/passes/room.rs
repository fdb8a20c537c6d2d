//! Which nodes have room for each need, now and as running jobs reach their limits.

use super::node_set::{NodeSet, Words};
use crate::scenario::Time;
use crate::scheduler::model::Model;
use crate::scheduler::state::{NEVER, State};

/// Bounds the memory for traces with very many distinct requests on very many nodes.
const MOST_NODES_CACHED: usize = 1 << 22;

#[derive(Clone)]
pub struct Rooms<W> {
    rooms: Vec<Room<W>>,
    nodes_cached: usize,
}

#[derive(Clone)]
pub struct Room<W> {
    /// The nodes that have room now.
    pub now: NodeSet<W>,
    /// The others that will, earliest first.
    pub later: Vec<(Time, u32)>,
    /// For each node, its time in `later`, or [`NEVER`] if it is not there.
    ready_at: Vec<Time>,
    /// The machine's version when `now`, and when `later`, was last brought up to date.
    now_version: u64,
    later_version: u64,
}

impl<W: Words> Rooms<W> {
    pub fn new(model: &Model) -> Self {
        let unknown = Room {
            now: NodeSet::of(model.cluster.node_count(), []),
            later: Vec::new(),
            ready_at: Vec::new(),
            now_version: 0,
            later_version: 0,
        };
        Self { rooms: vec![unknown; model.needs.len()], nodes_cached: 0 }
    }

    #[inline(always)]
    pub fn now(&mut self, model: &Model, state: &State, need: u32) -> &NodeSet<W> {
        let room = &mut self.rooms[need as usize];
        if room.now_version != state.machine.version() {
            room.update_now(model, state, need);
        }
        &room.now
    }

    #[inline(always)]
    pub fn now_and_later(&mut self, model: &Model, state: &State, need: u32) -> &Room<W> {
        if self.rooms[need as usize].later_version != state.machine.version() {
            self.update(model, state, need);
        }
        &self.rooms[need as usize]
    }

    #[inline(never)]
    fn update(&mut self, model: &Model, state: &State, need: u32) {
        if self.rooms[need as usize].later_version == 0 {
            if self.nodes_cached > MOST_NODES_CACHED {
                *self = Self::new(model);
            }
            self.nodes_cached += model.cluster.node_count();
        }
        self.now(model, state, need);
        self.rooms[need as usize].update_later(model, state, need);
    }
}

/// `None` if the node has room now.
#[inline(always)]
fn ready_at(model: &Model, state: &State, need: u32, node: u32) -> Option<Time> {
    let need = &model.needs[need as usize];
    match need.demand[model.cluster.kind_of_node[node as usize] as usize] {
        Some(demand) => state.machine.ready_at(model, node, demand, need.preemptor),
        None => Some(NEVER),
    }
}

impl<W: Words> Room<W> {
    #[inline(never)]
    fn update_now(&mut self, model: &Model, state: &State, need: u32) {
        let (machine, wanted) = (&state.machine, &model.needs[need as usize]);
        for &node in state.nodes_changed_since(self.now_version) {
            let has_room = match wanted.demand[model.cluster.kind_of_node[node as usize] as usize] {
                None => continue,
                Some(demand) if wanted.preemptor.is_none() => {
                    machine.free(node).covers(demand) & machine.is_up(node)
                }
                Some(demand) => machine.ready_at(model, node, demand, wanted.preemptor).is_none(),
            };
            self.now.remove(node);
            self.now.insert_if(node, has_room);
        }
        self.now_version = machine.version();
    }

    fn update_later(&mut self, model: &Model, state: &State, need: u32) {
        let time_of = |node| ready_at(model, state, need, node).unwrap_or(NEVER);
        let nodes = state.nodes_changed_since(self.later_version);
        if nodes.len() < model.cluster.node_count() {
            for &node in nodes {
                let new = time_of(node);
                let old = std::mem::replace(&mut self.ready_at[node as usize], new);
                if old != new && old < NEVER {
                    self.later.remove(self.later.partition_point(|&other| other < (old, node)));
                }
                if old != new && new < NEVER {
                    self.later.insert(
                        self.later.partition_point(|&other| other < (new, node)),
                        (new, node),
                    );
                }
            }
        } else {
            self.ready_at.clear();
            self.ready_at.extend((0..model.cluster.node_count() as u32).map(time_of));
            self.later.clear();
            self.later
                .extend(self.ready_at.iter().copied().zip(0..).filter(|(time, _)| *time < NEVER));
            self.later.sort_unstable();
        }
        self.later_version = state.machine.version();
    }

    /// A short list is quicker to sweep than to think about.
    fn is_long(&self) -> bool {
        self.later.len() > 64
    }

    /// The first moment at which `count` of these nodes have room; `None` if that is now.
    pub fn first_with(&self, nodes: &NodeSet<W>, count: u32) -> Option<Time> {
        let missing = count.checked_sub(self.now.shared_with(nodes) + 1)?;
        // The fewer the nodes, the further apart they lie in `later`.
        if self.is_long() && missing == 0 && (nodes.len() as usize).pow(2) <= self.later.len() {
            return Some(
                nodes.iter().fold(NEVER, |first, node| first.min(self.ready_at[node as usize])),
            );
        }
        let mut later = self.later.iter().filter(|(_, node)| nodes.contains(*node));
        Some(later.nth(missing as usize).map_or(NEVER, |(time, _)| *time))
    }

    /// Those of the nodes that have room by `time`.
    pub fn ready_by(&self, nodes: &NodeSet<W>, time: Time) -> NodeSet<W> {
        if !self.is_long()
            || self.later.get(nodes.len() as usize).is_none_or(|(ready_at, _)| *ready_at > time)
        {
            let mut ready = self.now.clone();
            self.gather(&mut ready, &mut 0, time);
            return ready.and(nodes);
        }
        let mut ready = self.now.and(nodes);
        nodes.iter().for_each(|node| ready.insert_if(node, self.ready_at[node as usize] <= time));
        ready
    }

    /// Adds the nodes that have room by `time`, going on from `next` in [`Room::later`].
    #[inline(always)]
    pub fn gather(&self, ready: &mut NodeSet<W>, next: &mut usize, time: Time) {
        for &(_, node) in self.later[*next..].iter().take_while(|(ready_at, _)| *ready_at <= time) {
            ready.insert(node);
            *next += 1;
        }
    }
}
