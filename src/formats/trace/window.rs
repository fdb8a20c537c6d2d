//! The part of a trace that a scenario simulates, with what came before it.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::request::Requests;
use super::store::{NEVER, Row, Size, State, Trace};
use crate::formats::{Error, Need, Result};
use crate::scenario::{DAY, Duration, FOLLOW_UP_DAYS, HOUR, Scenario, Time, TraceSource, Tres};
use crate::workload::{
    Allocation, Array, Job, Outcome, Owner, PastUsage, Recorded, Request, Workload,
};

/// What Slurm plans with for a job that has no limit.
const YEAR: Duration = Duration::days(365);
/// Puts a job that was running when the simulation begins ahead of every waiting one.
const ALREADY_RUNNING: i32 = -2_000_000_000;

impl Trace {
    /// The jobs of the scenario's period. What ran before its warm-up is the usage history, and
    /// what was running or waiting then is the starting queue.
    pub fn workload(&self, scenario: &Scenario) -> Result<Workload> {
        let source = self.source_in(scenario)?;
        let first = self.span().0 - source.start;
        let begin = first.clamp(-Time::from(scenario.warm_up_days) * DAY, 0);
        let end = (Time::from(scenario.days) + Time::from(FOLLOW_UP_DAYS)) * DAY;
        let mut workload = Builder::new(self, scenario, source, source.start, begin).build(end);
        // Usage from `sshare` stands in for the history.
        if scenario.has_starting_usage() {
            workload.history.clear();
        }
        Ok(workload)
    }

    /// Every job from this wall-clock moment on, with that as time 0 and no usage before it.
    pub fn workload_from(&self, scenario: &Scenario, start: i64) -> Result<Workload> {
        let workload =
            Builder::new(self, scenario, self.source_in(scenario)?, start, 0).build(Time::MAX);
        Ok(Workload { history: Vec::new(), ..workload })
    }

    /// Whether this is the file that the scenario was made with.
    pub fn is_source_of(&self, scenario: &Scenario) -> bool {
        scenario.trace.as_ref().is_some_and(|source| {
            source.fingerprint == self.fingerprint && source.owners.len() == self.owners.len()
        })
    }

    fn source_in<'a>(&self, scenario: &'a Scenario) -> Result<&'a TraceSource> {
        let source =
            scenario.trace.as_ref().ok_or_else(|| Error::new("this scenario replays no trace"))?;
        if !(0..=i64::from(u32::MAX)).contains(&source.start) {
            return Err(Error::new("the trace's start is not between the years 1970 and 2106"));
        }
        self.is_source_of(scenario).then_some(source).ok_or_else(|| missing(source))
    }
}

pub fn missing(source: &TraceSource) -> Error {
    let cause = format!(
        "this scenario replays the jobs in {}, which it does not carry. Give that file with it, unchanged",
        source.file
    );
    Error::new(cause).needing(Need::Trace(source.file.clone(), source.columns.clone()))
}

/// The 4 of `123_[5-99%4]`.
fn throttle(task_range: &str) -> Option<u32> {
    task_range.split_once('%')?.1.trim_end_matches(']').parse().ok().filter(|&most| most > 0)
}

struct Builder<'a> {
    trace: &'a Trace,
    scenario: &'a Scenario,
    workload: Workload,
    inference: Requests<'a>,
    requests: IndexSet<Request, FxBuildHasher>,
    request_of_shape: Vec<Option<u32>>,
    allocation_of_shape: Vec<Option<Option<Allocation>>>,
    arrays: IndexMap<&'a str, Array, FxBuildHasher>,
    /// Seconds held, by owner, request and the moment charged.
    history: IndexMap<(u32, u32, Time), f64, FxBuildHasher>,
}

impl<'a> Builder<'a> {
    fn new(
        trace: &'a Trace,
        scenario: &'a Scenario,
        source: &TraceSource,
        epoch: i64,
        begin: Time,
    ) -> Self {
        let owner = |(account, user): &(String, String)| Owner {
            user: user.clone(),
            account: account.clone(),
        };
        let owners = source.owners.iter().map(owner).collect();
        Self {
            trace,
            scenario,
            workload: Workload { epoch, begin, owners, ..Workload::default() },
            inference: Requests::new(trace, scenario),
            requests: IndexSet::default(),
            request_of_shape: vec![None; trace.shapes.len()],
            allocation_of_shape: vec![None; trace.shapes.len()],
            arrays: IndexMap::default(),
            history: IndexMap::default(),
        }
    }

    fn build(mut self, end: Time) -> Workload {
        let epoch = self.workload.epoch;
        let rows = &self.trace.rows;
        let before = |time| rows.partition_point(|row| Time::from(row.submit) - epoch < time);
        let (first, last) = (before(self.workload.begin), before(end));
        self.workload.jobs.reserve(last.saturating_sub(first));
        self.workload.recorded.reserve(last.saturating_sub(first));
        rows[..last].iter().for_each(|row| self.add(row));
        let mut history: Vec<PastUsage> = self
            .history
            .into_iter()
            .map(|((owner, request, at), seconds)| PastUsage { owner, request, at, seconds })
            .collect();
        history.sort_by_key(|usage| usage.at);
        Workload {
            requests: self.requests.into_iter().collect(),
            arrays: self.arrays.into_values().collect(),
            history,
            ..self.workload
        }
    }

