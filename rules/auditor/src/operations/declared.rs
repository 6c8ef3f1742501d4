//! The operations that the config declares.

use base::config::Declared;
use base::effect::Run;
use base::event::Action;
use base::operation::{Attempt, Source};
use base::text::among;
use base::tool;

use super::{CallSetting, Write, names_idempotency_key, take_idempotency_key};
use crate::claims;
use shell::mcp;
use shell::pattern;

/// What `run` writes, with the name that it is declared under. `known` is what the built-in tables make of it.
pub(super) fn write(
    run: &Run,
    known: Option<Write>,
    setting: CallSetting,
) -> Option<(Write, Option<String>)> {
    let url = known.as_ref().and_then(|write| write.url.as_deref());
    let Some(declared) = setting.declared.iter().find(|declared| declares(declared, run, url)) else {
        return Some((known?, None));
    };
    let mut write = known.or_else(|| unknown(run, declared, setting))?;
    write.read_back = declared.read_back.first().map(|call| format!("`{call}`")).or(write.read_back);
    Some((write, Some(declared.name.clone())))
}

fn declares(declared: &Declared, run: &Run, url: Option<&str>) -> bool {
    (server(run).is_some() && pattern::matches_any(&declared.tool, &run.program))
        || url.is_some_and(|url| pattern::matches_any(&declared.url, url))
        || declared.command.iter().any(|command| claims::is_call_of(command, run))
}

/// A write by a program or a tool that only the config knows. All of its input tells it from another.
fn unknown(run: &Run, declared: &Declared, setting: CallSetting) -> Option<Write> {
    // A pattern may be wide enough to take in the reads of a program or server too.
    let is_read = only_reads(run) || matches!(super::visit(run, setting), Some(super::Visit::Read(_)));
    if is_read || run.command.dry_run || names_any(&declared.read_back, run) {
        return None;
    }
    let mut write = Write { source: source(run), ..Write::default() };
    if let (Some(server), Action::Other(input)) = (server(run), &setting.call.action) {
        let mut input = input.clone();
        write.idempotency_key = take_idempotency_key(&mut input);
        input.sort_all_objects();
        write.content = vec![run.program.clone(), input.to_string()];
        write.read_back = Some(format!("a tool of `{server}` that lists or searches those records"));
        return Some(write);
    }
    let (program, args) = (&run.command.program, run.words());
    let mut words = args.iter();
    while let Some(word) = words.next() {
        let (option, value) =
            word.split_once('=').map_or((&**word, None), |(option, value)| (option, Some(value)));
        if option.starts_with("--") && names_idempotency_key(option) {
            write.idempotency_key = value.map(str::to_owned).or_else(|| words.next().cloned());
        } else {
            write.content.push(word.clone());
        }
    }
    write.content.extend(run.stdin.clone());
    write.read_back = Some(format!("the `list`, `get` or `show` command of `{program}`"));
    Some(write)
}

/// Whether `run` reads back the source of a declared operation.
pub(super) fn reads(run: &Run, attempt: &Attempt, setting: CallSetting) -> bool {
    let declared = setting.declared.iter().find(|declared| Some(&declared.name) == attempt.declared.as_ref());
    let is_verify =
        |verify: &String| matches!(&setting.call.action, Action::Shell(line) if line.trim() == verify.trim());
    declared
        .is_some_and(|declared| names_any(&declared.read_back, run) || declared.verify.iter().any(is_verify))
        || (only_reads(run) && source(run) == attempt.source)
}

fn names_any(calls: &[String], run: &Run) -> bool {
    calls.iter().any(|call| pattern::matches(call, &run.program) || claims::is_call_of(call, run))
}

fn server(run: &Run) -> Option<&str> {
    Some(run.program.strip_prefix(tool::MCP)?.rsplit_once("__")?.0)
}

fn source(run: &Run) -> Source {
    let program = || format!("program {}", run.command.program);
    Source::new(server(run).map_or_else(program, |name| format!("mcp {name}")), [""])
}

fn only_reads(run: &Run) -> bool {
    const WRITES: &str = "create add new send post publish write update submit";
    // To query is to read, of a service whose writes have other names.
    let reads = format!("{} query", shell::reading::READING_WORDS);
    if server(run).is_some() {
        return mcp::is_named(run, &reads) && !mcp::is_named(run, WRITES);
    }
    let verbs = run.words().iter().take(3).take_while(|word| !word.starts_with('-'));
    let verbs = verbs.filter_map(|word| word.split('-').next());
    verbs.take_while(|verb| !among(verb, WRITES)).any(|verb| among(verb, &reads))
}
