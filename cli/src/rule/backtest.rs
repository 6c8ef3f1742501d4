//! What rules would have stopped in past sessions: those in the hosts' transcripts, and the rest of the record.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Result;
use base::event::{Action, Call, Moment};
use base::text::{self, count, one_line};
use base::{Config, Home, Project, Time, receipt, secrets};
use hosts::past;
use ledger::{Ledger, Logged};
use rulebook::{RuleFile, firings};
use serde::Serialize;
use shell::view::Blind;
use user_rules::{Occasion, Origin, Rule, Site, When};

/// The most calls that are printed for a person, and the most that are kept at all.
pub(super) const LISTED: usize = 20;
const KEPT: usize = 1_000;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Backtest {
    calls: usize,
    would_stop: usize,
    /// The latest of them, oldest first.
    stopped: VecDeque<Stopped>,
    /// Writes to files that the rule watches, whose text is not on record.
    unknown: usize,
}

#[derive(Debug, Serialize)]
struct Stopped {
    at: Time,
    session: String,
    call: String,
}

/// One call of a past session.
struct PastCall<'a> {
    call: &'a Call,
    at: Time,
    session: &'a str,
    cwd: &'a Path,
    /// It comes from a receipt, which holds no file's text.
    is_recalled: bool,
}

struct Tested<'a> {
    read: &'a RuleFile,
    /// The rule less its `content`.
    watched: Rule,
    /// The calls on which the guard saw it fire.
    fired: HashSet<String>,
    result: Backtest,
}

struct Backtester<'a> {
    home: &'a Home,
    here: &'a Project,
    config: Config,
    trials: Vec<Tested<'a>>,
    /// For each folder, its project and the places in the list of the rules that hold there.
    scopes: HashMap<PathBuf, (Project, Vec<usize>)>,
}

impl Backtest {
    /// One for each of `rules`, in one pass. Each call is read apart from the disk, which has changed since.
    pub fn of_each(home: &Home, here: &Project, rules: &[RuleFile]) -> Result<Vec<Self>> {
        if rules.is_empty() {
            return Ok(Vec::new());
        }
        let trials = rules.iter().map(|read| Tested::new(home, read)).collect();
        let config = Config::load(home, Some(&here.root));
        let mut bench = Backtester { home, here, config, trials, scopes: HashMap::new() };
        let seen = bench.read_transcripts()?;
        if Ledger::exists(home) {
            bench.read_receipts(&Ledger::open(home)?, &seen)?;
        }
        Ok(bench.trials.into_iter().map(|trial| trial.result).collect())
    }

    /// The count, and the `latest` calls.
    pub fn describe(&self, latest: usize) -> String {
        let Self { calls, would_stop, stopped, unknown } = self;
        let more = if *would_stop > latest { format!(" The latest {latest}:") } else { String::new() };
        let mut lines =
            vec![format!("It would have stopped {would_stop} of {}.{more}", count(*calls, "recorded call"))];
        let listed = stopped.iter().skip(stopped.len().saturating_sub(latest));
        lines.extend(listed.map(|Stopped { at, call, .. }| format!("  {:<14}  {call}", text::ago(*at))));
        lines.extend((*unknown > 0).then(|| {
            let writes = count(*unknown, "earlier write");
            format!("The text of {writes} to its files was not recorded, so it may have stopped more.")
        }));
        lines.join("\n")
    }

    fn add(&mut self, &PastCall { call, at, session, .. }: &PastCall) {
        let subject = receipt::subject(&call.action);
        let is_command = matches!(call.action, Action::Shell(_));
        let shown = if is_command { subject } else { format!("{} {subject}", call.tool) };
        let stopped =
            Stopped { at, session: session.to_owned(), call: one_line(&secrets::redact(&shown), 200) };
        self.would_stop += 1;
        self.stopped.insert(self.stopped.partition_point(|earlier| earlier.at <= at), stopped);
        if self.stopped.len() > KEPT {
            self.stopped.pop_front();
        }
    }
}

