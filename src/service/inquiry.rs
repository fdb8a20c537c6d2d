//! Questions about the run on show: its jobs, its idle GPUs, its account tree, and what-ifs.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, Refusal, Service};
use crate::analysis::explain::{
    self, Moment, Probe, Ranking, Recovery, Replay, Spell, Start, Story, Timeline,
};
use crate::formats::{host_list, slurm_tables};
use crate::scenario::{DAY, Scenario, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Timeline,
    /// The queue at a time, up to so many jobs.
    Moment(Time, u32),
    /// By index into the workload's jobs.
    Story(u32),
    /// By position in node order.
    Idle(u32, Range<Time>),
    Ranking(Time),
    Sshare(Time),
    Submit(Time, Probe),
    /// An account, or one user in it.
    Stop(Time, String, Option<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Explanation {
    Timeline(Timeline),
    Moment(Moment),
    Story(Story),
    Idle(Vec<Spell>),
    Ranking(Ranking),
    /// The headings, and then the rows.
    Sshare(Vec<Vec<String>>),
    Submit(Vec<Start>),
    Stop(Recovery),
}

impl Service {
    #[inline(never)]
    pub fn explain(
        &mut self,
        scenario: &Arc<Scenario>,
        change: Option<Change>,
        question: Question,
    ) -> Result<Explanation, Refusal> {
        if question == Question::Timeline
            && change.is_none()
            && let Some(timeline) = self.shown_timeline(scenario)
        {
            return Ok(Explanation::Timeline(timeline));
        }
        let replay = self.replay(scenario, change)?;
        let missing = |what: &str| Refusal(format!("this scenario has no such {what}"));
        Ok(match question {
            Question::Timeline => {
                let at_horizon = replay.at(Time::from(scenario.days) * DAY);
                Explanation::Timeline(explain::timeline(
                    at_horizon,
                    host_list::node_names(scenario),
                ))
            }
            Question::Moment(time, most) => {
                Explanation::Moment(explain::moment(replay.at(time), most))
            }
            Question::Story(job) => {
                Explanation::Story(explain::story(replay, job).ok_or(missing("job"))?)
            }
            Question::Idle(node, _) if node >= scenario.nodes.iter().map(|it| it.count).sum() => {
                return Err(missing("node"));
            }
            Question::Idle(node, span) => {
                Explanation::Idle(explain::idle_spells(replay, node, &span))
            }
            Question::Ranking(time) => Explanation::Ranking(explain::ranking(replay.at(time))),
            Question::Sshare(time) => {
                let mut table = slurm_tables::sshare(replay.at(time));
                table.rows.insert(0, table.columns.into_iter().map(Into::into).collect());
                Explanation::Sshare(table.rows)
            }
            Question::Submit(time, probe) => {
                Explanation::Submit(explain::starts(replay, time, &probe).map_err(Refusal)?)
            }
            Question::Stop(time, account, user) => {
                let recovery = explain::recovery(replay, time, &account, user.as_deref());
                Explanation::Stop(recovery.ok_or(missing("account or user"))?)
            }
        })
    }

    /// From the run on show, which saves replaying it all.
    fn shown_timeline(&self, scenario: &Arc<Scenario>) -> Option<Timeline> {
        let (_, run) = self.shown.as_ref().filter(|(shown, _)| shown == scenario)?;
        explain::past_timeline(run.scheduler(), run.horizon(), host_list::node_names(scenario))
    }

    fn replay(
        &mut self,
        scenario: &Arc<Scenario>,
        change: Option<Change>,
    ) -> Result<&mut Replay, Refusal> {
        let known = self.replay.take().filter(|it| it.0 == *scenario && it.1 == change);
        let replay = match (known, &change) {
            (Some((.., replay)), _) => replay,
            (None, None) => Replay::new(scenario, self.workload(scenario)?),
            (None, Some(change)) => {
                change.check(scenario)?;
                Replay::new(scenario, self.workload(scenario)?)
                    .with_change(Time::from(change.day) * DAY, change.scenario.clone())
                    .map_err(|error| Refusal(error.to_string()))?
            }
        };
        Ok(&mut self.replay.insert((scenario.clone(), change, replay)).2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::presets;

    #[test]
    fn the_run_on_show_gives_the_timeline_of_a_replay() {
        for name in presets::names() {
            let scenario = Arc::new(presets::load(name).unwrap());
            let ask = |service: &mut Service| service.explain(&scenario, None, Question::Timeline);
            let mut service = Service::default();
            let replayed = ask(&mut service).unwrap();
            service.week(&scenario).unwrap();
            assert!(name != presets::DEFAULT || service.shown_timeline(&scenario).is_some());
            assert!(ask(&mut service).unwrap() == replayed, "{name}");
        }
    }
}
