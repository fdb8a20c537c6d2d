//! The `sacctmgr` commands that turn one accounting database into another.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Settings, changed, joined, text, word};
use crate::formats::accounting::limit_name;
use crate::formats::error::quoted;
use crate::formats::pseudonyms::is_pseudonym;
use crate::formats::stand_ins::is_invented;
use crate::formats::{Error, Result};
use crate::scenario::order::sorted_by;
use crate::scenario::{
    Account, Association, Duration, Limit, LimitValue, Limits, Qos, ROOT, Scenario, Shares, User,
};

/// The commands that add and change, and those that delete.
pub fn commands(before: &Scenario, after: &Scenario) -> Result<(Vec<String>, Vec<String>)> {
    // One database may serve several clusters. An import names the scenario after its own.
    let is_cluster = before.preset.is_empty() && !before.name.contains(char::is_whitespace);
    let cluster = Some(before.name.clone()).filter(|name| is_cluster && !name.is_empty());
    let mut script = Script { cluster, commands: Vec::new(), removals: Vec::new() };
    script.add_qos(before, after)?;
    let mut old: FxHashMap<&str, &Account> =
        before.accounts.iter().map(|it| (it.name.as_str(), it)).collect();
    for account in after.subtree(ROOT) {
        script.add_account(old.remove(account.name.as_str()), account)?;
    }
    for account in
        before.subtree(ROOT).into_iter().rev().filter(|it| old.contains_key(it.name.as_str()))
    {
        script.remove("account", &script.in_cluster(vec![("name", account.name.clone())]))?;
    }
    for qos in before.qos.iter().filter(|old| after.qos.iter().all(|qos| qos.name != old.name)) {
        script.remove("qos", &vec![("name", qos.name.clone())])?;
    }
    let cautions = cautions(before, after, &script.commands);
    Ok(([cautions, script.commands].concat(), script.removals))
}

/// What would make the commands fail, or do nothing.
fn cautions(before: &Scenario, after: &Scenario, commands: &[String]) -> Vec<String> {
    let pairs = || commands.iter().flat_map(|it| it.split(' ')).filter_map(|it| it.split_once('='));
    let is_invented = |account: &Account| {
        account.users.iter().all(|it| it.name == ROOT || is_invented(&it.name, &account.name))
    };
    let names_accounts = commands.iter().any(|it| !it.contains(" qos "));
    let all = [
        (
            pairs().any(|(_, value)| is_pseudonym(value)),
            "Names such as user-01 and account-01 are pseudonyms: put the real ones in their place",
        ),
        (
            names_accounts && before.preset.is_empty() && before.accounts.iter().all(is_invented),
            "No users were imported, so these names may be invented",
        ),
        (
            !after.scheduling.enforces_limits()
                && pairs().any(|(key, _)| key.starts_with("Grp") || key.starts_with("Max")),
            "No limit binds until AccountingStorageEnforce has limits",
        ),
    ];
    all.iter().filter(|(applies, _)| *applies).map(|(_, text)| format!("# {text}")).collect()
}

struct Script {
    cluster: Option<String>,
    commands: Vec<String>,
    removals: Vec<String>,
}

impl Script {
    /// Every QOS is added before any is changed, since one may name another.
    fn add_qos(&mut self, before: &Scenario, after: &Scenario) -> Result<()> {
        let old = |qos: &Qos| before.qos.iter().find(|old| old.name == qos.name);
        for qos in after.qos.iter().filter(|qos| old(qos).is_none()) {
            self.add("qos", &vec![("name", qos.name.clone())], &Settings::new())?;
        }
        let blank = Qos::default();
        for qos in &after.qos {
            let old = old(qos).unwrap_or(&blank);
            let mut settings = changed(&qos_settings(old), qos_settings(qos));
            settings.extend(changed_limits(&old.limits, &qos.limits));
            self.modify("qos", &vec![("name", qos.name.clone())], &settings)?;
        }
        Ok(())
    }

    fn add_account(&mut self, old: Option<&Account>, account: &Account) -> Result<()> {
        let which = self.in_cluster(vec![("name", account.name.clone())]);
        let parent = vec![("parent", account.parent.clone())];
        match old {
            None => self.add(
                "account",
                &[which, parent].concat(),
                &differences(None, &account.association),
            )?,
            Some(old) => {
                if old.parent != account.parent {
                    self.modify("account", &which, &parent)?;
                }
                self.modify(
                    "account",
                    &which,
                    &differences(Some(&old.association), &account.association),
                )?;
            }
        }
        let old_users = old.map_or(&[][..], |old| &old.users);
        let mut old = BTreeMap::new();
        old.extend(old_users.iter().map(|it| ((&it.name, &it.partition), it)));
        let all = old_users.iter().chain(&account.users);
        let by_partition: FxHashSet<&String> =
            all.filter(|it| it.partition.is_some()).map(|it| &it.name).collect();
        let which = |script: &Self, user: &User, is_new: bool| {
            let mut which = vec![("name", user.name.clone()), ("account", account.name.clone())];
            // Left out of a condition, the partition matches every one.
            if user.partition.is_some() || (!is_new && by_partition.contains(&user.name)) {
                which.push(("partition", text(user.partition.as_ref())));
            }
            script.in_cluster(which)
        };
        for user in &account.users {
            match old.remove(&(&user.name, &user.partition)) {
                Some(was) => self.modify(
                    "user",
                    &which(self, user, false),
                    &differences(Some(&was.association), &user.association),
                )?,
                None if is_pseudonym(&user.name)
                    && !old_users.iter().all(|it| is_pseudonym(&it.name)) =>
                {
                    return Err(Error::new(
                        "the changed scenario has pseudonyms where the other has users' names. Save it with real names",
                    ));
                }
                None => self.add(
                    "user",
                    &which(self, user, true),
                    &differences(None, &user.association),
                )?,
            }
        }
        old.values().try_for_each(|user| self.remove("user", &which(self, user, false)))
    }

