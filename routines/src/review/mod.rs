//! `harness review`: another model's look at the current change, in a copy that is thrown away.

mod change;
pub(crate) mod checks;
mod copy;
mod findings;
mod panel;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::leash::Leash;
use base::{Config, Home, Project, config, files, text, tool};
use hosts::Host;
use hosts::headless::{self, Ceilings, Commands, Job, Report};
use hosts::usage::Tokens;
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Tier};
use serde::Serialize;
use serde_json::Value;

use self::change::Change;
use self::copy::Copy;
pub use self::findings::{Finding, Severity};
use self::panel::{Member, Panel};
use crate::meter;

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
    pub runs: Vec<Run>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// Those that the judge did not uphold.
    pub dismissed: Vec<Finding>,
}

/// One session of a reviewer or the judge.
#[derive(Debug, Serialize)]
pub struct Run {
    pub by: String,
    pub summary: String,
    pub tokens: Tokens,
    pub usd: Option<f64>,
}

/// What the sessions of one review share.
struct Shared<'a> {
    home: &'a Home,
    config: &'a config::Review,
    copy: Copy,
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
        review.checks = checks::run(project, &copy, &config, progress)?;
    }
    let brief = change.brief(&review.checks, request.focus.as_deref());
    let shared = Shared { home, config: &config, copy, brief, progress };
    for member in &panel.reviewers {
        shared.review(member, &mut review).with_context(|| format!("the review by {member} failed"))?;
    }
    review.findings.sort_by_key(|finding| finding.severity);
    if let Some(judge) = panel.judge.as_ref().filter(|_| !review.findings.is_empty()) {
        shared.judge(judge, &mut review).with_context(|| format!("the ruling by {judge} failed"))?;
    }
    Ok(review)
}

impl Shared<'_> {
    fn review(&self, member: &Member, review: &mut Review) -> Result<()> {
        (self.progress)(&format!("{member} is reviewing"));
        let report = self.ask(member, findings::TASK, findings::schema())?;
        let (summary, found) = findings::read(&report, &member.to_string(), self.copy.root(), &review.files)?;
        if found.is_empty() {
            ensure_it_could_look(&report)?;
        }
        review.findings.extend(found);
        review.runs.push(Run { by: member.to_string(), summary, tokens: report.tokens, usd: report.usd });
        Ok(())
    }

    fn judge(&self, judge: &Member, review: &mut Review) -> Result<()> {
        (self.progress)(&format!("{judge} is ruling on {}", text::count(review.findings.len(), "finding")));
        let report = self.ask(judge, &findings::docket(&review.findings), findings::rulings_schema())?;
        review.dismissed = findings::rule(&report, &mut review.findings)?;
        if !review.dismissed.is_empty() {
            ensure_it_could_look(&report)?;
        }
        let summary = format!("Upheld {} and dismissed {}.", review.findings.len(), review.dismissed.len());
        review.runs.push(Run { by: judge.to_string(), summary, tokens: report.tokens, usd: report.usd });
        Ok(())
    }

    /// One fresh session. Whatever it does to the copy is undone, so that the next sees only the change.
    fn ask(&self, member: &Member, task: &str, schema: Value) -> Result<Report> {
        let prompt = format!("{}\n{}\n{task}", member.method, self.brief);
        let job = Job {
            leash: Leash { tools: TOOLS.map(String::from).into(), ..Leash::default() },
            ceilings: Ceilings {
                time: time_limit(self.config),
                usd: Some(self.config.max_usd),
                tokens: Some(self.config.max_tokens),
            },
            price: meter::price(self.home, &member.model),
            schema: Some(schema),
            env: self.copy.env(),
            fence: Some(self.copy.fence().clone()),
            ..Job::new(member.host, &member.model, "review", prompt, self.copy.root())
        };
        let report = job.run(self.home)?;
        report.answer()?;
        self.copy.reset().map(|()| report)
    }
}

/// A fault is still a fault when the one command that was run failed, but such a session clears nothing.
fn ensure_it_could_look(report: &Report) -> Result<()> {
    match &report.commands {
        Commands::AllFailed(first) => {
            bail!("every command that it ran failed, so its word clears nothing. The first: {first}")
        }
        Commands::NoneTried | Commands::SomeWorked => Ok(()),
    }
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
        let mut draft = Draft { project: Some(project.id()), ..Draft::new(Kind::Finding, subject, title) };
        draft.content.tier = match gravest.severity {
            Severity::High => Tier::High,
            Severity::Medium => Tier::Normal,
            Severity::Low => Tier::Low,
        };
        draft.content.body = self.findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n\n");
        let raised = ledger.raise(&draft)?;
        Ok(raised.item().is_open().then(|| raised.item().id.clone()))
    }
}
