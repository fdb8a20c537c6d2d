//! A scenario as a readable TOML file. A link holds the same text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, Deserializer};

use super::pseudonyms::{self, Hide};
use super::{Error, Result};
use crate::scenario::Scenario;

/// Raised when a file may hold something that an earlier release would misread.
pub const FORMAT_VERSION: u32 = 1;
/// Raised when the same scenario and seed give other results than before.
pub const MODEL_VERSION: u32 = 2;

/// What a file or a link holds. Each field beside the scenario is a top-level key of its own, which
/// [`read`] takes out before it reads the rest as the scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The [`MODEL_VERSION`] of the release that wrote it.
    pub model: u32,
    pub scenario: Scenario,
    pub agenda: Agenda,
}

/// What a scenario is compared with. Each scenario here is whole, and owes nothing to a preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agenda {
    /// The day on which a change takes over; the first is 1. `None` is before the warm-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_day: Option<u32>,
    /// `None` where the scenario is its own baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Arc<Scenario>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<Proposal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    pub name: String,
    pub scenario: Arc<Scenario>,
}

impl Agenda {
    pub const PROPOSALS_MAX: usize = 24;

    pub fn scenarios(&mut self) -> impl Iterator<Item = &mut Arc<Scenario>> {
        self.baseline.iter_mut().chain(self.proposals.iter_mut().map(|it| &mut it.scenario))
    }
}

impl Document {
    pub fn new(scenario: Scenario) -> Self {
        Self { model: MODEL_VERSION, scenario, agenda: Agenda::default() }
    }

    /// Checks every scenario that it holds.
    pub fn validate(&self) -> Result<()> {
        self.scenario.validate()?;
        let Agenda { from_day, baseline, proposals } = &self.agenda;
        if *from_day == Some(0) {
            return Err(Error::new("from_day: the first day is 1"));
        }
        if proposals.len() > Agenda::PROPOSALS_MAX {
            return Err(Error::new(format!("there are over {} proposals", Agenda::PROPOSALS_MAX)));
        }
        let others = proposals.iter().map(|it| (it.name.as_str(), &it.scenario));
        for (name, scenario) in baseline.iter().map(|it| ("baseline", it)).chain(others) {
            scenario.validate().map_err(|all| Error::new(format!("{name}: {}", all[0])))?;
        }
        Ok(())
    }

    /// One person or account has one pseudonym throughout.
    pub fn with_pseudonyms(mut self, hide: Hide) -> Self {
        let mut all = vec![&mut self.scenario];
        all.extend(self.agenda.scenarios().map(Arc::make_mut));
        pseudonyms::apply_together(&mut all, hide);
        self
    }

    /// What to tell the person if the results may differ from those that its author saw.
    pub fn model_warning(&self) -> Option<&'static str> {
        // Model 1 differs only in how it reads traces.
        let is_same =
            self.model == MODEL_VERSION || self.model == 1 && self.scenario.trace.is_none();
        (!is_same).then_some(
            "this was saved with another version of the model, so its figures may differ from those that its author saw",
        )
    }
}

/// Names are written as they are: see [`Document::with_pseudonyms`].
pub fn write(document: &Document) -> Result<String> {
    let unsaved = |error| Error::new(format!("the scenario cannot be saved: {error}"));
    let Document { model, scenario, agenda } = document;
    let scenario = toml::to_string(scenario).map_err(unsaved)?;
    // A plain key must come before the scenario's tables.
    let day = agenda.from_day.map(|day| format!("from_day = {day}\n")).unwrap_or_default();
    let others = toml::to_string(&Agenda { from_day: None, ..agenda.clone() }).map_err(unsaved)?;
    let gap = if others.is_empty() { "" } else { "\n" };
    Ok(format!(
        "# A Fairshare Explorer scenario\nformat = {FORMAT_VERSION}\nmodel = {model}\n{day}\n{scenario}{gap}{others}"
    ))
}

/// Nothing is validated here.
pub fn read(text: &str) -> Result<Document> {
    let text = text.trim_start_matches('\u{feff}');
    let located = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| before.matches('\n').count() as u32 + 1);
        Error { line, ..Error::new(error.message()) }
    };
    let mut table = DeTable::parse(text).map_err(located)?;
    let mut version = |key: &str| {
        let value = table.get_mut().remove(key)?;
        value.get_ref().as_integer()?.as_str().parse::<u32>().ok()
    };
    let (format, model) = (version("format"), version("model"));
    match format {
        Some(1..=FORMAT_VERSION) => {}
        Some(newer @ 1..) => return Err(from_a_newer_release(newer)),
        _ => return Err(Error::new("a scenario file starts with the line: format = 1")),
    }
    let mut others = toml::Spanned::new(table.span(), DeTable::new());
    for key in ["from_day", "baseline", "proposals"] {
        if let Some((key, value)) = table.get_mut().remove_entry(key) {
            others.get_mut().insert(key, value);
        }
    }
    let scenario = Scenario::deserialize(Deserializer::from(table)).map_err(located)?;
    let agenda = Agenda::deserialize(Deserializer::from(others)).map_err(located)?;
    Ok(Document { model: model.unwrap_or(MODEL_VERSION), scenario, agenda })
}

pub(super) fn from_a_newer_release(format: u32) -> Error {
    Error::new(format!(
        "this was made by a newer release (format {format}; this one reads up to {FORMAT_VERSION}). Open it with the latest release"
    ))
}
