//! The JavaScript interface. `npm/index.d.ts` has its types and `docs/javascript.md` its use.

mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::analysis::{Curves, View};
use crate::formats::pseudonyms::{self, Hide};
use crate::formats::scenario_file::Document;
use crate::formats::{self, Choices};
use crate::scenario::presets;
use crate::service::{Draws, Service, Study, Week};
use values::{Result, read, read_options, read_scenario, read_trace, refuse, validated, write};

#[wasm_bindgen]
pub fn presets() -> Result<JsValue> {
    write(&presets::names().collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn preset(name: &JsValue) -> Result<JsValue> {
    write(&presets::load(&read::<String>("name", name)?)?)
}

#[wasm_bindgen]
pub fn change(scenario: &JsValue, settings: &JsValue) -> Result<JsValue> {
    let mut scenario = read_scenario("scenario", scenario)?;
    let values: BTreeMap<String, Value> = read("settings", settings)?;
    // In the order given, since a later key may refine an earlier one.
    for key in js_sys::Object::keys(settings.unchecked_ref::<js_sys::Object>())
        .iter()
        .filter_map(|it| it.as_string())
    {
        match values.get(&key) {
            Some(Value::String(text)) => scenario.set(&key, text)?,
            Some(value @ (Value::Number(_) | Value::Bool(_))) => {
                scenario.set(&key, &value.to_string())?;
            }
            _ => return Err(refuse(&key, "must be a string, a number or a boolean")),
        }
    }
    write(&validated("settings", scenario)?)
}

#[wasm_bindgen]
pub fn link(scenario: &JsValue) -> Result<String> {
    let scenario = pseudonyms::apply(&read_scenario("scenario", scenario)?, Hide::Users);
    Ok(formats::link::write(&Document::new(scenario))?)
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ImportOptions {
    base: Option<crate::scenario::Scenario>,
    columns: Option<BTreeMap<String, String>>,
    confirm_cluster: Option<bool>,
}

#[wasm_bindgen(js_name = importFiles)]
pub fn import_files(files: &JsValue, options: &JsValue) -> Result<JsValue> {
    let ImportOptions { base, columns, confirm_cluster } = read_options(options)?;
    let choices = Choices {
        base: base.map(|base| validated("options.base", base)).transpose()?,
        columns: columns.into_iter().flatten().collect(),
        ..Choices::default()
    };
    let mut imported = formats::import(&values::read_files(files)?, choices)?;
    imported.confirm_cluster(confirm_cluster.unwrap_or(false));
    let notes = &imported.notes;
    let answer = write(&json!({
        "scenario": imported.scenario,
        "agenda": imported.agenda,
        "counts": imported.counts,
        "understood": notes.understood,
        "assumed": notes.assumed,
        "not_modelled": notes.not_modelled(),
    }))?;
    if let Some(trace) = imported.trace {
        let bytes = js_sys::Uint8Array::from(&*trace.to_bytes());
        let _ = js_sys::Reflect::set(&answer, &"trace".into(), &bytes);
    }
    Ok(answer)
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct SimulateOptions {
    points: Option<u32>,
    under: Option<String>,
}

#[derive(Serialize)]
struct Simulated {
    #[serde(flatten)]
    week: Week,
    curves: Curves,
}

#[wasm_bindgen]
pub fn simulate(scenario: &JsValue, options: &JsValue, trace: &JsValue) -> Result<JsValue> {
    let scenario = Arc::new(read_scenario("scenario", scenario)?);
    let SimulateOptions { points, under } = read_options(options)?;
    if under.as_ref().is_some_and(|name| !scenario.accounts.iter().any(|it| it.name == *name)) {
        return Err(refuse("options.under", "there is no such account"));
    }
    let points = within("points", points.unwrap_or(View::default().points), 1, View::POINTS_MAX)?;
    let mut service = Service::new(read_trace(trace, &[&scenario])?);
    let curves = service.curves(&scenario, &View { parent: under, points })?;
    write(&Simulated { week: service.week(&scenario)?, curves })
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CompareOptions {
    seeds: Option<u32>,
    from_day: Option<u32>,
}

#[wasm_bindgen]
pub fn compare(
    baseline: &JsValue,
    proposal: &JsValue,
    options: &JsValue,
    trace: &JsValue,
) -> Result<JsValue> {
    let baseline = Arc::new(read_scenario("baseline", baseline)?);
    let proposal = read_scenario("proposal", proposal)?;
    if baseline.trace.is_some() != proposal.trace.is_some() {
        return Err(refuse(
            "proposal.trace",
            "only one side replays a trace, so their jobs differ",
        ));
    }
    if !Arc::ptr_eq(&Study::in_period_of(&baseline, &proposal), &baseline) {
        return Err(refuse("proposal", "must have the baseline's seed, days and start in a trace"));
    }
    let CompareOptions { seeds, from_day } = read_options(options)?;
    let seeds = within("seeds", seeds.unwrap_or(Draws::DEFAULT_SEEDS), 2, Draws::SEEDS_MAX)?;
    let from_day = from_day.map(|day| within("from_day", day, 1, baseline.days)).transpose()?;
    let trace = read_trace(trace, &[&baseline, &proposal])?;
    let study = Study::from_day(baseline, proposal.into(), seeds, from_day);
    let (mut service, mut summaries) = (Service::new(trace), Vec::new());
    for trial in study.trials()? {
        summaries.push(service.summary(&trial)?);
    }
    write(&study.conclude(&summaries))
}

fn within(option: &str, value: u32, least: u32, most: u32) -> Result<u32> {
    let cause = || refuse(&format!("options.{option}"), format!("must be from {least} to {most}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(cause)
}
