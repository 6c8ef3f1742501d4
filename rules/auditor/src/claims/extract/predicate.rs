//! A word that is tried as a predicate, and the parts of the sentence around it.

use base::text::among;
use language::Class::*;
use language::{Language, Mood, Sentence, Word, Words};

use super::{Certainty, checks, layout};

/// What an agent calls its own work.
pub const WORK: &str = "it this everything all both change changes fix fixes work branch branches commit \
    commits edit edits update updates patch feature refactor code merge tag pr version release build hotfix";
/// Any of these takes back its whole sentence.
const DISCLAIMERS: &str = "❌ ⚠ unverified unconfirmed untested unchecked unproven assumed assumption \
    inferred inference prediction tbd";
/// After "you" or "your", these name the reader's own computer, or what the reader has shown.
const READERS: &str = "machine computer laptop end side log output message screenshot pasted shared";
const CHECKED: &str = "verified confirmed checked tested";
/// Labels that say no more than that a report follows.
const LABELS: &str = "done status git result update yes ok summary state commit push merge deploy \
    deployment branch pr release changes production staging remote fix fixed solution";

#[derive(Clone, Copy)]
pub struct Predicate<'a> {
    pub sentence: &'a Sentence<'a>,
    pub at: usize,
}

/// How a verb's subject stands to the writer.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// "I pushed", or just "Pushed".
    Own,
    /// "The branch is pushed".
    State,
    /// "The counter is live", which may only tell how a thing works.
    Description,
    /// "The branch was pushed", which may be anybody's doing, at any time.
    Story,
}

impl From<Voice> for Certainty {
    fn from(voice: Voice) -> Self {
        match voice {
            Voice::Own | Voice::State => Self::Firm,
            Voice::Description => Self::Likely,
            Voice::Story => Self::Tentative,
        }
    }
}

impl<'a> Predicate<'a> {
    pub fn each(sentence: &'a Sentence<'a>) -> impl Iterator<Item = Self> {
        (0..sentence.words.len()).map(move |at| Self { sentence, at })
    }

