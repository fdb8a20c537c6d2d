//! Runs a simulation a slice at a time, and says after each how far it is.

use crate::scenario::{HOUR, Time};
use crate::simulation::{FOLLOW, Simulation};

const PERIOD_SLICES: Time = 100;
const FOLLOW_SLICE: Time = 12 * HOUR;

/// Hears how far a run is, from 0 at the warm-up to 1 at the end of the follow-up.
pub type OnProgress = fn(f64);

pub fn advance(simulation: &mut Simulation, until: Time, on_progress: OnProgress) {
    let slice = simulation.horizon() / PERIOD_SLICES;
    while simulation.run().now + slice < until {
        simulation.advance(simulation.run().now + slice);
        on_progress(part_done(simulation));
    }
    simulation.advance(until);
}

/// To the end of the period, and then until its jobs have started.
pub fn follow(simulation: &mut Simulation, on_progress: OnProgress) {
    advance(simulation, simulation.horizon(), on_progress);
    while !simulation.follow(simulation.run().now + FOLLOW_SLICE) {
        on_progress(part_done(simulation));
    }
}

fn part_done(simulation: &Simulation) -> f64 {
    let run = simulation.run();
    (run.now - run.workload.begin) as f64 / (run.horizon + FOLLOW - run.workload.begin) as f64
}
