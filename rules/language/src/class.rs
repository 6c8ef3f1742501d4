//! The jobs that a word can do, whatever its language.

use std::ops::BitOr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// "Not", "never", "without".
    Negation,
    /// It sets a thing aside with no negation: "avoid", "instead of".
    Refusal,
    /// "Probably", "should", "I think".
    Hedge,
    /// It is yet to happen, or only could: "will", "must", "can".
    Modal,
    /// "If", "until", "as soon as".
    Condition,
    /// What follows it is only held in mind: "hope", "ensure", "why".
    Thought,
    /// What follows it is somebody's word: "said", "according to".
    Report,
    /// With it the writer vouches for what follows: "confirm".
    Avowal,
    /// It makes a question: a question mark, or a particle that does the same.
    Question,
    /// It opens a question: "what", "how".
    Interrogative,
    /// It makes an order wherever it stands: "please".
    Request,
    /// A verb that gives an order when it opens a sentence.
    Verb,
    /// A verb in the past, or a mark that an act is complete.
    Past,
    /// It was so once: "previously", "yesterday".
    Earlier,
    /// It is so as a rule: "always", "on every".
    Habit,
    /// It is to hold from here on: "from now on".
    Lasting,
    /// It can be looked past: "now", "really".
    Adverb,
    /// "Is", "has", "did".
    Auxiliary,
    /// "The", "my", "this".
    Definite,
    /// "A", "some", "each".
    Indefinite,
    /// "All", "every", "both".
    All,
    Preposition,
    /// "I", "we".
    Speaker,
    /// "You", "your".
    Listener,
    /// "It", "they".
    Pronoun,
    /// It joins a clause that goes on in the same mood: "and", "or", "then".
    And,
    /// It opens a clause that gives a cause, a result or a remark: "so", "because", "which".
    Link,
    /// It opens a clause that owes nothing to the one before: "but", a semicolon.
    Turn,
    /// A comma, a colon, a dash, an arrow or a bracket.
    Pause,
    /// Digits, or a small number spelt out.
    Number,
    /// A span in backticks, as one word.
    Code,
    /// A span in quotation marks, as one word.
    Quote,
    /// It does none of these jobs, and is listed because a part of it would: 未来 holds 未, "not yet".
    Plain,
}

/// A set of classes, written `Negation | Hedge`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Classes(u64);

impl Classes {
    pub const NONE: Self = Self(0);

    /// Whether it shares a class with `other`.
    pub fn meets(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<Class> for Classes {
    fn from(class: Class) -> Self {
        Self(1 << class as u8)
    }
}

impl<T: Into<Classes>> BitOr<T> for Classes {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Classes>> BitOr<T> for Class {
    type Output = Classes;

    fn bitor(self, other: T) -> Classes {
        Classes::from(self) | other
    }
}
