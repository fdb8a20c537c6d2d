//! Which entries a backfill pass tries, given the caps on how many.

use crate::scheduler::model::{Class, Model};
use crate::scheduler::state::State;

#[derive(Clone)]
pub struct Survey {
    /// How many more entries `bf_max_job_test` allows.
    pub tries_left: usize,
    /// Whether all of so many are tried, and all that cannot start get a reservation.
    pub is_plain: bool,
    tallies: Vec<u32>,
    raised: Vec<u32>,
}

impl Survey {
    pub fn new(model: &Model) -> Self {
        let is_plain =
            |it: &Class| it.always_reserves && !it.is_limited() && it.backfill_caps.is_empty();
        Self {
            tries_left: 0,
            is_plain: model.classes.iter().all(is_plain),
            tallies: vec![0; model.tallies],
            raised: Vec::new(),
        }
    }

    pub fn reset(&mut self, model: &Model) {
        self.tries_left = model.scenario.scheduling.bf_max_job_test as usize;
        self.raised.drain(..).for_each(|tally| self.tallies[tally as usize] = 0);
    }

    /// How many of so many entries of the class are tried. It counts those.
    #[inline(always)]
    pub fn admit(&mut self, model: &Model, state: &State, class: &Class, entries: usize) -> usize {
        let is_held = match model.scenario.scheduling.assoc_limit_stop {
            true => state.counters.is_throttled(class),
            false => state.counters.holds_before_trial(class),
        };
        let caps = &class.backfill_caps[..];
        let room = caps.iter().map(|cap| (cap.most - self.tallies[cap.tally as usize]) as usize);
        let tried = if is_held { 0 } else { room.fold(entries.min(self.tries_left), usize::min) };
        self.tries_left -= tried;
        for cap in caps {
            self.tallies[cap.tally as usize] += tried as u32;
            self.raised.push(cap.tally);
        }
        tried
    }

    pub fn note_start(&mut self, model: &Model, class: u32) {
        for cap in model.class(class).backfill_caps.iter().filter(|cap| !cap.counts_starts) {
            self.tallies[cap.tally as usize] -= 1;
        }
    }
}
