//! Beside the machine and the timeline: the jobs at the playhead, or the story of what was chosen.

use yew::prelude::*;

use super::asking::{Same, Told, use_answer};
use super::parts::{job_button, key, price_bar};
use super::story::Explained;
use crate::analysis::explain::{IdleNode, ListedJob, Moment, TERM_NAMES};
use crate::analysis::words::number;
use crate::charts::Ink;
use crate::charts::explain::{Palette, TERM_COLOURS};
use crate::service::{Explanation, Question};
use crate::web::watch::{Listing, Move, Mover, Subject, use_watch};
use crate::web::widgets::switch;

const LISTINGS: [Listing; 3] = [Listing::Waiting, Listing::Running, Listing::Idle];

/// About as many as the box shows. Rows out of sight would take a fifth of the view's time to open.
fn first_rows() -> u32 {
    let height = web_sys::window().and_then(|it| it.inner_height().ok()?.as_f64());
    if height.is_some_and(|height| height > 950.0) { 25 } else { 11 }
}

#[derive(PartialEq, Properties)]
pub struct SideProps {
    pub timeline: Option<Same<Told>>,
    pub palette: Same<Palette>,
}

#[component]
pub fn Side(SideProps { timeline, palette }: &SideProps) -> Html {
    let (watch, most) = (use_watch(), use_state_eq(first_rows));
    let question = match watch.subject {
        None => Some(Question::Moment(watch.moment, *most)),
        Some(Subject::Job(job)) => Some(Question::Story(job)),
        Some(Subject::Spot(lane, time)) => {
            timeline.as_deref().and_then(Told::timeline).and_then(|it| {
                Some(match it.at(lane, time) {
                    Ok(block) => Question::Story(block.job),
                    Err(span) => Question::Idle(it.node_of(lane)?.node, span),
                })
            })
        }
    };
    let (told, busy) = use_answer("side", question);
    let on_more = use_callback(most, |_, most| most.set(**most * 4));
    let (timeline, palette, mover) = (timeline.clone(), palette.clone(), watch.dispatcher());
    html! {
        <div class="side" aria-busy={if watch.is_playing { "false" } else { busy }}>
            if let Some(told) = told {
                if matches!(told.answer, Ok(Explanation::Moment(_))) {
                    <Lists {told} {timeline} {palette} {mover} listing={watch.listing} {on_more} />
                } else {
                    <Explained {told} {timeline} {palette} {mover} />
                }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ListsProps {
    told: Same<Told>,
    timeline: Option<Same<Told>>,
    palette: Same<Palette>,
    mover: Mover,
    listing: Listing,
    on_more: Callback<MouseEvent>,
}

#[component]
fn Lists(props: &ListsProps) -> Html {
    let Ok(Explanation::Moment(moment)) = &props.told.answer else { return Html::default() };
    let idle = moment.idle.iter().map(|node| node.amount).sum();
    let counts =
        [("waiting", moment.waiting_count), ("running", moment.running_count), ("idle", idle)];
    let titles = counts.map(|(name, count)| format!("{} {name}", number(count.into())));
    let mover = props.mover.clone();
    let on_press = Callback::from(move |index: usize| mover.dispatch(Move::List(LISTINGS[index])));
    let jobs = match props.listing {
        Listing::Waiting => &moment.waiting[..],
        Listing::Running => &moment.running,
        Listing::Idle => &[],
    };
    let prices = || jobs.iter().filter_map(|job| job.price.as_ref());
    let used = (0..TERM_NAMES.len()).filter(|&term| prices().any(|it| it.terms[term] > 0.0));
    let keys = used.map(|it| (Ink::Plain(TERM_COLOURS[it]).swatch(false), TERM_NAMES[it].into()));
    let highest =
        prices().map(|it| it.terms.iter().map(|term| term.max(0.0)).sum()).fold(1.0, f64::max);
    let count = counts[props.listing as usize].1;
    html! {
        <>
            <div class="heading">
                {switch("segments", "List", &titles.each_ref().map(String::as_str), Some(props.listing as usize), on_press)}
                {key(keys.collect())}
            </div>
            <div class="scroller">
                if count == 0 {
                    <p class="empty">{format!("Nothing is {} at this moment.", counts[props.listing as usize].0)}</p>
                } else if props.listing == Listing::Idle {
                    {props.idle(moment)}
                } else {
                    <table class="queue" aria-label="Jobs at the playhead" style={format!("--digits:{}ch", number(highest).len())}>
                        {headings(&["Job", "Size", "Limit", "Priority", "Reason"])}
                        <tbody>{for jobs.iter().map(|job| props.job(job, highest))}</tbody>
                    </table>
                    if jobs.len() < count as usize {
                        <button class="link" onclick={&props.on_more}>{"Show more"}</button>
                    }
                }
            </div>
        </>
    }
}

fn headings(names: &[&'static str]) -> Html {
    html! { <thead><tr>{for names.iter().map(|name| html! { <th scope="col">{*name}</th> })}</tr></thead> }
}

impl ListsProps {
    fn job(&self, job: &ListedJob, highest: f64) -> Html {
        html! {
            <tr>
                <th scope="row">{job_button(&job.label, &self.palette, &self.mover)}</th>
                <td>{&job.label.size}</td>
                <td>{&job.label.time_limit}</td>
                <td>
                    if let Some(price) = &job.price {
                        <div class="price">{price_bar(price, highest)}<span>{number(price.priority.into())}</span></div>
                    }
                </td>
                <td title={format!("{}. {}", job.reason, job.detail)}>{&job.reason}</td>
            </tr>
        }
    }

    fn idle(&self, moment: &Moment) -> Html {
        let Some(timeline) = self.timeline.as_deref().and_then(Told::timeline) else {
            return Html::default();
        };
        let row = |idle: &IdleNode| {
            let node = timeline.nodes.iter().find(|node| node.node == idle.node)?;
            let (told, mover, time) = (self.timeline.clone()?, self.mover.clone(), moment.time);
            let lanes = node.lanes.clone();
            let onclick = move |_| {
                let is_idle =
                    |lane: &u32| told.timeline().is_some_and(|it| it.at(*lane, time).is_err());
                let lane = lanes.clone().find(is_idle);
                mover.dispatch(Move::Choose(lane.map(|lane| Subject::Spot(lane, time))));
            };
            Some(html! {
                <tr>
                    <th scope="row"><button class="job" {onclick}><b>{&node.name}</b></button></th>
                    <td>{format!("{} of {}", idle.amount, node.lanes.len())}</td>
                    <td>{&idle.cause}</td>
                </tr>
            })
        };
        html! {
            <table aria-label="Idle at the playhead">
                {headings(&["Node", "Idle", "Cause"])}
                <tbody>{for moment.idle.iter().filter_map(row)}</tbody>
            </table>
        }
    }
}
