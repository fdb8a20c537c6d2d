//! Which recorded jobs a scenario replays. The jobs themselves stay in their file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Defaults, Scenario, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraceSource {
    /// Without its folder. Exports that were joined are all named.
    pub file: String,
    /// The file's length and checksum.
    pub fingerprint: String,
    /// The cluster's wall clock at time 0, as seconds since 1970-01-01T00:00:00 with no zone.
    pub start: i64,
    /// The nodes are a guess from the jobs, and nobody has said that it is right. No verdict
    /// should rest on them.
    #[serde(skip_serializing_if = "is_default")]
    pub cluster_unconfirmed: bool,
    /// How the person said to read the file, where its header does not settle it.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: BTreeMap<String, String>,
    /// The account and the user in this scenario of each of the trace's owners, in order of first
    /// appearance. Whatever renames an account or a user renames it here too.
    pub owners: Vec<(String, String)>,
    /// By partition, the defaults under which the jobs ran. Requests are worked out against these,
    /// so that changing a default does not change what was asked for.
    #[serde(skip_serializing_if = "is_default")]
    pub recorded_defaults: BTreeMap<String, Defaults>,
}

impl Scenario {
    pub fn has_guessed_cluster(&self) -> bool {
        self.trace.as_ref().is_some_and(|source| source.cluster_unconfirmed)
    }

    /// Makes the period the seven days of its trace from this moment on the cluster's clock.
    pub fn show_week(&mut self, start: i64) {
        if let Some(source) = &mut self.trace {
            (source.start, self.days) = (start, 7);
        }
    }
}
