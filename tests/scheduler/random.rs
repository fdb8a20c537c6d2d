//! Small contended clusters with every feature switched on at random.

use std::collections::BTreeMap;

use fairshare_explorer::scenario::*;
use fairshare_explorer::workload::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::build::{self, gpus};

pub const SPAN: Time = 6 * HOUR;

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, end: u32) -> u32 {
        self.0.next_u32() % end
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    fn rarely(&mut self, values: &[u32]) -> u32 {
        if self.one_in(8) { self.pick(values) } else { 0 }
    }

    fn limits(&mut self, choices: &[(Limit, Option<Tres>, u64)]) -> Limits {
        let mut limits = Limits::new();
        for (limit, tres, value) in choices.iter().cloned() {
            if self.one_in(7) {
                let value = value / 2 + u64::from(self.below(value as u32));
                let per_tres = |tres| LimitValue::PerTres(BTreeMap::from([(tres, value)]));
                limits.insert(limit, tres.map_or(LimitValue::Count(value), per_tres));
            }
        }
        limits
    }
}

pub fn case(seed: u64) -> (Scenario, Workload) {
    let dice = &mut Dice(Pcg32::new(seed, 1));
    let mut scenario = Scenario { days: 1, warm_up_days: 0, ..Scenario::default() };
    cluster(dice, &mut scenario);
    accounts(dice, &mut scenario);
    policy(dice, &mut scenario);
    let workload = workload(dice, &scenario);
    (scenario, workload)
}

fn cluster(dice: &mut Dice, scenario: &mut Scenario) {
    // Past 64 nodes, and past 256, the scheduler uses other bit sets.
    let many = if dice.one_in(10) { dice.pick(&[66, 66, 260]) } else { 2 };
    for (name, least, gpus) in [("h100", many, 8), ("h200", 1, 4), ("cpu", 1, 0)] {
        scenario.nodes.push(NodeGroup {
            name: name.into(),
            count: least + dice.below(4),
            cpus: 32,
            cpus_per_core: dice.pick(&[1, 1, 2]),
            memory_mib: 64_000,
            gpus,
            gpu_type: if gpus > 0 { name.into() } else { String::new() },
            weight: dice.pick(&[1, 1, 1, 2]),
            ..NodeGroup::default()
        });
    }
    scenario.defaults.memory = Some(Memory::PerCpu(1000));
    scenario.defaults.cpus_per_gpu = dice.pick(&[None, Some(4)]);
    let only = |group: &str| Some(vec![group.into()]);
    for (name, nodes) in
        [("all", None), ("some", only("h100")), ("low", None), ("apart", only("h200"))]
    {
        scenario.partitions.push(Partition {
            name: name.into(),
            nodes,
            default: name == "all",
            priority_tier: if name == "low" { 1 } else { dice.pick(&[1, 2, 2]) },
            max_time: dice.one_in(6).then_some(Duration::minutes(90)),
            default_time: Some(Duration::minutes(20)),
            qos: dice.one_in(5).then(|| "high".into()),
            lln: dice.one_in(8),
            grace_time: dice.rarely(&[20, 200]),
            billing_weights: BTreeMap::from([(Tres::Cpu, 1.0), (Tres::Gpu, 4.0)]),
            ..Partition::default()
        });
    }
}

