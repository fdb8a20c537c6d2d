//! Prints, as JSON, what the browser benchmark sends to a worker: every preset, then each trace named.

use std::error::Error;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fairshare_explorer::formats::{Choices, File, import};
use fairshare_explorer::scenario::presets;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    for name in presets::names() {
        println!("{}", json!({ "name": name, "scenario": presets::load(name)?, "trace": null }));
    }
    for name in std::env::args().skip(1) {
        let file = File { bytes: std::fs::read(&name)?, name: name.clone() };
        let imported = import(&[file], Choices::default())?;
        let trace = STANDARD.encode(imported.trace.ok_or("not a trace")?.to_bytes());
        println!("{}", json!({ "name": name, "scenario": imported.scenario, "trace": trace }));
    }
    Ok(())
}
