//! The answers that reviewers and the judge owe. A host may pass on any text as an answer, so all is checked here.

use std::path::{Component, Path};
use std::{fmt, fs, mem};

use anyhow::{Context, Result, ensure};
use base::secrets::redact;
use base::text::one_line;
use hosts::headless::Report;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::bench::shown;

pub(super) const TASK: &str = "# Your answer\n\nReview the change, then answer in the JSON form that you were given. \
    `summary` says what you examined and ran. Each finding's `file` is a path from the project's root, and its `line` \
    is in that file as the change leaves it, or null. `reproduced` is true only if you saw the fault happen.";

const MOST: usize = 100;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub file: String,
    pub line: Option<usize>,
    pub title: String,
    /// What goes wrong, and what shows it.
    pub evidence: String,
    /// The reviewer says that it saw the fault happen.
    pub reproduced: bool,
    #[serde(skip_deserializing)]
    pub by: String,
    /// The judge's reason.
    #[serde(skip_deserializing)]
    pub ruling: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Answer {
    summary: String,
    findings: Vec<Finding>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Rulings {
    rulings: Vec<OnFinding>,
}

#[derive(Deserialize, JsonSchema)]
struct OnFinding {
    finding: usize,
    upheld: bool,
    reason: String,
}

/// A reviewer's summary and findings, about the copy at `root` in which the files `changed` differ.
pub(super) fn read(
    report: &Report,
    by: &str,
    root: &Path,
    changed: &[String],
) -> Result<(String, Vec<Finding>)> {
    let Answer { summary, mut findings } = report.parse()?;
    ensure!(!summary.trim().is_empty(), "its answer does not say what it examined");
    ensure!(findings.len() <= MOST, "it gave {} findings, and the limit is {MOST}", findings.len());
    for finding in &mut findings {
        let file = Path::new(&finding.file);
        let file = file.strip_prefix(root).or_else(|_| file.strip_prefix(".")).unwrap_or(file);
        (finding.file, finding.by) = (file.display().to_string(), by.into());
        (finding.title, finding.evidence) =
            (shown(&finding.title, 200), redact(&finding.evidence).trim().into());
        finding
            .check(root, changed)
            .with_context(|| format!("its finding `{}` is not valid", finding.title))?;
    }
    Ok((redact(summary.trim()).into(), findings))
}

impl Finding {
    fn check(&self, root: &Path, changed: &[String]) -> Result<()> {
        ensure!(!self.title.is_empty() && !self.evidence.is_empty(), "it needs a title and evidence");
        let is_inside = Path::new(&self.file).components().all(|part| matches!(part, Component::Normal(_)));
        let file = Some(root.join(&self.file)).filter(|file| is_inside && file.is_file());
        // A file that the change deletes has no lines to count.
        let Some(file) = file else {
            ensure!(changed.contains(&self.file), "the project has no file `{}`", one_line(&self.file, 200));
            return Ok(());
        };
        let lines = fs::read(file)?.split(|byte| *byte == b'\n').count();
        let beyond = self.line.filter(|line| !(1..=lines).contains(line));
        ensure!(beyond.is_none(), "{} has no line {}", self.file, beyond.unwrap_or_default());
        Ok(())
    }
}

/// The judge's task. It is not told who found what.
pub(super) fn docket(findings: &[Finding]) -> String {
    let entry = |(finding, number): (&Finding, usize)| {
        let Finding { severity, file, line, title, evidence, .. } = finding;
        json!({ "finding": number, "severity": severity, "file": file, "line": line, "title": title, "evidence": evidence }).to_string()
    };
    let entries: Vec<_> = findings.iter().zip(1..).map(entry).collect();
    format!(
        "# The findings\n\n{}\n\n# Your answer\n\nRule on each finding once, by its number, in the JSON form that you were given.",
        entries.join("\n")
    )
}

/// Applies the judge's answer to `findings`, and takes out and returns those that it dismisses.
pub(super) fn rule(report: &Report, findings: &mut Vec<Finding>) -> Result<Vec<Finding>> {
    let Rulings { mut rulings } = report.parse()?;
    rulings.sort_by_key(|ruling| ruling.finding);
    ensure!(
        rulings.iter().map(|ruling| ruling.finding).eq(1..=findings.len())
            && rulings.iter().all(|ruling| !ruling.reason.trim().is_empty()),
        "it did not rule once, with a reason, on each of the findings"
    );
    let mut dismissed = Vec::new();
    for (finding, ruling) in mem::take(findings).into_iter().zip(rulings) {
        let pile = if ruling.upheld { &mut *findings } else { &mut dismissed };
        pile.push(Finding { ruling: Some(redact(ruling.reason.trim()).into()), ..finding });
    }
    Ok(dismissed)
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { severity, file, title, by, .. } = self;
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let seen = if self.reproduced { "Reproduced" } else { "Not reproduced" };
        let evidence = self.evidence.replace('\n', "\n  ");
        write!(f, "[{severity}] {file}{line}: {title}\n  {evidence}\n  {seen} by {by}.")?;
        self.ruling.iter().try_for_each(|reason| write!(f, "\n  The judge: {reason}"))
    }
}
