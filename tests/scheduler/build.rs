//! Short ways to write a scenario and its jobs.

use std::sync::Arc;

use fairshare_explorer::scenario::*;
use fairshare_explorer::scheduler::{Mode, Scheduler};
use fairshare_explorer::workload::*;

/// Two nodes of 8 GPUs and 96 CPUs, and the accounts `a` and `b` with two users each.
const BASE: &str = r#"
defaults = { DefCpuPerGPU = 12, DefMem = { PerCPU = 1024 } }
nodes = [{ name = "gpu", count = 2, cpus = 96, memory_mib = 1000000, gpus = 8, gpu_type = "h100" }]
partitions = [{ name = "main" }]
accounts = [
  { name = "root", users = [{ name = "root" }] },
  { name = "a", parent = "root", users = [{ name = "a1" }, { name = "a2" }] },
  { name = "b", parent = "root", users = [{ name = "b1" }, { name = "b2" }] },
]
"#;

pub struct Cluster {
    pub scenario: Scenario,
    pub workload: Workload,
}

/// The top-level keys of `settings` replace those of [`BASE`].
pub fn cluster(settings: &str) -> Cluster {
    let mut table: toml::Table = BASE.parse().unwrap();
    table.extend(settings.parse::<toml::Table>().unwrap());
    Cluster { scenario: table.try_into().unwrap(), workload: Workload::default() }
}

pub fn gpus(count: u32) -> Request {
    let nodes = count.div_ceil(8).max(1);
    Request { nodes, max_nodes: nodes, gpus: Gpus::PerNode(count / nodes), ..Request::default() }
}

impl Cluster {
    pub fn limit(mut self, account: &str, limits: &str) -> Self {
        let account = self.scenario.accounts.iter_mut().find(|it| it.name == account).unwrap();
        account.association.limits = toml::from_str(limits).unwrap();
        self
    }

    /// The user's account is the first letter of the name. The job runs for its whole time limit.
    pub fn job(mut self, submit: Time, user: &str, request: Request, minutes: u32) -> Self {
        let index = self.workload.jobs.len() as u32;
        self.workload.owners.push(Owner { user: user.into(), account: user[..1].into() });
        self.workload.requests.push(request);
        self.workload.jobs.push(Job {
            submit,
            eligible: submit,
            run_time: Duration::minutes(minutes),
            time_limit: Some(Duration::minutes(minutes)),
            owner: index,
            request: index,
            ..Job::default()
        });
        self
    }

    pub fn at(&self, time: Time) -> Scheduler {
        assert_eq!(self.scenario.validate(), Ok(()));
        let mut scheduler =
            Scheduler::new(&self.scenario, Arc::new(self.workload.clone()), Mode::Schedule);
        scheduler.advance(time);
        scheduler
    }

    /// Each job's last start, in whole minutes.
    pub fn start_minutes(&self) -> Vec<Option<Time>> {
        let scheduler = self.at(WEEK);
        let start =
            |job| scheduler.attempts().iter().rfind(|it| it.job == job).map(|it| it.start / MINUTE);
        (0..self.workload.jobs.len() as u32).map(start).collect()
    }

    pub fn reason(&self, job: u32, time: Time) -> String {
        self.at(time).waiting_job(job).expect("the job waits").reason.to_string()
    }
}
