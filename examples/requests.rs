//! Prints, as JSON, what the browser benchmark sends to a worker: each trace named, or else every preset.

use std::error::Error;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fairshare_explorer::formats::{Choices, File, import};
use fairshare_explorer::scenario::presets;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<String> = std::env::args().skip(1).collect();
    for name in presets::names().filter(|_| files.is_empty()) {
        println!("{}", json!({ "name": name, "scenario": presets::load(name)?, "trace": null }));
    }
    for name in files {
        let file = File { bytes: std::fs::read(&name)?, name: name.clone() };
        let imported = import(&[file], Choices::default())?;
        let trace = STANDARD.encode(imported.trace.ok_or("not a trace")?.to_bytes());
        println!("{}", json!({ "name": name, "scenario": imported.scenario, "trace": trace }));
    }
    Ok(())
}
