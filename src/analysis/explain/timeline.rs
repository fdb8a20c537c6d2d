//! Every job of the period as blocks on lanes, one lane for each GPU.
//!
//! The scheduler hands out a number of GPUs on a node, not particular ones. Which lanes of the node
//! a job is drawn on is therefore chosen here: side by side where there is room.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::jobs::Labeller;
use crate::analysis::Unit;
use crate::scenario::Time;
use crate::scheduler::{Ending, Scheduler};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub unit: Unit,
    /// As [`crate::analysis::Curves::epoch`].
    pub epoch: i64,
    pub horizon: Time,
    /// Those that have lanes, in node order.
    pub nodes: Vec<NodeLanes>,
    /// In order of start.
    pub blocks: Vec<Block>,
    /// For a trace, the job id of each block. Generated jobs are numbered from 1.
    pub recorded_ids: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeLanes {
    /// Position in node order.
    pub node: u32,
    pub name: String,
    /// Its GPU type or, with none, its node group.
    pub kind: String,
    pub lanes: Range<u32>,
}

/// One run of a job on adjacent lanes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "PackedBlock", into = "PackedBlock")]
pub struct Block {
    pub job: u32,
    /// Index into the scenario's accounts.
    pub account: u32,
    pub lane: u32,
    pub lanes: u32,
    pub start: Time,
    pub end: Time,
    pub backfilled: bool,
    pub preempted: bool,
}

/// A large cluster's week has tens of thousands of blocks, and field names would triple its size.
type PackedBlock = [i64; 8];

impl From<Block> for PackedBlock {
    fn from(block: Block) -> Self {
        let Block { job, account, lane, lanes, start, end, backfilled, preempted } = block;
        let [job, account, lane, lanes] = [job, account, lane, lanes].map(i64::from);
        [job, account, lane, lanes, start, end, backfilled.into(), preempted.into()]
    }
}

impl From<PackedBlock> for Block {
    fn from([job, account, lane, lanes, start, end, backfilled, preempted]: PackedBlock) -> Self {
        let [job, account, lane, lanes] = [job, account, lane, lanes].map(|it| it as u32);
        let (backfilled, preempted) = (backfilled != 0, preempted != 0);
        Self { job, account, lane, lanes, start, end, backfilled, preempted }
    }
}

impl Block {
    pub fn has_lane(&self, lane: u32) -> bool {
        (self.lane..self.lane + self.lanes).contains(&lane)
    }

    pub fn runs_at(&self, time: Time) -> bool {
        (self.start..self.end).contains(&time)
    }
}

impl Timeline {
    pub fn lane_count(&self) -> u32 {
        self.nodes.last().map_or(0, |node| node.lanes.end)
    }

    pub fn job_id(&self, block: &Block) -> String {
        let recorded = self.blocks.element_offset(block).and_then(|it| self.recorded_ids.get(it));
        recorded.map_or_else(|| (block.job + 1).to_string(), Clone::clone)
    }

    pub fn node_of(&self, lane: u32) -> Option<&NodeLanes> {
        self.nodes.get(self.nodes.partition_point(|node| node.lanes.end <= lane))
    }

    /// The block at that point, or else the idle stretch around it.
    pub fn at(&self, lane: u32, time: Time) -> Result<&Block, Range<Time>> {
        let mut idle = 0..self.horizon;
        for block in self.blocks.iter().filter(|block| block.has_lane(lane)) {
            if block.start > time {
                idle.end = block.start;
                break;
            } else if block.end > time {
                return Ok(block);
            }
            idle.start = block.end;
        }
        Err(idle)
    }
}

/// The scheduler must be at the horizon. `names` are those of all the nodes.
pub fn timeline(scheduler: &Scheduler, names: Vec<String>) -> Timeline {
    timeline_until(scheduler, scheduler.now(), names)
}

/// The same from a scheduler that has gone past the horizon. `None` if a job that ran then was cut
/// short, since that may have come later.
pub fn past_timeline(scheduler: &Scheduler, horizon: Time, names: Vec<String>) -> Option<Timeline> {
    let run_time = |job: u32| scheduler.workload().jobs[job as usize].run_time.seconds();
    let mut running =
        scheduler.attempts().iter().filter(|it| it.start < horizon && it.end > horizon);
    let is_whole = running.all(|attempt| attempt.end - attempt.start == run_time(attempt.job));
    is_whole.then(|| timeline_until(scheduler, horizon, names))
}

#[inline(never)]
fn timeline_until(scheduler: &Scheduler, horizon: Time, names: Vec<String>) -> Timeline {
    let Labeller { tree, machine } = Labeller::new(scheduler);
    let amount = |gpus: u32, cpus: u32| if machine.unit == Unit::Gpu { gpus } else { cpus };
    let groups = scheduler.scenario().nodes.iter();
    let group_of_node = groups.flat_map(|group| std::iter::repeat_n(group, group.count as usize));
    let (mut nodes, mut lane_count) = (Vec::new(), 0);
    for ((group, name), node) in group_of_node.zip(names).zip(0..) {
        let lanes = lane_count..lane_count + amount(group.gpus, group.cpus);
        lane_count = lanes.end;
        let is_typed = !group.gpu_type.is_empty();
        let kind = if is_typed { group.gpu_type.to_uppercase() } else { group.name.clone() };
        nodes.push(NodeLanes { node, name, kind, lanes });
    }
    let mut busy_until = vec![Time::MIN; lane_count as usize];
    let mut blocks = Vec::<Block>::new();
    let shown = |start: Time, end: Time| end > start.max(0) && start < horizon;
    for attempt in scheduler.attempts().iter().filter(|each| shown(each.start, each.end)) {
        let owner = scheduler.workload().jobs[attempt.job as usize].owner;
        let first_block = blocks.len();
        for part in attempt.parts_in(scheduler.parts()) {
            let lanes = nodes[part.node as usize].lanes.clone();
            let is_free = |lane: &u32| busy_until[*lane as usize] <= attempt.start;
            let free: Vec<u32> = lanes.filter(is_free).collect();
            for &lane in side_by_side(&free, amount(part.held.gpus, part.held.cpus) as usize) {
                busy_until[lane as usize] = attempt.end;
                match blocks[first_block..].last_mut() {
                    Some(block) if block.lane + block.lanes == lane => block.lanes += 1,
                    _ => blocks.push(Block {
                        job: attempt.job,
                        account: tree.account_of_owner[owner as usize] as u32,
                        lane,
                        lanes: 1,
                        start: attempt.start,
                        end: attempt.end,
                        backfilled: attempt.backfilled,
                        preempted: attempt.ending == Ending::Preempted,
                    }),
                }
            }
        }
    }
    nodes.retain(|node| !node.lanes.is_empty());
    let workload = scheduler.workload();
    let recorded = blocks.iter().filter(|_| !workload.recorded.is_empty());
    let recorded_ids = recorded.map(|block| workload.job_id(block.job)).collect();
    Timeline {
        unit: machine.unit,
        epoch: scheduler.workload().epoch,
        horizon,
        nodes,
        blocks,
        recorded_ids,
    }
}

/// The `count` free lanes that lie closest together.
fn side_by_side(free: &[u32], count: usize) -> &[u32] {
    if count == 0 {
        return &[];
    }
    free.windows(count).min_by_key(|lanes| lanes[count - 1] - lanes[0]).unwrap_or(free)
}
