//! What a scenario's demand does to recorded jobs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::generate::outages;
use super::random::{Key, Purpose, Stream};
use super::{Job, Owner, PastUsage, Recorded, Workload, jitter};
use crate::scenario::{
    Account, DAY, Duration, Event, HOUR, Happening, Like, MAX_JOBS, Problem, Scenario, Time, WEEK,
};

/// The trace with the scenario's added members, load, events and jitter. With none of those it is
/// unchanged. Added jobs are copies of recorded ones at other times, and have an empty record.
pub fn over_trace(scenario: &Scenario, trace: Workload) -> Result<Workload, Problem> {
    let end = trace.jobs.last().map_or(trace.begin, |job| job.submit).max(trace.begin) + 1;
    let key = Key::new(scenario.seed, Purpose::TraceCopy);
    let mut edit = Edit { scenario, span: trace.begin..end, workload: trace, key };
    for (account, appetite) in scenario.appetites() {
        if let Some(like) = &appetite.like {
            edit.add_member(account, appetite.id, like)?;
        }
    }
    edit.apply_load()?;
    for event in &scenario.demand.events {
        edit.add_event(event)?;
    }
    for event in &scenario.demand.events {
        edit.remove_idle(event);
    }
    let mut workload = edit.workload;
    workload.outages.extend(outages(scenario));
    if !workload.jobs.is_sorted_by_key(|job| job.submit) {
        workload.sort_jobs();
    }
    jitter(&mut workload, scenario.demand.jitter, scenario.seed);
    Ok(workload)
}

struct Edit<'a> {
    scenario: &'a Scenario,
    workload: Workload,
    span: Range<Time>,
    key: Key,
}

