//! What the simulation found: a sentence and four figures, the charts, and their legend.

mod charts;
mod figure;
mod legend;
mod summary;

pub use charts::Charts;
pub use figure::Figure;
pub use legend::Legend;
pub use summary::Summary;
