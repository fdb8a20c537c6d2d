//! What must hold in every run. A failure names the seed that replays it; `SEEDS` in the
//! environment asks for more of them.

use std::sync::Arc;

use fairshare_explorer::scenario::*;
use fairshare_explorer::scheduler::{Attempt, Ending, Mode, Resources, Scheduler};
use fairshare_explorer::simulation::Simulation;

use crate::random::{SPAN, case, deep_queue};

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(150, |count| count.parse().unwrap())
}

fn scheduler(seed: u64, mode: Mode) -> Scheduler {
    let (scenario, workload) = case(seed);
    assert_eq!(scenario.validate(), Ok(()), "seed {seed}");
    Scheduler::new(&scenario, Arc::new(workload), mode)
}

#[test]
fn shortcuts_change_nothing_in_a_deep_queue() {
    for seed in 0..seeds().end / 10 {
        let (scenario, workload) = deep_queue(seed);
        let [quick, full] = [Mode::Schedule, Mode::NoShortcuts].map(|mode| {
            let mut scheduler = Scheduler::new(&scenario, Arc::new(workload.clone()), mode);
            scheduler.advance(2 * SPAN);
            scheduler
        });
        assert!(
            quick.attempts() == full.attempts() && quick.parts() == full.parts(),
            "seed {seed}"
        );
        assert!(quick.attempts().iter().filter(|it| it.backfilled).count() > 50, "seed {seed}");
    }
}

#[test]
fn shortcuts_change_no_start_reason_or_idle_cause() {
    let (mut backfilled, mut preempted) = (0, 0);
    for seed in seeds() {
        let (mut quick, mut full) =
            (scheduler(seed, Mode::Schedule), scheduler(seed, Mode::NoShortcuts));
        for time in (0..=SPAN).step_by(1000) {
            quick.advance(time);
            full.advance(time);
            let differing = quick.attempts().iter().zip(full.attempts()).find(|(a, b)| a != b);
            assert_eq!(differing, None, "seed {seed}");
            assert_eq!(quick.parts(), full.parts(), "seed {seed} at {time}");
            assert_eq!(quick.waiting(), full.waiting(), "seed {seed} at {time}");
            assert_eq!(quick.idle(), full.idle(), "seed {seed} at {time}");
            assert_eq!(quick.shares(), full.shares(), "seed {seed} at {time}");
        }
        backfilled += quick.attempts().iter().filter(|it| it.backfilled).count();
        preempted += quick.attempts().iter().filter(|it| it.ending == Ending::Preempted).count();
    }
    assert!(
        backfilled > 1000 && preempted > 100,
        "the cases are too easy: {backfilled}, {preempted}"
    );
}

#[test]
fn slicing_looking_and_cloning_change_nothing() {
    for seed in seeds().step_by(3) {
        let (scenario, workload) = case(seed);
        let mut whole = Simulation::new(&scenario, Arc::new(workload));
        let mut sliced = whole.clone();
        assert!(whole.follow(Time::MAX));
        let mut until = 0;
        while !sliced.follow(until) {
            until += 7 + until / 3;
            sliced.scheduler().shares();
            sliced.scheduler().waiting();
            sliced = sliced.clone();
        }
        assert!(whole.run() == sliced.run(), "seed {seed}");
    }
}

#[test]
fn a_change_of_future_gives_the_run_that_had_it_all_along() {
    for seed in seeds() {
        let (scenario, mut workload) = case(seed);
        let moment = workload.jobs[workload.jobs.len() / 3].submit;
        let mut changed = scheduler(seed, Mode::Schedule);
        changed.advance(moment);
        let past = workload.jobs.partition_point(|job| job.submit <= moment);
        // Other owners and requests then come first.
        workload.jobs.drain(past..past + (workload.jobs.len() - past) / 3);
        let workload = Arc::new(workload);
        let mut whole = Scheduler::new(&scenario, workload.clone(), Mode::Schedule);
        changed.change_future(workload);
        changed.advance(SPAN);
        whole.advance(SPAN);
        assert_eq!(changed.attempts(), whole.attempts(), "seed {seed}");
        assert_eq!(changed.parts(), whole.parts(), "seed {seed}");
    }
}

