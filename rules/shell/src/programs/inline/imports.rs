//! The project's own modules that code imports. Their source is put ahead of its own, so that a call finds them.

use std::path::Path;

use super::script;
use super::tokens::Code;
use super::tokens::Token::{self, Mark, Name, Text};
use crate::Shell;
use crate::table::Language;

/// The most modules that are read for one program. Those that they import in turn are not.
const MODULE_LIMIT: usize = 8;
/// What may follow a module's name in that of its file.
const ENDINGS: [&str; 8] = ["", ".py", "/__init__.py", ".js", ".ts", ".mjs", ".rb", "/index.js"];
/// The ways in which a module asks whether it is the program, which an imported one is not.
const IS_MAIN: [&str; 5] = [
    "__name__ == \"__main__\"",
    "__name__ == '__main__'",
    "require.main === module",
    "import.meta.main",
    "__FILE__ == $0",
];

/// The source of each module that `source`, which is in `file`, imports from its own folder or below the current one.
pub(super) fn sources(source: &str, grammar: Language, file: &Path, shell: &Shell) -> String {
    let folder = file.parent().unwrap_or(file).display();
    let read = |name: &String| {
        let stems = [format!("{folder}/{}", name.trim_end_matches(".js")), name.clone()];
        let stems = &stems[..if grammar == Language::Python { 2 } else { 1 }];
        let mut files = stems.iter().flat_map(|stem| ENDINGS.map(|ending| format!("{stem}{ending}")));
        let found = files.find_map(|file| script::read(shell, &file));
        found.filter(|(path, _)| path != file && !name.ends_with(".json"))
    };
    let modules = names(source, grammar).iter().filter_map(read).take(MODULE_LIMIT).collect::<Vec<_>>();
    modules.iter().map(|(path, text)| as_imported(path, text)).collect()
}

/// What is imported, as paths without an ending.
fn names(source: &str, grammar: Language) -> Vec<String> {
    let tokens = Code::new(source, grammar).tokens;
    let name = |at: usize| match (&tokens[at..], grammar) {
        ([Name("from" | "import"), rest @ ..], Language::Python)
            if !matches!(tokens[..at], [.., Name(_)]) =>
        {
            let dotted = rest.iter().take_while(|it| !matches!(it, Name("import" | "as")));
            let parts = dotted.take_while(|it| matches!(it, Name(_) | Mark('.')));
            Some(parts.filter_map(Token::name).collect::<Vec<_>>().join("/"))
        }
        ([Name("require_relative"), Text(path), ..], _) => Some(path.clone()),
        (
            [Name("from" | "import"), Text(path), ..]
            | [Name("require" | "import"), Mark('('), Text(path), ..],
            _,
        ) => path.starts_with('.').then(|| path.clone()),
        _ => None,
    };
    let mut names: Vec<_> =
        (0..tokens.len()).filter_map(name).filter(|name| !name.is_empty()).take(8 * MODULE_LIMIT).collect();
    names.dedup();
    names
}

/// A module's source, with what it would learn of itself spelled out.
fn as_imported(path: &Path, text: &str) -> String {
    let (file, folder) = (format!("{path:?}"), format!("{:?}", path.parent().unwrap_or(path)));
    let files = ["__file__", "__filename", "import.meta.url", "__FILE__"].map(|name| (name, file.as_str()));
    let folders = ["__dirname", "import.meta.dirname", "__dir__"].map(|name| (name, folder.as_str()));
    let known = IS_MAIN.map(|test| (test, "false")).into_iter().chain(files).chain(folders);
    known.fold(format!("{text}\n"), |text, (name, value)| text.replace(name, value))
}
