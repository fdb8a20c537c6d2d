//! A request must lead back to the allocation that Slurm recorded.

use std::sync::Arc;

use fairshare_explorer::scenario::{DAY, Memory, Tres};
use fairshare_explorer::simulation::Simulation;
use fairshare_explorer::workload::{Gpus, Request};

use crate::{in_tests, read, workload};

const CONF: &str = "DefCpuPerGPU=12\nDefMemPerCPU=1024
NodeName=n[1-3] CPUs=96 RealMemory=191567 Gres=gpu:h100:8\nPartitionName=p Nodes=ALL";

fn request(asked: &str, got: &str, line: &str) -> Request {
    let jobs = format!(
        "JobID|Submit|Elapsed|ReqTRES|AllocTRES|State|SubmitLine\n1|1799020800|00:01:00|{asked}|{got}|COMPLETED|{line}"
    );
    workload(&read(&[CONF, &jobs])).requests.remove(0)
}

#[test]
fn without_submit_lines_every_job_gets_what_slurm_gave_it() {
    for case in ["billing-typed-sum", "billing-typed-max", "placement-partly-used", "formats"] {
        let [conf, jobs] =
            ["slurm.conf", "sacct.txt"].map(|it| in_tests(&format!("slurm/cases/{case}/{it}")));
        let mut imported = read(&[&conf, &jobs]);
        imported.scenario.partitions.iter_mut().for_each(|it| it.allow_accounts.clear());
        let replayed = Arc::new(workload(&imported));
        let mut simulation = Simulation::new(&imported.scenario, replayed.clone());
        simulation.advance(7 * DAY);
        let run = simulation.run();
        for (job, record) in replayed.recorded.iter().enumerate() {
            let Some(allocation) = &record.allocation else { continue };
            let attempt = run.attempts.iter().find(|it| it.job as usize == job).expect(&record.id);
            let parts = &run.parts[attempt.parts.start as usize..attempt.parts.end as usize];
            let held = parts.iter().fold([0; 3], |sum, part| {
                [sum[0] + part.held.cpus, sum[1] + part.held.gpus, sum[2] + part.held.memory_mib]
            });
            let recorded = [Tres::Cpu, Tres::Gpu, Tres::Mem]
                .map(|tres| allocation.iter().find(|it| it.0 == tres).map_or(0, |it| it.1 as u32));
            assert_eq!(held, recorded, "{case} job {}", record.id);
        }
    }
}

#[test]
fn a_cluster_inferred_from_jobs_can_run_them_all() {
    let unrecorded_memory =
        "Submit|Elapsed|ReqTRES|AllocTRES\n0|60|cpu=8,mem=1T,node=2|cpu=8,node=2";
    let of_case = |case: &str| in_tests(&format!("slurm/cases/{case}/sacct.txt"));
    for text in [
        unrecorded_memory.to_owned(),
        of_case("formats"),
        of_case("billing-typed-sum"),
        of_case("priority-all-factors"),
    ] {
        let imported = read(&[&text]);
        let mut simulation = Simulation::new(&imported.scenario, Arc::new(workload(&imported)));
        simulation.advance(DAY);
        assert_eq!(simulation.run().impossible, [], "{text}");
    }
}

#[test]
fn what_a_default_explains_is_left_to_the_default() {
    let asked = "cpu=1,gres/gpu=2,mem=1G,node=1";
    let plain = request(asked, "cpu=24,gres/gpu:h100=2,gres/gpu=2,mem=24G,node=1", "");
    assert_eq!(plain, Request { gpus: Gpus::PerNode(2), ..Request::default() });
    assert_eq!(request(asked, "cpu=8,gres/gpu=2,mem=8G,node=1", "").cpus.per_gpu, Some(4));
    assert_eq!(request(asked, asked, "").cpus.per_task, Some(1));
    assert!(request(asked, "cpu=96,gres/gpu=8,mem=96G,node=1", "").exclusive);
    // Slurm prints 191567 MiB as a little more than the node has.
    let whole = "cpu=1,mem=187.08G,node=1";
    assert_eq!(request(whole, whole, "").memory, Some(Memory::PerNode(191_567)));
}

#[test]
fn the_submit_line_gives_the_rest() {
    let line = "sbatch -J my run --nice -w n[2-3] --gpus 10 --no-requeue --mem=2G job.sh -c 7";
    let request =
        request("cpu=1,gres/gpu=10,mem=2G,node=1", "cpu=120,gres/gpu=10,mem=4G,node=2", line);
    assert_eq!((request.nice, &request.node_list[..], request.requeue), (100, &[1, 2][..], false));
    assert_eq!((request.gpus, request.memory), (Gpus::Total(10), Some(Memory::PerNode(2048))));
    assert_eq!(request.cpus.per_task, None);
}
