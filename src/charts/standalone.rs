//! A chart as a document of its own, with title, legend and background.

use std::fmt::Write;

use super::canvas::CHARACTER_WIDTH;
use super::{Chart, Drawing, Frame, escape};

const MARGIN: u32 = 16;
const HEADING_HEIGHT: u32 = 56;
const LEGEND_ROW_HEIGHT: u32 = 20;

/// `plot_height` leaves out the heading and the legend, which takes as many rows as it needs.
/// `note` goes under the title: the unit, the seed, whether the demand is invented.
pub fn standalone(chart: &Chart, title: &str, note: &str, width: u32, plot_height: u32) -> String {
    document(&chart.drawing(Frame::new(inner_width(width), plot_height)), title, note, width)
}

/// The room that a document of this width has for its drawing.
pub fn inner_width(width: u32) -> u32 {
    width.saturating_sub(2 * MARGIN)
}

pub fn document(drawing: &Drawing, title: &str, note: &str, width: u32) -> String {
    let plot = &drawing.svg;
    let (legend, bottom) = legend(&drawing.keys, width, HEADING_HEIGHT + drawing.height + 8);
    let (title, note, height) = (escape(title), escape(note), bottom + MARGIN / 2);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Inter, system-ui, sans-serif" font-size="12" color="#1b2430" fill="#1b2430"><title>{title}</title><rect width="{width}" height="{height}" fill="#fff"/><text x="{MARGIN}" y="26" font-size="16" font-weight="600">{title}</text><text x="{MARGIN}" y="44" fill="#566172">{note}</text><g transform="translate({MARGIN} {HEADING_HEIGHT})">{plot}</g>{legend}</svg>"##
    )
}

/// The legend's elements and where they end.
fn legend(keys: &[(String, String)], width: u32, top: u32) -> (String, u32) {
    let (mut svg, mut x, mut y) = (String::new(), MARGIN, top);
    for (swatch, name) in keys {
        let length = 40 + (name.chars().count() as f64 * 12.0 * CHARACTER_WIDTH) as u32;
        if x > MARGIN && x + length > width {
            (x, y) = (MARGIN, y + LEGEND_ROW_HEIGHT);
        }
        let _ = write!(
            svg,
            r#"<g transform="translate({x} {y})">{swatch}<text x="27" y="11">{}</text></g>"#,
            escape(name)
        );
        x += length;
    }
    (svg, y + LEGEND_ROW_HEIGHT)
}
