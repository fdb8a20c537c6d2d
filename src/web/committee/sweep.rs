//! Chooses one or two settings and a figure, and sweeps them around the settings on show.

use std::rc::Rc;

use yew::prelude::*;

use super::parts::{refusal, status, unit_of};
use super::plan::Plan;
use super::runs::use_plan;
use super::sweep_charts::charts;
use crate::analysis::{Metric, Subject};
use crate::scenario::{Group, Parameter, Scenario, Unit};
use crate::service::{Axis, Figure, Refusal, Sweep};
use crate::web::fields::{TextBox, select, value_of};
use crate::web::state::{Store, use_store};

const MOST_OPTIONS: usize = 1_000;
const MOST_CHARTS: usize = 12;
/// Values on an axis, in a sweep of one setting and of two.
const COUNTS: [usize; 2] = [7, 5];
/// Whole days under either count. A half-life of 0 would mean never, not quickly.
const HALF_LIFE_DAYS: [f64; 2] = [1.0, 25.0];

/// What was chosen for one axis. An empty end has its default.
#[derive(Clone, Default, PartialEq)]
struct Span {
    key: String,
    ends: [String; 2],
}

/// A sweep is started by hand and stays as it was, so that adopting a point does not redraw it.
pub type Started = Option<Result<Rc<Sweep>, Refusal>>;

pub fn plan_of(started: &Started) -> Plan {
    match started {
        Some(Ok(sweep)) => Plan::Sweep(sweep.clone()),
        _ => Plan::Studies(Vec::new()),
    }
}

#[component]
pub fn SweepView() -> Html {
    let store = use_store();
    let parameters = use_memo(store.work.scenario.clone(), |scenario| {
        let mut all = scenario.parameters();
        all.retain(|it| !["Seed", "Days"].contains(&it.key.as_str()));
        all.truncate(MOST_OPTIONS);
        all
    });
    let spans = use_state(|| [Span { key: "GrpTRES".into(), ..Span::default() }, Span::default()]);
    let (figures, figure_picks) = use_figures(&store.work.scenario, true);
    let started = use_state(|| Started::None);
    let runs = use_plan("sweep", plan_of(&started));
    let onclick = {
        let (store, spans, started) = (store.clone(), spans.clone(), started.setter());
        move |_| started.set(Some(sweep(&store, &spans, figures.clone()).map(Rc::new)))
    };
    html! {
        <div class="committee">
            <div class="tools">{for [0, 1].map(|axis| span_picks(&parameters, &spans, axis))}</div>
            <div class="tools">
                {figure_picks}
                <button class="primary" {onclick}>{"Run the sweep"}</button>
                {status(&runs)}
            </div>
            {match &*started {
                None => html!(<p class="empty">{"One setting gives curves, and two give heat maps. Click a point to adopt it."}</p>),
                Some(Err(cause)) => refusal(&cause.0),
                Some(Ok(sweep)) => charts(&store, sweep, &runs.found.rows),
            }}
        </div>
    }
}

fn sweep(store: &Store, spans: &[Span; 2], figures: Vec<Figure>) -> Result<Sweep, Refusal> {
    let scenario = &store.work.scenario;
    let spans: Vec<_> = spans.iter().filter(|span| !span.key.is_empty()).collect();
    let mut axes = Vec::new();
    for span in &spans {
        let parameter = scenario.parameter(&span.key)?;
        let [from, to] = [0, 1].map(|end| parameter.in_unit(&end_text(&parameter, span, end)));
        axes.push(match parameter.unit {
            Unit::Choice(all) => {
                Axis { key: parameter.key, values: all.iter().map(ToString::to_string).collect() }
            }
            _ => Axis::read(
                &format!("{}={from}..{to}:{}", span.key, COUNTS[spans.len() - 1]),
                scenario,
            )?,
        });
    }
    Sweep::grid(scenario.clone(), store.draws(), figures, &axes)
}

