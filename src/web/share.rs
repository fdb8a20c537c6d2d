//! The Share dialog: a link, the snippets that embed a figure, and a copy of the page.

use yew::prelude::*;

use super::fields::{checkbox, select};
use super::output::{copyable, download};
use super::privacy::PrivacyChoice;
use super::state::{State, use_store};
use super::storage::{KeptTrace, trace_key};
use super::trace::use_replay;
use super::widgets::switch;
use super::{address, host};
use crate::charts::curves::{Score, Stack};
use crate::charts::escape;
use crate::formats::{Trace, link};
use crate::scenario::Parameter;
use crate::service::Picture;

const TABS: [&str; 3] = ["Link", "Embed", "Offline copy"];
const FIRST_CONTROLS: [&str; 3] = ["PriorityWeightFairshare", "PriorityDecayHalfLife", ""];
/// A large tree has thousands of parameters. The snippet takes any key, typed.
const MOST_OPTIONS: usize = 400;

#[component]
pub fn Share() -> Html {
    let tab = use_state(|| 0);
    let setter = tab.setter();
    html! {
        <>
            {switch("tabs", "Way to share", &TABS, Some(*tab), (move |it| setter.set(it)).into())}
            {match *tab {
                0 => html! { <Link /> },
                1 => html! { <Snippets /> },
                _ => html! { <OfflineCopy /> },
            }}
            <PrivacyChoice />
        </>
    }
}

#[component]
fn Link() -> Html {
    let store = use_store();
    let hidden = use_state(|| store.sight.hidden.clone());
    let mut shared = State::clone(&store);
    shared.sight.hidden.clone_from(&hidden);
    let fragment = match address::write(&shared) {
        Ok(fragment) => fragment,
        Err(cause) => return html! { <p role="alert">{cause}</p> },
    };
    let mut parameters = store.work.scenario.parameters();
    parameters.dedup_by(|one, other| one.setting_key() == other.setting_key());
    let choice = |parameter: &Parameter| {
        let (key, hidden) = (parameter.setting_key().to_owned(), hidden.clone());
        let is_hidden = hidden.contains(&key);
        let label = if parameter.subject.is_some() { key.clone() } else { parameter.label.clone() };
        let toggle = move |_| {
            let others = hidden.iter().filter(|other| **other != key).cloned();
            hidden.set(others.chain((!is_hidden).then(|| key.clone())).collect());
        };
        checkbox(&label, is_hidden, toggle.into())
    };
    let site = host::site_address();
    html! {
        <>
            <p>
                {"The link holds the whole scenario, and nothing is sent to a server."}
                if site.is_none() {
                    {" This page is a file, so the link is what follows the address of any copy of the explorer."}
                }
                if store.work.scenario.trace.is_some() {
                    {" The imported jobs are not in it: an offline copy can hold them."}
                }
            </p>
            {copyable("Copy the link", &format!("{}#{fragment}", site.unwrap_or_default()))}
            <details>
                <summary>{"Hide controls"}</summary>
                <fieldset class="choice columns" aria-label="Controls that the link hides">
                    {for parameters.iter().map(choice)}
                </fieldset>
            </details>
        </>
    }
}

