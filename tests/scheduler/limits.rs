//! Limits: which one wins, what it is called, and what becomes of the job.

use fairshare_explorer::scenario::*;
use fairshare_explorer::workload::{Array, Request};

use crate::build::{cluster, gpus};

#[test]
fn each_limit_holds_the_second_job_under_slurms_name() {
    for (of_qos, limits, reason) in [
        (false, r#"GrpTRES = { "gres/gpu" = 6 }"#, "AssocGrpGRES"),
        (false, r#"GrpTRES = { cpu = 50, "gres/gpu" = 6 }"#, "AssocGrpCpuLimit"),
        (false, "GrpTRES = { mem = 50000 }", "AssocGrpMemLimit"),
        (false, r#"GrpTRESRunMins = { "gres/gpu" = 50 }"#, "AssocGrpGRESRunMinutes"),
        (false, "GrpJobs = 1", "AssocGrpJobsLimit"),
        (false, "MaxJobs = 1", "AssocMaxJobsLimit"),
        (false, "MaxSubmitJobs = 1", "AssocMaxSubmitJobLimit"),
        (true, "GrpTRES = { billing = 50 }", "QOSGrpBilling"),
        (true, "MaxJobsPU = 1", "QOSMaxJobsPerUserLimit"),
        (true, "MaxJobsPA = 1", "MaxJobsPerAccount"),
        (true, "MaxSubmitPU = 1", "QOSMaxSubmitJobPerUserLimit"),
        (true, r#"MaxTRESPU = { "gres/gpu" = 6 }"#, "QOSMaxGRESPerUser"),
        (true, "MaxTRESPA = { cpu = 50 }", "MaxCpuPerAccount"),
    ] {
        let cluster = match of_qos {
            true => cluster(&format!("[[qos]]\n[qos.limits]\n{limits}")),
            false => cluster("").limit("a", limits),
        };
        let cluster = cluster.job(5, "a1", gpus(4), 10).job(10, "a1", gpus(4), 10);
        assert_eq!(cluster.reason(1, 100), reason);
        assert_eq!(cluster.start_minutes(), [Some(0), Some(10)], "{limits}");
    }
}

#[test]
fn a_job_that_alone_exceeds_a_limit_is_impossible_and_blocks_nobody() {
    for (limits, reason) in [
        (r#"GrpTRES = { "gres/gpu" = 0 }"#, "AssocGrpGRES"),
        (r#"MaxTRES = { "gres/gpu" = 7 }"#, "AssocMaxGRESPerJob"),
        (r#"MaxTRESPerNode = { "gres/gpu" = 7 }"#, "AssocMaxGRESPerNode"),
        (r#"MaxTRESMins = { "gres/gpu" = 79 }"#, "AssocMaxGRESMinutesPerJob"),
        ("MaxWall = 9", "AssocMaxWallDurationPerJobLimit"),
        ("MaxSubmitJobs = 0", "AssocMaxSubmitJobLimit"),
    ] {
        let cluster =
            cluster("").limit("a", limits).job(5, "a1", gpus(8), 10).job(9, "b1", gpus(16), 10);
        assert_eq!(cluster.start_minutes(), [None, Some(0)], "{limits}");
        assert_eq!(cluster.at(60).impossible()[0].1.to_string(), reason);
    }
}

#[test]
fn the_first_level_that_sets_a_limit_wins_even_if_it_is_looser() {
    let cluster = cluster(r#"qos = [{ limits = { GrpTRES = { "gres/gpu" = 8 } } }]"#)
        .limit("a", r#"GrpTRES = { "gres/gpu" = 2 }"#)
        .job(5, "a1", gpus(8), 10)
        .job(9, "b1", gpus(1), 10);
    assert_eq!(cluster.start_minutes(), [Some(0), Some(10)]);
    assert_eq!(cluster.reason(1, 60), "QOSGrpGRES");
}

#[test]
fn max_jobs_on_an_account_binds_each_user_and_not_their_total() {
    let jobs = |cluster: crate::build::Cluster| {
        cluster.job(5, "a1", gpus(1), 10).job(5, "a2", gpus(1), 10).job(5, "a2", gpus(1), 10)
    };
    assert_eq!(
        jobs(cluster("").limit("a", "MaxJobs = 1")).start_minutes(),
        [Some(0), Some(0), Some(10)]
    );
    let unenforced = cluster("scheduling.AccountingStorageEnforce = []").limit("a", "MaxJobs = 1");
    assert_eq!(jobs(unenforced).start_minutes(), [Some(0); 3]);
}

#[test]
fn a_ceiling_counts_what_an_exclusive_job_takes() {
    let whole_node = || Request { exclusive: true, ..gpus(1) };
    let cluster = cluster("").limit("a", r#"GrpTRES = { "gres/gpu" = 12 }"#);
    let cluster = cluster.job(5, "a1", whole_node(), 10).job(5, "a1", whole_node(), 10);
    assert_eq!(cluster.start_minutes(), [Some(0), Some(10)]);
}

#[test]
fn an_array_is_submitted_whole_and_throttled() {
    let mut cluster = cluster("qos = [{ limits = { MaxSubmitPU = 3 } }]").job(5, "a1", gpus(1), 10);
    cluster.workload.arrays.push(Array { throttle: Some(2) });
    let task = fairshare_explorer::workload::Job { array: Some(0), ..cluster.workload.jobs[0] };
    cluster.workload.jobs.extend([task; 3]);
    assert_eq!(cluster.start_minutes(), [Some(0), Some(10), Some(10), Some(20)]);
    assert_eq!(cluster.reason(3, 15 * MINUTE), "JobArrayTaskLimit");
}

#[test]
fn only_so_many_jobs_age_at_once() {
    let settings = "priority = { PriorityWeightAge = 6000, PriorityMaxAge = \"100\" }\nqos = [{ limits = { MaxJobsAccruePU = 1 } }]";
    let cluster = cluster(settings).job(5, "b1", gpus(16), 10).job(60, "a1", gpus(16), 10).job(
        60,
        "a1",
        gpus(16),
        10,
    );
    let age =
        |job, time| cluster.at(time).waiting_job(job).unwrap().partitions[0].terms.age.round();
    assert_eq!((age(1, 300), age(2, 300)), (240.0, 0.0));
    // Its place came free when the job before it started, at 605 s, and was handed on at 630 s.
    assert_eq!(age(2, 900), 270.0);
}

#[test]
fn impossible_jobs_do_not_use_up_a_submit_limit() {
    let cluster = cluster("").limit("a", "MaxSubmitJobs = 1\nGrpTRES = { \"gres/gpu\" = 4 }");
    let cluster =
        cluster.job(5, "a1", gpus(8), 10).job(6, "a1", gpus(8), 10).job(7, "a1", gpus(4), 10);
    assert_eq!(cluster.start_minutes(), [None, None, Some(0)]);
    assert_eq!(cluster.at(60).impossible().len(), 2);
}
