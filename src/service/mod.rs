//! Requests and their answers. The page's workers, the JavaScript API and the command line all
//! call [`Service::answer`], so they give the same numbers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::{Curves, Figures, Headline, View};
use crate::scenario::Scenario;
use crate::workload::Workload;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Simulates to the horizon. Asking for another view of the same scenario simulates nothing.
    Curves { scenario: Arc<Scenario>, view: View },
    /// Follows the period's jobs past its end, going on from `Curves` if that had the same scenario.
    Figures { scenario: Arc<Scenario> },
    /// Replaces generated demand in every later request; `None` brings it back.
    SetTrace(Option<Arc<Workload>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Curves(Box<Curves>),
    Figures(Box<Week>),
    TraceSet,
}

/// The figures of one period, and what to say about them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Week {
    pub sentence: String,
    /// Utilization, mean wait, 95th-percentile wait and the gap from share.
    pub headlines: [Headline; 4],
    #[serde(flatten)]
    pub figures: Figures,
}

/// Why a request has no answer, in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

#[derive(Default)]
pub struct Service {
    trace: Option<Arc<Workload>>,
}

impl Service {
    pub fn answer(&mut self, request: Request) -> Result<Answer, Refusal> {
        match request {
            Request::SetTrace(trace) => {
                self.trace = trace;
                Ok(Answer::TraceSet)
            }
            Request::Curves { .. } | Request::Figures { .. } => {
                Err(Refusal("this build has no simulation".into()))
            }
        }
    }
}
