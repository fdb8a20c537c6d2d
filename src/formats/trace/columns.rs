//! Which column of a table holds what.

use std::collections::BTreeMap;

use super::habits::Sample;
use crate::formats::error::quoted;
use crate::formats::notes::listed;
use crate::formats::table::{Header, key};
use crate::formats::{Error, Need, Result, commands};
use crate::scenario::{HOUR, MINUTE};

/// The person's choices: from the name of one of [`FIELDS`] to a column's name, or to nothing to
/// leave the field out. A length may name its unit, as in `runtime:minutes`.
pub type Columns = BTreeMap<String, String>;

/// The key in [`Columns`] that takes `day-first` or `month-first`.
pub const DATE_ORDER: &str = "dates";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Id,
    User,
    Account,
    Partition,
    Qos,
    Submit,
    Eligible,
    Start,
    End,
    Elapsed,
    TimeLimit,
    Nodes,
    Cpus,
    Gpus,
    GpuType,
    Memory,
    State,
    RequestedNodes,
    RequestedCpus,
    RequestedTres,
    AllocatedTres,
    /// For each node.
    Gres,
    SubmitLine,
    Reservation,
    Constraints,
    Cluster,
}

/// Each field in the order of [`Field`]: its name, and the columns taken for it, the best first.
#[rustfmt::skip]
pub const FIELDS: [(&str, &[&str]); 26] = [
    ("id", &["jobid", "jobidraw", "id", "job", "jobnumber", "idjob"]),
    ("user", &["user", "username", "userid", "uid", "iduser", "owner"]),
    ("account", &["account", "accountname", "project", "group", "groupid", "lab", "team", "vc"]),
    ("partition", &["partition", "queue"]),
    ("qos", &["qos"]),
    ("submit", &["submit", "submittime", "submitted", "submittedat", "submittedtime", "submission", "submissiontime", "timesubmit", "submitdate", "arrival", "arrivaltime", "timestamp"]),
    ("eligible", &["eligible", "eligibletime", "timeeligible"]),
    ("start", &["start", "starttime", "started", "startedat", "timestart"]),
    ("end", &["end", "endtime", "ended", "endedat", "timeend", "finishtime", "finished"]),
    ("elapsed", &["elapsedraw", "elapsed", "elapsedtime", "runtime", "duration"]),
    ("limit", &["timelimitraw", "timelimit", "requestedtime", "reqtime", "walltimelimit", "limit"]),
    ("nodes", &["nnodes", "allocnodes", "nodes", "numnodes", "nodenum", "nodecount", "nodesalloc"]),
    ("cpus", &["alloccpus", "ncpus", "cpus", "numcpus", "numcpu", "cpunum", "cpucount", "cores", "numcores"]),
    ("gpus", &["gpus", "numgpus", "numgpu", "ngpus", "ngpu", "gpunum", "gpucount", "allocgpus", "gpusallocated", "reqgpus", "gpusrequested", "requestedgpus", "totalgpus", "gpu", "allocgres"]),
    ("gpu-type", &["gputype", "gpumodel"]),
    ("memory", &["reqmem", "memory", "mem"]),
    ("state", &["state", "status", "jobstate"]),
    ("requested-nodes", &["reqnodes"]),
    ("requested-cpus", &["reqcpus"]),
    ("requested-tres", &["reqtres", "tresreq"]),
    ("allocated-tres", &["alloctres", "tresalloc"]),
    ("gres", &["reqgres", "gres", "gpuspernode"]),
    ("submit-line", &["submitline"]),
    ("reservation", &["reservation"]),
    ("constraints", &["constraints"]),
    ("cluster", &["cluster"]),
];

const UNITS: [(i64, &[&str]); 3] = [
    (1, &["s", "sec", "secs", "seconds"]),
    (MINUTE, &["m", "min", "mins", "minutes"]),
    (HOUR, &["h", "hr", "hrs", "hours"]),
];

/// In MiB. Slurm's GB is a GiB too.
const MEMORY_UNITS: [(i64, &[&str]); 2] = [(1, &["mb", "mib"]), (1024, &["gb", "gib"])];

pub fn is_column(key: &str) -> bool {
    FIELDS.iter().any(|(_, keys)| keys.iter().any(|known| unit_after(key, known).is_some()))
}

/// Where each field is, and the seconds or MiB in a bare number there if the header or the person says.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    places: [Option<(usize, Option<i64>)>; FIELDS.len()],
}

impl Mapping {
    /// For rows that hold the fields in their own order, with lengths in seconds.
    pub fn in_order(fields: &[Field]) -> Self {
        let mut mapping = Self::default();
        for (position, &field) in fields.iter().enumerate() {
            mapping.places[field as usize] = Some((position, Some(1)));
        }
        mapping
    }

