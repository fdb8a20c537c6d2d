//! The file that `sacctmgr dump` writes.

use super::tree::{Database, Fields, Place};
use crate::formats::error::quoted;
use crate::formats::table::{is_blank, lines};
use crate::formats::values::is_one_of;
use crate::formats::{Error, Notes, Result};
use crate::scenario::ROOT;

/// One statement with no fields may be the title of a table, as in "Cluster - January".
pub fn is_dump(text: &str) -> bool {
    let mut statements = lines(text).filter_map(|(_, line)| statement(line));
    statements.next().is_some_and(|(_, rest)| rest.contains('=') || statements.next().is_some())
}

pub fn read_dump(text: &str, database: &mut Database, notes: &mut Notes) -> Result<()> {
    (database.stated.rules, database.stated.partitions) = (true, true);
    let mut parent = ROOT.to_owned();
    let content = lines(text).filter(|(_, it)| !is_blank(it) && !it.trim_start().starts_with('#'));
    // A prompt or a title may come first, and a prompt last.
    let mut content: Vec<_> = content.skip_while(|(_, line)| statement(line).is_none()).collect();
    content.pop_if(|(_, line)| {
        statement(line).is_none() && line.contains(['$', '#', '%', '>']) && !line.contains('=')
    });
    for (number, line) in content {
        let mut read = || {
            let (kind, rest) = statement(line).ok_or_else(|| {
                "this is not a line of a dump, such as: Account - 'lab':Fairshare=10".to_owned()
            })?;
            let (name, mut fields) = split_fields(rest)?;
            match kind.as_str() {
                "parent" => {
                    parent = name.to_lowercase();
                    database.require_account(&parent)
                }
                "qos" => database.add_qos(name, &fields, notes),
                "cluster" => {
                    database.name_cluster(name)?;
                    database.add(ROOT, Place::Under(None), &fields, notes)
                }
                "account" => database.add(name, Place::Under(Some(&parent)), &fields, notes),
                _ => {
                    let at = fields.iter().position(|(key, _)| is_one_of(key, &["partition"]));
                    let partition = at.map_or("", |at| fields.remove(at).1);
                    database.add(&parent, Place::User { name, partition }, &fields, notes)
                }
            }
        };
        read().map_err(|cause| Error::at(number, cause))?;
    }
    Ok(())
}

fn statement(line: &str) -> Option<(String, &str)> {
    let (kind, rest) = line.split_once('-')?;
    let is_spaced = kind.ends_with(char::is_whitespace) || rest.starts_with([' ', '\'', '"']);
    let kind = kind.trim().to_ascii_lowercase();
    let known = ["cluster", "parent", "account", "user", "qos"].contains(&kind.as_str());
    (known && is_spaced).then_some((kind, rest.trim()))
}

/// Colons separate fields, except inside quotes and in `gres/gpu:h100`.
fn split_fields(text: &str) -> std::result::Result<(&str, Fields<'_>), String> {
    let (mut pieces, mut from, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[from..at], &text[at + letter.len_utf8()..]);
        match (letter, quote) {
            ('\'' | '"', None) if before.is_empty() || before.ends_with('=') => {
                quote = Some(letter)
            }
            // An apostrophe inside a description is not escaped.
            (_, Some(open)) if letter == open && (after.is_empty() || after.starts_with(':')) => {
                quote = None;
            }
            (':', None) => {
                let item = before.rsplit([',', '=']).next().unwrap_or_default();
                let in_tres = item.get(..5).is_some_and(|start| is_one_of(start, &["gres/"]));
                if !in_tres && !after.starts_with(|next: char| next.is_ascii_digit()) {
                    pieces.push(before);
                    from = at + 1;
                }
            }
            _ => {}
        }
    }
    if quote.is_some() {
        return Err("a quote is not closed".to_owned());
    }
    pieces.push(&text[from..]);
    fn bare(text: &str) -> &str {
        text.trim().trim_matches(['\'', '"'])
    }
    let fields = pieces[1..].iter().filter(|piece| !piece.trim().is_empty()).map(|piece| {
        let pair = piece.split_once('=').map(|(key, value)| (key.trim(), bare(value)));
        pair.ok_or_else(|| format!("{} is not of the form Key=Value", quoted(piece)))
    });
    Ok((bare(pieces[0]), fields.collect::<std::result::Result<_, _>>()?))
}
