//! The accounting database, as `sacctmgr` and `sshare` print it.

mod dump;
mod fields;
mod listing;
mod stated;
mod tree;

pub(super) use dump::{is_dump, read_dump};
pub(super) use fields::limit_name;
pub(super) use listing::{Listing, is_column, read_listing};
pub(super) use tree::Database;
