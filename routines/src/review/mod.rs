//! `harness review`: another model's look at the current change, in a copy that is thrown away.

mod change;
mod copy;
mod findings;
mod panel;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::leash::Leash;
use base::{Config, Home, Project, config, files, secrets, text, tool};
use hosts::Host;
use hosts::headless::{self, Ceilings, Commands, Job, Report};
use hosts::usage::Tokens;
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Tier};
use schemars::JsonSchema;
use serde::Serialize;

use self::change::Change;
use self::copy::Copy;
pub use self::findings::{Finding, Severity};
use self::panel::{Member, Panel};
use crate::{answer, toolchains};

/// It may change the copy as it likes.
const TOOLS: [&str; 6] = [tool::SHELL, tool::EDIT, tool::GLOB, tool::GREP, tool::READ, tool::WRITE];

#[derive(Debug, Default)]
pub struct Request {
    /// What the change is measured from.
    pub base: Option<String>,
    /// The only reviewer, in place of the other host or the panel.
    pub host: Option<Host>,
    /// What to look at most closely.
    pub focus: Option<String>,
    pub skip_checks: bool,
}

/// A review that every reviewer saw through.
#[derive(Debug, Default, Serialize)]
pub struct Review {
    pub base: String,
    pub files: Vec<String>,
    /// The commands that passed.
    pub checks: Vec<String>,
    pub runs: Vec<Sitting>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// Those that the judge did not uphold.
    pub dismissed: Vec<Finding>,
}

/// One session of a reviewer or the judge.
#[derive(Debug, Serialize)]
pub struct Sitting {
    pub by: String,
    pub summary: String,
    pub tokens: Tokens,
    pub usd: Option<f64>,
}

/// What the sessions of one review share.
struct Shared<'a> {
    config: &'a config::Review,
    copy: Copy<'a>,
    /// What every member is told about the change.
    brief: String,
    progress: &'a dyn Fn(&str),
}

/// Reviews the project's current change. Anything short of a valid answer from every member is an error.
pub fn review(home: &Home, project: &Project, request: &Request, progress: &dyn Fn(&str)) -> Result<Review> {
    let can_write =
        files::create_private_dir(home.data()).and_then(|()| tempfile::tempfile_in(home.data())).is_ok();
    ensure!(
        can_write && !headless::is_sandboxed(),
        "a reviewer cannot work from here: this is a sandbox, or {} cannot be written. Nothing was reviewed. \
         Ask the user to run `harness review` in a terminal of their own, in {}",
        home.data().display(),
        project.root.display()
    );
    let config = Config::sound(home, "review")?.review;
    let change = Change::find(project, request.base.as_deref())?;
    let panel = Panel::assemble(home, project, &config, request.host)?;
    let copy = Copy::make(home, project, &change, &config)?;
    let mut review = Review { base: change.base.clone(), files: change.files.clone(), ..Review::default() };
    if !request.skip_checks {
        review.checks = toolchains::checks(project, &copy.bench.folder, &config);
        if review.checks.is_empty() {
            let name = project.name();
            progress(&format!(
                "No build or test is known for {name}. Name them under [review.checks] in config.toml."
            ));
        }
        run_checks(&review.checks, &copy, time_limit(&config), progress)?;
    }
    let brief = change.brief(&review.checks, request.focus.as_deref());
    let shared = Shared { config: &config, copy, brief, progress };
    for member in &panel.reviewers {
        shared.review(member, &mut review).with_context(|| format!("the review by {member} failed"))?;
    }
    review.findings.sort_by_key(|finding| finding.severity);
    if let Some(judge) = panel.judge.as_ref().filter(|_| !review.findings.is_empty()) {
        shared.judge(judge, &mut review).with_context(|| format!("the ruling by {judge} failed"))?;
    }
    Ok(review)
}

