//! The one table of programs.
//!
//! A [row](Program) says how a program reads its arguments and what each [use](Use) of it does. [`resolve`] turns a
//! run into a [`Command`] by that row, once, and every check then asks which [`uses`] the command fits.

#[rustfmt::skip]
pub mod dangers;
pub mod form;
mod index;
mod launch;
mod request;
mod resolve;
mod row;
mod rows;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use base::effect::{Command, Run};
use base::text::among;

use self::form::Fit;
pub use self::launch::launched;
pub use self::request::{Part, Request};
pub use self::resolve::{read, resolve, run};
pub use self::row::*;
pub use self::rows::GIT;

/// What is assumed of a program that has no row.
static UNLISTED: Program = program("").spelling(Spelling::Unknown);

/// Names of programs that are more often plain words.
const PLAIN_WORDS: &str = "ace behave build busted console exec flow forge mail migrate open prove py tap task \
    time watch code command test type set file date read source wait stat tree";

pub const SHELLS: &str = "sh bash zsh dash ksh ash mksh fish";
/// The programs of the forges themselves.
pub const FORGES: &str = "gh glab";
/// Programs that only hold a line together. They neither fail nor print a result.
pub const GLUE: &str = "cd pushd popd echo printf true : set export unset sleep";

/// Programs that do one job, so that a project which chooses one has no use for the others.
pub const INSTALLERS: &[&str] = &["npm pnpm yarn bun", "pip uv poetry conda pipenv pdm"];
const RIVALS: &[&str] =
    &["npx pnpx bunx", "jest vitest mocha", "pytest unittest", "docker podman", "terraform tofu"];

/// The programs that do the same job as this one, itself among them.
pub fn rivals(name: &str) -> Option<&'static str> {
    INSTALLERS.iter().chain(RIVALS).copied().find(|rivals| among(name, rivals))
}

pub fn rows() -> impl Iterator<Item = &'static Program> {
    rows::SECTIONS.iter().copied().flatten()
}

/// The names that [`Program::generates`] gives, in any row.
pub fn generated() -> &'static str {
    static NAMES: LazyLock<String> = LazyLock::new(|| {
        rows().map(|row| row.generates).filter(|names| !names.is_empty()).collect::<Vec<_>>().join(" ")
    });
    &NAMES
}

/// The row of the program that a command resolved to.
pub fn of(command: &Command) -> &'static Program {
    at(command.row)
}

/// The row of the program with this name.
pub fn row(name: &str) -> &'static Program {
    at(position(name))
}

/// The row that `word` names, where it may as well be a word of a sentence or an argument.
pub fn named(word: &str) -> Option<&'static Program> {
    Some(row(word)).filter(|row| among(word, row.names) && !is_plain_word(word))
}

pub fn is_plain_word(name: &str) -> bool {
    among(name, PLAIN_WORDS)
}

/// Each use of its program that a command fits, in the row's order. A dry run fits them too.
pub fn uses(command: &Command) -> impl Iterator<Item = (&'static Use, Fit<'_>)> {
    let args = command.args();
    of(command).does.iter().filter_map(move |it| Some((it, it.fit(&args)?)))
}

/// What `wanted` finds in the deed of the first use that a command fits and in which it finds anything.
pub fn find<T>(command: &Command, wanted: impl Fn(Deed) -> Option<T>) -> Option<(T, Fit<'_>)> {
    of(command).does.iter().find_map(|it| Some((wanted(it.deed)?, it.fit(&command.args())?)))
}

/// Whether a command fits a use whose deed is `wanted`.
pub fn does(command: &Command, wanted: impl Fn(Deed) -> bool) -> bool {
    of(command).does.iter().any(|it| wanted(it.deed) && it.fit(&command.args()).is_some())
}

/// Whether a command sets another agent to work.
pub fn prompts(command: &Command) -> bool {
    uses(command).next().is_some_and(|(it, _)| matches!(it.deed, Deed::Prompts))
}

pub fn filter(run: &Run) -> Option<Filter> {
    of(&run.command).filter
}

/// Whether a run prints what it reads, more or less as it is.
pub fn shows_input(run: &Run) -> bool {
    filter(run).is_some_and(|filter| filter != Filter::Packed)
}

fn at(position: Option<usize>) -> &'static Program {
    position.and_then(|position| rows().nth(position)).unwrap_or(&UNLISTED)
}

/// A name may end in a version, as `python3.12` does, or be one of a family, as `mkfs.ext4` is of `mkfs*`.
fn position(name: &str) -> Option<usize> {
    let exact = |name: &str| index::candidates(name).find(|place| among(name, at(Some(*place)).names));
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    exact(name)
        .or_else(|| exact(Some(unversioned).filter(|it| *it != name)?))
        .or_else(|| exact(&format!("{}*", name.split_once(['.', '_', '-'])?.0)))
}
