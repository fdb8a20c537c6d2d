//! What the brief rests on, how to apply the change, and how to get the same numbers again.

use super::{Brief, bullets};
use crate::analysis::words::count;
use crate::charts::escape;
use crate::formats::scenario_file::{Agenda, Document, MODEL_VERSION};
use crate::formats::time_stamp;
use crate::formats::{Trace, export, link};
use crate::scenario::{Basis, Group, Scenario, presets};
use crate::service::{PRODUCT, Refusal, Sampling};

const PSEUDONYMS: &str = "<p>Some names in this brief are pseudonyms. <code>fairshare export</code> \
                          on the original files gives these commands with the real ones.</p>";

pub(super) fn appendix(brief: &Brief) -> Result<String, Refusal> {
    let commands = export(&brief.study.baseline, &brief.study.proposal)
        .map_or_else(|error| format!("# No commands: {error}"), |it| it.to_string());
    Ok(format!(
        "<section class=\"appendix\"><h2>Appendix</h2><h3>Assumptions</h3>{}\
         <h3>To apply it in Slurm</h3><pre>{}</pre>{}<h3>To reproduce this</h3>{}</section>",
        bullets(&assumptions(brief)),
        commands.lines().map(escape).collect::<Vec<_>>().join("\n"),
        if brief.has_pseudonyms { PSEUDONYMS } else { "" },
        reproduction(brief)?,
    ))
}

fn assumptions(brief: &Brief) -> Vec<String> {
    let scenario = &brief.study.baseline;
    let nodes = scenario.nodes.iter().map(|group| group.count).sum();
    let mut lines = vec![format!(
        "The cluster {} {} on {}. A job's run time does not depend on where it runs, and \
         people do not change what they submit because of a policy.",
        if scenario.has_guessed_cluster() { "is guessed to have" } else { "has" },
        count(
            scenario.capacity().try_into().unwrap_or(u32::MAX),
            brief.findings.comparison.unit.name()
        ),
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
        "Each run follows {}{} of warm-up. Its jobs are followed for up to 14 days past its end; one \
         that has not started by then, or never can, counts with its wait so far.",
        if scenario.trace.is_some() && scenario.warm_up_days > 0 { "up to " } else { "" },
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
        let names = assumed.join(", ");
        lines.push(format!("Assumed, because the site does not publish them: {names}."));
    }
    lines
}

fn reproduction(brief: &Brief) -> Result<String, Refusal> {
    let study = brief.study;
    // Anything but a web address could run a script when it is clicked.
    let is_web = ["https://", "http://"].iter().any(|scheme| brief.address.starts_with(scheme));
    let address = brief.address.split('#').next().filter(|_| is_web).unwrap_or_default();
    let draws = study.draws;
    let anchor = |scenario: &Scenario, agenda: Agenda, text: &str| {
        let (address, seeds) = (escape(address), draws.seeds.max(2));
        match link::write(&Document { agenda, ..Document::new(scenario.clone()) }) {
            Ok(fragment) => format!("<a href=\"{address}#{fragment}&seeds={seeds}\">{text}</a>"),
            Err(_) => format!("{text} (too large for a link; keep its scenario file)"),
        }
    };
    let agenda = Agenda {
        from_day: study.from_day.map(|day| day + 1),
        baseline: Some(study.baseline.clone()),
        proposals: Vec::new(),
    };
    let seeds = match draws.sampling {
        Sampling::TraceWeeks => format!("seed {}", draws.first_seed),
        _ => format!(
            "seeds {} to {}",
            draws.first_seed,
            draws.first_seed.wrapping_add(draws.seeds - 1)
        ),
    };
    Ok(format!(
        "<p>{PRODUCT}, model {MODEL_VERSION}, {seeds}. The links to {} and {} each carry the whole \
         scenario.</p><pre>{}</pre>",
        anchor(&study.baseline, Agenda::default(), "the baseline"),
        anchor(&study.proposal, agenda, "the proposal"),
        escape(&command(brief)),
    ))
}

fn command(brief: &Brief) -> String {
    let study = brief.study;
    let mut words = vec!["fairshare".into(), "compare".into()];
    let files = study.baseline.trace.iter().flat_map(|it| it.file.split(Trace::BETWEEN_FILES));
    words.extend(files.map(String::from));
    let by_links = || ["PROPOSAL-LINK", "--against", "BASELINE-LINK"].map(Into::into).into();
    words.extend(from_preset(brief).unwrap_or_else(by_links));
    words.extend(["--seeds".into(), study.draws.seeds.max(2).to_string()]);
    words.extend(
        study.from_day.into_iter().flat_map(|day| ["--from-day".into(), (day + 1).to_string()]),
    );
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Arguments that can be typed from paper, where a preset and some settings give both scenarios.
fn from_preset(brief: &Brief) -> Option<Vec<String>> {
    let Scenario { preset, seed, days, .. } = &*brief.study.baseline;
    let mut scenario = Scenario { seed: *seed, days: *days, ..presets::load(preset).ok()? };
    if scenario != *brief.study.baseline {
        return None;
    }
    let start = format!("--preset {preset} --seed {seed} --days {days}");
    let mut words: Vec<String> = start.split(' ').map(Into::into).collect();
    for change in &brief.findings.comparison.changes {
        let (key, value) = change.setting.as_ref()?;
        scenario.set(key, value).ok()?;
        words.extend(["--set".into(), format!("{key}={value}")]);
    }
    (scenario == *brief.study.proposal).then_some(words)
}
