//! One run, from the baseline to the last idea. Every step is saved, so a run that is cut short carries on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base::text::count;
use base::{Home, files};
use ledger::Ledger;
use memory::Store;
use serde::Serialize;

use super::config::Config;
use super::gate::Repeats;
use super::kept::Loop;
use super::limits::Limits;
use super::state::{Attempt, Campaign, Conditions, State};
use super::worker::PROPOSER;
use super::{Progress, check, ideas};
use crate::bench::{self, Bench};
use crate::budget::{Budget, Spent};
use crate::git;
use crate::trees::{self, Tree, Trees};

#[derive(Debug, Serialize)]
pub struct Summary {
    /// The ideas that were settled since the command started.
    pub attempts: Vec<Attempt>,
    pub spent: Spent,
    /// The limit of the budget that ended the run early. The next run carries on from there.
    pub out_of_budget: Option<&'static str>,
}

pub(super) struct Runner<'a> {
    pub home: &'a Home,
    pub site: &'a Loop,
    pub config: &'a Config,
    pub repeats: Repeats,
    pub limits: Limits,
    pub ledger: Ledger,
    pub budget: &'a Budget,
    pub trees: &'a Trees,
    /// The branch that proposals are for.
    pub into: String,
    pub state: State,
    pub run: Campaign,
    pub settled: Vec<Attempt>,
    pub progress: &'a dyn Fn(Progress),
}

/// Runs the config in `file`, or carries on its unfinished run.
pub fn run(
    home: &Home,
    file: &Path,
    repository: Option<&Path>,
    progress: &dyn Fn(Progress),
) -> Result<Summary> {
    let site = Loop::find(home, file, repository)?;
    let ((config, digest), _running) = (Config::read(&site.file)?, site.begin()?);

    let ledger = Ledger::open(home)?;
    let mut state = site.load(&ledger)?;
    let scratch = trees::folder(state.scratch.take(), "improve")?;
    state.scratch = Some(scratch.clone());
    site.save(&mut state)?;
    let trees = Trees::open(&site.project, &scratch, site.trees_lock()?)?;
    let (root, say) = (&site.project.root, |line: &str| progress(Progress::Done(line.to_owned())));
    let (into, base) = starting_point(home, root, say)?;
    let run = take_up(root, state.unfinished.take(), Conditions { base, config: digest }, say);
    let runner = Runner {
        home,
        site: &site,
        config: &config,
        repeats: config.repeats()?,
        limits: Limits::of(&site, &config),
        ledger,
        budget: &Budget::new(config.budget, run.spent),
        trees: &trees,
        into,
        state,
        run,
        settled: Vec::new(),
        progress,
    };
    runner.finish()
}

/// The branch that is checked out, and its commit.
fn starting_point(home: &Home, root: &Path, say: impl Fn(&str)) -> Result<(String, String)> {
    if super::adopt::is_home(home, root) {
        Store::open(home)?.lock()?.commit_hand_edits();
    }
    let base = git::head(root).with_context(|| format!("{} needs a commit to start from", root.display()))?;
    let into = git::branch(root)?;
    ensure!(!into.is_empty(), "{} is on no branch: switch to the one to improve", root.display());
    say(&format!("Improving {into} at {} in {}.", &base[..7], root.display()));
    if !git::ask(root, &["status", "--porcelain"])?.is_empty() {
        say("What is not committed there is left out: every step starts from that commit.");
    }
    Ok((into, base))
}

/// The unfinished run if its baseline still holds, or else a new one.
fn take_up(
    root: &Path,
    unfinished: Option<Campaign>,
    conditions: Conditions,
    say: impl Fn(&str),
) -> Campaign {
    if let Some(run) = unfinished {
        if run.conditions == conditions {
            say(&format!("Resuming the last run, with {} settled.", count(run.settled, "idea")));
            return run;
        }
        say("The commit or the config has changed, so the unfinished run starts over.");
        run.idea().map(|idea| git::ask(root, &["branch", "-D", &run.branch(idea)]));
    }
    Campaign { id: format!("{:06x}", fastrand::u32(..1 << 24)), conditions, ..Campaign::default() }
}

