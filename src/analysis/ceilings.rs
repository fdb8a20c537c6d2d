//! Each account's peak, and its time at its ceiling.

use std::ops::Range;

use super::ledger::Ledger;
use super::machine::overlap;
use crate::scenario::{Scenario, Time};

#[derive(Clone, Default)]
pub(super) struct Occupancy {
    pub ceiling: Option<u64>,
    pub peak: u64,
    /// While the ceiling was reached, or left no room for one of the account's waiting jobs.
    pub seconds_at_ceiling: Time,
    in_use: i64,
    /// How many jobs wait, for each size that has any.
    waiting: Vec<(i64, i64)>,
    since: Time,
}

struct Change {
    account: usize,
    is_running: bool,
    /// Negative when the job leaves.
    size: i64,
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
    let Ledger { run, tree, machine, .. } = ledger;
    let mut accounts: Vec<_> = (scenario.accounts.iter())
        .map(|account| Occupancy { ceiling: machine.ceiling(scenario, account), ..<_>::default() })
        .collect();
    let (mut changes, mut order) = (Vec::new(), Vec::<(u64, usize)>::new());
    let mut note = |span: &Range<Time>, account, is_running, size: u32| {
        if size > 0 && overlap(span, period) > 0 {
            for (time, size) in [(span.start, i64::from(size)), (span.end, -i64::from(size))] {
                let offset = time.clamp(period.start, period.end) - period.start;
                order.push((offset as u64, changes.len()));
                changes.push(Change { account, is_running, size });
            }
        }
    };
    for attempt in run.attempts {
        let account = ledger.account_of_job(attempt.job);
        note(&(attempt.start..attempt.end), account, true, machine.held_in_all(run, attempt));
    }
    for entry in ledger.entries.iter().filter(|entry| !entry.impossible) {
        if tree.upwards(entry.account).any(|above| accounts[above].ceiling.is_some()) {
            note(&entry.queued, entry.account, false, entry.held);
        }
    }
    order.sort_unstable();
    for (offset, index) in order {
        for account in tree.upwards(changes[index].account) {
            accounts[account].apply(offset as Time, &changes[index]);
        }
    }
    accounts
}

impl Occupancy {
    fn apply(&mut self, time: Time, change: &Change) {
        // Only a state that lasted counts, so the order of changes within a second does not matter.
        if time > self.since {
            self.peak = self.peak.max(self.in_use as u64);
            let next = self.waiting.iter().map(|&(size, _)| size).max().unwrap_or(1);
            let is_over = |ceiling| self.in_use > 0 && (self.in_use + next) as u64 > ceiling;
            if self.ceiling.is_some_and(is_over) {
                self.seconds_at_ceiling += time - self.since;
            }
            self.since = time;
        }
        if change.is_running {
            self.in_use += change.size;
        } else if self.ceiling.is_some() {
            match self.waiting.iter_mut().find(|(size, _)| *size == change.size.abs()) {
                Some((_, count)) => *count += change.size.signum(),
                None => self.waiting.push((change.size, 1)),
            }
            self.waiting.retain(|&(_, count)| count > 0);
        }
    }
}
