//! The `fairshare` command, run as a person would run it.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::schedule::assert_close;

pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairshare"));
    command.args(line.split(' ')).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn output(line: &str) -> Output {
    command(line).output().unwrap()
}

pub fn printed(line: &str) -> String {
    let output = output(line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(line: &str) -> Value {
    serde_json::from_str(&printed(line)).unwrap()
}

pub fn write(name: &str, text: &str) {
    std::fs::write(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name), text).unwrap();
}

/// On 8 GPUs, each day: group 1 takes all for 6 h, and group 2, an hour later, all for 2 h.
fn write_trace(name: &str, days: u32) {
    let mut text = String::from("; MaxProcs: 8\n");
    for job in 0..2 * days {
        let (group, submit) = (job % 2 + 1, job / 2 * 86_400 + job % 2 * 3_600);
        let (wait, run) = if group == 1 { (0, 21_600) } else { (20_000, 7_200) };
        text += &format!(
            "{} {submit} {wait} {run} 8 -1 -1 8 {run} -1 1 {group} {group} -1 1 1 -1 -1\n",
            job + 1
        );
    }
    write(name, &text);
}

#[test]
fn run_gives_the_figures_of_a_trace() {
    write_trace("run.swf", 3);
    let week = json("run run.swf --days 3 --json");
    let number = |path: &str| week.pointer(path).and_then(Value::as_f64).unwrap();
    let paths = ["/jobs/submitted", "/jobs/started", "/jobs/waiting_at_end", "/utilization"];
    assert_close(paths.map(number), &[6.0, 6.0, 0.0, 8.0 / 24.0]);
    let paths = ["/accounts/0/gpu_hours", "/accounts/1/gpu_hours", "/accounts/1/peak_gpus"];
    assert_close(paths.map(number), &[144.0, 48.0, 8.0]);
    // Give or take the scheduler's delay in noticing a job.
    assert!((number("/wait_seconds/p95") - 5.0 * 3600.0).abs() <= 60.0);
    assert_close([number("/recorded/wait_seconds/gpu_weighted_mean")], &[10_000.0]);
    assert!(printed("run run.swf").contains("Recorded"));
}

#[test]
fn a_long_trace_is_judged_across_its_weeks_and_a_short_one_for_itself() {
    write_trace("long.swf", 28);
    let long = json("compare long.swf --set GrpTRES=4 --json");
    assert_eq!(long["draws"]["sampling"], "trace_weeks");
    assert_eq!(long["verdict"]["finding"], "jobs_made_impossible");
    let short = json("compare long.swf --days 7 --seeds 2 --set PriorityWeightAge=1 --json");
    assert!(short["conditions"][0].as_str().unwrap().contains("this one period"));
}

#[test]
fn a_guessed_cluster_gets_figures_and_no_verdict() {
    write("january.csv", "account,submit,elapsed,gpus\na,0,3600,8\n");
    write("february.csv", "account,submit,elapsed,gpus\nb,7200,3600,8\n");
    let question = "january.csv february.csv --seeds 2 --set GrpTRES=4";
    let guessed = json(&format!("compare {question} --json"));
    let confirmed = json(&format!("compare {question} --confirm-cluster --json"));
    assert_eq!(guessed["verdict"]["finding"], "withheld");
    assert_eq!(confirmed["verdict"]["finding"], "jobs_made_impossible");
    assert_eq!(guessed["effects"], confirmed["effects"]);
    let brief = printed(&format!("report {question} --other-demand"));
    assert!(brief.contains("No verdict") && !brief.contains("the verdict holds"));
    let sweep = output("sweep january.csv --seeds 2 --vary GrpTRES=8");
    assert!(String::from_utf8_lossy(&sweep.stderr).contains("--confirm-cluster"));

    printed("import january.csv february.csv --confirm-cluster -o months.toml");
    let against =
        json(&format!("compare {question} --confirm-cluster --against months.toml --json"));
    assert_eq!(against["verdict"]["finding"], "jobs_made_impossible");
}

#[test]
fn compare_gives_the_same_by_set_and_by_against_on_any_number_of_cores() {
    printed("import --preset empire-ai -o baseline.toml");
    let line = "compare --days 2 --seeds 3 --set GrpTRES=48 --json";
    let on_one_core = command(line).env("RAYON_NUM_THREADS", "1").output().unwrap().stdout;
    let against = printed(&format!("{line} --against baseline.toml"));
    assert_eq!(String::from_utf8(on_one_core).unwrap(), against);
    for effect in serde_json::from_str::<Value>(&against).unwrap()["effects"].as_array().unwrap() {
        let [low, change, high] =
            ["low", "change", "high"].map(|key| effect[key].as_f64().unwrap());
        assert!(low <= change && change <= high && effect["clear"] == (low > 0.0 || high < 0.0));
    }
}

#[test]
fn shards_join_into_the_whole_table() {
    let line = "sweep --days 1 --seeds 2 --vary GrpTRES=40..80:3 --figure mean_wait:alder";
    let whole = printed(line);
    let values: Vec<_> = whole.lines().map(|row| row.split(',').next().unwrap()).collect();
    assert_eq!(values, ["GrpTRES", "40", "60", "80"]);
    let shards: String =
        (1..=4).map(|shard| printed(&format!("{line} --shard {shard}/4"))).collect();
    assert_eq!(shards, whole);
}

#[test]
fn the_command_in_a_brief_gives_its_verdict() {
    let brief = printed("report --days 2 --seed 9 --seeds 3 --set GrpTRES=24");
    let (_, line) = brief.rsplit_once("<pre>fairshare ").unwrap();
    let line = line.split_once("</pre>").unwrap().0.replace("&#39;", "").replace('\'', "");
    let verdict = &json(&format!("{line} --json"))["verdict"]["sentence"];
    assert!(brief.contains(verdict.as_str().unwrap()), "{verdict}");
    assert_eq!(brief.lines().filter(|line| line.starts_with("sacctmgr")).count(), 10);
    assert!(brief.contains("after<br><small>Dotted: capacity 192, ceiling per account 24<"));
}

#[test]
fn names_stay_text_and_people_stay_private() {
    let rows = "1|zelda|=<b>lab|2027-01-04T00:00:00|2027-01-04T00:00:00|2027-01-04T06:00:00|08:00:00|cpu=8,gres/gpu=8,node=1|COMPLETED\n";
    write(
        "names.txt",
        &format!("JobID|User|Account|Submit|Start|End|Timelimit|AllocTRES|State\n{rows}"),
    );
    let brief = printed("report names.txt --confirm-cluster --seeds 2 --set GrpTRES=4");
    assert!(brief.contains("can never start") && brief.contains("=&lt;b&gt;lab"));
    for document in [brief, printed("chart names.txt")] {
        assert!(!document.contains("<b>") && !document.contains("zelda"));
    }
    assert!(printed("sweep names.txt --seeds 2 --vary GrpTRES=8").contains(",'=<b>lab,"));
}

#[test]
fn a_chart_hides_an_account_that_is_named_after_a_user() {
    write("own.csv", "user,account,submit,elapsed,gpus\nzelda,zelda,0,60,1\nann,optics,0,60,1");
    assert!(!printed("chart own.csv --below zelda").contains("zelda"));
    assert!(printed("chart own.csv --real-names").contains("zelda"));
}

#[test]
fn mistakes_are_named_on_standard_error() {
    for (line, status, cause) in [
        ("run missing.swf", 1, "missing.swf"),
        ("run --set PriorityWeightAg=1", 1, "PriorityWeightAge"),
        ("compare --seeds 1", 2, "--seeds"),
        ("compare --set GrpTRES=48 --from-day 8", 1, "only 7 days"),
        ("compare --set Load=2 --from-day 2", 1, "demand"),
        ("sweep --vary GrpTRES=8,many", 1, "many"),
        ("sweep --vary PriorityWeightAge=0,50,000", 1, "50000"),
        ("sweep --vary GrpTRES=8 --figure gpu_hours", 1, "an account"),
        ("sweep --vary GrpTRES=8 --shard 0/2", 2, "from 1"),
        ("chart --below nobody", 1, "nobody"),
    ] {
        let output = output(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(output.stdout.is_empty() && message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn an_input_is_never_overwritten() {
    write_trace("kept.swf", 1);
    assert_eq!(output("chart kept.swf -o ./kept.swf").status.code(), Some(1));
    assert_eq!(json("run kept.swf --json")["jobs"]["submitted"], 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child =
        command("run --days 1").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
