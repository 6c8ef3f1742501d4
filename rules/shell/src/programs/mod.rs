//! The programs whose work takes code to act out. What a row can say of one is in the [table](crate::table).

mod builtins;
mod declared;
mod diffs;
mod files;
mod find;
mod git;
mod inline;
mod make;
mod packages;
mod recipes;
mod scripts;
mod text;
mod windows;
mod wrappers;
mod writers;

use base::effect::{Command, UNKNOWN};
use base::text::{among, look_up, quote};

pub(super) use self::git::Repository;
pub use self::wrappers::destination;
use super::{Done, Io, Shell};
use crate::table::{self, Deed, Program};

/// One program about to start.
#[derive(Debug, Clone, Copy)]
pub(super) struct ProgramCall<'a> {
    pub program: &'a str,
    pub written: &'a str,
    pub args: &'a [String],
    /// The row of `program`, even where that is an interpreter that `command` has looked past.
    pub row: &'static Program,
    pub command: &'a Command,
    pub io: &'a Io,
}

type Model = fn(&mut Shell, &ProgramCall) -> Done;

/// Programs that are runs of their own, by name.
const PROGRAMS: &[(&str, Model)] = &[
    ("git", git::git),
    ("cd pushd popd", builtins::cd),
    ("echo", text::echo),
    ("printf", text::printf),
    ("cat", text::cat),
    ("ls", text::ls),
    ("sort uniq tac", text::select),
    ("pwd dirname basename realpath readlink", text::path_of),
    ("mktemp", text::mktemp),
    ("tee", text::tee),
    ("sed gsed", text::sed),
    ("make gmake", make::make),
    ("just", recipes::just),
    ("task", declared::task),
    ("gradle gradlew", declared::gradle),
    ("composer", declared::composer),
    ("deno", declared::deno),
    ("turbo lerna", packages::run_in_each),
    ("npm-run-all run-s run-p", packages::run_all),
    ("osascript", scripts::osascript),
    ("robocopy robocopy.exe", windows::robocopy),
    ("ditto", files::ditto),
    ("rm grm unlink shred srm rimraf del-cli", files::rm),
    ("trash trash-put harness gio", files::trash),
    ("rmdir", files::rmdir),
    ("mkdir", files::mkdir),
    ("cp gcp install scp", files::cp),
    ("mv gmv", files::mv),
    ("ln", files::ln),
    ("rsync", files::rsync),
    ("dd", files::dd),
    ("truncate", files::truncate),
    ("tar gtar", files::tar),
    ("apply_patch applypatch", files::apply_patch),
    ("patch gpatch", diffs::patch),
    ("find gfind", find::find),
    ("fd fdfind", find::fd),
    ("test [", builtins::test),
    ("true : false", builtins::constant),
    ("exit return break continue", builtins::leave),
    ("set shopt setopt", builtins::set),
    ("read mapfile readarray getopts", builtins::read),
    ("unset", builtins::unset),
    ("export let", builtins::assign_unknown),
    ("shift", builtins::shift),
    ("trap", builtins::trap),
    ("source .", scripts::source),
];

/// Programs that only start others. They announce themselves if they turn out not to.
const LAUNCHERS: &[(&str, Model)] = &[
    (crate::table::SHELLS, scripts::shell),
    ("su", scripts::shell),
    ("pwsh pwsh.exe powershell powershell.exe", windows::powershell),
    ("cmd cmd.exe", windows::cmd),
    ("eval", scripts::eval),
    ("xargs gxargs parallel", wrappers::xargs),
];

pub(super) fn dispatch(shell: &mut Shell, call: &ProgramCall) -> Done {
    if let Some(done) = declared::run(shell, call).or_else(|| wrappers::unwrap(shell, call)) {
        return done;
    }
    if let Some(launch) = look_up(LAUNCHERS, call.program) {
        return launch(shell, call);
    }
    shell.announce(call);
    let asks_for_help =
        call.args.first().is_some_and(|arg| among(arg, "--help --version")) && call.program != "echo";
    match look_up(PROGRAMS, call.program).or(model_of_kind(call.row)) {
        _ if asks_for_help => Done::unknown(),
        Some(model) => model(shell, call),
        None => {
            writers::apply(shell, call);
            inline::console(shell, call);
            scripts::executable(shell, call);
            windows::script(shell, call);
            shell.opaque = true;
            Done::unknown()
        }
    }
}

/// Whether anything is made of this program's arguments.
pub(super) fn is_modelled(shell: &Shell, program: &str) -> bool {
    let row = table::row(program);
    look_up(PROGRAMS, program).or(look_up(LAUNCHERS, program)).or(model_of_kind(row)).is_some()
        || row.does.iter().any(|it| matches!(it.deed, Deed::Runs(..) | Deed::Writes(..)))
        || wrappers::configured(&shell.config.wrappers, program).next().is_some()
}

fn model_of_kind(row: &Program) -> Option<Model> {
    match (row.tasks, row.interpreter) {
        _ if let Some(filter) = row.filter => text::model(filter),
        (Some(tasks), _) if tasks.in_package => Some(packages::run),
        (_, Some(interpreter)) if !interpreter.code.is_empty() => Some(inline::interpreter),
        _ => None,
    }
}

impl ProgramCall<'_> {
    /// The command as one line, for a message.
    pub(super) fn line(&self) -> String {
        let words = std::iter::once(self.program).chain(self.args.iter().map(String::as_str).take(20));
        words.map(|word| quote(&word.replace(UNKNOWN, "…"))).collect::<Vec<_>>().join(" ")
    }

    /// Its standard input, or [`UNKNOWN`].
    fn input(&self) -> &str {
        self.io.stdin.as_deref().unwrap_or("\0")
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
