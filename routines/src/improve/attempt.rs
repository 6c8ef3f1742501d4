//! One idea: written, reviewed, measured, and then proposed or thrown away.

use anyhow::{Context, Result};
use base::OrLog;
use base::text::one_line;
use ledger::inbox::{Action, Branch, Draft, Kind, Payload};
use serde::Serialize;

use super::config::Adoption;
use super::gate::Ruling;
use super::ideas::Idea;
use super::run::Runner;
use super::scores::{self, Score};
use super::state::{Attempt, Outcome};
use super::weighing::Review;
use super::worker::CODER;
use super::{Progress, prompts};
use crate::git;

/// A diff as `patch` reads it, whatever the person's git config says.
const DIFF: [&str; 4] = ["diff", "--no-color", "--no-ext-diff", "--no-textconv"];

struct Verdict {
    outcome: Outcome,
    why: String,
    held_out: bool,
    item: Option<String>,
}

impl Verdict {
    fn new(outcome: Outcome, why: impl Into<String>) -> Self {
        Self { outcome, why: why.into(), held_out: false, item: None }
    }
}

impl Runner<'_> {
    /// Settles the idea that is under way. An error leaves it for the next run.
    pub(super) fn attempt(&mut self, idea: &Idea) -> Result<()> {
        let branch = self.run.branch().context("no idea is under way")?;
        let left = self.run.ideas.as_ref().map_or(0, |ideas| ideas.len());
        let label = format!("Idea {} of {}", self.run.settled + 1, self.run.settled + left);
        self.budget.ensure_left()?;
        self.say(format!("{label}: {}", idea.title));
        let verdict = self.judge(idea, &branch, &label).or_else(|error| self.broken(&error));
        if verdict.as_ref().map_or(self.run.commit.is_none(), |verdict| verdict.item.is_none()) {
            git::ask(&self.site.project.root, &["branch", "-D", &branch]).or_log();
        }
        let Verdict { outcome, why, held_out, item } = verdict?;
        self.say(format!(
            "  {outcome}{}: {why}",
            item.as_ref().map(|id| format!(" as {id}")).unwrap_or_default()
        ));
        let (at, conditions) = (chrono::Utc::now(), self.run.conditions.clone());
        let attempt = Attempt { at, idea: idea.clone(), outcome, why, held_out, item, conditions };
        if outcome != Outcome::Skipped {
            self.budget.count_idea();
            self.run.has_tried = true;
            self.state.attempts.push(attempt.clone());
        }
        self.settled.push(attempt);
        self.run.next_idea();
        Ok(())
    }

    /// A step that the budget cut short says nothing of the idea, which stays for the next run.
    fn broken(&self, error: &anyhow::Error) -> Result<Verdict> {
        self.budget.ensure_left()?;
        Ok(Verdict::new(Outcome::Error, format!("{error:#}")))
    }

    fn judge(&mut self, idea: &Idea, branch: &str, label: &str) -> Result<Verdict> {
        if let Some(fault) = idea.fault(self.config) {
            return Ok(Verdict::new(Outcome::Error, fault));
        }
        if let Some(Attempt { outcome, why, .. }) = self.state.precedent(idea, &self.run.conditions) {
            return Ok(Verdict::new(Outcome::Skipped, format!("it was {outcome} before ({why})")));
        }
        let commit = match self.run.commit.clone() {
            Some(commit) => commit,
            None => match self.write(idea, branch, label)? {
                Ok(commit) => commit,
                Err(why) => return Ok(Verdict::new(Outcome::Rejected, why)),
            },
        };
        git::ask(&self.site.project.root, &["update-ref", &format!("refs/heads/{branch}"), &commit])?;
        self.run.commit = Some(commit.clone());
        self.save()?;
        self.try_out(idea, branch, &commit, label)
    }

    /// The coder's work as one commit, or why it is not worth measuring.
    fn write(&self, idea: &Idea, branch: &str, label: &str) -> Result<Result<String, String>> {
        let base = &self.run.conditions.base;
        let tree = self.trees.add(branch, base, Some(branch))?;
        let start = tree.hide(&self.limits.hidden)?;
        let (bench, mut session) = (self.prepare(&tree)?, None);
        let mut pass = |name: &str, prompt: &str| {
            (self.progress)(Progress::Doing(format!("{label}: the coder's {name} pass")));
            self.config.coder.ask(&bench.with("HARNESS_PASS", name), CODER, prompt, &mut session)
        };
        let is_unchanged = || tree.changes(&start, &[".".to_owned()]).map(|changed| changed.is_empty());

        pass("write", &self.coder_prompt(idea, &tree)?)?;
        if is_unchanged()? {
            return Ok(Err("no diff: the coder changed nothing".to_owned()));
        }
        let diff = tree.git(&[&DIFF[..], &["--cached", &start]].concat())?;
        if let Err(error) = pass("review", &prompts::review_prompt(idea, &diff)) {
            self.budget.ensure_left()?;
            self.say(format!("  The work goes to the checks unreviewed, as {error:#}"));
        }
        if is_unchanged()? {
            return Ok(Err("no diff: the coder took its change back".to_owned()));
        }
        let touched = tree.changes(&start, &self.limits.protected)?;
        if !touched.is_empty() {
            return Ok(Err(format!("it changed a protected path: {}", one_line(&touched.join(", "), 300))));
        }
        let message = format!("{}\n\n{}", idea.title, idea.reason.as_deref().unwrap_or_default());
        tree.commit(base, &self.limits.hidden, message.trim_end()).map(Ok)
    }

    fn try_out(&mut self, idea: &Idea, branch: &str, commit: &str, label: &str) -> Result<Verdict> {
        let mut scores = Vec::new();
        let ruling = self.weigh(idea, commit, label, &mut scores);
        let held_out = scores.iter().any(|score| score.held_out);
        let (outcome, ruling) = match ruling {
            Ok(Ruling::Better) => return self.put_forward(idea, branch, commit, &scores),
            Ok(ruling @ Ruling::NoBetter) => (Outcome::Rejected, ruling),
            Ok(ruling @ Ruling::Undecided) => (Outcome::Undecided, ruling),
            Err(error) => return Ok(Verdict { held_out, ..self.broken(&error)? }),
        };
        Ok(Verdict { held_out, ..Verdict::new(outcome, scores::reason(ruling, &scores)) })
    }

    /// A review that could not be had costs no survivor its place.
    fn put_forward(&mut self, idea: &Idea, branch: &str, commit: &str, scores: &[Score]) -> Result<Verdict> {
        let diff =
            git::ask(&self.site.project.root, &[&DIFF[..], &[&self.run.conditions.base, commit]].concat())?;
        let review = match self.review(idea, commit, &diff, scores) {
            Ok(Review { keep: true, why }) => format!("The proposer's review: {why}"),
            Ok(Review { keep: false, why }) => {
                let why = format!("it passed the gate, but not the proposer's review: {why}");
                return Ok(Verdict::new(Outcome::Rejected, why));
            }
            Err(error) => {
                self.budget.ensure_left()?;
                format!("The proposer has not reviewed it: {error:#}.")
            }
        };
        let item = Some(self.file(idea, branch, commit, scores, diff, &review)?);
        Ok(Verdict { item, ..Verdict::new(Outcome::Proposed, scores::reason(Ruling::Better, scores)) })
    }

    /// Puts a survivor in the inbox, and gives its id.
    fn file(
        &self,
        idea: &Idea,
        branch: &str,
        commit: &str,
        scores: &[Score],
        diff: String,
        review: &str,
    ) -> Result<String> {
        let project = &self.site.project;
        let mut draft = Draft::of(&Improvement { scores }, format!("improve/{branch}"), &idea.title);
        draft.project = (!self.is_home()).then(|| project.id());
        let reason = idea.reason.as_ref().unwrap_or(&idea.task).trim();
        draft.content.body =
            format!("{reason}\n\n{}\n\n{review}", scores::table(scores, ["before", "after"]));
        draft.content.diff = diff;
        draft.content.actions.push(Action::Adopt(Branch {
            repository: project.root.clone(),
            name: branch.to_owned(),
            commit: commit.to_owned(),
            into: self.into.clone(),
            remote: (self.config.adopt == Adoption::PullRequest).then(|| self.config.remote.clone()),
        }));
        Ok(self.ledger.raise(&draft)?.item().id.clone())
    }
}

/// What the inbox keeps of a change that passed the gate.
#[derive(Serialize)]
struct Improvement<'a> {
    scores: &'a [Score],
}

impl Payload for Improvement<'_> {
    const KIND: Kind = Kind::Proposal;
}
