//! The Standard Workload Format of the Parallel Workloads Archive.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::store::{Moment, NEVER, Row, Shape, Size, State, Trace};
use crate::formats::checksum::CRC32;
use crate::formats::error::quoted;
use crate::formats::notes::counted;
use crate::formats::table::{is_blank, lines};
use crate::workload::Outcome;

const FIELD_COUNT: usize = 18;

#[derive(Default)]
pub struct Swf {
    epoch: i64,
    max_nodes: u32,
    max_processors: u32,
    has_jobs: bool,
    left_out: usize,
    /// By processors, and by group and user.
    shapes: FxHashMap<u32, u32>,
    owners: FxHashMap<(i64, i64), u32>,
}

pub fn is_swf(text: &str) -> bool {
    let content = lines(text).map(|(_, line)| line).filter(|line| !is_blank(line));
    let mut rows = content.filter(|line| !is_comment(line)).take(4).peekable();
    let is_header_alone = rows.peek().is_none() && text.contains("; Max");
    is_header_alone || rows.any(|line| fields(line).is_ok())
}

impl Swf {
    pub fn read_line(&mut self, line: &str, trace: &mut Trace) -> Result<(), String> {
        if is_comment(line) {
            self.read_header(line);
            return Ok(());
        }
        let (id, numbers) = match fields(line) {
            Ok(fields) => fields,
            // A title, or the names of the fields.
            Err(_) if !self.has_jobs && line.contains(char::is_alphabetic) => return Ok(()),
            Err(_) if is_blank(line) => return Ok(()),
            Err(cause) => return Err(cause),
        };
        self.has_jobs = true;
        let [_, submit, wait, run, used, _, _, asked, limit, _, status, ..] = numbers;
        let processors = if used > 0 { used } else { asked };
        let cancelled_waiting = status == 5 && run <= 0 && wait >= 0;
        // Statuses 2 to 4 mark the pieces of a job that has a line for the whole too.
        if submit < 0
            || processors <= 0
            || (run < 0 && !cancelled_waiting)
            || (2..=4).contains(&status)
        {
            self.left_out += 1;
            return Ok(());
        }
        let seconds =
            |count: i64| u32::try_from(count).map_err(|_| format!("{count} is out of range"));
        let submit: Moment = seconds(self.epoch.saturating_add(submit))?;
        let has_start = wait >= 0 && !cancelled_waiting;
        let (cpus, [.., user, group, _, _, _, _, _]) = (seconds(processors)?, numbers);
        let blank = trace.intern("");
        let shape = *self.shapes.entry(cpus).or_insert_with(|| {
            let requested = Size { cpus, ..Size::default() };
            let shape = Shape { partitions: blank, qos: blank, requested, ..Shape::default() };
            trace.shapes.insert_full(shape).0 as u32
        });
        let owner = match self.owners.entry((group.max(-1), user.max(-1))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                *new.insert(trace.intern_owner(&name("group", group), &name("user", user))?)
            }
        };
        let row = Row {
            id: (0, 0),
            text: CRC32.checksum(line.as_bytes()),
            submit,
            eligible: submit,
            start: if has_start { seconds(wait.saturating_add(submit.into()))? } else { NEVER },
            elapsed: seconds(if cancelled_waiting { wait } else { run })?,
            time_limit: seconds(limit.max(Row::LIMIT_NOT_GIVEN.into()))?,
            owner,
            shape,
            state: match status {
                _ if cancelled_waiting => State::CancelledWaiting,
                0 => State::Ended(Outcome::Failed),
                5 => State::Ended(Outcome::Cancelled),
                _ => State::Ended(Outcome::Completed),
            },
        };
        trace.push(id, row)
    }

    pub fn finish(self, trace: &mut Trace) {
        let stated = if self.max_processors > 0 { self.max_processors } else { self.max_nodes };
        trace.processors = Some(stated);
        if self.left_out > 0 {
            let lines = counted(self.left_out, "line");
            trace.notes.understand(format!(
                "{lines} with no run time, no size or part of a job, left out"
            ));
        }
    }

    fn read_header(&mut self, line: &str) {
        let Some((label, value)) = line.trim_start_matches([';', '#', ' ']).split_once(':') else {
            return;
        };
        let value = value.split_whitespace().next().and_then(|value| value.parse::<u32>().ok());
        match (label.trim().to_ascii_lowercase().as_str(), value) {
            ("unixstarttime", Some(epoch)) if !self.has_jobs => self.epoch = epoch.into(),
            ("maxnodes", Some(count)) => self.max_nodes = count,
            ("maxprocs", Some(count)) => self.max_processors = count,
            _ => {}
        }
    }
}

fn name(kind: &str, number: i64) -> String {
    if number < 0 { String::new() } else { format!("{kind}{number}") }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with([';', '#'])
}

/// The job's id as written, and every field as a number.
fn fields(line: &str) -> Result<(&str, [i64; FIELD_COUNT]), String> {
    let (mut id, mut numbers, mut count, mut from) = ("", [0; FIELD_COUNT], 0, 0);
    // By bytes, which is twice as fast as by characters.
    for bytes in line.as_bytes().split(|byte| matches!(byte, b' ' | b'\t' | b',' | b';')) {
        let word = &line[from..from + bytes.len()];
        from += word.len() + 1;
        if word.is_empty() {
            continue;
        }
        if let Some(field) = numbers.get_mut(count) {
            *field = word.parse().or_else(|_| rounded(word))?;
        }
        id = if count == 0 { word } else { id };
        count += 1;
    }
    match count {
        FIELD_COUNT => Ok((id, numbers)),
        _ => Err(format!("{count} fields, where a line of SWF has {FIELD_COUNT}")),
    }
}

fn rounded(word: &str) -> Result<i64, String> {
    let number = word.parse::<f64>().ok().filter(|it| it.is_finite());
    number.map(|it| it.round() as i64).ok_or_else(|| format!("{} is not a number", quoted(word)))
}
