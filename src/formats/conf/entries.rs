//! The entries of a configuration, with includes read in place.

use std::collections::BTreeMap;

use super::syntax::{included_path, includes, is_shown, logical_lines, pairs, shown_lines};
use crate::formats::error::quoted;
use crate::formats::notes::listed;
use crate::formats::{Error, Notes, Result, base_name, commands};
use crate::scenario::order::sorted_by_key;

/// Real sites have a handful; this stops includes that multiply.
const MAX_FILES_READ: usize = 1000;

/// Keys that mean nothing at the start of a line.
const OF_A_LINE: [&str; 12] = [
    "cpus",
    "sockets",
    "corespersocket",
    "threadspercore",
    "realmemory",
    "gres",
    "nodes",
    "default",
    "maxtime",
    "defaulttime",
    "prioritytier",
    "tresbillingweights",
];

/// The entries of every configuration file given.
#[derive(Default)]
pub struct Conf<'a> {
    pub settings: Record<'a>,
    pub nodes: Vec<Record<'a>>,
    pub node_sets: Vec<Record<'a>>,
    pub down_nodes: Vec<Record<'a>>,
    pub partitions: Vec<Record<'a>>,
    pub missing_includes: Vec<String>,
    files_read: Vec<&'a str>,
    stray_lines: Vec<String>,
}

/// The global settings, or one node or partition line, by key in lower case. The last value wins.
#[derive(Clone, Default)]
pub struct Record<'a> {
    pub entries: BTreeMap<String, Entry<'a>>,
    /// Printed by `scontrol`, which shows the state of the moment and inherited values.
    pub shown: bool,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: String,
    pub value: String,
    file: &'a str,
    line: u32,
}

impl Entry<'_> {
    pub fn error(&self, cause: &str) -> Error {
        Error::at(self.line, format!("{}: {cause}", self.key)).in_file(self.file)
    }
}

impl Record<'_> {
    /// Empty when the key is absent.
    pub fn text(&self, key: &str) -> &str {
        self.entries.get(key).map_or("", |entry| &entry.value)
    }

    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        let entry = self.entries.get(key).filter(|entry| !entry.value.is_empty());
        entry.map(|entry| read(&entry.value).map_err(|cause| entry.error(&cause))).transpose()
    }

    /// Leaves the field alone when the key is absent.
    pub fn set<T>(
        &self,
        field: &mut T,
        key: &str,
        read: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *field = value;
        }
        Ok(())
    }

    /// Notes each entry that turns on something that is not modelled.
    pub fn check(&self, except: &[&str], notes: &mut Notes) {
        for (_, entry) in self.entries.iter().filter(|(key, _)| !except.contains(&key.as_str())) {
            notes.check(&entry.key, &entry.value);
        }
    }
}

impl<'a> Conf<'a> {
    /// Takes names and texts. A file that another includes is read only in that place.
    pub fn read(files: &[(&'a str, &'a str)], notes: &mut Notes) -> Result<Self> {
        let included: Vec<String> = files.iter().flat_map(|(_, text)| includes(text)).collect();
        let ranked = files.iter().map(|&(name, text)| {
            let is_included = included.iter().any(|path| could_be(path, name));
            ((is_shown(text), is_included, base_name(name) != "slurm.conf", name), text)
        });
        let ranked = sorted_by_key(ranked, |&(rank, _)| rank);
        let files: Vec<_> = ranked.into_iter().map(|((.., name), text)| (name, text)).collect();
        let mut conf = Self::default();
        for &file in &files {
            if !conf.files_read.contains(&file.0) {
                conf.read_file(file, &files, &mut Vec::new(), notes)?;
            }
        }
        if !conf.stray_lines.is_empty() {
            notes.assume(format!("there is no setting on {}", listed(&conf.stray_lines)));
        }
        apply_defaults(&mut conf.nodes, "nodename");
        apply_defaults(&mut conf.partitions, "partitionname");
        Ok(conf)
    }

    /// Whether there are cluster-wide settings, and not only nodes and partitions.
    pub fn has_policy(&self) -> bool {
        self.settings.entries.keys().any(|key| is_modelled(key))
    }

    /// Whether a setting that is absent is really unset, which an excerpt does not show.
    pub fn is_whole(&self) -> bool {
        let marks = ["accountingstoragetres", "accountingstoragetype", "slurmctldhost"];
        self.missing_includes.is_empty()
            && marks.iter().any(|key| !self.settings.text(key).is_empty())
    }

