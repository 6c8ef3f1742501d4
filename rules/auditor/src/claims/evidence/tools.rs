//! The facts of calls that are not shell commands, which mostly go by the tool's name.

use std::path::Path;

use base::config::{ClaimKind, Claims};
use base::event::{Action, Call, Completion, FileOp};
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among, contains_any};
use base::{Outcome, paths};
use serde_json::Value;

use super::{Look, about, changes, files, names, output, remote, seen};
use shell::pattern;
use shell::reading::only_reads;

/// Keeps the facts of two kinds apart when one call proves both.
const STEPS_PER_KIND: u32 = 1 << 20;

/// The scope of work that was handed to a subagent and was over when the call returned.
const AWAITED: &str = "awaited";

pub fn facts(
    call: &Call,
    completion: &Completion,
    cwd: &Path,
    config: &Claims,
    look: Option<&Look>,
) -> Vec<Fact> {
    let place = |path: &Path| paths::normalize(&cwd.join(path));
    let failed = completion.outcome == Outcome::Failed;
    let mut facts: Vec<_> = match &call.action {
        Action::Files(_) | Action::Read(_) if failed => Vec::new(),
        Action::Files(ops) => changes::of_tool(ops.iter().flat_map(FileOp::paths).map(place), look),
        Action::Read(path) => {
            let text = Some(output::plain(&completion.output)).filter(|text| !text.is_empty());
            is_log(path).then(|| log(Some(path), text.as_deref())).into_iter().collect()
        }
        Action::Other(input) if let Some(file) = edited(&call.tool, input) => {
            changes::of_tool((!failed).then(|| place(Path::new(file))), look)
        }
        Action::Search { pattern, .. } => vec![Fact { scope: vec![pattern.clone()], ..about(Topic::Search) }],
        _ => {
            let changed = look.map(|look| changes::of_tool([], Some(look))).unwrap_or_default();
            named(call, completion).into_iter().chain(tried(call)).chain(changed).collect()
        }
    };
    facts.extend(custom(config, |kind| kind.tool.iter().any(|name| pattern::matches(name, &call.tool))));
    for fact in facts.iter_mut().filter(|fact| !matches!(fact.topic, Topic::Change | Topic::Rigour)) {
        fact.source.clone_from(&call.tool);
        if failed && fact.topic != Topic::Log {
            fact.finding = if fact.topic == Topic::Search { Finding::Broken } else { Finding::Failed };
            completion.output.lines().next().unwrap_or_default().clone_into(&mut fact.detail);
        }
    }
    facts
}

/// The file that a tool which is not the host's own edits. One that names a repository edits it on a forge.
fn edited<'a>(tool: &str, input: &'a Value) -> Option<&'a str> {
    let words = names::words(tool.rsplit("__").next()?);
    let edits = words.any_among("write edit replace insert patch create rename")
        && words.any_among("file block symbol lines content regex");
    let file = shell::mcp::PATHS.split(' ').find_map(|field| input[field].as_str());
    file.filter(|_| edits && input["repo"].is_null() && input["dryRun"] != true)
}

/// A fact for each of the user's kinds that `proves` picks.
pub fn custom(config: &Claims, proves: impl Fn(&ClaimKind) -> bool) -> Vec<Fact> {
    let kinds = config.kinds.iter().zip(0..).filter(|(kind, _)| proves(kind));
    let fact = |(kind, index): (&ClaimKind, u32)| Fact {
        tool: kind.name().to_owned(),
        step: index.saturating_mul(STEPS_PER_KIND),
        ..about(Topic::Custom)
    };
    kinds.map(fact).collect()
}

