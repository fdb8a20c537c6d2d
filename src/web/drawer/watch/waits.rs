//! How waits are spread, by account and by job size.

use std::rc::Rc;

use yew::prelude::*;

use super::parts::{Picture, key};
use crate::analysis::words::count;
use crate::charts::Frame;
use crate::charts::explain::{WaitRow, wait_bars, wait_keys, wait_sheet};
use crate::web::drawer::tables::no_jobs;
use crate::web::exports::Exports;
use crate::web::outcome::use_outcome;

#[component]
pub fn Waits() -> Html {
    let outcome = use_outcome();
    let (Some(week), Some(curves)) = (outcome.week, outcome.curves) else { return Html::default() };
    let figures = &week.value.figures;
    if figures.jobs.submitted == 0 {
        return no_jobs();
    }
    let accounts = figures.accounts.iter().filter(|it| it.parent == curves.value.parent);
    let accounts = accounts.map(|it| (&it.name, it.jobs, &it.wait_seconds));
    let sizes = figures.job_sizes.iter().map(|it| (&it.name, it.jobs, &it.wait_seconds));
    let figure = |title: &'static str, groups: Vec<(&String, _, &crate::analysis::Waits)>| {
        let rows = groups.into_iter().map(|(name, jobs, waits)| WaitRow {
            name: name.clone(),
            jobs,
            waits: waits.clone(),
        });
        let rows: Rc<[WaitRow]> = rows.filter(|row| row.jobs.submitted > 0).collect();
        let listed = rows.clone();
        let draw = Callback::from(move |frame: Frame| wait_bars(&rows, frame.width.into()));
        html! {
            <figure aria-label={title}>
                <figcaption><h2>{title}</h2><Exports {title} drawing={&draw} sheet={move |()| wait_sheet(&listed)} /></figcaption>
                <Picture label={title} {draw} />
            </figure>
        }
    };
    let still_waiting = count(figures.jobs.waiting_at_end, "job");
    html! {
        <div class="spreads">
            {key(wait_keys())}
            {figure("Waits by account", accounts.collect())}
            {figure("Waits by job size", sizes.collect())}
            <p class="help">{format!(
                "Jobs are followed for 14 days past the end. Any still waiting then ({still_waiting}) \
                 count with their wait so far."
            )}</p>
        </div>
    }
}
