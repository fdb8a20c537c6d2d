//! `fairshare chart`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::value_parser;

use super::input::Input;
use super::output::{Names, write_document};
use crate::analysis::View;
use crate::formats::pseudonyms;
use crate::scenario::Algorithm;
use crate::service::{Picture, Service};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// fairshare, level-fs, utilization, gpu-types, queue or idle
    #[arg(long, value_name = "NAME", default_value = "utilization")]
    chart: Picture,
    /// Chart the accounts below this one [default: the top level]
    #[arg(long, value_name = "ACCOUNT")]
    below: Option<String>,
    /// In pixels
    #[arg(long, default_value_t = 700, value_parser = value_parser!(u32).range(200..=10_000))]
    width: u32,
    /// Of the plot, without its title and legend
    #[arg(long, default_value_t = 280, value_parser = value_parser!(u32).range(100..=10_000))]
    height: u32,
    #[command(flatten)]
    names: Names,
    /// Write the SVG here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let resolved = arguments.input.resolve()?;
    let scenario = Arc::new(pseudonyms::apply(&resolved.scenario, arguments.names.hidden()));
    let known_as = |name: &String| {
        let position = resolved.scenario.accounts.iter().position(|it| it.name == *name);
        let account = position.map(|position| scenario.accounts[position].name.clone());
        account.with_context(|| format!("--below: there is no account \"{name}\""))
    };
    let parent = arguments.below.as_ref().map(known_as).transpose()?;
    ensure!(
        arguments.chart != Picture::LevelFs || scenario.priority.algorithm == Algorithm::FairTree,
        "--chart: only Fair Tree has a level FS"
    );
    let view = View { parent, points: arguments.width / 3 };
    let curves = Service::new(resolved.trace.map(Arc::new)).curves(&scenario, &view)?;
    let svg = arguments.chart.svg(&scenario, &curves, arguments.width, arguments.height);
    write_document(arguments.output.as_deref(), &arguments.input.inputs, &svg, out)
}
