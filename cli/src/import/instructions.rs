//! The lines of `CLAUDE.md` and `AGENTS.md` that can be enforced. The hosts read those files themselves, so nothing
//! is copied for the agent to be told again: a rule that blocks speaks only when it is broken.

use anyhow::Result;
use base::text::{self, count, one_line};
use base::{Config, Home, Project};
use ledger::Ledger;
use ledger::inbox::{Item, Kind};
use routines::harvest::instructions::{self, Line};
use rulebook::capture::{self, Capture, Captured, Found, Request};
use rulebook::{Ban, Book};
use serde::Serialize;
use user_rules::{Enforce, When};

use crate::output;
use crate::rule::Backtest;

/// How many of the calls that it would have stopped are shown with a proposal.
const SAMPLES: usize = 3;

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename = "propose")]
pub(super) struct Proposal {
    from: String,
    line: usize,
    rule: String,
    when: When,
    instead: String,
    backtest: Backtest,
    /// Its capture, once it is filed.
    id: Option<String>,
    #[serde(skip)]
    request: Request,
}

/// Those that no rule enforces yet, and that the person has not been asked about.
pub(super) fn find(home: &Home, project: &Project) -> Result<Vec<Proposal>> {
    let (mut known, mut found, mut rules) = (known(home, project)?, Vec::new(), Vec::new());
    let config = Config::load(home, Some(&project.root));
    for line in instructions::lines(home, project) {
        let Some(ban) = Ban::in_words(&line.text).filter(|ban| !known.iter().any(|when| ban.is_within(when)))
        else {
            continue;
        };
        let request = request(&line, &ban);
        // A line that holds a secret, or is too long for a rule, is left to the host.
        let Ok(rule) = request.preview(project) else { continue };
        if !rule.examples.failures(&rule.rule, &project.root, home.user(), &config.guard).is_empty() {
            continue;
        }
        known.push(ban.when.clone());
        rules.push(rule);
        found.push((line, ban, request));
    }
    let backtests = Backtest::of_each(home, project, &rules)?;
    let propose = |((line, ban, request), backtest): ((Line, Ban, Request), Backtest)| {
        let (Line { file: from, number: line, text: rule, .. }, Ban { when, instead }) = (line, ban);
        Proposal { from, line, rule, when, instead, backtest, id: None, request }
    };
    Ok(found.into_iter().zip(backtests).map(propose).collect())
}

/// The triggers of the rules that block here, and of the lines proposed before, whatever became of them.
fn known(home: &Home, project: &Project) -> Result<Vec<When>> {
    let items = if Ledger::exists(home) { Ledger::open(home)?.items_of(Kind::Capture)? } else { Vec::new() };
    let (book, ids) = (Book::read(home, Some(project)), project.all_ids(home));
    let captures = items.iter().filter_map(Item::payload::<Capture>);
    let proposed = captures.filter(|it| it.rule.source.is_some() && !it.is_for_another_project_than(&ids));
    let blocking = book.in_force(home, project).filter(|rule| rule.blocks()).map(|rule| rule.when.clone());
    Ok(blocking.chain(proposed.map(|capture| capture.rule.when)).collect())
}

fn request(line: &Line, ban: &Ban) -> Request {
    Request {
        rule: line.text.clone(),
        when: Some(ban.when.clone()),
        enforce: Some(Enforce::Block),
        instead: Some(ban.instead.clone()),
        this_project: Some(!line.is_for_every_project),
        ..Request::default()
    }
}

impl Proposal {
    pub fn show(&self) {
        let Self { from, line, rule, when, backtest, .. } = self;
        let (from, rule) = (text::printable(from), one_line(rule, 200));
        say!("{} {from}:{line}: {rule}", output::good("block "));
        let detail = format!("On {when}. {}", backtest.describe(SAMPLES));
        detail.lines().for_each(|line| say!("       {}", text::printable(line)))
    }

    pub fn file(&mut self, home: &Home, project: &Project) -> Result<()> {
        let backtest = &self.backtest.describe(SAMPLES);
        let written = Found::Written { file: &self.from, line: self.line, backtest };
        if let Captured::Filed(item) = capture::file(home, project, &self.request, written)? {
            self.id = Some(item.id);
        }
        Ok(())
    }
}

pub(super) fn summary(proposals: &[Proposal]) -> Option<String> {
    let ids: Vec<_> = proposals.iter().filter_map(|proposal| proposal.id.as_deref()).collect();
    match ids.first() {
        Some(first) => Some(format!(
            "Proposed {} ({}). None blocks until you approve it: `harness approve {first}`, or `harness inbox`.",
            count(ids.len(), "rule"),
            ids.join(", ")
        )),
        None => (!proposals.is_empty()).then(|| format!("Would propose {}.", count(proposals.len(), "rule"))),
    }
}
