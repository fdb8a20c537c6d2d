//! A job's start and its end.

use super::machine::Tenancy;
use super::{Charged, Entry, Event, NEVER, Phase, State};
use crate::scenario::{PreemptMode, Time};
use crate::scheduler::model::{Ask, Counts, Measure, Model, TresIndex};
use crate::scheduler::priority::terms;
use crate::scheduler::{Attempt, Ending, Mode, Part};

/// Slurm looks for jobs past their time this often.
const SWEEP: Time = 30;
/// A credential's lifetime and a second.
const REQUEUE_DELAY: Time = 121;

impl State {
    /// Starts the job at this position in the queue, and returns where the next entry now is.
    pub fn start(
        &mut self,
        model: &Model,
        position: usize,
        parts: &[Part],
        backfilled: bool,
    ) -> usize {
        let Entry { job, class, .. } = self.queue.entries()[position];
        let next = self.queue.remove_job(model, position);
        let first = self.parts.len() as u32;
        self.parts.extend_from_slice(parts);
        self.begin_attempt(model, job, class, first, backfilled);
        next
    }

    pub(super) fn expect_recorded_start(&mut self, model: &Model, job: u32) {
        let recorded = &model.workload.recorded;
        self.expect(recorded[job as usize].start.unwrap_or(NEVER), Event::RecordedStart { job });
        // The row after a requeue is a job of its own here, but it keeps the priority of the last.
        if let Some(earlier) = self.row_with_id.insert(recorded[job as usize].id.clone(), job) {
            let earlier = *self.job(earlier);
            let state = self.job_mut(job);
            (state.attempt, state.pricing_at_start) = (earlier.attempt, earlier.pricing_at_start);
        }
    }

    pub(super) fn start_as_recorded(&mut self, model: &Model, job: u32) {
        if let (Ok(classes), Phase::NotEligible | Phase::Queued | Phase::Stuck) =
            (model.classes_of(job), self.job(job).phase)
        {
            self.withdraw(model, job);
            self.begin_attempt(model, job, classes.start, self.parts.len() as u32, false);
        }
    }

    fn begin_attempt(
        &mut self,
        model: &Model,
        job: u32,
        class_index: u32,
        first_part: u32,
        backfilled: bool,
    ) {
        let (class, now) = (model.class(class_index), self.now);
        self.stop_waiting(model, job);
        let time_limit = model.time_limit(job, class);
        let submitted = model.job(job);
        let (mut end, mut fate) = (now + submitted.run_time.seconds(), Ending::Finished);
        // A job with its own limit already has the run time that the limit allowed it.
        if submitted.time_limit.is_none()
            && self.mode != Mode::AsRecorded
            && end > now + time_limit + SWEEP
        {
            (end, fate) = (model.next_on_timer(now + time_limit, SWEEP), Ending::Timeout);
        }
        let factor = self.fairshare.peek_factor(&model.tree, class.leaf);
        let (index, last_tick) = (self.attempts.len() as u32, self.timers.last_tick);
        let state = self.job_mut(job);
        state.pricing_at_start = state.pricing(last_tick, factor);
        let earlier = state.attempt.replace(index);
        (state.phase, state.class, state.fate) = (Phase::Running, class_index, fate);
        self.attempts.push(Attempt {
            job,
            partition: class.partition,
            submit: self.job(job).submit,
            eligible: self.job(job).eligible,
            start: now,
            end,
            ending: Ending::Running,
            backfilled,
            priority: terms(model, class, time_limit, self.job(job).pricing_at_start).priority(),
            gpus: 0,
            billing: 0.0,
            parts: first_part..self.parts.len() as u32,
        });
        let counted;
        let (counts, billing) = match model.shape(class).exactly() {
            Some(known) if self.mode != Mode::AsRecorded => known,
            _ => {
                counted = self.holdings(model, job);
                (&counted.0, counted.1)
            }
        };
        // Billing is fixed at a job's first start.
        let billing = earlier.map_or(billing, |earlier| self.attempts[earlier as usize].billing);
        let attempt = &mut self.attempts[index as usize];
        (attempt.gpus, attempt.billing) = (counts[TresIndex::GPU] as u32, billing);
        self.occupy(model, job, counts, now);
        self.expect(end, Event::End { job });
        self.timers.note_change(model, now);
    }

    /// Puts a running job on the machine and on the books, as charged until that moment.
    pub(super) fn occupy(&mut self, model: &Model, job: u32, counts: &Counts, charged_until: Time) {
        let class = model.class(self.job(job).class);
        let standing = model.standing(class);
        let Attempt { start, billing, ref parts, .. } = *self.attempt(job);
        let parts = &self.parts[parts.start as usize..parts.end as usize];
        let time_limit = model.time_limit(job, class);
        let exempt_until = start + class.preempt_exempt_time.seconds();
        let exempt = exempt_until > self.now;
        self.machine.occupy(job, parts, start + time_limit, class.party.filter(|_| !exempt));
        self.counters.add_running(model, class, counts, parts, 1);
        if standing.counts_time {
            self.move_promise(model, job, counts, (NEVER, charged_until));
        }
        if exempt && class.party.is_some() {
            self.expect(exempt_until, Event::ExemptionEnds { job });
        }
        let rate = billing * standing.usage_factor;
        let charged = Charged {
            job,
            leaf: class.leaf,
            rate,
            until: charged_until,
            counts_time: standing.counts_time,
        };
        self.running.insert(self.running.partition_point(|other| other.job < job), charged);
    }

    pub fn running_jobs(&self) -> impl Iterator<Item = u32> {
        self.running.iter().map(|charged| charged.job)
    }

