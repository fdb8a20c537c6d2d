//! The spread of waits in each group of jobs, as a bar from the shortest to the longest.

use super::strings;
use crate::analysis::words::{count, duration};
use crate::analysis::{JobCounts, WAIT_BANDS, Waits};
use crate::charts::sketch::{MUTED, Sketch};
use crate::charts::{Drawing, Ink, Sheet};

/// Cool for waits under an hour and warm for those over, each with the colour of its label.
const BAND_COLOURS: [(&str, &str); WAIT_BANDS.len()] = [
    ("#4f8fbf", "#fff"),
    ("#8fbbd9", "#1b2430"),
    ("#cfe1ec", "#1b2430"),
    ("#f8dfb0", "#1b2430"),
    ("#f2b36b", "#1b2430"),
    ("#e07f45", "#1b2430"),
    ("#bf4a35", "#fff"),
    ("#84263a", "#fff"),
];
const ROW_HEIGHT: f64 = 22.0;
const NAME_WIDTH: f64 = 92.0;
const FIGURE_WIDTH: f64 = 58.0;

#[derive(Clone, Debug, PartialEq)]
pub struct WaitRow {
    pub name: String,
    pub jobs: JobCounts,
    pub waits: Waits,
}

pub fn wait_bars(rows: &[WaitRow], width: f64) -> Drawing {
    let mut sketch = Sketch::default();
    let room = width - NAME_WIDTH - 2.0 * FIGURE_WIDTH;
    let figures = |sketch: &mut Sketch, y, texts: [&str; 2], paint: &str| {
        for (text, x) in texts.into_iter().zip([width - FIGURE_WIDTH, width]) {
            sketch.text([x, y], FIGURE_WIDTH + 8.0, text, &format!(r#"{paint} text-anchor="end""#));
        }
    };
    figures(&mut sketch, 12.0, ["Median", "1 in 20"], MUTED);
    sketch.text([NAME_WIDTH, 12.0], room, "Part of the jobs", MUTED);
    for (place, WaitRow { name, jobs, waits }) in rows.iter().enumerate() {
        let (mut x, y) = (NAME_WIDTH, 18.0 + place as f64 * ROW_HEIGHT);
        sketch.text([0.0, y + 13.0], NAME_WIDTH - 4.0, name, "");
        for (band, &within) in waits.distribution.iter().enumerate().filter(|it| *it.1 > 0) {
            let (part, (fill, text)) =
                (f64::from(within) / f64::from(jobs.submitted), BAND_COLOURS[band]);
            let title = format!("{name}: {} waited {}", count(within, "job"), WAIT_BANDS[band].0);
            sketch.rectangle([x, y, part * room, ROW_HEIGHT - 4.0], fill, "", &title);
            let paint = format!(r#"fill="{text}" font-size="10" text-anchor="middle""#);
            let label = format!("{:.0}%", part * 100.0);
            sketch.text([x + part * room / 2.0, y + 12.5], part * room - 6.0, &label, &paint);
            x += part * room;
        }
        figures(&mut sketch, y + 13.0, [&duration(waits.median), &duration(waits.p95)], "");
    }
    Drawing { keys: wait_keys(), ..sketch.finish(width, 18.0 + rows.len() as f64 * ROW_HEIGHT) }
}

pub fn wait_keys() -> Vec<(String, String)> {
    let bands = WAIT_BANDS.iter().zip(BAND_COLOURS);
    bands.map(|((name, _), (fill, _))| (Ink::Plain(fill).swatch(false), name.to_string())).collect()
}

pub fn wait_sheet(rows: &[WaitRow]) -> Sheet {
    let mut headings = strings([
        "Jobs of",
        "Jobs",
        "Still waiting",
        "Median (s)",
        "Mean (s)",
        "95th percentile (s)",
    ]);
    headings.extend(WAIT_BANDS.map(|(name, _)| name.to_owned()));
    let row = |WaitRow { name, jobs, waits }: &WaitRow| {
        let seconds =
            [waits.median, waits.gpu_weighted_mean, waits.p95].map(|it| it.round() as u32);
        let counts = [&[jobs.submitted, jobs.waiting_at_end][..], &seconds, &waits.distribution];
        [name.clone()].into_iter().chain(counts.concat().iter().map(u32::to_string)).collect()
    };
    [headings].into_iter().chain(rows.iter().map(row)).collect()
}
