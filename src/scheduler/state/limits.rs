//! The counters behind the limits, and which jobs they hold.

use super::State;
use crate::scenario::{QosFlag, Time};
use crate::scheduler::model::{
    Ask, Check, Class, Counts, Holder, Measure, Model, Standing, TresIndex,
};
use crate::scheduler::{Entry, Part, Reason};

#[derive(Clone)]
pub struct Counters {
    values: Vec<f64>,
    /// For a counter of distinct nodes, how many of its jobs are on each node.
    jobs_on_node: Vec<Vec<u32>>,
    running_in_array: Vec<u32>,
}

impl Counters {
    pub fn new(model: &Model) -> Self {
        Self {
            values: vec![0.0; model.counters.len()],
            jobs_on_node: vec![Vec::new(); model.counters.len()],
            running_in_array: vec![0; model.workload.arrays.len()],
        }
    }

    pub fn make_room_for(&mut self, model: &Model) {
        self.values.resize(model.counters.len(), 0.0);
        self.jobs_on_node.resize(model.counters.len(), Vec::new());
        self.running_in_array.resize(model.workload.arrays.len(), 0);
    }

    /// Adds `amount(measure, tres)` to each counter of the standing.
    pub fn add(&mut self, standing: &Standing, amount: impl Fn(Measure, TresIndex) -> f64) {
        for &(counter, measure, tres) in &standing.counters {
            self.values[counter as usize] += amount(measure, tres);
        }
    }

    #[inline]
    pub fn add_jobs(&mut self, model: &Model, class: &Class, measure: Measure, jobs: f64) {
        for &(counter, counted, _) in &model.standing(class).counters {
            if counted == measure {
                self.values[counter as usize] += jobs;
            }
        }
    }

    /// Counts a job that starts (`sign` 1) or stops (-1) running.
    pub fn add_running(
        &mut self,
        model: &Model,
        class: &Class,
        counts: &Counts,
        parts: &[Part],
        sign: i32,
    ) {
        for &(counter, measure, tres) in &model.standing(class).counters {
            let added = match measure {
                Measure::Running => 1.0,
                Measure::Held => counts[tres] as f64,
                Measure::Nodes => self.add_to_nodes(model, counter, parts, sign).into(),
                _ => continue,
            };
            self.values[counter as usize] += f64::from(sign) * added;
        }
        if let Some(array) = class.array {
            let running = &mut self.running_in_array[array as usize];
            *running = running.wrapping_add_signed(sign);
        }
    }

    /// Returns on how many of its nodes it is the only job of that counter.
    fn add_to_nodes(&mut self, model: &Model, counter: u32, parts: &[Part], sign: i32) -> u32 {
        let on_node = &mut self.jobs_on_node[counter as usize];
        on_node.resize(model.cluster.node_count(), 0);
        let alone = parts.iter().map(|part| {
            let before = on_node[part.node as usize];
            on_node[part.node as usize] = before.wrapping_add_signed(sign);
            u32::from(before.min(on_node[part.node as usize]) == 0)
        });
        alone.sum()
    }

    /// Decays the budgets. A reset is a decay to nothing, from which NoDecay is no shelter.
    pub fn scale_used(&mut self, model: &Model, by: f64) {
        for (value, key) in self.values.iter_mut().zip(&model.counters) {
            let exempt =
                |qos: u32| model.scenario.qos[qos as usize].flags.contains(&QosFlag::NoDecay);
            if key.measure == Measure::Used
                && (by == 0.0 || !matches!(key.holder, Holder::Qos(qos) if exempt(qos)))
            {
                *value *= by;
            }
        }
    }

    /// Takes over the budgets spent under another policy.
    pub fn inherit_used(&mut self, model: &Model, earlier_model: &Model, earlier: &Self) {
        for (key, value) in earlier_model.counters.iter().zip(&earlier.values) {
            let same = || model.counters.iter().position(|own| own == key);
            if let Some(counter) = (key.measure == Measure::Used).then(same).flatten() {
                self.values[counter] = *value;
            }
        }
    }

    /// The nodes that already count against a limit on distinct nodes.
    pub fn nodes_counted(&self, check: &Check) -> impl Iterator<Item = u32> {
        let on_node = self.jobs_on_node[check.counter as usize].iter().zip(0..);
        on_node.filter(|(jobs, _)| **jobs > 0).map(|(_, node)| node)
    }

