//! The values of simple expressions: strings, lists, variables, and the usual ways to build a path.

use std::cell::Cell;
use std::collections::HashMap;

use base::effect::{UNKNOWN, is_known};
use base::text::among;

use super::InlineProgram;
use super::tokens::Token::{self, Mark, Name, Text};
use crate::table::Language;
use crate::{BYTE_LIMIT, Shell, pattern};

/// The items of a list, or the one value of anything else.
pub(super) type Values = Vec<String>;

/// The most tokens in an expression that is worked out.
const SPAN_LIMIT: usize = 200;
const MODULES: &str =
    "os fs fsp io path shutil subprocess gzip codecs promises glob pathlib File FileUtils Dir Deno require";
/// Functions that give back the path or the text that they are given, its parts joined.
const JOINING: &str = "Path Pathname join joinpath resolve abspath absolute realpath normpath normalize str String sorted \
    list text sql raw fileURLToPath as_posix toString to_s walk";
/// Words in the name of a variable that says where a database is.
const ADDRESS_WORDS: &str = "URL URI DSN HOST PGHOST CONNECTION";

/// What variables held before a function's parameters hid them.
pub(super) type Hidden<'a> = Vec<(&'a str, Option<Values>)>;

pub(super) struct ValueReader<'a> {
    tokens: &'a [Token<'a>],
    program: &'a InlineProgram<'a>,
    variables: HashMap<&'a str, Values>,
    /// Whether each switch that the script declares is among its arguments.
    switches: HashMap<String, bool>,
    /// What each imported name stands for.
    imports: HashMap<&'a str, String>,
    /// A value that is built from itself doubles with each line.
    bytes_left: Cell<usize>,
}

fn unknown() -> Values {
    vec![UNKNOWN.into()]
}

pub(super) fn is_module(name: &str) -> bool {
    among(name, MODULES)
}

