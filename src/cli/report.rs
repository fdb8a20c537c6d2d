//! `fairshare report`.

use std::io::Write;
use std::path::PathBuf;

use super::compare::Question;
use super::output::{Names, write_document};
use super::pool::Pool;
use crate::service::Brief;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    question: Question,
    /// Where the explorer is served, so that the brief's links open in it
    #[arg(long, value_name = "URL", default_value = "", hide_default_value = true)]
    address: String,
    #[command(flatten)]
    names: Names,
    /// Write the HTML here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let question = &arguments.question;
    let (real, trace) = question.study()?;
    let study = real.with_pseudonyms(arguments.names.hidden());
    let findings = question.answer(&study, trace.clone())?;
    let example = Pool::new(trace, 2)?.run(&study.example().trials()?)?;
    let brief = Brief {
        study: &study,
        has_pseudonyms: study != real,
        findings: &findings,
        example: &example,
        address: &arguments.address,
    };
    let inputs = question.input.inputs.iter().chain(&question.against);
    write_document(arguments.output.as_deref(), inputs, &brief.html()?, out)
}
