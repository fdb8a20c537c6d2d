//! Runs trials on every core.

use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::formats::Trace;
use crate::scenario::Scenario;
use crate::service::{Draws, Refusal, Service, Summary, Trial};

#[derive(clap::Args)]
pub struct Seeds {
    /// How many periods are run on each side; a trace of four weeks or more uses its own weeks
    #[arg(long, value_name = "N", default_value_t = Draws::DEFAULT_SEEDS)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(Draws::SEEDS_MAX)))]
    pub seeds: u32,
}

impl Seeds {
    pub fn draws(&self, scenario: &Scenario) -> Draws {
        Draws::new(scenario, self.seeds)
    }
}

pub struct Pool {
    trace: Option<Arc<Trace>>,
    /// Hidden unless standard error is a terminal.
    progress: ProgressBar,
}

impl Pool {
    /// `expected` is the number of trials in all.
    pub fn new(trace: Option<Arc<Trace>>, expected: usize) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left")?;
        Ok(Self { trace, progress: ProgressBar::new(expected as u64).with_style(style) })
    }

    /// The summaries are in the trials' order, however the work was split.
    pub fn run(&self, trials: &[Trial]) -> Result<Vec<Arc<Summary>>, Refusal> {
        let summarize = |service: &mut Service, trial| {
            self.progress.inc(1);
            service.summary(trial)
        };
        trials.par_iter().map_init(|| Service::new(self.trace.clone()), summarize).collect()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}