    fn in_cluster(&self, mut which: Settings) -> Settings {
        which.extend(self.cluster.clone().map(|name| ("cluster", name)));
        which
    }

    fn add(&mut self, entity: &str, which: &Settings, settings: &Settings) -> Result<()> {
        self.commands.push(format!(
            "sacctmgr -i add {entity}{}{}",
            names(which)?,
            words(settings)?
        ));
        Ok(())
    }

    fn modify(&mut self, entity: &str, which: &Settings, settings: &Settings) -> Result<()> {
        if !settings.is_empty() {
            let (which, settings) = (names(which)?, words(settings)?);
            self.commands.push(format!("sacctmgr -i modify {entity} where{which} set{settings}"));
        }
        Ok(())
    }

    fn remove(&mut self, entity: &str, which: &Settings) -> Result<()> {
        self.removals.push(format!("sacctmgr -i remove {entity} where{}", names(which)?));
        Ok(())
    }
}

/// `sacctmgr` splits a name at its commas, however it is quoted.
fn names(which: &Settings) -> Result<String> {
    which
        .iter()
        .find(|(_, name)| name.contains(','))
        .map_or_else(|| words(which), |(_, name)| Err(not_a_name(name)))
}

/// Each pair as one word of a shell command.
fn words(settings: &Settings) -> Result<String> {
    let pair = |(key, value): &(&str, String)| {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-.,:/=".contains(letter);
        match shlex::try_quote(value) {
            // It takes these out of a name, which would then mean another.
            _ if value.contains(['"', '\'']) => Err(not_a_name(value)),
            // A condition for no partition needs the quotes to reach it.
            _ if value.is_empty() && *key == "partition" => Ok(format!(" {key}='\"\"'")),
            _ if value.chars().all(is_plain) => Ok(format!(" {key}={value}")),
            Ok(value) => Ok(format!(" {key}={value}")),
            Err(_) => Err(not_a_name(value)),
        }
    };
    settings.iter().map(pair).collect()
}

fn not_a_name(name: &str) -> Error {
    Error::new(format!("sacctmgr cannot take {}: a name may hold no comma or quote", quoted(name)))
}

/// How `sacctmgr` clears a value.
fn or_cleared(value: Option<impl ToString>) -> String {
    value.map_or("-1".to_owned(), |value| value.to_string())
}

fn differences(old: Option<&Association>, new: &Association) -> Settings {
    let blank = Association::default();
    let old = old.unwrap_or(&blank);
    let mut settings = changed(&association_settings(old), association_settings(new));
    settings.extend(changed_limits(&old.limits, &new.limits));
    settings
}

fn association_settings(association: &Association) -> Settings {
    let shares = match association.shares {
        Shares::Parent => "parent".to_owned(),
        Shares::Count(count) => count.to_string(),
    };
    vec![
        ("Fairshare", shares),
        ("Priority", or_cleared(association.priority)),
        ("QOS", joined(association.qos.iter().flatten())),
        ("DefaultQOS", or_cleared(association.default_qos.as_ref())),
    ]
}

fn qos_settings(qos: &Qos) -> Settings {
    vec![
        ("Priority", qos.priority.to_string()),
        ("UsageFactor", qos.usage_factor.to_string()),
        ("LimitFactor", or_cleared(qos.limit_factor)),
        ("Flags", or_cleared(Some(joined(qos.flags.iter().map(word))).filter(|it| !it.is_empty()))),
        ("Preempt", joined(&qos.preempt)),
        ("PreemptMode", qos.preempt_mode.map_or("cluster".to_owned(), word)),
        ("PreemptExemptTime", or_cleared(qos.preempt_exempt_time)),
        ("GraceTime", qos.grace_time.to_string()),
        ("MinPrioThresh", or_cleared(Some(qos.min_prio_thresh).filter(|&least| least > 0))),
    ]
}

fn changed_limits(old: &Limits, new: &Limits) -> Settings {
    let mut limits = sorted_by(old.keys().chain(new.keys()), Ord::cmp);
    limits.dedup();
    let none = BTreeMap::new();
    let setting = |&limit: &Limit| {
        let [was, counts] = [old, new].map(|limits| match limits.get(&limit) {
            Some(LimitValue::PerTres(counts)) => counts,
            _ => &none,
        });
        // A TRES that is left out keeps its limit.
        let named: BTreeSet<_> =
            was.keys().chain(counts.keys()).filter(|it| was.get(it) != counts.get(it)).collect();
        let value = match new.get(&limit) {
            _ if limit.is_per_tres() => {
                joined(named.iter().map(|it| format!("{it}={}", or_cleared(counts.get(it)))))
            }
            Some(&LimitValue::Count(minutes)) if limit == Limit::MaxWall => {
                Duration::minutes(minutes as u32).to_string()
            }
            Some(LimitValue::Count(count)) => count.to_string(),
            _ => "-1".to_owned(),
        };
        (limit_name(limit), value)
    };
    let settings = limits.into_iter().filter(|limit| old.get(limit) != new.get(limit)).map(setting);
    settings.filter(|(_, value)| !value.is_empty()).collect()
}