#[component]
fn Snippets() -> Html {
    let store = use_store();
    // The chart, and then the controls.
    let chosen = use_state(|| {
        let chart = match (store.sight.stack, store.sight.score) {
            (Stack::GpuType, _) => "gpu-types",
            (Stack::Idle, _) => "idle",
            (Stack::Account, Score::LevelFs) => "level-fs",
            (Stack::Account, Score::Factor) => "utilization",
        };
        [chart].into_iter().chain(FIRST_CONTROLS).map(String::from).collect::<Vec<_>>()
    });
    if store.work.scenario.trace.is_some() {
        return html! { <p>{"A figure cannot hold imported jobs. Save an offline copy instead."}</p> };
    }
    let mut document = store.work.document().with_pseudonyms(store.hide);
    document.agenda = Default::default();
    let link = match link::write(&document) {
        Ok(link) => link,
        Err(error) => return html! { <p role="alert">{error.to_string()}</p> },
    };
    let charts = Picture::all().map(|(name, picture)| (name.to_owned(), picture.name().to_owned()));
    let mut controls = vec![(String::new(), "None".to_owned())];
    let parameters = document.scenario.parameters().into_iter().take(MOST_OPTIONS);
    controls.extend(parameters.map(|parameter| (parameter.key, parameter.label)));
    let choice = |(index, label): (usize, &str)| {
        let options = if index == 0 { &charts[..] } else { &controls };
        let (values, texts): (Vec<_>, Vec<_>) = options.iter().cloned().unzip();
        let position = values.iter().position(|value| *value == chosen[index]).unwrap_or(0);
        let chosen = chosen.clone();
        let on_choose = move |position: usize| {
            let mut all = Vec::clone(&chosen);
            all[index].clone_from(&values[position]);
            chosen.set(all);
        };
        select(label, texts, position, on_choose.into())
    };
    // A choice of names may have renamed the account of a chosen control.
    let is_offered = |key: &&String| controls[1..].iter().any(|(known, _)| known == *key);
    let keys: Vec<_> = chosen[1..].iter().filter(is_offered).map(String::as_str).collect();
    let [element, frame] = snippets(&link, &chosen[0], &keys.join(","));
    let labels = ["Chart", "First control", "Second control", "Third control"];
    html! {
        <>
            <div class="selects">{for labels.into_iter().enumerate().map(choice)}</div>
            <section><h3>{"An element that sizes itself"}</h3>{copyable("Copy the element", &element)}</section>
            <section><h3>{"A plain frame"}</h3>{copyable("Copy the frame", &frame)}</section>
        </>
    }
}

fn snippets(link: &str, chart: &str, controls: &str) -> [String; 2] {
    let site = host::site_address().unwrap_or_else(|| "fairshare/".into());
    let fields = form_urlencoded::Serializer::new(format!("figure&{link}"))
        .append_pair("chart", chart)
        .append_pair("controls", controls)
        .finish();
    let [site, link, controls, fields] = [&site, link, controls, &fields].map(escape);
    [
        format!(
            "<script src=\"{site}fairshare-explorer.js\"></script>\n<fairshare-explorer chart=\"{chart}\" controls=\"{controls}\"\n  link=\"{link}\">\n</fairshare-explorer>"
        ),
        format!(
            "<iframe title=\"Fairshare Explorer\" width=\"100%\" height=\"560\" loading=\"lazy\" style=\"border: 0\"\n  src=\"{site}index.html#{fields}\"></iframe>"
        ),
    ]
}

#[component]
fn OfflineCopy() -> Html {
    let (store, replay) = (use_store(), use_replay());
    let (has_jobs, fault) = (use_state(|| false), use_state(|| None::<String>));
    let (kept, setter) = (replay.kept().filter(|_| *has_jobs).cloned(), fault.setter());
    let onclick = move |_| {
        let (store, kept, setter) = (store.clone(), kept.clone(), setter.clone());
        yew::platform::spawn_local(async move { setter.set(save_copy(&store, kept).await.err()) });
    };
    let is_checked = *has_jobs;
    html! {
        <>
            <p>{"One HTML file with the whole explorer, the baseline and the proposals. It opens from disk with no network, and gives the same numbers."}</p>
            if replay.kept().is_some() {
                <div class="choice">
                    {checkbox(
                        "Include all the imported jobs, with names as below. Without them, the reader needs the trace file.",
                        is_checked,
                        (move |_| has_jobs.set(!is_checked)).into(),
                    )}
                </div>
            }
            <div class="buttons"><button class="primary" {onclick}>{"Save the copy"}</button></div>
            {for fault.iter().map(|fault| html! { <p role="alert">{fault}</p> })}
        </>
    }
}

async fn save_copy(state: &State, kept: Option<KeptTrace>) -> Result<(), String> {
    let failed = |_| "The copy was not saved: the site's files or the jobs could not be read.";
    let fragment = address::write(state)?;
    let (mut key, mut weeks, mut bytes) = (String::new(), String::new(), Vec::new());
    let source = state.work.document().with_pseudonyms(state.hide).scenario.trace;
    if let Some((kept, source)) = kept.zip(source) {
        let buffer = kept.bytes().array_buffer().await.map_err(failed)?;
        let trace = Trace::from_bytes(&js_sys::Uint8Array::new(&buffer).to_vec());
        bytes = trace.map_err(|error| error.to_string())?.named_as(&source).to_bytes();
        (key, weeks) = (trace_key(&source), kept.weeks());
    }
    let html = host::make_copy(&fragment, &key, &weeks, bytes).await.map_err(failed)?;
    download(
        "fairshare-explorer.html",
        "text/html",
        html.as_string().unwrap_or_default().as_bytes(),
    );
    Ok(())
}
