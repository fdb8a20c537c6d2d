//! One live figure, as an embed or a lesson describes it. `docs/embedding.md` lists the fields.

use super::{Goal, Picture};
use crate::formats::link::{self, Link};
use crate::formats::scenario_file::{self, Document};
use crate::scenario::{Problem, Scenario, presets};

#[derive(Clone, Debug, PartialEq)]
pub struct Exhibit {
    /// It has passed validation.
    pub scenario: Scenario,
    /// Keys, as the parameter table spells them.
    pub controls: Vec<String>,
    pub picture: Picture,
    /// The account whose children are charted.
    pub parent: Option<String>,
    pub goal: Option<Goal>,
    pub warning: Option<&'static str>,
}

impl Exhibit {
    /// `field` gives the text of a field by its name. A problem names the field at fault.
    pub fn read(field: &dyn Fn(&str) -> Option<String>) -> Result<Self, Problem> {
        let given = |name| field(name).filter(|text| !text.trim().is_empty());
        let text = given("scenario").unwrap_or_else(|| format!("preset={}", presets::DEFAULT));
        let document = read_document(&text)?;
        let warning = document.model_warning();
        let mut scenario = document.scenario;
        let first = |mut problems: Vec<Problem>| problems.swap_remove(0);
        scenario.validate().map_err(first)?;
        for change in given("set").iter().flat_map(|text| items(text, ';')) {
            let missing = || Problem::new("set", format!("\"{change}\" has no = in it"));
            let (key, value) = change.split_once('=').ok_or_else(missing)?;
            scenario.set(key, value)?;
        }
        scenario.validate().map_err(first)?;

        let mut controls = Vec::new();
        for key in given("controls").iter().flat_map(|text| items(text, ',')) {
            let key = scenario.parameter(key)?.key;
            controls.extend((!controls.contains(&key)).then_some(key));
        }
        let picture = given("chart").map_or(Ok(Picture::Utilization), |name| name.trim().parse());
        let picture = picture.map_err(|cause| Problem::new("chart", cause))?;
        let goal = given("goal").map(|text| text.parse::<Goal>()).transpose();
        let (goal, parent) = (goal.map_err(|cause| Problem::new("goal", cause))?, given("under"));
        let in_goal = goal.iter().flat_map(Goal::accounts).map(|name| ("goal", name));
        for (field, name) in in_goal.chain(parent.as_deref().map(|name| ("under", name))) {
            if !scenario.accounts.iter().any(|account| account.name == name) {
                return Err(Problem::new(field, format!("there is no account \"{name}\"")));
            }
        }
        Ok(Self { scenario, controls, picture, parent, goal, warning })
    }
}

fn items(list: &str, separator: char) -> impl Iterator<Item = &str> {
    list.split(separator).map(str::trim).filter(|item| !item.is_empty())
}

fn read_document(text: &str) -> Result<Document, Problem> {
    let problem = |error: crate::formats::Error| Problem::new("scenario", error.to_string());
    if !link::is_link(text) {
        return scenario_file::read(text).map_err(problem);
    }
    match link::read(text).map_err(problem)? {
        Link::Preset(name) => presets::load(&name).map(Document::new),
        Link::Document(document) => Ok(*document),
    }
}
