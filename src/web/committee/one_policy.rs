//! A replay has one policy throughout, so it cannot explain charts that change policy on the way.

use yew::prelude::*;

use super::parts::revise;
use crate::web::outcome::use_outcome;
use crate::web::state::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub show: Html,
}

#[component]
pub fn OnePolicy(props: &Props) -> Html {
    let (store, curves) = (use_store(), use_outcome().curves);
    if !curves.is_some_and(|curves| curves.is_transition) {
        return props.show.clone();
    }
    html! {
        <div class="tools">
            <p>{"The charts change policy on a chosen day, and this view replays one policy only."}</p>
            <button class="plain" onclick={revise(&store, |work, _| work.from_day = None)}>{"Apply the change all along"}</button>
        </div>
    }
}
