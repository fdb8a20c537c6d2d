//! Requests and their answers. The page's workers, the JavaScript API and the command line all
//! call [`Service::answer`], so they give the same numbers.

mod brief;
mod cache;
mod conditions;
mod exhibit;
mod findings;
mod goal;
mod inquiry;
mod pictures;
mod privacy;
mod probes;
mod slices;
mod study;
mod sweep;
mod trial;

pub use brief::Brief;
pub(crate) use cache::Cache;
pub use exhibit::Exhibit;
pub use findings::{Findings, Variant};
pub use goal::{Goal, Progress};
pub use inquiry::{Explanation, Question};
pub use pictures::{Picture, has_invented_changes, provenance};
pub use slices::OnProgress;
pub use study::{Comparison, Study};
pub use sweep::{Axis, Figure, Setting, Sweep, SweepRow, rank};
pub use trial::{Change, Draws, Sampling, Summary, Trial};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::explain::Replay;
use crate::analysis::{Curves, Figures, Headline, Ledger, View, curves};
use crate::formats::{self, Trace};
use crate::scenario::{DAY, Problem, Scenario, Time};
use crate::simulation::{FOLLOW, Simulation};
use crate::workload::{self, Workload};

const PRODUCT: &str = concat!("Fairshare Explorer ", env!("CARGO_PKG_VERSION"));

/// Enough for the weeks of a default comparison, in some 40 MB: wasm memory never shrinks.
const CACHED_JOBS: usize = 500_000;
/// As [`Trial::rows`] counts them: enough for one default comparison.
const CACHED_ROWS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Simulates to the horizon. Asking for another view of the same scenario simulates nothing.
    Curves { scenario: Arc<Scenario>, view: View },
    /// Follows the period's jobs past its end, going on from `Curves` if that had the same scenario.
    Figures { scenario: Arc<Scenario> },
    /// Replays the run to answer a question about it.
    Explain { scenario: Arc<Scenario>, change: Option<Change>, question: Question },
    /// One of the runs that a [`Study`] or a [`Sweep`] lists.
    Trial(Trial),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Curves(Box<Curves>),
    Figures(Box<Figures>),
    Explanation(Box<Explanation>),
    Summary(Arc<Summary>),
}

/// The figures of one period, and what to say about them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Week {
    pub sentence: String,
    /// Utilization, mean wait, 95th-percentile wait and the gap from share.
    pub headlines: [Headline; 4],
    #[serde(flatten)]
    pub figures: Figures,
}

impl From<Figures> for Week {
    fn from(figures: Figures) -> Self {
        Self { sentence: figures.sentence(), headlines: figures.headlines(), figures }
    }
}

/// Why a request has no answer, in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem.to_string())
    }
}

impl From<formats::Error> for Refusal {
    fn from(error: formats::Error) -> Self {
        Self(error.to_string())
    }
}

pub struct Service {
    trace: Option<Arc<Trace>>,
    workloads: Cache<Arc<Scenario>, Arc<Workload>>,
    summaries: Cache<Trial, Arc<Summary>>,
    /// The run on show. Trials leave it alone.
    shown: Option<(Arc<Scenario>, Simulation)>,
    /// The run that was last asked about.
    replay: Option<(Arc<Scenario>, Option<Change>, Replay)>,
    pub on_progress: OnProgress,
}

impl Default for Service {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Service {
    pub fn new(trace: Option<Arc<Trace>>) -> Self {
        Self {
            trace,
            workloads: Cache::new(CACHED_JOBS),
            summaries: Cache::new(CACHED_ROWS),
            shown: None,
            replay: None,
            on_progress: drop,
        }
    }

    pub fn answer(&mut self, request: Request) -> Result<Answer, Refusal> {
        Ok(match request {
            Request::Curves { scenario, view } => {
                Answer::Curves(Box::new(self.curves(&scenario, &view)?))
            }
            Request::Figures { scenario } => Answer::Figures(Box::new(self.figures(&scenario)?)),
            Request::Explain { scenario, change, question } => {
                Answer::Explanation(Box::new(self.explain(&scenario, change, question)?))
            }
            Request::Trial(trial) => Answer::Summary(self.summary(&trial)?),
        })
    }

