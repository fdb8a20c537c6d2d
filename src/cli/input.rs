//! The INPUT arguments that every command shares.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;

use crate::formats::scenario_file::Agenda;
use crate::formats::{
    self, Choices, Columns, Counts, File, HEAD_BYTES, Imported, MAX_FILE_BYTES, Notes, Trace,
    TraceReader, link, time_stamp,
};
use crate::scenario::{DAY, Scenario, presets};

#[derive(Args, Clone, Debug, Default)]
pub struct Input {
    /// Any mix of a scenario file, a link, Slurm's own files and a job trace; - is standard input
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<String>,
    /// Start from a site's preset [default, with no INPUT: empire-ai]
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// Change a setting, by Slurm's own name where it has one; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,
    /// Draw another sample of the generated demand
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// The length of the period shown [default: the scenario's, or the whole trace]
    #[arg(long, value_name = "N")]
    pub days: Option<u32>,
    /// Where the period starts in a trace; what came before is its history and starting queue
    #[arg(long, value_name = "TIME", value_parser = time_stamp::parse)]
    pub from: Option<i64>,
    /// Say which column of a table of jobs holds a field, as in submit=queued_at; may be repeated
    #[arg(long, value_name = "FIELD=NAME", value_parser = pair)]
    pub column: Vec<(String, String)>,
    /// Put an account of the trace under one of the scenario's; may be repeated
    #[arg(long, value_name = "ACCOUNT=MEMBER", value_parser = pair)]
    pub under: Vec<(String, String)>,
    /// Take the cluster that is guessed from a trace as the real one, so that verdicts are given
    #[arg(long)]
    pub confirm_cluster: bool,
    /// An input that has been read already, since a pipe cannot be read again.
    #[arg(skip)]
    pub opened: Option<File>,
}

pub struct Resolved {
    /// With every argument applied but `--set`.
    pub baseline: Scenario,
    pub scenario: Scenario,
    pub agenda: Agenda,
    pub trace: Option<Trace>,
    pub notes: Notes,
    pub counts: Counts,
}

impl Input {
    /// Both scenarios have passed validation.
    pub fn resolve(&self) -> Result<Resolved> {
        let mut imported = self.import()?;
        imported.confirm_cluster(self.confirm_cluster);
        let Imported { scenario: mut baseline, agenda, trace, notes, counts, .. } = imported;
        if let Some(from) = self.from {
            let Some(trace) = &trace else {
                bail!("--from chooses a period of a trace, and no input is one");
            };
            let (first, last) = trace.span();
            if from > last || from + i64::from(self.days.unwrap_or(7)) * DAY <= first {
                let (first, last) = (time_stamp::format(first), time_stamp::format(last));
                bail!("--from: the trace's jobs were submitted from {first} to {last}");
            }
            baseline.show_week(from);
        }
        baseline.seed = self.seed.unwrap_or(baseline.seed);
        baseline.days = self.days.unwrap_or(baseline.days);
        baseline.validate().map_err(formats::Error::from)?;
        let mut scenario = baseline.clone();
        for (key, value) in &self.set {
            scenario.set(key, value).context("--set")?;
        }
        scenario.validate().map_err(formats::Error::from)?;
        Ok(Resolved { baseline, scenario, agenda, trace, notes, counts })
    }

    fn import(&self) -> Result<Imported> {
        let mut files = Vec::from_iter(self.opened.clone());
        let has_none = self.inputs.is_empty() && files.is_empty();
        let preset = self.preset.as_deref().or(has_none.then_some(presets::DEFAULT));
        let base = preset.map(presets::load).transpose()?;
        let mut traces = Vec::new();
        for input in &self.inputs {
            if let Some(link) = as_link(input) {
                files.push(link);
                continue;
            }
            match open(input).with_context(|| input.clone())? {
                (file, None) => files.push(file),
                (head, Some(rest)) => traces.push((head, rest)),
            }
        }
        add_includes(&mut files)?;
        let mut columns: Columns = self.column.iter().cloned().collect();
        if columns.is_empty() && !traces.is_empty() {
            columns = formats::saved_columns(&files);
        }
        let trace = stream(traces, &columns)?;
        let placement =
            self.under.iter().map(|(account, member)| (account.to_lowercase(), member.clone()));
        Ok(formats::import(
            &files,
            Choices { base, trace, columns, placement: placement.collect(), ..Choices::default() },
        )?)
    }
}

