//! Reads a trace from chunks of any size, keeping the jobs and none of the text.

use super::columns::{Columns, is_column};
use super::json::Json;
use super::records::Records;
use super::row::Tally;
use super::store::Trace;
use super::swf::{Swf, is_swf};
use crate::formats::checksum::{CRC32, Digest};
use crate::formats::table::Header;
use crate::formats::{Error, Result, base_name, commands, kind};

/// The form of the file and the order of its dates are learnt from this much of it.
const HEAD_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: usize = 4 << 20;

/// Report progress between calls to [`TraceReader::push`]; to cancel, drop the reader.
pub struct TraceReader {
    /// The one being read.
    file: String,
    trace: Trace,
    tally: Tally,
    /// Where each file after the first begins in the trace's ids.
    file_starts: Vec<u32>,
    /// Whether the files that are finished were JSON.
    was_json: bool,
    form: Option<Form>,
    /// The head until the form is known, and then the start of a line.
    held: Vec<u8>,
    line: u32,
    after_return: bool,
    length: u64,
    checksum: Digest,
}

enum Form {
    Table(Box<Records>),
    Json(Box<Json>),
    Swf(Swf),
}

impl TraceReader {
    pub fn new(file: &str, columns: &Columns) -> Self {
        let name = base_name(file).to_owned();
        Self {
            file: file.to_owned(),
            trace: Trace { file: name, columns: columns.clone(), ..Trace::default() },
            tally: Tally::default(),
            file_starts: Vec::new(),
            was_json: false,
            form: None,
            held: Vec::new(),
            line: 0,
            after_return: false,
            length: 0,
            checksum: CRC32.digest(),
        }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        self.length += chunk.len() as u64;
        self.checksum.update(chunk);
        let mut read = || {
            let room = if self.form.is_some() { 0 } else { HEAD_BYTES - self.held.len() };
            let (head, rest) = chunk.split_at(room.min(chunk.len()));
            self.held.extend_from_slice(head);
            if rest.is_empty() {
                return Ok(());
            }
            self.open()?;
            self.read(rest)
        };
        read().map_err(|error| error.in_file(&self.file))
    }

    /// What is pushed from now on is another export of the same cluster. The same files must come
    /// in the same order to give the same trace, so go by [`Self::order`].
    pub fn next_file(&mut self, file: &str) -> Result<()> {
        self.close().map_err(|error| error.in_file(&self.file))?;
        self.file_starts.push(self.trace.ids.len() as u32);
        self.trace.file.extend([Trace::BETWEEN_FILES, base_name(file)]);
        (self.file, self.line, self.after_return) = (file.to_owned(), 0, false);
        Ok(())
    }

    /// The key to sort a trace's files by, wherever they are kept.
    pub fn order(file: &str) -> (&str, &str) {
        (base_name(file), file)
    }

    pub fn finish(mut self) -> Result<Trace> {
        self.close().map_err(|error| error.in_file(&self.file))?;
        if self.trace.rows.is_empty() {
            let cause = format!("{}. Export with: {}", self.tally.why_empty(), commands::JOBS);
            return Err(Error::new(cause).in_file(&self.file));
        }
        self.tally.add_to(&mut self.trace.notes);
        self.trace.fingerprint = format!("{}-{:08x}", self.length, self.checksum.finalize());
        self.trace.settle(&self.file_starts);
        Ok(self.trace)
    }

    fn close(&mut self) -> Result<()> {
        self.open()?;
        self.read(b"\n")?;
        match self.form.take() {
            Some(Form::Table(records)) => self.tally = records.finish(&mut self.trace)?,
            Some(Form::Json(json)) => self.tally = json.finish(&mut self.trace)?,
            Some(Form::Swf(swf)) => swf.finish(&mut self.trace),
            None => {}
        }
        Ok(())
    }

    /// Learns the form from the head, and reads the head.
    fn open(&mut self) -> Result<()> {
        if self.form.is_some() {
            return Ok(());
        }
        let head = std::mem::take(&mut self.held);
        let text = kind::text(&head)?;
        let is_json = kind::is_json(&text);
        let is_swf = !is_json && is_swf(&text);
        if !self.file_starts.is_empty() {
            self.check_joins(is_json, is_swf)?;
        }
        self.was_json = is_json;
        let tally = std::mem::take(&mut self.tally);
        self.form = Some(if is_json {
            Form::Json(Box::new(Json::new(tally)))
        } else if is_swf {
            Form::Swf(Swf::default())
        } else {
            let header = Header::find(&text, &is_column).or_else(|| Header::find_any(&text));
            let header = header.ok_or_else(|| kind::unknown(&text))?;
            Form::Table(Box::new(Records::new(header, &text, &self.trace.columns, tally)?))
        });
        self.read(head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head))
    }

    fn check_joins(&self, is_json: bool, is_swf: bool) -> Result<()> {
        if is_swf || self.trace.processors.is_some() {
            Err(Error::new(
                "an SWF trace has its own clock and machine, so it cannot be joined with another trace. Give one at a time",
            ))
        } else if is_json != self.was_json {
            Err(Error::new(
                "sacct's JSON is in UTC and its tables are in local time, so they cannot be joined. Export all in one form",
            ))
        } else {
            Ok(())
        }
    }

    fn read(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(Form::Json(json)) = &mut self.form {
            return json.push(bytes, &mut self.trace);
        }
        let mut from = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let mut line = &bytes[from..at];
            let mut started = std::mem::take(&mut self.held);
            if !started.is_empty() {
                started.extend_from_slice(line);
                line = &started;
            }
            if !(self.after_return && line.is_empty() && bytes[at] == b'\n') {
                self.read_line(line)?;
            }
            (from, self.after_return) = (at + 1, bytes[at] == b'\r');
        }
        if self.held.len() + bytes.len() - from > MAX_LINE_BYTES {
            return Err(Error::at(
                self.line + 1,
                "this line is longer than 4 MB, so it is not a job",
            ));
        }
        self.held.extend_from_slice(&bytes[from..]);
        Ok(())
    }

    fn read_line(&mut self, bytes: &[u8]) -> Result<()> {
        self.line = self.line.saturating_add(1);
        let line = kind::lossy(bytes);
        match &mut self.form {
            Some(Form::Table(records)) => records.read_line(self.line, &line, &mut self.trace),
            Some(Form::Swf(swf)) => {
                swf.read_line(&line, &mut self.trace).map_err(|cause| Error::at(self.line, cause))
            }
            _ => Ok(()),
        }
    }
}
