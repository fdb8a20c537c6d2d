//! The page as one figure: a chart and a few controls. It has no storage and leaves the address alone.
//!
//! It has no landmarks, which would be repeated among its host's.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::committee::use_comparing;
use super::controls::Chosen;
use super::drawer::caveat;
use super::outcome::{Outcome, use_outcome, use_simulation};
use super::pool::Pool;
use super::results::{Figure, Summary};
use super::state::{Action, State, Store, use_store};
use super::watch::Watching;
use super::{address, host};
use crate::service::{Exhibit, Progress};

/// Each time that the host sets a figure, it starts afresh.
#[derive(Clone, PartialEq, Properties)]
struct Props {
    exhibit: Rc<Exhibit>,
    task: String,
}

#[component]
pub fn Embed() -> Html {
    let (shown, fault) = (use_state(|| None::<(u32, Props)>), use_state(|| None::<String>));
    let (set_shown, set_fault) = (shown.setter(), fault.setter());
    use_effect_with((), move |()| {
        let fail = Callback::from(move |cause: Option<String>| {
            cause.iter().for_each(|cause| host::tell_error(cause));
            set_fault.set(cause);
        });
        let on_fail = fail.reform(Some);
        let mut turn = 0;
        let on_fields = move |fields: JsValue| {
            let field = |name: &str| js_sys::Reflect::get(&fields, &name.into()).ok()?.as_string();
            let read = Exhibit::read(&field).map(|exhibit| {
                turn += 1;
                let task = field("task").unwrap_or_default();
                set_shown.set(Some((turn, Props { exhibit: exhibit.into(), task })));
            });
            fail.emit(read.err().map(|problem| problem.to_string()));
        };
        host::serve_figure(
            Closure::<dyn FnMut(JsValue)>::new(on_fields).into_js_value(),
            Closure::<dyn FnMut(JsValue)>::new(move |cause: JsValue| {
                on_fail.emit(cause.as_string().unwrap_or_default());
            })
            .into_js_value(),
        );
    });
    let pool = use_memo((), |()| Pool::default());
    html! {
        <div class="exhibit" hidden={shown.is_none() && fault.is_none()}>
            if let Some(fault) = &*fault {
                <p class="fault" role="alert">{"This figure cannot be shown as asked. "}{fault}</p>
            }
            <ContextProvider<Pool> context={Pool::clone(&pool)}>
                {for shown.iter().map(|(turn, props)| html!(<Live key={*turn} ..props.clone() />))}
            </ContextProvider<Pool>>
        </div>
    }
}

#[component]
fn Live(props: &Props) -> Html {
    let store = use_reducer(|| State::exhibiting(&props.exhibit));
    let pool = use_context().expect("the embed provides the pool");
    let outcome = use_simulation(&store, &pool);
    let outcome = use_comparing(&store, &pool, outcome);
    html! {
        <ContextProvider<Store> context={store}>
            <ContextProvider<Outcome> context={outcome}>
                <Watching><Parts ..props.clone() /></Watching>
            </ContextProvider<Outcome>>
        </ContextProvider<Store>>
    }
}

#[component]
fn Parts(props: &Props) -> Html {
    let (store, Outcome { curves, week, halt, is_following, .. }) = (use_store(), use_outcome());
    let (Props { exhibit, task }, scenario) = (props, &store.work.scenario);
    let picture = exhibit.picture;
    let chart = use_memo(curves.clone(), |curves| {
        curves.as_ref().map(|it| (Rc::new(picture.chart(&it.value)), picture.caption(&it.value)))
    });
    let is_current = curves.as_ref().is_some_and(|curves| curves.is_of(scenario));
    // Figures are asked for once the curves are drawn, so the two are of one scenario.
    let results = use_memo(week.clone(), |week| {
        let (week, curves) = (&week.as_ref()?.value, &curves.as_ref()?.value);
        let progress = exhibit.goal.as_ref().map(|goal| goal.progress(&week.figures, curves));
        Some((progress, address::write(&store).unwrap_or_default()))
    });
    let (progress, link) = Option::clone(&results).unwrap_or_default();
    let (is_met, told) = (progress.as_ref().map(|progress| progress.is_met), link.clone());
    use_effect_with(week, move |week| {
        if let Some(week) = week {
            let figures = serde_json::to_string(&week.value.figures).unwrap_or_default();
            host::tell_result(&figures, &week.value.sentence, &told, is_met);
        }
    });
    use_effect_with(halt.or(store.notice.clone()), |notice| {
        notice.iter().for_each(|notice| host::tell_error(notice));
    });

    let is_changed = store.work.reset() != **scenario;
    let dispatcher = store.dispatcher();
    html! {
        <>
            if let Some(notice) = &store.notice {
                <p class="fault" role="alert">{notice}</p>
            }
            if exhibit.goal.is_some() {
                {goal(task, progress.unwrap_or_default())}
            }
            <div class={classes!("charts", is_following.then_some("following"))} aria-busy={(!is_current).to_string()}>
                if let Some((chart, note)) = Option::clone(&chart) {
                    <Figure
                        title={picture.name()}
                        {note}
                        {chart}
                        has_key=true
                        is_chosen=true
                        is_axis_held={store.is_dragging}
                    />
                }
            </div>
            <Chosen keys={exhibit.controls.clone()} />
            <Summary />
            <footer role="none">
                <p>{caveat(scenario)}</p>
                <button disabled={!is_changed} onclick={move |_| dispatcher.dispatch(Action::Reset)}>
                    {"Reset"}
                </button>
                <a href={format!("#{link}")} target="_blank">{"Open in the explorer"}</a>
            </footer>
        </>
    }
}

fn goal(task: &str, progress: Progress) -> Html {
    let reading = |(label, text)| html! { <div><dt>{label}</dt><dd>{text}</dd></div> };
    html! {
        <div class={classes!("goal", progress.is_met.then_some("met"))} role="group" aria-label="Goal">
            <p role="status"><b>{if progress.is_met { "✓ Done. " } else { "Try it. " }}</b>{task}</p>
            <dl>{for progress.readings.into_iter().map(reading)}</dl>
        </div>
    }
}