    #[inline]
    pub fn in_use(&self, check: &Check) -> u64 {
        let value = |counter: u32| self.values[counter as usize] as u64;
        match check.measure {
            Measure::Submitted
            | Measure::Accruing
            | Measure::Running
            | Measure::Held
            | Measure::Nodes => value(check.counter),
            Measure::Promised | Measure::Used => {
                value(check.counter) / 60
                    + check.promised.map_or(0, |promised| value(promised) / 60)
            }
            _ => 0,
        }
    }

    #[inline]
    fn closes_any(&self, gates: &[(u32, f64)]) -> bool {
        gates.iter().any(|&(counter, most)| self.values[counter as usize] > most)
    }

    /// Whether a limit on the number of running jobs keeps it from being tried at all.
    #[inline]
    pub fn holds_before_trial(&self, class: &Class) -> bool {
        self.closes_any(&class.gates.before_trial) || self.is_throttled(class)
    }

    #[inline]
    pub fn is_throttled(&self, class: &Class) -> bool {
        let limit = class.array.zip(class.throttle);
        limit.is_some_and(|(array, most)| self.running_in_array[array as usize] >= most)
    }
}

impl State {
    /// The first of the checks that the job fails now, with what is in use and what it asks.
    /// `may_share` tells whether it could go on a node that a limit on distinct nodes already counts.
    #[inline]
    pub fn first_failure<'a>(
        &self,
        checks: &'a [Check],
        ask: Ask,
        may_share: impl Fn(u32) -> bool,
    ) -> Option<(&'a Check, u64, u64)> {
        checks.iter().find_map(|check| {
            let (in_use, mut asked) = (self.counters.in_use(check), check.asked(ask));
            if check.measure == Measure::Nodes {
                let shared = self.counters.nodes_counted(check).filter(|&node| may_share(node));
                asked = asked.saturating_sub(shared.count() as u64);
            }
            (!check.allows(in_use, asked)).then_some((check, in_use, asked))
        })
    }

    /// Whether a limit holds every job of the class, whatever its time limit.
    #[inline]
    pub fn holds_all_of(&self, class: &Class) -> bool {
        self.counters.holds_before_trial(class)
            || self.counters.closes_any(&class.gates.after_trial)
    }

    #[inline(always)]
    pub fn is_held(&self, model: &Model, entry: &Entry) -> bool {
        entry.is_limited && self.limit_holds(model, entry)
    }

    fn limit_holds(&self, model: &Model, entry: &Entry) -> bool {
        let class = model.class(entry.class);
        let checks = || &model.standing(class).after_trial;
        self.holds_all_of(class)
            || class.gates.has_others
                && self.failure_before_placing(model, class, checks(), entry.time_limit()).is_some()
    }

    fn failure_before_placing<'a>(
        &self,
        model: &Model,
        class: &Class,
        checks: &'a [Check],
        time_limit: Time,
    ) -> Option<(&'a Check, u64, u64)> {
        let has_room = |node| model.shape(class).has_room(model, node, self.machine.free(node));
        self.first_failure(checks, Ask::of(model, class, time_limit), has_room)
    }

    /// The limit that holds the job now, if any does.
    pub fn limit_reason(&self, model: &Model, class: &Class, time_limit: Time) -> Option<Reason> {
        if self.counters.is_throttled(class) {
            return Some(Reason::JobArrayTaskLimit);
        }
        let standing = model.standing(class);
        let failure = |checks| self.failure_before_placing(model, class, checks, time_limit);
        let (check, in_use, asked) =
            failure(&standing.before_trial).or_else(|| failure(&standing.after_trial))?;
        Some(check.reason(model, in_use, asked))
    }

    /// For a job that is not held: tests the limits again with what the chosen nodes would really give.
    pub fn may_hold(&self, model: &Model, entry: &Entry, parts: &[Part]) -> bool {
        let class = model.class(entry.class);
        let checks = &model.standing(class).after_trial;
        if checks.is_empty() || !class.gates.has_others && model.shape(class).exactly().is_some() {
            return true;
        }
        let mut counts = model.cluster.count(parts.iter().copied());
        model.cluster.bill(class.partition, &mut counts);
        if model.shape(class).sizing.gpu_type.is_none() {
            counts.forget_gpu_types();
        }
        let ask = Ask { counts: &counts, ..Ask::of(model, class, entry.time_limit()) };
        let is_chosen = |node| parts.binary_search_by_key(&node, |part| part.node).is_ok();
        self.first_failure(checks, ask, is_chosen).is_none()
    }
}
