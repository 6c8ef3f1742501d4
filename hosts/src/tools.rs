//! From a host's tools to the calls that the rest of `harness` knows.

use std::path::PathBuf;

use base::effect::{Change, Replacement};
use base::event::{Action, Call, FileOp};
use base::text::among;
use base::{patch, tool};
use serde_json::Value;

/// What a tool does, with the keys of its input. A key may be several, with spaces between.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Tool {
    /// The command is in `command`, and the folder that it runs in may be here.
    Shell(Key),
    /// The path, and the text.
    Write(Key, Key),
    /// The path, the old text, the new text, and whether every match is replaced.
    Edit(Key, Key, Key, Key),
    /// A patch in Codex's form, which may be the whole input.
    Patch(Key),
    Delete(Key),
    Read(Key),
    /// The path in which `pattern` is looked for.
    Grep(Key),
    Glob(Key),
    /// Text for another agent, or for later.
    Delegate(Key),
}

type Key = &'static str;

/// A call, and the folder that it names to run in.
pub(crate) type Read = (Call, Option<PathBuf>);

/// The first of the `rows` with this name that can read the input.
pub(crate) fn by_name<'a>(
    rows: impl IntoIterator<Item = &'a (&'a str, Tool)>,
    name: &str,
    input: &Value,
) -> Option<Read> {
    rows.into_iter().filter(|(names, _)| among(name, names)).find_map(|(_, tool)| tool.read(input))
}

/// The first of the `rows` that runs or writes something and can read the input, whatever its name.
pub(crate) fn by_shape<'a>(
    rows: impl IntoIterator<Item = &'a (&'a str, Tool)>,
    input: &Value,
) -> Option<Read> {
    let is_told_by_input = |tool: &&Tool| matches!(tool, Tool::Shell(_) | Tool::Write(..) | Tool::Edit(..));
    rows.into_iter().map(|(_, tool)| tool).filter(is_told_by_input).find_map(|tool| tool.read(input))
}

impl Tool {
    fn read(self, input: &Value) -> Option<Read> {
        let text = |keys: Key| keys.split(' ').find_map(|key| input[key].as_str()).map(str::to_owned);
        let path = |keys| text(keys).filter(|path| !path.is_empty()).map(PathBuf::from);
        let write = |keys, change| Some(Action::Files(vec![FileOp::Write { path: path(keys)?, change }]));
        let search = |keys| Some(Action::Search { pattern: text("pattern query")?, path: path(keys) });
        let (name, action) = match self {
            Self::Shell(_) => (tool::SHELL, Action::Shell(text("command")?)),
            Self::Write(file, content) => (tool::WRITE, write(file, Change::Rewrite(Some(text(content)?)))?),
            Self::Edit(file, old, new, all) => {
                let edit = Replacement { old: text(old)?, new: text(new)?, everywhere: input[all] == true };
                (tool::EDIT, write(file, Change::Edit(vec![edit]))?)
            }
            Self::Patch(keys) => {
                (tool::EDIT, Action::Files(patch::parse(&input.as_str().map(str::to_owned).or(text(keys))?)))
            }
            Self::Delete(file) => (tool::EDIT, Action::Files(vec![FileOp::Delete { path: path(file)? }])),
            Self::Read(file) => (tool::READ, Action::Read(path(file)?)),
            Self::Grep(folder) => (tool::GREP, search(folder)?),
            Self::Glob(folder) => (tool::GLOB, search(folder)?),
            Self::Delegate(keys) => (tool::AGENT, Action::Delegate(text(keys)?)),
        };
        let folder = if let Self::Shell(keys) = self { path(keys) } else { None };
        Some((Call { id: String::new(), parent: None, tool: name.to_owned(), action }, folder))
    }
}
