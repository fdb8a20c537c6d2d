//! Edits of the account tree. Each keeps every reference right, and changes nothing if it fails.

use super::{Account, Appetite, Happening, Like, Problem, ROOT, Scenario, Tier, User};

/// Room for the ids of a tier's projects.
const IDS_PER_TIER: u32 = 1000;
const MOST_INVENTED_USERS: u32 = 50;

/// What "Add a member" asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct NewMember {
    pub name: String,
    /// As [`Scenario::set`] reads it: a percentage where there are tiers.
    pub share: String,
    /// Likewise; "none" for no ceiling.
    pub ceiling: String,
    pub like: Like,
}

impl Scenario {
    /// The new member has its model's limits, access and mix of jobs, and a past as steady as its
    /// present. No other account's jobs change.
    pub fn add_member(&mut self, member: &NewMember) -> Result<(), Problem> {
        self.edit(|scenario| {
            let NewMember { name, share, ceiling, like } = member;
            let name = scenario.unused_name(name)?;
            if !(0.0..=100.0).contains(&like.times) {
                return Err(Problem::new("times", "must be from 0 to 100"));
            }
            let index = scenario.accounts.len();
            let account = scenario.member_like(&name, like)?;
            scenario.accounts.push(account);
            for partition in &mut scenario.partitions {
                for list in [&mut partition.allow_accounts, &mut partition.deny_accounts] {
                    list.extend(list.contains(&like.account).then(|| name.clone()));
                }
            }
            let projects = scenario.children(&like.account).count().max(1);
            scenario.set_project_count(index, projects as u32);
            scenario.set(&format!("Fairshare.{name}"), share)?;
            scenario.set(&format!("GrpTRES.{name}"), ceiling)
        })
    }

