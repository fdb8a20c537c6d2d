//! The trace that the scenario replays: finding it, asking for it, and the bar that says so.

mod dialogs;

use yew::prelude::*;

use super::dialog::Dialog;
use super::import::IMPORT;
use super::pool::Pool;
use super::state::{Action, use_store};
use super::storage::{KeptTrace, find_trace, trace_key};
use super::widgets::Labelled;
use crate::formats::{Week, time_stamp};
pub use dialogs::week_select;

#[derive(Clone, PartialEq)]
pub enum Replay {
    /// The demand is generated.
    Nothing,
    Loading,
    Missing,
    Ready(KeptTrace),
}

impl Replay {
    pub fn kept(&self) -> Option<&KeptTrace> {
        if let Self::Ready(kept) = self { Some(kept) } else { None }
    }

    pub fn weeks(&self) -> Vec<Week> {
        self.kept().and_then(|kept| serde_json::from_str(&kept.weeks()).ok()).unwrap_or_default()
    }
}

/// It looks again whenever a dialog opens or closes, since one may have brought the file.
#[hook]
pub fn use_replay() -> Replay {
    let store = use_store();
    let key = store.work.scenario.trace.as_ref().map(trace_key);
    let found = use_state_eq(|| None::<(String, Replay)>);
    let setter = found.setter();
    use_effect_with((key.clone(), store.dialog), |(key, _)| {
        if let Some(key) = key.clone() {
            yew::platform::spawn_local(async move {
                let replay = find_trace(&key).await.map_or(Replay::Missing, Replay::Ready);
                setter.set(Some((key, replay)));
            });
        }
    });
    match (key, &*found) {
        (None, _) => Replay::Nothing,
        (Some(key), Some((known, replay))) if key == *known => replay.clone(),
        _ => Replay::Loading,
    }
}

#[component]
pub fn TraceBar() -> Html {
    let (store, replay) = (use_store(), use_replay());
    let pool: Pool = use_context().expect("the app provides the pool");
    let open = use_state(|| None::<Labelled>);
    let source = store.work.scenario.trace.as_ref();
    // While rendering, which comes before the effects that ask for runs.
    pool.set_trace(source.map(trace_key), replay.kept().map(KeptTrace::bytes));
    let Some(source) = source else { return Html::default() };
    if replay == Replay::Missing {
        let store = store.dispatcher();
        return html! {
            <div class="trace-bar asking missing" role="alert">
                <p>{format!("This scenario replays the jobs in {}, which links and files never carry. Give that file, unchanged, to see any results.", source.file)}</p>
                <button class="primary" onclick={move |_| store.dispatch(Action::Show(Some(IMPORT)))}>{"Give the trace"}</button>
            </div>
        };
    }
    let button = |class: &'static str, title: &'static str, content: fn() -> Html| {
        let open = open.setter();
        html! { <button {class} onclick={move |_| open.set(Some((title, content)))}>{title}</button> }
    };
    let (closer, from) = (open.setter(), time_stamp::format(source.start));
    let is_asking = source.cluster_unconfirmed;
    html! {
        <section class={classes!("trace-bar", is_asking.then_some("asking"))} aria-label="Trace">
            <p>
                {format!("Replaying {} from {}. ", source.file, &from[..10])}
                if is_asking {
                    {"The cluster is a guess from these jobs, so no change gets a verdict yet."}
                } else {
                    <dialogs::RecordedLine />
                }
            </p>
            if is_asking {
                {button("primary", "Give the real capacity", || html!(<dialogs::Capacity />))}
            }
            {button("plain", "Week and accuracy", || html!(<dialogs::Accuracy />))}
            if let Some((title, content)) = open.filter(|it| is_asking || it.0.starts_with("Week")) {
                <Dialog {title} on_close={move |()| closer.set(None)}>{content()}</Dialog>
            }
        </section>
    }
}
