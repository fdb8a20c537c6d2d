//! A run written out job by job, so that every figure can be worked out on paper.

use fairshare_explorer::analysis::{Curves, Figures, Ledger, View, curves};
use fairshare_explorer::scenario::*;
use fairshare_explorer::scheduler::{Attempt, Ending, Part, Reason, Resources};
use fairshare_explorer::simulation::{Run, Sample};
use fairshare_explorer::workload::{Cpus, Gpus, Job, Owner, Request, Workload};

/// Ten hours on one node of 8 H100 and one of 8 H200. All times are in hours.
pub struct Schedule {
    pub scenario: Scenario,
    pub workload: Workload,
    pub attempts: Vec<Attempt>,
    pub parts: Vec<Part>,
    pub impossible: Vec<(u32, Reason)>,
    pub samples: Vec<Sample>,
    pub opening_usage: Vec<f64>,
}

impl Schedule {
    /// Each account is a name, a parent and shares.
    pub fn new(accounts: &[(&str, &str, u32)]) -> Self {
        let node = |name: &str| NodeGroup {
            name: name.into(),
            cpus: 8,
            gpus: 8,
            gpu_type: name.into(),
            ..NodeGroup::default()
        };
        let mut scenario = Scenario { nodes: vec![node("h100"), node("h200")], ..<_>::default() };
        scenario.accounts.extend(accounts.iter().map(|&(name, parent, shares)| Account {
            name: name.into(),
            parent: parent.into(),
            association: Association { shares: Shares::Count(shares), ..<_>::default() },
            users: vec![User::named(format!("{name}-user"))],
            ..Account::default()
        }));
        Self {
            opening_usage: vec![0.0; scenario.accounts.len()],
            scenario,
            workload: Workload::default(),
            attempts: Vec::new(),
            parts: Vec::new(),
            impossible: Vec::new(),
            samples: Vec::new(),
        }
    }

    pub fn flat() -> Self {
        Self::new(&[("a", ROOT, 1), ("b", ROOT, 1)])
    }

    pub fn ceiling(mut self, account: usize, gpus: u64) -> Self {
        let value = LimitValue::PerTres([(Tres::Gpu, gpus)].into());
        self.scenario.accounts[account].association.limits.insert(Limit::GrpTRES, value);
        self
    }

    /// Jobs must be given in order of submission.
    pub fn submit(mut self, account: &str, gpus: u32, submit: Time, hours: u32) -> Self {
        let index = self.workload.jobs.len() as u32;
        let owner = Owner { user: format!("{account}-user"), account: account.into() };
        self.workload.owners.push(owner);
        let cpus = Cpus { tasks: Some(gpus), ..Cpus::default() };
        self.workload.requests.push(Request { gpus: Gpus::Total(gpus), cpus, ..<_>::default() });
        self.workload.jobs.push(Job {
            submit: submit * HOUR,
            eligible: submit * HOUR,
            run_time: Duration::minutes(hours * 60),
            owner: index,
            request: index,
            ..Job::default()
        });
        self
    }

    /// Starts the job last submitted.
    pub fn start(mut self, start: Time, node: u32) -> Self {
        let job = *self.workload.jobs.last().unwrap();
        let gpus = self.workload.requests[job.request as usize].gpu_count();
        let first_part = self.parts.len() as u32;
        self.parts.push(Part { node, held: Resources { cpus: gpus, gpus, memory_mib: 0 } });
        self.attempts.push(Attempt {
            job: job.request,
            partition: 0,
            submit: job.submit,
            eligible: job.eligible,
            start: start * HOUR,
            end: start * HOUR + job.run_time.seconds(),
            ending: Ending::Finished,
            backfilled: false,
            priority: 1,
            gpus,
            billing: 0.0,
            parts: first_part..first_part + 1,
        });
        self
    }

    pub fn preempt(mut self, at: Time) -> Self {
        let attempt = self.attempts.last_mut().unwrap();
        (attempt.end, attempt.ending) = (at * HOUR, Ending::Preempted);
        self
    }

    pub fn refuse(mut self) -> Self {
        self.impossible.push((self.workload.jobs.len() as u32 - 1, Reason::PartitionConfig));
        self
    }

    pub fn run(&self) -> Run<'_> {
        Run {
            workload: &self.workload,
            horizon: 10 * HOUR,
            now: 10 * HOUR + 14 * DAY,
            attempts: &self.attempts,
            parts: &self.parts,
            impossible: &self.impossible,
            samples: &self.samples,
            opening_usage: &self.opening_usage,
        }
    }

    pub fn figures(&self) -> Figures {
        Ledger::new(&self.scenario, self.run()).figures()
    }

    pub fn curves(&self, parent: Option<&str>, points: u32) -> Curves {
        curves(&self.scenario, &self.run(), &View { parent: parent.map(Into::into), points })
    }
}

#[track_caller]
pub fn assert_close(actual: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let actual: Vec<f64> = actual.into_iter().collect();
    let is_close = actual.iter().zip(expected).all(|(one, other)| (one - other).abs() < 1e-6);
    assert!(is_close && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}
