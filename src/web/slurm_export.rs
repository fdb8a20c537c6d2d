//! The difference from the starting point, ready to paste into Slurm.

use yew::prelude::*;

use super::output::{copyable, download};
use super::state::use_store;
use super::widgets::sentence;
use crate::formats::export;

#[component]
pub fn Export() -> Html {
    let store = use_store();
    let export = match export(&store.work.baseline, &store.work.scenario) {
        Ok(export) => export,
        Err(error) => return html! { <p role="alert">{sentence(&error.to_string())}</p> },
    };
    let sections = [
        ("Run as a Slurm administrator", "Copy the commands", &export.commands),
        ("Edit slurm.conf, then run scontrol reconfigure", "Copy the lines", &export.conf),
        ("These delete usage for good", "Copy the removals", &export.removals),
    ];
    if sections.iter().all(|(.., lines)| lines.is_empty()) {
        return html! { <p>{"No Slurm setting differs from the baseline yet."}</p> };
    }
    let text = export.to_string();
    let onclick = move |_| download("slurm-changes.txt", "text/plain", text.as_bytes());
    html! {
        <>
            <p>{"What you changed from the baseline, which must be what the cluster runs now. It holds real names, because Slurm needs them."}</p>
            {for sections.iter().filter(|(.., lines)| !lines.is_empty()).map(|(heading, label, lines)| html! {
                <section><h3>{*heading}</h3>{copyable(label, &lines.join("\n"))}</section>
            })}
            <div class="buttons"><button class="primary" {onclick}>{"Save as a file"}</button></div>
        </>
    }
}
