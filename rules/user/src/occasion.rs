//! A call or a prompt as a rule sees it, and whether a rule fires on it.

use std::cell::{LazyCell, OnceCell};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use base::effect::{Change, Run, UNKNOWN};
use base::event::{Action, Call, FileOp};
use base::{Effect, paths, text};
use regex::Regex;
use serde_json::Value;

use super::command::{Pattern, Spelled, plain_name};
use super::{Rule, content, path, phrase};
use shell::View;
use shell::{pattern, table};

/// Where a call happens. Its paths are absolute, with symlinks resolved.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub root: &'a Path,
    pub user: &'a Path,
    pub view: &'a dyn View,
}

/// One way that a rule fired.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    /// The same however the call spells it: the rule's own command, a path or a tool.
    pub target: String,
    /// What the call does, as the subject of a sentence.
    pub act: String,
    /// What `content` matched.
    pub found: Option<String>,
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.act)?;
        self.found.iter().try_for_each(|found| write!(f, " with \"{found}\""))
    }
}

/// The things that can fire a rule, in one call or prompt.
pub struct Occasion<'a> {
    site: Site<'a>,
    pub(super) parts: Vec<OccasionPart<'a>>,
}

pub(super) struct OccasionPart<'a> {
    pub what: What<'a>,
    /// The run that it comes of.
    run: Option<&'a Run>,
    text: OnceCell<String>,
}

pub(super) enum What<'a> {
    /// A program or one of its wrappers, as its words and the ways to read them.
    Command(&'a str, &'a [String], Vec<Spelled>),
    Write(&'a Path, &'a Change),
    /// A call, with the names that its tool goes by in lower case.
    Tool(&'a Call, Vec<String>),
    /// A prompt, as typed and folded.
    Prompt(&'a str, String),
}

impl<'a> Occasion<'a> {
    pub fn prompt(prompt: &'a str, site: Site<'a>) -> Self {
        Self { site, parts: vec![OccasionPart::new(What::Prompt(prompt, phrase::fold(prompt)), None)] }
    }

    pub fn call(call: &'a Call, effects: &'a [Effect], site: Site<'a>) -> Self {
        let mut parts = vec![OccasionPart::new(What::Tool(call, tool_names(call)), None)];
        let (mut latest, mut wrappers) = (None, HashSet::new());
        for effect in effects {
            match effect {
                Effect::Run(run) => {
                    latest = Some(run);
                    let what = What::Command(&run.program, &run.args, Spelled::readings(run));
                    parts.push(OccasionPart::new(what, latest));
                    let unseen = run.through.iter().filter(|words| wrappers.insert(words.as_ptr()));
                    for (program, args) in unseen.filter_map(|words| words.split_first()) {
                        let readings = Spelled::readings(&table::run(program, args.to_vec()));
                        let what = What::Command(program, args, readings);
                        parts.push(OccasionPart::new(what, latest.filter(|run| run.scripted)));
                    }
                }
                Effect::Write { path, change, .. } if *change != Change::Permissions => {
                    parts.push(OccasionPart::new(What::Write(path, change), latest));
                }
                _ => {}
            }
        }
        Self { site, parts }
    }

    /// Each way that `rule` fires, once for each target.
    pub fn hits(&self, rule: &Rule) -> Vec<Hit> {
        let when = &rule.when;
        let commands: Vec<_> = when.command.iter().filter_map(|it| Some((it, Pattern::parse(it)?))).collect();
        let (globs, regex) = (when.paths(), LazyCell::new(|| content::compile(when.content.as_ref()?).ok()));
        let aimed = |part: &OccasionPart| match &part.what {
            What::Command(program, args, readings) => {
                let written = commands.iter().find(|(_, pattern)| pattern.covers(readings, part.run))?.0;
                let is_there = |folder: &String| {
                    let folder = self.site.root.join(paths::expand_home(folder.as_ref(), self.site.user));
                    part.run.is_some_and(|run| run.cwd == Some(paths::normalize(&folder)))
                };
                let act = || format!("`{}`", text::one_line(&line(program, args), 120));
                when.folder.as_ref().is_none_or(is_there).then(|| (written.clone(), act()))
            }
            What::Write(path, _) => (!globs.is_empty() && path::matches(&globs, path, &self.site))
                .then(|| (path.display().to_string(), format!("Writing {}", self.show(path)))),
            What::Tool(call, names) => {
                let named =
                    |tool: &String| names.iter().any(|name| pattern::matches(&tool.to_lowercase(), name));
                when.tool.iter().any(named).then(|| (call.tool.clone(), format!("Calling {}", call.tool)))
            }
            What::Prompt(_, folded) => {
                let said = when.prompt.iter().find(|words| phrase::is_said(&phrase::fold(words), folded))?;
                Some((said.clone(), "The prompt".to_owned()))
            }
        };
        let hit = |part: &OccasionPart| {
            let (target, act) = aimed(part).filter(|_| !part.follows_instead(rule))?;
            let found = match when.content {
                // The text was under the rule before, and a new name adds none.
                Some(_) if part.moved_from().is_some_and(|from| path::matches(&globs, from, &self.site)) => {
                    return None;
                }
                Some(_) => Some(visible(self.fresh_match(regex.as_ref()?, part)?)),
                None => None,
            };
            Some(Hit { target, act, found })
        };
        let mut seen = HashSet::new();
        self.parts.iter().filter_map(hit).filter(|hit| seen.insert(hit.target.clone())).collect()
    }

    /// The first match that is not in lines which a rewritten file holds already. Only a match has that file read.
    fn fresh_match<'p>(&self, regex: &Regex, part: &'p OccasionPart) -> Option<&'p str> {
        let parts =
            if matches!(part.what, What::Tool(..)) { &self.parts[..] } else { std::slice::from_ref(part) };
        let rewritten = |part: &OccasionPart| match part.what {
            What::Write(path, Change::Rewrite(_)) => self.site.view.read(path),
            _ => None,
        };
        let text = self.text(part);
        regex.is_match(text).then_some(())?;
        let before: Vec<_> = parts.iter().filter_map(rewritten).collect();
        // Each old line excuses one copy of itself.
        let mut old = HashMap::<&str, usize>::new();
        before.iter().flat_map(|text| text.lines()).for_each(|line| *old.entry(line).or_default() += 1);
        let mut is_new = |line| old.get_mut(line).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
        let mut from = 0;
        while let Some(found) = regex.find_at(text, from) {
            let start = text[..found.start()].rfind('\n').map_or(0, |at| at + 1);
            let last = text.floor_char_boundary(found.end().saturating_sub(1)).max(found.start());
            from = text[last..].find('\n').map_or(text.len(), |at| last + at + 1);
            if before.is_empty() || text[start..from].lines().any(&mut is_new) {
                return Some(found.as_str());
            } else if from == text.len() {
                break;
            }
        }
        None
    }

    /// The text that a part writes or sends.
    pub(super) fn text<'p>(&self, part: &'p OccasionPart) -> &'p str {
        part.text.get_or_init(|| match &part.what {
            What::Command(program, args, _) => {
                let input = part.run.and_then(|run| run.stdin.as_deref()).unwrap_or_default();
                let line = line(program, args);
                match part.run.map(|run| &run.env).filter(|env| !env.is_empty()) {
                    // The bare line is there too, for a regex that starts with `^` and the program.
                    Some(env) => {
                        let set: String =
                            env.iter().flat_map(|(name, value)| [name, "=", value, " "]).collect();
                        format!("{set}{line}\n{line}\n{input}")
                    }
                    None => format!("{line}\n{input}"),
                }
            }
            What::Write(_, change) => self.written(change),
            What::Prompt(prompt, _) => (*prompt).to_owned(),
            What::Tool(call, _) => match &call.action {
                Action::Other(input) => strings(input).join("\n"),
                Action::Shell(_) | Action::Files(_) => {
                    let others = self.parts.iter().filter(|other| !matches!(other.what, What::Tool(..)));
                    others.map(|other| self.text(other)).collect::<Vec<_>>().join("\n")
                }
                other => base::receipt::subject(other),
            },
        })
    }

    fn written(&self, change: &Change) -> String {
        match change {
            // An edit repeats the lines around it, which the agent did not write.
            Change::Edit(edits) => {
                let fresh = edits.iter().flat_map(|edit| {
                    let old: HashSet<_> = edit.old.lines().collect();
                    edit.new.lines().filter(move |line| !old.contains(line))
                });
                fresh.collect::<Vec<_>>().join("\n")
            }
            Change::Clobber { from: Some(from) } => self.site.view.read(from).unwrap_or_default(),
            other => other.added().concat(),
        }
    }

    fn show(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.site.root).map(|inside| inside.display().to_string());
        inside.unwrap_or_else(|_| paths::abbreviate(path, self.site.user))
    }
}

