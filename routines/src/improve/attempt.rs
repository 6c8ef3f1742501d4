//! One idea: written, reviewed, measured, and then proposed or thrown away.

use anyhow::Result;
use base::OrLog;
use base::text::one_line;
use ledger::inbox::{Action, Branch, Draft, Kind, Payload};
use serde::Serialize;

use super::config::AdoptBy;
use super::gate::Ruling;
use super::ideas::Idea;
use super::prompts;
use super::run::Runner;
use super::scores::{self, Score, reason};
use super::state::{Attempt, Outcome};
use super::weighing::Opinion;
use super::worker::CODER;
use crate::git;

impl Runner<'_> {
    /// Settles the idea that is under way. An error leaves it for the next run.
    pub(super) fn attempt(&mut self, idea: &Idea) -> Result<()> {
        self.budget.ensure_left()?;
        self.say(format!("{}: {}", self.run.label(), idea.title));
        let attempt = self.judge(idea).or_else(|error| self.broken(idea, &error));
        if attempt.as_ref().map_or(self.run.commit.is_none(), |attempt| attempt.item.is_none()) {
            git::ask(self.root(), &["branch", "-D", &self.run.branch(idea)]).or_log();
        }
        let attempt = attempt?;
        let filed = attempt.item.as_ref().map(|id| format!(" as {id}")).unwrap_or_default();
        self.say(format!("  {}{filed}: {}", attempt.outcome, attempt.why));
        if attempt.outcome != Outcome::Skipped {
            self.budget.count_idea();
            self.run.has_tried = true;
            self.state.attempts.push(attempt.clone());
        }
        self.settled.push(attempt);
        self.run.next_idea();
        Ok(())
    }

    fn ended(&self, idea: &Idea, outcome: Outcome, why: String) -> Attempt {
        let (at, conditions) = (chrono::Utc::now(), self.run.conditions.clone());
        Attempt { at, idea: idea.clone(), outcome, why, held_out: false, item: None, conditions }
    }

    /// A step that the budget cut short says nothing of the idea, which stays for the next run.
    fn broken(&self, idea: &Idea, error: &anyhow::Error) -> Result<Attempt> {
        self.budget.ensure_left()?;
        Ok(self.ended(idea, Outcome::Error, format!("{error:#}")))
    }

    fn judge(&mut self, idea: &Idea) -> Result<Attempt> {
        if let Some(fault) = idea.fault(self.config) {
            return Ok(self.ended(idea, Outcome::Error, fault));
        }
        if let Some(Attempt { outcome, why, .. }) = self.state.precedent(idea, &self.run.conditions) {
            return Ok(self.ended(idea, Outcome::Skipped, format!("it was {outcome} before ({why})")));
        }
        let commit = match self.run.commit.clone() {
            Some(commit) => commit,
            None => match self.write(idea)? {
                Ok(commit) => commit,
                Err(why) => return Ok(self.ended(idea, Outcome::Rejected, why)),
            },
        };
        git::ask(self.root(), &["update-ref", &format!("refs/heads/{}", self.run.branch(idea)), &commit])?;
        self.run.commit = Some(commit.clone());
        self.save()?;
        self.try_out(idea, &commit)
    }

    /// The coder's work as one commit, or why it is not worth measuring.
    fn write(&self, idea: &Idea) -> Result<Result<String, String>> {
        let (base, branch) = (&self.run.conditions.base, self.run.branch(idea));
        let tree = self.trees.add(&branch, base, Some(&branch))?;
        let start = tree.hide(&self.limits.hidden)?;
        let (bench, mut session) = (self.prepare(&tree)?, None);
        let mut pass = |name: &str, prompt: &str| {
            self.show(format!("{}: the coder's {name} pass", self.run.label()));
            self.config.coder.ask(&bench.with("HARNESS_PASS", name), CODER, prompt, &mut session)
        };
        pass("write", &self.coder_prompt(idea, &tree)?)?;
        let diff = tree.stage(&start)?;
        if diff.is_empty() {
            return Ok(Err("no diff: the coder changed nothing".to_owned()));
        }
        if let Err(error) = pass("review", &prompts::review_prompt(idea, &diff)) {
            self.budget.ensure_left()?;
            self.say(format!("  The work goes to the checks unreviewed, as {error:#}"));
        }
        if tree.stage(&start)?.is_empty() {
            return Ok(Err("no diff: the coder took its change back".to_owned()));
        }
        let touched = tree.changed(&start, &self.limits.protected)?;
        if !touched.is_empty() {
            return Ok(Err(format!("it changed a protected path: {}", one_line(&touched.join(", "), 300))));
        }
        let message = format!("{}\n\n{}", idea.title, idea.reason.as_deref().unwrap_or_default());
        tree.commit(base, &self.limits.hidden, message.trim_end()).map(Ok)
    }

    fn try_out(&mut self, idea: &Idea, commit: &str) -> Result<Attempt> {
        let mut scores = Vec::new();
        let attempt = match self.weigh(idea, commit, &mut scores) {
            Ok(Ruling::Better) => return self.put_forward(idea, commit, &scores),
            Ok(ruling @ Ruling::NoBetter) => self.ended(idea, Outcome::Rejected, reason(ruling, &scores)),
            Ok(ruling @ Ruling::Undecided) => self.ended(idea, Outcome::Undecided, reason(ruling, &scores)),
            Err(error) => self.broken(idea, &error)?,
        };
        Ok(Attempt { held_out: scores.iter().any(|score| score.held_out), ..attempt })
    }

    /// A review that could not be had costs no survivor its place.
    fn put_forward(&mut self, idea: &Idea, commit: &str, scores: &[Score]) -> Result<Attempt> {
        let diff = git::diff(self.root(), &self.run.conditions.base, commit)?;
        let review = match self.review(commit, &self.verdict_prompt(idea, &diff, scores)) {
            Ok(Opinion { keep: true, why }) => format!("The proposer's review: {why}"),
            Ok(Opinion { keep: false, why }) => {
                let why = format!("it passed the gate, but not the proposer's review: {why}");
                return Ok(self.ended(idea, Outcome::Rejected, why));
            }
            Err(error) => {
                self.budget.ensure_left()?;
                format!("The proposer has not reviewed it: {error:#}.")
            }
        };
        let (branch, purpose) = (self.run.branch(idea), idea.reason.as_ref().unwrap_or(&idea.task).trim());
        let mut draft = Draft::of(&Improvement { scores }, format!("improve/{branch}"), &idea.title)
            .in_project((!self.is_home()).then(|| self.site.project.id()))
            .body(format!("{purpose}\n\n{}\n\n{review}", scores::table(scores, ["before", "after"])));
        draft.content.diff = diff;
        draft.content.actions.push(Action::Adopt(Branch {
            repository: self.root().to_owned(),
            name: branch,
            commit: commit.to_owned(),
            into: self.into.clone(),
            remote: (self.config.adopt == AdoptBy::PullRequest).then(|| self.config.remote.clone()),
        }));
        let item = Some(self.ledger.raise(&draft)?.item().id.clone());
        Ok(Attempt { item, ..self.ended(idea, Outcome::Proposed, reason(Ruling::Better, scores)) })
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
