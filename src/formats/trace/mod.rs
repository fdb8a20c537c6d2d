//! Job traces: `sacct` in its forms, SWF, and plain tables of jobs.

mod attach;
mod columns;
mod habits;
mod infer;
mod json;
mod reader;
mod records;
mod rename;
mod request;
mod row;
mod shape;
mod store;
mod submit_line;
mod swf;
mod window;

pub(super) use attach::attach;
pub use attach::{Placement, whole_period};
pub(super) use columns::is_column;
pub use columns::{Columns, DATE_ORDER, FIELDS};
pub(super) use infer::infer_cluster;
pub use reader::TraceReader;
pub use store::{Trace, Week};
pub(super) use swf::is_swf;
pub(super) use window::missing;
