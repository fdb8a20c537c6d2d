//! Turns a scenario and its jobs into a [`Run`].

mod run;

pub use run::{Idle, Run, Sample};
