//! What `sshare`, `sprio` and `squeue` would show now. Looking never changes the run.

use serde::Serialize;

use super::model::{Class, Model, TresIndex, UNLIMITED};
use super::priority::terms;
use super::state::obstacle;
use super::{Attempt, Phase, Reason, Scheduler, Score, Terms};
use crate::scenario::{Limit, PriorityFlag, Time, Tres};

/// A row of `sshare -a -l`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    /// Index into the scenario's accounts.
    pub account: u32,
    /// Index into that account's users.
    pub user: Option<u32>,
    pub depth: u32,
    /// `None` for `parent`.
    pub raw_shares: Option<u32>,
    pub norm_shares: f64,
    pub raw_usage: f64,
    pub score: Score,
    /// Under Fair Tree, its place among those that it competes with; the first is 0.
    pub place: u32,
    /// The account under which it competes: the nearest above that is not set to `parent`.
    pub share_parent: u32,
}

/// A job that has been submitted and has not started.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Waiting {
    pub job: u32,
    /// As a pass would give it now. Slurm's own can lag by minutes.
    pub reason: Reason,
    /// A submit limit refused it, so Slurm does not know of it; its owner will try again.
    pub deferred: bool,
    /// Whether `sprio` lists it.
    pub has_priority: bool,
    /// One for each partition that it names.
    pub partitions: Vec<WaitingIn>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WaitingIn {
    pub partition: u32,
    pub qos: u32,
    pub priority: u32,
    pub terms: Terms,
    /// The parts of the TRES term.
    pub tres_terms: Vec<(Tres, f64)>,
    pub time_limit: Time,
}

impl Scheduler {
    /// Depth first, each account followed by its users.
    pub fn shares(&self) -> Vec<Share> {
        let tree = &self.model.tree;
        // `sshare` works out each user's score in turn, and depth-oblivious ones build on each other.
        let mut fairshare = self.state.fairshare.clone();
        let mut places = vec![0; tree.assocs.len()];
        let mut rows = Vec::with_capacity(tree.assocs.len());
        for &account in &tree.accounts_top_down {
            (fairshare.ranked_children(account).zip(0..))
                .for_each(|(child, place)| places[child as usize] = place);
            let users = tree.users[account as usize].clone().zip((0..).map(Some));
            for (index, user) in [(account, None)].into_iter().chain(users) {
                fairshare.factor(tree, index);
                let assoc = tree.assoc(index);
                rows.push(Share {
                    account,
                    user,
                    depth: assoc.depth,
                    raw_shares: assoc.shares,
                    norm_shares: assoc.norm_shares,
                    raw_usage: fairshare.usage()[index as usize],
                    score: fairshare.peek(tree, index),
                    place: places[index as usize],
                    share_parent: assoc.share_parent,
                });
            }
        }
        rows
    }

    /// Each account's decayed usage, in billing-seconds.
    pub fn account_usage(&self) -> &[f64] {
        &self.state.fairshare.usage()[..self.model.tree.account_count()]
    }

    pub fn account_scores(&self) -> impl Iterator<Item = Score> {
        let tree = &self.model.tree;
        (0..tree.account_count() as u32).map(|account| self.state.fairshare.peek(tree, account))
    }

    /// For each account, the mean factor of all the users below it.
    pub fn mean_factors(&self) -> impl Iterator<Item = f64> {
        let tree = &self.model.tree;
        let mut sums = vec![(0.0, 0); tree.account_count()];
        for &account in tree.accounts_top_down.iter().rev() {
            let users = tree.users[account as usize].clone();
            let (mut sum, count) = sums[account as usize];
            let count = count + users.len();
            users.for_each(|user| sum += self.state.fairshare.peek_factor(tree, user));
            let above = &mut sums[tree.assoc(account).parent as usize];
            *above = (above.0 + sum, above.1 + count);
            sums[account as usize] = (sum, count);
        }
        sums.into_iter().map(|(sum, count)| sum / count.max(1) as f64)
    }

    pub fn running(&self) -> impl Iterator<Item = &Attempt> {
        self.state.running_jobs().map(|job| self.state.attempt(job))
    }

    /// The QOS that a job runs under, as an index into the scenario's; `None` if it has none.
    pub fn qos_of(&self, job: u32) -> Option<u32> {
        self.model.classes_of(job).ok().map(|classes| self.model.class(classes.start).qos)
    }

    /// The CPUs of ReqTRES.
    pub fn requested_cpus(&self, job: u32) -> Option<u64> {
        let class = self.model.class(self.model.classes_of(job).ok()?.start);
        Some(self.model.shape(class).requested[TresIndex::CPU])
    }

