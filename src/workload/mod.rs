//! The jobs put to the scheduler, and the usage that came before them. No policy touches these.

mod jobs;

pub use jobs::{
    Array, Cpus, Gpus, Job, Outage, Outcome, Owner, PastUsage, Recorded, Request, Workload,
};
