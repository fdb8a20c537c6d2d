//! Sets of nodes as bits. Up to 256 nodes a set fits in registers, which is most of backfill's speed.

use std::hash::Hash;

pub trait Words: Clone + Eq + Hash + AsRef<[u64]> + AsMut<[u64]> {
    fn zeroed(nodes: usize) -> Self;

    fn word_of(node: u32) -> usize {
        node as usize / 64
    }
}

impl<const WORDS: usize> Words for [u64; WORDS] {
    fn zeroed(_: usize) -> Self {
        [0; WORDS]
    }

    /// The remainder changes nothing, but it spares a bounds check and keeps one word in a register.
    fn word_of(node: u32) -> usize {
        node as usize / 64 % WORDS
    }
}

impl Words for Vec<u64> {
    fn zeroed(nodes: usize) -> Self {
        vec![0; nodes.div_ceil(64)]
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NodeSet<W>(W);

impl<W: Words> NodeSet<W> {
    #[inline]
    pub fn of(node_count: usize, nodes: impl IntoIterator<Item = u32>) -> Self {
        let mut set = Self(W::zeroed(node_count));
        nodes.into_iter().for_each(|node| set.insert(node));
        set
    }

    fn words(&self) -> &[u64] {
        self.0.as_ref()
    }

    pub fn insert(&mut self, node: u32) {
        self.insert_if(node, true);
    }

    /// Without a branch, which would be hard to predict.
    pub fn insert_if(&mut self, node: u32, wanted: bool) {
        self.0.as_mut()[W::word_of(node)] |= u64::from(wanted) << (node % 64);
    }

    pub fn remove(&mut self, node: u32) {
        self.0.as_mut()[W::word_of(node)] &= !(1 << (node % 64));
    }

    pub fn contains(&self, node: u32) -> bool {
        self.words()[W::word_of(node)] >> (node % 64) & 1 == 1
    }

    pub fn len(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    pub fn has_at_least(&self, count: u32) -> bool {
        self.len() >= count
    }

    /// How many are in both.
    pub fn shared_with(&self, other: &Self) -> u32 {
        self.words().iter().zip(other.words()).map(|(own, other)| (own & other).count_ones()).sum()
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).any(|(own, other)| own & other != 0)
    }

    /// Whether it has a node that is in `before` and not in `after`.
    pub fn gains(&self, before: &Self, after: &Self) -> bool {
        let words = self.words().iter().zip(before.words()).zip(after.words());
        words.into_iter().any(|((own, before), after)| own & before & !after != 0)
    }

    fn combine(&mut self, other: &Self, with: impl Fn(u64, u64) -> u64) {
        for (own, other) in self.0.as_mut().iter_mut().zip(other.words()) {
            *own = with(*own, *other);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, |own, other| own | other);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |own, other| own & !other);
    }

    pub fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.combine(other, |own, other| own & other);
        both
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let (words, mut index, mut rest) = (self.words(), 0, self.words()[0]);
        std::iter::from_fn(move || {
            while rest == 0 {
                index += 1;
                rest = *words.get(index)?;
            }
            let node = index as u32 * 64 + rest.trailing_zeros();
            rest &= rest - 1;
            Some(node)
        })
    }
}
