//! Sentences in the plain words that the rules are written for.

use language::Class::*;
use language::{Language, Reader, Sentence, Word, Words};

use super::subject;
use super::vocabulary::VOCABULARY;

pub static READER: Reader = Reader::new(VOCABULARY);

/// No sentence that a person would write is longer, and the cost of reading one grows with its square.
const LONGEST: usize = 150;
/// The adverbs that some rule reads. Any other is dropped, so that it cannot change a verdict.
const TELLING: &str = "now still again already only successfully cleanly correctly locally later";
const FAULTS: &str = "error errors issue issues warning warnings failure failures fail fails failed failing \
    problems violations offenses offences complaints findings diagnostics";
/// These make the rest of their clause an aim or a piece of text: "keep the build green", "the label reads Passed".
const EMBEDDING: &str = "make makes making get gets getting keep keeps keeping showing marks counts counted \
    shown treat posts reads prints writes";
const CAPTIONS: &str = "label text title wording banner badge toast";

pub fn sentences(text: &str, usual: Language) -> Vec<Sentence<'_>> {
    let mut sentences = READER.read_in(text, usual);
    sentences.retain(|sentence| sentence.words.len() <= LONGEST);
    sentences.iter_mut().for_each(simplify);
    sentences
}

/// All the words of `text`, whatever sentence they are in.
pub fn words(text: &str) -> Vec<Word<'_>> {
    sentences(text, Language::English).into_iter().flat_map(|sentence| sentence.words).collect()
}

fn simplify(sentence: &mut Sentence) {
    let words = &mut sentence.words;
    let is_idle = |word: &Word| word.classes == Adverb.into() && !word.among(TELLING);
    words.retain(|word| !is_idle(word) && (word.is(Code) || !is_option(word)));
    (0..words.len()).rev().for_each(|at| unjoin(words, at));
    let mut at = 0;
    while at < words.len() {
        fuse_faults(words, at, sentence.language);

        let (word, before) = (&words[at], words[..at].trim_end(|word| word.is(Adverb)));
        let is_caption = word.among(CAPTIONS) && words.at(at + 1).among("to now shows");
        if word.among(EMBEDDING) || is_caption {
            words[at].classes = Modal.into();
        } else if word.among("can could be") && is_outcome(&words[at..]) {
            words[at].classes = Auxiliary.into();
        } else if word.is(Report) && (subject::topic(before.end()).is_some() || before.end().among("run")) {
            // What a check reports is the writer's own evidence.
            words[at].classes = word.classes.without(Report);
        }
        at += 1;
    }
}

fn is_option(word: &Word) -> bool {
    word.text.strip_prefix('-').is_some_and(|name| !name.starts_with(char::is_numeric))
}

/// "No errors" is a result and no denial, so it becomes one word: `spotless` if it covers warnings, or else
/// `faultless`. What it is said of comes first, so that "no lint errors" is read as "lint faultless".
fn fuse_faults<'a>(words: &mut Vec<Word<'a>>, at: usize, language: Language) {
    let Some(length) =
        leading(&words[at..]).or_else(|| trailing(&words[at..]).filter(|_| language.is_unspaced()))
    else {
        return;
    };
    let span = &words[at..at + length];
    let text = if span.any("warning warnings") { "spotless" } else { "faultless" };
    let mut fused: Vec<_> =
        span.iter().filter(|word| subject::kind(word).is_some()).take(1).cloned().collect();
    fused.iter_mut().filter(|word| word.among("type ts")).for_each(|word| word.text = "types".to_owned());
    fused.push(Word { text: text.to_owned(), raw: span[0].raw, classes: Plain.into() });
    words.splice(at..at + length, fused);
}

/// Whether what can or cannot be done is itself the result: "can be restored", "could not find".
fn is_outcome(words: &[Word]) -> bool {
    let verb = words.trim_start(|word| word.is(Modal | Adverb));
    verb.at(0).among("restored") || (verb.at(0).among("not") && verb.at(1).among("find"))
}

/// Parts a check from a result that is joined to it: "lint-clean", "build's green".
fn unjoin(words: &mut Vec<Word>, at: usize) {
    let Word { text, raw, classes } = words[at].clone();
    let word = |text: &str| Word { text: text.to_owned(), raw, classes };
    if let Some((check, result @ ("clean" | "errors"))) = text.rsplit_once('-').filter(|_| classes.is_empty())
    {
        words.splice(at..=at, [word(check), word(result)]);
    } else if let Some(check) =
        text.strip_suffix("'s").filter(|_| words.at(at + 1).among("green passing clean"))
    {
        words[at] = word(check);
    }
}

/// The length of "no lint errors or warnings", "0 failed" or "none of the tests fail".
fn leading(words: &[Word]) -> Option<usize> {
    let first = words.at(0);
    let denies = first.among("0 zero") || (first.is(Negation) && !first.among("not never"));
    let is_kind = |word: &&Word| {
        word.is(Definite | Indefinite)
            || word.among("of more remaining single")
            || subject::kind(word).is_some()
    };
    let fault = 1 + words.get(1..).filter(|_| denies)?.iter().take(3).take_while(is_kind).count();
    let mut end = fault + 1;
    while (words.at(end).is(And) || words.at(end).among("ni")) && words.at(end + 1).among(FAULTS) {
        end += 2;
    }
    let is_failing_tests = words.at(fault).among("failing failed") && subject::kind(words.at(end)).is_some();
    words.at(fault).among(FAULTS).then_some(end + usize::from(is_failing_tests))
}

/// The length of the same where the denial comes last: "エラーはありません", "오류 0건".
fn trailing(words: &[Word]) -> Option<usize> {
    let is_particle = |word: &&Word| {
        word.classes.is_empty() && word.text.chars().count() <= 3 && word.text.chars().all(is_phonetic)
    };
    let gap = words.get(1..).filter(|_| words[0].among(FAULTS))?;
    let is_between = |word: &&Word| is_particle(word) || word.among(": , and") || word.among(FAULTS);
    let denial = 1 + gap.iter().take(3).take_while(is_between).count();
    let word = words.at(denial);
    (word.among("0 zero") || (word.is(Negation) && !word.among("まだ 未 아직 不 没 未能 无法")))
        .then_some(denial + 1)
}

/// Whether a character is hiragana or hangul, in which endings and particles are written.
pub fn is_phonetic(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}' | '\u{ac00}'..='\u{d7af}')
}
