//! Keeps what was used last, up to a total weight.

use std::collections::VecDeque;

pub(crate) struct Cache<K, V> {
    /// The most recently used is last.
    entries: VecDeque<(K, V, usize)>,
    weight_max: usize,
}

impl<K, V: Clone> Cache<K, V> {
    pub fn new(weight_max: usize) -> Self {
        Self { entries: VecDeque::new(), weight_max }
    }

    pub fn find(&mut self, matches: impl Fn(&K) -> bool) -> Option<V> {
        let index = self.entries.iter().rposition(|(key, ..)| matches(key))?;
        let entry = self.entries.remove(index)?;
        let value = entry.1.clone();
        self.entries.push_back(entry);
        Some(value)
    }

    /// The newest entry stays whatever it weighs.
    pub fn insert(&mut self, key: K, value: V, weight: usize) {
        while self.entries.iter().map(|entry| entry.2).sum::<usize>() + weight > self.weight_max
            && self.entries.pop_front().is_some()
        {}
        self.entries.push_back((key, value, weight));
    }
}
