//! A comparison with the further questions asked of it.

use serde::{Deserialize, Serialize};

use super::Comparison;
use crate::analysis::Finding;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    #[serde(flatten)]
    pub comparison: Comparison,
    /// Answers to [`super::Study::each_alone`], by name.
    pub each_alone: Vec<Variant>,
    /// Answers to [`super::Study::with_other_demand`], by name.
    pub other_demand: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Findings {
    /// A heading and its lines for each further question that was asked.
    pub fn further(&self) -> Vec<(&'static str, Vec<String>)> {
        if self.comparison.verdict.finding == Finding::Withheld {
            return Vec::new();
        }
        let alone = |each: &Variant| format!("{}. {}", each.name, each.comparison.verdict.sentence);
        let under = |each: &Variant| {
            let survives = self.comparison.survives_in(&each.comparison);
            let fate = if survives { "holds" } else { "is not confirmed" };
            format!("With {} the verdict {fate}. {}", each.name, each.comparison.verdict.sentence)
        };
        let mut sections: Vec<(_, Vec<_>)> = vec![
            ("Each change alone", self.each_alone.iter().map(alone).collect()),
            ("If demand differs", self.other_demand.iter().map(under).collect()),
        ];
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }
}
