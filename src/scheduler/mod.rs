//! Slurm's behaviour: fairshare, usage, priority, limits, placement, backfill and preemption.

mod attempt;
mod reason;
mod resources;

pub use attempt::{Attempt, Ending, Part};
pub use reason::Reason;
pub use resources::Resources;
