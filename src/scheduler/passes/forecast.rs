//! When and where backfill expects a job to start. It knows time limits, never real run times.

use smallvec::SmallVec;

use super::Search;
use super::backfill::on_grid;
use super::node_set::{NodeSet, Words};
use crate::scenario::Time;
use crate::scheduler::Mode;
use crate::scheduler::model::{Model, Shape};
use crate::scheduler::state::{Entry, NEVER, State, Tenant};

/// The first batch of job ends is this long, and is aligned to a grid of the same step.
const BATCH: Time = 30;
/// Under `assoc_limit_stop`, how far off a job is planned that only a limit holds.
const LIMIT_DELAY: Time = 500;

/// What a pass has found out about a shape. The plan only fills up, so none of it stops being true.
#[derive(Clone, Default)]
pub struct Lessons {
    /// When reservations leave it too little to start on now, and the versions of the plan and the
    /// machine for which that was worked out.
    pub gap: ((u64, u64), Time),
    pass_number: u64,
    /// A time limit, and a moment before which no job with at least that limit can be planned.
    not_before: SmallVec<[(Time, Time); 8]>,
}

impl Lessons {
    fn not_before(&mut self, pass_number: u64, time_limit: Time) -> Time {
        if self.pass_number != pass_number {
            self.pass_number = pass_number;
            self.not_before.clear();
        }
        let shorter = self.not_before.iter().filter(|(limit, _)| *limit <= time_limit);
        shorter.map(|(_, time)| *time).max().unwrap_or(-NEVER)
    }

    fn learn(&mut self, time_limit: Time, not_before: Time) {
        self.not_before.retain(|(limit, time)| *limit < time_limit || *time > not_before);
        self.not_before.push((time_limit, not_before));
    }
}

impl<W: Words> Search<W> {
    /// The start and nodes to reserve for a job that cannot start now, if that is within the window.
    /// The times tried are now, and each later one at which the plan releases a node that it could use.
    pub(super) fn find_slot(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        held: bool,
    ) -> Option<(Time, NodeSet<W>)> {
        let (shape, time_limit) = (&model.shapes[entry.shape as usize], entry.time_limit());
        let pool = self.pools[shape.pool as usize].clone();
        let mut slice = match state.mode {
            Mode::NoShortcuts => 0,
            _ if held => 0,
            _ => self.first_hopeful_slice(model, state, entry, &pool)?,
        };
        let mut from = self.plan.begin_of(slice);
        while from <= self.plan.window_end() {
            let next_slice = self.plan.next_release(slice, &pool);
            let next_release = self.plan.begin_of(next_slice);
            let open = self.plan.unreserved(
                pool.clone(),
                slice,
                from + time_limit,
                shape.sizing.min_nodes,
            );
            if let Some((mut start, nodes)) =
                open.and_then(|open| self.forecast(model, state, shape, &open, next_release))
            {
                start = start.max(from);
                if start == state.now && held {
                    start =
                        if next_release < NEVER { next_release } else { state.now + LIMIT_DELAY };
                }
                if start > self.plan.window_end() {
                    return None;
                }
                let (first, last) = on_grid(model, start, time_limit);
                if start == from || !self.plan.overlaps(&nodes, first, last) {
                    return Some((start, nodes));
                }
                (from, slice) = (start, self.plan.slice_at(start));
            } else {
                (from, slice) = (next_release, next_slice);
            }
        }
        None
    }