fn running_at(scheduler: &Scheduler, time: Time) -> impl Iterator<Item = &Attempt> {
    scheduler.attempts().iter().filter(move |attempt| (attempt.start..attempt.end).contains(&time))
}

#[test]
fn no_node_is_overfilled_and_no_job_is_early_or_lost() {
    for seed in seeds() {
        let mut scheduler = scheduler(seed, Mode::Schedule);
        scheduler.advance(SPAN);
        let (groups, workload) = (&scheduler.scenario().nodes, scheduler.workload());
        let nodes: Vec<_> =
            groups.iter().flat_map(|group| vec![group; group.count as usize]).collect();
        for attempt in scheduler.attempts() {
            let job = &workload.jobs[attempt.job as usize];
            let (request, parts) =
                (&workload.requests[job.request as usize], attempt.parts_in(scheduler.parts()));
            assert!(attempt.start >= job.eligible.max(attempt.eligible), "seed {seed}");
            assert!(
                (request.nodes..=request.max_nodes).contains(&(parts.len() as u32)),
                "seed {seed}"
            );
            assert!(
                attempt.gpus == request.gpu_count()
                    || request.exclusive
                    || request.max_nodes > request.nodes,
                "seed {seed}"
            );
            assert!(attempt.gpus >= request.gpu_count(), "seed {seed}");
            assert!(
                request.node_list.iter().all(|&node| parts.iter().any(|part| part.node == node)),
                "seed {seed}"
            );
            if attempt.ending == Ending::Finished {
                assert_eq!(attempt.end - attempt.start, job.run_time.seconds(), "seed {seed}");
            }
            let mut held = vec![Resources::default(); nodes.len()];
            for other in running_at(&scheduler, attempt.start) {
                other
                    .parts_in(scheduler.parts())
                    .iter()
                    .for_each(|part| held[part.node as usize] += part.held);
            }
            for part in parts {
                let NodeGroup { cpus, gpus, memory_mib, ref gpu_type, .. } =
                    *nodes[part.node as usize];
                assert!(
                    Resources { cpus, gpus, memory_mib }.covers(held[part.node as usize]),
                    "seed {seed}"
                );
                let wanted = request.gpu_type.as_ref().filter(|_| request.gpu_count() > 0);
                assert!(wanted.is_none_or(|wanted| wanted == gpu_type), "seed {seed}");
                let down = |outage: &fairshare_explorer::workload::Outage| {
                    (outage.start..outage.end).contains(&attempt.start)
                };
                assert!(part.node > 0 || !workload.outages.iter().any(down), "seed {seed}");
            }
        }
        let waiting = scheduler.waiting();
        for (job, submitted) in (0..).zip(&workload.jobs) {
            let runs = scheduler.attempts().iter().filter(|attempt| attempt.job == job);
            let to_the_end =
                runs.clone().filter(|it| matches!(it.ending, Ending::Finished | Ending::Running));
            let waits = waiting.iter().any(|row| row.job == job);
            assert!(
                to_the_end.count() + usize::from(waits) <= 1,
                "seed {seed}: job {job} is doubled"
            );
            let impossible = scheduler.impossible().iter().any(|(other, _)| *other == job);
            let accounted = runs.count() > 0 || waits || impossible || submitted.cancel.is_some();
            assert!(accounted, "seed {seed}: job {job} is lost");
        }
    }
}

fn value(limits: &Limits, limit: Limit, tres: Tres) -> Option<u64> {
    match limits.get(&limit)? {
        LimitValue::Count(value) => Some(*value),
        LimitValue::PerTres(each) => each.get(&tres).copied(),
    }
}

