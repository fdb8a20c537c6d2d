//! `fairshare compare`, and the question that it shares with `report`.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::input::{Input, read_scenario, warn_of_guess};
use super::output::{heading, print_json, print_table, printable};
use super::pool::{Pool, Seeds};
use crate::analysis::{Effect, Metric};
use crate::formats::Trace;
use crate::formats::pseudonyms::{self, Hide};
use crate::formats::scenario_file::Agenda;
use crate::scenario::Scenario;
use crate::service::{Comparison, Findings, Study, Variant};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    question: Question,
    /// Print every effect as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Question {
    #[command(flatten)]
    pub input: Input,
    /// The baseline, as a scenario file or a link [default: INPUT without --set or, with no --set, INPUT's own baseline]
    #[arg(long, value_name = "FILE")]
    pub against: Option<String>,
    #[command(flatten)]
    seeds: Seeds,
    /// Make the change at the start of this day (the first is 1), not before the warm-up
    #[arg(long, value_name = "DAY", value_parser = clap::value_parser!(u32).range(1..))]
    from_day: Option<u32>,
    /// Also judge each change alone
    #[arg(long)]
    each_alone: bool,
    /// Also judge the change under 20% less and 20% more demand
    #[arg(long)]
    other_demand: bool,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let (study, trace) = arguments.question.study()?;
    let findings = arguments.question.answer(&study, trace)?;
    if arguments.json { print_json(out, &findings) } else { Ok(print(out, &study, &findings)?) }
}

impl Question {
    pub fn study(&self) -> anyhow::Result<(Study, Option<Arc<Trace>>)> {
        let mut resolved = self.input.resolve()?;
        // A link or a file asks its own question, unless the arguments ask another.
        let is_as_saved = self.against.is_none() && self.input.set.is_empty();
        let saved = if is_as_saved { resolved.agenda } else { Agenda::default() };
        let baseline = match &self.against {
            Some(against) => {
                let mut other = self.other(against, &resolved.scenario).context("--against")?;
                name_alike(&mut other, &mut resolved.scenario);
                other.into()
            }
            None => saved.baseline.unwrap_or_else(|| resolved.baseline.into()),
        };
        let baseline = Study::in_period_of(&baseline, &resolved.scenario);
        warn_of_guess(&baseline);
        let from_day = self.from_day.or(saved.from_day);
        let study = Study::from_day(baseline, resolved.scenario.into(), self.seeds.seeds, from_day);
        Ok((study, resolved.trace.map(Arc::new)))
    }

    /// Reads another scenario over the same trace, if there is one.
    fn other(&self, against: &str, proposal: &Scenario) -> anyhow::Result<Scenario> {
        // Slurm's own files would have the rest of the baseline invented.
        let opened = Some(read_scenario(against)?.1);
        let names = proposal.trace.iter().flat_map(|it| it.file.split(Trace::BETWEEN_FILES));
        let is_trace = |each: &&String| names.clone().any(|name| Path::new(each).ends_with(name));
        let inputs = self.input.inputs.iter().filter(is_trace).cloned().collect();
        let input = Input { inputs, opened, preset: None, set: Vec::new(), ..self.input.clone() };
        Ok(input.resolve()?.scenario)
    }

    pub fn answer(&self, study: &Study, trace: Option<Arc<Trace>>) -> anyhow::Result<Findings> {
        let alone = if self.each_alone { study.each_alone() } else { Vec::new() };
        let other_demand = if self.other_demand { study.with_other_demand() } else { Vec::new() };
        let studies = 1 + alone.len() + other_demand.len();
        let pool = Pool::new(trace, studies * study.trials()?.len())?;
        let conclude = |study: &Study| anyhow::Ok(study.conclude(&pool.run(&study.trials()?)?));
        let variants = |named: Vec<(String, Study)>| -> anyhow::Result<Vec<_>> {
            let variant = |(name, study)| Ok(Variant { name, comparison: conclude(&study)? });
            named.into_iter().map(variant).collect()
        };
        Ok(Findings {
            comparison: conclude(study)?,
            each_alone: variants(alone)?,
            other_demand: variants(other_demand)?,
        })
    }
}

/// Otherwise each person would seem to leave, and to come back under a pseudonym.
fn name_alike(one: &mut Scenario, other: &mut Scenario) {
    match [&*one, other].map(pseudonyms::hidden_in) {
        [Hide::Nothing, hide] => *one = pseudonyms::apply(one, hide),
        [hide, Hide::Nothing] => *other = pseudonyms::apply(other, hide),
        _ => {}
    }
}

fn print(out: &mut dyn Write, study: &Study, findings: &Findings) -> io::Result<()> {
    let comparison = &findings.comparison;
    for change in &comparison.changes {
        writeln!(out, "{}", printable(&change.text))?;
    }
    if comparison.changes.is_empty() {
        writeln!(out, "No setting differs. Give a change with --set or --against.")?;
    }
    writeln!(out, "\n{}", printable(&comparison.verdict.sentence))?;
    for condition in &comparison.conditions {
        writeln!(out, "{condition}")?;
    }
    print_effects(out, comparison)?;
    let draws = comparison.draws.describe(study.baseline.days);
    writeln!(out, "\nFrom {draws}. With 95% confidence all intervals hold; * leaves out zero.")?;
    for (title, lines) in findings.further() {
        writeln!(out, "\n{title}")?;
        lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    }
    Ok(())
}

fn print_effects(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let label = |metric: Metric| metric.label(comparison.unit);
    let mut section = |title: &str, effects: Vec<&Effect>| {
        let mut rows = vec![heading(&[title, "Before", "After", "Change", "Interval"])];
        for effect in effects {
            let whose = effect.account.as_deref().or(effect.job_size.as_deref());
            rows.push(
                [&[whose.unwrap_or(label(effect.metric)).into()][..], &cells(effect)].concat(),
            );
        }
        if rows.len() > 1 { print_table(out, 1, &rows) } else { Ok(()) }
    };
    let is_shown =
        |each: &&Effect| each.account.is_none() && (each.before, each.after) != (0.0, 0.0);
    section("Whole cluster", comparison.effects.iter().filter(is_shown).collect())?;
    let own = [Metric::MeanWait, Metric::P95Wait, Metric::GpuHours];
    for metric in own.into_iter().chain(comparison.losses()) {
        let mut effects = comparison.gains_and_losses(metric);
        effects.extend(comparison.job_size_effects.iter().filter(|each| each.metric == metric));
        section(label(metric), effects)?;
    }
    Ok(())
}

/// Before, after, the change, its interval, and a star if it is clear.
pub fn cells(effect: &Effect) -> [String; 5] {
    let [before, after] = effect.before_and_after();
    [
        before,
        after,
        effect.change_text(),
        effect.interval_text(),
        if effect.clear { "*" } else { "" }.into(),
    ]
}
