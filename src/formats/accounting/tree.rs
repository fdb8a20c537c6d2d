//! Gathers accounts, users and QOS from any number of files into one tree.

use std::collections::BTreeMap;

use super::fields::{set_association, set_qos};
use super::stated::Stated;
use crate::formats::error::quoted;
use crate::formats::values::{is_one_of, list};
use crate::formats::{Error, MAX_ASSOCIATIONS, Notes, commands};
use crate::scenario::{Account, Association, Limit, LimitValue, Qos, ROOT, User};

pub type Fields<'a> = Vec<(&'a str, &'a str)>;

#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// The account itself, and its parent if the file says.
    Under(Option<&'a str>),
    User {
        name: &'a str,
        partition: &'a str,
    },
}

#[derive(Clone, Default)]
pub struct Database {
    pub cluster: String,
    /// The one to blame for a tree that does not hold together.
    pub file: String,
    pub qos: BTreeMap<String, Qos>,
    /// `sacctmgr show assoc` repeats on each row the values that it inherits.
    pub shows_inherited: bool,
    pub stated: Stated,
    accounts: BTreeMap<String, Branch>,
    associations: usize,
}

#[derive(Clone, Default)]
struct Branch {
    parent: Option<String>,
    association: Association,
    /// By name and partition.
    users: BTreeMap<(String, String), Association>,
}

impl Database {
    pub fn has_accounts(&self) -> bool {
        !self.accounts.is_empty()
    }

    pub fn name_cluster(&mut self, name: &str) -> Result<(), String> {
        if self.cluster.is_empty() {
            self.cluster = name.to_owned();
        }
        (name.is_empty() || self.is_of_cluster(name)).then_some(()).ok_or_else(|| {
            format!(
                "this mixes the clusters {} and {}. Export one, with: where cluster=NAME",
                quoted(&self.cluster),
                quoted(name)
            )
        })
    }

    /// Either name may be cut short, and then ends with `+`.
    pub fn is_of_cluster(&self, name: &str) -> bool {
        let (own, other) = (self.cluster.to_lowercase(), name.to_lowercase());
        let is_cut_from =
            |cut: &str, whole: &str| cut.strip_suffix('+').is_some_and(|it| whole.starts_with(it));
        own == other || is_cut_from(&own, &other) || is_cut_from(&other, &own)
    }

    /// Slurm has `normal` from the start and gives it to all, and a dump may leave both unsaid.
    pub fn supply_normal_qos(&mut self) {
        let names_qos = |branch: &Branch| {
            branch
                .users
                .values()
                .chain([&branch.association])
                .any(|it| it.qos.is_some() || it.default_qos.is_some())
        };
        if self.has_accounts() && !self.qos.is_empty() && !self.accounts.values().any(names_qos) {
            self.qos.entry(Qos::default().name).or_default();
        }
    }

    pub fn require_account(&self, name: &str) -> Result<(), String> {
        let exists = name == ROOT || self.accounts.contains_key(name);
        exists
            .then_some(())
            .ok_or_else(|| format!("no line above adds the account {}", quoted(name)))
    }