    fn add(&mut self, row: &'a Row) {
        let (trace, epoch, begin) = (self.trace, self.workload.epoch, self.workload.begin);
        let time = |moment| (moment != NEVER).then(|| Time::from(moment) - epoch);
        let mut job = self.job(row);
        let mut start = time(row.start);
        // Where the trace has no start times, the past is taken to have had no waits.
        let has_run = matches!(row.state, State::Ended(_) | State::Running);
        let past_start = start.or(has_run.then_some(job.eligible)).filter(|&at| at < begin);
        if let Some(started) = past_start {
            let ran = (begin - started).min(job.run_time.seconds());
            self.charge(&job, started, started + ran);
            if ran == job.run_time.seconds() {
                return;
            }
            let rest = |length: Duration| Duration(length.0.saturating_sub(ran as u32).max(1));
            job.run_time = rest(job.run_time);
            job.time_limit = job.time_limit.map(|limit| rest(limit).rounded_up_to_minutes());
            let request =
                Request { nice: ALREADY_RUNNING, ..self.requests[job.request as usize].clone() };
            job.request = self.requests.insert_full(request).0 as u32;
            start = start.map(|_| begin);
        }
        if job.cancel.is_some_and(|cancel| cancel < begin) {
            return;
        }
        let (id, shape) = (trace.id(row), &trace.shapes[row.shape as usize]);
        let array = id.split_once('_').filter(|(array, _)| array.parse::<u64>().is_ok());
        let task_range = shape.task_range.map(|name| trace.name(name));
        job.array = array.map(|(array, _)| {
            let entry = self.arrays.entry(array);
            let index = entry.index() as u32;
            let array = entry.or_default();
            array.throttle = task_range.and_then(throttle).or(array.throttle);
            index
        });
        self.workload.jobs.push(job);
        let allocation = start.and_then(|_| {
            let known = &mut self.allocation_of_shape[row.shape as usize];
            known.get_or_insert_with(|| allocation(trace, &shape.allocated)).clone()
        });
        self.workload.recorded.push(Recorded {
            id: id.to_owned(),
            start,
            allocation,
            held: shape.options.held,
            task_range: task_range.map(Into::into),
        });
    }

    fn job(&mut self, row: &Row) -> Job {
        let request = *self.request_of_shape[row.shape as usize].get_or_insert_with(|| {
            let request = self.inference.of(&self.trace.shapes[row.shape as usize]);
            self.requests.insert_full(request).0 as u32
        });
        let submit = Time::from(row.submit) - self.workload.epoch;
        let time_limit = match row.time_limit {
            Row::NO_LIMIT => self.longest_allowed(&self.requests[request as usize]),
            Row::LIMIT_NOT_GIVEN if matches!(row.state, State::Pending | State::Running) => None,
            Row::LIMIT_NOT_GIVEN => Some(Duration(row.elapsed.max(1)).rounded_up_to_minutes()),
            seconds => Some(Duration(seconds).rounded_up_to_minutes()),
        };
        let (run_time, outcome) = match row.state {
            State::Ended(outcome) => (Duration(row.elapsed), outcome),
            // Should it start sooner than it really did, its owner still cancels it.
            State::CancelledWaiting => {
                (Duration(row.elapsed).min(time_limit.unwrap_or(YEAR)), Outcome::Cancelled)
            }
            State::Running | State::Pending => (time_limit.unwrap_or(YEAR), Outcome::Timeout),
        };
        Job {
            submit,
            eligible: match row.eligible {
                NEVER => Job::NEVER,
                moment => (Time::from(moment) - self.workload.epoch).max(submit),
            },
            cancel: (row.state == State::CancelledWaiting)
                .then(|| submit + Time::from(row.elapsed)),
            run_time,
            time_limit,
            takes_longest: row.time_limit == Row::NO_LIMIT && matches!(row.state, State::Ended(_)),
            owner: row.owner,
            request,
            array: None,
            outcome,
        }
    }

    /// A limit of `None` would take the partition's DefaultTime.
    fn longest_allowed(&self, request: &Request) -> Option<Duration> {
        let mut partitions = self.scenario.partitions.iter();
        let partition = partitions
            .find(|it| request.partitions.first().map_or(it.default, |name| *name == it.name))?;
        partition.max_time.or(partition.default_time.map(|_| YEAR))
    }

    /// In steps that grow with age, since what is older decays to less.
    fn charge(&mut self, job: &Job, mut from: Time, to: Time) {
        let begin = self.workload.begin;
        while from < to {
            let step = match (begin - from - 1) / DAY {
                0..2 => HOUR,
                2..14 => 6 * HOUR,
                14..91 => DAY,
                _ => 7 * DAY,
            };
            let until = begin - (begin - from - 1) / step * step;
            let held = self.history.entry((job.owner, job.request, until - step / 2)).or_default();
            *held += (until.min(to) - from) as f64;
            from = until;
        }
    }
}

fn allocation(trace: &Trace, size: &Size) -> Option<Allocation> {
    if size.nodes == 0 || size.cpus == 0 {
        return None;
    }
    let typed = size
        .gpu_types
        .iter()
        .map(|&(name, count)| (Tres::GpuType(trace.name(name).to_owned()), count.into()));
    let plain = [
        (Tres::Cpu, size.cpus.into()),
        (Tres::Mem, size.memory_mib),
        (Tres::Node, size.nodes.into()),
        (Tres::Gpu, size.gpus.into()),
    ];
    Some(plain.into_iter().chain(typed).filter(|(_, count)| *count > 0).collect())
}
