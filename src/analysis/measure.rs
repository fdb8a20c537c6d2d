//! Reads the [`Figures`] off a ledger.

use std::ops::Range;

use super::ceilings::occupancy;
use super::entitlement::Contest;
use super::figures::{
    AccountFigures, Backlog, Figures, ImpossibleJobs, RecordedFigures, SizeFigures, TypeFigures,
};
use super::ledger::{Entry, Ledger};
use super::machine::overlap;
use super::tree::ROOT_INDEX;
use super::waits::Tally;
use super::{IdleCauses, Unit};
use crate::scenario::{HOUR, Time, WEEK};

/// The largest size in each class of jobs but the last.
const GPU_SIZES: [u32; 5] = [0, 1, 4, 8, 32];
const CPU_SIZES: [u32; 5] = [0, 1, 16, 128, 1024];

/// A queue that lengthens by this part of the period's GPU time is past the swings of a busy week.
const RUNAWAY_GROWTH: f64 = 0.15;

/// GPU-seconds allocated within a period.
struct Usage {
    /// Of each account's own users.
    by_account: Vec<f64>,
    lost_by_account: Vec<f64>,
    by_size: [f64; GPU_SIZES.len() + 1],
    by_type: Vec<f64>,
}

/// Parts of the whole, for each account's own users.
struct Fairness {
    target: Vec<f64>,
    entitled: Vec<f64>,
    received: Vec<f64>,
    past: Vec<f64>,
}

