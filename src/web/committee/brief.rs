//! The brief on the settings on show: a preview, and the file.

use yew::prelude::*;

use super::findings::{Question, other_demand, use_findings};
use super::parts::{refusal, status};
use crate::service::{Brief, Study};
use crate::web::output::download;
use crate::web::privacy::PrivacyChoice;
use crate::web::state::use_store;

#[component]
pub fn BriefDialog() -> Html {
    match use_store().study() {
        Some(study) => html!(<Draft {study} />),
        None => {
            html!(<p>{"A brief is about a change. Move a slider or open a proposal first."}</p>)
        }
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    study: Study,
}

#[component]
fn Draft(props: &Props) -> Html {
    let store = use_store();
    let study = props.study.with_pseudonyms(store.hide);
    let mut questions = vec![Question::EachAlone];
    questions.extend(store.sight.inquiry.has_other_demand.then_some(Question::OtherDemand));
    let (findings, runs) = use_findings("brief", &study, &questions, Some(study.example()));
    let address = web_sys::window().and_then(|it| it.location().href().ok()).unwrap_or_default();
    let written = findings.map(|findings| {
        let has_pseudonyms = study != props.study;
        let example = &runs.found.example;
        Brief { study: &study, has_pseudonyms, findings: &findings, example, address: &address }
            .html()
    });
    let result = |html: String| {
        let srcdoc = html.clone();
        let onclick = move |_| download("brief.html", "text/html", html.as_bytes());
        html! {
            <>
                <div class="buttons">
                    <button class="primary" {onclick}>{"Save the brief"}</button>
                    <span class="help">{"It sets the open settings against the baseline. Each other proposal has its own: open that one first."}</span>
                </div>
                <iframe class="brief" title="The brief" sandbox="" {srcdoc} />
            </>
        }
    };
    html! {
        <>
            <PrivacyChoice />
            {other_demand(&store)}
            {match written {
                None => html!(<div>{status(&runs)}</div>),
                Some(Err(cause)) => refusal(&cause.0),
                Some(Ok(html)) => result(html),
            }}
        </>
    }
}
