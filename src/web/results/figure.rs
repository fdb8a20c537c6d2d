//! One chart, drawn at the size of its box, with the cross-hair and the values under it.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::analysis::words::number;
use crate::charts::{Chart, Form, Frame, Series, moment_label, plot};
use crate::web::widgets::swatch;

const MOST_TIP_ROWS: usize = 12;
/// An arrow key moves the cross-hair by an hour of a week.
const KEY_STEP: f64 = 1.0 / 168.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub note: String,
    pub chart: Rc<Chart>,
    /// For series that the legend table does not list.
    pub has_key: bool,
    pub is_chosen: bool,
    pub is_axis_held: bool,
    pub cursor: UseStateHandle<Option<f64>>,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Figure(props: &Props) -> Html {
    let Props { chart, cursor, .. } = props;
    let node = use_node_ref();
    let (width, height) = use_size(&node);
    let frame = Frame::new(width, height);
    let top = use_mut_ref(|| chart.top);
    if !props.is_axis_held {
        top.replace(chart.top);
    }
    let svg = use_memo((chart.clone(), frame, *top.borrow()), |(chart, frame, top)| {
        let draw = || plot(&Chart { top: *top, ..Chart::clone(chart) }, *frame);
        (frame.width > 0).then(|| Html::from_html_unchecked(draw().into()))
    });

    let (left, right) = frame.sides();
    let on_point = {
        let (node, cursor) = (node.clone(), cursor.setter());
        Callback::from(move |event: PointerEvent| {
            let edge =
                node.cast::<Element>().map_or(0.0, |it| it.get_bounding_client_rect().left());
            let along = (f64::from(event.client_x()) - edge - left) / (right - left);
            cursor.set(Some(along.clamp(0.0, 1.0)));
        })
    };
    let setter = cursor.setter();
    let clear = Callback::from(move |is_wanted: bool| {
        if is_wanted {
            setter.set(None);
        }
    });
    let key = |series: &Series| html! { <li>{swatch(series.ink)}{&series.name}</li> };
    html! {
        <figure aria-label={props.title} class={classes!(props.is_chosen.then_some("chosen"))}>
            <figcaption>
                <h2>{props.title}</h2>
                <p>{cursor.map_or(props.note.clone(), |along| readout(props, along))}</p>
                {props.children.clone()}
            </figcaption>
            <ul class="key" hidden={!props.has_key}>
                {for chart.series.iter().filter(|_| props.has_key).map(key)}
            </ul>
            <div
                class="plot"
                ref={node}
                tabindex="0"
                role="group"
                aria-label={format!("{}. Arrow keys move the cross-hair.", props.note)}
                onpointermove={on_point.clone()}
                onpointerdown={on_point}
                onpointerleave={clear.reform(|it: PointerEvent| it.pointer_type() != "touch")}
                onblur={clear.reform(|_| true)}
                onkeydown={on_key(cursor.clone())}
            >
                <div class="drawing" aria-hidden="true">{Option::clone(&svg)}</div>
                if let Some(along) = **cursor {
                    <div class="cross-hair" style={format!("left:{:.1}px", left + along * (right - left))}>
                        {tip(chart, along)}
                    </div>
                }
            </div>
        </figure>
    }
}

fn on_key(cursor: UseStateHandle<Option<f64>>) -> impl Fn(KeyboardEvent) {
    move |event| {
        let step = if event.shift_key() { 24.0 * KEY_STEP } else { KEY_STEP };
        let along = match event.key().as_str() {
            "ArrowLeft" => Some(cursor.map_or(1.0, |along| along - step)),
            "ArrowRight" => Some(cursor.map_or(0.0, |along| along + step)),
            "Home" => Some(0.0),
            "End" => Some(1.0),
            "Escape" => None,
            _ => return,
        };
        event.prevent_default();
        cursor.set(along.map(|along| along.clamp(0.0, 1.0)));
    }
}

/// The moment under the cross-hair, and the height of the stack there.
fn readout(props: &Props, along: f64) -> String {
    let Chart { span, series, .. } = &*props.chart;
    let offset = (along * (span.end - span.start) as f64).round() as i64;
    let moment = moment_label((span.start + offset).min(span.end - 1), span.end);
    let stacked = series.iter().filter(|series| series.form == Form::Stacked);
    match stacked.filter_map(|series| series.value_at(along)).reduce(|sum, value| sum + value) {
        Some(total) => format!("{moment} · {}: {}", props.note, number(total.into())),
        None => moment,
    }
}

/// The highest values under the cross-hair.
fn tip(chart: &Chart, along: f64) -> Option<Html> {
    let shown = chart.series.iter().filter(|series| !series.faded);
    let mut rows: Vec<_> = shown.filter_map(|it| Some((it, it.value_at(along)?))).collect();
    rows.sort_by(|one, other| other.1.total_cmp(&one.1));
    let row = |(series, value): &(&Series, f32)| {
        let text = match series.form {
            Form::Stacked => number(f64::from(*value)),
            _ if *value >= 1000.0 => "over 1,000".into(),
            _ => format!("{value:.2}"),
        };
        html! { <li>{swatch(series.ink)}<span>{&series.name}</span><b>{text}</b></li> }
    };
    let class = classes!("tip", (along > 0.5).then_some("before"));
    let list = html! { <ul {class}>{for rows.iter().take(MOST_TIP_ROWS).map(row)}</ul> };
    (chart.series.len() > 1).then_some(list)
}

#[hook]
fn use_size(node: &NodeRef) -> (u32, u32) {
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