    /// An account with one share, no users and no demand.
    pub fn add_account(&mut self, name: &str, parent: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            let (name, parent) = (scenario.unused_name(name)?, parent.to_owned());
            scenario.accounts.push(Account { name, parent, ..Account::default() });
            Ok(())
        })
    }

    /// Lets an account ask for hours, of which it starts with none.
    pub fn add_demand(&mut self, name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            let id = scenario.unused_id();
            let account = scenario.below_root(name)?;
            let users = (account.users.len() as u32).clamp(1, MOST_INVENTED_USERS);
            account.demand.get_or_insert(Appetite { id, users, ..Appetite::default() });
            account.add_submitting_users();
            Ok(())
        })
    }

    /// The accounts below it, their users and their demand go with it.
    pub fn remove_account(&mut self, name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            scenario.below_root(name)?;
            let gone = scenario.subtree_names(name);
            scenario.refuse_if_traced(name, |account, _| gone.contains(account))?;
            scenario.drop_subtree(name);
            Ok(())
        })
    }

    pub fn rename_account(&mut self, name: &str, new_name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            scenario.below_root(name)?;
            if new_name.trim() != name {
                let new_name = scenario.unused_name(new_name)?;
                scenario.for_each_name(&mut |_| {}, &mut renaming(name, &new_name));
            }
            Ok(())
        })
    }

    pub fn move_account(&mut self, name: &str, new_parent: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            if scenario.subtree_names(name).contains(new_parent) {
                return Err(Problem::new(name, "an account cannot move below itself"));
            }
            scenario.below_root(name)?.parent = new_parent.to_owned();
            Ok(())
        })
    }

    /// If all the account's users submit jobs, the new one takes a small part of them.
    pub fn add_user(&mut self, account: &str, name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            scenario.account_mut(account)?.admit(vec![User::named(name.trim())]);
            Ok(())
        })
    }

    /// The account keeps its demand as long as it has a user.
    pub fn remove_user(&mut self, account: &str, name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            scenario.refuse_if_traced(name, |own, user| own == account && user == name)?;
            scenario.account_mut(account)?.release(name).map(drop)
        })
    }

    /// Generated demand stays with the accounts; a trace's jobs follow their user.
    pub fn move_user(&mut self, account: &str, name: &str, to: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            let user = scenario.account_mut(account)?.release(name)?;
            scenario.account_mut(to)?.admit(user);
            let owners = scenario.traced_owners();
            let moved = owners.filter(|(own, user)| own == account && user == name);
            moved.for_each(|owner| owner.0 = to.to_owned());
            Ok(())
        })
    }

    /// Renames the person in every account.
    pub fn rename_user(&mut self, name: &str, new_name: &str) -> Result<(), Problem> {
        self.edit(|scenario| {
            let new_name = new_name.trim();
            let exists = |name: &str| {
                let mut users = scenario.accounts.iter().flat_map(|account| &account.users);
                users.any(|user| user.name == name)
            };
            if !exists(name) {
                return Err(Problem::new(name, "there is no such user"));
            }
            // Limits per user would count the two as one.
            if new_name != name && exists(new_name) {
                return Err(Problem::new(new_name, "another user has that name"));
            }
            scenario.for_each_name(&mut renaming(name, new_name), &mut |_| {});
            Ok(())
        })
    }

    /// Visits every place where a user or an account is named.
    pub fn for_each_name(
        &mut self,
        user: &mut dyn FnMut(&mut String),
        account: &mut dyn FnMut(&mut String),
    ) {
        for own in &mut self.accounts {
            account(&mut own.name);
            account(&mut own.parent);
            own.users.iter_mut().for_each(|member| user(&mut member.name));
            let appetites =
                own.demand.iter_mut().chain(own.tier.as_mut().map(|tier| &mut tier.project));
            appetites
                .filter_map(|own| own.like.as_mut())
                .for_each(|like| account(&mut like.account));
        }
        for partition in &mut self.partitions {
            partition
                .allow_accounts
                .iter_mut()
                .chain(&mut partition.deny_accounts)
                .for_each(&mut *account);
        }
        for event in &mut self.demand.events {
            match &mut event.what {
                Happening::Rush { account: name, .. }
                | Happening::Idle { account: name }
                | Happening::Flood { account: name, .. } => account(name),
                Happening::Outage { .. } => {}
            }
        }
        for (its_account, its_user) in self.traced_owners() {
            account(its_account);
            user(its_user);
        }
    }

    /// Keeps the change only if it leaves a valid scenario.
    pub fn edit(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut edited = self.clone();
        change(&mut edited)?;
        self.accept(edited)
    }

    fn accept(&mut self, mut edited: Self) -> Result<(), Problem> {
        edited.share_out_tiers(self.tiers_are_flat());
        edited.validate().map_err(|mut problems| problems.swap_remove(0))?;
        *self = edited;
        Ok(())
    }

    fn account_mut(&mut self, name: &str) -> Result<&mut Account, Problem> {
        let account = self.accounts.iter_mut().find(|account| account.name == name);
        account.ok_or_else(|| Problem::new(name, "there is no such account"))
    }

    fn below_root(&mut self, name: &str) -> Result<&mut Account, Problem> {
        if name == ROOT {
            return Err(Problem::new(name, "the root cannot be moved, renamed or removed"));
        }
        self.account_mut(name)
    }

    fn unused_name(&self, name: &str) -> Result<String, Problem> {
        let name = name.trim();
        if name.is_empty() {
            return Err(Problem::new("name", "an account needs a name"));
        }
        // Slurm keeps account names in lower case.
        match self.accounts.iter().any(|account| account.name.eq_ignore_ascii_case(name)) {
            true => Err(Problem::new(name, "another account has that name")),
            false => Ok(name.to_owned()),
        }
    }

    fn traced_owners(&mut self) -> impl Iterator<Item = &mut (String, String)> {
        self.trace.iter_mut().flat_map(|trace| &mut trace.owners)
    }

    fn refuse_if_traced(
        &mut self,
        name: &str,
        goes: impl Fn(&str, &str) -> bool,
    ) -> Result<(), Problem> {
        match self.traced_owners().any(|(account, user)| goes(account, user)) {
            true => Err(Problem::new(name, "has jobs in the trace; an idle event leaves them out")),
            false => Ok(()),
        }
    }

    /// An id that no stream has, with room above it for a tier's projects.
    pub(super) fn unused_id(&self) -> u32 {
        let appetites = self.appetites().map(|(_, appetite)| appetite);
        let appetites = appetites.chain(self.tiers().map(|(_, tier)| &tier.project));
        let highest = appetites.map(|appetite| appetite.id).max().unwrap_or(0);
        (highest / IDS_PER_TIER + 1).wrapping_mul(IDS_PER_TIER)
    }

    fn member_like(&self, name: &str, like: &Like) -> Result<Account, Problem> {
        let models = self.subtree(&like.account);
        let model = models
            .first()
            .ok_or_else(|| Problem::new(&like.account, "there is no such account"))?;
        let mut account = Account {
            name: name.to_owned(),
            parent: ROOT.to_owned(),
            association: model.association.clone(),
            ..Account::default()
        };
        let id = self.unused_id();
        if let Some(Tier { project, .. }) = &model.tier {
            let project = Appetite { id, ..self.sum_of(&[project], like.times) };
            account.tier = Some(Tier { project, ..Tier::default() });
            return Ok(account);
        }
        let users = models.iter().flat_map(|model| &model.users);
        let associations = (models.iter().map(|model| &model.association))
            .chain(users.clone().map(|user| &user.association));
        let usage = like.times * associations.map(|own| own.raw_usage).sum::<f64>();
        let appetites: Vec<_> = models.iter().filter_map(|model| model.demand.as_ref()).collect();
        let mut appetite = Appetite { id, ..self.sum_of(&appetites, like.times) };
        if self.trace.is_some() {
            appetite.users = (users.clone().count() as u32).clamp(1, MOST_INVENTED_USERS);
            appetite.like = Some(like.clone());
        }
        let mut association = users.map(|user| user.association.clone()).next().unwrap_or_default();
        association.raw_usage = usage / f64::from(appetite.users);
        account.association.raw_usage = 0.0;
        account.users = vec![User { name: format!("{name}-u01"), partition: None, association }];
        account.demand = Some(appetite);
        account.add_submitting_users();
        Ok(account)
    }

    fn sum_of(&self, appetites: &[&Appetite], times: f64) -> Appetite {
        let mut sum = Appetite::default();
        let has_own_mix = appetites.iter().any(|appetite| !appetite.mix.is_empty());
        for appetite in appetites {
            sum.users += appetite.users;
            sum.gpu_hours += appetite.gpu_hours * times;
            sum.cpu_hours += appetite.cpu_hours * times;
            let by_kind = self.demand.kinds.iter().zip(self.demand.hours_by_kind(appetite));
            for (kind, hours) in by_kind.filter(|(_, hours)| has_own_mix && *hours > 0.0) {
                *sum.mix.entry(kind.name.clone()).or_default() += hours;
            }
        }
        Appetite { users: sum.users.clamp(1, MOST_INVENTED_USERS), ..sum }
    }
}

impl Account {
    /// Takes in one person's associations.
    fn admit(&mut self, person: Vec<User>) {
        let all_submit =
            self.submitters().last() == self.users.last().map(|user| &*user.name).as_ref();
        if let Some(appetite) = self.demand.as_mut().filter(|_| all_submit) {
            appetite.users += 1;
        }
        self.users.extend(person);
    }

    fn release(&mut self, name: &str) -> Result<Vec<User>, Problem> {
        let submits = self.submitters().contains(&name);
        let person: Vec<_> = self.users.extract_if(.., |user| user.name == name).collect();
        if person.is_empty() {
            return Err(Problem::new(name, format!("there is no such user in {}", self.name)));
        }
        if let Some(appetite) = self.demand.as_mut().filter(|_| submits) {
            appetite.users = (appetite.users - 1).max(1);
        }
        self.demand.take_if(|_| self.users.is_empty());
        Ok(person)
    }
}

fn renaming(old: &str, new: &str) -> impl FnMut(&mut String) {
    move |name| {
        if name == old {
            new.clone_into(name);
        }
    }
}
