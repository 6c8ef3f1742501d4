//! What a clause does: whether it orders, forbids, or states a custom or a taste, and of what.

use language::Class::*;
use language::{Word, Words};

use super::lexicon::{self, ACTS, ALWAYS, STATIVE, has_form_of, says};

/// What is said before the point, and is no part of it.
const INTERJECTIONS: &str = "ok okay oh hey yes yeah yep btw wait ugh hmm um well sorry thanks great perfect good nice cool wrong \
    remember fyi note reminder important";
/// What makes an order of the verb that follows.
const LEAD_INS: &[&str] = &[
    "can you",
    "could you",
    "would you",
    "will you",
    "make sure to",
    "make sure that",
    "make sure you",
    "make sure",
    "be sure to",
    "remember to",
    "do not forget to",
    "do not forget",
    "try to",
    "i want you to",
    "i need you to",
    "i would like you to",
    "i expect you to",
    "keep in mind that",
    "keep in mind",
    "bear in mind that",
    "bear in mind",
    "remember that",
    "note that",
    "next time",
    "let us",
    "can we",
    "in general",
    "it is important that",
    "it is important to",
    "i told you to",
    "i told you",
    "i already told you",
    "i asked you to",
    "i said",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Force {
    /// "Run the linter."
    Order,
    /// "Don't push", "no mocks", "stop asking".
    Ban,
    /// "You should ask", "we must not log it".
    Duty,
    /// "We squash", "we don't use classes".
    Custom,
    /// "I prefer tabs", "I don't want summaries".
    Taste,
    /// "Commits should be small", "tests live in spec/".
    Norm,
    /// Anything else that is stated.
    Fact,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Clause<'s, 'a> {
    pub words: &'s [Word<'a>],
    pub force: Force,
    /// From its verb on, or all of it if the subject is what it is about.
    pub matter: &'s [Word<'a>],
}

/// How many of `words` only lead up to the rule: "No,", "ok, from now on", "I told you,".
pub(super) fn preamble(words: &[Word]) -> usize {
    let mut rest = words;
    loop {
        let first = rest.at(0);
        let is_outcry = (first.among("no nope stop again actually seriously") || first.among(INTERJECTIONS))
            && (rest.at(1).is(Pause)
                || (first.among("no ok okay yes yeah oh btw") && rest.at(1).is(Habit | Speaker | Auxiliary)))
            || (first.text == "no" && rest.at(1).text == "never");
        let is_idle =
            first.is_joint() || first.among("please pls also") || (first.is(Lasting) && !first.is(Habit));
        let reproach = starts_with(rest, "i told you").filter(|after| after.at(0).is(Pause));
        rest = match reproach {
            Some(after) => after,
            None if is_outcry || is_idle => &rest[1..],
            None => return if rest.is_empty() { 0 } else { words.len() - rest.len() },
        };
    }
}

fn starts_with<'s, 'a>(words: &'s [Word<'a>], phrase: &str) -> Option<&'s [Word<'a>]> {
    phrase.split(' ').try_fold(words, |rest, wanted| rest.at(0).among(wanted).then(|| &rest[1..]))
}

fn is_aside(word: &Word) -> bool {
    word.is(Adverb | Habit | Lasting) || word.among("please pls plz ever do") || word.among(ALWAYS)
}

/// Whether a word can open an order.
fn is_act(word: &Word) -> bool {
    word.is(Verb) || word.among(ACTS)
}

/// Whether a word is a verb in its plain form, where only a verb can stand.
fn is_plain_verb(word: &Word) -> bool {
    let is_inflected = word.text.ends_with("ing") || (word.text.ends_with('s') && !word.text.ends_with("ss"));
    !word.among(STATIVE)
        && (is_act(word) || (word.classes.without(Thought).is_empty() && !word.is_nothing() && !is_inflected))
}

impl<'s, 'a> Clause<'s, 'a> {
    pub fn of(words: &'s [Word<'a>]) -> Self {
        let mut rest = words;
        loop {
            let (first, second) = (rest.at(0), rest.at(1));
            let is_outcry = first.text == "no"
                && (second.is(Habit | Speaker | Listener | Auxiliary | Negation)
                    || second.among("use remove revert just keep make add"));
            let is_idle = (is_aside(first) && first.text != "do")
                || first.among("ok okay oh yes yeah btw fyi hmm ugh out");
            rest = match LEAD_INS.iter().find_map(|lead| starts_with(rest, lead)) {
                Some(after) => after,
                None if is_idle || is_outcry => &rest[1..],
                None => break,
            };
        }
        let (force, matter) = force(rest, words.has(Habit) || words.any(ALWAYS));
        Self { words, force, matter }
    }

    /// Whether it is about things of a kind: a plural with no "the", or "any", "all", "every".
    pub fn is_general(&self) -> bool {
        let words = self.matter;
        let is_bare_plural = |at: usize| {
            let (word, phrase) = (&words[at], &words[at.saturating_sub(2)..at]);
            let is_plural = word.text.len() > 2
                && word.text.ends_with('s')
                && !word.text.ends_with("ss")
                && !word.text.ends_with("us");
            is_plural
                && word.classes.is_empty()
                && !phrase.has(Definite | Number | Pronoun)
                && !word.text.contains(['.', '\'', '/'])
        };
        (0..words.len()).any(is_bare_plural)
            || words.any("any every each everywhere anywhere wherever whenever")
    }

    /// Whether it points at something that is at hand.
    pub fn points(&self) -> bool {
        let words = self.matter;
        let points = |at: usize| {
            let word = &words[at];
            let is_identifier = !word.is(Quote)
                && word.raw.chars().skip(1).any(char::is_uppercase)
                && word.raw.contains(char::is_lowercase)
                && word.raw.len() > 10;
            (word.among("this these those it them there")
                && !lexicon::names_the_project(&words[at..words.len().min(at + 2)]))
                || (word.text == "that" && words.len() <= at + 2)
                || word.text.starts_with('#')
                || word.text.starts_with("http")
                || is_identifier
        };
        (0..words.len()).any(points)
    }
}

