//! The table that describes each tunable once.

/// The reader and the writer of one field.
macro_rules! field {
    (|$scenario:ident, $index:pat_param| $place:expr) => {
        (
            |$scenario, $index| Stored::to_value(&$place),
            |$scenario, $index, value| $place = Stored::from_value(value),
        )
    };
}

/// The same for a field that holds one of some options.
macro_rules! choice {
    (|$scenario:ident, $index:pat_param| $place:expr, $options:expr) => {
        (
            |$scenario, $index| {
                let position = $options.iter().position(|option| *option == $place);
                position.map(|position| position as u32).to_value()
            },
            |$scenario, $index, value| $place = $options[u32::from_value(value) as usize],
        )
    };
}

mod accounts;
mod cluster;
mod demand;
mod policy;
mod reference;

pub use reference::settings_reference;

use super::{Account, Duration, Group, Place, Scenario, Slider, SlurmSetting, Tres, Unit, Value};

pub(super) fn settings() -> impl Iterator<Item = &'static Setting> {
    [policy::SETTINGS, accounts::SETTINGS, cluster::SETTINGS, demand::SETTINGS]
        .into_iter()
        .flatten()
}

/// Values pass through `get` and `set` as the scenario stores them: times in seconds.
pub(super) struct Setting {
    pub key: &'static str,
    /// `{}` stands for the subject.
    pub label: &'static str,
    pub help: &'static str,
    pub group: Group,
    pub scope: Scope,
    pub unit: Unit,
    pub slider: Slider,
    pub reach: Reach,
    pub range: (f64, f64),
    pub unset: Option<&'static str>,
    pub slurm: Option<SlurmSetting>,
    pub get: Getter,
    pub set: Setter,
}

type Getter = fn(&Scenario, usize) -> Value;
type Setter = fn(&mut Scenario, usize, Value);

/// What the top of a slider follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Fixed,
    Weights,
    Shares,
    Capacity,
    WeekOfCapacity,
}

/// What there is one of the setting for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Cluster,
    /// One for the cluster, if it has tiers.
    Tiered,
    Tier,
    Account,
    /// An account whose shares do not follow from a tier's.
    Shareholder,
    Appetite,
    Qos,
    Partition,
    /// Each partition with each of [`billed_tres`].
    Billing,
    /// Each of [`billed_tres`].
    Tres,
    NodeGroup,
    JobKind,
}

impl Scope {
    /// Each subject's name, with the index that the setting's functions take.
    pub fn subjects(self, scenario: &Scenario) -> Vec<(usize, String)> {
        fn all<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(usize, String)> {
            names.cloned().enumerate().collect()
        }
        let accounts = |wanted: &dyn Fn(&Account) -> bool| {
            let accounts = scenario.accounts.iter().enumerate().skip(1);
            let wanted = accounts.filter(|(_, account)| wanted(account));
            wanted.map(|(index, account)| (index, account.name.clone())).collect()
        };
        match self {
            Self::Tiered if scenario.tiers().next().is_none() => Vec::new(),
            Self::Cluster | Self::Tiered => vec![(0, String::new())],
            Self::Tier => accounts(&|account| account.tier.is_some()),
            Self::Account => accounts(&|_| true),
            Self::Shareholder => {
                let tiers: Vec<_> = scenario.tiers().map(|(account, _)| &account.name).collect();
                accounts(&|account| account.tier.is_none() && !tiers.contains(&&account.parent))
            }
            Self::Appetite => accounts(&|account| account.demand.is_some()),
            Self::Qos => all(scenario.qos.iter().map(|qos| &qos.name)),
            Self::Partition => all(scenario.partitions.iter().map(|partition| &partition.name)),
            Self::Billing => {
                let billed = billed_tres(scenario);
                let names = scenario.partitions.iter().flat_map(|partition| {
                    billed.iter().map(|tres| format!("{}.{tres}", partition.name))
                });
                names.enumerate().collect()
            }
            Self::Tres => billed_tres(scenario).iter().map(Tres::to_string).enumerate().collect(),
            Self::NodeGroup => all(scenario.nodes.iter().map(|group| &group.name)),
            Self::JobKind => all(scenario.demand.kinds.iter().map(|kind| &kind.name)),
        }
    }
}

fn billed_tres(scenario: &Scenario) -> Vec<Tres> {
    let types = scenario.gpu_types();
    let typed = types.iter().filter(|name| !name.is_empty());
    let gpus = (!types.is_empty()).then_some(Tres::Gpu).into_iter();
    let gpus = gpus.chain(typed.map(|name| Tres::GpuType(name.to_string())));
    [Tres::Cpu, Tres::Mem, Tres::Node].into_iter().chain(gpus).collect()
}

