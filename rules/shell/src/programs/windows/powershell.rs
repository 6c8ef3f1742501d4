//! PowerShell's syntax: quotes, variables, pipelines and blocks. A block may or may not run.

use std::str::Chars;

use super::{QuotedWord, cmdlets, spaced};
use crate::DEPTH_LIMIT;
use crate::syntax::is_in_name;

/// A condition of `sh` whose outcome is unknown.
const MAYBE: &str = "((maybe))";
/// What stands before a value whose `Kill` method is called.
const KILL: &str = "\0kill ";

/// One command, or one expression.
#[derive(Debug, Default)]
pub(super) struct Stage {
    pub words: Vec<QuotedWord>,
    /// What is between each pair of braces.
    pub blocks: Vec<Vec<Stage>>,
    /// It starts with a value, and not with the name of a command.
    is_value: bool,
    /// What joins it to the next.
    separator: &'static str,
}

pub(super) fn translate(source: &str) -> String {
    script(&Parser { chars: source.chars(), depth: 0 }.stages())
}

struct Parser<'a> {
    chars: Chars<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.chars.as_str()
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest().strip_prefix(start).map(|rest| self.chars = rest.chars()).is_some()
    }

    /// Takes all up to `end`, and that too.
    fn until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest().split_once(end).unwrap_or((self.rest(), ""));
        self.chars = rest.chars();
        taken
    }

    fn name(&mut self) -> &'a str {
        let start = self.rest();
        self.chars = start.trim_start_matches(is_in_name).chars();
        &start[..start.len() - self.rest().len()]
    }

    /// Reads up to the bracket that closes the current one.
    fn stages(&mut self) -> Vec<Stage> {
        let (mut stages, mut stage) = (Vec::<Stage>::new(), Stage::default());
        self.depth += 1;
        while self.depth < DEPTH_LIMIT && !self.rest().is_empty() && !self.eat(")") && !self.eat("}") {
            let separators = [("&&", " && "), ("||", " || "), ("|", " | "), (";", "\n"), ("\n", "\n")];
            if let Some((_, separator)) = separators.into_iter().find(|(mark, _)| self.eat(mark)) {
                stages.push(Stage { separator, ..std::mem::take(&mut stage) });
            } else if self.eat("<#") {
                self.until("#>");
            } else if self.rest().starts_with('#') {
                self.chars = self.rest().find('\n').map_or("", |at| &self.rest()[at..]).chars();
            } else if self.eat("{") || self.eat("@{") {
                stage.blocks.push(self.stages());
            } else if !["`\n", "`\r\n", " ", "\t", "\r", ",", "2>&1"].iter().any(|blank| self.eat(blank)) {
                stage.is_value |=
                    stage.words.is_empty() && self.rest().starts_with(['$', '"', '\'', '(', '@']);
                stage.words.push(self.word());
            }
        }
        self.depth -= 1;
        stages.push(stage);
        stages.retain(|it| !it.words.is_empty() || !it.blocks.is_empty());
        stages
    }

    fn word(&mut self) -> QuotedWord {
        if let Some(operator) = ["2>", "*>", ">>", ">", "=", "&"].into_iter().find(|it| self.eat(it)) {
            return QuotedWord(if operator.len() == 2 && operator != ">>" { "2>" } else { operator }.into());
        }
        let (mut word, start) = (QuotedWord::default(), self.rest());
        let is_end = |c: char| " \t\r\n;|,)}{>&".contains(c) || (c == '=' && start.starts_with('$'));
        // `if(` is two words, and a method's arguments are words of their own.
        let opens = |rest: &str| rest.starts_with('(') && rest.len() < start.len();
        while self.rest().starts_with(|c| !is_end(c)) && !opens(self.rest()) {
            if self.eat("@'") || self.eat("@\"") {
                let end = if start.starts_with("@'") { "\n'@" } else { "\n\"@" };
                self.until(end).chars().for_each(|c| word.push(c));
            } else if self.eat("'") {
                self.until("'").chars().for_each(|c| word.push(c));
            } else if self.eat("\"") {
                while !self.rest().is_empty() && !self.eat("\"") {
                    self.part(&mut word);
                }
                // A backslash escapes nothing, so `"rd \"a\""` is `rd \` and then another word.
                if start.starts_with('"') && !self.rest().starts_with('"') {
                    break;
                }
            } else if self.eat("(") || self.eat("@(") {
                self.substitution(&mut word);
            } else if self.rest().starts_with('$') {
                self.part(&mut word);
                self.property(&mut word);
            } else {
                self.part(&mut word);
            }
        }
        word
    }

    /// One character or one variable.
    fn part(&mut self, word: &mut QuotedWord) {
        match self.chars.next() {
            Some('`') => {
                self.chars.next().into_iter().for_each(|c| word.push(if c == 'n' { '\n' } else { c }))
            }
            Some('$') if self.eat("(") => self.substitution(word),
            Some('$') if self.eat("{") => {
                word.push_variable(self.until("}").rsplit(':').next().unwrap_or_default())
            }
            Some('$') => {
                let name = self.name();
                let is_scoped = name.eq_ignore_ascii_case("env") && self.eat(":");
                word.push_variable(if is_scoped { self.name() } else { name });
            }
            other => other.into_iter().for_each(|c| word.push(c)),
        }
    }

    fn substitution(&mut self, word: &mut QuotedWord) {
        word.0.extend(["$( ", &script(&self.stages()), ")"]);
        self.property(word);
    }

    /// A file stands for its path, and a list of processes for their ids. Any other property is unknown, and keeps
    /// its name for a filter to go by.
    fn property(&mut self, word: &mut QuotedWord) {
        if self.eat(".") {
            let name = self.name().to_lowercase();
            match name.as_str() {
                "fullname" | "path" => {}
                "id" | "processid" | "owningprocess" if word.0.starts_with("$(") => {}
                "kill" => word.0.insert_str(0, KILL),
                _ => word.0 = format!("\0{name}"),
            }
        }
    }
}

