//! What undo and redo act on, and what a link, a file or the browser's storage keeps.

use std::sync::Arc;

use crate::formats::scenario_file::{Agenda, Document, Proposal};
use crate::scenario::Scenario;
use crate::service::Study;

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

    pub fn in_this_period(&self, other: &Arc<Scenario>) -> Arc<Scenario> {
        Study::in_period_of(other, &self.scenario)
    }

    /// Whether the settings on show are neither the baseline nor a proposal.
    pub fn is_unkept(&self) -> bool {
        self.in_this_period(&self.baseline) != self.scenario && !self.is_proposed(&self.scenario)
    }

    /// The baseline, the proposals and any unkept settings, all in the period on show.
    pub fn candidates(&self) -> Vec<Proposal> {
        let named = |name: &str, scenario| Proposal {
            name: name.into(),
            scenario: self.in_this_period(scenario),
        };
        let mut all = vec![named("Baseline", &self.baseline)];
        all.extend(self.proposals.iter().map(|it| named(&it.name, &it.scenario)));
        all.extend(self.is_unkept().then(|| named("Current settings", &self.scenario)));
        all
    }

    /// Every scenario goes to these days of the trace.
    pub fn show_days(&mut self, start: i64, days: u32) {
        let proposals = self.proposals.iter_mut().map(|proposal| &mut proposal.scenario);
        for scenario in proposals.chain([&mut self.scenario, &mut self.baseline]) {
            let scenario = Arc::make_mut(scenario);
            scenario.show_week(start);
            scenario.days = days;
        }
        self.from_day.take_if(|day| *day > days);
    }

    pub fn keep(&mut self) {
        self.propose(&format!("Proposal {}", self.proposals.len() + 1), self.scenario.clone());
    }

    /// The settings on show become the baseline, and the baseline that was becomes a proposal.
    pub fn pin(&mut self) {
        let earlier = std::mem::replace(&mut self.baseline, self.scenario.clone());
        self.propose("Earlier baseline", earlier);
    }

    /// An empty name changes nothing.
    pub fn rename(&mut self, index: usize, name: &str) {
        let name = name.trim();
        if !name.is_empty() && name != self.proposals[index].name {
            self.proposals[index].name = self.unused_name(name);
        }
    }

    /// Nothing is added if it is there already, or if there is no room.
    pub fn propose(&mut self, name: &str, scenario: Arc<Scenario>) {
        if !self.is_proposed(&scenario) && self.proposals.len() < Agenda::PROPOSALS_MAX {
            self.proposals.push(Proposal { name: self.unused_name(name), scenario });
        }
    }

    fn is_proposed(&self, scenario: &Arc<Scenario>) -> bool {
        let scenario = self.in_this_period(scenario);
        self.proposals.iter().any(|it| self.in_this_period(&it.scenario) == scenario)
    }

    fn unused_name(&self, name: &str) -> String {
        let mut names = [name.into()].into_iter().chain((2..).map(|it| format!("{name} ({it})")));
        names.find(|name| self.proposals.iter().all(|it| it.name != *name)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::presets;

    fn changed(work: &mut Work, key: &str, value: &str) {
        Arc::make_mut(&mut work.scenario).set(key, value).unwrap();
    }

    fn names(work: &Work) -> Vec<String> {
        work.candidates().into_iter().map(|candidate| candidate.name).collect()
    }

    #[test]
    fn pinning_loses_no_scenario_and_another_seed_is_no_change() {
        let start = presets::load(presets::DEFAULT).unwrap();
        let mut work = Work::from(Document::new(start.clone()));
        changed(&mut work, "Seed", "9");
        assert_eq!(names(&work), ["Baseline"]);
        changed(&mut work, "GrpTRES", "48");
        work.keep();
        changed(&mut work, "GrpTRES", "64");
        assert_eq!(names(&work), ["Baseline", "Proposal 1", "Current settings"]);
        work.pin();
        work.rename(0, " Earlier baseline ");
        work.rename(1, "");
        assert_eq!(names(&work), ["Baseline", "Earlier baseline (2)", "Earlier baseline"]);
        assert_eq!(*work.proposals[1].scenario, start);
        assert_eq!(Work::from(work.document()), work);
    }
}
