//! The two schedulers. They keep nothing between passes but caches and scratch space.

mod backfill;
mod backlog;
mod forecast;
mod lessons;
mod main_pass;
mod node_set;
mod outlook;
mod plan;
mod preemption;
mod room;
mod survey;

use node_set::{NodeSet, Words};

use super::model::{Measure, Model, Shape};
use super::placement::Placement;
use super::state::{Entry, State};
use super::{Mode, Part};

#[derive(Clone)]
pub enum Passes {
    Small(Search<[u64; 1]>),
    Medium(Search<[u64; 4]>),
    Large(Search<Vec<u64>>),
}

impl Passes {
    pub fn new(model: &Model) -> Self {
        match model.cluster.node_count() {
            ..=64 => Self::Small(Search::new(model)),
            65..=256 => Self::Medium(Search::new(model)),
            _ => Self::Large(Search::new(model)),
        }
    }

    pub fn run_those_due(&mut self, model: &Model, state: &mut State) {
        match self {
            Self::Small(search) => search.run_those_due(model, state),
            Self::Medium(search) => search.run_those_due(model, state),
            Self::Large(search) => search.run_those_due(model, state),
        }
    }
}

#[derive(Clone)]
pub struct Search<W> {
    pools: Vec<NodeSet<W>>,
    rooms: room::Rooms<W>,
    placement: Placement,
    choices: forecast::Choices<W>,
    parts: Vec<Part>,
    progress: Vec<main_pass::PartitionProgress>,
    plan: plan::Plan<W>,
    survey: survey::Survey,
    /// In the queue's order.
    backlog: Vec<backlog::Unplanned>,
    /// The jobs that started while reservations were owed, each with the backlog's length then.
    overtakers: Vec<(u32, usize)>,
    /// For each shape, what this pass has learnt about it.
    lessons: Vec<lessons::Lessons>,
    longest_to_start: Vec<outlook::LongestLimit>,
    longest_to_obstruct: Vec<outlook::LongestLimit>,
    /// How many there have been. What could obstruct one says nothing of the next.
    hopes: u64,
    /// Of the plan and the machine, when the lessons that still hold began.
    lessons_since: u64,
    /// Whether a pass is, under these versions of the machine and the queue.
    worth_it: ((u64, u64), bool),
}

/// What came of trying to start a job on certain nodes.
enum Outcome {
    /// With the position of the next entry.
    Started(usize),
    /// Its victims are leaving the nodes of the last placement.
    Preempting,
    /// It fits, but on nodes that would take it over a limit.
    OverLimit,
    NoRoom,
}

impl<W: Words> Search<W> {
    fn new(model: &Model) -> Self {
        let nodes = model.cluster.node_count();
        Self {
            pools: model
                .pools
                .iter()
                .map(|pool| NodeSet::of(nodes, pool.iter().copied()))
                .collect(),
            rooms: room::Rooms::new(model),
            placement: Placement::default(),
            choices: Default::default(),
            parts: Vec::new(),
            progress: vec![Default::default(); model.scenario.partitions.len()],
            plan: plan::Plan::new(nodes),
            survey: survey::Survey::new(model),
            backlog: Vec::new(),
            lessons: vec![lessons::Lessons::default(); model.shapes.len()],
            longest_to_start: vec![Default::default(); model.shapes.len()],
            longest_to_obstruct: vec![Default::default(); model.shapes.len()],
            hopes: 0,
            lessons_since: 0,
            overtakers: Vec::new(),
            worth_it: ((0, 0), true),
        }
    }

    /// Apart from its siblings, so that a browser optimises only the one that is in use.
    #[inline(never)]
    fn run_those_due(&mut self, model: &Model, state: &mut State) {
        if let Some(depth) = state.timers.take_main_pass(model, state.now)
            && (!self.is_worth_a_pass(model, state) || self.main_pass(model, state, depth))
            && state.mode != Mode::NoShortcuts
        {
            state.timers.drop_full_pass();
        }
        let jobs_wait = !state.queue.entries().is_empty();
        if state.timers.take_backfill(model, state.now, jobs_wait)
            && self.is_worth_a_pass(model, state)
        {
            let _ = self.backfill(model, state);
        }
        if state.mode == Mode::NoShortcuts {
            state.timers.expect_full_pass(model, state.now);
        }
    }

    /// A pass in which no job can start leaves no trace.
    #[inline(always)]
    fn is_worth_a_pass(&mut self, model: &Model, state: &mut State) -> bool {
        // A job that arrives cannot make a pass less worth it.
        let (versions, worth_it) = &mut self.worth_it;
        let (machine, queue) =
            std::mem::replace(versions, (state.machine.version(), state.queue.version()));
        if machine != state.machine.version() || !*worth_it && queue != state.queue.version() {
            let withdrawn = NodeSet::of(model.cluster.node_count(), []);
            self.worth_it.1 = self.any_could_start(model, state, &withdrawn);
        }
        let (_, worth_it) = self.worth_it;
        if worth_it {
            state.queue.put_in_order(model);
        }
        worth_it
    }

