//! Who may preempt whom. A *party* is a partition or a QOS, as PreemptType decides.

use crate::scenario::{PreemptMode, PreemptType, Scenario};

pub struct PreemptionRules {
    by: PreemptType,
    pub parties: Vec<Party>,
    pub gives_grace: bool,
}

pub struct Party {
    /// What happens to its jobs when they are preempted.
    pub mode: PreemptMode,
    pub grace_seconds: u32,
    /// The lowest is preempted first.
    pub rank: u32,
    /// For each party, whether this one may preempt it.
    pub preempts: Vec<bool>,
}

impl PreemptionRules {
    pub fn new(scenario: &Scenario) -> Self {
        let global = scenario.preemption.mode;
        let by =
            if global == PreemptMode::Off { PreemptType::None } else { scenario.preemption.by };
        let mut parties: Vec<Party> = match by {
            PreemptType::None => Vec::new(),
            PreemptType::PartitionPrio => (scenario.partitions.iter())
                .map(|partition| Party {
                    mode: partition.preempt_mode.unwrap_or(global),
                    grace_seconds: partition.grace_time,
                    rank: partition.priority_tier,
                    preempts: (scenario.partitions.iter())
                        .map(|other| other.priority_tier < partition.priority_tier)
                        .collect(),
                })
                .collect(),
            PreemptType::Qos => (scenario.qos.iter())
                .map(|qos| Party {
                    mode: qos.preempt_mode.unwrap_or(global),
                    grace_seconds: qos.grace_time,
                    rank: qos.priority,
                    preempts: (scenario.qos.iter())
                        .map(|other| other.name != qos.name && qos.preempt.contains(&other.name))
                        .collect(),
                })
                .collect(),
        };
        for victim in 0..parties.len() {
            if parties[victim].mode == PreemptMode::Off {
                parties.iter_mut().for_each(|party| party.preempts[victim] = false);
            }
        }
        Self { by, gives_grace: parties.iter().any(|party| party.grace_seconds > 0), parties }
    }

    pub fn party(&self, partition: u32, qos: u32) -> Option<u32> {
        match self.by {
            PreemptType::None => None,
            PreemptType::PartitionPrio => Some(partition),
            PreemptType::Qos => Some(qos),
        }
    }

    /// The party itself, if there is anyone for it to preempt.
    pub fn as_preemptor(&self, party: Option<u32>) -> Option<u32> {
        party.filter(|&party| self.parties[party as usize].preempts.contains(&true))
    }

    pub fn may_preempt(&self, preemptor: Option<u32>, victim: Option<u32>) -> bool {
        preemptor.zip(victim).is_some_and(|(preemptor, victim)| {
            self.parties[preemptor as usize].preempts[victim as usize]
        })
    }

    /// Between partitions, PriorityTier already puts a preemptor ahead of its victims in the queue.
    pub fn reorders_queue(&self) -> bool {
        self.by == PreemptType::Qos
    }
}
