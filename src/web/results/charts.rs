//! The three charts, over one time axis and under one cross-hair.

use std::rc::Rc;

use yew::prelude::*;

use super::figure::Figure;
use crate::charts::curves::{self, Score, Stack};
use crate::web::committee::Overlay;
use crate::web::outcome::use_outcome;
use crate::web::state::use_store;
use crate::web::widgets::{look, switch};

const TITLES: [&str; 3] = ["Fairshare", "Utilization", "Queue"];
const SCORES: [Score; 2] = [Score::Factor, Score::LevelFs];
const STACKS: [Stack; 3] = [Stack::Account, Stack::GpuType, Stack::Idle];

#[component]
pub fn Charts() -> Html {
    let (store, outcome) = (use_store(), use_outcome());
    let (overlay, shown) = (Overlay::of(&outcome), outcome.curves);
    // How far along the time axis the cross-hair is, from 0 to 1.
    let cursor = use_state_eq(|| None::<f64>);
    // A phone has room for one chart.
    let chosen = use_state_eq(|| 0);
    let accounts = shown.iter().flat_map(|shown| &shown.value.accounts);
    let has_level_fs = accounts.into_iter().any(|account| !account.level_fs.is_empty());
    let score = if has_level_fs { store.sight.score } else { Score::Factor };
    let stack = store.sight.stack;
    let charts = use_memo(
        (shown.clone(), score, stack, store.sight.isolated.clone(), overlay),
        |(shown, score, stack, isolated, overlay)| {
            let run = &shown.as_ref()?.value;
            let fairshare = curves::fairshare(run, *score, isolated);
            let utilization = curves::utilization(run, *stack, isolated);
            let own = [fairshare, utilization, curves::queue(run)];
            Some(overlay.on(own, *score, *stack, isolated).map(Rc::new))
        },
    );
    let (Some(charts), Some(shown)) = (&*charts, &shown) else {
        return html! { <section class="charts" aria-busy="true" /> };
    };

    let unit = shown.value.unit.name();
    let notes = [
        match score {
            Score::Factor => "Mean factor of each account’s users; higher goes first".into(),
            Score::LevelFs => "Each account’s share over its usage".into(),
        },
        format!("{unit}s {}", if stack == Stack::Idle { "idle, by cause" } else { "in use" }),
        "Jobs waiting".into(),
    ];
    let on_score = look(&store, |sight, index: usize| sight.score = SCORES[index]);
    let on_stack = look(&store, |sight, index: usize| sight.stack = STACKS[index]);
    let stacks = ["By account", &format!("By {unit} type"), "Idle"];
    let switches = [
        has_level_fs.then(|| {
            switch("segments", "Score", &["Factor", "Level FS"], Some(score as usize), on_score)
        }),
        Some(switch("segments", "Stacking", &stacks, Some(stack as usize), on_stack)),
        None,
    ];
    let figure = |(index, (note, switch)): (usize, (String, Option<Html>))| {
        html! {
            <Figure
                title={TITLES[index]}
                {note}
                chart={charts[index].clone()}
                has_key={index == 1 && stack != Stack::Account}
                is_chosen={index == *chosen}
                is_axis_held={store.is_dragging}
                cursor={cursor.clone()}
            >
                {switch}
            </Figure>
        }
    };
    let setter = chosen.setter();
    let is_busy = !shown.is_of(&store.work.scenario);
    html! {
        <section class="charts" aria-label="Charts" aria-busy={is_busy.to_string()}>
            {switch("tabs", "Chart", &TITLES, Some(*chosen), (move |it| setter.set(it)).into())}
            {for notes.into_iter().zip(switches).enumerate().map(figure)}
        </section>
    }
}
