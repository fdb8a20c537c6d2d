//! Charts as SVG text, for the page, the brief and the command line. Nothing here uses the DOM.
//!
//! Axes and text take `currentColor` and the series' colours suit light and dark backgrounds
//! alike, so one drawing serves both themes.

pub mod against;
mod axis;
mod canvas;
mod clock;
pub mod curves;
pub mod explain;
mod ink;
mod intervals;
mod plot;
mod sheet;
mod sketch;
mod standalone;
mod sweep;

pub use axis::round_top;
pub use canvas::{Short, escape};
pub use clock::Clock;
pub use ink::Ink;
pub use intervals::{intervals, intervals_sheet};
pub use plot::{Frame, plot};
pub use sheet::{Sheet, csv, csv_text, decimal};
pub use sketch::Drawing;
pub use standalone::{document, inner_width, standalone};
pub use sweep::{Swept, is_better};

use std::ops::Range;

use crate::scenario::Time;

/// Finer steps are merged, so that a pinch redraws no more than the whole period does.
const MOST_STEPS_ZOOMED: usize = 168;

/// Values over time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub span: Range<Time>,
    pub clock: Clock,
    /// The top of the value axis, which starts at zero. Higher values are drawn at the top.
    pub top: f32,
    pub series: Vec<Series>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub ink: Ink,
    pub form: Form,
    /// Evenly spaced over the chart's span, both ends included.
    pub values: Vec<f32>,
    /// Pushed into the background while other series are isolated.
    pub faded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Line,
    /// A dashed line, kept for what a scenario is compared with.
    Baseline,
    /// An area on top of the stacked series before it.
    Stacked,
    /// A tint from `low` up to the series' values.
    Band {
        low: Vec<f32>,
    },
}

/// A labelled level, such as the capacity or a ceiling.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub label: String,
    pub value: f32,
}

impl Series {
    pub fn new(name: impl Into<String>, ink: Ink, form: Form, values: Vec<f32>) -> Self {
        Self { name: name.into(), ink, form, values, faded: false }
    }

    /// The value nearest to a point along the span, given from 0 to 1.
    pub fn value_at(&self, along: f64) -> Option<f32> {
        nearest(&self.values, along)
    }
}

impl Chart {
    /// A chart whose value axis ends at the first round number that holds everything.
    pub fn fitted(span: Range<Time>, series: Vec<Series>, rules: Vec<Rule>) -> Self {
        let mut stack = Vec::new();
        let mut highest = rules.iter().map(|rule| rule.value).fold(0.0, f32::max);
        for series in &series {
            if series.form == Form::Stacked {
                pile(&mut stack, &series.values);
            } else {
                let finite = series.values.iter().copied().filter(|value| value.is_finite());
                highest = finite.fold(highest, f32::max);
            }
        }
        let top = round_top(stack.into_iter().fold(highest, f32::max));
        Self { span, clock: Clock::default(), top, series, rules }
    }

    pub fn on(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// A part of its span, under the same value axis.
    pub fn within(&self, span: &Range<Time>) -> Self {
        let whole = (self.span.end - self.span.start).max(1) as f64;
        let [from, to] = [span.start, span.end].map(|time| (time - self.span.start) as f64 / whole);
        let cut = |values: &[f32]| {
            let Some(last) = values.len().checked_sub(1) else { return Vec::new() };
            let steps = ((to - from) * last as f64).ceil().max(1.0) as usize;
            let merged = steps.div_ceil(MOST_STEPS_ZOOMED);
            let steps = steps.div_ceil(merged) * merged;
            let value = |step: usize| {
                let along = from + (to - from) * step as f64 / steps as f64;
                let place = along.clamp(0.0, 1.0) * last as f64;
                let (before, after) = (values[place as usize], values[place.ceil() as usize]);
                before + (after - before) * place.fract() as f32
            };
            let mean = |step: usize| {
                let near = step.saturating_sub(merged / 2)..(step + merged / 2).min(steps) + 1;
                near.clone().map(value).sum::<f32>() / near.len() as f32
            };
            (0..=steps).step_by(merged).map(mean).collect()
        };
        let mut chart = Self { span: span.clone(), ..self.clone() };
        for series in chart.series.iter_mut().filter(|_| *span != self.span) {
            series.values = cut(&series.values);
            if let Form::Band { low } = &mut series.form {
                *low = cut(low);
            }
        }
        chart
    }

    /// A swatch and a name for each series that is not a band.
    pub fn keys(&self) -> Vec<(String, String)> {
        let named = self.series.iter().filter(|series| !matches!(series.form, Form::Band { .. }));
        named.map(|it| (it.ink.swatch(it.form == Form::Baseline), it.name.clone())).collect()
    }

    pub fn drawing(&self, frame: Frame) -> Drawing {
        Drawing { svg: plot(self, frame), height: frame.height, keys: self.keys() }
    }
}

fn nearest(values: &[f32], along: f64) -> Option<f32> {
    let last = values.len().checked_sub(1)?;
    values.get((along * last as f64).round() as usize).copied()
}

fn pile(stack: &mut Vec<f32>, values: &[f32]) {
    stack.resize(values.len(), 0.0);
    for (height, value) in stack.iter_mut().zip(values) {
        *height += value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::WEEK;

    fn chart(name: &str, form: Form, values: &[f32]) -> Chart {
        let series = |index| Series::new(name, Ink::Member(index), form.clone(), values.to_vec());
        Chart::fitted(0..WEEK, vec![series(0), series(1)], Vec::new())
    }

    #[test]
    fn the_axis_holds_the_whole_stack_and_ignores_infinity() {
        assert_eq!(chart("a", Form::Stacked, &[10.0, 96.0]).top, 200.0);
        assert_eq!(chart("a", Form::Line, &[10.0, 96.0, f32::INFINITY]).top, 100.0);
    }

    #[test]
    fn names_stay_text() {
        let svg = standalone(&chart("<b>&\"", Form::Line, &[1.0, 2.0]), "<i>", "<u>", 600, 300);
        assert!(svg.contains("&lt;b&gt;&amp;&quot;"));
        assert!(["<b>", "<i>", "<u>"].iter().all(|tag| !svg.contains(tag)));
    }

    #[test]
    fn odd_values_and_sizes_draw() {
        let band = Form::Band { low: vec![0.0] };
        for form in [Form::Line, Form::Baseline, Form::Stacked, band] {
            for values in [&[][..], &[1.0], &[f32::NAN, f32::INFINITY, -1.0]] {
                for size in [0, 500] {
                    let svg = plot(&chart("a", form.clone(), values), Frame::new(size, size));
                    assert!(svg.ends_with("</svg>") && !svg.contains("NaN"), "{svg}");
                }
            }
        }
    }
}