/// The random QOS set none of the limits that would lift an account's, so all of those must hold.
#[test]
fn no_ceiling_or_limit_is_exceeded() {
    let mut reached = 0;
    for seed in seeds() {
        let mut scheduler = scheduler(seed, Mode::Schedule);
        scheduler.advance(SPAN);
        let (scenario, workload) = (scheduler.scenario(), scheduler.workload());
        let owner = |attempt: &Attempt| {
            &workload.owners[workload.jobs[attempt.job as usize].owner as usize]
        };
        let mut check = |limit: Option<u64>, amount: u64| {
            assert!(
                limit.is_none_or(|limit| amount <= limit),
                "seed {seed}: {amount} over {limit:?}"
            );
            reached += usize::from(limit == Some(amount));
        };
        let gpus = |jobs: &[&Attempt]| jobs.iter().map(|it| u64::from(it.gpus)).sum();
        for attempt in scheduler.attempts() {
            let running = || running_at(&scheduler, attempt.start);
            for account in &scenario.accounts[1..] {
                let under = |it: &&Attempt| {
                    owner(it).account == account.name
                        || (account.name == "a" && owner(it).account == "c")
                };
                let (jobs, limits) =
                    (running().filter(under).collect::<Vec<_>>(), &account.association.limits);
                check(value(limits, Limit::GrpTRES, Tres::Gpu), gpus(&jobs));
                check(value(limits, Limit::GrpJobs, Tres::Cpu), jobs.len() as u64);
            }
            // With no partition QOS anywhere, the job's own QOS is the one that binds.
            if scenario.partitions.iter().all(|partition| partition.qos.is_none()) {
                let qos = scheduler.qos_of(attempt.job);
                let limits = &scenario.qos[qos.unwrap() as usize].limits;
                let peers = || running().filter(|it| scheduler.qos_of(it.job) == qos);
                let of_user: Vec<_> =
                    peers().filter(|it| owner(it).user == owner(attempt).user).collect();
                check(value(limits, Limit::MaxJobsPU, Tres::Cpu), of_user.len() as u64);
                check(value(limits, Limit::MaxTRESPU, Tres::Gpu), gpus(&of_user));
                let of_account = peers().filter(|it| owner(it).account == owner(attempt).account);
                let nodes =
                    of_account.flat_map(|it| it.parts_in(scheduler.parts())).map(|part| part.node);
                let distinct = nodes.collect::<std::collections::BTreeSet<_>>().len();
                check(value(limits, Limit::MaxTRESPA, Tres::Node), distinct as u64);
            }
        }
    }
    assert!(reached > 1000, "the limits hardly bind: {reached}");
}

#[test]
fn a_change_of_policy_loses_no_job() {
    for seed in seeds() {
        let mut scheduler = scheduler(seed, Mode::Schedule);
        scheduler.advance(HOUR + 17);
        let (other, mut changed) = (case(seed + 1).0, scheduler.scenario().clone());
        (changed.priority, changed.accounts, changed.qos) =
            (other.priority, other.accounts, other.qos);
        let running: Vec<Attempt> = scheduler.running().cloned().collect();
        let usage = scheduler.account_usage().to_vec();
        scheduler.change_policy(&changed).unwrap();
        assert!(scheduler.running().eq(&running), "seed {seed}");
        assert_eq!(scheduler.account_usage(), usage, "seed {seed}");
        scheduler.advance(SPAN);
        let waiting = scheduler.waiting();
        for job in 0..scheduler.workload().jobs.len() as u32 {
            let places = [
                scheduler.is_done_with(job),
                scheduler.running().any(|attempt| attempt.job == job),
                waiting.iter().any(|row| row.job == job),
            ];
            assert_eq!(places.iter().filter(|&&there| there).count(), 1, "seed {seed}: job {job}");
        }
    }
}
