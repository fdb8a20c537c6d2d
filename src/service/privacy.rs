//! Pseudonyms that agree between a baseline and a proposal.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Study;
use crate::formats::pseudonyms::{self, Hide};
use crate::scenario::Scenario;

impl Study {
    /// It gives the same figures. Numbering each side alone would give one pseudonym to two
    /// accounts as soon as the proposal added a member.
    pub fn with_pseudonyms(&self, hide: Hide) -> Self {
        let mut both = Scenario::clone(&self.baseline);
        both.accounts.extend(self.proposal.accounts.iter().cloned());
        if let Some((all, more)) = both.trace.as_mut().zip(self.proposal.trace.as_ref()) {
            all.owners.extend(more.owners.iter().cloned());
        }
        let mut hidden = pseudonyms::apply(&both, hide);
        let (real, given) = (names(&mut both), names(&mut hidden));
        let tables =
            [0, 1].map(|kind| real[kind].iter().zip(&given[kind]).collect::<BTreeMap<_, _>>());
        let rename = |kind: usize, name: &mut String| {
            if let Some(&pseudonym) = tables[kind].get(name) {
                name.clone_from(pseudonym);
            }
        };
        let [baseline, proposal] = [&self.baseline, &self.proposal].map(|scenario| {
            let mut copy = Scenario::clone(scenario);
            copy.for_each_name(&mut |user| rename(0, user), &mut |account| rename(1, account));
            if let Some((own, hidden)) = copy.trace.as_mut().zip(hidden.trace.as_ref()) {
                own.file.clone_from(&hidden.file);
            }
            Arc::new(copy)
        });
        Self { baseline, proposal, ..self.clone() }
    }
}

/// Every mention of a user, and of an account.
fn names(scenario: &mut Scenario) -> [Vec<String>; 2] {
    let (mut users, mut accounts) = (Vec::new(), Vec::new());
    scenario.for_each_name(&mut |name| users.push(name.clone()), &mut |name| {
        accounts.push(name.clone())
    });
    [users, accounts]
}
