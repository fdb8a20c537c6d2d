//! Paired comparison: the same jobs under two policies, many times over.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::statistics::{Estimate, Family, mean};
use super::{Figures, Metric, Subject};

/// The baseline's figures and the proposal's, for the same jobs.
pub type Pair<'a> = (&'a Figures, &'a Figures);

/// Sums in another order differ in their last bits, which is no effect.
const ROUNDING: f64 = 1e-9;

/// The change in one figure, as a mean over the pairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub metric: Metric,
    /// With `job_size`, `None` for the whole cluster.
    pub account: Option<String>,
    pub job_size: Option<String>,
    pub before: f64,
    pub after: f64,
    pub change: f64,
    /// The interval of the change. With 95% confidence, all that are given together hold.
    pub low: f64,
    pub high: f64,
    /// Whether the interval leaves out zero.
    pub clear: bool,
}

impl Effect {
    pub fn subject(&self) -> Subject<'_> {
        match (&self.account, &self.job_size) {
            (Some(account), _) => Subject::Account(account),
            (_, Some(size)) => Subject::JobSize(size),
            _ => Subject::Cluster,
        }
    }

    pub fn before_and_after(&self) -> [String; 2] {
        let larger = self.before.max(self.after);
        [self.before, self.after].map(|value| self.metric.format_beside(value, larger))
    }

    /// "+26 min".
    pub fn change_text(&self) -> String {
        self.within_interval(self.change)
    }

    /// "+12 min to +40 min".
    pub fn interval_text(&self) -> String {
        let [low, high] = [self.low, self.high].map(|end| self.within_interval(end));
        format!("{} to {high}", low.trim_end_matches(" points"))
    }

    fn within_interval(&self, change: f64) -> String {
        self.metric.format_change_beside(change, self.high.max(-self.low))
    }
}

/// Every figure of the cluster, then of each account, then of each job size.
pub fn effects(pairs: &[Pair]) -> Vec<Effect> {
    let Some((before, after)) = pairs.first() else { return Vec::new() };
    let places = Places::new(pairs);
    let gone = before.accounts.iter().filter(|it| !places.0[1].contains_key(it.name.as_str()));
    let mut subjects = vec![Subject::Cluster];
    subjects.extend(after.accounts.iter().chain(gone).map(|it| Subject::Account(&it.name)));
    let mut sizes = Vec::new();
    for size in pairs.iter().flat_map(|(before, _)| &before.job_sizes) {
        if let Err(place) = sizes.binary_search_by_key(&size.smallest, |&(smallest, _)| smallest) {
            sizes.insert(place, (size.smallest, size.name.as_str()));
        }
    }
    subjects.extend(sizes.into_iter().map(|(_, name)| Subject::JobSize(name)));

    let mut measured = Vec::new();
    for subject in subjects {
        let place = places.of(subject);
        measured
            .extend(Metric::ALL.iter().filter_map(|&each| measure(pairs, each, subject, place)));
    }
    // Most clusters lose no work, and then nobody has those figures.
    let of_cluster = measured.iter().take_while(|each| each.subject == Subject::Cluster);
    let absent = of_cluster.filter(|it| it.metric.is_loss() && it.before + it.after == 0.0);
    let absent: Vec<Metric> = absent.map(|each| each.metric).collect();
    measured.retain(|each| !absent.contains(&each.metric));
    // A figure that never moves cannot raise a false alarm.
    let moving = measured.iter().filter(|each| each.change.standard_error > 0.0).count();
    let mut family = Family::of(moving);
    measured.into_iter().map(|each| each.into_effect(&mut family)).collect()
}

/// The chosen figures only, with intervals that allow for `together` figures in all.
pub fn chosen_effects(
    pairs: &[Pair],
    chosen: &[(Metric, Subject)],
    together: usize,
) -> Vec<Option<Effect>> {
    let mut family = Family::of(together);
    let places = Places::new(pairs);
    let effect = |&(metric, subject)| {
        Some(measure(pairs, metric, subject, places.of(subject))?.into_effect(&mut family))
    };
    chosen.iter().map(effect).collect()
}

/// Where each account is in the baseline's figures and in the proposal's, which is the same in
/// every pair.
struct Places<'a>([FxHashMap<&'a str, usize>; 2]);

impl<'a> Places<'a> {
    fn new(pairs: &[Pair<'a>]) -> Self {
        let of =
            |side: &'a Figures| side.accounts.iter().map(|it| it.name.as_str()).zip(0..).collect();
        Self(pairs.first().map(|&(before, after)| [before, after].map(of)).unwrap_or_default())
    }

    fn of(&self, subject: Subject) -> [Option<usize>; 2] {
        let Subject::Account(name) = subject else { return [None; 2] };
        self.0.each_ref().map(|side| side.get(name).copied())
    }
}

struct Measured<'a> {
    metric: Metric,
    subject: Subject<'a>,
    before: f64,
    after: f64,
    change: Estimate,
}

fn measure<'a>(
    pairs: &[Pair],
    metric: Metric,
    subject: Subject<'a>,
    places: [Option<usize>; 2],
) -> Option<Measured<'a>> {
    let (mut befores, mut afters, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    for (before, after) in pairs {
        let rows = [before.row(subject, places[0]), after.row(subject, places[1])];
        // A member who joins or leaves has no hours on the other side.
        let absent =
            (metric == Metric::GpuHours && rows.iter().any(Option::is_some)).then_some(0.0);
        if let [Some(before), Some(after)] = rows.map(|row| row.map_or(absent, |r| metric.of(r))) {
            befores.push(before);
            afters.push(after);
            changes.push(if (after - before).abs() < ROUNDING { 0.0 } else { after - before });
        }
    }
    let change = Estimate::of(&changes)?;
    Some(Measured { metric, subject, before: mean(&befores), after: mean(&afters), change })
}

impl Measured<'_> {
    fn into_effect(self, family: &mut Family) -> Effect {
        let margin = family.margin(self.change);
        let (low, high) = (self.change.mean - margin, self.change.mean + margin);
        let (account, job_size) = match self.subject {
            Subject::Cluster => (None, None),
            Subject::Account(name) => (Some(name.into()), None),
            Subject::JobSize(name) => (None, Some(name.into())),
        };
        Effect {
            metric: self.metric,
            account,
            job_size,
            before: self.before,
            after: self.after,
            change: self.change.mean,
            low,
            high,
            clear: low > 0.0 || high < 0.0,
        }
    }
}
