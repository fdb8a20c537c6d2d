//! Links from the page's words to `www/lessons/glossary.md`.

use yew::prelude::*;

/// A word that a heading may hold, and the glossary's entry for it. The first that fits is taken.
const ENTRIES: [(&str, &str); 19] = [
    ("Gap from share", "gap-from-share"),
    ("Level FS", "level-fs"),
    ("Fairshare", "fairshare"),
    ("Utilization", "utilization"),
    ("Queue", "queue"),
    ("wait", "wait"),
    ("Weights", "weights"),
    ("Half-life", "half-life"),
    ("Ceilings", "ceilings"),
    ("Shares", "shares"),
    ("Priority", "priority"),
    ("Tiers", "tier"),
    ("Accounts", "account"),
    ("QOS", "qos"),
    ("Partitions", "partitions"),
    ("Billing", "billing"),
    ("Nodes", "nodes"),
    ("Scheduler", "backfill"),
    ("Demand", "demand"),
];

/// The heading, as a link if the glossary explains it.
pub fn term(heading: &str) -> Html {
    let Some((_, entry)) = ENTRIES.iter().find(|(word, _)| heading.contains(word)) else {
        return heading.into();
    };
    html! { <a class="term" href={format!("?lesson=glossary#{entry}")} target="_blank">{heading}</a> }
}