impl<'a> OccasionPart<'a> {
    fn new(what: What<'a>, run: Option<&'a Run>) -> Self {
        Self { what, run, text: OnceCell::new() }
    }

    /// Where the file was, if this part only moves one.
    fn moved_from(&self) -> Option<&Path> {
        let What::Write(_, Change::Clobber { from }) = self.what else { return None };
        let moves = |run: &Run| ["mv", "git mv"].iter().any(|mover| super::command::starts(mover, run));
        from.as_deref().filter(|_| self.run.is_some_and(moves))
    }

    /// Whether this comes of doing what the rule asks for: `pytest` inside `make test` or `uv run pytest`.
    fn follows_instead(&self, rule: &Rule) -> bool {
        let (Some(instead), Some(run)) = (&rule.instead, self.run) else { return false };
        let named = |program: &str| {
            let mut words = instead.split(|c: char| c.is_whitespace() || "`'\",".contains(c));
            words.any(|word| plain_name(word.trim_end_matches('.')) == plain_name(program))
        };
        run.wrappers().any(named) && (run.scripted || named(&run.program))
    }
}

/// The tool's own name, and the usual one for what it does, so that one rule serves every host.
fn tool_names(call: &Call) -> Vec<String> {
    let usual = |op: &FileOp| match op {
        FileOp::Write { change: Change::Rewrite(_), .. } => "write",
        _ => "edit",
    };
    let usual = match &call.action {
        Action::Shell(_) => vec!["bash"],
        Action::Files(ops) => ops.iter().map(usual).collect(),
        _ => Vec::new(),
    };
    usual.into_iter().map(str::to_owned).chain([call.tool.to_lowercase()]).collect()
}

fn line(program: &str, args: &[String]) -> String {
    format!("{program} {}", args.join(" ")).trim_end().replace(UNKNOWN, "…")
}

/// A match as a message shows it. White space alone is spelled out.
fn visible(found: &str) -> String {
    if found.trim().is_empty() {
        return found.chars().take(20).flat_map(char::escape_default).collect();
    }
    text::one_line(found, 60)
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
