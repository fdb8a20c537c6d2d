//! Moments and lengths of time, in whole seconds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Seconds from the start of the period shown. The warm-up is negative.
pub type Time = i64;

pub const MINUTE: Time = 60;
pub const HOUR: Time = 60 * MINUTE;
pub const DAY: Time = 24 * HOUR;
pub const WEEK: Time = 7 * DAY;

/// A length in seconds, read and written as Slurm's time strings are.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "String", into = "String")]
pub struct Duration(pub u32);

impl Duration {
    pub const fn minutes(count: u32) -> Self {
        Self(count.saturating_mul(MINUTE as u32))
    }

    pub const fn days(count: u32) -> Self {
        Self(count.saturating_mul(DAY as u32))
    }

    pub const fn seconds(self) -> Time {
        self.0 as Time
    }

    /// Slurm keeps most settings in minutes, rounded up.
    pub const fn rounded_up_to_minutes(self) -> Self {
        Self::minutes(self.0.div_ceil(MINUTE as u32))
    }
}

impl FromStr for Duration {
    type Err = String;

    /// Reads `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` and `D-H:M:S`.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (days, clock) = match text.trim().split_once('-') {
                Some((days, clock)) => (Some(days.parse::<u32>().ok()?), clock),
                None => (None, text.trim()),
            };
            let units: &[Time] = match (days, clock.split(':').count()) {
                (None, 1 | 2) => &[MINUTE, 1],
                (_, 1..=3) => &[HOUR, MINUTE, 1],
                _ => return None,
            };
            let mut seconds = Time::from(days.unwrap_or(0)) * DAY;
            for (field, unit) in clock.split(':').zip(units) {
                seconds += Time::from(field.parse::<u32>().ok()?) * unit;
            }
            u32::try_from(seconds).ok()
        };
        read().map(Self).ok_or_else(|| {
            format!("\"{text}\" is not a Slurm time such as 90 (minutes), 12:00:00 or 7-0 (days)")
        })
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.seconds();
        if seconds >= DAY {
            write!(out, "{}-", seconds / DAY)?;
        }
        write!(out, "{:02}:{:02}:{:02}", seconds % DAY / HOUR, seconds % HOUR / 60, seconds % 60)
    }
}

impl TryFrom<String> for Duration {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Duration> for String {
    fn from(duration: Duration) -> Self {
        duration.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_form_of_slurm_time() {
        for (text, seconds) in [
            ("7", 420),
            ("12:00", 720),
            ("48:00:00", 172_800),
            ("7-0", 604_800),
            ("10-00:30", 865_800),
            ("1-01:01:01", 90_061),
        ] {
            assert_eq!(text.parse(), Ok(Duration(seconds)), "{text}");
            assert_eq!(Duration(seconds).to_string().parse(), Ok(Duration(seconds)));
        }
        for text in ["", "-1", "1:2:3:4", "7d", "99999999-0"] {
            assert!(text.parse::<Duration>().is_err(), "{text}");
        }
    }
}
