//! Slurm's files, job traces, scenario files and links, in and out.
//!
//! [`import`] takes any mix of them. Nothing here touches a disk or a network.

mod accounting;
mod assemble;
pub(crate) mod checksum;
pub mod commands;
mod conf;
mod error;
mod export;
pub mod forms;
pub mod host_list;
mod import;
mod joined;
mod kind;
pub mod link;
mod not_modelled;
mod notes;
mod numbers;
pub mod pseudonyms;
pub mod scenario_file;
pub mod slurm_tables;
mod stand_ins;
mod table;
pub mod time_stamp;
mod trace;
pub mod tres_list;
mod values;

pub use assemble::Counts;
pub use conf::includes;
pub use error::{Error, Need, Result};
pub use export::{Export, export};
pub use import::{Choices, File, Imported, import, read_document, read_scenario, saved_columns};
pub use kind::{HEAD_BYTES, column_names, is_trace};
pub use not_modelled::{Feature, NOT_MODELLED};
pub use notes::Notes;
pub use trace::{Columns, DATE_ORDER, FIELDS, Placement, Trace, TraceReader, Week, whole_period};

use crate::scenario::{MAX_ASSOCIATIONS, MAX_DAYS, MAX_JOBS, MAX_NODES, MAX_PARTITIONS};

/// For any file but a trace, which is read in chunks and may be of any size.
pub const MAX_FILE_BYTES: usize = 64 << 20;

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
