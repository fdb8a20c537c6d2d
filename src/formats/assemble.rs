//! Puts what the files gave over a starting scenario, and fills in what none of them gave.

use std::collections::BTreeSet;

use serde::Serialize;

use super::accounting::Database;
use super::conf::{Conf, Selection, drop_untracked, read_nodes, read_partitions, read_settings};
use super::error::quoted;
use super::notes::{counted, listed};
use super::trace::{self, Placement, Trace};
use super::{Error, Notes, Result, commands, stand_ins, time_stamp};
use crate::scenario::order::sorted_by_key;
use crate::scenario::{Partition, Qos, Scenario, presets};

pub struct Parts<'a> {
    pub conf: Conf<'a>,
    pub database: Database,
    pub trace: Option<&'a Trace>,
    pub placement: Placement,
}

/// What the inputs hold. Stand-ins for what they lack are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub nodes: u64,
    pub gpus: u64,
    pub partitions: usize,
    /// Besides the root.
    pub accounts: usize,
    /// Each person once.
    pub users: usize,
    /// Each user once for each account and partition.
    pub user_associations: usize,
    pub qos: usize,
    pub jobs: usize,
}

pub fn assemble(
    parts: &Parts,
    base: Option<Scenario>,
    notes: &mut Notes,
) -> Result<(Scenario, Counts)> {
    let Parts { ref conf, ref database, trace, ref placement } = *parts;
    let has_base = base.is_some();
    let has_cluster = !conf.nodes.is_empty() || !conf.partitions.is_empty();
    let has_accounts = database.has_accounts();
    let has_files = has_cluster || has_accounts || conf.has_policy() || !database.qos.is_empty();
    if !has_base && !has_files && trace.is_none() {
        return Err(Error::new(format!(
            "there is no cluster, policy, account or job here. Export the configuration with: {}",
            commands::CONFIG
        )));
    }
    let mut scenario = base.unwrap_or_else(|| stand_ins::policy(conf.has_policy(), notes));
    let is_attached = trace.is_some_and(|trace| trace.is_source_of(&scenario));
    if let (Some(source), None) = (&scenario.trace, trace) {
        return Err(trace::missing(source));
    }
    apply_conf(conf, &mut scenario, notes)?;
    apply_database(database.clone(), &mut scenario, notes)?;
    let mut counts = Counts { partitions: scenario.partitions.len(), ..Counts::default() };
    counts.qos = if has_base || !database.qos.is_empty() { scenario.qos.len() } else { 0 };
    let is_inferred = scenario.nodes.is_empty() && trace.is_some();
    if let Some(trace) = trace.filter(|_| is_inferred) {
        trace::infer_cluster(trace, &mut scenario, notes)?;
        counts.partitions = scenario.partitions.len();
    }
    counts.add_nodes(&scenario);
    if scenario.nodes.is_empty() {
        let preset = presets::load(presets::DEFAULT).map_err(|problem| vec![problem])?;
        stand_ins::cluster(preset, &mut scenario, notes);
    }
    complete_partitions(&mut scenario, notes);
    complete_qos(&mut scenario, trace.filter(|_| !has_base || has_files), notes);
    if conf.is_whole() {
        drop_untracked(conf, &mut scenario, notes);
    }
    if (has_accounts || !database.qos.is_empty()) && !scenario.scheduling.enforces_limits() {
        notes.understand(
            "no limit of an account or a QOS binds, since AccountingStorageEnforce lacks limits",
        );
    }
    if let Some(trace) = trace {
        notes.extend(&trace.notes);
        if !is_attached || has_cluster || has_accounts {
            attach(trace, &mut scenario, placement, is_attached, notes)?;
        }
        if let Some(source) = scenario.trace.as_mut().filter(|_| is_inferred || has_cluster) {
            source.cluster_unconfirmed = is_inferred;
        }
        counts.jobs = trace.job_count();
        let (first, last) = trace.span();
        let (first, last) = (time_stamp::format(first), time_stamp::format(last));
        notes.understand(format!(
            "{}, submitted from {first} to {last}",
            counted(counts.jobs, "job")
        ));
    }
    if has_base || has_accounts || trace.is_some() {
        counts.add_accounts(&scenario, has_base || has_accounts);
    }
    if trace.is_none() && (!has_base || has_cluster || has_accounts) {
        stand_ins::demand(&mut scenario, notes);
    } else {
        stand_ins::forget_unknown_qos(&mut scenario);
    }
    Ok((scenario, counts))
}

