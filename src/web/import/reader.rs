//! A disposable worker's side of an import. Its memory goes when it is terminated.

use js_sys::{Array, Uint8Array};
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

const CHUNK_BYTES: usize = 1 << 20;

#[wasm_bindgen]
extern "C" {
    type FileReaderSync;
    #[wasm_bindgen(constructor)]
    fn new() -> FileReaderSync;
    #[wasm_bindgen(method, catch, js_name = readAsArrayBuffer)]
    fn read(this: &FileReaderSync, blob: &Blob) -> Result<Buffer, JsValue>;

    type Buffer;
    #[wasm_bindgen(method, catch)]
    fn transfer(this: &Buffer, length: u32) -> Result<(), JsValue>;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub base: Option<Scenario>,
    pub columns: Columns,
    pub placement: Placement,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub trace_file: String,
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
pub fn serve(message: &Array, reply: &dyn Fn(&JsValue)) {
    let order = serde_json::from_str(&message.get(0).as_string().unwrap_or_default());
    let mut reading = Reading { reply, report: Report::default(), bytes: None };
    let files =
        message.get(1).unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
    let [known, of_base] = [2, 3].map(|index| message.get(index).dyn_into().ok());
    match reading.import(order.unwrap_or_default(), files, known, of_base) {
        Ok(found) => reading.report.found = Some(found),
        Err(error) => reading.report.error = Some(error),
    }
    let report = serde_json::to_string(&reading.report).unwrap_or_default();
    reply(&Array::of2(&report.into(), &reading.bytes.into()));
}

pub fn read_trace(bytes: &Blob) -> formats::Result<Trace> {
    Trace::from_bytes(&read(bytes, 0.0, usize::MAX)?)
}

struct Reading<'a> {
    reply: &'a dyn Fn(&JsValue),
    report: Report,
    bytes: Option<Blob>,
}

impl Reading<'_> {
    fn import(
        &mut self,
        Order { mut base, mut columns, placement }: Order,
        given: Vec<GivenFile>,
        known: Option<Blob>,
        of_base: Option<Blob>,
    ) -> formats::Result<Found> {
        let (files, traced) = self.sort(given)?;
        let document = files.iter().find_map(|file| formats::read_document(file).ok());
        if let (Some(document), 1, None) = (&document, files.len(), &traced) {
            let mut notes = Notes::default();
            notes.assumed.extend(document.model_warning().map(String::from));
            let (scenario, agenda) = (document.scenario.clone(), document.agenda.clone());
            return Ok(Found { scenario, agenda, notes, is_document: true, ..Found::default() });
        }
        if columns.is_empty() {
            columns = formats::saved_columns(&files);
        }
        let trace = match (traced, known) {
            (Some(_), Some(known)) => Some(read_trace(&known)?),
            (Some(file), None) => Some(self.stream(&file, &columns)?),
            (None, _) => {
                of_base.filter(|_| document.is_none()).map(|it| read_trace(&it)).transpose()?
            }
        };
        // The same file read with other columns holds other jobs.
        if let Some((source, trace)) =
            base.as_mut().and_then(|it| it.trace.as_mut()).zip(trace.as_ref())
            && source.columns != trace.columns
        {
            source.fingerprint.clear();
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
            formats::import(&files, Choices { base, trace, columns, placement })?;
        Ok(Found { scenario, agenda, notes, missing_includes, ..found })
    }

    /// Reads every file but the trace.
    fn sort(&mut self, given: Vec<GivenFile>) -> formats::Result<(Vec<File>, Option<GivenFile>)> {
        let (mut files, mut traced) = (Vec::new(), None::<GivenFile>);
        for file in given {
            let name = file.name();
            let start = |length| read(&file, 0.0, length).map_err(|error| error.in_file(&name));
            let head = start(HEAD_BYTES)?;
            if !formats::is_trace(&head) {
                files.push(File { bytes: start(MAX_FILE_BYTES + 1)?, name });
            } else if let Some(first) = traced.replace(file) {
                return Err(formats::two_traces(&first.name(), &name));
            } else {
                self.report.column_names = formats::column_names(&head);
                self.report.trace_file = name;
            }
        }
        Ok((files, traced))
    }

    fn stream(&mut self, file: &GivenFile, columns: &Columns) -> formats::Result<Trace> {
        let (name, size, mut from) = (file.name(), file.size(), 0.0);
        let mut reader = TraceReader::new(&name, columns);
        while from < size {
            reader.push(&read(file, from, CHUNK_BYTES).map_err(|error| error.in_file(&name))?)?;
            from += CHUNK_BYTES as f64;
            (self.reply)(&(from / size).min(1.0).into());
        }
        let trace = reader.finish()?;
        let parts = Array::of1(&Uint8Array::from(&*trace.to_bytes()));
        let bytes = Blob::new_with_u8_array_sequence(&parts);
        self.bytes = Some(bytes.map_err(|_| Error::new("the browser has no room for the jobs"))?);
        Ok(trace)
    }
}

fn read(blob: &Blob, from: f64, length: usize) -> formats::Result<Vec<u8>> {
    let part = blob.slice_with_f64_and_f64(from, from + length as f64);
    match part.and_then(|part| FileReaderSync::new().read(&part)) {
        Ok(buffer) => {
            let bytes = Uint8Array::new(&buffer).to_vec();
            // Frees it now: the collector would let a large file's chunks pile up.
            let _ = buffer.transfer(0);
            Ok(bytes)
        }
        Err(_) => Err(Error::new(
            "this cannot be read: it is a folder, or it has changed since it was chosen",
        )),
    }
}