    pub fn add_qos(
        &mut self,
        name: &str,
        fields: &Fields,
        notes: &mut Notes,
    ) -> Result<(), String> {
        if name.is_empty() {
            return Err("this QOS has no name".to_owned());
        }
        let name = name.to_lowercase();
        let qos = self.qos.entry(name.clone()).or_insert(Qos { name, ..Qos::default() });
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
            set_qos(qos, key, value, notes).map_err(|cause| format!("{key}: {cause}"))?;
        }
        let flags = fields.iter().filter(|(key, _)| is_one_of(key, &["flags"]));
        if flags.flat_map(|(_, flags)| list(flags)).any(|flag| is_one_of(flag, &["relative"])) {
            qos.limits.retain(|limit, _| !limit.is_per_tres());
        }
        Ok(())
    }

    pub fn add(
        &mut self,
        account: &str,
        place: Place,
        fields: &Fields,
        notes: &mut Notes,
    ) -> Result<(), String> {
        if account.is_empty() || matches!(place, Place::User { name: "", .. }) {
            return Err("this association has no name".to_owned());
        }
        let account = account.to_lowercase();
        self.associations += usize::from(!self.accounts.contains_key(&account));
        let branch = self.accounts.entry(account).or_default();
        let association = match place {
            Place::Under(parent) => {
                branch.parent = branch.parent.take().or(parent.map(str::to_lowercase));
                &mut branch.association
            }
            Place::User { name, partition } => {
                let key = (name.to_owned(), partition.to_owned());
                // Without -m, sshare shows an association for one partition as any other.
                let known =
                    branch.users.range(key.clone()..).next().map(|(known, _)| known.clone());
                let has_usage = fields.iter().any(|(key, _)| is_one_of(key, &["rawusage"]));
                let known = known.filter(|it| it.0 == name && partition.is_empty() && has_usage);
                let key = known.unwrap_or(key);
                self.associations += usize::from(!branch.users.contains_key(&key));
                branch.users.entry(key).or_default()
            }
        };
        if self.associations > MAX_ASSOCIATIONS {
            return Err(format!(
                "more than {MAX_ASSOCIATIONS} associations, the most that can be simulated"
            ));
        }
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
            set_association(association, key, value, notes)
                .map_err(|cause| format!("{key}: {cause}"))?;
        }
        Ok(())
    }

    /// Depth first, with siblings in the order of their names.
    pub fn take_accounts(&mut self, notes: &mut Notes) -> Result<Vec<Account>, Error> {
        let mut branches = std::mem::take(&mut self.accounts);
        let root = branches.remove(ROOT);
        if root.is_none() {
            notes.assume(
                "the listing is part of a tree: its top accounts are all that the root has",
            );
        }
        let unplaced = branches.values().filter(|branch| branch.parent.is_none()).count();
        if unplaced > 1 {
            return Err(Error::new(format!(
                "the accounts have neither a ParentName column nor indentation, so their tree is unknown. Export it with: {}",
                commands::ASSOCIATIONS
            )));
        }
        if let Some((name, _)) =
            branches.iter().find(|(_, it)| it.parent.is_none() && branches.len() > 1)
        {
            notes.assume(format!(
                "{} is just below the root, since no parent is given for it",
                quoted(name)
            ));
        }
        let mut children: BTreeMap<String, Vec<(String, Branch)>> = BTreeMap::new();
        for (name, branch) in branches {
            let parent = branch.parent.clone().unwrap_or_else(|| ROOT.to_owned());
            children.entry(parent).or_default().push((name, branch));
        }
        let mut accounts = Vec::new();
        let top = (ROOT.to_owned(), root.unwrap_or_default());
        let mut stack = vec![(top, String::new(), Association::default())];
        while let Some(((name, mut branch), parent, inherited)) = stack.pop() {
            let below = children.remove(&name).unwrap_or_default();
            let of_children = below.iter().map(|(_, child)| &child.association);
            keep_own_usage(&mut branch.association, of_children.chain(branch.users.values()));
            let passed_on = self.inherit(&mut branch.association, &inherited);
            let users = branch.users.into_iter().map(|((name, partition), mut association)| {
                self.inherit(&mut association, &passed_on);
                User { name, partition: Some(partition).filter(|it| !it.is_empty()), association }
            });
            let users = users.collect();
            stack.extend(below.into_iter().rev().map(|it| (it, name.clone(), passed_on.clone())));
            accounts.push(Account {
                name,
                parent,
                association: branch.association,
                users,
                ..Account::default()
            });
        }
        match children.keys().next() {
            None => Ok(accounts),
            Some(parent) => Err(Error::new(format!(
                "the parent account {} is not listed, or lies below itself",
                quoted(parent)
            ))),
        }
    }

    /// Applies `+x` and `-x`, drops what is only inherited, and returns what the children inherit.
    fn inherit(&self, own: &mut Association, above: &Association) -> Association {
        if let Some(list) = &mut own.qos {
            let edits = std::mem::take(list);
            if edits.iter().all(|edit| edit.starts_with(['+', '-'])) {
                list.clone_from(above.qos.as_ref().unwrap_or(&Vec::new()));
            }
            for edit in &edits {
                match edit.strip_prefix('-') {
                    Some(name) => list.retain(|kept| kept != name),
                    None => list.push(edit.trim_start_matches('+').to_owned()),
                }
            }
            list.sort();
            list.dedup();
        }
        let mut passed_on = Association {
            priority: own.priority.or(above.priority),
            qos: own.qos.clone().or_else(|| above.qos.clone()),
            default_qos: own.default_qos.clone().or_else(|| above.default_qos.clone()),
            ..Association::default()
        };
        if self.shows_inherited {
            let inheritable = own.limits.iter().filter(|(limit, _)| is_inherited(**limit));
            passed_on.limits = inheritable.map(|(limit, value)| (*limit, value.clone())).collect();
            own.priority.take_if(|priority| Some(*priority) == above.priority);
            own.qos.take_if(|list| Some(&*list) == above.qos.as_ref());
            own.default_qos.take_if(|name| Some(&*name) == above.default_qos.as_ref());
            own.limits.retain(|limit, value| match (value, above.limits.get(limit)) {
                (LimitValue::PerTres(counts), Some(LimitValue::PerTres(inherited))) => {
                    counts.retain(|tres, count| inherited.get(tres) != Some(count));
                    !counts.is_empty()
                }
                (value, inherited) => Some(&*value) != inherited,
            });
        }
        passed_on
    }
}

fn is_inherited(limit: Limit) -> bool {
    super::limit_name(limit).starts_with("Max")
}

/// `sshare` gives an account the usage of everything below it, each figure truncated.
fn keep_own_usage<'a>(account: &mut Association, children: impl Iterator<Item = &'a Association>) {
    let (count, sum) =
        children.fold((0.0, 0.0), |(count, sum), child| (count + 1.0, sum + child.raw_usage));
    let own = account.raw_usage - sum;
    account.raw_usage = if own > count { own } else { 0.0 };
}
