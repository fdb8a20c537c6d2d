//! One chart, drawn at the size of its box, with the cross-hair and the values under it.

use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::words::number;
use crate::charts::{Chart, Form, Frame, Series, plot};
use crate::scenario::Time;
use crate::web::exports::Exports;
use crate::web::surface::{Point, Surface, use_size};
use crate::web::svg::use_svg;
use crate::web::terms::term;
use crate::web::watch::{Move, use_watch};
use crate::web::widgets::swatch;

const MOST_TIP_ROWS: usize = 12;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub note: String,
    /// Over the whole period; the figure applies the zoom.
    pub chart: Rc<Chart>,
    /// For series that the legend table does not list.
    pub has_key: bool,
    pub is_chosen: bool,
    pub is_axis_held: bool,
    #[prop_or_default]
    pub on_pick: Callback<Time>,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Figure(props: &Props) -> Html {
    let (watch, node) = (use_watch(), use_node_ref());
    let (width, height) = use_size(&node);
    let frame = Frame::new(width, height);
    let top = use_mut_ref(|| props.chart.top);
    if !props.is_axis_held {
        top.replace(props.chart.top);
    }
    let chart =
        use_memo((props.chart.clone(), watch.zoom.clone(), *top.borrow()), |(chart, zoom, top)| {
            Chart { top: *top, ..chart.within(zoom.as_ref().unwrap_or(&chart.span)) }
        });
    let svg = use_memo((chart.clone(), frame), |(chart, frame)| {
        AttrValue::from(if frame.width > 0 { plot(chart, *frame) } else { String::new() })
    });
    let picture = use_node_ref();
    use_svg(&picture, AttrValue::clone(&svg));

    let span = &chart.span;
    let along = |time: Time| (time - span.start) as f64 / (span.end - span.start) as f64;
    let caption = watch.cursor().map_or(props.note.clone(), |time| {
        let moment = watch.clock.label(time.min(watch.horizon - 1), watch.horizon);
        let stacked = chart.series.iter().filter(|series| series.form == Form::Stacked);
        match stacked.filter_map(|it| it.value_at(along(time))).reduce(|sum, value| sum + value) {
            Some(total) => format!("{moment} · {}: about {}", props.note, number(total.into())),
            None => format!("{moment} · {}", props.note),
        }
    });
    let (drawn, whole, shown) = (chart.clone(), props.chart.clone(), span.clone());
    let drawing = move |frame| drawn.drawing(frame);
    let sheet = move |()| whole.sheet_of_means(&shown);
    let key = |series: &Series| html! { <li>{swatch(series.ink)}{&series.name}</li> };
    let mover = watch.dispatcher();
    html! {
        <figure aria-label={props.title} class={classes!(props.is_chosen.then_some("chosen"))}>
            <figcaption>
                <h2>{term(props.title)}</h2>
                <p>{caption}</p>
                if watch.zoom.is_some() && props.is_chosen {
                    <button class="link" onclick={move |_| mover.dispatch(Move::Zoom(None))}>{"Whole period"}</button>
                }
                {props.children.clone()}
                <Exports title={format!("{}. {}", props.title, props.note)} {drawing} {sheet} />
            </figcaption>
            <ul class="key" hidden={!props.has_key}>
                {for chart.series.iter().filter(|_| props.has_key).map(key)}
            </ul>
            <Surface
                {node}
                {frame}
                label={format!("{}. Arrow keys move the cross-hair.", props.note)}
                on_pick={props.on_pick.reform(|point: Point| point.time)}
                tip={watch.hover.and_then(|time| tip(&chart, along(time))).unwrap_or_default()}
            >
                <div class="drawing" ref={picture} aria-hidden="true" />
            </Surface>
        </figure>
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
