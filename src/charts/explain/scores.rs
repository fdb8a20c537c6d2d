//! The account tree, a job's priority as it waited, and a score's recovery.

use super::{Palette, strings};
use crate::analysis::explain::{Ranking, Recovery, Standing, Story, TERM_NAMES};
use crate::charts::sketch::{MUTED, Sketch};
use crate::charts::{Chart, Drawing, Form, Frame, Ink, Series, Sheet};
use crate::scenario::{Algorithm, Time};

/// In the order of [`TERM_NAMES`], and duller than any account.
pub const TERM_COLOURS: [&str; TERM_NAMES.len()] = [
    "#6672b8", "#dcb25c", "#6fb5ab", "#b583ae", "#c98a72", "#93a671", "#8fa3b5", "#b86a7d",
    "#a9a08c",
];
const PRIORITY_POINTS: Time = 200;
const LEFT_MARGIN: f64 = 35.0;
const FOOT_HEIGHT: f64 = 34.0;

/// Each term, stacked, from the job's first priority to its last. `None` if there is only one.
pub fn priority_chart(story: &Story) -> Option<Chart> {
    let prices = &story.prices;
    let span = prices.first()?.time..prices.last()?.time.max(story.spells.last()?.end);
    let at = |point: Time| {
        let time = span.start + (span.end - span.start) * point / PRIORITY_POINTS;
        &prices[prices.partition_point(|price| price.time <= time).max(1) - 1]
    };
    let used = (0..TERM_NAMES.len()).filter(|&term| prices.iter().any(|it| it.terms[term] > 0.0));
    let series = used.map(|term| {
        let values = (0..=PRIORITY_POINTS).map(|point| at(point).terms[term] as f32).collect();
        Series::new(TERM_NAMES[term], Ink::Plain(TERM_COLOURS[term]), Form::Stacked, values)
    });
    (prices.len() > 2 && !span.is_empty())
        .then(|| Chart::fitted(span.clone(), series.collect(), vec![]))
}

/// Its days count from the moment of stopping.
pub fn recovery_chart(recovery: &Recovery, ink: Ink) -> Chart {
    let series = vec![
        Series::new("Going on as before", Ink::Neutral, Form::Baseline, recovery.going_on.clone()),
        Series::new("Submitting nothing more", ink, Form::Line, recovery.stopping.clone()),
    ];
    Chart { span: 0..recovery.end - recovery.start, top: 1.0, series, ..Chart::default() }
}

/// Accounts in rows by depth, each as wide as its users, over a bar for each user's factor. A
/// user's bar has the index of its standing as `data-pick`.
pub fn tree(
    ranking: &Ranking,
    palette: &Palette,
    compared: [usize; 2],
    outlined: &[usize],
    frame: Frame,
) -> Drawing {
    let standings = &ranking.standings;
    let mut users_below: Vec<f64> = standings.iter().map(|it| it.is_user.into()).collect();
    for (index, standing) in standings.iter().enumerate().skip(1).rev() {
        users_below[standing.parent as usize] += users_below[index];
    }
    let (width, bottom) = (f64::from(frame.width), f64::from(frame.height) - FOOT_HEIGHT);
    let slot = (width - LEFT_MARGIN - 2.0) / users_below[0].max(1.0);
    let levels = standings.iter().map(|it| it.depth).max().unwrap_or(0).max(1);
    let row = (bottom * 0.55 / f64::from(levels)).min(38.0);
    let room = (bottom - row * f64::from(levels) - 10.0).max(1.0);
    let (mut sketch, mut outlines, mut x) = (Sketch::default(), Vec::new(), LEFT_MARGIN);
    for (factor, label) in [(0.0, "0"), (0.5, "0.5"), (1.0, "1.0")] {
        let y = bottom - factor * room;
        sketch.rectangle([LEFT_MARGIN, y, width, 1.0], "currentColor", r#"opacity=".11""#, "");
        sketch.text(
            [LEFT_MARGIN - 6.0, y + 4.0],
            30.0,
            label,
            &format!(r#"{MUTED} text-anchor="end""#),
        );
    }
    for (index, standing) in standings.iter().enumerate().filter(|it| users_below[it.0] > 0.0) {
        let across = users_below[index] * slot - (slot * 0.2).min(2.0);
        let (colour, score) = (palette.ink(standing.account).colour(), score(ranking, standing));
        let title = format!("{}: {score}", standing.name);
        let area = if standing.is_user {
            let opacity = if compared.contains(&index) { 1.0 } else { 0.5 };
            let area = [x, bottom - standing.factor * room, across, standing.factor * room];
            sketch.rectangle(area, colour, &format!(r#"opacity="{opacity}""#), "");
            let pick = format!(r#"data-pick="{index}""#);
            sketch.rectangle([x, bottom - room, slot, room], "transparent", &pick, &title);
            if let Some(place) = compared.iter().position(|it| *it == index) {
                let anchor = if x > width - 90.0 { "end" } else { "start" };
                let at = [
                    if anchor == "end" { x + across } else { x },
                    bottom + 14.0 * (place + 1) as f64,
                ];
                sketch.text(
                    at,
                    160.0,
                    &standing.name,
                    &format!(r#"font-weight="600" text-anchor="{anchor}""#),
                );
            }
            x += slot;
            area
        } else {
            let y = 1.0 + f64::from(standing.depth) * row;
            sketch.rectangle([x, y, across, row - 2.0], colour, r#"rx="3" opacity=".3""#, &title);
            let name_y = y + if row >= 32.0 { 15.0 } else { row / 2.0 + 3.0 };
            sketch.text([x + 4.0, name_y], across - 2.0, &standing.name, r#"font-weight="600""#);
            if row >= 32.0 && index > 0 {
                let number = score.rsplit(' ').next().unwrap_or_default();
                sketch.text([x + 4.0, y + 29.0], across - 2.0, number, MUTED);
            }
            [x, y, across, row - 2.0]
        };
        outlines.extend(outlined.contains(&index).then_some(area));
    }
    outlines.into_iter().for_each(|area| sketch.outline(area));
    Drawing { keys: palette.keys(), ..sketch.finish(width, frame.height.into()) }
}

fn score(ranking: &Ranking, standing: &Standing) -> String {
    if ranking.algorithm == Algorithm::FairTree && !standing.is_user {
        return format!("level FS {}", standing.level_fs_text());
    }
    format!("factor {:.3}", standing.factor)
}

/// In the order of the picture.
pub fn ranking_sheet(ranking: &Ranking) -> Sheet {
    let is_fair_tree = ranking.algorithm == Algorithm::FairTree;
    let row = |it: &Standing| {
        let [shares, usage, factor] =
            [it.norm_shares, it.effective_usage, it.factor].map(|value| format!("{value:.6}"));
        strings([
            &it.name,
            if it.is_user { "user" } else { "account" },
            &ranking.standings[it.parent as usize].name,
            &shares,
            &usage,
            &if is_fair_tree { it.level_fs_text() } else { String::new() },
            if is_fair_tree && !it.is_user { "" } else { &factor },
        ])
    };
    let headings = ["Name", "Kind", "Under", "NormShares", "EffectvUsage", "LevelFS", "FairShare"];
    [strings(headings)].into_iter().chain(ranking.standings.iter().skip(1).map(row)).collect()
}
