//! How long a set of jobs waited.

use serde::{Deserialize, Serialize};

use super::ledger::{Entry, Fate};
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

/// Of the jobs that became eligible in the period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobCounts {
    /// The sum of the next three.
    pub submitted: u32,
    pub started: u32,
    /// Not started 14 days after the period.
    pub waiting_at_end: u32,
    /// By their owners, while waiting.
    pub cancelled: u32,
    /// Of those not started, the ones that never could.
    pub impossible: u32,
    /// Of those started, the ones that lost a run to preemption.
    pub preempted: u32,
    /// Of those started, the ones that preemption or a failed node ended for good.
    pub killed: u32,
}

/// Gathers the jobs of one group, which must be added shortest wait first.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub jobs: JobCounts,
    waits: Vec<Time>,
    weight: f64,
    weighted_wait: f64,
}

impl Tally {
    pub fn add(&mut self, entry: &Entry) {
        self.add_wait(entry.wait, entry.size);
        self.jobs.submitted += 1;
        self.jobs.impossible += u32::from(entry.impossible);
        self.jobs.preempted += u32::from(entry.preempted);
        self.jobs.killed += u32::from(entry.killed);
        match entry.fate {
            Fate::Started => self.jobs.started += 1,
            Fate::Waiting => self.jobs.waiting_at_end += 1,
            Fate::Cancelled => self.jobs.cancelled += 1,
        }
    }

    pub fn add_wait(&mut self, wait: Time, size: u32) {
        self.waits.push(wait);
        self.weight += f64::from(size);
        self.weighted_wait += f64::from(size) * wait as f64;
    }

    pub fn waits(&self) -> Waits {
        let count = self.waits.len();
        if count == 0 {
            return Waits::default();
        }
        // Nearest rank: always a wait that some job had.
        let percentile = |rank: usize| self.waits[(count * rank).div_ceil(100) - 1] as f64;
        let mut shorter = 0;
        let distribution = WAIT_BANDS.map(|(_, under)| {
            let within = self.waits[shorter..].partition_point(|&wait| wait < under);
            shorter += within;
            within as u32
        });
        let gpu_weighted_mean = if self.weight > 0.0 {
            self.weighted_wait / self.weight
        } else {
            // Jobs that all take no GPU weigh the same.
            self.waits.iter().sum::<Time>() as f64 / count as f64
        };
        Waits { gpu_weighted_mean, p95: percentile(95), median: percentile(50), distribution }
    }
}