    /// False only if each waiting job is held by a limit, or has no room outside these nodes.
    #[inline]
    fn any_could_start(&mut self, model: &Model, state: &State, withdrawn: &NodeSet<W>) -> bool {
        for &index in state.queue.shapes_waiting() {
            let shape = &model.shapes[index as usize];
            let mut nodes = self.with_room(model, state, shape);
            nodes.subtract(withdrawn);
            let is_free = |&class: &u32| !state.holds_all_of(model.class(class));
            if could_hold(model, state, shape, &nodes)
                && state.queue.classes_waiting(index).iter().any(is_free)
            {
                return true;
            }
        }
        state.mode == Mode::NoShortcuts
    }

    /// Both only grow, so the sum changes whenever the plan or the machine does.
    fn versions(&self, state: &State) -> u64 {
        self.plan.version() + state.machine.version()
    }

    /// The nodes that could take a part of the shape now, by preempting if need be.
    #[inline(always)]
    fn with_room(&mut self, model: &Model, state: &State, shape: &Shape) -> NodeSet<W> {
        self.rooms.now(model, state, shape.need_preempting).and(&self.pools[shape.pool as usize])
    }

    /// Both schedulers start jobs through here.
    fn try_to_start(
        &mut self,
        model: &Model,
        state: &mut State,
        position: usize,
        allowed: &NodeSet<W>,
        backfilled: bool,
    ) -> Outcome {
        let entry = state.queue.entries()[position];
        let shape = &model.shapes[entry.shape as usize];
        let free = self.rooms.now(model, state, shape.need).and(allowed);
        if self.place_where_counted(model, state, &entry, &free)
            || self.place(model, state, shape, &free)
        {
            if !self.placement_is_within_limits(model, state, &entry) {
                return Outcome::OverLimit;
            }
            return Outcome::Started(state.start(model, position, &self.parts, backfilled));
        }
        if shape.need_preempting == shape.need {
            return Outcome::NoRoom;
        }
        self.preempt_for(model, state, &entry, allowed)
    }

    /// Under a limit on distinct nodes, Slurm prefers those that the limit already counts.
    #[inline]
    fn place_where_counted(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        free: &NodeSet<W>,
    ) -> bool {
        let class = model.class(entry.class);
        entry.is_limited && class.gates.has_others && {
            let mut checks = model.standing(class).after_trial.iter();
            checks.find(|check| check.measure == Measure::Nodes).is_some_and(|check| {
                let counted =
                    NodeSet::of(model.cluster.node_count(), state.counters.nodes_counted(check));
                self.place(model, state, model.shape(class), &counted.and(free))
            })
        }
    }

    #[inline]
    fn place(&mut self, model: &Model, state: &State, shape: &Shape, nodes: &NodeSet<W>) -> bool {
        let candidates = nodes.iter().map(|node| (node, state.machine.free(node)));
        nodes.has_at_least(shape.sizing.min_nodes)
            && self.placement.choose_quickly(state.mode, &model.cluster, &shape.sizing, candidates)
    }

    fn placement_is_within_limits(&mut self, model: &Model, state: &State, entry: &Entry) -> bool {
        self.parts.clear();
        let sizing = &model.shapes[entry.shape as usize].sizing;
        self.placement.parts(&model.cluster, sizing).for_each(|part| self.parts.push(part));
        state.may_hold(model, entry, &self.parts)
    }

    fn chosen_nodes(&self, model: &Model) -> NodeSet<W> {
        NodeSet::of(model.cluster.node_count(), self.placement.nodes())
    }
}

/// False only if the shape certainly does not fit on these nodes, each of which has room for a unit.
#[inline(always)]
fn could_hold<W: Words>(model: &Model, state: &State, shape: &Shape, nodes: &NodeSet<W>) -> bool {
    nodes.has_at_least(shape.sizing.min_nodes)
        && (shape.sizing.is_uniform()
            || shape.need_preempting != shape.need
            || offer_enough_units(model, state, shape, nodes.clone()))
}

#[inline(never)]
fn offer_enough_units<W: Words>(
    model: &Model,
    state: &State,
    shape: &Shape,
    nodes: NodeSet<W>,
) -> bool {
    let sizing = &shape.sizing;
    let units =
        |node| u64::from(sizing.units_offered(model.cluster.kind(node), state.machine.free(node)));
    nodes.iter().map(units).sum::<u64>() >= sizing.units.into()
}

/// Whether a job that cannot start blocks its partition and gets a reservation.
#[inline]
fn may_reserve(model: &Model, state: &State, entry: &Entry) -> bool {
    let min_age = model.scenario.scheduling.bf_min_age_reserve;
    entry.priority >= model.class(entry.class).min_priority_to_reserve
        && (min_age == 0 || state.now - state.job(entry.job).eligible >= min_age.into())
}
