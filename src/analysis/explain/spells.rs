//! A stretch of time, cut wherever its cause changes.

use serde::{Deserialize, Serialize};

use crate::scenario::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    pub start: Time,
    pub end: Time,
    /// Slurm's reason for a wait, or the cause of idleness.
    pub name: String,
    /// In words, with the numbers as they stood when the spell began.
    pub detail: String,
    /// The job that the detail speaks of.
    pub job: Option<u32>,
}

/// Each name's longest spell and its seconds in all, in order of first appearance.
pub fn totals(spells: &[Spell]) -> Vec<(&Spell, Time)> {
    let length = |spell: &Spell| spell.end - spell.start;
    let mut totals: Vec<(&Spell, Time)> = Vec::new();
    for spell in spells {
        match totals.iter_mut().find(|(longest, _)| longest.name == spell.name) {
            Some((longest, total)) => {
                *total += length(spell);
                if length(spell) > length(longest) {
                    *longest = spell;
                }
            }
            None => totals.push((spell, length(spell))),
        }
    }
    totals
}

/// Adds a spell, or lengthens the last if it goes on from that with the same cause.
pub(super) fn extend(spells: &mut Vec<Spell>, spell: Spell) {
    match spells.last_mut() {
        Some(last) if (last.end, &last.name) == (spell.start, &spell.name) => {
            last.end = spell.end;
        }
        _ => spells.extend((spell.end > spell.start).then_some(spell)),
    }
}
