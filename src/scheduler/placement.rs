//! Which nodes select/cons_tres picks. It fits CPUs and runs of adjacent nodes; it does not pack GPUs.

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::model::Cluster;
use super::sizing::Sizing;
use super::{Part, Resources};

#[derive(Clone, Copy)]
struct Offer {
    node: u32,
    /// The lowest is preferred: Weight, then the GPUs that it cannot supply.
    preference: u64,
    units: u32,
    cpus: u32,
    /// Of the node's CPUs, in 65,536ths.
    free_fraction: u32,
    taken: u32,
}

/// Adjacent nodes of the same preference, of which the job has none yet.
#[derive(Clone)]
struct Run {
    offers: Range<usize>,
    preference: u64,
    units: u64,
    cpus: u64,
}

/// Holds the last choice, and reuses its memory.
#[derive(Clone, Default)]
pub struct Placement {
    offers: Vec<Offer>,
    runs: Vec<Run>,
}

/// What is still to be placed.
#[derive(Clone, Copy)]
struct Rest {
    units: u32,
    min_nodes: u32,
    max_nodes: u32,
}

impl Placement {
    /// `candidates` are in node order, with what is free on each, and each has room for one unit.
    pub fn choose(
        &mut self,
        cluster: &Cluster,
        sizing: &Sizing,
        candidates: impl Iterator<Item = (u32, Resources)>,
    ) -> bool {
        self.offers.clear();
        self.offers.extend(candidates.map(|(node, free)| {
            let kind = cluster.kind(node);
            let units = sizing.units_offered(kind, free);
            Offer {
                node,
                preference: u64::from(kind.weight) << 32 | u64::from(!sizing.gpus_offered(units)),
                units,
                cpus: sizing.cpus_offered(kind, free, units),
                free_fraction: if sizing.least_loaded_first {
                    ((u64::from(free.cpus) << 16) / u64::from(kind.installed.cpus)) as u32
                } else {
                    0
                },
                taken: 0,
            }
        }));
        self.offers.len() >= sizing.min_nodes as usize
            && (self.deal(sizing) || self.drop_least_and_deal(sizing))
    }

    /// The job would have taken too many nodes, so those that offer least are left out.
    fn drop_least_and_deal(&mut self, sizing: &Sizing) -> bool {
        let optional = |offer: &Offer| !sizing.required_nodes.contains(&offer.node);
        loop {
            let units: u64 = self.offers.iter().map(|offer| u64::from(offer.units)).sum();
            if units < sizing.units.into() {
                return false;
            }
            let least =
                self.offers.iter().filter(|offer| optional(offer)).map(|offer| offer.units).min();
            let Some(least) = least else { return false };
            let at_least =
                self.offers.iter().filter(|offer| offer.units == least && optional(offer));
            let spare = self.offers.len().saturating_sub(sizing.max_nodes as usize);
            let mut to_drop = at_least.count().min(spare);
            if to_drop == 0 {
                return false;
            }
            self.offers.retain_mut(|offer| {
                let dropped = to_drop > 0 && offer.units == least && optional(offer);
                to_drop -= usize::from(dropped);
                offer.taken = 0;
                !dropped
            });
            if self.deal(sizing) {
                return true;
            }
        }
    }

    fn deal(&mut self, sizing: &Sizing) -> bool {
        let mut rest =
            Rest { units: sizing.units, min_nodes: sizing.min_nodes, max_nodes: sizing.max_nodes };
        for node in &sizing.required_nodes {
            match self.offers.binary_search_by_key(node, |offer| offer.node) {
                Ok(position) => rest.take(&mut self.offers[position]),
                Err(_) => return false,
            }
        }
        self.find_runs();
        while rest.units > 0 && rest.max_nodes > 0 {
            let run = if sizing.least_loaded_first {
                self.least_loaded()
            } else {
                self.take_best_run(rest)
            };
            let Some(run) = run else { break };
            let run = &mut self.offers[run];
            let sufficient = run.iter_mut().filter(|offer| offer.units >= rest.units);
            match sufficient.min_by_key(|offer| offer.cpus).filter(|_| rest.min_nodes <= 1) {
                Some(offer) => rest.take(offer),
                None => run.iter_mut().for_each(|offer| rest.take(offer)),
            }
        }
        rest.units == 0 && rest.min_nodes == 0
    }

    fn least_loaded(&self) -> Option<Range<usize>> {
        let open = self.offers.iter().enumerate().filter(|(_, offer)| offer.taken == 0);
        let best = open.min_by_key(|(_, offer)| (offer.preference, Reverse(offer.free_fraction)));
        best.map(|(position, _)| position..position + 1)
    }

    fn find_runs(&mut self) {
        self.runs.clear();
        let mut next_node = u32::MAX;
        for (position, offer) in self.offers.iter().enumerate().filter(|(_, it)| it.taken == 0) {
            let (preference, units, cpus) =
                (offer.preference, offer.units.into(), offer.cpus.into());
            match self.runs.last_mut() {
                Some(run) if (offer.node == next_node) & (preference == run.preference) => {
                    run.offers.end += 1;
                    (run.units, run.cpus) = (run.units + units, run.cpus + cpus);
                }
                _ => {
                    self.runs.push(Run { offers: position..position + 1, preference, units, cpus })
                }
            }
            next_node = offer.node + 1;
        }
    }

    /// Among the most preferred runs, the smallest that holds the rest, or else the largest.
    fn take_best_run(&mut self, rest: Rest) -> Option<Range<usize>> {
        let rank = |run: &Run| {
            let too_small =
                (run.units < rest.units.into()) | (run.offers.len() < rest.min_nodes as usize);
            let size = select_unpredictable(too_small, u64::MAX - run.cpus, run.cpus);
            u128::from(run.preference) << 64 | u128::from(size)
        };
        let (best, _) = self.runs.iter().enumerate().min_by_key(|(_, run)| rank(run))?;
        Some(self.runs.remove(best).offers)
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        self.offers.iter().filter(|offer| offer.taken > 0).map(|offer| offer.node)
    }

    pub fn parts(&self, cluster: &Cluster, sizing: &Sizing) -> impl Iterator<Item = Part> {
        self.offers.iter().filter(|offer| offer.taken > 0).map(|offer| Part {
            node: offer.node,
            held: (sizing.demand(cluster.kind(offer.node), offer.taken))
                .expect("a node takes no more units than it offered"),
        })
    }
}

impl Rest {
    fn take(&mut self, offer: &mut Offer) {
        if self.units == 0 || self.max_nodes == 0 || offer.taken > 0 {
            return;
        }
        self.min_nodes = self.min_nodes.saturating_sub(1);
        self.max_nodes -= 1;
        // Every node still required must be left one unit.
        offer.taken = offer.units.min(self.units - self.min_nodes);
        self.units -= offer.taken;
    }
}
