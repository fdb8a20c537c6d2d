//! Boxes and labels as SVG, for pictures that have no value axis.

use std::fmt::Write;

use super::canvas::CHARACTER_WIDTH;
use super::{Short, escape};

const TYPE_SIZE: f64 = 11.0;
pub const MUTED: &str = r#"fill-opacity=".72""#;

/// Left, top, width and height, in pixels.
pub type Rectangle = [f64; 4];

#[derive(Default)]
pub struct Sketch(String);

impl Sketch {
    /// `attributes` are ours; `title` may be anyone's.
    pub fn rectangle(&mut self, area: Rectangle, fill: &str, attributes: &str, title: &str) {
        let [x, y, width, height] = area.map(|it| Short(it.max(0.0)));
        let _ = write!(
            self.0,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" {attributes}"#
        );
        let _ = match title {
            "" => write!(self.0, "/>"),
            _ => write!(self.0, "><title>{}</title></rect>", escape(title)),
        };
    }

    pub fn outline(&mut self, area: Rectangle) {
        let paint = r#"stroke="currentColor" stroke-width="2" rx="2" pointer-events="none""#;
        self.rectangle(area, "none", paint, "");
    }

    /// On the baseline `y`. Cut short to fit `room`, or left out if too little would remain.
    pub fn text(&mut self, [x, y]: [f64; 2], room: f64, text: &str, attributes: &str) {
        let (most, length) =
            ((room / (TYPE_SIZE * CHARACTER_WIDTH)) as usize, text.chars().count());
        let shown: String = match most {
            _ if length <= most => text.into(),
            ..4 => return,
            _ => text.chars().take(most - 1).chain(['…']).collect(),
        };
        let (x, y) = (Short(x), Short(y));
        let _ = write!(self.0, r#"<text x="{x}" y="{y}" {attributes}>{}</text>"#, escape(&shown));
    }

    pub fn markup(&mut self, svg: &str) {
        self.0 += svg;
    }

    pub fn finish(self, width: f64, height: f64) -> Drawing {
        let (width, height) = (width.round() as u32, height.ceil() as u32);
        let svg = format!(
            r#"<svg width="{width}" height="{height}" font-size="{TYPE_SIZE}" fill="currentColor">{}</svg>"#,
            self.0
        );
        Drawing { svg, height, keys: Vec::new() }
    }
}

/// A picture without its title.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub svg: String,
    pub height: u32,
    /// The legend: a swatch as SVG, and a name.
    pub keys: Vec<(String, String)>,
}
