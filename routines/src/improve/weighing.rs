//! Putting a coder's commit through the gate, and then before the proposer.

use anyhow::{Context, Result};
use base::text::one_line;
use serde::Deserialize;

use super::bench::Bench;
use super::gate::{Gate, Ruling};
use super::ideas::Idea;
use super::run::{Runner, Side};
use super::scores::Score;
use super::trees::Tree;
use super::{Progress, worker};

/// What the proposer makes of a change that passed the gate.
#[derive(Debug, Deserialize)]
pub(super) struct Review {
    pub keep: bool,
    #[serde(default)]
    pub why: String,
}

impl<'a> Runner<'a> {
    /// Measures a fresh checkout, so that only what would be merged counts. Each stage is for survivors of the last:
    /// the targets, the other checks, and then those held out. `scores` gets those of each stage that began.
    pub(super) fn weigh(
        &mut self,
        idea: &Idea,
        commit: &str,
        label: &str,
        scores: &mut Vec<Score>,
    ) -> Result<Ruling> {
        let (trees, checks) = (self.trees, &self.config.checks);
        let tree = trees.add("measured", commit, None)?;
        let (bench, mut baseline) = (self.prepare(&tree)?, None);
        let targets = checks.iter().filter(|check| idea.aims_at(check)).count();
        let gate = Gate { targets, checks: checks.len(), repeats: self.repeats };
        for stage in [(true, false), (false, false), (false, true)] {
            let staged = checks.iter().filter(|check| (idea.aims_at(check), check.held_out) == stage);
            scores.extend(staged.map(|check| Score::of(check, stage.0)));
            match gate.decide(scores, |score, runs| self.read(score, runs, &bench, &mut baseline, label))? {
                Ruling::Better => {}
                ruling => return Ok(ruling),
            }
        }
        Ok(Ruling::Better)
    }

    /// Brings both sides up to `runs`, by turns. What the baseline gains serves the later ideas too, and it is checked
    /// out only once it needs more.
    fn read(
        &mut self,
        score: &mut Score,
        runs: usize,
        bench: &Bench<'a>,
        baseline: &mut Option<(Tree<'a>, Bench<'a>)>,
        label: &str,
    ) -> Result<()> {
        let check =
            self.config.checks.iter().find(|check| check.name == score.check).context("no such check")?;
        if baseline.is_none() && self.run.baseline[&check.name].sample.runs() < runs {
            let tree = self.trees.add("baseline", &self.run.conditions.base, None)?;
            *baseline = Some(self.prepare(&tree).map(|bench| (tree, bench))?);
        }
        for repeat in 1..=runs {
            if let Some((_, bench)) = baseline {
                self.measure(check, Side::Baseline, bench, label, (repeat, runs))?;
            }
            self.measure(check, Side::Idea, bench, label, (repeat, runs))?;
        }
        score.take(&self.run.baseline[&check.name], &self.run.readings[&check.name]);
        Ok(())
    }

    /// Asks the proposer about a survivor, in a checkout of it.
    pub(super) fn review(
        &mut self,
        idea: &Idea,
        commit: &str,
        diff: &str,
        scores: &[Score],
    ) -> Result<Review> {
        (self.progress)(Progress::Doing("The proposer reviews it".into()));
        let tree = self.proposers_tree(commit)?;
        let answer = self.ask_proposer(&tree, Some("verdict"), &self.verdict_prompt(idea, diff, scores))?;
        let Review { keep, why } = worker::object_in(&answer).context("its answer had no {keep, why}")?;
        Ok(Review { keep, why: one_line(&base::secrets::redact(&why), 1_000) })
    }
}
