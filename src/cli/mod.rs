//! The `fairshare` command.

mod chart;
mod compare;
mod export;
mod import;
pub mod input;
mod output;
mod pool;
mod report;
mod run;
mod slurm;
mod sweep;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Simulates a Slurm cluster under a policy, and shows what a change does to whom.
#[derive(Parser)]
#[command(name = "fairshare", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate one period, and print the headline figures and the table by account
    Run(run::Arguments),
    /// Say who gains and who loses by a change, and whether that is more than noise
    Compare(compare::Arguments),
    /// Tabulate figures over one or two settings, or rank the settings that matter
    Sweep(sweep::Arguments),
    /// Draw one period as an SVG
    Chart(chart::Arguments),
    /// Write a comparison as a brief for a committee: one HTML file
    Report(report::Arguments),
    /// Say what the inputs hold, what is assumed and what is not modelled; save a scenario
    Import(import::Arguments),
    /// Print the shares, usage and fairshare factors at one moment, as sshare -a -l -P would
    Sshare(slurm::Arithmetic),
    /// Print each waiting job's priority, term by term, as sprio would
    Sprio(slurm::Arithmetic),
    /// Print the waiting and running jobs at one moment, with Slurm's reasons
    Squeue(slurm::Snapshot),
    /// Print the simulated schedule, as sacct -a -X -D -P would
    Sacct(slurm::Replay),
    /// Print the slurm.conf lines and sacctmgr commands for what --set changed
    Export(export::Arguments),
}

/// Exits with 2 when the arguments are wrong, and with 1 when the work fails.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(io::stdout().lock());
    match dispatch(command, &mut out).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed too, the status is all that is left to tell.
            let _ = writeln!(io::stderr(), "fairshare: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(command: Command, out: &mut dyn Write) -> anyhow::Result<()> {
    match command {
        Command::Run(arguments) => run::run(&arguments, out),
        Command::Compare(arguments) => compare::run(&arguments, out),
        Command::Sweep(arguments) => sweep::run(&arguments, out),
        Command::Chart(arguments) => chart::run(&arguments, out),
        Command::Report(arguments) => report::run(&arguments, out),
        Command::Import(arguments) => import::run(&arguments, out),
        Command::Sshare(arguments) => slurm::sshare(&arguments, out),
        Command::Sprio(arguments) => slurm::sprio(&arguments, out),
        Command::Squeue(arguments) => slurm::squeue(&arguments, out),
        Command::Sacct(arguments) => slurm::sacct(&arguments, out),
        Command::Export(arguments) => export::run(&arguments, out),
    }
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
