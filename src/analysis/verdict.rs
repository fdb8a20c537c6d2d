//! A comparison in plain words.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::sentence::impossible_jobs;
use super::words::{count, duration, list};
use super::{Effect, Figures, ImpossibleJobs, Metric, Pair, Subject, Unit};
use crate::scenario::MINUTE;
use crate::scenario::order::{largest_first, sorted_by_key};

/// A change in a wait is small under this many seconds, or under this part of the wait.
const SMALL_SECONDS: f64 = 10.0 * MINUTE as f64;
const SMALL_PART: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub finding: Finding,
    /// What changed, for whom and by how much.
    pub sentence: String,
    /// Jobs that can start under the baseline and never under the proposal, summed over the pairs.
    pub made_impossible: Vec<ImpossibleJobs>,
    /// Those whose mean or 95th-percentile wait clearly rises, and clearly falls; most first.
    pub wait_longer: Vec<String>,
    pub wait_less: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    JobsMadeImpossible,
    Clear,
    /// No figure moved in any pair.
    Identical,
    /// Nothing is clear, and the intervals rule out a large change.
    Small,
    TooNoisy,
    /// The cluster is a guess, so nothing is claimed.
    Withheld,
}

pub const GUESSED_CLUSTER: &str = "No verdict: the cluster's size and limits are only a guess from \
    the trace, and the figures below hold for that guess alone.";

impl Verdict {
    pub fn withheld() -> Self {
        Self {
            finding: Finding::Withheld,
            sentence: GUESSED_CLUSTER.into(),
            made_impossible: Vec::new(),
            wait_longer: Vec::new(),
            wait_less: Vec::new(),
        }
    }
}

/// `pairs_text` names the pairs, as in "32 simulated weeks", and `each` one of them, as in "a run".
pub fn verdict(pairs: &[Pair], effects: &[Effect], pairs_text: &str, each: &str) -> Verdict {
    let unit = pairs.first().map_or(Unit::Gpu, |(_, after)| after.unit);
    let made_impossible = made_impossible(pairs);
    let mut sentences = Vec::new();
    if !made_impossible.is_empty() {
        let jobs =
            impossible_jobs(&made_impossible, unit, Some((pairs.len() as u32, pairs_text, each)));
        sentences.push(format!("With this change some jobs can never start: {jobs}."));
    }
    let [longer, less] = [1.0, -1.0].map(|sign| clear_waits(effects, sign));
    // A killed job waits no more, so the waits alone would show its owner as the winner.
    let is_killing = |it: &Effect| it.metric == Metric::JobsKilled && it.clear && it.change > 0.0;
    let killing = effects.iter().find(|it| it.account.is_none() && is_killing(it));
    if let Some(effect) = killing {
        sentences.push(figure_moves(effect, unit, each));
        sentences.extend(most_hit(effect, effects));
    }
    sentences.extend(movers(&longer));
    sentences.extend(movers(&less));
    if longer.is_empty() && !less.is_empty() {
        sentences.extend(possible_loser(pairs, effects));
    }
    let has_movers = !longer.is_empty() || !less.is_empty();
    let clear = || effects.iter().filter(|each| each.clear && each.metric != Metric::MedianWait);
    let of_cluster = clear().filter(|effect| effect.subject() == Subject::Cluster);
    // The gap alone reads as unfairness, when it may be repayment; the tables have it in context.
    let mut others: Vec<_> = of_cluster
        .filter(|each| !matches!(each.metric, Metric::ShareGap | Metric::P95Wait))
        .filter(|each| !has_movers || !each.metric.is_wait())
        .collect();
    if !has_movers && others.is_empty() {
        others.extend(clear().max_by(|one, other| strength(one).total_cmp(&strength(other))));
    }
    for effect in others.into_iter().filter(|&it| Some(it) != killing) {
        sentences.push(figure_moves(effect, unit, each));
        let whose = most_hit(effect, effects).filter(|whose| !sentences.contains(whose));
        sentences.extend(whose);
    }

    let finding = if !made_impossible.is_empty() {
        Finding::JobsMadeImpossible
    } else if !sentences.is_empty() {
        Finding::Clear
    } else {
        let (finding, sentence) = nothing_clear(pairs, effects, pairs_text);
        sentences.push(sentence);
        finding
    };
    let [wait_longer, wait_less] = [longer, less].map(|effects| names(&effects));
    Verdict { finding, sentence: sentences.join(" "), made_impossible, wait_longer, wait_less }
}

