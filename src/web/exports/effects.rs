//! The table button for a chart of changes.

use std::rc::Rc;

use yew::prelude::*;

use super::Exports;
use crate::analysis::{Effect, Unit};
use crate::charts::{Frame, intervals, intervals_sheet};
use crate::scenario::Tres;
use crate::web::state::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub subject: String,
    /// Each with its name.
    pub rows: Rc<[(String, Effect)]>,
}

#[component]
pub fn EffectExports(Props { subject, rows }: &Props) -> Html {
    let counts_gpus = use_store().work.scenario.main_tres() == Tres::Gpu;
    let Some((_, first)) = rows.first() else { return Html::default() };
    let metric = first.metric.label(if counts_gpus { Unit::Gpu } else { Unit::Cpu });
    let (drawn, listed) = (rows.clone(), rows.clone());
    html! {
        <Exports
            title={format!("{metric}, change: {subject}")}
            drawing={move |frame: Frame| intervals(&drawn, frame.width.into())}
            sheet={move |()| intervals_sheet(&listed)}
        />
    }
}
