//! One job, from its submission to its end: why it waited, who passed it, and what it cost.

use serde::{Deserialize, Serialize};

use super::jobs::{Labeller, best_partition, meaning};
use super::spells::extend;
use super::{JobLabel, Playback, Price, Replay, Spell, TERM_NAMES};
use crate::analysis::words::number;
use crate::scenario::Time;
use crate::scheduler::{Attempt, Ending, Reason, Scheduler, Waiting};

const MOST_PASSERS_LISTED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub label: JobLabel,
    pub eligible: Time,
    /// Its waits, which add up to the wait that the figures count.
    pub spells: Vec<Spell>,
    /// One for each change while it waited, and one for each start.
    pub prices: Vec<Price>,
    /// Its runs, each named by how it ended.
    pub runs: Vec<Spell>,
    /// The first of the jobs that passed it.
    pub passers: Vec<Passer>,
    /// How many passed it in each way, in the order of [`Passing::ALL`].
    pub passed: [u32; Passing::ALL.len()],
    /// In billing-seconds, with the QOS's UsageFactor and before any decay.
    pub billed: f64,
    /// Why it never finishes; otherwise empty.
    pub fate: String,
}

/// A job that came later or stood lower, and yet started first on nodes that this one could use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passer {
    pub label: JobLabel,
    pub time: Time,
    pub passing: Passing,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    Priority,
    Backfill,
    Held,
    Precedence,
    Room,
}

impl Passing {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Priority, "with a higher priority"),
        (Self::Backfill, "by backfill"),
        (Self::Held, "while this job was held"),
        (Self::Precedence, "from a higher tier or a preempting QOS"),
        (Self::Room, "in room that this job did not take"),
    ];
}

impl Story {
    pub fn wait(&self) -> Time {
        self.spells.iter().map(|spell| spell.end - spell.start).sum()
    }
}

/// `None` if there is no such job.
#[inline(never)]
pub fn story(replay: &mut Replay, job: u32) -> Option<Story> {
    let submitted = *replay.workload.jobs.get(job as usize)?;
    let (eligible, last) = (submitted.eligible, replay.last_moment());
    let scheduler = replay.at(eligible).clone();
    let labeller = Labeller::new(&scheduler);
    let story = Story { label: labeller.label(&scheduler, job), eligible, ..Story::default() };
    let mut teller = Teller { job, scheduler, labeller, story };
    let given_up = submitted.cancel.map_or(last, |cancel| cancel.min(last));
    teller.follow(given_up, last);
    let Teller { scheduler, mut story, .. } = teller;
    for attempt in scheduler.attempts().iter().filter(|attempt| attempt.job == job) {
        let rate = attempt.billing * scheduler.usage_factor(job);
        story.billed += rate * (attempt.end.min(last) - attempt.start) as f64;
        story.runs.push(run(&scheduler, attempt, rate, last));
    }
    if story.fate.is_empty() && story.spells.last().is_some_and(|spell| spell.end >= given_up) {
        let has_run_since = story.runs.last().is_some_and(|run| run.start >= given_up);
        story.fate = match (has_run_since, given_up < last) {
            (true, _) => String::new(),
            (false, true) => "Its owner cancelled it while it waited.".into(),
            (false, false) => "It was still waiting 14 days after the period.".into(),
        };
    }
    let latest = scheduler.attempts().iter().rfind(|attempt| attempt.job == job);
    if story.fate.is_empty() && scheduler.is_done_with(job) {
        story.fate = match latest.map(|attempt| attempt.ending) {
            Some(Ending::Preempted) => "It was preempted and not requeued, so its work is lost.",
            Some(Ending::NodeFail) => {
                "Its node failed and it was not requeued, so its work is lost."
            }
            _ => "",
        }
        .into();
    }
    Some(story)
}

struct Teller {
    job: u32,
    scheduler: Playback,
    labeller: Labeller,
    story: Story,
}

impl Teller {
    fn follow(&mut self, given_up: Time, last: Time) {
        let job = self.job;
        let mut waiting = self.scheduler.waiting_job(job);
        loop {
            let (start, started) = (self.scheduler.now(), self.scheduler.attempts().len());
            self.note_price(waiting.as_ref());
            if let Some((_, reason)) = self.scheduler.impossible().iter().find(|it| it.0 == job) {
                self.story.fate = "It can never start under these settings.".into();
                return extend(&mut self.story.spells, spell(reason, start, given_up));
            }
            if start >= last || self.scheduler.is_done_with(job) {
                return;
            }
            self.scheduler.step_to_change(last);
            let is_waiting = self.scheduler.is_yet_to_start(job);
            let next = is_waiting.then(|| self.scheduler.waiting_job(job)).flatten();
            if let Some(before) = &waiting {
                extend(&mut self.story.spells, spell(&before.reason, start, self.scheduler.now()));
                next.iter().for_each(|after| self.note_passers(started, before, after));
            }
            waiting = next;
        }
    }

