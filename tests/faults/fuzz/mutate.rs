//! Making odd inputs out of ordinary ones.

use fastrand::Rng;

/// What breaks any parser: wide characters, those whose length changes with their case, and numbers at the edges.
const ANYWHERE: &[&str] = &[
    "é",
    "İ",
    "ß",
    "K",
    "✅",
    "👩‍🔬",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "’",
    "\0",
    "\r\n",
    "\n",
    "\t",
    " ",
    "\\",
    "\"",
    "'",
    "0",
    "-1",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e999",
];
const LONGEST: usize = 60_000;

/// One of `seeds`, changed in a few places. `words` are those of the parser's own grammar.
pub fn mutant(random: &mut Rng, seeds: &[String], words: &[&str]) -> String {
    let mut text = seeds[random.usize(..seeds.len())].clone();
    for _ in 0..random.usize(1..=5) {
        let span = span(random, &text);
        let (at, piece) = (span.start..span.start, text[span.clone()].to_owned());
        let (word, odd) = (words[random.usize(..words.len())], ANYWHERE[random.usize(..ANYWHERE.len())]);
        let other = &seeds[random.usize(..seeds.len())];
        match random.u8(..20) {
            0..=2 => text.replace_range(span, ""),
            3..=6 => text.replace_range(at, word),
            7..=8 => text.replace_range(span, word),
            9..=11 => text.replace_range(at, odd),
            12 => text.replace_range(span, odd),
            13..=15 => text.replace_range(span, &other[self::span(random, other)]),
            16 => text.replace_range(at, other),
            17 => text.truncate(span.start),
            18 => text.replace_range(at, &piece.repeat(1 << random.u8(..10))),
            _ => text.replace_range(at, &word.repeat(1 << random.u8(..13))),
        }
        text.truncate(text.floor_char_boundary(LONGEST));
    }
    text
}

fn span(random: &mut Rng, text: &str) -> std::ops::Range<usize> {
    let (start, longest) = (text.floor_char_boundary(random.usize(..=text.len())), 1 << random.u8(..7));
    start..text.floor_char_boundary(start + random.usize(..=longest))
}
