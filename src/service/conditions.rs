//! What a verdict rests on, and what would make it mislead.

use super::{Sampling, Study};
use crate::analysis::words::{duration, percent};
use crate::analysis::{Figures, Pair, moot_changes};

const NO_PREEMPTION: &str = "No job is preempted. That takes a PreemptType, a PreemptMode, and \
    jobs in a higher PriorityTier or in a QOS with a Preempt list.";

impl Study {
    pub(super) fn conditions(&self, pairs: &[Pair]) -> Vec<String> {
        let mut conditions = vec![String::from(match self.draws.sampling {
            Sampling::Seeds => {
                "This holds for the assumed demand and the assumed history of usage before it; \
                 both are invented."
            }
            Sampling::TraceWeeks => {
                "The intervals are taken across the weeks of the trace, and hold for its jobs and \
                 its history of usage."
            }
            Sampling::JitteredTrace => {
                "This holds for this one period and its history of usage only: the replays move \
                 submissions by seconds, and say nothing of other weeks."
            }
        })];
        conditions.extend(moot_changes(&self.baseline, &self.proposal));
        let is_spared = |it: &Figures| it.jobs.preempted == 0 && it.gpu_hours_lost == 0.0;
        if self.baseline.preemption != self.proposal.preemption
            && pairs.iter().all(|(before, after)| is_spared(before) && is_spared(after))
        {
            conditions.push(NO_PREEMPTION.into());
        }
        if let Some(day) = self.from_day {
            let covered = match self.draws.weeks_skipped {
                0 => "the whole period".into(),
                weeks => format!("the weeks from day {}", 7 * weeks + 1),
            };
            conditions.push(format!(
                "The change applies from the start of day {}, and the figures cover {covered}.",
                day + 1
            ));
        }
        if !self.has_same_jobs() {
            conditions
                .push("Demand differs too, so this is not the effect of a policy alone.".into());
        }
        let is_usual = |side: fn(&Pair) -> bool| {
            pairs.iter().filter(|pair| side(pair)).count() * 2 > pairs.len()
        };
        let whose = match [is_usual(|p| p.0.backlog.growing), is_usual(|p| p.1.backlog.growing)] {
            [true, true] => Some("With or without the change"),
            [true, false] => Some("Without the change"),
            [false, true] => Some("With the change"),
            [false, false] => None,
        };
        conditions.extend(whose.map(|whose| {
            format!("{whose}, the backlog grows without end, so later waits would be longer still.")
        }));
        let baselines: Vec<_> = pairs.iter().map(|&(before, _)| before).collect();
        conditions.extend(recorded_error(&baselines));
        conditions
    }
}

/// How far the simulated baseline is from what the cluster really did.
fn recorded_error(baselines: &[&Figures]) -> Option<String> {
    let values = baselines.iter().filter_map(|figures| {
        let recorded = figures.recorded.as_ref()?;
        Some([
            recorded.simulated_wait_seconds.gpu_weighted_mean,
            recorded.wait_seconds.gpu_weighted_mean,
            figures.utilization,
            recorded.utilization,
        ])
    });
    let count = values.clone().count() as f64;
    let mean = |column: usize| values.clone().map(|row| row[column]).sum::<f64>() / count;
    (count > 0.0).then(|| {
        format!(
            "Without the change the simulation gives a mean wait{} of {} where {} was recorded, and \
             utilization of {} where {} was recorded.",
            if baselines.iter().any(|it| it.jobs.preempted > 0) { " for a first start" } else { "" },
            duration(mean(0)),
            duration(mean(1)),
            percent(mean(2)),
            percent(mean(3)),
        )
    })
}
