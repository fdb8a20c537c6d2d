//! Amounts of what a node holds.

use std::ops::{AddAssign, SubAssign};

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Resources {
    pub cpus: u32,
    pub gpus: u32,
    pub memory_mib: u32,
}

impl Resources {
    pub fn covers(self, other: Self) -> bool {
        (self.gpus >= other.gpus)
            & (self.cpus >= other.cpus)
            & (self.memory_mib >= other.memory_mib)
    }
}

impl AddAssign for Resources {
    fn add_assign(&mut self, other: Self) {
        self.cpus += other.cpus;
        self.gpus += other.gpus;
        self.memory_mib += other.memory_mib;
    }
}

impl SubAssign for Resources {
    fn sub_assign(&mut self, other: Self) {
        self.cpus -= other.cpus;
        self.gpus -= other.gpus;
        self.memory_mib -= other.memory_mib;
    }
}