impl Edit<'_> {
    /// For each owner, whether they are in the account or below it.
    fn owners_in(&self, account: &str) -> Vec<bool> {
        let accounts = self.scenario.subtree_names(account);
        self.workload.owners.iter().map(|owner| accounts.contains(&owner.account)).collect()
    }

    fn jobs_where(&self, wanted: impl Fn(&Job) -> bool) -> Vec<Job> {
        self.workload.jobs.iter().copied().filter(wanted).collect()
    }

    fn add_member(&mut self, account: &Account, id: u32, like: &Like) -> Result<(), Problem> {
        let is_model = self.owners_in(&like.account);
        let mut models = self.jobs_where(|job| is_model[job.owner as usize]);
        let (first, users) = (self.workload.owners.len(), account.submitters());
        let owner = |user: &&str| Owner { user: user.to_string(), account: account.name.clone() };
        self.workload.owners.extend(users.iter().map(owner));
        // Each of the model's users has one stand-in.
        let mut stand_ins = (first as u32..(first + users.len()) as u32).cycle();
        let stand_ins: Vec<_> =
            is_model.iter().map(|is_model| is_model.then(|| stand_ins.next()).flatten()).collect();
        for job in &mut models {
            job.owner = stand_ins[job.owner as usize].unwrap_or(job.owner);
        }
        let past = self.workload.history.iter().filter_map(|past| {
            let owner = stand_ins[past.owner as usize]?;
            Some(PastUsage { owner, seconds: past.seconds * like.times, ..*past })
        });
        self.workload.history.extend(past.collect::<Vec<_>>());
        self.copy(&models, like.times, self.key.with(id), self.span.clone())
    }

    fn apply_load(&mut self) -> Result<(), Problem> {
        let (load, key) = (self.scenario.demand.load, self.key.with(-1));
        if load < 1.0 {
            self.retain(|job| job.key(key).stream().chance(load));
        } else if load > 1.0 {
            self.copy(&self.workload.jobs.clone(), load - 1.0, key, self.span.clone())?;
        }
        Ok(())
    }

    fn add_event(&mut self, event: &Event) -> Result<(), Problem> {
        let is_concerned = self.owners_in(event.what.account().unwrap_or_default());
        let is_concerned = |job: &Job| is_concerned[job.owner as usize];
        let days = event.start().max(self.span.start)..event.end();
        match event.what {
            Happening::Rush { times, .. } => {
                let models = self.jobs_where(|job| is_concerned(job) && days.contains(&job.submit));
                self.copy(&models, times - 1.0, self.key.with(-2).with(days.start), days)
            }
            Happening::Flood { jobs, run_time, .. } => {
                let requests = &self.workload.requests;
                let size = |job: &&Job| {
                    let request = &requests[job.request as usize];
                    let gpus = request.gpu_count();
                    (gpus == 0, gpus, request.nodes)
                };
                let own = self.workload.jobs.iter().filter(|job| is_concerned(job));
                let Some(&Job { owner, request, .. }) = own.min_by_key(size) else { return Ok(()) };
                let time_limit =
                    Some(Duration(run_time.0.saturating_add(1)).rounded_up_to_minutes());
                let job = Job { owner, request, run_time, time_limit, ..Job::default() };
                let begin = self.span.start;
                let mut moments = event.evenly_spaced(jobs).filter(|at| *at >= begin);
                moments.try_for_each(|at| self.push(Job { submit: at, eligible: at, ..job }))
            }
            Happening::Idle { .. } | Happening::Outage { .. } => Ok(()),
        }
    }

    fn remove_idle(&mut self, event: &Event) {
        if let Happening::Idle { account } = &event.what {
            let (is_idle, days) = (self.owners_in(account), event.start()..event.end());
            self.retain(|job| !(is_idle[job.owner as usize] && days.contains(&job.submit)));
        }
    }

    /// Adds `times` copies of each job on average, a few days later so that bursts do not double up.
    /// They wrap around within `span` and within their week, so that each has `times` more.
    fn copy(
        &mut self,
        models: &[Job],
        times: f64,
        key: Key,
        span: Range<Time>,
    ) -> Result<(), Problem> {
        let mut arrays = FxHashMap::default();
        for model in models.iter().filter(|model| span.contains(&model.submit)) {
            let mut stream = model.key(key).stream();
            let week = self.week_around(model.submit);
            let span = span.start.max(week.start)..span.end.min(week.end);
            for number in 0..times as u32 + u32::from(stream.chance(times.fract())) {
                let mut job = *model;
                let later = job.submit - span.start + delay(&mut stream);
                job.shift(span.start + later % (span.end - span.start) - job.submit);
                job.array = job.array.map(|array| {
                    *arrays.entry((array, number)).or_insert_with(|| {
                        self.workload.arrays.push(self.workload.arrays[array as usize]);
                        self.workload.arrays.len() as u32 - 1
                    })
                });
                self.push(job)?;
            }
        }
        Ok(())
    }

    /// Weeks count from time 0, and the end of the period cuts its week in two.
    fn week_around(&self, time: Time) -> Range<Time> {
        let (start, horizon) = (time - time.rem_euclid(WEEK), Time::from(self.scenario.days) * DAY);
        if time < horizon {
            start..horizon.min(start + WEEK)
        } else {
            start.max(horizon)..start + WEEK
        }
    }

    fn push(&mut self, job: Job) -> Result<(), Problem> {
        if self.workload.jobs.len() >= MAX_JOBS {
            return Err(Problem::new("demand", "with the trace, it comes to over 5,000,000 jobs"));
        }
        self.workload.jobs.push(job);
        if !self.workload.recorded.is_empty() {
            self.workload.recorded.push(Recorded::default());
        }
        Ok(())
    }

    fn retain(&mut self, keep: impl Fn(&Job) -> bool) {
        let mut jobs = self.workload.jobs.iter();
        self.workload.recorded.retain(|_| jobs.next().is_some_and(&keep));
        self.workload.jobs.retain(keep);
    }
}

/// Keeps the time of day, to within an hour.
fn delay(stream: &mut Stream) -> Time {
    (1 + stream.below(3)) * DAY + stream.below(HOUR)
}