fn force<'s, 'a>(words: &'s [Word<'a>], is_habitual: bool) -> (Force, &'s [Word<'a>]) {
    let first = words.at(0);
    let after = |skipped: usize| {
        words.get(skipped..).unwrap_or_default().trim_start(|word| is_aside(word) || word.is(Negation))
    };
    let (rest, verb) = (after(1), after(1).at(0));
    let is_duty =
        |word: &Word| word.among("should must must_have need needs have_to has_to ought supposed_to shall");
    let forbids = words.iter().take(4).any(|word| word.is(Negation));
    let force = match first.text.as_str() {
        _ if first.is(Code | Quote) => None,
        "do" if words.at(1).is(Negation) => is_plain_verb(verb).then_some(Force::Ban),
        "never" | "not" => {
            (is_plain_verb(verb) || verb.text == "to" || words.any("do")).then_some(Force::Ban)
        }
        "stop" | "quit" => verb.text.ends_with("ing").then_some(Force::Ban),
        "prefer" => return (Force::Taste, words),
        "avoid" => Some(Force::Ban),
        "no" if !verb.is_nothing() && !verb.among("problem worries idea luck change changes errors") => {
            (!rest.has(Auxiliary | Past)).then_some(Force::Ban)
        }
        "let" if words.at(1).text == "me" && !words.at(2).among("know see think") => Some(Force::Order),
        "you" | "we"
            if is_duty(verb)
                || (forbids && rest.iter().take(3).any(|word| word.among("can allowed supposed_to"))) =>
        {
            let verb = rest[1..].trim_start(|word| {
                is_aside(word) || word.is(Negation) || word.among("to allowed supposed_to")
            });
            return (
                if verb.at(0).is(Definite | Indefinite) || verb.at(0).among("get see") {
                    Force::Fact
                } else {
                    Force::Duty
                },
                verb,
            );
        }
        "you" => (is_habitual && is_plain_verb(verb)).then_some(Force::Order),
        "we" if verb.text == "are" => {
            let is_a_choice = rest.any("using") && lexicon::names_the_project(rest);
            (is_a_choice || has_form_of(rest, lexicon::CONVENTIONS)).then_some(Force::Custom)
        }
        "we" if verb.text == "prefer" => Some(Force::Taste),
        "we" => {
            let wants = verb.among("want like need") && (forbids || is_habitual || rest.any("avoid"));
            (is_plain_verb(verb) || wants || says(words, "only do|always do|never do|not do"))
                .then_some(Force::Custom)
        }
        "this" | "our" if lexicon::names_the_project(words) => {
            words.at(2).among("uses follows requires").then_some(Force::Custom)
        }
        "i" => {
            let verb = rest.trim_start(|word| word.among("would much") || is_aside(word));
            let dislikes = verb.at(0).among("want like")
                && (forbids || is_habitual || verb.at(1).text == "every")
                && !verb.at(1).is(Definite);
            let likes = verb.at(0).among("prefer rather hate dislike")
                || (verb.at(0).text == "like" && verb.at(1).among("my our to") && !words.any("would"));
            (likes || dislikes || (words.at(1).is(Habit | Negation) && is_act(verb.at(0))))
                .then_some(Force::Taste)
        }
        _ if words.at(1).among("should must") || words.at(2).among("should must") => None,
        _ if is_act(first) || (is_habitual && is_plain_verb(first)) => return (Force::Order, words),
        _ => None,
    };
    if let Some(force) = force {
        return (force, rest);
    }
    let modal =
        words.iter().position(|word| is_duty(word) || word.among("go goes live lives belong belongs"));
    let is_a_kind = |subject: &[Word]| {
        let is_practice = has_form_of(subject, lexicon::PRACTICE) || subject.at(0).among("all every any");
        is_practice
            && subject.len() <= 5
            && !subject.has(Pronoun | Interrogative | Condition | Speaker | Auxiliary)
            && (!subject.has(Definite) || says(subject, lexicon::CONVENTION_PHRASES))
    };
    (
        if modal.is_some_and(|at| is_a_kind(&words[..at]) && !words[at..].end().among("pass fail work green"))
        {
            Force::Norm
        } else {
            Force::Fact
        },
        words,
    )
}
