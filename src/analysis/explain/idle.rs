//! Why part of one node stood idle over a stretch of time.

use std::ops::Range;

use super::jobs::{Labeller, meaning};
use super::spells::extend;
use super::{Replay, Spell};
use crate::analysis::IdleCauses;
use crate::scenario::Time;
use crate::scheduler::{IdleCause, Scheduler};

/// The spells cover the span, as far as it lies within the period.
pub fn idle_spells(replay: &mut Replay, node: u32, span: &Range<Time>) -> Vec<Spell> {
    let end = span.end.min(replay.horizon);
    let mut scheduler = replay.at(span.start.max(0)).clone();
    let labeller = Labeller::new(&scheduler);
    let mut spells = Vec::new();
    while scheduler.now() < end {
        let start = scheduler.now();
        let (name, detail, job) = describe(&scheduler, &labeller, node);
        scheduler.step_to_change(end);
        extend(&mut spells, Spell { start, end: scheduler.now(), name: name.into(), detail, job });
    }
    spells
}

pub(super) fn cause_name(cause: IdleCause) -> &'static str {
    IdleCauses::<()>::default().labelled()[cause as usize].0
}

fn describe(
    scheduler: &Scheduler,
    labeller: &Labeller,
    node: u32,
) -> (&'static str, String, Option<u32>) {
    let Some(free) = scheduler.free_on(node) else {
        return ("Down", "The node is out of service.".into(), None);
    };
    let Some((cause, job)) = scheduler.idle_cause_on(node) else {
        return ("In use", "Nothing on the node is idle.".into(), None);
    };
    let Some(job) = job else {
        return (cause_name(cause), "No waiting job asks for this kind of node.".into(), None);
    };
    let label = labeller.label(scheduler, job);
    let who =
        format!("Job {} ({}, {}, limit {})", label.id, label.user, label.size, label.time_limit);
    let detail = match cause {
        IdleCause::HeldByLimit => {
            let limit = scheduler.waiting_job(job).map(|waiting| meaning(&waiting.reason));
            format!("{who} would fit, but a limit holds it. {}", limit.unwrap_or_default())
        }
        IdleCause::KeptForLargerJob => format!(
            "{who} has room on this node, but needs further nodes too, or may not delay the jobs \
             ahead of it, or awaits the next pass."
        ),
        IdleCause::Fragments | IdleCause::NothingWaiting => format!(
            "Free here: {} GPUs and {} CPUs. {who} needs more than is free, as does every other \
             job that waits for this kind of node.",
            free.gpus, free.cpus
        ),
    };
    (cause_name(cause), detail, Some(job))
}
