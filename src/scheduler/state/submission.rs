//! A job's way from `sbatch` into the queue: refusals, submit limits, eligibility and ageing.

use std::ops::Range;

use super::{Entry, Event, JobState, NEVER, Phase, State, Timers};
use crate::scenario::{EnforcePartLimits, PriorityFlag, Time};
use crate::scheduler::model::{Ask, Check, Class, Measure, Model};
use crate::scheduler::priority::{Pricing, terms};
use crate::scheduler::{Ending, Mode, Reason};

impl State {
    /// Takes the next submission, which is one job or a whole array.
    pub(super) fn arrive(&mut self, model: &Model) {
        let first = self.jobs.len() as u32;
        let (head, rest) =
            model.workload.jobs[first as usize..].split_first().expect("a job is due");
        let tasks = rest.iter().take_while(|job| {
            head.array.is_some()
                && (job.array, job.submit, job.owner) == (head.array, head.submit, head.owner)
        });
        let batch = first..first + 1 + tasks.count() as u32;
        for job in batch.clone() {
            let submitted = model.job(job);
            self.jobs.push(JobState {
                phase: Phase::Deferred,
                submit: submitted.submit,
                eligible: submitted.eligible,
                accrues_from: NEVER,
                accruing: false,
                tried: false,
                sequence: 0,
                attempt: None,
                class: 0,
                fate: Ending::Running,
                pricing_at_start: Pricing::default(),
                next_preemption: -NEVER,
            });
            match self.refusal(model, job, batch.len() as u64) {
                Some(reason) => self.refuse(job, reason),
                None => self.expect(submitted.cancel.unwrap_or(NEVER), Event::Cancel { job }),
            }
        }
        if let Some(standing) = self.submit(model, batch.clone(), true) {
            self.deferred.entry(standing).or_default().push_back(batch);
        }
    }

    pub(super) fn refuse(&mut self, job: u32, reason: Reason) {
        self.job_mut(job).phase = Phase::Gone;
        self.impossible.push((job, reason));
    }

    /// Why `sbatch` would turn the job away however idle the cluster was.
    pub(super) fn refusal(&self, model: &Model, job: u32, tasks: u64) -> Option<Reason> {
        let classes = match model.classes_of(job) {
            Ok(classes) => classes.map(|class| model.class(class)),
            Err(reason) => return Some(reason.clone()),
        };
        if self.mode == Mode::AsRecorded {
            return None;
        }
        let first = model.first_class(job);
        let all_tasks = Ask { jobs: tasks, ..Ask::of(model, first, 0) };
        if let Some(reason) = alone_exceeds(model, &model.standing(first).at_submit, all_tasks) {
            return Some(reason);
        }
        if model.time_limit(job, first) <= first.clear_up_to && classes.len() == 1 {
            return None;
        }
        let enforced = model.scenario.scheduling.enforce_part_limits;
        let by_partition =
            |reason: &Reason| !matches!(reason, Reason::Limit(_) | Reason::PartitionDown);
        let mut refusals = classes.clone().map(|class| {
            obstacle(model, job, class).filter(|reason| match reason {
                Reason::Limit(_) => model.standing(class).deny_on_limit,
                Reason::PartitionConfig => true,
                _ => enforced != EnforcePartLimits::No && by_partition(reason),
            })
        });
        if enforced == EnforcePartLimits::All {
            return refusals.flatten().next();
        }
        let first = refusals.next()??;
        refusals.all(|refusal| refusal.is_some()).then_some(first)
    }

    /// Accepts the batch, or returns the standing whose submit limit leaves no room for it.
    fn submit(&mut self, model: &Model, batch: Range<u32>, first_try: bool) -> Option<u32> {
        let mut live = batch.clone().filter(|&job| self.job(job).phase == Phase::Deferred);
        let class = model.first_class(live.next()?);
        let ask = Ask { jobs: 1 + live.count() as u64, ..Ask::of(model, class, 0) };
        let full =
            || self.first_failure(&model.standing(class).at_submit, ask, |_| false).is_some();
        let behind_others = first_try && self.deferred.contains_key(&class.standing);
        if self.mode != Mode::AsRecorded && (behind_others || full()) {
            return Some(class.standing);
        }
        for job in batch {
            if self.job(job).phase == Phase::Deferred {
                let submitted = if first_try { self.job(job).submit } else { self.now };
                self.accept(model, job, submitted);
            }
        }
        self.timers.request_pass(model, self.now);
        None
    }

