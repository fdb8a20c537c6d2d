use fairshare_explorer::formats::{Choices, Columns, Need, Trace, TraceReader, import};
use fairshare_explorer::scenario::Duration;
use fairshare_explorer::workload::{Gpus, Job, Outcome, Workload};

use crate::{assert_refused, files, read, recorded, try_read, workload};

const CLEAN: &str = "\
JobID|JobName|User|Account|Submit|Start|Elapsed|AllocTRES|State|SubmitLine
1|a|ann|lab|2027-01-13T09:00:00|2027-01-13T09:01:00|01:00:00|cpu=2,gres/gpu=1,node=1|COMPLETED|sbatch x
2|b|bob|lab|2027-01-14T10:00:00|2027-01-14T10:00:00|1-00:00:00|cpu=4,node=1|FAILED|
";

fn jobs(text: &str) -> Workload {
    workload(&read(&[text]))
}

#[test]
fn rows_become_jobs() {
    let replayed = workload(&read(&[&recorded("sacct-by-jobid-P.txt"), &recorded("slurm.conf")]));
    let all = |id: &str| -> Vec<Job> {
        let jobs = replayed.recorded.iter().zip(&replayed.jobs);
        jobs.filter(|(record, _)| record.id == id).map(|(_, job)| *job).collect()
    };
    assert!(replayed.recorded.iter().all(|record| !record.id.contains(['.', '['])));
    assert_eq!((all("7")[0].run_time, all("7")[0].outcome), (Duration(201), Outcome::Timeout));
    assert_eq!(all("8")[0].run_time, Duration::minutes(36 * 60));
    assert_eq!((all("15_3")[0].submit, all("15_3")[0].cancel), (300, Some(350)));
    assert_eq!(
        (all("12_19")[0].eligible, all("12_19")[0].array),
        (Job::NEVER, all("12_0")[0].array)
    );
    assert_eq!(all("12_2")[0].eligible - all("12_2")[0].submit, 243);
    let ids: Vec<&str> = replayed.recorded.iter().map(|record| record.id.as_str()).collect();
    assert!(ids.windows(2).any(|pair| pair == ["12_9", "12_10"]));
    let with_requeue = jobs(&recorded("sacct.txt")).recorded;
    assert_eq!(with_requeue.iter().filter(|record| record.id == "11").count(), 2);
}

#[test]
fn each_form_of_sacct_gives_the_same_jobs() {
    let summary = |name: &str| {
        let Workload { jobs, recorded: records, owners, .. } = jobs(&recorded(name));
        let rows = jobs.iter().zip(records).map(|(job, record)| {
            let owner = owners[job.owner as usize].clone();
            (
                record.id,
                record.start,
                record.allocation,
                owner,
                job.submit,
                job.run_time,
                job.cancel,
            )
        });
        rows.collect::<Vec<_>>()
    };
    let expected = summary("sacct-fields-steps-P.txt");
    assert_eq!(expected.len(), 20);
    for name in ["sacct-fields-steps-trailing-bar.txt", "sacct-epoch-P.txt", "sacct-all-P.txt"] {
        assert_eq!(summary(name), expected, "{name}");
    }
    assert_eq!(summary("sacct.json"), summary("sacct.txt"));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_jobs() {
    let separated = |by: &str| {
        let quote = |line: &str| format!("\"{}\"\n", line.replace('|', &format!("\"{by}\"")));
        CLEAN.lines().map(quote).collect::<String>()
    };
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    for text in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "|\n\n"),
        CLEAN.replace('|', "\t"),
        CLEAN.replace('|', "|#"),
        CLEAN.replace('|', " ; "),
        separated(","),
        separated(",").replace("\"a\"", "\"two\nlines\""),
        format!("Jobs by user, account and week\n\n{CLEAN}||||\n[me@login ~]$ "),
        format!("{}\n{rows}", header.to_lowercase()),
        format!("{CLEAN}{CLEAN}"),
        format!("{}{rows}", CLEAN.replace("FAILED", "RUNNING")),
        CLEAN.replace("2027-01-13T", "13/01/2027 ").replace("2027-01-14T", "14/01/2027 "),
        CLEAN.replace("|a|", "|a|\"b|").replace("sbatch x", "sbatch --wrap=env | grep x"),
        CLEAN.replace("|b|", "|b|c|"),
        CLEAN.replace("01:00:00", "3,600.0").replace("1-00:00:00", "86 400,0"),
        CLEAN.replace("|a|", "|two\nlines|").replace("sbatch x", "sbatch --wrap=a\nb | c"),
    ] {
        assert_eq!(jobs(&text), jobs(CLEAN), "{text}");
    }
}

