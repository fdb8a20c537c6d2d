//! Who gains and who loses, and each member before and after.

use super::Brief;
use crate::analysis::words::count;
use crate::analysis::{Effect, Metric};
use crate::charts::escape;

const BAR_WIDTH: f64 = 300.0;

/// The change in mean wait with its interval, for each member and for the whole cluster.
pub(super) fn intervals(brief: &Brief) -> String {
    let comparison = &brief.findings.comparison;
    let mut effects = comparison.gains_and_losses(Metric::MeanWait);
    effects.extend(comparison.effect(Metric::MeanWait, None));
    let least = effects.iter().map(|effect| effect.low).fold(-1.0, f64::min);
    let most = effects.iter().map(|effect| effect.high).fold(1.0, f64::max);
    let row = |effect: &&Effect| {
        format!(
            "<tr><th scope=\"row\">{}</th>{}<td>{}</td><td>{}</td></tr>",
            escape(effect.account.as_deref().unwrap_or("Everyone")),
            cell(effect, &effect.change_text()),
            effect.interval_text(),
            bar(effect, least, most),
        )
    };
    let headings = [
        "Member",
        "Change in average wait",
        "Likely range",
        "Shorter to the left, longer to the right",
    ];
    format!(
        "<h2>Who waits longer, and who less</h2>{}<p><small>From {}, each run with and without the \
         change{}. We are 95% sure that all the ranges hold at once. A figure in \
         bold is a clear change; any other may be chance.</small></p>",
        table(&headings, effects.iter().map(row).collect()),
        comparison.draws.describe(brief.study.baseline.days),
        if brief.study.has_same_jobs() { " on the same jobs" } else { "" },
    )
}

pub(super) fn members(brief: &Brief) -> String {
    let comparison = &brief.findings.comparison;
    let mut columns = vec![
        ("Typical wait", Metric::MedianWait),
        ("Average wait", Metric::MeanWait),
        ("Slowest 1 in 20", Metric::P95Wait),
        (Metric::GpuHours.label(comparison.unit), Metric::GpuHours),
        ("Hours at the ceiling", Metric::HoursAtCeiling),
    ];
    columns.extend(comparison.losses().map(|metric| (metric.label(comparison.unit), metric)));
    let pair = |effect: &Effect| {
        let [before, after] = effect.before_and_after();
        cell(effect, &format!("{before} → {after}"))
    };
    let row = |own: &[Effect]| {
        let cells = columns.iter().map(|(_, metric)| own.iter().find(|it| it.metric == *metric));
        let cells: String =
            cells.map(|cell| cell.map_or_else(|| "<td>–</td>".into(), pair)).collect();
        let name = own.first().and_then(|effect| effect.account.as_deref());
        format!("<tr><th scope=\"row\">{}</th>{cells}</tr>", escape(name.unwrap_or("Everyone")))
    };
    let of_cluster = comparison.effects.iter().take_while(|it| it.account.is_none()).count();
    let rows = comparison.of_members().chain([&comparison.effects[..of_cluster]]);
    let headings = ["Member"].into_iter().chain(columns.iter().map(|it| it.0));
    let headings: Vec<_> = headings.collect();
    let utilization = comparison.effect(Metric::Utilization, None).map(|effect| {
        let [before, after] = effect.before_and_after();
        format!(
            " The machine is {before} busy before and {after} after ({}).",
            effect.interval_text()
        )
    });
    format!(
        "<h2>Each member, before → after</h2>{}<p><small>Half of all jobs start within the typical \
         wait. The average counts a job once for each {} that it asks for. Hours are for {}.{}\
         </small></p>",
        table(&headings, rows.map(row).collect()),
        comparison.unit.name(),
        count(comparison.draws.days_each(brief.study.baseline.days), "day"),
        utilization.unwrap_or_default(),
    )
}

fn table(headings: &[&str], rows: String) -> String {
    let headings: String = headings.iter().map(|each| format!("<th>{each}</th>")).collect();
    format!(
        "<div class=\"scroll\"><table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table></div>"
    )
}

fn cell(effect: &Effect, text: &str) -> String {
    format!("<td{}>{text}</td>", if effect.clear { " class=\"clear\"" } else { "" })
}

/// The interval as a line through a dot, which is solid where the change is clear.
fn bar(effect: &Effect, least: f64, most: f64) -> String {
    let [zero, low, change, high] = [0.0, effect.low, effect.change, effect.high]
        .map(|value| 5.0 + (BAR_WIDTH - 10.0) * (value - least) / (most - least));
    let (colour, fill) = match (effect.clear, effect.change > 0.0) {
        (false, _) => ("#7b8798", "#fff"),
        (true, true) => ("#c2511d", "#c2511d"),
        (true, false) => ("#2563ad", "#2563ad"),
    };
    format!(
        r##"<svg width="{BAR_WIDTH}" height="14" aria-hidden="true" overflow="visible"><path d="M{zero:.1} -4v22" stroke="#1b2430"/><g stroke="{colour}" stroke-width="2"><path d="M{low:.1} 7H{high:.1}"/><circle cx="{change:.1}" cy="7" r="3" fill="{fill}"/></g></svg>"##
    )
}
