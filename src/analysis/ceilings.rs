//! Each account's peak, and its time at a ceiling.

use std::ops::Range;

use super::caps::{Caps, Claims, Holder};
use super::ledger::Ledger;
use super::machine::overlap;
use crate::scenario::{Scenario, Time};

#[derive(Clone, Default)]
pub(super) struct Occupancy {
    /// The lowest that applies to it.
    pub ceiling: Option<u64>,
    pub peak: u64,
    /// While a ceiling over its jobs was reached, or left no room for one that was waiting.
    pub seconds_at_ceiling: Time,
    in_use: i64,
    since: Time,
    /// How many ceilings it is at.
    reached: u32,
}

/// A job's time in the queue, or one of its runs.
struct Stay {
    account: usize,
    is_running: bool,
    size: i64,
    claims: Claims,
}

/// The jobs under one ceiling.
#[derive(Clone, Default)]
struct Pool {
    in_use: i64,
    /// The accounts that have such jobs now.
    members: Vec<Member>,
}

#[derive(Clone, Default)]
struct Member {
    account: usize,
    in_use: i64,
    /// How many jobs wait, for each size that has any.
    waiting: Vec<(i64, i64)>,
    is_at_ceiling: bool,
}

pub(super) fn occupancy(ledger: &Ledger, period: &Range<Time>) -> Vec<Occupancy> {
    let Some((earlier, until)) = ledger.earlier else {
        return under(ledger, ledger.scenario, period);
    };
    let until = until.clamp(period.start, period.end);
    let mut accounts = under(ledger, ledger.scenario, &(until..period.end));
    for (account, before) in accounts.iter_mut().zip(under(ledger, earlier, &(period.start..until)))
    {
        account.peak = account.peak.max(before.peak);
        account.seconds_at_ceiling += before.seconds_at_ceiling;
    }
    accounts
}

fn under(ledger: &Ledger, scenario: &Scenario, period: &Range<Time>) -> Vec<Occupancy> {
    let mut caps = Caps::new(ledger, scenario);
    let (stays, moments) = stays(ledger, &mut caps, period);
    let tree = &ledger.tree;
    let lowest = |account| tree.upwards(account).filter_map(|above| caps.of_accounts[above]).min();
    let mut accounts: Vec<_> = (0..scenario.accounts.len())
        .map(|account| Occupancy { ceiling: lowest(account), ..<_>::default() })
        .collect();
    let mut pools = vec![Pool::default(); caps.all.len()];
    for (offset, index) in moments {
        let (stay, time) = (&stays[index / 2], offset as Time);
        let change = if index % 2 == 0 { stay.size } else { -stay.size };
        for account in tree.upwards(stay.account).filter(|_| stay.is_running) {
            accounts[account].advance(time).in_use += change;
        }
        for claim in &stay.claims {
            let (pool, (holder, most)) = (&mut pools[claim.cap], caps.all[claim.cap]);
            pool.in_use += if stay.is_running { change } else { 0 };
            // An account's ceiling is also that of each account between it and the job.
            for account in tree.upwards(stay.account).filter(|_| claim.binds) {
                pool.member(account).add(stay.is_running, change);
                let ceiling = &mut accounts[account].ceiling;
                *ceiling = Some(most.min(ceiling.unwrap_or(most)));
                if !matches!(holder, Holder::Account(top) if top != account) {
                    break;
                }
            }
            pool.review(most, time, &mut accounts);
        }
    }
    accounts
}

/// With their moments in order: seconds into the period, and twice the stay's index, plus 1 for its end.
fn stays(ledger: &Ledger, caps: &mut Caps, period: &Range<Time>) -> (Vec<Stay>, Vec<(u64, usize)>) {
    let (mut stays, mut moments) = (Vec::new(), Vec::new());
    let mut note = |span: &Range<Time>, stay: Stay| {
        if stay.size > 0 && (stay.is_running || !stay.claims.is_empty()) {
            for time in [span.start, span.end] {
                let offset = time.clamp(period.start, period.end) - period.start;
                moments.push((offset as u64, moments.len()));
            }
            stays.push(stay);
        }
    };
    for attempt in ledger.run.attempts {
        let span = attempt.start..attempt.end;
        if overlap(&span, period) > 0 {
            let size = ledger.machine.held_in_all(&ledger.run, attempt).into();
            let claims = caps.claims(attempt.job, attempt.partition as usize);
            let account = ledger.account_of_job(attempt.job);
            note(&span, Stay { account, is_running: true, size, claims });
        }
    }
    for (job, entry) in (0..).zip(&ledger.entries) {
        if !entry.impossible && overlap(&entry.queued, period) > 0 {
            let (size, claims) = (entry.held.into(), caps.claims_while_waiting(job));
            note(&entry.queued, Stay { account: entry.account, is_running: false, size, claims });
        }
    }
    moments.sort_unstable();
    (stays, moments)
}

impl Occupancy {
    /// Only a state that lasted counts, so the order of changes within a second does not matter.
    fn advance(&mut self, time: Time) -> &mut Self {
        if time > self.since {
            self.peak = self.peak.max(self.in_use as u64);
            self.seconds_at_ceiling += if self.reached > 0 { time - self.since } else { 0 };
            self.since = time;
        }
        self
    }
}

impl Pool {
    fn member(&mut self, account: usize) -> &mut Member {
        let place = self.members.iter().position(|member| member.account == account);
        let place = place.unwrap_or_else(|| {
            self.members.push(Member { account, ..Member::default() });
            self.members.len() - 1
        });
        &mut self.members[place]
    }

    /// Tells the accounts that have reached the ceiling or left it.
    fn review(&mut self, most: u64, time: Time, accounts: &mut [Occupancy]) {
        self.members.retain_mut(|member| {
            let largest = member.waiting.iter().map(|&(size, _)| size).max();
            let next = largest.or((member.in_use > 0).then_some(1));
            let is_over = |next| self.in_use > 0 && (self.in_use + next) as u64 > most;
            if member.is_at_ceiling != next.is_some_and(is_over) {
                member.is_at_ceiling ^= true;
                let reached = &mut accounts[member.account].advance(time).reached;
                *reached = if member.is_at_ceiling { *reached + 1 } else { *reached - 1 };
            }
            next.is_some()
        });
    }
}

impl Member {
    /// `change` is negative when the job leaves.
    fn add(&mut self, is_running: bool, change: i64) {
        if is_running {
            self.in_use += change;
            return;
        }
        match self.waiting.iter_mut().find(|(size, _)| *size == change.abs()) {
            Some((_, count)) => *count += change.signum(),
            None => self.waiting.push((change, 1)),
        }
        self.waiting.retain(|&(_, count)| count > 0);
    }
}
