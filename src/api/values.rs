//! JavaScript values in and out. Every refusal names the argument, and the field within it.

use std::fmt::Display;
use std::sync::Arc;

use js_sys::{Array, Number, Object, Reflect, Symbol, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::formats::{self, File, Trace};
use crate::scenario::{Scenario, TraceSource};

/// No scenario is nested so deep.
const DEEPEST: u32 = 12;

pub type Result<T> = std::result::Result<T, JsError>;

pub fn refuse(field: &str, cause: impl Display) -> JsError {
    JsError::new(&format!("{field}: {cause}"))
}

pub fn write(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// By way of a JSON value, because serde-wasm-bindgen alone would skip a misspelt field.
pub fn read<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T> {
    let json = plain(value, 0).map_err(|(path, cause)| refuse(&format!("{name}{path}"), cause))?;
    serde_path_to_error::deserialize(json).map_err(|error| match error.path().iter().next() {
        Some(_) => refuse(&format!("{name}.{}", error.path()), error.inner()),
        None => refuse(name, error.inner()),
    })
}

/// The path to a value, and what is wrong with it.
type Fault = (String, &'static str);

/// As in JSON, a field that is `undefined` is absent. What JSON would drop or alter is refused.
fn plain(value: &JsValue, depth: u32) -> std::result::Result<Value, Fault> {
    let fault = |cause| Err((String::new(), cause));
    if let Some(number) = value.as_f64() {
        return match number {
            _ if !number.is_finite() => fault("must be a finite number"),
            _ if Number::is_safe_integer(value) => Ok((number as i64).into()),
            _ => Ok(number.into()),
        };
    }
    if let Some(simple) = value.as_string().map(Value::String).or(value.as_bool().map(Value::Bool))
    {
        return Ok(simple);
    }
    if value.is_null() || value.is_undefined() {
        return Ok(Value::Null);
    }
    if depth > DEEPEST {
        return fault("must be plain data, and not contain itself");
    }
    if let Some(array) = value.dyn_ref::<Array>() {
        let item = |(index, item)| {
            plain(&item, depth + 1).map_err(|(path, cause)| (format!("[{index}]{path}"), cause))
        };
        return array.iter().enumerate().map(item).collect();
    }
    if value.is_instance_of::<Uint8Array>() {
        return fault("must be plain data. A trace is an argument of its own, after the options");
    }
    if !value.is_object() || Reflect::has(value, &Symbol::to_string_tag()).unwrap_or(true) {
        return fault("must be plain data, not a BigInt, a Map, a Promise or the like");
    }
    let field = |entry: JsValue| {
        let entry = entry.unchecked_into::<Array>();
        let (key, value) = (entry.get(0).as_string()?, entry.get(1));
        (!value.is_undefined()).then(|| match plain(&value, depth + 1) {
            Ok(value) => Ok((key, value)),
            Err((path, cause)) => Err((format!(".{key}{path}"), cause)),
        })
    };
    Object::entries(value.unchecked_ref::<Object>()).iter().filter_map(field).collect()
}

pub fn read_options<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T> {
    Ok(read::<Option<T>>("options", value)?.unwrap_or_default())
}

pub fn read_scenario(name: &str, value: &JsValue) -> Result<Scenario> {
    if value.is_string() {
        return Err(refuse(name, "must be a scenario, not text: see preset and importFiles"));
    }
    validated(name, read(name, value)?)
}

pub fn validated(name: &str, scenario: Scenario) -> Result<Scenario> {
    scenario.validate().map_err(|problems| refuse(name, formats::Error::from(problems)))?;
    Ok(scenario)
}

/// The trace that all of these replay, if they replay one.
pub fn read_trace(value: &JsValue, scenarios: &[&Scenario]) -> Result<Option<Arc<Trace>>> {
    if scenarios.iter().any(|scenario| scenario.trace.is_none()) {
        let cause = "the scenario replays none. Use the scenario that importFiles gave with it";
        return if value.is_undefined() { Ok(None) } else { Err(refuse("trace", cause)) };
    }
    let is_theirs = |trace: &Trace| {
        let is_read_alike = |it: &TraceSource| it.columns == trace.columns;
        scenarios.iter().all(|it| trace.is_source_of(it) && it.trace.iter().all(is_read_alike))
    };
    let trace = value.dyn_ref::<Uint8Array>().and_then(|it| Trace::from_bytes(&it.to_vec()).ok());
    match trace.filter(is_theirs) {
        Some(trace) => Ok(Some(trace.into())),
        None => Err(refuse("trace", "must be the one that importFiles gave with the scenario")),
    }
}

pub fn read_files(value: &JsValue) -> Result<Vec<File>> {
    let files = value.dyn_ref::<Array>().ok_or_else(|| refuse("files", "must be a list"))?;
    let read_file = |(index, file): (usize, JsValue)| {
        let field = |name: &str| Reflect::get(&file, &name.into()).unwrap_or_default();
        let wrong = |name, cause| refuse(&format!("files[{index}].{name}"), cause);
        let name = field("name").as_string().ok_or_else(|| wrong("name", "must be a string"))?;
        let content = field("content");
        let bytes = content.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec);
        let bytes = bytes.or_else(|| content.as_string().map(String::into_bytes));
        let bytes = bytes.ok_or_else(|| wrong("content", "must be a string or a Uint8Array"))?;
        Ok(File { name, bytes })
    };
    files.iter().enumerate().map(read_file).collect()
}
