//! One run, from the baseline to the last idea. Every step is saved, so a run that is cut short carries on.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base::text::count;
use base::{Home, files};
use hosts::Variant;
use ledger::Ledger;
use memory::Store;
use serde::Serialize;

use super::bench::{self, Bench};
use super::budget::{Budget, Spent};
use super::check::{Check, Measured};
use super::config::{Config, Improved};
use super::gate::Repeats;
use super::kept::Kept;
use super::limits::Limits;
use super::state::{Attempt, Conditions, Run, State};
use super::trees::{Tree, Trees};
use super::worker::PROPOSER;
use super::{Progress, check, ideas};
use crate::git;

#[derive(Debug, Serialize)]
pub struct Summary {
    /// The ideas that were settled since the command started.
    pub attempts: Vec<Attempt>,
    pub spent: Spent,
    /// The limit of the budget that ended the run early. The next run carries on from there.
    pub out_of_budget: Option<&'static str>,
}

/// The version that a reading is of.
#[derive(Debug, Clone, Copy)]
pub(super) enum Side {
    Baseline,
    Idea,
}

pub(super) struct Runner<'a> {
    pub home: &'a Home,
    pub site: &'a Improved,
    pub config: &'a Config,
    pub repeats: Repeats,
    pub kept: Kept,
    pub limits: Limits,
    pub ledger: Ledger,
    pub budget: &'a Budget,
    pub trees: &'a Trees,
    /// The branch that proposals are for.
    pub into: String,
    pub state: State,
    pub run: Run,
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
    let site = Improved::find(file, repository)?;
    let ((config, digest), kept) = (site.read()?, Kept::of(home, &site));
    let _running = kept.begin(&site)?;

    let ledger = Ledger::open(home)?;
    let mut state = State::load(&kept.state(), &ledger)?;
    let scratch = scratch(&mut state)?;
    state.save(&kept.state())?;
    let trees = Trees::open(&site.project, &scratch, kept.trees_lock()?)?;
    let (into, base) = starting_point(home, &site, progress)?;
    let run = take_up(&site, &mut state, Conditions { base, config: digest }, progress);
    let (budget, limits) = (&Budget::new(config.budget, run.spent), Limits::of(&site, &config));
    let (site, config, trees, settled) = (&site, &config, &trees, Vec::new());
    let repeats = config.repeats()?;
    Runner {
        home,
        site,
        config,
        repeats,
        kept,
        limits,
        ledger,
        budget,
        trees,
        into,
        state,
        run,
        settled,
        progress,
    }
    .finish()
}

fn scratch(state: &mut State) -> Result<PathBuf> {
    let kept = state.scratch.take().filter(|folder| folder.parent().is_some_and(Path::is_dir));
    let temp = || env::temp_dir().canonicalize().context("cannot find the temporary folder: set TMPDIR");
    let new = || temp().map(|temp| temp.join(format!("harness-improve-{:016x}", fastrand::u64(..))));
    Ok(state.scratch.insert(kept.map_or_else(new, Ok)?).clone())
}

/// The branch that is checked out, and its commit.
fn starting_point(home: &Home, site: &Improved, progress: &dyn Fn(Progress)) -> Result<(String, String)> {
    let root = &site.project.root;
    if super::adopt::is_home(home, root) {
        Store::open(home)?.lock()?.commit_hand_edits();
    }
    let base = git::ask(root, &["rev-parse", "--verify", "HEAD"])
        .with_context(|| format!("{} needs a commit to start from", root.display()))?;
    let into = git::ask(root, &["branch", "--show-current"])?;
    ensure!(!into.is_empty(), "{} is on no branch: switch to the one to improve", root.display());
    progress(Progress::Done(format!("Improving {into} at {} in {}.", &base[..7], root.display())));
    if !git::ask(root, &["status", "--porcelain"])?.is_empty() {
        progress(Progress::Done(
            "What is not committed there is left out: every step starts from that commit.".into(),
        ));
    }
    Ok((into, base))
}

