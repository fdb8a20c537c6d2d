//! Puts the chosen pseudonyms into a chart as it leaves the page.

use std::collections::BTreeMap;

use crate::charts::{Drawing, Sheet, escape};
use crate::scenario::Scenario;

/// Only under these headings is a number a name.
const NAME_COLUMNS: [&str; 4] = ["Name", "Under", "Account", "Jobs of"];
const BETWEEN_WORDS: [char; 3] = [' ', ',', ':'];

/// Each name that changes, and what it becomes.
#[derive(Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// The two scenarios differ in their names alone.
    pub fn new(real: &Scenario, public: &Scenario) -> Self {
        let mut names = BTreeMap::new();
        for (real, public) in real.accounts.iter().zip(&public.accounts) {
            let users = real.users.iter().zip(&public.users).map(|(a, b)| (&a.name, &b.name));
            for (real, public) in users.chain([(&real.name, &public.name)]).filter(|(a, b)| a != b)
            {
                names.extend([real.clone(), escape(real)].map(|real| (real, public.clone())));
            }
        }
        Self(names)
    }

    pub fn text(&self, text: &str) -> String {
        if let Some(public) = self.0.get(text) {
            return public.clone();
        }
        let replace = |piece: &str| {
            let word = piece.trim_end_matches(BETWEEN_WORDS);
            // A label may have been cut short to fit.
            let start =
                word.strip_suffix('…').filter(|it| self.0.keys().any(|name| name.starts_with(it)));
            let public =
                if start.is_some() { Some("…") } else { self.0.get(word).map(String::as_str) };
            [public.unwrap_or(word), &piece[word.len()..]].concat()
        };
        text.split_inclusive(BETWEEN_WORDS).map(replace).collect()
    }

    pub fn sheet(&self, sheet: &Sheet) -> Sheet {
        let cell = |(heading, cell): (&String, &String)| {
            let is_number =
                cell.parse::<f64>().is_ok() && !NAME_COLUMNS.contains(&heading.as_str());
            if is_number && heading != cell { cell.clone() } else { self.text(cell) }
        };
        sheet.iter().map(|row| sheet[0].iter().zip(row).map(cell).collect()).collect()
    }

    pub fn drawing(&self, mut drawing: Drawing) -> Drawing {
        let between_tags = |piece: &str| {
            let (text, tag) = piece.split_at(piece.find('<').unwrap_or(0));
            self.text(text) + tag
        };
        drawing.svg = drawing.svg.split_inclusive('>').map(between_tags).collect();
        drawing.keys.iter_mut().for_each(|(_, name)| *name = self.text(name));
        drawing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_and_numbers_stay() {
        let names =
            Names([("alice", "user1"), ("7", "user2")].map(|(a, b)| (a.into(), b.into())).into());
        let svg = "<g><title>alice: 0.5</title><text>ali…</text></g>".into();
        let drawing = names.drawing(Drawing { svg, ..Drawing::default() });
        assert_eq!(drawing.svg, "<g><title>user1: 0.5</title><text>…</text></g>");
        let sheet =
            [["Name", "alice, baseline"], ["7", "7"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(names.sheet(&sheet.to_vec()), [["Name", "user1, baseline"], ["user2", "7"]]);
    }
}