impl Backtester<'_> {
    /// Returns the sessions whose calls it has read.
    fn read_transcripts(&mut self) -> Result<HashSet<String>> {
        let (mut sessions, mut calls) = (HashSet::new(), HashSet::new());
        for session in past::find(self.home.user(), &[])?.0 {
            if self.scope(&session.folder).1.is_empty() {
                continue;
            }
            for event in session.events() {
                // A fork starts with a copy of the session that it came from.
                if let Moment::BeforeCall(call) = &event.moment
                    && calls.insert((call.id.clone(), event.at))
                {
                    let (at, cwd) = (event.at, &event.cwd);
                    let past = PastCall { call, at, session: &session.id, cwd, is_recalled: false };
                    self.try_on(&past, &session.folder);
                    sessions.insert(session.id.clone());
                }
            }
        }
        Ok(sessions)
    }

    fn read_receipts(&mut self, ledger: &Ledger, seen: &HashSet<String>) -> Result<()> {
        let mut roots = HashMap::new();
        ledger.timeline(Default::default(), |logged| {
            let Logged::Call(receipt) = logged else { return Ok(()) };
            let (session, cwd) = (&receipt.session, &receipt.cwd);
            if seen.contains(session) {
                return Ok(());
            }
            if !roots.contains_key(session) {
                let root = ledger.session(session)?.map_or_else(|| cwd.clone(), |it| it.root);
                roots.insert(session.clone(), root);
            }
            let past =
                PastCall { call: &hosts::recall(&receipt), at: receipt.at, session, cwd, is_recalled: true };
            self.try_on(&past, &roots[session]);
            Ok(())
        })
    }

    fn scope(&mut self, folder: &Path) -> (Project, Vec<usize>) {
        let scope = self.scopes.entry(folder.to_owned()).or_insert_with(|| {
            let project = Project::containing(folder);
            let names = memory::note::project_names(self.home, &project);
            let holds = |read: &RuleFile| {
                read.applies_in(&names)
                    && (read.rule.origin != Origin::Project || project.id() == self.here.id())
            };
            let held = (0..self.trials.len()).filter(|at| holds(self.trials[*at].read)).collect();
            (project, held)
        });
        scope.clone()
    }

    fn try_on(&mut self, past: &PastCall, folder: &Path) {
        let (project, held) = self.scope(folder);
        if held.is_empty() {
            return;
        }
        let effects = shell::effects(&past.call.action, past.cwd, &Blind, &self.config.guard);
        let site = Site { root: &project.root, user: self.home.user(), view: &Blind };
        let occasion = Occasion::call(past.call, &effects, site);
        held.into_iter().for_each(|at| self.trials[at].judge(past, &occasion));
    }
}

impl<'a> Tested<'a> {
    fn new(home: &Home, read: &'a RuleFile) -> Self {
        let watched = match &read.rule.when {
            when if when.entries().count() == 1 && when.content.is_some() => {
                When { path: vec!["**".into()], ..When::default() }
            }
            when => When { content: None, ..when.clone() },
        };
        let fired = firings::of(home, &read.rule).into_iter().filter_map(|firing| firing.call).collect();
        let watched = Rule { when: watched, ..read.rule.clone() };
        Self { read, watched, fired, result: Backtest::default() }
    }

    fn judge(&mut self, past: &PastCall, occasion: &Occasion) {
        let rule = &self.read.rule;
        let lacks_text =
            past.is_recalled && matches!(past.call.action, Action::Files(_)) && rule.when.content.is_some();
        self.result.calls += 1;
        if !occasion.hits(rule).is_empty() || (lacks_text && self.fired.contains(&past.call.id)) {
            self.result.add(past);
        } else if lacks_text && past.at < rule.added && !occasion.hits(&self.watched).is_empty() {
            self.result.unknown += 1;
        }
    }
}
