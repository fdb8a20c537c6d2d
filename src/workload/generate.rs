//! Demand and a seed become jobs.
//!
//! Each calendar week is drawn whole, from streams keyed by the account's id, the kind of job, the
//! week and the user. So nothing outside an account moves its jobs, a later end only appends jobs,
//! and a higher load keeps the jobs of a lower one.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::history::add_history;
use super::random::{Key, Purpose, Stream, Weighted};
use super::submission::Shapes;
use super::{Array, Job, Outage, Owner, Workload, jitter};
use crate::scenario::{Account, Appetite, DAY, Event, HOUR, Happening, Scenario, Time, WEEK};

/// Monday 4 January 2027, 00:00.
const EPOCH: i64 = 1_799_020_800;

const BY_WEEKDAY: [f64; 7] = [1.0, 1.05, 1.1, 1.05, 0.9, 0.57, 0.65];
const BY_HOUR: [f64; 24] = [
    10.0, 8.0, 7.0, 5.0, 4.0, 3.0, 3.0, 3.0, 5.0, 9.0, 14.0, 16.0, 13.0, 14.0, 17.0, 18.0, 18.0,
    18.0, 14.0, 14.0, 14.0, 14.0, 12.0, 11.0,
];

/// The jobs submitted from the start of the warm-up to just before `until`, for a valid scenario.
pub fn generate(scenario: &Scenario, until: Time) -> Workload {
    let demand = &scenario.demand;
    let begin = -Time::from(scenario.warm_up_days) * DAY;
    let mut workload =
        Workload { epoch: EPOCH, begin, outages: outages(scenario), ..Workload::default() };
    let shapes: Vec<_> = (demand.kinds.iter())
        .map(|kind| Shapes::new(kind, demand.size_bias, &mut workload.requests))
        .collect();
    let sources: Vec<_> = (scenario.appetites())
        .map(|(account, appetite)| Source::new(scenario, account, appetite, &mut workload.owners))
        .collect();
    for source in &sources {
        add_history(scenario, source, &shapes, &mut workload);
    }

    // Jitter can bring a later job forward.
    let span = begin..until + Time::from(demand.jitter);
    let mut draft = Draft { scenario, shapes, span, jobs: Vec::new(), submissions: Vec::new() };
    draft.draw_weeks(&sources);
    for event in &demand.events {
        draft.add_event(event, &sources);
    }
    for event in &demand.events {
        draft.remove_idle(event, &sources);
    }
    draft.finish(&mut workload);
    jitter(&mut workload, demand.jitter, scenario.seed);
    workload.jobs.truncate(workload.jobs.partition_point(|job| job.submit < until));
    workload
}

/// Whether two scenarios are sure to give the same [`Workload`]. It draws nothing.
pub fn same_demand(first: &Scenario, second: &Scenario) -> bool {
    fn accounts(scenario: &Scenario) -> impl Iterator<Item = impl PartialEq> {
        let accounts = scenario.accounts.iter();
        accounts.map(|own| (&own.name, &own.parent, &own.demand, own.submitters()))
    }
    (first.seed, first.warm_up_days) == (second.seed, second.warm_up_days)
        && first.demand == second.demand
        && first.trace == second.trace
        && accounts(first).eq(accounts(second))
}

pub(super) fn outages(scenario: &Scenario) -> Vec<Outage> {
    let outage = |event: &Event| match &event.what {
        Happening::Outage { node_group, count } if event.start() < event.end() => Some(Outage {
            node_group: node_group.clone(),
            count: *count,
            start: event.start(),
            end: event.end(),
        }),
        _ => None,
    };
    scenario.demand.events.iter().filter_map(outage).collect()
}

/// An account that submits jobs.
pub(super) struct Source<'a> {
    account: &'a str,
    pub appetite: &'a Appetite,
    /// Its users, as indexes into the workload's owners.
    pub owners: Range<u32>,
    /// Each user's part of its jobs.
    pub activity: Vec<f64>,
    users: Weighted,
    /// Each week, at load 1.
    pub hours_by_kind: Vec<f64>,
}

impl<'a> Source<'a> {
    fn new(
        scenario: &Scenario,
        account: &'a Account,
        appetite: &'a Appetite,
        owners: &mut Vec<Owner>,
    ) -> Self {
        let first = owners.len() as u32;
        let owner = |user: &str| Owner { user: user.into(), account: account.name.clone() };
        owners.extend(account.submitters().into_iter().map(owner));
        let owners = first..owners.len() as u32;
        let weight = |rank: usize| libm::pow(rank as f64, -scenario.demand.user_skew);
        let mut activity: Vec<_> = (1..=owners.len()).map(weight).collect();
        let total: f64 = activity.iter().sum();
        activity.iter_mut().for_each(|part| *part /= total);
        Self {
            account: &account.name,
            appetite,
            owners,
            users: Weighted::new(activity.iter().copied()),
            activity,
            hours_by_kind: scenario.demand.hours_by_kind(appetite),
        }
    }
}

/// Submissions in the order in which they were drawn.
struct Draft<'a> {
    scenario: &'a Scenario,
    shapes: Vec<Shapes<'a>>,
    span: Range<Time>,
    jobs: Vec<Job>,
    submissions: Vec<Submission>,
}

