//! The one check at the edge. Everything after it assumes a scenario that passed.

mod accounts;
mod cluster;
mod demand;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Scenario;
use super::settings::settings;
use super::value::with_commas;

pub const MAX_NODES: usize = 20_000;
pub const MAX_GPU_TYPES: usize = 64;
pub const MAX_PARTITIONS: usize = 1_000;
pub const MAX_ASSOCIATIONS: usize = 50_000;
pub const MAX_JOBS: usize = 5_000_000;
pub const MAX_DAYS: u32 = 366;
const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{field}: {message}")]
pub struct Problem {
    /// A parameter's key, or a path such as `partitions.gpu.QOS`.
    pub field: String,
    pub message: String,
}

impl Problem {
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into() }
    }
}

impl Scenario {
    /// Every problem, except that a scenario that is too large is not looked at further.
    pub fn validate(&self) -> Result<(), Vec<Problem>> {
        let mut problems = Problems::default();
        check_sizes(self, &mut problems);
        if problems.0.is_empty() {
            check_ranges(self, &mut problems);
            cluster::check(self, &mut problems);
            accounts::check(self, &mut problems);
            demand::check(self, &mut problems);
        }
        if problems.0.is_empty() { Ok(()) } else { Err(problems.0) }
    }
}

fn check_sizes(scenario: &Scenario, problems: &mut Problems) {
    let nodes: f64 = scenario.nodes.iter().map(|group| f64::from(group.count.max(1))).sum();
    let users: usize = scenario.accounts.iter().map(|account| account.users.len()).sum();
    let gpu_types: FxHashSet<_> = scenario.nodes.iter().map(|group| &group.gpu_type).collect();
    for (field, what, count, most) in [
        ("nodes", "nodes", nodes as usize, MAX_NODES),
        ("nodes", "types of GPU", gpu_types.len(), MAX_GPU_TYPES),
        ("accounts", "associations", scenario.accounts.len() + users, MAX_ASSOCIATIONS),
        ("accounts", "tiers", scenario.tiers().count(), 100),
        ("partitions", "partitions", scenario.partitions.len(), MAX_PARTITIONS),
        ("qos", "QOS", scenario.qos.len(), 5000),
        ("demand.kinds", "kinds of job", scenario.demand.kinds.len(), 64),
        ("demand.events", "events", scenario.demand.events.len(), 100),
    ] {
        if count > most {
            let (count, most) = (with_commas(count as f64), with_commas(most as f64));
            problems.add(field, format!("there are {count} {what}, and the limit is {most}"));
        }
    }
}

fn check_ranges(scenario: &Scenario, problems: &mut Problems) {
    for setting in settings() {
        for (index, subject) in setting.scope.subjects(scenario) {
            if let Some(Err(message)) =
                (setting.get)(scenario, index).number().map(|number| setting.check(number))
            {
                problems.add(setting.key_for(&subject), message);
            }
        }
    }
}

#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, field: impl ToString, message: impl Into<String>) {
        self.0.push(Problem::new(field.to_string(), message));
    }

    fn require(&mut self, holds: bool, field: impl ToString, message: &str) {
        if !holds {
            self.add(field, message);
        }
    }

    fn within(&mut self, field: impl ToString, number: f64, least: f64, most: f64) {
        if !(least..=most).contains(&number) {
            let (least, most) = (with_commas(least), with_commas(most));
            self.add(field, format!("must be from {least} to {most}"));
        }
    }

    fn unique_names<'a>(&mut self, field: &str, names: impl Iterator<Item = &'a String>) {
        let mut seen = FxHashSet::default();
        for name in names {
            self.name(field, name);
            if !seen.insert(name) {
                self.add(field, format!("the name \"{name}\" is used twice"));
            }
        }
    }

    fn name(&mut self, field: impl ToString + Copy, name: &str) {
        self.require(!name.trim().is_empty(), field, "a name is missing");
        self.require(name.len() <= MAX_NAME_BYTES, field, "a name is longer than 200 bytes");
        let is_text = !name.contains(char::is_control);
        self.require(is_text, field, "a name has a line break or another control character");
    }

    fn known<'a>(
        &mut self,
        field: impl ToString + Copy,
        names: impl IntoIterator<Item = &'a String>,
        known: &Names,
    ) {
        for name in names.into_iter().filter(|name| !known.names.contains(name)) {
            self.add(field, format!("there is no {} \"{name}\"", known.what));
        }
    }
}

/// What a reference may name.
struct Names<'a> {
    what: &'static str,
    names: FxHashSet<&'a String>,
}

impl<'a> Names<'a> {
    fn of<T>(what: &'static str, items: &'a [T], name: fn(&T) -> &String) -> Self {
        Self { what, names: items.iter().map(name).collect() }
    }

    fn accounts(scenario: &'a Scenario) -> Self {
        Self::of("account", &scenario.accounts, |account| &account.name)
    }

    fn qos(scenario: &'a Scenario) -> Self {
        Self::of("QOS", &scenario.qos, |qos| &qos.name)
    }

    fn partitions(scenario: &'a Scenario) -> Self {
        Self::of("partition", &scenario.partitions, |partition| &partition.name)
    }

    fn node_groups(scenario: &'a Scenario) -> Self {
        Self::of("node group", &scenario.nodes, |group| &group.name)
    }
}
