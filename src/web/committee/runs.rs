//! Runs a plan on the background workers. It gives way to new input and goes on where it left off.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::plan::{Found, Plan};
use crate::service::{Answer, Cache, Refusal, Request, Summary, Trial};
use crate::web::outcome::{Outcome, use_outcome};
use crate::web::pool::{Pool, Reply};
use crate::web::state::{State, use_store};
use crate::web::timer;

/// The topic that goes before other background work.
pub const VERDICT: &str = "verdict";
/// A held slider that has been still for this long has stopped.
const STILL_MS: u32 = 250;
/// Work that nobody has asked for yet waits until the page has been left alone for this long.
const IDLE_MS: u32 = 1_000;
/// A trial that is no longer wanted may go on this long, and its result is then still kept.
const GRACE_MS: u32 = 500;
/// Each report of progress redraws the page.
const REPORT_MS: f64 = 150.0;
/// As [`Trial::rows`] counts them.
const KEPT_ROWS: usize = 60_000;

thread_local! {
    /// Any worker may get any trial, so the baseline's results are kept here, where all arrive.
    static KEPT: RefCell<Cache<Trial, Arc<Summary>>> = RefCell::new(Cache::new(KEPT_ROWS));
}

/// A plan's state at one moment.
#[derive(Clone)]
pub struct Runs {
    pub found: Rc<Found>,
    pub status: Status,
    /// Stops the work, or takes it up again.
    pub toggle: Callback<()>,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    /// With the part that is done, from 0 to 1.
    Running(f64),
    Stopped(f64),
    Refused(String),
    Done,
}

impl PartialEq for Runs {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.found, &other.found) && self.status == other.status
    }
}

/// For a part of the page that has the contexts above it.
#[hook]
pub fn use_plan(topic: &'static str, plan: Plan) -> Runs {
    let (store, outcome) = (use_store(), use_outcome());
    let pool: Pool = use_context().expect("the app provides the pool");
    use_runs(&store, &outcome, &pool, topic, plan)
}

#[hook]
pub fn use_runs(
    state: &State,
    outcome: &Outcome,
    pool: &Pool,
    topic: &'static str,
    plan: Plan,
) -> Runs {
    let redraw = use_force_update();
    let redraw = Callback::from(move |()| redraw.force_update());
    let job = Job(use_memo(plan, |plan| Shared {
        plan: plan.clone(),
        pool: pool.clone(),
        topic,
        redraw,
        now: RefCell::default(),
    }));
    let now = job.0.now.borrow();
    // What the person is waiting for comes first.
    let is_shown = outcome.week.as_ref().is_some_and(|week| week.is_of(&state.work.scenario));
    let is_due = is_shown && !now.is_stopped && now.refusal.is_none();
    let delay = match job.0.plan {
        Plan::Ahead(_) => IDLE_MS,
        _ if state.is_dragging => STILL_MS,
        _ => 0,
    };
    use_effect_with((job.clone(), is_due), move |(job, ..)| {
        let (job, started) = (job.clone(), job.clone());
        let timeout = is_due.then(|| Timeout::new(delay, move || started.start()));
        move || {
            drop(timeout);
            job.pause();
        }
    });

    let stages = job.0.plan.stages();
    let within = 1.0 - now.missing as f64 / now.summaries.len().max(1) as f64;
    let part = (now.stage as f64 + if now.summaries.is_empty() { 0.0 } else { within })
        / stages.max(1) as f64;
    let status = match &now.refusal {
        Some(refusal) => Status::Refused(refusal.0.clone()),
        None if now.stage == stages => Status::Done,
        None if now.is_stopped => Status::Stopped(part),
        None => Status::Running(part),
    };
    let toggled = job.clone();
    Runs { found: now.found.clone(), status, toggle: (move |()| toggled.toggle()).into() }
}

#[derive(Clone)]
struct Job(Rc<Shared>);

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

struct Shared {
    plan: Plan,
    pool: Pool,
    topic: &'static str,
    redraw: Callback<()>,
    now: RefCell<Now>,
}

#[derive(Default)]
struct Now {
    found: Rc<Found>,
    stage: usize,
    /// Of the stage's trials; empty until it starts.
    summaries: Vec<Option<Arc<Summary>>>,
    missing: usize,
    reported_at: f64,
    /// Raised by a pause, after which late replies only go to the cache.
    turn: u32,
    is_stopped: bool,
    refusal: Option<Refusal>,
}

