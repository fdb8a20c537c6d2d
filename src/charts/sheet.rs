//! The numbers behind a chart, as a table and as CSV.

use std::ops::Range;

use super::{Chart, Form};
use crate::scenario::{HOUR, Time};

/// The headings, and then the rows.
pub type Sheet = Vec<Vec<String>>;

impl Chart {
    /// For values at evenly spaced moments, both ends included.
    pub fn sheet(&self, horizon: Time) -> Sheet {
        self.rows(horizon, &(Time::MIN..Time::MAX), 1)
    }

    /// For a run's curves, whose values are means over equal stretches: a row for each stretch
    /// that reaches into `span`, at its beginning.
    pub fn sheet_of_means(&self, span: &Range<Time>) -> Sheet {
        self.rows(self.span.end, span, 0)
    }

    /// The finest series sets the rows. `closing` is how many of its points open no stretch.
    fn rows(&self, horizon: Time, span: &Range<Time>, closing: usize) -> Sheet {
        let mut columns = Vec::new();
        for series in &self.series {
            let name = &series.name;
            match &series.form {
                Form::Band { low } => columns.extend([
                    (format!("{name}, low"), low),
                    (format!("{name}, high"), &series.values),
                ]),
                Form::Baseline => columns.push((format!("{name} (dashed)"), &series.values)),
                Form::Line | Form::Stacked => columns.push((name.clone(), &series.values)),
            }
        }
        let points = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        let mut headings = vec!["Time".to_owned(), "Hours from the start".into()];
        headings.extend(columns.iter().map(|(name, _)| name.clone()));
        let stretches = points.saturating_sub(closing).max(1) as Time;
        let time = |point: usize| {
            self.span.start + (self.span.end - self.span.start) * point as Time / stretches
        };
        let row = |point: usize| {
            let time = time(point);
            let mut row = vec![self.clock.label(time, horizon), decimal(time as f64 / HOUR as f64)];
            let value = |values: &[f32]| {
                Some(decimal((*values.get(point * values.len() / points)?).into()))
            };
            row.extend(columns.iter().map(|(_, values)| value(values).unwrap_or_default()));
            row
        };
        let shown = (0..points).filter(|&it| time(it) < span.end && time(it + 1) > span.start);
        [headings].into_iter().chain(shown.map(row)).collect()
    }
}

/// To three places, with no trailing zeros and nothing that a spreadsheet would not read.
pub fn decimal(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

pub fn csv(sheet: &Sheet) -> String {
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| csv_text(cell)).collect::<Vec<_>>().join(",") + "\r\n"
    };
    sheet.iter().map(line).collect()
}

/// A spreadsheet would run a name that starts like a formula.
pub fn csv_text(text: &str) -> String {
    let is_digits = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || it == '.');
    let is_formula = (text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@']))
        && !text.strip_prefix('-').is_some_and(is_digits);
    let text = if is_formula { format!("'{text}") } else { text.into() };
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::charts::{Ink, Series};

    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let row = ["=1+1", " @a", "-2+3", "-2.5", "a,\"b\"", "a;=b"].map(String::from).to_vec();
        assert_eq!(csv(&vec![row]), "'=1+1,' @a,'-2+3,-2.5,\"a,\"\"b\"\"\",\"a;=b\"\r\n");
    }

    #[test]
    fn a_zoomed_chart_lists_its_own_span() {
        let values = vec![0.0, 10.0, 20.0, 30.0, 40.0];
        let series = vec![Series::new("a", Ink::Neutral, Form::Line, values)];
        let chart = Chart::fitted(0..4 * HOUR, series, Vec::new()).within(&(HOUR..3 * HOUR));
        let expected =
            "Time,Hours from the start,a\r\nMon 01:00,1,10\r\nMon 02:00,2,20\r\nMon 03:00,3,30\r\n";
        assert_eq!(csv(&chart.sheet(4 * HOUR)), expected);
        let means = chart.sheet_of_means(&(2 * HOUR..3 * HOUR));
        assert_eq!(means[1..], [["Mon 01:40", "1.667", "20"], ["Mon 02:20", "2.333", "30"]]);
    }
}
