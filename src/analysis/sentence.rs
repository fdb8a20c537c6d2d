//! What to say about one period.

use super::words::{count, duration, list, number, percent};
use super::{AccountFigures, Figures, Headline, ImpossibleJobs, Unit};
use crate::scenario::MINUTE;

impl Figures {
    /// Whatever would make the figures misleading comes first, then who waits.
    pub fn sentence(&self) -> String {
        if self.jobs.submitted == 0 {
            return "No job is submitted in this period.".into();
        }
        let mut sentences = Vec::new();
        if !self.impossible.is_empty() {
            let jobs = impossible_jobs(&self.impossible, self.unit, "");
            sentences.push(format!("Can never start: {jobs}."));
        }
        let stuck = self.jobs.waiting_at_end.saturating_sub(self.jobs.impossible);
        if stuck > 0 {
            sentences.push(format!("Still waiting 14 days later: {}.", count(stuck, "job")));
        }
        if self.backlog.growing {
            sentences.push(format!(
                "Work arrives faster than it is served: at this rate the backlog grows without \
                 end (from {} to {} {}-hours here).",
                number(self.backlog.opening_gpu_hours),
                number(self.backlog.closing_gpu_hours),
                self.unit.name(),
            ));
        }
        sentences.push(self.who_waits());
        sentences.join(" ")
    }

    pub fn headlines(&self) -> [Headline; 4] {
        let unit = self.unit.name();
        let headline = |label: &str, text, help| Headline { label: label.into(), text, help };
        [
            headline(
                "Utilization",
                percent(self.utilization),
                format!("Allocated {unit} time over available {unit} time."),
            ),
            headline(
                "Mean wait",
                duration(self.wait_seconds.gpu_weighted_mean),
                format!(
                    "Each job counts once for every {unit} that it asks for. The median is {}.",
                    duration(self.wait_seconds.median)
                ),
            ),
            headline(
                "95th-percentile wait",
                duration(self.wait_seconds.p95),
                "One job in twenty waits at least this long.".into(),
            ),
            headline(
                "Gap from share",
                percent(self.share_gap),
                format!(
                    "The part of {unit} time that went to an account other than the one entitled \
                     to it by shares and demand. Of this, {:.1} points repay past over-use.",
                    self.share_gap_repaid * 100.0
                ),
            ),
        ]
    }

    fn who_waits(&self) -> String {
        let wait = |account: &AccountFigures| account.wait_seconds.gpu_weighted_mean;
        let active = || self.top_level().filter(|account| account.jobs.submitted > 0);
        let longest = active().max_by(|one, other| wait(one).total_cmp(&wait(other)));
        let shortest = active().min_by(|one, other| wait(one).total_cmp(&wait(other)));
        match longest.zip(shortest) {
            Some((longest, shortest)) if wait(longest) - wait(shortest) >= MINUTE as f64 => {
                let cause = if longest.past_share > 1.1 * longest.target_share {
                    ", after using more than its share,"
                } else {
                    ""
                };
                format!(
                    "{}{cause} waits longest, {} on average; {} waits least, {}.",
                    longest.name,
                    duration(wait(longest)),
                    shortest.name,
                    duration(wait(shortest)),
                )
            }
            _ => format!("Jobs wait {} on average.", duration(self.wait_seconds.gpu_weighted_mean)),
        }
    }
}

/// "3 jobs`scope` (410 GPU-hours) of ana and ben in physics (AssocGrpGRES)".
pub(super) fn impossible_jobs(groups: &[ImpossibleJobs], unit: Unit, scope: &str) -> String {
    let owners = groups.iter().map(|group| {
        format!("{} in {} ({})", list(&group.users, "user"), group.account, group.reason)
    });
    let mut owners: Vec<_> = owners.take(2).collect();
    if groups.len() > owners.len() {
        owners.push("and others".into());
    }
    format!(
        "{}{scope} ({} {}-hours) of {}",
        count(groups.iter().map(|group| group.jobs).sum(), "job"),
        number(groups.iter().map(|group| group.gpu_hours).sum()),
        unit.name(),
        owners.join("; "),
    )
}