pub(super) fn script(stages: &[Stage]) -> String {
    let mut script = String::new();
    for (at, stage) in stages.iter().enumerate() {
        let is_piped = at > 0 && stages[at - 1].separator == " | ";
        // A filter by name is one more test of the search before it.
        match cmdlets::filter(stage).filter(|_| is_piped && cmdlets::lists(&stages[at - 1])) {
            Some(test) => script.replace_range(script.len() - " | ".len().., &test),
            None => {
                let grep = is_piped.then(|| cmdlets::process_filter(&stages[at - 1], stage)).flatten();
                script += &grep.unwrap_or_else(|| statement(stage, is_piped));
            }
        }
        script += if at + 1 == stages.len() { "\n" } else { stage.separator };
    }
    if script.is_empty() { ":\n".into() } else { script }
}

fn statement(stage: &Stage, is_piped: bool) -> String {
    let end =
        stage.words.iter().position(|it| [">", ">>", "2>"].contains(&&*it.0)).unwrap_or(stage.words.len());
    let (words, redirects) = stage.words.split_at(end);
    let redirects = redirects.chunks_exact(2).filter(|it| it[0].0.ends_with('>') && it[0].0.len() < 3);
    let redirects: String = redirects.map(|it| format!(" {} {}", it[0].0, it[1].path())).collect();
    let blocks = || stage.blocks.iter().map(|block| script(block)).collect::<String>() + ":\n";
    let keyword = words.first().map(QuotedWord::program).unwrap_or_default();
    let variable = |word: &QuotedWord| Some(word.0.strip_prefix("${")?.strip_suffix('}')?.to_owned());
    let command = match (keyword.as_str(), words) {
        (_, [name, equals, value @ ..]) if equals.0 == "=" => {
            let value = match value {
                [word] if !cmdlets::is_known(word) => word.path(),
                [name, args @ ..]
                    if cmdlets::is_known(name)
                        || !name.0.contains(['/', '$']) && args.iter().any(|it| it.0.starts_with('-')) =>
                {
                    format!("\"$({})\"", cmdlets::command(name, args, false))
                }
                _ => format!("\"$(printf '%s\\n' {})\"", spaced(value, QuotedWord::path)),
            };
            // `$home` is read-only: setting it fails, and the line goes on with the user's own.
            let name = variable(name).filter(|name| name != "HOME");
            name.map_or(":".into(), |name| format!("export {name}={value}"))
        }
        ("function", [_, name, ..]) => format!("{}() {{\n{}}}", name.program(), blocks()),
        ("foreach", [_, header]) if !is_piped => match each(header) {
            Some((name, items)) => format!("for {name} in $({items}); do\n{}done", blocks()),
            None => format!("if {MAYBE}; then\n{}fi", blocks()),
        },
        ("foreach" | "foreach-object" | "%", _) => format!("while read ITEM; do\n{}done", blocks()),
        ("where" | "where-object" | "?" | "sort" | "sort-object" | "select" | "select-object", _)
            if is_piped =>
        {
            "cat".into()
        }
        (_, [value, ..]) if let Some(ids) = value.0.strip_prefix(KILL) => format!("kill \"{ids}\""),
        // The braces are a table of values, such as a request's headers.
        (_, [name, args @ ..]) if cmdlets::is_known(name) && !stage.is_value => {
            cmdlets::command(name, args, is_piped)
        }
        _ if !stage.blocks.is_empty() => {
            let branches =
                stage.blocks.iter().map(|block| format!("if {MAYBE}; then\n{}fi\n", script(block)));
            format!("{{\n{}}}", branches.collect::<String>())
        }
        ("&" | ".", [_, name, args @ ..]) => cmdlets::command(name, args, is_piped),
        _ if stage.is_value => format!("printf '%s\\n' {}", spaced(words, QuotedWord::text)),
        (_, [name, args @ ..]) => cmdlets::command(name, args, is_piped),
        (_, []) => ":".into(),
    };
    command + &redirects
}

/// The variable of a `foreach`, and a command that prints its values. The header was read as a list of values.
fn each(header: &QuotedWord) -> Option<(&str, String)> {
    let (name, items) =
        header.0.strip_prefix("$( printf '%s\\n' \"${")?.strip_suffix(')')?.split_once("}\" \"in\" ")?;
    let words: Vec<_> =
        items.trim_end().split("\" \"").map(|it| QuotedWord(it.trim_matches('"').to_owned())).collect();
    Some(match &words[..] {
        [command, args @ ..] if cmdlets::is_known(command) => (name, cmdlets::command(command, args, false)),
        _ => (name, format!("printf '%s\\n' {items}")),
    })
}
