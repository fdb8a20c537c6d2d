//! Lays a trace over a scenario.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::store::{Row, State, Trace};
use crate::formats::error::quoted;
use crate::formats::notes::{counted, listed};
use crate::formats::values::list;
use crate::formats::{Error, MAX_DAYS, Notes, Result, time_stamp};
use crate::scenario::order::sorted_by;
use crate::scenario::{Account, DAY, Defaults, ROOT, Scenario, TraceSource, User};

/// For accounts of the trace that the scenario lacks, the account to put each under. The others go
/// under the root.
pub type Placement = BTreeMap<String, String>;

/// Holds the users of a trace that names no accounts.
const EVERYONE: &str = "everyone";

/// Adds the owners that the tree lacks, and makes the whole trace the period shown.
pub fn attach(
    trace: &Trace,
    scenario: &mut Scenario,
    placement: &Placement,
    notes: &mut Notes,
) -> Result<()> {
    let owners = owners(trace, scenario, notes);
    add_owners(&owners, scenario, placement, notes)?;
    let (first, last) = trace.span();
    let (start, days) = whole_period((first, last));
    scenario.days = days;
    // Real start times give the state at any moment, so there is nothing to warm up.
    scenario.warm_up_days = if trace.has_starts() { 0 } else { Scenario::default().warm_up_days };
    let recorded = scenario.partitions.iter().map(|partition| {
        let (own, shared) = (partition.defaults, scenario.defaults);
        let defaults = Defaults {
            cpus_per_gpu: own.cpus_per_gpu.or(shared.cpus_per_gpu),
            memory_per_gpu_mib: own.memory_per_gpu_mib.or(shared.memory_per_gpu_mib),
            memory: own.memory.or(shared.memory),
            max_memory_per_cpu_mib: None,
        };
        (partition.name.clone(), defaults)
    });
    scenario.trace = Some(TraceSource {
        file: trace.file.clone(),
        fingerprint: trace.fingerprint.clone(),
        start,
        cluster_unconfirmed: scenario.trace.as_ref().is_some_and(|it| it.cluster_unconfirmed),
        columns: trace.columns.clone(),
        owners,
        recorded_defaults: recorded.filter(|(_, it)| *it != Defaults::default()).collect(),
    });
    if start != first {
        notes.assume(format!(
            "the period shown is the last {MAX_DAYS} days, from {}",
            time_stamp::format(start)
        ));
    }
    note_gaps(trace, scenario, notes);
    Ok(())
}

/// The start and the days that hold the submissions between these moments, or the last year's.
pub fn whole_period((first, last): (i64, i64)) -> (i64, u32) {
    match (last - first) / DAY + 1 {
        days if days > MAX_DAYS.into() => (last + 1 - i64::from(MAX_DAYS) * DAY, MAX_DAYS),
        days => (first, days as u32),
    }
}

fn owners(trace: &Trace, scenario: &Scenario, notes: &mut Notes) -> Vec<(String, String)> {
    let members = scenario.accounts.iter().rev().flat_map(|account| {
        account.users.iter().map(move |user| (user.name.as_str(), account.name.as_str()))
    });
    let first_account: FxHashMap<&str, &str> = members.collect();
    let owner = |&(account, user): &(u32, u32)| {
        let (mut account, user) = (trace.name(account), trace.name(user));
        if account.is_empty() {
            notes.assume(format!(
                "a job with no account is in its user's first, or in \"{EVERYONE}\""
            ));
            account = first_account.get(user).copied().unwrap_or(EVERYONE);
        }
        if user.is_empty() {
            notes.assume("the jobs that name no user have one user for each account");
            return (account.to_owned(), format!("{account}-user"));
        }
        (account.to_owned(), user.to_owned())
    };
    trace.owners.iter().map(owner).collect()
}

fn add_owners(
    owners: &[(String, String)],
    scenario: &mut Scenario,
    placement: &Placement,
    notes: &mut Notes,
) -> Result<()> {
    let accounts = &mut scenario.accounts;
    let mut positions: FxHashMap<String, usize> =
        accounts.iter().map(|account| account.name.clone()).zip(0..).collect();
    if let Some(unknown) = placement.values().find(|parent| !positions.contains_key(*parent)) {
        return Err(Error::new(format!(
            "there is no account {} to put others under",
            quoted(unknown)
        )));
    }
    let users = accounts
        .iter()
        .flat_map(|it| it.users.iter().map(|user| (it.name.clone(), user.name.clone())));
    let known: FxHashSet<(String, String)> = users.collect();
    let mut new = sorted_by(owners.iter().filter(|owner| !known.contains(*owner)), Ord::cmp);
    new.dedup();
    let count_before = accounts.len();
    for (name, user) in &new {
        let position = *positions.entry(name.clone()).or_insert_with(|| {
            let parent = placement.get(name).map_or(ROOT, String::as_str).to_owned();
            accounts.push(Account { name: name.clone(), parent, ..Account::default() });
            accounts.len() - 1
        });
        accounts[position].users.push(User::named(user));
    }
    if !new.is_empty() {
        let added = counted(accounts.len() - count_before, "account");
        let users = counted(new.len(), "user association");
        notes.assume(format!(
            "{added} and {users} known only from the jobs have 1 share each and no limits"
        ));
    }
    Ok(())
}

/// What the trace does not say, and what it names that the scenario lacks.
fn note_gaps(trace: &Trace, scenario: &Scenario, notes: &mut Notes) {
    let shapes = || trace.shapes.iter();
    let mut note_unknown = |kind: &str, instead: &str, named: BTreeSet<&str>, known: Vec<&str>| {
        let known: FxHashSet<&str> = known.into_iter().collect();
        let unknown: Vec<&str> =
            named.into_iter().filter(|it| !it.is_empty() && !known.contains(it)).collect();
        if !unknown.is_empty() {
            notes.assume(format!(
                "the scenario has no {kind} {}, so those jobs take {instead}",
                listed(unknown)
            ));
        }
    };
    let partitions = shapes().flat_map(|shape| list(trace.name(shape.partitions))).collect();
    let known = scenario.partitions.iter().map(|partition| partition.name.as_str()).collect();
    note_unknown("partition", "the default one", partitions, known);
    let known = scenario.qos.iter().map(|qos| qos.name.as_str()).collect();
    note_unknown("QOS", "their default", shapes().map(|it| trace.name(it.qos)).collect(), known);
    let types = shapes().flat_map(|it| &it.size().gpu_types).map(|it| trace.name(it.0)).collect();
    note_unknown("GPU type", "any type", types, scenario.gpu_types());
    let has_gpus = shapes().any(|shape| shape.size().gpus > 0) || trace.processors.is_some();
    if !has_gpus && !scenario.gpu_types().is_empty() {
        notes.assume("no job uses a GPU. If some did, export AllocTRES, with gres/gpu in AccountingStorageTRES");
    }
    let mut note_jobs = |is_such: fn(&Row) -> bool, what: &str| {
        let count = trace.rows.iter().filter(|row| is_such(row)).count();
        if count > 0 {
            notes.assume(format!("{} {what}", counted(count, "job")));
        }
    };
    note_jobs(
        |row| row.time_limit == Row::LIMIT_NOT_GIVEN,
        "with no time limit asked for exactly the run time, which flatters backfill",
    );
    note_jobs(
        |row| matches!(row.state, State::Running | State::Pending),
        "not finished at the export will run to the time limit",
    );
}
