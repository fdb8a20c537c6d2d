//! Deciding on a change: the verdict, proposals, sweeps, the brief and the projector's view.

mod brief;
mod comparing;
mod findings;
mod gains;
mod inquiry;
mod parts;
mod plan;
mod presentation;
mod proposals;
mod ranking;
mod runs;
mod sweep;
mod sweep_charts;

pub use brief::BriefDialog;
pub use comparing::{Comparing, Overlay, use_comparing};
pub use gains::Gains;
pub use inquiry::Inquiry;
pub use parts::{progress, tone};
pub use presentation::Presentation;
pub use proposals::Proposals;
pub use ranking::Ranking;
pub use sweep::SweepView;
