//! Prose, for all that reads it: the auditor, requests, harvest and captures.
//!
//! | Step | From | To |
//! |---|---|---|
//! | [`passages`], [`lines`] | An agent's Markdown; a person's prompt | Its parts, and whose words each holds |
//! | [`Reader::read`] | A part | [`Sentence`]s of [`Word`]s, each word with its [`Class`]es |
//! | [`Sentence::mood`] | A word | Whether it is stated, denied, asked, ordered, supposed... |
//!
//! A language is a table of word classes in `languages/`. What a reader is looking for is its own [`Vocabulary`],
//! which puts the words of other languages into English, so that its rules are written once.

mod class;
mod languages;
mod markdown;
mod mood;
mod prompt;
mod reader;
mod split;
#[cfg(test)]
mod tests;
mod word;

pub use self::class::{Class, Classes};
pub use self::languages::Language;
pub use self::markdown::{Passage, Shape, passages};
pub use self::mood::Mood;
pub use self::prompt::{PromptLine, lines};
pub use self::reader::{Reader, Sentence, Vocabulary, read};
pub use self::split::sentences;
pub use self::word::{Word, Words};

/// Whose words a part of a text holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The writer's.
    Own,
    /// Somebody else's: a block quote, or what follows "she wrote:".
    Quoted,
    /// A program's: terminal output, or a host's tags.
    Pasted,
    /// A code block.
    Code,
}

/// Where a line, a sentence or a word as it was written stands in the text that it was read from.
pub fn span(part: &str, whole: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
