//! A chart as a document of its own, with title, legend and background.

use std::fmt::Write;

use super::canvas::CHARACTER_WIDTH;
use super::{Chart, Form, Frame, escape, plot};

const MARGIN: u32 = 16;
const HEADING_HEIGHT: u32 = 56;
const LEGEND_ROW_HEIGHT: u32 = 20;

/// `plot_height` leaves out the heading and the legend, which takes as many rows as it needs.
/// `note` goes under the title: the unit, the seed, whether the demand is invented.
pub fn standalone(chart: &Chart, title: &str, note: &str, width: u32, plot_height: u32) -> String {
    let plot = plot(chart, Frame::new(width.saturating_sub(2 * MARGIN), plot_height));
    let (legend, bottom) = legend(chart, width, HEADING_HEIGHT + plot_height + 8);
    let (title, note, height) = (escape(title), escape(note), bottom + MARGIN / 2);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Inter, system-ui, sans-serif" font-size="12" color="#1b2430" fill="#1b2430"><title>{title}</title><rect width="{width}" height="{height}" fill="#fff"/><text x="{MARGIN}" y="26" font-size="16" font-weight="600">{title}</text><text x="{MARGIN}" y="44" fill="#566172">{note}</text><g transform="translate({MARGIN} {HEADING_HEIGHT})">{plot}</g>{legend}</svg>"##
    )
}

/// The legend's elements and where they end.
fn legend(chart: &Chart, width: u32, top: u32) -> (String, u32) {
    let (mut svg, mut x, mut y) = (String::new(), MARGIN, top);
    for series in chart.series.iter().filter(|series| !matches!(series.form, Form::Band { .. })) {
        let length = 40 + (series.name.chars().count() as f64 * 12.0 * CHARACTER_WIDTH) as u32;
        if x > MARGIN && x + length > width {
            (x, y) = (MARGIN, y + LEGEND_ROW_HEIGHT);
        }
        let _ = write!(
            svg,
            r#"<g transform="translate({x} {y})">{}<text x="27" y="11">{}</text></g>"#,
            series.ink.swatch(series.form == Form::Baseline),
            escape(&series.name)
        );
        x += length;
    }
    (svg, y + LEGEND_ROW_HEIGHT)
}
