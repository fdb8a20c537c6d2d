//! A plotters backend that writes compact SVG.
//!
//! plotters' own backends round to whole pixels and, in wasm, measure text through the DOM. This
//! one takes finer coordinates and writes geometry alone; paint comes from the enclosing group.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fmt::{self, Write};

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

/// Backend coordinates in one pixel.
pub const STEPS_PER_PIXEL: f64 = 10.0;
/// A generous mean width of a character, as a part of the type's size.
pub const CHARACTER_WIDTH: f64 = 0.58;
/// In backend coordinates, up or down. Rounding to them already moves a point by half as much.
const TOLERANCE: f32 = 1.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub struct Canvas<'a> {
    pub svg: &'a RefCell<String>,
    pub size: (u32, u32),
}

impl Canvas<'_> {
    fn path(&self, points: impl IntoIterator<Item = BackendCoord>, end: &str) -> Drawn {
        let mut points = points.into_iter();
        let Some(mut last) = points.next() else { return Ok(()) };
        let mut svg = self.svg.borrow_mut();
        // Lines in one group have one paint, so they share an element.
        match svg.strip_suffix(r#"0 0"/>"#).map(str::len).filter(|_| end.is_empty()) {
            Some(length) => svg.truncate(length),
            None => svg.push_str(r#"<path d=""#),
        }
        let _ = write!(svg, "M{} {}l", last.0, last.1);
        for point in corners(last, &mut points) {
            // There are thousands in each frame of a drag, and `write!` would double its cost.
            for step in [point.0 - last.0, point.1 - last.1] {
                svg.push_str(step.format_into(&mut core::fmt::NumBuffer::new()));
                svg.push(' ');
            }
            last = point;
        }
        let _ = write!(svg, r#"0 0{end}"/>"#);
        Ok(())
    }
}

/// The points after `start`, without those that the line then passes within `TOLERANCE` of.
fn corners(
    start: BackendCoord,
    points: &mut dyn Iterator<Item = BackendCoord>,
) -> Vec<BackendCoord> {
    let mut kept = Vec::new();
    // A line from `anchor` with a slope in `slopes` passes near each point up to `last`.
    let (mut anchor, mut last, mut slopes) = (start, start, f32::MIN..=f32::MAX);
    let slope = |from: BackendCoord, to: BackendCoord, shift: f32| {
        ((to.1 - from.1) as f32 + shift) / (to.0 - from.0).abs() as f32
    };
    for point in points {
        let goes_on = (point.0 - last.0).signum() * (last.0 - anchor.0).signum() > 0;
        if last != anchor && !(goes_on && slopes.contains(&slope(anchor, point, 0.0))) {
            kept.push(last);
            (anchor, slopes) = (last, f32::MIN..=f32::MAX);
        }
        let (least, most) = (slope(anchor, point, -TOLERANCE), slope(anchor, point, TOLERANCE));
        (last, slopes) = (point, slopes.start().max(least)..=slopes.end().min(most));
    }
    kept.push(last);
    kept
}

impl DrawingBackend for Canvas<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, _: BackendColor) -> Drawn {
        self.path([point], "")
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Drawn {
        self.path(points, "")
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Drawn {
        self.path(points, "z")
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, _: &S, (x, y): BackendCoord) -> Drawn {
        let _ = write!(self.svg.borrow_mut(), r#"<text x="{x}" y="{y}">{}</text>"#, escape(text));
        Ok(())
    }
}

/// A length, written to two decimals at most. `{:.2}` takes a slow path for round numbers.
pub struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let sign = if hundredths < 0 { "-" } else { "" };
        match (hundredths.unsigned_abs() / 100, hundredths.unsigned_abs() % 100) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, part) => write!(out, "{sign}{whole}.{}{}", part / 10, part % 10),
        }
    }
}

/// Makes text safe inside an SVG or HTML element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            // XML has no way to write most control characters.
            _ => safe.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_points_that_cannot_be_seen_are_left_out() {
        let kept = |points: &[BackendCoord]| corners((0, 0), &mut points.iter().copied());
        assert_eq!(kept(&[(10, 5), (20, 11), (30, 15)]), [(30, 15)]);
        for all in
            [[(10, 0), (20, 3), (30, 0)], [(10, 0), (5, 0), (20, 0)], [(0, 9), (0, 3), (9, 3)]]
        {
            assert_eq!(kept(&all), all);
        }
    }

    #[test]
    fn lengths_are_short() {
        let written = [12.0, 0.05, -0.5, 1.999, -0.001, f64::NAN].map(|it| Short(it).to_string());
        assert_eq!(written, ["12", "0.05", "-0.50", "2", "0", "0"]);
    }
}
