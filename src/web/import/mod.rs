//! Opening a scenario file, and importing Slurm's own files and a trace.

mod inbox;
mod questions;
pub mod reader;
mod session;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::fields::{Fold, checkbox};
use super::output::copyable;
use super::privacy::PrivacyChoice;
use super::state::{Action, Store, Work, use_store};
use super::storage::{keep_trace, trace_key};
use super::trace::{Replay, use_replay};
use super::widgets::sentence;
use crate::formats::scenario_file::Document;
use crate::formats::{Error, Need, commands};
pub use inbox::{chosen_document, use_arrivals};
use reader::Found;
use session::{Handle, Session, change, use_reader};

/// Its label in the menu.
pub const IMPORT: &str = "Open or import";
const TRACE_NOT_KEPT: &str = "This browser's storage is blocked or full, so after a reload you \
                              will be asked for the trace file again.";

#[component]
pub fn Import() -> Html {
    let (store, replay) = (use_store(), use_replay());
    let session = use_reducer(Session::default);
    let receive = change(&session, |session, ()| session.add(inbox::take()));
    use_arrivals(receive.clone());
    let work = store.work.clone();
    let is_wanting = replay == Replay::Missing;
    // The trace that the open scenario asks for is read as it was the first time.
    let prepare = change(&session, move |session, ()| {
        if let Some(source) = work.scenario.trace.as_ref().filter(|_| is_wanting) {
            session.order.columns.clone_from(&source.columns);
            session.first_columns.clone_from(&source.columns);
            session.order.lay_over(Some(&work));
        }
    });
    use_effect_with(replay == Replay::Loading, move |is_loading| {
        if !is_loading {
            prepare.emit(());
            receive.emit(());
        }
    });
    use_reader(&session, replay.kept().map(|kept| kept.bytes()));

    let found = session.report.found.as_ref().filter(|_| session.progress.is_none());
    let is_wanted = is_wanting && session.files.len() == 1 && found.is_some_and(|it| it.has_period);
    let is_settled = is_wanted || found.is_some_and(|found| found.is_document);
    let (opener, opened) = (store.clone(), session.clone());
    let on_open = Callback::from(move |()| open(&opener, &opened, is_wanted));
    let at_once = on_open.clone();
    use_effect_with(is_settled, move |is_settled| {
        if *is_settled {
            at_once.emit(());
        }
    });
    html! {
        <>
            {receiver()}
            if session.files.is_empty() {
                <Fold title="What to run on the cluster">{command_list()}</Fold>
            } else {
                {file_list(&store, &session)}
            }
            {for session.report.error.iter().map(refusal)}
            {questions::columns(&session)}
            if let Some(reading) = &session.report.found {
                if is_wanting && !reading.has_period {
                    <p class="warning">{"This is not the trace that the open scenario replays, so opening it gives other results."}</p>
                }
                {summary(reading)}
                {questions::period(&session, reading)}
                {questions::placement(&session, reading)}
                <PrivacyChoice />
                <div class="buttons last">
                    <button class="primary" disabled={found.is_none()} onclick={on_open.reform(|_| ())}>{"Open"}</button>
                    <span class="help">{"Undo brings back what is open now."}</span>
                </div>
            }
        </>
    }
}

/// With `is_trace_only` the open work stays as it is, and gets the trace that it asked for.
fn open(store: &Store, session: &Session, is_trace_only: bool) {
    let Some(found) = &session.report.found else { return };
    if let Some((source, bytes)) = found.scenario.trace.as_ref().zip(session.trace.as_ref()) {
        let weeks = serde_json::to_string(&found.weeks).unwrap_or_default();
        let (keeping, store) = (keep_trace(&trace_key(source), bytes, &weeks), store.dispatcher());
        yew::platform::spawn_local(async move {
            if wasm_bindgen_futures::JsFuture::from(keeping).await.is_err() {
                store.dispatch(Action::Notify(Some(TRACE_NOT_KEPT.into())));
            }
        });
    }
    if !is_trace_only {
        let (scenario, agenda) = (found.scenario.clone(), found.agenda.clone());
        let mut work = Work::from(Document { agenda, ..Document::new(scenario) });
        if let Some(start) = questions::chosen_week(session, found) {
            work.show_days(start, 7);
        }
        store.dispatch(Action::Open(work));
    }
    if let Some(warning) = found.notes.assumed.first().filter(|_| found.is_document) {
        store.dispatch(Action::Notify(Some(sentence(warning))));
    }
    store.dispatch(Action::Show(None));
}

fn receiver() -> Html {
    let onchange = |event: Event| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        inbox::add_text(&area.value());
        area.set_value("");
    };
    html! {
        <div class="receiver">
            <p>
                <b>{"Drop files here. "}</b>
                {"A saved scenario, slurm.conf, the output of scontrol, sacctmgr, sshare or sacct, SWF, or a table of jobs: any of them, in any order. Nothing leaves this browser."}
            </p>
            <div class="buttons">
                <label class="picker"><input type="file" multiple=true data-inbox="" />{"Choose files"}</label>
                <textarea rows="1" data-inbox="" aria-label="Paste text or a link" placeholder="or paste text or a link" {onchange} />
            </div>
        </div>
    }
}

fn command_list() -> Html {
    let command = |(what, command): (&'static str, &str)| {
        html! { <section class="command"><h3>{what}</h3>{copyable("Copy", command)}</section> }
    };
    commands::ALL.into_iter().map(command).collect()
}

fn file_list(store: &Store, session: &Handle) -> Html {
    let row = |file: &inbox::GivenFile| {
        let (name, gone) = (file.name(), file.name());
        let onclick = change(session, move |session, _| session.remove(&gone));
        html! {
            <li><span>{&name}</span><button aria-label={format!("Remove {name}")} {onclick}>{"Remove"}</button></li>
        }
    };
    let work = store.work.clone();
    let on_toggle = change(session, move |session, is_over: bool| {
        session.order.lay_over(is_over.then_some(&work));
        session.order.placement.clear();
        session.read_again();
    });
    html! {
        <>
            <ul class="rows">{for session.files.iter().map(row)}</ul>
            {checkbox("Lay these over the open scenario", session.order.base.is_some(), on_toggle)}
            if let Some(progress) = session.progress {
                <div class="buttons">
                    <progress aria-label="Reading" value={progress.to_string()} />
                    <button class="plain" onclick={change(session, |session, _| session.cancel())}>{"Cancel"}</button>
                </div>
            }
        </>
    }
}

fn refusal(error: &Error) -> Html {
    let text = error.to_string();
    // The page asks with a form what the command line asks with an option.
    let text = match error.need {
        Some(Need::Columns(_)) => text.split(". The columns are").next().unwrap_or_default(),
        _ => &text,
    };
    html! { <p class="warning" role="alert">{text}</p> }
}

fn summary(found: &Found) -> Html {
    let section = |(heading, notes): (&'static str, Vec<String>)| {
        html! {
            <section class="notes" hidden={notes.is_empty()}>
                <h3>{heading}</h3>
                <ul>{for notes.iter().map(|note| html! { <li>{note}</li> })}</ul>
            </section>
        }
    };
    html! {
        <>
            if !found.missing_includes.is_empty() {
                <p class="warning" role="alert">
                    {format!("Add the included files, or their settings will be missing: {}", found.missing_includes.join(", "))}
                </p>
            }
            {for found.notes.sections().into_iter().map(section)}
        </>
    }
}
