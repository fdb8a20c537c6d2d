//! What undo and redo act on, and what a link, a file or the browser's storage keeps.

use std::sync::Arc;

use crate::formats::scenario_file::{Agenda, Document, Proposal};
use crate::scenario::Scenario;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub scenario: Arc<Scenario>,
    /// What the scenario is compared with, the sliders' ticks mark and reset returns to.
    pub baseline: Arc<Scenario>,
    pub proposals: Vec<Proposal>,
    /// As [`Agenda::from_day`].
    pub from_day: Option<u32>,
}

impl From<Document> for Work {
    fn from(document: Document) -> Self {
        let Agenda { from_day, baseline, proposals } = document.agenda;
        let scenario = Arc::new(document.scenario);
        Self {
            baseline: baseline.unwrap_or_else(|| scenario.clone()),
            scenario,
            proposals,
            from_day,
        }
    }
}

impl Work {
    /// With real names: see [`Document::with_pseudonyms`].
    pub fn document(&self) -> Document {
        let agenda = Agenda {
            from_day: self.from_day,
            baseline: (self.baseline != self.scenario).then(|| self.baseline.clone()),
            proposals: self.proposals.clone(),
        };
        Document { agenda, ..Document::new(Scenario::clone(&self.scenario)) }
    }

    pub fn reset(&self) -> Scenario {
        Scenario { seed: self.scenario.seed, ..Scenario::clone(&self.baseline) }
    }
}
