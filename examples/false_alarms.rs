//! Measures how often a change is called clear: `false_alarms KEY VALUE TRIALS`.
//! Each trial compares 32 paired weeks of the default preset, on seeds that no other trial has.

use std::error::Error;
use std::sync::Arc;

use fairshare_explorer::scenario::presets;
use fairshare_explorer::service::{Draws, Sampling, Service, Study};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [key, value, trials] = &arguments[..] else {
        return Err("usage: false_alarms KEY VALUE TRIALS".into());
    };
    let baseline = Arc::new(presets::load("empire-ai")?);
    let mut proposal = baseline.clone();
    Arc::make_mut(&mut proposal).set(key, value)?;
    let (mut service, mut clear) = (Service::default(), 0);
    for trial in 1..=trials.parse()? {
        let seeds = Draws::DEFAULT_SEEDS;
        let draws = Draws { sampling: Sampling::Seeds, first_seed: trial * seeds, seeds };
        let study = Study::new(baseline.clone(), proposal.clone(), draws);
        let summaries: Result<Vec<_>, _> =
            study.trials()?.iter().map(|each| service.summary(each)).collect();
        let comparison = study.conclude(&summaries?);
        let mut effects = comparison.effects.iter().chain(&comparison.job_size_effects);
        clear += u32::from(effects.any(|effect| effect.clear));
        println!("{clear} of {trial} clear: {}", comparison.verdict.sentence);
    }
    Ok(())
}