    pub(super) fn retry_deferred(&mut self, model: &Model) {
        let mut deferred = std::mem::take(&mut self.deferred);
        // Oldest first, for those that share a limit.
        let mut lines: Vec<_> = deferred.values_mut().collect();
        lines.sort_by_key(|line| line[0].start);
        for line in lines {
            while line
                .front()
                .is_some_and(|batch| self.submit(model, batch.clone(), false).is_none())
            {
                line.pop_front();
            }
        }
        deferred.retain(|_, line| !line.is_empty());
        self.deferred = deferred;
    }

    /// The job becomes pending, as submitted at that time. A requeue comes through here too.
    pub(super) fn accept(&mut self, model: &Model, job: u32, submitted: Time) {
        let always_accrues = model.scenario.priority.flags.contains(&PriorityFlag::AccrueAlways);
        let sequence = self.next_sequence;
        self.next_sequence += 1;
        let state = self.job_mut(job);
        (state.sequence, state.tried) = (sequence, false);
        state.accrues_from = if always_accrues { submitted } else { NEVER };
        if self.mode == Mode::AsRecorded {
            self.expect_recorded_start(model, job);
        }
        self.count_as_pending(model, job);
        if !self.is_on_hold(model, job) {
            // A submission is one of the moments at which a classic factor is first needed.
            self.fairshare.factor(&model.tree, model.first_class(job).leaf);
        }
        self.wait(model, job, submitted);
    }

    pub(super) fn count_as_pending(&mut self, model: &Model, job: u32) {
        self.counters.add_jobs(model, model.first_class(job), Measure::Submitted, 1.0);
    }

    /// Puts an accepted job where it belongs now.
    pub(super) fn wait(&mut self, model: &Model, job: u32, submitted: Time) {
        let eligible = self.job(job).eligible;
        if eligible > self.now {
            self.job_mut(job).phase = Phase::NotEligible;
            self.parked.push(job);
            self.expect(eligible, Event::Eligible { job });
        } else {
            self.enqueue(model, job, eligible.max(submitted));
        }
    }

    pub fn is_on_hold(&self, model: &Model, job: u32) -> bool {
        self.job(job).eligible > self.now
            && model.workload.recorded.get(job as usize).is_some_and(|recorded| recorded.held)
    }

    pub(super) fn become_eligible(&mut self, model: &Model, job: u32) {
        if self.job(job).phase == Phase::NotEligible {
            self.parked.retain(|&other| other != job);
            self.enqueue(model, job, self.now);
            // A release asks for a pass. The end of a requeued job's delay does not.
            match self.job(job).attempt {
                None => self.timers.request_pass(model, self.now),
                Some(_) => self.timers.note_change(model, self.now),
            }
        }
    }

    fn enqueue(&mut self, model: &Model, job: u32, since: Time) {
        if self.job(job).accrues_from == NEVER && !self.try_to_accrue(model, job, since) {
            self.awaiting_accrual.push(job);
        }
        let mut has_entry = false;
        for index in model.classes_of(job).expect("it was accepted") {
            let class = model.class(index);
            if obstacle(model, job, class).is_none() {
                let time_limit = model.time_limit(job, class);
                let fairshare = self.fairshare.factor(&model.tree, class.leaf);
                let pricing = self.job(job).pricing(self.timers.last_tick, fairshare);
                has_entry = true;
                self.queue.insert(
                    model,
                    Entry {
                        tier: class.tier,
                        priority: terms(model, class, time_limit, pricing).priority(),
                        sequence: self.job(job).sequence,
                        job,
                        class: index,
                        shape: class.shape,
                        time_limit_seconds: time_limit as u32,
                        is_limited: class.is_limited(),
                    },
                );
            }
        }
        if !has_entry {
            self.job_mut(job).phase = Phase::Stuck;
            // Its owner would not let it use up a submit limit for ever.
            self.counters.add_jobs(model, model.first_class(job), Measure::Submitted, -1.0);
            self.parked.push(job);
            self.impossible
                .extend(obstacle(model, job, model.first_class(job)).map(|why| (job, why)));
            return;
        }
        self.job_mut(job).phase = Phase::Queued;
        self.queue.count_job();
        if let age @ 1.. = model.scenario.scheduling.bf_min_age_reserve {
            self.wake_at(self.job(job).eligible + Time::from(age));
        }
    }

