//! Wall-clock moments, as seconds since 1970-01-01T00:00:00 with no zone.

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use serde::{Deserialize, Serialize};

use super::error::quoted;
use crate::scenario::{DAY, HOUR, MINUTE};

/// How to read 01/02/2027.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Reads `YYYY-MM-DDTHH:MM:SS`, or any other spelling that leaves no doubt.
pub fn parse(text: &str) -> Result<i64, String> {
    read(text.trim(), None)
        .ok_or_else(|| format!("{} is not a time such as 2027-01-04T09:30:00", quoted(text)))
}

/// As Slurm prints it; `Unknown` for a moment beyond the calendar.
pub fn format(moment: i64) -> String {
    match EPOCH.checked_add(SignedDuration::from_secs(moment)) {
        Ok(at) => format!(
            "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}",
            at.year(),
            at.month(),
            at.day(),
            at.hour(),
            at.minute(),
            at.second()
        ),
        Err(_) => "Unknown".to_owned(),
    }
}

/// A date and time as people and spreadsheets write them. One with an offset is taken to UTC.
pub(super) fn read(text: &str, order: Option<DateOrder>) -> Option<i64> {
    if let Some(moment) = read_slurm(text.as_bytes()) {
        return Some(moment);
    }
    if let Some(moment) = read_compact(text) {
        return Some(moment);
    }
    let text = text.to_ascii_lowercase();
    let Some(colon) = text.find(':') else { return read_date(&text, order) };
    let date = text[..colon].trim_end_matches(|last: char| last.is_ascii_digit());
    let (clock, rest) = read_clock(&text[date.len()..])?;
    // `date` prints the year after the clock.
    Some(read_date(&format!("{} {rest}", date.trim_end_matches('t')), order)? + clock)
}

/// The order in which alone this is a date, if there is just one.
pub(super) fn order_shown_by(text: &str) -> Option<DateOrder> {
    match (read(text, Some(DateOrder::DayFirst)), read(text, Some(DateOrder::MonthFirst))) {
        (Some(_), None) => Some(DateOrder::DayFirst),
        (None, Some(_)) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

fn midnight(year: i64, month: i64, day: i64) -> Option<i64> {
    let date =
        civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?);
    Some(date.ok()?.duration_since(EPOCH.date()).as_secs())
}

/// A trace has millions of these, so they skip the general reader.
fn read_slurm(text: &[u8]) -> Option<i64> {
    let [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', _, _, b':', _, _, b':', _, _] = text
    else {
        return None;
    };
    let number = |from: usize, to: usize| {
        text[from..to].iter().try_fold(0, |sum, digit| {
            digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0'))
        })
    };
    let clock = clock(number(11, 13)?, number(14, 16)?, number(17, 19)?)?;
    Some(midnight(number(0, 4)?, number(5, 7)?, number(8, 10)?)? + clock)
}

/// `202701040930`, with seconds or a `T` or neither. Seconds or milliseconds since 1970 have other lengths.
fn read_compact(text: &str) -> Option<i64> {
    let (date, rest) = text.split_at_checked(8).filter(|(date, _)| date.starts_with("20"))?;
    let clock = rest.strip_prefix('T').unwrap_or(rest);
    let (hour, rest) = clock.split_at_checked(2)?;
    let (minute, second) = rest.split_at_checked(2)?;
    let second = if second.is_empty() { "00" } else { second };
    let (year, month, day) = (date.get(..4)?, date.get(4..6)?, date.get(6..)?);
    read_slurm(format!("{year}-{month}-{day}T{hour}:{minute}:{second}").as_bytes())
}

fn clock(hour: i64, minute: i64, second: i64) -> Option<i64> {
    (hour < 24 && minute < 60 && second <= 60).then(|| hour * HOUR + minute * MINUTE + second)
}

/// Seconds into the day, and what follows the clock and its zone.
fn read_clock(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start_matches(|first: char| first.is_ascii_digit() || first == ':');
    let fields = text[..text.len() - rest.len()].split(':').map(|field| field.parse::<u8>().ok());
    let (mut hour, minute, second) = match fields.collect::<Option<Vec<u8>>>()?[..] {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let mut rest = rest.trim_start_matches(|first: char| "0123456789.,".contains(first)).trim();
    for (half, hours) in [("am", 0), ("pm", 12)] {
        if let Some(after) = rest.strip_prefix(half) {
            (hour, rest) = (hour % 12 + hours, after.trim());
        }
    }
    let seconds = clock(hour.into(), minute.into(), second.into())?;
    let rest = rest.trim_start_matches("utc").trim_start_matches("gmt").trim_start_matches('z');
    let Some(offset) = rest.strip_prefix(['+', '-']) else { return Some((seconds, rest)) };
    let digits = offset.replace(':', "");
    let offset = i64::from(digits.parse::<u16>().ok()?) * if digits.len() <= 2 { 100 } else { 1 };
    let offset = Some(offset / 100 * HOUR + offset % 100 * MINUTE).filter(|&by| by < DAY)?;
    Some((if rest.starts_with('+') { seconds - offset } else { seconds + offset }, ""))
}

fn read_date(text: &str, order: Option<DateOrder>) -> Option<i64> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    let (mut numbers, mut named_month) = (Vec::new(), None);
    for word in text.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()) {
        if let Some(month) = MONTHS.iter().position(|month| word.starts_with(month)) {
            named_month = Some(month as i64 + 1);
        } else if !WEEKDAYS.iter().any(|day| word.starts_with(day)) {
            numbers.push(i64::from(word.parse::<u16>().ok()?));
        }
    }
    let century =
        |year: i64| year + [2000, 1900, 0][usize::from(year > 69) + usize::from(year > 99)];
    let dotted = text.contains('.').then_some(DateOrder::DayFirst);
    match (&numbers[..], named_month) {
        (&[year @ 1000..=9999, day], Some(month)) => midnight(year, month, day),
        (&[day, year], Some(month)) => midnight(century(year), month, day),
        (&[year @ 1000..=9999, month, day], None) => midnight(year, month, day),
        (&[first, second, year], None) => match order.or(dotted) {
            Some(DateOrder::DayFirst) => midnight(century(year), second, first),
            Some(DateOrder::MonthFirst) => midnight(century(year), first, second),
            None if first == second || first.max(second) > 12 => {
                midnight(century(year), first.min(second), first.max(second))
            }
            None => None,
        },
        _ => None,
    }
}