impl Job {
    fn pause(&self) {
        self.0.now.borrow_mut().turn += 1;
        self.0.pool.abandon(self.0.topic, GRACE_MS);
    }

    fn toggle(&self) {
        let mut now = self.0.now.borrow_mut();
        now.is_stopped = now.refusal.take().is_none() && !now.is_stopped;
        drop(now);
        self.0.redraw.emit(());
    }

    fn refuse(&self, refusal: Refusal) {
        self.pause();
        if matches!(self.0.plan, Plan::Rivals(_)) {
            return self.end_stage(|stage, _, found| found.refusals.push((stage, refusal)));
        }
        self.0.now.borrow_mut().refusal = Some(refusal);
        self.0.redraw.emit(());
    }

    /// Asks for what the current stage still lacks.
    fn start(&self) {
        let Shared { plan, pool, topic, now, .. } = &*self.0;
        let (stage, turn) = (now.borrow().stage, now.borrow().turn);
        if stage == plan.stages() {
            return;
        }
        let trials = match plan.trials(stage) {
            Ok(trials) => trials,
            Err(refusal) => return self.refuse(refusal),
        };
        let mut now = now.borrow_mut();
        now.summaries.resize(trials.len(), None);
        let mut asked = Vec::new();
        for (place, trial) in trials.into_iter().enumerate() {
            now.summaries[place] = now.summaries[place].take().or_else(|| kept(&trial));
            asked.extend(now.summaries[place].is_none().then_some((place, trial)));
        }
        now.missing = asked.len();
        drop(now);
        if asked.is_empty() {
            return self.finish_stage();
        }
        let requests = asked.iter().map(|(_, trial)| Request::Trial(trial.clone())).collect();
        let job = self.clone();
        let each = move |(index, reply): (usize, Reply)| job.receive(turn, &asked[index], reply);
        pool.batch(topic, requests, each.into());
        pool.hurry(VERDICT);
    }

    fn receive(&self, turn: u32, (place, trial): &(usize, Trial), reply: Reply) {
        if let Ok(Answer::Summary(summary)) = &reply {
            let weight = trial.rows(summary);
            KEPT.with_borrow_mut(|kept| kept.insert(trial.clone(), summary.clone(), weight));
        }
        if turn != self.0.now.borrow().turn {
            return;
        }
        let summary = match reply {
            Ok(Answer::Summary(summary)) => summary,
            Ok(_) => return,
            Err(refusal) => return self.refuse(refusal),
        };
        let mut now = self.0.now.borrow_mut();
        now.summaries[*place] = Some(summary);
        now.missing -= 1;
        let (missing, time) = (now.missing, js_sys::Date::now());
        let is_report_due = time - now.reported_at >= REPORT_MS;
        if is_report_due {
            now.reported_at = time;
        }
        drop(now);
        if missing == 0 {
            self.finish_stage();
        } else if is_report_due {
            self.0.redraw.emit(());
        }
    }

    fn finish_stage(&self) {
        self.end_stage(|stage, summaries, found| self.0.plan.conclude(stage, summaries, found));
    }

    fn end_stage(&self, conclude: impl FnOnce(usize, &[Arc<Summary>], &mut Found)) {
        let mut now = self.0.now.borrow_mut();
        let summaries: Vec<_> = now.summaries.drain(..).flatten().collect();
        // A copy, so that whoever holds the earlier one sees a difference.
        let mut found = Found::clone(&now.found);
        conclude(now.stage, &summaries, &mut found);
        (now.found, now.stage) = (found.into(), now.stage + 1);
        let (job, turn) = (self.clone(), now.turn);
        drop(now);
        // Stages that are all in the cache must not hold the page up either.
        let next = move || {
            if turn == job.0.now.borrow().turn {
                job.start();
            }
        };
        timer::after(0, next);
        self.0.redraw.emit(());
    }
}

/// A result with curves also answers the same trial without them.
fn kept(trial: &Trial) -> Option<Arc<Summary>> {
    let answers = |known: &Trial| {
        (known.seed, known.sampling) == (trial.seed, trial.sampling)
            && (trial.view.is_none() || known.view == trial.view)
            && (&known.scenario, &known.change) == (&trial.scenario, &trial.change)
    };
    KEPT.with_borrow_mut(|kept| kept.find(answers))
}
