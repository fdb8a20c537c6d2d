//! What the files say of associations, and so what an earlier tree keeps when they are laid over it.

use rustc_hash::FxHashMap;

use crate::scenario::{Account, Association, ROOT, User};

#[derive(Clone, Copy, Default)]
pub struct Stated {
    /// Limits, QOS and priorities. `sshare` has none but GrpTRESMins.
    pub rules: bool,
    pub usage: bool,
    pub partitions: bool,
}

impl Stated {
    /// Accounts and users are matched by name. Another cluster's root lends nothing.
    pub fn keep_the_rest(self, earlier: &[Account], accounts: &mut [Account]) {
        let earlier: FxHashMap<&str, _> = earlier.iter().map(|it| (it.name.as_str(), it)).collect();
        if !accounts.iter().any(|it| it.name != ROOT && earlier.contains_key(it.name.as_str())) {
            return;
        }
        for account in accounts {
            let Some(was) = earlier.get(account.name.as_str()) else { continue };
            self.fill(&mut account.association, &was.association);
            let mut namesakes = FxHashMap::<&str, Vec<_>>::default();
            was.users.iter().for_each(|it| namesakes.entry(&it.name).or_default().push(it));
            for user in &mut account.users {
                let Some(namesakes) = namesakes.get_mut(user.name.as_str()) else { continue };
                // Either side may come from a listing that does not show partitions.
                let fits = |it: &mut &User| {
                    !self.partitions || it.partition.is_none() || it.partition == user.partition
                };
                let Some(was) = namesakes.extract_if(.., fits).next() else { continue };
                user.partition = user.partition.take().or_else(|| was.partition.clone());
                self.fill(&mut user.association, &was.association);
            }
        }
    }

    fn fill(self, own: &mut Association, earlier: &Association) {
        if !self.usage {
            own.raw_usage = earlier.raw_usage;
        }
        if !self.rules {
            let mut limits = earlier.limits.clone();
            limits.append(&mut own.limits);
            let Association { shares, raw_usage, .. } = *own;
            *own = Association { shares, raw_usage, limits, ..earlier.clone() };
        }
    }
}