/// Cuts `tokens` at each of `marks` that is outside brackets, and ends at a bracket that was never opened.
pub(super) fn cut<'t, 'a>(tokens: &'t [Token<'a>], marks: &str) -> Vec<&'t [Token<'a>]> {
    let tokens = &tokens[..tokens.len().min(SPAN_LIMIT)];
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Mark('(' | '[' | '{') => depth += 1,
            Mark(')' | ']' | '}') if depth == 0 => return [pieces, vec![&tokens[start..at]]].concat(),
            Mark(')' | ']' | '}') => depth -= 1,
            Mark(mark) if depth == 0 && marks.contains(*mark) => {
                pieces.push(&tokens[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    [pieces, vec![&tokens[start..]]].concat()
}

/// Where the bracket that ends `tokens` was opened.
fn opening(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let back = tokens.iter().rev().take(SPAN_LIMIT).position(|token| {
        depth += i32::from(matches!(token, Mark(')' | ']'))) - i32::from(matches!(token, Mark('(' | '[')));
        depth == 0
    });
    Some(tokens.len() - 1 - back?)
}

/// Where the chain of names and calls that ends `tokens` starts.
pub(super) fn chain_start(tokens: &[Token]) -> usize {
    let mut start = tokens.len();
    while tokens.len() - start < SPAN_LIMIT {
        if matches!(tokens[..start], [.., Mark(')' | ']')]) {
            start = opening(&tokens[..start]).unwrap_or(0);
        }
        start -= usize::from(matches!(tokens[..start], [.., Name(_)]));
        match tokens[..start] {
            [.., Mark('.')] => start -= 1,
            _ => break,
        }
    }
    start
}

impl<'a> ValueReader<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>], program: &'a InlineProgram<'a>) -> Self {
        Self {
            tokens,
            program,
            switches: HashMap::new(),
            variables: HashMap::new(),
            imports: HashMap::new(),
            bytes_left: BYTE_LIMIT.into(),
        }
    }

    /// If a name gets a meaning at `at`, remembers it. A loop's variable has all of its values at once.
    pub(super) fn bind_at(&mut self, at: usize, shell: &Shell) {
        let (name, rest) = match &self.tokens[at..] {
            [Name("import"), Name(name), Name("from"), Text(module), ..]
            | [Name(name), Mark('='), Name("require"), _, Text(module), _, Mark(';' | ',' | '\n'), ..] => {
                self.imports.insert(name, module.clone());
                return;
            }
            [Name("from"), Name(module), Name("import"), rest @ ..] => {
                for item in cut(cut(rest, ";\n")[0], ",") {
                    if let [Name(name)] = item {
                        self.imports.insert(name, format!("{module}.{name}"));
                    }
                }
                return;
            }
            [Name("import" | "const"), Mark('{'), rest @ ..] => return self.import(rest),
            [Name("add_argument"), Mark('('), rest @ ..] => return self.declare(cut(rest, "")[0]),
            [Name(name), Mark(':'), Name(_), Mark('='), rest @ ..] => (*name, rest),
            [Name(name), Mark('+' | '/'), Mark('='), ..] => (*name, &[][..]),
            [Name("for"), Name(name), Mark(','), Name(_), Mark(','), Name(_), Name("in"), rest @ ..] => {
                (*name, rest)
            }
            [Mark('.'), Name("forEach" | "map" | "each"), rest @ ..] => {
                let mut names = rest.iter().take(4).filter_map(Token::name);
                let Some(name) = names.find(|name| !among(name, "do async function")) else { return };
                (name, &self.tokens[chain_start(&self.tokens[..at])..at])
            }
            [Name(name), Mark('='), rest @ ..] if !matches!(rest, [Mark('=' | '>'), ..]) => (*name, rest),
            [Name(name), Name("in" | "of"), rest @ ..]
                if self.tokens[at.saturating_sub(3)..at].contains(&Name("for")) =>
            {
                (*name, rest)
            }
            [Name("as"), Name(name), ..] => (*name, &self.tokens[chain_start(&self.tokens[..at])..at]),
            _ => return,
        };
        let expression = cut(rest.strip_prefix(&[Mark('\n')]).unwrap_or(rest), ";:\n,")[0];
        let value = self
            .truth(expression, shell)
            .map_or_else(|| self.value(expression, shell), |it| vec![it.to_string()]);
        self.variables.insert(name, value);
    }

    /// `{ a, b } from "module"`, or the same with `require`.
    fn import(&mut self, tokens: &'a [Token<'a>]) {
        let names = cut(tokens, "")[0];
        if let [_, Name("from"), Text(module), ..]
        | [_, Mark('='), Name("require"), Mark('('), Text(module), ..] = &tokens[names.len()..]
        {
            let module = module.trim_start_matches("node:").split(['/', '-']).next().unwrap_or_default();
            self.imports
                .extend(names.iter().filter_map(Token::name).map(|name| (name, format!("{module}.{name}"))));
        }
    }

    /// The arguments of `add_argument`.
    fn declare(&mut self, tokens: &[Token]) {
        let texts: Vec<_> = tokens.iter().filter_map(Token::text).collect();
        if let Some(long) = texts.iter().find_map(|text| text.strip_prefix("--"))
            && texts.contains(&"store_true")
        {
            let is_given = self.program.args.iter().any(|arg| texts.contains(&arg.as_str()));
            self.switches.insert(long.replace('-', "_"), is_given);
        }
    }

    pub(super) fn enter(&mut self, parameters: &[&'a str], args: Vec<Values>) -> Hidden<'a> {
        let values = args.into_iter().chain(std::iter::repeat_with(unknown));
        let bound = parameters.iter().zip(values);
        bound.map(|(name, value)| (*name, self.variables.insert(name, value))).collect()
    }

    pub(super) fn leave(&mut self, hidden: Hidden<'a>) {
        self.variables.extend(hidden.into_iter().map(|(name, value)| (name, value.unwrap_or_else(unknown))));
    }

    /// Whether a condition holds, if that is known.
    pub(super) fn truth(&self, tokens: &[Token], shell: &Shell) -> Option<bool> {
        let is_given = |flag: &String| self.program.file.map(|_| self.program.args.contains(flag));
        match tokens {
            _ if tokens.len() > 12
                || tokens.iter().any(|it| matches!(it, Name("and" | "or") | Mark('&' | '|'))) =>
            {
                None
            }
            [Mark('('), inner @ .., Mark(')')] => self.truth(inner, shell),
            [Name("not") | Mark('!'), rest @ ..] => self.truth(rest, shell).map(|holds| !holds),
            [Name("True" | "true")] => Some(true),
            [Name("False" | "false")] => Some(false),
            [Text(flag), Name("not"), Name("in"), .., Name("argv")] => is_given(flag).map(|given| !given),
            [Text(flag), Name("in"), .., Name("argv")]
            | [.., Name("argv"), _, Name("includes"), _, Text(flag), _]
            | [Name("ARGV"), _, Name("include"), _, _, Text(flag), _] => is_given(flag),
            [Name(_), Mark('.'), Name(switch)] => self.switches.get(*switch).copied(),
            [Name(_)] => self.value(tokens, shell).concat().parse().ok(),
            _ => None,
        }
    }

    /// The function that is called at `at`: its name, and that with what stands before it. A module that is itself
    /// called goes by its own name.
    pub(super) fn call_at(&self, at: usize) -> Option<(&'a str, String)> {
        if let [Mark(')'), Mark('('), ..] = self.tokens[at..] {
            return match &self.tokens[..at] {
                [.., Name("require"), Mark('('), Text(module)]
                | [.., Name("require"), Mark('('), Text(module), Mark(')')] => Some((module, String::new())),
                [.., Name("require"), Mark('('), Text(_), Mark(')'), Mark('.'), Name(class)] => {
                    Some((class, String::new()))
                }
                _ => None,
            };
        }
        let name = match self.tokens[at..] {
            [Name(name), Mark('(') | Text(_), ..] => name,
            [Name(name), Name(_) | Mark('['), ..] if self.program.grammar == Language::Ruby => name,
            _ => return None,
        };
        match &self.tokens[..at] {
            [.., Name("def" | "function")] => None,
            [.., Name(module), Mark('.')] => Some((name, format!("{module}.{name}"))),
            [.., Name("require"), Mark('('), Text(module), Mark(')'), Mark('.')] => {
                Some((name, format!("{}.{name}", module.rsplit([':', '/']).next().unwrap_or_default())))
            }
            _ => Some((name, self.imports.get(name).cloned().unwrap_or_default())),
        }
    }

    /// The arguments of the call at `at`. Of those passed by name, only a file's mode is kept.
    pub(super) fn arguments(&self, at: usize, shell: &Shell) -> Vec<Values> {
        match &self.tokens[at + 1..] {
            [Mark('('), rest @ ..] => self.list(rest, shell),
            rest => self.list(cut(rest, ";\n")[0], shell),
        }
    }

    /// What the call at `at` is given under one of the names in `keys`, at whatever depth.
    pub(super) fn named(&self, at: usize, keys: &str, shell: &Shell) -> Option<String> {
        let inside = cut(self.tokens[at + 1..].strip_prefix(&[Mark('(')])?, "")[0];
        (0..inside.len()).rev().find_map(|start| match &inside[start..] {
            [Name(key), Mark(':' | '='), rest @ ..] if among(key, keys) => {
                Some(self.value(cut(rest, ",")[0], shell).concat())
            }
            _ => None,
        })
    }

    /// The object whose method is called at `at`, unless that is a module.
    pub(super) fn receiver(&self, at: usize, shell: &Shell) -> Option<Values> {
        let before = self.tokens[..at].strip_suffix(&[Mark('.')])?;
        let chain = &before[chain_start(before)..];
        (!matches!(chain, [Name(module), ..] if is_module(module))).then(|| self.value(chain, shell))
    }

    fn list(&self, tokens: &[Token], shell: &Shell) -> Vec<Values> {
        let items = cut(tokens, ",").into_iter().filter_map(|item| match item {
            [Name("mode"), Mark('='), value @ ..] => Some(value),
            [Name(_), Mark('='), ..] | [] | [Mark('\n')] => None,
            item => Some(item),
        });
        items.map(|item| self.value(item, shell)).collect()
    }

    fn value(&self, tokens: &[Token], shell: &Shell) -> Values {
        let tokens = &tokens[..tokens.len().min(SPAN_LIMIT)];
        // `a || b` and `a ?? b`.
        if let [first, [], .., last] = cut(tokens, "|?")[..] {
            let first = self.value(first, shell);
            return if first == unknown() && is_setting(tokens) { self.value(last, shell) } else { first };
        }
        for (operator, glue) in [("+", ""), ("/", "/")] {
            let terms = cut(tokens, operator);
            if terms.len() > 1 {
                return self.join(terms.iter().map(|term| self.value(term, shell)), glue);
            }
        }
        let file = || self.program.file.map_or_else(unknown, |file| vec![file.to_string_lossy().into()]);
        let folder = || if self.program.file.is_some() { parents(file()) } else { vec![".".into()] };
        let known = |name: &str| {
            self.variables.get(name).map_or_else(unknown, |values| self.make(size(values), || values.clone()))
        };
        match tokens {
            [Mark('\n'), rest @ ..] | [rest @ .., Mark('\n' | '!')] | [Name("await" | "new"), rest @ ..] => {
                self.value(rest, shell)
            }
            [Text(text)] => vec![text.clone()],
            [Name("__file__" | "__filename" | "__FILE__")]
            | [Name("import"), _, Name("meta"), _, Name("url")] => file(),
            [Name("__dirname" | "__dir__" | "__DIR__")] | [.., Name("meta"), _, Name("dirname" | "dir")] => {
                folder()
            }
            [Name(name)] if self.variables.contains_key(name) => known(name),
            [Name("self" | "this"), Mark('.'), Name(name)] => known(name),
            [Name("Dir"), Mark('.'), Name("home")] => vec![shell.tilde("~".into())],
            [path @ .., Mark('.'), Name("parent")] => parents(self.value(path, shell)),
            [.., Name("env"), Mark('.'), Name(name)] => setting(name, shell).unwrap_or_else(unknown),
            [.., Name("environ" | "env" | "ENV" | "_ENV" | "_SERVER"), Mark('['), Text(name), Mark(']')] => {
                setting(name, shell).unwrap_or_else(unknown)
            }
            [.., Name(list @ ("argv" | "ARGV")), Mark('['), Name(index), Mark(']')] => {
                let ahead =
                    usize::from(*list == "argv") + usize::from(self.program.grammar == Language::JavaScript);
                let index = index.parse::<usize>().ok().and_then(|index| index.checked_sub(ahead));
                // An option is no path, and shifts the rest.
                let given =
                    index.and_then(|index| self.program.args.get(index)).filter(|it| !it.starts_with('-'));
                given.map_or_else(unknown, |word| vec![word.clone()])
            }
            [.., Mark(')' | ']')] => {
                match opening(tokens).map(|open| (&tokens[..open], self.list(&tokens[open + 1..], shell))) {
                    Some(([], items)) if !items.is_empty() => items.concat(),
                    Some(([before @ .., Name(function)], args)) if tokens.ends_with(&[Mark(')')]) => {
                        self.call(before, function, args, shell)
                    }
                    _ => unknown(),
                }
            }
            _ => unknown(),
        }
    }

    fn call(&self, before: &[Token], function: &str, args: Vec<Values>, shell: &Shell) -> Values {
        let object = before.strip_suffix(&[Mark('.')]);
        let is_library = |chain: &[Token]| match chain {
            [Name("os"), _, Name("path")] | [Name("require"), ..] => true,
            [Name(name)] => is_module(name),
            _ => false,
        };
        let object = object.filter(|chain| !is_library(chain));
        let joined =
            || self.join(object.map(|chain| self.value(chain, shell)).into_iter().chain(args.clone()), "/");
        let expand = |patterns: Values| patterns.iter().flat_map(|it| self.glob(it, shell)).collect();
        let at_home = |paths: Values| paths.into_iter().map(|path| shell.tilde(path)).collect();
        match function {
            "get" | "fetch" if !matches!(before, [.., Name("environ" | "ENV" | "env"), _]) => unknown(),
            "get" | "fetch" | "getenv" | "env" => {
                let name = args.first().map(|name| name.concat()).unwrap_or_default();
                setting(&name, shell).or_else(|| args.get(1).cloned()).unwrap_or_else(unknown)
            }
            "expanduser" => at_home(joined()),
            "expand_path" => at_home(self.join(args.iter().rev().cloned(), "/")),
            "dirname" => parents(joined()),
            "home" | "homedir" => at_home(vec!["~".into()]),
            "cwd" | "getcwd" => vec![".".into()],
            "gettempdir" | "tmpdir" | "sys_get_temp_dir" => vec!["/tmp".into()],
            "mkdtemp" | "mkdtempSync" | "mktemp" | "TemporaryDirectory" => vec!["/tmp/tmp.XXXXXX".into()],
            "glob" | "iglob" | "globSync" => expand(joined()),
            "rglob" => {
                let folder = object.map_or_else(unknown, |chain| self.value(chain, shell));
                expand(self.join([folder, vec!["**".into()], args.concat()].into_iter(), "/"))
            }
            "iterdir" => expand(self.join([joined(), vec!["*".into()]].into_iter(), "/")),
            _ if among(function, JOINING) => joined(),
            _ => unknown(),
        }
    }

    /// A file's wildcards are not followed, since it may only want to read what they find.
    fn glob(&self, pattern: &str, shell: &Shell) -> Values {
        match self.program.file {
            Some(_) => vec![pattern.replace('*', "\0")],
            None => {
                shell.glob(&pattern.replace('\\', "\\\\")).iter().map(|it| pattern::unescape(it)).collect()
            }
        }
    }

    /// Every way to pick one value from each part, joined by `glue`.
    fn join(&self, parts: impl Iterator<Item = Values>, glue: &str) -> Values {
        let pair = |left: Values, right: Values| {
            self.make(size(&left) * right.len() + size(&right) * left.len(), || {
                left.iter().flat_map(|a| right.iter().map(move |b| format!("{a}{glue}{b}"))).collect()
            })
        };
        parts.reduce(pair).unwrap_or_else(|| vec![".".into()])
    }

    /// Values of this many bytes, or an unknown one if there is no more room.
    fn make(&self, bytes: usize, values: impl FnOnce() -> Values) -> Values {
        let Some(left) = self.bytes_left.get().checked_sub(bytes) else { return unknown() };
        self.bytes_left.set(left);
        values()
    }
}

fn size(values: &Values) -> usize {
    values.iter().map(|value| value.len() + size_of::<String>()).sum()
}

/// Whether an expression starts by reading a variable or an argument, so that with none it has its default.
fn is_setting(tokens: &[Token]) -> bool {
    tokens.iter().take(3).any(|it| matches!(it, Name("env" | "ENV" | "argv" | "ARGV")))
}

/// A variable of the environment. An address may yet come from an env file, so it is unknown and keeps its name.
fn setting(name: &str, shell: &Shell) -> Option<Values> {
    let set = shell.variable(name).filter(|values| is_known(&values.concat()));
    let is_address = name.split('_').any(|word| among(word, ADDRESS_WORDS));
    let unset = || if is_address { Some(vec![format!("\0${name}\0")]) } else { shell.variable(name) };
    set.or_else(unset)
}

fn parents(paths: Values) -> Values {
    let parent = |path: String| match path.rsplit_once('/') {
        Some((folder, name)) if is_known(name) && !among(name, ". ..") => folder.to_owned(),
        _ => format!("{path}/.."),
    };
    paths.into_iter().map(parent).collect()
}
