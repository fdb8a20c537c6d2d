//! Curves as charts, for the brief and for `fairshare chart`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::analysis::Curves;
use crate::charts::curves::{Score, Stack, fairshare, queue, utilization};
use crate::charts::{Chart, standalone};
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Picture {
    Fairshare,
    LevelFs,
    Utilization,
    GpuTypes,
    Queue,
    Idle,
}

const PICTURES: [(&str, Picture); 6] = [
    ("fairshare", Picture::Fairshare),
    ("level-fs", Picture::LevelFs),
    ("utilization", Picture::Utilization),
    ("gpu-types", Picture::GpuTypes),
    ("queue", Picture::Queue),
    ("idle", Picture::Idle),
];

impl Picture {
    pub fn all() -> [(&'static str, Self); 6] {
        PICTURES
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fairshare => "Fairshare",
            Self::LevelFs => "Level FS",
            Self::Utilization => "Utilization",
            Self::GpuTypes => "GPU types",
            Self::Queue => "Queue",
            Self::Idle => "Idle",
        }
    }

    pub fn title(self, curves: &Curves) -> String {
        let unit = curves.unit.name();
        match self {
            Self::Fairshare => "Fairshare: the mean of each account's users' factors".into(),
            Self::LevelFs => "Level FS by account".into(),
            Self::Utilization => format!("{unit}s in use by account"),
            Self::GpuTypes => format!("{unit}s in use by type"),
            Self::Queue => "Jobs waiting".into(),
            Self::Idle => format!("Idle {unit}s by cause"),
        }
    }

    /// For where the name is shown beside it.
    pub fn caption(self, curves: &Curves) -> String {
        match self {
            Self::Fairshare => "Users’ mean factor; higher goes first".into(),
            Self::LevelFs => "Each account’s share over its usage".into(),
            Self::Idle => format!("{}s idle, by cause", curves.unit.name()),
            _ => self.title(curves),
        }
    }

    pub fn chart(self, curves: &Curves) -> Chart {
        match self {
            Self::Fairshare => fairshare(curves, Score::Factor, &[]),
            Self::LevelFs => fairshare(curves, Score::LevelFs, &[]),
            Self::Utilization => utilization(curves, Stack::Account, &[]),
            Self::GpuTypes => utilization(curves, Stack::GpuType, &[]),
            Self::Idle => utilization(curves, Stack::Idle, &[]),
            Self::Queue => queue(curves),
        }
    }

    /// An SVG file that says where its jobs came from.
    pub fn svg(self, scenario: &Scenario, curves: &Curves, width: u32, height: u32) -> String {
        standalone(&self.chart(curves), &self.title(curves), &provenance(scenario), width, height)
    }
}

/// The line under a chart that leaves the product: whose cluster, and where its jobs came from.
pub fn provenance(scenario: &Scenario) -> String {
    let jobs = match scenario.trace {
        Some(_) if has_invented_changes(scenario) => {
            format!("recorded jobs with invented changes to demand, seed {}", scenario.seed)
        }
        Some(_) => "recorded jobs, simulated".into(),
        None => format!("invented demand, seed {}", scenario.seed),
    };
    let name = if scenario.name.is_empty() { "Cluster" } else { &scenario.name };
    format!("{name}: {jobs}. {}", super::PRODUCT)
}

/// Whether a trace's jobs have been added to or thinned out.
pub fn has_invented_changes(scenario: &Scenario) -> bool {
    scenario.appetites().any(|(_, appetite)| appetite.like.is_some())
        || !scenario.demand.events.is_empty()
        || scenario.demand.load != 1.0
}

impl FromStr for Picture {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = PICTURES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(_, picture)| picture).ok_or_else(|| {
            format!("\"{text}\" is not one of {}", PICTURES.map(|(name, _)| name).join(", "))
        })
    }
}
