//! Which limits bind one user's jobs under one QOS in one partition, and where those jobs count.

use smallvec::SmallVec;

use super::rules::{RULES, Rule, Scope};
use super::{Ask, Check, Cluster, Counts, Holder, Measure, Table, Tree, TresIndex};
use crate::scenario::{Enforce, Limit, LimitValue, Limits, QosFlag, Scenario};

#[derive(Default)]
pub struct Standing {
    pub usage_factor: f64,
    pub deny_on_limit: bool,
    pub at_submit: Vec<Check>,
    /// A job that fails one of these is not even tried on the nodes.
    pub before_trial: Vec<Check>,
    pub after_trial: Vec<Check>,
    /// Only the first accrue limit found applies.
    pub accrue: Option<Check>,
    /// Every counter that its jobs add to, whether or not that limit won.
    pub counters: Vec<(u32, Measure, TresIndex)>,
    /// Whether any of them changes as time passes.
    pub counts_time: bool,
}

/// A standing's commonest checks worked out for one size of job, since every pass asks them of every
/// job: a counter, and the most that it may show for the job to start.
#[derive(Clone, Default)]
pub struct Gates {
    pub before_trial: SmallVec<(u32, f64), 2>,
    pub after_trial: SmallVec<(u32, f64), 2>,
    /// Whether other checks, which depend on the time limit or on the nodes, can hold it too.
    pub has_others: bool,
}

impl Gates {
    pub fn new(standing: &Standing, counts: &Counts) -> Self {
        let mut gates = Self::default();
        for check in standing.before_trial.iter().chain(&standing.after_trial) {
            let gate = |asked: u64| (check.counter, check.value as f64 - asked as f64);
            match check.measure {
                Measure::Running => gates.before_trial.push(gate(1)),
                Measure::Held => gates.after_trial.push(gate(counts[check.tres])),
                Measure::Nodes | Measure::Promised | Measure::Used => gates.has_others = true,
                // A job that fails a check on itself alone never enters the queue.
                _ => {}
            }
        }
        gates
    }

    pub fn is_empty(&self) -> bool {
        self.before_trial.is_empty() && self.after_trial.is_empty() && !self.has_others
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CounterKey {
    pub holder: Holder,
    /// The person or account, for a limit on each of them.
    member: Option<(bool, u32)>,
    pub measure: Measure,
    pub tres: TresIndex,
}

/// Whose jobs a standing is for.
#[derive(Clone, Copy)]
pub struct Subject {
    pub leaf: u32,
    /// The same for all the associations of one user.
    pub person: u32,
    pub qos: u32,
    pub partition_qos: Option<u32>,
}

impl Subject {
    /// In order of precedence.
    pub fn qos_levels(self, scenario: &Scenario) -> impl Iterator<Item = u32> + use<> {
        let mut levels = [self.partition_qos.filter(|&qos| qos != self.qos), Some(self.qos)];
        if scenario.qos[self.qos as usize].flags.contains(&QosFlag::OverPartQOS) {
            levels.reverse();
        }
        levels.into_iter().flatten()
    }
}

pub struct StandingBuilder<'a> {
    pub scenario: &'a Scenario,
    pub cluster: &'a Cluster,
    pub tree: &'a Tree,
    pub counters: &'a mut Table<CounterKey, CounterKey>,
    pub subject: Subject,
}

impl StandingBuilder<'_> {
    pub fn build(mut self) -> Standing {
        let Self { scenario, subject, .. } = self;
        let qos = |index: u32| &scenario.qos[index as usize];
        let mut standing = Standing {
            usage_factor: qos(subject.qos).usage_factor,
            deny_on_limit: subject
                .qos_levels(scenario)
                .any(|level| qos(level).flags.contains(&QosFlag::DenyOnLimit)),
            ..Standing::default()
        };
        if !scenario.scheduling.enforces_limits() {
            return standing;
        }
        let mut set_by_qos = Vec::new();
        for level in subject.qos_levels(scenario) {
            for (rule, tres, value) in self.values(&qos(level).limits) {
                let check = self.check(&mut standing, rule, Holder::Qos(level), tres, value);
                let ignored = rule.measure == Measure::Accruing && level != subject.qos;
                if !ignored && !set_by_qos.contains(&(rule.limit, tres)) {
                    set_by_qos.push((rule.limit, tres));
                    standing.enforce(check);
                }
            }
        }
        for (assoc, rule, tres, mut value) in self.association_values() {
            if let (Limit::GrpTRES | Limit::MaxTRES, Some(factor)) =
                (rule.limit, qos(subject.qos).limit_factor)
            {
                value = (value as f64 * factor) as u64;
            }
            let check = self.check(&mut standing, rule, Holder::Assoc(assoc), tres, value);
            let mut overriding = rule.replaced_by.iter().chain([&rule.limit]);
            if !overriding.any(|&limit| set_by_qos.contains(&(limit, tres))) {
                standing.enforce(check);
            }
        }
        standing
    }

