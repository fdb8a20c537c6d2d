//! The three charts, over one time axis and under one cross-hair.

use std::rc::Rc;

use yew::prelude::*;

use super::figure::Figure;
use crate::analysis::{Curves, View};
use crate::charts::curves::{self, Score, Stack};
use crate::service::{Answer, Picture, Request, Trial};
use crate::web::committee::Overlay;
use crate::web::outcome::{Shown, use_outcome};
use crate::web::pool::{Pool, Reply};
use crate::web::state::use_store;
use crate::web::watch::{Listing, Move, use_watch};
use crate::web::widgets::{look, switch};

const TITLES: [&str; 3] = ["Fairshare", "Utilization", "Queue"];
const SCORES: [Score; 2] = [Score::Factor, Score::LevelFs];
const STACKS: [Stack; 3] = [Stack::Account, Stack::GpuType, Stack::Idle];
/// For a zoomed chart: every four minutes or so, in a week.
const FINER_POINTS: u32 = 2_688;

#[component]
pub fn Charts() -> Html {
    let (store, outcome) = (use_store(), use_outcome());
    let (overlay, shown) = (Overlay::of(&outcome), outcome.curves);
    let watch = use_watch();
    let finer = use_finer(shown.clone().filter(|_| watch.zoom.is_some()));
    // A phone has room for one chart.
    let chosen = use_state_eq(|| 0);
    let accounts = shown.iter().flat_map(|shown| &shown.value.accounts);
    let has_level_fs = accounts.into_iter().any(|account| !account.level_fs.is_empty());
    let score = if has_level_fs { store.sight.score } else { Score::Factor };
    let stack = store.sight.stack;
    let charts = use_memo(
        (finer.or(shown.clone()), score, stack, store.sight.isolated.clone(), overlay),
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
    let caption = |picture: Picture| picture.caption(&shown.value);
    let notes = [
        caption(if score == Score::Factor { Picture::Fairshare } else { Picture::LevelFs }),
        if stack == Stack::Idle { caption(Picture::Idle) } else { format!("{unit}s in use") },
        caption(Picture::Queue),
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
    let (mover, has_playhead) = (watch.dispatcher(), watch.has_playhead);
    let open_machine = look(&store, |sight, ()| sight.drawer = Some("machine".into()));
    let on_pick = Callback::from(move |(time, is_idle)| {
        if has_playhead || is_idle {
            mover.dispatch(Move::Seek(time));
        }
        if is_idle {
            mover.dispatch(Move::List(Listing::Idle));
            open_machine.emit(());
        }
    });
    let figure = |(index, (note, switch)): (usize, (String, Option<Html>))| {
        html! {
            <Figure
                title={TITLES[index]}
                {note}
                chart={charts[index].clone()}
                has_key={index == 1 && stack != Stack::Account}
                is_chosen={index == *chosen}
                is_axis_held={store.is_dragging}
                on_pick={on_pick.reform(move |time| (time, index == 1 && stack == Stack::Idle))}
            >
                {switch}
            </Figure>
        }
    };
    let setter = chosen.setter();
    let is_busy = !shown.is_of(&store.work.scenario);
    let class = classes!("charts", outcome.is_following.then_some("following"));
    html! {
        <section {class} aria-label="Charts" aria-busy={is_busy.to_string()}>
            {switch("tabs", "Chart", &TITLES, Some(*chosen), (move |it| setter.set(it)).into())}
            {for notes.into_iter().zip(switches).enumerate().map(figure)}
        </section>
    }
}

/// The same curves with more points, once the hand is off the sliders.
#[hook]
fn use_finer(coarse: Option<Shown<Curves>>) -> Option<Shown<Curves>> {
    let (store, pool) = (use_store(), use_context::<Pool>().expect("the app provides the pool"));
    let known = use_state(|| None::<(Shown<Curves>, Shown<Curves>)>);
    let finer = Option::clone(&known).filter(|(of, _)| Some(of) == coarse.as_ref());
    let (setter, scenario) = (known.setter(), store.work.scenario.clone());
    let due = coarse.filter(|it| finer.is_none() && !store.is_dragging && it.is_of(&scenario));
    use_effect_with(due, move |due| {
        if let Some(coarse) = due.clone() {
            let view = View { parent: Some(coarse.value.parent.clone()), points: FINER_POINTS };
            let request = match coarse.transition.clone() {
                Some(trial) => Request::Trial(Trial { view: Some(view), ..trial }),
                None => Request::Curves { scenario, view },
            };
            let done = move |reply: Reply| {
                let curves = match reply {
                    Ok(Answer::Curves(curves)) => Some(*curves),
                    Ok(Answer::Summary(summary)) => summary.curves.clone(),
                    _ => None,
                };
                setter.set(curves.map(|curves| (coarse.clone(), coarse.with(curves))));
            };
            pool.ask("finer", request, done.into());
        }
        move || pool.cancel("finer")
    });
    finer.map(|(_, finer)| finer)
}
