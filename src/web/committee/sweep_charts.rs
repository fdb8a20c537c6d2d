//! A sweep as a curve or a heat map for each figure. Every point is a button that adopts it.

use std::fmt::Write;
use std::rc::Rc;

use yew::prelude::*;

use super::parts::{adopt, effect_exports, tone, unit_of};
use crate::analysis::Effect;
use crate::analysis::words::number;
use crate::charts::Swept;
use crate::scenario::Scenario;
use crate::service::{Figure, Setting, Sweep, SweepRow};
use crate::web::state::Store;

/// One figure at one point of the sweep.
struct Point<'a> {
    row: &'a SweepRow,
    effect: &'a Effect,
}

pub fn charts(store: &Store, sweep: &Sweep, rows: &[SweepRow]) -> Html {
    let Some(first) = sweep.points.first() else { return Html::default() };
    let labels: Vec<_> = first.iter().map(|(key, _)| label(&sweep.baseline, key)).collect();
    let metric = sweep.figures[0].metric.label(unit_of(&sweep.baseline));
    let chart = |figure: &Figure| {
        let point = |index: usize| {
            let row: &SweepRow = rows.get(index)?;
            let effect = row.effects.iter().find(|effect| effect.account == figure.account)?;
            Some(Point { row, effect })
        };
        let points: Vec<_> = (0..sweep.points.len()).map(point).collect();
        let whose = figure.account.as_deref().unwrap_or("Whole cluster");
        let named = |it: &Point| (row_text(&sweep.baseline, it.row), it.effect.clone());
        let rows: Rc<[_]> = points.iter().flatten().map(named).collect();
        html! {
            <section aria-label={whose.to_owned()}>
                <h3>{whose}{effect_exports(store, whose, rows, Some(swept(sweep, &points)))}</h3>
                {if first.len() == 1 { curve(store, sweep, &points) } else { heat_map(store, sweep, &points) }}
            </section>
        }
    };
    let reading = match &labels[..] {
        [down, across] => format!(
            "{metric} by {down} (down) and {across} (across). Colour and a star mark a clear change"
        ),
        _ => format!(
            "{metric} by {}. The band is the likely range, and a solid dot is a clear change",
            labels[0]
        ),
    };
    html! {
        <>
            <p class="help">
                {format!("{reading} from the settings that the sweep began with, over {}. Click a point to adopt it.", sweep.draws.describe(sweep.baseline.days))}
                {rows.iter().any(|row| row.impossible_jobs > 0.0).then_some(" At a point marked ! some jobs can never start.")}
            </p>
            <div class={classes!("multiples", (first.len() > 1).then_some("wide"))}>{for sweep.figures.iter().map(chart)}</div>
        </>
    }
}

fn swept(sweep: &Sweep, points: &[Option<Point>]) -> Swept {
    let axis = |(axis, (key, _)): (usize, &Setting)| {
        let mut values = Vec::new();
        for value in sweep.points.iter().map(|point| &point[axis].1) {
            values.extend((!values.contains(value)).then(|| value.clone()));
        }
        (label(&sweep.baseline, key), values)
    };
    let point = |it: &Point| (it.effect.clone(), it.row.impossible_jobs > 0.0);
    Swept {
        axes: sweep.points[0].iter().enumerate().map(axis).collect(),
        points: points.iter().map(|it| it.as_ref().map(point)).collect(),
    }
}

fn label(scenario: &Scenario, key: &str) -> String {
    scenario.parameter(key).map_or(key.into(), |parameter| parameter.label)
}

