//! Jobs that the scheduler treats alike, apart from their time limits and their ages.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::shape::Shapes;
use super::standing::{StandingBuilder, Subject};
use super::{
    Ask, Cluster, CounterKey, Gates, Measure, PreemptionRules, Standing, Table, Tree, UNLIMITED,
    rounded_limit,
};
use crate::scenario::{Duration, Enforce, Partition, Qos, QosFlag, Scenario, Time};
use crate::scheduler::Reason;
use crate::scheduler::priority::{FixedTerms, Normaliser};
use crate::workload::{Request, Workload};

/// One owner's request in one partition.
#[derive(Clone)]
pub struct Class {
    pub leaf: u32,
    pub qos: u32,
    pub partition: u32,
    pub shape: u32,
    pub standing: u32,
    pub gates: Gates,
    pub array: Option<u32>,
    /// The array's `%n`.
    pub throttle: Option<u32>,
    pub tier: u32,
    pub terms: FixedTerms,
    /// In seconds.
    pub default_time_limit: u32,
    /// The lower of MaxWall and MaxTime.
    pub longest: Option<Duration>,
    /// The partition's MaxTime, unless the QOS lifts it.
    pub max_time: Option<Duration>,
    /// Why the partition will never start it, time limits aside.
    pub barred: Option<Reason>,
    /// Nothing bars a job whose time limit is no longer than this.
    pub clear_up_to: Time,
    /// Its party in [`PreemptionRules`].
    pub party: Option<u32>,
    pub preempt_exempt_time: Duration,
    /// Below this priority it neither blocks its partition nor gets a reservation.
    pub min_priority_to_reserve: u32,
    pub no_reserve: bool,
    /// Whatever its priority and its age.
    pub always_reserves: bool,
    pub backfill_caps: SmallVec<BackfillCap, 1>,
}

impl Class {
    /// Whether any limit could hold one of its jobs.
    pub fn is_limited(&self) -> bool {
        self.throttle.is_some() || !self.gates.is_empty()
    }
}

/// How many jobs that share a tally one backfill pass tries.
#[derive(Clone, Copy)]
pub struct BackfillCap {
    pub tally: u32,
    pub most: u32,
    /// An array's cap is on reservations, so a task that starts gives its place back.
    pub counts_starts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tally {
    User(u32),
    Assoc(u32),
    Partition(u32),
    UserInPartition(u32, u32),
    Array(u32),
}

/// An owner's associations in its account.
#[derive(Default)]
struct Leaves<'a> {
    person: u32,
    by_partition: Vec<(Option<&'a str>, u32)>,
}

type Submission = Result<Range<u32>, Reason>;

pub struct Classes<'a> {
    scenario: &'a Scenario,
    workload: &'a Workload,
    cluster: &'a Cluster,
    tree: &'a Tree,
    preemption: &'a PreemptionRules,
    pub normaliser: Normaliser,
    leaves_of_owner: Vec<Leaves<'a>>,
    pub shapes: Shapes<'a>,
    pub standings: Table<(u32, u32, Option<u32>), Standing>,
    pub counters: Table<CounterKey, CounterKey>,
    pub tallies: Table<Tally, ()>,
    pub classes: Vec<Class>,
    pub submissions: Table<(u32, u32, Option<u32>), Submission>,
}

impl<'a> Classes<'a> {
    pub fn new(
        scenario: &'a Scenario,
        workload: &'a Workload,
        cluster: &'a Cluster,
        tree: &'a Tree,
        preemption: &'a PreemptionRules,
    ) -> Self {
        let shapes = Shapes::new(scenario, cluster);
        Self {
            scenario,
            workload,
            cluster,
            tree,
            preemption,
            normaliser: Normaliser::new(scenario, cluster, tree, &shapes.pools.items),
            leaves_of_owner: leaves_of_owners(scenario, workload, tree),
            shapes,
            standings: Table::default(),
            counters: Table::default(),
            tallies: Table::default(),
            classes: Vec::new(),
            submissions: Table::default(),
        }
    }

    pub fn submission(&mut self, owner: u32, request: u32, array: Option<u32>) -> u32 {
        let key = (owner, request, array);
        self.submissions.find(&key).unwrap_or_else(|| {
            let submission = match array {
                Some(array) => self.submit_array(owner, request, array),
                None => self.submit(owner, request),
            };
            self.submissions.add(key, submission)
        })
    }

    /// The leaf that pays for such a job, and how much each second.
    pub fn rate(&mut self, owner: u32, request: u32) -> Option<(u32, f64)> {
        let submission = self.submission(owner, request, None);
        let classes = self.submissions.items[submission as usize].clone().ok()?;
        classes.map(|class| &self.classes[class as usize]).find_map(|class| {
            let shape = &self.shapes.shapes.items[class.shape as usize];
            let usage_factor = self.standings.items[class.standing as usize].usage_factor;
            Some((class.leaf, shape.estimate.as_ref()?.billing * usage_factor))
        })
    }

