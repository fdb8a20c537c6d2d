//! Every parser sits behind one import or acts on its result, so one target reaches them all.
//!
//! The input is up to eight parts between zero bytes. A part is a file, named by its position so
//! that it can be included, unless it starts with one of these:
//!
//! | Mark | The rest is |
//! |---|---|
//! | `@` | `FIELD=NAME` lines, as for `--column` |
//! | `!` | `KEY=VALUE` lines, as for `--set` and `--vary` |
//! | `%` | lines for the forms: a byte for the form, a byte for the field, and the text |
//! | `&` | damage to the stored trace: two bytes for a place, and one to flip bits there |
//! | `$` | nothing; the scenario must also export, survive a link and simulate, which is slow |
#![no_main]

use std::sync::Arc;

use fairshare_explorer::formats::forms::Form;
use fairshare_explorer::formats::link::{self, Link};
use fairshare_explorer::formats::scenario_file::Document;
use fairshare_explorer::formats::{Choices, File, Trace, column_names, export, import};
use fairshare_explorer::scenario::{List, Scenario};
use fairshare_explorer::service::{Axis, Service};

const MARKS: &[u8] = b"@!%&$";
/// Larger scenarios are valid, and only slow.
const MOST_JOBS: usize = 1500;
const MOST_PARTS: usize = 300;

#[rustfmt::skip]
const FORMS: [Form; 15] = {
    use Form::*;
    [
        About, Priority, Scheduling, Preemption, Defaults, Account(0), Account(1), Appetite(1),
        User(1, 0), Route(0, 0), Event(0), Entry(List::Nodes, 0), Entry(List::Partitions, 0),
        Entry(List::Qos, 0), Entry(List::Kinds, 0),
    ]
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parts: Vec<&[u8]> = bytes.split(|&byte| byte == 0).take(8).collect();
    let marked = |mark: u8| parts.iter().find_map(|part| part.strip_prefix(&[mark]));
    let is_file = |part: &&&[u8]| part.first().is_none_or(|first| !MARKS.contains(first));
    let file =
        |(index, bytes): (usize, &&[u8])| File { name: index.to_string(), bytes: bytes.to_vec() };
    let files: Vec<File> = parts.iter().filter(is_file).enumerate().map(file).collect();
    files.iter().for_each(|file| drop(column_names(&file.bytes)));
    let columns = pairs(marked(b'@')).into_iter().collect();
    let Ok(imported) = import(&files, Choices { columns, ..Choices::default() }) else { return };
    if is_large(&imported.scenario) {
        return;
    }
    let mut scenario = imported.scenario.clone();
    for (key, value) in pairs(marked(b'!')) {
        let _ = Axis::read(&format!("{key}={value}"), &scenario);
        let _ = scenario.set(&key, &value);
    }
    if is_large(&scenario) || scenario.validate().is_err() {
        return;
    }
    fill_forms(marked(b'%').unwrap_or_default(), &mut scenario);
    let trace = match (imported.trace, marked(b'&')) {
        (Some(trace), Some(damage)) => damaged(&trace, damage),
        (trace, _) => trace,
    };
    if let Some(trace) = trace.as_ref().filter(|trace| trace.job_count() <= MOST_JOBS) {
        let _ = (trace.weeks(), trace.accounts(), trace.workload(&scenario));
    }
    if marked(b'$').is_some() && !is_large(&scenario) {
        let _ = export(&imported.scenario, &scenario);
        let document = Document::new(scenario.clone());
        if let Ok(written) = link::write(&document) {
            let read = link::read(&written).expect("our own link opens");
            assert_eq!(read, Link::Document(Box::new(document)));
        }
        simulate(scenario, trace);
    }
});

fn pairs(part: Option<&[u8]>) -> Vec<(String, String)> {
    let text = String::from_utf8_lossy(part.unwrap_or_default());
    let pairs = text.lines().take(8).filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

fn is_large(scenario: &Scenario) -> bool {
    let nodes: usize = scenario.nodes.iter().map(|group| group.count as usize).sum();
    let users: usize = scenario.accounts.iter().map(|account| account.users.len() + 1).sum();
    users.max(nodes) > MOST_PARTS
}

fn fill_forms(lines: &[u8], scenario: &mut Scenario) {
    for line in lines.split(|&byte| byte == b'\n').take(8) {
        let [form, field, text @ ..] = line else { continue };
        let form = FORMS[usize::from(*form) % FORMS.len()];
        let fields = form.fields(scenario);
        if let Some(field) = fields.get(usize::from(*field) % fields.len().max(1)) {
            let _ = form.set(scenario, field.path, &String::from_utf8_lossy(text));
        }
    }
    scenario.validate().expect("a form leaves a valid scenario");
}

fn damaged(trace: &Trace, damage: &[u8]) -> Option<Trace> {
    let mut bytes = trace.to_bytes();
    for &[low, high, flipped] in damage.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
        bytes[place] ^= flipped;
    }
    Trace::from_bytes(&bytes).ok()
}

fn simulate(scenario: Scenario, trace: Option<Trace>) {
    let scenario = Arc::new(Scenario { days: 1, warm_up_days: 0, ..scenario });
    let mut service = Service::new(trace.map(Arc::new));
    if service.workload(&scenario).is_ok_and(|workload| workload.jobs.len() <= MOST_JOBS) {
        let week = service.week(&scenario).expect("a valid scenario has figures");
        assert!(week.headlines.iter().all(|headline| !headline.text.contains("NaN")), "{week:?}");
    }
}
