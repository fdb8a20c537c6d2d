//! Reading and changing a scenario by key. Sliders, `--set` and sweeps all come through here.

use serde::Serialize;

use super::order::sorted_by_key;
use super::settings::{Reach, Scope, Setting, settings};
use super::{Limit, LimitValue, Problem, Scenario, Shares, Tres, Unit, Value};

/// One tunable of one scenario.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// Such as `PriorityWeightAge` or `Fairshare.physics`.
    pub key: String,
    pub label: String,
    /// The account, QOS, partition, node group or kind of job that it belongs to.
    pub subject: Option<String>,
    pub help: &'static str,
    pub group: Group,
    pub unit: Unit,
    /// It is sized to the scenario, so take it from the one that was opened, not from each edit.
    pub slider: Slider,
    /// The least and the most that may be typed, in `unit`.
    pub range: (f64, f64),
    /// The word for having no value, if that is allowed.
    pub unset: Option<&'static str>,
    /// `None` for what Slurm has no setting for.
    pub slurm: Option<SlurmSetting>,
    pub value: Value,
    /// The value as [`Scenario::set`] reads it.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Slider {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Group {
    Weights,
    Shares,
    Ceilings,
    HalfLife,
    Priority,
    Tiers,
    /// Accounts below the members, and the job limits of any account.
    Accounts,
    Qos,
    Partitions,
    Billing,
    Nodes,
    Scheduler,
    Demand,
    Period,
}

impl Group {
    /// The groups of the first screen.
    pub const MAIN: [Self; 4] = [Self::Weights, Self::Shares, Self::Ceilings, Self::HalfLife];

    pub fn title(self) -> &'static str {
        match self {
            Self::Weights => "Weights",
            Self::Shares => "Shares",
            Self::Ceilings => "Ceilings",
            Self::HalfLife => "Half-life",
            Self::Priority => "Priority",
            Self::Tiers => "Tiers",
            Self::Accounts => "Accounts",
            Self::Qos => "QOS and per-user limits",
            Self::Partitions => "Partitions",
            Self::Billing => "Billing",
            Self::Nodes => "Nodes",
            Self::Scheduler => "Scheduler",
            Self::Demand => "Demand",
            Self::Period => "Period",
        }
    }
}

/// Slurm's name for a parameter, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SlurmSetting {
    pub name: &'static str,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Place {
    /// A line of its own in `slurm.conf`.
    Conf,
    SchedulerParameters,
    PartitionLine,
    NodeLine,
    /// `sacctmgr modify account`.
    Account,
    /// `sacctmgr modify qos`.
    Qos,
}

impl Parameter {
    /// The key without its subject.
    pub fn setting_key(&self) -> &str {
        self.key.split_once('.').map_or(&self.key, |(setting, _)| setting)
    }

    /// Text from a slider or a box that shows the unit, for [`Scenario::set`]: beside "days", a
    /// bare 7 must not be read as Slurm's 7 minutes.
    pub fn in_unit(&self, typed: &str) -> String {
        match self.unit.is_slurm_time() && Unit::Real("").read(typed).is_ok() {
            true => format!("{} {}", typed.trim(), self.unit.name()),
            false => typed.to_owned(),
        }
    }
}

