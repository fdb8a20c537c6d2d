//! Reservations are worked out only once they could affect a start. The plan is thrown away when the
//! pass ends, so the rest never are.

use std::ops::ControlFlow::{self, Continue};

use smallvec::SmallVec;

use super::Search;
use super::backfill::most_slices;
use super::node_set::{NodeSet, Words};
use super::outlook::Hope;
use crate::scenario::Time;
use crate::scheduler::model::Model;
use crate::scheduler::state::{Entry, State};

/// An entry that has had its turn, and is owed a reservation.
#[derive(Clone, Copy)]
pub struct Unplanned {
    pub shape: u32,
    time_limit_seconds: u32,
    /// By a limit, at its turn.
    pub held: bool,
    is_due: bool,
}

impl Unplanned {
    pub fn new(entry: &Entry, held: bool) -> Self {
        Self {
            shape: entry.shape,
            time_limit_seconds: entry.time_limit_seconds,
            held,
            is_due: false,
        }
    }

    pub fn time_limit(&self) -> Time {
        self.time_limit_seconds.into()
    }
}

/// The nodes on which an entry may start, if any are left to it. A full plan breaks the pass off.
type Allowed<W> = ControlFlow<(), Option<NodeSet<W>>>;

impl<W: Words> Search<W> {
    /// Slurm's way, which the other must agree with.
    #[inline(never)]
    pub(super) fn plan_all_before(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
    ) -> Allowed<W> {
        for unplanned in std::mem::take(&mut self.backlog) {
            self.plan_one(model, state, unplanned, &mut None)?;
        }
        let nodes = self.with_room(model, state, &model.shapes[entry.shape as usize]);
        Continue(self.plan.unreserved(nodes, state.now + entry.time_limit(), 0))
    }

    /// Stops as soon as the entry's hope is gone, or none that are left could stand in its way.
    #[inline]
    pub(super) fn plan_what_concerns(
        &mut self,
        model: &Model,
        state: &mut State,
        entry: &Entry,
    ) -> Allowed<W> {
        let mut hope = self.hope_of(model, state, entry);
        // Each reservation makes up to two slices. Nothing may be left out of a plan that could fill
        // up, nor put off until a victim's grace time has changed the forecast on other nodes.
        let may_fill = self.plan.slice_count() + 2 * (self.backlog.len() + 1) >= most_slices(model);
        let shape = &model.shapes[entry.shape as usize];
        let takes_all =
            may_fill || shape.need_preempting != shape.need && model.preemption.gives_grace;
        // Those that were left unplanned gather at the front. These are the nodes that they may want.
        let (mut left, mut next, mut wanted) = (0, 0, NodeSet::of(model.cluster.node_count(), []));
        let mut end = self.backlog.len();
        while let Some(known) = hope.as_mut().filter(|_| next < end) {
            if std::mem::take(&mut known.has_changed) && !takes_all {
                while next < end && !self.could_obstruct(model, state, self.backlog[end - 1], known)
                {
                    end -= 1;
                }
                continue;
            }
            if !self.overtakers.is_empty() {
                self.plan_those_overtaken(model, state);
                (hope, end) = (self.hope_of(model, state, entry), self.backlog.len());
                continue;
            }
            let unplanned = self.backlog[next];
            let pool = self.pool_of(model, unplanned);
            next += 1;
            if !takes_all && !pool.intersects(&known.nodes) {
                wanted.add(pool);
                (self.backlog[left], left) = (unplanned, left + 1);
                continue;
            }
            if pool.intersects(&wanted) {
                (left, wanted) = self.plan_those_sharing(model, state, left, pool.clone())?;
            }
            self.plan_one(model, state, unplanned, &mut hope)?;
        }
        self.backlog.drain(left..next);
        Continue(hope.map(|hope| hope.nodes))
    }

    /// Plans those that had their turn before a job started, on the machine as it was then.
    #[inline(never)]
    pub(super) fn plan_those_overtaken(&mut self, model: &Model, state: &mut State) {
        let mut overtakers = std::mem::take(&mut self.overtakers);
        let lifted: SmallVec<_, 8> = overtakers.iter().map(|&(job, _)| state.lift(job)).collect();
        let length = self.backlog.len();
        for ((job, passed), tenancy) in overtakers.drain(..).zip(lifted) {
            let nodes = state.attempt(job).parts_in(&state.parts).iter().map(|part| part.node);
            let nodes = NodeSet::of(model.cluster.node_count(), nodes);
            self.plan_those_on(model, state, passed - (length - self.backlog.len()), nodes);
            state.put_back(job, tenancy);
        }
        self.overtakers = overtakers;
    }

    /// For the first `count`, which were put off, so that the plan has room for them.
    pub(super) fn plan_those_on(
        &mut self,
        model: &Model,
        state: &State,
        count: usize,
        nodes: NodeSet<W>,
    ) {
        let planned = self.plan_those_sharing(model, state, count, nodes).continue_value();
        self.backlog.drain(planned.expect("the plan has room").0..count);
    }

    /// Of the first `count`, plans those that may want these nodes, and those that they in turn
    /// depend on. Returns how many are left, and the nodes that those may want.
    #[inline(never)]
    fn plan_those_sharing(
        &mut self,
        model: &Model,
        state: &State,
        count: usize,
        mut nodes: NodeSet<W>,
    ) -> ControlFlow<(), (usize, NodeSet<W>)> {
        for unplanned in self.backlog[..count].iter_mut().rev() {
            let pool = &self.pools[model.shapes[unplanned.shape as usize].pool as usize];
            unplanned.is_due = pool.intersects(&nodes);
            if unplanned.is_due {
                nodes.add(pool);
            }
        }
        let (mut left, mut wanted) = (0, NodeSet::of(model.cluster.node_count(), []));
        for index in 0..count {
            let unplanned = self.backlog[index];
            if unplanned.is_due {
                self.plan_one(model, state, unplanned, &mut None)?;
            } else {
                wanted.add(self.pool_of(model, unplanned));
                (self.backlog[left], left) = (unplanned, left + 1);
            }
        }
        Continue((left, wanted))
    }

    fn pool_of(&self, model: &Model, unplanned: Unplanned) -> &NodeSet<W> {
        &self.pools[model.shapes[unplanned.shape as usize].pool as usize]
    }

    #[inline(always)]
    fn plan_one(
        &mut self,
        model: &Model,
        state: &State,
        unplanned: Unplanned,
        hope: &mut Option<Hope<W>>,
    ) -> ControlFlow<()> {
        // In a long queue, most are already known to lie beyond the window.
        match self.not_before(state, unplanned) {
            time if time > self.plan.window_end() => Continue(()),
            time => self.plan_from(model, state, unplanned, time, hope),
        }
    }

    #[inline(never)]
    fn plan_from(
        &mut self,
        model: &Model,
        state: &State,
        unplanned: Unplanned,
        not_before: Time,
        hope: &mut Option<Hope<W>>,
    ) -> ControlFlow<()> {
        if let Some((start, nodes)) = self.find_slot(model, state, unplanned, not_before) {
            let start = self.reserve(model, &nodes, start, unplanned.time_limit())?;
            hope.take_if(|hope| hope.is_dashed_by(model, state, &nodes, start));
        }
        Continue(())
    }
}