/// The unfinished run if its baseline still holds, or else a new one.
fn take_up(site: &Improved, state: &mut State, conditions: Conditions, progress: &dyn Fn(Progress)) -> Run {
    match state.unfinished.take() {
        Some(run) if run.conditions == conditions => {
            progress(Progress::Done(format!(
                "Resuming the last run, with {} settled.",
                count(run.settled, "idea")
            )));
            run
        }
        Some(stale) => {
            progress(Progress::Done(
                "The commit or the config has changed, so the unfinished run starts over.".into(),
            ));
            stale.branch().map(|branch| git::ask(&site.project.root, &["branch", "-D", &branch]));
            Run::new(conditions)
        }
        None => Run::new(conditions),
    }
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
        self.state.save(&self.kept.state())?;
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
            self.round()?;
            self.run.rounds += 1;
            if self.run.rounds >= self.config.rounds || !self.run.has_tried {
                return Ok(());
            }
            (self.run.ideas, self.run.has_tried) = (None, false);
            self.save()?;
        }
    }

    fn round(&mut self) -> Result<()> {
        if self.run.ideas.is_none() {
            self.propose()?;
        }
        while let Some(idea) = self.run.idea().cloned() {
            self.attempt(&idea)?;
            self.save()?;
        }
        Ok(())
    }

    fn measure_baseline(&mut self) -> Result<()> {
        let tree = self.trees.add("baseline", &self.run.conditions.base, None)?;
        self.warn(&tree)?;
        let bench = self.prepare(&tree)?;
        for check in &self.config.checks {
            let runs = self.repeats.first;
            (1..=runs)
                .try_for_each(|repeat| {
                    self.measure(check, Side::Baseline, &bench, "Baseline", (repeat, runs))
                })
                .context("there is no baseline, so nothing was tried")?;
            let measured = &self.run.baseline[&check.name];
            let held_out = if check.held_out { " (held out)" } else { "" };
            self.say(format!("Baseline of {}{held_out}: {}", check.name, measured.summary()));
        }
        Ok(())
    }

    /// Says where the config guards less than a person might think.
    fn warn(&self, tree: &Tree) -> Result<()> {
        let protected =
            tree.matching(&["ls-files"], &self.limits.protected).context("`protect` is not valid")?;
        for program in tree.matching(&["ls-files"], &self.limits.programs)? {
            if !protected.contains(&program) {
                self.say(format!("`protect` leaves out {program}, so an idea may change the check itself."));
            }
        }
        Ok(())
    }

    fn propose(&mut self) -> Result<()> {
        (self.progress)(Progress::Doing("Asking the proposer".into()));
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
        files::create_private_dir(&self.kept.notes)?;
        let bench = self.bench(tree).with("HARNESS_NOTES", self.kept.notes.display());
        let bench = pass.map(|pass| bench.with("HARNESS_PASS", pass)).unwrap_or(bench);
        self.config.proposer.ask(&bench, PROPOSER, prompt, &mut self.state.session)
    }

    /// Takes reading number `repeat` of `runs`, unless the run has it.
    pub(super) fn measure(
        &mut self,
        check: &Check,
        side: Side,
        bench: &Bench<'a>,
        label: &str,
        (repeat, runs): (usize, usize),
    ) -> Result<()> {
        let is_home = self.is_home();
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

    fn bench(&self, tree: &Tree) -> Bench<'a> {
        Bench { home: self.home, budget: self.budget, folder: tree.path.clone(), env: Vec::new() }
    }

    /// Runs the config's `setup` in a new worktree.
    pub(super) fn prepare(&self, tree: &Tree) -> Result<Bench<'a>> {
        let bench = self.bench(tree);
        if let Some(setup) = &self.config.setup {
            (self.progress)(Progress::Doing("Setting up a worktree".into()));
            let done = bench.shell(setup, "", check::TIMEOUT)?;
            ensure!(done.succeeded(), "infrastructure error: the setup {}", bench::ending(setup, &done));
        }
        Ok(bench)
    }

    pub(super) fn is_home(&self) -> bool {
        super::adopt::is_home(self.home, &self.site.project.root)
    }

    pub(super) fn say(&self, line: String) {
        (self.progress)(Progress::Done(line));
    }

    pub(super) fn save(&mut self) -> Result<()> {
        self.run.spent = self.budget.spent();
        self.state.unfinished = Some(self.run.clone());
        self.state.save(&self.kept.state())
    }
}
