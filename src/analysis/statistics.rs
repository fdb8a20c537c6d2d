//! Means with Student's t intervals.

use std::f64::consts::FRAC_PI_2;

/// The chance that any of the intervals given together misses its true value.
const MISS_CHANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
    pub count: usize,
}

impl Estimate {
    /// `None` for fewer than two values, which say nothing about noise.
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len();
        let mean = mean(values);
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let standard_error = || (squares / (count - 1) as f64 / count as f64).sqrt();
        (count > 1).then(|| Self { mean, standard_error: standard_error(), count })
    }
}

/// Intervals that hold all at once, by Bonferroni's rule.
pub(super) struct Family {
    miss_chance_each: f64,
    /// By number of values, as they are needed.
    multipliers: Vec<(usize, f64)>,
}

impl Family {
    pub fn of(intervals: usize) -> Self {
        Self { miss_chance_each: MISS_CHANCE / intervals.max(1) as f64, multipliers: Vec::new() }
    }

    /// Half the width of the interval.
    pub fn margin(&mut self, estimate: Estimate) -> f64 {
        let known = self.multipliers.iter().find(|(count, _)| *count == estimate.count);
        let multiplier = known.map(|&(_, multiplier)| multiplier).unwrap_or_else(|| {
            let multiplier = t_multiplier(1.0 - self.miss_chance_each, estimate.count - 1);
            self.multipliers.push((estimate.count, multiplier));
            multiplier
        });
        multiplier * estimate.standard_error
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64
}

/// The t with `coverage` of the distribution between -t and t.
fn t_multiplier(coverage: f64, freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..50 {
        let angle = (low + high) / 2.0;
        if t_coverage(angle, freedom) < coverage { low = angle } else { high = angle }
    }
    (freedom as f64).sqrt() * libm::tan(high)
}

/// For whole degrees of freedom this is a finite series in the angle atan(t / sqrt(freedom)).
fn t_coverage(angle: f64, freedom: usize) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cosine } else { 1.0 });
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sine * sum) / FRAC_PI_2 } else { sine * sum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_matches_the_printed_tables() {
        for (coverage, freedom, t) in [
            (0.95, 1, 12.706),
            (0.95, 2, 4.303),
            (0.95, 3, 3.182),
            (0.99, 10, 3.169),
            (0.95, 31, 2.040),
            (0.999, 30, 3.646),
            (0.95, 1000, 1.962),
        ] {
            assert!((t_multiplier(coverage, freedom) - t).abs() < 5e-4, "{coverage} {freedom}");
        }
    }
}
