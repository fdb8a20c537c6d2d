//! A run's moments as the cluster's clock shows them.

use std::ops::Range;

use crate::scenario::{DAY, HOUR, MINUTE, Scenario, Time, WEEK};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const TIME_STEPS: [Time; 10] =
    [10 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 2 * DAY, WEEK, 2 * WEEK, 4 * WEEK, 13 * WEEK];
const PIXELS_PER_TIME_LABEL: f64 = 40.0;

/// How long after a Monday's midnight time 0 is. Generated demand starts on that midnight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock(Time);

/// A grid line, and the label of the stretch that it opens.
pub struct TimeTick {
    pub time: Time,
    pub label_time: Time,
    pub label: String,
}

impl Clock {
    /// 1970 began on a Thursday.
    pub fn at(epoch: i64) -> Self {
        Self((epoch % WEEK + 3 * DAY).rem_euclid(WEEK))
    }

    pub fn of(scenario: &Scenario) -> Self {
        scenario.trace.as_ref().map(|source| Self::at(source.start)).unwrap_or_default()
    }

    pub fn ticks(self, span: &Range<Time>, width: f64) -> Vec<TimeTick> {
        let length = span.end - span.start;
        let room = PIXELS_PER_TIME_LABEL * if span.end > WEEK { 1.5 } else { 1.0 };
        let least = (length as f64 * room / width.max(room)) as Time;
        let step = TIME_STEPS.into_iter().find(|step| *step >= least).unwrap_or(least);
        let first = span.start - (span.start + self.0 % DAY).rem_euclid(step);
        let times = std::iter::successors(Some(first), |time| Some(time + step));
        let tick = |time: Time| TimeTick {
            time: time.max(span.start),
            // A day's name belongs to the whole day, not to its midnight.
            label_time: if step >= DAY { time + DAY / 2 } else { time },
            label: match (time + self.0) % DAY {
                0 => self.day(time, span.end),
                _ => self.time_of_day(time),
            },
        };
        let ticks = times.take_while(|time| *time < span.end).map(tick);
        ticks.filter(|tick| tick.label_time >= span.start).collect()
    }

    /// "Wed 14:30" within a week, and "Day 24, 14:30" in a longer period.
    pub fn label(self, time: Time, horizon: Time) -> String {
        let comma = if horizon > WEEK { "," } else { "" };
        format!("{}{comma} {}", self.day(time, horizon), self.time_of_day(time))
    }

    fn day(self, time: Time, horizon: Time) -> String {
        let day = (time + self.0).div_euclid(DAY);
        if horizon > WEEK {
            format!("Day {}", day - self.0 / DAY + 1)
        } else {
            WEEKDAYS[day.rem_euclid(7) as usize].into()
        }
    }

    fn time_of_day(self, time: Time) -> String {
        let seconds = (time + self.0).rem_euclid(DAY);
        format!("{:02}:{:02}", seconds / HOUR, seconds % HOUR / MINUTE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_week_is_named_by_its_days() {
        let labels = Clock::default().ticks(&(0..WEEK), 700.0).into_iter().map(|tick| tick.label);
        assert_eq!(labels.collect::<Vec<_>>(), WEEKDAYS);
        assert_eq!(Clock::default().label(2 * DAY + 14 * HOUR + 30 * MINUTE, WEEK), "Wed 14:30");
    }

    #[test]
    fn a_trace_keeps_its_own_days_and_hours() {
        // Thursday 7 January 2027, 03:00.
        let clock = Clock::at(1_799_290_800);
        assert_eq!(clock.label(HOUR, WEEK), "Thu 04:00");
        assert_eq!(clock.label(22 * HOUR, 2 * WEEK), "Day 2, 01:00");
        let ticks = clock.ticks(&(0..WEEK), 700.0);
        let first = ticks[..2].iter().map(|tick| (tick.time, tick.label.as_str()));
        assert_eq!(first.collect::<Vec<_>>(), [(0, "Thu"), (21 * HOUR, "Fri")]);
    }
}
