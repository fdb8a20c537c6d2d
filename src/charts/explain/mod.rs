//! Pictures of a run's explanations.

mod lanes;
mod machine;
mod scores;
mod waits;

pub use lanes::{Window, hatch_key, paint_lanes, timeline_axes, timeline_drawing, timeline_sheet};
pub use machine::{machine, machine_sheet};
pub use scores::{TERM_COLOURS, priority_chart, ranking_sheet, recovery_chart, tree};
pub use waits::{WaitRow, wait_bars, wait_keys, wait_sheet};

use std::collections::BTreeMap;

use super::Ink;
use crate::analysis::Curves;
use crate::scenario::Scenario;

const FADED_OPACITY: f64 = 0.2;

/// Gives every account of a scenario the ink of the charted account that it is under.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Palette {
    /// Each account's name, ink and opacity.
    accounts: Vec<(String, Ink, f64)>,
    charted: Vec<String>,
}

impl Palette {
    pub fn new(scenario: &Scenario, curves: &Curves, isolated: &[String]) -> Self {
        let charted: Vec<_> = curves.accounts.iter().map(|it| it.name.clone()).collect();
        let is_any_isolated = charted.iter().any(|name| isolated.contains(name));
        let mut by_name = BTreeMap::new();
        for (index, account) in scenario.accounts.iter().enumerate() {
            by_name.insert(account.name.as_str(), index);
        }
        let mut places = vec![None; scenario.accounts.len()];
        for (place, name) in charted.iter().enumerate() {
            by_name.get(name.as_str()).into_iter().for_each(|&it| places[it] = Some(place));
        }
        let above = |index: &usize| by_name.get(scenario.accounts[*index].parent.as_str()).copied();
        let paint = |index: usize| {
            let place = std::iter::successors(Some(index), above).find_map(|it| places[it]);
            let is_faded =
                is_any_isolated && place.is_none_or(|it| !isolated.contains(&charted[it]));
            let opacity = if is_faded { FADED_OPACITY } else { 1.0 };
            (
                scenario.accounts[index].name.clone(),
                place.map_or(Ink::Neutral, Ink::Member),
                opacity,
            )
        };
        Self { accounts: (0..places.len()).map(paint).collect(), charted }
    }

    pub fn name(&self, account: u32) -> &str {
        self.accounts.get(account as usize).map_or("", |it| &it.0)
    }

    pub fn ink(&self, account: u32) -> Ink {
        self.accounts.get(account as usize).map_or(Ink::Neutral, |it| it.1)
    }

    fn opacity(&self, account: u32) -> f64 {
        self.accounts.get(account as usize).map_or(1.0, |it| it.2)
    }

    fn keys(&self) -> Vec<(String, String)> {
        let key =
            |(place, name): (usize, &String)| (Ink::Member(place).swatch(false), name.clone());
        self.charted.iter().enumerate().map(key).collect()
    }
}

fn strings<const COUNT: usize>(cells: [&str; COUNT]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
}
