//! Whatever in a scenario has no slider, as fields of text.
//!
//! A line of `fields.txt` has the forms that show a field, its path in the scenario file, its label,
//! its kind, what having no value means, and its help.

mod value;

use serde_json::Value;

use crate::scenario::{List, Problem, Scenario};

const FIELDS: &str = include_str!("fields.txt");
/// Tables that are left out while they are empty. Any other must exist for its fields to show.
const OPTIONAL_TABLES: [&str; 2] = ["limits", "defaults"];

/// One thing in a scenario. The numbers are positions in its lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    About,
    Priority,
    Scheduling,
    Preemption,
    Defaults,
    Entry(List, usize),
    Account(usize),
    Appetite(usize),
    /// An account, and a user in it.
    User(usize, usize),
    /// A kind of job, and a route of it.
    Route(usize, usize),
    Event(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub path: &'static str,
    pub label: &'static str,
    /// `switch` takes `yes` or `no`, `choice` one of the options, and `set` any of them with commas.
    pub kind: &'static str,
    pub options: Vec<&'static str>,
    /// What empty text means.
    pub unset: &'static str,
    pub help: &'static str,
    pub text: String,
}

impl Field {
    pub fn is_limit(&self) -> bool {
        self.path.starts_with("limits/")
    }

    /// As a scenario file spells it, which is Slurm's name where there is one.
    pub fn key(&self) -> &'static str {
        split(self.path).1
    }
}

impl Form {
    /// Nothing if the scenario has no such thing.
    pub fn fields(self, scenario: &Scenario) -> Vec<Field> {
        let (name, pointer) = self.place();
        let excerpt = self.excerpt(scenario);
        let Some(own) = excerpt.pointer(&pointer) else { return Vec::new() };
        let field = |line: &'static str| {
            let [forms, path, label, kind, unset, help] = line.split('|').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let (table, at) = (split(path).0, |path: &str| own.pointer(&format!("/{path}")));
            let is_there =
                table.is_empty() || OPTIONAL_TABLES.contains(&table) || at(table).is_some();
            if !is_there || forms.split(' ').all(|form| form != name) {
                return None;
            }
            let mut options: Vec<_> = kind.split(' ').collect();
            let kind = options.remove(0);
            let stored =
                if path == "account" { excerpt.pointer("/accounts/0/name") } else { at(path) };
            let text = stored.map(|stored| value::write(kind, stored)).unwrap_or_default();
            Some(Field { path, label, kind, options, unset, help, text })
        };
        FIELDS.lines().filter_map(field).collect()
    }

    /// Empty text unsets the field. Changes nothing if it fails.
    pub fn set(self, scenario: &mut Scenario, path: &str, text: &str) -> Result<(), Problem> {
        let fields = self.fields(scenario);
        let field = fields.iter().find(|field| field.path == path);
        let field = field.ok_or_else(|| Problem::new(path, "there is no such field"))?;
        let (old, text) = (field.text.as_str(), text.trim());
        // The name is the first field of whatever has one.
        let name = &fields[0].text;
        match (self, path) {
            _ if old == text => Ok(()),
            (Self::Entry(list, _), "name") => scenario.rename_in(list, old, text),
            (Self::Account(_), "name") => scenario.rename_account(old, text),
            (Self::Account(_), "parent") => scenario.move_account(name, text),
            (Self::User(..), "name") => scenario.rename_user(old, text),
            (Self::User(..), "account") => scenario.move_user(old, name, text),
            _ => {
                let value = value::read(field.kind, text, &scenario.main_tres());
                let value = value.map_err(|message| Problem::new(path, message))?;
                scenario.edit(|scenario| self.store(scenario, path, value))
            }
        }
    }

    fn store(self, scenario: &mut Scenario, path: &str, value: Value) -> Result<(), Problem> {
        let mut excerpt = self.excerpt(scenario);
        let (table, key) = split(path);
        if let Some(own) = excerpt.pointer_mut(&self.place().1) {
            let steps = table.split_terminator('/');
            let table = steps.fold(own, |outer, step| &mut outer[step]);
            table[key] = value;
            table.as_object_mut().into_iter().for_each(|all| all.retain(|_, it| !it.is_null()));
        }
        let mut edited: Scenario = serde_json::from_str(&excerpt.to_string())
            .map_err(|_| Problem::new(path, "this needs a value that is in its range"))?;
        std::mem::swap(&mut edited.accounts, &mut scenario.accounts);
        if let Some((index, account)) = self.account().zip(scenario.accounts.pop()) {
            edited.accounts[index] = account;
        }
        if let (Self::Entry(List::Partitions, own), "Default") = (self, path) {
            let partitions = edited.partitions.iter_mut().enumerate();
            partitions.for_each(|(index, partition)| partition.default &= index == own);
        }
        *scenario = Scenario { trace: scenario.trace.take(), ..edited };
        Ok(())
    }

    fn account(self) -> Option<usize> {
        match self {
            Self::Account(index) | Self::Appetite(index) | Self::User(index, _) => Some(index),
            _ => None,
        }
    }

    /// The scenario with no account but the form's own, since there may be thousands.
    fn excerpt(self, scenario: &Scenario) -> Value {
        let own = self.account().and_then(|index| scenario.accounts.get(index));
        let accounts = own.into_iter().cloned().collect();
        let excerpt = Scenario { accounts, trace: None, ..scenario.clone() };
        // By way of text, whose reader and writer the wasm holds already.
        serde_json::from_str(&serde_json::to_string(&excerpt).unwrap_or_default())
            .unwrap_or_default()
    }

    /// Its name in `fields.txt`, and its place in the excerpt.
    fn place(self) -> (&'static str, String) {
        match self {
            Self::About => ("about", String::new()),
            Self::Defaults => ("defaults", String::new()),
            Self::Priority => ("priority", "/priority".into()),
            Self::Scheduling => ("scheduling", "/scheduling".into()),
            Self::Preemption => ("preemption", "/preemption".into()),
            Self::Entry(List::Nodes, index) => ("nodes", format!("/nodes/{index}")),
            Self::Entry(List::Partitions, index) => ("partition", format!("/partitions/{index}")),
            Self::Entry(List::Qos, index) => ("qos", format!("/qos/{index}")),
            Self::Entry(List::Kinds, index) => ("kind", format!("/demand/kinds/{index}")),
            Self::Account(0) => ("root", "/accounts/0".into()),
            Self::Account(_) => ("account", "/accounts/0".into()),
            Self::Appetite(_) => ("appetite", "/accounts/0".into()),
            Self::User(_, index) => ("user", format!("/accounts/0/users/{index}")),
            Self::Route(kind, index) => ("route", format!("/demand/kinds/{kind}/routes/{index}")),
            Self::Event(index) => ("event", format!("/demand/events/{index}")),
        }
    }
}

/// A path's table and its key.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
