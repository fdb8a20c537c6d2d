//! `fairshare export`: a change as `slurm.conf` lines and `sacctmgr` commands.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Args;

use super::input::{Input, read_scenario};
use crate::formats::{export, pseudonyms};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Export the way from INPUT to this scenario file or link, in place of what --set changed
    #[arg(long, value_name = "FILE", conflicts_with = "set")]
    to: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let resolved = arguments.input.resolve()?;
    let target = arguments.to.as_deref().map(read_scenario).transpose()?.map(|it| it.0);
    if let Some(target) = &target {
        ensure!(
            pseudonyms::of_users(target) == pseudonyms::of_users(&resolved.baseline),
            "the two scenarios' pseudonyms cannot be matched. Save both with real names"
        );
    }
    Ok(write!(out, "{}", export(&resolved.baseline, &target.unwrap_or(resolved.scenario))?)?)
}
