//! A field's value, between what a person types and what a scenario stores.

use serde_json::{Map, Value};

use crate::formats::error::quoted;
use crate::formats::tres_list::{self, format_memory};
use crate::scenario::{Duration, Tres, Unit};

const MEMORY_UNITS: [(&str, &str); 3] = [("PerCPU", "CPU"), ("PerGPU", "GPU"), ("PerNode", "node")];

pub fn write(kind: &str, value: &Value) -> String {
    let whole = |value: &Value| value.as_u64().unwrap_or_default();
    let entry = |(key, value): (&String, &Value)| match MEMORY_UNITS.iter().find(|it| it.0 == key) {
        Some((_, unit)) if kind == "memory" => {
            format!("{} per {unit}", format_memory(whole(value)))
        }
        _ if kind == "tres" && key == "mem" => format!("mem={}", format_memory(whole(value))),
        _ => format!("{key}={}", write("", value)),
    };
    match (kind, value) {
        ("minutes", _) => Duration::minutes(whole(value) as u32).to_string(),
        ("mebibytes", _) => format_memory(whole(value)),
        (_, Value::Bool(is_on)) => if *is_on { "yes" } else { "no" }.into(),
        (_, Value::String(text)) => text.clone(),
        (_, Value::Array(all)) => all.iter().map(|it| write("", it)).collect::<Vec<_>>().join(", "),
        (_, Value::Object(all)) => all.iter().map(entry).collect::<Vec<_>>().join(", "),
        _ => value.as_f64().unwrap_or_default().to_string(),
    }
}

/// Null for no value. A bare number among resources counts `main`.
pub fn read(kind: &str, text: &str, main: &Tres) -> Result<Value, String> {
    let lower = text.to_lowercase();
    let items = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let not = |expected: &str| format!("{} is not {expected}", quoted(text));
    let number = |unit: Unit, text: &str| unit.read(text).map_err(|expected| not(&expected));
    let whole = |unit: Unit| match number(unit, text)? {
        number if (0.0..=f64::from(u32::MAX)).contains(&number) => Ok(number as u32),
        _ => Err(not("from 0 to 4,294,967,295")),
    };
    let mebibytes = |text: &str| {
        let amount = tres_list::parse(&format!("mem={}", text.replace(' ', ""))).ok();
        amount.and_then(|all| Some(all.first()?.1)).ok_or_else(|| not("an amount such as 8G"))
    };
    let mut table = Map::new();
    Ok(match kind {
        "set" => items().collect(),
        _ if text.is_empty() => Value::Null,
        "text" | "choice" => text.into(),
        "lower" => lower.into(),
        "names" => items().collect(),
        "switch" => (lower == "yes").into(),
        // sacctmgr clears a limit with -1.
        _ if ["none", "unlimited", "-1"].contains(&&*lower) => Value::Null,
        "shares" if lower == "parent" => lower.into(),
        "whole" | "shares" => whole(Unit::Count(""))?.into(),
        "time" => Duration(whole(Unit::Minutes)?).to_string().into(),
        "minutes" => whole(Unit::Minutes)?.div_ceil(60).into(),
        "mebibytes" => mebibytes(text)?.into(),
        "memory" => {
            let (amount, per) = lower.split_once("per").unwrap_or_default();
            let unit = MEMORY_UNITS.iter().find(|it| it.1.eq_ignore_ascii_case(per.trim()));
            let (key, _) = unit.ok_or_else(|| not("an amount per CPU, per GPU or per node"))?;
            table.insert(key.to_string(), mebibytes(&amount.to_uppercase())?.into());
            table.into()
        }
        "weights" => {
            for item in items() {
                let (name, weight) =
                    item.rsplit_once('=').ok_or_else(|| not("a list of NAME=PARTS"))?;
                table.insert(name.trim().into(), number(Unit::Real(""), weight)?.into());
            }
            table.into()
        }
        "tres" if !text.contains('=') => {
            table.insert(main.to_string(), whole(Unit::Count(""))?.into());
            table.into()
        }
        "tres" => {
            // The list's reader passes over resources that are not modelled.
            tres_list::entries(text).try_for_each(|entry| entry?.0.parse::<Tres>().map(drop))?;
            for (tres, count) in tres_list::parse(text)? {
                table.insert(tres.to_string(), count.into());
            }
            if table.is_empty() { Value::Null } else { table.into() }
        }
        _ => number(Unit::Real(""), text)?.into(),
    })
}
