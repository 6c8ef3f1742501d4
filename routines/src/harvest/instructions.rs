//! What the person has written for the hosts already, in `CLAUDE.md`, `AGENTS.md` and the files that those import.

use std::collections::HashSet;

use base::{Home, OrLog, Project, files, paths, text};
use hosts::Host;
use language::Class::*;
use language::{Shape, Source, Words};

/// Far above what a host would load.
const SIZE_LIMIT: usize = 1 << 20;
/// How far on the line of the next statement is looked for.
const LOOKED_AHEAD: usize = 200;

/// A paragraph, or an item of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// From the project's root, or else from `~`.
    pub file: String,
    pub number: usize,
    /// On one line, with no marks but those around code.
    pub text: String,
    pub is_for_every_project: bool,
}

/// The lines that either host gives a session in `project`, the user's own first.
pub fn lines(home: &Home, project: &Project) -> Vec<Line> {
    let (user, root) = (home.user(), &project.root);
    let users: HashSet<_> = Host::all().flat_map(|host| host.loaded_instructions(user, user)).collect();
    let mut files: Vec<_> = Host::all().flat_map(|host| host.loaded_instructions(user, root)).collect();
    files.sort_by_key(|file| !users.contains(file));
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().ok()));
    let mut lines = Vec::new();
    for file in &files {
        let is_for_every_project = users.contains(file);
        let inside = file.strip_prefix(root).ok().filter(|_| !is_for_every_project);
        let shown =
            inside.map_or_else(|| paths::abbreviate(file, user), |inside| inside.display().to_string());
        let markdown = files::read_text(file).or_log().flatten().unwrap_or_default();
        let line = |(number, text)| Line { file: shown.clone(), number, text, is_for_every_project };
        lines.extend(statements(&markdown[..markdown.floor_char_boundary(SIZE_LIMIT)]).into_iter().map(line));
    }
    lines
}

/// Each statement with the number of its line. Code blocks, tables and comments state nothing.
fn statements(markdown: &str) -> Vec<(usize, String)> {
    let letters = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphabetic()));
    let (passages, mut found) = (language::passages(markdown), Vec::new());
    let (lines, mut at) = (Vec::from_iter(markdown.lines().map(letters)), 0);
    for passage in &passages {
        let own = letters(&passage.text);
        let opens_it = |line: &String| !line.is_empty() && (own.starts_with(line) || line.starts_with(&own));
        let ahead = || lines[at..].iter().take(LOOKED_AHEAD);
        let whole = ahead().position(|line| !own.is_empty() && *line == own);
        at += whole.or_else(|| ahead().position(opens_it)).unwrap_or_default();
        if passage.source == Source::Code || matches!(passage.shape, Shape::Head(_) | Shape::Row(_)) {
            continue;
        }
        let is_symbol = |c: char| !c.is_ascii() && !c.is_alphanumeric();
        let text = text::one_line(passage.text.trim_start_matches(is_symbol), 2_000);
        let lead =
            passage.under.filter(|_| matches!(passage.shape, Shape::Item(_))).map(|at| &passages[at].text);
        let is_forbidden = lead.is_some_and(|lead| forbids_a_list(lead));
        found.push((at + 1, if is_forbidden { forbidden(&text) } else { text }));
    }
    found
}

/// Whether it is a heading such as "Never:" or "Forbidden commands", and not "Dos and don'ts".
fn forbids_a_list(lead: &str) -> bool {
    language::read(lead).last().is_some_and(|sentence| {
        let words = &sentence.words;
        let forbids = words.any("not never don'ts forbidden prohibited banned");
        forbids
            && words.len() <= 7
            && !words.has(And | Code | Habit | Condition)
            && !words.any("vs , without")
    })
}

/// An item of such a list, as a sentence that can stand alone.
fn forbidden(item: &str) -> String {
    let sentences = language::read(item);
    let words = sentences.first().map_or(&[][..], |sentence| &sentence.words);
    if words.iter().take(2).any(|word| word.is(Negation | Habit) || word.text == "instead") {
        return item.to_owned();
    }
    let (verb, first) = (if words.at(0).is(Code) { "use " } else { "" }, item.ceil_char_boundary(1));
    format!("Never {verb}{}{}", item[..first].to_lowercase(), &item[first..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_stand_alone_and_know_their_lines() {
        let markdown = "# Tools\r\n\r\nIn this repository and in all of its packages, **never** ever use\r\n`npm`.\r\n\r\n```\r\nNever run `ls`\r\n```\r\n<!-- Never run `cat` -->\r\n\r\n\
            ## Never\r\n\r\n- ❌ Edit `dist/`\r\n- `yarn`\r\n- Don't force push\r\n\r\n## Dos and don'ts\r\n\r\n1. Run `make`\r\n";
        let found = statements(markdown);
        assert_eq!(
            Vec::from_iter(found.iter().map(|(number, text)| (*number, text.as_str()))),
            [
                (1, "Tools"),
                (3, "In this repository and in all of its packages, never ever use `npm`."),
                (11, "Never"),
                (13, "Never edit `dist/`"),
                (14, "Never use `yarn`"),
                (15, "Don't force push"),
                (17, "Dos and don'ts"),
                (19, "Run `make`")
            ]
        );
    }
}