    /// Skips the tries that must fail because too few nodes are both ready and unreserved.
    fn first_hopeful_slice(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        pool: &NodeSet<W>,
    ) -> Option<usize> {
        let (shape, time_limit) = (&model.shapes[entry.shape as usize], entry.time_limit());
        let (plan, count) = (&self.plan, shape.sizing.min_nodes);
        let lessons = &mut self.lessons[entry.shape as usize];
        let known = lessons.not_before(self.pass_number, time_limit);
        if known > plan.window_end() {
            return None;
        }
        let room = self.rooms.now_and_later(model, state, shape.need_preempting);
        // Rounding can shorten a reservation by up to a step.
        let surely_needed =
            (time_limit - Time::from(model.scenario.scheduling.bf_resolution)).max(0);
        let (mut ready, mut next_ready) = (room.now.clone(), 0);
        let mut slice = plan.release_before(known, pool);
        let hopeful = loop {
            let (from, next_slice) = (plan.begin_of(slice), plan.next_release(slice, pool));
            if from > plan.window_end() {
                break None;
            }
            room.gather(
                &mut ready,
                &mut next_ready,
                plan.begin_of(next_slice).min(plan.window_end()),
            );
            if plan.unreserved(ready.and(pool), slice, from + surely_needed, count).is_some() {
                break Some(slice);
            }
            slice = next_slice;
        };
        let not_before = hopeful.map_or(NEVER, |slice| plan.begin_of(slice));
        if not_before > known.max(state.now) {
            lessons.learn(time_limit, not_before);
        }
        hopeful
    }

    /// Slurm's coarse estimate: running jobs on these nodes are released in ever longer batches, and
    /// the job starts at the last end of the first batch that makes room. `None` if that is after `latest`.
    fn forecast(
        &mut self,
        model: &Model,
        state: &State,
        shape: &Shape,
        open: &NodeSet<W>,
        latest: Time,
    ) -> Option<(Time, NodeSet<W>)> {
        let preemptor = model.needs[shape.need_preempting as usize].preemptor;
        let tenants = state.machine.tenants();
        let counts =
            |tenant: &&Tenant| open.contains(tenant.node) && !tenant.yields_to(model, preemptor);
        let room = self.rooms.now_and_later(model, state, shape.need_preempting);
        let mut not_before = room.first_with(open, shape.sizing.min_nodes);
        loop {
            let mut released_until = -NEVER;
            let mut rest = tenants;
            if let Some(needed) = not_before {
                if needed > latest || needed == NEVER {
                    return None;
                }
                let batch_end = batch_end(model, tenants.iter().find(counts)?.expected_end, needed);
                let released;
                (released, rest) =
                    tenants.split_at(tenants.partition_point(|it| it.expected_end <= batch_end));
                released_until = released.iter().rfind(counts)?.expected_end;
            }
            // A job that has outrun its limit is expected to end at any moment.
            let start =
                if not_before.is_some() { released_until.max(state.now + 1) } else { state.now };
            if start > latest {
                return None;
            }
            let mut ready = room.now.clone();
            room.gather(&mut ready, &mut 0, released_until);
            let ready = ready.and(open);
            if shape.sizing.takes_any(ready.len()) {
                return Some((start, ready));
            }
            let gone = |tenant: &Tenant| {
                tenant.expected_end <= released_until || tenant.yields_to(model, preemptor)
            };
            let candidates =
                ready.iter().map(|node| (node, state.machine.free_without(node, gone)));
            if self.placement.choose(&model.cluster, &shape.sizing, candidates) {
                return Some((
                    start,
                    NodeSet::of(model.cluster.node_count(), self.placement.nodes()),
                ));
            }
            not_before = Some(rest.iter().find(counts)?.expected_end);
        }
    }
}

/// The end of the batch that holds the job end `needed`.
fn batch_end(model: &Model, earliest_end: Time, needed: Time) -> Time {
    let origin = model.floor_on_clock(earliest_end, BATCH) + BATCH;
    let beyond_first = (needed - origin - BATCH).max(0) as u64;
    let length = match u64::from(model.scenario.scheduling.bf_window_linear) {
        0 => BATCH as u64 * (beyond_first.div_ceil(BATCH as u64) + 1).next_power_of_two(),
        step => BATCH as u64 + beyond_first.next_multiple_of(step),
    };
    origin + length as Time
}
