//! The commands that agents ran in a project, as they could be run again in any checkout of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use base::effect::{self, Run};
use base::event::{Action, Completion};
use base::fact::{Fact, Finding, Topic};
use base::text::{among, quote};
use base::{Config, Home, Outcome, Project, Receipt};
use chrono::{TimeDelta, Utc};
use ledger::Ledger;
use regex::Regex;
use shell::view::Blind;

use crate::harvest::lacks_a_program;
use crate::recalled;

const WINDOW: TimeDelta = TimeDelta::days(30);
const CHECKS: [Topic; 5] = [Topic::Tests, Topic::Build, Topic::Lint, Topic::Types, Topic::Checks];
/// Of each topic, in one session.
const MOST_FACTS: usize = 1_000;

/// One plain command, less the `cd` before it and the trimming of its output after it. A line that chains, redirects
/// or substitutes does not match.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:cd [^;&|\n]+ && )?([^;&|<>`$\n]+?)(?: 2>&1)?(?: *\| *(?:head|tail)[-n0-9 ]*)?$")
        .expect("the pattern is valid")
});

#[derive(Debug, Default)]
pub(super) struct Recorded {
    /// For the top of a checkout.
    pub command: String,
    /// It is a test, a build or a linter that mends nothing, and sets no variable that might aim it elsewhere.
    pub is_check: bool,
    /// The check or the project's script that it runs. No change to the project would mend any other command.
    tool: Option<String>,
    pub passes: usize,
    pub failures: usize,
    /// Those in which it failed.
    pub sessions: BTreeSet<String>,
    /// What a failure printed.
    pub said: String,
}

/// Checks first, and among them those that failed most widely.
pub(super) fn commands(
    home: &Home,
    project: &Project,
    ledger: &Ledger,
    config: &Config,
) -> Result<Vec<Recorded>> {
    let (ids, since, mut all) =
        (project.all_ids(home), Utc::now() - WINDOW, BTreeMap::<String, Recorded>::new());
    for session in ledger.all_sessions()? {
        if !ids.contains(&session.project) || session.ended.is_some_and(|ended| ended < since) {
            continue;
        }
        let facts = ledger.facts(&session.id, &CHECKS.map(|topic| (topic, MOST_FACTS)))?;
        let facts: BTreeMap<_, _> = facts.iter().map(|fact| (&fact.call, fact)).collect();
        for receipt in ledger.receipts(&session.id)?.iter().filter(|receipt| receipt.at >= since) {
            let fact = facts.get(&receipt.call).copied();
            let is_of_note = fact.is_some() || receipt.outcome == Outcome::Failed;
            if is_of_note
                && let Some((command, run)) = portable(receipt, &session.root, &project.root, config)
            {
                let recorded =
                    all.entry(command.clone()).or_insert(Recorded { command, ..Recorded::default() });
                recorded.add(receipt, fact, &run, is_check(receipt, config));
            }
        }
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.sort_by_key(|it| Reverse((it.is_check, it.sessions.len(), it.failures)));
    Ok(all)
}

/// Those that are worth a case: each check that failed, and one use of each script that failed more than once.
pub(super) fn failures(mut all: Vec<Recorded>) -> Vec<Recorded> {
    all.retain(|it| it.tool.is_some() && it.failures > 0);
    let mut by_tool = BTreeMap::<_, usize>::new();
    for it in &all {
        *by_tool.entry(it.tool.clone()).or_default() += it.failures;
    }
    all.retain(|it| it.is_check || by_tool.remove(&it.tool).is_some_and(|failures| failures > 1));
    all
}

impl Recorded {
    fn add(&mut self, receipt: &Receipt, fact: Option<&Fact>, run: &Run, is_check: bool) {
        let script = run.script().or(run.written.contains('/').then_some(&run.written));
        let is_task = run.args.first().is_some_and(|verb| verb == "run") || among(&run.program, "make just");
        self.tool = script.or((is_task || is_check).then_some(&self.command)).map(str::to_owned);
        let rewrites = run.args.iter().any(|arg| among(arg, "--fix --write"));
        self.is_check = is_check && run.env.is_empty() && !rewrites;
        match fact.map(|fact| fact.finding) {
            Some(Finding::Passed) => self.passes += 1,
            // No change to the project would install it.
            _ if lacks_a_program(&receipt.output) => {}
            Some(Finding::Failed | Finding::Broken) | None => {
                self.failures += 1;
                self.sessions.insert(receipt.session.clone());
                let detail = fact.map(|fact| &*fact.detail).filter(|detail| !detail.is_empty());
                let last_line = || receipt.output.trim_end().lines().last();
                self.said = detail.or_else(last_line).unwrap_or_default().to_owned();
            }
            Some(_) => {}
        }
    }
}

/// By its words alone: a push whose hook ran the tests prints what they do.
fn is_check(receipt: &Receipt, config: &Config) -> bool {
    let passed = Completion { outcome: Outcome::Succeeded, ..Completion::default() };
    let facts = recalled::facts(receipt, receipt.command.as_deref().unwrap_or_default(), passed, config);
    !facts.is_empty() && facts.iter().all(|fact| fact.topic.is_check())
}

/// The command of a call that was made in the checkout at `then`, if all that it names is in the one at `now`.
fn portable(receipt: &Receipt, then: &Path, now: &Path, config: &Config) -> Option<(String, Run)> {
    let line = receipt.command.as_deref()?.trim();
    let command = PLAIN.captures(line)?.get(1)?.as_str().trim();
    let effects = shell::effects(&Action::Shell(line.to_owned()), &receipt.cwd, &Blind, &config.guard);
    let run = effect::runs(&effects).find(|run| run.program != "cd")?;
    let folder = run.cwd.as_ref()?.strip_prefix(then).ok()?;
    let up =
        if folder.as_os_str().is_empty() { "./".to_owned() } else { "../".repeat(folder.iter().count()) };
    let command = command.replace(&format!("{}/", then.display()), &up);
    let here = now.join(folder);
    // A path may go on with the name of a test, after a colon.
    let mut paths =
        command.split_whitespace().filter_map(|word| word.trim_matches(['"', '\'']).split(':').next());
    let is_missing = |path: &str| {
        let is_file =
            path.contains('/') && !path.contains(['=', '*', '@']) && Path::new(path).extension().is_some();
        path.starts_with(['/', '~']) || is_file && !here.join(path).exists()
    };
    if !here.is_dir() || paths.any(is_missing) {
        return None;
    }
    let cd =
        folder.to_str().filter(|folder| !folder.is_empty()).map(|folder| format!("cd {} && ", quote(folder)));
    Some((cd.unwrap_or_default() + &command, run.clone()))
}
