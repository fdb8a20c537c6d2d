//! From the lines of a table to its rows. `sacct` escapes nothing, so a job's name or command line
//! may hold the separator or a line break.

use std::borrow::Cow;

use super::columns::{Columns, Field, Mapping};
use super::habits::Sample;
use super::row::{RowReader, Tally, is_missing, length};
use super::store::Trace;
use crate::formats::error::quoted;
use crate::formats::numbers::DecimalMark;
use crate::formats::table::{Cells, Header, is_blank, is_remark};
use crate::formats::{Error, Need, Result, commands, tres_list};

/// Columns of free text, the likeliest to hold a separator first.
const FREE_TEXT: [&str; 9] = [
    "submitline",
    "jobname",
    "constraints",
    "comment",
    "admincomment",
    "systemcomment",
    "extra",
    "workdir",
    "name",
];
#[rustfmt::skip]
const NUMBERS: [Field; 13] = [
    Field::Submit, Field::Eligible, Field::Start, Field::End, Field::Elapsed, Field::TimeLimit,
    Field::Nodes, Field::Cpus, Field::Gpus, Field::RequestedNodes, Field::RequestedCpus, Field::Gres,
    Field::Memory,
];
const MAX_LINES_IN_A_ROW: u32 = 200;
const MAX_EXTRA_CELLS: usize = 200;

/// How well a way to share out extra cells fits, its bonus for likely columns, and the shares.
type Way = (usize, usize, Vec<(usize, usize)>);

pub struct Records {
    header: Header,
    rows: RowReader,
    /// Positions, in the order of [`FREE_TEXT`].
    free: Vec<usize>,
    /// The start of a row that is not complete yet, and its line.
    unfinished: Option<(u32, String)>,
    /// The positions of [`NUMBERS`].
    numbers: Vec<usize>,
    decimal_mark: Option<DecimalMark>,
}

impl Records {
    /// `head` is the top of the file, from which its habits are learnt.
    pub fn new(mut header: Header, head: &str, chosen: &Columns, tally: Tally) -> Result<Self> {
        let sample = Sample::new(&mut header, head);
        let mapping = Mapping::new(&header, &sample, chosen)?;
        sample.check_times(&header, &mapping)?;
        sample.check_steps(&header, &mapping)?;
        let numbers = mapping.positions_of(&NUMBERS);
        let decimal_mark = sample.decimal_mark(&header, &numbers);
        let date_order = sample.date_order(&mapping, chosen)?;
        let rows = RowReader::new(mapping, date_order, tally);
        let free = FREE_TEXT.iter().filter_map(|key| header.position(&[key])).collect();
        Ok(Self { header, rows, free, unfinished: None, numbers, decimal_mark })
    }

    pub fn read_line(&mut self, number: u32, line: &str, trace: &mut Trace) -> Result<()> {
        if number <= self.header.line || (self.unfinished.is_none() && is_blank(line)) {
            return Ok(());
        }
        let cells = self.header.split(line);
        let is_whole = cells.len() >= self.header.names.len();
        if let Some((first, start)) = self.unfinished.take() {
            let stands_alone = is_whole && self.fit(&cells) > Some(0);
            if !stands_alone && number - first < MAX_LINES_IN_A_ROW {
                let joined = format!("{start} {line}");
                let cells = self.header.split(&joined);
                return self.take(first, &joined, cells, trace);
            }
            self.take_short(first, &start, trace)?;
        }
        self.take(number, line, cells, trace)
    }

    pub fn finish(mut self, trace: &mut Trace) -> Result<Tally> {
        if let Some((first, start)) = self.unfinished.take() {
            self.take_short(first, &start, trace)?;
        }
        let mapping = &self.rows.mapping;
        if !mapping.has(Field::AllocatedTres) {
            let pairs =
                mapping.named().map(|(field, at)| format!("{field}={}", self.header.names[at]));
            trace.notes.understand(format!("the columns {}", pairs.collect::<Vec<_>>().join(", ")));
        }
        let is_sacct = self.header.position(&["elapsed"]).is_some();
        if mapping.has(Field::Elapsed) && mapping.unit(Field::Elapsed).is_none() && !is_sacct {
            trace.notes.assume("a run time that is a bare number is in seconds");
        }
        Ok(self.rows.tally)
    }

    fn take(&mut self, number: u32, line: &str, cells: Cells, trace: &mut Trace) -> Result<()> {
        let width = self.header.names.len();
        let lacks_text = || self.free.iter().any(|&at| at < cells.len() && cells.len() > 1);
        if self.ends_in_quotes(line) || (cells.len() < width && lacks_text()) {
            self.unfinished = Some((number, line.to_owned()));
            return Ok(());
        }
        if cells.len() < width {
            return self.take_short(number, line, trace);
        }
        if self.header.is_repeated(&cells) {
            return Ok(());
        }
        let found = cells.len();
        match if found == width { Some(cells) } else { self.rejoin(&cells) } {
            Some(cells) => self.read_row(number, cells, trace),
            None => Err(self.wrong_width(number, found)),
        }
    }

    /// Slurm does not quote, so with its separator a quote is part of a job's name.
    fn ends_in_quotes(&self, line: &str) -> bool {
        let Some(separator) = self.header.separator().filter(|it| !it.starts_with('|')) else {
            return false;
        };
        let opens_a_cell =
            |(at, _)| at == 0 || line[..at].trim_end_matches(' ').ends_with(separator);
        line.matches('"').count() % 2 == 1 && line.match_indices('"').any(opens_a_cell)
    }

