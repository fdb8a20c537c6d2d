//! The small values that all of Slurm's files share.

use serde::de::DeserializeOwned;
use serde::de::value::{Error as NoSuchWord, StrDeserializer};

use super::Notes;
use super::error::quoted;
use crate::scenario::{Duration, PreemptMode};

/// A factor, with a decimal point or a decimal comma.
pub(super) fn factor(text: &str) -> Result<f64, String> {
    let factor = text.replace(',', ".").parse().ok().filter(|factor: &f64| factor.is_finite());
    factor.ok_or_else(|| format!("{} is not a number", quoted(text)))
}

pub(super) fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub(super) fn is_unset(text: &str) -> bool {
    is_one_of(text, &["", "unlimited", "infinite", "-1", "none", "n/a", "(null)"])
}

/// `None` for UNLIMITED and its like.
pub(super) fn optional<T>(
    text: &str,
    read: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    if is_unset(text) { Ok(None) } else { read(text).map(Some) }
}

/// A time string, rounded up to minutes as Slurm keeps it.
pub(super) fn minutes(text: &str) -> Result<Duration, String> {
    text.parse().map(Duration::rounded_up_to_minutes)
}

pub(super) fn yes_or_no(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "yes" | "y" | "true" | "up" | "1" => Ok(true),
        "no" | "n" | "false" | "down" | "0" => Ok(false),
        _ => Err(format!("{} is neither YES nor NO", quoted(text))),
    }
}

pub(super) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty() && *item != "(null)")
}

/// The names of accounts and QOS, which Slurm keeps in lower case.
pub(super) fn names(text: &str) -> Vec<String> {
    list(text).map(str::to_lowercase).collect()
}

/// The variant of one of the scenario's enums that a scenario file spells this way.
pub(super) fn variant<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<NoSuchWord>::new(word)).ok()
}

/// `None` where it follows the cluster's.
pub(super) fn preempt_mode(text: &str, notes: &mut Notes) -> Option<PreemptMode> {
    let mut mode = None;
    for word in list(&text.to_ascii_uppercase()).filter(|word| *word != "CLUSTER") {
        match variant(word) {
            Some(known) => mode = Some(known),
            None => notes.leave_out(word),
        }
        if word == "SUSPEND" {
            mode = Some(PreemptMode::Off);
        }
    }
    mode
}