    /// The submit limit that keeps a deferred job out: the one with the least room.
    pub fn submit_limit_reason(&self, model: &Model, job: u32) -> Reason {
        let checks = model.standing(model.first_class(job)).at_submit.iter();
        let fullest =
            checks.min_by_key(|check| check.value.saturating_sub(self.counters.in_use(check)));
        fullest
            .map_or(Reason::BeginTime, |check| check.reason(model, self.counters.in_use(check), 1))
    }

    #[inline(always)]
    fn try_to_accrue(&mut self, model: &Model, job: u32, since: Time) -> bool {
        let class = model.first_class(job);
        let limit = model.standing(class).accrue;
        let has_room = limit.is_none_or(|check| check.allows(self.counters.in_use(&check), 1));
        if has_room {
            let state = self.job_mut(job);
            (state.accrues_from, state.accruing) = (since, true);
            self.counters.add_jobs(model, class, Measure::Accruing, 1.0);
        }
        has_room
    }

    /// For a job that has left the queue or the parked jobs.
    pub(super) fn stop_waiting(&mut self, model: &Model, job: u32) {
        let freed_a_place = std::mem::take(&mut self.job_mut(job).accruing);
        if freed_a_place {
            self.counters.add_jobs(model, model.first_class(job), Measure::Accruing, -1.0);
        }
        if !self.awaiting_accrual.is_empty() {
            // A place is handed on when a pass next builds its queue.
            let next_pass = Timers::next_regular_pass(model, self.now);
            let mut awaiting = std::mem::take(&mut self.awaiting_accrual);
            awaiting.retain(|&other| {
                other != job && !(freed_a_place && self.try_to_accrue(model, other, next_pass))
            });
            self.awaiting_accrual = awaiting;
        }
    }

    /// Takes a pending job out of wherever it waits.
    pub(super) fn withdraw(&mut self, model: &Model, job: u32) {
        if let Some(position) = self.queue.position_of(job) {
            self.queue.remove_job(model, position);
        } else {
            self.parked.retain(|&other| other != job);
        }
    }

    pub(super) fn cancel(&mut self, model: &Model, job: u32) {
        match self.job(job).phase {
            Phase::Running | Phase::Gone => return,
            Phase::Deferred => {}
            Phase::NotEligible | Phase::Queued | Phase::Stuck => {
                self.withdraw(model, job);
                self.stop_waiting(model, job);
                if self.job(job).phase != Phase::Stuck {
                    self.counters.add_jobs(model, model.first_class(job), Measure::Submitted, -1.0);
                }
                self.timers.request_pass(model, self.now);
            }
        }
        self.job_mut(job).phase = Phase::Gone;
    }
}

impl JobState {
    /// Priorities are frozen between ticks, so a job's age is that at the last one.
    #[inline]
    pub fn pricing(&self, last_tick: Time, fairshare: f64) -> Pricing {
        if self.attempt.is_some() && self.submit > last_tick {
            return self.pricing_at_start;
        }
        Pricing { fairshare, age: (last_tick - self.accrues_from).max(0), tried: self.tried }
    }
}

/// Why the job can never start in this class's partition.
#[inline]
pub fn obstacle(model: &Model, job: u32, class: &Class) -> Option<Reason> {
    let time_limit = model.time_limit(job, class);
    (time_limit > class.clear_up_to).then(|| obstacle_at(model, class, time_limit)).flatten()
}

#[inline(never)]
fn obstacle_at(model: &Model, class: &Class, time_limit: Time) -> Option<Reason> {
    let too_long =
        class.max_time.is_some_and(|most| time_limit > most.rounded_up_to_minutes().seconds());
    if too_long && class.barred != Some(Reason::PartitionConfig) {
        return Some(Reason::PartitionTimeLimit);
    }
    let (standing, ask) = (model.standing(class), Ask::of(model, class, time_limit));
    (class.barred.clone())
        .or_else(|| alone_exceeds(model, &standing.before_trial, ask))
        .or_else(|| alone_exceeds(model, &standing.after_trial, ask))
}

#[inline]
fn alone_exceeds(model: &Model, checks: &[Check], ask: Ask) -> Option<Reason> {
    let check = checks.iter().find(|check| !check.allows(0, check.asked(ask)))?;
    Some(check.reason(model, 0, check.asked(ask)))
}
