//! What happened lately, as a plan or a review is told it. Each part has its own room, so none crowds out another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use base::event::Moment;
use base::text::{clip, count, one_line, some_of};
use base::{Home, Project, Time};
use checkpoints::record::{self, Among};
use chrono::Local;
use hosts::Host;
use ledger::inbox::{Item, Kind};
use ledger::{Ledger, Worked};
use memory::{Store, handoffs};

use crate::git;
use crate::meter::{self, figures};

type Entries = fn(&Period) -> Result<Vec<String>>;

/// Each part's heading, its most bytes, and its entries with the most telling first.
const PARTS: &[(&str, usize, Entries)] = &[
    ("Sessions, with what the person asked for and the agent said last", 10_000, sessions),
    ("Handoffs, in the agents' words", 6_000, handed_off),
    ("Changes", 4_000, changes),
    ("Decisions", 2_000, |period| period.items(|kind| kind == Kind::Decision)),
    ("Findings, proposals and captured rules", 3_000, |period| period.items(|kind| kind != Kind::Decision)),
    ("Spend, estimated at list prices", 1_000, spend),
];

/// How many of a session's prompts are shown, half from each end.
const PROMPTS: usize = 4;
/// The fewest bytes of a later prompt that is shown.
const TELLING: usize = 16;
/// How many of a project's commits or files, and of how many sessions the last words are read.
const NAMED: usize = 12;

struct Period<'a> {
    home: &'a Home,
    ledger: Ledger,
    since: Time,
    only: Option<&'a Project>,
    /// Newest first.
    sessions: Vec<Worked>,
    /// Their work trees.
    projects: Vec<Project>,
}

/// The most bytes of a digest.
pub(super) fn room() -> usize {
    PARTS.iter().map(|(_, room, _)| room).sum()
}

/// The time `since`, in every project or in `only` one. A part that cannot be read says so.
pub(super) fn write(home: &Home, since: Time, only: Option<&Project>) -> Result<String> {
    let period = Period::new(home, since, only)?;
    let part = |(heading, room, entries): &(&str, usize, Entries)| {
        let entries = entries(&period).unwrap_or_else(|why| vec![format!("This could not be read: {why:#}")]);
        format!("## {heading}\n{}", fit(&entries, *room))
    };
    Ok(PARTS.iter().map(part).collect::<Vec<_>>().join("\n\n"))
}

/// The work trees that the person had a session in.
pub(super) fn projects(home: &Home, since: Time) -> Result<Vec<Project>> {
    Ok(Period::new(home, since, None)?.projects)
}

fn fit(entries: &[String], room: usize) -> String {
    let mut used = 0;
    let has_room = |entry: &&String| {
        used += entry.len() + "- \n".len();
        used <= room
    };
    let mut lines: Vec<_> = entries.iter().take_while(has_room).map(|entry| format!("- {entry}")).collect();
    let left_out = entries.len() - lines.len();
    lines.extend((left_out > 0).then(|| format!("There was no room for {left_out} more.")));
    if lines.is_empty() { "None.".to_owned() } else { lines.join("\n") }
}

impl<'a> Period<'a> {
    fn new(home: &'a Home, since: Time, only: Option<&'a Project>) -> Result<Self> {
        let ledger = Ledger::open(home)?;
        let mut sessions = ledger.worked_since(since)?;
        sessions.retain(|it| hosts::headless::purpose(home, &it.id).is_none());
        sessions.retain(|it| only.is_none_or(|only| only.goes_by(home, &it.project)));
        let mut seen = BTreeSet::new();
        let roots = sessions.iter().map(|it| &it.root).filter(|root| seen.insert(*root));
        let projects = roots.map(|root| Project::containing(root)).collect();
        Ok(Self { home, ledger, since, only, sessions, projects })
    }

    /// One work tree of each project.
    fn repositories(&self) -> impl Iterator<Item = &Project> {
        let mut seen = BTreeSet::new();
        self.projects.iter().filter(move |project| seen.insert(project.id()))
    }

    /// Those that wait, and then those that were settled in the period.
    fn items(&self, is_wanted: fn(Kind) -> bool) -> Result<Vec<String>> {
        let settled =
            self.ledger.all_items()?.into_iter().rev().filter(|item| item.settled >= Some(self.since));
        let is_ours = |item: &Item| {
            self.only.zip(item.project.as_ref()).is_none_or(|(only, id)| only.goes_by(self.home, id))
        };
        let line = |item: Item| {
            let options =
                Some(item.content.options.join(" / ")).filter(|it| item.is_open() && !it.is_empty());
            let state = if item.is_open() {
                format!("waiting since {}", clock(item.created))
            } else {
                item.outcome()
            };
            let (kind, id, title) = (item.kind, &item.id, one_line(&item.content.title, 200));
            let options = options.map(|it| format!(" Options: {it}")).unwrap_or_default();
            one_line(&format!("{kind} {id}, {state}: {title}{options}"), 450)
        };
        let items = self.ledger.open_items()?.into_iter().chain(settled);
        Ok(items.filter(|item| is_wanted(item.kind) && is_ours(item)).map(line).collect())
    }
}

fn clock(at: Time) -> String {
    at.with_timezone(&Local).format("%a %-d %b %R").to_string()
}

