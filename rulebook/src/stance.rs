//! What a rule's words are for, and what they are against.

use std::collections::BTreeSet;

use language::Class::*;
use language::{Word, Words};
use memory::words::Gist;

/// Words that any rule might have, whatever it is about.
const FILLER: &str = "ever use uses using used prefer make want run project repo repository codebase monorepo git stick \
    circumstances anymore allowed permitted fine ok okay forbidden prohibited disallowed yes";
/// What "is" can say of a thing to forbid it.
const CONDEMNING: &str = "forbidden banned prohibited disallowed deprecated dangerous bad wrong mistake";
/// Words after which a rule says when, or on what terms.
const PROVISOS: &str = "after before without except while during";
/// Words after which a rule says where.
const PLACES: &str = "in on to for into onto inside under within across against at";
/// Verbs that leave the thing after "from" for the thing after "to".
const MOVING: &str = "switch switched switching move moved moving migrate migrated back";

/// A run of words with one stance. A list is one phrase.
#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase<'a> {
    pub words: Vec<Word<'a>>,
    /// The word that turns it around, if it is against something.
    pub turn: Option<Word<'a>>,
    /// It says why, and asks for nothing.
    pub is_reason: bool,
}

/// The stems of a phrase: what it is about, where, and on what terms.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub core: BTreeSet<String>,
    pub place: BTreeSet<String>,
    pub proviso: BTreeSet<String>,
}

pub(crate) fn phrases(text: &str) -> Vec<Phrase<'_>> {
    language::read(text).iter().flat_map(|sentence| of_sentence(&sentence.words)).collect()
}

pub(crate) fn of_sentence<'a>(words: &[Word<'a>]) -> Vec<Phrase<'a>> {
    let (mut phrases, mut open) = (Vec::new(), Phrase::default());
    for (at, word) in words.iter().enumerate() {
        let (before, after) = (&words[..at], &words[at + 1..]);
        let follows_its_subject = open.words.trim_end(|word| word.is(Adverb) || word.text == "a").end();
        let follows_its_subject =
            follows_its_subject.is(Auxiliary | Modal) || follows_its_subject.text == "should";
        let next = if word.among(CONDEMNING) && follows_its_subject {
            open.turn = open.turn.xor(Some(word.clone()));
            None
        } else if turns(word, before, after) && follows_its_subject && open.turn.is_none() {
            open.turn = Some(word.clone());
            None
        } else if turns(word, before, after) {
            let is_turned_back = word.among("instead_of rather_than") && open.turn.is_some();
            Some(Phrase {
                turn: (!is_turned_back).then(|| word.clone()),
                is_reason: open.is_reason,
                words: Vec::new(),
            })
        } else if word.is_joint() && !open.goes_on(word, after)
            || (word.text == "to" && open.is_turned_by("from"))
        {
            let explains = after.at(0).among("it they this that which") || word.is(Link);
            Some(Phrase {
                is_reason: explains && !after.at(0).is(Verb | Negation | Habit),
                ..Phrase::default()
            })
        } else {
            open.words.push(word.clone());
            None
        };
        phrases.extend(next.map(|next| std::mem::replace(&mut open, next)));
    }
    phrases.push(open);
    phrases.retain(|phrase| !phrase.words.is_empty());
    phrases
}

fn turns(word: &Word, before: &[Word], after: &[Word]) -> bool {
    let is_idiom = after.at(0).among("forget matter only") || word.among("almost nearly");
    (word.is(Negation | Refusal) && !word.is(Preposition) && !is_idiom)
        || (word.text == "over" && before.any("prefer favor favour use"))
        || (word.text == "from" && before.iter().rev().take(3).any(|word| word.among(MOVING)))
}

impl Phrase<'_> {
    pub fn in_favour(&self) -> bool {
        self.turn.is_none()
    }

    fn is_turned_by(&self, words: &str) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.among(words))
    }

    /// Whether the phrase reaches past a joint: over a list, or to an object that it has yet to get.
    fn goes_on(&self, joint: &Word, after: &[Word]) -> bool {
        let lacks_object =
            self.is_turned_by("not never") && self.words.iter().all(|word| stems(word).is_empty());
        let items = after
            .split_inclusive(Word::is_joint)
            .take_while(|item| item.len() <= 4 && item.at(0).text != "use");
        let is_list = || items.take(8).any(|item| item.any("or nor"));
        let starts_anew =
            after.at(0).is(Habit | Negation | Auxiliary | Speaker) || after.at(0).among("use prefer run");
        let is_code_alone = after.at(0).is(Code) && (after.at(1).is_joint() || after.at(1).is_nothing());
        match joint.text.as_str() {
            "or" => true,
            "and" => !(starts_anew || (self.in_favour() && after.at(0).is(Verb))),
            "(" => !self.in_favour() && is_code_alone,
            "," => {
                lacks_object
                    || (is_code_alone && self.words.end().is(Code))
                    || joint.raw == "/"
                    || (!self.in_favour() && is_list())
            }
            ":" => lacks_object,
            _ => false,
        }
    }

    pub fn parts(&self) -> Parts {
        let (mut parts, mut part) = (<[BTreeSet<String>; 3]>::default(), 0);
        for word in &self.words {
            if is_proviso(word) {
                part = 2;
                parts[part].insert(word.text.clone());
            } else if word.among(PLACES) && !parts[0].is_empty() {
                part = part.max(1);
            } else {
                parts[part].extend(stems(word));
            }
        }
        let [core, place, proviso] = parts;
        Parts { core, place, proviso }
    }
}

pub(crate) fn is_proviso(word: &Word) -> bool {
    word.is(Condition) || word.among(PROVISOS)
}

/// What a word adds to a rule's subject.
pub(crate) fn stems(word: &Word) -> BTreeSet<String> {
    let idle = Negation
        | Refusal
        | Hedge
        | Modal
        | Request
        | Habit
        | Lasting
        | Adverb
        | Auxiliary
        | All
        | Preposition;
    if word.is(idle | Indefinite | Pronoun) || word.is_joint() || word.among(FILLER) {
        return BTreeSet::new();
    }
    let mut stems = Gist::of(&word.text).0;
    stems.retain(|stem| !base::text::among(stem, "git run"));
    stems
}
