//! The answers that reviewers and the judge owe. A host may pass on any text as an answer, so all is checked here.

use std::path::{Component, Path};
use std::{fmt, fs, mem};

use anyhow::{Context, Result, ensure};
use base::secrets::redact;
use base::text::one_line;
use hosts::headless::{Report, object};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) const TASK: &str = "# Your answer\n\nReview the change, then answer in the JSON form that you were given. \
    `summary` says what you examined and ran. Each finding's `file` is a path from the project's root, and its `line` \
    is in that file as the change leaves it, or null. `reproduced` is true only if you saw the fault happen.";

const MOST: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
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

#[derive(Deserialize)]
struct Answer {
    summary: String,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Rulings {
    rulings: Vec<Ruling>,
}

#[derive(Deserialize)]
struct Ruling {
    finding: usize,
    upheld: bool,
    reason: String,
}

pub(super) fn schema() -> Value {
    let finding = object(json!({
        "severity": { "type": "string", "enum": ["high", "medium", "low"] },
        "file": { "type": "string" },
        "line": { "type": ["integer", "null"] },
        "title": { "type": "string" },
        "evidence": { "type": "string" },
        "reproduced": { "type": "boolean" },
    }));
    object(json!({ "summary": { "type": "string" }, "findings": { "type": "array", "items": finding } }))
}

pub(super) fn rulings_schema() -> Value {
    let ruling = object(
        json!({ "finding": { "type": "integer" }, "upheld": { "type": "boolean" }, "reason": { "type": "string" } }),
    );
    object(json!({ "rulings": { "type": "array", "items": ruling } }))
}

/// A reviewer's summary and findings, about the copy at `root` in which the files `changed` differ.
pub(super) fn read(
    report: &Report,
    by: &str,
    root: &Path,
    changed: &[String],
) -> Result<(String, Vec<Finding>)> {
    let Answer { summary, findings } = report.parse()?;
    ensure!(!summary.trim().is_empty(), "its answer does not say what it examined");
    ensure!(findings.len() <= MOST, "it gave {} findings, and the limit is {MOST}", findings.len());
    let checked = findings.into_iter().map(|finding| {
        let title = one_line(&redact(&finding.title), 200);
        let file = Path::new(&finding.file);
        let file =
            file.strip_prefix(root).or_else(|_| file.strip_prefix(".")).unwrap_or(file).display().to_string();
        let finding = Finding {
            title,
            file,
            evidence: redact(&finding.evidence).trim().into(),
            by: by.into(),
            ..finding
        };
        finding
            .check(root, changed)
            .with_context(|| format!("its finding `{}` is not valid", finding.title))?;
        Ok(finding)
    });
    Ok((redact(summary.trim()).into(), checked.collect::<Result<_>>()?))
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
        let severity = format!("{:?}", self.severity).to_lowercase();
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let seen = if self.reproduced { "Reproduced" } else { "Not reproduced" };
        write!(
            f,
            "[{severity}] {}{line}: {}\n  {}",
            self.file,
            self.title,
            self.evidence.replace('\n', "\n  ")
        )?;
        write!(f, "\n  {seen} by {}.", self.by)?;
        self.ruling.iter().try_for_each(|reason| write!(f, "\n  The judge: {reason}"))
    }
}
