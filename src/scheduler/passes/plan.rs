//! Backfill's plan: which whole nodes are reserved in each slice of time.

use super::node_set::{NodeSet, Words};
use crate::scenario::Time;
use crate::scheduler::state::NEVER;

#[derive(Clone)]
pub struct Plan<W> {
    /// When each slice begins, and the nodes reserved in it. The last one has no end.
    slices: Vec<(Time, NodeSet<W>)>,
    window_end: Time,
    version: u64,
}

impl<W: Words> Plan<W> {
    pub fn new(node_count: usize) -> Self {
        Self { slices: vec![(0, NodeSet::of(node_count, []))], window_end: 0, version: 0 }
    }

    pub fn reset(&mut self, now: Time, window_end: Time) {
        self.version += 1;
        self.slices.truncate(1);
        let (begin, reserved) = &mut self.slices[0];
        reserved.subtract(&reserved.clone());
        (*begin, self.window_end) = (now, window_end);
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn slice_count(&self) -> usize {
        self.slices.len()
    }

    pub fn window_end(&self) -> Time {
        self.window_end
    }

    #[inline]
    pub fn begin_of(&self, slice: usize) -> Time {
        self.slices.get(slice).map_or(NEVER, |(begin, _)| *begin)
    }

    pub fn slice_at(&self, time: Time) -> usize {
        self.slices.partition_point(|(begin, _)| *begin <= time).saturating_sub(1)
    }

    /// The next slice at whose beginning one of these nodes comes free; past the last if none does.
    pub fn next_release(&self, after: usize, nodes: &NodeSet<W>) -> usize {
        let pairs = self.slices[after..].array_windows();
        after
            + 1
            + pairs.take_while(|[(_, before), (_, later)]| !nodes.gains(before, later)).count()
    }

    /// The last such slice that begins before `time`, or the first of all.
    pub fn release_before(&self, time: Time, nodes: &NodeSet<W>) -> usize {
        let mut pairs = self.slices[..=self.slice_at(time - 1)].array_windows();
        pairs
            .rposition(|[(_, before), (_, later)]| nodes.gains(before, later))
            .map_or(0, |pair| pair + 1)
    }

    /// Those of `nodes` that no reservation touches up to and including `until`, provided that at
    /// least `count` are left.
    pub fn unreserved(&self, mut nodes: NodeSet<W>, until: Time, count: u32) -> Option<NodeSet<W>> {
        self.narrow(&mut nodes, 0, until, |nodes| nodes.has_at_least(count))?;
        Some(nodes)
    }

    /// Takes out the nodes that are reserved from a slice up to and including `until`. Returns the
    /// slice after those, or `None` as soon as too few are left.
    #[inline]
    pub fn narrow(
        &self,
        nodes: &mut NodeSet<W>,
        mut slice: usize,
        until: Time,
        enough: impl Fn(&NodeSet<W>) -> bool,
    ) -> Option<usize> {
        while let Some((begin, reserved)) = self.slices.get(slice)
            && *begin <= until
        {
            nodes.subtract(reserved);
            if !enough(nodes) {
                return None;
            }
            slice += 1;
        }
        Some(slice)
    }

    /// The first moment at which reservations leave too few of these nodes.
    pub fn runs_out_at(&self, mut nodes: NodeSet<W>, enough: impl Fn(&NodeSet<W>) -> bool) -> Time {
        let mut slices = self.slices.iter();
        let last = slices.find(|(_, reserved)| {
            nodes.subtract(reserved);
            !enough(&nodes)
        });
        last.map_or(NEVER, |(begin, _)| *begin)
    }

    /// `start` lies in `slice` or a later one.
    pub fn overlaps(&self, nodes: &NodeSet<W>, mut slice: usize, start: Time, end: Time) -> bool {
        while self.begin_of(slice + 1) <= start {
            slice += 1;
        }
        let mut during = self.slices[slice..].iter().take_while(|(begin, _)| *begin < end);
        during.any(|(_, reserved)| reserved.intersects(nodes))
    }

    pub fn reserve(&mut self, nodes: &NodeSet<W>, start: Time, end: Time) {
        self.version += 1;
        let first = self.split_at(start, 0);
        let last =
            if end > self.window_end { self.slices.len() } else { self.split_at(end, first) };
        self.slices[first..last].iter_mut().for_each(|(_, reserved)| reserved.add(nodes));
    }

    /// The slice that then begins at `time`, which lies in slice `from` or a later one.
    #[inline]
    fn split_at(&mut self, time: Time, from: usize) -> usize {
        let slice =
            from + self.slices[from + 1..].iter().take_while(|(begin, _)| *begin <= time).count();
        if self.slices[slice].0 >= time {
            return slice;
        }
        self.slices.insert(slice + 1, (time, self.slices[slice].1.clone()));
        slice + 1
    }
}