    pub fn curves(&mut self, scenario: &Arc<Scenario>, view: &View) -> Result<Curves, Refusal> {
        Ok(curves(scenario, &self.past_horizon(scenario)?.run(), view))
    }

    pub fn week(&mut self, scenario: &Arc<Scenario>) -> Result<Week, Refusal> {
        self.figures(scenario).map(Week::from)
    }

    fn figures(&mut self, scenario: &Arc<Scenario>) -> Result<Figures, Refusal> {
        let on_progress = self.on_progress;
        let simulation = self.past_horizon(scenario)?;
        slices::follow(simulation, on_progress);
        Ok(Ledger::of(simulation).figures())
    }

    #[inline(never)]
    pub fn summary(&mut self, trial: &Trial) -> Result<Arc<Summary>, Refusal> {
        if let Some(summary) = self.summaries.find(|known| known == trial) {
            return Ok(summary);
        }
        let scenario = Arc::new(trial.seeded_scenario());
        let workload = self.workload(&scenario)?;
        let summary = Arc::new(trial.run(&scenario, workload, self.on_progress)?);
        self.summaries.insert(trial.clone(), summary.clone(), trial.rows(&summary));
        Ok(summary)
    }

    /// The jobs that the scenario is given, up to the end of the follow-up.
    pub fn workload(&mut self, scenario: &Arc<Scenario>) -> Result<Arc<Workload>, Refusal> {
        validate(scenario)?;
        if let Some(workload) = self.workloads.find(|known| has_same_jobs(known, scenario)) {
            return Ok(workload);
        }
        let workload = Arc::new(match scenario.trace {
            Some(_) => self.recorded_workload(scenario)?,
            None => workload::generate(scenario, Time::from(scenario.days) * DAY + FOLLOW),
        });
        // What a trace records of a job takes about twice the memory of the job.
        let jobs = workload.jobs.len() + 2 * workload.recorded.len();
        let weight = jobs + workload.history.len() + scenario.accounts.len();
        self.workloads.insert(scenario.clone(), workload.clone(), weight);
        Ok(workload)
    }

    /// Apart, so that it stays out of the first load.
    #[inline(never)]
    fn recorded_workload(&self, scenario: &Scenario) -> Result<Workload, Refusal> {
        // An empty trace is not the scenario's, and says which file is wanted.
        let recorded = self.trace.clone().unwrap_or_default().workload(scenario)?;
        Ok(workload::over_trace(scenario, recorded)?)
    }

    /// The run on show, simulated at least to the end of its period.
    fn past_horizon(&mut self, scenario: &Arc<Scenario>) -> Result<&mut Simulation, Refusal> {
        let mut simulation = match self.shown.take().filter(|(shown, _)| shown == scenario) {
            Some((_, simulation)) => simulation,
            None => Simulation::new(scenario, self.workload(scenario)?),
        };
        let horizon = simulation.horizon();
        slices::advance(&mut simulation, horizon, self.on_progress);
        Ok(&mut self.shown.insert((scenario.clone(), simulation)).1)
    }
}

fn validate(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.validate().map_err(|problems| {
        Refusal(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    })
}

fn has_same_jobs(one: &Scenario, other: &Scenario) -> bool {
    // A trace's requests are read in the light of the cluster, and its history of the usage given.
    fn reading(scenario: &Scenario) -> Option<impl PartialEq> {
        let has_usage = scenario.has_starting_usage();
        let Scenario { nodes, partitions, qos, defaults, .. } = scenario;
        Some((scenario.trace.as_ref()?, nodes, partitions, qos, defaults, has_usage))
    }
    one.days == other.days && workload::same_demand(one, other) && reading(one) == reading(other)
}
