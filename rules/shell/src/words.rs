//! From the parser's words to ours.
//!
//! The parser can report success and yet lose a command inside a substitution, so substitutions are kept as
//! source text, and parsed on their own when they are reached.

use std::borrow::Cow;

use base::effect::UNKNOWN;
use shuck_ast::{self as ast, HeredocBodyPart, WordPart};
use shuck_parser::parser::Parser;

use super::syntax::{Part, Word};

/// Carries [`UNKNOWN`] through the parser, which has its own use for that character.
const MASK: char = '\u{f8fe}';

pub(super) fn masked(text: &str) -> Cow<'_, str> {
    if text.contains(UNKNOWN) {
        text.replace(UNKNOWN, MASK.encode_utf8(&mut [0; 4])).into()
    } else {
        text.into()
    }
}

pub(super) fn unmasked(text: &str) -> String {
    text.replace(MASK, "\0")
}

/// The operand of a `${name:-operand}`, or a pattern.
pub(super) fn operand(text: &str) -> Word {
    let line = format!("x={text}");
    let parsed = Parser::new(&line).parse();
    if let ([statement], true) = (&parsed.file.body.stmts[..], parsed.is_ok())
        && let ast::Command::Simple(simple) = &statement.command
        && let [ast::Assignment { value: ast::AssignmentValue::Scalar(word), span, .. }] =
            &*simple.assignments
        && span.end.offset() == line.len()
    {
        return SourceText(&line).word(word);
    }
    embedded(text)
}

/// `text` read like the body of a heredoc: only its expansions are special.
pub(super) fn embedded(text: &str) -> Word {
    const END: &str = "END_OF_EMBEDDED_TEXT";
    let line = format!(": <<{END}\n{text}\n{END}\n");
    let parsed = Parser::new(&line).parse();
    let redirect = parsed.file.body.stmts.first().and_then(|statement| statement.redirects.first());
    let Some(ast::RedirectTarget::Heredoc(heredoc)) = redirect.map(|redirect| &redirect.target) else {
        return vec![Part::Command(text.to_owned())];
    };
    let mut parts = SourceText(&line).heredoc_parts(&heredoc.body);
    if let Some(Part::Text(last)) = parts.last_mut() {
        last.pop();
    }
    parts
}

/// The text that a tree's spans point into.
#[derive(Debug, Clone, Copy)]
pub(super) struct SourceText<'a>(pub &'a str);

impl<'a> SourceText<'a> {
    pub(super) fn slice(self, span: ast::Span) -> &'a str {
        self.0.get(span.start.offset()..span.end.offset()).unwrap_or_default()
    }

    /// The parser cuts `{a,b}"c"` in two, so words that touch are joined.
    pub(super) fn words<'w>(self, words: impl IntoIterator<Item = &'w ast::Word>) -> Vec<Word> {
        let (mut joined, mut end) = (Vec::<Word>::new(), None);
        for word in words {
            match joined.last_mut().filter(|_| end == Some(word.span.start.offset())) {
                Some(last) => last.extend(self.word(word)),
                None => joined.push(self.word(word)),
            }
            end = Some(word.span.end.offset());
        }
        joined
    }

    pub(super) fn word(self, word: &ast::Word) -> Word {
        self.parts(&word.parts, false)
    }

    pub(super) fn heredoc(self, body: &ast::HeredocBody) -> Word {
        vec![Part::Quoted(self.heredoc_parts(body))]
    }

    fn heredoc_parts(self, body: &ast::HeredocBody) -> Word {
        let parts = body.parts.iter().map(|part| match &part.kind {
            HeredocBodyPart::Literal(text) => Part::Text(unmasked(text.as_str(self.0, part.span))),
            HeredocBodyPart::Variable(name) => Part::Parameter(name.to_string()),
            _ => expansion(self.slice(part.span)),
        });
        parts.collect()
    }

    /// After a `\"` the parser misplaces the parts of a string, so such a string is read again as a heredoc.
    fn quoted(self, parts: &[ast::WordPartNode], span: ast::Span) -> Word {
        let inner = self
            .slice(span)
            .trim_start_matches('$')
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let Some(inner) = inner.filter(|inner| inner.contains("\\\"")) else {
            return self.parts(parts, true);
        };
        let unescape = |part| match part {
            Part::Text(text) => Part::Text(text.replace("\\\"", "\"")),
            other => other,
        };
        embedded(inner).into_iter().map(unescape).collect()
    }

    fn parts(self, nodes: &[ast::WordPartNode], quoted: bool) -> Word {
        let mut word = Word::new();
        for node in nodes {
            match &node.kind {
                // zsh's `=(…)`, which the parser takes for text.
                WordPart::Literal(_) if !quoted && self.slice(node.span).starts_with("=(") => {
                    word.push(expansion(self.slice(node.span)))
                }
                WordPart::Literal(text) => literal(text.syntax_str(self.0, node.span), quoted, &mut word),
                WordPart::SingleQuoted { value, .. } => word.push(Part::Text(unmasked(value.slice(self.0)))),
                WordPart::DoubleQuoted { parts, .. } => {
                    word.push(Part::Quoted(self.quoted(parts, node.span)))
                }
                WordPart::Variable(name) => word.push(Part::Parameter(name.to_string())),
                WordPart::ZshQualifiedGlob(_) => literal(self.slice(node.span), false, &mut word),
                _ => word.push(expansion(self.slice(node.span))),
            }
        }
        word
    }
}

/// Takes the backslashes out of a literal.
fn literal(text: &str, quoted: bool, word: &mut Word) {
    let plain = |text: &str| if quoted { Part::Text(unmasked(text)) } else { Part::Bare(unmasked(text)) };
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        word.push(plain(before));
        let mut chars = after.chars();
        match chars.next() {
            Some('\n') => {}
            Some(c) if !quoted || matches!(c, '$' | '`' | '"' | '\\') => word.push(Part::Text(c.into())),
            kept => word.push(Part::Text(['\\'].into_iter().chain(kept).collect())),
        }
        rest = chars.as_str();
    }
    word.push(plain(rest));
}

/// Tells an expansion by its brackets.
fn expansion(text: &str) -> Part {
    let inside = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close).map(str::to_owned);
    let backticks =
        || inside("`", "`").map(|text| text.replace("\\`", "`").replace("\\$", "$").replace("\\\\", "\\"));
    (inside("$((", "))").or_else(|| inside("$[", "]")).map(Part::Opaque))
        .or_else(|| inside("$(", ")").or_else(backticks).map(Part::Command))
        .or_else(|| inside("${", "}").map(Part::Parameter))
        .or_else(|| ["<(", ">(", "=("].iter().find_map(|open| inside(open, ")")).map(Part::Process))
        .unwrap_or_else(|| Part::Opaque(text.trim_start_matches('$').to_owned()))
}
