//! Finds where one file holds two exports, since a reader would pass over the one that is not its own.

use super::accounting::{self, Listing};
use super::table::{Header, lines};
use super::{Error, Result, conf, trace};

/// What a line shows the text around it to be.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Conf,
    Dump,
    Listing(Listing),
    Jobs,
}

pub fn check_is_one_export(text: &str) -> Result<()> {
    let mut signs = lines(text).filter_map(|(number, line)| Some((number, sign(line.trim())?)));
    let first = signs.next().map(|(_, sign)| sign);
    signs.find(|(_, sign)| Some(*sign) != first).map_or(Ok(()), |(number, _)| {
        Err(Error::at(number, "another export starts here. Give each as a file of its own, or paste them one at a time"))
    })
}

fn sign(line: &str) -> Option<Sign> {
    if line.starts_with('#') {
        return None;
    }
    if let Some((key, _)) = line.split_once('=') {
        if accounting::is_dump(line) {
            return Some(Sign::Dump);
        }
        let is_key = key.trim_end().chars().all(char::is_alphabetic);
        return (is_key && conf::has_settings(line)).then_some(Sign::Conf);
    }
    // No header has a digit, and nearly every row has.
    if line.contains(char::is_numeric) {
        return None;
    }
    let is_known = |key: &str| trace::is_column(key) || accounting::is_column(key);
    let header = Header::find(line, &is_known)?;
    let known = header.keys.iter().filter(|key| is_known(key)).count();
    let is_of_jobs = header.position(&["jobid", "jobidraw", "submit"]).is_some();
    let sign = Listing::of(&header).map(Sign::Listing).or(is_of_jobs.then_some(Sign::Jobs));
    sign.filter(|_| known >= 3 && known * 2 > header.keys.len())
}
