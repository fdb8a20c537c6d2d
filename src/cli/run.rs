//! `fairshare run`.

use std::io::{self, Write};
use std::sync::Arc;

use super::input::{Input, warn_of_guess};
use super::output::{heading, print_json, print_table, printable};
use crate::analysis::words::{count, duration, number, percent, type_name};
use crate::analysis::{Figures, Metric, RecordedFigures, Waits};
use crate::scenario::ROOT;
use crate::service::{Service, Week};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let resolved = arguments.input.resolve()?;
    warn_of_guess(&resolved.scenario);
    let week = Service::new(resolved.trace.map(Arc::new)).week(&Arc::new(resolved.scenario))?;
    if arguments.json { print_json(out, &week) } else { Ok(print_week(out, &week)?) }
}

fn print_week(out: &mut dyn Write, week: &Week) -> io::Result<()> {
    let figures = &week.figures;
    writeln!(out, "{}", printable(&week.sentence))?;
    print_table(out, 2, &overview(week))?;
    let mut accounts = vec![heading(&[
        "Account",
        "Target",
        "Entitled",
        "Received",
        "Past use",
        "Jobs",
        "Mean wait",
        "95th pct",
        "Median",
        Metric::GpuHours.label(figures.unit),
        "Peak",
        "At ceiling",
    ])];
    account_rows(figures, &mut accounts);
    print_table(out, 1, &accounts)?;
    let hours = Metric::GpuHours.label(figures.unit);
    let mut sizes = vec![heading(&["Job size", "Jobs", "Mean wait", "95th pct", "Median", hours])];
    for size in &figures.job_sizes {
        let name = [size.name.clone(), number(size.jobs.submitted.into())];
        sizes
            .push([&name[..], &wait_cells(&size.wait_seconds), &[number(size.gpu_hours)]].concat());
    }
    print_table(out, 1, &sizes)?;
    match &figures.recorded {
        Some(recorded) => print_table(out, 1, &recorded_rows(figures, recorded)),
        None => Ok(()),
    }
}

fn overview(week: &Week) -> Vec<Vec<String>> {
    let (figures, jobs) = (&week.figures, week.figures.jobs);
    let mut rows: Vec<_> =
        week.headlines.iter().map(|each| vec![each.label.clone(), each.text.clone()]).collect();
    if figures.gpu_types.len() > 1 {
        let types = figures.gpu_types.iter();
        let types =
            types.map(|each| format!("{} {}", type_name(&each.name), percent(each.utilization)));
        rows[0][1] += &format!(" ({})", types.collect::<Vec<_>>().join(", "));
    }
    if figures.gpu_hours_lost > 0.0 {
        let (hours, unit) = (number(figures.gpu_hours_lost), figures.unit.name());
        rows[0][1] += &format!(", with {hours} {unit}-hours of lost work");
    }
    rows[3][1] += &format!(" ({} repays past over-use)", percent(figures.share_gap_repaid));
    let idle = figures.idle.labelled();
    let idle = idle.map(|(cause, &part)| format!("{} {}", percent(part), cause.to_lowercase()));
    rows.push(vec!["Idle".into(), idle.join(", ")]);
    let fates = [
        (jobs.submitted, "submitted"),
        (jobs.started, "started"),
        (jobs.waiting_at_end, "waiting at the end"),
        (jobs.cancelled, "cancelled"),
        (jobs.preempted, "preempted"),
        (jobs.killed, "killed"),
    ];
    let fates = fates.iter().enumerate().filter(|&(place, (count, _))| place < 3 || *count > 0);
    let fates = fates.map(|(_, &(count, fate))| format!("{} {fate}", number(count.into())));
    rows.push(vec!["Jobs".into(), fates.collect::<Vec<_>>().join(", ")]);
    rows
}

/// Each account is followed by those below it, indented.
fn account_rows(figures: &Figures, rows: &mut Vec<Vec<String>>) {
    let mut children = std::collections::BTreeMap::<&str, Vec<_>>::new();
    for account in figures.accounts.iter().rev() {
        children.entry(&account.parent).or_default().push(account);
    }
    let below = |name, depth| children.get(name).into_iter().flatten().map(move |&a| (a, depth));
    let mut stack: Vec<_> = below(ROOT, 0).collect();
    while let Some((account, depth)) = stack.pop() {
        let mut row = vec![format!("{}{}", "  ".repeat(depth), account.name)];
        let (target, entitled) = (account.target_share, account.entitled_share);
        row.extend([target, entitled, account.received_share, account.past_share].map(percent));
        row.push(number(account.jobs.submitted.into()));
        row.extend(wait_cells(&account.wait_seconds));
        row.extend([account.gpu_hours, account.peak_gpus as f64].map(number));
        row.push(
            account.ceiling.map_or("-".into(), |_| format!("{:.1} h", account.hours_at_ceiling)),
        );
        rows.push(row);
        stack.extend(below(&account.name, depth + 1));
    }
}

fn recorded_rows(figures: &Figures, recorded: &RecordedFigures) -> Vec<Vec<String>> {
    let row = |name: &str, utilization, waits| {
        [&[name.into(), percent(utilization)][..], &wait_cells(waits)].concat()
    };
    let jobs = format!("{} with a recorded start", count(recorded.jobs, "job"));
    vec![
        heading(&[&jobs, "Utilization", "Mean wait", "95th pct", "Median"]),
        row("Recorded", recorded.utilization, &recorded.wait_seconds),
        row("Simulated", figures.utilization, &recorded.simulated_wait_seconds),
    ]
}

fn wait_cells(waits: &Waits) -> [String; 3] {
    let has_jobs = waits.distribution.iter().any(|&jobs| jobs > 0);
    let cell = |seconds| if has_jobs { duration(seconds) } else { "-".into() };
    [waits.gpu_weighted_mean, waits.p95, waits.median].map(cell)
}
