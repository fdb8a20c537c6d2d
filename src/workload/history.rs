//! The invented use before the warm-up, which gives the half-life something to forget.

use super::generate::Source;
use super::random::{Key, Purpose, Weighted};
use super::submission::Shapes;
use super::{PastUsage, Workload};
use crate::scenario::{DAY, HOUR, Scenario, Time};

/// Days before the warm-up. The slices widen with age, as any half-life that still sees them does.
const EDGES: [f64; 16] =
    [0.0, 0.5, 1.0, 2.0, 4.0, 7.0, 11.0, 18.0, 28.0, 45.0, 70.0, 110.0, 180.0, 290.0, 460.0, 730.0];

pub fn add_history(
    scenario: &Scenario,
    source: &Source,
    shapes: &[Shapes],
    workload: &mut Workload,
) {
    let history = source.appetite.history;
    // A full cluster delivers no more, however much is asked of it.
    let load = scenario.demand.load.min(1.0);
    for cpu_only in [false, true] {
        let kinds = scenario.demand.kinds.iter().zip(&source.hours_by_kind);
        let hours = kinds.map(|(kind, hours)| if kind.cpu_only == cpu_only { *hours } else { 0.0 });
        let seconds_a_day = load * hours.clone().sum::<f64>() * HOUR as f64 / 7.0;
        if seconds_a_day == 0.0 {
            continue;
        }
        let kinds = Weighted::new(hours);
        let key = Key::new(scenario.seed, Purpose::History).with(source.appetite.id).with(cpu_only);
        for (owner, part) in source.owners.clone().zip(&source.activity) {
            let mut stream = key.with(owner - source.owners.start).stream();
            for slice in EDGES.windows(2) {
                let (age, days) = ((slice[0] + slice[1]) / 2.0, slice[1] - slice[0]);
                let times = match age {
                    ..7.0 => history.week,
                    ..28.0 => history.month,
                    _ => history.earlier,
                };
                let (request, size) = shapes[kinds.pick(&mut stream)].smallest();
                let used = seconds_a_day * days * part * times * stream.between(0.7, 1.3);
                let at = workload.begin - (age * DAY as f64) as Time;
                workload.history.push(PastUsage {
                    owner,
                    request,
                    at,
                    seconds: used / f64::from(size),
                });
            }
        }
    }
}
