//! The main scheduler: strict queue order, with no regard for time limits or for backfill's plan.

use super::node_set::{NodeSet, Words};
use super::{Outcome, Search, may_reserve};
use crate::scheduler::model::Model;
use crate::scheduler::state::State;

#[derive(Clone, Copy, Default)]
pub struct PartitionProgress {
    blocked: bool,
    entries_seen: u32,
}

impl<W: Words> Search<W> {
    /// Returns whether it did nothing, and would have done nothing at any depth.
    pub(super) fn main_pass(&mut self, model: &Model, state: &mut State, mut depth: usize) -> bool {
        let settings = &model.scenario.scheduling;
        self.progress.fill(PartitionProgress::default());
        let mut withdrawn = NodeSet::<W>::of(model.cluster.node_count(), []);
        let (mut position, mut starts, mut last_array, mut preempted) = (0, 0, None, false);
        while let Some(&entry) = state.queue.entries().get(position) {
            let class = model.class(entry.class);
            let progress = &mut self.progress[class.partition as usize];
            position += 1;
            // The waiting tasks of an array are one record to Slurm.
            if class.array.is_none() || class.array != last_array {
                let Some(left) = depth.checked_sub(1) else { return false };
                depth = left;
                progress.entries_seen += 1;
            }
            last_array = class.array;
            if progress.blocked
                || (1..progress.entries_seen).contains(&settings.partition_job_depth)
            {
                continue;
            }
            let shape = model.shape(class);
            if state.is_held(model, &entry) {
                if !settings.assoc_limit_stop || state.counters.is_throttled(class) {
                    if class.array.is_some() && !class.gates.has_others {
                        let rest = state.queue.entries()[position..].iter();
                        position += rest.take_while(|task| task.class == entry.class).count();
                    }
                    continue;
                }
            } else {
                let mut allowed = self.with_room(model, state, shape);
                allowed.subtract(&withdrawn);
                let outcome = match allowed.has_at_least(shape.sizing.min_nodes) {
                    true => self.try_to_start(model, state, position - 1, &allowed, false),
                    false => Outcome::NoRoom,
                };
                match outcome {
                    Outcome::Started(next) => {
                        (position, starts) = (next, starts + 1);
                        if starts == settings.sched_max_job_start {
                            break;
                        }
                        continue;
                    }
                    Outcome::OverLimit => continue,
                    Outcome::Preempting => preempted = true,
                    Outcome::NoRoom => {}
                }
            }
            if !may_reserve(model, state, &entry) {
                continue;
            }
            // Every node of the partition is withdrawn from the others too, even those that the
            // job could never use, unless it names all of its own.
            let blocked = !shape.sizing.names_all_its_nodes();
            self.progress[class.partition as usize].blocked = blocked;
            let pool = if blocked { class.partition } else { shape.pool };
            withdrawn.add(&self.pools[pool as usize]);
            if withdrawn.len() as usize == model.cluster.node_count()
                || !self.any_could_start(model, state, &withdrawn)
            {
                break;
            }
        }
        starts == 0 && !preempted
    }
}