struct Submission {
    at: Time,
    /// The account's id, which orders submissions in the same second whatever the tree's order.
    id: u32,
    jobs: Range<u32>,
}

impl Draft<'_> {
    fn draw_weeks(&mut self, sources: &[Source]) {
        let (weekdays, hours) = (Weighted::new(BY_WEEKDAY), Weighted::new(BY_HOUR));
        for week in self.span.start.div_euclid(WEEK)..=(self.span.end - 1).div_euclid(WEEK) {
            let key = Key::new(self.scenario.seed, Purpose::Week).with(week);
            let moment = |stream: &mut Stream| {
                let day = week * WEEK + weekdays.pick(stream) as Time * DAY;
                day + hours.pick(stream) as Time * HOUR + stream.below(HOUR)
            };
            for source in sources {
                self.draw(source, key, 1.0, &moment);
            }
        }
    }

    /// Draws exactly `weeks` weeks' worth of the source's hours, in each kind of job.
    fn draw(
        &mut self,
        source: &Source,
        key: Key,
        weeks: f64,
        moment: &dyn Fn(&mut Stream) -> Time,
    ) {
        let id = source.appetite.id;
        let mut streams = Vec::new();
        for (kind, hours) in source.hours_by_kind.iter().enumerate() {
            let mut budget = hours * weeks * self.scenario.demand.load * HOUR as f64;
            let key = key.with(id).with(kind as u32);
            let mut turns = key.stream();
            streams.clear();
            while budget > 0.0 {
                let user = source.users.pick(&mut turns);
                streams.extend((streams.len()..=user).map(|user| key.with(user as u32).stream()));
                let at = moment(&mut streams[user]);
                let owner = source.owners.start + user as u32;
                let base = Job { submit: at, eligible: at, owner, ..Job::default() };
                let first = self.jobs.len();
                self.shapes[kind].draw(&mut streams[user], base, &mut budget, &mut self.jobs);
                self.shapes[kind].pad(&mut self.jobs[first..], source.appetite.padding);
                self.submit(at, id, first);
            }
        }
    }

    /// Keeps the jobs from `first` on as one submission, if it falls in the span.
    fn submit(&mut self, at: Time, id: u32, first: usize) {
        if self.span.contains(&at) {
            let jobs = first as u32..self.jobs.len() as u32;
            self.submissions.push(Submission { at, id, jobs });
        } else {
            self.jobs.truncate(first);
        }
    }

    fn concerned<'s>(&self, event: &Event, sources: &'s [Source<'s>]) -> Vec<&'s Source<'s>> {
        let accounts = self.scenario.subtree_names(event.what.account().unwrap_or_default());
        sources.iter().filter(|source| accounts.contains(source.account)).collect()
    }

    fn add_event<'s>(&mut self, event: &Event, sources: &'s [Source<'s>]) {
        let (start, length) = (event.start(), event.end() - event.start());
        match event.what {
            Happening::Rush { times, .. } => {
                let key = Key::new(self.scenario.seed, Purpose::Rush).with(start);
                // Before a deadline, people submit at all hours.
                let moment = |stream: &mut Stream| start + stream.below(length);
                for source in self.concerned(event, sources) {
                    self.draw(source, key, (times - 1.0) * event.days / 7.0, &moment);
                }
            }
            Happening::Flood { jobs, run_time, .. } => {
                let Some(source) = self.concerned(event, sources).first().copied() else { return };
                let Some(kind) = source.hours_by_kind.iter().position(|hours| *hours > 0.0) else {
                    return;
                };
                let mut job = self.shapes[kind].smallest_job(run_time);
                self.shapes[kind].pad(std::slice::from_mut(&mut job), source.appetite.padding);
                for at in event.evenly_spaced(jobs) {
                    self.jobs.push(Job {
                        submit: at,
                        eligible: at,
                        owner: source.owners.start,
                        ..job
                    });
                    self.submit(at, source.appetite.id, self.jobs.len() - 1);
                }
            }
            Happening::Idle { .. } | Happening::Outage { .. } => {}
        }
    }

    fn remove_idle<'s>(&mut self, event: &Event, sources: &'s [Source<'s>]) {
        if let Happening::Idle { .. } = event.what {
            let idle = self.concerned(event, sources).into_iter().map(|source| source.appetite.id);
            let idle: FxHashSet<_> = idle.collect();
            let days = event.start()..event.end();
            self.submissions.retain(|own| !(days.contains(&own.at) && idle.contains(&own.id)));
        }
    }

    fn finish(mut self, workload: &mut Workload) {
        self.submissions.sort_unstable_by_key(|own| (own.at, own.id, own.jobs.start));
        workload.jobs.reserve(self.jobs.len());
        for Submission { jobs, .. } in self.submissions {
            let tasks = &self.jobs[jobs.start as usize..jobs.end as usize];
            let array = (tasks.len() > 1).then_some(workload.arrays.len() as u32);
            workload.arrays.extend(array.map(|_| Array::default()));
            workload.jobs.extend(tasks.iter().map(|task| Job { array, ..*task }));
        }
    }
}
