//! A list that shifts its shorter side, as a deque does, and yet is always one slice.

use std::ops::{Deref, DerefMut, Range};

#[derive(Clone)]
pub struct Strip<T> {
    items: Vec<T>,
    /// Those before it are spare.
    first: usize,
}

impl<T> Default for Strip<T> {
    fn default() -> Self {
        Self { items: Vec::new(), first: 0 }
    }
}

impl<T: Copy> Strip<T> {
    pub fn insert(&mut self, at: usize, item: T) {
        if self.first > 0 && at < self.len() / 2 {
            self.items.copy_within(self.first..self.first + at, self.first - 1);
            self.first -= 1;
            self[at] = item;
        } else {
            self.items.insert(self.first + at, item);
        }
    }

    pub fn insert_all(&mut self, at: usize, mut items: impl ExactSizeIterator<Item = T>) {
        let place = self.first + at;
        match items.len() {
            1 => self.insert(at, items.next().expect("there is one")),
            _ => drop(self.items.splice(place..place, items)),
        }
    }

    pub fn remove(&mut self, at: usize) -> T {
        let item = self[at];
        self.remove_all(at..at + 1);
        item
    }

    pub fn remove_all(&mut self, range: Range<usize>) {
        let first = self.first;
        if range.start < self.len() - range.end {
            self.items.copy_within(first..first + range.start, first + range.len());
            self.first += range.len();
        } else {
            self.items.drain(first + range.start..first + range.end);
        }
        // Otherwise a list that is fed at one end and drained at the other would grow for ever.
        if self.first >= self.len() {
            self.items.drain(..std::mem::take(&mut self.first));
        }
    }
}

impl<T> Deref for Strip<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[self.first..]
    }
}

impl<T> DerefMut for Strip<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.first..]
    }
}
