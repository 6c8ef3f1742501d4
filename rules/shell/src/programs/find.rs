//! `find`, by walking the tree as it would. A test that cannot be decided, such as `-mtime`, may hold.

use std::iter::Peekable;
use std::path::Path;
use std::slice::Iter;

use base::effect::{Sink, UNKNOWN};
use base::text::{Among, among};
use regex_lite::Regex;

use super::{ProgramCall, owned};
use crate::args::Args;
use crate::pattern::Matcher;
use crate::scope::Machine;
use crate::tree::WALK_LIMIT;
use crate::view::Node;
use crate::{DEPTH_LIMIT, Done, Shell, table};

/// Tests that take one argument and are not followed.
const UNDECIDED: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -anewer -cnewer -size -perm -user -group \
    -uid -gid -links -inum -Btime -Bmin -Bnewer -flags -regextype -lname -samefile -xtype -fstype";

#[derive(Debug)]
enum Criterion {
    All(Vec<Criterion>),
    Any(Vec<Criterion>),
    Not(Box<Criterion>),
    Name {
        pattern: Matcher,
        whole_path: bool,
        fold_case: bool,
    },
    Regex(Regex),
    Type(String),
    Empty,
    Prune,
    /// The index of an [`OnMatch`].
    Act(usize),
    Always(Option<bool>),
}

#[derive(Debug)]
enum OnMatch {
    Print,
    Delete,
    Exec(Vec<String>),
}

#[derive(Debug, Default)]
struct Search {
    /// Each action, with the files that reach it.
    actions: Vec<(OnMatch, Vec<String>)>,
    min_depth: usize,
    max_depth: Option<usize>,
    /// The first `-name`, which says something even about files that are not found.
    name: Option<String>,
    /// Its regular expressions are POSIX's extended ones.
    extended: bool,
    pruned: bool,
    visited: usize,
}

type Expression<'a> = Peekable<Iter<'a, String>>;

