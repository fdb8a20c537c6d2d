//! Every node and GPU at one moment, coloured by account.

use super::{Palette, strings};
use crate::analysis::explain::{Block, NodeLanes, Timeline};
use crate::analysis::words::number;
use crate::charts::sketch::{MUTED, Sketch};
use crate::charts::{Drawing, Frame, Ink, Sheet, Short};
use crate::scenario::Time;

const HEADING_HEIGHT: f64 = 22.0;
const CELL_SIZES: [f64; 13] = [30., 26., 23., 20., 18., 16., 14., 12., 10., 8., 7., 6., 5.];
/// With more lanes than this, a node is one of CPUs, and neighbouring cells of a job are joined.
const MOST_SEPARATE_CELLS: usize = 16;
/// Cells this small come in thousands, which are slow to draw one by one.
const SMALLEST_SEPARATE_CELL: f64 = 7.0;

/// Each cell has its lane as `data-pick`. The picture is taller than the frame only if it must be.
pub fn machine(
    timeline: &Timeline,
    palette: &Palette,
    time: Time,
    chosen_job: Option<u32>,
    frame: Frame,
) -> Drawing {
    let (width, tenants) = (f64::from(frame.width), tenants(timeline, time));
    let kinds =
        || timeline.nodes.chunk_by(|a, b| (&a.kind, a.lanes.len()) == (&b.kind, b.lanes.len()));
    let height = |cell| kinds().map(|nodes| Grid::new(nodes, cell, width).height).sum::<f64>();
    let fitting = CELL_SIZES.into_iter().find(|&cell| height(cell) <= frame.height.into());
    let cell = fitting.unwrap_or(CELL_SIZES[CELL_SIZES.len() - 1]);
    let (mut sketch, mut marks, mut top) = (Sketch::default(), Marks::default(), 0.0);
    for nodes in kinds() {
        let grid = Grid::new(nodes, cell, width);
        let lanes =
            &tenants[nodes[0].lanes.start as usize..nodes[nodes.len() - 1].lanes.end as usize];
        let in_use = lanes.iter().flatten().count();
        let [in_use, all] = [in_use, lanes.len()].map(|it| number(it as f64));
        let heading = format!("{} · {in_use} of {all} in use", nodes[0].kind);
        sketch.text([1.0, top + 14.0], width, &heading, r#"font-weight="600""#);
        for (place, node) in nodes.iter().enumerate() {
            let x = 1.0 + (place % grid.nodes_across) as f64 * grid.pitch[0];
            let y = top + HEADING_HEIGHT + (place / grid.nodes_across) as f64 * grid.pitch[1];
            let own = &tenants[node.lanes.start as usize..node.lanes.end as usize];
            let mut cells =
                Cells { timeline, palette, chosen_job, node, grid: &grid, marks: &mut marks };
            cells.draw(&mut sketch, own, [x, y]);
        }
        top += grid.height;
    }
    marks.markers.iter().for_each(|(ink, points)| sketch.markup(&ink.markers(points)));
    marks.outlines.into_iter().for_each(|area| sketch.outline(area));
    Drawing { keys: palette.keys(), ..sketch.finish(width, top) }
}

/// A row for each job on each node, and for what is idle there.
pub fn machine_sheet(timeline: &Timeline, palette: &Palette, time: Time) -> Sheet {
    let tenants = tenants(timeline, time);
    let amount = format!("{}s", timeline.unit.name());
    let mut sheet = vec![strings(["Node", "Type", "Job", "Account", &amount])];
    for node in &timeline.nodes {
        for run in
            tenants[node.lanes.start as usize..node.lanes.end as usize].chunk_by(PartialEq::eq)
        {
            let id = run[0].map_or("idle".into(), |block| timeline.job_id(block));
            let account = run[0].map_or("", |block| palette.name(block.account));
            sheet.push(strings([&node.name, &node.kind, &id, account, &run.len().to_string()]));
        }
    }
    sheet
}

fn tenants(timeline: &Timeline, time: Time) -> Vec<Option<&Block>> {
    let mut tenants = vec![None; timeline.lane_count() as usize];
    for block in timeline.blocks.iter().filter(|block| block.runs_at(time)) {
        tenants[block.lane as usize..][..block.lanes as usize].fill(Some(block));
    }
    tenants
}

/// How nodes that are alike are laid out.
struct Grid {
    cell: f64,
    cells_across: usize,
    nodes_across: usize,
    /// From one node to the next, across and down.
    pitch: [f64; 2],
    has_names: bool,
    height: f64,
}

impl Grid {
    fn new(nodes: &[NodeLanes], cell: f64, width: f64) -> Self {
        let lanes = nodes[0].lanes.len();
        let cells_across = ((lanes - 1).isqrt() + 1).next_power_of_two();
        let [across, down] =
            [cells_across, lanes.div_ceil(cells_across)].map(|it| it as f64 * cell);
        let (has_names, gap) = (across >= 64.0, (cell * 0.5).clamp(3.0, 10.0).round());
        let pitch = [across + gap, down + if has_names { 19.0 } else { gap }];
        let nodes_across = (((width + gap - 2.0) / pitch[0]) as usize).max(1);
        let height = HEADING_HEIGHT + nodes.len().div_ceil(nodes_across) as f64 * pitch[1];
        Self { cell, cells_across, nodes_across, pitch, has_names, height }
    }
}

/// These come last, so that each cell keeps its element from one moment to the next.
#[derive(Default)]
struct Marks {
    markers: Vec<(Ink, Vec<(f64, f64)>)>,
    outlines: Vec<[f64; 4]>,
}

struct Cells<'a> {
    timeline: &'a Timeline,
    palette: &'a Palette,
    chosen_job: Option<u32>,
    node: &'a NodeLanes,
    grid: &'a Grid,
    marks: &'a mut Marks,
}

