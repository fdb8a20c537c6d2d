//! What a cluster has and what a job holds, in GPUs or, where there are none, in CPUs.

use std::ops::Range;

use super::Unit;
use crate::scenario::order::sorted_by;
use crate::scenario::{Account, Limit, LimitValue, Limits, Scenario, Time, Tres};
use crate::scheduler::Attempt;
use crate::simulation::Run;
use crate::workload::{Request, Workload};

pub(super) struct Machine {
    pub unit: Unit,
    /// One nameless type on a cluster that has no GPUs.
    pub types: Vec<String>,
    type_of_node: Vec<usize>,
    /// These add up to what is available; an outage is a negative amount.
    pub supply: Vec<Supply>,
}

pub(super) struct Supply {
    pub gpu_type: usize,
    pub span: Range<Time>,
    pub amount: i64,
}

impl Machine {
    pub fn new(scenario: &Scenario, workload: &Workload) -> Self {
        let mut types: Vec<String> = scenario.gpu_types().into_iter().map(Into::into).collect();
        let unit = if types.is_empty() { Unit::Cpu } else { Unit::Gpu };
        types.resize(types.len().max(1), String::new());
        let (mut type_of_node, mut supply) = (Vec::new(), Vec::new());
        for group in &scenario.nodes {
            let gpu_type = types.iter().position(|name| *name == group.gpu_type).unwrap_or(0);
            type_of_node.resize(type_of_node.len() + group.count as usize, gpu_type);
            let per_node = i64::from(if unit == Unit::Gpu { group.gpus } else { group.cpus });
            let amount = per_node * i64::from(group.count);
            supply.push(Supply { gpu_type, span: Time::MIN..Time::MAX, amount });
            for (span, down) in nodes_down(workload, &group.name) {
                let amount = -per_node * i64::from(down.min(group.count));
                supply.push(Supply { gpu_type, span, amount });
            }
        }
        Self { unit, types, type_of_node, supply }
    }

    /// In GPU-seconds, by type.
    pub fn available(&self, period: &Range<Time>) -> Vec<f64> {
        let mut seconds = vec![0.0; self.types.len()];
        for supply in &self.supply {
            seconds[supply.gpu_type] += supply.amount as f64 * overlap(&supply.span, period) as f64;
        }
        seconds
    }

    /// The type and amount on each of the attempt's nodes.
    pub fn held(&self, run: &Run, attempt: &Attempt) -> impl Iterator<Item = (usize, u32)> {
        attempt.parts_in(run.parts).iter().map(|part| {
            let amount = if self.unit == Unit::Gpu { part.held.gpus } else { part.held.cpus };
            (self.type_of_node[part.node as usize], amount)
        })
    }

    pub fn held_in_all(&self, run: &Run, attempt: &Attempt) -> u32 {
        match self.unit {
            Unit::Gpu => attempt.gpus,
            Unit::Cpu => self.held(run, attempt).map(|(_, cpus)| cpus).sum(),
        }
    }

    /// A job's size is what it asks for, which no policy changes.
    pub fn asked(&self, request: &Request) -> u32 {
        if self.unit == Unit::Gpu {
            return request.gpu_count();
        }
        let on_every_node = request.cpus.tasks_per_node.map(|n| n.saturating_mul(request.nodes));
        let tasks = on_every_node.or(request.cpus.tasks).unwrap_or(request.nodes);
        tasks.saturating_mul(request.cpus.per_task.unwrap_or(1))
    }

    pub fn tres(&self) -> Tres {
        if self.unit == Unit::Gpu { Tres::Gpu } else { Tres::Cpu }
    }

    /// The account's own GrpTRES, if Slurm is set to enforce it.
    pub fn ceiling(&self, scenario: &Scenario, account: &Account) -> Option<u64> {
        self.cap(scenario, &account.association.limits, Limit::GrpTRES)
    }

    pub fn cap(&self, scenario: &Scenario, limits: &Limits, limit: Limit) -> Option<u64> {
        match limits.get(&limit)? {
            LimitValue::PerTres(values) if scenario.scheduling.enforces_limits() => {
                scenario.cap_in(values)
            }
            _ => None,
        }
    }
}

/// In seconds.
pub(super) fn overlap(one: &Range<Time>, other: &Range<Time>) -> Time {
    (one.end.min(other.end) - one.start.max(other.start)).max(0)
}

/// Every outage takes the group's first nodes, so where two overlap the larger one counts.
fn nodes_down(workload: &Workload, group: &str) -> Vec<(Range<Time>, u32)> {
    let outages = || workload.outages.iter().filter(|outage| outage.node_group == group);
    let edges = sorted_by(outages().flat_map(|outage| [outage.start, outage.end]), Ord::cmp);
    let down_at = |time: Time| {
        let current = outages().filter(|outage| (outage.start..outage.end).contains(&time));
        current.map(|outage| outage.count).max()
    };
    edges.array_windows().filter_map(|&[start, end]| Some((start..end, down_at(start)?))).collect()
}
