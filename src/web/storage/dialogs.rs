//! The dialogs that save the work as a file, and that list what this browser keeps.

use yew::prelude::*;

use super::{KeptWork, all_work, forget_all, forget_work};
use crate::formats::scenario_file;
use crate::web::output::download;
use crate::web::privacy::PrivacyChoice;
use crate::web::state::{Action, use_store};
use crate::web::widgets::sentence;

#[component]
pub fn Save() -> Html {
    let store = use_store();
    let has_trace = store.work.scenario.trace.is_some();
    let onclick = move |_| {
        let document = store.work.document().with_pseudonyms(store.hide);
        match scenario_file::write(&document) {
            Ok(text) => download("scenario.toml", "application/toml", text.as_bytes()),
            Err(error) => store.dispatch(Action::Notify(Some(sentence(&error.to_string())))),
        }
        store.dispatch(Action::Show(None));
    };
    html! {
        <>
            <p>
                {"A readable TOML file with the scenario, its baseline and your proposals. This page and the fairshare command open it."}
                if has_trace {
                    {" It holds no jobs: whoever opens it is asked for the same trace file."}
                }
            </p>
            <PrivacyChoice />
            <div class="buttons"><button class="primary" {onclick}>{"Save scenario.toml"}</button></div>
        </>
    }
}

#[component]
pub fn Kept() -> Html {
    let (store, refresh) = (use_store(), use_force_update());
    let row = |kept: KeptWork| {
        let (store, refresh) = (store.dispatcher(), refresh.clone());
        let (key, link, date) = (kept.key(), kept.link(), kept.date());
        let name = Some(kept.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| "Your cluster".into());
        let open = move |_| {
            store.dispatch(Action::OpenKept(link.clone()));
            store.dispatch(Action::Show(None));
        };
        let forget = move |_| {
            forget_work(&key);
            refresh.force_update();
        };
        html! {
            <li>
                <span>{&name}<small>{&date}</small></span>
                <button class="plain" aria-label={format!("Open {name}, {date}")} onclick={open}>{"Open"}</button>
                <button aria-label={format!("Forget {name}, {date}")} onclick={forget}>{"Forget"}</button>
            </li>
        }
    };
    let rows: Vec<Html> = all_work().into_iter().map(row).collect();
    let onclick = move |_| {
        let refresh = refresh.clone();
        yew::platform::spawn_local(async move {
            let _ = forget_all().await;
            refresh.force_update();
        });
    };
    html! {
        <>
            <p>{"Each tab keeps its work here, with real names and any traces. None of it leaves this browser."}</p>
            if rows.is_empty() {
                <p class="help">{"No work is kept."}</p>
            } else {
                <ul class="rows">{for rows}</ul>
            }
            <div class="buttons"><button class="plain" {onclick}>{"Forget all work and traces"}</button></div>
        </>
    }
}
