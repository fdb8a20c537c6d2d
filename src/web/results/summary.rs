//! The sentence and the four figures.

use yew::prelude::*;

use crate::analysis::Headline;
use crate::web::outcome::use_outcome;
use crate::web::state::use_store;

#[component]
pub fn Summary() -> Html {
    let (store, shown) = (use_store(), use_outcome().week);
    let is_current = shown.as_ref().is_some_and(|week| week.is_of(&store.work.scenario));
    let week = shown.as_ref().map(|week| &week.value);
    let headline = |headline: &Headline| {
        html! {
            <div title={headline.help.clone()}>
                <dt>{&headline.label}</dt><dd>{&headline.text}</dd>
            </div>
        }
    };
    html! {
        <section class="summary" aria-label="Result" aria-busy={(!is_current).to_string()}>
            <p role="status">{week.map_or("Simulating…", |week| &week.sentence)}</p>
            <dl>{for week.iter().flat_map(|week| &week.headlines).map(headline)}</dl>
        </section>
    }
}
