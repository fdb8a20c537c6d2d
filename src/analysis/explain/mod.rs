//! Answers to "why?", read from the scheduler as a run is replayed. Nothing here is estimated.
//!
//! Each answer is `#[inline(never)]`: a browser compiles a function whole, when it is first called.

mod idle;
mod jobs;
mod moment;
mod playback;
mod ranking;
mod replay;
mod spells;
mod story;
mod timeline;
mod what_if;

pub use idle::idle_spells;
pub use jobs::{JobLabel, Price, TERM_NAMES};
pub use moment::{IdleNode, ListedJob, Moment, moment};
pub use playback::Playback;
pub use ranking::{Ranking, Standing, Step, ranking};
pub use replay::Replay;
pub use spells::{Spell, totals};
pub use story::{Passer, Passing, Story, story};
pub use timeline::{Block, NodeLanes, Timeline, past_timeline, timeline};
pub use what_if::{Probe, Recovery, Start, recovery, starts};
