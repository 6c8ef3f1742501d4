//! `propose`: a change to a file that only the person may change. It waits in the inbox as a diff.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base::{Config, Home, paths, text};
use ledger::inbox::{Draft, Item, Kind, State};
use memory::Store;
use memory::frontmatter::Document;
use memory::frontmatter::{ended_like, plain};
use memory::store::{CAPTURES, Class};
use routines::schedule::{self, Routine};
use rulebook::{Book, RULES, RuleFile};
use schemars::JsonSchema;
use serde::Deserialize;
use user_rules::Origin;

use crate::call::ToolCall;
use crate::tool::Tool;

/// How many proposals one session may have waiting.
const MOST_OPEN: usize = 10;
/// The longest diff that a person is asked to read.
const DIFF_LIMIT: usize = 100 << 10;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Propose {
    /// In the harness home: config.toml, identity/me.md, policies/rules/NAME.md and the like
    path: String,
    /// What it mends, and the evidence
    reason: String,
    /// The whole new text
    content: Option<String>,
    /// Text that occurs once in the file
    old: Option<String>,
    new: Option<String>,
    #[serde(default)]
    remove: bool,
}

impl Tool for Propose {
    const NAME: &str = "propose";
    const DOES: &str = "Ask the user to change a file that is theirs. They see the diff, and nothing changes until they approve. Give \
        content, or old and new, or remove.";
    const WHEN: &str = "when the config, identity, or a rule, role, routine or skill should change.";

    fn run(self, call: &ToolCall) -> Result<String> {
        ensure!(!self.reason.trim().is_empty(), "`reason` is empty: say what the change mends");
        let path = store_path(call.home, &self.path)?;
        let before = Store::open(call.home)?.read(&path)?;
        let after = self.text_after(&path, before.as_deref())?;
        let name =
            Path::new(&path).strip_prefix(RULES).ok().and_then(Path::to_str).filter(|_| before == after);
        if name.is_some_and(|name| Book::read(call.home, None).find(name).is_ok_and(|it| it.file.is_none())) {
            bail!(
                "that rule is shipped. To switch it off, propose the content \"---\\nretired: true\\n---\""
            );
        }
        ensure!(before != after, "that would change nothing in {path}");
        after.as_deref().map_or(Ok(()), |text| check(call.home, &path, text))?;
        if let (Some(before), Some(after), Some(_)) = (&before, &after, schedule::name_of(&path))
            && let Some(fields) = schedule::tune(call.home, &path, before, after, &self.reason)?
        {
            return Ok(format!("Changed {} in {path}, which lists that as tunable.", fields.join(" and ")));
        }
        file(call, &self.draft(call, &path, before.as_deref(), after.as_deref()))
    }
}

impl Propose {
    fn text_after(&self, path: &str, before: Option<&str>) -> Result<Option<String>> {
        match (&self.content, &self.old, &self.new, self.remove) {
            (Some(content), None, None, false) => {
                Ok(Some(ended_like(before.unwrap_or_default(), &plain(content))))
            }
            (None, None, None, true) => Ok(None),
            (None, Some(old), Some(new), false) => {
                let before =
                    before.with_context(|| format!("there is no {path}; `content` would create it"))?;
                let [old, new] = [old, new].map(|text| ended_like(before, &plain(text)));
                let times = before.matches(&old).count();
                ensure!(
                    times == 1,
                    "`old` occurs {times} times in {path}: read the file, and quote one place"
                );
                Ok(Some(before.replace(&old, &new)))
            }
            _ => bail!("give just one of: `content`; `old` with `new`; `remove: true`"),
        }
    }

    fn draft(&self, call: &ToolCall, path: &str, before: Option<&str>, after: Option<&str>) -> Draft {
        let verb = if after.is_none() { "Remove" } else { before.map_or("Add", |_| "Change") };
        // Another text is another item, so that an id never comes to stand for what the person has not read.
        let subject = format!("file/{path}/{}", after.map(text::digest).unwrap_or_default());
        let title = format!("{verb} {path}: {}", text::one_line(&self.reason, 100));
        let mut draft = Draft::new(Kind::Proposal, subject, title);
        (draft.project, draft.session) = (Some(call.project.id()), call.session.clone());
        if !draft.content.title.ends_with(&self.reason) {
            draft.content.body.clone_from(&self.reason);
        }
        draft.content.change_file(path, before, after);
        draft
    }
}

/// `given` as the store names it. The agent may well spell it from the root or from `~`.
fn store_path(home: &Home, given: &str) -> Result<String> {
    let file = paths::expand_home(Path::new(given.trim()), home.user());
    let inside = file.strip_prefix(home.root()).unwrap_or(&file);
    let inside = inside.strip_prefix(".").unwrap_or(inside);
    let path = inside.components().as_path().to_string_lossy().into_owned();
    let hidden = path.split('/').any(|name| name.starts_with('.'));
    let is_record = Class::of(&path) == Some(Class::Journal) || inside.starts_with(CAPTURES);
    ensure!(
        Store::at(home).file(&path).is_ok() && !hidden && !is_record,
        "`{}` cannot be proposed: give config.toml, or a file under identity/ or policies/ such as \
         policies/rules/NAME.md. A project's own files need no proposal.",
        text::one_line(given, 100)
    );
    Ok(path)
}

/// Refuses text that would be skipped once it was approved.
fn check(home: &Home, path: &str, text: &str) -> Result<()> {
    let file = Path::new(path);
    if path == "config.toml" {
        Config::check(file, text)?;
    } else if path.ends_with(".md") && file.starts_with(RULES) {
        let rule = RuleFile::parse(text, path.trim_end_matches(".md"), Origin::Person)?;
        rule.fault.into_iter().chain(rule.ignored).next().map_or(Ok(()), Err)?;
    } else if schedule::name_of(path).is_some() {
        Routine::parse(home, path, text)?;
    } else if path.ends_with(".md") {
        Document::parse(file, text)?;
    } else {
        ensure!(file.starts_with("policies/skills"), "only Markdown is read there: end `path` with .md");
    }
    Ok(())
}

fn file(call: &ToolCall, draft: &Draft) -> Result<String> {
    let is_short = draft.content.diff.len() <= DIFF_LIMIT;
    ensure!(is_short, "the diff is over the limit of {} KB; propose a smaller change", DIFF_LIMIT >> 10);
    let ledger = call.ledger()?;
    let earlier = ledger.items_about(Kind::Proposal, &draft.subject)?.pop();
    if let Some(item) = earlier.filter(|item| item.state == State::Rejected) {
        bail!("this very change was proposed as {}, and {}. Let it be.", item.id, item.outcome());
    }
    let is_another =
        |it: &&Item| it.kind == draft.kind && it.session == draft.session && it.subject != draft.subject;
    let waiting = ledger.open_items()?.iter().filter(is_another).count();
    ensure!(
        waiting < MOST_OPEN,
        "{MOST_OPEN} of your proposals are waiting; let the user see to those first"
    );
    let id = ledger.raise(draft)?.item().id.clone();
    Ok(format!(
        "Proposed as {id}. Nothing changes unless the user runs `harness approve {id}`, so tell them."
    ))
}
