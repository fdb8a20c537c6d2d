//! From the cells of one row to a job.

use std::borrow::Cow;
use std::fmt::Write;

use super::columns::{FIELDS, Field, Mapping};
use super::shape::{lower_case, read_shape};
use super::store::{Moment, NEVER, Row, Shape, State, Trace, too_many_jobs};
use crate::formats::checksum::CRC32;
use crate::formats::error::quoted;
use crate::formats::notes::counted;
use crate::formats::numbers::{decimal, not_a};
use crate::formats::time_stamp::{self, DateOrder};
use crate::formats::values::is_one_of;
use crate::formats::{MAX_JOBS, Notes};
use crate::scenario::{DAY, Duration, HOUR, MINUTE};
use crate::workload::Outcome;

pub type Result<T> = std::result::Result<T, String>;

/// `sacct` leaves these empty for a step.
pub const OF_JOBS_ONLY: [Field; 5] =
    [Field::User, Field::Partition, Field::Qos, Field::TimeLimit, Field::RequestedTres];

const UNITS: [(&str, i64); 5] =
    [("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("min", MINUTE), ("second", 1)];

pub struct RowReader {
    pub mapping: Mapping,
    pub tally: Tally,
    date_order: Option<DateOrder>,
    last_job: String,
    last_job_has_user: bool,
    last_job_has_own_fields: bool,
}

/// What is kept from one file of a trace to the next.
#[derive(Default)]
pub struct Tally {
    cluster: String,
    steps: usize,
    dropped: usize,
    sizeless: usize,
    pub stray_lines: usize,
}

impl Tally {
    pub fn add_to(&self, notes: &mut Notes) {
        if self.stray_lines > 0 {
            let lines = counted(self.stray_lines, "line");
            notes.assume(format!("{lines} of text between the rows, with no job in them"));
        }
        if self.steps > 0 {
            let steps = counted(self.steps, "job step");
            notes.understand(format!("{steps}, left out because their jobs hold the resources"));
        }
        if self.dropped > 0 {
            let rows = counted(self.dropped, "row");
            notes.understand(format!("{rows} of finished jobs that never ran, left out"));
        }
        if self.sizeless > 0 {
            let jobs = counted(self.sizeless, "job");
            notes.assume(format!("{jobs} with no size, left out. ReqTRES gives it for every job"));
        }
    }

    /// Why a trace that gave no job gave none.
    pub fn why_empty(&self) -> &'static str {
        match (self.sizeless, self.dropped, self.steps) {
            (1.., ..) => "no job in this file has a size",
            (_, 1.., _) => "no job in this file ever ran",
            (.., 1..) => "this file has only steps, and none of their jobs",
            _ => "there are no jobs in this file",
        }
    }

    fn check_cluster(&mut self, cluster: &str) -> Result<()> {
        if self.cluster.is_empty() {
            self.cluster = cluster.to_owned();
        }
        if cluster.is_empty() || cluster == self.cluster {
            return Ok(());
        }
        let (first, second) = (quoted(&self.cluster), quoted(cluster));
        Err(format!(
            "this mixes the clusters {first} and {second}. Export one, with: sacct -M NAME"
        ))
    }
}

/// A row's cells by field, trimmed, and empty where there is no value.
pub struct Values<'a>([&'a str; FIELDS.len()]);

impl<'a> Values<'a> {
    pub fn get(&self, field: Field) -> &'a str {
        self.0[field as usize]
    }

    fn has_any(&self, fields: &[Field]) -> bool {
        fields.iter().any(|&field| !self.get(field).is_empty())
    }

    pub fn read<T>(&self, field: Field, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let text = Some(self.get(field)).filter(|text| !is_missing(text));
        text.map(read).transpose().map_err(|cause| format!("{}: {cause}", FIELDS[field as usize].0))
    }
}

impl RowReader {
    pub fn new(mapping: Mapping, date_order: Option<DateOrder>, tally: Tally) -> Self {
        Self {
            mapping,
            tally,
            date_order,
            last_job: String::new(),
            last_job_has_user: false,
            last_job_has_own_fields: false,
        }
    }

