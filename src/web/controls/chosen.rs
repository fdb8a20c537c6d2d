//! A few controls, named by their keys.

use std::rc::Rc;

use yew::prelude::*;

use super::control::Control;
use crate::web::state::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub keys: Vec<String>,
}

#[component]
pub fn Chosen(props: &Props) -> Html {
    let store = use_store();
    let control = |key: &String| {
        let refused = store.refused.as_ref().filter(|problem| problem.field == *key);
        Some(html! {
            <Control
                parameter={store.work.scenario.parameter(key).ok()?}
                baseline={store.work.baseline.parameter(key).ok().map(Rc::new)}
                mark={store.work.scenario.mark(key)}
                refusal={refused.map(|problem| problem.message.clone())}
                is_compact=false
                dispatcher={store.dispatcher()}
            />
        })
    };
    html! { <section class="controls" aria-label="Settings">{for props.keys.iter().filter_map(control)}</section> }
}
