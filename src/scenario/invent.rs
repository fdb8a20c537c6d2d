//! Demand for a cluster that came without any, such as a bare `slurm.conf`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::order::sorted_by_key;
use super::{
    Account, Appetite, Duration, History, JobKind, Limit, LimitValue, Memory, NodeGroup, Partition,
    Qos, ROOT, Route, Scenario, Shares, Tres,
};

/// The part of the hardware asked for. Fragmentation takes much of the rest.
const LOAD: f64 = 0.85;
const MOST_ACCOUNTS: usize = 300;
const MOST_KINDS: usize = 64;
const MOST_USERS: usize = 8;
const INVENTED_ACCOUNTS: [&str; 6] = ["alder", "birch", "cedar", "dogwood", "elm", "fir"];

/// Nodes with the same type of GPU, or with none, that are reached through one partition.
struct Pool<'a> {
    partition: &'a Partition,
    groups: Vec<&'a NodeGroup>,
}

impl Scenario {
    /// Gives demand to the accounts that have users and none, and invents accounts first if there
    /// are no such accounts at all. Together they ask for most of the cluster, in jobs that fit its
    /// nodes and partitions. It is sized once: later changes to the cluster leave it alone.
    pub fn invent_demand(&mut self) {
        if !self.accounts.iter().any(has_people) {
            self.invent_accounts();
        }
        let has_demand = self.appetites().next().is_some();
        if !has_demand {
            self.demand.kinds = self.pools().iter().map(|pool| self.kind_for(pool)).collect();
        }
        let newcomers = (0..self.accounts.len())
            .filter(|&index| self.accounts[index].demand.is_none())
            .filter(|&index| has_people(&self.accounts[index]));
        let mut newcomers =
            sorted_by_key(newcomers, |&index| match self.accounts[index].association.shares {
                Shares::Count(count) => Reverse(count),
                Shares::Parent => Reverse(1),
            });
        newcomers.truncate(MOST_ACCOUNTS);
        let weekly = self.weekly_hours_to_share(newcomers.len());
        let hours = self.share_hours(&newcomers, &weekly);
        let first_id = self.unused_id();
        for (rank, (index, hours)) in newcomers.into_iter().zip(hours).enumerate() {
            let users = self.accounts[index].users.len().min(MOST_USERS) as u32;
            let id = first_id.wrapping_add(rank as u32);
            let appetite =
                Appetite { id, users, history: history(rank), ..self.appetite_for(&hours) };
            self.accounts[index].demand = Some(appetite).filter(|own| !own.mix.is_empty());
        }
    }

    /// Accounts that partitions name come too, or their nodes would stand idle.
    fn invent_accounts(&mut self) {
        let named = self.partitions.iter().filter_map(|partition| partition.allow_accounts.first());
        let mut names: BTreeSet<String> =
            named.cloned().chain(INVENTED_ACCOUNTS.map(Into::into)).collect();
        let needed = self.accounts_to_fill_under_caps();
        if needed > names.len() {
            names.extend((names.len()..needed).map(|number| format!("group-{:03}", number + 1)));
            self.demand.user_skew = 0.4;
        }
        let has_members = self.members().next().is_some();
        for name in names.into_iter().filter(|name| !has_members && name != ROOT) {
            self.accounts.push(Account { name, parent: ROOT.into(), ..Account::default() });
        }
        let parents: FxHashSet<_> = self.accounts.iter().map(|own| own.parent.clone()).collect();
        let leaves = self.accounts.iter_mut().skip(1).filter(|own| !parents.contains(&own.name));
        for account in leaves.take(MOST_ACCOUNTS) {
            account.invent_users(MOST_USERS);
        }
    }

    /// A few accounts, each with one heavy user, cannot fill a cluster that caps them tightly.
    fn accounts_to_fill_under_caps(&self) -> usize {
        let tres = self.main_tres();
        let most_held = |pool: &Pool| {
            let cap = |limit| u64::from(self.tightest(pool.partition, &[limit], &tres));
            cap(Limit::MaxTRESPA).min(cap(Limit::MaxTRESPU) * MOST_USERS as u64 / 2)
        };
        let most_held = self.pools().iter().map(most_held).max().unwrap_or(u64::MAX);
        (2 * self.capacity() / most_held.max(1)).min(MOST_ACCOUNTS as u64) as usize
    }

