//! Conservative backfill: each job in turn either starts or has whole nodes reserved for it.

use super::forecast::Slot;
use super::node_set::Words;
use super::outlook::Outlook;
use super::{Outcome, Search, may_reserve};
use crate::scenario::{MINUTE, Time};
use crate::scheduler::model::Model;
use crate::scheduler::state::State;

enum Step<W> {
    /// With the position of the next entry in the queue.
    Started(usize),
    Reserve(Slot<W>),
    Pass,
}

impl<W: Words> Search<W> {
    #[inline(never)]
    pub(super) fn backfill(&mut self, model: &Model, state: &mut State) {
        let settings = &model.scenario.scheduling;
        let most_slices = settings.bf_node_space_size.unwrap_or(settings.bf_max_job_test) as usize;
        self.plan.reset(state.now, state.now + Time::from(settings.bf_window) * MINUTE);
        self.versions_at_outset = self.versions(state);
        self.survey.renew(model, state, 0, 0);
        let mut outlook = Outlook::new(&self.survey);
        let (mut next, mut starts) = (0, 0);
        while let Some(index) =
            self.next_that_matters(model, state, &mut outlook, next, most_slices)
        {
            let position = self.survey.to_try[index] as usize;
            let entry = state.queue.entries()[position];
            next = index + 1;
            match self.start_or_plan(model, state, position) {
                Step::Started(next_position) => {
                    starts += 1;
                    if starts == settings.bf_max_job_start {
                        return;
                    }
                    self.survey.note_start(model, index, entry.class);
                    self.survey.renew(model, state, next, next_position);
                    outlook = Outlook::new(&self.survey);
                }
                Step::Reserve(_) if self.plan.slice_count() >= most_slices => return,
                Step::Reserve((start, nodes)) => {
                    let (start, end) = on_grid(model, start, entry.time_limit());
                    self.plan.reserve(&nodes, start, end);
                    outlook.note_reservation(model, state, &nodes, start);
                }
                Step::Pass => {}
            }
        }
    }

    fn start_or_plan(&mut self, model: &Model, state: &mut State, position: usize) -> Step<W> {
        let entry = state.queue.entries()[position];
        let held = state.is_held(model, &entry);
        let outcome = match (held, model.scenario.scheduling.assoc_limit_stop) {
            (false, _) => self.try_around_plan(model, state, position),
            (true, true) => Outcome::NoRoom,
            (true, false) => Outcome::OverLimit,
        };
        match outcome {
            Outcome::Started(next_position) => Step::Started(next_position),
            Outcome::OverLimit => Step::Pass,
            _ if model.class(entry.class).no_reserve || !may_reserve(model, state, &entry) => {
                Step::Pass
            }
            Outcome::Preempting => Step::Reserve((state.now, self.chosen_nodes(model))),
            Outcome::NoRoom => {
                self.find_slot(model, state, &entry, held).map_or(Step::Pass, Step::Reserve)
            }
        }
    }

    /// Starts the job if it fits on nodes that nobody needs before its limit is up.
    fn try_around_plan(&mut self, model: &Model, state: &mut State, position: usize) -> Outcome {
        let entry = state.queue.entries()[position];
        let shape = &model.shapes[entry.shape as usize];
        let (nodes, count) = (self.with_room(model, state, shape), shape.sizing.min_nodes);
        match self.plan.unreserved(nodes, state.now + entry.time_limit(), count) {
            Some(allowed) => self.try_to_start(model, state, position, &allowed, true),
            None => Outcome::NoRoom,
        }
    }
}

/// Slurm 22.05 rounds both ends of a reservation down, and keeps it at least one step long.
pub(super) fn on_grid(model: &Model, start: Time, time_limit: Time) -> (Time, Time) {
    let step = Time::from(model.scenario.scheduling.bf_resolution);
    let first = model.floor_on_clock(start, step);
    (first, model.floor_on_clock(start + time_limit, step).max(first + step))
}
