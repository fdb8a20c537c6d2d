//! The story of one job, or of one idle stretch.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::asking::{Same, Told};
use super::parts::{Picture, job_button, spells, when};
use crate::analysis::explain::{Passer, Passing, Spell, Story, TERM_NAMES};
use crate::analysis::words::{count, duration, number};
use crate::charts::Ink;
use crate::charts::explain::{Palette, TERM_COLOURS, priority_chart};
use crate::scenario::HOUR;
use crate::service::{Explanation, Question};
use crate::web::exports::{Exports, chart_exports};
use crate::web::watch::{Move, Mover};
use crate::web::widgets::swatch;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub told: Same<Told>,
    pub timeline: Option<Same<Told>>,
    pub palette: Same<Palette>,
    pub mover: Mover,
}

#[component]
pub fn Explained(props: &Props) -> Html {
    let back = use_node_ref();
    let button = back.clone();
    use_effect_with(props.told.question.clone(), move |_| {
        // The button that opened this is gone, and with it the keyboard's place.
        let page = web_sys::window().and_then(|window| window.document());
        if page.and_then(|it| it.active_element()).is_none_or(|it| it.tag_name() == "BODY") {
            let _ = button.cast::<HtmlElement>().map(|button| button.focus());
        }
    });
    let (title, body) = match (&props.told.answer, &props.told.question) {
        (Ok(Explanation::Story(story)), _) => {
            let ink = props.palette.ink(story.label.account);
            (html! { <>{swatch(ink)}{format!("Job {}", story.label.id)}</> }, props.story(story))
        }
        (Ok(Explanation::Idle(spells)), Question::Idle(node, _)) => {
            let nodes =
                props.timeline.iter().filter_map(|it| it.timeline()).flat_map(|it| &it.nodes);
            let name = nodes.into_iter().find(|it| it.node == *node).map_or("", |it| &it.name);
            (format!("Idle on {name}").into(), props.idle(spells))
        }
        _ => (Html::default(), props.told.refusal()),
    };
    let mover = props.mover.clone();
    html! {
        <>
            <div class="heading">
                <h2>{title}</h2>
                <button class="link" ref={back} onclick={move |_| mover.dispatch(Move::Choose(None))}>{"‹ Back to the queue"}</button>
            </div>
            <section class="scroller story" key={format!("{:?}", props.told.question)} aria-label="Story" tabindex="0">{body}</section>
        </>
    }
}

impl Props {
    fn when(&self, time: i64) -> String {
        when(self.told.clock(), time, self.told.horizon())
    }

    fn idle(&self, all: &[Spell]) -> Html {
        let (start, end) =
            (all.first().map_or(0, |it| it.start), all.last().map_or(0, |it| it.end));
        let length = duration((end - start) as f64);
        html! {
            <>
                <p class="lead">{format!("Idle for {length}, from {} to {}.", self.when(start), self.when(end))}</p>
                {spells(all, &self.mover)}
            </>
        }
    }

    fn story(&self, story: &Story) -> Html {
        let label = &story.label;
        let who = format!(
            "{} in {} asked for {}, with a time limit of {}.",
            label.user,
            self.palette.name(label.account),
            label.size,
            label.time_limit
        );
        let since = self.when(story.eligible);
        let waited = match story.wait() {
            0 if story.runs.is_empty() => "It never became eligible to start.".into(),
            0 => format!("It started at once, {since}."),
            wait if story.runs.len() > 1 => format!(
                "It was eligible from {since}, was requeued, and waited {} in all.",
                duration(wait as f64)
            ),
            wait => format!("It waited {}, from {since}.", duration(wait as f64)),
        };
        let run = |run: &Spell| {
            let length = duration((run.end - run.start) as f64);
            html! { <li><b>{&run.name}</b><span>{length}</span><p>{format!("From {}. {}", self.when(run.start), run.detail)}</p></li> }
        };
        let billed = story.billed / HOUR as f64;
        let billed = if billed < 10.0 { format!("{billed:.2}") } else { number(billed) };
        html! {
            <>
                <p class="lead">{who}<br /><b>{waited}</b>{" "}{&story.fate}</p>
                {spells(&story.spells, &self.mover)}
                {self.priority(story)}
                {self.passers(story)}
                if !story.runs.is_empty() {
                    <h3>{format!("Billed {billed} billing-hours")}</h3>
                    <ul class="causes">{for story.runs.iter().map(run)}</ul>
                }
            </>
        }
    }

    fn priority(&self, story: &Story) -> Option<Html> {
        let (first, last) = (story.prices.first()?, story.prices.last()?);
        let shown = if first == last { vec![first] } else { vec![first, last] };
        let row = |term: usize| {
            html! {
                <tr>
                    <th scope="row">{swatch(Ink::Plain(TERM_COLOURS[term]))}{TERM_NAMES[term]}</th>
                    {for shown.iter().map(|it| html! { <td>{number(it.terms[term])}</td> })}
                </tr>
            }
        };
        let used =
            (0..TERM_NAMES.len()).filter(|&term| shown.iter().any(|it| it.terms[term] != 0.0));
        let chart = priority_chart(story)
            .map(|chart| chart_exports(chart.on(self.told.clock()).into(), self.told.horizon()));
        Some(html! {
            <>
                <h3>
                    {"Its priority"}
                    if let Some((drawing, sheet)) = chart.clone() {
                        <Exports title={format!("Priority of job {}", story.label.id)} {drawing} {sheet} />
                    }
                </h3>
                if let Some((draw, _)) = chart {
                    <Picture label="Its priority as it waited" {draw} />
                }
                <table aria-label="Terms of its priority">
                    <thead><tr>
                        <th scope="col">{"Term"}</th>
                        {for shown.iter().map(|it| html! { <th scope="col">{self.when(it.time)}</th> })}
                    </tr></thead>
                    <tbody>
                        {for used.map(row)}
                        <tr class="total">
                            <th scope="row">{"Priority"}</th>
                            {for shown.iter().map(|it| html! { <td>{number(it.priority.into())}</td> })}
                        </tr>
                    </tbody>
                </table>
            </>
        })
    }

    fn passers(&self, story: &Story) -> Option<Html> {
        let passed: u32 = story.passed.iter().sum();
        let passer = |passer: &Passer| {
            html! {
                <li>
                    {job_button(&passer.label, &self.palette, &self.mover)}
                    <span>{self.when(passer.time)}</span>
                    <p>{format!("{}, limit {}. {}", passer.label.size, passer.label.time_limit, passer.why)}</p>
                </li>
            }
        };
        let way = |((passing, words), within): ((Passing, &str), u32)| {
            let listed: Vec<_> = story.passers.iter().filter(|it| it.passing == passing).collect();
            html! {
                <details>
                    <summary>{format!("{} {words}", number(within.into()))}</summary>
                    <ul class="causes">{for listed.iter().copied().map(passer)}</ul>
                    if listed.len() < within as usize {
                        <p class="help">{format!("The first {} are listed.", listed.len())}</p>
                    }
                </details>
            }
        };
        let ways = Passing::ALL.into_iter().zip(story.passed).filter(|(_, within)| *within > 0);
        let title = if passed > 0 { count(passed, "job") } else { "No job".into() };
        (story.wait() > 0).then(|| html! { <><h3>{title}{" passed it"}</h3>{for ways.map(way)}</> })
    }
}
