//! The week of a trace, how well it is simulated, and the real size of an inferred cluster.

use std::sync::Arc;

use yew::prelude::*;

use super::use_replay;
use crate::analysis::words::{count, duration, percent};
use crate::analysis::{Figures, Waits};
use crate::formats::{Week, time_stamp, whole_period};
use crate::scenario::{Group, List, WEEK};
use crate::web::controls::{Entries, sliders};
use crate::web::fields::select;
use crate::web::outcome::use_outcome;
use crate::web::state::{Action, Work, use_store};
use crate::web::widgets::table;

/// `other` names the choice of no week.
pub fn week_select(
    weeks: &[Week],
    chosen: Option<i64>,
    other: Option<&str>,
    on_choose: Callback<Option<i64>>,
) -> Html {
    let label = |week: &Week| {
        let (date, jobs) = (time_stamp::format(week.start), count(week.jobs, "job"));
        format!(
            "Week of {}: {jobs}, {} of use",
            &date[..10],
            count(week.hours.round() as u32, "hour")
        )
    };
    let options = weeks.iter().map(label).chain(other.map(String::from)).collect();
    let starts: Vec<i64> = weeks.iter().map(|week| week.start).collect();
    let position = starts.iter().position(|start| Some(*start) == chosen).unwrap_or(starts.len());
    html! {
        <section>
            {select("Period", options, position, on_choose.reform(move |index| starts.get(index).copied()))}
            <p class="help">{"What came before it becomes the history of usage and the starting queue."}</p>
        </section>
    }
}

/// The figures of the scenario on show.
#[hook]
fn use_figures() -> Option<Figures> {
    let (store, week) = (use_store(), use_outcome().week);
    week.filter(|week| week.is_of(&store.work.scenario)).map(|week| week.value.figures.clone())
}

#[component]
pub fn RecordedLine() -> Html {
    let figures = use_figures();
    let Some((recorded, figures)) =
        figures.as_ref().and_then(|it| Some((it.recorded.as_ref()?, it)))
    else {
        return Html::default();
    };
    // The headline's mean also has the jobs that never really started.
    let scope = if recorded.jobs < figures.jobs.submitted { " of the jobs that ran" } else { "" };
    Html::from(format!(
        "Mean wait{scope} {} simulated, {} recorded; utilization {} simulated, {} recorded.",
        duration(recorded.simulated_wait_seconds.gpu_weighted_mean),
        duration(recorded.wait_seconds.gpu_weighted_mean),
        percent(figures.utilization),
        percent(recorded.utilization),
    ))
}

#[component]
pub fn Accuracy() -> Html {
    let (store, replay, figures) = (use_store(), use_replay(), use_figures());
    let (weeks, work) = (replay.weeks(), store.work.clone());
    let start = work.scenario.trace.as_ref().map(|source| source.start);
    let start =
        start.filter(|at| work.scenario.days == 7 && weeks.iter().any(|it| it.start == *at));
    let (first, days) = whole(&weeks);
    let other = match start {
        Some(_) => (weeks.len() > 1).then(|| "The whole trace".to_owned()),
        None => Some(count(work.scenario.days, "day")),
    };
    let is_changed = work.scenario != work.baseline;
    let on_choose = Callback::from(move |start: Option<i64>| {
        let mut work = work.clone();
        work.show_days(start.unwrap_or(first), if start.is_some() { 7 } else { days });
        store.dispatch(Action::Revise(work));
    });
    html! {
        <>
            if !weeks.is_empty() {
                {week_select(&weeks, start, other.as_deref(), on_choose)}
            }
            {figures.map_or(html!(<p>{"Simulating…"}</p>), |figures| beside_recorded(&figures))}
            if is_changed {
                <p class="warning">{"The simulation has your changes, and the record does not. Reset all to judge its accuracy."}</p>
            }
        </>
    }
}

/// As an import shows it: without the empty days of its first week and its last.
fn whole(weeks: &[Week]) -> (i64, u32) {
    let (Some(first), Some(last)) = (weeks.first(), weeks.last()) else { return (0, 7) };
    whole_period((first.start + first.empty_before, last.start + WEEK - 1 - last.empty_after))
}

fn beside_recorded(figures: &Figures) -> Html {
    let Some(recorded) = &figures.recorded else {
        return html! { <p>{"There is nothing to compare with: this period has no recorded starts, or the demand leaves recorded jobs out."}</p> };
    };
    let row = |name: &str, utilization, waits: &Waits| {
        let waits = [waits.gpu_weighted_mean, waits.median, waits.p95].map(duration);
        [name.into(), percent(utilization)].into_iter().chain(waits).collect()
    };
    table(
        &format!("Waits are of the {} with a recorded start.", count(recorded.jobs, "job")),
        &["Source", "Utilization", "Mean wait", "Median", "95th percentile"],
        vec![
            row("Recorded", recorded.utilization, &recorded.wait_seconds),
            row("Simulated", figures.utilization, &recorded.simulated_wait_seconds),
        ],
    )
}

#[component]
pub fn Capacity() -> Html {
    let store = use_store();
    let onclick = move |_| {
        let mut scenario = store.work.scenario.clone();
        let source = Arc::make_mut(&mut scenario).trace.iter_mut();
        source.for_each(|source| source.cluster_unconfirmed = false);
        store.dispatch(Action::Revise(Work {
            baseline: scenario.clone(),
            scenario,
            ..store.work.clone()
        }));
    };
    html! {
        <>
            <p>{"A trace shows only the most that ran at once. Correct the nodes and limits here, or import slurm.conf and the associations over this scenario."}</p>
            <section><h3>{"Nodes"}</h3><Entries list={List::Nodes} /></section>
            <section><h3>{"Ceiling of each member"}</h3>{sliders(&[Group::Ceilings], "")}</section>
            <section><h3>{"Limits by QOS"}</h3><Entries list={List::Qos} /></section>
            <div class="buttons last">
                <button class="primary" {onclick}>{"This is the real cluster"}</button>
                <span class="help">{"It becomes the baseline."}</span>
            </div>
        </>
    }
}
