//! From a run to series, figures, comparisons and the words for them.

mod bands;
mod caps;
mod ceilings;
mod curves;
mod differences;
mod effects;
mod entitlement;
pub mod explain;
mod figures;
mod ledger;
mod machine;
mod measure;
mod metric;
mod moot;
mod sentence;
mod statistics;
mod tree;
mod verdict;
mod waits;
pub mod words;

pub use bands::{AccountBands, Band, Bands, bands};
pub use curves::{AccountCurves, Curves, IdleCauses, TypeCurves, View, curves};
pub use differences::{Difference, differences};
pub use effects::{Effect, Pair, chosen_effects, effects};
pub use figures::{
    AccountFigures, Backlog, Figures, ImpossibleJobs, RecordedFigures, SizeFigures, TypeFigures,
};
pub use ledger::Ledger;
pub use metric::{Metric, Subject};
pub use moot::{moot_changes, overridden_defaults};
pub use verdict::{Finding, GUESSED_CLUSTER, Verdict, verdict};
pub use waits::{JobCounts, WAIT_BANDS, Waits};
pub use words::{Headline, Unit};
