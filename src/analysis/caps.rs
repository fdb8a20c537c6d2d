//! The ceilings that an account's jobs come under: GrpTRES on it or above it, and a QOS's GrpTRES
//! and MaxTRESPerAccount.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ledger::Ledger;
use crate::scenario::{Limit, Qos, QosFlag, Scenario};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Account(usize),
    Qos(usize),
    /// A QOS, and the account that it caps.
    QosForAccount(usize, usize),
}

/// One job's part in one ceiling.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    /// Index into [`Caps::all`].
    pub cap: usize,
    /// A job counts towards a ceiling even where a QOS lifts that ceiling for it.
    pub binds: bool,
}

pub(super) type Claims = SmallVec<Claim, 2>;

pub(super) struct Caps<'a> {
    ledger: &'a Ledger<'a>,
    scenario: &'a Scenario,
    /// Each account's own GrpTRES.
    pub of_accounts: Vec<Option<u64>>,
    /// Each QOS's GrpTRES and MaxTRESPerAccount; empty if no QOS has either.
    of_qos: Vec<[Option<u64>; 2]>,
    qos_of_partitions: Vec<Option<usize>>,
    /// Those that some job has come under.
    pub all: Vec<(Holder, u64)>,
    places: FxHashMap<Holder, usize>,
}

impl<'a> Caps<'a> {
    pub fn new(ledger: &'a Ledger<'a>, scenario: &'a Scenario) -> Self {
        let machine = &ledger.machine;
        let of_accounts = scenario.accounts.iter().map(|it| machine.ceiling(scenario, it));
        let caps = |qos: &Qos| {
            [Limit::GrpTRES, Limit::MaxTRESPA].map(|it| machine.cap(scenario, &qos.limits, it))
        };
        let mut of_qos: Vec<_> = scenario.qos.iter().map(caps).collect();
        if of_qos.iter().all(|caps| *caps == [None; 2]) {
            of_qos.clear();
        }
        let position = |name: &String| scenario.qos.iter().position(|qos| qos.name == *name);
        let partitions = scenario.partitions.iter();
        Self {
            ledger,
            scenario,
            of_accounts: of_accounts.collect(),
            of_qos,
            qos_of_partitions: partitions.map(|it| position(it.qos.as_ref()?)).collect(),
            all: Vec::new(),
            places: FxHashMap::default(),
        }
    }

    /// Of a job that runs in this partition.
    pub fn claims(&mut self, job: u32, partition: usize) -> Claims {
        let account = self.ledger.account_of_job(job);
        let mut claims = Claims::new();
        // The first QOS that sets a limit wins, and any QOS wins over the accounts.
        let mut is_set = [false; 2];
        for qos in self.qos_levels(job, partition).into_iter().flatten() {
            let holders = [Holder::Qos(qos), Holder::QosForAccount(qos, account)];
            for (kind, cap) in self.of_qos[qos].into_iter().enumerate() {
                claims.extend(cap.map(|cap| self.claim(holders[kind], cap, !is_set[kind])));
                is_set[kind] |= cap.is_some();
            }
        }
        for above in self.ledger.tree.upwards(account) {
            let cap = self.of_accounts[above];
            claims.extend(cap.map(|cap| self.claim(Holder::Account(above), cap, !is_set[0])));
        }
        claims
    }

    /// Those that would bind a waiting job in whichever of its partitions it started.
    pub fn claims_while_waiting(&mut self, job: u32) -> Claims {
        let (workload, partitions) = (self.ledger.run.workload, &self.scenario.partitions);
        let request = &workload.requests[workload.jobs[job as usize].request as usize];
        let mut named = (request.partitions.iter())
            .filter(|_| !self.of_qos.is_empty())
            .filter_map(|name| partitions.iter().position(|partition| partition.name == *name))
            .collect::<SmallVec<usize, 2>>();
        let one = named.pop().or_else(|| partitions.iter().position(|partition| partition.default));
        let mut claims = self.claims(job, one.unwrap_or(0));
        for other in named {
            let there = self.claims(job, other);
            claims.retain(|claim| there.contains(claim));
        }
        claims.retain(|claim| claim.binds);
        claims
    }

    /// In order of precedence.
    fn qos_levels(&self, job: u32, partition: usize) -> [Option<usize>; 2] {
        let own = self.ledger.entries.get(job as usize).and_then(|entry| entry.qos);
        let of_partition = self.qos_of_partitions.get(partition).copied().flatten();
        let mut levels = [of_partition.filter(|&qos| Some(qos) != own), own]
            .map(|level| level.filter(|&qos| qos < self.of_qos.len()));
        if levels[1].is_some_and(|own| self.scenario.qos[own].flags.contains(&QosFlag::OverPartQOS))
        {
            levels.reverse();
        }
        levels
    }

    fn claim(&mut self, holder: Holder, most: u64, binds: bool) -> Claim {
        let cap = *self.places.entry(holder).or_insert_with(|| {
            self.all.push((holder, most));
            self.all.len() - 1
        });
        Claim { cap, binds }
    }
}