pub(super) fn find(shell: &mut Shell, call: &ProgramCall) -> Done {
    let args = &call.args[call.args.iter().take_while(|arg| is_leading(arg)).count()..];
    let leading = call.args[..call.args.len() - args.len()].concat();
    let (roots, expression) =
        args.split_at(args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!'])).count());
    let extended = leading.contains('E') || args.any_among("posix-extended posix-egrep egrep");
    let mut search = Search { extended, ..Search::default() };
    let mut test = search.any(&mut expression.iter().peekable(), 0);
    if search.actions.is_empty() {
        test = Criterion::All(vec![test, search.act(OnMatch::Print)]);
    }
    let matters = |action: &OnMatch| match action {
        OnMatch::Print => matches!(call.io.flow.output, Sink::Pipe | Sink::Captured),
        OnMatch::Delete => true,
        OnMatch::Exec(command) => !command.first().is_some_and(|program| table::row(program).is_harmless()),
    };
    let deletes = search.actions.iter().any(|(action, _)| matches!(action, OnMatch::Delete));
    shell.guessed |= deletes;
    let walks = search.actions.iter().any(|(action, _)| matters(action))
        && !shell.view.is_blind()
        && shell.is_thorough();

    let here = [".".to_owned()];
    for root in if roots.is_empty() { &here[..] } else { roots } {
        let path = shell.path(root, leading.contains(['L', 'H']));
        let found = search.found();
        if let Some(path) = path.as_ref().filter(|_| walks) {
            search.visit(shell, &test, root, path, 0);
        }
        let unwalked = !walks || path.is_none() || search.visited > WALK_LIMIT;
        let is_link = path.as_ref().is_some_and(|path| matches!(shell.tree.node(path), Some(Node::Link(_))));
        if unwalked || (search.found() == found && !is_link) {
            // One stand-in says where the search is aimed, which matters off the path even if nothing is there.
            let name = search.name.as_deref().unwrap_or("*");
            let is_open = unwalked && shell.scope.site != Machine::Remote;
            let name = if is_open { name.replace('*', "\0") + "\0" } else { name.replace('*', "…") };
            let stand_in = format!("{}/{name}", root.trim_end_matches('/'));
            let absent =
                unwalked || shell.path(&stand_in, false).is_some_and(|path| shell.tree.node(&path).is_none());
            search.actions.iter_mut().filter(|_| absent).for_each(|(_, files)| files.push(stand_in.clone()));
        }
    }

    let mut done = Done::quiet();
    for (action, files) in search.actions {
        match action {
            OnMatch::Print => done.text.extend(files.iter().flat_map(|file| [file, "\n"])),
            // It removes a folder only once that is empty.
            OnMatch::Delete => {
                files.iter().for_each(|file| shell.delete(call, file, shell.scope.site == Machine::Remote))
            }
            OnMatch::Exec(command) => {
                done = done.then(shell.subshell(call.io, |shell| execute(shell, call, &command, files)))
            }
        }
    }
    done
}

/// The options that come before the folders, in GNU's `find` and in BSD's.
fn is_leading(arg: &str) -> bool {
    arg.strip_prefix('-').is_some_and(|letters| letters.chars().all(|letter| "HLPEXdsxf".contains(letter)))
}

/// A pattern for a whole path. In all but the extended kind, a group or a choice has a backslash before it.
fn regex(pattern: &str, extended: bool, fold_case: bool) -> Option<Regex> {
    let marks = ["(", ")", "|", "{", "}"];
    let swap = |text: String, mark: &&str| {
        let escaped = format!("\\{mark}");
        text.split(&escaped).map(|part| part.replace(mark, &escaped)).collect::<Vec<_>>().join(mark)
    };
    let pattern = marks.iter().filter(|_| !extended).fold(pattern.replace(UNKNOWN, ".*"), swap);
    crate::pattern::regex(&format!("^(?:{pattern})$"), fold_case)
}

fn execute(shell: &mut Shell, call: &ProgramCall, command: &[String], files: Vec<String>) -> Done {
    let io = call.io.unvouched().conditional();
    match command.split_last() {
        // For `rm`, all at once is the same as one at a time, and has no limit on their number.
        Some((last, start)) if last == "{}" && start.first().is_some_and(|program| program == "rm") => {
            shell.run(&[start, &files].concat(), &io)
        }
        _ => shell.run_for_each(command, "{}", files, &io),
    }
}

/// `fd` skips hidden and ignored files, which is not followed: it may find anything of the right name.
pub(super) fn fd(shell: &mut Shell, call: &ProgramCall) -> Done {
    let at =
        call.args.iter().position(|arg| among(arg, "-x -X --exec --exec-batch")).unwrap_or(call.args.len());
    let args = Args::parse(&call.args[..at], call.row.valued);
    let is_plain = |pattern: &&str| pattern.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let name = match (args.value("-e --extension"), args.operands.first().copied()) {
        (Some(extension), _) => format!("*.{extension}"),
        (None, Some(pattern)) if args.has("-g --glob") => pattern.to_owned(),
        (None, pattern) => format!("*{}*", pattern.filter(is_plain).unwrap_or_default()),
    };
    let mut words = owned(args.operands.get(1..).unwrap_or_default());
    words.extend(owned(&["-mindepth", "1", "-iname", &name]));
    if let Some(command) = call.args.get(at + 1..) {
        let placeholder = (!command.iter().any(|word| word.contains("{}"))).then(|| "{}".to_owned());
        words.extend(["-exec".to_owned()].into_iter().chain(command.iter().cloned()).chain(placeholder));
    }
    find(shell, &ProgramCall { args: &words, ..*call })
}

impl Search {
    fn found(&self) -> usize {
        self.actions.iter().map(|(_, files)| files.len()).sum()
    }

    fn act(&mut self, action: OnMatch) -> Criterion {
        self.actions.push((action, Vec::new()));
        Criterion::Act(self.actions.len() - 1)
    }

    fn any(&mut self, words: &mut Expression, depth: usize) -> Criterion {
        let mut alternatives = vec![Vec::new()];
        while let Some(word) = words.next().filter(|word| *word != ")") {
            match (word.as_str(), alternatives.last_mut()) {
                ("-o" | "-or" | ",", _) | (_, None) => alternatives.push(Vec::new()),
                (word, Some(all)) => all.push(self.one(word, words, depth)),
            }
        }
        Criterion::Any(alternatives.into_iter().map(Criterion::All).collect())
    }

    fn one(&mut self, word: &str, words: &mut Expression, depth: usize) -> Criterion {
        let mut value = || words.next().cloned().unwrap_or_default();
        match word {
            _ if depth > DEPTH_LIMIT => Criterion::Always(None),
            "(" => self.any(words, depth + 1),
            "!" | "-not" => Criterion::Not(self.one(&value(), words, depth + 1).into()),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let (fold_case, whole_path, pattern) =
                    (word.starts_with("-i"), !among(word, "-name -iname"), value());
                if !whole_path && depth == 0 {
                    self.name.get_or_insert_with(|| pattern.clone());
                }
                let spelled = if fold_case { pattern.to_lowercase() } else { pattern }.replace(UNKNOWN, "*");
                Criterion::Name { pattern: Matcher::new(&spelled), whole_path, fold_case }
            }
            "-regex" | "-iregex" => regex(&value(), self.extended, word == "-iregex")
                .map_or(Criterion::Always(None), Criterion::Regex),
            "-type" => Criterion::Type(value()),
            "-empty" => Criterion::Empty,
            "-size" => match value().as_str() {
                "0" | "0c" => Criterion::Empty,
                _ => Criterion::Always(None),
            },
            "-prune" => Criterion::Prune,
            "-false" => Criterion::Always(Some(false)),
            "-mindepth" | "-maxdepth" => {
                let limit = value().parse().ok();
                if word == "-mindepth" {
                    self.min_depth = limit.unwrap_or(0)
                } else {
                    self.max_depth = limit
                }
                Criterion::Always(Some(true))
            }
            // BSD's takes a number, and GNU's none.
            "-depth" => {
                Criterion::Always(words.next_if(|it| it.parse::<i32>().is_ok()).is_none().then_some(true))
            }
            "-delete" => self.act(OnMatch::Delete),
            "-print" | "-print0" | "-ls" => self.act(OnMatch::Print),
            "-printf" => {
                value();
                self.act(OnMatch::Exec(owned(&["stat"])))
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command =
                    words.by_ref().take_while(|word| *word != ";" && *word != "+").cloned().collect();
                self.act(OnMatch::Exec(command))
            }
            _ if among(word, UNDECIDED) => {
                words.next();
                Criterion::Always(None)
            }
            _ => Criterion::Always(among(word, "-a -and -d -xdev -mount -true -follow").then_some(true)),
        }
    }

    fn visit(&mut self, shell: &Shell, test: &Criterion, word: &str, path: &Path, depth: usize) {
        self.visited += 1;
        let Some(node) = shell.tree.node(path).filter(|_| self.visited <= WALK_LIMIT) else { return };
        self.pruned = false;
        if depth >= self.min_depth {
            self.holds(shell, test, &File { word, path, node: &node });
        }
        if node == Node::Folder && !self.pruned && self.max_depth.is_none_or(|most| depth < most) {
            for entry in shell.tree.list(path) {
                let name = entry.file_name().unwrap_or_default().display();
                self.visit(shell, test, &format!("{}/{name}", word.trim_end_matches('/')), &entry, depth + 1);
            }
        }
    }

    /// `None` is "it may".
    fn holds(&mut self, shell: &Shell, test: &Criterion, file: &File) -> Option<bool> {
        match test {
            Criterion::All(tests) | Criterion::Any(tests) => {
                let decisive = matches!(test, Criterion::Any(_));
                let mut result = Some(!decisive);
                for test in tests {
                    let pruned = self.pruned;
                    match self.holds(shell, test, file) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        Some(_) => {}
                        None => result = None,
                    }
                    // A folder that only may be pruned is still walked.
                    self.pruned &= pruned || result.is_some();
                }
                result
            }
            Criterion::Not(test) => self.holds(shell, test, file).map(|holds| !holds),
            Criterion::Name { pattern, whole_path, fold_case } => {
                let name = || file.word.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                let text = if *whole_path { file.word } else { name() };
                Some(if *fold_case { pattern.matches(&text.to_lowercase()) } else { pattern.matches(text) })
            }
            Criterion::Regex(regex) => Some(regex.is_match(file.word)),
            Criterion::Type(letters) => Some(letters.contains(match file.node {
                Node::File(_) => 'f',
                Node::Folder => 'd',
                Node::Link(_) => 'l',
                Node::Special => 's',
            })),
            Criterion::Empty => Some(match file.node {
                Node::File(size) => *size == 0,
                node => *node == Node::Folder && shell.tree.list(file.path).is_empty(),
            }),
            Criterion::Prune => {
                self.pruned = true;
                Some(true)
            }
            Criterion::Act(index) => {
                let (action, files) = &mut self.actions[*index];
                files.push(file.word.to_owned());
                (!matches!(action, OnMatch::Exec(_))).then_some(true)
            }
            Criterion::Always(holds) => *holds,
        }
    }
}

struct File<'a> {
    word: &'a str,
    path: &'a Path,
    node: &'a Node,
}
