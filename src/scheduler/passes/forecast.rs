//! When and where backfill expects a job to start. It knows time limits, never real run times.

use rustc_hash::FxHashMap;

use super::Search;
use super::backfill::on_grid;
use super::backlog::Unplanned;
use super::node_set::{NodeSet, Words};
use super::plan::Plan;
use super::room::Room;
use crate::scenario::Time;
use crate::scheduler::Mode;
use crate::scheduler::model::{Model, Shape};
use crate::scheduler::placement::Placement;
use crate::scheduler::state::{NEVER, Release, State};

/// The first batch of job ends is this long, and is aligned to a grid of the same step.
const BATCH: Time = 30;
/// Under `assoc_limit_stop`, how far off a job is planned that only a limit holds.
const LIMIT_DELAY: Time = 500;

/// Of 64 nodes each.
const MOST_WORDS_OF_CHOICES: usize = 2048;

/// Where a shape that fills its nodes goes, given those that are ready. Such nodes are empty, so
/// nothing else matters, and pass after pass asks the same.
pub type Choices<W> = FxHashMap<(u32, NodeSet<W>), Option<NodeSet<W>>>;

/// The start and the nodes to reserve.
pub type Slot<W> = (Time, NodeSet<W>);

impl<W: Words> Search<W> {
    /// What the pass has learnt of when such a job can be planned.
    #[inline(always)]
    pub(super) fn not_before(&mut self, state: &State, entry: Unplanned) -> Time {
        let (since, versions) = (self.lessons_since, self.versions(state));
        match learns(state, entry) {
            true => {
                self.lessons[entry.shape as usize].not_before(since, versions, entry.time_limit())
            }
            false => -NEVER,
        }
    }

    /// For a job that cannot start now; `None` if it would start beyond the window.
    pub(super) fn find_slot(
        &mut self,
        model: &Model,
        state: &State,
        entry: Unplanned,
        known: Time,
    ) -> Option<Slot<W>> {
        let (shape, time_limit) = (&model.shapes[entry.shape as usize], entry.time_limit());
        let mut search = SlotSearch {
            model,
            state,
            shape,
            pool: &self.pools[shape.pool as usize],
            room: self.rooms.now_and_later(model, state, shape.need_preempting),
            plan: &self.plan,
            placement: &mut self.placement,
            choices: &mut self.choices,
            index: entry.shape,
            first_hope: NEVER,
        };
        let slot = search.run(known, time_limit, entry.held);
        if learns(state, entry) && (slot.is_none() || search.first_hope > known.max(state.now)) {
            let (not_before, versions) = (search.first_hope.max(known), self.versions(state));
            self.lessons[entry.shape as usize].learn(
                time_limit,
                not_before,
                slot.is_none().then_some(versions),
            );
        }
        slot
    }
}

fn learns(state: &State, entry: Unplanned) -> bool {
    state.mode != Mode::NoShortcuts && !entry.held
}

struct SlotSearch<'a, W> {
    model: &'a Model,
    state: &'a State,
    shape: &'a Shape,
    pool: &'a NodeSet<W>,
    room: &'a Room<W>,
    plan: &'a Plan<W>,
    placement: &'a mut Placement,
    choices: &'a mut Choices<W>,
    index: u32,
    /// The first time tried at which enough nodes were both ready soon enough and unreserved.
    first_hope: Time,
}

