//! The job timeline: as pixels for the page, where it must keep up with the hand, and as SVG.

use std::ops::Range;

use super::{Palette, strings};
use crate::analysis::explain::{Block, Timeline};
use crate::charts::sketch::{MUTED, Rectangle, Sketch};
use crate::charts::{Clock, Drawing, Frame, Sheet, decimal};
use crate::scenario::{HOUR, Time};

/// In pixels.
const AXIS_HEIGHT: f64 = 20.0;
const HATCH_SPACING: f64 = 5.0;
const CAP_WIDTH: f64 = 3.0;
const CAP_COLOUR: [u8; 4] = [0x11, 0x15, 0x1b, 0xff];
const HATCH: &str = r##"<pattern id="hatch" width="3.5" height="3.5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0v4" stroke="#fff" stroke-opacity=".6" stroke-width="2"/></pattern>"##;

/// The part of a timeline that is on show. Lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub span: Range<Time>,
    pub frame: Frame,
    pub lane_height: f64,
    /// How far it is scrolled.
    pub top: f64,
}

impl Window {
    /// With every lane in sight.
    pub fn fitted(timeline: &Timeline, span: Range<Time>, frame: Frame) -> Self {
        let window = Self { span, frame, lane_height: 0.0, top: 0.0 };
        Self { lane_height: window.height() / f64::from(timeline.lane_count().max(1)), ..window }
    }

    /// Of the lanes, without the time axis.
    pub fn height(&self) -> f64 {
        (f64::from(self.frame.height) - AXIS_HEIGHT).max(1.0)
    }

    fn x(&self, time: Time) -> f64 {
        let ((left, right), span) = (self.frame.sides(), &self.span);
        let along = (time - span.start) as f64 / (span.end - span.start) as f64;
        left + along.clamp(0.0, 1.0) * (right - left)
    }

    fn y(&self, lane: u32) -> f64 {
        (f64::from(lane) * self.lane_height - self.top).clamp(0.0, self.height())
    }

    /// `None` if it is out of sight.
    fn area(&self, lanes: &Range<u32>, span: &Range<Time>) -> Option<Rectangle> {
        let (x, y) = (self.x(span.start), self.y(lanes.start));
        let (width, height) = (self.x(span.end) - x, self.y(lanes.end) - y);
        (width > 0.0 && height > 0.0).then_some([x, y, width, height])
    }

    fn area_of(&self, block: &Block) -> Option<Rectangle> {
        self.area(&(block.lane..block.lane + block.lanes), &(block.start..block.end))
    }
}

/// Fills rows of RGBA pixels, `width` to a row and `density` to one of the window's.
pub fn paint_lanes(
    timeline: &Timeline,
    palette: &Palette,
    window: &Window,
    density: f64,
    (pixels, width): (&mut [[u8; 4]], usize),
) {
    pixels.fill([0; 4]);
    let height = pixels.len() / width.max(1);
    let device = |length: f64| (length * density + 0.5) as usize;
    let (spacing, stroke) = (device(HATCH_SPACING).max(2), device(1.3));
    // On thin lanes a full cap would hide the job.
    let cap_width = device(CAP_WIDTH.min(window.lane_height + 1.0));
    for block in &timeline.blocks {
        let Some([x, y, across, down]) = window.area_of(block) else { continue };
        let (left, mut right) = (device(x).min(width), device(x + across).min(width));
        let (top, mut bottom) = (device(y), device(y + down).min(height));
        // A gap parts neighbours of one colour, where there is room for it.
        right -= usize::from(right >= left + 4);
        bottom -= usize::from(bottom >= top + 4);
        if left >= right || top >= bottom {
            continue;
        }
        let rgb = u32::from_str_radix(&palette.ink(block.account).colour()[1..], 16);
        let [_, red, green, blue] = rgb.unwrap_or(0).to_be_bytes();
        let alpha = (palette.opacity(block.account) * 255.0) as u8;
        let [pale_red, pale_green, pale_blue] = [red, green, blue].map(|it| it / 3 * 2 + 85);
        let is_capped = block.preempted && block.end <= window.span.end;
        for line in top..bottom {
            let row = &mut pixels[line * width..][left..right];
            row.fill([red, green, blue, alpha]);
            for offset in (0..stroke).filter(|_| block.backfilled) {
                let first = (spacing + offset - (left + line) % spacing) % spacing;
                let stripes = row.iter_mut().skip(first).step_by(spacing);
                stripes.for_each(|pixel| *pixel = [pale_red, pale_green, pale_blue, alpha]);
            }
            if is_capped {
                let cap = row.len().saturating_sub(cap_width);
                row[cap..].fill(CAP_COLOUR);
                row[cap.saturating_sub(stroke)..cap].fill([0xff; 4]);
            }
        }
    }
}