fn end_text(parameter: &Parameter, span: &Span, end: usize) -> String {
    let slider = parameter.slider;
    let ends = match parameter.group {
        Group::HalfLife => HALF_LIFE_DAYS,
        // A limit of nothing stops every job, and would flatten the rest of the curve.
        _ if parameter.unset.is_some() => [(slider.max / 4.0).round().max(slider.min), slider.max],
        _ => [slider.min, slider.max],
    };
    match span.ends[end].trim() {
        "" => ends[end].to_string(),
        typed => typed.into(),
    }
}

fn span_picks(
    parameters: &Rc<Vec<Parameter>>,
    spans: &UseStateHandle<[Span; 2]>,
    axis: usize,
) -> Html {
    let span = &spans[axis];
    let handle = spans.clone();
    let change = Callback::from(move |span: Span| {
        let mut both = (*handle).clone();
        both[axis] = span;
        handle.set(both);
    });
    // The second axis has one more option, which comes first.
    let none = (axis == 1).then(|| "nothing else".to_owned());
    let options = none.into_iter().chain(parameters.iter().map(|it| it.label.clone())).collect();
    let chosen = parameters.iter().position(|parameter| parameter.key == span.key);
    let all = parameters.clone();
    let on_pick = change.reform(move |index: usize| {
        let key = index.checked_sub(axis).map(|index| all[index].key.clone());
        Span { key: key.unwrap_or_default(), ..Span::default() }
    });
    let end = |parameter: &Parameter, end: usize| {
        let (own, word) = (span.clone(), ["from", "to"][end]);
        let onchange = change.reform(move |event: Event| {
            let mut span = own.clone();
            span.ends[end] = value_of(&event);
            span
        });
        html! {
            <label class="field">
                <span>{word}</span>
                <TextBox label={format!("{} {word}", parameter.label)} text={end_text(parameter, span, end)} {onchange} />
                <span>{(end == 1).then(|| parameter.unit.name())}</span>
            </label>
        }
    };
    let parameter = chosen.map(|index| &parameters[index]);
    html! {
        <div class="tools">
            {select(["Vary", "and"][axis], options, chosen.map_or(0, |index| index + axis), on_pick)}
            if let Some(parameter) = parameter.filter(|it| !matches!(it.unit, Unit::Choice(_))) {
                {end(parameter, 0)}{end(parameter, 1)}
            }
        </div>
    }
}

/// The chosen figures, and the lists that choose them. With `allows_each`, every member may be.
#[hook]
pub fn use_figures(scenario: &Scenario, allows_each: bool) -> (Vec<Figure>, Html) {
    let (place, whose) = (use_state(|| 1), use_state(|| 0));
    let metric = Metric::ALL[*place];
    let members = scenario.members().filter(|_| metric.applies_to(Subject::Account("")));
    let members: Vec<_> = members.take(MOST_OPTIONS).map(|it| Some(it.name.clone())).collect();
    let mut choices: Vec<(String, Vec<Option<String>>)> = Vec::new();
    if allows_each && (2..=MOST_CHARTS).contains(&members.len()) {
        choices.push(("each member".into(), members.clone()));
    }
    if metric.applies_to(Subject::Cluster) || members.is_empty() {
        choices.push(("the whole cluster".into(), vec![None]));
    }
    choices.extend(members.into_iter().map(|name| (name.clone().unwrap_or_default(), vec![name])));
    let chosen = if *whose < choices.len() { *whose } else { 0 };
    let figures = choices[chosen].1.iter().map(|name| Figure { metric, account: name.clone() });
    let figures = figures.collect();
    let labels = Metric::ALL.map(|metric| metric.label(unit_of(scenario)).to_owned());
    let names = choices.into_iter().map(|(name, _)| name).collect();
    let (set_place, set_whose) = (place.setter(), whose.setter());
    let picks = html! {
        <>
            {select("Show", labels.into(), *place, (move |it| set_place.set(it)).into())}
            {select("of", names, chosen, (move |it| set_whose.set(it)).into())}
        </>
    };
    (figures, picks)
}
