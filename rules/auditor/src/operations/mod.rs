//! Outward calls that are unsafe to repeat: which they are, how one ended, and which calls read its source back.

mod declared;
mod ending;
mod forge;
mod http;
mod packages;
#[cfg(test)]
mod tests;

use base::config::Declared;
use base::effect::{Place, Run, is_known, runs};
use base::event::{Action, Call};
use base::operation::{Attempt, Position, Source};
use base::text::{self, among, contains_any};
use base::{Effect, Project, secrets, tool};
use serde_json::Value;

pub use self::ending::{ending, shows_nothing, was_answered};
use shell::View;
use shell::table::{FORGES, Part, Request, SHELLS};

/// The most attempts that are recorded of one call. Only a loop makes more.
const MOST: usize = 20;
/// Programs that end at once, so that whatever follows them starts.
const QUICK: &str = "cd echo printf cat export set true : mkdir jq date uuidgen source . test [";

/// What the checks need to know besides a call's effects.
#[derive(Clone, Copy)]
pub struct CallSetting<'a> {
    pub call: &'a Call,
    pub project: &'a Project,
    pub view: &'a dyn View,
    pub declared: &'a [Declared],
}

/// What one run does at a source.
#[derive(Debug)]
enum Visit {
    Read(Source),
    Write(Write),
}

#[derive(Debug, Default)]
struct Write {
    source: Source,
    /// What tells it from another write to the same source.
    content: Vec<String>,
    read_back: Option<String>,
    idempotency_key: Option<String>,
    url: Option<String>,
}

/// The operations that a call would start.
pub fn attempts(effects: &[Effect], setting: CallSetting) -> Vec<Attempt> {
    let (mut attempts, mut late) = (Vec::<Attempt>::new(), false);
    for run in runs(effects) {
        let write = if let Some(Visit::Write(write)) = visit(run, setting) { Some(write) } else { None };
        if let Some((write, name)) = declared::write(run, write, setting) {
            let attempt = attempt(run, write, name, late, setting.call);
            if attempts.len() < MOST && attempts.iter().all(|known| known.identity != attempt.identity) {
                attempts.push(attempt);
            }
        } else {
            // A script's own run comes before those that are found in it.
            let is_script = run.written.contains('/') || run.is(SHELLS);
            late |= !run.is(QUICK) && (!is_script || !runs(effects).any(|run| run.scripted));
        }
    }
    attempts
}

/// What its command line tells about a read-back.
#[derive(Debug, Clone, Copy, Default)]
pub struct ReadBack {
    position: Position,
    /// A forge's own program fails when the server does, where `curl` prints the error and exits 0.
    is_by_forge: bool,
    /// It has the HTTP status printed.
    asks_status: bool,
}

/// How a call reads back the source of `attempt`, if it does.
pub fn reading(attempt: &Attempt, effects: &[Effect], setting: CallSetting) -> Option<ReadBack> {
    if let Action::Other(input) = &setting.call.action
        && setting.call.tool.to_lowercase().contains("fetch")
        && input["url"].as_str().is_some_and(|url| attempt.source.is_shown_by(&http::source(url, setting)))
    {
        return Some(ReadBack::default());
    }
    let shows = |run: &&Run| match visit(run, setting) {
        // A status alone tells of one record, and not of what a list holds.
        Some(Visit::Read(source)) if attempt.source.is_shown_by(&source) => {
            !http::is_unseen(run) || source.path.len() > attempt.source.path.len()
        }
        _ => declared::reads(run, attempt, setting),
    };
    runs(effects).find(shows).map(|run| ReadBack {
        position: position(run, false),
        is_by_forge: run.is(FORGES),
        asks_status: run.args.iter().any(|arg| contains_any(arg, "%{http_code}|%{response_code}")),
    })
}

fn visit(run: &Run, setting: CallSetting) -> Option<Visit> {
    match Request::of(run) {
        _ if run.command.dry_run => None,
        request if run.is(FORGES) => forge::visit(run, request, setting),
        Some(request) => http::visit(run, request, setting),
        None => packages::visit(run, setting),
    }
}

fn position(run: &Run, late: bool) -> Position {
    let is_tool = run.program.starts_with(tool::MCP);
    Position { late, masked: !(run.flow.vouched || is_tool), detached: run.flow.background }
}

fn attempt(run: &Run, write: Write, declared: Option<String>, late: bool, call: &Call) -> Attempt {
    // Where the content is only known once it runs, the same words are taken to make the same content.
    let wording = (!write.content.iter().all(|part| is_known(part))).then_some(&call.action);
    let is_plain = |text: &str| is_known(text) && secrets::find(text).is_empty();
    let key = write.idempotency_key.filter(|key| !key.is_empty() && is_known(key));
    Attempt {
        identity: text::digest(format!("{:?}", (&write.source, &write.content, wording))),
        line: text::clip(&secrets::redact(&run.line()), 6_000, 2_000).into_owned(),
        words: words(&write.content),
        source: write.source,
        read_back: write.read_back.map(|words| secrets::redact(&words).into_owned()),
        idempotency_key: key.map(|key| if is_plain(&key) { key } else { text::digest(key) }),
        declared,
        cwd: run.cwd.clone(),
        env: run.env.iter().filter(|(name, value)| is_plain(&format!("{name}={value}"))).cloned().collect(),
        position: position(run, late),
    }
}

fn words(content: &[String]) -> Vec<String> {
    const KEPT: usize = 8;
    // A tool's name is part of its identity, and not of what it sends.
    let sent = content.iter().filter(|part| !part.starts_with(tool::MCP));
    let sent: Vec<_> = sent.map(|part| secrets::redact(part)).collect();
    let words = sent.iter().flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '.'));
    words.filter(|word| (1..=40).contains(&word.len())).take(KEPT).map(str::to_owned).collect()
}

/// Each part of a request's body.
fn body(run: &Run, request: &Request, view: &dyn View) -> Vec<String> {
    let text = |part: &Part| match *part {
        Part::Text(text) => text.to_owned(),
        Part::File(name) => file_text(run, name, view),
    };
    request.body.iter().map(text).collect()
}

/// The text of the file that an argument names, where `-` is standard input, or else the name.
fn file_text(run: &Run, name: &str, view: &dyn View) -> String {
    let text = match (name, &run.cwd) {
        ("-", _) => run.stdin.clone(),
        (_, Some(cwd)) if run.place == Place::Here && is_known(name) => view.read(&cwd.join(name)),
        _ => None,
    };
    text.unwrap_or_else(|| format!("{name}{}", base::effect::UNKNOWN))
}

/// Whether a header, an option or a field is the one that makes a repeat harmless.
fn names_idempotency_key(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    among(&letters.to_lowercase(), "idempotencykey xidempotencykey idempotencytoken clienttoken")
}

/// Takes that field out of an object, since a new key does not make it another call.
fn take_idempotency_key(object: &mut Value) -> Option<String> {
    let fields = object.as_object_mut()?;
    let name = fields.keys().find(|name| names_idempotency_key(name))?.clone();
    fields.remove(&name)?.as_str().map(str::to_owned)
}