#[test]
fn rows_that_differ_are_different_jobs_even_under_one_id() {
    assert_eq!(jobs("id,task,submit,elapsed,gpus\n7,1,0,60,1\n7,2,0,60,1").jobs.len(), 2);
}

#[test]
fn says_what_an_export_lacks() {
    for (name, words) in [
        ("sacct-default.txt", "no column gives the submit time"),
        ("sacct-fields-X-P-noheader.txt", "no header"),
        ("sacct-fields-fixed.txt", "line 3: ReqTRES is cut short"),
        ("squeue.txt", "this is squeue"),
    ] {
        assert_refused(&[&recorded(name)], words);
        assert_refused(&[&recorded(name)], "sacct -a -X -D -P");
    }
    assert_refused(&[&CLEAN[..CLEAN.len() - 16]], "line 3: 8 values under a header of 10");
    assert_refused(&[&CLEAN.replace("01:00:00|", "soon|")], "line 2: elapsed: \"soon\"");
    assert_refused(&[&CLEAN.replace("\n2|", "\n2_[1-999999999]|")], "more than 5000000 jobs");
    assert_refused(&[&recorded("sacct.json")[..50_000]], "cut short");
    assert_refused(&["submit,elapsed,gpus\n46400.375,60,1"], "day numbers");
    assert_refused(&[r#"{"meta": {}, "nodes": [{"name": "n1"}]}"#], "only sacct's JSON");
    assert_refused(&["submit,elapsed,tres_alloc\n0,60,\"1=4,1001=2\""], "database's numbers");
    assert_refused(&[&CLEAN.replace("|bob|", "|b\tb|")], "line 3: the name \"bb\" has a control");
}

#[test]
fn exports_of_several_months_are_joined() {
    let (first, second) = CLEAN.split_at(CLEAN.find("\n2|").unwrap());
    let header = CLEAN.lines().next().unwrap();
    // The second month has another column and repeats a job; the third has no jobs.
    let wider: String = CLEAN.lines().map(|line| format!("x{}|{line}\n", line.len())).collect();
    for texts in [
        [first, &format!("{header}{second}"), header],
        [&format!("{header}{second}"), header, first],
        [first, &wider, header],
    ] {
        assert_eq!(workload(&read(&texts)).jobs.len(), 2);
        assert_eq!(read(&texts).trace.unwrap().weeks(), read(&[CLEAN]).trace.unwrap().weeks());
    }
    let [january, february] = [format!("@b/jan\n{first}"), format!("@a/feb\n{header}{second}")];
    let joined = read(&[&january, &february]).scenario;
    assert_eq!(joined, read(&[&february.replace("@a/", "@c/"), &january]).scenario);
    assert_eq!(joined.trace.unwrap().file, "feb + jan");

    assert_refused(&[CLEAN, &CLEAN.replace("01:00:00|", "soon|")], "input1, line 2");
    assert_refused(&[CLEAN, &recorded("sacct.json")], "cannot be joined");
    assert_refused(&[CLEAN, "1 0 5 30 1 -1 -1 3 -1 -1 1 4 1 -1 1 1 -1 -1"], "cannot be joined");
    let of = |cluster: &str| format!("jobid,cluster,submit,elapsed,gpus\n1,{cluster},0,60,1");
    assert_refused(&[&of("a"), &of("b")], "mixes the clusters");
}

#[test]
fn thousands_are_told_from_decimals_by_the_rest_of_the_table() {
    let run_times =
        |text: &str| -> Vec<u32> { jobs(text).jobs.iter().map(|job| job.run_time.0).collect() };
    assert_eq!(run_times("submit,elapsed,cpus\n0,\"3,600\",\"1,024\"\n1,3.600,1"), [3600, 4]);
    assert_eq!(run_times("submit;elapsed;cpus\n0;3.600;1\n1;1.234.567;1"), [3600, 1_234_567]);
    assert_eq!(run_times("submit;elapsed;cpus\n0;3,600;1\n1;59,5;1"), [4, 60]);
    assert_eq!(run_times("submit;elapsed;cpus\n0;3.600;1\n1;59.5;1"), [4, 60]);
    assert_eq!(run_times("submit\telapsed\tcpus\n0\t3\u{a0}600\t1 024"), [3600]);
    for cell in ["3,600", "3.600"] {
        assert_refused(&[&CLEAN.replace("01:00:00", cell)], "may be in thousands or have decimals");
    }
    assert_refused(&["submit,elapsed,gpus\n0,60,1.125"], "not a whole number");
}

#[test]
fn gpus_are_counted_for_each_node_or_in_all_as_the_column_means() {
    let gpus = |columns: &str, cells: &str| {
        jobs(&format!("Submit|Elapsed|NNodes|{columns}\n0|01:00|2|{cells}")).requests[0].gpu_count()
    };
    assert_eq!(gpus("ReqGRES", "gpu:4"), 8);
    assert_eq!(gpus("ReqGRES", "PER_NODE:gpu:v100:4"), 8);
    assert_eq!(gpus("ReqGRES", "PER_JOB:gpu:4"), 4);
    assert_eq!(gpus("gpus_per_node", "4"), 8);
    assert_eq!(gpus("AllocGRES", "gpu:4"), 4);
    assert_eq!(gpus("ReqGRES|AllocGRES", "PER_TASK:gpu:1|7696487:6"), 6);
    assert_eq!(gpus("ReqGRES|AllocGRES", "mic:1|mic:2"), 0);
    assert_refused(&["Submit|Elapsed|ReqGRES\n0|01:00|PER_TASK:gpu:1"], "how many GPUs");
    assert_refused(&["submit,elapsed,cpus,plan_gpu\n0,60,4,2"], "\"plan_gpu\" may count GPUs");
}

#[test]
fn a_length_in_two_parts_needs_its_unit_unless_slurm_wrote_it() {
    let run_time = |column: &str| jobs(&format!("submit,{column},gpus\n0,1:30,1")).jobs[0].run_time;
    assert_eq!(
        ["Elapsed", "runtime_hours", "runtime_min"].map(run_time),
        [90, 5400, 90].map(Duration)
    );
    assert_refused(&["submit,runtime,gpus\n0,1:30,1"], "hours and minutes, or minutes and seconds");
    assert_refused(&["submit,runtime,gpus\n20270104,60,1\n20270105,60,1"], "no time of day");
    let skewed = jobs("Submit|Elapsed|ReqNodes|ReqCPUS\n0|INVALID|2-4|8");
    assert_eq!((skewed.jobs[0].run_time, skewed.requests[0].nodes), (Duration(0), 2));
}

#[test]
fn a_column_with_a_new_name_on_every_row_is_refused() {
    for (column, words) in [("gpu_type", "64 types of GPU"), ("partition", "limit is 1,000")] {
        let rows: String = (0..2000).map(|row| format!("{row},60,1,x{row}\n")).collect();
        assert_refused(&[&format!("submit,elapsed,gpus,{column}\n{rows}")], words);
    }
}

#[test]
fn tables_as_other_tools_write_them() {
    let partitions = |text: &str| read(&[text]).scenario.partitions[0].name.clone();
    assert_eq!(partitions("submit,duration,gpu_num,queue\n0,60,1,35"), "all");
    assert_eq!(partitions("submit,duration,gpu_num,queue\n0,60,1,long"), "long");
    let text =
        "Cluster - January\nsubmit,elapsed,gpus,note\n0,60,1,\"two\nlines\"\n5,60,1,5\" disk";
    assert_eq!(jobs(text).jobs.len(), 2);
    let never_ran = jobs("Submit|Start|End|Elapsed|NCPUS|State\n100|160|160|00:00:00|1|CANCELLED");
    assert_eq!((never_ran.jobs[0].cancel, never_ran.recorded[0].start), (Some(60), None));
}

#[test]
fn asks_where_a_table_is_ambiguous() {
    let text = "when,took,cards,who\n01/02/2027 10:00,90,2,ann\n";
    let with = |choices: &[(&str, &str)]| {
        let columns = choices.iter().map(|&(field, name)| (field.into(), name.into())).collect();
        import(&files(&[text]), Choices { columns, ..Choices::default() })
    };
    let names = ["when", "took", "cards", "who"].map(String::from).to_vec();
    assert_eq!(try_read(&[text]).unwrap_err().need, Some(Need::Columns(names)));
    let choices = [
        ("submit", "when"),
        ("elapsed", "took:minutes"),
        ("gpus", "cards"),
        ("dates", "day-first"),
    ];
    assert_eq!(with(&choices[..3]).unwrap_err().need, Some(Need::DateOrder));
    let replayed = workload(&with(&choices).unwrap());
    assert_eq!(replayed.epoch, 1_799_020_800 + 28 * 86_400 + 10 * 3600);
    assert_eq!((replayed.jobs[0].run_time, replayed.requests[0].gpu_count()), (Duration(5400), 2));
}

#[test]
fn swf_processors_are_gpus_in_nodes_of_eight() {
    let imported = read(&["\
; MaxProcs: 32
2 90000 -1 60 12 -1 -1 12 120 -1 1 7 2 -1 1 1 -1 -1
1 0 5 30.0 -1 -1 -1 3 -1 -1 1 4 1 -1 1 1 -1 -1
3 10 -1 -1 1 -1 -1 1 60 -1 0 4 1 -1 1 1 -1 -1
"]);
    let (scenario, counts, replayed) = (&imported.scenario, imported.counts, workload(&imported));
    assert_eq!(
        (counts.nodes, counts.gpus, counts.accounts, counts.users, counts.jobs),
        (4, 32, 2, 2, 2)
    );
    assert_eq!((scenario.days, scenario.priority.weight_fairshare), (2, 50_000));
    assert!(scenario.trace.as_ref().unwrap().cluster_unconfirmed);
    let sizes = replayed.requests.iter().map(|request| (request.nodes, request.gpus));
    assert!(sizes.eq([(1, Gpus::PerNode(3)), (2, Gpus::PerNode(8))]));
    assert_eq!((replayed.recorded[0].start, replayed.recorded[1].start), (Some(5), None));
}

#[test]
fn chunks_and_storage_change_nothing() {
    // Long enough to go past the head, which is read in one piece.
    let rows = (0..30_000).map(|id| format!("{id},é{},{},60,1\r\n", id % 7, 1_799_020_800 + id));
    let text = format!("jobid,user,submit,elapsed,gpus,padding\r\n{}", rows.collect::<String>())
        .replace("1\r", "1,................\r");
    let in_chunks = |size: usize| {
        let mut reader = TraceReader::new("jobs.csv", &Columns::new());
        text.as_bytes().chunks(size).for_each(|chunk| reader.push(chunk).unwrap());
        reader.finish().unwrap()
    };
    let whole = in_chunks(text.len());
    assert_eq!(whole.job_count(), 30_000);
    assert!(in_chunks(7) == whole);
    assert!(Trace::from_bytes(&whole.to_bytes()).unwrap() == whole);
    assert!(Trace::from_bytes(&whole.to_bytes()[..1000]).is_err());
}

#[test]
fn steps_are_left_out_without_a_job_id_or_else_refused() {
    let row = |first: &str, submit: &str| {
        format!("{first}|2027-01-13T{submit}|2027-01-13T09:01:00|01:00:00|cpu=8,node=1|COMPLETED\n")
    };
    let table = |first: &str, rows: [String; 3]| {
        format!("{first}|Submit|Start|Elapsed|AllocTRES|State\n{}", rows.concat())
    };
    // The last has no user either, but it waited, which no step does.
    let rows = [row("ann", "09:00:00"), row("", "09:01:00"), row("", "09:00:30")];
    let submits: Vec<_> = jobs(&table("User", rows)).jobs.iter().map(|job| job.submit).collect();
    assert_eq!((submits.len(), submits[1] - submits[0]), (2, 30));
    let rows = [row("sim", "09:00:00"), row("batch", "09:01:00"), row("extern", "09:01:00")];
    assert_refused(&[&table("JobName", rows)], "steps cannot be told from jobs");
    let steps = [row("7.batch", "09:01:00"), row("7.extern", "09:01:00"), row("7.0", "09:01:00")];
    assert_refused(&[&table("JobID", steps)], "only steps");
}

#[test]
fn a_job_that_ran_with_no_allocation_recorded_has_the_size_that_it_asked_for() {
    let header = "JobID|User|Submit|Start|Elapsed|Timelimit|ReqTRES|AllocTRES|State";
    let times = "2027-01-13T09:00:00|2027-01-13T09:01:00|01:00:00";
    let read =
        jobs(&format!("{header}\n1|ann|{times}|1.5 days|cpu=8,gres/gpu=2,node=1||COMPLETED"));
    let job = read.jobs[0];
    assert_eq!((job.run_time, job.time_limit), (Duration(3600), Some(Duration(36 * 3600))));
    assert_eq!(read.requests[job.request as usize].gpu_count(), 2);
    assert_refused(&[&format!("{header}\n1|ann|{times}|60 minutes|||COMPLETED")], "has a size");
}

#[test]
fn a_column_that_names_its_unit_of_memory_must_hold_amounts() {
    let table =
        "user,submit_time,duration,num_gpus,mem_gb\nann,2027-01-04 00:00:00,60,1,about 32\n";
    assert_refused(&[table], "is not an amount of memory");
}
