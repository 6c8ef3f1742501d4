//! `find`, by walking the tree as it would. A test that cannot be decided, such as `-mtime`, may hold.

use std::iter::Peekable;
use std::path::Path;
use std::slice::Iter;

use base::effect::{Sink, UNKNOWN};
use base::text::{Among, among};
use regex_lite::Regex;

use super::{Call, owned};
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
enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Name {
        pattern: Matcher,
        whole_path: bool,
        fold_case: bool,
    },
    Regex(Regex),
    Type(String),
    Empty,
    Prune,
    /// The index of an [`Action`].
    Act(usize),
    Always(Option<bool>),
}

#[derive(Debug)]
enum Action {
    Print,
    Delete,
    Exec(Vec<String>),
}

#[derive(Debug, Default)]
struct Search {
    /// Each action, with the files that reach it.
    actions: Vec<(Action, Vec<String>)>,
    min_depth: usize,
    max_depth: Option<usize>,
    /// The first `-name`, which says something even about files that are not found.
    name: Option<String>,
    /// Its regular expressions are POSIX's extended ones.
    extended: bool,
    pruned: bool,
    visited: usize,
}

type Words<'a> = Peekable<Iter<'a, String>>;

pub(super) fn find(shell: &mut Shell, call: &Call) -> Done {
    let args = &call.args[call.args.iter().take_while(|arg| is_leading(arg)).count()..];
    let leading = call.args[..call.args.len() - args.len()].concat();
    let (roots, expression) =
        args.split_at(args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!'])).count());
    let extended = leading.contains('E') || args.any_among("posix-extended posix-egrep egrep");
    let mut search = Search { extended, ..Search::default() };
    let mut test = search.any(&mut expression.iter().peekable(), 0);
    if search.actions.is_empty() {
        test = Test::All(vec![test, search.act(Action::Print)]);
    }
    let matters = |action: &Action| match action {
        Action::Print => matches!(call.io.flow.output, Sink::Pipe | Sink::Captured),
        Action::Delete => true,
        Action::Exec(command) => !command.first().is_some_and(|program| table::row(program).is_harmless()),
    };
    let deletes = search.actions.iter().any(|(action, _)| matches!(action, Action::Delete));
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
            Action::Print => done.text.extend(files.iter().flat_map(|file| [file, "\n"])),
            // It removes a folder only once that is empty.
            Action::Delete => {
                files.iter().for_each(|file| shell.delete(call, file, shell.scope.site == Machine::Remote))
            }
            Action::Exec(command) => {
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

fn execute(shell: &mut Shell, call: &Call, command: &[String], files: Vec<String>) -> Done {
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
pub(super) fn fd(shell: &mut Shell, call: &Call) -> Done {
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
    find(shell, &Call { args: &words, ..*call })
}

impl Search {
    fn found(&self) -> usize {
        self.actions.iter().map(|(_, files)| files.len()).sum()
    }

    fn act(&mut self, action: Action) -> Test {
        self.actions.push((action, Vec::new()));
        Test::Act(self.actions.len() - 1)
    }

    fn any(&mut self, words: &mut Words, depth: usize) -> Test {
        let mut alternatives = vec![Vec::new()];
        while let Some(word) = words.next().filter(|word| *word != ")") {
            match (word.as_str(), alternatives.last_mut()) {
                ("-o" | "-or" | ",", _) | (_, None) => alternatives.push(Vec::new()),
                (word, Some(all)) => all.push(self.one(word, words, depth)),
            }
        }
        Test::Any(alternatives.into_iter().map(Test::All).collect())
    }

    fn one(&mut self, word: &str, words: &mut Words, depth: usize) -> Test {
        let mut value = || words.next().cloned().unwrap_or_default();
        match word {
            _ if depth > DEPTH_LIMIT => Test::Always(None),
            "(" => self.any(words, depth + 1),
            "!" | "-not" => Test::Not(self.one(&value(), words, depth + 1).into()),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let (fold_case, whole_path, pattern) =
                    (word.starts_with("-i"), !among(word, "-name -iname"), value());
                if !whole_path && depth == 0 {
                    self.name.get_or_insert_with(|| pattern.clone());
                }
                let spelled = if fold_case { pattern.to_lowercase() } else { pattern }.replace(UNKNOWN, "*");
                Test::Name { pattern: Matcher::new(&spelled), whole_path, fold_case }
            }
            "-regex" | "-iregex" => {
                regex(&value(), self.extended, word == "-iregex").map_or(Test::Always(None), Test::Regex)
            }
            "-type" => Test::Type(value()),
            "-empty" => Test::Empty,
            "-size" => match value().as_str() {
                "0" | "0c" => Test::Empty,
                _ => Test::Always(None),
            },
            "-prune" => Test::Prune,
            "-false" => Test::Always(Some(false)),
            "-mindepth" | "-maxdepth" => {
                let limit = value().parse().ok();
                if word == "-mindepth" {
                    self.min_depth = limit.unwrap_or(0)
                } else {
                    self.max_depth = limit
                }
                Test::Always(Some(true))
            }
            // BSD's takes a number, and GNU's none.
            "-depth" => Test::Always(words.next_if(|it| it.parse::<i32>().is_ok()).is_none().then_some(true)),
            "-delete" => self.act(Action::Delete),
            "-print" | "-print0" | "-ls" => self.act(Action::Print),
            "-printf" => {
                value();
                self.act(Action::Exec(owned(&["stat"])))
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let command =
                    words.by_ref().take_while(|word| *word != ";" && *word != "+").cloned().collect();
                self.act(Action::Exec(command))
            }
            _ if among(word, UNDECIDED) => {
                words.next();
                Test::Always(None)
            }
            _ => Test::Always(among(word, "-a -and -d -xdev -mount -true -follow").then_some(true)),
        }
    }

    fn visit(&mut self, shell: &Shell, test: &Test, word: &str, path: &Path, depth: usize) {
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
    fn holds(&mut self, shell: &Shell, test: &Test, file: &File) -> Option<bool> {
        match test {
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(test, Test::Any(_));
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
            Test::Not(test) => self.holds(shell, test, file).map(|holds| !holds),
            Test::Name { pattern, whole_path, fold_case } => {
                let name = || file.word.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                let text = if *whole_path { file.word } else { name() };
                Some(if *fold_case { pattern.matches(&text.to_lowercase()) } else { pattern.matches(text) })
            }
            Test::Regex(regex) => Some(regex.is_match(file.word)),
            Test::Type(letters) => Some(letters.contains(match file.node {
                Node::File(_) => 'f',
                Node::Folder => 'd',
                Node::Link(_) => 'l',
                Node::Special => 's',
            })),
            Test::Empty => Some(match file.node {
                Node::File(size) => *size == 0,
                node => *node == Node::Folder && shell.tree.list(file.path).is_empty(),
            }),
            Test::Prune => {
                self.pruned = true;
                Some(true)
            }
            Test::Act(index) => {
                let (action, files) = &mut self.actions[*index];
                files.push(file.word.to_owned());
                (!matches!(action, Action::Exec(_))).then_some(true)
            }
            Test::Always(holds) => *holds,
        }
    }
}

struct File<'a> {
    word: &'a str,
    path: &'a Path,
    node: &'a Node,
}
