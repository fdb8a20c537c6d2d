//! Small parts that these views share.

use web_sys::Element;
use yew::prelude::*;

use crate::analysis::explain::{JobLabel, Price, Spell, TERM_NAMES, totals};
use crate::analysis::words::{duration, number};
use crate::charts::explain::{Palette, TERM_COLOURS};
use crate::charts::{Clock, Drawing, Frame, Ink, Short};
use crate::scenario::Time;
use crate::web::surface::use_size;
use crate::web::svg::use_svg;
use crate::web::watch::{Move, Mover, Subject};
use crate::web::widgets::swatch;

const SPELL_COLOURS: [&str; 6] = ["#8fa3b5", "#dcb25c", "#c98a72", "#6672b8", "#6fb5ab", "#b583ae"];

#[derive(PartialEq, Properties)]
pub struct PictureProps {
    pub label: AttrValue,
    pub draw: Callback<Frame, Drawing>,
    /// With the `data-pick` of what was clicked.
    #[prop_or_default]
    pub on_pick: Callback<u32>,
}

/// A drawing at the size of its box.
#[component]
pub fn Picture(props: &PictureProps) -> Html {
    let node = use_node_ref();
    let (width, height) = use_size(&node);
    let svg =
        if width > 0 { props.draw.emit(Frame::new(width, height)).svg } else { String::new() };
    use_svg(&node, svg.into());
    let on_pick = props.on_pick.clone();
    // Not a click: playback may have replaced the element before the button comes up.
    let onpointerup = move |event: PointerEvent| {
        let pick = event.target_unchecked_into::<Element>().get_attribute("data-pick");
        pick.and_then(|it| it.parse().ok()).into_iter().for_each(|it| on_pick.emit(it));
    };
    html! {
        <div class="picture" ref={node} role="img" aria-label={&props.label} {onpointerup} />
    }
}

pub fn key(keys: Vec<(String, String)>) -> Html {
    let entry = |(swatch, name): (String, String)| {
        html! { <li><span class="swatch">{Html::from_html_unchecked(swatch.into())}</span>{name}</li> }
    };
    html! { <ul class="key">{for keys.into_iter().map(entry)}</ul> }
}

/// A moment that may lie outside the period.
pub fn when(clock: Clock, time: Time, horizon: Time) -> String {
    match time {
        ..0 => format!("{} before the period", duration(-time as f64)),
        _ => clock.label(time, horizon.max(time + 1)),
    }
}

pub fn job_button(label: &JobLabel, palette: &Palette, mover: &Mover) -> Html {
    let (mover, job) = (mover.clone(), label.job);
    let name = format!("Job {} of {}", label.id, label.user);
    html! {
        <button class="job" title={name} onclick={move |_| mover.dispatch(Move::Choose(Some(Subject::Job(job))))}>
            {swatch(palette.ink(label.account))}<b>{&label.id}</b>{" "}<span>{&label.user}</span>
        </button>
    }
}

/// A bar of lengths, each a part of `whole`.
fn bar(parts: &mut dyn Iterator<Item = (f64, &str)>, whole: f64, label: String) -> Html {
    let (mut stops, mut sum) = (String::new(), 0.0);
    for (length, colour) in parts.filter(|part| part.0 > 0.0) {
        sum += length;
        stops += &format!("{colour} 0 {}%,", Short(sum / whole * 100.0));
    }
    let style = format!("background-image:linear-gradient(90deg,{stops}#0000 0 100%)");
    html! { <span class="stack" role="img" aria-label={label.clone()} title={label} {style} /> }
}

pub fn price_bar(price: &Price, whole: f64) -> Html {
    let terms = TERM_NAMES.iter().zip(price.terms).filter(|(_, term)| *term != 0.0);
    let words: Vec<_> = terms.map(|(name, term)| format!("{name} {}", number(term))).collect();
    bar(&mut price.terms.into_iter().zip(TERM_COLOURS), whole, words.join(", "))
}

/// The spells in order as one bar, and then each cause with its time in all.
pub fn spells(spells: &[Spell], mover: &Mover) -> Html {
    let totals = totals(spells);
    let colour = |spell: &Spell| {
        let place = totals.iter().position(|(longest, _)| longest.name == spell.name);
        SPELL_COLOURS[place.unwrap_or(0) % SPELL_COLOURS.len()]
    };
    let whole = totals.iter().map(|(_, total)| *total as f64).sum();
    let mut parts = spells.iter().map(|spell| ((spell.end - spell.start) as f64, colour(spell)));
    let cause = |(longest, total): &(&Spell, Time)| {
        let (mover, job) = (mover.clone(), longest.job);
        html! {
            <li>
                {swatch(Ink::Plain(colour(longest)))}<b>{&longest.name}</b>
                <span>{duration(*total as f64)}</span>
                <p>
                    {&longest.detail}
                    if job.is_some() {
                        <button class="link" onclick={move |_| mover.dispatch(Move::Choose(job.map(Subject::Job)))}>{"Its story"}</button>
                    }
                </p>
            </li>
        }
    };
    html! {
        if !spells.is_empty() {
            {bar(&mut parts, whole, "The causes in order of time".into())}
            <ul class="causes">{for totals.iter().map(cause)}</ul>
        }
    }
}