impl Scenario {
    /// Every tunable, the main groups first.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.parameters_where(&|_, _| true)
    }

    /// Those of some groups and subjects, which is quick among thousands of accounts. The cluster's
    /// own have the empty subject.
    pub fn parameters_where(&self, is_wanted: &dyn Fn(Group, &str) -> bool) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for setting in settings() {
            let reach = self.reach(setting);
            for (index, subject) in setting.scope.subjects(self) {
                if is_wanted(self.placing(setting, index).0, &subject) {
                    parameters.push(self.describe(setting, index, &subject, reach));
                }
            }
        }
        sorted_by_key(parameters, |parameter| parameter.group)
    }

    /// Keys ignore case. The part after the dot may be left out where it can only be one thing.
    pub fn parameter(&self, key: &str) -> Result<Parameter, Problem> {
        let (setting, index, subject) = self.find(key)?;
        Ok(self.describe(setting, index, &subject, self.reach(setting)))
    }

    /// The value as text that [`Scenario::set`] reads.
    pub fn get(&self, key: &str) -> Result<String, Problem> {
        let (setting, index, _) = self.find(key)?;
        Ok(setting.write((setting.get)(self, index)))
    }

    /// Changes nothing if it fails. What depends on several values, such as the number of nodes in
    /// all, is left to [`Scenario::validate`].
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Problem> {
        let (setting, index, subject) = self.find(key)?;
        let current = (setting.get)(self, index);
        if setting.write(current) == text.trim() {
            return Ok(());
        }
        let problem = |message| Problem::new(setting.key_for(&subject), message);
        let value = setting.read(self.without_tres(setting, text)).map_err(problem)?;
        if value != current {
            (setting.set)(self, index, value);
        }
        Ok(())
    }

    /// Lets a limit be typed as `sacctmgr` takes it: `gres/gpu=48`.
    fn without_tres<'a>(&self, setting: &Setting, text: &'a str) -> &'a str {
        let is_main = |tres: Tres| tres == self.main_tres() || Some(tres) == self.sole_gpu_type();
        match text.split_once('=') {
            Some((tres, count))
                if setting.key.contains("TRES") && tres.parse().is_ok_and(is_main) =>
            {
                count
            }
            _ => text,
        }
    }

    fn find(&self, key: &str) -> Result<(&'static Setting, usize, String), Problem> {
        let key = key.trim();
        let (name, wanted) = key.split_once('.').unwrap_or((key, ""));
        let mut candidates = Vec::new();
        let is_named = |setting: &&Setting| setting.key.eq_ignore_ascii_case(name);
        for setting in settings().filter(is_named) {
            let subjects = setting.scope.subjects(self).into_iter();
            candidates.extend(subjects.map(|(index, subject)| (setting, index, subject)));
        }
        let lower = wanted.to_lowercase();
        let position = (candidates.iter().position(|(_, _, subject)| subject == wanted))
            .or_else(|| candidates.iter().position(|(_, _, name)| name.to_lowercase() == lower))
            .or((wanted.is_empty() && candidates.len() == 1).then_some(0));
        match position {
            Some(position) => Ok(candidates.swap_remove(position)),
            None if candidates.is_empty() && settings().any(|it| is_named(&it)) => {
                Err(Problem::new(name, "this scenario has nothing that the setting applies to"))
            }
            None => Err(self.unknown(key)),
        }
    }

    fn unknown(&self, key: &str) -> Problem {
        // A pasted page of text is no key, and comparing it would be slow.
        let typed: String = key.chars().take(80).collect();
        let lower = typed.to_lowercase();
        let subject = lower.split_once('.').map_or("", |(_, subject)| subject);
        let mut users = self.accounts.iter().flat_map(|account| &account.users);
        if users.any(|user| user.name.eq_ignore_ascii_case(subject)) {
            return Problem::new(typed, "a user's own settings have no key; edit the scenario");
        }
        let nearest = self.parameters().into_iter().min_by_key(|parameter| {
            let distance = |name: &str| strsim::levenshtein(&lower, &name.to_lowercase());
            let contains = parameter.key.to_lowercase().contains(&lower);
            let is_slurms = parameter.slurm.is_some_and(|it| it.name.eq_ignore_ascii_case(&lower));
            (!is_slurms, !contains, distance(&parameter.key).min(distance(&parameter.label)))
        });
        let nearest = nearest.map(|parameter| parameter.key).unwrap_or_default();
        Problem::new(typed, format!("there is no such setting here; the nearest is {nearest}"))
    }

    /// The top of the slider, in stored units.
    fn reach(&self, setting: &Setting) -> f64 {
        let Slider { max, .. } = setting.slider;
        match setting.reach {
            Reach::Fixed => max * setting.unit.scale(),
            Reach::Capacity => self.capacity() as f64,
            Reach::WeekOfCapacity => 168.0 * self.capacity() as f64,
            Reach::Weights => {
                let priority = &self.priority;
                let largest = priority.weight_fairshare.max(priority.weight_age);
                match f64::from(largest.max(priority.weight_job_size)) {
                    // Only the weights' ratios count, and some sites use hundreds.
                    small @ 1.0..5_000.0 => 4.0 * small,
                    large => max.max(2.0 * large),
                }
            }
            Reach::Shares => {
                let shares = self.members().map(|member| match member.association.shares {
                    Shares::Count(count) => count,
                    Shares::Parent => 0,
                });
                max.max(5.0 * f64::from(shares.max().unwrap_or(0)))
            }
        }
    }

    /// The QOS whose caps are the cluster's ceilings: a partition's, with a cap on each account.
    pub fn capping_qos(&self) -> Option<usize> {
        self.qos.iter().position(|qos| {
            matches!(qos.limits.get(&Limit::MaxTRESPA), Some(LimitValue::PerTres(caps)) if caps.contains_key(&self.main_tres()))
                && self.partitions.iter().any(|it| it.qos.as_ref() == Some(&qos.name))
        })
    }

    /// Its group and its label, which for shares and ceilings depend on what it belongs to.
    fn placing(&self, setting: &Setting, index: usize) -> (Group, &'static str) {
        let is_capping = || {
            self.qos[index].limits.contains_key(&Limit::MaxTRESPA)
                && self.capping_qos() == Some(index)
        };
        match (setting.scope, setting.key) {
            (Scope::Qos, "MaxTRESPA") if is_capping() => (Group::Ceilings, "GPU ceiling"),
            (Scope::Qos, "MaxTRESPU") if is_capping() => (Group::Ceilings, "GPUs per user"),
            (Scope::Cluster, "GrpTRES") if self.capping_qos().is_some() => {
                (Group::Ceilings, "Ceiling over all partitions")
            }
            (Scope::Account | Scope::Shareholder, _)
                if Group::MAIN.contains(&setting.group) && !self.accounts[index].is_member() =>
            {
                (Group::Accounts, setting.label)
            }
            _ => (setting.group, setting.label),
        }
    }

    fn describe(&self, setting: &Setting, index: usize, subject: &str, reach: f64) -> Parameter {
        let stored = (setting.get)(self, index);
        let scale = setting.unit.scale();
        let number = stored.number().unwrap_or(0.0);
        let mut slider = setting.slider;
        slider.max = (if number > reach { 2.0 * number } else { reach } / scale).ceil();
        slider.max = slider.max.min(setting.range.1);
        while slider.max / slider.step > 2000.0 {
            slider.step *= 10.0;
        }
        while setting.reach == Reach::Weights
            && slider.max / slider.step < 50.0
            && slider.step > 1.0
        {
            slider.step = (slider.step / 10.0).ceil();
        }
        let counts_cpus = setting.reach == Reach::Capacity && self.main_tres() == Tres::Cpu;
        let (group, label) = self.placing(setting, index);
        let label = if counts_cpus { label.replace("GPU", "CPU") } else { label.into() };
        Parameter {
            key: setting.key_for(subject),
            label: label.replace("{}", subject),
            subject: (setting.scope != Scope::Cluster && !subject.is_empty())
                .then(|| subject.into()),
            help: setting.help,
            group,
            unit: if counts_cpus { Unit::Count("CPUs") } else { setting.unit },
            slider,
            range: setting.range,
            unset: setting.unset,
            slurm: setting.slurm,
            value: stored.number().map_or(stored, |number| Value::Number(number / scale)),
            text: setting.write(stored),
        }
    }
}