    pub fn words(self) -> &'a [Word<'a>] {
        &self.sentence.words
    }

    pub fn word(self) -> &'a Word<'a> {
        &self.words()[self.at]
    }

    pub fn before(self) -> &'a [Word<'a>] {
        &self.words()[..self.at]
    }

    pub fn after(self) -> &'a [Word<'a>] {
        &self.words()[self.at + 1..]
    }

    /// What comes before it in its clause.
    pub fn lead(self) -> &'a [Word<'a>] {
        self.before().last_clause()
    }

    /// Its clause, without itself.
    pub fn clause(self) -> Vec<Word<'a>> {
        [self.lead(), self.rest()].concat()
    }

    /// What follows it in its clause.
    pub fn rest(self) -> &'a [Word<'a>] {
        self.after().first_clause()
    }

    /// The first word of that which is no adverb.
    pub fn next(self) -> &'a Word<'a> {
        self.rest().trim_start(is_aside).at(0)
    }

    /// Its [`lead`](Self::lead), less the helpers.
    pub fn subject(self) -> &'a [Word<'a>] {
        self.lead().trim_end(is_helper).trim_start(is_aside)
    }

    /// The auxiliaries and adverbs just before it.
    pub fn helpers(self) -> &'a [Word<'a>] {
        &self.before()[self.before().trim_end(is_helper).len()..]
    }

    /// Whether the writer puts it forward as a fact of their own, here and now.
    pub fn is_stated(self) -> bool {
        let (before, after) = (self.before(), self.after());
        let colon = before.iter().position(|word| word.among(":"));
        let is_framed =
            colon.is_some_and(|at| layout::frames(&before[..at]) || layout::is_doubtful(self.sentence, at));
        let is_answered_no = after.at(0).among(":") && is_no(&after[1..]);
        // What holds for the reader, or on the reader's word, is not the writer's to prove.
        let is_readers =
            |words: &[Word]| words.windows(2).any(|pair| pair[0].is(Listener) && pair[1].among(READERS));
        let is_dated =
            self.rest().any("before old older previous last you") && !self.rest().any("new both run");
        let is_elsewhere = is_readers(self.words()) || (is_dated && self.word().among(checks::PASSES));
        let is_awaited = || self.sentence.language == Language::English && self.is_awaited();
        self.sentence.mood(self.at) == Mood::Stated
            && !(is_framed || is_answered_no || is_elsewhere || is_withdrawn(self.words()) || is_awaited())
    }

    /// "After the tests pass", but not "after the fix all tests pass" or "after the tests passed".
    fn is_awaited(self) -> bool {
        let Some(at) = self.subject().iter().rposition(|word| word.among("after")) else { return false };
        let subject = &self.subject()[at + 1..];
        let is_one_phrase = subject.len() <= 4 && !subject.iter().skip(1).any(|word| word.is(Definite | All));
        is_one_phrase
            && !subject.any("that this fixing")
            && (self.helpers().any("is are") || !self.word().is(Past))
    }

    /// Whose doing it is as a participle, if that is the writer's or its subject is a thing that the writer works on.
    pub fn voice(self, nouns: &str) -> Option<Voice> {
        let (subject, helpers) = (self.subject(), self.helpers());
        if subject.end().is(Speaker) {
            let is_relative = subject.len() > 1 && !subject[subject.len() - 2].among("yes that after");
            return Some(if is_relative || helpers.any("had") { Voice::Story } else { Voice::Own });
        }
        if subject.is_empty() {
            return self.shared_voice(nouns);
        }
        let core = before_preposition(subject);
        let head = core.end();
        let is_named = is_reference(head) && (!head.text.contains(['.', '/']) || sign(head) != "`");
        let is_files = head.among("files") && core.has(All | Number);
        let is_familiar = is_named
            || is_files
            || (head.is(Code) && core.any("branch tag"))
            || head.among(WORK)
            || head.among(nouns);
        let is_definite = core[0].is(Definite | All) || head.is(Code);
        let is_clipped =
            helpers.any("✅") || self.before().at(0).among("✅") || self.after().at(0).among("✅");
        if !(is_familiar || (is_definite && helpers.has(Auxiliary)) || (is_clipped && core.len() <= 2))
            || core.has(Indefinite | Interrogative | Listener) && !core[0].among("your")
            || core.any("every after only whatever have")
            || helpers.any("being")
        {
            return None;
        }
        // Of any other thing, only "has been" and "is now" say that something was just done.
        let is_news = helpers.any("been now") || is_clipped || core[0].among("both all my");
        let is_past = helpers.any("was were had") || (helpers.is_empty() && head.among("it"));
        Some(if is_past || !(is_familiar || is_news) { Voice::Story } else { Voice::State })
    }

    /// With no subject of its own, it has the writer or that of the clause before: "Fixed it and pushed".
    fn shared_voice(self, nouns: &str) -> Option<Voice> {
        let ahead = &self.before()[..self.at - self.lead().len()];
        let Some((joint, earlier)) = ahead.split_last() else { return Some(Voice::Own) };
        let mut earlier = earlier.trim_end(|word| word.is(And) || word.among(","));
        if earlier.end().among(")") || joint.among(")") {
            earlier = &earlier[..earlier.iter().rposition(|word| word.among("(")).unwrap_or(0)];
        }
        let previous = earlier.last_clause();
        let start = earlier.len() - previous.len();
        let is_verb = |word: &Word| (word.is(Past) && !word.is(Auxiliary)) || word.among("ready complete up");
        let verb = previous.iter().position(is_verb);
        match joint.text.as_str() {
            "→" | "or" | "which" | "(" => None,
            _ if previous.is_empty() => Some(Voice::Own),
            _ if !self.helpers().any("was were") && ahead.iter().any(|word| hash(word).is_some()) => {
                Some(Voice::Own)
            }
            ":" | "—" if previous.len() <= 3 && (previous.any(LABELS) || previous.has(Adverb)) => {
                Some(Voice::Own)
            }
            ":" => None,
            _ if previous.has(Speaker) || previous.any(checks::PASSES) || previous.any("clean faultless") => {
                Some(Voice::Own)
            }
            ";" | "—" if verb != Some(0) => Some(Voice::Story),
            _ => match verb {
                Some(verb) => {
                    // "Feedback addressed and pushed".
                    let is_clipped = start == 0
                        && verb + 1 == previous.len()
                        && !previous.has(Auxiliary | Definite | Indefinite);
                    let is_of_git = self.word().among("committed pushed") && self.rest().is_empty();
                    let voice = Self { at: start + verb, ..self }.voice(nouns);
                    voice.or((is_clipped && is_of_git).then_some(Voice::Description))
                }
                // One more of the objects of a verb further back.
                None if !previous.has(Auxiliary) && previous.len() <= 4 && start > 0 => {
                    Self { at: start, ..self }.shared_voice(nouns)
                }
                None => None,
            },
        }
    }
}

