//! The figures that do not fit on the first screen.

use yew::prelude::*;

use crate::analysis::SizeFigures;
use crate::analysis::words::{duration, number, percent, type_name};
use crate::web::outcome::use_outcome;
use crate::web::widgets::table;

#[component]
pub fn Idle() -> Html {
    let Some(week) = use_outcome().week else { return Html::default() };
    let figures = &week.value.figures;
    let unit = figures.unit.name();
    let causes = figures.idle.labelled().map(|(cause, part)| vec![cause.into(), percent(*part)]);
    let has_types = figures.gpu_types.iter().any(|each| !each.name.is_empty());
    let types = figures.gpu_types.iter();
    let types = types.map(|it| vec![type_name(&it.name).into(), percent(it.utilization)]);
    html! {
        <>
            {table(&format!("Why {unit}s stood idle."), &["Cause", "Part of the time"], causes.into())}
            if has_types {
                {table("Run time does not depend on GPU type here.", &["Type", "In use"], types.collect())}
            }
        </>
    }
}

#[component]
pub fn Sizes() -> Html {
    let Some(week) = use_outcome().week else { return Html::default() };
    if week.value.figures.jobs.submitted == 0 {
        return no_jobs();
    }
    let row = |size: &SizeFigures| {
        let waits = &size.wait_seconds;
        let mut row = vec![size.name.clone()];
        row.extend([size.jobs.submitted, size.jobs.waiting_at_end].map(|it| number(it.into())));
        row.extend([waits.median, waits.gpu_weighted_mean, waits.p95].map(duration));
        row
    };
    table(
        "Jobs are followed for 14 days past the end. Any still waiting count with their wait so far.",
        &["Size", "Jobs", "Still waiting", "Median", "Mean", "95th percentile"],
        week.value.figures.job_sizes.iter().map(row).collect(),
    )
}

pub fn no_jobs() -> Html {
    html!(<p>{"There are no jobs in this period, and so no waits."}</p>)
}