fn made_impossible(pairs: &[Pair]) -> Vec<ImpossibleJobs> {
    let total = |groups: &[&ImpossibleJobs]| {
        groups.iter().fold((0, 0.0), |(jobs, hours), it| (jobs + it.jobs, hours + it.gpu_hours))
    };
    let mut new = Vec::new();
    for (before, after) in pairs {
        // By account and not by reason: a job that was impossible may now be so for another.
        let (was, mut is) = (impossible_by_account(before), impossible_by_account(after));
        for group in &after.impossible {
            let account = group.account.as_str();
            let old = was.get(account).map_or(&[][..], Vec::as_slice);
            if old.contains(&group) {
                continue;
            }
            let Some(now) = is.remove(account) else { continue };
            let (old, now) = (total(old), total(&now));
            if now.0 > old.0 {
                let (jobs, gpu_hours) = (now.0 - old.0, (now.1 - old.1).max(0.0));
                new.push(ImpossibleJobs { jobs, gpu_hours, ..group.clone() });
            }
        }
    }
    ImpossibleJobs::merged(new.into_iter())
}

fn impossible_by_account(figures: &Figures) -> FxHashMap<&str, Vec<&ImpossibleJobs>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for group in &figures.impossible {
        groups.entry(group.account.as_str()).or_default().push(group);
    }
    groups
}

/// One effect for each account whose wait clearly moves that way: means first, largest first.
fn clear_waits(effects: &[Effect], sign: f64) -> Vec<&Effect> {
    let of_accounts = effects.chunk_by(|one, other| one.account == other.account);
    let clearest = of_accounts.filter(|own| own[0].account.is_some()).filter_map(|own| {
        let moving = |metric| own.iter().find(|it| it.metric == metric && it.change * sign > 0.0);
        // Shorter slow waits are no gain to report while the mean leans the other way.
        let mean = moving(Metric::MeanWait)?;
        [Some(mean), moving(Metric::P95Wait)].into_iter().flatten().find(|effect| effect.clear)
    });
    let by_size = largest_first(clearest, |effect| effect.change.abs());
    sorted_by_key(by_size, |effect| effect.metric != Metric::MeanWait)
}

fn names(effects: &[&Effect]) -> Vec<String> {
    effects.iter().filter_map(|effect| effect.account.clone()).collect()
}

fn movers(effects: &[&Effect]) -> Option<String> {
    let (most, names) = (effects.first()?, names(effects));
    let (name, change) = (&names[0], duration(most.change.abs()));
    let way = if most.change > 0.0 { "longer" } else { "less" };
    let claim = match most.metric {
        Metric::MeanWait => format!("{name} waits {change} {way} on average"),
        _ => format!("The slowest jobs of {name} wait {change} {way}"),
    };
    let others = match &names[1..] {
        [] => String::new(),
        [only] => format!("; {only} also waits {way}"),
        rest @ [_, _] => format!("; {} also wait {way}", list(rest, "account")),
        rest => format!("; {} also wait {way}", count(rest.len() as u32, "other account")),
    };
    let [before, after] = most.before_and_after();
    Some(format!("{claim} (from {before} to {after}){others}."))
}

/// A gain with no clear loss must not read as free while a large loss is not ruled out.
fn possible_loser(pairs: &[Pair], effects: &[Effect]) -> Option<String> {
    let waits = top_waits(pairs, effects).into_iter();
    let unsure = waits.filter(|it| it.account.is_some() && it.high >= small_change(it));
    let worst = unsure.max_by(|one, other| one.high.total_cmp(&other.high))?;
    Some(format!(
        "Nobody clearly waits longer, but {} might, by up to {}.",
        worst.account.as_ref()?,
        duration(rounded_up(worst.high)),
    ))
}