    /// Each node group goes to the partition that suits ordinary work best.
    fn pools(&self) -> Vec<Pool<'_>> {
        let open = self.partitions.iter().enumerate().filter(|(_, partition)| !partition.down);
        let best_first = sorted_by_key(open, |(_, partition)| {
            let is_closed = !partition.allow_accounts.is_empty();
            let is_long_enough = self.longest_in(partition).min(Duration::days(1));
            (is_closed, Reverse(is_long_enough), !partition.default)
        });
        let mut pools: BTreeMap<_, Pool> = BTreeMap::new();
        let mut left: Vec<_> = self.nodes.iter().filter(|it| it.count > 0 && it.cpus > 0).collect();
        for (position, partition) in best_first {
            let names: Option<FxHashSet<_>> =
                partition.nodes.as_ref().map(|it| it.iter().collect());
            let is_in =
                |group: &mut &NodeGroup| names.as_ref().is_none_or(|it| it.contains(&group.name));
            for group in left.extract_if(.., is_in) {
                let key = (position, group.gpus > 0, &group.gpu_type);
                let pool = pools.entry(key).or_insert(Pool { partition, groups: Vec::new() });
                pool.groups.push(group);
            }
        }
        let mut pools = sorted_by_key(pools.into_values(), |pool| {
            (pool.groups[0].gpus == 0, Reverse(pool.capacity()))
        });
        pools.truncate(MOST_KINDS);
        pools
    }

    /// The QOS that a job must name to get into the partition, if any.
    fn qos_for(&self, partition: &Partition) -> Option<&Qos> {
        let allowed = |qos: &&Qos| partition.allow_qos.contains(&qos.name);
        self.qos.iter().filter(allowed).min_by_key(|qos| qos.name != "normal")
    }

    /// The tightest of some limits, among the QOS that the partition's jobs are under.
    fn tightest(&self, partition: &Partition, limits: &[Limit], tres: &Tres) -> u32 {
        let of_job = self.qos_for(partition).map_or("normal", |qos| &qos.name);
        let applies = |qos: &&Qos| qos.name == of_job || Some(&qos.name) == partition.qos.as_ref();
        let values = (self.qos.iter().filter(applies))
            .flat_map(|qos| limits.iter().filter_map(|limit| qos.limits.get(limit)));
        let counts = values.filter_map(|value| match value {
            LimitValue::Count(count) => Some(count),
            LimitValue::PerTres(counts) => counts.get(tres),
        });
        counts.min().map_or(u32::MAX, |&count| count.try_into().unwrap_or(u32::MAX))
    }

    fn longest_in(&self, partition: &Partition) -> Duration {
        let wall = Duration::minutes(self.tightest(partition, &[Limit::MaxWall], &Tres::Cpu));
        let longest = wall.min(partition.max_time.unwrap_or(wall));
        longest.clamp(Duration::minutes(1), Duration::days(2))
    }

    fn kind_for(&self, pool: &Pool) -> JobKind {
        let Pool { partition, groups } = pool;
        let least =
            |of: fn(&NodeGroup) -> u32| groups.iter().map(|group| of(group)).min().unwrap_or(1);
        let cpu_only = groups[0].gpus == 0;
        let (per_node, capacity) = (least(units), pool.capacity());
        let tres = if cpu_only { Tres::Cpu } else { Tres::Gpu };
        let caps = [Limit::MaxTRES, Limit::MaxTRESPU, Limit::MaxTRESPA, Limit::GrpTRES];
        let nodes = groups.iter().map(|group| group.count).fold(0, u32::saturating_add);
        let most_nodes = nodes.div_ceil(4).min(partition.max_nodes.unwrap_or(u32::MAX));
        let most = per_node.saturating_mul(most_nodes).min(self.tightest(partition, &caps, &tres));
        let most = most.min(1_000_000);
        // A large cluster gets larger jobs, not many more of them, so that it stays quick to simulate.
        let all_alike = self.nodes.iter().filter(|group| (group.gpus == 0) == cpu_only);
        let all_alike: f64 =
            all_alike.map(|group| f64::from(group.count) * f64::from(units(group))).sum();
        let scaled = ((all_alike / 600.0).min(1e6) as u32).next_power_of_two().min(most);
        let least_nodes = partition.min_nodes.max(partition.exclusive.into()).min(nodes);
        let whole = least_nodes > 1 || partition.exclusive;
        let smallest =
            scaled.max(if whole { per_node.saturating_mul(least_nodes) } else { 1 }).max(1);
        let defaults = [&partition.defaults, &self.defaults];
        let most_memory = defaults.iter().find_map(|own| own.max_memory_per_cpu_mib);
        let memory =
            least(|group| group.memory_mib / group.cpus).min(most_memory.unwrap_or(u32::MAX));
        let gpu_type =
            Some(groups[0].gpu_type.clone()).filter(|name| !cpu_only && !name.is_empty());
        let hardware = gpu_type.as_deref().unwrap_or(if cpu_only { "cpus" } else { "gpus" });
        let has_default_cpus = defaults.iter().any(|own| own.cpus_per_gpu.is_some());
        JobKind {
            name: format!("{}-{hardware}", partition.name),
            weight: capacity.into(),
            cpu_only,
            gpu_type,
            smallest,
            largest: most.min(smallest.saturating_mul(32)).max(smallest),
            per_node,
            cpus_per_gpu: (!cpu_only && !has_default_cpus)
                .then(|| least(|group| group.cpus / group.gpus.max(1)).max(1)),
            memory: (memory > 0).then_some(Memory::PerCpu(memory)),
            exclusive: false,
            routes: vec![Route {
                up_to: self.longest_in(partition),
                partitions: vec![partition.name.clone()],
                qos: self.qos_for(partition).map(|qos| qos.name.clone()),
            }],
        }
    }

    /// By kind. Where some accounts have demand already, a newcomer gets as much as their average.
    fn weekly_hours_to_share(&self, newcomers: usize) -> Vec<f64> {
        let known = self.appetites().count();
        if known == 0 {
            return self.demand.kinds.iter().map(|kind| LOAD * 168.0 * kind.weight).collect();
        }
        let mut weekly = vec![0.0; self.demand.kinds.len()];
        for (_, appetite) in self.appetites() {
            for (total, hours) in weekly.iter_mut().zip(self.demand.hours_by_kind(appetite)) {
                *total += hours * newcomers as f64 / known as f64;
            }
        }
        weekly
    }

    /// Each kind's hours go to the accounts that may submit it, most to the first.
    fn share_hours(&self, accounts: &[usize], weekly: &[f64]) -> Vec<Vec<f64>> {
        let by_name: FxHashMap<_, _> = self.accounts.iter().map(|own| (&own.name, own)).collect();
        let mut shared = vec![Vec::new(); accounts.len()];
        for (kind, weekly) in self.demand.kinds.iter().zip(weekly) {
            let weight = |(rank, &index): (usize, &usize)| {
                let parent = |own: &&Account| by_name.get(&own.parent).copied();
                let line = std::iter::successors(Some(&self.accounts[index]), parent);
                // The tree is not validated yet, and may have a loop.
                let line: Vec<_> = line.take(self.accounts.len()).collect();
                let may_submit = kind.routes.iter().all(|route| self.admits(route, &line));
                // The first asks for about five times as much as the last, however many there are.
                let rank = rank + accounts.len().div_ceil(5);
                if may_submit { 1.0 / rank as f64 } else { 0.0 }
            };
            let weights: Vec<_> = accounts.iter().enumerate().map(weight).collect();
            let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            for (own, weight) in shared.iter_mut().zip(weights) {
                own.push((weekly * weight / total).round());
            }
        }
        shared
    }

    /// `line` is an account and then each above it.
    fn admits(&self, route: &Route, line: &[&Account]) -> bool {
        let lists = |names: &[String]| line.iter().any(|account| names.contains(&account.name));
        let allowed_qos = line.iter().find_map(|account| account.association.qos.as_ref());
        let has_qos = route.qos.iter().all(|qos| allowed_qos.is_none_or(|all| all.contains(qos)));
        let mut named = self.partitions.iter().filter(|own| route.partitions.contains(&own.name));
        has_qos
            && named.all(|partition| match partition.allow_accounts.is_empty() {
                true => !lists(&partition.deny_accounts),
                false => lists(&partition.allow_accounts),
            })
    }

    fn appetite_for(&self, hours: &[f64]) -> Appetite {
        let mut appetite = Appetite::default();
        for (kind, &hours) in self.demand.kinds.iter().zip(hours).filter(|(_, hours)| **hours > 0.0)
        {
            *(if kind.cpu_only { &mut appetite.cpu_hours } else { &mut appetite.gpu_hours }) +=
                hours;
            appetite.mix.insert(kind.name.clone(), hours);
        }
        appetite
    }
}

impl Pool<'_> {
    fn capacity(&self) -> u32 {
        let each = self.groups.iter().map(|group| group.count.saturating_mul(units(group)));
        each.fold(0, u32::saturating_add)
    }
}

/// A node's GPUs, or its CPUs if it has none.
fn units(group: &NodeGroup) -> u32 {
    if group.gpus > 0 { group.gpus } else { group.cpus }
}

fn has_people(account: &Account) -> bool {
    account.users.iter().any(|user| user.name != ROOT)
}

/// The heaviest account is new to heavy use and the next has eased off, so the half-life matters.
fn history(rank: usize) -> History {
    match rank {
        0 => History { week: 0.6, month: 0.2, earlier: 0.2 },
        1 => History { week: 1.2, month: 2.2, earlier: 2.0 },
        _ => History::default(),
    }
}
