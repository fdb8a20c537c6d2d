//! Reading and writing files. Expected values are those that Slurm printed, or arithmetic.

mod accounting;
mod conf;
mod documents;
mod export;
mod mangled;
mod overlays;
mod periods;
mod requests;
mod spelling;
mod traces;

use fairshare_explorer::formats::{Choices, File, Imported, Result, import};
use fairshare_explorer::workload::Workload;

/// Named by position, unless a text starts with `@name` and a line break.
fn files(texts: &[&str]) -> Vec<File> {
    let file = |(position, text): (usize, &&str)| {
        let named = text.strip_prefix('@').and_then(|rest| rest.split_once('\n'));
        let name = named.map_or(format!("input{position}"), |(name, _)| name.to_owned());
        File { name, bytes: named.map_or(*text, |(_, text)| text).into() }
    };
    texts.iter().enumerate().map(file).collect()
}

fn try_read(texts: &[&str]) -> Result<Imported> {
    import(&files(texts), Choices::default())
}

fn read(texts: &[&str]) -> Imported {
    try_read(texts).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_refused(texts: &[&str], words: &str) {
    let message = try_read(texts).map(|imported| imported.counts).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn workload(imported: &Imported) -> Workload {
    imported.trace.as_ref().unwrap().workload(&imported.scenario).unwrap()
}

fn in_tests(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// One of the outputs that real Slurm gave for one cluster.
fn recorded(name: &str) -> String {
    in_tests(&format!("slurm/cases/formats/{name}"))
}
