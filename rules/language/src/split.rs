//! Text into sentences, and a sentence into its smallest units, before any language is known.

use std::ops::Range;

use base::text::among;

use crate::Class::{self, *};
use crate::Classes;
use crate::languages::{ABBREVIATIONS, CONTRACTIONS, ELISIONS, SHORT_FORMS};

/// Marks that mean the same, the word that they are read as, and its class.
const MARKS: &[(&str, &str, Class)] = &[
    ("✅✓✔☑🟢⭕", "✅", Plain),
    ("❌✗✘🔴", "❌", Plain),
    ("⚠⏳⏭❓⬜☐", "⚠", Plain),
    ("—–-―", "—", Pause),
    ("→⇒=➡", "→", Pause),
    ("&+＆＋", "and", And),
    (",/|·•，、／・", ",", Pause),
    (";；", ";", Turn),
    (":：", ":", Pause),
    ("([（【", "(", Pause),
    (")]）】", ")", Pause),
    ("?？¿", "?", Question),
    ("~≈", "about", Preposition),
];
const QUOTES: &[(char, char)] = &[
    ('`', '`'),
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('‘', '’'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
];
/// How many bytes on a closing quotation mark is looked for.
const LONGEST_QUOTE: usize = 600;

/// A spaced word, a mark, a span of code, a quotation, or one character of an unspaced script.
pub struct Unit {
    pub text: String,
    pub at: Range<usize>,
    /// What its form alone shows.
    pub classes: Classes,
}

impl Unit {
    pub fn is_unspaced(&self) -> bool {
        self.classes.is_empty() && self.text.starts_with(is_unspaced)
    }
}

/// Chinese and Japanese mark no ends of words, and Korean joins its endings on.
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic() && !('\u{ff01}'..='\u{ff5e}').contains(&c)
}

/// The sentences of `text`, each with its closing mark. None runs past the end of a line, or ends inside code or a
/// quotation.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines() {
        let (mut start, mut at) = (0, 0);
        while let Some(c) = line[at..].chars().next() {
            let before = &line[..at];
            at += enclosed(before, &line[at..]).map_or(c.len_utf8(), |(_, length)| length);
            if !"。！？.!?".contains(c) {
                continue;
            }
            let rest = line[at..].trim_start_matches(['*', '_', ')', '）', '！', '？']);
            let is_open = rest.is_empty() || rest.starts_with(|c: char| c.is_whitespace() || is_unspaced(c));
            let last = || before.rsplit([' ', '(']).next().unwrap_or_default().to_lowercase();
            if !c.is_ascii() || (is_open && !among(&last(), ABBREVIATIONS)) {
                at = line.len() - rest.len();
                found.push(line[std::mem::replace(&mut start, at)..at].trim());
            }
        }
        found.push(line[start..].trim());
    }
    found.retain(|sentence| !sentence.is_empty());
    found
}

pub fn units(text: &str) -> Vec<Unit> {
    let (mut units, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let (before, rest, start) = (&text[..at], &text[at..], at);
        if let Some((inner, length)) = enclosed(before, rest) {
            let from = start + c.len_utf8();
            let class = if c == '`' { Code } else { Quote };
            units.push(Unit { text: fold(inner), at: from..from + inner.len(), classes: class.into() });
            at += length;
        } else if let Some(length) = word_length(before, rest) {
            at += length;
            let unit = |text: String| Unit { text, at: start..at, classes: Classes::NONE };
            units.extend(spell_out(fold(&rest[..length])).into_iter().map(unit));
        } else {
            let arrow = rest.starts_with("->") || rest.starts_with("=>");
            at += if arrow { 2 } else { c.len_utf8() };
            let mark = MARKS.iter().find(|(marks, ..)| marks.contains(if arrow { '→' } else { c }));
            let unit = |(_, word, class): &(&str, &str, Class)| Unit {
                text: (*word).to_owned(),
                at: start..at,
                classes: (*class).into(),
            };
            units.extend(mark.map(unit));
        }
    }
    units
}

/// In lower case, with plain apostrophes, and with full-width letters and digits made narrow.
fn fold(text: &str) -> String {
    let plain = |c: char| match c {
        '’' => '\'',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    };
    text.chars().map(plain).flat_map(char::to_lowercase).collect()
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// What lies between the mark that opens `text` and its partner, and the length of the whole.
fn enclosed<'a>(before: &str, text: &'a str) -> Option<(&'a str, usize)> {
    let (opener, closer) = QUOTES.iter().find(|(opener, _)| text.starts_with(*opener))?;
    let rest = &text[opener.len_utf8()..];
    // An apostrophe, or the sign for inches.
    if matches!(opener, '\'' | '"' | '‘') && (before.ends_with(in_word) || rest.starts_with(' ')) {
        return None;
    }
    let is_apostrophe = |end: usize| matches!(closer, '\'' | '’') && rest[end..].starts_with(in_word);
    let mut ends = rest[..rest.floor_char_boundary(LONGEST_QUOTE)].match_indices(*closer);
    let (at, mark) = ends.find(|(at, mark)| !is_apostrophe(at + mark.len()))?;
    Some((&rest[..at], opener.len_utf8() + at + mark.len()))
}

/// A word runs on through the marks inside paths, options, addresses and numbers.
fn word_length(before: &str, text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    if is_unspaced(first) {
        return Some(first.len_utf8());
    }
    let lead = text.bytes().take(6).take_while(|byte| b"-./~#@".contains(byte)).count();
    let is_rough = first == '~' && lead == 1;
    if !text[lead..].starts_with(in_word)
        || is_rough
        || (lead > 0 && before.ends_with(is_unspaced) && first != '#')
    {
        return None;
    }
    let mut chars = text.char_indices().skip(lead).peekable();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |&(_, next)| next);
        let digits = || text[at + 1..].bytes().take(4).take_while(u8::is_ascii_digit).count();
        let thousands = c == ',' && first.is_ascii_digit() && digits() == 3;
        let inner =
            "-_./:'’@#=".contains(c) && (in_word(next) || "/_".contains(next) || (c, next) == ('/', '.'));
        if !(in_word(c) || c == '%' || inner || thousands) {
            return Some(at);
        }
    }
    Some(text.len())
}

/// "Don't" as "do" and "not", and "j'ai" as "j" and "ai".
fn spell_out(word: String) -> Vec<String> {
    let pair = |first: &str, second: &str| vec![first.to_owned(), second.to_owned()];
    let bare = word.replace('\'', "");
    if let Some((_, first, second)) = SHORT_FORMS.iter().find(|(short, ..)| *short == bare) {
        return pair(first, second);
    }
    if bare.len() == word.len() {
        return vec![word];
    }
    let contraction = CONTRACTIONS.iter().find_map(|(end, full, stems)| {
        let stem = word.strip_suffix(end).filter(|stem| stems.is_empty() || among(stem, stems))?;
        Some(pair(stem, full))
    });
    let elision =
        || word.split_once('\'').filter(|(first, _)| among(first, ELISIONS)).map(|(a, b)| pair(a, b));
    contraction.or_else(elision).unwrap_or_else(|| vec![word.clone()])
}
