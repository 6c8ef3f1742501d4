//! Sentences as words: which language each is in, where its words end, and what each does.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use crate::Class::*;
use crate::Language::{self, *};
use crate::split::{self, Unit};
use crate::{Classes, Word, languages, word};

/// For each language, English words and the spellings that are read as them. A phrase is written with `_` for its
/// spaces. A word that has none of its own takes the classes of the English word.
pub type Vocabulary = &'static [(Language, &'static [(&'static str, &'static str)])];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// A slice of the text that was read.
    pub text: &'a str,
    pub language: Language,
    pub words: Vec<Word<'a>>,
}

impl<'a> Sentence<'a> {
    /// The runs of words between its joints.
    pub fn clauses(&self) -> impl Iterator<Item = &[Word<'a>]> {
        self.words.split(Word::is_joint).filter(|clause| !clause.is_empty())
    }
}

/// Reads `text` with no vocabulary.
pub fn read(text: &str) -> Vec<Sentence<'_>> {
    static PLAIN: Reader = Reader::new(&[]);
    PLAIN.read(text)
}

/// Kept in a `static`, it builds the index of a language when it first needs it.
pub struct Reader {
    vocabulary: Vocabulary,
    lexicons: [OnceLock<Lexicon>; Language::COUNT],
}

type Lexicon = HashMap<&'static str, Meaning>;

/// What a lexicon knows of a spelling.
#[derive(Clone, Copy, Default)]
struct Meaning {
    classes: Classes,
    gloss: Option<&'static str>,
    /// The most units in a spelling that starts with this one.
    reach: usize,
}

impl Meaning {
    fn is_word(&self) -> bool {
        self.gloss.is_some() || !self.classes.is_empty()
    }
}

