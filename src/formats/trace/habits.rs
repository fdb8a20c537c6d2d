//! What the first rows of a table show about how it is written.

use super::columns::{Columns, DATE_ORDER, Field, Mapping};
use super::row::{OF_JOBS_ONLY, has_two_parts, is_missing};
use crate::formats::error::quoted;
use crate::formats::numbers::{DecimalMark, decimal};
use crate::formats::table::{Cells, Header, is_blank, lines};
use crate::formats::time_stamp::{self, DateOrder};
use crate::formats::{Error, Need, Result, commands};

const MOMENTS: [Field; 4] = [Field::Submit, Field::Eligible, Field::Start, Field::End];

/// The rows at the top of a file, with their lines.
pub struct Sample<'a>(Vec<(u32, Cells<'a>)>);

impl<'a> Sample<'a> {
    pub fn new(header: &mut Header, head: &'a str) -> Self {
        let below = lines(head).skip(header.line as usize).filter(|(_, line)| !is_blank(line));
        Self(below.map(|(number, line)| (number, header.split(line))).collect())
    }

    /// Published GPU traces call the seconds that a job waited its `queue`.
    pub fn is_all_numbers(&self, column: usize) -> bool {
        self.values(&[column]).all(|(_, text)| decimal(text).is_some() || text.starts_with('-'))
    }

    pub fn decimal_mark(&self, header: &Header, columns: &[usize]) -> Option<DecimalMark> {
        DecimalMark::of_table(header.separator(), self.values(columns).map(|(_, it)| it.into()))
    }

    pub fn date_order(&self, mapping: &Mapping, chosen: &Columns) -> Result<Option<DateOrder>> {
        match chosen.get(DATE_ORDER).map(String::as_str) {
            Some("day-first") => return Ok(Some(DateOrder::DayFirst)),
            Some("month-first") => return Ok(Some(DateOrder::MonthFirst)),
            _ => {}
        }
        let (mut unclear, mut has_day_numbers) = (None, false);
        for (number, text) in self.values(&mapping.positions_of(&MOMENTS)) {
            if let Some(order) = time_stamp::order_shown_by(text) {
                return Ok(Some(order));
            }
            match [None, Some(DateOrder::DayFirst)].map(|order| time_stamp::read(text, order)) {
                [Some(_), _] if !text.contains('/') => return Ok(None),
                [None, Some(_)] => drop(unclear.get_or_insert((number, quoted(text)))),
                [None, None] => match decimal(text) {
                    // The years 2000 to 2060, as a spreadsheet counts days.
                    Some(days @ 36_526.0..58_440.0) => has_day_numbers |= days.fract() > 0.0,
                    Some(_) => return Ok(None),
                    None => {}
                },
                _ => {}
            }
        }
        if has_day_numbers {
            return Err(Error::new(
                "the times look like a spreadsheet's day numbers. Format them as dates such as 2027-01-04 09:30:00, and save again",
            ));
        }
        unclear.map_or(Ok(None), |(number, text)| {
            let cause = format!(
                "{text} may have its day or its month first. Choose (--column dates=day-first, or month-first)"
            );
            Err(Error::at(number, cause).needing(Need::DateOrder))
        })
    }

    /// Refuses steps that could not be told from jobs, and so would be counted as more load.
    pub fn check_steps(&self, header: &Header, mapping: &Mapping) -> Result<()> {
        let can_tell = OF_JOBS_ONLY.iter().chain([&Field::Id]).any(|&field| mapping.has(field));
        let names = Vec::from_iter(header.position(&["jobname"]).filter(|_| !can_tell));
        let step = self.values(&names).find(|(_, name)| ["batch", "extern"].contains(name));
        step.map_or(Ok(()), |(number, _)| {
            let cause = "this is a step, and with no JobID steps cannot be told from jobs";
            Err(Error::at(number, format!("{cause}. Export with: {}", commands::JOBS)))
        })
    }

    /// Refuses times that would be read as something else than was meant.
    pub fn check_times(&self, header: &Header, mapping: &Mapping) -> Result<()> {
        let submit = mapping.positions_of(&[Field::Submit]);
        let is_day = |text| time_stamp::read(&format!("{text}T0000"), None).is_some();
        let mut days = self.values(&submit).peekable();
        if days.peek().is_some() && days.all(|(_, text)| text.len() == 8 && is_day(text)) {
            return Err(Error::new(
                "the submit times look like days with no time of day. Write them as 2027-01-04 09:30:00",
            ));
        }
        for (field, name) in [(Field::Elapsed, "elapsed"), (Field::TimeLimit, "limit")] {
            let mut columns = mapping.positions_of(&[field]);
            // To Slurm, 1:30 is minutes and seconds.
            let is_slurms =
                |at: usize| ["elapsed", "timelimit"].contains(&header.keys[at].as_str());
            columns.retain(|&at| mapping.unit(field).is_none() && !is_slurms(at));
            if let Some((number, text)) = self.values(&columns).find(|it| has_two_parts(it.1)) {
                let cause = format!(
                    "{} may be hours and minutes, or minutes and seconds. Name its first unit, as in --column {name}=NAME:hours",
                    quoted(text)
                );
                return Err(Error::at(number, cause).needing(Need::Columns(header.names.clone())));
            }
        }
        Ok(())
    }

    fn values(&self, columns: &[usize]) -> impl Iterator<Item = (u32, &str)> {
        let cells = self.0.iter().flat_map(move |(number, cells)| {
            columns.iter().filter_map(|&at| Some((*number, cells.get(at)?.trim())))
        });
        cells.filter(|(_, text)| !is_missing(text))
    }
}
