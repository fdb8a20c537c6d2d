//! Changes with their intervals, one to a row, for a file.

use super::sketch::{MUTED, Sketch};
use super::{Drawing, Ink, Sheet, decimal};
use crate::analysis::Effect;

const ROW_HEIGHT: f64 = 22.0;
const NAME_WIDTH: f64 = 340.0;
const WORDS_WIDTH: f64 = 280.0;

pub fn intervals(rows: &[(String, Effect)], width: f64) -> Drawing {
    let least = rows.iter().map(|(_, effect)| effect.low).fold(0.0, f64::min);
    let most = rows.iter().map(|(_, effect)| effect.high).fold(f64::MIN_POSITIVE, f64::max);
    let room = width - NAME_WIDTH - WORDS_WIDTH - 16.0;
    let x = |value: f64| NAME_WIDTH + room * (value - least) / (most - least);
    let (mut sketch, height) = (Sketch::default(), (rows.len() + 1) as f64 * ROW_HEIGHT);
    sketch.rectangle([x(0.0), 16.0, 1.0, height - 16.0], "currentColor", r#"opacity=".4""#, "");
    sketch.text([x(0.0), 11.0], 99.0, "no change", &format!(r#"{MUTED} text-anchor="middle""#));
    for (place, (name, effect)) in rows.iter().enumerate() {
        let (y, ink) = ((place as f64 + 1.5) * ROW_HEIGHT, Ink::of_change(effect.clear));
        sketch.text([0.0, y + 4.0], NAME_WIDTH - 8.0, name, "");
        let range = [x(effect.low), y - 1.5, x(effect.high) - x(effect.low), 3.0];
        sketch.rectangle(range, ink.colour(), "", "");
        sketch.markup(&ink.marker(x(effect.change), y));
        let change = effect.change_text();
        let words = format!("{change} ({})", effect.interval_text());
        sketch.text([width - WORDS_WIDTH, y + 4.0], WORDS_WIDTH, &words, "");
    }
    Drawing { keys: Ink::keys_of_change(), ..sketch.finish(width, height) }
}

pub fn intervals_sheet(rows: &[(String, Effect)]) -> Sheet {
    let headings = ["Name", "Metric", "Before", "After", "Change", "Low", "High", "Clear"];
    let row = |(name, effect): &(String, Effect)| {
        let mut row = vec![name.clone(), effect.metric.key().into()];
        row.extend(
            [effect.before, effect.after, effect.change, effect.low, effect.high].map(decimal),
        );
        row.push(if effect.clear { "yes" } else { "no" }.into());
        row
    };
    [headings.map(String::from).into()].into_iter().chain(rows.iter().map(row)).collect()
}