impl Cells<'_> {
    fn draw(&mut self, sketch: &mut Sketch, tenants: &[Option<&Block>], [left, top]: [f64; 2]) {
        let Grid { cell, cells_across, .. } = *self.grid;
        let gap = if cell >= 14.0 { 2.0 } else { 1.0 };
        let joins = tenants.len() > MOST_SEPARATE_CELLS || cell < SMALLEST_SEPARATE_CELL;
        let mut place = 0;
        for run in tenants.chunks(cells_across).flat_map(|row| row.chunk_by(|a, b| joins && a == b))
        {
            let [x, y] = [place % cells_across, place / cells_across].map(|it| it as f64 * cell);
            let area = [left + x, top + y, run.len() as f64 * cell - gap, cell - gap];
            self.draw_cell(sketch, run[0], self.node.lanes.start + place as u32, area);
            place += run.len();
        }
        if self.grid.has_names {
            let at = [left, top + self.grid.pitch[1] - 9.0];
            sketch.text(
                at,
                self.grid.pitch[0],
                &self.node.name,
                &format!(r#"{MUTED} font-size="10""#),
            );
        }
    }

    fn draw_cell(
        &mut self,
        sketch: &mut Sketch,
        tenant: Option<&Block>,
        lane: u32,
        area: [f64; 4],
    ) {
        let ([x, y, width, height], node) = (area, &self.node.name);
        let radius = Short((height / 7.0).round());
        let paint = |opacity| {
            format!(r#"rx="{radius}" fill-opacity="{}" data-pick="{lane}""#, Short(opacity))
        };
        let Some(block) = tenant else {
            return sketch.rectangle(area, "currentColor", &paint(0.1), &format!("{node}: idle"));
        };
        let (ink, opacity) = (self.palette.ink(block.account), self.palette.opacity(block.account));
        let (id, account) = (self.timeline.job_id(block), self.palette.name(block.account));
        sketch.rectangle(
            area,
            ink.colour(),
            &paint(opacity),
            &format!("{node}: job {id}, {account}"),
        );
        // One marker to a job tells both whose it is and where the next job begins.
        if height >= 13.0 && opacity == 1.0 && lane == block.lane.max(self.node.lanes.start) {
            let middle = (x + width / 2.0, y + height / 2.0);
            match self.marks.markers.iter_mut().find(|(known, _)| *known == ink) {
                Some((_, points)) => points.push(middle),
                None => self.marks.markers.push((ink, vec![middle])),
            }
        }
        if self.chosen_job == Some(block.job) {
            self.marks.outlines.push(area);
        }
    }
}
