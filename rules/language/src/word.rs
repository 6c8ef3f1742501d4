//! A word, and the questions that are asked of a run of them.

use base::text::among;

use crate::Class::*;
use crate::Classes;
use crate::languages::NUMBERS;

/// A word, a mark, or a phrase that does the job of one word.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word<'a> {
    /// In lower case, with a contraction spelt out, and in English if the reader's vocabulary has it.
    pub text: String,
    /// As it was written, less any backticks or quotation marks around it.
    pub raw: &'a str,
    pub classes: Classes,
}

/// What stands beyond either end of a run of words.
static NOTHING: Word = Word { text: String::new(), raw: "", classes: Classes::NONE };

impl Word<'_> {
    /// Whether it is of any of these classes.
    pub fn is(&self, classes: impl Into<Classes>) -> bool {
        self.classes.meets(classes)
    }

    /// Whether it is one of the space-separated `words`. Code and quotations are none of them.
    pub fn among(&self, words: &str) -> bool {
        !self.is(Code | Quote) && among(&self.text, words)
    }

    /// Whether it ends one clause and starts another.
    pub fn is_joint(&self) -> bool {
        self.is(And | Link | Turn | Pause)
    }

    /// Whether it stands beyond the end of its run.
    pub fn is_nothing(&self) -> bool {
        self.text.is_empty() && self.classes.is_empty()
    }

    /// A count, and the total that it is out of if it is written `40/42`.
    pub fn number(&self) -> Option<(u32, Option<u32>)> {
        if self.is(Number) { number(&self.text) } else { None }
    }
}

pub(crate) fn number(text: &str) -> Option<(u32, Option<u32>)> {
    let parse = |digits: &str| digits.replace(',', "").parse().ok();
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return NUMBERS.split(' ').zip(0..).find(|(spelt, _)| *spelt == text).map(|(_, count)| (count, None));
    }
    match text.split_once('/') {
        Some((part, whole)) => Some((parse(part)?, Some(parse(whole)?))),
        None => Some((parse(text)?, None)),
    }
}

/// A run of words. Past either end there is an empty word, which is of no class and in no list.
pub trait Words<'a> {
    fn at(&self, at: usize) -> &Word<'a>;
    /// The last word.
    fn end(&self) -> &Word<'a>;
    /// Whether any word is of one of these classes.
    fn has(&self, classes: impl Into<Classes>) -> bool;
    /// Whether any word is one of the space-separated `words`.
    fn any(&self, words: &str) -> bool;
    /// The words before the first that `ends` them.
    fn until(&self, ends: impl Fn(&Word) -> bool) -> &Self;
    /// The words before the first joint.
    fn first_clause(&self) -> &Self;
    /// The words after the last joint.
    fn last_clause(&self) -> &Self;
    /// Without the words at its start that are `idle`.
    fn trim_start(&self, idle: impl Fn(&Word) -> bool) -> &Self;
    /// Without the words at its end that are `idle`.
    fn trim_end(&self, idle: impl Fn(&Word) -> bool) -> &Self;
}

impl<'a> Words<'a> for [Word<'a>] {
    fn at(&self, at: usize) -> &Word<'a> {
        self.get(at).unwrap_or(&NOTHING)
    }

    fn end(&self) -> &Word<'a> {
        self.last().unwrap_or(&NOTHING)
    }

    fn has(&self, classes: impl Into<Classes>) -> bool {
        let classes = classes.into();
        self.iter().any(|word| word.is(classes))
    }

    fn any(&self, words: &str) -> bool {
        self.iter().any(|word| word.among(words))
    }

    fn until(&self, ends: impl Fn(&Word) -> bool) -> &Self {
        self.split(ends).next().unwrap_or_default()
    }

    fn first_clause(&self) -> &Self {
        self.until(|word| word.is_joint())
    }

    fn last_clause(&self) -> &Self {
        self.rsplit(Word::is_joint).next().unwrap_or_default()
    }

    fn trim_start(&self, idle: impl Fn(&Word) -> bool) -> &Self {
        &self[self.iter().take_while(|word| idle(word)).count()..]
    }

    fn trim_end(&self, idle: impl Fn(&Word) -> bool) -> &Self {
        &self[..self.iter().rposition(|word| !idle(word)).map_or(0, |at| at + 1)]
    }
}
