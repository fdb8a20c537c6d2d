//! A disposable worker's side of an import. Its memory goes when it is terminated.

use std::sync::Arc;

use js_sys::{Array, Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::inbox::GivenFile;
use crate::formats::scenario_file::Agenda;
use crate::formats::{
    self, Choices, Columns, Error, File, HEAD_BYTES, MAX_FILE_BYTES, Notes, Placement, Trace,
    TraceReader, Week,
};
use crate::scenario::{ROOT, Scenario};
use crate::web::work::Work;

const PROGRESS_STEP: f64 = 0.02;
const UNREADABLE: &str =
    "this cannot be read: it is a folder, or it has changed since it was chosen";

#[wasm_bindgen]
extern "C" {
    type FileReaderSync;
    #[wasm_bindgen(constructor)]
    fn new() -> FileReaderSync;
    #[wasm_bindgen(method, catch, js_name = readAsArrayBuffer)]
    fn read(this: &FileReaderSync, blob: &Blob) -> Result<JsValue, JsValue>;

    /// An array with a view of the bytes and no copy, good until the next allocation.
    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn viewing(bytes: &[u8]) -> Array;

    type Stream;
    #[wasm_bindgen(method)]
    fn stream(this: &GivenFile) -> Stream;
    #[wasm_bindgen(method, js_name = getReader)]
    fn reader(this: &Stream) -> Stream;
    #[wasm_bindgen(method, catch, js_name = read)]
    async fn next(this: &Stream) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// The files that the trace of an earlier reading was read from.
    pub trace_files: Vec<String>,
    pub base: Option<Scenario>,
    /// What goes with the base.
    pub agenda: Agenda,
    pub columns: Columns,
    pub placement: Placement,
}

impl Order {
    pub fn lay_over(&mut self, work: Option<&Work>) {
        let document = work.map(Work::document);
        self.base = document.as_ref().map(|it| it.scenario.clone());
        self.agenda = document.map(|it| it.agenda).unwrap_or_default();
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub trace_files: Vec<String>,
    /// The header of the table of jobs, if one was given.
    pub column_names: Vec<String>,
    pub error: Option<Error>,
    pub found: Option<Found>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Found {
    pub scenario: Scenario,
    pub agenda: Agenda,
    pub notes: Notes,
    pub missing_includes: Vec<String>,
    /// It is a scenario file or a link alone, so there is nothing to ask.
    pub is_document: bool,
    /// A scenario file, a link or the open scenario had chosen this trace and its period already.
    pub has_period: bool,
    pub weeks: Vec<Week>,
    /// The trace's accounts that the starting scenario lacks.
    pub new_accounts: Vec<String>,
}

/// The message is an [`Order`] as JSON, the files, the trace that they gave before, and that of the
/// order's base. Each reply is the part read so far, and the last a [`Report`] as JSON with the
/// bytes of a trace that was read.
pub async fn serve(message: Array, reply: fn(&JsValue)) {
    let order = serde_json::from_str(&message.get(0).as_string().unwrap_or_default());
    let mut reading = Reading { reply, report: Report::default(), bytes: None };
    let files =
        message.get(1).unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
    let [known, of_base] = [2, 3].map(|index| message.get(index).dyn_into().ok());
    match reading.import(order.unwrap_or_default(), files, known, of_base).await {
        Ok(found) => reading.report.found = Some(found),
        Err(error) => reading.report.error = Some(error),
    }
    let report = serde_json::to_string(&reading.report).unwrap_or_default();
    reply(&Array::of2(&report.into(), &reading.bytes.into()));
}

pub fn read_trace(bytes: &Blob) -> formats::Result<Trace> {
    Trace::from_bytes(&read(bytes, usize::MAX)?)
}

struct Reading {
    reply: fn(&JsValue),
    report: Report,
    bytes: Option<Blob>,
}

impl Reading {
    async fn import(
        &mut self,
        Order { trace_files, mut base, mut agenda, mut columns, placement }: Order,
        given: Vec<GivenFile>,
        known: Option<Blob>,
        of_base: Option<Blob>,
    ) -> formats::Result<Found> {
        let (files, traced) = self.sort(given)?;
        let document = files.iter().find_map(|file| formats::read_document(file).ok());
        if let (Some(document), 1, 0) = (&document, files.len(), traced.len()) {
            let mut notes = Notes::default();
            notes.assumed.extend(document.model_warning().map(String::from));
            let (scenario, agenda) = (document.scenario.clone(), document.agenda.clone());
            return Ok(Found { scenario, agenda, notes, is_document: true, ..Found::default() });
        }
        if columns.is_empty() {
            columns = formats::saved_columns(&files);
        }
        let trace =
            match (traced.is_empty(), known.filter(|_| trace_files == self.report.trace_files)) {
                (false, Some(known)) => Some(read_trace(&known)?),
                (false, None) => Some(self.stream(&traced, &columns).await?),
                (true, _) => {
                    of_base.filter(|_| document.is_none()).map(|it| read_trace(&it)).transpose()?
                }
            };
        // The same file read with other columns holds other jobs.
        for scenario in base.iter_mut().chain(agenda.scenarios().map(Arc::make_mut)) {
            if let Some((source, trace)) = scenario.trace.as_mut().zip(trace.as_ref())
                && source.columns != trace.columns
            {
                source.fingerprint.clear();
            }
        }
        let start = document.as_ref().map(|it| &it.scenario).or(base.as_ref());
        let mut found = Found::default();
        if let Some(trace) = &trace {
            found.weeks = trace.weeks();
            found.has_period = start.is_some_and(|start| trace.is_source_of(start));
            let known = start.map(|start| start.subtree_names(ROOT)).unwrap_or_default();
            let new =
                trace.accounts().into_iter().filter(|it| !it.is_empty() && !known.contains(*it));
            found.new_accounts = new.map(Into::into).collect();
        }
        let formats::Imported { scenario, agenda, notes, missing_includes, .. } =
            formats::import(&files, Choices { base, agenda, trace, columns, placement })?;
        Ok(Found { scenario, agenda, notes, missing_includes, ..found })
    }

    /// Reads every file but those of the trace.
    fn sort(&mut self, given: Vec<GivenFile>) -> formats::Result<(Vec<File>, Vec<GivenFile>)> {
        let (mut files, mut traced) = (Vec::new(), Vec::new());
        for file in given {
            let name = file.name();
            let start = |length| read(&file, length).map_err(|error| error.in_file(&name));
            let head = start(HEAD_BYTES)?;
            if formats::is_trace(&head) {
                let (names, order) = (&mut self.report.trace_files, TraceReader::order(&name));
                let at = names.partition_point(|other| TraceReader::order(other) < order);
                names.insert(at, name);
                traced.insert(at, file);
                self.report.column_names = formats::column_names(&head);
            } else {
                files.push(File { bytes: start(MAX_FILE_BYTES + 1)?, name });
            }
        }
        Ok((files, traced))
    }

    /// `FileReaderSync` would hold every chunk until the worker is next idle.
    async fn stream(&mut self, files: &[GivenFile], columns: &Columns) -> formats::Result<Trace> {
        let mut reader = TraceReader::new(&files[0].name(), columns);
        let size: f64 = files.iter().map(|file| file.size()).sum();
        let (mut length, mut told) = (0.0, 0.0);
        for (place, file) in files.iter().enumerate() {
            let (name, chunks) = (file.name(), file.stream().reader());
            if place > 0 {
                reader.next_file(&name)?;
            }
            loop {
                let next = chunks.next().await.and_then(|it| Reflect::get(&it, &"value".into()));
                let next = next.map_err(|_| Error::new(UNREADABLE).in_file(&name))?;
                let Some(chunk) = next.dyn_ref::<Uint8Array>() else { break };
                reader.push(&chunk.to_vec())?;
                length += f64::from(chunk.length());
                if length / size > told + PROGRESS_STEP {
                    told = length / size;
                    (self.reply)(&told.into());
                }
            }
        }
        let trace = reader.finish()?;
        let bytes = Blob::new_with_u8_array_sequence(&viewing(&trace.to_bytes()));
        self.bytes = Some(bytes.map_err(|_| Error::new("the browser has no room for the jobs"))?);
        Ok(trace)
    }
}

fn read(blob: &Blob, length: usize) -> formats::Result<Vec<u8>> {
    let part = blob.slice_with_f64_and_f64(0.0, length as f64);
    let buffer = part.and_then(|part| FileReaderSync::new().read(&part));
    buffer.map(|buffer| Uint8Array::new(&buffer).to_vec()).map_err(|_| Error::new(UNREADABLE))
}