impl Counts {
    fn add_nodes(&mut self, scenario: &Scenario) {
        for group in &scenario.nodes {
            self.nodes += u64::from(group.count);
            self.gpus = self.gpus.saturating_add(u64::from(group.count) * u64::from(group.gpus));
        }
    }

    /// The user `root` counts only where an input lists it.
    fn add_accounts(&mut self, scenario: &Scenario, with_root: bool) {
        let users = scenario.accounts.iter().flat_map(|account| &account.users);
        let users: Vec<&str> =
            users.skip(usize::from(!with_root)).map(|it| it.name.as_str()).collect();
        self.accounts = scenario.accounts.len() - 1;
        self.user_associations = users.len();
        self.users = users.into_iter().collect::<BTreeSet<_>>().len();
    }
}

fn apply_conf(conf: &Conf, scenario: &mut Scenario, notes: &mut Notes) -> Result<()> {
    let mut selection = Selection::default();
    if conf.has_policy() {
        selection = read_settings(conf, scenario, notes)?;
        scenario.summary.clear();
        scenario.preset.clear();
        notes.understand("the priority, scheduling and preemption settings");
    }
    if !conf.missing_includes.is_empty() {
        let files = listed(&conf.missing_includes);
        notes.assume(format!("nothing is in the included files that were not given: {files}"));
    }
    if conf.nodes.is_empty() && conf.partitions.is_empty() {
        return Ok(());
    }
    let nodes = read_nodes(conf, selection, notes)?;
    let (groups, partitions) =
        read_partitions(conf, &nodes, selection, scenario.preemption.mode, notes)?;
    notes.understand(format!(
        "{} and {}",
        counted(nodes.len(), "node"),
        counted(partitions.len(), "partition")
    ));
    if nodes.is_empty() {
        notes.assume(format!(
            "each partition has every node. Export the nodes with: {}",
            commands::CONFIG
        ));
    } else {
        let named =
            groups.iter().map(|it| format!("{} ({})", it.name, counted(it.count as usize, "node")));
        if groups.len() > 1 {
            notes.understand(format!("these groups of like nodes: {}", listed(named)));
        }
        scenario.nodes = groups;
    }
    scenario.partitions = partitions;
    scenario.demand.events.clear();
    if !nodes.is_empty()
        && scenario.scheduling.consumable_memory
        && scenario.nodes.iter().all(|it| it.memory_mib == 1)
    {
        scenario.scheduling.consumable_memory = false;
        notes.assume("memory is never short, since no node has a RealMemory");
    }
    Ok(())
}

fn apply_database(
    mut database: Database,
    scenario: &mut Scenario,
    notes: &mut Notes,
) -> Result<()> {
    // Exported commands name the cluster by this, and with no name they would change every cluster.
    let names_cluster = database.has_accounts() && !database.cluster.is_empty();
    if scenario.name.is_empty() || (names_cluster && !scenario.preset.is_empty()) {
        scenario.name.clone_from(&database.cluster);
        scenario.summary.clear();
        scenario.preset.clear();
    } else if names_cluster && !database.is_of_cluster(&scenario.name) {
        let (own, other) = (quoted(&scenario.name), quoted(&database.cluster));
        notes.assume(format!("the accounts of the cluster {other} are also those of {own}"));
    }
    if !database.qos.is_empty() {
        // Jobs that name no QOS get this one.
        let normal = Qos::default().name;
        scenario.qos = sorted_by_key(database.qos.values().cloned(), |qos| qos.name != normal);
        notes.understand(format!("{} QOS", scenario.qos.len()));
    }
    if !database.has_accounts() {
        return Ok(());
    }
    let mut accounts =
        database.take_accounts(notes).map_err(|error| error.in_file(&database.file))?;
    database.stated.keep_the_rest(&scenario.accounts, &mut accounts);
    scenario.accounts = accounts;
    scenario.demand.events.clear();
    let users = scenario.accounts.iter().flat_map(|account| &account.users);
    let accounts = counted(scenario.accounts.len() - 1, "account");
    notes.understand(format!(
        "{accounts} below the root, and {}",
        counted(users.count(), "user association")
    ));
    if scenario.has_starting_usage() {
        notes.assume("RawUsage from sshare is the usage when the simulation begins, in place of any other history");
    }
    Ok(())
}

