//! The jobs put to the scheduler, and the usage that came before them. No policy touches these.

mod generate;
mod history;
mod jitter;
mod jobs;
mod over_trace;
mod random;
mod submission;

pub use generate::{generate, same_demand};
pub use jitter::jitter;
pub use jobs::{
    Allocation, Array, Cpus, Gpus, Job, Outage, Outcome, Owner, PastUsage, Recorded, Request,
    Workload,
};
pub use over_trace::over_trace;
