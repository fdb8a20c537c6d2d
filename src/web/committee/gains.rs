//! Who gains and who loses by the settings on show, and the further questions about the verdict.

use yew::prelude::*;

use super::findings::{Question, other_demand, use_findings};
use super::inquiry::Inquiry;
use super::parts::{EffectRow, effects_table, losses, metric_switch, revise, status, unit_of};
use crate::analysis::{Effect, Metric};
use crate::charts::Clock;
use crate::scenario::{DAY, Time, WEEK};
use crate::service::{Comparison, Sampling, Study};
use crate::web::fields::select;
use crate::web::outcome::use_outcome;
use crate::web::state::{Store, use_store};
use crate::web::widgets::look;

const MOST_ROWS: usize = 200;

#[component]
pub fn Gains() -> Html {
    let (store, outcome, metric) = (use_store(), use_outcome(), use_state(|| Metric::MeanWait));
    let Some(comparing) = &outcome.comparing else {
        return html! {
            <p class="committee empty">{"These settings are the baseline. Change one to see who gains and who loses."}</p>
        };
    };
    let losses = losses(comparing.comparison().map(AsRef::as_ref).into_iter());
    let (metric, metrics) = metric_switch(unit_of(&store.work.scenario), &losses, &metric);
    let below = outcome.curves.iter().flat_map(|curves| &curves.value.accounts);
    let below = store.sight.parent.as_ref().map(|_| below.map(|it| it.name.clone()).collect());
    html! {
        <div class="committee">
            <div class="tools">
                {metrics}
                {from_day(&store)}
                {more_seeds(&store)}
                {other_demand(&store)}
            </div>
            if let Some(comparison) = comparing.comparison() {
                if store.sight.inquiry.has_other_demand {
                    <div class="answer">
                        <Further study={comparing.study.clone()} question={Question::OtherDemand} />
                    </div>
                }
                <div class="columns">
                    {accounts(&store, comparison, metric, below)}
                    {(!metric.is_loss()).then(|| job_sizes(&store, comparison, metric))}
                </div>
                <p class="help">
                    {format!("Averages over {}, each run both ways. ", comparison.draws.describe(comparing.study.baseline.days))}
                    {"We are 95% sure that all the ranges hold at once. A solid dot is a clear change; a hollow one may be chance."}
                </p>
                <div class="further">
                    {section("What changes", comparison.changes.iter().map(ToString::to_string).collect())}
                    <Further study={comparing.study.clone()} question={Question::EachAlone} />
                    {section("What this rests on", comparison.conditions.clone())}
                </div>
            } else {
                <p class="empty">{comparing.sentence()}</p>
            }
        </div>
    }
}

/// The members, or the accounts that the charts have gone down to.
fn accounts(
    store: &Store,
    comparison: &Comparison,
    metric: Metric,
    below: Option<Vec<String>>,
) -> Html {
    let names = below.as_ref().unwrap_or(&comparison.members);
    let effects = names.iter().filter_map(|name| comparison.effect(metric, Some(name)));
    let mut rows = ranked(effects.take(MOST_ROWS));
    rows.extend(ranked(comparison.effect(metric, None).into_iter()));
    effects_table(store, "Account", rows)
}

fn job_sizes(store: &Store, comparison: &Comparison, metric: Metric) -> Html {
    let effects = comparison.job_size_effects.iter().filter(|effect| effect.metric == metric);
    effects_table(store, "Job size", ranked(effects))
}

/// Largest rise first.
fn ranked<'a>(effects: impl Iterator<Item = &'a Effect>) -> Vec<EffectRow<'a>> {
    let mut rows: Vec<EffectRow> = Vec::new();
    for effect in effects {
        let name = effect.account.as_deref().or(effect.job_size.as_deref()).unwrap_or("Everyone");
        let place = rows.partition_point(|other| other.effect.change >= effect.change);
        rows.insert(place, EffectRow { name: name.into(), label: name.into(), effect });
    }
    rows
}

fn from_day(store: &Store) -> Html {
    let chosen = store.work.from_day.unwrap_or(0);
    let clock = Clock::of(&store.work.scenario);
    let label = |day: u32| match clock == Clock::default() {
        true => format!("from day {day}"),
        false => format!("from day {day}, {}", clock.label(Time::from(day - 1) * DAY, WEEK)),
    };
    let days = (1..=store.work.scenario.days.max(chosen).min(366)).map(label);
    let options = ["all along".to_owned()].into_iter().chain(days).collect();
    let on_pick = revise(store, |work, day: usize| work.from_day = (day > 0).then_some(day as u32));
    select("The change applies", options, chosen as usize, on_pick)
}

fn more_seeds(store: &Store) -> Html {
    if store.draws().sampling == Sampling::TraceWeeks {
        return Html::default();
    }
    let seeds = store.sight.inquiry.seeds;
    let mut counts = vec![Inquiry::default().seeds, 128, 512, Inquiry::SEEDS_MAX];
    let chosen = counts.binary_search(&seeds).unwrap_or_else(|place| {
        counts.insert(place, seeds);
        place
    });
    let options = counts.iter().map(u32::to_string).collect();
    select(
        "Paired runs",
        options,
        chosen,
        look(store, move |sight, it: usize| sight.inquiry.seeds = counts[it]),
    )
}

fn section(heading: &'static str, lines: Vec<String>) -> Html {
    html! {
        <section aria-label={heading}>
            <h3>{heading}</h3>
            <ul>{for lines.into_iter().map(|line| html!(<li>{line}</li>))}</ul>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct FurtherProps {
    study: Study,
    question: Question,
}

#[component]
fn Further(props: &FurtherProps) -> Html {
    let topic = if props.question == Question::EachAlone { "alone" } else { "demand" };
    let (findings, runs) = use_findings(topic, &props.study, &[props.question], None);
    match findings {
        Some(findings) => findings.further().into_iter().map(|it| section(it.0, it.1)).collect(),
        None => html!(<div>{status(&runs)}</div>),
    }
}
