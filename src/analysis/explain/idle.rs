//! Why part of one node stood idle over a stretch of time.

use std::ops::Range;

use super::jobs::{Labeller, meaning};
use super::{Replay, Spell};
use crate::analysis::IdleCauses;
use crate::analysis::words::count;
use crate::scenario::Time;
use crate::scheduler::{IdleCause, Scheduler};

/// The spells cover the span, as far as it lies within the period.
#[inline(never)]
pub fn idle_spells(replay: &mut Replay, node: u32, span: &Range<Time>) -> Vec<Spell> {
    let end = span.end.min(replay.horizon);
    let mut scheduler = replay.at(span.start.max(0)).clone();
    let labeller = Labeller::new(&scheduler);
    let mut spells = Vec::<Spell>::new();
    let mut before = None;
    while scheduler.now() < end {
        let (start, found) = (scheduler.now(), scheduler.idle_cause_on(node));
        let is_up = scheduler.free_on(node).is_some();
        if before.replace((found, is_up)) != Some((found, is_up)) {
            let (name, detail) = match found {
                Some((cause, job)) => {
                    (cause_name(cause), detail(&scheduler, &labeller, node, cause, job))
                }
                None if is_up => ("In use", "Nothing on the node is idle.".into()),
                None => ("Down", "The node is out of service.".into()),
            };
            let job = found.and_then(|(_, job)| job);
            spells.push(Spell { start, end, name: name.into(), detail, job });
        }
        scheduler.step_to_change(end);
        spells.last_mut().into_iter().for_each(|spell| spell.end = scheduler.now());
    }
    spells
}

pub(super) fn cause_name(cause: IdleCause) -> &'static str {
    IdleCauses::<()>::default().labelled()[cause as usize].0
}

fn detail(
    scheduler: &Scheduler,
    labeller: &Labeller,
    node: u32,
    cause: IdleCause,
    job: Option<u32>,
) -> String {
    let Some(job) = job else { return "No waiting job asks for this kind of node.".into() };
    let name = |job: u32| {
        let label = labeller.label(scheduler, job);
        format!("Job {} ({}, {}, limit {})", label.id, label.user, label.size, label.time_limit)
    };
    match cause {
        IdleCause::HeldByLimit => {
            let limit = scheduler.waiting_job(job).map(|waiting| meaning(&waiting.reason));
            format!("{} would fit, but a limit holds it. {}", name(job), limit.unwrap_or_default())
        }
        IdleCause::KeptForLargerJob => {
            let workload = scheduler.workload();
            let nodes = workload.requests[workload.jobs[job as usize].request as usize].nodes;
            let why = match (nodes, scheduler.first_in_line(job)) {
                (_, Some(first)) if first != job => {
                    format!(". {} is ahead of it, first in line", name(first))
                }
                (2.., _) => format!(", and needs {nodes} nodes at once"),
                _ => ", and no pass has started it yet".into(),
            };
            format!("{} has room on this node{why}.", name(job))
        }
        IdleCause::Fragments | IdleCause::NothingWaiting => {
            let free = scheduler.free_on(node).unwrap_or_default();
            format!(
                "Free here: {} and {}. {} needs more than is free, as does every other job that \
                 waits for this kind of node.",
                count(free.gpus, "GPU"),
                count(free.cpus, "CPU"),
                name(job)
            )
        }
    }
}
