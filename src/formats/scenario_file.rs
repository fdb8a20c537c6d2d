//! A scenario as a readable TOML file. A link holds the same text.

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::{Error, Result};
use crate::scenario::Scenario;

/// Raised when a file may hold something that an earlier release would misread.
pub const FORMAT_VERSION: u32 = 1;
/// Raised when the same scenario and seed give other results than before.
pub const MODEL_VERSION: u32 = 1;

/// What a file or a link holds. Each field beside the scenario is a top-level key of its own, which
/// [`read`] takes out before it reads the rest as the scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The [`MODEL_VERSION`] of the release that wrote it.
    pub model: u32,
    pub scenario: Scenario,
}

impl Document {
    pub fn new(scenario: Scenario) -> Self {
        Self { model: MODEL_VERSION, scenario }
    }

    /// What to tell the person if the results may differ from those that its author saw.
    pub fn model_warning(&self) -> Option<&'static str> {
        (self.model != MODEL_VERSION).then_some(
            "this was saved with another version of the model, so its figures may differ from those that its author saw",
        )
    }
}

/// Names are written as they are: pass an imported scenario through `pseudonyms` first.
pub fn write(document: &Document) -> Result<String> {
    let scenario = toml::to_string(&document.scenario)
        .map_err(|error| Error::new(format!("the scenario cannot be saved: {error}")))?;
    Ok(format!(
        "# A Fairshare Explorer scenario\nformat = {FORMAT_VERSION}\nmodel = {}\n\n{scenario}",
        document.model
    ))
}

/// The scenario is not validated here.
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
    let scenario = Scenario::deserialize(Deserializer::from(table)).map_err(located)?;
    Ok(Document { model: model.unwrap_or(MODEL_VERSION), scenario })
}

pub(super) fn from_a_newer_release(format: u32) -> Error {
    Error::new(format!(
        "this was made by a newer release (format {format}; this one reads up to {FORMAT_VERSION}). Open it with the latest release"
    ))
}
