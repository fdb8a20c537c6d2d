//! The tables of `sacctmgr show assoc`, `sacctmgr show qos` and `sshare`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{is_descriptive, is_limit};
use super::tree::{Database, Fields, Place};
use crate::formats::error::quoted;
use crate::formats::numbers::DecimalMark;
use crate::formats::table::{Cells, Header, empty_at_end, is_blank, is_remark, lines};
use crate::formats::{Error, Notes, Result, commands};
use crate::scenario::ROOT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    Qos,
    Associations,
    Shares,
}

const PARENT: [&str; 2] = ["parentname", "parname"];
const PARENT_ID: [&str; 2] = ["parentid", "parid"];
const PLACE: [&str; 9] = [
    "cluster",
    "account",
    "user",
    "partition",
    "name",
    "parentname",
    "parname",
    "parentid",
    "parid",
];
const SHARES: [&str; 4] = ["rawshares", "share", "shares", "fairshare"];
const OF_SSHARE: [&str; 5] = ["rawshares", "normshares", "rawusage", "effectvusage", "levelfs"];
const OF_QOS: [&str; 6] =
    ["priority", "gracetime", "preempt", "preemptmode", "usagefactor", "flags"];

/// Whether a listing may have a column with this key.
pub fn is_column(key: &str) -> bool {
    [&PLACE[..], &SHARES, &OF_SSHARE, &OF_QOS, &["qos"]].iter().any(|keys| keys.contains(&key))
        || is_limit(key)
}

impl Listing {
    pub fn of(header: &Header) -> Option<Self> {
        let has = |keys: &[&str]| header.position(keys).is_some();
        let has_limits = header.keys.iter().any(|key| is_limit(key));
        if has(&["jobid", "jobidraw", "submit", "start"]) {
            None
        } else if has(&OF_SSHARE) {
            Some(Self::Shares)
        } else if has(&["name"]) && !has(&["account", "user"]) && (has(&OF_QOS) || has_limits) {
            Some(Self::Qos)
        } else {
            let is_all_known = header.keys.iter().all(|key| is_column(key));
            let fits = has(&SHARES) || has(&PARENT) || has_limits || is_all_known;
            (fits && has(&["account", "user"])).then_some(Self::Associations)
        }
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Qos => commands::QOS,
            Self::Associations => commands::ASSOCIATIONS,
            Self::Shares => commands::SHARES,
        }
    }

    /// `sshare`'s other columns are worked out, and its FairShare is not a number of shares.
    fn uses(self, key: &str, header: &Header) -> bool {
        match self {
            // In fixed width it is mostly cut short.
            Self::Shares if key == "grptresmins" => !header.cuts_values(),
            Self::Shares => PLACE.contains(&key) || ["rawshares", "rawusage"].contains(&key),
            _ => !key.is_empty() && !is_descriptive(key),
        }
    }

    /// The values of a row, but for those that say where it belongs.
    fn fields<'a>(
        self,
        header: &'a Header,
        cells: &'a Cells,
    ) -> std::result::Result<Fields<'a>, String> {
        let (found, wanted) = (cells.len(), header.names.len());
        let may_be_trimmed = header.separator().is_some_and(|separator| separator != "|");
        if found - empty_at_end(cells) > wanted || (found < wanted && !may_be_trimmed) {
            return Err(format!("{found} values under a header of {wanted}"));
        }
        let mut fields = Fields::new();
        for ((name, key), cell) in header.names.iter().zip(&header.keys).zip(cells) {
            if !self.uses(key, header) || cell.trim().is_empty() {
                continue;
            }
            if header.cuts_values() && cell.ends_with('+') && key != "cluster" {
                return Err(format!("{name} is cut short: {}", quoted(cell.trim())));
            }
            if !PLACE.contains(&key.as_str()) {
                fields.push((name, cell.trim()));
            }
        }
        Ok(fields)
    }

    fn missing_column(self, header: &Header) -> Option<&'static str> {
        let needed: &[(&str, &[&str])] = match self {
            Self::Qos => &[],
            Self::Associations => {
                &[("Account", &["account"]), ("User", &["user"]), ("Share", &SHARES)]
            }
            Self::Shares => {
                &[("Account", &["account"]), ("User", &["user"]), ("RawShares", &["rawshares"])]
            }
        };
        needed.iter().find(|(_, keys)| header.position(keys).is_none()).map(|(name, _)| *name)
    }
}

