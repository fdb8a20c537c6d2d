//! The sites' scenarios, compiled in from `www/presets`, and where each of their values comes from.
//!
//! Marks stay with the preset and are not part of a scenario, so a link cannot claim that a site
//! stated something.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Problem, Scenario};

pub const DEFAULT: &str = "empire-ai";

/// To be shown wherever a preset's results are.
pub const DISCLAIMER: &str = "The demand is invented, and the site has not endorsed this model.";

struct File {
    name: &'static str,
    title: &'static str,
    json: &'static str,
}

const FILES: &[File] = &include!(concat!(env!("OUT_DIR"), "/presets.rs"));

/// The presets' names, the default first.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.name)
}

/// Each name with its scenario's.
pub fn titles() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().map(|file| (file.name, file.title))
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

#[derive(Deserialize)]
struct Preset {
    scenario: Scenario,
    marks: Vec<Mark>,
}

fn find(name: &str) -> Option<&'static Preset> {
    static READ: [OnceLock<Preset>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let index = names().position(|known| known.eq_ignore_ascii_case(name.trim()))?;
    Some(READ[index].get_or_init(|| read(&FILES[index])))
}

/// In the file, users and projects may be only counted.
fn read(file: &File) -> Preset {
    let Preset { mut scenario, marks } =
        serde_json::from_str(file.json).expect("the tests read every preset");
    scenario.preset = file.name.to_owned();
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