    fn read_file(
        &mut self,
        (file, text): (&'a str, &'a str),
        files: &[(&'a str, &'a str)],
        open: &mut Vec<&'a str>,
        notes: &mut Notes,
    ) -> Result<()> {
        self.files_read.push(file);
        open.push(file);
        let shown = is_shown(text);
        for (line, text) in if shown { shown_lines(text) } else { logical_lines(text) } {
            let Some(path) = included_path(&text) else {
                self.read_line(file, line, &text, shown, notes)?;
                continue;
            };
            let path = path.replace("%c", self.settings.text("clustername"));
            let matches = files.iter().filter(|(name, _)| could_be(&path, name));
            let refuse = |cause| Error::at(line, cause).in_file(file);
            match matches.max_by_key(|(name, _)| (name.ends_with(&path), !open.contains(name))) {
                None => self.missing_includes.push(base_name(&path).to_owned()),
                Some((name, _)) if open.contains(name) => {
                    return Err(refuse(format!("Include {} is circular", quoted(&path))));
                }
                Some(_) if self.files_read.len() >= MAX_FILES_READ || open.len() > 32 => {
                    return Err(refuse(format!("more than {MAX_FILES_READ} or too deep includes")));
                }
                Some(&included) => self.read_file(included, files, open, notes)?,
            }
        }
        open.pop();
        Ok(())
    }

    fn read_line(
        &mut self,
        file: &'a str,
        line: u32,
        text: &str,
        shown: bool,
        notes: &mut Notes,
    ) -> Result<()> {
        let (pairs, has_stray_words) = pairs(text);
        let mut record = Record { entries: BTreeMap::new(), shown };
        for (key, value) in &pairs {
            let entry = Entry { key: (*key).to_owned(), value: (*value).to_owned(), file, line };
            record.entries.insert(canonical(key), entry);
        }
        let first = pairs.first().map(|(key, _)| canonical(key)).unwrap_or_default();
        let owns_line = ["nodename", "partitionname", "nodeset"].contains(&first.as_str());
        if text.contains("{{") && !shown && (owns_line || is_modelled(&first)) {
            let cause = format!("this is a template. In its place, export: {}", commands::CONFIG);
            return Err(record.entries[&first].error(&cause));
        }
        if has_stray_words && !shown && (owns_line || is_modelled(&first)) {
            let cause = "a value has a space in it. Remove the space, or put the value in quotes";
            return Err(record.entries[&first].error(cause));
        }
        if owns_line && record.text(&first).is_empty() {
            return Err(record.entries[&first].error("the name is missing"));
        }
        if !shown && OF_A_LINE.contains(&first.as_str()) {
            let cause = "this belongs on a NodeName or PartitionName line. Is a \\ missing from the line above?";
            return Err(record.entries[&first].error(cause));
        }
        match first.as_str() {
            "" if !shown => self.stray_lines.push(format!("line {line} of {}", base_name(file))),
            "nodename" => self.nodes.push(record),
            "partitionname" => self.partitions.push(record),
            "nodeset" => self.node_sets.push(record),
            "downnodes" => self.down_nodes.push(record),
            "switchname" | "blockname" => notes.leave_out("SwitchName"),
            "reservationname" => notes.leave_out("Reservation"),
            _ => self.settings.entries.append(&mut record.entries),
        }
        Ok(())
    }
}

/// Whether any line starts with a setting that the readers use.
pub fn has_settings(text: &str) -> bool {
    logical_lines(text).iter().any(|(_, line)| {
        included_path(line).is_some()
            || pairs(line).0.first().is_some_and(|(key, _)| is_modelled(&canonical(key)))
    })
}

fn is_modelled(key: &str) -> bool {
    const STARTS: [&str; 16] = [
        "priority",
        "fairshare",
        "schedulerparameters",
        "schedulertype",
        "selecttype",
        "preempt",
        "defmem",
        "defcpu",
        "maxmem",
        "accountingstorageenforce",
        "accountingstoragetres",
        "enforcepartlimits",
        "clustername",
        "nodename",
        "nodeset",
        "partitionname",
    ];
    STARTS.iter().any(|start| key.starts_with(start))
}

fn canonical(key: &str) -> String {
    match key.to_ascii_lowercase().as_str() {
        "procs" | "cputot" => "cpus",
        "features" | "availablefeatures" => "feature",
        "shared" => "oversubscribe",
        other => other,
    }
    .to_owned()
}

/// Whether the file given under this name can be the one that an Include means.
fn could_be(path: &str, name: &str) -> bool {
    match base_name(path).split_once("%c") {
        Some((before, after)) => base_name(name).starts_with(before) && name.ends_with(after),
        None => base_name(path) == base_name(name),
    }
}

/// Folds each line named DEFAULT into the lines after it.
fn apply_defaults(records: &mut Vec<Record>, name_key: &str) {
    let mut defaults = BTreeMap::new();
    records.retain_mut(|record| {
        let name = record.text(name_key);
        // `scontrol` shows a partition that is really called "default" as it shows any other.
        if name.eq_ignore_ascii_case("default") && !record.shown {
            defaults.append(&mut record.entries);
            return false;
        }
        for (key, entry) in defaults.iter().filter(|_| !record.shown) {
            record.entries.entry(key.clone()).or_insert_with(|| entry.clone());
        }
        true
    });
}
