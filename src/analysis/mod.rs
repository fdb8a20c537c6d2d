//! From a run to series, figures, comparisons and the words for them.

mod curves;
mod figures;
mod waits;
pub mod words;

pub use curves::{AccountCurves, Curves, IdleCauses, TypeCurves, View};
pub use figures::{
    AccountFigures, Backlog, Figures, ImpossibleJobs, JobCounts, RecordedFigures, SizeFigures,
    TypeFigures,
};
pub use waits::{WAIT_BANDS, Waits};
pub use words::{Headline, Unit};