impl<'a> Runner<'a> {
    fn finish(mut self) -> Result<Summary> {
        let ended = self.work();
        let out_of_budget = self.budget.exhausted().filter(|_| ended.is_err());
        // A run that stops by itself leaves the next a whole budget. One that is killed leaves it the rest.
        self.run.spent = Spent::default();
        // What could not be measured may be mended outside git, so a baseline that broke is not kept.
        let is_worth_resuming = out_of_budget.is_some() || self.run.idea().is_some();
        self.state.unfinished = is_worth_resuming.then(|| self.run.clone());
        self.site.save(&mut self.state)?;
        if out_of_budget.is_none() {
            ended?;
        }
        Ok(Summary { attempts: self.settled, spent: self.budget.spent(), out_of_budget })
    }

    fn work(&mut self) -> Result<()> {
        if self.run.ideas.is_none() && self.run.rounds == 0 {
            self.measure_baseline()?;
        }
        loop {
            if self.run.ideas.is_none() {
                self.propose()?;
            }
            while let Some(idea) = self.run.idea().cloned() {
                self.attempt(&idea)?;
                self.save()?;
            }
            self.run.rounds += 1;
            if self.run.rounds >= self.config.rounds || !self.run.has_tried {
                return Ok(());
            }
            (self.run.ideas, self.run.has_tried) = (None, false);
            self.save()?;
        }
    }

    /// Says where the config guards less than a person might think.
    pub(super) fn warn(&self, tree: &Tree) -> Result<()> {
        let protected = tree.files(&self.limits.protected).context("`protect` is not valid")?;
        for program in tree.files(&self.limits.programs)? {
            if !protected.contains(&program) {
                self.say(format!("`protect` leaves out {program}, so an idea may change the check itself."));
            }
        }
        Ok(())
    }

    fn propose(&mut self) -> Result<()> {
        self.show("Asking the proposer");
        let tree = self.proposers_tree(&self.run.conditions.base)?;
        let ideas = ideas::parse(&self.ask_proposer(&tree, None, &self.proposer_prompt(&tree)?)?)?;
        let round = (self.config.rounds > 1).then(|| format!(" for round {}", self.run.rounds + 1));
        self.say(format!("The proposer has {}{}.", count(ideas.len(), "idea"), round.unwrap_or_default()));
        self.run.ideas = Some(ideas.into());
        self.save()
    }

    /// Always in the same folder, by which a host finds the conversation.
    pub(super) fn proposers_tree(&self, commit: &str) -> Result<Tree<'a>> {
        let tree = self.trees.add("proposer", commit, None)?;
        tree.hide(&self.limits.hidden).map(|_| tree)
    }

    pub(super) fn ask_proposer(&mut self, tree: &Tree, pass: Option<&str>, prompt: &str) -> Result<String> {
        // A command has no conversation to resume, so it gets a folder to keep one in.
        files::create_private_dir(&self.site.notes)?;
        let bench = self.bench(tree).with("HARNESS_NOTES", self.site.notes.display());
        let bench = pass.map(|pass| bench.with("HARNESS_PASS", pass)).unwrap_or(bench);
        self.config.proposer.ask(&bench, PROPOSER, prompt, &mut self.state.session)
    }

    fn bench(&self, tree: &Tree) -> Bench<'a> {
        Bench { budget: Some(self.budget), ..Bench::new(self.home, &tree.path) }
    }

    /// Runs the config's `setup` in a new worktree.
    pub(super) fn prepare(&self, tree: &Tree) -> Result<Bench<'a>> {
        let bench = self.bench(tree);
        if let Some(setup) = &self.config.setup {
            self.show("Setting up a worktree");
            let done = bench.shell(setup, "", check::TIMEOUT)?;
            ensure!(done.succeeded(), "infrastructure error: the setup {}", bench::ending(setup, &done));
        }
        Ok(bench)
    }

    pub(super) fn root(&self) -> &'a Path {
        &self.site.project.root
    }

    pub(super) fn is_home(&self) -> bool {
        super::adopt::is_home(self.home, self.root())
    }

    pub(super) fn show(&self, doing: impl Into<String>) {
        (self.progress)(Progress::Doing(doing.into()));
    }

    pub(super) fn say(&self, line: String) {
        (self.progress)(Progress::Done(line));
    }

    pub(super) fn save(&mut self) -> Result<()> {
        self.run.spent = self.budget.spent();
        self.state.unfinished = Some(self.run.clone());
        self.site.save(&mut self.state)
    }
}
