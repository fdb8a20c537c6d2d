//! From the text of a configuration to lines, and from a line to its keys and values.

use crate::formats::table::lines;
use crate::formats::values::is_one_of;

/// The paths of the Include lines, as written.
pub fn includes(text: &str) -> Vec<String> {
    logical_lines(text).iter().filter_map(|(_, line)| included_path(line)).map(Into::into).collect()
}

/// Whether the text is `scontrol show` output.
pub fn is_shown(text: &str) -> bool {
    ["CPUTot=", "TotalNodes=", "Configuration data as of", "SLURM_VERSION"]
        .iter()
        .any(|mark| text.lines().any(|line| !line.starts_with('#') && line.contains(mark)))
}

pub fn included_path(line: &str) -> Option<&str> {
    let (word, path) = line.trim().split_once(char::is_whitespace)?;
    let path = path.trim().trim_matches('"');
    (word.eq_ignore_ascii_case("include") && !path.contains([' ', '='])).then_some(path)
}

/// Lines without their comments, joined where they end in a backslash.
pub fn logical_lines(text: &str) -> Vec<(u32, String)> {
    let mut joined: Vec<(u32, String)> = Vec::new();
    let mut continues = false;
    for (number, line) in lines(text) {
        let comment = line.match_indices('#').find(|(at, _)| !line[..*at].ends_with('\\'));
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end().replace("\\#", "#");
        let will_continue = (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
        let line = &line[..line.len() - usize::from(will_continue)];
        match joined.last_mut() {
            Some((_, last)) if continues => last.push_str(line),
            _ if line.is_empty() && !will_continue => {}
            _ => joined.push((number, line.to_owned())),
        }
        continues = will_continue;
    }
    joined
}

/// `scontrol` spreads a node or a partition over several lines, and has no comments.
pub fn shown_lines(text: &str) -> Vec<(u32, String)> {
    let mut joined: Vec<(u32, String)> = Vec::new();
    let mut in_record = false;
    for (number, line) in lines(text).filter(|(_, line)| line.contains('=')) {
        let key = line.trim_start().split('=').next().unwrap_or_default();
        let starts = is_one_of(key, &["NodeName", "PartitionName", "ReservationName"]);
        in_record = starts || (in_record && !key.ends_with(' '));
        // Free text may look like entries.
        let line = ["Reason=", "Comment=", "Extra="]
            .iter()
            .fold(line, |line, free| line.split(free).next().unwrap_or_default());
        match joined.last_mut() {
            Some((_, last)) if in_record && !starts => last.extend([" ", line]),
            _ => joined.push((number, line.to_owned())),
        }
    }
    joined
}

/// The line's keys and values, and whether it has words that are neither.
pub fn pairs(line: &str) -> (Vec<(&str, &str)>, bool) {
    let (mut pairs, mut has_stray_words) = (Vec::new(), false);
    let mut rest = line.trim();
    while !rest.is_empty() {
        let ends_key = |letter: char| letter == '=' || letter.is_whitespace();
        let (key, after) = rest.split_at(rest.find(ends_key).unwrap_or(rest.len()));
        rest = after.trim_start();
        let Some(after) = rest.strip_prefix('=') else {
            has_stray_words = true;
            continue;
        };
        let spaced = after.starts_with(char::is_whitespace);
        rest = after.trim_start();
        let (value, after) = match rest.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
            Some(quoted) => quoted,
            None => rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len())),
        };
        // In `Nodes= Default=YES` the first value is empty.
        let holds_pairs = ["parameters", "weights", "weighttres", "defaults"]
            .iter()
            .any(|end| key.to_ascii_lowercase().ends_with(end));
        if spaced && value.contains('=') && !holds_pairs {
            pairs.push((key, ""));
        } else {
            pairs.push((key, value));
            rest = after.trim_start();
        }
    }
    (pairs, has_stray_words)
}