    /// Its tasks are like any such job, but for its throttle and its cap on reservations.
    fn submit_array(&mut self, owner: u32, request: u32, array: u32) -> Submission {
        let single = self.submission(owner, request, None);
        let first = self.classes.len() as u32;
        for index in self.submissions.items[single as usize].clone()? {
            let mut class = self.classes[index as usize].clone();
            (class.array, class.throttle) =
                (Some(array), self.workload.arrays[array as usize].throttle);
            class.backfill_caps.push(BackfillCap {
                tally: self.tallies.find_or_add(Tally::Array(array), || ()),
                most: self.scenario.scheduling.bf_max_job_array_resv.max(1),
                counts_starts: false,
            });
            self.classes.push(class);
        }
        Ok(first..self.classes.len() as u32)
    }

    fn submit(&mut self, owner: u32, request: u32) -> Submission {
        let partitions = &self.scenario.partitions;
        let names = &self.workload.requests[request as usize].partitions;
        let default = partitions.iter().position(|partition| partition.default).unwrap_or(0);
        let named =
            names.iter().map(|name| partitions.iter().position(|known| known.name == *name));
        let first = self.classes.len() as u32;
        for partition in named.chain(names.is_empty().then_some(Some(default))) {
            let partition = partition.ok_or(Reason::InvalidPartition)? as u32;
            let class = self.class(owner, request, partition)?;
            self.classes.push(class);
        }
        Ok(first..self.classes.len() as u32)
    }

    fn class(&mut self, owner: u32, request_index: u32, partition: u32) -> Result<Class, Reason> {
        let Self { scenario, workload, cluster, tree, .. } = *self;
        let request = &workload.requests[request_index as usize];
        let settings = &scenario.partitions[partition as usize];
        let subject = self.subject(owner, request, settings)?;
        let Subject { leaf, qos, .. } = subject;
        let standing = self.standings.find_or_add((leaf, qos, subject.partition_qos), || {
            StandingBuilder { scenario, cluster, tree, counters: &mut self.counters, subject }
                .build()
        });
        let party = self.preemption.party(partition, qos);
        let preemptor = self.preemption.as_preemptor(party);
        let shape = self.shapes.find_or_add((request_index, request), partition, preemptor);
        let levels = || subject.qos_levels(scenario).map(|level| &scenario.qos[level as usize]);
        let job_qos = &scenario.qos[qos as usize];
        let max_wall = (self.standings.items[standing as usize].before_trial.iter())
            .find(|check| check.measure == Measure::JobWall)
            .map(|check| Duration::minutes(check.value.try_into().unwrap_or(u32::MAX)));
        let max_time =
            settings.max_time.filter(|_| !job_qos.flags.contains(&QosFlag::PartitionTimeLimit));
        let longest = max_wall.into_iter().chain(max_time).min().or(settings.max_time);
        let no_reserve = job_qos.flags.contains(&QosFlag::NoReserve);
        let min_priority_to_reserve = match job_qos.min_prio_thresh {
            0 => scenario.scheduling.bf_min_prio_reserve,
            threshold => threshold,
        };
        let barred = self.barred(leaf, job_qos, settings, shape);
        let longest_limit = longest.map_or(UNLIMITED, Duration::seconds);
        let counts = self.shapes.shapes.items[shape as usize].least();
        let passes_alone = self.standings.items[standing as usize].allows_alone(Ask {
            jobs: 1,
            counts,
            time_limit: longest_limit,
        });
        Ok(Class {
            leaf,
            qos,
            partition,
            shape,
            standing,
            gates: Gates::new(
                &self.standings.items[standing as usize],
                self.shapes.shapes.items[shape as usize].least(),
            ),
            array: None,
            throttle: None,
            tier: settings.priority_tier,
            terms: self.normaliser.fixed_terms(
                scenario,
                (tree.assoc(leaf).priority, job_qos.priority),
                &self.shapes.shapes.items[shape as usize],
                request.nice,
            ),
            default_time_limit: settings
                .default_time
                .or(longest)
                .map_or(UNLIMITED as u32, rounded_limit),
            longest,
            max_time,
            clear_up_to: if barred.is_none() && passes_alone { longest_limit } else { 0 },
            barred,
            party,
            preempt_exempt_time: levels()
                .find_map(|level| level.preempt_exempt_time)
                .unwrap_or(scenario.preemption.exempt_time),
            min_priority_to_reserve,
            no_reserve,
            always_reserves: !no_reserve
                && min_priority_to_reserve == 0
                && scenario.scheduling.bf_min_age_reserve == 0,
            backfill_caps: self.backfill_caps(subject, partition),
        })
    }

