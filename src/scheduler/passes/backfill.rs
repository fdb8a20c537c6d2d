//! Conservative backfill: each job in turn either starts or has whole nodes reserved for it.

use super::node_set::{NodeSet, Words};
use super::{Outcome, Search, could_hold, may_reserve};
use crate::scenario::{MINUTE, Time};
use crate::scheduler::Mode;
use crate::scheduler::model::Model;
use crate::scheduler::state::State;

/// The entries that a pass will try, given the caps on how many.
#[derive(Clone)]
pub struct Survey {
    /// Positions in the queue.
    to_try: Vec<u32>,
    tallies: Vec<u32>,
    /// Each tally that was raised, and for which of `to_try`.
    raised: Vec<(usize, u32)>,
}

impl Survey {
    pub fn new(model: &Model) -> Self {
        Self { to_try: Vec::new(), tallies: vec![0; model.tallies], raised: Vec::new() }
    }

    /// Keeps the first `kept` entries and looks afresh at the queue from `position` on.
    fn renew(&mut self, model: &Model, state: &State, kept: usize, position: usize) {
        self.to_try.truncate(kept);
        while let Some((_, tally)) = self.raised.pop_if(|(index, _)| *index >= kept) {
            self.tallies[tally as usize] -= 1;
        }
        let settings = &model.scenario.scheduling;
        // Neighbours are often alike, and then a limit holds all or none of them.
        let mut last = (u32::MAX, false);
        for (entry, position) in state.queue.entries().range(position..).zip(position as u32..) {
            if self.to_try.len() >= settings.bf_max_job_test as usize {
                break;
            }
            let class = model.class(entry.class);
            if last.0 != entry.class {
                let held = match settings.assoc_limit_stop {
                    true => state.counters.is_throttled(class),
                    false => state.is_held_before_trial(class),
                };
                last = (entry.class, held);
            }
            let caps = &class.backfill_caps;
            if last.1 || caps.iter().any(|cap| self.tallies[cap.tally as usize] >= cap.most) {
                continue;
            }
            for cap in caps {
                self.tallies[cap.tally as usize] += 1;
                self.raised.push((self.to_try.len(), cap.tally));
            }
            self.to_try.push(position);
        }
    }

    fn note_start(&mut self, model: &Model, index: usize, class: u32) {
        for cap in model.class(class).backfill_caps.iter().filter(|cap| !cap.counts_starts) {
            self.tallies[cap.tally as usize] -= 1;
            self.raised.retain(|&raised| raised != (index, cap.tally));
        }
    }
}

/// A job that could start now as far as the plan has come.
struct Hope<W> {
    shape: u32,
    /// The unreserved nodes that have room for it.
    nodes: NodeSet<W>,
    until: Time,
}

impl<W: Words> Hope<W> {
    fn is_dashed_by(
        &mut self,
        model: &Model,
        state: &State,
        reserved: &NodeSet<W>,
        from: Time,
    ) -> bool {
        if from > self.until || !self.nodes.intersects(reserved) {
            return false;
        }
        self.nodes.subtract(reserved);
        !could_hold(model, state, &model.shapes[self.shape as usize], &self.nodes)
    }
}

impl<W: Words> Search<W> {
    pub(super) fn backfill(&mut self, model: &Model, state: &mut State) {
        let settings = &model.scenario.scheduling;
        let most_slices = settings.bf_node_space_size.unwrap_or(settings.bf_max_job_test) as usize;
        self.pass_number += 1;
        self.plan.reset(state.now, state.now + Time::from(settings.bf_window) * MINUTE);
        self.survey.renew(model, state, 0, 0);
        let (mut next, mut end, mut starts) = (0, self.survey.to_try.len(), 0);
        let mut hope = None;
        loop {
            // Nothing after the last job that could still start can matter.
            while hope.is_none() && end > next && state.mode != Mode::NoShortcuts {
                hope = self.hope_of(model, state, end - 1);
                end -= usize::from(hope.is_none());
            }
            if next >= end {
                return;
            }
            let position = self.survey.to_try[next] as usize;
            let entry = state.queue.entries()[position];
            next += 1;
            let held = match settings.assoc_limit_stop {
                true => state.is_held(model, &entry),
                false if state.is_held_after_trial(model, &entry) => continue,
                false => false,
            };
            let outcome =
                if held { Outcome::NoRoom } else { self.try_around_plan(model, state, position) };
            let reservation = match outcome {
                Outcome::Started(next_position) => {
                    starts += 1;
                    if starts == settings.bf_max_job_start {
                        return;
                    }
                    self.survey.note_start(model, next - 1, entry.class);
                    self.survey.renew(model, state, next, next_position);
                    (end, hope) = (self.survey.to_try.len(), None);
                    continue;
                }
                Outcome::OverLimit => continue,
                _ if model.class(entry.class).no_reserve || !may_reserve(model, state, &entry) => {
                    continue;
                }
                Outcome::Preempting => Some((state.now, self.chosen_nodes(model))),
                Outcome::NoRoom => self.find_slot(model, state, &entry, held),
            };
            if let Some((start, nodes)) = reservation {
                if self.plan.slice_count() >= most_slices {
                    return;
                }
                let (start, end) = on_grid(model, start, entry.time_limit());
                self.plan.reserve(&nodes, start, end);
                hope.take_if(|hope| hope.is_dashed_by(model, state, &nodes, start));
            }
        }
    }

    /// Starts the job if it fits on nodes that nobody needs before its limit is up.
    fn try_around_plan(&mut self, model: &Model, state: &mut State, position: usize) -> Outcome {
        let entry = state.queue.entries()[position];
        let shape = &model.shapes[entry.shape as usize];
        let (nodes, count) = (self.with_room(model, state, shape), shape.sizing.min_nodes);
        match self.plan.unreserved(nodes, 0, state.now + entry.time_limit(), count) {
            Some(allowed) => self.try_to_start(model, state, position, &allowed, true),
            None => Outcome::NoRoom,
        }
    }

    /// `None` only if this entry of the survey certainly cannot start, however the pass goes on.
    fn hope_of(&mut self, model: &Model, state: &State, index: usize) -> Option<Hope<W>> {
        let entry = &state.queue.entries()[self.survey.to_try[index] as usize];
        let (shape, until) = (&model.shapes[entry.shape as usize], state.now + entry.time_limit());
        let versions = (self.plan.version(), state.machine.version());
        let mut gap = self.lessons[entry.shape as usize].gap;
        if gap.0 != versions {
            let nodes = self.with_room(model, state, shape);
            gap = (
                versions,
                self.plan.runs_out_at(nodes, |nodes| could_hold(model, state, shape, nodes)),
            );
            self.lessons[entry.shape as usize].gap = gap;
        }
        if until >= gap.1 || state.is_held(model, entry) {
            return None;
        }
        let nodes = self.with_room(model, state, shape);
        Some(Hope { shape: entry.shape, nodes: self.plan.unreserved(nodes, 0, until, 0)?, until })
    }
}

/// Slurm 22.05 rounds both ends of a reservation down, and keeps it at least one step long.
pub(super) fn on_grid(model: &Model, start: Time, time_limit: Time) -> (Time, Time) {
    let step = Time::from(model.scenario.scheduling.bf_resolution);
    let first = model.floor_on_clock(start, step);
    (first, model.floor_on_clock(start + time_limit, step).max(first + step))
}
