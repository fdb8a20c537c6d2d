//! Random streams that are the same on every platform and depend only on their keys.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// Keeps streams that have the same keys apart.
#[derive(Clone, Copy)]
pub enum Purpose {
    Week,
    Rush,
    History,
    Jitter,
    TraceCopy,
}

#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub fn new(seed: u32, purpose: Purpose) -> Self {
        Self(0).with(seed).with(purpose as u32)
    }

    /// One step of SplitMix64, so that neighbouring keys give unrelated streams.
    pub fn with(self, part: impl Into<i64>) -> Self {
        let mut mixed = (self.0 ^ part.into() as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 31))
    }

    pub fn stream(self) -> Stream {
        Stream(Pcg32::new(self.0, self.0.rotate_left(32)))
    }
}

pub struct Stream(Pcg32);

impl Stream {
    /// Strictly between 0 and 1.
    pub fn unit(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 4_294_967_296.0
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// From 0 up to, but not including, `end`.
    pub fn below(&mut self, end: i64) -> i64 {
        (self.unit() * end as f64) as i64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }
}

/// Picks positions in proportion to their weights.
pub struct Weighted {
    running_totals: Vec<f64>,
}

impl Weighted {
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let totals = weights.into_iter().scan(0.0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        Self { running_totals: totals.collect() }
    }

    pub fn pick(&self, stream: &mut Stream) -> usize {
        let point = stream.unit() * self.running_totals.last().unwrap_or(&0.0);
        self.running_totals.partition_point(|total| *total < point)
    }
}
