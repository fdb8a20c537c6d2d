//! The brief: one HTML file for a chair who does not know Slurm. It prints on two pages.

mod appendix;
mod charts;
mod tables;

use std::sync::Arc;

use super::{Findings, Refusal, Study, Summary};
use crate::analysis::Difference;
use crate::charts::escape;

pub struct Brief<'a> {
    /// Names are printed as they are: pass imported scenarios through `pseudonyms` before the study.
    pub study: &'a Study,
    pub has_pseudonyms: bool,
    pub findings: &'a Findings,
    /// The answers to the trials of [`Study::example`].
    pub example: &'a [Arc<Summary>],
    /// Where the explorer is served, for the links; with none they are for the command line.
    pub address: &'a str,
}

impl Brief<'_> {
    pub fn html(&self) -> Result<String, Refusal> {
        let comparison = &self.findings.comparison;
        let name = &self.study.baseline.name;
        let title = escape(&format!(
            "What would this change do{}{name}?",
            if name.is_empty() { "" } else { " to " }
        ));
        let change = |each: &Difference| {
            format!("<li><strong>{}.</strong> {}</li>", escape(&each.text), escape(&each.help))
        };
        let changes: String = comparison.changes.iter().map(change).collect();
        let further: String = (self.findings.further().iter())
            .map(|(heading, lines)| format!("<h2>{heading}</h2>{}", bullets(lines)))
            .collect();
        Ok(format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
</head>
<body><main>
<p class="quiet">Scheduling policy brief</p>
<h1>{title}</h1>
{changes}
<div class="verdict"><p>{verdict}</p><p>{conditions}</p></div>
{intervals}
{members}
{further}
{charts}
{appendix}
</main></body>
</html>
"#,
            style = include_str!("brief.css"),
            changes = if changes.is_empty() {
                "<p>No setting differs.</p>".into()
            } else {
                format!("<ul>{changes}</ul>")
            },
            verdict = escape(&comparison.verdict.sentence),
            conditions = escape(&comparison.conditions.join(" ")),
            intervals = tables::intervals(self),
            members = tables::members(self),
            charts = charts::charts(self),
            appendix = appendix::appendix(self)?,
        ))
    }
}

fn bullets(lines: &[String]) -> String {
    let items: String = lines.iter().map(|line| format!("<li>{}</li>", escape(line))).collect();
    format!("<ul>{items}</ul>")
}
