//! Small parts that the committee's views share.

use std::rc::Rc;
use std::sync::Arc;

use yew::prelude::*;

use super::runs::{Runs, Status};
use crate::analysis::{Effect, Metric, Unit};
use crate::charts::{Frame, Swept, intervals, intervals_sheet, is_better};
use crate::scenario::{Scenario, Tres};
use crate::service::{Comparison, Setting};
use crate::web::exports::Exports;
use crate::web::state::{Action, Store, Work};
use crate::web::widgets::{sentence, switch};

/// The figures that every account has.
const OWN_METRICS: [Metric; 3] = [Metric::MeanWait, Metric::P95Wait, Metric::GpuHours];

/// How far the work is, with the button that stops it or takes it up again.
pub fn progress(runs: &Runs) -> Html {
    let onclick = runs.toggle.reform(|_| ());
    let (part, verb) = match &runs.status {
        Status::Done => return Html::default(),
        Status::Running(part) => (Some(part), "Stop"),
        Status::Stopped(part) => (Some(part), "Go on"),
        Status::Refused(_) => (None, "Try again"),
    };
    html! {
        <span class="progress">
            {for part.map(|part| html!(<progress aria-label="Runs done" value={format!("{part:.3}")} />))}
            <button class="link" {onclick}>{verb}</button>
        </span>
    }
}

/// The same, with the cause if the work was refused.
pub fn status(runs: &Runs) -> Html {
    let cause = if let Status::Refused(cause) = &runs.status { Some(cause) } else { None };
    html! { <>{for cause.map(|cause| refusal(cause))}{progress(runs)}</> }
}

pub fn refusal(cause: &str) -> Html {
    html! { <p class="refusal" role="alert">{sentence(cause)}</p> }
}

pub fn unit_of(scenario: &Scenario) -> Unit {
    if scenario.main_tres() == Tres::Gpu { Unit::Gpu } else { Unit::Cpu }
}

/// The figures for lost work that any of these has.
pub fn losses<'a>(all: impl Iterator<Item = &'a Comparison> + Clone) -> Vec<Metric> {
    let is_had = |metric: &Metric| all.clone().any(|it| it.losses().any(|had| had == *metric));
    Metric::ALL.into_iter().filter(is_had).collect()
}

/// The figure in force, and the switch that chooses it.
pub fn metric_switch(
    unit: Unit,
    losses: &[Metric],
    chosen: &UseStateHandle<Metric>,
) -> (Metric, Html) {
    let (metrics, setter) = ([&OWN_METRICS, losses].concat(), chosen.setter());
    let labels: Vec<_> = metrics.iter().map(|metric| metric.label(unit)).collect();
    let place = metrics.iter().position(|metric| metric == &**chosen).unwrap_or(0);
    let (metric, on_pick) = (metrics[place], move |it: usize| setter.set(metrics[it]));
    (metric, switch("segments", "Figure", &labels, Some(place), on_pick.into()))
}

/// `clear` with `worse` or `better`; a change that may be chance has no class.
pub fn tone(effect: &Effect) -> Classes {
    let way = if is_better(effect) { "better" } else { "worse" };
    classes!(effect.clear.then_some("clear"), effect.clear.then_some(way))
}

pub struct EffectRow<'a> {
    pub name: Html,
    /// The name as text, for a download.
    pub label: String,
    pub effect: &'a Effect,
}

/// Before, after, and the change with its interval in words and as a bar.
pub fn effects_table(store: &Store, heading: &str, rows: Vec<EffectRow>) -> Html {
    if rows.is_empty() {
        return html!(<p class="empty">{format!("There is nothing to compare by {}.", heading.to_lowercase())}</p>);
    }
    let least = rows.iter().map(|row| row.effect.low).fold(0.0, f64::min);
    let most = rows.iter().map(|row| row.effect.high).fold(f64::MIN_POSITIVE, f64::max);
    let exported: Rc<[_]> =
        rows.iter().map(|row| (row.label.clone(), row.effect.clone())).collect();
    let row = |EffectRow { name, effect, .. }: EffectRow| {
        let [zero, low, at, high] = [0.0, effect.low, effect.change, effect.high]
            .map(|value| 100.0 * (value - least) / (most - least));
        let style = format!("--zero:{zero:.1}%;--low:{low:.1}%;--at:{at:.1}%;--high:{high:.1}%");
        let [before, after] = effect.before_and_after();
        html! {
            <tr class={tone(effect)}>
                <th scope="row">{name}</th>
                <td class="spare">{before}</td>
                <td class="spare">{after}</td>
                <td class="change">{effect.change_text()}</td>
                <td>{effect.interval_text()}</td>
                <td class="range" {style}><i role="img" aria-label={if effect.clear { "Clear" } else { "May be chance" }} /></td>
            </tr>
        }
    };
    html! {
        <table class="effects" aria-label={heading.to_owned()}>
            <thead><tr>
                <th scope="col">{heading}</th>
                <th scope="col" class="spare">{"Before"}</th>
                <th scope="col" class="spare">{"After"}</th>
                <th scope="col">{"Change"}</th>
                <th scope="col">{"Likely range"}</th>
                <th scope="col" class="range">{"less · more"}</th>
                <td class="export">{effect_exports(store, &format!("by {}", heading.to_lowercase()), exported, None)}</td>
            </tr></thead>
            <tbody>{for rows.into_iter().map(row)}</tbody>
        </table>
    }
}

/// The table button for some changes. Unless they are a sweep, they are drawn one to a row.
pub fn effect_exports(
    store: &Store,
    subject: &str,
    rows: Rc<[(String, Effect)]>,
    swept: Option<Swept>,
) -> Html {
    let Some((_, first)) = rows.first() else { return Html::default() };
    let metric = first.metric.label(unit_of(&store.work.scenario));
    let title = format!("{metric}{}: {subject}", if swept.is_some() { "" } else { ", change" });
    let drawn = rows.clone();
    let drawing = move |frame: Frame| match &swept {
        Some(swept) => swept.drawing(frame),
        None => intervals(&drawn, frame.width.into()),
    };
    html!(<Exports {title} {drawing} sheet={move |()| intervals_sheet(&rows)} />)
}

/// A callback that changes the work, as one step of undo.
pub fn revise<T>(store: &Store, change: impl Fn(&mut Work, T) + 'static) -> Callback<T> {
    let store = store.clone();
    Callback::from(move |input| {
        let mut work = store.work.clone();
        change(&mut work, input);
        store.dispatch(Action::Revise(work));
    })
}

/// Gives the scenario on show these settings, and keeps its others.
pub fn adopt(store: &Store, settings: &[Setting]) -> Callback<MouseEvent> {
    let (store, settings) = (store.clone(), settings.to_vec());
    Callback::from(move |_| {
        let mut scenario = Scenario::clone(&store.work.scenario);
        let set = settings.iter().try_for_each(|(key, value)| scenario.set(key, value));
        store.dispatch(
            match set.and_then(|()| scenario.validate().map_err(|mut all| all.remove(0))) {
                Ok(()) => {
                    Action::Revise(Work { scenario: Arc::new(scenario), ..store.work.clone() })
                }
                Err(problem) => Action::Notify(Some(sentence(&problem.to_string()))),
            },
        );
    })
}
