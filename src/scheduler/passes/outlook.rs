//! How much of a backfill pass can still affect a start. The plan is thrown away when the pass ends,
//! so the rest need not be worked out.

use std::ops::Range;

use super::node_set::{NodeSet, Words};
use super::survey::Survey;
use super::{Search, could_hold};
use crate::scenario::Time;
use crate::scheduler::Mode;
use crate::scheduler::model::Model;
use crate::scheduler::state::{Entry, NEVER, State};

/// Indices are into the survey. It holds until the next start.
pub struct Outlook<W> {
    /// No entry from here on can start.
    end: usize,
    /// Of the entry before `end`, once that has been looked at.
    hope: Option<Hope<W>>,
    /// No entry between here and that one can start, or can reserve a node that it wants.
    clear_from: usize,
    /// Whether the hope, or the plan for its nodes, has changed since `clear_from` was worked out.
    hope_has_changed: bool,
}

/// A job that could start now, as far as the plan has come.
struct Hope<W> {
    shape: u32,
    /// The unreserved nodes that have room for it.
    nodes: NodeSet<W>,
    until: Time,
}

/// For one shape.
#[derive(Clone, Copy, Default)]
pub struct LongestLimit {
    /// Of the plan and the machine, when this was worked out.
    versions: u64,
    /// The time limit must be shorter than this.
    below: Time,
}

impl<W: Words> Outlook<W> {
    pub fn new(survey: &Survey) -> Self {
        Self { end: survey.to_try.len(), hope: None, clear_from: 0, hope_has_changed: true }
    }

    pub fn note_reservation(
        &mut self,
        model: &Model,
        state: &State,
        nodes: &NodeSet<W>,
        from: Time,
    ) {
        self.hope.take_if(|hope| {
            hope.nodes.intersects(nodes) && {
                self.hope_has_changed = true;
                from <= hope.until && {
                    hope.nodes.subtract(nodes);
                    !could_hold(model, state, &model.shapes[hope.shape as usize], &hope.nodes)
                }
            }
        });
    }
}

impl<W: Words> Search<W> {
    /// The first entry from `next` on that has to be tried.
    #[inline]
    pub(super) fn next_that_matters(
        &mut self,
        model: &Model,
        state: &State,
        outlook: &mut Outlook<W>,
        next: usize,
        most_slices: usize,
    ) -> Option<usize> {
        if state.mode == Mode::NoShortcuts {
            return (next < outlook.end).then_some(next);
        }
        while outlook.hope.is_none() && outlook.end > next {
            outlook.end = self.end_of_those_in_doubt(state, next..outlook.end);
            if outlook.end > next {
                outlook.hope = self.hope_of(model, state, self.entry_at(state, outlook.end - 1));
                outlook.clear_from = outlook.end - 1;
                outlook.end -= usize::from(outlook.hope.is_none());
            }
        }
        let hope = outlook.hope.as_ref().filter(|_| next < outlook.end)?;
        if self.survey.was_capped {
            return Some(next);
        }
        if std::mem::take(&mut outlook.hope_has_changed) {
            while outlook.clear_from > next {
                let entry = self.entry_at(state, outlook.clear_from - 1);
                if self.could_obstruct(model, state, entry, hope)
                    || self.hope_of(model, state, entry).is_some()
                {
                    break;
                }
                outlook.clear_from -= 1;
            }
        }
        // A full plan would end the pass, and each reservation makes up to two slices.
        let last = outlook.end - 1;
        let plan_cannot_fill = self.plan.slice_count() + 2 * (last - next) < most_slices;
        Some(if outlook.clear_from <= next && plan_cannot_fill { last } else { next })
    }

    /// Passes over the last entries that are already known to be too long to start. Most are.
    fn end_of_those_in_doubt(&self, state: &State, range: Range<usize>) -> usize {
        let entries = state.queue.entries();
        // The plan and the machine only fill up, so what was too long earlier in the pass still is.
        let in_doubt = |&position: &u32| {
            let entry = &entries[position as usize];
            let longest = self.longest_to_start[entry.shape as usize];
            (longest.versions < self.versions_at_outset) | (entry.time_limit() < longest.below)
        };
        let last = self.survey.to_try[range.clone()].iter().rposition(in_doubt);
        range.start + last.map_or(0, |last| last + 1)
    }

    fn entry_at<'a>(&self, state: &'a State, index: usize) -> &'a Entry {
        &state.queue.entries()[self.survey.to_try[index] as usize]
    }

    /// `None` only if the entry certainly cannot start, however the pass goes on.
    #[inline]
    fn hope_of(&mut self, model: &Model, state: &State, entry: &Entry) -> Option<Hope<W>> {
        let shape = &model.shapes[entry.shape as usize];
        let versions = self.versions(state);
        if self.longest_to_start[entry.shape as usize].versions != versions {
            let nodes = self.with_room(model, state, shape);
            let runs_out =
                self.plan.runs_out_at(nodes, |nodes| could_hold(model, state, shape, nodes));
            self.longest_to_start[entry.shape as usize] =
                LongestLimit { versions, below: runs_out - state.now };
        }
        if entry.time_limit() >= self.longest_to_start[entry.shape as usize].below
            || state.is_held(model, entry)
        {
            return None;
        }
        let (nodes, until) = (self.with_room(model, state, shape), state.now + entry.time_limit());
        Some(Hope { shape: entry.shape, nodes: self.plan.unreserved(nodes, until, 0)?, until })
    }

    /// False only if the entry's reservation certainly leaves the hope's nodes alone until it is over.
    #[inline]
    fn could_obstruct(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        hope: &Hope<W>,
    ) -> bool {
        // The hope changes only with the plan or the machine.
        let versions = self.versions(state);
        if self.longest_to_obstruct[entry.shape as usize].versions != versions {
            let below = self.hole_near(model, state, entry, hope).unwrap_or(0);
            self.longest_to_obstruct[entry.shape as usize] = LongestLimit { versions, below };
        }
        entry.time_limit() < self.longest_to_obstruct[entry.shape as usize].below
            && (model.scenario.scheduling.assoc_limit_stop || !state.is_held(model, entry))
    }

    /// Bounds the reservations of this shape that begin on one of the hope's nodes while it runs.
    fn hole_near(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        hope: &Hope<W>,
    ) -> Option<Time> {
        let shape = &model.shapes[entry.shape as usize];
        // Rounding can move either end of a reservation earlier by up to a step.
        let step = Time::from(model.scenario.scheduling.bf_resolution);
        let (pool, latest) = (&self.pools[shape.pool as usize], hope.until + step);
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