    /// A job's time limit in a partition that it names, with the partition's default filled in.
    pub fn time_limit_of(&self, job: u32, partition: u32) -> Option<Time> {
        let mut classes = self.model.classes_of(job).ok()?.map(|class| self.model.class(class));
        let limit = self.model.time_limit(job, classes.find(|class| class.partition == partition)?);
        (limit < UNLIMITED).then_some(limit)
    }

    /// The UsageFactor of the QOS that a job last started under.
    pub fn usage_factor(&self, job: u32) -> f64 {
        self.model.standing(self.model.class(self.state.job(job).class)).usage_factor
    }

    /// The terms of the priority at which a job last started.
    pub fn terms_at_start(&self, job: u32) -> Terms {
        let (model, state) = (&*self.model, self.state.job(job));
        let class = model.class(state.class);
        terms(model, class, model.time_limit(job, class), state.pricing_at_start)
    }

    /// Whether a job that has started came before one waiting in that partition, whatever their
    /// priorities: by being able to preempt it, or by its partition's tier.
    pub fn has_precedence(&self, started: u32, waiting: u32, partition: u32) -> bool {
        let (model, rules) = (&*self.model, &self.model.preemption);
        let first = model.class(self.state.job(started).class);
        let classes = model.classes_of(waiting).into_iter().flatten().map(|it| model.class(it));
        classes.filter(|class| class.partition == partition).any(|second| {
            first.tier > second.tier
                || rules.may_preempt(rules.as_preemptor(first.party), second.party)
        })
    }

    /// Whether the attempt holds something that the job asks for, on a node that it may use.
    pub fn could_use(&self, job: u32, attempt: &Attempt) -> bool {
        let model = &*self.model;
        model.classes_of(job).into_iter().flatten().any(|class| {
            attempt.parts_in(self.parts()).iter().any(|part| {
                let demand = model.shape(model.class(class)).demand_on(model, part.node);
                demand.is_some_and(|demand| demand.gpus == 0 || part.held.gpus > 0)
            })
        })
    }

    /// Moves on to the next second in which a reason, a priority or an idle cause could change,
    /// or to `until`. Passes that start nothing are not stopped at.
    pub fn step_to_change(&mut self, until: Time) {
        let (due, _) = self.state.next_event_and_pass(&self.model);
        let version = self.state.machine.version();
        while self.step(until.min(due)) && self.state.machine.version() == version {}
    }

    /// By position in the scenario's accounts, and among that account's users.
    pub fn user_factor(&self, account: usize, user: usize) -> f64 {
        let tree = &self.model.tree;
        self.state.fairshare.peek_factor(tree, tree.users[account].start + user as u32)
    }

    /// AllocTRES.
    pub fn allocation(&self, attempt: &Attempt) -> Vec<(Tres, u64)> {
        let cluster = &self.model.cluster;
        let mut counts = cluster.count(attempt.parts_in(self.parts()).iter().copied());
        counts[TresIndex::BILLING] = attempt.billing as u64;
        let each = cluster.tres.iter().zip((0..).map(|index| counts[TresIndex(index)]));
        let held =
            each.filter(|(tres, count)| *count > 0 && **tres != Tres::GpuType(String::new()));
        held.map(|(tres, count)| (tres.clone(), count)).collect()
    }

    /// Eligible jobs that wait and may yet start, those put off by a submit limit included.
    pub fn waiting_count(&self) -> u32 {
        let state = &self.state;
        let deferred = self.deferred_jobs().filter(|&job| state.job(job).eligible <= state.now);
        (state.queue.job_count() + deferred.count()) as u32
    }

    pub(super) fn deferred_jobs(&self) -> impl Iterator<Item = u32> {
        let batches = self.state.deferred.values().flatten();
        batches.flat_map(Clone::clone).filter(|&job| self.state.job(job).phase == Phase::Deferred)
    }

    /// The queue in the schedulers' order, then the jobs that are not in it.
    pub fn waiting(&self) -> Vec<Waiting> {
        self.waiting_among(|_| true)
    }

    pub fn waiting_job(&self, job: u32) -> Option<Waiting> {
        self.waiting_among(|other| other == job).pop()
    }

