//! The table as a page of the manual.

use std::collections::BTreeSet;

use super::{Scope, Setting, settings};
use crate::scenario::Place;

/// A Markdown section for each group, with a row for each setting.
pub fn settings_reference() -> String {
    let mut page = String::new();
    for group in settings().map(|setting| setting.group).collect::<BTreeSet<_>>() {
        page += &format!("\n## {}\n\n", group.title());
        page += "| Key | Meaning | Unit | Values | In Slurm |\n|---|---|---|---|---|\n";
        page.extend(settings().filter(|setting| setting.group == group).map(row));
    }
    page
}

fn row(setting: &Setting) -> String {
    let key = setting.key_for(match setting.scope {
        Scope::Cluster | Scope::Tiered => "",
        Scope::Tier => "TIER",
        Scope::Account | Scope::Shareholder | Scope::Appetite => "ACCOUNT",
        Scope::Qos => "QOS",
        Scope::Partition => "PARTITION",
        Scope::Billing => "PARTITION.TRES",
        Scope::Tres => "TRES",
        Scope::NodeGroup => "GROUP",
        Scope::JobKind => "KIND",
    });
    let slurm = setting.slurm.map(|slurm| {
        let place = match slurm.place {
            Place::Conf => "slurm.conf",
            Place::SchedulerParameters => "SchedulerParameters",
            Place::PartitionLine => "the partition's line",
            Place::NodeLine => "the nodes' line",
            Place::Account => "sacctmgr, on the account",
            Place::Qos => "sacctmgr, on the QOS",
        };
        format!("`{}` in {place}", slurm.name)
    });
    let (help, unit, values) = (setting.help, setting.unit.name(), setting.allowed());
    format!("| `{key}` | {help} | {unit} | {values} | {} |\n", slurm.unwrap_or_default())
}
