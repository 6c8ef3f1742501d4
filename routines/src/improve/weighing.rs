//! Measuring the baseline, and putting a coder's commit through the gate and then before the proposer.

use anyhow::{Context, Result};
use hosts::Variant;
use serde::Deserialize;

use super::Progress;
use super::check::{Check, Measured};
use super::gate::{Gate, Ruling};
use super::ideas::Idea;
use super::run::Runner;
use super::scores::Score;
use crate::answer;
use crate::bench::{Bench, shown};
use crate::trees::Tree;

/// What the proposer makes of a change that passed the gate.
#[derive(Debug, Deserialize)]
pub(super) struct Opinion {
    pub keep: bool,
    #[serde(default)]
    pub why: String,
}

/// The version that a reading is of.
#[derive(Debug, Clone, Copy)]
enum Side {
    Baseline,
    Idea,
}

impl<'a> Runner<'a> {
    pub(super) fn measure_baseline(&mut self) -> Result<()> {
        let (tree, runs) = (self.trees.add("baseline", &self.run.conditions.base, None)?, self.repeats.first);
        self.warn(&tree)?;
        let bench = self.prepare(&tree)?;
        for check in &self.config.checks {
            for repeat in 1..=runs {
                let measured = self.measure(check, Side::Baseline, &bench, repeat, runs);
                measured.context("there is no baseline, so nothing was tried")?;
            }
            let (name, held_out) = (&check.name, if check.held_out { " (held out)" } else { "" });
            self.say(format!("Baseline of {name}{held_out}: {}", self.run.baseline[name].summary()));
        }
        Ok(())
    }
    /// Measures a fresh checkout, so that only what would be merged counts. Each stage is for survivors of the last:
    /// the targets, the other checks, and then those held out. `scores` gets those of each stage that began.
    pub(super) fn weigh(&mut self, idea: &Idea, commit: &str, scores: &mut Vec<Score>) -> Result<Ruling> {
        let (trees, checks) = (self.trees, &self.config.checks);
        let tree = trees.add("measured", commit, None)?;
        let (bench, mut baseline) = (self.prepare(&tree)?, None);
        let targets = checks.iter().filter(|check| idea.aims_at(check)).count();
        let gate = Gate { targets, checks: checks.len(), repeats: self.repeats };
        for stage in [(true, false), (false, false), (false, true)] {
            let staged = checks.iter().filter(|check| (idea.aims_at(check), check.held_out) == stage);
            scores.extend(staged.map(|check| Score::of(check, stage.0)));
            match gate.decide(scores, |score, runs| self.read(score, runs, &bench, &mut baseline))? {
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
    ) -> Result<()> {
        let check =
            self.config.checks.iter().find(|check| check.name == score.check).context("no such check")?;
        if baseline.is_none() && self.run.baseline[&check.name].sample.runs() < runs {
            let tree = self.trees.add("baseline", &self.run.conditions.base, None)?;
            *baseline = Some(self.prepare(&tree).map(|bench| (tree, bench))?);
        }
        for repeat in 1..=runs {
            if let Some((_, bench)) = baseline {
                self.measure(check, Side::Baseline, bench, repeat, runs)?;
            }
            self.measure(check, Side::Idea, bench, repeat, runs)?;
        }
        score.take(&self.run.baseline[&check.name], &self.run.readings[&check.name]);
        Ok(())
    }

    /// Takes reading number `repeat` of `runs`, unless the run has it.
    fn measure(
        &mut self,
        check: &Check,
        side: Side,
        bench: &Bench,
        repeat: usize,
        runs: usize,
    ) -> Result<()> {
        let (is_home, label) = (self.is_home(), self.run.label());
        let blank = self.run.baseline.get(&check.name).map(Measured::anew).unwrap_or_default();
        let set = match side {
            Side::Baseline => &mut self.run.baseline,
            Side::Idea => &mut self.run.readings,
        };
        let measured = set.entry(check.name.clone()).or_insert(blank);
        if measured.sample.runs() >= repeat {
            return Ok(());
        }
        (self.progress)(Progress::Doing(format!("{label}: {}, run {repeat} of {runs}", check.name)));
        // When the repository is the harness home, a check and its sessions must get the version under test.
        let variant = is_home.then(|| Variant::hold(self.home, &bench.folder)).transpose()?;
        let mut bench = bench.clone();
        bench.env.extend(variant.iter().flat_map(Variant::env));
        check.read(&bench, measured)?;
        self.save()
    }

    /// Asks the proposer about a survivor, in a checkout of it.
    pub(super) fn review(&mut self, commit: &str, prompt: &str) -> Result<Opinion> {
        self.show("The proposer reviews it");
        let tree = self.proposers_tree(commit)?;
        let said = self.ask_proposer(&tree, Some("verdict"), prompt)?;
        let Opinion { keep, why } = answer::object_in(&said).context("its answer had no {keep, why}")?;
        Ok(Opinion { keep, why: shown(&why, 1_000) })
    }
}