/// A change that does not build or pass its tests is not worth a model's time yet.
fn run_checks(checks: &[String], copy: &Copy, limit: Duration, progress: &dyn Fn(&str)) -> Result<()> {
    for check in checks {
        progress(&format!("Running `{check}`"));
        let done = copy.bench.with("CI", "true").shell(check, "", limit)?;
        let said = [&done.stdout, &done.stderr]
            .map(|said| text::clip(&secrets::redact(said), 0, 2_000).trim().to_owned());
        ensure!(
            done.succeeded(),
            "`{check}` {}, so no reviewer was asked. Mend that first, or pass --no-checks.\n{}",
            done.end,
            said.join("\n").trim()
        );
    }
    copy.reset()
}

impl Shared<'_> {
    fn review(&self, member: &Member, review: &mut Review) -> Result<()> {
        (self.progress)(&format!("{member} is reviewing"));
        let report = self.ask::<findings::Answer>(member, findings::TASK)?;
        let (by, root) = (member.to_string(), &self.copy.bench.folder);
        let (summary, found) = findings::read(&report, &by, root, &review.files)?;
        if found.is_empty() {
            ensure_it_could_look(&report)?;
        }
        review.findings.extend(found);
        review.runs.push(Sitting { by, summary, tokens: report.tokens, usd: report.usd });
        Ok(())
    }

    fn judge(&self, judge: &Member, review: &mut Review) -> Result<()> {
        (self.progress)(&format!("{judge} is ruling on {}", text::count(review.findings.len(), "finding")));
        let report = self.ask::<findings::Rulings>(judge, &findings::docket(&review.findings))?;
        review.dismissed = findings::rule(&report, &mut review.findings)?;
        if !review.dismissed.is_empty() {
            ensure_it_could_look(&report)?;
        }
        let summary = format!("Upheld {} and dismissed {}.", review.findings.len(), review.dismissed.len());
        review.runs.push(Sitting { by: judge.to_string(), summary, tokens: report.tokens, usd: report.usd });
        Ok(())
    }

    /// One fresh session. Whatever it does to the copy is undone, so that the next sees only the change.
    fn ask<Answer: JsonSchema>(&self, member: &Member, task: &str) -> Result<Report> {
        let (bench, prompt) = (&self.copy.bench, format!("{}\n{}\n{task}", member.method, self.brief));
        let (usd, tokens) = (Some(self.config.max_usd), Some(self.config.max_tokens));
        let job = Job {
            leash: Leash { tools: TOOLS.map(String::from).into(), ..Leash::default() },
            ceilings: Ceilings { time: time_limit(self.config), usd, tokens },
            schema: Some(answer::schema::<Answer>()),
            ..bench.job(member.host, &member.model, "review", prompt)
        };
        let report = job.run(bench.home)?;
        report.answer()?;
        self.copy.reset().map(|()| report)
    }
}

/// A fault is still a fault when the one command that was run failed, but such a session clears nothing.
fn ensure_it_could_look(report: &Report) -> Result<()> {
    let Commands::AllFailed(first) = &report.commands else { return Ok(()) };
    bail!("every command that it ran failed, so its word clears nothing. The first: {first}")
}

fn time_limit(config: &config::Review) -> Duration {
    Duration::from_mins(config.minutes.into())
}

impl Review {
    /// Keeps one finding in the inbox for the branch, until a review finds nothing. Gives its id.
    pub fn file(&self, home: &Home, project: &Project) -> Result<Option<String>> {
        let (ledger, branch) = (Ledger::open(home)?, project.branch().unwrap_or_else(|| "HEAD".into()));
        let subject = format!("review/{}/{branch}", project.id());
        let Some(gravest) = self.findings.first() else {
            return ledger.resolve(Kind::Finding, &subject).map(|()| None);
        };
        let found = text::count(self.findings.len(), "fault");
        let title = format!("A review of {branch} in {} found {found}: {}", project.name(), gravest.title);
        let tier = match gravest.severity {
            Severity::High => Tier::High,
            Severity::Medium => Tier::Normal,
            Severity::Low => Tier::Low,
        };
        let body = self.findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n\n");
        let raised =
            ledger.raise(&Draft::finding(subject, title).in_project(project.id()).tier(tier).body(body))?;
        Ok(raised.item().is_open().then(|| raised.item().id.clone()))
    }
}
