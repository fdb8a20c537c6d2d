//! One run of the PriorityCalcPeriod timer: reset, decay, charge, rank, reprice.

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::{NEVER, State};
use crate::scenario::{DAY, PriorityFlag, ResetPeriod, Time};
use crate::scheduler::model::{Measure, Model};
use crate::scheduler::priority::terms;
use crate::scheduler::{Ending, Mode};

impl State {
    /// Puts the usage that precedes the simulation on the books.
    pub(super) fn charge_history(&mut self, model: &Model) {
        let (scenario, tree) = (&model.scenario, &model.tree);
        let (last_reset, next_reset) = resets_around(model, self.now);
        self.timers.next_reset = next_reset;
        if scenario.priority.reset_period == ResetPeriod::Now {
            return;
        }
        for assoc in 0..tree.assocs.len() as u32 {
            self.fairshare.charge(tree, assoc, tree.settings(scenario, assoc).raw_usage);
        }
        for (past, rate) in model.workload.history.iter().zip(&model.history_rates) {
            if let Some((leaf, rate)) = rate.filter(|_| past.at >= last_reset) {
                let decay = self.fairshare.decay_over((self.now - past.at).max(0));
                self.fairshare.charge(tree, leaf, past.seconds * rate * decay);
            }
        }
        self.fairshare.note_all_usage();
    }

    pub(super) fn tick(&mut self, model: &Model) {
        let (tree, now) = (&model.tree, self.now);
        if self.timers.next_reset <= now {
            self.timers.next_reset = resets_around(model, now).1;
            self.fairshare.scale_usage(0.0);
            self.counters.scale_used(model, 0.0);
        }
        self.fairshare.before_charges(tree);
        let decay = self.fairshare.decay_over(now - self.timers.last_tick);
        self.fairshare.scale_usage(decay);
        if model.has_budgets {
            self.counters.scale_used(model, decay);
        }
        self.charge_running(model);
        self.fairshare.after_charges(self.mode);
        self.timers.last_tick = now;
        self.timers.next_tick =
            now + model.scenario.priority.calc_period.rounded_up_to_minutes().seconds();
        self.reprice(model);
        if !self.queue.entries().is_empty() {
            self.timers.note_change(model, now);
        }
    }

    /// Classic scores a user at their oldest pending job, when only older jobs have been charged.
    fn charge_running(&mut self, model: &Model) {
        let mut first = 0;
        for (job, leaf) in self.oldest_pending_of_each_leaf(model) {
            let older = self.running[first..].iter().take_while(|it| it.job < job).count();
            self.charge_those(model, first..first + older);
            self.fairshare.factor(&model.tree, leaf);
            first += older;
        }
        self.charge_those(model, first..self.running.len());
        if self.mode != Mode::AsRecorded && model.has_budgets {
            self.stop_jobs_over_budget(model);
        }
    }

    /// Oldest first.
    fn oldest_pending_of_each_leaf(&self, model: &Model) -> Vec<(u32, u32)> {
        if !self.fairshare.scores_users_on_demand() {
            return Vec::new();
        }
        let queued =
            self.queue.entries().iter().map(|entry| (entry.job, model.class(entry.class).leaf));
        let parked = self.parked.iter().filter(|&&job| !self.is_on_hold(model, job));
        let mut oldest = vec![u32::MAX; model.tree.assocs.len()];
        for (job, leaf) in queued.chain(parked.map(|&job| (job, model.first_class(job).leaf))) {
            oldest[leaf as usize] = job.min(oldest[leaf as usize]);
        }
        let mut pending: Vec<_> =
            oldest.into_iter().zip(0..).filter(|(job, _)| *job < u32::MAX).collect();
        pending.sort_unstable();
        pending
    }

    /// Without `safe`, a spent GrpTRESMins ends the jobs that draw on it.
    fn stop_jobs_over_budget(&mut self, model: &Model) {
        let over_budget = self.running.iter().filter(|charged| {
            let checks = || &model.standing(model.class(self.job(charged.job).class)).after_trial;
            charged.counts_time
                && checks().iter().any(|check| {
                    check.measure == Measure::Used
                        && check.promised.is_none()
                        && !check.allows(self.counters.in_use(check), 1)
                })
        });
        for job in over_budget.map(|charged| charged.job).collect::<Vec<_>>() {
            self.cut_short(model, job, 0, Ending::Timeout);
        }
    }

    pub(super) fn reprice(&mut self, model: &Model) {
        let only_rises = model.scenario.priority.flags.contains(&PriorityFlag::IncrOnly);
        for entry in self.queue.entries() {
            let job = &mut self.jobs[entry.job as usize];
            job.tried = job.tried || !self.counters.holds_before_trial(model.class(entry.class));
        }
        for entry in self.queue.entries_mut() {
            let class = model.class(entry.class);
            let fairshare = self.fairshare.factor(&model.tree, class.leaf);
            let pricing = self.jobs[entry.job as usize].pricing(self.timers.last_tick, fairshare);
            let priority = terms(model, class, entry.time_limit(), pricing).priority();
            entry.priority = if only_rises { priority.max(entry.priority) } else { priority };
        }
    }
}

/// The last midnight at which a reset was due, and the next.
pub(super) fn resets_around(model: &Model, now: Time) -> (Time, Time) {
    const DAY_ZERO: Date = date(1970, 1, 1);
    let epoch = model.workload.epoch;
    let around = || {
        let today = DAY_ZERO
            .checked_add(jiff::Span::new().try_days((epoch + now).div_euclid(DAY)).ok()?)
            .ok()?;
        let (last, length) = match model.scenario.priority.reset_period {
            ResetPeriod::None | ResetPeriod::Now => return None,
            ResetPeriod::Daily => (today, 1.day()),
            ResetPeriod::Weekly => {
                (today.checked_sub(today.weekday().to_sunday_zero_offset().days()).ok()?, 1.week())
            }
            ResetPeriod::Monthly => (today.first_of_month(), 1.month()),
            ResetPeriod::Quarterly => {
                (date(today.year(), (today.month() - 1) / 3 * 3 + 1, 1), 3.months())
            }
            ResetPeriod::Yearly => (today.first_of_year(), 1.year()),
        };
        let midnight = |day: Date| day.duration_since(DAY_ZERO).as_secs() - epoch;
        Some((midnight(last), midnight(last.checked_add(length).ok()?)))
    };
    around().unwrap_or((-NEVER, NEVER))
}
