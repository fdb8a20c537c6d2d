//! Which running jobs make way for one that may preempt them.

use std::cmp::Reverse;

use super::node_set::{NodeSet, Words};
use super::{Outcome, Search};
use crate::scenario::Time;
use crate::scheduler::Ending;
use crate::scheduler::model::{Model, Shape};
use crate::scheduler::state::{Entry, State};

/// KillWait and MessageTimeout at their defaults: a preemptor waits this long for its victims to go.
const PREEMPTION_PAUSE: Time = 40;
const REORDERINGS: usize = 2;

impl<W: Words> Search<W> {
    pub(super) fn preempt_for(
        &mut self,
        model: &Model,
        state: &mut State,
        entry: &Entry,
        allowed: &NodeSet<W>,
    ) -> Outcome {
        let shape = &model.shapes[entry.shape as usize];
        let nodes = self.with_room(model, state, shape).and(allowed);
        if nodes.len() < shape.sizing.min_nodes {
            return Outcome::NoRoom;
        }
        let Some(victims) = self.choose_victims(model, state, entry, &nodes) else {
            return Outcome::NoRoom;
        };
        if !self.placement_is_within_limits(model, state, entry) {
            return Outcome::OverLimit;
        }
        if state.job(entry.job).next_preemption <= state.now {
            for job in victims {
                let party = model.class(state.job(job).class).party.expect("a victim has a party");
                let grace = model.preemption.parties[party as usize].grace_seconds;
                state.cut_short(model, job, grace.into(), Ending::Preempted);
            }
            state.jobs[entry.job as usize].next_preemption = state.now + PREEMPTION_PAUSE;
            state.wake_at(state.now + PREEMPTION_PAUSE);
        }
        Outcome::Preempting
    }

    /// Leaves the preemptor's nodes in the placement. The set of victims need not be minimal.
    fn choose_victims(
        &mut self,
        model: &Model,
        state: &State,
        entry: &Entry,
        nodes: &NodeSet<W>,
    ) -> Option<Vec<u32>> {
        let shape = &model.shapes[entry.shape as usize];
        let preemptor = model.class(entry.class).party;
        let tenants = nodes.iter().flat_map(|node| state.machine.tenants_of(node));
        let mut candidates: Vec<u32> = tenants
            .filter(|tenant| tenant.yields_to(model, preemptor))
            .map(|tenant| tenant.job)
            .collect();
        candidates.sort_by_cached_key(|&job| {
            let (attempt, party) = (state.attempt(job), model.class(state.job(job).class).party);
            let rank = party.map(|party| model.preemption.parties[party as usize].rank);
            let youth = model.scenario.preemption.youngest_first.then_some(Reverse(attempt.start));
            (youth, rank, attempt.parts.len(), job)
        });
        candidates.dedup();
        let mut removed = self.remove_until_it_fits(model, state, shape, nodes, &candidates)?;
        for _ in 0..REORDERINGS {
            if removed <= 1 {
                break;
            }
            let chosen = self.chosen_nodes(model);
            candidates[..removed].rotate_right(1);
            candidates[1..removed]
                .sort_by_cached_key(|&job| Reverse(nodes_among(state, job, &chosen)));
            removed = self.remove_until_it_fits(model, state, shape, nodes, &candidates)?;
        }
        let chosen = self.chosen_nodes(model);
        candidates.truncate(removed);
        candidates.retain(|&job| nodes_among(state, job, &chosen) > 0);
        Some(candidates)
    }

    /// How many of the candidates, in order, have to go.
    fn remove_until_it_fits(
        &mut self,
        model: &Model,
        state: &State,
        shape: &Shape,
        nodes: &NodeSet<W>,
        candidates: &[u32],
    ) -> Option<usize> {
        let mut free: Vec<_> = nodes.iter().map(|node| (node, state.machine.free(node))).collect();
        let mut with_room = self.rooms.now(model, state, shape.need).and(nodes);
        let deciding = candidates.iter().position(|&job| {
            for part in state.attempt(job).parts_in(&state.parts) {
                if let Ok(at) = free.binary_search_by_key(&part.node, |(node, _)| *node) {
                    free[at].1 += part.held;
                    if shape.has_room(model, part.node, free[at].1) {
                        with_room.insert(part.node);
                    }
                }
            }
            let usable = free.iter().copied().filter(|(node, _)| with_room.contains(*node));
            with_room.len() >= shape.sizing.min_nodes
                && self.placement.choose(&model.cluster, &shape.sizing, usable)
        });
        deciding.map(|position| position + 1)
    }
}

fn nodes_among<W: Words>(state: &State, job: u32, nodes: &NodeSet<W>) -> usize {
    state
        .attempt(job)
        .parts_in(&state.parts)
        .iter()
        .filter(|part| nodes.contains(part.node))
        .count()
}
