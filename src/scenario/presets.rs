//! The sites' scenarios, compiled in from `www/presets`, and where each of their values comes from.
//!
//! Marks stay with the preset and are not part of a scenario, so a link cannot claim that a site
//! stated something.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Problem, Scenario};

pub const DEFAULT: &str = "empire-ai";

/// To be shown wherever a preset's results are.
pub const DISCLAIMER: &str = "The demand is invented, and the site has not endorsed this model.";

macro_rules! presets {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../www/presets/", $name, ".toml")))),+]
    };
}

const FILES: &[(&str, &str)] = &presets!(
    "empire-ai",
    "paice-tamia",
    "paice-killarney",
    "paice-vulcan",
    "kempner",
    "beatrix",
    "gvsu"
);

/// The presets' names, the default first.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}

/// Each name with its scenario's, which takes no reading of the rest.
pub fn titles() -> impl Iterator<Item = (&'static str, &'static str)> {
    let title = |line: &'static str| line.strip_circumfix("name = \"", '"');
    FILES.iter().map(move |(name, text)| (*name, text.lines().find_map(title).unwrap_or(name)))
}

/// The scenario of the preset with this name, in any letter case.
pub fn load(name: &str) -> Result<Scenario, Problem> {
    find(name).map(|preset| preset.scenario.clone()).ok_or_else(|| {
        let all = names().collect::<Vec<_>>().join(", ");
        Problem::new("preset", format!("there is no \"{name}\"; choose from {all}"))
    })
}

/// Where one or more of a preset's values come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mark {
    pub basis: Basis,
    /// The fact, in a sentence.
    pub what: String,
    /// An address; empty where there is none.
    pub source: String,
    /// The parameters that it covers. A key with no dot covers all of its subjects.
    pub keys: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Stated,
    Public,
    #[default]
    Assumed,
    /// No longer the preset's value.
    Changed,
}

impl Basis {
    pub fn label(self) -> &'static str {
        match self {
            Self::Stated => "stated by the site",
            Self::Public => "found in a public source",
            Self::Assumed => "assumed",
            Self::Changed => "changed from the preset",
        }
    }
}

impl Scenario {
    /// All the marks of the preset that this scenario started from. They describe it as it ships.
    pub fn marks(&self) -> &'static [Mark] {
        find(&self.preset).map_or(&[], |preset| &preset.marks)
    }

    /// Where a parameter's value comes from; `None` if the scenario did not start from a preset.
    pub fn mark(&self, key: &str) -> Option<Mark> {
        let preset = find(&self.preset)?;
        if preset.scenario.get(key).ok() != Some(self.get(key).ok()?) {
            return Some(Mark { basis: Basis::Changed, ..Mark::default() });
        }
        let covering = |key: &str| {
            let mut marks = preset.marks.iter();
            marks.find(|mark| mark.keys.iter().any(|own| own.eq_ignore_ascii_case(key)))
        };
        let mark = covering(key).or_else(|| covering(key.split_once('.')?.0));
        Some(mark.cloned().unwrap_or_default())
    }
}

struct Preset {
    scenario: Scenario,
    marks: Vec<Mark>,
}

fn find(name: &str) -> Option<&'static Preset> {
    static READ: [OnceLock<Preset>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let index = names().position(|known| known.eq_ignore_ascii_case(name.trim()))?;
    Some(READ[index].get_or_init(|| read(FILES[index].0, FILES[index].1)))
}

/// A preset is a scenario, in which users and projects may be only counted, followed by its marks.
fn read(name: &str, text: &str) -> Preset {
    #[derive(Deserialize)]
    struct Marks {
        marks: Vec<Mark>,
    }
    let (scenario, marks) = text.split_at(text.find("[[marks]]").expect("a preset has marks"));
    let Marks { marks } = from_toml(marks).expect("the tests read every preset");
    let mut scenario: Scenario = from_toml(scenario).expect("the tests read every preset");
    scenario.preset = name.to_owned();
    for index in (0..scenario.accounts.len()).rev() {
        let account = &mut scenario.accounts[index];
        account.add_submitting_users();
        if let Some(tier) = &mut account.tier {
            let count = std::mem::take(&mut tier.projects);
            scenario.set_project_count(index, count);
        }
    }
    Preset { scenario, marks }
}

/// By way of JSON, whose reader the first screen needs anyway. TOML's would add 60 kB to the first load.
fn from_toml<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(&toml::from_str::<serde_json::Value>(text).ok()?.to_string()).ok()
}
