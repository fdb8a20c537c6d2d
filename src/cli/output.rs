//! Output for a terminal or a script.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::formats::pseudonyms::Hide;

#[derive(clap::Args)]
pub struct Names {
    /// Keep imported users' names, which are otherwise replaced by pseudonyms
    #[arg(long)]
    real_names: bool,
    /// Replace the accounts' names too
    #[arg(long, conflicts_with = "real_names")]
    hide_accounts: bool,
}

impl Names {
    pub fn hidden(&self) -> Hide {
        match (self.real_names, self.hide_accounts) {
            (true, _) => Hide::Nothing,
            (_, true) => Hide::UsersAndAccounts,
            _ => Hide::Users,
        }
    }
}

/// The first row is the heading. The first `text_columns` are set left and the rest right.
pub fn print_table(
    out: &mut dyn Write,
    text_columns: usize,
    rows: &[Vec<String>],
) -> io::Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    writeln!(out)?;
    for row in &rows {
        let mut line = String::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            line += &match column < text_columns {
                true => format!("{cell:<width$}  "),
                false => format!("{cell:>width$}  "),
            };
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub fn heading(labels: &[&str]) -> Vec<String> {
    labels.iter().map(ToString::to_string).collect()
}

/// Names come from users' files, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn print_json(out: &mut dyn Write, value: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string_pretty(value)?)?)
}

/// To the file if one is named, and never over an input.
pub fn write_document<'a>(
    path: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a String>,
    text: &str,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(out.write_all(text.as_bytes())?) };
    if let Ok(target) = path.canonicalize() {
        let is_target = |each: &String| Path::new(each).canonicalize().is_ok_and(|it| it == target);
        ensure!(!inputs.into_iter().any(is_target), "{}: this is an input", path.display());
    }
    fs::write(path, text).with_context(|| path.display().to_string())
}
