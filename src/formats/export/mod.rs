//! The difference between two scenarios, as `slurm.conf` lines and `sacctmgr` commands.

mod conf;
mod nodes;
mod partitions;
mod sacctmgr;

use std::fmt;

use serde::Serialize;

use super::Result;
use crate::scenario::Scenario;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Export {
    /// Lines for `slurm.conf`, with comments that say where they go.
    pub conf: Vec<String>,
    /// For a POSIX shell, in an order that Slurm accepts.
    pub commands: Vec<String>,
    /// Commands that delete associations or QOS, and their usage with them.
    pub removals: Vec<String>,
}

/// Both scenarios must be valid, and hold real names. Demand and usage are not Slurm settings, so
/// changes to them are left out.
pub fn export(before: &Scenario, after: &Scenario) -> Result<Export> {
    let (commands, removals) = sacctmgr::commands(before, after)?;
    Ok(Export { conf: conf::lines(before, after)?, commands, removals })
}

impl fmt::Display for Export {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sections = [
            ("Run these as a Slurm administrator", "", &self.commands),
            ("Edit slurm.conf, then run scontrol reconfigure", "", &self.conf),
            ("These delete usage for good. Remove the # to run them", "# ", &self.removals),
        ];
        let mut gap = "";
        for (heading, prefix, lines) in sections.iter().filter(|(.., lines)| !lines.is_empty()) {
            writeln!(out, "{gap}## {heading}")?;
            lines.iter().try_for_each(|line| writeln!(out, "{prefix}{line}"))?;
            gap = "\n";
        }
        if gap.is_empty() { writeln!(out, "## No Slurm setting differs") } else { Ok(()) }
    }
}

/// Keys and values as Slurm spells them. An empty value is unset.
type Settings = Vec<(&'static str, String)>;

/// The settings of `after` that differ. Both list the same keys.
fn changed(before: &Settings, after: Settings) -> Settings {
    after.into_iter().zip(before).filter(|(new, old)| new != *old).map(|(new, _)| new).collect()
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// A scenario file spells the variants of its enums as Slurm does.
fn word(variant: impl Serialize) -> String {
    text(serde_json::to_value(variant).unwrap_or_default().as_str())
}
