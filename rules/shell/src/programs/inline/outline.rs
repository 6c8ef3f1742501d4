//! Where brackets, blocks and functions end, so that code which does not run can be passed over.

use std::collections::HashMap;
use std::ops::Range;

use base::text::among;

use super::tokens::Code;
use super::tokens::Token::{self, Mark, Name, Text};
use super::values::cut;
use crate::table::Language;

/// Names before brackets and a block that define no function, or one that runs without being named.
const UNDEFINED: &str = "if elseif for foreach while switch catch with await function constructor __construct __init__ initialize";
/// Methods that keep a function for a request or an event of the given name.
const HANDLERS: &str = "get post put patch delete all on once route";
/// The most tokens in the type that a function returns.
const TYPE_LIMIT: usize = 20;

#[derive(Debug, Clone)]
pub(super) struct Function<'a> {
    pub parameters: Vec<&'a str>,
    pub body: Range<usize>,
}

/// The parts of an `if`.
pub(super) struct Choice {
    pub condition: Range<usize>,
    pub then: Range<usize>,
    /// Where it ends, with its `else`.
    pub end: usize,
}

pub(super) struct CodeOutline<'a> {
    code: &'a Code<'a>,
    /// For an opening bracket, what follows its closing one.
    closed: Vec<usize>,
    /// For each token, where its line ends, with the lines that are indented below it.
    dedented: Vec<usize>,
    pub functions: HashMap<&'a str, Function<'a>>,
    /// Where each part that runs only when it is called starts, and ends.
    pub dormant: HashMap<usize, usize>,
}

impl<'a> CodeOutline<'a> {
    pub(super) fn new(code: &'a Code<'a>) -> Self {
        let (closed, dedented) = ends(code);
        let mut outline = Self { code, closed, dedented, functions: HashMap::new(), dormant: HashMap::new() };
        for at in 0..code.tokens.len() {
            if let Some((name, function)) = outline.definition(at).filter(|(name, _)| !among(name, UNDEFINED))
            {
                outline.dormant.insert(at, function.body.end.max(at + 1));
                outline.functions.insert(name, function);
            } else if is_handler(&code.tokens[at..]) {
                outline.dormant.insert(at, outline.closed[at + 2]);
            }
        }
        outline
    }

    fn from(&self, at: usize) -> &'a [Token<'a>] {
        self.code.tokens.get(at..).unwrap_or_default()
    }

    fn is_indented(&self) -> bool {
        matches!(self.code.grammar, Language::Python | Language::Ruby)
    }

    fn definition(&self, at: usize) -> Option<(&'a str, Function<'a>)> {
        let in_brackets = || {
            matches!(
                self.code.tokens[..at],
                [.., Mark('('), Name("function")] | [.., Mark('('), Name("async"), Name("function")]
            )
        };
        let (name, open, needs_arrow) = match self.from(at) {
            [Name("def"), Name("self"), Mark('.'), Name(name), ..] => (name, at + 4, false),
            [Name("def" | "sub"), Name(name), ..] => (name, at + 2, false),
            _ if self.is_indented() => return None,
            [Name(name), Mark('=' | ':'), rest @ ..] => {
                let keywords = rest.iter().take_while(|it| matches!(it, Name("async" | "function"))).count();
                (name, at + 2 + keywords, !rest[..keywords].contains(&Name("function")))
            }
            [Name(name), Mark('('), ..] if !in_brackets() => (name, at + 1, false),
            _ => return None,
        };
        let (list, after) = match self.from(open) {
            [Mark('('), list @ ..] => (list, self.closed[open]),
            list @ [Name(_), ..] if needs_arrow => (&list[..1], open + 1),
            _ => (&[][..], open),
        };
        let body = if self.is_indented() { after..self.dedented[at] } else { self.body(after, needs_arrow)? };
        let names = cut(list, ",").into_iter().filter_map(|parameter| {
            let mut names = parameter.iter().skip_while(|it| **it == Mark('\n')).map_while(Token::name);
            // A type may come first.
            names.next().map(|first| names.last().unwrap_or(first))
        });
        Some((name, Function { parameters: names.filter(|name| !among(name, "self cls")).collect(), body }))
    }

    /// What follows a function's parameters, in a language of braces.
    fn body(&self, after: usize, needs_arrow: bool) -> Option<Range<usize>> {
        let skipped = match self.from(after) {
            [Mark(':'), rest @ ..] => {
                rest.iter().take(TYPE_LIMIT).position(|it| matches!(it, Mark('{' | '=')))? + 1
            }
            rest => usize::from(rest.starts_with(&[Mark('\n')])),
        };
        match self.from(after + skipped) {
            [Mark('='), Mark('>'), ..] => Some(self.block(after + skipped + 2)),
            [Mark('{'), ..] if !needs_arrow => Some(self.block(after + skipped)),
            _ => None,
        }
    }

    /// The braces that open at `start`, or else the one statement there.
    fn block(&self, start: usize) -> Range<usize> {
        let start = start + usize::from(self.from(start).starts_with(&[Mark('\n')]));
        match self.from(start) {
            [Mark('{'), ..] => start..self.closed[start],
            rest => start..start + cut(rest, ";\n")[0].len(),
        }
    }

    pub(super) fn choice(&self, at: usize) -> Option<Choice> {
        let [Name("if"), rest @ ..] = self.from(at) else { return None };
        let (condition, then) = match rest {
            _ if self.is_indented() => {
                let starts_line = matches!(self.code.tokens[..at], [] | [.., Mark('\n')]);
                let end = starts_line.then(|| at + 1 + cut(rest, ":\n")[0].len())?;
                (at + 1..end, end..self.dedented[at].max(end))
            }
            [Mark('('), ..] => (at + 1..self.closed[at + 1], self.block(self.closed[at + 1])),
            _ => return None,
        };
        let next = then.end
            + self.from(then.end).iter().take(2).take_while(|it| matches!(it, Mark(';' | '\n'))).count();
        let end = match self.from(next) {
            [Name("else"), ..] if !self.is_indented() => self.block(next + 1).end,
            [Name("else"), ..] if self.code.indents[next] == self.code.indents[at] => self.dedented[next],
            _ => then.end,
        };
        Some(Choice { condition, then, end })
    }
}

fn is_handler(tokens: &[Token]) -> bool {
    match tokens {
        [Mark('.'), Name("action" | "createServer"), Mark('('), ..] => true,
        [Mark('.'), Name(method), Mark('('), Text(route), Mark(','), ..] => {
            among(method, HANDLERS) && !route.contains("://")
        }
        _ => false,
    }
}

/// [`Outline::closed`] and [`Outline::dedented`]. Whatever is left open ends with the code.
fn ends(Code { tokens, indents, .. }: &Code) -> (Vec<usize>, Vec<usize>) {
    let (mut closed, mut dedented) = (vec![tokens.len(); tokens.len()], vec![tokens.len(); tokens.len()]);
    let (mut brackets, mut lines, mut heads) = (Vec::new(), Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if brackets.is_empty() && *token != Mark('\n') && matches!(tokens[..at], [] | [.., Mark('\n')]) {
            while let Some(line) = lines.pop_if(|line| indents[*line] >= indents[at]) {
                dedented[line] = at;
            }
            lines.push(at);
        }
        heads.push(lines.last().copied().unwrap_or(at));
        match token {
            Mark('(' | '[' | '{') => brackets.push(at),
            Mark(')' | ']' | '}') => brackets.pop().into_iter().for_each(|open| closed[open] = at + 1),
            _ => {}
        }
    }
    (closed, heads.into_iter().map(|head| dedented[head]).collect())
}