/// Such as "Half-life 2 days, GPU ceiling 48".
pub fn settings_text(scenario: &Scenario, settings: &[Setting]) -> String {
    let text = |(key, value): &Setting| format!("{} {value}", label(scenario, key));
    settings.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// The same with its warning, for a download.
pub fn row_text(scenario: &Scenario, row: &SweepRow) -> String {
    let warning = if row.impossible_jobs > 0.0 { "Some jobs can never start: " } else { "" };
    warning.to_owned() + &settings_text(scenario, &row.settings)
}

/// A value short enough for an axis.
fn tick(value: &str) -> String {
    let (digits, unit) = value.split_once(' ').unwrap_or((value, ""));
    let unit = unit.get(..1).unwrap_or_default();
    match digits.parse::<f64>() {
        Ok(large @ 10_000.0..) => format!("{:.0}k{unit}", large / 1000.0),
        Ok(middling @ 10.0..) => number(middling) + unit,
        Ok(small) => format!("{}{unit}", (small * 100.0).round() / 100.0),
        Err(_) => value.into(),
    }
}

fn button(store: &Store, Point { row, effect }: &Point, style: String, text: String) -> Html {
    let impossible = (row.impossible_jobs > 0.0).then_some(" Some jobs can never start.");
    let title = format!(
        "Adopt {}: {}, a change of {}.{}",
        settings_text(&store.work.scenario, &row.settings),
        effect.metric.format(effect.after),
        effect.interval_text(),
        impossible.unwrap_or_default(),
    );
    let onclick = adopt(store, &row.settings);
    html! {
        <button class={tone(effect)} aria-label={title.clone()} {title} {style} {onclick}>
            {text}{for impossible.map(|_| html!(<b>{"!"}</b>))}
        </button>
    }
}

fn curve(store: &Store, sweep: &Sweep, points: &[Option<Point>]) -> Html {
    let x = |index: usize| 100.0 * (index as f64 + 0.5) / points.len() as f64;
    let known = || points.iter().enumerate().filter_map(|(at, it)| Some((x(at), it.as_ref()?)));
    let top = known().map(|(_, it)| it.effect.before + it.effect.high.max(0.0));
    let top = top.reduce(f64::max).filter(|top| *top > 0.0).unwrap_or(1.0);
    let y = |value: f64| 100.0 - 100.0 * value.max(0.0) / top;
    let [mut line, mut upper, mut lower] = [const { String::new() }; 3];
    for (x, Point { effect, .. }) in known() {
        let _ = write!(line, "{x:.1},{:.1} ", y(effect.after));
        let _ = write!(upper, "{x:.1},{:.1} ", y(effect.before + effect.high));
        lower.insert_str(0, &format!("{x:.1},{:.1} ", y(effect.before + effect.low)));
    }
    let dot = |(x, point): (f64, &Point)| {
        button(
            store,
            point,
            format!("left:{x:.1}%;top:{:.1}%", y(point.effect.after)),
            String::new(),
        )
    };
    let mut ticks: Vec<_> = sweep.points.iter().map(|it| tick(&it[0].1)).collect();
    if sweep.figures.len() > 1 && ticks.len() > 5 && ticks.iter().any(|it| it.len() > 3) {
        ticks.iter_mut().skip(1).step_by(2).for_each(String::clear);
    }
    let first = known().next().map(|(_, point)| point.effect);
    html! {
        <>
            <div class="curve">
                <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
                    <polygon points={upper + &lower} />
                    {for first.map(|it| html!(<path d={format!("M0 {:.1}H100", y(it.before))} />))}
                    <polyline points={line} />
                </svg>
                <span>{first.map(|it| format!("Scale: 0 to {}", it.metric.format(top)))}</span>
                {for known().map(dot)}
            </div>
            <div class="ticks">{for ticks.into_iter().map(|it| html!(<span>{it}</span>))}</div>
        </>
    }
}

fn heat_map(store: &Store, sweep: &Sweep, points: &[Option<Point>]) -> Html {
    let across = sweep.points.iter().take_while(|it| it[0] == sweep.points[0][0]).count();
    let largest = points.iter().flatten().map(|it| it.effect.change.abs()).fold(1e-9, f64::max);
    let cell = |point: &Option<Point>| {
        let button = point.as_ref().map(|point| {
            let Effect { metric, after, change, clear, .. } = point.effect;
            let style = format!("--strength:{:.0}%", 10.0 + 35.0 * change.abs() / largest);
            button(store, point, style, metric.format(*after) + if *clear { "*" } else { "" })
        });
        html!(<td>{button}</td>)
    };
    let line = |(settings, points): (&[Vec<Setting>], &[Option<Point>])| html!(<tr><th scope="row">{tick(&settings[0][0].1)}</th>{for points.iter().map(cell)}</tr>);
    let heading = |point: &Vec<Setting>| html!(<th scope="col">{tick(&point[1].1)}</th>);
    html! {
        <table class="heat">
            <thead><tr><td />{for sweep.points[..across].iter().map(heading)}</tr></thead>
            <tbody>{for sweep.points.chunks(across).zip(points.chunks(across)).map(line)}</tbody>
        </table>
    }
}
