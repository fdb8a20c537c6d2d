//! Numbers as a person would say them.

use serde::{Deserialize, Serialize};

use crate::scenario::{DAY, HOUR, MINUTE};

/// What a cluster is counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    #[default]
    #[serde(rename = "GPU")]
    Gpu,
    #[serde(rename = "CPU")]
    Cpu,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
        }
    }
}

/// One of the four numbers above the charts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Headline {
    pub label: String,
    /// With its unit.
    pub text: String,
    /// A few words that follow the number, and make it plain without the help.
    pub note: String,
    pub help: String,
}

/// "45 s", "12 min", "3.4 h" or "2.5 days".
pub fn duration(seconds: f64) -> String {
    let [minutes, hours, days] = [MINUTE, HOUR, DAY].map(|unit| seconds / unit as f64);
    if seconds.abs() < 59.5 {
        format!("{seconds:.0} s")
    } else if minutes.abs() < 89.5 {
        format!("{minutes:.0} min")
    } else if hours.abs() < 47.95 {
        format!("{hours:.1} h")
    } else {
        format!("{days:.1} days")
    }
}

/// In the unit of a longer one that it is read against, unless that would lose too much:
/// "1.3 h" beside "1.6 h", but "4 min".
pub fn duration_beside(seconds: f64, other: f64) -> String {
    let [hours, days] = [HOUR, DAY].map(|unit| seconds / unit as f64);
    match duration(other.abs().max(seconds.abs())).split_once(' ') {
        Some((_, "h")) if hours.abs() >= 0.5 => format!("{hours:.1} h"),
        Some((_, "days")) if days.abs() >= 1.0 => format!("{days:.1} days"),
        _ => duration(seconds),
    }
}

/// From a part between 0 and 1.
pub fn percent(part: f64) -> String {
    format!("{:.1}%", part * 100.0)
}

/// Rounded, with commas between the thousands.
pub fn number(value: f64) -> String {
    let digits = (value.abs().round() as u64).to_string();
    let mut text = String::from(if value.round() < 0.0 { "-" } else { "" });
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 job" or "1,200 jobs".
pub fn count(count: u32, noun: &str) -> String {
    format!("{} {noun}{}", number(count.into()), if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c", or "a, b and 5 other `noun`s".
pub fn list(names: &[String], noun: &str) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [first, second, _, _, ..] => {
            format!("{first}, {second} and {} other {noun}s", names.len() - 2)
        }
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// Of a GPU type that stands beside others.
pub fn type_name(name: &str) -> &str {
    if name.is_empty() { "untyped" } else { name }
}
