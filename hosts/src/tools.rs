//! From a host's tools to the calls that the rest of `harness` knows.

use std::path::PathBuf;

use base::effect::{Change, Replacement};
use base::event::{Action, Call, FileOp};
use base::text::among;
use base::{patch, tool};
use serde_json::Value;

use crate::Host;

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

/// The call by the first row of `host` with this name that can read the input, and the folder that it names to run in.
/// An unknown caller's goes by any host's rows, and else by the first that can read it and runs or writes something.
pub(crate) fn read(host: Host, name: &str, input: &Value) -> Option<(Call, Option<PathBuf>)> {
    let may_be_anyones = host == Host::Other && !name.starts_with(tool::MCP);
    let everyones = Host::CALLERS.iter().rev().filter(|_| may_be_anyones).flat_map(|it| it.spec().tools);
    let by_name = host.spec().tools.iter().chain(everyones.clone()).filter(|(names, _)| among(name, names));
    let by_shape =
        everyones.filter(|(_, tool)| matches!(tool, Tool::Shell(_) | Tool::Write(..) | Tool::Edit(..)));
    by_name.chain(by_shape).find_map(|(_, tool)| tool.read(input))
}

impl Tool {
    fn read(self, input: &Value) -> Option<(Call, Option<PathBuf>)> {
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
