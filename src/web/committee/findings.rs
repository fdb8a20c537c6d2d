//! A verdict with further questions asked of it.

use yew::prelude::*;

use super::plan::Plan;
use super::runs::{Runs, use_plan};
use crate::service::{Comparison, Findings, Study, Variant};
use crate::web::fields::checkbox;
use crate::web::state::Store;
use crate::web::widgets::look;

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    EachAlone,
    OtherDemand,
}

/// Runs the study, the questions, and then `last`. The findings come when all are in.
#[hook]
pub fn use_findings(
    topic: &'static str,
    study: &Study,
    questions: &[Question],
    last: Option<Study>,
) -> (Option<Findings>, Runs) {
    let named = use_memo((study.clone(), questions.to_vec()), |(study, questions)| {
        let alone = questions.contains(&Question::EachAlone).then(|| study.each_alone());
        let demand = questions.contains(&Question::OtherDemand).then(|| study.with_other_demand());
        [alone, demand].map(Option::unwrap_or_default)
    });
    let mut studies = vec![Study { view: None, ..study.clone() }];
    studies.extend(named.iter().flatten().map(|(_, study)| study.clone()).chain(last));
    let count = studies.len();
    let runs = use_plan(topic, Plan::Studies(studies));
    let mut found = runs.found.comparisons.iter().map(|it| Comparison::clone(it));
    let findings = (found.len() == count).then(|| found.next()).flatten().map(|comparison| {
        let [each_alone, other_demand] = named.each_ref().map(|named| {
            let names = named.iter().map(|(name, _)| name.clone());
            names.zip(&mut found).map(|(name, comparison)| Variant { name, comparison }).collect()
        });
        Findings { comparison, each_alone, other_demand }
    });
    (findings, runs)
}

/// The box that asks [`Question::OtherDemand`].
pub fn other_demand(store: &Store) -> Html {
    let on_toggle = look(store, |sight, is_asked| sight.inquiry.has_other_demand = is_asked);
    checkbox("Try 20% more and less demand", store.sight.inquiry.has_other_demand, on_toggle)
}