/// There must be a partition, and one for each association that names one.
fn complete_partitions(scenario: &mut Scenario, notes: &mut Notes) {
    let users = scenario.accounts.iter().flat_map(|account| &account.users);
    let mut missing: BTreeSet<&str> = users.filter_map(|user| user.partition.as_deref()).collect();
    missing.retain(|name| scenario.partitions.iter().all(|known| known.name != *name));
    if scenario.partitions.is_empty() && missing.is_empty() {
        missing.insert("all");
    }
    if !missing.is_empty() {
        notes.assume(format!(
            "a partition with every node and no limits, for want of its own line: {}",
            listed(&missing)
        ));
    }
    let partition = |name: &str| Partition { name: name.to_owned(), ..Partition::default() };
    scenario.partitions.extend(missing.into_iter().map(partition));
    if scenario.partitions.iter().all(|partition| !partition.default) {
        let open =
            scenario.partitions.iter().position(|it| !it.down && it.nodes != Some(Vec::new()));
        let has_choice = scenario.partitions.len() > 1;
        let chosen = &mut scenario.partitions[open.unwrap_or(0)];
        chosen.default = true;
        if has_choice {
            notes.assume(format!("a job that names no partition runs in {}", chosen.name));
        }
    }
}

/// Adds each QOS that is named and not described.
fn complete_qos(scenario: &mut Scenario, trace: Option<&Trace>, notes: &mut Notes) {
    let associations = scenario.accounts.iter().flat_map(|account| {
        account.users.iter().map(|user| &user.association).chain([&account.association])
    });
    let named = associations
        .flat_map(|it| it.qos.iter().flatten().chain(&it.default_qos))
        .chain(scenario.partitions.iter().flat_map(|it| it.qos.iter().chain(&it.allow_qos)))
        .chain(scenario.qos.iter().flat_map(|qos| &qos.preempt))
        .map(String::as_str)
        .chain(trace.into_iter().flat_map(Trace::qos_names));
    let mut missing: BTreeSet<&str> = named.collect();
    for qos in &scenario.qos {
        missing.remove(qos.name.as_str());
    }
    let missing: Vec<String> = missing.into_iter().map(Into::into).collect();
    if !missing.is_empty() {
        notes.assume(format!(
            "no priority and no limits for each QOS that is not described: {}",
            listed(&missing)
        ));
    }
    scenario.qos.extend(missing.into_iter().map(|name| Qos { name, ..Qos::default() }));
}

/// A trace takes the place of generated demand. One that was there already keeps its period.
fn attach(
    trace: &Trace,
    scenario: &mut Scenario,
    placement: &Placement,
    keeps_period: bool,
    notes: &mut Notes,
) -> Result<()> {
    let start = scenario.trace.as_ref().map(|source| source.start).filter(|_| keeps_period);
    let period = (scenario.days, scenario.warm_up_days);
    stand_ins::remove_demand(scenario, placement);
    scenario.summary.clear();
    trace::attach(trace, scenario, placement, notes)?;
    if let (Some(start), Some(source)) = (start, &mut scenario.trace) {
        source.start = start;
        (scenario.days, scenario.warm_up_days) = period;
    }
    Ok(())
}
