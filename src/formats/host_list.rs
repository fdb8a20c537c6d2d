//! Slurm's host lists, such as `gpu[01-04,07]`, and its node order.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::MAX_NODES;
use super::error::quoted;
use crate::scenario::{NodeGroup, Scenario};

/// Every name in the list, in the order written. A list of more than [`MAX_NODES`] is refused.
pub fn expand(list: &str) -> Result<Vec<String>, String> {
    let mut depth = 0;
    let items = list.split(|letter: char| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth == 0 && (letter == ',' || letter.is_whitespace())
    });
    let mut names = Vec::new();
    for item in items.filter(|item| !item.is_empty()) {
        let expanded = expand_item(item, MAX_NODES - names.len())
            .map_err(|cause| format!("the host list {} {cause}", quoted(list)))?;
        names.extend(expanded);
    }
    Ok(names)
}

/// The shortest common spelling of these names, in the order given.
pub fn compress<T: AsRef<str>>(names: &[T]) -> String {
    let parts: Vec<(&str, &str)> = names.iter().map(|name| split_number(name.as_ref())).collect();
    let mut items = Vec::new();
    for family in parts.chunk_by(|a, b| a.0 == b.0 && !a.1.is_empty() && !b.1.is_empty()) {
        if let [(prefix, digits)] = family {
            items.push(format!("{prefix}{digits}"));
            continue;
        }
        let ranges: Vec<String> = family
            .chunk_by(|a, b| follows(a.1, b.1))
            .map(|run| match run {
                [first, .., last] => format!("{}-{}", first.1, last.1),
                _ => run[0].1.to_owned(),
            })
            .collect();
        items.push(format!("{}[{}]", family[0].0, ranges.join(",")));
    }
    items.join(",")
}

/// The name of every node, in node order.
pub fn node_names(scenario: &Scenario) -> Vec<String> {
    names_by_group(&scenario.nodes).into_iter().flatten().collect()
}

/// Each group's own host names. Further nodes are numbered on from the highest such name in the
/// cluster, since a gap may be a node that is down.
pub fn names_by_group(groups: &[NodeGroup]) -> Vec<Vec<String>> {
    let listed = groups.iter().map(|group| expand(&group.hosts).unwrap_or_default());
    let mut all: Vec<Vec<String>> = listed.collect();
    let mut highest = FxHashMap::<String, u64>::default();
    for (prefix, digits) in all.iter().flatten().map(|name| split_number(name)) {
        let known = highest.entry(prefix.into()).or_default();
        *known = digits.parse::<u32>().map_or(0, u64::from).max(*known);
    }
    for (names, group) in all.iter_mut().zip(groups) {
        let dash = if group.name.ends_with(|last: char| last.is_ascii_digit()) { "-" } else { "" };
        let (prefix, width) = match names.last().map(|name| split_number(name)) {
            Some((prefix, digits)) => (prefix.to_owned(), digits.len()),
            None => (format!("{}{dash}", group.name), 2),
        };
        let number = highest.entry(prefix.clone()).or_default();
        names.resize_with((group.count as usize).min(MAX_NODES), || {
            *number += 1;
            format!("{prefix}{number:0width$}")
        });
    }
    all
}

/// Slurm's order of nodes and of job ids: by name, with numbers compared as numbers.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
            (if piece[0].is_ascii_digit() { b'0' } else { piece[0] }, digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

fn expand_item(item: &str, room: usize) -> Result<Vec<String>, String> {
    let too_many = || format!("names more than {MAX_NODES} nodes, the most that can be simulated");
    let malformed = || "is not of the form gpu[01-04,07]".to_owned();
    if item.contains(['=', '"']) {
        return Err(malformed());
    }
    if item.split(['[', ']']).step_by(2).map(str::len).sum::<usize>() > 255 {
        return Err("holds a name longer than 255 characters".to_owned());
    }
    let mut names = vec![String::new()];
    let mut rest = item;
    while let Some((prefix, after)) = rest.split_once('[') {
        let (ranges, tail) = after.split_once(']').ok_or_else(malformed)?;
        let mut numbers = Vec::new();
        for range in ranges.split(',').map(str::trim) {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (low, high) = match (first.parse::<u64>(), last.parse::<u64>()) {
                (Ok(low), Ok(high)) if low <= high && first.len() <= 20 => (low, high),
                _ => return Err(malformed()),
            };
            if high - low >= (room / names.len() - numbers.len()) as u64 {
                return Err(too_many());
            }
            numbers.extend(
                (low..=high).map(|number| format!("{number:0width$}", width = first.len())),
            );
        }
        if names[0].len() > 255 {
            return Err(malformed());
        }
        let join = |name| numbers.iter().map(move |number| format!("{name}{prefix}{number}"));
        names = names.iter().flat_map(join).collect();
        rest = tail;
    }
    if rest.contains(']') {
        return Err(malformed());
    }
    if names.len() > room {
        return Err(too_many());
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

pub(super) fn split_number(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|last: char| last.is_ascii_digit()).len())
}

fn follows(digits: &str, next: &str) -> bool {
    let successor = digits.parse::<u64>().ok().and_then(|number| number.checked_add(1));
    successor.is_some_and(|number| format!("{number:0width$}", width = digits.len()) == next)
}
