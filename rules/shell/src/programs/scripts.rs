//! Shells, and the scripts that they are given.

use base::effect::is_known;
use base::text::among;

use super::{ProgramCall, inline, owned};
use crate::scope::{Leave, Scope};
use crate::table::SHELLS;
use crate::{Done, Io, Shell};

/// The most steps that one script on disk may take from the line's allowance.
const SCRIPT_STEPS: usize = 3_000;

pub(super) fn shell(shell: &mut Shell, call: &ProgramCall) -> Done {
    let (options, rest) = match call.program {
        "su" => (call.command.args(), &[][..]),
        _ => call.row.leading(call.args, ""),
    };
    let mut scope = shell.scope.child();
    scope.options.zsh = call.program == "zsh";
    scope.options.errexit = options.has("-e");
    scope.options.nounset = options.has("-u");
    scope.options.pipefail = options.values("-o").any(|option| option == "pipefail");
    let inline =
        options.value("-c --command").or(rest.first().map(String::as_str).filter(|_| options.has("-c")));
    if let Some(script) = inline.filter(|_| !options.has("-n")) {
        scope.script = rest.get(1).cloned();
        scope.positional = rest.get(2..).unwrap_or_default().to_vec();
        return shell.within(scope, call.io, |shell| shell.source(script, call.io));
    }
    match rest.split_first().filter(|(file, _)| *file != "-" && !options.has("-s")) {
        _ if options.has("-n") => shell.announce(call),
        Some((file, args)) => {
            shell.announce(call);
            run_file(shell, scope, file, args, call.io);
        }
        None if call.input() != "\0" => {
            let io = Io { stdin: None, ..call.io.clone() };
            scope.positional = rest.to_vec();
            return shell.within(scope, &io, |shell| shell.source(call.input(), &io));
        }
        None => shell.announce(call),
    }
    shell.opaque = true;
    Done::unknown()
}

pub(super) fn eval(shell: &mut Shell, call: &ProgramCall) -> Done {
    let script = call.args.join(" ");
    shell.scope.murky |= !is_known(&script);
    shell.source(&script, call.io)
}

pub(super) fn source(shell: &mut Shell, call: &ProgramCall) -> Done {
    let script = call.args.first().map_or(String::new(), |file| shell.read(file));
    shell.scope.murky |= !is_known(&script);
    follow(shell, &script, call.io);
    // A script that gives up early, as most can, must not hide the rest of the line.
    shell.scope.leaving.take_if(|leave| matches!(leave, Leave::Function | Leave::Shell));
    Done::unknown()
}

/// The shell commands in an AppleScript, and the apps that it quits.
pub(super) fn osascript(shell: &mut Shell, call: &ProgramCall) -> Done {
    for arg in call.args {
        run_quoted(shell, call, arg, "do shell script");
        if let [before, app, after] = arg.split('"').collect::<Vec<_>>()[..]
            && (before.starts_with("quit app") || after.trim() == "to quit")
        {
            shell.run(&owned(&["killall", app]), call.io);
        }
    }
    shell.opaque = true;
    Done::unknown()
}

/// Follows each string in `code` that comes right after `verb`.
pub(super) fn run_quoted(shell: &mut Shell, call: &ProgramCall, code: &str, verb: &str) {
    let io = Io { stdin: None, ..call.io.unvouched().conditional() };
    for after in code.split(verb).skip(1) {
        let mut strings = serde_json::Deserializer::from_str(after).into_iter::<String>();
        if let Some(Ok(line)) = strings.next() {
            let next = after[strings.byte_offset()..].trim_start().chars().next();
            let is_whole = matches!(next, None | Some(')' | 'w'));
            shell.subshell(&io, |shell| shell.source(&if is_whole { line } else { line + "\0" }, &io));
        }
    }
}

/// A program started by its path, if that is a script. `uv run` takes a bare name too.
pub(super) fn executable(shell: &mut Shell, call: &ProgramCall) {
    if !call.written.contains('/') && !call.program.ends_with(".py") {
        return;
    }
    let script = shell.read(call.written);
    let first_line = script.lines().next().and_then(|line| line.strip_prefix("#!"));
    let is_shell = match first_line {
        Some(interpreter) => interpreter.split(['/', ' ']).any(|word| among(word, SHELLS)),
        None => call.program.ends_with(".sh"),
    };
    if is_shell {
        let mut scope = shell.scope.child();
        scope.options.zsh = first_line.is_some_and(|line| line.contains("zsh"));
        run_file(shell, scope, call.written, call.args, call.io);
    } else {
        inline::script::started(shell, call, first_line);
    }
}

fn run_file(shell: &mut Shell, scope: Scope, file: &str, args: &[String], io: &Io) {
    let scope = Scope { script: Some(file.to_owned()), positional: args.to_vec(), ..scope };
    run_scripted(shell, scope, &shell.read(file), io);
}

/// Follows text from a script, a package script or a recipe, in a shell of its own.
pub(super) fn run_scripted(shell: &mut Shell, scope: Scope, script: &str, io: &Io) {
    shell.within(scope, &io.scripted(), |shell| follow(shell, script, io));
}

fn follow(shell: &mut Shell, script: &str, io: &Io) -> Done {
    if script == "\0" {
        return Done::unknown();
    }
    sparingly(shell, |shell| shell.source(script, &io.scripted()))
}

/// Does a script's `work` with only a share of the steps that the line has left.
pub(super) fn sparingly(shell: &mut Shell, work: impl FnOnce(&mut Shell) -> Done) -> Done {
    let reserve = shell.steps_left.saturating_sub(SCRIPT_STEPS).max(shell.steps_left / 2);
    shell.steps_left -= reserve;
    let done = work(shell);
    shell.steps_left += reserve;
    done
}
