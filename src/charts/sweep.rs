//! A sweep as a curve or a heat map, for a file. The page draws its own, whose points are buttons.

use super::sketch::{MUTED, Sketch};
use super::{Drawing, Frame, Ink};
use crate::analysis::{Effect, Metric};

const LEFT_MARGIN: f64 = 84.0;
const FOOT_HEIGHT: f64 = 44.0;
const CELL_HEIGHT: f64 = 44.0;
const MIDDLE: &str = r#"text-anchor="middle""#;
const END: &str = r#"text-anchor="end""#;
const WARNING: &str = "! Some jobs can never start";

/// One figure over the values of one or two settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Swept {
    /// Each setting's label and values. The last runs across.
    pub axes: Vec<(String, Vec<String>)>,
    /// Row by row, with whether some jobs can never start there. `None` has no result.
    pub points: Vec<Option<(Effect, bool)>>,
}

impl Swept {
    pub fn drawing(&self, frame: Frame) -> Drawing {
        let (width, mut sketch) = (f64::from(frame.width), Sketch::default());
        let Some((label, values)) = self.axes.last() else { return Drawing::default() };
        let step = (width - LEFT_MARGIN) / values.len() as f64;
        let (bottom, mut keys) = match &self.axes[..] {
            [down, _] => self.heat_map(&mut sketch, down, values.len(), step),
            _ => self.curve(&mut sketch, f64::from(frame.height) - FOOT_HEIGHT, step),
        };
        for (place, value) in values.iter().enumerate() {
            sketch.text([middle(place, step), bottom + 16.0], step, value, MIDDLE);
        }
        let at = [(LEFT_MARGIN + width) / 2.0, bottom + 36.0];
        sketch.text(at, width, label, &format!("{MUTED} {MIDDLE}"));
        if self.known().any(|(_, _, is_impossible)| is_impossible) {
            keys.push((String::new(), WARNING.into()));
        }
        Drawing { keys, ..sketch.finish(width, bottom + FOOT_HEIGHT) }
    }

    fn known(&self) -> impl DoubleEndedIterator<Item = (usize, &Effect, bool)> {
        let points = self.points.iter().enumerate();
        points.filter_map(|(place, point)| point.as_ref().map(|it| (place, &it.0, it.1)))
    }

    /// Returns where it ends, and its keys.
    fn curve(&self, sketch: &mut Sketch, bottom: f64, step: f64) -> (f64, Vec<(String, String)>) {
        let Some((_, first, _)) = self.known().next() else { return (bottom, Vec::new()) };
        let top = self.known().map(|(_, it, _)| it.before + it.high).fold(first.before, f64::max);
        let y = |value: f64| bottom - (bottom - 20.0) * value.max(0.0) / top.max(1e-9);
        let length = step * self.points.len() as f64;
        for value in [0.0, top / 2.0, top] {
            let rule = [LEFT_MARGIN, y(value), length, 1.0];
            sketch.rectangle(rule, "currentColor", r#"opacity=".15""#, "");
            let at = [LEFT_MARGIN - 8.0, y(value) + 4.0];
            sketch.text(at, LEFT_MARGIN, &first.metric.format(value), END);
        }
        let point = |place, value| format!("{:.1},{:.1} ", middle(place, step), y(value));
        let [mut line, mut band] = [const { String::new() }; 2];
        for (place, effect, _) in self.known() {
            line += &point(place, effect.after);
            band += &point(place, effect.before + effect.high);
            band.insert_str(0, &point(place, effect.before + effect.low));
        }
        let (colour, before) = (Ink::of_change(true).colour(), y(first.before));
        sketch.markup(&format!(
            r#"<polygon points="{band}" fill="{colour}" opacity=".16"/><path d="M{LEFT_MARGIN} {before:.1}h{length:.1}" stroke="currentColor" stroke-dasharray="4 4"/><polyline points="{line}" fill="none" stroke="{colour}" stroke-width="1.75"/>"#
        ));
        for (place, effect, is_impossible) in self.known() {
            let (x, y) = (middle(place, step), y(effect.after));
            sketch.markup(&Ink::of_change(effect.clear).marker(x, y));
            let text = effect.metric.format(effect.after) + if is_impossible { " !" } else { "" };
            sketch.text([x, y - 9.0], step, &text, MIDDLE);
        }
        let mut keys = Ink::keys_of_change();
        keys.push((Ink::Text.swatch(true), "Where the sweep began".into()));
        (bottom, keys)
    }

    fn heat_map(
        &self,
        sketch: &mut Sketch,
        (label, values): &(String, Vec<String>),
        across: usize,
        step: f64,
    ) -> (f64, Vec<(String, String)>) {
        let top = |row: usize| 20.0 + row as f64 * CELL_HEIGHT;
        sketch.text([0.0, 12.0], 400.0, label, MUTED);
        for (row, value) in values.iter().enumerate() {
            sketch.text([LEFT_MARGIN - 8.0, top(row) + 25.0], LEFT_MARGIN - 8.0, value, END);
        }
        let [better, worse] = [Ink::Member(0), Ink::Member(1)].map(|ink| ink.colour());
        let largest = self.known().map(|(_, it, _)| it.change.abs()).fold(1e-9, f64::max);
        for (place, effect, is_impossible) in self.known() {
            let (x, y) = (middle(place % across, step), top(place / across));
            let (colour, star) = match (effect.clear, is_better(effect)) {
                (false, _) => (Ink::Neutral.colour(), ""),
                (true, true) => (better, "*"),
                (true, false) => (worse, "*"),
            };
            let opacity =
                format!(r#"opacity="{:.2}""#, 0.12 + 0.45 * effect.change.abs() / largest);
            let area = [x - step / 2.0, y, step - 2.0, CELL_HEIGHT - 2.0];
            sketch.rectangle(area, colour, &opacity, "");
            let warning = if is_impossible { " !" } else { "" };
            let text = effect.metric.format(effect.after) + star + warning;
            sketch.text([x, y + 25.0], step, &text, MIDDLE);
        }
        let keys = [(better, "* Clearly better"), (worse, "* Clearly worse")];
        let keys = keys.map(|(colour, name)| (Ink::Plain(colour).swatch(false), name.into()));
        (top(values.len()), keys.into())
    }
}

/// More use is better, and more of anything else is worse.
pub fn is_better(effect: &Effect) -> bool {
    (effect.change > 0.0) == matches!(effect.metric, Metric::Utilization | Metric::GpuHours)
}

fn middle(place: usize, step: f64) -> f64 {
    LEFT_MARGIN + (place as f64 + 0.5) * step
}
