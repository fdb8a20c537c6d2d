//! The sentence and the four figures. Once settings differ from the baseline, the sentence is the
//! verdict and each figure has its change.

use yew::prelude::*;

use crate::analysis::{Effect, Headline, Metric};
use crate::service::Sampling;
use crate::web::committee::{Comparing, progress, tone};
use crate::web::outcome::{Outcome, use_outcome};
use crate::web::state::{Action, Store, use_store};
use crate::web::terms::term;
use crate::web::widgets::look;
use crate::web::{host, timer};

#[component]
pub fn Summary() -> Html {
    let (store, outcome) = (use_store(), use_outcome());
    let is_current = outcome.week.as_ref().is_some_and(|week| week.is_of(&store.work.scenario));
    let is_halted = outcome.halt.is_some();
    let week = outcome.week.as_ref().filter(|_| !is_halted).map(|week| &week.value);
    let comparing = outcome.comparing.as_ref().filter(|_| !is_halted);
    let comparison = comparing.and_then(Comparing::comparison);
    let headlines = || week.into_iter().flat_map(|week| &week.headlines);
    let headline = |(headline, metric): (&Headline, Metric)| {
        let effect = comparison.and_then(|comparison| comparison.effect(metric, None));
        // At full size, "16.6 days" would run into its neighbour.
        let (amount, unit) =
            headline.text.split_at(headline.text.find(' ').unwrap_or(headline.text.len()));
        html! {
            <div title={headline.help.clone()}>
                <dt>{term(&headline.label)}</dt>
                <dd>{amount}<small>{unit}</small></dd>
                {effect.map_or_else(|| html!(<dd class="note">{&headline.note}</dd>), change)}
            </div>
        }
    };
    // What is wrong with this very period is a fact, and need not wait for the verdict.
    let warnings = week.filter(|_| is_current && comparing.is_some() && comparison.is_none());
    let warnings = warnings.map(|week| week.figures.warnings().join(" "));
    let period = if store.work.scenario.days == 7 { "week" } else { "period" };
    html! {
        <section class={classes!("summary", comparing.map(|_| "grounded"))} role={host::is_figure().then_some("group")} aria-label="Result" aria-busy={(!is_current && !is_halted).to_string()}>
            <p role="status" class={classes!(comparison.map(|_| "judged"))}>{outcome.sentence()}</p>
            {for comparing.map(|comparing| grounds(&store, comparing, warnings))}
            <dl>{for headlines().zip(Metric::HEADLINES).map(headline)}</dl>
            {(!is_current && !outcome.is_following || is_halted).then(|| run_status(&store, &outcome))}
            <div class="help caption" hidden={week.is_none()}>
                {format!("In the {period} shown")}
                {comparison.map(|_| "; changes average all runs")}{". "}
                <button class="link" popovertarget="meanings">{"What do these mean?"}</button>
                <ul id="meanings" popover="auto">
                    {for headlines().map(|it| html!(<li><b>{&it.label}{". "}</b>{&it.help}</li>))}
                </ul>
            </div>
        </section>
    }
}

/// How far a slow run is, and the ways out of it or of a halt.
fn run_status(store: &Store, outcome: &Outcome) -> Html {
    let (is_running, dispatcher) = (outcome.halt.is_none(), store.dispatcher());
    html! {
        <div class={classes!("help", "progress", if is_running { "slow" } else { "halted" })}>
            if is_running {
                <progress aria-label="Simulating" value={outcome.part_done.map(|part| format!("{part:.3}"))} />
            }
            <button class="link" onclick={outcome.toggle.reform(|_| ())}>
                {if is_running { "Stop simulating" } else { "Simulate again" }}
            </button>
            if store.can_undo() {
                <button class="link" onclick={move |_| dispatcher.dispatch(Action::Undo)}>{"Cancel the change"}</button>
            }
        </div>
    }
}

fn change(effect: &Effect) -> Html {
    let change = effect.change_text();
    // An interval may wrap only after its "to": its low end alone would read as the estimate.
    let interval = effect.interval_text();
    let (low, high) = interval.split_at(interval.find(" to ").map_or(interval.len(), |at| at + 3));
    html! {
        <dd class={classes!("note", tone(effect))}>
            <span class="change">{if effect.clear { &change } else { "no clear change" }}</span>
            <span class="end">{low}</span>{" "}<span class="end">{high.trim_start()}</span>
        </dd>
    }
}

/// What the verdict rests on and where to go from it or, until there is one, the progress.
fn grounds(store: &Store, comparing: &Comparing, warnings: Option<String>) -> Html {
    let Some(comparison) = comparing.comparison() else {
        return html! { <div class="help grounds">{progress(&comparing.runs)}{warnings}</div> };
    };
    let pairs = comparison.draws.describe(comparing.study.baseline.days);
    let (scope, is_invented) = match comparison.draws.sampling {
        Sampling::Seeds => (format!("Over {pairs} of the assumed demand and history. "), true),
        _ => (format!("Over {pairs}. "), false),
    };
    let conditions = comparison.conditions.iter().skip(usize::from(is_invented));
    let open = |label: &'static str, view: &'static str, has_other_demand: bool| {
        let onclick = look(store, move |sight, _| {
            sight.drawer = Some(view.into());
            sight.inquiry.has_other_demand |= has_other_demand;
            timer::after(0, reveal_drawer);
        });
        html! { <button class="link" {onclick}>{label}</button> }
    };
    html! {
        <div class="help grounds">
            {scope}{for conditions.map(|condition| format!("{condition} "))}
            {open("Who gains?", "gains", false)}
            {open("Try ±20% demand", "gains", true)}
        </div>
    }
}

/// On a narrow screen it is far below.
fn reveal_drawer() {
    let drawer = web_sys::window().and_then(|it| it.document()?.query_selector(".drawer").ok()?);
    drawer.iter().for_each(web_sys::Element::scroll_into_view);
}
