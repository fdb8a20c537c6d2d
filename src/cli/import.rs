//! `fairshare import`: what the inputs hold, and a scenario file or a link made of them.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;

use super::input::Input;
use super::output::{Names, print_json};
use crate::formats::scenario_file::{self, Document};
use crate::formats::{Counts, commands, link};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print the counts and the notes as JSON
    #[arg(long)]
    json: bool,
    /// Write a scenario file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print only a link's fragment, to put after the page's address
    #[arg(long, conflicts_with = "json")]
    link: bool,
    #[command(flatten)]
    names: Names,
    /// Print the commands that export a cluster's files, and stop
    #[arg(long, exclusive = true)]
    commands: bool,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    counts: Counts,
    half_life_seconds: u32,
    notes: Vec<String>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    if arguments.commands {
        for (what, command) in commands::ALL {
            writeln!(out, "# {what}\n{command}")?;
        }
        return Ok(());
    }
    let resolved = arguments.input.resolve()?;
    let document = || {
        Document { agenda: resolved.agenda.clone(), ..Document::new(resolved.scenario.clone()) }
            .with_pseudonyms(arguments.names.hidden())
    };
    if let Some(path) = &arguments.output {
        // A slip of the hand must not cost a configuration or a trace.
        let is_scenario = |old: Vec<u8>| {
            old.is_empty() || scenario_file::read(&String::from_utf8_lossy(&old)).is_ok()
        };
        let may_write = !path.is_file() || fs::read(path).is_ok_and(is_scenario);
        ensure!(
            may_write,
            "{} exists and is not a scenario file, so it is left alone",
            path.display()
        );
        fs::write(path, scenario_file::write(&document())?)
            .with_context(|| path.display().to_string())?;
    }
    let (counts, sections) = (resolved.counts, resolved.notes.sections());
    let half_life = resolved.scenario.priority.half_life;
    if arguments.link {
        writeln!(out, "#{}", link::write(&document())?)?;
    } else if arguments.json {
        let notes = sections.iter().flat_map(|(heading, notes)| {
            notes.iter().map(move |note| format!("{heading}: {note}"))
        });
        let summary = Summary { counts, half_life_seconds: half_life.0, notes: notes.collect() };
        print_json(out, &summary)?;
    } else {
        let Counts { nodes, gpus, partitions, accounts, users, jobs, .. } = counts;
        writeln!(
            out,
            "Nodes {nodes}, GPUs {gpus}, partitions {partitions}, accounts {accounts}, users {users}, jobs {jobs}, half-life {half_life}"
        )?;
        for (heading, notes) in sections.iter().filter(|(_, notes)| !notes.is_empty()) {
            writeln!(out, "\n{heading}")?;
            notes.iter().try_for_each(|note| writeln!(out, "  - {note}"))?;
        }
    }
    Ok(())
}