/// The totals come first, since a month's sessions do not all fit.
fn sessions(period: &Period) -> Result<Vec<String>> {
    let name = |session: &Worked| Project::containing(&session.root).name();
    let mut totals = BTreeMap::<_, usize>::new();
    period.sessions.iter().for_each(|session| *totals.entry(name(session)).or_default() += 1);
    let totals = totals.iter().map(|(name, sessions)| format!("{} in {name}", count(*sessions, "session")));
    let mut entries =
        Vec::from_iter((totals.len() > 0).then(|| format!("In all: {}.", some_of(totals, NAMED))));
    let transcripts: Vec<_> = Host::all().flat_map(|host| host.transcripts(period.home.user())).collect();
    for (session, rank) in period.sessions.iter().zip(0..) {
        let mut prompts = period.ledger.own_prompts_of(&session.id, period.since)?;
        // "Yes" and "go on" say nothing by themselves.
        let first = prompts.first().cloned();
        prompts.retain(|prompt| prompt.len() >= TELLING || Some(prompt) == first.as_ref());
        if prompts.len() > PROMPTS {
            let gap = format!("({} more)", prompts.len() - PROMPTS);
            prompts.splice(PROMPTS / 2..prompts.len() - PROMPTS / 2, [gap]);
        }
        let prompts: String =
            prompts.iter().map(|prompt| format!("\n  > {}", one_line(prompt, 140))).collect();
        let said = (rank < NAMED).then(|| last_words(session, &transcripts)).flatten();
        let said = said.map(|said| format!("\n  Agent: {}", one_line(&clip(&said, 200, 200), 440)));
        let (said, calls) = (said.unwrap_or_default(), count(session.calls, "call"));
        let (name, until, Worked { host, failed, .. }) = (name(session), clock(session.last), session);
        entries.push(format!("{name}, in {host}, until {until}: {calls}, {failed} failed.{prompts}{said}"));
    }
    Ok(entries)
}

/// The agent's latest final message, which says where the work stands if no handoff does.
fn last_words(session: &Worked, transcripts: &[PathBuf]) -> Option<String> {
    let is_its =
        |file: &&PathBuf| file.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&session.id));
    let events = session.host.parse::<Host>().ok()?.transcript(transcripts.iter().find(is_its)?).ok()?;
    events.filter_map(|event| if let Moment::TurnEnd(end) = event.moment { end.message } else { None }).last()
}

/// The latest of each branch.
fn handed_off(period: &Period) -> Result<Vec<String>> {
    let mut latest = BTreeMap::new();
    for project in period.repositories() {
        let entries = handoffs::entries(&Store::at(period.home), project)?.into_iter();
        let recent = entries.filter(|it| it.at >= period.since);
        latest.extend(recent.map(|it| ((project.name(), it.branch.clone()), it)));
    }
    let mut latest: Vec<_> = latest.into_iter().collect();
    latest.sort_by_key(|(_, handoff)| std::cmp::Reverse(handoff.at));
    let entry = |((name, branch), handoff): ((String, Option<String>), handoffs::Handoff)| {
        let branch = branch.map(|branch| format!(" on {branch}")).unwrap_or_default();
        let text = clip(&handoff.text, 700, 700).replace('\n', "\n  ");
        format!("{name}{branch}, {}:\n  {text}", clock(handoff.at))
    };
    Ok(latest.into_iter().map(entry).collect())
}

fn changes(period: &Period) -> Result<Vec<String>> {
    let since = format!("--since={}", period.since.format("%FT%TZ"));
    let lines = |project: &Project, args: &[&str]| {
        let printed = project.git_dir().and_then(|_| git::ask(&project.root, args).ok()).unwrap_or_default();
        printed.lines().map(|line| one_line(line, 110)).collect::<Vec<_>>()
    };
    let log = ["log", "--branches", "--no-merges", "--no-show-signature", "--format=%h %an: %s", &since];
    let commits = period.repositories().map(|project| {
        let commits = lines(project, &log);
        let listed: String = commits.iter().take(NAMED).map(|commit| format!("\n  {commit}")).collect();
        format!("{}: {}.{listed}", project.name(), count(commits.len(), "commit"))
    });
    let files = period.projects.iter().map(|project| {
        let calls = record::read(period.home, Among::Project(&project.root));
        let changed = calls.iter().filter(|call| call.at() >= period.since).flat_map(|call| call.files());
        let changed: BTreeSet<_> =
            changed.filter_map(|(_, path)| path.strip_prefix(&project.root).ok()).collect();
        let named = changed.iter().map(|path| one_line(&path.to_string_lossy(), 80));
        let named =
            if changed.is_empty() { "no file that was seen".to_owned() } else { some_of(named, NAMED) };
        let status = lines(project, &["status", "--short", "--branch"]);
        let now = status.split_first().map(|(branch, files)| {
            let branch = branch.trim_start_matches("## ");
            format!(" It is now on {branch}, with {} uncommitted.", count(files.len(), "file"))
        });
        format!("{}: agents changed {named}.{}", project.name(), now.unwrap_or_default())
    });
    Ok(files.chain(commits).collect())
}

fn spend(period: &Period) -> Result<Vec<String>> {
    let spend = meter::spend_since(period.home, period.since)?;
    let amount = |tally: &meter::Tally| {
        format!("{}, {} tokens", figures::cost(tally), figures::tokens(tally.total_tokens))
    };
    let (all, unattended) = (amount(&spend.totals), amount(&spend.unattended));
    let total = format!("In all: {all}. Of that, unattended: {unattended}.");
    let total = Some(total).filter(|_| spend.totals.responses > 0 && period.only.is_none());
    let shown = spend.projects.iter().filter(|line| match period.only {
        Some(only) => only.main_root() == line.about.root,
        None => line.sum.all != line.sum.unattended,
    });
    let projects = shown.map(|line| format!("{}: {}", line.about.project, amount(&line.sum.all)));
    Ok(total.into_iter().chain(projects).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_part_keeps_to_its_room_and_counts_the_rest() {
        assert_eq!(
            super::fit(&vec!["a".repeat(7); 5], 25),
            "- aaaaaaa\n- aaaaaaa\nThere was no room for 3 more."
        );
    }
}
