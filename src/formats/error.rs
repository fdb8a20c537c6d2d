//! Why an input cannot be used.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub struct Error {
    /// Empty when no one file is at fault.
    pub file: String,
    pub line: Option<u32>,
    pub cause: String,
    /// Set when the person can mend it by answering a question.
    pub need: Option<Need>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Need {
    /// The trace file of this name, to be read with these columns.
    Trace(String, super::Columns),
    /// Which of these column names holds what.
    Columns(Vec<String>),
    /// Whether dates give the day or the month first.
    DateOrder,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { file: String::new(), line: None, cause: cause.into(), need: None }
    }

    pub(super) fn at(line: u32, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: &str) -> Self {
        if self.file.is_empty() {
            self.file = file.to_owned();
        }
        self
    }

    pub(super) fn needing(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", None) => Ok(()),
            ("", Some(line)) => write!(out, "line {line}: "),
            (file, None) => write!(out, "{file}: "),
            (file, Some(line)) => write!(out, "{file}, line {line}: "),
        }?;
        out.write_str(&self.cause)
    }
}

/// A value for a message: in quotes, short, and with no control characters.
pub(super) fn quoted(value: &str) -> String {
    let shown: String = value.chars().filter(|letter| !letter.is_control()).take(60).collect();
    let cut = if value.chars().nth(60).is_some() { "…" } else { "" };
    format!("\"{shown}{cut}\"")
}