    /// A row whose empty cells a spreadsheet trimmed, a line that is no row, or a row cut short.
    fn take_short(&mut self, number: u32, line: &str, trace: &mut Trace) -> Result<()> {
        let cells = self.header.split(line);
        let may_be_trimmed = self.header.separator().is_some_and(|separator| separator != "|");
        let ends_in_text = self.free.contains(&(self.header.names.len() - 1));
        let is_row = self.fit(&cells) > Some(0);
        if cells.len() == 1 || line.trim_start().starts_with('#') || (ends_in_text && !is_row) {
            self.rows.tally.stray_lines += 1;
            Ok(())
        } else if may_be_trimmed && !self.free.iter().any(|&at| at + 1 == cells.len())
            || is_row && cells.len() > self.rows.mapping.width()
        {
            self.read_row(number, cells, trace)
        } else {
            Err(self.wrong_width(number, cells.len()))
        }
    }

    fn read_row(&mut self, number: u32, mut cells: Cells, trace: &mut Trace) -> Result<()> {
        if let Some(mark) = self.decimal_mark {
            for &at in &self.numbers {
                cells.get_mut(at).into_iter().for_each(|cell| mark.settle(cell));
            }
        }
        if self.header.cuts_values() {
            let mut used =
                self.rows.mapping.named().filter(|(it, _)| !["state", "cluster"].contains(it));
            if let Some((_, at)) =
                used.find(|(_, at)| cells.get(*at).is_some_and(|it| it.ends_with('+')))
            {
                let (name, value) = (&self.header.names[at], quoted(cells[at].trim()));
                return Err(export_again(number, &format!("{name} is cut short: {value}")));
            }
        }
        let Err(cause) = self.rows.read(&cells, trace) else { return Ok(()) };
        if is_remark(&cells) {
            self.rows.tally.stray_lines += 1;
            return Ok(());
        }
        let error = Error::at(number, cause);
        Err(match error.cause.contains("--column") {
            true => error.needing(Need::Columns(self.header.names.clone())),
            false => error,
        })
    }

    /// Gives the extra cells back to the columns of free text, in the way that fits best.
    fn rejoin<'a>(&self, cells: &Cells<'a>) -> Option<Cells<'a>> {
        let (width, separator) = (self.header.names.len(), self.header.separator()?);
        let extra = Some(cells.len() - width).filter(|&extra| extra <= MAX_EXTRA_CELLS)?;
        // By the number of extra cells used so far.
        let mut best: Vec<Option<Way>> = vec![None; extra + 1];
        best[0] = Some((0, 0, Vec::new()));
        for column in 0..width {
            let rank = self.free.iter().position(|&free| free == column);
            for used in (0..=extra).rev() {
                let fitting = best[used].take().zip(self.cell_fit(column, &cells[column + used]));
                let Some(((fit, bonus, shares), own)) = fitting else { continue };
                for taken in 0..=rank.map_or(0, |_| extra - used) {
                    let score = (fit + own, bonus + taken * (FREE_TEXT.len() - rank.unwrap_or(0)));
                    if best[used + taken].as_ref().is_none_or(|it| (it.0, it.1) < score) {
                        let share = (taken > 0).then_some((column, taken));
                        let shares = shares.iter().copied().chain(share).collect();
                        best[used + taken] = Some((score.0, score.1, shares));
                    }
                }
            }
        }
        let ends_empty = |used: usize| cells[width + used..].iter().all(|it| it.trim().is_empty());
        let complete = best.into_iter().enumerate().filter(|(used, _)| ends_empty(*used));
        let mut joined = cells.clone();
        for (at, count) in complete.filter_map(|(_, way)| way).max()?.2 {
            joined[at] = Cow::Owned(joined[at..=at + count].join(separator));
            joined.drain(at + 1..=at + count);
        }
        Some(joined)
    }

    /// How many cells look like what their column holds, or `None` if one cannot be.
    fn fit(&self, cells: &Cells) -> Option<usize> {
        let named = cells.iter().take(self.header.keys.len()).enumerate();
        named.map(|(column, cell)| self.cell_fit(column, cell)).sum()
    }

    fn cell_fit(&self, column: usize, cell: &str) -> Option<usize> {
        let text = cell.trim();
        let is_command = || ["sbatch", "srun", "salloc"].iter().any(|it| text.starts_with(it));
        let fits = match self.header.keys[column].as_str() {
            _ if is_missing(text) => return Some(0),
            "submit" | "eligible" | "start" | "end" => self.rows.moment(text, None).is_ok(),
            "elapsed" | "timelimit" if text.starts_with(char::is_alphabetic) => !text.contains(' '),
            "elapsed" | "suspended" | "timelimit" => length(text, Some(1)).is_ok(),
            "nnodes" | "ncpus" | "alloccpus" | "elapsedraw" | "uid" => {
                tres_list::count(text).is_some()
            }
            "reqtres" | "alloctres" => tres_list::parse(text).is_ok(),
            "user" | "account" | "partition" | "qos" if text.contains([' ', '/']) => false,
            "submitline" if is_command() => true,
            _ => return Some(0),
        };
        fits.then_some(1)
    }

    fn wrong_width(&self, number: u32, found: usize) -> Error {
        let wanted = self.header.names.len();
        export_again(number, &format!("{found} values under a header of {wanted}"))
    }
}

fn export_again(number: u32, cause: &str) -> Error {
    Error::at(number, format!("{cause}. Export the jobs with: {}", commands::JOBS))
}