    pub fn read(&mut self, cells: &[Cow<str>], trace: &mut Trace) -> Result<()> {
        let mut values = Values([""; FIELDS.len()]);
        for (value, position) in values.0.iter_mut().zip(self.mapping.positions()) {
            *value = position.and_then(|at| cells.get(at)).map_or("", |cell| cell.trim());
        }
        let id = values.get(Field::Id);
        if self.is_step(&values) {
            self.tally.steps += 1;
            return Ok(());
        }
        id.clone_into(&mut self.last_job);
        self.last_job_has_user = !values.get(Field::User).is_empty();
        self.last_job_has_own_fields = values.has_any(&OF_JOBS_ONLY);
        self.tally.check_cluster(values.get(Field::Cluster))?;
        let mut shape = read_shape(&values, self.mapping.unit(Field::Memory), trace)?;
        shape.task_range = id.contains("_[").then(|| trace.intern(id));
        let Some(mut row) = self.read_times(&values, &shape)? else {
            self.tally.dropped += 1;
            return Ok(());
        };
        if !shape.size().is_known() && !self.mapping.has(Field::Gpus) {
            self.tally.sizeless += 1;
            return Ok(());
        }
        let mut checksum = CRC32.digest();
        cells.iter().for_each(|cell| checksum.update(cell.as_bytes()));
        row.text = checksum.finalize();
        let account = lower_case(values.get(Field::Account));
        row.owner = trace.intern_owner(&account, values.get(Field::User))?;
        row.shape = trace.shapes.insert_full(shape).0 as u32;
        if id.contains('+') {
            trace.notes.leave_out("JobID with +");
        }
        trace.notes.check("Reservation", values.get(Field::Reservation));
        trace.notes.check("Constraints", values.get(Field::Constraints));
        match id.split_once("_[") {
            Some((array, tasks)) => push_tasks(array, tasks, row, trace),
            None if id.is_empty() => trace.push(&(trace.rows.len() + 1).to_string(), row),
            None => trace.push(id, row),
        }
    }

    pub fn moment(&self, text: &str, unit: Option<i64>) -> Result<Moment> {
        let moment = match time_stamp::read(text, self.date_order) {
            Some(moment) => Some(moment),
            None if text.contains(['e', 'E']) => None,
            // No trace is from beyond the year 5000, so these are milliseconds.
            None => decimal(text).map(|count| match count * unit.unwrap_or(1) as f64 {
                milliseconds @ 1e11.. => (milliseconds / 1e3) as i64,
                seconds => seconds as i64,
            }),
        };
        let moment = moment.and_then(|moment| Moment::try_from(moment).ok());
        moment.ok_or_else(|| not_a("a time such as 2027-01-04T09:30:00", text))
    }

    /// `123.batch`, or `123.0` unless a spreadsheet made that of a job's own number. A spreadsheet
    /// also makes 123 of the step `123.0`.
    fn is_step(&self, values: &Values) -> bool {
        let (id, user) = (values.get(Field::Id), values.get(Field::User));
        let is_sacct = self.mapping.has(Field::State) || self.mapping.has(Field::AllocatedTres);
        if id.is_empty() {
            // A step is submitted as it starts.
            let start = values.get(Field::Start);
            return is_sacct
                && self.last_job_has_own_fields
                && !values.has_any(&OF_JOBS_ONLY)
                && (!self.mapping.has(Field::Start) || start == values.get(Field::Submit));
        }
        let Some((job, step)) = id.split_once('.') else {
            return user.is_empty() && self.last_job_has_user && id == self.last_job;
        };
        job.starts_with(|first: char| first.is_ascii_digit())
            && (is_one_of(step, &["batch", "extern", "interactive"])
                || (is_sacct && (user.is_empty() || job == self.last_job)))
    }

    /// `None` for a finished job that never ran and was not cancelled.
    fn read_times(&self, values: &Values, shape: &Shape) -> Result<Option<Row>> {
        let moment = |field| values.read(field, |text| self.moment(text, self.mapping.unit(field)));
        let (eligible, start, end) =
            (moment(Field::Eligible)?, moment(Field::Start)?, moment(Field::End)?);
        let submit = moment(Field::Submit)?.or(eligible).ok_or("this job has no submit time")?;
        let elapsed_unit = self.mapping.unit(Field::Elapsed).or(Some(1));
        let elapsed = values.read(Field::Elapsed, |text| match text {
            // What `sacct` prints where a node's clock put the end before the start.
            "INVALID" => Ok(0),
            _ => length(text, elapsed_unit),
        })?;
        let elapsed = elapsed.or_else(|| end?.checked_sub(start?));
        let time_limit = values.read(Field::TimeLimit, |text| {
            match is_one_of(text, &["unlimited", "partition_limit", "infinite", "invalid"]) {
                true => Ok(Row::NO_LIMIT),
                false => length(text, self.mapping.unit(Field::TimeLimit)),
            }
        })?;
        let has_start = start.is_some() || !self.mapping.has(Field::Start);
        let state = state(values.get(Field::State));
        // Older releases give a job that was cancelled while waiting that moment as its start.
        let lacks_allocation = if self.mapping.has(Field::AllocatedTres) {
            let was_stopped = state == Some(State::Ended(Outcome::Cancelled)) || elapsed.is_none();
            values.get(Field::AllocatedTres).is_empty()
                && (elapsed == Some(0) || was_stopped && values.has_any(&[Field::RequestedTres]))
        } else {
            state == Some(State::Ended(Outcome::Cancelled)) && elapsed == Some(0)
        };
        let ran = has_start && !lacks_allocation;
        let (state, elapsed) = match (state, elapsed, end) {
            (Some(State::Pending), ..) => (State::Pending, 0),
            (Some(State::Running), ..) if !ran => (State::Pending, 0),
            (Some(State::Running), ..) => (State::Running, elapsed.unwrap_or(0)),
            (Some(State::Ended(Outcome::Cancelled)), ..) if !ran => {
                let Some(end) = end.or(start) else { return Ok(None) };
                (State::CancelledWaiting, end.saturating_sub(submit))
            }
            (None, _, None) if !has_start && shape.size().is_known() => (State::Pending, 0),
            _ if !ran => return Ok(None),
            (state, Some(elapsed), _) => {
                (state.unwrap_or(State::Ended(Outcome::Completed)), elapsed)
            }
            (None, None, None) if start.is_some() => (State::Running, 0),
            (_, None, _) => return Err("this job has no run time, or ends before it starts".into()),
        };
        let waits = matches!(state, State::Pending | State::CancelledWaiting);
        let held = waits && self.mapping.has(Field::Eligible);
        let eligible = eligible.unwrap_or(if held { NEVER } else { submit }).max(submit);
        Ok(Some(Row {
            id: (0, 0),
            submit,
            eligible,
            start: start.filter(|_| !waits).map_or(NEVER, |start| start.max(submit)),
            elapsed,
            time_limit: time_limit.unwrap_or(Row::LIMIT_NOT_GIVEN),
            owner: 0,
            shape: 0,
            state,
            text: 0,
        }))
    }
}