impl Reader {
    pub const fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, lexicons: [const { OnceLock::new() }; Language::COUNT] }
    }

    pub fn read<'a>(&self, text: &'a str) -> Vec<Sentence<'a>> {
        self.read_in(text, self.language(text))
    }

    /// Reads a part of a text that is mostly in `usual`, which settles a sentence too short to tell.
    pub fn read_in<'a>(&self, text: &'a str, usual: Language) -> Vec<Sentence<'a>> {
        let read = |text| {
            let units = split::units(text);
            let language = self.identify(&units, Some(usual));
            Sentence { text, language, words: self.words(text, &units, language) }
        };
        split::sentences(text).into_iter().map(read).filter(|sentence| !sentence.words.is_empty()).collect()
    }

    /// The language that `text` is mostly in, by its beginning.
    pub fn language(&self, text: &str) -> Language {
        const SAMPLE: usize = 2_000;
        self.identify(&split::units(&text[..text.floor_char_boundary(SAMPLE)]), None)
    }

    /// The script tells, or else the language that knows the most words.
    fn identify(&self, units: &[Unit], usual: Option<Language>) -> Language {
        let known = |language| {
            let lexicon = self.lexicon(language);
            // Any language borrows "commit" and "push".
            let tells = |meaning: &Meaning| meaning.is_word() && meaning.classes != Verb.into();
            let is_known = |unit: &&Unit| lexicon.get(&*unit.text).is_some_and(tells);
            units.iter().filter(|unit| unit.classes.is_empty()).filter(is_known).count()
        };
        let is_inflected =
            |unit: &&Unit| unit.classes.is_empty() && languages::by_ending(&unit.text).meets(Past);
        let english = known(English) + units.iter().filter(is_inflected).count();
        let unspaced = || units.iter().filter(|unit| unit.is_unspaced());
        let has = |script: Range<char>| unspaced().any(|unit| unit.text.starts_with(|c| script.contains(&c)));
        if unspaced().count() > english {
            return match usual {
                _ if has('\u{ac00}'..'\u{d7b0}') => Korean,
                _ if has('\u{3041}'..'\u{3100}') => Japanese,
                Some(Japanese) => Japanese,
                _ => Chinese,
            };
        }
        // Most text is plainly English, and needs no other index.
        let words = units.iter().filter(|unit| unit.classes.is_empty()).count();
        let has_accents = || units.iter().any(|unit| unit.classes.is_empty() && !unit.text.is_ascii());
        let is_plain = match usual {
            None => english * 3 >= words,
            Some(English) => english * 3 >= words || words <= 2 || (english > 0 && !has_accents()),
            Some(_) => false,
        };
        if is_plain {
            return English;
        }
        let usual = usual.map(|usual| if usual.is_unspaced() { English } else { usual });
        let score = |language| {
            2 * if language == English { english } else { known(language) }
                + if Some(language) == usual { 3 } else { 0 }
        };
        // Of equals the last wins.
        let spaced = [French, German, Portuguese, Spanish, English];
        spaced.into_iter().max_by_key(|it| score(*it)).unwrap_or(English)
    }

    fn lexicon(&self, language: Language) -> &Lexicon {
        self.lexicons[language as usize].get_or_init(|| {
            let mut lexicon = Lexicon::with_capacity(800);
            for (class, spellings) in language.classes() {
                enter(&mut lexicon, spellings, |meaning| meaning.classes = meaning.classes | *class);
            }
            let glosses = self.vocabulary.iter().filter(|(of, _)| *of == language).flat_map(|(_, it)| *it);
            for (gloss, spellings) in glosses {
                enter(&mut lexicon, spellings, |meaning| meaning.gloss = Some(gloss));
            }
            lexicon
        })
    }

    fn words<'a>(&self, text: &'a str, mut units: &[Unit], language: Language) -> Vec<Word<'a>> {
        let mut words = Vec::new();
        // Any language borrows English terms.
        let longest = |units: &[Unit]| {
            let found = [English, language].into_iter().filter_map(|it| longest(self.lexicon(it), units));
            found.max_by_key(|(length, _)| *length)
        };
        while let Some(first) = units.first() {
            let found = longest(units);
            let goes_on = |at: &usize| {
                let (last, next) = (&units[at - 1], &units[*at]);
                let is_joined = last.is_unspaced() && next.is_unspaced() && last.at.end == next.at.start;
                is_joined && longest(&units[*at..]).is_none()
            };
            // What lies between the known words of an unspaced script is one word.
            let length = found.map_or_else(|| 1 + (1..units.len()).take_while(goes_on).count(), |it| it.0);
            let (taken, rest) = units.split_at(length);
            let meaning = found.map(|(_, meaning)| meaning).unwrap_or_default();
            let spelling = meaning.gloss.map_or_else(|| join(taken), str::to_owned);
            let classes = match first.classes | meaning.classes {
                own if own.is_empty() => self.english_classes(&spelling),
                own => own,
            };
            let raw = &text[first.at.start..taken[length - 1].at.end];
            words.push(Word { text: spelling, raw, classes });
            units = rest;
        }
        words
    }

    fn english_classes(&self, spelling: &str) -> Classes {
        match self.lexicon(English).get(spelling).filter(|meaning| !meaning.classes.is_empty()) {
            Some(meaning) => meaning.classes,
            None if word::number(spelling).is_some() => Number.into(),
            None => languages::by_ending(spelling),
        }
    }
}

fn enter(lexicon: &mut Lexicon, spellings: &'static str, set: impl Fn(&mut Meaning)) {
    for spelling in spellings.split_ascii_whitespace() {
        set(lexicon.entry(spelling).or_default());
        let (first, length) = match spelling.chars().next().filter(|c| split::is_unspaced(*c)) {
            Some(c) => (&spelling[..c.len_utf8()], spelling.chars().count()),
            None => (spelling.split('_').next().unwrap_or(spelling), spelling.split('_').count()),
        };
        if length > 1 {
            let opening = lexicon.entry(first).or_default();
            opening.reach = opening.reach.max(length);
        }
    }
}

/// The longest spelling in `lexicon` that `units` start with, and how many of them it takes.
fn longest(lexicon: &Lexicon, units: &[Unit]) -> Option<(usize, Meaning)> {
    let first = units.first().filter(|first| first.classes.is_empty())?;
    let opening = lexicon.get(&*first.text)?;
    let near = units.iter().take(opening.reach).take_while(|unit| !unit.classes.meets(Code | Quote)).count();
    let phrase = |length| Some((length, *lexicon.get(&*join(&units[..length]))?));
    (2..=near).rev().filter_map(phrase).chain([(1, *opening)]).find(|(_, meaning)| meaning.is_word())
}

fn join(units: &[Unit]) -> String {
    let texts: Vec<_> = units.iter().map(|unit| unit.text.as_str()).collect();
    texts.join(if units.first().is_some_and(Unit::is_unspaced) { "" } else { "_" })
}