pub fn read_listing(
    listing: Listing,
    header: &mut Header,
    text: &str,
    database: &mut Database,
    notes: &mut Notes,
) -> Result<()> {
    let refuse = |line, cause: String| {
        Error::at(line, format!("{cause}. Export it with: {}", listing.command()))
    };
    if let Some(name) = listing.missing_column(header) {
        let cause = format!("there is no {name} column, so no tree of accounts can be built");
        return Err(refuse(header.line, cause));
    }
    for (number, line) in lines(text) {
        let named = line.strip_prefix("CLUSTER: ").unwrap_or_default();
        database.name_cluster(named.trim()).map_err(|cause| Error::at(number, cause))?;
    }
    let mut ancestors = Vec::new();
    let mut users = FxHashSet::default();
    let mut accounts = FxHashSet::default();
    let mut has_rows = false;
    let above = header.line as usize;
    let rows = || lines(text).skip(above).filter(|(_, line)| !is_blank(line));
    let separator = header.separator().map(str::to_owned);
    let sample = rows().take(1000).flat_map(|(_, line)| header.split(line));
    let decimal_mark = DecimalMark::of_table(separator.as_deref(), sample);
    let by_id = accounts_by_id(header, rows().map(|(_, line)| line));
    for (number, line) in rows() {
        let mut cells = header.split(line);
        if let Some(mark) = decimal_mark {
            let named = header.keys.iter().zip(&mut cells);
            let values = named.filter(|(key, _)| !PLACE.contains(&key.as_str()));
            values.for_each(|(_, cell)| mark.settle(cell));
        }
        if header.is_repeated(&cells) {
            accounts.clear();
            users.clear();
            continue;
        }
        if is_remark(&cells) || cells.len() == 1 {
            continue;
        }
        has_rows = true;
        let fields = listing.fields(header, &cells).map_err(|cause| refuse(number, cause))?;
        let raw = |keys: &[&str]| header.position(keys).and_then(|at| cells.get(at));
        let cell = |keys: &[&str]| raw(keys).map_or("", |cell| cell.trim());
        let (account, user) = (cell(&["account"]), cell(&["user"]));
        // `show user withassoc` also lists those who have none.
        if listing == Listing::Associations
            && account.is_empty()
            && !user.is_empty()
            && fields.is_empty()
        {
            continue;
        }
        let lacks_partition = header.position(&["partition"]).is_none() && !user.is_empty();
        if lacks_partition && !users.insert((account.to_owned(), user.to_owned())) {
            let (user, account) = (quoted(user), quoted(account));
            let cause = format!(
                "{user} is in {account} twice, and no Partition column tells the two apart"
            );
            return Err(refuse(number, cause));
        }
        let added = database.name_cluster(cell(&["cluster"])).and_then(|()| {
            if listing == Listing::Qos {
                return database.add_qos(cell(&["name"]), &fields, notes);
            }
            if !user.is_empty() {
                let place = Place::User { name: user, partition: cell(&["partition"]) };
                return database.add(account, place, &fields, notes);
            }
            if !accounts.insert(account.to_owned()) {
                return Err(format!(
                    "the account {} is listed twice, or a user's name is missing",
                    quoted(account)
                ));
            }
            let indented = raw(&["account"]).map_or(0, |cell| cell.len() - cell.trim_start().len());
            // Names that are aligned to the right say nothing about depth.
            let is_tree = (ancestors.first())
                .is_none_or(|(depth, name)| (*depth <= 1 || separator.is_some()) && name == ROOT);
            let by_depth = parent_by_depth(&mut ancestors, indented, account).filter(|_| is_tree);
            // As in /science/lab/. One that is cut short lacks its last stroke.
            let lineage = cell(&["lineage"]).strip_suffix('/').and_then(|it| it.rsplit('/').nth(1));
            let by_lineage = lineage.map(|above| if above.is_empty() { ROOT } else { above });
            let named = Some(cell(&PARENT)).filter(|it| !it.is_empty());
            let numbered = by_id.get(cell(&PARENT_ID)).map(String::as_str);
            let parent = named.or(by_lineage).or(numbered).or(by_depth.as_deref());
            database.add(account, Place::Under(parent), &fields, notes)
        });
        added.map_err(|cause| Error::at(number, cause))?;
    }
    database.shows_inherited |= listing == Listing::Associations;
    let is_rule = |key: &String| is_limit(key) || key.ends_with("qos") || key == "priority";
    database.stated.rules |= listing == Listing::Associations && header.keys.iter().any(is_rule);
    database.stated.usage |= listing == Listing::Shares && header.position(&["rawusage"]).is_some();
    database.stated.partitions |=
        listing != Listing::Qos && header.position(&["partition"]).is_some();
    has_rows
        .then_some(())
        .ok_or_else(|| refuse(header.line, "no row follows this header".to_owned()))
}

/// Read ahead, since a sorted sheet may list an account before its parent.
fn accounts_by_id<'a>(
    header: &mut Header,
    rows: impl Iterator<Item = &'a str>,
) -> FxHashMap<String, String> {
    let columns = header.position(&["id"]).zip(header.position(&["account"]));
    let Some((id, account)) = columns else { return FxHashMap::default() };
    let pair = |line| {
        let cells = header.split(line);
        let cell = |at: usize| Some(cells.get(at)?.trim().to_owned()).filter(|it| !it.is_empty());
        cell(id).zip(cell(account))
    };
    rows.filter_map(pair).collect()
}

fn parent_by_depth(
    ancestors: &mut Vec<(usize, String)>,
    depth: usize,
    name: &str,
) -> Option<String> {
    ancestors.retain(|(above, _)| *above < depth);
    let parent = ancestors.last().filter(|(above, _)| above + 1 == depth).map(|it| it.1.clone());
    ancestors.push((depth, name.to_lowercase()));
    parent
}
