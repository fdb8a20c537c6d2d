//! Why resources stand idle now.

use serde::Serialize;

use super::model::Shape;
use super::{Resources, Scheduler};

/// What stands idle on the nodes that are up, by cause: GPUs, or CPUs on a cluster that has no GPUs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Idle {
    /// No waiting job asks for this kind of node.
    pub nothing_waiting: u32,
    /// Only jobs that a limit holds back could use it.
    pub held_by_limit: u32,
    /// A waiting job would fit, but the node is kept for one that needs more to come free first.
    pub kept_for_larger_job: u32,
    /// Jobs wait for this kind of node, and each needs more than is free on it.
    pub fragments: u32,
}

impl Scheduler {
    pub fn idle(&self) -> Idle {
        let (model, state) = (&*self.model, &self.state);
        let counts_gpus = model.cluster.kinds.iter().any(|kind| kind.installed.gpus > 0);
        let amount =
            |resources: Resources| if counts_gpus { resources.gpus } else { resources.cpus };
        let (free_to_start, held) = self.shapes_waiting();
        let mut idle = Idle::default();
        for node in (0..model.cluster.node_count() as u32).filter(|&node| state.machine.is_up(node))
        {
            let free = state.machine.free(node);
            if amount(free) == 0 {
                continue;
            }
            let demands = |shapes: &[&Shape]| {
                let useful = shapes.iter().filter_map(|shape| shape.demand_on(model, node));
                useful.filter(|demand| amount(*demand) > 0).map(|demand| free.covers(demand)).max()
            };
            *match (demands(&free_to_start), demands(&held)) {
                (Some(true), _) => &mut idle.kept_for_larger_job,
                (_, Some(true)) => &mut idle.held_by_limit,
                (Some(false), _) | (_, Some(false)) => &mut idle.fragments,
                (None, None) => &mut idle.nothing_waiting,
            } += amount(free);
        }
        idle
    }

    /// The shapes of waiting jobs that no limit holds, and of those that one does.
    fn shapes_waiting(&self) -> (Vec<&Shape>, Vec<&Shape>) {
        let (model, state) = (&*self.model, &self.state);
        let mut seen = vec![[false; 2]; model.shapes.len()];
        for entry in state.queue.entries() {
            let seen = &mut seen[entry.shape as usize];
            // Held jobs of a shape that is also free to start change nothing.
            if !seen[0] {
                seen[usize::from(state.is_held(model, entry))] = true;
            }
        }
        // Jobs that can never start are reported on their own, and do not count as waiting.
        for job in self.deferred_jobs().filter(|&job| state.job(job).eligible <= state.now) {
            seen[model.first_class(job).shape as usize][1] = true;
        }
        let those = |held: usize| {
            model
                .shapes
                .iter()
                .zip(&seen)
                .filter(|(_, seen)| seen[held])
                .map(|(shape, _)| shape)
                .collect()
        };
        (those(0), those(1))
    }
}
