//! The invented demand. It holds absolute hours and its own caps on size and duration, so that no
//! change of policy or hardware changes a job.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{DAY, Duration, HOUR, Memory, Time, is_default};

/// What all accounts have in common. Each account's own part is its [`Appetite`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Demand {
    /// Multiplies every appetite, or the jobs of a trace.
    pub load: f64,
    /// Each submission moves at random by up to this many seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub jitter: u32,
    /// Each doubling of a job's size is this many times as common as usual.
    pub size_bias: f64,
    /// An account's n-th user submits in proportion to n to the minus this.
    pub user_skew: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub kinds: Vec<JobKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
}

impl Default for Demand {
    fn default() -> Self {
        Self {
            load: 1.0,
            jitter: 0,
            size_bias: 1.0,
            user_skew: 1.75,
            kinds: Vec::new(),
            events: Vec::new(),
        }
    }
}

impl Demand {
    /// Whether some of a trace's jobs are left out.
    pub fn drops_jobs(&self) -> bool {
        self.load < 1.0 || self.events.iter().any(|it| matches!(it.what, Happening::Idle { .. }))
    }

    /// The hours a week that an account asks for in each kind of job, at load 1.
    pub fn hours_by_kind(&self, appetite: &Appetite) -> Vec<f64> {
        let weight = |kind: &JobKind| match appetite.mix.is_empty() {
            true => kind.weight,
            false => appetite.mix.get(&kind.name).copied().unwrap_or(0.0),
        };
        let hours = |kind: &JobKind| {
            let alike = self.kinds.iter().filter(|other| other.cpu_only == kind.cpu_only);
            let hours = if kind.cpu_only { appetite.cpu_hours } else { appetite.gpu_hours };
            hours * weight(kind) / alike.map(weight).sum::<f64>()
        };
        self.kinds.iter().map(|kind| if weight(kind) > 0.0 { hours(kind) } else { 0.0 }).collect()
    }
}

/// What one account's own users ask for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Appetite {
    /// Keys the account's random streams, so that its name does not.
    pub id: u32,
    /// How many of the account's users submit jobs. The first submits most.
    pub users: u32,
    /// Each week.
    #[serde(skip_serializing_if = "is_default")]
    pub gpu_hours: f64,
    /// Each week, in jobs that use no GPU.
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_hours: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub history: History,
    /// Its time limits, as a multiple of each job's run time. `None` is the usual mix of habits.
    #[serde(skip_serializing_if = "is_default")]
    pub padding: Option<f64>,
    /// Weights by kind of job, in place of the kinds' own.
    #[serde(skip_serializing_if = "is_default")]
    pub mix: BTreeMap<String, f64>,
    /// Over a trace, this takes the place of the hours above.
    #[serde(skip_serializing_if = "is_default")]
    pub like: Option<Like>,
}

/// Use before the warm-up, as a multiple of the present appetite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// The last 7 days.
    pub week: f64,
    /// The three weeks before those.
    pub month: f64,
    pub earlier: f64,
}

impl Default for History {
    fn default() -> Self {
        Self { week: 1.0, month: 1.0, earlier: 1.0 }
    }
}

/// "Like that account, times 0.5".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Like {
    pub account: String,
    pub times: f64,
}

/// Jobs that ask for the same hardware in the same place. Sizes count GPUs, or CPUs if `cpu_only`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JobKind {
    pub name: String,
    /// Its part of an account's GPU-hours, or of its CPU-hours, against the other kinds'.
    pub weight: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_only: bool,
    /// `None` takes any type.
    #[serde(skip_serializing_if = "is_default")]
    pub gpu_type: Option<String>,
    /// Sizes double from here.
    pub smallest: u32,
    pub largest: u32,
    /// A larger job takes several nodes.
    pub per_node: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub cpus_per_gpu: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Option<Memory>,
    #[serde(skip_serializing_if = "is_default")]
    pub exclusive: bool,
    /// From the shortest to the longest. A job takes the first that its time limit fits.
    pub routes: Vec<Route>,
}

impl Default for JobKind {
    fn default() -> Self {
        Self {
            name: String::new(),
            weight: 1.0,
            cpu_only: false,
            gpu_type: None,
            smallest: 1,
            largest: 1,
            per_node: 1,
            cpus_per_gpu: None,
            memory: None,
            exclusive: false,
            routes: vec![Route::default()],
        }
    }
}

impl JobKind {
    /// Each size, with how common it is among submissions.
    pub fn sizes(&self, size_bias: f64) -> Vec<(u32, f64)> {
        // From one size to the next. A whole node of eight is as popular as half of one.
        const STEPS: [f64; 4] = [0.22, 1.05, 1.3, 0.33];
        let mut sizes = Vec::new();
        let (mut size, mut weight) = (self.smallest.max(1), 1.0);
        while size <= self.largest && size < u32::MAX {
            let whole_nodes = size - size % self.per_node.max(1);
            sizes.push((if whole_nodes > 0 { whole_nodes } else { size }, weight));
            weight *= size_bias * STEPS[(sizes.len() - 1).min(STEPS.len() - 1)];
            size = size.saturating_mul(2);
        }
        sizes
    }

    /// The longest time limit that its jobs ask for.
    pub fn longest(&self) -> Duration {
        self.routes.last().map_or(Duration(0), |route| route.up_to)
    }

    /// Less than the hours of an average job, to bound the number of jobs before any is drawn.
    pub(super) fn least_mean_hours(&self, size_bias: f64) -> f64 {
        let sizes = self.sizes(size_bias);
        let total: f64 = sizes.iter().map(|(size, weight)| f64::from(*size) * weight).sum();
        let mean_size = total / sizes.iter().map(|(_, weight)| weight).sum::<f64>();
        mean_size * (0.05 * self.longest().seconds() as f64 / HOUR as f64).min(1.5)
    }
}

/// Where jobs with a time limit of at most `up_to` are sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Route {
    pub up_to: Duration,
    /// Empty for the default partition.
    #[serde(skip_serializing_if = "is_default")]
    pub partitions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub qos: Option<String>,
}

impl Default for Route {
    fn default() -> Self {
        Self { up_to: Duration::days(1), partitions: Vec::new(), qos: None }
    }
}

/// Something out of the ordinary. It leaves every job that it does not concern as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// Days from the start of the period shown.
    pub day: f64,
    /// How long it lasts.
    pub days: f64,
    pub what: Happening,
}

impl Event {
    pub fn start(&self) -> Time {
        (self.day * DAY as f64) as Time
    }

    pub fn end(&self) -> Time {
        ((self.day + self.days) * DAY as f64) as Time
    }

    /// This many moments, from its start to before its end.
    pub fn evenly_spaced(&self, count: u32) -> impl Iterator<Item = Time> {
        let (start, length, count) = (self.start(), self.end() - self.start(), Time::from(count));
        (0..count).map(move |number| start + length * number / count)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Happening {
    /// A deadline: the account and those below it ask for `times` as much as usual.
    Rush {
        account: String,
        times: f64,
    },
    /// The account and those below it submit nothing.
    Idle {
        account: String,
    },
    /// The account's first user submits this many of its smallest jobs, evenly spaced.
    Flood {
        account: String,
        jobs: u32,
        run_time: Duration,
    },
    Outage {
        node_group: String,
        count: u32,
    },
}

impl Happening {
    pub fn account(&self) -> Option<&str> {
        match self {
            Self::Rush { account, .. } | Self::Idle { account } | Self::Flood { account, .. } => {
                Some(account)
            }
            Self::Outage { .. } => None,
        }
    }
}
