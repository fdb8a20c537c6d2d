//! The values at which a setting is tried, to see whether it matters.

use super::{Refusal, Setting};
use crate::scenario::{Group, Parameter, Scenario, Unit};

/// Each is tried on a copy of the scenario and then simulated many times over.
const MOST_SETTINGS: usize = 2_000;

/// Each Slurm setting of these groups at values on either side of its own.
pub(super) fn probes(scenario: &Scenario, groups: &[Group]) -> Result<Vec<Setting>, Refusal> {
    let mut parameters = scenario.parameters_where(&|group, _| groups.contains(&group));
    parameters.retain(|parameter| parameter.slurm.is_some());
    if parameters.len() > MOST_SETTINGS {
        return Err(Refusal(format!(
            "there are {} settings to rank, and the limit is {MOST_SETTINGS}. Sweep the ones in question",
            parameters.len()
        )));
    }
    let mut settings = Vec::new();
    for parameter in parameters {
        for value in values(&parameter) {
            let mut tried = scenario.clone();
            let is_set = tried.set(&parameter.key, &value).is_ok();
            if is_set && tried != *scenario && tried.validate().is_ok() {
                settings.push((parameter.key.clone(), value));
            }
        }
    }
    Ok(settings)
}

fn values(parameter: &Parameter) -> Vec<String> {
    let numbers = match (parameter.unit, parameter.value.number()) {
        (Unit::Choice(choices), _) => return choices.iter().map(ToString::to_string).collect(),
        (_, None | Some(0.0)) => vec![parameter.slider.max / 4.0],
        // Half of a weight that outweighs the others still does.
        (_, Some(weight)) if parameter.group == Group::Weights => vec![0.0, weight * 2.0],
        (_, Some(days)) if parameter.group == Group::HalfLife => vec![days / 4.0, days * 4.0],
        (_, Some(number)) => vec![number / 2.0, number * 2.0],
    };
    numbers.into_iter().map(|number| value_text(parameter, number)).collect()
}

/// A number in the parameter's unit, as text that [`Scenario::set`] reads.
pub(super) fn value_text(parameter: &Parameter, number: f64) -> String {
    match parameter.unit {
        Unit::Choice(choices) => choices.get(number.round() as usize).unwrap_or(&"").to_string(),
        Unit::Count(_) | Unit::Seconds | Unit::WholeDays => number.round().to_string(),
        _ => parameter.in_unit(&((number * 1e4).round() / 1e4).to_string()),
    }
}
