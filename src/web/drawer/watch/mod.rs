//! The views that replay the run: the machine, the timeline, the account tree and the what-ifs.

mod asking;
mod machine;
mod parts;
mod queue;
mod story;
mod timeline;
mod transport;
mod tree;
mod waits;
mod what_if;

pub use machine::Machine;
pub use timeline::Jobs;
pub use tree::Tree;
pub use waits::Waits;
pub use what_if::{Stop, Submit};