impl Ledger<'_> {
    /// For the whole period shown.
    pub fn figures(&self) -> Figures {
        self.figures_of(&(0..self.run.horizon))
    }

    pub fn figures_of(&self, period: &Range<Time>) -> Figures {
        let usage = self.usage(period);
        let available_by_type = self.machine.available(period);
        let available: f64 = available_by_type.iter().sum();
        let mut by_account = vec![Tally::default(); self.scenario.accounts.len()];
        let mut by_size = vec![Tally::default(); usage.by_size.len()];
        for entry in self.in_order_of(period, |_, entry| Some(entry.wait)).map(|(_, entry)| entry) {
            self.tree.upwards(entry.account).for_each(|account| by_account[account].add(entry));
            by_size[self.size_class(entry.size)].add(entry);
        }
        let fairness = self.fairness(period, &usage);
        let (share_gap, share_gap_repaid) = fairness.gap();
        let size_figures = |(class, tally): (usize, &Tally)| SizeFigures {
            name: self.size_name(class),
            smallest: class.checked_sub(1).map_or(0, |below| self.size_limits()[below] + 1),
            jobs: tally.jobs,
            wait_seconds: tally.waits(),
            gpu_hours: hours(usage.by_size[class]),
        };
        let job_sizes = by_size.iter().enumerate().map(size_figures);
        let gpu_types = self.machine.types.iter().enumerate().map(|(index, name)| TypeFigures {
            name: name.clone(),
            utilization: part(usage.by_type[index], available_by_type[index]),
        });
        let utilization = part(usage.by_type.iter().sum(), available);
        let lost = usage.lost_by_account.iter().sum();
        Figures {
            unit: self.machine.unit,
            jobs: by_account[ROOT_INDEX].jobs,
            utilization,
            gpu_hours_lost: hours(lost),
            utilization_lost: part(lost, available),
            gpu_types: gpu_types.collect(),
            idle: self.idle(period, 1.0 - utilization),
            wait_seconds: by_account[ROOT_INDEX].waits(),
            share_gap,
            share_gap_repaid,
            top: self.scenario.accounts[self.tree.top()].name.clone(),
            job_sizes: job_sizes.filter(|s| s.jobs.submitted > 0 || s.gpu_hours > 0.0).collect(),
            accounts: self.accounts(period, usage, fairness, &by_account),
            impossible: self.impossible(period),
            backlog: self.backlog(period),
            recorded: self.recorded(period, available),
        }
    }

    /// The period's jobs that have such a wait, shortest first, each with that wait.
    fn in_order_of(
        &self,
        period: &Range<Time>,
        wait: impl Fn(usize, &Entry) -> Option<Time>,
    ) -> impl Iterator<Item = (Time, &Entry)> {
        let mut order: Vec<(u64, usize)> = (self.entries.iter().enumerate())
            .filter(|(_, entry)| entry.arrives_in(period))
            .filter_map(|(job, entry)| Some((wait(job, entry)?.max(0) as u64, job)))
            .collect();
        order.sort_unstable();
        order.into_iter().map(|(wait, job)| (wait as Time, &self.entries[job]))
    }

    fn usage(&self, period: &Range<Time>) -> Usage {
        let mut usage = Usage {
            by_account: vec![0.0; self.scenario.accounts.len()],
            lost_by_account: vec![0.0; self.scenario.accounts.len()],
            by_size: Default::default(),
            by_type: vec![0.0; self.machine.types.len()],
        };
        for attempt in self.run.attempts {
            let seconds = overlap(&(attempt.start..attempt.end), period) as f64;
            let entry = self.entries.get(attempt.job as usize);
            let Some(entry) = entry.filter(|_| seconds > 0.0) else { continue };
            for (gpu_type, amount) in self.machine.held(&self.run, attempt) {
                let used = f64::from(amount) * seconds;
                usage.by_account[entry.account] += used;
                if attempt.ending.loses_work() {
                    usage.lost_by_account[entry.account] += used;
                }
                usage.by_size[self.size_class(entry.size)] += used;
                usage.by_type[gpu_type] += used;
            }
        }
        usage
    }

    fn fairness(&self, period: &Range<Time>, usage: &Usage) -> Fairness {
        let mut asked = vec![0.0; usage.by_account.len()];
        for entry in &self.entries {
            asked[entry.account] += entry.wanted_in(period);
        }
        // A requeued job can use more than it asked for.
        for (asked, &used) in asked.iter_mut().zip(&usage.by_account) {
            *asked = used.max(*asked);
        }
        let opening = self.run.opening_usage;
        let own_past = opening.iter().zip(&self.tree.children).map(|(whole, children)| {
            (whole - children.iter().map(|&child| opening[child]).sum::<f64>()).max(0.0)
        });
        let contest = Contest::new(self);
        Fairness {
            target: contest.targets(),
            entitled: parts(contest.divide(usage.by_account.iter().sum(), &asked)),
            received: parts(usage.by_account.clone()),
            past: parts(own_past.collect()),
        }
    }

    fn accounts(
        &self,
        period: &Range<Time>,
        usage: Usage,
        own: Fairness,
        tallies: &[Tally],
    ) -> Vec<AccountFigures> {
        let [used, lost, target, entitled, received, past] = [
            usage.by_account,
            usage.lost_by_account,
            own.target,
            own.entitled,
            own.received,
            own.past,
        ]
        .map(|amounts| self.tree.roll_up(amounts));
        let occupancy = occupancy(self, period);
        (self.scenario.accounts.iter().enumerate().skip(1))
            .map(|(index, account)| AccountFigures {
                name: account.name.clone(),
                parent: account.parent.clone(),
                target_share: target[index],
                entitled_share: entitled[index],
                received_share: received[index],
                past_share: past[index],
                jobs: tallies[index].jobs,
                wait_seconds: tallies[index].waits(),
                gpu_hours: hours(used[index]),
                gpu_hours_lost: hours(lost[index]),
                peak_gpus: occupancy[index].peak,
                ceiling: occupancy[index].ceiling,
                hours_at_ceiling: hours(occupancy[index].seconds_at_ceiling as f64),
            })
            .collect()
    }

    /// The samples give the causes' proportions; the whole is known exactly.
    fn idle(&self, period: &Range<Time>, idle: f64) -> IdleCauses<f64> {
        let samples = || self.run.samples.iter().filter(|sample| period.contains(&sample.time));
        let sum = |cause: fn(&_) -> u32| samples().map(|s| f64::from(cause(&s.idle))).sum::<f64>();
        let whole = IdleCauses::from_each(sum).labelled().iter().map(|(_, sum)| **sum).sum();
        IdleCauses::from_each(|cause| idle * part(sum(cause), whole))
    }

    fn impossible(&self, period: &Range<Time>) -> Vec<ImpossibleJobs> {
        let workload = self.run.workload;
        ImpossibleJobs::merged(self.run.impossible.iter().filter_map(|(job, reason)| {
            let entry = self.entries.get(*job as usize)?;
            let owner = &workload.owners[workload.jobs[*job as usize].owner as usize];
            // A trace's earlier job counts if it really reached into the first period.
            let is_carried_over = workload.recorded.get(*job as usize).is_some_and(|recorded| {
                let end = recorded.start.unwrap_or(entry.queued.start) + entry.run_time;
                period.start == 0 && entry.queued.start < 0 && end > 0
            });
            (entry.impossible && (entry.arrives_in(period) || is_carried_over)).then(|| {
                ImpossibleJobs {
                    account: owner.account.clone(),
                    users: vec![owner.user.clone()],
                    reason: reason.to_string(),
                    jobs: 1,
                    gpu_hours: hours(entry.work()),
                }
            })
        }))
    }

    fn backlog(&self, period: &Range<Time>) -> Backlog {
        let work = |longest: Time, counts: &dyn Fn(&Entry) -> bool| -> f64 {
            let possible = self.entries.iter().filter(|entry| !entry.impossible && counts(entry));
            possible.fold(0.0, |sum, it| sum + f64::from(it.held) * it.run_time.min(longest) as f64)
        };
        let available = |span| self.machine.available(span).iter().sum::<f64>();
        let load = |span, longest| part(work(longest, &|it| it.arrives_in(span)), available(span));
        let waiting_at =
            |time, longest| work(longest, &|it| it.queued.start < time && time < it.queued.end);
        // One busy weekday is no trend, and nor is one job that would run for months.
        let start = period.start.min(period.end - WEEK).max(self.run.workload.begin);
        let (span, length) = (start..period.end, period.end - start);
        let rise = waiting_at(span.end, length) - waiting_at(start, length);
        let growth = part(rise, available(&span));
        Backlog {
            load: load(period, Time::MAX),
            opening_gpu_hours: hours(waiting_at(period.start, Time::MAX)),
            closing_gpu_hours: hours(waiting_at(period.end, Time::MAX)),
            growing: growth > RUNAWAY_GROWTH || (growth > 0.0 && load(&span, length) > 1.0),
        }
    }

    fn recorded(&self, period: &Range<Time>, available: f64) -> Option<RecordedFigures> {
        if self.scenario.demand.drops_jobs() {
            return None;
        }
        let records = &self.run.workload.recorded;
        let start = |job: usize| records.get(job)?.start;
        let tally = |wait: &dyn Fn(Time, &Entry) -> Time| {
            let mut tally = Tally::default();
            self.in_order_of(period, |job, entry| Some(wait(start(job)?, entry)))
                .for_each(|(wait, entry)| tally.add_wait(wait, entry.size));
            tally.waits()
        };
        let wait_seconds = tally(&|start, entry| start - entry.queued.start);
        let jobs = wait_seconds.distribution.iter().sum();
        let tres = self.machine.tres();
        let used = records.iter().zip(&self.entries).filter_map(|(record, entry)| {
            let allocated = record
                .allocation
                .as_deref()
                .unwrap_or_default()
                .iter()
                .find(|(each, _)| *each == tres);
            let size = allocated.map_or(entry.size.into(), |&(_, count)| count);
            let span = record.start?..record.start? + entry.run_time;
            Some(size as f64 * overlap(&span, period) as f64)
        });
        (jobs > 0).then(|| RecordedFigures {
            jobs,
            utilization: part(used.sum(), available),
            wait_seconds,
            simulated_wait_seconds: tally(&|_, entry| entry.queued.end - entry.queued.start),
        })
    }

    fn size_limits(&self) -> &'static [u32] {
        if self.machine.unit == Unit::Gpu { &GPU_SIZES } else { &CPU_SIZES }
    }

    fn size_class(&self, size: u32) -> usize {
        self.size_limits().partition_point(|&largest| largest < size)
    }

    fn size_name(&self, class: usize) -> String {
        let (unit, limits) = (self.machine.unit.name(), self.size_limits());
        match (class, limits.get(class)) {
            (0, _) => format!("no {unit}"),
            (1, _) => format!("1 {unit}"),
            (_, Some(largest)) => format!("{} to {largest} {unit}s", limits[class - 1] + 1),
            (_, None) => format!("over {} {unit}s", limits[class - 1]),
        }
    }
}

impl Fairness {
    /// The sum of the shortfalls, and how much of it falls on past usage above target.
    fn gap(&self) -> (f64, f64) {
        (0..self.target.len()).fold((0.0, 0.0), |(gap, repaid), account| {
            let shortfall = (self.entitled[account] - self.received[account]).max(0.0);
            let owed = (self.past[account] - self.target[account]).max(0.0);
            (gap + shortfall, repaid + shortfall.min(owed))
        })
    }
}

fn hours(seconds: f64) -> f64 {
    seconds / HOUR as f64
}

/// Nothing is no part of nothing.
fn part(amount: f64, whole: f64) -> f64 {
    if whole > 0.0 { amount / whole } else { 0.0 }
}

fn parts(amounts: Vec<f64>) -> Vec<f64> {
    let whole = amounts.iter().sum();
    amounts.into_iter().map(|amount| part(amount, whole)).collect()
}
