//! JavaScript values in and out. Every refusal names the argument, and the field within it.

use std::fmt::Display;
use std::sync::Arc;

use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::formats::{self, File, Trace};
use crate::scenario::Scenario;

pub type Result<T> = std::result::Result<T, JsError>;

pub fn refuse(field: &str, cause: impl Display) -> JsError {
    JsError::new(&format!("{field}: {cause}"))
}

pub fn write(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// By way of a JSON value, because serde-wasm-bindgen alone would skip a misspelt field.
pub fn read<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T> {
    // A value that contains itself would overflow the stack.
    if value.is_object() && js_sys::JSON::stringify(value).is_err() {
        return Err(refuse(name, "must be plain data"));
    }
    let json: serde_json::Value =
        serde_wasm_bindgen::from_value(value.clone()).map_err(|error| refuse(name, error))?;
    serde_path_to_error::deserialize(json).map_err(|error| match error.path().iter().next() {
        Some(_) => refuse(&format!("{name}.{}", error.path()), error.inner()),
        None => refuse(name, error.inner()),
    })
}

pub fn read_options<T: DeserializeOwned + Default>(value: &JsValue) -> Result<T> {
    Ok(read::<Option<T>>("options", value)?.unwrap_or_default())
}

pub fn read_scenario(name: &str, value: &JsValue) -> Result<Scenario> {
    validated(name, read(name, value)?)
}

pub fn validated(name: &str, scenario: Scenario) -> Result<Scenario> {
    scenario.validate().map_err(|problems| refuse(name, formats::Error::from(problems)))?;
    Ok(scenario)
}

pub fn read_trace(value: &JsValue) -> Result<Option<Arc<Trace>>> {
    if value.is_undefined() {
        return Ok(None);
    }
    let bytes = value.dyn_ref::<Uint8Array>();
    let bytes = bytes.ok_or_else(|| refuse("trace", "must be the one that importFiles gave"))?;
    Ok(Some(Trace::from_bytes(&bytes.to_vec()).map_err(|error| refuse("trace", error))?.into()))
}

pub fn read_files(value: &JsValue) -> Result<Vec<File>> {
    let files =
        value.dyn_ref::<js_sys::Array>().ok_or_else(|| refuse("files", "must be a list"))?;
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
