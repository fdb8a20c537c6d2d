//! Tells what a file is from what it holds.

use std::borrow::Cow;

use super::accounting::{self, Listing};
use super::table::{Header, is_blank, lines};
use super::{Error, Result, commands, conf, link, trace};

/// How much of a file [`is_trace`] needs.
pub const HEAD_BYTES: usize = 64 << 10;

pub(super) enum Kind {
    Link,
    ScenarioFile,
    Conf,
    /// `gres.conf`, which repeats what the node lines say.
    GresConf,
    Dump,
    Listing(Listing, Header),
    Trace,
}

/// Whether a file that starts so is for a `TraceReader`.
pub fn is_trace(head: &[u8]) -> bool {
    let head = &head[..head.len().min(HEAD_BYTES)];
    text(head).is_ok_and(|text| matches!(kind(&text), Ok(Kind::Trace)))
}

/// The columns of a table of jobs that starts so; none for any other file.
pub fn column_names(head: &[u8]) -> Vec<String> {
    let text = text(head).ok().filter(|text| !is_json(text) && !trace::is_swf(text));
    let find =
        |text: &str| Header::find(text, &trace::is_column).or_else(|| Header::find_any(text));
    text.and_then(|text| find(&text)).map(|header| header.names).unwrap_or_default()
}

pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes[..bytes.len().min(HEAD_BYTES)].contains(&0) {
        return Err(Error::new(
            "this is not UTF-8 text. Unpack it if it is compressed; save it as \"CSV UTF-8\" if it is a workbook or UTF-16",
        ));
    }
    Ok(lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)))
}

/// The strict reader is several times as fast as the lossy one.
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}

pub(super) fn is_json(text: &str) -> bool {
    // A prompt may come first.
    lines(text).filter(|(_, line)| !line.trim().is_empty()).take(2).any(|(_, line)| {
        let line = line.trim();
        line == "{" || line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
    })
}

pub(super) fn kind(text: &str) -> Result<Kind> {
    let starts_with = |keys: &[&str]| {
        lines(text).any(|(_, line)| {
            let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
            key.is_some_and(|key| keys.contains(&key))
        })
    };
    if link::is_link(text) {
        return Ok(Kind::Link);
    }
    if is_json(text) {
        return Ok(Kind::Trace);
    }
    if starts_with(&["format"])
        || text.lines().any(|it| ["[priority]", "[[nodes]]"].contains(&it.trim()))
    {
        return Ok(Kind::ScenarioFile);
    }
    if accounting::is_dump(text) {
        return Ok(Kind::Dump);
    }
    if let Some(error) = other_output(text) {
        return Err(error);
    }
    let is_gres = |line: &str| {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        words.any(|word| ["Name=", "AutoDetect="].iter().any(|key| word.starts_with(key)))
    };
    let has_settings = conf::has_settings(text);
    if text.lines().any(is_gres)
        && !conf::is_shown(text)
        && (has_settings || starts_with(&["Name", "AutoDetect"]))
    {
        return Ok(Kind::GresConf);
    }
    if has_settings {
        return Ok(Kind::Conf);
    }
    if trace::is_swf(text) {
        return Ok(Kind::Trace);
    }
    let header = Header::find(text, &|key| trace::is_column(key) || accounting::is_column(key));
    match header.or_else(|| Header::find_any(text)) {
        Some(header) => {
            Ok(Listing::of(&header).map_or(Kind::Trace, |it| Kind::Listing(it, header)))
        }
        None => Err(unknown(text)),
    }
}

/// Says what a file lacks, as far as its rows show what it is.
pub(super) fn unknown(text: &str) -> Error {
    let Some((_, row)) = lines(text).find(|(_, line)| !is_blank(line)) else {
        return Error::new("this file is empty");
    };
    let has_dates = row
        .split(['|', ',', ';', '\t', ' '])
        .any(|cell| cell.len() >= 10 && super::time_stamp::read(cell, None).is_some());
    let (jobs, shares, accounts) = (commands::JOBS, commands::SHARES, commands::ASSOCIATIONS);
    Error::new(match row.matches(['|', ',', ';', '\t']).count() {
        3.. if has_dates => format!(
            "these jobs have no header, so their columns are unknown. Add one, or export with: {jobs}"
        ),
        3.. if row.contains("0.") => format!(
            "this looks like sshare with no header, so its columns and tree are unknown. Export with: {shares}"
        ),
        3.. => format!(
            "this table has no header, so its columns are unknown. Export jobs with: {jobs}\nor accounts with: {accounts}"
        ),
        _ => "this is not a slurm.conf, the output of scontrol, sacctmgr, sshare or sacct, an SWF trace, a table of jobs or a scenario file".to_owned(),
    })
}

/// Slurm's other outputs, which people reach for and which lack what is needed.
fn other_output(text: &str) -> Option<Error> {
    const OUTPUTS: [(&[&str], &str, &str); 10] = [
        (
            &["jobid", "nodelist(reason)"],
            "squeue, which shows only the jobs of one moment",
            commands::JOBS,
        ),
        (
            &["jobid", "priority", "fairshare"],
            "sprio, which shows only waiting jobs",
            commands::JOBS,
        ),
        (
            &["jobid=", "jobname="],
            "scontrol show job, which shows only the jobs of one moment",
            commands::JOBS,
        ),
        (
            &["partition", "avail", "timelimit"],
            "sinfo, which does not describe the nodes",
            commands::CONFIG,
        ),
        (&["type ", "name ", "id"], "sacctmgr show tres, which holds no policy", commands::CONFIG),
        (&["add ", " account "], "a script of sacctmgr commands, not their result", commands::DUMP),
        (&["add ", " qos "], "a script of sacctmgr commands, not their result", commands::DUMP),
        (
            &["sacctmgr ", " add "],
            "a script of sacctmgr commands, not their result",
            commands::DUMP,
        ),
        (&["%yaml"], "YAML, which is not read", commands::JOBS),
        (&["dbdhost="], "slurmdbd.conf, which holds no policy", commands::CONFIG),
    ];
    lines(text).filter(|(_, line)| !line.starts_with('#')).take(20).find_map(|(number, line)| {
        let line = line.trim().to_ascii_lowercase();
        let (_, what, command) = OUTPUTS.iter().find(|(marks, ..)| {
            line.starts_with(marks[0]) && marks.iter().all(|mark| line.contains(mark))
        })?;
        Some(Error::at(number, format!("this is {what}. In its place, export: {command}")))
    })
}