/// The mean waits of the cluster and of its members.
fn top_waits<'a>(pairs: &[Pair], effects: &'a [Effect]) -> Vec<&'a Effect> {
    let top: FxHashSet<&str> = (pairs.first().iter())
        .flat_map(|(_, after)| after.top_level().map(|account| account.name.as_str()))
        .collect();
    let waits = effects.iter().filter(|effect| {
        let is_top = matches!(effect.subject(), Subject::Account(name) if top.contains(name));
        effect.metric == Metric::MeanWait && (is_top || effect.subject() == Subject::Cluster)
    });
    waits.collect()
}

fn small_change(wait: &Effect) -> f64 {
    SMALL_SECONDS.max(SMALL_PART * wait.before)
}

/// How far the interval is from zero, in its own widths.
fn strength(effect: &Effect) -> f64 {
    effect.change.abs() / (effect.high - effect.low)
}

fn figure_moves(effect: &Effect, unit: Unit, each: &str) -> String {
    let whose = match effect.subject() {
        Subject::Cluster => String::new(),
        Subject::Account(name) => format!(" for {name}"),
        Subject::JobSize(name) => format!(" for jobs with {name}"),
    };
    let label = effect.metric.label(unit);
    let verb = if effect.change > 0.0 { "rise" } else { "fall" };
    let is_plural = matches!(
        effect.metric,
        Metric::GpuHours | Metric::HoursAtCeiling | Metric::JobsNotStarted | Metric::JobsPreempted
    ) || effect.metric.is_loss();
    let ending = if is_plural { "" } else { "s" };
    let [before, after] = effect.before_and_after();
    let per = if is_plural { format!(" {each}") } else { String::new() };
    format!("{label}{whose} {verb}{ending} from {before} to {after}{per}.")
}

/// Whose losses rise most, to follow the sentence on those of the whole cluster.
fn most_hit(whole: &Effect, effects: &[Effect]) -> Option<String> {
    let is_rise = |it: &Effect| it.metric == whole.metric && it.clear && it.change > 0.0;
    let is_wanted = whole.metric.is_loss() && whole.account.is_none() && is_rise(whole);
    let rises = effects.iter().filter(|it| is_wanted && it.account.is_some() && is_rise(it));
    let most = rises.max_by(|one, other| one.change.total_cmp(&other.change));
    Some(format!("They rise most for {}.", most?.account.as_ref()?))
}

fn nothing_clear(pairs: &[Pair], effects: &[Effect], pairs_text: &str) -> (Finding, String) {
    if pairs.iter().all(|(before, after)| before.wait_seconds == after.wait_seconds)
        && effects.iter().all(|effect| effect.low == 0.0 && effect.high == 0.0)
    {
        return (Finding::Identical, format!("Nothing changes in any of {pairs_text}."));
    }
    let waits = top_waits(pairs, effects).into_iter();
    let bound = |effect: &Effect| effect.high.max(-effect.low);
    let is_small = |each: &Effect| bound(each) < small_change(each);
    let widest = |one: &&Effect, other: &&Effect| bound(one).total_cmp(&bound(other));
    match waits.clone().filter(|effect| !is_small(effect)).max_by(widest) {
        Some(effect) => (
            Finding::TooNoisy,
            format!(
                "Too noisy to tell from {pairs_text}: the change in the mean wait of {} could be \
                 anything from {}.",
                effect.account.as_deref().unwrap_or("the whole cluster"),
                effect.interval_text(),
            ),
        ),
        None => (
            Finding::Small,
            format!(
                "No clear effect: any change in a member's mean wait is smaller than {}.",
                duration(rounded_up(waits.map(bound).fold(1.0, f64::max))),
            ),
        ),
    }
}

/// So that "smaller than" stays true once the amount is put in words.
fn rounded_up(seconds: f64) -> f64 {
    let step = match seconds {
        ..59.0 => 1.0,
        ..5_340.0 => 60.0,
        ..172_440.0 => 360.0,
        _ => 8_640.0,
    };
    (seconds / step).ceil() * step
}
