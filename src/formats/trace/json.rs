//! `sacct --json`, taken one job at a time so that the file need not fit in memory.

use std::borrow::Cow;

use serde_json::Value;

use super::columns::{Field, Mapping};
use super::row::{RowReader, Tally};
use super::store::Trace;
use crate::formats::{Error, Result, commands};

/// A job with thousands of steps stays well below this.
const MAX_JOB_BYTES: usize = 64 << 20;

#[rustfmt::skip]
const FIELDS: [Field; 18] = [
    Field::Id, Field::User, Field::Account, Field::Partition, Field::Qos, Field::Submit,
    Field::Eligible, Field::Start, Field::End, Field::Elapsed, Field::TimeLimit, Field::State,
    Field::RequestedTres, Field::AllocatedTres, Field::SubmitLine, Field::Reservation,
    Field::Constraints, Field::Cluster,
];

pub struct Json {
    rows: RowReader,
    line: u32,
    depth: u32,
    in_string: bool,
    escaped: bool,
    /// The last string of the outermost object: while one of its values is read, that value's key.
    key: Vec<u8>,
    has_list_of_jobs: bool,
    /// The job being read, and its first line.
    job: Option<(u32, Vec<u8>)>,
}

impl Json {
    pub fn new(tally: Tally) -> Self {
        let rows = RowReader::new(Mapping::in_order(&FIELDS), None, tally);
        Self {
            rows,
            line: 1,
            depth: 0,
            in_string: false,
            escaped: false,
            key: Vec::new(),
            has_list_of_jobs: false,
            job: None,
        }
    }

    pub fn push(&mut self, bytes: &[u8], trace: &mut Trace) -> Result<()> {
        for &byte in bytes {
            self.line += u32::from(byte == b'\n');
            if !self.in_string && byte == b'{' && self.depth == 2 && self.key == b"jobs" {
                self.job = Some((self.line, Vec::new()));
            }
            if let Some((_, job)) = &mut self.job {
                job.push(byte);
            }
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => {
                    self.in_string = !self.in_string;
                    if self.in_string && self.depth == 1 {
                        self.key.clear();
                    }
                }
                b'\\' if self.in_string => self.escaped = true,
                _ if self.in_string && self.depth == 1 && self.key.len() < 8 => self.key.push(byte),
                _ if self.in_string => {}
                b'{' | b'[' => {
                    self.has_list_of_jobs |= self.depth == 1 && self.key == b"jobs";
                    self.depth = self.depth.saturating_add(1);
                }
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    if let Some((line, job)) = self.job.take_if(|_| self.depth == 2) {
                        self.read_job(&job, trace).map_err(|cause| Error::at(line, cause))?;
                    }
                }
                _ => {}
            }
        }
        match &self.job {
            Some((line, job)) if job.len() > MAX_JOB_BYTES => {
                Err(Error::at(*line, "this job never ends"))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, trace: &mut Trace) -> Result<Tally> {
        if self.depth > 0 {
            return Err(Error::at(self.line, "the JSON is cut short"));
        }
        if !self.has_list_of_jobs {
            let commands = commands::ALL.map(|(_, command)| command).join("\n");
            return Err(Error::new(format!(
                "only sacct's JSON is read, and this has no jobs. Export with any of:\n{commands}"
            )));
        }
        trace.notes.assume("times are in UTC, since sacct --json names no zone");
        Ok(self.rows.tally)
    }

    fn read_job(&mut self, bytes: &[u8], trace: &mut Trace) -> std::result::Result<(), String> {
        let job: Value = serde_json::from_slice(bytes)
            .map_err(|error| format!("this job is not valid JSON: {error} of the job"))?;
        if job["time"]["submission"].is_null() {
            return Err(format!(
                "this is not a job of sacct --json. Export with: {}",
                commands::JOBS
            ));
        }
        let cells = FIELDS.map(|field| Cow::Owned(cell(&job, field)));
        self.rows.read(&cells, trace)
    }
}

/// The field as `sacct -P` would print it.
fn cell(job: &Value, field: Field) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let time = |key: &str| {
        let moment = number(&job["time"][key])
            .filter(|moment| (1..u64::from(u32::MAX) - 1).contains(moment));
        moment.map(|moment| moment.to_string()).unwrap_or_default()
    };
    match field {
        Field::Id => id(job),
        Field::User => {
            text(if job["user"].is_string() { &job["user"] } else { &job["association"]["user"] })
        }
        Field::Account => text(&job["account"]),
        Field::Partition => text(&job["partition"]),
        Field::Qos => text(&job["qos"]),
        Field::Submit => time("submission"),
        Field::Eligible => time("eligible"),
        Field::Start => time("start"),
        Field::End => time("end"),
        Field::Elapsed => number(&job["time"]["elapsed"]).unwrap_or(0).to_string(),
        Field::TimeLimit => match number(&job["time"]["limit"]) {
            Some(minutes @ 1..50_000_000) => (minutes * 60).to_string(),
            _ => "UNLIMITED".to_owned(),
        },
        Field::State => text(job["state"]["current"].get(0).unwrap_or(&job["state"]["current"])),
        Field::RequestedTres => tres(&job["tres"]["requested"]),
        Field::AllocatedTres => tres(&job["tres"]["allocated"]),
        Field::SubmitLine => text(&job["submit_line"]),
        Field::Reservation => text(&job["reservation"]["name"]),
        Field::Constraints => text(&job["constraints"]),
        _ => text(&job["cluster"]),
    }
}

/// Newer releases wrap a number in an object that says whether it is set.
fn number(value: &Value) -> Option<u64> {
    let is_set = value["set"] == true && value["infinite"] != true;
    let number = if is_set { &value["number"] } else { value };
    number.as_f64().filter(|number| *number >= 0.0).map(|number| number as u64)
}

fn id(job: &Value) -> String {
    let (array, het) = (&job["array"], &job["het"]);
    let tasks = array["task"].as_str().filter(|tasks| !tasks.is_empty());
    match (number(&array["job_id"]), tasks, number(&array["task_id"]), number(&het["job_id"])) {
        (Some(array @ 1..), Some(tasks), ..) => format!("{array}_[{}]", task_list(tasks)),
        (Some(array @ 1..), _, Some(task), _) => format!("{array}_{task}"),
        (.., Some(leader @ 1..)) => format!("{leader}+{}", number(&het["job_offset"]).unwrap_or(0)),
        _ => number(&job["job_id"]).unwrap_or(0).to_string(),
    }
}

/// The database keeps waiting tasks as a mask in hexadecimal.
fn task_list(tasks: &str) -> String {
    let Some(mask) = tasks.strip_prefix("0x") else { return tasks.to_owned() };
    let bits = mask.chars().rev().flat_map(|digit| {
        (0..4).map(move |bit| digit.to_digit(16).is_some_and(|digit| digit >> bit & 1 == 1))
    });
    let set = bits.enumerate().filter(|(_, is_set)| *is_set).map(|(task, _)| task.to_string());
    set.collect::<Vec<_>>().join(",")
}

fn tres(list: &Value) -> String {
    let entries = list.as_array().into_iter().flatten().filter_map(|entry| {
        let (kind, count) = (entry["type"].as_str()?, number(&entry["count"])?);
        Some(match entry["name"].as_str().unwrap_or_default() {
            "" => format!("{kind}={count}"),
            name => format!("{kind}/{name}={count}"),
        })
    });
    entries.collect::<Vec<_>>().join(",")
}
