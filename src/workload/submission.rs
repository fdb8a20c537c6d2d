//! One `sbatch`: a job or an array, with its size, its time limit and how long it really runs.
//!
//! The constants are fitted to the ranges in `docs/demand.md`.

use super::random::{Stream, Weighted};
use super::{Cpus, Gpus, Job, Outcome, Request};
use crate::scenario::order::sorted_by;
use crate::scenario::{Duration, JobKind, Route};

/// In minutes. People ask for round numbers.
const ROUND_LIMITS: [u32; 11] = [15, 30, 60, 120, 240, 480, 720, 1440, 2880, 4320, 10_080];
const LARGEST_ARRAY: f64 = 40.0;

/// A kind of job, ready to draw from.
pub struct Shapes<'a> {
    kind: &'a JobKind,
    sizes: Vec<u32>,
    popularity: Weighted,
    /// The time limits on offer, shortest first, each with its route.
    limits: Vec<(Duration, u32)>,
    first_request: u32,
}

impl<'a> Shapes<'a> {
    /// Adds a request for each size and route.
    pub fn new(kind: &'a JobKind, size_bias: f64, requests: &mut Vec<Request>) -> Self {
        let (sizes, weights): (Vec<_>, Vec<_>) = kind.sizes(size_bias).into_iter().unzip();
        let first_request = requests.len() as u32;
        for &size in &sizes {
            requests.extend(kind.routes.iter().map(|route| request(kind, size, route)));
        }
        let round = ROUND_LIMITS.map(Duration::minutes).into_iter();
        let limits =
            (round.chain(kind.routes.iter().map(|route| route.up_to))).filter_map(|limit| {
                let route = kind.routes.iter().position(|route| limit <= route.up_to)?;
                Some((limit, route as u32))
            });
        let mut limits = sorted_by(limits, Ord::cmp);
        limits.dedup();
        Self { kind, sizes, popularity: Weighted::new(weights), limits, first_request }
    }

    /// The request and the size of the smallest job.
    pub fn smallest(&self) -> (u32, u32) {
        (self.first_request, self.sizes[0])
    }

    /// A job of the smallest size with the tightest limit that covers its run, if any does.
    pub fn smallest_job(&self, run_time: Duration) -> Job {
        let (limit, route) = self.limits[self.limit_covering(run_time.0.into())];
        Job {
            run_time: run_time.min(limit),
            time_limit: Some(limit),
            request: self.first_request + route,
            ..Job::default()
        }
    }

    fn limit_covering(&self, seconds: f64) -> usize {
        let shorter = self.limits.iter().filter(|(limit, _)| f64::from(limit.0) < seconds);
        shorter.count().min(self.limits.len() - 1)
    }

    /// Adds the tasks of one submission, and takes their GPU-seconds or CPU-seconds from `budget`.
    /// The task that exhausts it is cut short, so that the total is exact.
    pub fn draw(&self, stream: &mut Stream, base: Job, budget: &mut f64, jobs: &mut Vec<Job>) {
        let step = self.popularity.pick(stream);
        let size = f64::from(self.sizes[step]);
        let tasks = draw_task_count(stream, step);
        let is_brief = stream.chance(if step == 0 { 0.44 } else { 0.30 });
        let usual_seconds = draw_seconds(stream, is_brief, step);
        let (limit, route) = self.limits[self.draw_limit(stream, is_brief, usual_seconds)];
        let request = self.first_request + (step * self.kind.routes.len()) as u32 + route;
        for _ in 0..tasks {
            let wanted = (usual_seconds * stream.between(0.7, 1.3)) as u32;
            let run_time = wanted.min(limit.0).min((*budget / size).ceil() as u32).max(1);
            let outcome = match (stream.unit(), is_brief) {
                _ if run_time == limit.0 => Outcome::Timeout,
                (..0.42, true) | (..0.07, false) => Outcome::Failed,
                (..0.58, true) | (..0.27, false) => Outcome::Cancelled,
                _ => Outcome::Completed,
            };
            let (run_time, time_limit) = (Duration(run_time), Some(limit));
            jobs.push(Job { run_time, time_limit, request, outcome, ..base });
            *budget -= size * f64::from(run_time.0);
            if *budget <= 0.0 {
                break;
            }
        }
    }

    /// Gives the tasks of one submission a limit of `padding` times the longest of their runs.
    pub fn pad(&self, tasks: &mut [Job], padding: Option<f64>) {
        let Some(padding) = padding else { return };
        let longest = tasks.iter().map(|task| task.run_time.0).max().unwrap_or(0);
        let limit = Duration((f64::from(longest) * padding) as u32).min(self.kind.longest());
        let route = self.limits[self.limit_covering(limit.0.into())].1;
        for task in tasks {
            let usual_route = (task.request - self.first_request) % self.kind.routes.len() as u32;
            (task.time_limit, task.request) = (Some(limit), task.request - usual_route + route);
        }
    }

    fn draw_limit(&self, stream: &mut Stream, is_brief: bool, seconds: f64) -> usize {
        let habit = stream.unit();
        let padded = seconds * stream.between(1.3, 5.0);
        match habit {
            // Some ask for a day whatever the job, and a job that crashes was meant to run long.
            ..0.25 => self.limit_covering(padded.max(86_400.0)),
            ..0.55 if is_brief => self.limit_covering(14_400.0),
            0.93.. if !is_brief => self.limit_covering(seconds).saturating_sub(1),
            _ => self.limit_covering(padded),
        }
    }
}

/// Arrays have a heavy tail, and the larger the job, the shorter the array.
fn draw_task_count(stream: &mut Stream, size_step: usize) -> u32 {
    let (is_array, tail) = (stream.chance(0.22), stream.unit());
    let most = LARGEST_ARRAY / f64::from(1_u32 << size_step.min(5)) / size_step.max(1) as f64;
    if is_array { (2.0 / tail).min(most).max(1.0) as u32 } else { 1 }
}

/// Tests and crashes take minutes. Real work is log-logistic, and longer in larger jobs.
fn draw_seconds(stream: &mut Stream, is_brief: bool, size_step: usize) -> f64 {
    const MEDIAN_HOURS: [f64; 4] = [1.9, 3.6, 5.0, 6.5];
    let unit = stream.unit();
    if is_brief {
        return 20.0 + 560.0 * unit * unit;
    }
    let odds = unit / (1.0 - unit);
    // The power 7/8, without a call to pow.
    let spread = odds / odds.sqrt().sqrt().sqrt();
    300.0 + 3600.0 * MEDIAN_HOURS[size_step.min(MEDIAN_HOURS.len() - 1)] * spread
}

fn request(kind: &JobKind, size: u32, route: &Route) -> Request {
    let per_node = size.min(kind.per_node);
    let nodes = size / per_node;
    let (gpus, cpus) = match kind.cpu_only {
        true => (0, Cpus { per_task: Some(per_node), ..Cpus::default() }),
        false => (per_node, Cpus { per_gpu: kind.cpus_per_gpu, ..Cpus::default() }),
    };
    Request {
        partitions: route.partitions.clone(),
        qos: route.qos.clone(),
        nodes,
        max_nodes: nodes,
        gpus: Gpus::PerNode(gpus),
        gpu_type: kind.gpu_type.clone().filter(|_| !kind.cpu_only),
        cpus,
        memory: kind.memory,
        exclusive: kind.exclusive,
        ..Request::default()
    }
}