fn accounts(dice: &mut Dice, scenario: &mut Scenario) {
    use Limit::*;
    let h200 = Tres::GpuType("h200".into());
    let of_qos = [
        (MaxJobsPU, None, 5),
        (MaxSubmitPU, None, 12),
        (MaxJobsPA, None, 8),
        (MaxJobsAccruePU, None, 3),
        (MaxTRESPU, Some(Tres::Gpu), 16),
        (MaxTRESPA, Some(Tres::Node), 4),
    ];
    let of_account = [
        (GrpTRES, Some(Tres::Gpu), 16),
        (GrpTRES, Some(h200), 6),
        (GrpJobs, None, 8),
        (GrpTRESRunMins, Some(Tres::Gpu), 1500),
        (GrpTRESMins, Some(Tres::Gpu), 3000),
        (MaxWall, None, 200),
    ];
    scenario.qos = ["normal", "high", "top"]
        .iter()
        .zip([vec![], vec!["normal".to_owned()], vec!["high".to_owned()]])
        .map(|(name, preempt)| Qos {
            name: (*name).into(),
            priority: dice.below(3),
            usage_factor: dice.pick(&[1.0, 1.0, 0.3]),
            flags: dice
                .one_in(10)
                .then(|| dice.pick(&[QosFlag::NoReserve, QosFlag::DenyOnLimit]))
                .into_iter()
                .collect(),
            preempt,
            grace_time: dice.rarely(&[20, 200]),
            min_prio_thresh: dice.rarely(&[20_000]),
            limits: dice.limits(&of_qos),
            ..Qos::default()
        })
        .collect();
    for (name, parent) in [("a", ROOT), ("b", ROOT), ("c", "a")] {
        scenario.accounts.push(Account {
            name: name.into(),
            parent: parent.into(),
            association: Association {
                shares: Shares::Count(dice.below(4)),
                limits: dice.limits(&of_account),
                ..Association::default()
            },
            users: vec![User::named(format!("{name}1")), User::named("visitor")],
            ..Account::default()
        });
    }
}

fn policy(dice: &mut Dice, scenario: &mut Scenario) {
    let Scenario { priority, scheduling, preemption, .. } = scenario;
    priority.algorithm =
        dice.pick(&[Algorithm::FairTree, Algorithm::Classic, Algorithm::DepthOblivious]);
    priority.weight_fairshare = dice.pick(&[0, 50_000]);
    priority.weight_age = dice.pick(&[0, 10_000]);
    priority.weight_job_size = dice.pick(&[0, 5_000, 90_000]);
    priority.weight_qos = dice.pick(&[0, 3_000]);
    priority.max_age = Duration::minutes(120);
    priority.half_life = Duration::minutes(dice.pick(&[0, 60, 6000]));
    priority.calc_period = Duration::minutes(dice.pick(&[5, 60]));
    scheduling.backfill = !dice.one_in(12);
    scheduling.enforce.extend(dice.one_in(3).then_some(Enforce::Safe));
    scheduling.bf_interval = dice.pick(&[30, 30, 120, 7]);
    scheduling.sched_interval = dice.pick(&[60, 60, 2]);
    scheduling.bf_window = dice.pick(&[60, 1440, 1440]);
    scheduling.bf_resolution = dice.pick(&[60, 60, 1, 600]);
    scheduling.bf_max_job_test = dice.pick(&[500, 500, 30, 8]);
    scheduling.default_queue_depth = dice.pick(&[100, 3]);
    scheduling.assoc_limit_stop = dice.one_in(8);
    scheduling.defer = dice.one_in(8);
    scheduling.bf_max_job_user = dice.rarely(&[2, 6]);
    scheduling.bf_max_job_assoc = dice.rarely(&[3]);
    scheduling.bf_max_job_part = dice.rarely(&[5]);
    scheduling.bf_max_job_user_part = dice.rarely(&[2]);
    scheduling.bf_max_job_array_resv = dice.pick(&[20, 20, 2]);
    scheduling.bf_node_space_size = dice.one_in(6).then(|| dice.pick(&[4, 12]));
    scheduling.batch_sched_delay = dice.pick(&[3, 3, 0, 45]);
    scheduling.bf_max_job_start = dice.rarely(&[1, 3]);
    scheduling.sched_max_job_start = dice.rarely(&[1, 3]);
    scheduling.partition_job_depth = dice.rarely(&[2]);
    scheduling.bf_min_age_reserve = dice.rarely(&[600]);
    scheduling.bf_min_prio_reserve = dice.rarely(&[20_000]);
    scheduling.bf_window_linear = dice.rarely(&[100]);
    preemption.by = dice.pick(&[
        PreemptType::None,
        PreemptType::None,
        PreemptType::PartitionPrio,
        PreemptType::Qos,
    ]);
    preemption.mode = dice.pick(&[PreemptMode::Requeue, PreemptMode::Cancel]);
    preemption.exempt_time = Duration(dice.rarely(&[300]));
    preemption.youngest_first = dice.one_in(4);
}

