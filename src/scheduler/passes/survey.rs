//! Which entries a backfill pass tries, given the caps on how many.

use crate::scheduler::Mode;
use crate::scheduler::model::Model;
use crate::scheduler::state::State;

#[derive(Clone)]
pub struct Survey {
    /// Positions in the queue.
    pub to_try: Vec<u32>,
    /// Whether a cap left out any entry. A start can then bring new ones in.
    pub was_capped: bool,
    /// Whether only their number can keep entries from being tried.
    is_plain: bool,
    tallies: Vec<u32>,
    /// Each tally that was raised, and for which of `to_try`.
    raised: Vec<(usize, u32)>,
}

impl Survey {
    pub fn new(model: &Model) -> Self {
        Self {
            to_try: Vec::new(),
            was_capped: false,
            is_plain: model
                .classes
                .iter()
                .all(|class| class.backfill_caps.is_empty() && class.gates.before_trial.is_empty()),
            tallies: vec![0; model.tallies],
            raised: Vec::new(),
        }
    }

    /// Keeps the first `kept` entries and looks afresh at the queue from `position` on.
    pub fn renew(&mut self, model: &Model, state: &State, kept: usize, position: usize) {
        self.to_try.truncate(kept);
        self.was_capped = false;
        while let Some((_, tally)) = self.raised.pop_if(|(index, _)| *index >= kept) {
            self.tallies[tally as usize] -= 1;
        }
        let settings = &model.scenario.scheduling;
        let (entries, most) = (state.queue.entries(), settings.bf_max_job_test as usize);
        if self.is_plain && state.mode != Mode::NoShortcuts {
            let end = entries.len().min(position + most - kept);
            self.to_try.extend(position as u32..end as u32);
            self.was_capped = end < entries.len();
            return;
        }
        // Neighbours are often alike, and then a limit holds all or none of them.
        let mut last = (u32::MAX, false);
        for (entry, position) in entries[position..].iter().zip(position as u32..) {
            if self.to_try.len() >= most {
                self.was_capped = true;
                break;
            }
            let class = model.class(entry.class);
            if last.0 != entry.class {
                let held = match settings.assoc_limit_stop {
                    true => state.counters.is_throttled(class),
                    false => state.is_held_before_trial(class),
                };
                last = (entry.class, held);
            }
            let caps = &class.backfill_caps;
            if last.1 {
                continue;
            }
            if caps.iter().any(|cap| self.tallies[cap.tally as usize] >= cap.most) {
                self.was_capped = true;
                continue;
            }
            for cap in caps {
                self.tallies[cap.tally as usize] += 1;
                self.raised.push((self.to_try.len(), cap.tally));
            }
            self.to_try.push(position);
        }
    }

    pub fn note_start(&mut self, model: &Model, index: usize, class: u32) {
        for cap in model.class(class).backfill_caps.iter().filter(|cap| !cap.counts_starts) {
            self.tallies[cap.tally as usize] -= 1;
            self.raised.retain(|&raised| raised != (index, cap.tally));
        }
    }
}
