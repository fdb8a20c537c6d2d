//! Turns the presets into JSON, which the page reads anyway. A TOML parser would add to its first load.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// In the order of the page's picker.
const PRESETS: &[&str] =
    &["empire-ai", "paice-tamia", "paice-killarney", "paice-vulcan", "kempner", "beatrix", "gvsu"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=www/presets");
    let mut files = String::new();
    for name in PRESETS {
        let text = fs::read_to_string(format!("www/presets/{name}.toml"))?;
        let mut scenario: toml::Table = text.parse().map_err(|error| format!("{name}: {error}"))?;
        let marks = scenario.remove("marks");
        let title = scenario["name"].as_str().ok_or("a preset's name is text")?;
        let json = serde_json::json!({ "scenario": scenario, "marks": marks }).to_string();
        writeln!(files, "File {{ name: {name:?}, title: {title:?}, json: {json:?} }},")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("presets.rs"), format!("[{files}]"))?)
}
