//! How an agent got round a failure: the call that finally worked, and how it differs from the one that did not.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use base::Project;
use base::text::quote;

use super::reading::{self, Gleaned, Tried};
use super::{Failure, Observed, Trouble};

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Remedy {
    /// What worked, as it would be typed.
    pub example: String,
    pub tool: Option<String>,
    /// The run of words that was left out, and the one that took its place.
    pub dropped: Vec<String>,
    pub added: Vec<String>,
    /// The difference is at the start of the command.
    pub leads: bool,
    /// The difference is in where it ran.
    pub moved: Option<Move>,
}

/// A folder in which a command fails, and one in which it works, both from the top of their project.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Move {
    pub root: PathBuf,
    pub from: PathBuf,
    pub to: PathBuf,
}

/// The other folder in which `success` ran the very command that `failed`, if it did.
pub(super) fn other_folder<'a>(failed: &Gleaned, success: &'a Gleaned) -> Option<&'a Path> {
    let failure = failed.failure.as_ref().filter(|failure| !failure.words.is_empty())?;
    let is_it = |attempt: &&Tried| attempt.words.ends_with(&failure.words);
    failed.attempts.iter().find(is_it).filter(|attempt| attempt.moved_to.is_none())?;
    let again = success.attempts.iter().find(is_it)?;
    // A host whose folder follows a `cd` may report the one that the line ended in, so a new one settles it.
    success.cwd.as_deref().filter(|cwd| *cwd != failure.cwd).or(again.moved_to.as_deref())
}

impl Move {
    fn new(from: &Path, to: &Path) -> Option<Self> {
        let root = Project::containing(from).root;
        let within = |folder: &Path| {
            let inside = folder.canonicalize().unwrap_or(folder.into()).strip_prefix(&root).ok()?.to_owned();
            Some(if inside.as_os_str().is_empty() { ".".into() } else { inside })
        };
        Some(Self { from: within(from)?, to: within(to)?, root })
    }

    /// The `cd` that makes the move.
    fn step(&self) -> String {
        let [from, to] = [&self.from, &self.to]
            .map(|folder| Vec::from_iter(folder.components().filter(|part| *part != Component::CurDir)));
        let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
        let up = from[shared..].iter().map(|_| Component::ParentDir);
        cd(&up.chain(to[shared..].iter().copied()).collect::<PathBuf>())
    }
}

pub(super) fn cd(folder: &Path) -> String {
    format!("cd {}", quote(&folder.to_string_lossy()))
}

/// A folder of a project, in words.
fn place(folder: &Path) -> String {
    match folder.to_string_lossy().as_ref() {
        "." => "the project's top folder".to_owned(),
        folder => format!("the project's folder \"{folder}\""),
    }
}

/// How `success` did the work of `failed`, if it did.
pub(super) fn between(trouble: &Trouble, failed: &Observed, success: &Observed) -> Option<Remedy> {
    let Failure { words: tried, cwd, .. } = failed.reading.failure.as_ref()?;
    if let Some(moved) = other_folder(&failed.reading, &success.reading).and_then(|to| Move::new(cwd, to)) {
        let example = format!("{} && {}", moved.step(), typed(tried));
        return Some(Remedy { example, moved: Some(moved), ..Remedy::default() });
    }
    let is_new = |attempt: &&Tried| !failed.reading.attempts.iter().any(|old| old.words == attempt.words);
    let shared = |attempt: &&Tried| attempt.words.iter().filter(|word| tried.contains(word)).count();
    // Of equals, the first.
    let closest = success.reading.attempts.iter().rev().filter(is_new).max_by_key(shared);
    let is_alike = closest.is_some_and(|it| shared(&it) * 2 >= tried.len().max(it.words.len()));
    let only_looks = success.reading.tools.iter().all(|tool| reading::only_looks(tool));
    if !trouble.is_used_by(success) && (only_looks || !(is_alike || resembles(failed, success))) {
        return None;
    }
    let is_repeat = success.reading.attempts.iter().any(|attempt| attempt.words == *tried);
    let whole = || Remedy { example: success.reading.shown.clone(), ..Remedy::default() };
    Some(closest.filter(|_| !is_repeat).map_or_else(whole, |attempt| Remedy::edit(tried, attempt)))
}

/// Whether `next` is much the same line, as `a | od -c` is after `a | cat -A`.
fn resembles(failed: &Observed, next: &Observed) -> bool {
    let [ours, theirs] =
        [failed, next].map(|call| memory::words::all(&call.reading.shown).collect::<HashSet<_>>());
    ours.intersection(&theirs).count() * 2 >= ours.len().max(theirs.len())
}

/// A command's words as they would be typed.
pub(super) fn typed(words: &[String]) -> String {
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

impl Remedy {
    fn edit(tried: &[String], worked: &Tried) -> Self {
        let same = |(old, new): &(&String, &String)| old == new;
        let start = tried.iter().zip(&worked.words).take_while(same).count();
        let (old, new) = (&tried[start..], &worked.words[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        Self {
            example: typed(&worked.words),
            tool: Some(worked.tool.clone()),
            dropped: old[..old.len() - end].to_vec(),
            added: new[..new.len() - end].to_vec(),
            leads: start == 0,
            moved: None,
        }
    }

    /// The same for each use of one way round, whatever it was used on. Only what should be run is in backticks.
    pub fn gist(&self) -> String {
        if let Some(Move { from, to, .. }) = &self.moved {
            return format!("Leave {} and run it in {}", place(from), place(to));
        }
        match (typed(&self.dropped), typed(&self.added)) {
            (dropped, added) if dropped.is_empty() && added.is_empty() => String::new(),
            (dropped, added) if added.is_empty() => format!("Leave out \"{dropped}\""),
            (dropped, added) if dropped.is_empty() && self.leads => format!("Put `{added}` in front"),
            (dropped, added) if dropped.is_empty() => format!("Add `{added}`"),
            (dropped, added) => format!("Use `{added}` in place of \"{dropped}\""),
        }
    }

    /// What to tell an agent. A difference that was seen once may be beside the point.
    pub fn advice(&self, times: usize) -> String {
        match (self.gist(), &self.example) {
            (gist, example) if gist.is_empty() || times < 2 => format!("This worked: `{example}`."),
            (gist, example) if self.added == *example.split(' ').collect::<Vec<_>>() => format!("{gist}."),
            (gist, example) => format!("{gist}, as in `{example}`."),
        }
    }
}
