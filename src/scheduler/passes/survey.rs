//! Which entries a backfill pass tries, given the caps on how many.

use crate::scheduler::model::Model;
use crate::scheduler::state::{Entry, State};

#[derive(Clone)]
pub struct Survey {
    /// How many more entries `bf_max_job_test` allows.
    pub tries_left: usize,
    tallies: Vec<u32>,
    raised: Vec<u32>,
}

impl Survey {
    pub fn new(model: &Model) -> Self {
        Self { tries_left: 0, tallies: vec![0; model.tallies], raised: Vec::new() }
    }

    pub fn reset(&mut self, model: &Model) {
        self.tries_left = model.scenario.scheduling.bf_max_job_test as usize;
        self.raised.drain(..).for_each(|tally| self.tallies[tally as usize] = 0);
    }

    /// Whether the entry is tried, in which case it is counted.
    #[inline(always)]
    pub fn admits(&mut self, model: &Model, state: &State, entry: &Entry) -> bool {
        let class = model.class(entry.class);
        let caps = &class.backfill_caps[..];
        let is_held = || match model.scenario.scheduling.assoc_limit_stop {
            true => state.counters.is_throttled(class),
            false => state.is_held_before_trial(class),
        };
        if self.tries_left == 0
            || caps.iter().any(|cap| self.tallies[cap.tally as usize] >= cap.most)
            || entry.is_limited && is_held()
        {
            return false;
        }
        self.tries_left -= 1;
        for cap in caps {
            let tally = &mut self.tallies[cap.tally as usize];
            if *tally == 0 {
                self.raised.push(cap.tally);
            }
            *tally += 1;
        }
        true
    }

    pub fn note_start(&mut self, model: &Model, class: u32) {
        for cap in model.class(class).backfill_caps.iter().filter(|cap| !cap.counts_starts) {
            self.tallies[cap.tally as usize] -= 1;
        }
    }
}
