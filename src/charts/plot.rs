//! A chart's axes and series, without title or legend.
//!
//! A browser keeps a node for each `transform` and `opacity`, and paints the latter off screen. So
//! positions are worked out here, and fills and strokes carry their own opacity.

use std::cell::RefCell;
use std::fmt::Write;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{
    BLACK, Cartesian2d, DrawingArea, EmptyElement, IntoDrawingArea, PathElement, Polygon, Text,
};

use super::canvas::{CHARACTER_WIDTH, Canvas, STEPS_PER_PIXEL, Short, escape};
use super::{Chart, Form, Series, axis, pile};

/// With more series than this, markers would hide the curves.
const MOST_MARKED_SERIES: usize = 24;

/// The size of a drawing, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    /// Margins and strokes grow with it, as a projector needs.
    pub type_size: f64,
}

impl Frame {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, type_size: 11.0 }
    }

    /// Where the time axis starts and ends.
    pub fn sides(self) -> (f64, f64) {
        let left = 3.2 * self.type_size;
        (left, (f64::from(self.width) - 2.0).max(left + 1.0))
    }

    fn top_and_bottom(self) -> (f64, f64) {
        let top = 0.7 * self.type_size;
        let below = 1.9 * self.type_size;
        (top, (f64::from(self.height) - below).max(top + 1.0))
    }
}

pub fn plot(chart: &Chart, frame: Frame) -> String {
    let Frame { width, height, type_size } = frame;
    let steps = |pixels: f64| (pixels * STEPS_PER_PIXEL).round() as i32;
    let svg = RefCell::new(format!(
        r#"<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}"><g transform="scale({})" font-size="{}" stroke-linejoin="round">"#,
        1.0 / STEPS_PER_PIXEL,
        steps(type_size)
    ));
    let ((left, right), (top, bottom)) = (frame.sides(), frame.top_and_bottom());
    let size = (steps(right) as u32 + 1, steps(bottom) as u32 + 1);
    let area = Canvas { svg: &svg, size }.into_drawing_area().apply_coord_spec(Cartesian2d::new(
        0.0..1.0,
        0.0..f64::from(chart.top),
        (steps(left)..steps(right), steps(bottom)..steps(top)),
    ));
    let mut painter = Painter { chart, frame, svg: &svg, area, overlay: String::new() };
    painter.axes();
    painter.all_series();
    painter.rules();
    format!("{}</g>{}</svg>", svg.borrow(), painter.overlay)
}

/// Points are a part of the time span, from 0 to 1, and a value.
type Point = (f64, f64);

struct Painter<'a> {
    chart: &'a Chart,
    frame: Frame,
    svg: &'a RefCell<String>,
    area: DrawingArea<Canvas<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
    /// Markers and labels, in pixels, above everything else.
    overlay: String,
}