fn request(dice: &mut Dice, nodes_at_most: u32) -> Request {
    let nodes = dice.pick(&[1, 1, 1, 2, 3, nodes_at_most]);
    let mut request = Request {
        partitions: dice
            .pick(&[&[][..], &[], &["some"], &["low"], &["some", "low"], &["apart"]])
            .iter()
            .map(|&name| name.into())
            .collect(),
        qos: dice.pick(&[None, None, Some("high".into()), Some("top".into())]),
        nodes,
        max_nodes: nodes,
        gpus: Gpus::PerNode(dice.pick(&[0, 1, 1, 2, 4, 8])),
        gpu_type: dice.pick(&[None, None, Some("h100".into()), Some("h200".into())]),
        memory: dice.one_in(5).then_some(Memory::PerNode(40_000)),
        exclusive: dice.one_in(10),
        ..Request::default()
    };
    match dice.below(12) {
        0 => (request.gpus, request.max_nodes) = (Gpus::Total(nodes + 9), nodes + dice.below(3)),
        1 => (request.cpus.tasks, request.max_nodes) = (Some(40), nodes + dice.below(3)),
        2 => request.node_list = vec![dice.below(3)],
        _ => {}
    }
    request
}

fn workload(dice: &mut Dice, scenario: &Scenario) -> Workload {
    let mut workload = Workload { epoch: dice.below(1000).into(), ..Workload::default() };
    for account in &scenario.accounts[1..] {
        let owner = |user: &User| Owner { user: user.name.clone(), account: account.name.clone() };
        workload.owners.extend(account.users.iter().map(owner));
    }
    let half_the_nodes = scenario.nodes[0].count.div_ceil(2);
    workload.requests = (0..10).map(|_| request(dice, half_the_nodes)).collect();
    for _ in 0..40 + dice.below(60) {
        let submit = Time::from(dice.below(SPAN as u32 / 2));
        let minutes = dice.pick(&[1, 5, 10, 30, 60, 120]);
        let tasks = dice.pick(&[1, 1, 1, 1, 3, 8]);
        let array = (tasks > 1 && dice.one_in(2)).then(|| {
            workload.arrays.push(Array { throttle: dice.one_in(2).then_some(2) });
            workload.arrays.len() as u32 - 1
        });
        let job = Job {
            submit,
            eligible: submit + Time::from(dice.rarely(&[500])),
            cancel: dice.one_in(15).then_some(submit + 900),
            time_limit: (!dice.one_in(15)).then_some(Duration::minutes(minutes)),
            owner: dice.below(6),
            request: dice.below(10),
            array,
            ..Job::default()
        };
        // Some outrun their limits a little, as real ones do.
        let tasks = (0..tasks).map(|_| Job { run_time: Duration(dice.below(minutes * 62)), ..job });
        workload.jobs.extend(tasks);
    }
    workload.jobs.sort_by_key(|job| job.submit);
    if dice.one_in(4) {
        workload.outages.push(Outage {
            node_group: "h100".into(),
            count: 1,
            start: HOUR,
            end: 2 * HOUR,
        });
    }
    workload
}

/// Nothing but backfill at work: a deep queue of mixed sizes, in which one pass starts several jobs.
pub fn deep_queue(seed: u64) -> (Scenario, Workload) {
    let dice = &mut Dice(Pcg32::new(seed, 1));
    let mut cluster = build::cluster("");
    cluster.scenario.nodes[0].count = 4 + dice.below(8);
    for submit in (0..SPAN).step_by(40) {
        let (size, minutes) =
            (dice.pick(&[1, 1, 1, 2, 2, 4, 8, 16]), dice.pick(&[5, 15, 30, 60, 120]));
        cluster = cluster.job(submit, "a1", gpus(size), minutes);
        let job = cluster.workload.jobs.last_mut().unwrap();
        // Alike jobs share a request, as they do in any workload.
        (job.request, job.run_time) = (size, Duration(1 + dice.below(minutes * 60)));
    }
    cluster.workload.requests = (0..=16).map(gpus).collect();
    (cluster.scenario, cluster.workload)
}
