//! Just enough of Python, JavaScript and their kin to tell code from strings and comments.

use base::effect::UNKNOWN;
use base::text::starts_with_any;

use self::Token::{Mark, Name, Text};
use crate::table::Language;

/// What differs in spelling alone comes out alike: `$a->b . "c$d"` is `a.b + ("c" + (d) + "")`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

impl<'a> Token<'a> {
    pub(super) fn name(&self) -> Option<&'a str> {
        if let Name(name) = self { Some(name) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Text(text) = self { Some(text) } else { None }
    }
}

#[derive(Debug)]
pub(super) struct Code<'a> {
    pub grammar: Language,
    pub tokens: Vec<Token<'a>>,
    /// For each token, how far its line is indented.
    pub indents: Vec<usize>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn take_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

impl<'a> Code<'a> {
    pub(super) fn new(source: &'a str, grammar: Language) -> Self {
        let mut code = Self { grammar, tokens: Vec::new(), indents: Vec::new() };
        let (mut rest, mut indent) = (source, 0);
        while !rest.is_empty() {
            let ends_line = rest.starts_with('\n');
            rest = code.take(rest, true);
            code.indents.resize(code.tokens.len(), indent);
            if ends_line {
                indent = rest.len() - rest.trim_start_matches([' ', '\t']).len();
            }
        }
        code
    }

    /// Adds the token that `rest` starts with, and returns what follows. Only an `outer` string is looked into.
    fn take(&mut self, rest: &'a str, outer: bool) -> &'a str {
        use Language::{JavaScript, Perl, Php, Python, Ruby};
        let mut chars = rest.chars();
        let Some(first) = chars.next() else { return rest };
        let after = chars.as_str();
        let skip_to = |end: &str| rest.find(end).map_or("", |at| &rest[at..]);
        let (token, after) = match (first, chars.next(), self.grammar) {
            ('#', _, Python | Ruby | Perl | Php) | ('/', Some('/'), JavaScript | Php) => {
                return skip_to("\n");
            }
            ('/', Some('*'), JavaScript | Php) => return skip_to("*/").get(2..).unwrap_or_default(),
            ('"' | '\'' | '`', ..) => return self.string(rest, "", outer),
            ('$', ..) | ('@', _, Ruby) | ('?' | '!', Some('.'), JavaScript) => return after,
            ('-', Some('>'), Php | Perl) | (':', Some(':'), Php | Perl | Ruby) => (Mark('.'), chars.as_str()),
            ('.', _, Php | Perl) => (Mark('+'), after),
            _ if is_in_name(first) => match take_name(rest) {
                (prefix @ ("f" | "r" | "b" | "rb" | "rf" | "fr"), text) if text.starts_with(['"', '\'']) => {
                    return self.string(text, prefix, outer);
                }
                (name, after) => (Name(name), after),
            },
            _ if first != '\n' && first.is_whitespace() => return after,
            _ => (Mark(first), after),
        };
        self.tokens.push(token);
        after
    }

    /// Adds the string that `source` starts with, as a sum if values are put into it.
    fn string(&mut self, source: &'a str, prefix: &str, outer: bool) -> &'a str {
        let quote = &source[..if starts_with_any(source, "'''|\"\"\"") { 3 } else { 1 }];
        let opening = match (self.grammar, quote) {
            (Language::Python, _) if prefix.contains('f') => Some("{"),
            (Language::JavaScript, "`") => Some("${"),
            (Language::Ruby, "\"" | "`") => Some("#{"),
            (Language::Php | Language::Perl, "\"" | "`") => Some("{$"),
            _ => None,
        };
        let runs = quote == "`" && self.grammar != Language::JavaScript;
        let is_one_line =
            matches!(quote, "'" | "\"") && matches!(self.grammar, Language::JavaScript | Language::Python);
        let (start, mut text, mut rest) = (self.tokens.len(), String::new(), &source[quote.len()..]);
        while !rest.starts_with(quote) {
            let braced =
                || rest.strip_prefix(opening?).map(|inside| inside.split_once('}').unwrap_or((inside, "")));
            let bare = || rest.strip_prefix('$').filter(|_| opening == Some("{$")).map(take_name);
            let mut chars = rest.chars();
            match (braced().or_else(bare), chars.next()) {
                (Some((mut inside, after)), _) => {
                    self.tokens.extend([Text(std::mem::take(&mut text)), Mark('+'), Mark('(')]);
                    while outer && !inside.is_empty() {
                        inside = self.take(inside, false);
                    }
                    self.tokens.extend([Mark(')'), Mark('+')]);
                    chars = after.chars();
                }
                (_, Some('\\')) => text.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c })),
                // A quote inside a regex literal opens nothing past its own line.
                (_, Some(c)) if c != '\n' || !is_one_line => text.push(c),
                _ => {
                    text = UNKNOWN.into();
                    break;
                }
            }
            rest = chars.as_str();
        }
        self.tokens.push(Text(text));
        if runs || self.tokens.len() > start + 1 {
            self.tokens.splice(start..start, runs.then_some(Name("system")).into_iter().chain([Mark('(')]));
            self.tokens.push(Mark(')'));
        }
        rest.strip_prefix(quote).unwrap_or(rest)
    }
}