pub fn is_missing(text: &str) -> bool {
    text.len() <= 7
        && is_one_of(text, &["", "unknown", "none", "n/a", "na", "nan", "nat", "null", "-", "-1"])
}

pub fn has_two_parts(length: &str) -> bool {
    length.matches(':').count() == 1 && !length.contains('-')
}

/// In seconds. A number with no word after it counts in `unit`.
pub fn length(text: &str, unit: Option<i64>) -> Result<u32> {
    if !text.contains([':', '-']) {
        let (count, word) = text.split_once(' ').unwrap_or((text, ""));
        let named = UNITS.iter().find(|(name, _)| is_one_of(word.trim_end_matches('s'), &[name]));
        let (count, unit) = named.map_or((text, unit), |(_, seconds)| (count, Some(*seconds)));
        let count = decimal(count).ok_or_else(|| not_a("a length of time", text))?;
        let unit = unit.ok_or_else(|| {
            format!("{} has no unit. Name it, as in --column limit=NAME:minutes", quoted(text))
        })?;
        return Ok((count * unit as f64).round() as u32);
    }
    // Python writes "1 days 02:03:04.5".
    let clock = text.split('.').next().unwrap_or_default();
    let clock = match clock.split_once(" day") {
        Some((days, rest)) => {
            Cow::Owned(format!("{days}-{}", rest.trim_start_matches(['s', ',', ' '])))
        }
        None if unit == Some(HOUR) && has_two_parts(clock) => Cow::Owned(format!("{clock}:00")),
        None => Cow::Borrowed(clock),
    };
    clock.parse().map(|Duration(seconds)| seconds)
}

fn state(text: &str) -> Option<State> {
    let word = text.split([' ', '+']).next().filter(|word| !is_missing(word))?;
    let is = |words: &[&str]| is_one_of(word, words);
    Some(if is(&["completed", "cd"]) {
        State::Ended(Outcome::Completed)
    } else if is(&["pending", "pd"]) {
        State::Pending
    } else if is(&["running", "r", "suspended", "s"]) {
        State::Running
    } else if is(&["timeout", "to", "deadline"]) {
        State::Ended(Outcome::Timeout)
    } else if is(&["cancelled", "canceled", "ca", "killed"]) {
        State::Ended(Outcome::Cancelled)
    } else if is(&["failed", "f", "node_fail", "boot_fail", "out_of_memory", "out_of_me", "oom"]) {
        State::Ended(Outcome::Failed)
    } else {
        State::Ended(Outcome::Completed)
    })
}

/// One job for each task of `123_[5-99:2,104%4]`.
fn push_tasks(array: &str, tasks: &str, row: Row, trace: &mut Trace) -> Result<()> {
    let malformed = || {
        format!(
            "the tasks {} are cut short or malformed. Set SLURM_BITSTR_LEN=0 for sacct",
            quoted(tasks)
        )
    };
    let ranges =
        tasks.strip_suffix(']').ok_or_else(malformed)?.split('%').next().unwrap_or_default();
    let mut id = String::new();
    for range in ranges.split(',') {
        let (range, step) = range.split_once(':').unwrap_or((range, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (Ok(first), Ok(last), Ok(step @ 1..)) =
            (first.parse::<u32>(), last.parse::<u32>(), step.parse::<u32>())
        else {
            return Err(malformed());
        };
        if (last.saturating_sub(first) / step) as usize >= MAX_JOBS - trace.rows.len() {
            return Err(too_many_jobs());
        }
        for task in (first..=last).step_by(step as usize) {
            id.clear();
            write!(id, "{array}_{task}").map_err(|error| error.to_string())?;
            trace.push(&id, row)?;
        }
    }
    Ok(())
}
