//! `fairshare sweep`.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::compare::cells;
use super::input::{Input, warn_of_guess};
use super::output::{heading, print_json, print_table};
use super::pool::{Pool, Seeds};
use crate::analysis::words::number;
use crate::analysis::{GUESSED_CLUSTER, Metric};
use crate::charts::csv_text;
use crate::scenario::{Group, Scenario};
use crate::service::{Axis, Figure, Sweep, SweepRow, rank};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// A setting and its values, as KEY=A,B,C or KEY=FROM..TO:COUNT; give it once or twice
    #[arg(long, value_name = "KEY=VALUES", required_unless_present_any = ["rank", "rank_all"])]
    vary: Vec<String>,
    /// Rank the weights, shares, ceilings and half-life by their effect on one figure
    #[arg(long, conflicts_with_all = ["vary", "shard"])]
    rank: bool,
    /// Likewise, with the priority, QOS, partition, billing and scheduler settings too
    #[arg(long, conflicts_with_all = ["vary", "shard", "rank"])]
    rank_all: bool,
    /// Such as utilization or mean_wait:physics; may be repeated [default: the main figures]
    #[arg(long, value_name = "FIGURE[:ACCOUNT]", value_parser = figure)]
    figure: Vec<Figure>,
    #[command(flatten)]
    seeds: Seeds,
    /// Do the I-th of N parts; the outputs of 1 to N, end to end, are the whole table
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "json")]
    shard: Option<Shard>,
    /// Print JSON, not CSV
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct Shard {
    /// From 1.
    index: u32,
    count: u32,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let resolved = arguments.input.resolve()?;
    let sweep = plan(arguments, Arc::new(resolved.scenario))?;
    warn_of_guess(&sweep.baseline);
    let shard = arguments.shard.unwrap_or(Shard { index: 1, count: 1 });
    let points = shard.part_of(sweep.points.len());
    let mut rows = Vec::new();
    if !points.is_empty() {
        let baseline = sweep.baseline_trials();
        let pool = Pool::new(resolved.trace.map(Arc::new), (points.len() + 1) * baseline.len())?;
        let baseline = pool.run(&baseline)?;
        let row =
            |point| anyhow::Ok(sweep.row(point, &baseline, &pool.run(&sweep.trials(point)?)?));
        rows = points.into_par_iter().map(row).collect::<Result<_, _>>()?;
    }
    match (arguments.vary.is_empty(), arguments.json) {
        (true, true) => print_json(out, &rank(rows)),
        (true, false) => print_ranking(out, &sweep, &rank(rows)),
        (false, true) => print_json(out, &rows),
        (false, false) => print_csv(out, &sweep, &rows, shard.index == 1),
    }
}

fn plan(arguments: &Arguments, baseline: Arc<Scenario>) -> anyhow::Result<Sweep> {
    let draws = arguments.seeds.draws(&baseline);
    let mut figures = arguments.figure.clone();
    if arguments.vary.is_empty() {
        ensure!(figures.len() <= 1, "--figure: a ranking is for one figure");
        let figure = figures.pop().unwrap_or(Figure { metric: Metric::MeanWait, account: None });
        let further = if arguments.rank_all { &Sweep::FURTHER_GROUPS[..] } else { &[] };
        return Ok(Sweep::each_setting(
            baseline,
            draws,
            figure,
            &[&Group::MAIN, further].concat(),
        )?);
    }
    ensure!(arguments.vary.len() <= 2, "--vary: a sweep is over one or two settings");
    let axes: Result<Vec<_>, _> =
        arguments.vary.iter().map(|each| Axis::read(each, &baseline)).collect();
    if figures.is_empty() {
        figures = Figure::main(&baseline);
    }
    Ok(Sweep::grid(baseline, draws, figures, &axes.context("--vary")?)?)
}

fn print_csv(
    out: &mut dyn Write,
    sweep: &Sweep,
    rows: &[SweepRow],
    has_heading: bool,
) -> anyhow::Result<()> {
    if has_heading {
        let keys: String = sweep.points[0].iter().map(|(key, _)| csv_text(key) + ",").collect();
        writeln!(out, "{keys}metric,account,value,change,low,high,clear,impossible_jobs")?;
    }
    for row in rows {
        let values: String = row.settings.iter().map(|(_, value)| csv_text(value) + ",").collect();
        for effect in &row.effects {
            let numbers = [effect.after, effect.change, effect.low, effect.high];
            writeln!(
                out,
                "{values}{},{},{},{},{:.2}",
                effect.metric.key(),
                csv_text(effect.account.as_deref().unwrap_or_default()),
                numbers.map(|number| format!("{number:.4}")).join(","),
                effect.clear,
                row.impossible_jobs,
            )?;
        }
    }
    Ok(())
}

fn print_ranking(out: &mut dyn Write, sweep: &Sweep, rows: &[SweepRow]) -> anyhow::Result<()> {
    if sweep.baseline.has_guessed_cluster() {
        writeln!(out, "{GUESSED_CLUSTER}")?;
    }
    let figure = &sweep.figures[0];
    let whose = figure.account.as_deref().unwrap_or("the whole cluster");
    writeln!(out, "What moves the {} of {whose}; * marks a clear effect.", figure.metric.key())?;
    let labels = ["Setting", "Before", "After", "Change", "Interval", "", "Impossible jobs"];
    let mut table = vec![heading(&labels)];
    for row in rows {
        for ((key, value), effect) in row.settings.iter().zip(&row.effects) {
            let impossible = number(row.impossible_jobs.ceil());
            table.push([&[format!("{key}={value}")][..], &cells(effect), &[impossible]].concat());
        }
    }
    Ok(print_table(out, 1, &table)?)
}

impl Shard {
    fn part_of(self, points: usize) -> Range<usize> {
        let edge = |index: u32| (points as u64 * u64::from(index) / u64::from(self.count)) as usize;
        edge(self.index - 1)..edge(self.index)
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let read = |(index, count): (&str, &str)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    };
    let shard = text.split_once('/').and_then(read);
    shard
        .filter(|it| (1..=it.count).contains(&it.index))
        .ok_or("it must be I/N, with I from 1 to N")
}

fn figure(text: &str) -> Result<Figure, String> {
    let (metric, account) = text.split_once(':').map_or((text, None), |(m, a)| (m, Some(a)));
    Ok(Figure { metric: metric.parse()?, account: account.map(Into::into) })
}
