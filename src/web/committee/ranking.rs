//! Which settings matter at all for one figure.

use std::rc::Rc;

use yew::prelude::*;

use super::parts::{EffectRow, adopt, effects_table, refusal, status, unit_of};
use super::runs::use_plan;
use super::sweep::{Started, plan_of, use_figures};
use super::sweep_charts::{row_text, settings_text};
use crate::scenario::Group;
use crate::service::{Sweep, SweepRow, rank};
use crate::web::fields::select;
use crate::web::state::{Store, use_store};

#[component]
pub fn Ranking() -> Html {
    let (store, is_all) = (use_store(), use_state(|| false));
    let (figures, figure_picks) = use_figures(&store.work.scenario, false);
    let started = use_state(|| Started::None);
    let runs = use_plan("ranking", plan_of(&started));
    let groups = [&Group::MAIN[..], if *is_all { &Sweep::FURTHER_GROUPS } else { &[] }].concat();
    let onclick = {
        let (store, started) = (store.clone(), started.setter());
        move |_| {
            let (scenario, figure) = (store.work.scenario.clone(), figures[0].clone());
            let sweep = Sweep::each_setting(scenario, store.draws(), figure, &groups);
            started.set(Some(sweep.map(Rc::new)));
        }
    };
    let scopes = vec!["the main settings".into(), "every Slurm setting".into()];
    let setter = is_all.setter();
    html! {
        <div class="committee">
            <div class="tools">
                {figure_picks}
                {select("Try", scopes, usize::from(*is_all), (move |it| setter.set(it == 1)).into())}
                <button class="primary" {onclick}>{"Rank the settings"}</button>
                {status(&runs)}
            </div>
            {match &*started {
                None => html!(<p class="empty">{"Each setting is tried lower and higher, and listed by the larger effect."}</p>),
                Some(Err(cause)) => refusal(&cause.0),
                Some(Ok(sweep)) => ranking(&store, sweep, &rank(runs.found.rows.clone())),
            }}
        </div>
    }
}

fn ranking(store: &Store, sweep: &Sweep, rows: &[SweepRow]) -> Html {
    let mut shown = Vec::new();
    for row in rows {
        let text = settings_text(&sweep.baseline, &row.settings);
        let name = html! {
            <>
                <button class="link" aria-label={format!("Adopt {text}")} onclick={adopt(store, &row.settings)}>{&text}</button>
                {(row.impossible_jobs > 0.0).then_some(" some jobs can never start")}
            </>
        };
        shown.extend(row.effects.first().map(|effect| EffectRow {
            name,
            label: row_text(&sweep.baseline, row),
            effect,
        }));
    }
    let figure = &sweep.figures[0];
    let reading = format!(
        "{} of {}, over {}. Clear effects come first, with a solid dot; the order of the rest may \
         be chance. Click a setting to adopt it.",
        figure.metric.label(unit_of(&sweep.baseline)),
        figure.account.as_deref().unwrap_or("the whole cluster"),
        sweep.draws.describe(sweep.baseline.days),
    );
    html! { <><p class="help">{reading}</p><div class="columns">{effects_table(store, "Setting", shown)}</div></> }
}
