//! A trace in memory: small rows that index tables of names and shapes.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::columns::Columns;
use super::submit_line::Options;
use crate::formats::error::quoted;
use crate::formats::host_list::natural_order;
use crate::formats::notes::counted;
use crate::formats::{Error, MAX_ASSOCIATIONS, MAX_JOBS, Notes, Result};
use crate::scenario::WEEK;
use crate::scenario::order::sorted_by;
use crate::workload::Outcome;

/// The first bytes of a stored trace. The last is the version of what follows.
const MAGIC: &[u8] = b"FSXT\x01";

type Table<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub file: String,
    pub fingerprint: String,
    pub columns: Columns,
    pub notes: Notes,
    /// Set for SWF, which counts processors and does not say what they are. It holds MaxProcs, or 0.
    pub(super) processors: Option<u32>,
    /// Users, accounts, partitions, QOS and GPU types.
    pub(super) names: Table<String>,
    /// Accounts and users, in order of first appearance.
    pub(super) owners: Table<(Name, Name)>,
    pub(super) shapes: Table<Shape>,
    /// Every job id, end to end.
    pub(super) ids: String,
    /// In order of submission, then of job id.
    pub(super) rows: Vec<Row>,
}

/// Index into [`Trace::names`].
pub(super) type Name = u32;

/// Seconds since 1970 on the cluster's clock.
pub(super) type Moment = u32;
pub(super) const NEVER: Moment = Moment::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    /// Where its id lies in [`Trace::ids`].
    pub id: (u32, u32),
    pub submit: Moment,
    pub eligible: Moment,
    /// [`NEVER`] also where the trace has no start times.
    pub start: Moment,
    /// In seconds. For a job cancelled while waiting, the time from its submission to that.
    pub elapsed: u32,
    /// In seconds, or one of the two constants.
    pub time_limit: u32,
    pub owner: u32,
    pub shape: u32,
    pub state: State,
    /// A hash of all its cells, kept only until repeated rows are found.
    #[serde(skip)]
    pub text: u32,
}

impl Row {
    pub const NO_LIMIT: u32 = u32::MAX;
    pub const LIMIT_NOT_GIVEN: u32 = 0;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum State {
    Ended(Outcome),
    Running,
    Pending,
    CancelledWaiting,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Shape {
    /// A list with commas.
    pub partitions: Name,
    pub qos: Name,
    pub requested: Size,
    pub allocated: Size,
    pub options: Options,
    /// The id of a row that stands for several tasks of an array.
    pub task_range: Option<Name>,
}

/// Zero where the trace does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Size {
    pub nodes: u32,
    pub cpus: u32,
    pub gpus: u32,
    pub memory_mib: u64,
    pub gpu_types: SmallVec<(Name, u32), 1>,
}

impl Size {
    pub fn is_known(&self) -> bool {
        self.nodes > 0 || self.cpus > 0 || self.gpus > 0
    }
}

impl Shape {
    /// What the job held or, if it never started, what it asked for.
    pub fn size(&self) -> &Size {
        if self.allocated.is_known() { &self.allocated } else { &self.requested }
    }
}

/// One of the weeks that a person can choose from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Week {
    /// A value for `TraceSource::start`.
    pub start: i64,
    /// The seconds before its first submission, and after its last. The first release stored none.
    #[serde(default)]
    pub empty_before: i64,
    #[serde(default)]
    pub empty_after: i64,
    pub jobs: u32,
    /// The GPU-hours of the jobs submitted in it, or CPU-hours if no job has a GPU.
    pub hours: f64,
}

impl Trace {
    /// In [`Trace::file`], where several exports were joined.
    pub const BETWEEN_FILES: &str = " + ";

    pub fn job_count(&self) -> usize {
        self.rows.len()
    }

    /// The first and the last submission, on the cluster's clock.
    pub fn span(&self) -> (i64, i64) {
        let submit = |row: Option<&Row>| row.map_or(0, |row| row.submit.into());
        (submit(self.rows.first()), submit(self.rows.last()))
    }

    /// Whether simulated waits can be set beside recorded ones.
    pub fn has_starts(&self) -> bool {
        self.rows.iter().any(|row| row.start != NEVER)
    }

    /// Whether the file itself says how large the cluster is, as SWF can.
    pub(in crate::formats) fn states_capacity(&self) -> bool {
        self.processors.is_some_and(|stated| stated > 0)
    }

    /// The names of the trace's accounts, in order.
    pub fn accounts(&self) -> Vec<&str> {
        let mut names = sorted_by(self.owners.iter().map(|owner| self.name(owner.0)), Ord::cmp);
        names.dedup();
        names
    }

    pub(in crate::formats) fn qos_names(&self) -> impl Iterator<Item = &str> {
        self.shapes.iter().map(|shape| self.name(shape.qos)).filter(|name| !name.is_empty())
    }