impl Painter<'_> {
    fn axes(&self) {
        let ((left, right), (top, bottom)) = (self.frame.sides(), self.frame.top_and_bottom());
        let most = ((bottom - top) / (2.2 * self.frame.type_size)).clamp(1.0, 6.0) as u32;
        let values = axis::value_ticks(self.chart.top, most);
        let span = &self.chart.span;
        let times = self.chart.clock.ticks(span, (right - left) * 11.0 / self.frame.type_size);
        let along = |time| (time - span.start) as f64 / (span.end - span.start) as f64;
        self.group(
            &format!(r#"{} stroke-opacity=".11""#, self.stroke("currentColor", 1.0)),
            || {
                for (value, _) in &values {
                    self.level(*value);
                }
                for x in times.iter().map(|tick| along(tick.time)).chain([1.0]) {
                    self.line(vec![(x, 0.0), (x, self.chart.top.into())]);
                }
            },
        );
        self.group(r#"fill="currentColor" fill-opacity=".72" text-anchor="end""#, || {
            for (value, label) in &values {
                self.text(label, (0.0, (*value).into()), (-0.6, 0.35));
            }
        });
        self.group(r#"fill="currentColor" fill-opacity=".72" text-anchor="middle""#, || {
            for tick in times.iter().filter(|tick| along(tick.label_time) < 0.97) {
                self.text(&tick.label, (along(tick.label_time), 0.0), (0.0, 1.45));
            }
        });
    }

    fn all_series(&mut self) {
        let mut stack = Vec::new();
        let mut lines = Vec::new();
        for (place, series) in self.chart.series.iter().enumerate() {
            match &series.form {
                Form::Stacked => {
                    stack.resize(series.values.len(), 0.0);
                    let low = stack.clone();
                    pile(&mut stack, &series.values);
                    self.between(series, &low, &stack, if series.faded { 0.16 } else { 0.88 });
                    self.mark_layer(series, &low);
                }
                Form::Band { low } => {
                    self.between(
                        series,
                        low,
                        &series.values,
                        if series.faded { 0.04 } else { 0.18 },
                    );
                }
                Form::Line | Form::Baseline => lines.push((place, series)),
            }
        }
        lines.sort_by_key(|(_, series)| !series.faded);
        for (place, series) in lines {
            let mut paint = self.stroke(series.ink.colour(), 1.75);
            if series.form == Form::Baseline {
                paint += r#" stroke-dasharray="50 40""#;
            }
            if series.faded {
                let opacity = if series.form == Form::Baseline { ".5" } else { ".18" };
                paint += &format!(r#" stroke-opacity="{opacity}""#);
            }
            self.group(&paint, || self.line(self.points(&series.values).collect()));
            self.mark_line(series, place);
        }
    }

    fn rules(&mut self) {
        for rule in self.chart.rules.iter().filter(|rule| rule.value <= self.chart.top) {
            let paint =
                format!(r#"{} stroke-dasharray="15 30""#, self.stroke("currentColor", 1.25));
            self.group(&paint, || self.level(rule.value));
            if rule.label.is_empty() {
                continue;
            }
            let size = self.frame.type_size;
            let (right, level) = self.pixel((1.0, rule.value.into()));
            let width = (rule.label.chars().count() as f64 * 0.93 * CHARACTER_WIDTH + 1.0) * size;
            let (x, y, height) = (right - width - 0.5 * size, level - 0.7 * size, 1.4 * size);
            // The plate keeps the label legible over a stack; the page sets it to its background.
            let _ = write!(
                self.overlay,
                r##"<rect class="plate" x="{}" y="{}" width="{}" height="{}" rx="3" fill="#fff" fill-opacity=".92"/><text x="{}" y="{}" font-size="{size}" fill="currentColor" text-anchor="middle">{}</text>"##,
                Short(x),
                Short(y),
                Short(width),
                Short(height),
                Short(x + width / 2.0),
                Short(y + 1.05 * size),
                escape(&rule.label)
            );
        }
    }

    fn between(&self, series: &Series, low: &[f32], high: &[f32], opacity: f64) {
        let outline: Vec<_> = self.points(high).chain(self.points(low).rev()).collect();
        self.group(&format!(r#"fill="{}" fill-opacity="{opacity}""#, series.ink.colour()), || {
            let _ = self.area.draw(&Polygon::new(outline, BLACK));
        });
    }

    /// Staggers the markers of successive lines, so that lines which coincide can both be seen.
    fn mark_line(&mut self, series: &Series, place: usize) {
        let count = self.markers_per_series();
        let own =
            self.chart.series.iter().filter(|it| matches!(it.form, Form::Line | Form::Stacked));
        let phase = (place as f64 + 0.5) / own.count() as f64;
        let point = |marker: usize| {
            let index = (marker as f64 + phase) / count as f64 * series.values.len() as f64;
            self.points(&series.values).nth(index as usize)
        };
        if series.form == Form::Line {
            self.mark(series, (0..count).filter_map(point).collect());
        }
    }

    /// Marks a layer where it is thickest, once in each stretch of time.
    fn mark_layer(&mut self, series: &Series, low: &[f32]) {
        let (top, bottom) = self.frame.top_and_bottom();
        let least = 5.0 * self.chart.top / (bottom - top) as f32;
        let (length, count) = (series.values.len(), self.markers_per_series());
        let mut points = Vec::new();
        for stretch in 0..count {
            // The middle half of each stretch, which keeps markers apart and off the edges.
            let [from, to] = [1, 3].map(|quarter| (4 * stretch + quarter) * length / (4 * count));
            let thickest =
                (from..to).max_by(|a, b| series.values[*a].total_cmp(&series.values[*b]));
            if let Some(index) = thickest.filter(|index| series.values[*index] >= least) {
                let middle = low[index] + series.values[index] / 2.0;
                points.push((index as f64 / (length - 1) as f64, middle.into()));
            }
        }
        self.mark(series, points);
    }

    fn markers_per_series(&self) -> usize {
        let shown = self.chart.series.iter().filter(|series| !series.faded).count();
        if shown > MOST_MARKED_SERIES { 0 } else { (self.frame.width as usize / 250).max(1) }
    }

    fn mark(&mut self, series: &Series, mut points: Vec<Point>) {
        if !series.faded && self.markers_per_series() > 0 {
            points.iter_mut().for_each(|point| *point = self.pixel(*point));
            self.overlay += &series.ink.markers(&points);
        }
    }

    fn pixel(&self, point: Point) -> (f64, f64) {
        let (x, y) = self.area.map_coordinate(&point);
        (f64::from(x) / STEPS_PER_PIXEL, f64::from(y) / STEPS_PER_PIXEL)
    }

    fn points<'v>(&self, values: &'v [f32]) -> impl DoubleEndedIterator<Item = Point> + use<'v> {
        let (last, top) = (values.len().max(2) as f64 - 1.0, self.chart.top);
        let point = move |(index, value): (usize, &f32)| {
            (index as f64 / last, f64::from(value.max(0.0).min(top)))
        };
        values.iter().enumerate().map(point)
    }

    fn stroke(&self, colour: &str, pixels: f64) -> String {
        let width = (pixels * STEPS_PER_PIXEL * self.frame.type_size / 11.0).round_ties_even();
        format!(r#"fill="none" stroke="{colour}" stroke-width="{}""#, Short(width))
    }

    fn group(&self, paint: &str, draw: impl FnOnce()) {
        let _ = write!(self.svg.borrow_mut(), "<g {paint}>");
        draw();
        self.svg.borrow_mut().push_str("</g>");
    }

    fn level(&self, value: f32) {
        self.line(vec![(0.0, value.into()), (1.0, value.into())]);
    }

    fn line(&self, points: Vec<Point>) {
        let _ = self.area.draw(&PathElement::new(points, BLACK));
    }

    /// `offset` is in multiples of the type's size.
    fn text(&self, text: &str, at: Point, offset: (f64, f64)) {
        let steps = |offset: f64| (offset * self.frame.type_size * STEPS_PER_PIXEL).round() as i32;
        let font = ("sans-serif", self.frame.type_size);
        let text = Text::new(text.to_owned(), (steps(offset.0), steps(offset.1)), font);
        let _ = self.area.draw(&(EmptyElement::at(at) + text));
    }
}
