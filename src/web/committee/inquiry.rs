//! How a change is examined. It travels in the link, so that the link gives the same numbers.

use std::sync::Arc;

use crate::analysis::View;
use crate::scenario::Scenario;
use crate::service::{Draws, Study};
use crate::web::state::State;

/// Two hours, in a week.
const BAND_POINTS: u32 = 84;

#[derive(Clone, Debug, PartialEq)]
pub struct Inquiry {
    pub seeds: u32,
    /// Whether the verdict is also tried under less and more demand.
    pub has_other_demand: bool,
    /// The keys of the presentation's sliders.
    pub sliders: Vec<String>,
}

impl Default for Inquiry {
    fn default() -> Self {
        Self { seeds: Draws::DEFAULT_SEEDS, has_other_demand: false, sliders: Vec::new() }
    }
}

impl Inquiry {
    /// More is work for the command line.
    pub const SEEDS_MAX: u32 = 2_048;
    pub const SLIDERS_MAX: usize = 4;

    /// Takes a parameter of the address, if it is one of these.
    pub fn read(&mut self, name: &str, value: &str) {
        match name {
            "seeds" => self.seeds = value.parse().unwrap_or(self.seeds).clamp(2, Self::SEEDS_MAX),
            "demand" => self.has_other_demand = value == "other",
            "slider" if self.sliders.len() < Self::SLIDERS_MAX => self.sliders.push(value.into()),
            _ => {}
        }
    }

    /// A slider that `written` lacks is left out, since its key may hold a name that is hidden.
    pub fn parameters(&self, written: &Scenario) -> Vec<(&'static str, String)> {
        let mut all = Vec::new();
        all.extend((self.seeds != Draws::DEFAULT_SEEDS).then(|| ("seeds", self.seeds.to_string())));
        all.extend(self.has_other_demand.then(|| ("demand", "other".into())));
        let sliders = self.sliders.iter().filter(|key| written.get(key).is_ok());
        all.extend(sliders.map(|key| ("slider", key.clone())));
        all
    }
}

impl State {
    pub fn draws(&self) -> Draws {
        Draws::new(&self.work.scenario, self.sight.inquiry.seeds)
    }

    /// Any two scenarios, in the period on show.
    pub fn study_of(&self, baseline: &Arc<Scenario>, proposal: &Arc<Scenario>) -> Study {
        let [baseline, proposal] = [baseline, proposal].map(|it| self.work.in_this_period(it));
        Study::from_day(baseline, proposal, self.sight.inquiry.seeds, self.work.from_day)
    }

    /// The settings on show against the baseline, with bands.
    pub(super) fn whole_study(&self) -> Study {
        let view = Some(View { parent: None, points: BAND_POINTS });
        Study { view, ..self.study_of(&self.work.baseline, &self.work.scenario) }
    }

    /// `None` while the settings are the baseline's.
    pub fn study(&self) -> Option<Study> {
        Some(self.whole_study()).filter(|study| study.baseline != study.proposal)
    }
}
