//! The figures that are compared between scenarios.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::words::{duration_beside, number, percent};
use super::{AccountFigures, Figures, JobCounts, Unit, Waits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Utilization,
    MeanWait,
    P95Wait,
    MedianWait,
    ShareGap,
    GpuHours,
    HoursAtCeiling,
    JobsNotStarted,
    JobsPreempted,
    JobsKilled,
    GpuHoursLost,
}

/// Whose figure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject<'a> {
    Cluster,
    Account(&'a str),
    JobSize(&'a str),
}

/// One subject's part of the [`Figures`].
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    jobs: JobCounts,
    waits: &'a Waits,
    gpu_hours: Option<f64>,
    account: Option<&'a AccountFigures>,
    cluster: Option<&'a Figures>,
}

impl Metric {
    pub const ALL: [Self; 11] = [
        Self::Utilization,
        Self::MeanWait,
        Self::P95Wait,
        Self::MedianWait,
        Self::ShareGap,
        Self::GpuHours,
        Self::HoursAtCeiling,
        Self::JobsNotStarted,
        Self::JobsPreempted,
        Self::JobsKilled,
        Self::GpuHoursLost,
    ];

    /// In the order of [`Figures::headlines`].
    pub const HEADLINES: [Self; 4] =
        [Self::Utilization, Self::MeanWait, Self::P95Wait, Self::ShareGap];

    /// As in JSON, CSV and on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Utilization => "utilization",
            Self::MeanWait => "mean_wait",
            Self::P95Wait => "p95_wait",
            Self::MedianWait => "median_wait",
            Self::ShareGap => "share_gap",
            Self::GpuHours => "gpu_hours",
            Self::HoursAtCeiling => "hours_at_ceiling",
            Self::JobsNotStarted => "jobs_not_started",
            Self::JobsPreempted => "jobs_preempted",
            Self::JobsKilled => "jobs_killed",
            Self::GpuHoursLost => "gpu_hours_lost",
        }
    }

    pub fn label(self, unit: Unit) -> &'static str {
        match self {
            Self::Utilization => "Utilization",
            Self::MeanWait => "Mean wait",
            Self::P95Wait => "1-in-20 wait",
            Self::MedianWait => "Median wait",
            Self::ShareGap => "Gap from share",
            Self::GpuHours if unit == Unit::Cpu => "CPU-hours",
            Self::GpuHours => "GPU-hours",
            Self::HoursAtCeiling => "Hours at the ceiling",
            Self::JobsNotStarted => "Jobs waiting after 14 days",
            Self::JobsPreempted => "Jobs preempted",
            Self::JobsKilled => "Jobs killed",
            Self::GpuHoursLost if unit == Unit::Cpu => "CPU-hours of lost work",
            Self::GpuHoursLost => "GPU-hours of lost work",
        }
    }

    pub fn is_wait(self) -> bool {
        matches!(self, Self::MeanWait | Self::P95Wait | Self::MedianWait)
    }

    /// What preemption or a failed node destroys.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::JobsKilled | Self::GpuHoursLost)
    }

    pub fn applies_to(self, subject: Subject) -> bool {
        match self {
            _ if self.is_wait() => true,
            _ if self.is_loss() => !matches!(subject, Subject::JobSize(_)),
            Self::GpuHours => subject != Subject::Cluster,
            Self::HoursAtCeiling => matches!(subject, Subject::Account(_)),
            _ => subject == Subject::Cluster,
        }
    }

    pub fn format(self, value: f64) -> String {
        self.format_beside(value, value)
    }

    /// So that it is easy to read against the other value.
    pub(super) fn format_beside(self, value: f64, other: f64) -> String {
        match self {
            Self::Utilization | Self::ShareGap => percent(value),
            _ if self.is_wait() => duration_beside(value, other),
            _ if value.abs() < 9.95 && value != 0.0 => format!("{value:.1}"),
            _ => number(value),
        }
    }

    /// With its sign; a change in a percentage is in points.
    pub(super) fn format_change_beside(self, change: f64, other: f64) -> String {
        let size = self.format_beside(change.abs(), other).replace('%', " points");
        let is_nothing = !size.contains(|digit| ('1'..='9').contains(&digit));
        let sign = if change < 0.0 { "-" } else { "+" };
        if is_nothing { size } else { format!("{sign}{size}") }
    }

    /// `None` where the subject has no such figure, as an account with no jobs has no wait.
    pub(super) fn of(self, row: Row) -> Option<f64> {
        let waits = (row.jobs.submitted > 0).then_some(row.waits);
        let lost =
            row.account.map(|it| it.gpu_hours_lost).or(row.cluster.map(|it| it.gpu_hours_lost));
        match self {
            Self::Utilization => Some(row.cluster?.utilization),
            Self::MeanWait => Some(waits?.gpu_weighted_mean),
            Self::P95Wait => Some(waits?.p95),
            Self::MedianWait => Some(waits?.median),
            Self::ShareGap => Some(row.cluster?.share_gap),
            Self::GpuHours => row.gpu_hours,
            Self::HoursAtCeiling => Some(row.account?.hours_at_ceiling),
            Self::JobsNotStarted => row.cluster.map(|_| row.jobs.waiting_at_end.into()),
            Self::JobsPreempted => row.cluster.map(|_| row.jobs.preempted.into()),
            Self::JobsKilled => lost.map(|_| row.jobs.killed.into()),
            Self::GpuHoursLost => lost,
        }
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = text.to_ascii_lowercase().replace('-', "_");
        Self::ALL.into_iter().find(|metric| metric.key() == key).ok_or_else(|| {
            format!("\"{text}\" is not one of {}", Self::ALL.map(Self::key).join(", "))
        })
    }
}

impl Figures {
    /// `None` where there is no such subject, or it has no such figure.
    pub fn value(&self, metric: Metric, subject: Subject) -> Option<f64> {
        let is_it = |account: &AccountFigures| subject == Subject::Account(&account.name);
        metric.of(self.row(subject, self.accounts.iter().position(is_it))?)
    }

    /// `place` is that of the subject among the accounts, if it is one of them.
    pub(super) fn row(&self, subject: Subject, place: Option<usize>) -> Option<Row<'_>> {
        let (jobs, waits) = (self.jobs, &self.wait_seconds);
        let row = Row { jobs, waits, gpu_hours: None, account: None, cluster: None };
        Some(match subject {
            Subject::Cluster => Row { cluster: Some(self), ..row },
            Subject::Account(_) => {
                let found = self.accounts.get(place?)?;
                let (jobs, waits) = (found.jobs, &found.wait_seconds);
                Row { jobs, waits, gpu_hours: Some(found.gpu_hours), account: Some(found), ..row }
            }
            Subject::JobSize(name) => {
                let found = self.job_sizes.iter().find(|size| size.name == name)?;
                let (jobs, waits) = (found.jobs, &found.wait_seconds);
                Row { jobs, waits, gpu_hours: Some(found.gpu_hours), ..row }
            }
        })
    }
}
