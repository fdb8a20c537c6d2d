//! Carries a run over to a new policy, as `scontrol reconfigure` would.

use super::tick::resets_around;
use super::{Counters, Machine, NEVER, Phase, Queue, State};
use crate::scheduler::fairshare::Fairshare;
use crate::scheduler::model::Model;

impl State {
    /// The two models have the same nodes, partitions, associations and jobs.
    pub fn hand_over(&mut self, earlier: &Model, model: &Model) {
        let earlier_counters = std::mem::replace(&mut self.counters, Counters::new(model));
        self.counters.inherit_used(model, earlier, &earlier_counters);
        let earlier_fairshare = std::mem::replace(&mut self.fairshare, Fairshare::new(model));
        self.fairshare.inherit_usage(&earlier_fairshare);
        self.fairshare.before_charges(&model.tree);
        self.fairshare.after_charges(self.mode);
        self.timers.next_reset = resets_around(model, self.now).1;
        self.hand_over_running(model);
        self.hand_over_waiting(model);
        self.retry_deferred(model);
        self.timers.request_pass(model, self.now);
    }

    /// Running jobs finish, even above a lowered limit.
    fn hand_over_running(&mut self, model: &Model) {
        let earlier_machine = std::mem::replace(&mut self.machine, Machine::new(&model.cluster));
        self.machine.inherit_outages(&earlier_machine);
        for charged in std::mem::take(&mut self.running).iter() {
            let job = charged.job;
            let partition = self.attempt(job).partition;
            let classes = model.classes_of(job).expect("the change leaves every job a class");
            let same = classes.clone().find(|&class| model.class(class).partition == partition);
            self.job_mut(job).class = same.unwrap_or(classes.start);
            self.count_as_pending(model, job);
            self.occupy(model, job, &self.holdings(model, job).0, charged.until);
        }
    }

    fn hand_over_waiting(&mut self, model: &Model) {
        self.queue = Queue::new(model);
        self.parked.clear();
        self.awaiting_accrual.clear();
        let jobs = &self.jobs;
        self.impossible.retain(|(job, _)| jobs[*job as usize].phase != Phase::Stuck);
        for job in 0..self.jobs.len() as u32 {
            let state = self.job_mut(job);
            if matches!(state.phase, Phase::NotEligible | Phase::Queued | Phase::Stuck) {
                // One that was counted as ageing applies again, from the same moment.
                let aged_since = std::mem::take(&mut state.accruing).then_some(state.accrues_from);
                if aged_since.is_some() {
                    state.accrues_from = NEVER;
                }
                self.count_as_pending(model, job);
                self.wait(model, job, aged_since.unwrap_or(self.now));
            }
        }
        for (standing, line) in std::mem::take(&mut self.deferred) {
            let head =
                model.classes_of(line[0].start).map(|classes| model.class(classes.start).standing);
            for batch in line {
                for job in batch.clone() {
                    let refusal = self.refusal(model, job, batch.len() as u64);
                    if let Some(reason) = refusal.filter(|_| self.job(job).phase == Phase::Deferred)
                    {
                        self.refuse(job, reason);
                    }
                }
                self.deferred
                    .entry(*head.as_ref().unwrap_or(&standing))
                    .or_default()
                    .push_back(batch);
            }
        }
    }
}