    #[inline]
    pub fn attempt(&self, job: u32) -> &Attempt {
        &self.attempts[self.job(job).attempt.expect("the job has started") as usize]
    }

    fn attempt_mut(&mut self, job: u32) -> &mut Attempt {
        let attempt = self.job(job).attempt.expect("the job has started");
        &mut self.attempts[attempt as usize]
    }

    /// What a running job holds, and the billing rate of that.
    pub(super) fn holdings(&self, model: &Model, job: u32) -> (Counts, f64) {
        let (cluster, attempt) = (&model.cluster, self.attempt(job));
        let mut counts = cluster.count(attempt.parts_in(&self.parts).iter().copied());
        if self.mode == Mode::AsRecorded {
            match &model.workload.recorded[job as usize].allocation {
                Some(allocation) => {
                    let known = allocation
                        .iter()
                        .filter_map(|(tres, count)| Some((cluster.tres_index(tres)?, *count)));
                    known.for_each(|(tres, count)| counts[tres] = count);
                }
                None => counts = Ask::of(model, model.first_class(job), 0).counts.clone(),
            }
        }
        let billing = cluster.bill(attempt.partition, &mut counts);
        (counts, billing)
    }

    /// Brings a running job's end forward, unless it would end by itself before then.
    pub fn cut_short(&mut self, model: &Model, job: u32, grace: Time, fate: Ending) {
        let end = if grace == 0 { self.now } else { model.next_on_timer(self.now + grace, SWEEP) };
        if end < self.attempt(job).end {
            self.attempt_mut(job).end = end;
            self.job_mut(job).fate = fate;
            self.expect(end, Event::End { job });
        }
        if grace > 0 {
            let expected = self.now + grace;
            self.change_tenancy(model, job, |expected_end| expected_end.min(expected));
        }
    }

    pub(super) fn end_exemption(&mut self, model: &Model, job: u32) {
        let exempt_time = model.class(self.job(job).class).preempt_exempt_time.seconds();
        if self.job(job).phase == Phase::Running
            && self.attempt(job).start + exempt_time <= self.now
        {
            self.change_tenancy(model, job, |expected_end| expected_end);
            self.timers.note_change(model, self.now);
        }
    }

    /// Takes a running job off the machine, and nothing else, until [`State::put_back`].
    pub fn lift(&mut self, job: u32) -> Tenancy {
        self.machine.vacate(job, self.attempt(job).clone().parts_in(&self.parts))
    }

    pub fn put_back(&mut self, job: u32, (expected_end, victim): Tenancy) {
        let parts = self.attempt(job).clone().parts_in(&self.parts);
        self.machine.occupy(job, parts, expected_end, victim);
    }

    /// For a job that is no longer exempt from preemption.
    fn change_tenancy(&mut self, model: &Model, job: u32, new_end: impl Fn(Time) -> Time) {
        let (expected_end, _) = self.lift(job);
        self.put_back(job, (new_end(expected_end), model.class(self.job(job).class).party));
    }

    pub(super) fn end_if_due(&mut self, model: &Model, job: u32) {
        let (state, now) = (*self.job(job), self.now);
        if state.phase != Phase::Running || self.attempt(job).end > now {
            return;
        }
        let class = model.class(state.class);
        let mut charged =
            self.running.remove(self.running.partition_point(|other| other.job < job));
        // Without `limits`, Slurm never charges a job's last stretch.
        if model.scenario.scheduling.enforces_limits() {
            if charged.counts_time {
                self.charge_budgets(model, charged);
            }
            charged.charge(model, &mut self.fairshare, now);
        }
        if class.array.is_some() || !model.standing(class).counters.is_empty() {
            let (counts, _) = self.holdings(model, job);
            if charged.counts_time {
                self.move_promise(model, job, &counts, (now, NEVER));
            }
            let parts = self.attempt(job).clone().parts_in(&self.parts);
            self.counters.add_running(model, class, &counts, parts, -1);
        }
        let attempt = self.attempt_mut(job);
        attempt.ending = state.fate;
        let parts = attempt.clone().parts_in(&self.parts);
        self.machine.vacate(job, parts);
        self.counters.add_jobs(model, model.first_class(job), Measure::Submitted, -1.0);
        self.job_mut(job).phase = Phase::Gone;
        self.timers.job_ended(model, now);

        let mode = class.party.map(|party| model.preemption.parties[party as usize].mode);
        let requeues = state.fate == Ending::NodeFail
            || state.fate == Ending::Preempted && mode == Some(PreemptMode::Requeue);
        let request = &model.workload.requests[model.job(job).request as usize];
        if requeues && request.requeue && model.scenario.preemption.job_requeue {
            let state = self.job_mut(job);
            (state.submit, state.eligible) = (now, now + REQUEUE_DELAY);
            self.accept(model, job, now);
        }
    }

    pub(super) fn set_outage(&mut self, model: &Model, outage: u32, begins: bool) {
        let outage = &model.workload.outages[outage as usize];
        let groups = model.scenario.nodes.iter().zip(&model.cluster.groups);
        let named = groups.filter(|(group, _)| group.name == outage.node_group);
        for node in named.flat_map(|(_, nodes)| nodes.clone().take(outage.count as usize)) {
            self.machine.set_outage(node, begins);
            let jobs: Vec<u32> =
                self.machine.tenants_of(node).iter().map(|tenant| tenant.job).collect();
            for job in jobs {
                self.cut_short(model, job, 0, Ending::NodeFail);
            }
        }
        self.timers.request_pass(model, self.now);
    }
}
