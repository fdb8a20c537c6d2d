//! `sshare`, `sprio`, `squeue` and `sacct`: what Slurm's commands would print with `-P`.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::input::Input;
use crate::formats::slurm_tables::{self, SlurmTable};
use crate::formats::time_stamp;
use crate::scenario::{DAY, Time};
use crate::scheduler::{Mode, Scheduler};
use crate::service::Service;
use crate::simulation::FOLLOW;
use crate::workload::over_trace;

/// No replay goes on for longer than this after the last submission.
const LONGEST_WAIT: Time = 2 * 366 * DAY;

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    input: Input,
    /// Replay the whole trace from this priority recalculation, with no usage and an empty cluster
    #[arg(long, value_name = "TIME", value_parser = time_stamp::parse, conflicts_with_all = ["from", "days"])]
    start: Option<i64>,
}

#[derive(Args)]
pub struct Snapshot {
    #[command(flatten)]
    replay: Replay,
    /// The moment to show, as in 2027-01-04T09:30:00 [default: the end of the period]
    #[arg(long, value_name = "TIME", value_parser = time_stamp::parse)]
    at: Option<i64>,
}

#[derive(Args)]
pub struct Arithmetic {
    #[command(flatten)]
    snapshot: Snapshot,
    /// Start and end each job when the trace says, and work out only usage, fairshare and priority
    #[arg(long)]
    as_recorded: bool,
}

pub fn sshare(arguments: &Arithmetic, out: &mut dyn Write) -> Result<()> {
    print(&slurm_tables::sshare(&arguments.scheduler()?), out)
}

pub fn sprio(arguments: &Arithmetic, out: &mut dyn Write) -> Result<()> {
    print(&slurm_tables::sprio(&arguments.scheduler()?), out)
}

pub fn squeue(arguments: &Snapshot, out: &mut dyn Write) -> Result<()> {
    print(&slurm_tables::squeue(&arguments.scheduler(Mode::Schedule)?), out)
}

pub fn sacct(arguments: &Replay, out: &mut dyn Write) -> Result<()> {
    let (mut scheduler, horizon) = arguments.scheduler(Mode::Schedule)?;
    let last_submission = scheduler.workload().jobs.last().map_or(0, |job| job.submit);
    let (listed_until, until) = match arguments.start {
        Some(_) => (Time::MAX, last_submission + LONGEST_WAIT),
        None => (horizon, horizon + FOLLOW),
    };
    while scheduler.has_work() && scheduler.step(until) {}
    print(&slurm_tables::sacct(&scheduler, listed_until), out)
}

impl Replay {
    /// With the end of the scenario's period.
    fn scheduler(&self, mode: Mode) -> Result<(Scheduler, Time)> {
        let resolved = self.input.resolve()?;
        let scenario = Arc::new(resolved.scenario);
        let mut horizon = Time::from(scenario.days) * DAY;
        if mode == Mode::AsRecorded {
            let has_starts = resolved.trace.as_ref().is_some_and(|trace| trace.has_starts());
            ensure!(has_starts, "--as-recorded needs a trace with start times, such as sacct's");
        }
        let workload = match (self.start, resolved.trace) {
            (None, trace) => Service::new(trace.map(Arc::new)).workload(&scenario)?,
            (Some(start), Some(trace)) => {
                horizon += scenario.trace.as_ref().map_or(0, |source| source.start - start);
                Arc::new(over_trace(&scenario, trace.workload_from(&scenario, start)?)?)
            }
            (Some(_), None) => {
                bail!("--start is where the replay of a trace begins, and no input is one")
            }
        };
        Ok((Scheduler::new(&scenario, workload, mode), horizon))
    }
}

impl Snapshot {
    fn scheduler(&self, mode: Mode) -> Result<Scheduler> {
        let (mut scheduler, horizon) = self.replay.scheduler(mode)?;
        let (epoch, begin) = (scheduler.workload().epoch, scheduler.workload().begin);
        let end = if self.replay.start.is_some() {
            horizon.max(0) + LONGEST_WAIT
        } else {
            horizon + FOLLOW
        };
        let at = self.at.map_or(horizon, |at| at - epoch);
        let (first, last) = (time_stamp::format(epoch + begin), time_stamp::format(epoch + end));
        ensure!((begin..=end).contains(&at), "--at: the simulation runs from {first} to {last}");
        scheduler.advance(at);
        Ok(scheduler)
    }
}

impl Arithmetic {
    fn scheduler(&self) -> Result<Scheduler> {
        self.snapshot.scheduler(if self.as_recorded { Mode::AsRecorded } else { Mode::Schedule })
    }
}

fn print(table: &SlurmTable, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}", table.columns.join("|"))?;
    table.rows.iter().try_for_each(|row| Ok(writeln!(out, "{}", row.join("|"))?))
}
