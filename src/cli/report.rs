//! `fairshare report`.

use std::io::Write;
use std::path::PathBuf;

use super::compare::Question;
use super::output::write_document;
use super::pool::Pool;
use crate::formats::pseudonyms::Hide;
use crate::service::Brief;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    question: Question,
    /// Where the explorer is served, so that the brief's links open in it
    #[arg(long, value_name = "URL", default_value = "", hide_default_value = true)]
    address: String,
    /// Keep imported users' names, which are otherwise replaced by pseudonyms
    #[arg(long)]
    real_names: bool,
    /// Replace the accounts' names too
    #[arg(long, conflicts_with = "real_names")]
    hide_accounts: bool,
    /// Write the HTML here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let question = &arguments.question;
    let (real, trace) = question.study()?;
    let study = real.with_pseudonyms(match (arguments.real_names, arguments.hide_accounts) {
        (true, _) => Hide::Nothing,
        (_, true) => Hide::UsersAndAccounts,
        _ => Hide::Users,
    });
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
