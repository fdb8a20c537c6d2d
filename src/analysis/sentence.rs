//! What to say about one period.

use super::words::{count, duration, list, number};
use super::{AccountFigures, Figures, Headline, ImpossibleJobs, Metric, Unit};
use crate::scenario::MINUTE;

impl Figures {
    /// The warnings come first, then who waits.
    pub fn sentence(&self) -> String {
        if self.jobs.submitted == 0 {
            return "No job is submitted in this period.".into();
        }
        let mut sentences = self.warnings();
        sentences.push(self.who_waits());
        sentences.join(" ")
    }

    /// Whatever would make the figures misleading.
    pub fn warnings(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.impossible.is_empty() {
            let jobs = impossible_jobs(&self.impossible, self.unit, None);
            sentences.push(format!("Can never start: {jobs}."));
        }
        let stuck = self.jobs.waiting_at_end.saturating_sub(self.jobs.impossible);
        if stuck > 0 {
            sentences.push(format!("Still waiting 14 days later: {}.", count(stuck, "job")));
        }
        if self.backlog.growing {
            let (from, to) = (self.backlog.opening_gpu_hours, self.backlog.closing_gpu_hours);
            // The trend is judged over a week, and a shorter period may go against it.
            let shown = match to > from {
                true => format!(
                    "from {} to {} {}-hours here",
                    number(from),
                    number(to),
                    self.unit.name()
                ),
                false => "over the week up to the end of this period".into(),
            };
            sentences.push(format!(
                "Work arrives faster than it is served: at this rate the backlog grows without \
                 end ({shown})."
            ));
        }
        sentences
    }

    pub fn headlines(&self) -> [Headline; 4] {
        let (unit, waits) = (self.unit.name(), &self.wait_seconds);
        let headline = |metric: Metric, value: f64, note: String, help: String| Headline {
            label: metric.label(self.unit).into(),
            text: metric.format(value),
            note,
            help,
        };
        [
            headline(
                Metric::Utilization,
                self.utilization,
                match self.utilization_lost * 100.0 {
                    lost @ 0.05.. => format!("of which {lost:.1} points are lost work"),
                    _ => format!("of {unit} time is given to jobs"),
                },
                format!(
                    "The {unit} time that jobs held, as a part of all that was available. It \
                     includes the work that is lost when a job is preempted or its node fails."
                ),
            ),
            headline(
                Metric::MeanWait,
                waits.gpu_weighted_mean,
                format!("per {unit}, so large jobs count more"),
                format!(
                    "How long a requested {unit} waits: a job that asks for 8 counts 8 times. Large \
                     jobs are few and wait longest, so this can even pass the 1-in-20 wait. Half \
                     of all jobs start within {}.",
                    duration(waits.median)
                ),
            ),
            headline(
                Metric::P95Wait,
                waits.p95,
                "19 jobs in 20 start within this".into(),
                "The 95th percentile: one job in twenty waits at least this long. Here every job \
                 counts once, whatever its size."
                    .into(),
            ),
            headline(
                Metric::ShareGap,
                self.share_gap,
                format!("of {unit} time was due to others"),
                format!(
                    "The part of {unit} time that went to an account other than the one entitled \
                     to it by shares and demand; 0% is a perfect match. Of this, {:.1} points \
                     repay past over-use, as fairshare intends.",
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
                    ", after using more than its share"
                } else {
                    ""
                };
                format!(
                    "Of the {} accounts, {} waits longest, {} on average{cause}; {} waits least, {}.",
                    active().count(),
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

/// "3 jobs (410 GPU-hours) of ana and ben in physics (AssocGrpGRES)". `runs` has the number of
/// runs that the groups are summed over, their name, and that of one.
pub(super) fn impossible_jobs(
    groups: &[ImpossibleJobs],
    unit: Unit,
    runs: Option<(u32, &str, &str)>,
) -> String {
    let owners = groups.iter().map(|group| {
        format!("{} in {} ({})", list(&group.users, "user"), group.account, group.reason)
    });
    let mut owners: Vec<_> = owners.take(2).collect();
    if groups.len() > owners.len() {
        owners.push("and others".into());
    }
    let jobs: u32 = groups.iter().map(|group| group.jobs).sum();
    let (amount, runs) = match runs {
        None => (count(jobs, "job"), 1),
        Some((runs, name, _)) if jobs < runs => (format!("{} in {name}", count(jobs, "job")), 1),
        // Each replay of a trace has the same jobs, so their sum would mislead.
        Some((runs, _, each)) => {
            let about = if jobs.is_multiple_of(runs) { "" } else { "about " };
            (format!("{about}{} {each}", count((jobs + runs / 2) / runs, "job")), runs)
        }
    };
    let hours = number(groups.iter().map(|group| group.gpu_hours).sum::<f64>() / f64::from(runs));
    let plural = if hours == "1" { "" } else { "s" };
    format!("{amount} ({hours} {}-hour{plural}) of {}", unit.name(), owners.join("; "))
}
