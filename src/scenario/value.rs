//! A setting's value, as people type it and read it.

use serde::Serialize;

use super::{DAY, Duration, HOUR, MINUTE, Time, WEEK};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Value {
    /// In the parameter's unit. For a choice, its position among the choices.
    Number(f64),
    /// No limit, or whatever the parameter's `unset` word says.
    Unset,
    /// The members that it covers have different values.
    Mixed,
}

impl Value {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Unset | Self::Mixed => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unit {
    /// A whole number of the things named; the name may be empty.
    Count(&'static str),
    /// Any number of the things named.
    Real(&'static str),
    Percent,
    /// One of Slurm's times, shown in days. As in Slurm, a bare number is minutes.
    Days,
    /// Likewise, shown in hours.
    Hours,
    Minutes,
    Seconds,
    /// A bare number is days.
    WholeDays,
    Choice(&'static [&'static str]),
}

impl Unit {
    /// What to print after the number.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count(name) | Self::Real(name) => name,
            Self::Percent => "%",
            Self::Days | Self::WholeDays => "days",
            Self::Hours => "hours",
            Self::Minutes => "minutes",
            Self::Seconds => "seconds",
            Self::Choice(_) => "",
        }
    }

    /// How many of what the scenario stores make one of this unit.
    pub(super) const fn scale(self) -> f64 {
        match self {
            Self::Days => DAY as f64,
            Self::Hours => HOUR as f64,
            Self::Minutes => MINUTE as f64,
            _ => 1.0,
        }
    }

    pub(super) fn is_slurm_time(self) -> bool {
        matches!(self, Self::Days | Self::Hours | Self::Minutes)
    }

    /// The number to store, or what was expected.
    pub fn read(self, text: &str) -> Result<f64, String> {
        let text = text.trim().to_lowercase();
        let bare = text.strip_suffix(&self.name().to_lowercase()).unwrap_or(&text);
        let whole = |number: &f64| number.fract() == 0.0;
        let (number, expected) = match self {
            Self::Choice(choices) => return read_choice(&text, choices),
            Self::Count(_) => (read_number(bare).filter(whole), "a whole number"),
            Self::Real(_) | Self::Percent => (read_number(bare), "a number such as 1.5"),
            Self::Days | Self::Hours | Self::Minutes => {
                (read_seconds(&text, MINUTE), "a time such as 7d, 36h, 90m or 7-0")
            }
            Self::Seconds => (read_seconds(&text, 1), "a number of seconds"),
            Self::WholeDays => {
                let days = read_seconds(&text, DAY).map(|seconds| seconds / DAY as f64);
                (days.filter(whole), "a whole number of days")
            }
        };
        number.ok_or_else(|| expected.to_owned())
    }

    /// A stored number as text that [`Unit::read`] gives back.
    pub(super) fn write(self, stored: f64) -> String {
        match self {
            Self::Choice(choices) => choices.get(stored as usize).unwrap_or(&"").to_string(),
            _ if self.is_slurm_time() && stored > 0.0 => {
                let units = [(DAY, "d"), (HOUR, "h"), (MINUTE, "m")];
                let exact = units.into_iter().find(|(unit, _)| stored % *unit as f64 == 0.0);
                let (unit, letter) = exact.unwrap_or((1, "s"));
                format!("{}{letter}", stored / unit as f64)
            }
            _ => with_commas(stored),
        }
    }
}

pub(super) fn with_commas(number: f64) -> String {
    let mut text = number.to_string();
    let mut position = text.find('.').unwrap_or(text.len());
    while position > 3 + usize::from(number < 0.0) {
        position -= 3;
        text.insert(position, ',');
    }
    text
}

fn read_choice(text: &str, choices: &[&str]) -> Result<f64, String> {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let find = |text: &str| choices.iter().position(|choice| letters(choice) == letters(text));
    let synonym = match text {
        "true" | "on" | "1" => "yes",
        "false" | "off" | "0" => "no",
        _ => text.rsplit('/').next().unwrap_or(text),
    };
    let position = find(text).or_else(|| find(synonym));
    position.map(|position| position as f64).ok_or_else(|| format!("one of {}", choices.join(", ")))
}

/// Separators must group thousands: "1,5" could be a decimal comma, and is not read as 15.
fn read_number(text: &str) -> Option<f64> {
    const SEPARATORS: [char; 5] = [',', '_', ' ', '\u{a0}', '\u{202f}'];
    let text = text.trim();
    let (digits, scale) = text.strip_suffix('k').map_or((text, 1.0), |digits| (digits, 1000.0));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if let Some((first, rest)) = whole.split_once(SEPARATORS)
        && (first.starts_with('0') || rest.split(SEPARATORS).any(|group| group.len() != 3))
    {
        return None;
    }
    let number: f64 = digits.replace(SEPARATORS, "").parse().ok()?;
    // Adding zero turns -0 into 0.
    Some(number * scale + 0.0).filter(|number| number.is_finite() && !fraction.contains(SEPARATORS))
}

/// Reads Slurm's forms, and numbers with units such as `1.5 days` and `1d12h`.
fn read_seconds(text: &str, bare_unit: Time) -> Option<f64> {
    if let Some(number) = read_number(text) {
        return Some((number * bare_unit as f64).round());
    }
    if let Ok(duration) = text.parse::<Duration>() {
        return Some(duration.0.into());
    }
    let (mut rest, mut seconds) = (text, 0.0);
    loop {
        let (number, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (word, tail) =
            tail.split_at(tail.find(|c: char| !c.is_alphabetic()).unwrap_or(tail.len()));
        let unit = match word {
            "w" | "week" | "weeks" => WEEK,
            "d" | "day" | "days" => DAY,
            "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
            "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
            "s" | "sec" | "secs" | "second" | "seconds" => 1,
            _ => return None,
        };
        seconds += read_number(number)? * unit as f64;
        if tail.is_empty() {
            return Some(seconds.round());
        }
        rest = tail;
    }
}
