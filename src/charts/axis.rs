//! Where the value axis's ticks fall and what they say.

/// The first round number at or above `highest`, and at least 1.
pub fn round_top(highest: f32) -> f32 {
    let highest = highest.clamp(1.0, 1e30);
    let step = round_step(highest / 6.0);
    ((f64::from(highest) / step - 1e-6).ceil() * step) as f32
}

/// The first of 0.1, 0.2, 0.5, 1, 2, 5 and so on that is at least `least`.
fn round_step(least: f32) -> f64 {
    let decades = std::iter::successors(Some(0.1), |decade| Some(decade * 10.0));
    let mut steps = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
    steps.find(|step| *step as f32 >= least || least.is_nan()).unwrap_or(1.0)
}

/// At most `most` steps from zero up to `top`.
pub fn value_ticks(top: f32, most: u32) -> Vec<(f32, String)> {
    let step = round_step(top / most.max(1) as f32);
    if step > f64::from(top) * 1.001 {
        // A low chart has room for its top alone.
        let label = if top >= 1000.0 { format!("{}k", top / 1000.0) } else { top.to_string() };
        return vec![(0.0, "0".into()), (top, label)];
    }
    let count = (f64::from(top) / step + 1e-6) as u32;
    let label = |value: f64| match value {
        0.0 => "0".into(),
        _ if step >= 1000.0 => format!("{:.0}k", value / 1000.0),
        _ if step >= 1.0 => format!("{value:.0}"),
        _ => format!("{value:.1}"),
    };
    let values = (0..=count).map(|index| f64::from(index) * step);
    values.map(|value| (value as f32, label(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tops_are_round() {
        for (highest, top) in [(0.0, 1.0), (1.0, 1.0), (192.0, 200.0), (201.0, 250.0)] {
            assert_eq!(round_top(highest), top);
        }
    }
}
