//! priority/multifactor: a job's priority as a sum of weighted factors.

use serde::Serialize;

use super::Part;
use super::model::{Class, Cluster, Counts, Model, Shape, Tree, TresIndex};
use crate::scenario::{MINUTE, PriorityFlag, Scenario, Time, Tres};

/// The weighted terms of a priority: the columns of `sprio`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Terms {
    pub age: f64,
    pub assoc: f64,
    pub fairshare: f64,
    pub job_size: f64,
    pub partition: f64,
    pub qos: f64,
    pub tres: f64,
    /// Subtracted.
    pub nice: f64,
}

impl Terms {
    pub fn priority(&self) -> u32 {
        let Self { age, assoc, fairshare, job_size, partition, qos, tres, nice } = self;
        // The cast truncates and saturates, as Slurm does.
        ((age + assoc + fairshare + job_size + partition + qos + tres - nice) as u32).max(1)
    }
}

/// What a priority depends on that changes while a job waits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pricing {
    pub fairshare: f64,
    pub age: Time,
    /// Once a scheduler has tried the job, its size is the CPUs it would get, not those requested.
    pub tried: bool,
}

/// The terms that are settled when a job is submitted.
#[derive(Clone)]
pub struct FixedTerms {
    terms: Terms,
    /// Before and after it is tried. Under SMALL_RELATIVE_TO_TIME, still to be divided by minutes.
    size: [f64; 2],
    per_minute: bool,
}

#[inline]
pub fn terms(model: &Model, class: &Class, time_limit: Time, pricing: Pricing) -> Terms {
    let (settings, fixed) = (&model.scenario.priority, &class.terms);
    let mut size = fixed.size[usize::from(pricing.tried)];
    if fixed.per_minute {
        size = (size / (time_limit / MINUTE) as f64).min(1.0);
        size = if settings.favor_small { 1.0 - size } else { size };
    }
    let max_age = settings.max_age.seconds();
    let age = if pricing.age >= max_age { 1.0 } else { pricing.age as f64 / max_age as f64 };
    Terms {
        age: age * f64::from(settings.weight_age),
        fairshare: pricing.fairshare * f64::from(settings.weight_fairshare),
        job_size: size * f64::from(settings.weight_job_size),
        ..fixed.terms
    }
}

/// What each factor is divided by.
pub struct Normaliser {
    assoc: f64,
    partition: f64,
    qos: f64,
    /// For each partition; `None` under NO_NORMAL_TRES.
    tres_totals: Option<Vec<Counts>>,
    tres_weights: Vec<(Tres, TresIndex, f64)>,
    nodes: f64,
    cpus: f64,
}

impl Normaliser {
    pub fn new(
        scenario: &Scenario,
        cluster: &Cluster,
        tree: &Tree,
        partitions: &[Vec<u32>],
    ) -> Self {
        let flags = &scenario.priority.flags;
        let normalised =
            |flag| !flags.contains(&flag) && !flags.contains(&PriorityFlag::NoNormalAll);
        let divisor = |flag, values: &mut dyn Iterator<Item = u32>| {
            f64::from(values.max().filter(|_| normalised(flag)).unwrap_or(1).max(1))
        };
        let total_of = |(nodes, partition): (&Vec<u32>, u32)| {
            let whole = nodes.iter().map(|&node| Part { node, held: cluster.kind(node).installed });
            let mut total = cluster.count(whole);
            cluster.bill(partition, &mut total);
            total
        };
        let job_factors = &mut scenario.partitions.iter().map(|it| it.priority_job_factor);
        Self {
            assoc: divisor(
                PriorityFlag::NoNormalAssoc,
                &mut tree.assocs.iter().map(|it| it.priority),
            ),
            partition: divisor(PriorityFlag::NoNormalPart, job_factors),
            qos: divisor(PriorityFlag::NoNormalQos, &mut scenario.qos.iter().map(|it| it.priority)),
            tres_totals: normalised(PriorityFlag::NoNormalTres)
                .then(|| partitions.iter().zip(0..).map(total_of).collect()),
            tres_weights: (scenario.priority.weight_tres.iter())
                .filter_map(|(tres, &weight)| {
                    Some((tres.clone(), cluster.tres_index(tres)?, weight))
                })
                .collect(),
            nodes: cluster.node_count() as f64,
            cpus: cluster.total_cpus as f64,
        }
    }

    /// The parts of [`Terms::tres`].
    pub fn tres_terms(&self, shape: &Shape) -> impl Iterator<Item = (&Tres, f64)> {
        self.tres_weights.iter().map(|(tres, index, weight)| {
            let totals = self.tres_totals.as_ref();
            let total = totals.map_or(1, |totals| totals[shape.partition as usize][*index]);
            let factor =
                if total == 0 { 0.0 } else { shape.requested[*index] as f64 / total as f64 };
            (tres, factor * weight)
        })
    }

    pub fn fixed_terms(
        &self,
        scenario: &Scenario,
        (assoc_priority, qos_priority): (u32, u32),
        shape: &Shape,
        nice: i32,
    ) -> FixedTerms {
        let settings = &scenario.priority;
        let per_minute = settings.flags.contains(&PriorityFlag::SmallRelativeToTime);
        let nodes = f64::from(shape.sizing.min_nodes) / self.nodes;
        let size = |cpus: u64| {
            let cpus = cpus as f64 / self.cpus;
            match (per_minute, settings.favor_small) {
                (true, _) => cpus.max(nodes),
                (false, false) => ((nodes + cpus) / 2.0).min(1.0),
                (false, true) => ((1.0 - nodes).max(0.0) + (1.0 - cpus).max(0.0)) / 2.0,
            }
        };
        let requested = shape.requested[TresIndex::CPU];
        let tried = shape.estimate.as_ref().map_or(requested, |estimate| estimate.cpus);
        let job_factor = scenario.partitions[shape.partition as usize].priority_job_factor;
        let term =
            |value: u32, divisor: f64, weight: u32| f64::from(value) / divisor * f64::from(weight);
        FixedTerms {
            terms: Terms {
                assoc: term(assoc_priority, self.assoc, settings.weight_assoc),
                partition: term(job_factor, self.partition, settings.weight_partition),
                qos: term(qos_priority, self.qos, settings.weight_qos),
                tres: self.tres_terms(shape).fold(0.0, |sum, (_, term)| sum + term),
                nice: nice.into(),
                ..Terms::default()
            },
            size: [size(requested), size(tried)],
            per_minute,
        }
    }
}