/// The labels around the lanes, and an outline around each of the `marked` lanes and times.
pub fn timeline_axes(
    timeline: &Timeline,
    window: &Window,
    marked: &[(Range<u32>, Range<Time>)],
) -> Drawing {
    let mut sketch = Sketch::default();
    axes(&mut sketch, timeline, window);
    for [x, y, width, height] in marked.iter().filter_map(|(lanes, span)| window.area(lanes, span))
    {
        sketch.outline([x - 1.0, y - 1.0, width + 2.0, height + 2.0]);
    }
    sketch.finish(window.frame.width.into(), window.frame.height.into())
}

fn axes(sketch: &mut Sketch, timeline: &Timeline, window: &Window) {
    let ((left, right), height) = (window.frame.sides(), window.height());
    for tick in Clock::at(timeline.epoch).ticks(&window.span, right - left) {
        sketch.rectangle(
            [window.x(tick.time), height, 1.0, 4.0],
            "currentColor",
            r#"fill-opacity=".3""#,
            "",
        );
        if window.x(tick.label_time) < right - 16.0 {
            let at = [window.x(tick.label_time), height + 15.0];
            sketch.text(at, 99.0, &tick.label, &format!(r#"{MUTED} text-anchor="middle""#));
        }
    }
    for nodes in timeline.nodes.chunk_by(|one, other| one.kind == other.kind) {
        let top = window.y(nodes[0].lanes.start);
        let length = window.y(nodes[nodes.len() - 1].lanes.end) - top;
        let bracket = [left - 8.0, top + 1.0, 2.0, length - 2.0];
        sketch.rectangle(bracket, "currentColor", r#"fill-opacity=".3""#, "");
        let turned = format!(r#"{MUTED} text-anchor="middle" transform="rotate(-90)""#);
        sketch.text([-top - length / 2.0, left - 14.0], length, &nodes[0].kind, &turned);
    }
    for node in &timeline.nodes {
        let y = window.y(node.lanes.start);
        if node.lanes.len() as f64 * window.lane_height >= 8.0 && y > 0.0 && y < height {
            sketch.rectangle(
                [left - 6.0, y - 1.0, 6.0, 1.0],
                "currentColor",
                r#"fill-opacity=".3""#,
                "",
            );
        }
    }
}

pub fn timeline_drawing(timeline: &Timeline, palette: &Palette, window: &Window) -> Drawing {
    let mut sketch = Sketch::default();
    sketch.markup(HATCH);
    for block in &timeline.blocks {
        let Some(area @ [x, y, width, height]) = window.area_of(block) else { continue };
        let paint = format!(
            r##"opacity="{}" stroke="#fff" stroke-width=".3""##,
            palette.opacity(block.account)
        );
        sketch.rectangle(area, palette.ink(block.account).colour(), &paint, "");
        if block.backfilled {
            sketch.rectangle(area, "url(#hatch)", "", "");
        }
        if block.preempted && block.end <= window.span.end {
            let cap = width.min(CAP_WIDTH);
            sketch.rectangle([x + width - cap, y, cap, height], "currentColor", "", "");
        }
    }
    axes(&mut sketch, timeline, window);
    let keys = [palette.keys(), hatch_key()].concat();
    Drawing { keys, ..sketch.finish(window.frame.width.into(), window.frame.height.into()) }
}

/// The legend for backfilled and preempted jobs.
pub fn hatch_key() -> Vec<(String, String)> {
    let key = |mark: &str, name: &str| {
        let block = r##"<svg width="22" height="14" aria-hidden="true"><path d="M1 2h20v10H1z" fill="#7b8798"/>"##;
        (format!("{block}{mark}</svg>"), name.into())
    };
    vec![
        key(
            r##"<path d="M1 7l5-5M1 12L11 2M6 12L16 2M11 12L21 2M16 12l5-5" stroke="#fff" opacity=".7"/>"##,
            "Backfilled",
        ),
        key(r##"<path d="M17 2h4v10h-4z" fill="#11151b" stroke="#fff"/>"##, "Preempted"),
    ]
}

/// A row for each block.
pub fn timeline_sheet(timeline: &Timeline, palette: &Palette, span: &Range<Time>) -> Sheet {
    let amount = format!("{}s", timeline.unit.name());
    let headings = [
        "Job",
        "Account",
        "First node",
        &amount,
        "Start hour",
        "End hour",
        "Backfilled",
        "Preempted",
    ];
    let row = |block: &Block| {
        let [start, end] = [block.start, block.end].map(|it| decimal(it as f64 / HOUR as f64));
        let [backfilled, preempted] =
            [block.backfilled, block.preempted].map(|is| if is { "yes" } else { "no" });
        let node = timeline.node_of(block.lane).map_or("", |node| &node.name);
        let (id, lanes) = (timeline.job_id(block), block.lanes.to_string());
        strings([
            &id,
            palette.name(block.account),
            node,
            &lanes,
            &start,
            &end,
            backfilled,
            preempted,
        ])
    };
    let shown = timeline.blocks.iter().filter(|it| it.start < span.end && it.end > span.start);
    [strings(headings)].into_iter().chain(shown.map(row)).collect()
}
