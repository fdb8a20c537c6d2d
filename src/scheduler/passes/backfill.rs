//! Conservative backfill: each job in turn either starts or has whole nodes reserved for it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::backlog::Unplanned;
use super::node_set::{NodeSet, Words};
use super::{Outcome, Search, may_reserve};
use crate::scenario::{MINUTE, Time};
use crate::scheduler::Mode;
use crate::scheduler::model::Model;
use crate::scheduler::state::{Entry, State};

impl<W: Words> Search<W> {
    /// Breaks where one of Slurm's caps ends the pass.
    #[inline(never)]
    pub(super) fn backfill(&mut self, model: &Model, state: &mut State) -> ControlFlow<()> {
        let settings = &model.scenario.scheduling;
        self.plan.reset(state.now, state.now + Time::from(settings.bf_window) * MINUTE);
        self.lessons_since = self.versions(state);
        self.overtakers.clear();
        self.survey.reset(model);
        self.backlog.clear();
        self.note_shapes_with_room(model, state);
        let (mut next, mut starts) = (0, 0);
        while let Some(position) = self.first_candidate(model, state, next) {
            if position > next {
                self.pass_over(model, state, next..position);
            }
            let entry = state.queue.entries()[position];
            next = position + 1;
            if self.survey.admit(model, state, model.class(entry.class), 1) == 0 {
                continue;
            }
            let held = state.is_held(model, &entry);
            let allowed = match state.mode {
                Mode::NoShortcuts => self.plan_all_before(model, state, &entry)?,
                _ if held => None,
                _ => self.plan_what_concerns(model, state, &entry)?,
            };
            let allowed = allowed.filter(|_| !held);
            match allowed.map(|nodes| self.try_to_start(model, state, position, &nodes, true)) {
                Some(Outcome::Started(next_position)) => {
                    starts += 1;
                    if starts == settings.bf_max_job_start {
                        return Break(());
                    }
                    self.survey.note_start(model, entry.class);
                    next = next_position;
                    if !self.backlog.is_empty() {
                        self.overtakers.push((entry.job, self.backlog.len()));
                    }
                }
                Some(Outcome::Preempting) => {
                    let nodes = self.chosen_nodes(model);
                    self.plan_those_overtaken(model, state);
                    self.plan_those_on(model, state, self.backlog.len(), nodes.clone());
                    // Its victims' nodes may now come free sooner than the pass has learnt.
                    self.lessons_since = self.versions(state);
                    if gets_reservation(model, state, &entry) {
                        self.reserve(model, &nodes, state.now, entry.time_limit())?;
                    }
                }
                Some(Outcome::OverLimit) => {}
                Some(Outcome::NoRoom) | None => self.postpone(model, state, &entry, held),
            }
        }
        Continue(())
    }

    /// For entries that are known not to start.
    fn pass_over(&mut self, model: &Model, state: &State, positions: Range<usize>) {
        let entries = &state.queue.entries()[positions];
        if self.survey.is_plain {
            let tried = &entries[..entries.len().min(self.survey.tries_left)];
            self.survey.tries_left -= tried.len();
            return self.backlog.extend(tried.iter().map(|entry| Unplanned::new(entry, false)));
        }
        // Neighbours are often of one class, and then the commonest limits hold all or none of them.
        for alike in entries.chunk_by(|one, other| one.class == other.class) {
            if self.survey.tries_left == 0 {
                break;
            }
            let class = model.class(alike[0].class);
            let tried = self.survey.admit(model, state, class, alike.len());
            if model.scenario.scheduling.assoc_limit_stop || !state.holds_all_of(class) {
                for entry in &alike[..tried] {
                    self.postpone(model, state, entry, state.is_held(model, entry));
                }
            }
        }
    }

    #[inline(always)]
    fn postpone(&mut self, model: &Model, state: &State, entry: &Entry, held: bool) {
        if (!held || model.scenario.scheduling.assoc_limit_stop)
            && gets_reservation(model, state, entry)
        {
            self.backlog.push(Unplanned::new(entry, held));
        }
    }

    /// Returns when the reservation begins.
    #[inline]
    pub(super) fn reserve(
        &mut self,
        model: &Model,
        nodes: &NodeSet<W>,
        start: Time,
        time_limit: Time,
    ) -> ControlFlow<(), Time> {
        if self.plan.slice_count() >= most_slices(model) {
            return Break(());
        }
        let (start, end) = on_grid(model, start, time_limit);
        self.plan.reserve(nodes, start, end);
        Continue(start)
    }
}

#[inline(always)]
fn gets_reservation(model: &Model, state: &State, entry: &Entry) -> bool {
    let class = model.class(entry.class);
    class.always_reserves || !class.no_reserve && may_reserve(model, state, entry)
}

pub(super) fn most_slices(model: &Model) -> usize {
    let settings = &model.scenario.scheduling;
    settings.bf_node_space_size.unwrap_or(settings.bf_max_job_test) as usize
}

/// Slurm 22.05 rounds both ends of a reservation down, and keeps it at least one step long.
pub(super) fn on_grid(model: &Model, start: Time, time_limit: Time) -> (Time, Time) {
    let step = Time::from(model.scenario.scheduling.bf_resolution);
    let first = model.floor_on_clock(start, step);
    (first, model.floor_on_clock(start + time_limit, step).max(first + step))
}
