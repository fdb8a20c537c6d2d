//! The machine and the queue at the playhead.

use yew::prelude::*;

use super::asking::{Same, Told, use_answer, use_palette};
use super::parts::Picture;
use super::queue::Side;
use super::transport::Transport;
use crate::charts::Frame;
use crate::charts::explain::{machine, machine_sheet};
use crate::service::Question;
use crate::web::exports::Exports;
use crate::web::watch::{Move, Subject, use_watch};

#[component]
pub fn Machine() -> Html {
    let (watch, palette) = (use_watch(), use_palette());
    let (told, busy) = use_answer("timeline", Some(Question::Timeline));
    let job = if let Some(Subject::Job(job)) = watch.subject { Some(job) } else { None };
    let shown = (told.clone(), palette.clone(), watch.moment, job);
    let draw = use_callback(shown.clone(), |frame: Frame, (told, palette, time, job)| {
        let timeline = told.as_deref().and_then(Told::timeline);
        timeline.map(|it| machine(it, palette, *time, *job, frame)).unwrap_or_default()
    });
    let sheet = use_callback(shown, |(), (told, palette, time, _)| {
        let timeline = told.as_deref().and_then(Told::timeline);
        timeline.map(|it| machine_sheet(it, palette, *time)).unwrap_or_default()
    });
    let mover = watch.dispatcher();
    let on_pick = use_callback((told.clone(), watch.moment), move |lane, (told, time)| {
        mover.dispatch(Move::Choose(Some(subject_at(told, lane, *time))));
    });
    let title = format!("The machine at {}", watch.clock.label(watch.moment, watch.horizon));
    html! {
        <div class="watch machine">
            <div class="main" aria-busy={busy}>
                <Transport>
                    <p>{"Click a job for its story, or an idle cell for its cause."}</p>
                    <Exports {title} drawing={&draw} {sheet} />
                </Transport>
                {told.as_deref().map(Told::refusal)}
                <Picture label="The machine" {draw} {on_pick} />
            </div>
            <Side timeline={told} {palette} />
        </div>
    }
}

pub(super) fn subject_at(told: &Option<Same<Told>>, lane: u32, time: i64) -> Subject {
    let block = told.as_deref().and_then(Told::timeline).and_then(|it| it.at(lane, time).ok());
    block.map_or(Subject::Spot(lane, time), |block| Subject::Job(block.job))
}
