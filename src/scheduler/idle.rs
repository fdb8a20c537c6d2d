//! Why resources stand idle now.

use std::cmp::Reverse;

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

/// The fields of [`Idle`], in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleCause {
    NothingWaiting,
    HeldByLimit,
    KeptForLargerJob,
    Fragments,
}

impl Scheduler {
    pub fn idle(&self) -> Idle {
        let mut idle = Idle::default();
        for (_, amount, cause) in self.idle_nodes() {
            *match cause {
                IdleCause::NothingWaiting => &mut idle.nothing_waiting,
                IdleCause::HeldByLimit => &mut idle.held_by_limit,
                IdleCause::KeptForLargerJob => &mut idle.kept_for_larger_job,
                IdleCause::Fragments => &mut idle.fragments,
            } += amount;
        }
        idle
    }

    /// Each node that is up and has something idle, with the amount and its cause.
    pub fn idle_nodes(&self) -> impl Iterator<Item = (u32, u32, IdleCause)> {
        let (amount, (free_to_start, held)) = (self.counted(), self.shapes_waiting());
        (0..self.model.cluster.node_count() as u32).filter_map(move |node| {
            let free = self.free_on(node).filter(|free| amount(*free) > 0)?;
            let any_fits = |shapes: &[&Shape]| {
                let mut fits = shapes.iter().filter_map(|shape| self.fits(shape, node, amount));
                fits.next().map(|first| first || fits.any(|fits| fits))
            };
            let cause = match (any_fits(&free_to_start), any_fits(&held)) {
                (Some(true), _) => IdleCause::KeptForLargerJob,
                (_, Some(true)) => IdleCause::HeldByLimit,
                (Some(false), _) | (_, Some(false)) => IdleCause::Fragments,
                (None, None) => IdleCause::NothingWaiting,
            };
            Some((node, amount(free), cause))
        })
    }

    /// One node's cause, with the waiting job of highest priority that makes it so.
    pub fn idle_cause_on(&self, node: u32) -> Option<(IdleCause, Option<u32>)> {
        let (model, state, amount) = (&*self.model, &self.state, self.counted());
        self.free_on(node).filter(|free| amount(*free) > 0)?;
        let queued = state.queue.entries().iter().filter_map(|entry| {
            let fits = self.fits(&model.shapes[entry.shape as usize], node, amount)?;
            Some((fits, fits && !state.is_held(model, entry), entry.priority, Reverse(entry.job)))
        });
        let deferred = self.deferred_jobs().filter(|&job| state.job(job).eligible <= state.now);
        let deferred = deferred.filter_map(|job| {
            let fits = self.fits(model.shape(model.first_class(job)), node, amount)?;
            Some((fits, false, 0, Reverse(job)))
        });
        Some(match queued.chain(deferred).max() {
            Some((true, true, _, job)) => (IdleCause::KeptForLargerJob, Some(job.0)),
            Some((true, false, _, job)) => (IdleCause::HeldByLimit, Some(job.0)),
            Some((false, _, _, job)) => (IdleCause::Fragments, Some(job.0)),
            None => (IdleCause::NothingWaiting, None),
        })
    }

    /// `None` while the node is down.
    pub fn free_on(&self, node: u32) -> Option<Resources> {
        self.state.machine.is_up(node).then(|| self.state.machine.free(node))
    }

    fn counted(&self) -> impl Fn(Resources) -> u32 + Copy + use<> {
        let counts_gpus = self.model.cluster.kinds.iter().any(|kind| kind.installed.gpus > 0);
        move |resources| if counts_gpus { resources.gpus } else { resources.cpus }
    }

    /// `None` if the shape has no use for what is counted on that node.
    #[inline]
    fn fits(&self, shape: &Shape, node: u32, amount: impl Fn(Resources) -> u32) -> Option<bool> {
        let demand = shape.demand_on(&self.model, node).filter(|demand| amount(*demand) > 0)?;
        Some(self.state.machine.free(node).covers(demand))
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