    /// The first job that no limit holds, in any partition that this one names.
    pub fn first_in_line(&self, job: u32) -> Option<u32> {
        let model = &*self.model;
        let own = model.classes_of(job).ok()?.map(|class| model.class(class).partition);
        let mut queue = self.state.queue.clone();
        queue.put_in_order(model);
        let first = queue.entries().iter().find(|entry| {
            own.clone().any(|partition| partition == model.class(entry.class).partition)
                && !self.state.is_held(model, entry)
        });
        first.map(|entry| entry.job)
    }

    fn waiting_among(&self, wanted: impl Fn(u32) -> bool) -> Vec<Waiting> {
        let (model, state) = (&*self.model, &self.state);
        let mut queue = state.queue.clone();
        queue.put_in_order(model);
        let mut blocked = vec![false; model.scenario.partitions.len()];
        let mut rows = Vec::<Waiting>::new();
        let mut row_of_job = rustc_hash::FxHashMap::default();
        for entry in queue.entries() {
            let class = model.class(entry.class);
            let first_to_lack_room =
                !blocked[class.partition as usize] && !state.is_held(model, entry);
            blocked[class.partition as usize] |= first_to_lack_room;
            if !wanted(entry.job) {
                continue;
            }
            let unheld = if first_to_lack_room { Reason::Resources } else { Reason::Priority };
            let reason = state.limit_reason(model, class, entry.time_limit()).unwrap_or(unheld);
            let row = *row_of_job.entry(entry.job).or_insert_with(|| {
                rows.push(self.describe(entry.job, reason.clone()));
                rows.len() - 1
            });
            // Of several partitions, the one in which it is nearest to starting speaks for it.
            rows[row].reason = reason.min(rows[row].reason.clone());
            let own = rows[row].partitions.iter_mut().find(|it| it.partition == class.partition);
            own.into_iter().for_each(|own| own.priority = entry.priority);
        }
        let others =
            state.parked.iter().copied().chain(self.deferred_jobs()).filter(|&job| wanted(job));
        rows.extend(others.map(|job| self.describe(job, self.reason_outside_queue(job))));
        rows
    }

    fn reason_outside_queue(&self, job: u32) -> Reason {
        let (model, state) = (&*self.model, &self.state);
        let class = model.first_class(job);
        match state.job(job).phase {
            Phase::Deferred => state.submit_limit_reason(model, job),
            Phase::NotEligible if state.is_on_hold(model, job) => Reason::JobHeldUser,
            Phase::NotEligible => Reason::BeginTime,
            _ => match obstacle(model, job, class).expect("it is stuck") {
                // Another limit may come before the one that it can never meet.
                never @ Reason::Limit(_) => {
                    state.limit_reason(model, class, model.time_limit(job, class)).unwrap_or(never)
                }
                by_partition => by_partition,
            },
        }
    }

    fn describe(&self, job: u32, reason: Reason) -> Waiting {
        let (model, state) = (&*self.model, &self.state);
        let mut job_state = *state.job(job);
        let last_tick = state.timers.last_tick;
        let always_accrues = model.scenario.priority.flags.contains(&PriorityFlag::AccrueAlways);
        let classes =
            model.classes_of(job).expect("it was accepted").map(|class| model.class(class));
        let partitions = classes.map(|class| {
            if job_state.phase == Phase::Stuck {
                job_state.tried = job_state.eligible < last_tick && gets_a_trial(model, job, class);
            }
            let time_limit = model.time_limit(job, class);
            let factor = state.fairshare.peek_factor(&model.tree, class.leaf);
            let terms = terms(model, class, time_limit, job_state.pricing(last_tick, factor));
            let tres_terms = model.normaliser.tres_terms(model.shape(class));
            WaitingIn {
                partition: class.partition,
                qos: class.qos,
                priority: terms.priority(),
                terms,
                tres_terms: tres_terms.map(|(tres, term)| (tres.clone(), term)).collect(),
                time_limit,
            }
        });
        Waiting {
            job,
            reason,
            partitions: partitions.collect(),
            deferred: job_state.phase == Phase::Deferred,
            has_priority: match job_state.phase {
                Phase::Deferred => false,
                Phase::NotEligible => always_accrues && !state.is_on_hold(model, job),
                _ => true,
            },
        }
    }
}

/// Whether Slurm tries a job on the nodes before it finds that the job can never start.
fn gets_a_trial(model: &Model, job: u32, class: &Class) -> bool {
    match obstacle(model, job, class) {
        Some(Reason::PartitionTimeLimit | Reason::PartitionNodeLimit | Reason::PartitionDown) => {
            false
        }
        Some(Reason::Limit(breach)) => breach.limit > Limit::MaxWall,
        _ => true,
    }
}