    fn subject(
        &self,
        owner: u32,
        request: &Request,
        partition: &Partition,
    ) -> Result<Subject, Reason> {
        let Self { scenario, tree, .. } = *self;
        let leaves = &self.leaves_of_owner[owner as usize];
        let leaf_for = |wanted| leaves.by_partition.iter().find(|(name, _)| *name == wanted);
        let leaf = leaf_for(Some(partition.name.as_str())).or_else(|| leaf_for(None));
        let leaf = leaf.ok_or(Reason::InvalidAccount)?.1;
        let inherited = || tree.lineage(leaf).map(|assoc| tree.settings(scenario, assoc));
        let allowed = inherited().find_map(|settings| settings.qos.as_deref());
        let name = (request.qos.as_ref())
            .or_else(|| inherited().find_map(|settings| settings.default_qos.as_ref()))
            .or(allowed.filter(|allowed| allowed.len() == 1).and_then(<[_]>::first));
        let position_of = |name: &str| scenario.qos.iter().position(|qos| qos.name == name);
        let qos = match name {
            Some(name) => position_of(name).ok_or(Reason::InvalidQOS)?,
            None => position_of("normal").unwrap_or(0),
        };
        if scenario.scheduling.enforce.contains(&Enforce::Qos)
            && allowed.is_some_and(|allowed| !allowed.contains(&scenario.qos[qos].name))
        {
            return Err(Reason::InvalidQOS);
        }
        let partition_qos = partition.qos.as_deref().and_then(position_of).map(|qos| qos as u32);
        Ok(Subject { leaf, person: leaves.person, qos: qos as u32, partition_qos })
    }

    fn barred(&self, leaf: u32, qos: &Qos, partition: &Partition, shape: u32) -> Option<Reason> {
        let shape = &self.shapes.shapes.items[shape as usize];
        let nodes = shape.sizing.min_nodes;
        let most = partition.max_nodes.filter(|_| !qos.flags.contains(&QosFlag::PartitionMaxNodes));
        let account = &self.scenario.accounts[self.tree.assoc(leaf).parent as usize].name;
        // An allow list makes Slurm ignore the deny list.
        let excludes = |allow: &[String], deny: &[String], name| {
            if allow.is_empty() { deny.contains(name) } else { !allow.contains(name) }
        };
        if nodes as usize > self.shapes.pools.items[shape.partition as usize].len()
            || most.is_some_and(|most| nodes > most)
            || nodes < partition.min_nodes && !qos.flags.contains(&QosFlag::PartitionMinNodes)
        {
            Some(Reason::PartitionNodeLimit)
        } else if shape.estimate.is_none() {
            Some(Reason::PartitionConfig)
        } else if partition.down {
            Some(Reason::PartitionDown)
        } else if excludes(&partition.allow_qos, &partition.deny_qos, &qos.name) {
            Some(Reason::QOSNotAllowed)
        } else if excludes(&partition.allow_accounts, &partition.deny_accounts, account) {
            Some(Reason::AccountNotAllowed)
        } else {
            None
        }
    }

    fn backfill_caps(
        &mut self,
        Subject { leaf, person, .. }: Subject,
        partition: u32,
    ) -> SmallVec<BackfillCap, 1> {
        let settings = &self.scenario.scheduling;
        let caps = [
            (Tally::User(person), settings.bf_max_job_user),
            (Tally::Assoc(leaf), settings.bf_max_job_assoc),
            (Tally::Partition(partition), settings.bf_max_job_part),
            (Tally::UserInPartition(person, partition), settings.bf_max_job_user_part),
        ];
        (caps.into_iter())
            .filter(|&(_, most)| most > 0)
            .map(|(tally, most)| BackfillCap {
                tally: self.tallies.find_or_add(tally, || ()),
                most,
                counts_starts: true,
            })
            .collect()
    }
}

fn leaves_of_owners<'a>(
    scenario: &'a Scenario,
    workload: &Workload,
    tree: &Tree,
) -> Vec<Leaves<'a>> {
    let mut people = FxHashMap::default();
    let mut leaves = FxHashMap::<(&str, &str), Leaves>::default();
    for (account, users) in scenario.accounts.iter().zip(&tree.users) {
        for (user, leaf) in account.users.iter().zip(users.clone()) {
            let found = leaves.entry((&account.name, &user.name)).or_default();
            found.person = *people.entry(&user.name).or_insert(leaf);
            found.by_partition.push((user.partition.as_deref(), leaf));
        }
    }
    (workload.owners.iter())
        .map(|owner| match leaves.get(&(owner.account.as_str(), owner.user.as_str())) {
            Some(found) => {
                Leaves { person: found.person, by_partition: found.by_partition.clone() }
            }
            None => Leaves::default(),
        })
        .collect()
}
