//! The shell's own commands.

use std::path::Path;

use base::effect::{Run, UNKNOWN, is_known, runs};
use base::paths;
use base::text::among;

use super::ProgramCall;
use crate::args::Args;
use crate::scope::{Leave, Machine, Variable};
use crate::view::Node;
use crate::{Done, Shell, Status};

pub(super) fn cd(shell: &mut Shell, call: &ProgramCall) -> Done {
    let from = shell.scope.cwd.clone();
    let to = match (call.program, Args::parse(call.args, "").operands.first()) {
        ("popd", _) => shell.scope.stack.pop().unwrap_or(from.clone()),
        (_, Some(&"-")) => shell.scope.previous.clone(),
        (_, Some(&"")) => from.clone(),
        (_, Some(folder)) => shell.folder(folder),
        (_, None) => shell.folder(&shell.tilde("~".to_owned())),
    };
    if call.program == "pushd" {
        shell.scope.stack.push(from.clone());
    }
    let visible = to.as_deref().filter(|_| shell.scope.site == Machine::Here && !shell.view.is_blind());
    let exists = visible.map(|folder| shell.tree.is_folder(folder));
    if exists == Some(false) && !visible.is_some_and(|folder| was_named(shell, folder)) {
        shell.scope.stranded = shell.scope.stranded.take().or(from.clone());
    }
    (shell.scope.previous, shell.scope.cwd) = (from, to);
    if exists == Some(true) { Done::ok() } else { Done::quiet() }
}

/// Whether an earlier program, such as `cargo new`, was given this folder's name and so may have made it.
fn was_named(shell: &Shell, folder: &Path) -> bool {
    let name = paths::name(folder);
    let names_it =
        |run: &Run| !run.is("cd pushd ls echo rm") && run.args.iter().any(|arg| arg.contains(name));
    shell.opaque && runs(&shell.effects).rev().take(100).any(names_it)
}

impl Shell<'_> {
    /// Where a `cd` to `word` leads, in the terms of the place that the shell runs in.
    pub(crate) fn folder(&self, word: &str) -> Option<std::path::PathBuf> {
        if self.scope.site == Machine::Here {
            return self.path(word, true);
        }
        is_known(word).then(|| paths::normalize(&self.scope.cwd.clone().unwrap_or_default().join(word)))
    }
}

pub(super) fn test(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args: Vec<_> = call.args.iter().map(String::as_str).collect();
    Done::silent(Status::of(holds(shell, args.strip_suffix(&["]"]).unwrap_or(&args))))
}

fn holds(shell: &Shell, args: &[&str]) -> Option<bool> {
    // A word with anything known in it is not empty.
    let is_empty =
        |word: &str| (word.is_empty() || word.contains(|c| c != UNKNOWN)).then_some(word.is_empty());
    // Several lines may be all the candidates of a filter such as `head`.
    let is_exact = |word: &str| is_known(word) && !word.contains('\n');
    match *args {
        ["!", ref rest @ ..] if rest.len() <= 3 => holds(shell, rest).map(|holds| !holds),
        ["-z", word] => is_empty(word),
        ["-n", word] | [word] => is_empty(word).map(|empty| !empty),
        [left, operator @ ("=" | "==" | "!=" | "-eq" | "-ne"), right]
            if is_exact(left) && is_exact(right) =>
        {
            Some((left == right) == among(operator, "= == -eq"))
        }
        [operator @ ("-e" | "-f" | "-d" | "-s" | "-r" | "-L" | "-h"), word] => {
            match (operator, shell.tree.node(&shell.path(word, !among(operator, "-L -h"))?)) {
                (_, None) => (!shell.opaque).then_some(false),
                ("-f", Some(node)) => Some(matches!(node, Node::File(_))),
                ("-d", Some(node)) => Some(node == Node::Folder),
                ("-s", Some(Node::File(size))) => Some(size > 0),
                ("-L" | "-h", Some(node)) => Some(matches!(node, Node::Link(_))),
                _ => Some(true),
            }
        }
        _ => None,
    }
}

pub(super) fn constant(_: &mut Shell, call: &ProgramCall) -> Done {
    Done::silent(Status::of(Some(call.program != "false")))
}

pub(super) fn leave(shell: &mut Shell, call: &ProgramCall) -> Done {
    shell.scope.leaving = Some(match call.program {
        "continue" => Leave::Iteration,
        "break" => Leave::Loop,
        "return" => Leave::Function,
        _ => Leave::Shell,
    });
    Done::quiet()
}

pub(super) fn set(shell: &mut Shell, call: &ProgramCall) -> Done {
    let (mut on, mut words) = (true, call.args.iter());
    let options = &mut shell.scope.options;
    while let Some(word) = words.next() {
        match word.replace('_', "").to_lowercase().as_str() {
            "--" => shell.scope.positional = words.by_ref().cloned().collect(),
            "errexit" => options.errexit = on,
            "nounset" => options.nounset = on,
            "pipefail" => options.pipefail = on,
            "dotglob" | "globdots" => options.dotglob = on,
            "nullglob" => options.nullglob = on,
            "-u" if call.program == "shopt" => on = false,
            _ if word.starts_with(['-', '+']) => {
                on = word.starts_with('-');
                options.errexit = if word.contains('e') { on } else { options.errexit };
                options.nounset = if word.contains('u') { on } else { options.nounset };
            }
            _ => {}
        }
    }
    Done::ok()
}

pub(super) fn read(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args =
        Args::parse(call.args, if call.program == "read" { "-d -n -N -p -t -u -i" } else { "-d -n -u -s" });
    let input = call.input();
    match (call.program, &args.operands[..]) {
        ("mapfile" | "readarray", [name]) => {
            shell.scope.set(name, input.lines().map(str::to_owned).collect())
        }
        ("read", [name]) if !args.has("-a") => {
            shell.scope.set(name, vec![input.lines().next().unwrap_or_default().into()])
        }
        (_, names) => names.iter().for_each(|name| shell.scope.set(name, vec![UNKNOWN.into()])),
    }
    Done::quiet()
}

pub(super) fn unset(shell: &mut Shell, call: &ProgramCall) -> Done {
    for name in Args::parse(call.args, "").operands {
        shell.scope.variables.insert(name.to_owned(), Variable { values: None, exported: true });
    }
    Done::ok()
}

/// `export $(…)` and `let`, which set variables that cannot be told in advance.
pub(super) fn assign_unknown(shell: &mut Shell, call: &ProgramCall) -> Done {
    for arg in call.args {
        match arg.split_once('=').filter(|_| call.program == "export") {
            Some((name, value)) => shell.scope.export(name, value.to_owned()),
            None => shell.scope.murky = true,
        }
    }
    Done::quiet()
}

pub(super) fn shift(shell: &mut Shell, call: &ProgramCall) -> Done {
    let count = call.args.first().and_then(|count| count.parse().ok()).unwrap_or(1);
    shell.scope.positional.drain(..usize::min(count, shell.scope.positional.len()));
    Done::quiet()
}

pub(super) fn trap(shell: &mut Shell, call: &ProgramCall) -> Done {
    match Args::leading(call.args, "").1 {
        [action, ..] if action == "-" => shell.scope.traps.clear(),
        [action, _, ..] => shell.scope.traps.push(action.clone()),
        _ => {}
    }
    Done::ok()
}
