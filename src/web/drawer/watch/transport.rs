//! Play, pause, speed, the scrubber and the zoom.

use gloo_timers::callback::Interval;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::scenario::{DAY, HOUR, MINUTE, Time};
use crate::web::watch::{Move, use_watch};
use crate::web::widgets::icon;

const PLAY_ICON: &str = "M5 3l8 5-8 5z";
const PAUSE_ICON: &str = "M4.5 3h1.5v10H4.5zM10 3h1.5v10H10z";
const ZOOM_IN_ICON: &str = "M7 2.5a4.5 4.5 0 1 0 .01 0M10.5 10.5 14 14M5 7h4M7 5v4";
const ZOOM_OUT_ICON: &str = "M7 2.5a4.5 4.5 0 1 0 .01 0M10.5 10.5 14 14M5 7h4";
/// Simulated seconds in each real one.
const SPEEDS: [(Time, &str); 4] =
    [(10 * MINUTE, "10 min/s"), (HOUR, "1 h/s"), (4 * HOUR, "4 h/s"), (DAY, "1 day/s")];
const FRAME_MS: u32 = 16;
/// For those who ask for reduced motion, playback is a series of stills.
const STILL_MS: u32 = 1_000;

/// The playhead is on the charts for as long as this is on the page. Its children follow it.
#[component]
pub fn Transport(props: &html::ChildrenProps) -> Html {
    let (watch, speed) = (use_watch(), use_state_eq(|| 1));
    let mover = watch.dispatcher();
    use_effect_with((), move |()| {
        mover.dispatch(Move::ShowPlayhead(true));
        move || mover.dispatch(Move::ShowPlayhead(false))
    });
    let mover = watch.dispatcher();
    use_effect_with(watch.is_playing.then_some(SPEEDS[*speed].0), move |speed| {
        let interval = speed.map(|speed| {
            let query = web_sys::window().map(|it| it.match_media("(prefers-reduced-motion)"));
            let is_still = matches!(query, Some(Ok(Some(query))) if query.matches());
            let mut before = js_sys::Date::now();
            Interval::new(if is_still { STILL_MS } else { FRAME_MS }, move || {
                let now = js_sys::Date::now();
                let elapsed =
                    (now - std::mem::replace(&mut before, now)).clamp(0.0, STILL_MS.into());
                mover.dispatch(Move::Advance((elapsed * speed as f64 / 1000.0) as Time, is_still));
            })
        });
        move || drop(interval)
    });

    let (span, is_playing, playhead) = (watch.span(), watch.is_playing, watch.playhead);
    let about = playhead.clamp(span.start, span.end);
    let button = |label: &'static str,
                  outline,
                  is_enabled: bool,
                  action: fn(bool, Time) -> Move| {
        let mover = watch.dispatcher();
        let onclick = move |_| mover.dispatch(action(is_playing, about));
        html! { <button class="tool" aria-label={label} title={label} disabled={!is_enabled} {onclick}>{icon(outline)}</button> }
    };
    let (label, outline) = if is_playing { ("Pause", PAUSE_ICON) } else { ("Play", PLAY_ICON) };
    let mover = watch.dispatcher();
    let oninput = move |event: InputEvent| {
        let minutes = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        mover.dispatch(Move::Seek(minutes as Time * MINUTE));
    };
    let setter = speed.setter();
    let onchange = move |event: Event| {
        setter.set(event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    };
    let option =
        |index: usize| html! { <option selected={index == *speed}>{SPEEDS[index].1}</option> };
    let [min, max, value] =
        [span.start, span.end, playhead].map(|time| (time / MINUTE).to_string());
    let moment = watch.clock.label(playhead, watch.horizon);
    let along = (about - span.start) as f64 / (span.end - span.start) as f64;
    html! {
        <div class="transport" role="group" aria-label="Playback">
            <div class="scrubber">
                {button(label, outline, true, |is_playing, _| Move::Play(!is_playing))}
                <div class="track" style={format!("--value:{along:.4}")}>
                    <input type="range" aria-label="Playhead" aria-valuetext={moment.clone()} {min} {max} {value} {oninput} />
                </div>
            </div>
            <div class="tools">
                <time>{moment}</time>
                <select aria-label="Speed" {onchange}>{for (0..SPEEDS.len()).map(option)}</select>
                {button("Zoom out", ZOOM_OUT_ICON, watch.zoom.is_some(), |_, about| Move::Scale(2.0, about))}
                {button("Zoom in", ZOOM_IN_ICON, true, |_, about| Move::Scale(0.5, about))}
                {props.children.clone()}
            </div>
        </div>
    }
}
