//! The eligible jobs, in the order in which the schedulers take them.

use std::cmp::Reverse;

use super::Strip;
use crate::scenario::Time;
use crate::scheduler::model::Model;

/// A job has one for each partition that it could start in.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub tier: u32,
    pub priority: u32,
    pub sequence: u32,
    pub job: u32,
    pub class: u32,
    pub shape: u32,
    pub time_limit_seconds: u32,
    /// Whether any limit could hold it.
    pub is_limited: bool,
}

impl Entry {
    pub fn time_limit(&self) -> Time {
        self.time_limit_seconds.into()
    }

    fn rank(&self) -> u64 {
        u64::from(self.tier) << 32 | u64::from(self.priority)
    }

    fn order(&self) -> (Reverse<u64>, u64) {
        (Reverse(self.rank()), u64::from(self.sequence) << 32 | u64::from(self.class))
    }
}

#[derive(Clone)]
pub struct Queue {
    entries: Strip<Entry>,
    in_order: bool,
    job_count: usize,
    version: u64,
    entries_of_class: Vec<u32>,
    /// For each shape, those of its classes that have an entry.
    classes_waiting: Vec<Vec<u32>>,
    shapes_waiting: Vec<u32>,
}

impl Queue {
    pub fn new(model: &Model) -> Self {
        Self {
            entries: Strip::default(),
            in_order: true,
            job_count: 0,
            version: 0,
            entries_of_class: vec![0; model.classes.len()],
            classes_waiting: vec![Vec::new(); model.shapes.len()],
            shapes_waiting: Vec::new(),
        }
    }

    pub fn make_room_for(&mut self, model: &Model) {
        self.entries_of_class.resize(model.classes.len(), 0);
        self.classes_waiting.resize(model.shapes.len(), Vec::new());
    }

    /// In order only after [`Queue::put_in_order`].
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// For repricing.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.in_order = false;
        self.entries.iter_mut()
    }

    pub fn shapes_waiting(&self) -> &[u32] {
        &self.shapes_waiting
    }

    pub fn classes_waiting(&self, shape: u32) -> &[u32] {
        &self.classes_waiting[shape as usize]
    }

    pub fn job_count(&self) -> usize {
        self.job_count
    }

    /// Grows whenever a job comes or goes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Once all its entries are in.
    pub fn count_job(&mut self) {
        self.job_count += 1;
        self.version += 1;
    }

    pub fn insert(&mut self, model: &Model, entry: Entry) {
        self.in_order &= !model.preemption.reorders_queue();
        let at = match self.in_order {
            true => self.entries.partition_point(|other| other.order() < entry.order()),
            false => self.entries.len(),
        };
        self.entries.insert(at, entry);
        self.entries_of_class[entry.class as usize] += 1;
        if self.entries_of_class[entry.class as usize] == 1 {
            let classes = &mut self.classes_waiting[entry.shape as usize];
            if classes.is_empty() {
                self.shapes_waiting.push(entry.shape);
            }
            classes.push(entry.class);
        }
    }

    pub fn position_of(&self, job: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.job == job)
    }

    /// Removes every entry of the job at `position`, and returns where the entry after it now is.
    pub fn remove_job(&mut self, model: &Model, mut position: usize) -> usize {
        let job = self.remove(position).job;
        self.job_count -= 1;
        self.version += 1;
        if model.classes_of(job).is_ok_and(|classes| classes.len() > 1) {
            while let Some(other) = self.position_of(job) {
                self.remove(other);
                position -= usize::from(other < position);
            }
        }
        // The entry that left may be what drew a preemptor forward.
        self.in_order &= !model.preemption.reorders_queue();
        position
    }

    fn remove(&mut self, position: usize) -> Entry {
        let entry = self.entries.remove(position);
        self.entries_of_class[entry.class as usize] -= 1;
        if self.entries_of_class[entry.class as usize] == 0 {
            let classes = &mut self.classes_waiting[entry.shape as usize];
            take_out(classes, entry.class);
            if classes.is_empty() {
                take_out(&mut self.shapes_waiting, entry.shape);
            }
        }
        entry
    }

    pub fn put_in_order(&mut self, model: &Model) {
        if !self.in_order {
            sort_nearly_sorted(&mut self.entries);
            if model.preemption.reorders_queue() {
                self.move_preemptors_forward(model);
            }
            self.in_order = true;
        }
    }

    /// A job goes ahead of any that it could preempt, and otherwise keeps its place.
    fn move_preemptors_forward(&mut self, model: &Model) {
        let parties = &model.preemption.parties;
        let party_of = |entry: &Entry| model.class(entry.class).qos as usize;
        let mut first = vec![usize::MAX; parties.len()];
        for (position, entry) in self.entries.iter().enumerate().rev() {
            first[party_of(entry)] = position;
        }
        // For each party: the last place that it may have, and how long a chain of victims it heads.
        let mut claims = vec![(usize::MAX, 0); parties.len()];
        let waiting: Vec<usize> =
            (0..parties.len()).filter(|&party| first[party] < usize::MAX).collect();
        for _ in 1..waiting.len() {
            for &party in &waiting {
                for &victim in waiting.iter().filter(|&&victim| parties[party].preempts[victim]) {
                    let ((place, height), (own_place, own_height)) =
                        (claims[victim], claims[party]);
                    claims[party] =
                        (own_place.min(place).min(first[victim]), own_height.max(height + 1));
                }
            }
        }
        let mut position = 0;
        self.entries.sort_by_cached_key(|entry| {
            let (place, height) = claims[party_of(entry)];
            position += 1;
            (place.min(position - 1), Reverse(height))
        });
    }
}

/// For a list in no particular order.
fn take_out(list: &mut Vec<u32>, item: u32) {
    list.swap_remove(list.iter().rposition(|&other| other == item).expect("it was put in"));
}

/// A tick seldom moves an entry far, so insertion beats the general sort. It gives way where not.
fn sort_nearly_sorted(entries: &mut [Entry]) {
    let mut moves = 0;
    for position in 1..entries.len() {
        let (before, entry) = (&entries[position - 1], &entries[position]);
        if before.rank() > entry.rank() || before.order() < entry.order() {
            continue;
        }
        let (entry, mut at) = (entries[position], position);
        while at > 0 && entry.order() < entries[at - 1].order() {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = entry;
        moves += position - at;
        if moves > 8 * entries.len() {
            return entries.sort_by_key(Entry::order);
        }
    }
}