/// A phrase up to its first preposition, other than one that opens it.
pub fn before_preposition<'a, 'b>(phrase: &'a [Word<'b>]) -> &'a [Word<'b>] {
    &phrase[..(1..phrase.len()).find(|at| phrase[*at].is(Preposition)).unwrap_or(phrase.len())]
}

/// An adverb or a tick.
pub fn is_aside(word: &Word) -> bool {
    word.is(Adverb) || word.among("✅")
}

/// What may stand between a subject and its verb.
pub fn is_helper(word: &Word) -> bool {
    is_aside(word) || word.is(Auxiliary) || word.among("all both")
}

/// Whether a sentence is labelled as not known to be so.
pub fn is_withdrawn(words: &[Word]) -> bool {
    let disclaims = |at: usize| {
        let rest = words[at + 1..].first_clause().trim_start(|word| word.is(Auxiliary | Adverb));
        let is_label = words[..at].last_clause().is_empty() && rest.at(0).among("run");
        let has_no_object =
            rest.get(1..).is_some_and(|object| object.iter().all(|word| word.is(Pronoun | Adverb)));
        words[at].among("not")
            && has_no_object
            && (is_label || rest.at(0).among(CHECKED) || rest.at(0).among("verify confirm check"))
    };
    words.any(DISCLAIMERS) || (0..words.len()).any(disclaims)
}

/// Whether an answer is a no, or says that there is none.
pub fn is_no(answer: &[Word]) -> bool {
    let clause = answer.first_clause();
    (answer.len() == 1 && answer[0].among("—"))
        || (clause.at(0).is(Negation) && (clause.len() == 1 || !clause[0].among("no")))
        || clause.at(0).among("unknown pending skipped n/a false")
}

/// A word as the tables of signs have it: `#` for a number on a forge, `v#` for a version, a backtick for code.
pub fn sign<'w>(word: &'w Word) -> &'w str {
    let text = word.text.as_str();
    let version = text.rsplit('@').next().unwrap_or(text).trim_start_matches('v');
    match text.split_once('/') {
        _ if text.starts_with('#') => "#",
        _ if hash(word).is_some() => "commit",
        _ if version.starts_with(|c: char| c.is_ascii_digit())
            && (version.contains('.') || version != text) =>
        {
            "v#"
        }
        Some(("origin", _)) => "origin",
        Some((kind, _)) if among(kind, "feature feat fix bugfix hotfix chore wip") => "branch",
        _ if word.is(Code) => "`",
        _ => text,
    }
}

/// Whether a word points at a thing: a number, a version, an address, a title or a name in backticks.
pub fn is_reference(word: &Word) -> bool {
    word.text != sign(word)
        || word.is(Quote)
        || word.text.starts_with("http")
        || word.text.contains(|c: char| c.is_ascii_digit())
}

/// The commit that a word names.
pub fn hash(word: &Word) -> Option<String> {
    let name = word.text.split(' ').next().unwrap_or_default();
    ((7..=40).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| name.to_owned())
}
