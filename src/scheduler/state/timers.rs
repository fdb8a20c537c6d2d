//! When the priority tick and the two schedulers next run.

use super::NEVER;
use crate::scenario::Time;
use crate::scheduler::model::Model;

#[derive(Clone)]
pub struct Timers {
    pub last_tick: Time,
    pub next_tick: Time,
    pub next_reset: Time,
    pub short_pass: Time,
    /// [`NEVER`] while nothing has changed since the last one, which would make it do nothing.
    pub full_pass: Time,
    /// [`NEVER`] while nothing has changed, when Slurm itself leaves it out.
    pub backfill: Time,
    last_delayed_pass: Time,
    /// The last second in which a full pass had its turn, whether or not one was left out.
    last_turn: Time,
    earliest_backfill: Time,
    /// Passes keep their rhythm while jobs wait. On a quiet cluster one follows the next change.
    backfill_keeps_rhythm: bool,
}

impl Timers {
    pub fn new(model: &Model) -> Self {
        let begin = model.workload.begin;
        Self {
            last_tick: begin,
            next_tick: begin,
            next_reset: begin,
            short_pass: NEVER,
            full_pass: NEVER,
            backfill: NEVER,
            last_delayed_pass: -NEVER,
            last_turn: begin - 1,
            earliest_backfill: begin,
            backfill_keeps_rhythm: false,
        }
    }

    pub fn next_pass(&self) -> Time {
        self.short_pass.min(self.full_pass).min(self.backfill)
    }

    /// Of either scheduler, taking both to keep time with the controller's start.
    pub fn next_regular_pass(model: &Model, now: Time) -> Time {
        let settings = &model.scenario.scheduling;
        let next = |interval: u32| model.next_on_timer(now + 1, interval.into());
        let backfill = if settings.backfill { next(settings.bf_interval) } else { NEVER };
        next(settings.sched_interval).min(backfill)
    }

    #[inline]
    pub fn note_change(&mut self, model: &Model, now: Time) {
        let settings = &model.scenario.scheduling;
        self.expect_full_pass(model, now);
        if self.backfill == NEVER && settings.backfill {
            let interval = Time::from(settings.bf_interval);
            self.backfill = if now <= self.earliest_backfill {
                self.earliest_backfill
            } else if self.backfill_keeps_rhythm {
                now + (self.earliest_backfill - now).rem_euclid(interval)
            } else {
                now + 1
            };
        }
    }

    #[inline(always)]
    pub fn expect_full_pass(&mut self, model: &Model, now: Time) {
        if self.full_pass == NEVER {
            let interval = model.scenario.scheduling.sched_interval.into();
            self.full_pass = model.next_on_timer(now.max(self.last_turn + 1), interval);
        }
    }

    /// A submission asks for a short pass, which keeps its distance from the last timed one.
    pub fn request_pass(&mut self, model: &Model, now: Time) {
        self.note_change(model, now);
        if self.short_pass == NEVER {
            let settings = &model.scenario.scheduling;
            let interval = Time::from(settings.sched_interval);
            let last_full_pass = model.next_on_timer(now, interval) - interval;
            let last_timed = last_full_pass.max(self.last_delayed_pass);
            self.short_pass = now.max(last_timed + Time::from(settings.batch_sched_delay));
            self.last_delayed_pass = self.short_pass;
        }
    }

    pub fn job_ended(&mut self, model: &Model, now: Time) {
        if model.scenario.scheduling.defer {
            self.request_pass(model, now);
        } else {
            self.note_change(model, now);
            self.short_pass = now;
        }
    }

    /// How many entries the main scheduler looks at now, if it is due.
    pub fn take_main_pass(&mut self, model: &Model, now: Time) -> Option<usize> {
        let short = self.short_pass <= now;
        if short {
            self.short_pass = NEVER;
        }
        self.last_turn = now;
        if self.full_pass <= now {
            self.full_pass = NEVER;
            return Some(usize::MAX);
        }
        short.then(|| (model.scenario.scheduling.default_queue_depth as usize).saturating_add(1))
    }

    /// For when a full pass would do nothing. The next change asks for one again.
    pub fn drop_full_pass(&mut self) {
        self.full_pass = NEVER;
    }

    pub fn take_backfill(&mut self, model: &Model, now: Time, jobs_wait: bool) -> bool {
        let due = self.backfill <= now;
        if due {
            self.backfill = NEVER;
            self.earliest_backfill = now + Time::from(model.scenario.scheduling.bf_interval);
            self.backfill_keeps_rhythm = jobs_wait;
        }
        due
    }
}
