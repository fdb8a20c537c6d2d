//! Where the axes' ticks fall and what they say.

use std::ops::Range;

use crate::scenario::{DAY, HOUR, MINUTE, Time, WEEK};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const TIME_STEPS: [Time; 10] =
    [10 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 2 * DAY, WEEK, 2 * WEEK, 4 * WEEK, 13 * WEEK];
const PIXELS_PER_TIME_LABEL: f64 = 40.0;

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

/// A grid line, and the label of the stretch that it opens.
pub struct TimeTick {
    pub time: Time,
    pub label_time: Time,
    pub label: String,
}

pub fn time_ticks(span: &Range<Time>, width: f64) -> Vec<TimeTick> {
    let length = span.end - span.start;
    let room = if span.end > WEEK { 1.5 * PIXELS_PER_TIME_LABEL } else { PIXELS_PER_TIME_LABEL };
    let least = (length as f64 * room / width.max(room)) as Time;
    let step = TIME_STEPS.into_iter().find(|step| *step >= least).unwrap_or(least);
    let first = span.start + (-span.start).rem_euclid(step);
    let times = std::iter::successors(Some(first), |time| Some(time + step));
    let tick = |time: Time| TimeTick {
        time,
        // A day's name belongs to the whole day, not to its midnight.
        label_time: if step >= DAY { time + DAY / 2 } else { time },
        label: if time % DAY == 0 { day_label(time, span.end) } else { clock_label(time) },
    };
    times.take_while(|time| *time < span.end).map(tick).collect()
}

/// "Wed 14:30" within a week, and "Day 24, 14:30" in a longer period.
pub fn moment_label(time: Time, horizon: Time) -> String {
    let comma = if horizon > WEEK { "," } else { "" };
    format!("{}{comma} {}", day_label(time, horizon), clock_label(time))
}

fn day_label(time: Time, horizon: Time) -> String {
    let day = time.div_euclid(DAY);
    if horizon > WEEK {
        format!("Day {}", day + 1)
    } else {
        WEEKDAYS[day.rem_euclid(7) as usize].into()
    }
}

fn clock_label(time: Time) -> String {
    format!("{:02}:{:02}", time.rem_euclid(DAY) / HOUR, time.rem_euclid(HOUR) / MINUTE)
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

    #[test]
    fn a_week_is_named_by_its_days() {
        let labels = time_ticks(&(0..WEEK), 700.0).into_iter().map(|tick| tick.label);
        assert_eq!(labels.collect::<Vec<_>>(), WEEKDAYS);
        assert_eq!(moment_label(2 * DAY + 14 * HOUR + 30 * MINUTE, WEEK), "Wed 14:30");
    }
}
