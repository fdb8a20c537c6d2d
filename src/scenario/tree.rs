//! Finding one's way in the account tree.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Account, Appetite, ROOT, Scenario, User};

impl Account {
    /// Members are the accounts directly under the root.
    pub fn is_member(&self) -> bool {
        self.parent == ROOT
    }

    /// The users who submit its generated jobs, the heaviest first.
    pub fn submitters(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.users.iter().map(|user| user.name.as_str()).collect();
        // A user has an association for each partition.
        names.dedup();
        names.truncate(self.demand.as_ref().map_or(0, |appetite| appetite.users as usize));
        names
    }

    /// Invents the users that its demand counts on.
    pub(super) fn add_submitting_users(&mut self) {
        self.invent_users(self.demand.as_ref().map_or(0, |appetite| appetite.users as usize));
    }

    /// Makes up the number with users set up like the last one listed.
    pub(super) fn invent_users(&mut self, wanted: usize) {
        for number in self.users.len()..wanted.min(super::MAX_ASSOCIATIONS) {
            let name = format!("{}-u{:02}", self.name, number + 1);
            self.users.push(User { name, ..self.users.last().cloned().unwrap_or_default() });
        }
    }
}

impl Scenario {
    pub fn members(&self) -> impl Iterator<Item = &Account> {
        self.accounts.iter().filter(|account| account.is_member())
    }

    /// Whether usage is on the books from the start, as `sshare` gives it, in place of a history.
    pub fn has_starting_usage(&self) -> bool {
        self.accounts.iter().any(|account| {
            let users = account.users.iter().map(|user| &user.association);
            users.chain([&account.association]).any(|association| association.raw_usage > 0.0)
        })
    }

    /// The accounts that have generated demand.
    pub fn appetites(&self) -> impl Iterator<Item = (&Account, &Appetite)> {
        self.accounts.iter().filter_map(|account| Some((account, account.demand.as_ref()?)))
    }

    pub(super) fn children(&self, parent: &str) -> impl Iterator<Item = usize> {
        (0..self.accounts.len()).filter(move |&index| self.accounts[index].parent == parent)
    }

    /// The account and all those below it, parents first; nothing if there is no such account.
    pub fn subtree(&self, name: &str) -> Vec<&Account> {
        let mut children: FxHashMap<&str, Vec<&Account>> = FxHashMap::default();
        for account in &self.accounts {
            children.entry(&account.parent).or_default().push(account);
        }
        let mut found = Vec::from_iter(self.accounts.iter().find(|account| account.name == name));
        let mut next = 0;
        while let Some(account) = found.get(next) {
            found.extend(children.remove(account.name.as_str()).unwrap_or_default());
            next += 1;
        }
        found
    }

    pub fn subtree_names(&self, name: &str) -> BTreeSet<String> {
        self.subtree(name).iter().map(|account| account.name.clone()).collect()
    }

    /// Removes an account and those below it, with everything that names them.
    pub(super) fn drop_subtree(&mut self, name: &str) {
        let gone = self.subtree_names(name);
        self.accounts.retain(|account| !gone.contains(&account.name));
        for appetite in self.accounts.iter_mut().filter_map(|account| account.demand.as_mut()) {
            appetite.like.take_if(|like| gone.contains(&like.account));
        }
        let events = &mut self.demand.events;
        events.retain(|event| !event.what.account().is_some_and(|name| gone.contains(name)));
        for partition in &mut self.partitions {
            partition.deny_accounts.retain(|name| !gone.contains(name));
            // An empty list would open the partition to everyone.
            if partition.allow_accounts.iter().any(|name| !gone.contains(name)) {
                partition.allow_accounts.retain(|name| !gone.contains(name));
            }
        }
    }
}
