//! Pseudonyms that agree between a baseline and a proposal.

use std::sync::Arc;

use super::Study;
use crate::formats::pseudonyms::{self, Hide};

impl Study {
    /// It gives the same figures.
    pub fn with_pseudonyms(&self, hide: Hide) -> Self {
        let mut copy = self.clone();
        let mut sides = [&mut copy.baseline, &mut copy.proposal].map(Arc::make_mut);
        pseudonyms::apply_together(&mut sides, hide);
        copy
    }
}
