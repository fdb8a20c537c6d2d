//! Every job of the period: GPUs down, time across.

use std::ops::Range;
use std::rc::Rc;

use wasm_bindgen::{Clamped, JsValue};
use web_sys::{Element, HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::asking::{Same, Told, use_answer, use_palette};
use super::machine::subject_at;
use super::parts::{key, when};
use super::queue::Side;
use super::transport::Transport;
use crate::analysis::explain::Timeline;
use crate::analysis::words::duration;
use crate::charts::Clock;
use crate::charts::Frame;
use crate::charts::explain::{
    Palette, Window, hatch_key, paint_lanes, timeline_axes, timeline_drawing, timeline_sheet,
};
use crate::scenario::Time;
use crate::service::Question;
use crate::web::exports::{Exports, context_of};
use crate::web::surface::{Point, Surface, use_size};
use crate::web::svg::use_svg;
use crate::web::watch::{Move, Subject, Watcher, use_watch};
use crate::web::widgets::switch;

const LARGE_LANE_HEIGHT: f64 = 8.0;

#[component]
pub fn Jobs() -> Html {
    let (watch, palette, is_large) = (use_watch(), use_palette(), use_state_eq(|| false));
    let (told, busy) = use_answer("timeline", Some(Question::Timeline));
    let shown = (told.clone(), palette.clone(), watch.span());
    let drawing = use_callback(shown.clone(), |frame: Frame, (told, palette, span)| {
        let Some(timeline) = told.as_deref().and_then(Told::timeline) else {
            return <_>::default();
        };
        let height = (timeline.lane_count() * 3).clamp(frame.height, 1200);
        timeline_drawing(
            timeline,
            palette,
            &Window::fitted(timeline, span.clone(), Frame { height, ..frame }),
        )
    });
    let sheet = use_callback(shown, |(), (told, palette, span)| {
        let timeline = told.as_deref().and_then(Told::timeline);
        timeline.map(|it| timeline_sheet(it, palette, span)).unwrap_or_default()
    });
    let setter = is_large.setter();
    let on_rows = Callback::from(move |index| setter.set(index == 1));
    html! {
        <div class="watch">
            <div class="main" aria-busy={busy}>
                <Transport>
                    {key(hatch_key())}
                    {switch("segments", "Rows", &["Fit", "Large"], Some(usize::from(*is_large)), on_rows)}
                    <Exports title="Job timeline" {drawing} {sheet} />
                </Transport>
                {told.as_deref().map(Told::refusal)}
                if let Some(told) = told.clone().filter(|told| told.timeline().is_some()) {
                    <Lanes {told} palette={palette.clone()} is_large={*is_large} />
                }
            </div>
            <Side timeline={told} {palette} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LanesProps {
    told: Same<Told>,
    palette: Same<Palette>,
    is_large: bool,
}

#[component]
fn Lanes(LanesProps { told, palette, is_large }: &LanesProps) -> Html {
    let (watch, node, scroller, canvas) =
        (use_watch(), use_node_ref(), use_node_ref(), use_node_ref());
    let (top, lane) = (use_state_eq(|| 0.0), use_state_eq(|| None::<u32>));
    let (width, height) = use_size(&scroller);
    let timeline = told.timeline().expect("it is given a timeline");
    let mut window = Window::fitted(timeline, watch.span(), Frame::new(width, height));
    if *is_large {
        (window.lane_height, window.top) = (window.lane_height.max(LARGE_LANE_HEIGHT), *top);
    }
    let (pixels, painted) = (use_mut_ref(Vec::new), canvas.clone());
    use_effect_with(
        (told.clone(), palette.clone(), window.clone()),
        move |(told, palette, window)| {
            let _ = paint(&painted, told, palette, window, &mut pixels.borrow_mut());
        },
    );
    let spot = lane.zip(watch.hover);
    let marked = [watch.subject, spot.map(|(lane, time)| Subject::Spot(lane, time))];
    let axes = use_memo((told.clone(), window.clone(), marked), |(_, window, marked)| {
        let marked: Vec<_> = marked.iter().flatten().flat_map(|it| areas(timeline, *it)).collect();
        AttrValue::from(timeline_axes(timeline, window, &marked).svg)
    });
    let drawing = use_node_ref();
    use_svg(&drawing, AttrValue::clone(&axes));

    let (lane_height, scrolled, last) =
        (window.lane_height, window.top, timeline.lane_count().max(1) - 1);
    let lane_at = move |point: Point| (((point.y + scrolled) / lane_height) as u32).min(last);
    let (setter, picked, mover) = (lane.setter(), Some(told.clone()), watch.dispatcher());
    let on_hover = move |point: Option<Point>| setter.set(point.map(lane_at));
    let on_pick = move |point: Point| {
        mover.dispatch(Move::Choose(Some(subject_at(&picked, lane_at(point), point.time))));
    };
    let keys = Rc::new(Keys {
        told: told.clone(),
        watch,
        lane,
        scroller: scroller.clone(),
        window: window.clone(),
    });
    let setter = top.setter();
    let onscroll = move |event: Event| {
        setter.set(event.target_unchecked_into::<Element>().scroll_top().into())
    };
    let words =
        spot.map(|(lane, time)| describe(timeline, palette, lane, time)).unwrap_or_default();
    let hidden_height = (f64::from(last + 1) * lane_height - window.height()).floor().max(0.0);
    let (left, right) = window.frame.sides();
    html! {
        <div class="lanes">
            <div class="scroller" ref={scroller} tabindex="-1" {onscroll}>
                <Surface
                    {node}
                    frame={window.frame}
                    label="Job timeline. Arrow keys move from job to job, and Enter explains."
                    {on_pick}
                    {on_hover}
                    on_key={move |event| keys.press(&event)}
                >
                    <div class="ground" style={format!("left:{left}px;width:{}px;height:{}px", right - left, window.height())} />
                    <canvas ref={canvas} style={format!("width:{width}px;height:{}px", window.height())} />
                    <div class="drawing" ref={drawing} aria-hidden="true" />
                </Surface>
                <div style={format!("height:{hidden_height}px")} />
            </div>
            <p class="readout" aria-live="polite">{words}</p>
        </div>
    }
}

fn paint(
    canvas: &NodeRef,
    told: &Told,
    palette: &Palette,
    window: &Window,
    pixels: &mut Vec<[u8; 4]>,
) -> Result<(), JsValue> {
    let (canvas, timeline) =
        canvas.cast::<HtmlCanvasElement>().zip(told.timeline()).ok_or(JsValue::NULL)?;
    let density = web_sys::window().map_or(1.0, |it| it.device_pixel_ratio());
    let [width, height] =
        [window.frame.width.into(), window.height()].map(|it| (it * density).round() as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    pixels.resize((width * height) as usize, [0; 4]);
    paint_lanes(timeline, palette, window, density, (pixels, width as usize));
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), width)?;
    context_of(&canvas)?.put_image_data(&image, 0.0, 0.0)
}

/// The lanes and times that a subject covers.
fn areas(timeline: &Timeline, subject: Subject) -> Vec<(Range<u32>, Range<Time>)> {
    let job = match subject {
        Subject::Job(job) => job,
        Subject::Spot(lane, time) => match timeline.at(lane, time) {
            Ok(block) => block.job,
            Err(span) => return vec![(lane..lane + 1, span)],
        },
    };
    let own = timeline.blocks.iter().filter(|block| block.job == job);
    own.map(|block| (block.lane..block.lane + block.lanes, block.start..block.end)).collect()
}

fn describe(timeline: &Timeline, palette: &Palette, lane: u32, time: Time) -> String {
    let node = timeline.node_of(lane).map_or("", |node| &node.name);
    let (what, span) = match timeline.at(lane, time) {
        Ok(block) => {
            let backfilled = if block.backfilled { ", backfilled" } else { "" };
            let preempted = if block.preempted { ", preempted" } else { "" };
            let (id, account) = (timeline.job_id(block), palette.name(block.account));
            (format!("Job {id}, {account}{backfilled}{preempted}"), block.start..block.end)
        }
        Err(span) => ("Idle".into(), span),
    };
    let length = duration((span.end - span.start) as f64);
    format!(
        "{what} · {node} · {length} from {}",
        when(Clock::at(timeline.epoch), span.start, timeline.horizon)
    )
}

/// Moves from block to block, and over the idle stretches between them.
struct Keys {
    told: Same<Told>,
    watch: Watcher,
    lane: UseStateHandle<Option<u32>>,
    scroller: NodeRef,
    window: Window,
}

impl Keys {
    fn press(&self, event: &KeyboardEvent) {
        let (Some(timeline), watch) = (self.told.timeline(), &self.watch) else { return };
        let (lane, time) = (self.lane.unwrap_or(0), watch.cursor().unwrap_or(watch.span().start));
        let (lanes, span) = match timeline.at(lane, time) {
            Ok(block) => (block.lane..block.lane + block.lanes, block.start..block.end),
            Err(span) => (lane..lane + 1, span),
        };
        let (lane, time) = match event.key().as_str() {
            "ArrowLeft" => (lane, (span.start - 1).max(0)),
            "ArrowRight" => (lane, span.end.min(timeline.horizon - 1)),
            "ArrowUp" => (lanes.start.saturating_sub(1), time),
            "ArrowDown" => (lanes.end.min(timeline.lane_count().max(1) - 1), time),
            "Enter" => {
                watch.dispatch(Move::Choose(Some(subject_at(
                    &Some(self.told.clone()),
                    lane,
                    time,
                ))));
                (lane, time)
            }
            _ => return,
        };
        event.prevent_default();
        self.lane.set(Some(lane));
        watch.dispatch(Move::Hover(Some(time)));
        let Window { span, lane_height, top, .. } = &self.window;
        if !span.contains(&time) {
            let half = (span.end - span.start) / 2;
            watch.dispatch(Move::Zoom(Some(time - half..time + half)));
        }
        let y = f64::from(lane) * lane_height;
        if let Some(scroller) = self.scroller.cast::<Element>() {
            scroller.set_scroll_top(top.max(y + lane_height - self.window.height()).min(y) as i32);
        }
    }
}