/// Said on standard error, so that a table or JSON on standard output stays as it is.
pub fn warn_of_guess(scenario: &Scenario) {
    if scenario.has_guessed_cluster() {
        let _ = writeln!(
            io::stderr(),
            "fairshare: the cluster is a guess from the trace, and every figure rests on it. \
             Give slurm.conf too, or accept the guess with --confirm-cluster"
        );
    }
}

/// A scenario file or a link on its own, without the trace that it may name, and what it was read from.
pub fn read_scenario(input: &str) -> Result<(Scenario, File)> {
    let file = match as_link(input) {
        Some(link) => link,
        None => open(input).with_context(|| input.to_owned())?.0,
    };
    Ok((formats::read_scenario(&file)?, file))
}

fn as_link(input: &str) -> Option<File> {
    let is_link = link::is_link(input) && !Path::new(input).is_file();
    is_link.then(|| File { name: String::new(), bytes: input.into() })
}

/// The whole file, or the head of a trace and the rest of it.
fn open(path: &str) -> io::Result<(File, Option<Box<dyn Read>>)> {
    let (name, mut source): (&str, Box<dyn Read>) = match path {
        "-" => ("standard input", Box::new(io::stdin())),
        _ => (path, Box::new(fs::File::open(path)?)),
    };
    let mut file = File { name: name.to_owned(), bytes: Vec::new() };
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut file.bytes)?;
    if formats::is_trace(&file.bytes) {
        return Ok((file, Some(source)));
    }
    source.take(MAX_FILE_BYTES as u64).read_to_end(&mut file.bytes)?;
    Ok((file, None))
}

/// Joins the traces, each given as its head and the rest of it.
fn stream(mut traces: Vec<(File, Box<dyn Read>)>, columns: &Columns) -> Result<Option<Trace>> {
    traces.sort_by(|(one, _), (other, _)| {
        TraceReader::order(&one.name).cmp(&TraceReader::order(&other.name))
    });
    let Some((first, _)) = traces.first() else { return Ok(None) };
    let mut reader = TraceReader::new(&first.name, columns);
    let mut chunk = vec![0; 1 << 18];
    for (place, (head, mut rest)) in traces.into_iter().enumerate() {
        if place > 0 {
            reader.next_file(&head.name)?;
        }
        reader.push(&head.bytes)?;
        while let length @ 1.. = rest.read(&mut chunk).with_context(|| head.name.clone())? {
            reader.push(&chunk[..length])?;
        }
    }
    Ok(Some(reader.finish()?))
}

/// Adds the files that Include lines name. A copy beside the including file comes first, since a
/// configuration is usually read away from its cluster.
fn add_includes(files: &mut Vec<File>) -> Result<()> {
    let mut next = 0;
    while let Some(file) = files.get(next) {
        next += 1;
        let folder = Path::new(&file.name).parent().unwrap_or(Path::new("")).to_owned();
        for written in formats::includes(&String::from_utf8_lossy(&file.bytes)) {
            let Some(name) = Path::new(&written).file_name() else { continue };
            let is_given = files.iter().any(|it| Path::new(&it.name).file_name() == Some(name));
            let found =
                [folder.join(name), folder.join(&written)].into_iter().find(|it| it.is_file());
            if let Some(path) = found.filter(|_| !is_given) {
                let path = path.to_string_lossy();
                files.push(open(&path).with_context(|| path.to_string())?.0);
            }
        }
    }
    Ok(())
}

fn pair(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').ok_or_else(|| anyhow!("it has no = in it"))?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