const MOST: f64 = u32::MAX as f64;
const YES_OR_NO: Unit = Unit::Choice(&["no", "yes"]);

/// A whole number for the cluster, until the methods below say otherwise.
const fn setting(
    group: Group,
    key: &'static str,
    label: &'static str,
    (get, set): (Getter, Setter),
) -> Setting {
    Setting {
        key,
        label,
        help: "",
        group,
        scope: Scope::Cluster,
        unit: Unit::Count(""),
        slider: Slider { min: 0.0, max: 100.0, step: 1.0 },
        reach: Reach::Fixed,
        range: (0.0, MOST),
        unset: None,
        slurm: None,
        get,
        set,
    }
}

impl Setting {
    const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    const fn each(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    const fn unit(self, unit: Unit) -> Self {
        Self { unit, range: (0.0, (MOST / unit.scale()).floor()), ..self }
    }

    const fn slider(self, min: f64, max: f64, step: f64) -> Self {
        Self { slider: Slider { min, max, step }, ..self }
    }

    const fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    const fn range(self, least: f64, most: f64) -> Self {
        Self { range: (least, most), ..self }
    }

    const fn or(self, unset: &'static str) -> Self {
        Self { unset: Some(unset), ..self }
    }

    /// The key is Slurm's own name.
    const fn slurm(self, place: Place) -> Self {
        let name = self.key;
        self.slurm_as(place, name)
    }

    const fn slurm_as(self, place: Place, name: &'static str) -> Self {
        Self { slurm: Some(SlurmSetting { name, place }), ..self }
    }

    pub fn key_for(&self, subject: &str) -> String {
        if subject.is_empty() { self.key.into() } else { format!("{}.{subject}", self.key) }
    }

    pub fn write(&self, value: Value) -> String {
        match value {
            Value::Number(number) => self.unit.write(number),
            Value::Unset => self.unset.unwrap_or_default().into(),
            Value::Mixed => "mixed".into(),
        }
    }

    pub fn read(&self, text: &str) -> Result<Value, String> {
        let is = |word: &str| text.trim().eq_ignore_ascii_case(word);
        // sacctmgr clears a limit with -1.
        let no_limit =
            self.unset == Some("none") && ["unlimited", "infinite", "-1"].into_iter().any(is);
        if no_limit || self.unset.is_some_and(is) {
            return Ok(Value::Unset);
        }
        let number = self.unit.read(text).map_err(|expected| {
            let typed: String = text.trim().chars().take(40).collect();
            format!("\"{typed}\" is not {expected}{}", self.or_unset())
        })?;
        self.check(number).map(|()| Value::Number(number))
    }

    pub fn check(&self, stored: f64) -> Result<(), String> {
        match (self.range.0..=self.range.1).contains(&(stored / self.unit.scale())) {
            true => Ok(()),
            false => Err(format!("must be {}", self.allowed())),
        }
    }

    fn allowed(&self) -> String {
        if let Unit::Choice(choices) = self.unit {
            return choices.join(", ");
        }
        let write = |bound: f64| self.unit.write((bound * self.unit.scale() * 1e6).round() / 1e6);
        format!("from {} to {}{}", write(self.range.0), write(self.range.1), self.or_unset())
    }

    fn or_unset(&self) -> String {
        self.unset.map(|word| format!(", or {word}")).unwrap_or_default()
    }
}

/// A field's type, as a [`Value`] that is already known to be in range.
trait Stored {
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Self;
}

impl Stored for f64 {
    fn to_value(&self) -> Value {
        Value::Number(*self)
    }

    fn from_value(value: Value) -> Self {
        value.number().unwrap_or(0.0)
    }
}

impl Stored for u32 {
    fn to_value(&self) -> Value {
        Value::Number((*self).into())
    }

    fn from_value(value: Value) -> Self {
        f64::from_value(value) as u32
    }
}

impl Stored for bool {
    fn to_value(&self) -> Value {
        u32::from(*self).to_value()
    }

    fn from_value(value: Value) -> Self {
        u32::from_value(value) > 0
    }
}

impl Stored for Duration {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: Value) -> Self {
        Self(u32::from_value(value))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::to_value)
    }

    fn from_value(value: Value) -> Self {
        value.number().map(|_| T::from_value(value))
    }
}
