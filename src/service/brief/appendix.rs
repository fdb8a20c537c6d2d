//! What the brief rests on, how to apply the change, and how to get the same numbers again.

use super::{Brief, bullets};
use crate::analysis::words::{count, list, number};
use crate::charts::escape;
use crate::formats::scenario_file::{Document, MODEL_VERSION};
use crate::formats::time_stamp;
use crate::formats::{export, link};
use crate::scenario::{Basis, Group, Scenario};
use crate::service::{PRODUCT, Refusal, Sampling};

const PSEUDONYMS: &str = "<p>Some names in this brief are pseudonyms. <code>fairshare export</code> \
                          on the original files gives these commands with the real ones.</p>";

pub(super) fn appendix(brief: &Brief) -> Result<String, Refusal> {
    Ok(format!(
        "<section class=\"appendix\"><h2>Appendix</h2><h3>Assumptions</h3>{}\
         <h3>To apply it in Slurm</h3><pre>{}</pre>{}<h3>To reproduce this</h3>{}</section>",
        bullets(&assumptions(brief)),
        escape(export(&brief.study.baseline, &brief.study.proposal)?.to_string().trim_end()),
        if brief.has_pseudonyms { PSEUDONYMS } else { "" },
        reproduction(brief)?,
    ))
}

fn assumptions(brief: &Brief) -> Vec<String> {
    let scenario = &brief.study.baseline;
    let nodes = scenario.nodes.iter().map(|group| group.count).sum();
    let mut lines = vec![format!(
        "The cluster has {} {}s on {}. A job's run time does not depend on where it runs, and \
         people submit the same jobs under either policy.",
        number(scenario.capacity() as f64),
        brief.findings.comparison.unit.name(),
        count(nodes, "node"),
    )];
    lines.push(match &scenario.trace {
        Some(source) => format!(
            "The jobs are the recorded ones, from {} for {}.",
            time_stamp::format(source.start),
            count(scenario.days, "day"),
        ),
        None => "The jobs and the history of usage are invented. No site has endorsed them.".into(),
    });
    lines.push(format!(
        "Each run follows {} of warm-up. Its jobs are followed for up to 14 days past its end; one \
         that has not started by then, or never can, counts with its wait so far.",
        count(scenario.warm_up_days, "day"),
    ));
    let mut assumed = Vec::new();
    for parameter in scenario.parameters().into_iter().filter(|each| each.slurm.is_some()) {
        let name = parameter.slurm.map_or("", |slurm| slurm.name).to_owned();
        let is_main = Group::MAIN.contains(&parameter.group);
        let is_assumed =
            || scenario.mark(&parameter.key).is_some_and(|it| it.basis == Basis::Assumed);
        if is_main && !assumed.contains(&name) && is_assumed() {
            assumed.push(name);
        }
    }
    if !assumed.is_empty() {
        let names = if assumed.len() > 3 { assumed.join(", ") } else { list(&assumed, "setting") };
        lines.push(format!("Assumed, because the site does not publish them: {names}."));
    }
    lines
}

fn reproduction(brief: &Brief) -> Result<String, Refusal> {
    let study = brief.study;
    // Anything but a web address could run a script when it is clicked.
    let is_web = ["https://", "http://"].iter().any(|scheme| brief.address.starts_with(scheme));
    let address = brief.address.split('#').next().filter(|_| is_web).unwrap_or_default();
    let anchor =
        |scenario: &Scenario, text: &str| match link::write(&Document::new(scenario.clone())) {
            Ok(fragment) => format!("<a href=\"{}#{fragment}\">{text}</a>", escape(address)),
            Err(_) => format!("{text} (too large for a link; keep its scenario file)"),
        };
    let draws = study.draws;
    let seeds = match draws.sampling {
        Sampling::TraceWeeks => format!("seed {}", draws.first_seed),
        _ => format!(
            "seeds {} to {}",
            draws.first_seed,
            draws.first_seed.wrapping_add(draws.seeds - 1)
        ),
    };
    let trace = study.baseline.trace.as_ref().map(|source| format!(" {}", source.file));
    let day = study.from_day.map(|day| format!(" --from-day {}", day + 1));
    Ok(format!(
        "<p>{PRODUCT}, model {MODEL_VERSION}, {seeds}. The links to {} and {} each carry the whole \
         scenario.</p><pre>fairshare compare 'PROPOSAL-LINK'{} --against 'BASELINE-LINK' --seeds {}{}</pre>",
        anchor(&study.baseline, "the baseline"),
        anchor(&study.proposal, "the proposal"),
        escape(&trace.unwrap_or_default()),
        draws.seeds.max(2),
        day.unwrap_or_default(),
    ))
}
