//! Every figure of every lesson is simulated as it opens, and again after its `answer`.

use std::fs;
use std::sync::Arc;

use fairshare_explorer::analysis::View;
use fairshare_explorer::service::{Exhibit, Progress, Service};

const FOLDER: &str = "www/lessons";

fn field(block: &str, name: &str) -> Option<String> {
    let value = block.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.map(|value| value.trim().to_owned())
}

fn exhibit(block: &str, moves: &str) -> Exhibit {
    let read = Exhibit::read(&|name| match name {
        "scenario" => Some(match field(block, name) {
            Some(file) => fs::read_to_string(format!("{FOLDER}/{file}")).unwrap(),
            None => format!("preset={}", field(block, "preset")?),
        }),
        "set" => Some(format!("{};{moves}", field(block, name).unwrap_or_default())),
        _ => field(block, name),
    });
    read.unwrap_or_else(|problem| panic!("{problem} in {block}"))
}

fn progress(exhibit: Exhibit) -> Progress {
    let (mut service, scenario) = (Service::default(), Arc::new(exhibit.scenario));
    let curves =
        service.curves(&scenario, &View { parent: exhibit.parent, ..View::default() }).unwrap();
    exhibit.goal.unwrap().progress(&service.week(&scenario).unwrap().figures, &curves)
}

#[test]
fn each_goal_is_unmet_at_the_start_and_met_by_its_answer() {
    let (mut lessons, mut faults) = (0, Vec::new());
    for path in fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let blocks = text.split("```figure\n").skip(1).filter_map(|it| it.split("```").next());
        lessons += usize::from(blocks.clone().count() > 0);
        for block in blocks {
            let (start, answer) = (exhibit(block, ""), field(block, "answer").unwrap());
            assert!((1..=3).contains(&start.controls.len()), "{block}");
            let is_offered = |(key, _): (&str, &str)| start.controls.contains(&key.trim().into());
            assert!(answer.split(';').all(|it| it.split_once('=').is_some_and(is_offered)));
            // A `decoy` is a move that the lesson says will not do.
            let decoy = field(block, "decoy").map(|moves| (moves, false));
            for (moves, is_met) in [(String::new(), false), (answer, true)].into_iter().chain(decoy)
            {
                let reached = progress(exhibit(block, &moves));
                let line = format!("{} [{moves}] {reached:?}", path.display());
                println!("{line}");
                faults.extend((reached.is_met != is_met).then_some(line));
            }
        }
    }
    assert!(lessons >= 8 && faults.is_empty(), "{lessons} lessons; {faults:#?}");
}

#[test]
fn a_faulty_figure_names_its_field() {
    for (name, text, named) in [
        ("scenario", "preset=nowhere", "preset"),
        ("scenario", "nodes = 3", "scenario"),
        ("set", "Load", "set"),
        ("set", "Load=-1", "Load"),
        ("chart", "pie", "chart"),
        ("under", "nobody", "under"),
        ("goal", "mean_wait", "goal"),
        ("goal", "mean_wait of nobody < 1h", "goal"),
        ("goal", "utilization of alder > 50%", "goal"),
        ("goal", "fairshare > 0.5", "goal"),
    ] {
        let problem = Exhibit::read(&|asked| (asked == name).then(|| text.into())).unwrap_err();
        assert_eq!(problem.field, named, "{text}");
    }
}

#[test]
fn padding_changes_time_limits_alone() {
    let jobs = |moves| {
        let scenario = Arc::new(exhibit("preset: gvsu", moves).scenario);
        Service::default().workload(&scenario).unwrap()
    };
    let (usual, padded) = (jobs(""), jobs("Padding.alder=2"));
    assert_eq!(usual.jobs.len(), padded.jobs.len());
    for (usual, job) in usual.jobs.iter().zip(&padded.jobs) {
        assert_eq!((usual.submit, usual.run_time), (job.submit, job.run_time));
        if padded.owners[job.owner as usize].account != "alder" {
            assert_eq!(usual, job);
        } else if job.array.is_none() && job.run_time.0 <= 43_200 {
            assert_eq!(job.time_limit.unwrap().0, 2 * job.run_time.0);
        }
    }
}
