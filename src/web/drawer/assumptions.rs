//! What the results rest on: the invented demand and history, and the preset's sources.

use yew::prelude::*;

use crate::analysis::words::{count, number};
use crate::scenario::presets::{Basis, DISCLAIMER, Mark};
use crate::scenario::{Account, Appetite, Scenario};
use crate::service::has_invented_changes;
use crate::web::state::use_store;
use crate::web::widgets::{basis_mark, table};

const MOST_ROWS: usize = 200;
const OF_A_TRACE: [&str; 3] = [
    "Each job arrives when it did in the trace, whatever the policy. Real people would adapt.",
    "Each job runs as long as it did in the trace, on whichever nodes it is given.",
    "What the trace holds before the period is the history of usage and the starting queue.",
];

/// The line that goes with every result.
pub fn caveat(scenario: &Scenario) -> String {
    if scenario.trace.is_some() {
        let changes = if has_invented_changes(scenario) { ", with invented changes" } else { "" };
        return format!("The jobs come from a trace{changes}.");
    }
    let invented = if scenario.marks().is_empty() { "The demand is invented." } else { DISCLAIMER };
    format!("{invented} Seed {}.", scenario.seed)
}

#[component]
pub fn Assumptions() -> Html {
    let store = use_store();
    let scenario = &store.work.scenario;
    let row = |(account, appetite): (&Account, &Appetite)| {
        let history = appetite.history;
        let hours = [appetite.gpu_hours, appetite.cpu_hours];
        let mut row = vec![account.name.clone(), appetite.users.to_string()];
        row.extend(hours.map(|hours| number(hours * scenario.demand.load)));
        row.extend([history.week, history.month, history.earlier].map(|it| format!("{it:.2}×")));
        row
    };
    let caption = format!(
        "Invented demand each week, and past use as a multiple of it. The past fades with the \
         half-life. After it come {} of simulated warm-up, and then the period shown.",
        count(scenario.warm_up_days, "day")
    );
    let headings =
        ["Account", "Users", "GPU-hours", "CPU-hours", "Last week", "Last month", "Earlier"];
    html! {
        <>
            if scenario.trace.is_some() {
                <ul class="sources">{for OF_A_TRACE.map(|it| html!(<li>{basis_mark(Basis::Assumed, "")}<span>{it}</span></li>))}</ul>
            } else {
                {table(&caption, &headings, scenario.appetites().take(MOST_ROWS).map(row).collect())}
            }
            <ul class="sources">{for scenario.marks().iter().map(source)}</ul>
        </>
    }
}

fn source(mark: &'static Mark) -> Html {
    html! {
        <li>
            {basis_mark(mark.basis, "")}
            <span>
                {&mark.what}{" "}
                if !mark.source.is_empty() {
                    <a href={mark.source.as_str()} target="_blank" rel="noreferrer">{"Source"}</a>
                }
            </span>
        </li>
    }
}
