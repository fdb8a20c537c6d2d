//! How long a set of jobs waited.

use serde::{Deserialize, Serialize};

use crate::scenario::{DAY, HOUR, MINUTE, Time};

/// The bands of [`Waits::distribution`]: a label, and the wait that the band stays under.
pub const WAIT_BANDS: [(&str, Time); 8] = [
    ("under 1 min", MINUTE),
    ("1 to 10 min", 10 * MINUTE),
    ("10 min to 1 h", HOUR),
    ("1 to 4 h", 4 * HOUR),
    ("4 to 12 h", 12 * HOUR),
    ("12 to 24 h", DAY),
    ("1 to 3 days", 3 * DAY),
    ("3 days or more", Time::MAX),
];

/// In seconds, and all zero where there are no jobs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Waits {
    pub gpu_weighted_mean: f64,
    pub p95: f64,
    pub median: f64,
    /// The number of jobs in each of [`WAIT_BANDS`].
    pub distribution: [u32; WAIT_BANDS.len()],
}
