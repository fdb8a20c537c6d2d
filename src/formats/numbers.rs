//! Numbers as a spreadsheet saves them: with a decimal comma, or with marks between the thousands.

use std::borrow::Cow;
use std::str::FromStr;

use super::error::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// That of the first cell that can be read in one way only. Commas part the cells only where
    /// they are not the decimal mark.
    pub fn of_table<'a>(
        separator: Option<&str>,
        mut cells: impl Iterator<Item = Cow<'a, str>>,
    ) -> Option<Self> {
        let shown = cells.find_map(|cell| match readings(cell.trim()) {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        });
        shown.or((separator == Some(",")).then_some(Self::Point))
    }

    /// Rewrites a cell such as `3,600` so that it leaves no doubt.
    pub fn settle(self, cell: &mut Cow<str>) {
        if let Some(both) = doubtful(cell.trim()) {
            let number = both[self as usize];
            *cell = format!("{number:.*}", if number.fract() == 0.0 { 0 } else { 4 }).into();
        }
    }
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, String> {
    let is_whole = |number: &f64| number.fract() == 0.0;
    text.parse().or_else(|_| {
        let whole = match doubtful(text) {
            Some(both) if both.iter().all(is_whole) => return Err(in_doubt(text)),
            Some(both) => both.into_iter().find(is_whole),
            None => decimal(text).filter(is_whole),
        };
        let read = whole.and_then(|whole| whole.to_string().parse().ok());
        read.ok_or_else(|| format!("{} is not a whole number in the range allowed", quoted(text)))
    })
}

/// `None` also where it is negative or leaves a doubt.
pub(super) fn decimal(text: &str) -> Option<f64> {
    let number = match readings(text) {
        [Some(one), Some(other)] if one != other => None,
        [by_point, by_comma] => by_point.or(by_comma).or_else(|| {
            // Such as 1,5E+11.
            text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
        }),
    };
    number.filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

/// Why the text is not `what`, as in "a length of time".
pub(super) fn not_a(what: &str, text: &str) -> String {
    doubtful(text).map_or_else(|| format!("{} is not {what}", quoted(text)), |_| in_doubt(text))
}

fn in_doubt(text: &str) -> String {
    format!(
        "{} may be in thousands or have decimals. Save the numbers with no mark between the thousands",
        quoted(text)
    )
}

fn doubtful(text: &str) -> Option<[f64; 2]> {
    let [by_point, by_comma] = readings(text);
    Some([by_point?, by_comma?]).filter(|[one, other]| one != other)
}

/// In the order of [`DecimalMark`]; neither for digits alone.
fn readings(text: &str) -> [Option<f64>; 2] {
    const MARKS: [char; 6] = ['.', ',', ' ', '\'', '\u{a0}', '\u{202f}'];
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(text) || !text.chars().all(|it| it.is_ascii_digit() || MARKS.contains(&it)) {
        return [None; 2];
    }
    ['.', ','].map(|mark| {
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let mut groups = whole.split(MARKS);
        let first = groups.next()?;
        let can_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
        let is_grouped = groups.all(|group| can_lead && group.len() == 3);
        let plain = || format!("{}.{fraction}", whole.replace(MARKS, "")).parse().ok();
        (is_grouped && is_digits(fraction)).then(plain)?
    })
}
