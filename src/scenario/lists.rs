//! Adding, renaming and removing node groups, partitions, QOS and kinds of job. Each edit keeps
//! every reference right, and changes nothing if it fails.

use super::{Association, Happening, JobKind, NodeGroup, Partition, Problem, Qos, Route, Scenario};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Nodes,
    Partitions,
    Qos,
    Kinds,
}

impl Scenario {
    pub fn names_in(&self, list: List) -> Vec<String> {
        match list {
            List::Nodes => self.nodes.iter().map(|it| it.name.clone()).collect(),
            List::Partitions => self.partitions.iter().map(|it| it.name.clone()).collect(),
            List::Qos => self.qos.iter().map(|it| it.name.clone()).collect(),
            List::Kinds => self.demand.kinds.iter().map(|it| it.name.clone()).collect(),
        }
    }

    /// Adds a copy of the entry at `model`. New nodes join the partitions of their model.
    pub fn add_to(&mut self, list: List, name: &str, model: usize) -> Result<(), Problem> {
        fn copy<T: Clone + Default>(all: &[T], model: usize) -> T {
            all.get(model).cloned().unwrap_or_default()
        }
        self.edit(|scenario| {
            let Scenario { nodes, partitions, qos, demand, .. } = scenario;
            let name = name.trim().to_owned();
            match list {
                List::Nodes => {
                    let model = copy(nodes, model);
                    for groups in partitions.iter_mut().filter_map(|it| it.nodes.as_mut()) {
                        groups.extend(groups.contains(&model.name).then(|| name.clone()));
                    }
                    nodes.push(NodeGroup { name, hosts: String::new(), ..model });
                }
                List::Partitions => {
                    partitions.push(Partition { name, default: false, ..copy(partitions, model) });
                }
                List::Qos => qos.push(Qos { name, ..copy(qos, model) }),
                List::Kinds => demand.kinds.push(JobKind { name, ..copy(&demand.kinds, model) }),
            }
            Ok(())
        })
    }

    pub fn rename_in(&mut self, list: List, name: &str, new_name: &str) -> Result<(), Problem> {
        if self.trace.is_some() && matches!(list, List::Partitions | List::Qos) {
            return Err(Problem::new(name, "the trace's jobs ask for it by this name"));
        }
        self.edit(|scenario| {
            scenario.replace_name(list, name, Some(new_name.trim()));
            Ok(())
        })
    }

    /// Jobs that named a removed partition or QOS take the default one.
    pub fn remove_from(&mut self, list: List, name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            match list {
                List::Nodes => scenario.nodes.retain(|it| it.name != name),
                List::Partitions => scenario.remove_partition(name),
                List::Qos => scenario.qos.retain(|it| it.name != name),
                List::Kinds => scenario.demand.kinds.retain(|it| it.name != name),
            }
            scenario.replace_name(list, name, None);
            Ok(())
        })
    }

    fn remove_partition(&mut self, name: &str) {
        let was_default = self.partitions.iter().any(|it| it.name == name && it.default);
        self.partitions.retain(|it| it.name != name);
        if let Some(first) = self.partitions.first_mut() {
            first.default |= was_default;
        }
        // A person's only association stays, and is then for every partition.
        for users in self.accounts.iter_mut().map(|account| &mut account.users) {
            for index in (0..users.len()).rev() {
                let user = &users[index];
                if user.partition.as_deref() == Some(name)
                    && users.iter().filter(|other| other.name == user.name).count() > 1
                {
                    users.remove(index);
                }
            }
        }
    }

    fn replace_name(&mut self, list: List, old: &str, new: Option<&str>) {
        let swap = Swap { old, new };
        match list {
            List::Nodes => {
                self.nodes.iter_mut().for_each(|it| swap.own(&mut it.name));
                self.partitions.iter_mut().flat_map(|it| &mut it.nodes).for_each(|it| swap.all(it));
                self.demand.events.retain_mut(|event| match &mut event.what {
                    Happening::Outage { node_group, .. } => swap.keeps(node_group),
                    _ => true,
                });
            }
            List::Partitions => {
                self.partitions.iter_mut().for_each(|it| swap.own(&mut it.name));
                self.routes().for_each(|route| swap.all(&mut route.partitions));
                let users = self.accounts.iter_mut().flat_map(|account| &mut account.users);
                users.for_each(|user| swap.optional(&mut user.partition));
            }
            List::Qos => self.replace_qos(swap),
            List::Kinds => {
                self.demand.kinds.iter_mut().for_each(|it| swap.own(&mut it.name));
                for account in &mut self.accounts {
                    let project = account.tier.as_mut().map(|tier| &mut tier.project);
                    for appetite in account.demand.iter_mut().chain(project) {
                        if let (Some(weight), Some(new)) = (appetite.mix.remove(old), new) {
                            appetite.mix.insert(new.to_owned(), weight);
                        }
                    }
                }
            }
        }
    }

    fn replace_qos(&mut self, swap: Swap) {
        for qos in &mut self.qos {
            swap.own(&mut qos.name);
            swap.all(&mut qos.preempt);
        }
        for partition in &mut self.partitions {
            swap.optional(&mut partition.qos);
            swap.allowed(&mut partition.allow_qos);
            swap.all(&mut partition.deny_qos);
        }
        self.routes().for_each(|route| swap.optional(&mut route.qos));
        let in_association = |association: &mut Association| {
            association.qos.iter_mut().for_each(|allowed| swap.allowed(allowed));
            swap.optional(&mut association.default_qos);
        };
        for account in &mut self.accounts {
            in_association(&mut account.association);
            account.users.iter_mut().for_each(|user| in_association(&mut user.association));
        }
    }

    fn routes(&mut self) -> impl Iterator<Item = &mut Route> {
        self.demand.kinds.iter_mut().flat_map(|kind| &mut kind.routes)
    }
}

/// A name that changes or, with no new one, goes.
#[derive(Clone, Copy)]
struct Swap<'a> {
    old: &'a str,
    new: Option<&'a str>,
}

impl Swap<'_> {
    fn own(self, name: &mut String) {
        if let Some(new) = self.new.filter(|_| name == self.old) {
            new.clone_into(name);
        }
    }

    fn keeps(self, name: &mut String) -> bool {
        self.own(name);
        self.new.is_some() || name != self.old
    }

    fn optional(self, name: &mut Option<String>) {
        name.take_if(|name| !self.keeps(name));
    }

    fn all(self, names: &mut Vec<String>) {
        names.retain_mut(|name| self.keeps(name));
    }

    /// An empty list would allow everything.
    fn allowed(self, names: &mut Vec<String>) {
        match &mut names[..] {
            [only] => self.own(only),
            _ => self.all(names),
        }
    }
}