    /// The weeks from Monday to Sunday in which jobs were submitted.
    pub fn weeks(&self) -> Vec<Week> {
        const FIRST_MONDAY: i64 = WEEK / 7 * 4;
        let monday = |row: &Row| {
            (i64::from(row.submit) - FIRST_MONDAY).div_euclid(WEEK) * WEEK + FIRST_MONDAY
        };
        let has_gpus = self.shapes.iter().any(|shape| shape.size().gpus > 0);
        let hours = |row: &Row| {
            let size = self.shapes[row.shape as usize].size();
            let ran = row.state != State::CancelledWaiting;
            let units = if has_gpus { size.gpus } else { size.cpus };
            if ran { f64::from(units) * f64::from(row.elapsed) / 3600.0 } else { 0.0 }
        };
        let week = |rows: &[Row]| Week {
            start: monday(&rows[0]),
            empty_before: i64::from(rows[0].submit) - monday(&rows[0]),
            empty_after: monday(&rows[0]) + WEEK - 1 - i64::from(rows[rows.len() - 1].submit),
            jobs: rows.len() as u32,
            hours: rows.iter().map(hours).sum(),
        };
        self.rows.chunk_by(|a, b| monday(a) == monday(b)).map(week).collect()
    }

    /// About 35 bytes a job, for a browser's storage and its workers. They hold real names.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Room for all at once, since wasm keeps the memory of every smaller copy.
        let mut bytes = Vec::with_capacity(self.rows.len() * size_of::<Row>() + self.ids.len());
        bytes.extend(MAGIC);
        postcard::to_extend(self, &mut bytes).expect("a vector takes any number of bytes");
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let trace = bytes.strip_prefix(MAGIC).and_then(|bytes| postcard::from_bytes(bytes).ok());
        trace
            .filter(Self::is_sound)
            .ok_or_else(|| Error::new("the stored trace cannot be read. Import its file again"))
    }

    pub(super) fn name(&self, name: Name) -> &str {
        self.names.get_index(name as usize).map_or("", String::as_str)
    }

    pub(super) fn id(&self, row: &Row) -> &str {
        id_in(&self.ids, row)
    }

    pub(super) fn intern(&mut self, name: &str) -> Name {
        let known = self.names.get_index_of(name);
        known.unwrap_or_else(|| self.names.insert_full(name.to_owned()).0) as Name
    }

    pub(super) fn intern_owner(
        &mut self,
        account: &str,
        user: &str,
    ) -> std::result::Result<u32, String> {
        let known = self.names.len();
        let owner = (self.intern(account), self.intern(user));
        let mut new = self.names[known..].iter();
        if let Some(name) = new.find(|name| name.contains(char::is_control)) {
            return Err(format!("the name {} has a control character in it", quoted(name)));
        }
        match self.owners.insert_full(owner).0 {
            MAX_ASSOCIATIONS.. => Err(format!(
                "more than {MAX_ASSOCIATIONS} pairs of user and account, the most that can be simulated"
            )),
            position => Ok(position as u32),
        }
    }

    pub(super) fn push(&mut self, id: &str, row: Row) -> std::result::Result<(), String> {
        if self.rows.len() == MAX_JOBS {
            return Err(too_many_jobs());
        }
        let from = self.ids.len() as u32;
        self.ids.push_str(&id[..id.floor_char_boundary(64)]);
        self.rows.push(Row { id: (from, self.ids.len() as u32), ..row });
        Ok(())
    }

    /// Puts the rows in order. Joined exports list a job twice: in the same words, or first unfinished.
    /// `file_starts` says where each later file begins in [`Trace::ids`]; its columns may differ.
    pub(super) fn settle(&mut self, file_starts: &[u32]) {
        let file_of = |row: &Row| file_starts.partition_point(|&start| start <= row.id.0);
        let ids = &self.ids;
        self.rows.sort_unstable_by(|a, b| {
            let by_id = || natural_order(id_in(ids, a), id_in(ids, b));
            a.submit.cmp(&b.submit).then_with(by_id).then(a.id.cmp(&b.id))
        });
        let listed = self.rows.len();
        let is_unfinished = |row: &Row| matches!(row.state, State::Running | State::Pending);
        self.rows.dedup_by(|later, kept| {
            let same = (later.submit, later.owner) == (kept.submit, kept.owner)
                && (later.start == kept.start || later.start == NEVER || kept.start == NEVER)
                && (later.text == kept.text
                    || file_of(later) != file_of(kept)
                    || is_unfinished(later)
                    || is_unfinished(kept))
                && id_in(ids, later) == id_in(ids, kept);
            if same && is_unfinished(kept) && (later.start != NEVER || kept.start == NEVER) {
                *kept = *later;
            }
            same
        });
        if self.rows.len() < listed {
            let repeats = counted(listed - self.rows.len(), "row");
            self.notes.understand(format!("{repeats} that repeated a job, counted once"));
        }
        self.rows.iter_mut().for_each(|row| row.text = 0);
        self.rows.shrink_to_fit();
    }

    fn is_sound(&self) -> bool {
        self.rows.is_sorted_by_key(|row| row.submit)
            && self.rows.iter().all(|row| {
                (row.owner as usize) < self.owners.len() && (row.shape as usize) < self.shapes.len()
            })
    }
}

pub(super) fn too_many_jobs() -> String {
    format!("more than {MAX_JOBS} jobs, the most that can be read. Export a shorter period")
}

fn id_in<'a>(ids: &'a str, row: &Row) -> &'a str {
    ids.get(row.id.0 as usize..row.id.1 as usize).unwrap_or_default()
}
