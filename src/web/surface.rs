//! A box with time running across it: the cross-hair, the playhead, and zooming by hand or key.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::watch::{Move, Watcher, use_watch};
use crate::charts::Frame;
use crate::scenario::Time;

/// An arrow key moves the cross-hair by an hour of a week.
const KEY_STEPS: Time = 168;
/// A shorter movement, in pixels, is a click.
const SHORTEST_DRAG: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub time: Time,
    /// In pixels from the top.
    pub y: f64,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub node: NodeRef,
    pub frame: Frame,
    pub label: String,
    /// A click, a tap or Enter.
    pub on_pick: Callback<Point>,
    #[prop_or_default]
    pub on_hover: Callback<Option<Point>>,
    /// Comes before the surface's own keys, and prevents the default of those that it takes.
    #[prop_or_default]
    pub on_key: Callback<KeyboardEvent>,
    /// Goes beside the cross-hair.
    #[prop_or_default]
    pub tip: Html,
    pub children: Html,
}

#[component]
pub fn Surface(props: &Props) -> Html {
    let watch = use_watch();
    let pressed = use_state_eq(|| None::<Time>);
    let ((left, right), span) = (props.frame.sides(), watch.span());
    let per_pixel = (span.end - span.start) as f64 / (right - left);
    let point_of = {
        let node = props.node.clone();
        Callback::from(move |event: MouseEvent| {
            let area = node.cast::<Element>().map(|it| it.get_bounding_client_rect());
            let (x, y) = area.map_or((0.0, 0.0), |area| (area.left(), area.top()));
            let along = (f64::from(event.client_x()) - x - left).clamp(0.0, right - left);
            Point {
                time: span.start + (along * per_pixel) as Time,
                y: f64::from(event.client_y()) - y,
            }
        })
    };
    use_wheel(&props.node, &watch, &point_of);
    let onpointer = {
        let (mover, pressed) = (watch.dispatcher(), pressed.clone());
        let (on_pick, on_hover) = (props.on_pick.clone(), props.on_hover.clone());
        Callback::from(move |event: PointerEvent| {
            let point = point_of.emit(MouseEvent::clone(&event));
            let is_touch = event.pointer_type() == "touch";
            let mut hover = Some(point);
            match (event.type_().as_str(), *pressed) {
                ("pointerdown", _) if event.button() == 0 => {
                    let _ = event
                        .target_unchecked_into::<Element>()
                        .set_pointer_capture(event.pointer_id());
                    pressed.set(Some(point.time));
                }
                ("pointerup", Some(from)) => {
                    pressed.set(None);
                    if ((from - point.time).abs() as f64) < SHORTEST_DRAG * per_pixel {
                        on_pick.emit(point);
                    } else if !is_touch {
                        mover
                            .dispatch(Move::Zoom(Some(from.min(point.time)..from.max(point.time))));
                    }
                }
                ("pointercancel", _) => pressed.set(None),
                ("pointerleave", _) if !is_touch => hover = None,
                _ => {}
            }
            on_hover.emit(hover);
            mover.dispatch(Move::Hover(hover.map(|point| point.time)));
        })
    };
    let x = |time: Time| left + (time - span.start) as f64 / per_pixel;
    let (blurred, doubled) = (watch.dispatcher(), watch.dispatcher());
    html! {
        <div
            class="plot"
            ref={props.node.clone()}
            tabindex="0"
            role="group"
            aria-label={format!("{} Plus and minus zoom, and 0 shows the whole period.", props.label)}
            onpointermove={&onpointer}
            onpointerdown={&onpointer}
            onpointerup={&onpointer}
            onpointercancel={&onpointer}
            onpointerleave={&onpointer}
            ondblclick={move |_| doubled.dispatch(Move::Zoom(None))}
            onblur={move |_| blurred.dispatch(Move::Hover(None))}
            onkeydown={on_key(watch.clone(), props.on_key.clone(), props.on_pick.clone())}
        >
            {props.children.clone()}
            if let Some((from, to)) = pressed.zip(watch.hover) {
                <div class="brush" style={format!("left:{:.1}px;width:{:.1}px", x(from.min(to)), (x(to) - x(from)).abs())} />
            }
            if watch.has_playhead && span.contains(&watch.playhead) {
                <div class="playhead" style={format!("translate:{:.1}px", x(watch.playhead))} />
            }
            if let Some(time) = watch.hover.filter(|time| (span.start..=span.end).contains(time)) {
                <div class="cross-hair" style={format!("left:{:.1}px", x(time))}>{props.tip.clone()}</div>
            }
        </div>
    }
}

fn on_key(
    watch: Watcher,
    first: Callback<KeyboardEvent>,
    on_pick: Callback<Point>,
) -> impl Fn(KeyboardEvent) {
    move |event| {
        first.emit(event.clone());
        if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let (span, cursor) = (watch.span(), watch.cursor());
        let step = (span.end - span.start) / KEY_STEPS * if event.shift_key() { 24 } else { 1 };
        let hover = |time: Time| Move::Hover(Some(time.clamp(span.start, span.end)));
        let about = cursor.unwrap_or((span.start + span.end) / 2);
        let action = match event.key().as_str() {
            "ArrowLeft" => hover(cursor.map_or(span.end, |time| time - step)),
            "ArrowRight" => hover(cursor.map_or(span.start, |time| time + step)),
            "Home" => hover(span.start),
            "End" => hover(span.end),
            "Escape" => Move::Hover(None),
            "+" | "=" => Move::Scale(0.5, about),
            "-" => Move::Scale(2.0, about),
            "0" => Move::Zoom(None),
            "[" => Move::Pan(-0.25),
            "]" => Move::Pan(0.25),
            "Enter" => return on_pick.emit(Point { time: about, y: 0.0 }),
            _ => return,
        };
        event.prevent_default();
        watch.dispatch(action);
    }
}

/// A pinch, or the wheel with Ctrl, zooms, and a sideways wheel pans. The plain wheel scrolls.
#[hook]
fn use_wheel(node: &NodeRef, watch: &Watcher, point_of: &Callback<MouseEvent, Point>) {
    let latest = use_mut_ref(|| None);
    latest.replace(Some((point_of.clone(), watch.zoom.is_some())));
    let mover = watch.dispatcher();
    use_effect_with(node.clone(), move |node| {
        let on_wheel = move |event: &Event| {
            let event: &WheelEvent = event.unchecked_ref();
            let Some((point_of, is_zoomed)) = latest.borrow().clone() else { return };
            mover.dispatch(if event.ctrl_key() {
                let factor = libm::exp(event.delta_y().clamp(-40.0, 40.0) / 150.0);
                Move::Scale(factor, point_of.emit(MouseEvent::clone(event)).time)
            } else if is_zoomed && event.delta_x().abs() > event.delta_y().abs() {
                Move::Pan(event.delta_x() / 700.0)
            } else {
                return;
            });
            event.prevent_default();
        };
        let options = EventListenerOptions::enable_prevent_default();
        let listener =
            (node.get()).map(|it| EventListener::new_with_options(&it, "wheel", options, on_wheel));
        move || drop(listener)
    });
}

/// The size of an element, which must be drawn whenever its component is.
#[hook]
pub fn use_size(node: &NodeRef) -> (u32, u32) {
    let size = use_state_eq(|| (0, 0));
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("an effect runs after its element is drawn");
        let measured = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            setter.set((measured.client_width() as u32, measured.client_height() as u32));
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref());
        let observer = observer.inspect(|observer| observer.observe(&element));
        move || {
            observer.iter().for_each(ResizeObserver::disconnect);
            drop(on_resize);
        }
    });
    *size
}