    /// From the leaf up, with who sets each. An inherited limit is tested at the leaf.
    fn association_values(&self) -> Vec<(u32, &'static Rule, TresIndex, u64)> {
        let mut values: Vec<(u32, &Rule, TresIndex, u64)> = Vec::new();
        for assoc in self.tree.lineage(self.subject.leaf) {
            for (rule, tres, value) in self.values(&self.tree.settings(self.scenario, assoc).limits)
            {
                let set_lower_down =
                    values.iter().any(|it| (it.1.limit, it.2) == (rule.limit, tres));
                if rule.scope == Scope::Group || !set_lower_down {
                    values.push((assoc, rule, tres, value));
                }
            }
        }
        values.sort_by_key(|&(assoc, rule, ..)| {
            let at_leaf = assoc == self.subject.leaf || rule.scope != Scope::Group;
            (!at_leaf, at_leaf.then_some(rule.limit))
        });
        values
    }

    /// The values set at one level, in the order of testing.
    fn values(&self, limits: &Limits) -> Vec<(&'static Rule, TresIndex, u64)> {
        let mut values = Vec::new();
        for rule in RULES.iter().filter(|_| !limits.is_empty()) {
            match limits.get(&rule.limit) {
                Some(LimitValue::Count(value)) => values.push((rule, TresIndex::CPU, *value)),
                Some(LimitValue::PerTres(each)) => {
                    values.extend(each.iter().filter_map(|(tres, &value)| {
                        Some((rule, self.cluster.tres_index(tres)?, value))
                    }));
                }
                None => {}
            }
        }
        values
    }

    fn check(
        &mut self,
        standing: &mut Standing,
        rule: &Rule,
        holder: Holder,
        tres: TresIndex,
        value: u64,
    ) -> Check {
        let Subject { leaf, person, .. } = self.subject;
        let measure = match (rule.measure, tres) {
            (Measure::Held, TresIndex::NODE) => Measure::Nodes,
            (measure, _) => measure,
        };
        let (counted_at, member) = match rule.scope {
            Scope::Group | Scope::PerJob => (holder, None),
            Scope::PerUser => (holder, Some((true, person))),
            Scope::PerAccount => (holder, Some((false, self.tree.assoc(leaf).parent))),
            Scope::PerLeaf => (Holder::Assoc(leaf), None),
        };
        let mut counter_for = |measure| {
            let key = CounterKey { holder: counted_at, member, measure, tres };
            let counter = self.counters.find_or_add(key, || key);
            if !standing.counters.contains(&(counter, measure, tres)) {
                standing.counters.push((counter, measure, tres));
            }
            standing.counts_time |= matches!(measure, Measure::Used | Measure::Promised);
            counter
        };
        let counter = if rule.scope == Scope::PerJob { 0 } else { counter_for(measure) };
        let safe = self.scenario.scheduling.enforce.contains(&Enforce::Safe);
        let promised = (safe && measure == Measure::Used).then(|| counter_for(Measure::Promised));
        Check { limit: rule.limit, holder, measure, tres, value, counter, promised }
    }
}

impl Standing {
    /// On an idle cluster.
    pub fn allows_alone(&self, ask: Ask) -> bool {
        self.before_trial
            .iter()
            .chain(&self.after_trial)
            .all(|check| check.allows(0, check.asked(ask)))
    }

    fn enforce(&mut self, check: Check) {
        match check.measure {
            Measure::Submitted => self.at_submit.push(check),
            Measure::Accruing => self.accrue = self.accrue.or(Some(check)),
            Measure::Running | Measure::JobWall => self.before_trial.push(check),
            _ => self.after_trial.push(check),
        }
    }
}