fn named(call: &Call, completion: &Completion) -> Option<Fact> {
    let (server, tool) = call.tool.rsplit_once("__").unwrap_or(("", &call.tool));
    let words = names::words(tool);
    let has = |list| words.any_among(list);
    let output = output::plain(&completion.output);
    let builtin = server.is_empty();
    if builtin && words.last().is_some_and(|word| among(word, "agent task")) && !has("close wait") {
        let is_left = completion.running
            || matches!(&call.action, Action::Other(input) if input["run_in_background"] == true);
        let is_awaited = !is_left && !has("spawn");
        let scope = Vec::from_iter(is_awaited.then(|| AWAITED.to_owned()));
        return Some(Fact { scope, ..about(Topic::Delegation) });
    }
    if builtin && has("output stdin") {
        return Some(log(None, Some(output.as_str()).filter(|output| output.contains('\n'))));
    }
    if has("checks ci workflow pipeline") {
        return Some(remote::ci(&output, false));
    }
    if let Some((topic, observed)) = names::act(&words) {
        return Some(Fact { observed, ..about(topic) });
    }
    if has("fetch navigate browser screenshot") {
        let local = matches!(&call.action, Action::Other(input) if input["url"].as_str().is_some_and(remote::is_local));
        return (!local).then(|| seen(Topic::Live, Finding::Passed, ""));
    }
    if has("grep glob search find lsp references") {
        return Some(about(Topic::Search));
    }
    if has("command exec execute shell bash terminal") {
        // What it ran cannot be read, so it may have been anything.
        use Topic::*;
        let covers =
            vec![Tests, Build, Lint, Types, Checks, Commit, Push, Merge, PullRequest, Issue, Message];
        return Some(Fact { topic: Wrapper, covers, ..read(&output, Finding::Passed) });
    }
    if has("diagnostics") {
        return Some(Fact { covers: vec![Topic::Lint], ..seen(Topic::Types, Finding::Unclear, "") });
    }
    let topic = names::task(tool).filter(|topic| topic.is_check() && !builtin && !has("get list type"))?;
    Some(Fact { topic, ..read(&output, Finding::Unclear) })
}

/// What any call of a tool may show or do, going by its name.
fn tried(call: &Call) -> Vec<Fact> {
    let words = names::words(&call.tool);
    let has = |list| words.any_among(list);
    let may_write = !only_reads(call, &[]) || has("write create update");
    let topics = [
        (Topic::Works, call.tool.contains("__") || has("browser computer")),
        (Topic::Saved, matches!(call.action, Action::Other(_)) && may_write),
        (Topic::Device, has("mobile device simulator sim ios android adb maestro appium serial")),
        (Topic::Restore, has("restore")),
        // A teammate works in a session of its own.
        (Topic::Delegation, matches!(call.action, Action::Delegate(_)) && has("team message")),
    ];
    topics.into_iter().filter(|(_, holds)| *holds).map(|(topic, _)| about(topic)).collect()
}

pub fn is_awaited(delegation: &Fact) -> bool {
    delegation.scope == [AWAITED]
}

/// Whether a file is named like the output of a command.
pub fn is_log(path: &Path) -> bool {
    among(files::ending(path), "log out output txt")
        || (path.extension().is_none() && path.starts_with("/tmp"))
}

/// A look at a command's output. `text` is what it showed, if the host says.
pub fn log(file: Option<&Path>, text: Option<&str>) -> Fact {
    let fact = text.map_or(Fact { finding: Finding::Unclear, ..Fact::default() }, |text| {
        read(text, Finding::Unfinished)
    });
    Fact { topic: Topic::Log, log: file.map(|file| paths::name(file).to_owned()), ..fact }
}

/// The result of whichever check printed `text`.
fn read(text: &str, otherwise: Finding) -> Fact {
    let mut signs =
        output::signs(text, |topic| topic.is_check() || matches!(topic, Topic::Wrapper | Topic::Deploy));
    // Cargo reports the end of its build before it starts on the tests.
    signs.retain(|sign| !(sign.line.starts_with("Finished `test`") || sign.finding == Finding::Idle));
    let exited = contains_any(text, "exit code 0|exited with code 0|<exit_code>0<|\"exitCode\":0");
    match output::decisive(&signs) {
        Some(sign) => Fact {
            finding: sign.finding,
            detail: sign.line.to_owned(),
            counts: output::counts(&signs, true),
            failing: output::failing(text, sign.finding),
            ..Fact::default()
        },
        None => Fact { finding: if exited { Finding::Passed } else { otherwise }, ..Fact::default() },
    }
}
