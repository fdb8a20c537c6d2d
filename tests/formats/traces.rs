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
    assert_refused(&[&CLEAN.replace("01:00:00", "3,600")], "not a length of time");
    assert_refused(&[CLEAN, CLEAN], "a trace too");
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