    fn note_price(&mut self, waiting: Option<&Waiting>) {
        let scheduler = &self.scheduler;
        let mut just_started = (scheduler.attempts().iter().rev())
            .take_while(|attempt| attempt.start == scheduler.now());
        let prices = &mut self.story.prices;
        if let Some(own) = just_started.find(|attempt| attempt.job == self.job) {
            prices.push(Price::new(scheduler, own.priority, scheduler.terms_at_start(self.job)));
        } else if let Some(price) = waiting.and_then(|it| Price::of_waiting(scheduler, it))
            && prices.last().is_none_or(|last| last.terms != price.terms)
        {
            prices.push(price);
        }
    }

    /// Looks at the attempts from `first` on, which have just started.
    fn note_passers(&mut self, first: usize, before: &Waiting, after: &Waiting) {
        for attempt in &self.scheduler.attempts()[first..] {
            let Some((passing, why)) = self.passing(attempt, before, after) else { continue };
            self.story.passed[passing as usize] += 1;
            if self.story.passers.len() < MOST_PASSERS_LISTED {
                let label = self.labeller.label(&self.scheduler, attempt.job);
                self.story.passers.push(Passer { label, time: attempt.start, passing, why });
            }
        }
    }

    fn passing(
        &self,
        other: &Attempt,
        before: &Waiting,
        after: &Waiting,
    ) -> Option<(Passing, String)> {
        let scheduler = &self.scheduler;
        let shared = after.partitions.iter().find(|own| own.partition == other.partition);
        let own = shared.or(best_partition(after))?;
        let has_precedence = scheduler.has_precedence(other.job, self.job, own.partition);
        let stood_lower = other.priority < own.priority && !has_precedence;
        if !(other.job > self.job || stood_lower) || !scheduler.could_use(self.job, other) {
            return None;
        }
        let is_held = |it: &Waiting| !matches!(it.reason, Reason::Resources | Reason::Priority);
        let [theirs, ours] = [other.priority, own.priority].map(|it| number(it.into()));
        Some(if is_held(before) && is_held(after) {
            (Passing::Held, format!("This job was held: {}.", after.reason))
        } else if has_precedence {
            (Passing::Precedence, "Its tier or QOS comes first, whatever the priorities.".into())
        } else if other.priority > own.priority {
            let other = Price::new(scheduler, other.priority, scheduler.terms_at_start(other.job));
            let own = Price::new(scheduler, own.priority, own.terms);
            let lead = |term: usize| other.terms[term] - own.terms[term];
            let term = (0..TERM_NAMES.len()).max_by(|a, b| lead(*a).total_cmp(&lead(*b)))?;
            let (name, lead) = (TERM_NAMES[term], number(lead(term)));
            (Passing::Priority, format!("Priority {theirs} against {ours}. {name}: +{lead}."))
        } else if other.backfilled {
            let why = "Backfilled: small or short enough to delay no planned start";
            (Passing::Backfill, format!("{why}. Priority {theirs} against {ours}."))
        } else {
            let why = "This job did not fit, and did not block those nodes";
            (Passing::Room, format!("{why}. Priority {theirs} against {ours}."))
        })
    }
}

fn spell(reason: &Reason, start: Time, end: Time) -> Spell {
    Spell { start, end, name: reason.to_string(), detail: meaning(reason), job: None }
}

fn run(scheduler: &Scheduler, attempt: &Attempt, rate: f64, last: Time) -> Spell {
    let name = match attempt.ending {
        Ending::Running => "Still running",
        Ending::Finished => "Ran",
        Ending::Timeout => "Timed out",
        Ending::Preempted => "Preempted",
        Ending::NodeFail => "Lost its node",
    };
    let detail = format!(
        "Started by {} in partition {}, and billed at {} a second.",
        if attempt.backfilled { "backfill" } else { "the main scheduler" },
        scheduler.scenario().partitions[attempt.partition as usize].name,
        (rate * 100.0).round() / 100.0,
    );
    Spell { start: attempt.start, end: attempt.end.min(last), name: name.into(), detail, job: None }
}
