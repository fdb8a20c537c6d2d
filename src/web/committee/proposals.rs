//! Named proposals: keeping them, and judging them side by side against any one of them.

use std::sync::Arc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{effect_exports, losses, metric_switch, refusal, revise, status, tone, unit_of};
use super::plan::Plan;
use super::runs::use_plan;
use crate::analysis::{Effect, Metric, Unit};
use crate::formats::scenario_file::{Agenda, Document, Proposal};
use crate::service::{Comparison, Refusal};
use crate::web::address;
use crate::web::fields::{TextBox, select};
use crate::web::import::chosen_document;
use crate::web::state::{Action, Store, use_store};
use crate::web::widgets::sentence;

type Judged<'a> = Result<&'a Comparison, &'a Refusal>;

#[component]
pub fn Proposals() -> Html {
    let (store, metric, against) = (use_store(), use_state(|| Metric::MeanWait), use_state(|| 0));
    let mut others = store.work.candidates();
    let names = others.iter().map(|it| it.name.clone()).collect();
    let chosen = if *against < others.len() { *against } else { 0 };
    let reference = others.remove(chosen);
    let studies = others.iter().map(|it| store.study_of(&reference.scenario, &it.scenario));
    let runs = use_plan("proposals", Plan::Rivals(studies.collect()));
    let (unit, found) = (unit_of(&store.work.scenario), runs.found.of_rivals());
    let (metric, metrics) = metric_switch(unit, &losses(found.iter().flatten().copied()), &metric);
    let verdict = |(proposal, comparison): (&Proposal, &Judged)| {
        let changes = comparison.iter().flat_map(|it| &it.changes);
        let changes: Vec<_> = changes.map(ToString::to_string).collect();
        let verdict = match comparison {
            Ok(comparison) => html!(<p>{&comparison.verdict.sentence}</p>),
            Err(cause) => refusal(&cause.0),
        };
        html! {
            <li><b>{&proposal.name}</b>{" "}<span class="help">{changes.join("; ")}</span>{verdict}</li>
        }
    };
    html! {
        <div class="committee">
            {shelf(&store)}
            if others.is_empty() {
                <p class="empty">{"Change a setting and keep it as a proposal. Proposals travel in the link and the scenario file."}</p>
            } else {
                <div class="tools">
                    {select("Compare with", names, chosen, (move |it| against.set(it)).into())}
                    {metrics}
                    {status(&runs)}
                </div>
                <div class="columns">
                    {side_by_side(&store, &reference, &others, &found, metric, unit)}
                    <ul class="verdicts" aria-label="Verdicts">{for others.iter().zip(&found).map(verdict)}</ul>
                </div>
            }
        </div>
    }
}

fn shelf(store: &Store) -> Html {
    let work = &store.work;
    let proposal = |(index, proposal): (usize, &Proposal)| {
        let name = &proposal.name;
        let rename = revise(store, move |work, event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            work.rename(index, &input.value());
            input.set_value(&work.proposals[index].name);
        });
        let scenario = work.in_this_period(&proposal.scenario);
        let is_open = scenario == work.scenario;
        let open = revise(store, move |work, _| work.scenario = Arc::clone(&scenario));
        let remove = revise(store, move |work, _| drop(work.proposals.remove(index)));
        html! {
            <li class={classes!(is_open.then_some("open"))}>
                <TextBox label={format!("Name of proposal {}", index + 1)} text={name.clone()} onchange={rename} />
                <button class="link" aria-label={format!("Open {name}")} disabled={is_open} onclick={open}>{"Open"}</button>
                <button aria-label={format!("Remove {name}")} onclick={remove}>{"×"}</button>
            </li>
        }
    };
    let has_room = work.proposals.len() < Agenda::PROPOSALS_MAX;
    let (can_keep, can_pin) = (has_room && work.is_unkept(), has_room && store.study().is_some());
    html! {
        <div class="tools">
            <button class="primary" disabled={!can_keep} onclick={revise(store, |work, _| work.keep())}>{"Keep as a proposal"}</button>
            <button class="plain" disabled={!can_pin} onclick={revise(store, |work, _| work.pin())}>{"Pin as the baseline"}</button>
            <label class="picker quiet">
                <input type="file" disabled={!has_room} onchange={add_file(store)} />{"Add a file"}
            </label>
            <label class="field">
                <input type="text" class="pasted" aria-label="Add a link as a proposal" placeholder="Or paste a link" disabled={!has_room} onchange={add_link(store)} />
            </label>
            <ul class="shelf" aria-label="Proposals">{for work.proposals.iter().enumerate().map(proposal)}</ul>
        </div>
    }
}

