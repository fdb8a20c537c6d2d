//! Adds to a run's charts the baseline on the same jobs, dashed, and the band over many periods.

use super::curves::{Score, Stack};
use super::{Chart, Form, Ink, Series};
use crate::analysis::{AccountCurves, Band, Bands, Curves};

pub struct Against<'a> {
    pub baseline: &'a Curves,
    /// Of the scenario that is charted.
    pub bands: Option<&'a Bands>,
    pub isolated: &'a [String],
}

impl Against<'_> {
    /// With none isolated, every account's baseline is there but faint.
    pub fn fairshare(&self, mut chart: Chart, score: Score) -> Chart {
        let mut added = Vec::new();
        for own in chart.series.iter().filter(|series| !series.faded) {
            let Some(before) = self.account(&own.name) else { continue };
            let is_isolated = self.isolated.contains(&own.name);
            let values = if score == Score::Factor { &before.fairshare } else { &before.level_fs };
            added.push(Series { faded: !is_isolated, ..dashed(&own.name, own.ink, values) });
            let mut bands = self.bands.iter().flat_map(|bands| &bands.accounts);
            let bands =
                bands.find(|it| it.name == own.name && is_isolated && score == Score::Factor);
            added.extend(bands.map(|bands| tint(&own.name, own.ink, &bands.fairshare)));
        }
        chart.series.append(&mut added);
        chart
    }

    /// For the isolated accounts together, which stand on the axis, or else for the cluster.
    pub fn utilization(&self, chart: Chart, stack: Stack) -> Chart {
        let isolated = self.isolated.iter().filter(|_| stack == Stack::Account);
        let isolated: Vec<_> = isolated.filter_map(|name| self.account(name)).collect();
        match isolated[..] {
            _ if stack == Stack::Idle => chart,
            [] => with(chart, "Total", &self.baseline.in_use, self.bands.map(|it| &it.in_use)),
            [only] => {
                let mut bands = self.bands.iter().flat_map(|bands| &bands.accounts);
                let band = bands.find(|it| it.name == only.name).map(|it| &it.in_use);
                with(chart, &only.name, &only.in_use, band)
            }
            _ => {
                let mut together = Vec::new();
                isolated.iter().for_each(|account| super::pile(&mut together, &account.in_use));
                with(chart, "Together", &together, None)
            }
        }
    }

    pub fn queue(&self, chart: Chart) -> Chart {
        let band = self.bands.map(|bands| &bands.jobs_waiting);
        with(chart, "Jobs waiting", &self.baseline.jobs_waiting, band)
    }

    fn account(&self, name: &str) -> Option<&AccountCurves> {
        self.baseline.accounts.iter().find(|account| account.name == name)
    }
}

fn with(mut chart: Chart, name: &str, baseline: &[f32], band: Option<&Band>) -> Chart {
    chart.series.extend(band.map(|band| tint(name, Ink::Neutral, band)));
    chart.series.push(dashed(name, Ink::Text, baseline));
    Chart::fitted(chart.span, chart.series, chart.rules).on(chart.clock)
}

fn dashed(name: &str, ink: Ink, values: &[f32]) -> Series {
    Series::new(format!("{name}, baseline"), ink, Form::Baseline, values.to_vec())
}

fn tint(name: &str, ink: Ink, band: &Band) -> Series {
    let form = Form::Band { low: band.low.clone() };
    Series::new(format!("{name}, top of band"), ink, form, band.high.clone())
}