    pub fn new(header: &Header, sample: &Sample, chosen: &Columns) -> Result<Self> {
        let mut mapping = Self::by_names(header, sample);
        let ask = |cause: String| {
            Error::at(header.line, cause).needing(Need::Columns(header.names.clone()))
        };
        for (field, choice) in chosen.iter().filter(|(field, _)| *field != DATE_ORDER) {
            let Some(field) = FIELDS.iter().position(|(name, _)| name == field) else {
                let names: Vec<&str> = FIELDS.iter().map(|(name, _)| *name).collect();
                return Err(ask(format!("{} is not one of {}", quoted(field), names.join(", "))));
            };
            let units: &[_] = if field == Field::Memory as usize { &MEMORY_UNITS } else { &UNITS };
            let named = choice.rsplit_once(':').map(|(it, by)| (it, unit(units, &key(by))));
            let (column, unit) = match named {
                Some((column, Some(unit))) => (column, Some(unit)),
                _ => (choice.as_str(), None),
            };
            mapping.places[field] = match header.position(&[&key(column)]) {
                _ if column.is_empty() => None,
                Some(at) => {
                    let by_name = mapping.places[field].filter(|(found, _)| *found == at);
                    Some((at, unit.or(by_name.and_then(|(_, unit)| unit))))
                }
                None => return Err(ask(format!("no column is named {}", quoted(column)))),
            };
        }
        let unread_gpus = mapping.unread_gpus(header).filter(|_| !chosen.contains_key("gpus"));
        match mapping.lacking() {
            None => unread_gpus.map_or(Ok(mapping), |name| {
                Err(ask(format!(
                    "the column {} may count GPUs. Choose the one that does (--column gpus=NAME), or none (--column gpus=)",
                    quoted(name)
                )))
            }),
            Some((what, field)) => Err(ask(format!(
                "no column gives {what}. The columns are {}. If one of them does, choose it (--column {field}=NAME); or export the jobs with: {}",
                listed(&header.names),
                commands::JOBS
            ))),
        }
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.places[field as usize].map(|(position, _)| position)
    }

    /// Of those of the fields that have a column.
    pub fn positions_of(&self, fields: &[Field]) -> Vec<usize> {
        fields.iter().filter_map(|&field| self.position(field)).collect()
    }

    /// In the order of [`Field`].
    pub fn positions(&self) -> impl Iterator<Item = Option<usize>> {
        self.places.iter().map(|place| place.map(|(position, _)| position))
    }

    pub fn unit(&self, field: Field) -> Option<i64> {
        self.places[field as usize].and_then(|(_, unit)| unit)
    }

    pub fn has(&self, field: Field) -> bool {
        self.position(field).is_some()
    }

    /// How many cells a row needs to hold every field.
    pub fn width(&self) -> usize {
        self.places.iter().flatten().map(|(position, _)| position + 1).max().unwrap_or(0)
    }

    /// Each field's name with its column's position.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, usize)> {
        FIELDS.iter().zip(self.places).filter_map(|((name, _), place)| Some((*name, place?.0)))
    }

    fn by_names(header: &Header, sample: &Sample) -> Self {
        let mut places = FIELDS.map(|(_, keys)| {
            keys.iter().find_map(|known| {
                let mut columns = header.keys.iter().enumerate();
                columns.find_map(|(position, key)| Some((position, unit_after(key, known)?)))
            })
        });
        // Published GPU traces call a group's virtual cluster so. To `sacct` it is the machine.
        let is_sacct = header.position(&["jobid", "jobidraw"]).is_some();
        if places[Field::Account as usize].is_none() && !is_sacct {
            places[Field::Account as usize] = places[Field::Cluster as usize].take();
        }
        places[Field::Partition as usize]
            .take_if(|&mut (at, _)| header.keys[at] == "queue" && sample.is_all_numbers(at));
        // A bare number could be in any unit.
        places[Field::Memory as usize].take_if(|&mut (at, unit)| {
            unit.is_none() && header.keys[at] != "reqmem" && sample.is_all_numbers(at)
        });
        Self { places }
    }

    /// A column about GPUs, where the jobs would otherwise be taken to have none.
    fn unread_gpus<'a>(&self, header: &'a Header) -> Option<&'a str> {
        use Field::*;
        let is_unread = |at: &usize| self.positions().all(|position| position != Some(*at));
        let at =
            (0..header.keys.len()).filter(is_unread).find(|&at| header.keys[at].contains("gpu"));
        let has_none = self.positions_of(&[AllocatedTres, RequestedTres, Gpus, Gres]).is_empty();
        at.filter(|_| has_none).map(|at| header.names[at].as_str())
    }

    fn lacking(&self) -> Option<(&'static str, &'static str)> {
        use Field::*;
        let any = |fields: &[Field]| fields.iter().any(|&field| self.has(field));
        if !any(&[Submit, Eligible]) {
            Some(("the submit time", "submit"))
        } else if !(self.has(Elapsed) || self.has(Start) && self.has(End)) {
            Some(("the run time", "elapsed"))
        } else if !any(&[AllocatedTres, RequestedTres, Gpus, Gres, Cpus, RequestedCpus, Nodes]) {
            Some(("the job's size", "gpus"))
        } else {
            None
        }
    }
}

fn unit(units: &[(i64, &[&str])], word: &str) -> Option<i64> {
    units.iter().find(|(_, words)| words.contains(&word)).map(|(size, _)| *size)
}

/// Whether the key is the known one, and with which unit after it, as in `runtime_minutes`.
fn unit_after(key: &str, known: &str) -> Option<Option<i64>> {
    let is_of = |field: Field| FIELDS[field as usize].1.contains(&known);
    match key.strip_prefix(known)? {
        "" if known == "elapsedraw" => Some(Some(1)),
        "" if known == "timelimitraw" => Some(Some(MINUTE)),
        "" => Some(None),
        rest if [Field::Submit, Field::Elapsed, Field::TimeLimit].into_iter().any(is_of) => {
            unit(&UNITS, rest.strip_prefix("in").unwrap_or(rest)).map(Some)
        }
        rest if is_of(Field::Memory) => unit(&MEMORY_UNITS, rest).map(Some),
        _ => None,
    }
}
