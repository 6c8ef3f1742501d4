//! Saving a script that keeps being rewritten, with arguments for the strings that differed each time.

use std::path::Path;

use base::effect::is_known;
use base::text::{among, digest, one_line, quote};
use base::{Home, Project, files, paths};
use ledger::inbox::Draft;
use memory::frontmatter;
use rulebook::RULES;
use serde_json::json;

use super::change::{add_file, only_project};
use super::remedy::typed;
use super::scripts::Script;
use crate::harvest::Pattern;

const SCRIPTS: &str = "policies/scripts";
/// A receipt holds a shorter command whole.
const LONGEST: usize = 6_000;
const MOST_ARGUMENTS: usize = 3;

struct ScriptLanguage {
    /// The first is the usual one.
    interpreters: &'static str,
    endings: &'static str,
    /// What a script starts with in order to read its arguments, and the nth of them.
    arguments: Option<(&'static str, &'static str)>,
}

const LANGUAGES: &[ScriptLanguage] = &[
    ScriptLanguage {
        interpreters: "python3 python",
        endings: "py",
        arguments: Some(("import sys\n", "sys.argv[#]")),
    },
    ScriptLanguage {
        interpreters: "node",
        endings: "js mjs cjs",
        arguments: Some(("", "process.argv[1 + #]")),
    },
    ScriptLanguage { interpreters: "bun tsx deno", endings: "ts", arguments: None },
    ScriptLanguage { interpreters: "ruby", endings: "rb", arguments: Some(("", "ARGV[# - 1]")) },
    ScriptLanguage { interpreters: "perl", endings: "pl", arguments: None },
    ScriptLanguage { interpreters: "bash sh zsh", endings: "sh bash", arguments: None },
];

pub(super) struct SavedScript {
    /// The file's.
    pub name: String,
    text: String,
    runner: String,
    /// What the latest writing had for each argument.
    arguments: Vec<String>,
    /// It is given on standard input, so that it finds the project's modules as it did inline.
    is_piped: bool,
    project: Option<Project>,
}

impl SavedScript {
    /// The latest of `writings` that is known whole. They come newest first.
    pub fn of(writings: &[&Script], subject: &str) -> Option<Self> {
        let (latest, text) = writings.iter().find_map(|script| Some((script, whole(script)?)))?;
        let program = latest.runner.last().map(|program| paths::name(Path::new(program)));
        let program = program.map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
        let ending = latest.file.as_ref().and_then(|file| file.extension()?.to_str());
        let is_its = |it: &&ScriptLanguage| {
            program.is_some_and(|name| among(name, it.interpreters))
                || ending.is_some_and(|end| among(end, it.endings))
        };
        let language = LANGUAGES.iter().find(is_its)?;
        let first = |words: &'static str| words.split(' ').next().unwrap_or_default();
        let stem = latest.file.as_ref().and_then(|file| file.file_stem()?.to_str()).unwrap_or("script");
        let others: Vec<_> = writings.iter().map(|script| script.text.as_str()).collect();
        let is_piped = program.is_some_and(|name| among(name, "python node")) && !text.contains("stdin");
        let (text, arguments) = with_arguments(&text, &others, language);
        let ending = ending.unwrap_or(first(language.endings));
        Some(Self {
            name: format!("{}-{}.{ending}", rulebook::slug(stem), &digest(subject)[..4]),
            runner: program.map_or(first(language.interpreters).to_owned(), |_| typed(&latest.runner)),
            project: only_project(writings.iter().map(|script| script.cwd.as_path())),
            text,
            arguments,
            is_piped,
        })
    }

    /// The rule is always on, since one that was routed to the interpreter would come after the writing.
    pub fn propose(&self, home: &Home, draft: &mut Draft) {
        let path = format!("{SCRIPTS}/{}", self.name);
        let (file, arguments) = (quote(&home.root().join(&path).to_string_lossy()), typed(&self.arguments));
        let call = if self.is_piped {
            ["-", &arguments, "<", &file].join(" ")
        } else {
            format!("{file} {arguments}")
        };
        let gist: Vec<_> =
            self.text.lines().filter(|line| !line.starts_with("import ") || line.contains(';')).collect();
        draft.project = self.project.as_ref().map(Project::id);
        let call = one_line(&format!("{} {call}", self.runner), 400);
        let description = format!("Run this saved script rather than write it again: `{call}`");
        let fields = [("description", json!(description)), ("project", json!(draft.project))];
        let rule = frontmatter::compose(&fields, &format!("It reads: {}", one_line(&gist.join(" "), 200)));
        add_file(home, draft, &path, &self.text);
        add_file(home, draft, &format!("{RULES}/{}.md", rulebook::slug(&self.name)), &rule);
    }
}

fn whole(script: &Script) -> Option<String> {
    let on_disk = || files::read_text(script.file.as_ref()?).ok()?;
    let text = Some(script.text.clone()).filter(|text| !text.is_empty()).or_else(on_disk)?;
    (is_known(&text) && text.len() < LONGEST).then(|| format!("{}\n", text.trim_matches('\n')))
}

/// `text` with an argument for each string that differs in a writing which is otherwise the same, and their values.
fn with_arguments(text: &str, others: &[&str], language: &ScriptLanguage) -> (String, Vec<String>) {
    static STRING: Pattern = Pattern::new(r#"\w*("(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*')"#);
    let strings = |text| STRING.find_iter(text).map(|found| found.as_str()).collect::<Vec<_>>();
    let frame = |text: &str| STRING.replace_all(text.trim(), "''").into_owned();
    let twins: Vec<_> =
        others.iter().filter(|other| frame(other) == frame(text)).map(|other| strings(other)).collect();
    let varies = |at: usize, ours: &str| twins.iter().any(|twin| twin.get(at) != Some(&ours));
    let is_plain = |string: &str| string.starts_with(['"', '\'']) && !string.contains('\\');
    let Some((opening, argument)) = language.arguments else { return (text.to_owned(), Vec::new()) };
    let (mut values, mut at) = (Vec::new(), 0);
    let body = STRING.replace_all(text, |found: &regex::Captures| {
        at += 1;
        if !varies(at - 1, &found[0]) || !is_plain(&found[0]) {
            return found[0].to_owned();
        }
        values.push(found[0][1..found[0].len() - 1].to_owned());
        argument.replace('#', &values.len().to_string())
    });
    match values.len() {
        1..=MOST_ARGUMENTS => (format!("{opening}{body}"), values),
        _ => (text.to_owned(), Vec::new()),
    }
}