/// This is how a scenario from elsewhere, or another preset, joins the comparison.
fn add_link(store: &Store) -> impl Fn(Event) + use<> {
    let store = store.clone();
    move |event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        match address::read(input.value().trim()) {
            Ok(None) => {}
            Ok(Some(opened)) => {
                input.set_value("");
                add(&store, "From a link", opened.document);
            }
            Err(cause) => store.dispatch(Action::Notify(Some(cause))),
        }
    }
}

fn add_file(store: &Store) -> impl Fn(Event) + use<> {
    let store = store.clone();
    move |event| {
        let (store, input) = (store.clone(), event.target_unchecked_into());
        yew::platform::spawn_local(async move {
            match chosen_document(input).await {
                Ok((name, document)) => add(&store, name.trim_end_matches(".toml"), document),
                Err(error) => store.dispatch(Action::Notify(Some(error.to_string()))),
            }
        });
    }
}

fn add(store: &Store, name: &str, document: Document) {
    let (name, warning) = (name.to_owned(), document.model_warning().map(sentence));
    store.dispatch(Action::Propose(name, document.scenario.into()));
    if warning.is_some() {
        store.dispatch(Action::Notify(warning));
    }
}

fn side_by_side(
    store: &Store,
    reference: &Proposal,
    others: &[Proposal],
    found: &[Judged],
    own: Metric,
    unit: Unit,
) -> Html {
    let mut members: Vec<&str> = Vec::new();
    for name in found.iter().flatten().flat_map(|comparison| &comparison.members) {
        members.extend((!members.contains(&name.as_str())).then_some(name.as_str()));
    }
    let cell = |effect: Option<&Effect>| match effect {
        None => html!(<td>{"–"}</td>),
        Some(effect) => html! {
            <td class={tone(effect)} title={format!("Likely range: {}", effect.interval_text())}>
                {effect.metric.format(effect.after)}
                <span class="change">{effect.change_text()}{effect.clear.then_some(" *")}</span>
            </td>
        },
    };
    let row = |metric: Metric, account: Option<&str>| {
        let effect = |column: usize| found.get(column)?.ok()?.effect(metric, account);
        let before = (0..others.len()).find_map(effect).map(|it| metric.format(it.before));
        html! {
            <tr>
                <th scope="row">{account.unwrap_or(metric.label(unit))}</th>
                <td>{before.unwrap_or("–".into())}</td>
                {for (0..others.len()).map(effect).map(cell)}
            </tr>
        }
    };
    let of_cluster = |(proposal, judged): (&Proposal, &Judged)| {
        Some((proposal.name.clone(), judged.ok()?.effect(own, None)?.clone()))
    };
    let exported = others.iter().zip(found).filter_map(of_cluster).collect();
    let exports =
        effect_exports(store, &format!("proposals against {}", reference.name), exported, None);
    let columns = [reference].into_iter().chain(others);
    html! {
        <table class="sides" aria-label="Proposals side by side">
            <caption>{"Averages over the paired runs. A star marks a clear change."}</caption>
            <thead><tr><td class="export">{exports}</td>{for columns.map(|it| html!(<th scope="col">{&it.name}</th>))}</tr></thead>
            <tbody>
                {for Metric::HEADLINES.map(|metric| row(metric, None))}
                {for losses(found.iter().flatten().copied()).into_iter().map(|metric| row(metric, None))}
                <tr class="part"><th colspan={(others.len() + 2).to_string()} scope="rowgroup">{own.label(unit)}{", by member"}</th></tr>
                {for members.into_iter().map(|name| row(own, Some(name)))}
            </tbody>
        </table>
    }
}
