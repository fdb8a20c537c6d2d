//! The three charts of a run.

use super::{Chart, Clock, Form, Ink, Rule, Series};
use crate::analysis::words::{number, type_name};
use crate::analysis::{AccountCurves, Curves};

/// Level FS has no upper bound, and what matters happens near 1.
const LEVEL_FS_TOP: f32 = 10.0;
/// Layers that are not accounts keep clear of the inks of the first accounts.
const FIRST_OTHER_INK: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Score {
    #[default]
    Factor,
    LevelFs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stack {
    #[default]
    Account,
    GpuType,
    Idle,
}

/// Accounts that are not in `isolated` fade, unless it names none of them.
pub fn fairshare(curves: &Curves, score: Score, isolated: &[String]) -> Chart {
    if score == Score::Factor {
        let series = by_account(curves, Form::Line, isolated, |account| &account.fairshare);
        return Chart { top: 1.0, ..fitted(curves, series, Vec::new()) };
    }
    let series = by_account(curves, Form::Line, isolated, |account| &account.level_fs);
    let even = Rule { label: "Use equals share".into(), value: 1.0 };
    let chart = fitted(curves, series, vec![even]);
    Chart { top: chart.top.min(LEVEL_FS_TOP), ..chart }
}

pub fn utilization(curves: &Curves, stack: Stack, isolated: &[String]) -> Chart {
    let layer = |(index, (name, values)): (usize, (&str, &Vec<f32>))| {
        Series::new(name, Ink::Member(FIRST_OTHER_INK + index), Form::Stacked, values.clone())
    };
    let capacity = curves.capacity.iter().copied().fold(0.0, f32::max);
    let mut rules = vec![rule("Capacity", capacity)];
    let mut series: Vec<_> = match stack {
        Stack::Account => {
            let mut series = by_account(curves, Form::Stacked, isolated, |account| &account.in_use);
            rules.extend(ceiling(curves, &series).filter(|ceiling| ceiling.value < capacity));
            // Isolated accounts stand on the axis, where they can be read against the ceiling.
            series.sort_by_key(|series| series.faded);
            series
        }
        Stack::GpuType => (curves.gpu_types.iter())
            .map(|each| (type_name(&each.name), &each.in_use))
            .enumerate()
            .map(layer)
            .collect(),
        Stack::Idle => {
            rules.clear();
            curves.idle.labelled().into_iter().enumerate().map(layer).collect()
        }
    };
    if stack != Stack::Idle && curves.capacity.iter().any(|now| *now < capacity) {
        series.push(Series::new("Not down", Ink::Neutral, Form::Line, curves.capacity.clone()));
    }
    fitted(curves, series, rules)
}

pub fn queue(curves: &Curves) -> Chart {
    let jobs =
        Series::new("Jobs waiting", Ink::Neutral, Form::Stacked, curves.jobs_waiting.clone());
    fitted(curves, vec![jobs], Vec::new())
}

fn fitted(curves: &Curves, series: Vec<Series>, rules: Vec<Rule>) -> Chart {
    Chart::fitted(0..curves.horizon, series, rules).on(Clock::at(curves.epoch))
}

fn by_account(
    curves: &Curves,
    form: Form,
    isolated: &[String],
    values: fn(&AccountCurves) -> &Vec<f32>,
) -> Vec<Series> {
    let is_any_isolated = curves.accounts.iter().any(|account| isolated.contains(&account.name));
    let series = |(index, account): (usize, &AccountCurves)| Series {
        faded: is_any_isolated && !isolated.contains(&account.name),
        ..Series::new(&account.name, Ink::Member(index), form.clone(), values(account).clone())
    };
    curves.accounts.iter().enumerate().map(series).collect()
}

/// The ceiling, if the accounts in the foreground all have the same one.
fn ceiling(curves: &Curves, series: &[Series]) -> Option<Rule> {
    let mut shown = curves.accounts.iter().zip(series).filter(|(_, series)| !series.faded);
    let ceiling = shown.next()?.0.ceiling?;
    let is_common = shown.all(|(account, _)| account.ceiling == Some(ceiling));
    is_common.then(|| rule("Ceiling per account", ceiling as f32))
}

fn rule(name: &str, value: f32) -> Rule {
    Rule { label: format!("{name} {}", number(value.into())), value }
}
