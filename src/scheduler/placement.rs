//! Which nodes select/cons_tres picks. It fits CPUs and runs of adjacent nodes; it does not pack GPUs.

use std::cmp::Reverse;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::model::Cluster;
use super::sizing::Sizing;
use super::{Mode, Part, Resources};

#[derive(Clone, Copy, Default)]
struct Offer {
    node: u32,
    /// The lowest is preferred: Weight, then the GPUs that it cannot supply.
    preference: u64,
    units: u32,
    /// Under LLN, the part of the node's CPUs that is free, in 65,536ths.
    cpus: u32,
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
    /// The same choice as [`Placement::choose`], in one sweep for the many jobs that take one node.
    #[inline(always)]
    pub fn choose_quickly(
        &mut self,
        mode: Mode,
        cluster: &Cluster,
        sizing: &Sizing,
        candidates: impl Iterator<Item = (u32, Resources)>,
    ) -> bool {
        if !sizing.takes_one_best_fit() || mode == Mode::NoShortcuts {
            return self.choose(cluster, sizing, candidates);
        }
        // A run ranks by Weight and then by its CPUs; its nodes by their CPUs and then by number.
        let (mut best, mut run, mut next) = ((u64::MAX, 0), (u64::MAX, 0), u32::MAX);
        let better =
            |one: (u64, u64), other: (u64, u64)| select_unpredictable(other.0 < one.0, other, one);
        for (node, free) in candidates {
            let kind = cluster.kind(node);
            let (weight, cpus) = (u64::from(kind.weight), sizing.cpus_offered(kind, free, 1));
            let goes_on = (node == next) & (weight == run.0 >> 32);
            best = select_unpredictable(goes_on, best, better(best, run));
            run = select_unpredictable(goes_on, run, (weight << 32, u64::MAX));
            run = (run.0 + u64::from(cpus), run.1.min(u64::from(cpus) << 32 | u64::from(node)));
            next = node + 1;
        }
        let node = better(best, run).1 as u32;
        self.offers.clear();
        self.offers.push(Offer { node, taken: 1, ..Offer::default() });
        next < u32::MAX
    }

    /// `candidates` are in node order, with what is free on each, and each has room for one unit.
    pub fn choose(
        &mut self,
        cluster: &Cluster,
        sizing: &Sizing,
        candidates: impl Iterator<Item = (u32, Resources)>,
    ) -> bool {
        self.offers.clear();
        candidates.for_each(|(node, free)| {
            let kind = cluster.kind(node);
            let units = sizing.units_offered(kind, free);
            self.offers.push(Offer {
                node,
                preference: u64::from(kind.weight) << 32 | u64::from(!sizing.gpus_offered(units)),
                units,
                cpus: match sizing.least_loaded_first {
                    true => ((u64::from(free.cpus) << 16) / u64::from(kind.installed.cpus)) as u32,
                    false => sizing.cpus_offered(kind, free, units),
                },
                taken: 0,
            });
        });
        if sizing.takes_any(self.offers.len() as u32) {
            self.offers.iter_mut().for_each(|offer| offer.taken = 1);
            return true;
        }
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
            let (units, needs_one_node) = (rest.units, rest.min_nodes <= 1);
            let sufficient = run.iter_mut().filter(|offer| offer.units >= units);
            match needs_one_node.then(|| sufficient.min_by_key(|offer| offer.cpus)).flatten() {
                Some(offer) => rest.take(offer),
                None => run.iter_mut().for_each(|offer| rest.take(offer)),
            }
        }
        rest.units == 0 && rest.min_nodes == 0
    }

    fn least_loaded(&self) -> Option<Range<usize>> {
        let open = self.offers.iter().enumerate().filter(|(_, offer)| offer.taken == 0);
        let best = open.min_by_key(|(_, offer)| (offer.preference, Reverse(offer.cpus)));
        best.map(|(position, _)| position..position + 1)
    }

    fn find_runs(&mut self) {
        self.runs.clear();
        let (mut first, mut units, mut cpus) = (0, 0, 0);
        let mut offers = &self.offers[..];
        while let Some(offer) = offers.split_off_first() {
            let end = self.offers.len() - offers.len();
            (units, cpus) = (units + u64::from(offer.units), cpus + u64::from(offer.cpus));
            let goes_on = |next: &Offer| {
                (next.node == offer.node + 1)
                    & (next.preference == offer.preference)
                    & (next.taken | offer.taken == 0)
            };
            if !offers.first().is_some_and(goes_on) {
                if offer.taken == 0 {
                    self.runs.push(Run {
                        offers: first..end,
                        preference: offer.preference,
                        units,
                        cpus,
                    });
                }
                (first, units, cpus) = (end, 0, 0);
            }
        }
    }

    /// Among the most preferred runs, the smallest that holds the rest, or else the largest.
    fn take_best_run(&mut self, rest: Rest) -> Option<Range<usize>> {
        let (mut best, mut preference, mut least) = (0, self.runs.first()?.preference, u64::MAX);
        for (position, run) in self.runs.iter().enumerate() {
            if run.preference > preference {
                continue;
            }
            least = if run.preference < preference { u64::MAX } else { least };
            preference = run.preference;
            let too_small =
                (run.units < rest.units.into()) | (run.offers.len() < rest.min_nodes as usize);
            let rank = select_unpredictable(too_small, u64::MAX - 1 - run.cpus, run.cpus);
            (best, least) = select_unpredictable(rank < least, (position, rank), (best, least));
        }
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
