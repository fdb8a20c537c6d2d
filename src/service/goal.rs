//! What a lesson asks the reader to bring about, such as `mean_wait of birch < 1h`.

use std::str::FromStr;

use crate::analysis::{Curves, Figures, Metric, Subject};
use crate::scenario::Unit;

/// Comparisons that must all hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(Vec<Comparison>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub is_met: bool,
    /// The label and the present value of each figure that the goal names.
    pub readings: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Comparison {
    measure: Measure,
    is_below: bool,
    bound: Bound,
}

#[derive(Clone, Debug, PartialEq)]
enum Bound {
    Number(f64),
    Measure(Measure),
}

#[derive(Clone, Debug, PartialEq)]
struct Measure {
    /// `None` is the fairshare factor at the end of the period.
    metric: Option<Metric>,
    account: Option<String>,
}

impl Goal {
    /// A figure that the run does not have, such as the wait of an idle account, meets nothing.
    pub fn progress(&self, figures: &Figures, curves: &Curves) -> Progress {
        let mut progress = Progress { is_met: true, readings: Vec::new() };
        for Comparison { measure, is_below, bound } in &self.0 {
            let mut read = |measure: &Measure| {
                let value = measure.value(figures, curves);
                let reading = measure.reading(value, figures);
                if !progress.readings.contains(&reading) {
                    progress.readings.push(reading);
                }
                value
            };
            let values = read(measure).zip(match bound {
                Bound::Number(number) => Some(*number),
                Bound::Measure(other) => read(other),
            });
            progress.is_met &=
                values.is_some_and(
                    |(value, bound)| if *is_below { value < bound } else { value > bound },
                );
        }
        progress
    }

    pub(super) fn accounts(&self) -> impl Iterator<Item = &str> {
        let measures = self.0.iter().flat_map(|comparison| match &comparison.bound {
            Bound::Measure(other) => [&comparison.measure, other],
            Bound::Number(_) => [&comparison.measure; 2],
        });
        measures.filter_map(|measure| measure.account.as_deref())
    }
}

impl Measure {
    fn value(&self, figures: &Figures, curves: &Curves) -> Option<f64> {
        let account = self.account.as_deref();
        let Some(metric) = self.metric else {
            let charted = curves.accounts.iter().find(|each| Some(&*each.name) == account)?;
            return charted.fairshare.last().copied().map(f64::from);
        };
        figures.value(metric, account.map_or(Subject::Cluster, Subject::Account))
    }

    fn reading(&self, value: Option<f64>, figures: &Figures) -> (String, String) {
        let label = self.metric.map_or("Final score", |metric| metric.label(figures.unit));
        let whose = self.account.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
        let text = match (self.metric, value) {
            (_, None) => "none".into(),
            (Some(metric), Some(value)) => metric.format(value),
            (None, Some(value)) => format!("{value:.2}"),
        };
        (format!("{label}{whose}"), text)
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(" and ").map(read_comparison).collect::<Result<_, _>>().map(Self)
    }
}

fn read_comparison(text: &str) -> Result<Comparison, String> {
    let (left, right) =
        text.split_once(['<', '>']).ok_or_else(|| format!("\"{text}\" has no < or > in it"))?;
    let (measure, right) = (read_measure(left)?, right.trim());
    let (unit, scale) = match measure.metric {
        Some(metric) if metric.is_wait() => (Unit::Hours, 1.0),
        Some(Metric::Utilization | Metric::ShareGap) => (Unit::Percent, 0.01),
        _ => (Unit::Real(""), 1.0),
    };
    let bound = if right.starts_with(char::is_alphabetic) {
        Bound::Measure(read_measure(right)?)
    } else {
        Bound::Number(scale * unit.read(right).map_err(|it| format!("\"{right}\" is not {it}"))?)
    };
    Ok(Comparison { measure, is_below: text.contains('<'), bound })
}

fn read_measure(text: &str) -> Result<Measure, String> {
    let (name, account) = match text.split_once(" of ") {
        Some((name, account)) => (name.trim(), Some(account.trim())),
        None => (text.trim(), None),
    };
    let metric: Option<Metric> = (name != "fairshare").then(|| name.parse()).transpose()?;
    let subject = account.map_or(Subject::Cluster, Subject::Account);
    if !metric.map_or(account.is_some(), |metric| metric.applies_to(subject)) {
        let whose = if account.is_some() { "the whole cluster" } else { "one account" };
        return Err(format!("{name} is a figure of {whose}"));
    }
    Ok(Measure { metric, account: account.map(Into::into) })
}