impl<W: Words> SlotSearch<'_, W> {
    /// The times tried are now, and each later one at which the plan releases a node of the pool.
    fn run(&mut self, not_before: Time, time_limit: Time, held: bool) -> Option<Slot<W>> {
        let Self { model, state, pool, room, plan, .. } = *self;
        let (count, window_end) = (self.shape.sizing.min_nodes, plan.window_end());
        // Rounding can shorten a reservation by up to a step.
        let surely_needed =
            (time_limit - Time::from(model.scenario.scheduling.bf_resolution)).max(0);
        let (mut ready, mut next_ready) = (room.now.clone(), 0);
        let mut slice =
            if not_before > state.now { plan.release_before(not_before, pool) } else { 0 };
        let mut from = plan.begin_of(slice);
        while from <= window_end {
            let next_slice = plan.next_release(slice, pool);
            let next_release = plan.begin_of(next_slice);
            match slice == 0 && next_release == NEVER {
                // With nothing planned, the forecast will tell as quickly which nodes are in time.
                true => ready.add(pool),
                false => room.gather(&mut ready, &mut next_ready, next_release.min(window_end)),
            }
            let (mut open, enough) = (pool.clone(), |nodes: &NodeSet<W>| nodes.has_at_least(count));
            let hopeful = match state.mode {
                Mode::NoShortcuts => Some(slice),
                _ => plan.narrow(&mut open, slice, from + surely_needed, |it| {
                    it.shared_with(&ready) >= count
                }),
            };
            if let Some(rest) = hopeful {
                self.first_hope = self.first_hope.min(from);
                if plan.narrow(&mut open, rest, from + time_limit, enough).is_some()
                    && let Some((mut start, nodes)) =
                        self.forecast(&open, &ready.and(&open), next_release.min(window_end))
                {
                    start = start.max(from);
                    if start == state.now && held {
                        start = if next_release < NEVER {
                            next_release
                        } else {
                            state.now + LIMIT_DELAY
                        };
                    }
                    let overlaps = || {
                        let (first, last) = on_grid(model, start, time_limit);
                        plan.overlaps(&nodes, slice, first, last)
                    };
                    if start == from || !overlaps() {
                        return (start <= window_end).then_some((start, nodes));
                    }
                    (from, slice) = (start, plan.slice_at(start));
                    continue;
                }
            }
            (from, slice) = (next_release, next_slice);
        }
        None
    }

    /// Slurm's coarse estimate: running jobs on these nodes are released in ever longer batches, and
    /// the job starts at the last end of the first batch that makes room. `None` if that is after `latest`,
    /// by when no node but those `in_time` has room.
    fn forecast(
        &mut self,
        open: &NodeSet<W>,
        in_time: &NodeSet<W>,
        latest: Time,
    ) -> Option<Slot<W>> {
        let Self { model, state, shape, room, .. } = *self;
        let preemptor = model.needs[shape.need_preempting as usize].preemptor;
        let releases = state.machine.releases();
        let counts = |it: &&Release| {
            open.contains(it.node)
                && (preemptor.is_none() || !state.machine.yields_to(model, it, preemptor))
        };
        let mut not_before = room.first_with(in_time, shape.sizing.min_nodes);
        loop {
            let (mut start, mut batch_end, mut rest) = (state.now, -NEVER, releases);
            if let Some(needed) = not_before {
                if needed > latest {
                    return None;
                }
                batch_end = end_of_batch(model, releases.iter().find(counts)?.expected_end, needed);
                let released;
                (released, rest) =
                    releases.split_at(releases.partition_point(|it| it.expected_end <= batch_end));
                // A job that has outrun its limit is expected to end at any moment.
                start = released.iter().rfind(counts)?.expected_end.max(state.now + 1);
                if start > latest {
                    return None;
                }
            }
            let ready = room.ready_by(in_time, batch_end);
            if shape.sizing.takes_any(ready.len()) {
                return Some((start, ready));
            }
            if let Some(nodes) = self.place(ready, batch_end, preemptor) {
                return Some((start, nodes));
            }
            not_before = Some(rest.iter().find(counts)?.expected_end);
        }
    }

    /// On those of the nodes that are ready, once the jobs due by `time` have gone.
    fn place(
        &mut self,
        ready: NodeSet<W>,
        time: Time,
        preemptor: Option<u32>,
    ) -> Option<NodeSet<W>> {
        let Self { model, state, shape, .. } = *self;
        let mut choose = |ready: &NodeSet<W>| {
            let free = |node| (node, state.machine.free_after(model, node, time, preemptor));
            let (cluster, nodes) = (&model.cluster, ready.iter().map(free));
            let fits = self.placement.choose_quickly(state.mode, cluster, &shape.sizing, nodes);
            fits.then(|| NodeSet::of(model.cluster.node_count(), self.placement.nodes()))
        };
        if !shape.fills_nodes || state.mode == Mode::NoShortcuts {
            return choose(&ready);
        }
        if self.choices.len() * model.cluster.node_count().div_ceil(64) > MOST_WORDS_OF_CHOICES {
            self.choices.clear();
        }
        self.choices
            .entry((self.index, ready))
            .or_insert_with_key(|(_, ready)| choose(ready))
            .clone()
    }
}

/// The end of the batch that holds the job end `needed`.
fn end_of_batch(model: &Model, earliest_end: Time, needed: Time) -> Time {
    let origin = model.floor_on_clock(earliest_end, BATCH) + BATCH;
    let beyond_first = (needed - origin - BATCH).max(0) as u64;
    let length = match u64::from(model.scenario.scheduling.bf_window_linear) {
        0 => BATCH as u64 * (beyond_first.div_ceil(BATCH as u64) + 1).next_power_of_two(),
        step => BATCH as u64 + beyond_first.next_multiple_of(step),
    };
    origin + length as Time
}
