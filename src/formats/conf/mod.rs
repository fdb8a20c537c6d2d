//! `slurm.conf`, and what `scontrol show` prints of the same things.

mod entries;
mod nodes;
mod partitions;
mod settings;
mod syntax;

pub(super) use entries::{Conf, has_settings};
pub(super) use nodes::read_nodes;
pub(super) use partitions::read_partitions;
pub(super) use settings::{SCHEDULER_NUMBERS, Selection, drop_untracked, read_settings};
pub use syntax::includes;
pub(super) use syntax::is_shown;
