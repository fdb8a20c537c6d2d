//! One period without and with the change, side by side.

use std::mem::take;

use super::Brief;
use crate::charts::{Chart, Frame, Ink, escape, plot};
use crate::service::Picture;

pub(super) fn charts(brief: &Brief) -> String {
    let sides: Vec<_> = brief.example.iter().filter_map(|each| each.curves.as_ref()).collect();
    let [before, after] = sides[..] else { return String::new() };
    // A member keeps its colour where the proposal adds or removes another.
    let mut names: Vec<&str> = Vec::new();
    for account in sides.iter().flat_map(|curves| &curves.accounts) {
        if !names.contains(&account.name.as_str()) {
            names.push(&account.name);
        }
    }
    let unit = brief.findings.comparison.unit.name();
    let titles = [
        (Picture::Utilization, format!("{unit}s in use")),
        (Picture::Fairshare, "Fairshare score (higher goes first)".into()),
    ];
    let mut figures = String::new();
    for (picture, title) in titles {
        let charts = [before, after].map(|curves| picture.chart(curves));
        let top = charts[0].top.max(charts[1].top);
        for (mut chart, side) in charts.into_iter().zip(["before", "after"]) {
            for series in &mut chart.series {
                let place = names.iter().position(|name| *name == series.name);
                series.ink = place.map_or(series.ink, Ink::Member);
            }
            // On so small a chart, the labels would hide a third of the week.
            let rules: Vec<_> = chart.rules.iter_mut().map(|rule| take(&mut rule.label)).collect();
            let key = match rules.join(", ").to_lowercase() {
                labels if labels.is_empty() => labels,
                labels => format!("<br><small>Dotted: {}</small>", escape(&labels)),
            };
            let svg = plot(&Chart { top, ..chart }, Frame::new(360, 150));
            figures +=
                &format!("<figure><figcaption>{title}, {side}{key}</figcaption>{svg}</figure>");
        }
    }
    let key = |(place, name): (usize, &&str)| {
        format!("<span>{}{}</span>", Ink::Member(place).swatch(false), escape(name))
    };
    format!(
        "<section><h2>One of the runs, as an example</h2><p class=\"legend\">{}</p>\
         <div class=\"charts\">{figures}</div></section>",
        names.iter().enumerate().map(key).collect::<String>(),
    )
}
