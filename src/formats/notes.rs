//! What an import understood, what it assumed, and what it had to leave out.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::not_modelled::{self, NOT_MODELLED};

/// Notes name settings and counts. They never hold a user's name or a line of a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub understood: Vec<String>,
    pub assumed: Vec<String>,
    /// By position in [`NOT_MODELLED`], the settings that use each feature.
    signs: BTreeMap<usize, BTreeSet<String>>,
}

impl Notes {
    pub fn not_modelled(&self) -> Vec<String> {
        let sentence = |(&position, signs): (&usize, &BTreeSet<String>)| {
            let feature = NOT_MODELLED.get(position)?;
            Some(format!("{} ({}): {}", feature.name, listed(signs), feature.instead))
        };
        self.signs.iter().filter_map(sentence).collect()
    }

    /// Each kind of note under its heading.
    pub fn sections(&self) -> [(&'static str, Vec<String>); 3] {
        [
            ("Understood", self.understood.clone()),
            ("Assumed", self.assumed.clone()),
            ("Not modelled", self.not_modelled()),
        ]
    }

    pub(super) fn understand(&mut self, text: impl Into<String>) {
        add_once(&mut self.understood, text.into());
    }

    pub(super) fn assume(&mut self, text: impl Into<String>) {
        add_once(&mut self.assumed, text.into());
    }

    /// Records a setting or flag that has no effect on the simulation.
    pub(super) fn leave_out(&mut self, sign: &str) {
        let position = not_modelled::find(sign).unwrap_or(NOT_MODELLED.len() - 1);
        let signs = self.signs.entry(position).or_default();
        if !signs.contains(sign) {
            signs.insert(sign.chars().filter(|letter| !letter.is_control()).take(40).collect());
        }
    }

    /// Records a setting if it is known to matter and is turned on.
    pub(super) fn check(&mut self, key: &str, value: &str) {
        if !not_modelled::is_off(value) && not_modelled::find(key).is_some() {
            self.leave_out(key);
        }
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.understood.extend_from_slice(&other.understood);
        self.assumed.extend_from_slice(&other.assumed);
        for (&position, signs) in &other.signs {
            self.signs.entry(position).or_default().extend(signs.iter().cloned());
        }
    }
}

fn add_once(notes: &mut Vec<String>, text: String) {
    if !notes.contains(&text) {
        notes.push(text);
    }
}

/// The first few names, and how many more there are.
pub(super) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<T> = names.into_iter().collect();
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A count with its noun, such as "1 node" or "2 nodes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
