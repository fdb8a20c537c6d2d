//! Which entries could still start in a backfill pass, and which could stand in their way.

use std::hint::select_unpredictable;

use super::backlog::Unplanned;
use super::node_set::{NodeSet, Words};
use super::{Search, could_hold};
use crate::scenario::Time;
use crate::scheduler::Mode;
use crate::scheduler::model::Model;
use crate::scheduler::state::{Entry, NEVER, State};

/// A job that could start now, as far as the plan has come.
pub struct Hope<W> {
    shape: u32,
    /// The unreserved nodes that have room for it.
    pub nodes: NodeSet<W>,
    until: Time,
    /// Whether the plan for its nodes has grown, so that fewer entries may stand in its way.
    pub has_changed: bool,
}

impl<W: Words> Hope<W> {
    /// Takes note of a reservation.
    pub fn is_dashed_by(
        &mut self,
        model: &Model,
        state: &State,
        nodes: &NodeSet<W>,
        from: Time,
    ) -> bool {
        self.has_changed = self.nodes.intersects(nodes);
        self.has_changed && from <= self.until && {
            self.nodes.subtract(nodes);
            !could_hold(model, state, &model.shapes[self.shape as usize], &self.nodes)
        }
    }
}

/// For one shape.
#[derive(Clone, Copy, Default)]
pub struct LongestLimit {
    /// Of the plan and the machine, when this was worked out.
    versions: u64,
    /// The time limit must be shorter than this.
    pub below: Time,
}

impl<W: Words> Search<W> {
    /// While nothing is planned, room is all that a job needs.
    pub(super) fn note_shapes_with_room(&mut self, model: &Model, state: &State) {
        let versions = self.versions(state);
        for &index in state.queue.shapes_waiting() {
            let shape = &model.shapes[index as usize];
            let has_room = could_hold(model, state, shape, &self.with_room(model, state, shape));
            let below = select_unpredictable(has_room, NEVER, 0);
            self.longest_to_start[index as usize] = LongestLimit { versions, below };
        }
    }

    /// The position of the first entry from `first` on that might start. It looks no further than
    /// the pass is sure to have tries for, and then returns where it stopped.
    #[inline(never)]
    pub(super) fn first_candidate(
        &mut self,
        model: &Model,
        state: &State,
        mut first: usize,
    ) -> Option<usize> {
        let entries = state.queue.entries();
        let end = entries.len().min(first.saturating_add(self.survey.tries_left));
        if state.mode == Mode::NoShortcuts || first == end {
            return (first < end).then_some(first);
        }
        // The plan and the machine only fill up, so what was too long earlier in the pass still is.
        loop {
            let known = &self.longest_to_start[..];
            let in_doubt = |entry: &Entry| entry.time_limit() < known[entry.shape as usize].below;
            let Some(skipped) = entries[first..end].iter().position(in_doubt) else {
                return (end < entries.len()).then_some(end);
            };
            first += skipped;
            let entry = &entries[first];
            if self.has_time(model, state, entry.shape, entry.time_limit())
                && !state.is_held(model, entry)
            {
                return Some(first);
            }
            first += 1;
        }
    }

    /// False only if a job of the shape with this limit certainly finds no room, however the pass goes on.
    #[inline(always)]
    fn has_time(&mut self, model: &Model, state: &State, index: u32, time_limit: Time) -> bool {
        let versions = self.versions(state);
        if self.longest_to_start[index as usize].versions != versions {
            let shape = &model.shapes[index as usize];
            let nodes = self.with_room(model, state, shape);
            let runs_out =
                self.plan.runs_out_at(nodes, |nodes| could_hold(model, state, shape, nodes));
            self.longest_to_start[index as usize] =
                LongestLimit { versions, below: runs_out - state.now };
        }
        time_limit < self.longest_to_start[index as usize].below
    }

    #[inline]
    pub(super) fn hope_of(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
    ) -> Option<Hope<W>> {
        let (shape, until) = (&model.shapes[entry.shape as usize], state.now + entry.time_limit());
        let nodes = self.with_room(model, state, shape);
        let nodes = self.plan.unreserved(nodes, until, shape.sizing.min_nodes)?;
        self.hopes += 1;
        Some(Hope { shape: entry.shape, nodes, until, has_changed: true })
    }

    /// False only if the entry's reservation certainly leaves the hope's nodes alone until it is over.
    #[inline]
    pub(super) fn could_obstruct(
        &mut self,
        model: &Model,
        state: &State,
        entry: Unplanned,
        hope: &Hope<W>,
    ) -> bool {
        let versions = self.versions(state) + self.hopes;
        if self.longest_to_obstruct[entry.shape as usize].versions != versions {
            let below = self.hole_near(model, state, entry.shape, hope).unwrap_or(0);
            self.longest_to_obstruct[entry.shape as usize] = LongestLimit { versions, below };
        }
        entry.time_limit() < self.longest_to_obstruct[entry.shape as usize].below
    }

    /// Bounds the reservations of this shape that begin on one of the hope's nodes while it runs.
    fn hole_near(
        &mut self,
        model: &Model,
        state: &State,
        shape: u32,
        hope: &Hope<W>,
    ) -> Option<Time> {
        let shape = &model.shapes[shape as usize];
        // Rounding can move either end of a reservation earlier by up to a step.
        let step = Time::from(model.scenario.scheduling.bf_resolution);
        let (pool, latest) = (&self.pools[shape.pool as usize], hope.until + step);
        // This holds for an entry that a job has overtaken too: it was shown to begin after that job.
        let room = self.rooms.now_and_later(model, state, shape.need_preempting);
        let shared = room.ready_by(&hope.nodes.and(pool), latest);
        let on_shared = room.first_with(&shared, 1).unwrap_or(state.now);
        if on_shared == NEVER {
            return None;
        }
        let earliest =
            room.first_with(pool, shape.sizing.min_nodes).unwrap_or(state.now).max(on_shared);
        let closed = (earliest <= latest)
            .then(|| self.plan.runs_out_at(shared, |nodes| nodes.has_at_least(1)))?;
        Some(closed - earliest + step)
    }
}
