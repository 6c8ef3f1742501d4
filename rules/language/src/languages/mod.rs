//! The languages, as data. A table lists words by class, in lower case, with `_` for the spaces in a phrase. The longest
//! spelling wins, and a word may be in several classes.

mod asian;
mod english;
mod european;

pub(crate) use self::english::{ABBREVIATIONS, CONTRACTIONS, NUMBERS, SHORT_FORMS, WRITINGS, by_ending};
pub(crate) use self::european::ELISIONS;
use crate::Class;

type Table = &'static [(Class, &'static str)];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Spanish,
    Portuguese,
    German,
    French,
    Japanese,
    /// Simplified and traditional.
    Chinese,
    Korean,
}

impl Language {
    pub(crate) const COUNT: usize = 8;

    pub(crate) fn classes(self) -> Table {
        match self {
            Self::English => english::ENGLISH,
            Self::Spanish => european::SPANISH,
            Self::Portuguese => european::PORTUGUESE,
            Self::German => european::GERMAN,
            Self::French => european::FRENCH,
            Self::Japanese => asian::JAPANESE,
            Self::Chinese => asian::CHINESE,
            Self::Korean => asian::KOREAN,
        }
    }

    /// Whether its words are found inside runs of characters, and not between spaces.
    pub fn is_unspaced(self) -> bool {
        matches!(self, Self::Japanese | Self::Chinese | Self::Korean)
    }

    /// Whether the last verb of a chain carries the tense and mood of them all.
    pub fn is_verb_final(self) -> bool {
        matches!(self, Self::Japanese | Self::Korean)
    }

    /// Whether a negation or a modal may follow what it is about.
    pub(crate) fn marks_after(self) -> bool {
        self.is_verb_final() || matches!(self, Self::German | Self::French)
    }
}
