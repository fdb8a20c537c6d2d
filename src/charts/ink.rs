//! How series are told apart: a colour and, for those who cannot see it, a marker.

use std::fmt::Write;

use super::Short;

const COLOURS: [&str; 12] = [
    "#3b7dd1", "#e8872f", "#21a087", "#d6505f", "#8b68cc", "#c9a521", "#4cb7db", "#dc7abb",
    "#79a83b", "#a46f4c", "#68799c", "#b39ae8",
];

/// Outlines about the current point, ten pixels across. Each is used solid and then hollow.
const OUTLINES: [&str; 6] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.5-3.5h7v7h-7z",
    "m0-4.6l4.6 8.2h-9.2z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 4.6l4.6-8.2h-9.2z",
    "m-1.7-4.7h3.4v3h3v3.4h-3v3h-3.4v-3h-3v-3.4h3z",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// One of several, by its place among them. No two of the first 144 look the same.
    Member(usize),
    /// A total, or the only series.
    Neutral,
    /// The colour of the text, which stands out over any stack.
    Text,
    /// A colour that stands for something other than an account, with no marker.
    Plain(&'static str),
}

impl Ink {
    /// A solid dot for a clear change, and a hollow one for what may be chance.
    pub(super) fn of_change(is_clear: bool) -> Self {
        Self::Member(if is_clear { 0 } else { 6 })
    }

    pub(super) fn keys_of_change() -> Vec<(String, String)> {
        let keys = [(true, "A clear change"), (false, "May be chance")];
        keys.map(|(is_clear, name)| (Self::of_change(is_clear).swatch(false), name.into())).into()
    }

    pub fn colour(self) -> &'static str {
        match self {
            Self::Member(index) => COLOURS[(index + index / COLOURS.len()) % COLOURS.len()],
            Self::Neutral => "#7b8798",
            Self::Text => "currentColor",
            Self::Plain(colour) => colour,
        }
    }

    /// The marker as an SVG element centred on a point, in pixels.
    pub fn marker(self, x: f64, y: f64) -> String {
        self.markers(&[(x, y)])
    }

    /// One element for them all.
    pub fn markers(self, points: &[(f64, f64)]) -> String {
        let Self::Member(index) = self else { return String::new() };
        let (outline, mut path) = (OUTLINES[index % OUTLINES.len()], String::new());
        for (x, y) in points {
            let _ = write!(path, "M{} {}{outline}", Short(*x), Short(*y));
        }
        let hollow = (index / OUTLINES.len()) % 2 == 1;
        let (fill, stroke, width) =
            if hollow { ("#fff", self.colour(), "1.6") } else { (self.colour(), "#fff", "1") };
        format!(
            r#"<path d="{path}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" stroke-linejoin="round"/>"#
        )
    }

    /// A legend's key: a stroke of the colour under the marker, 22 by 14 pixels.
    pub fn swatch(self, dashed: bool) -> String {
        if let Self::Plain(colour) = self {
            return format!(
                r#"<svg width="22" height="14" aria-hidden="true"><rect x="6" y="2" width="10" height="10" rx="2" fill="{colour}"/></svg>"#
            );
        }
        let dashes = if dashed { "4 3" } else { "none" };
        format!(
            r#"<svg width="22" height="14" aria-hidden="true"><path d="M0 7h22" stroke="{}" stroke-width="2.5" stroke-dasharray="{dashes}"/>{}</svg>"#,
            self.colour(),
            self.marker(11.0, 7.0)
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn twelve_members_differ_without_their_colours() {
        let colourless = |ink: Ink| ink.marker(0.0, 0.0).replace(ink.colour(), "");
        let markers: BTreeSet<_> = (0..12).map(Ink::Member).map(colourless).collect();
        assert_eq!(markers.len(), 12);
    }
}
