//! How much a clause looks like a standing rule. No one word tells, so the signs are added up.

use language::Class::*;
use language::{Word, Words};

use super::clause::Force::*;
use super::clause::{Clause, Force};
use super::lexicon::{self, *};

/// The weight at which a clause is taken for a rule.
pub(super) const ENOUGH: i32 = 6;

/// A clause in its setting.
pub(super) struct InContext<'s, 'a> {
    pub clause: Clause<'s, 'a>,
    /// The clause with those that only say when or where, and with what it is set against.
    pub reach: &'s [Word<'a>],
    pub sentence: &'s [Word<'a>],
    pub prompt: &'s WholePrompt,
}

/// What holds for a whole prompt.
pub(super) struct WholePrompt {
    /// How many were typed.
    pub words: usize,
    pub complains: bool,
    /// It asks for something to be built, after which "always" and "never" describe that thing.
    pub builds: bool,
}

const DIRECTING: &[Force] = &[Order, Ban, Duty, Custom, Taste, Norm];
const ANY: &[Force] = &[Order, Ban, Duty, Custom, Taste, Norm, Fact];

/// A weight, the clauses that it is for, and when they get it.
type Sign = (i32, &'static [Force], fn(&InContext) -> bool);

#[rustfmt::skip]
const SIGNS: &[Sign] = &[
    // It says that it is meant to last.
    (8, ANY, |it| it.is_called_a_rule()),
    (6, DIRECTING, |it| it.is_for_later()),
    (6, &[Fact], |it| it.is_for_later() && (it.clause.words.any("should must want") || says(it.reach, "next time that"))),
    (4, DIRECTING, |it| it.is_absolute()),
    (2, &[Order, Duty], |it| it.is_absolute()),
    (4, ANY, |it| says(it.reach, REPROACHES) || it.is_a_relapse()),
    (4, ANY, |it| it.is_a_reminder()),
    (1, &[Ban, Duty, Custom, Norm], |it| it.is_a_reminder()),
    (2, ANY, |it| it.is_a_reminder() && it.clause.words.any("i we") && !it.reach.has(Past | Modal)),
    (2, &[Fact], |it| says(it.opening(), "future reference")),
    (4, ANY, |it| it.keeps_a_step()),
    (3, DIRECTING, |it| lexicon::names_the_project(it.reach)),
    (2, DIRECTING, |it| it.prompt.complains || it.sentence.at(0).text == "again"),

    // It holds whenever something comes up.
    (2, DIRECTING, |it| it.has_an_occasion()),
    (3, DIRECTING, |it| says(it.reach, EACH_TIME) && it.is_about_work() && !says(it.reach, "each other")),
    (2, &[Order], |it| says(it.reach, GATES) && says(it.reach, "make sure")),
    (1, ANY, |it| it.clause.is_general()),
    (1, &[Ban, Duty, Taste, Norm], |it| it.clause.is_general()),

    // It picks one way of several.
    (1, DIRECTING, |it| it.is_a_choice()),
    (4, DIRECTING, |it| it.is_a_choice() && it.reach.any("all every everywhere anywhere")),
    (4, ANY, |it| it.sets_rivals_apart()),
    (1, ANY, |it| it.is_about_a_tool()),
    (2, &[Order], |it| it.is_about_a_tool() || (it.is_a_manner() && it.is_conventional())),

    // Its form.
    (2, &[Ban, Custom, Taste, Norm], |_| true),
    (4, &[Ban], |it| has_form_of(&it.clause.matter[..it.clause.matter.len().min(3)], CONDUCT)),
    (2, &[Ban], |it| has_form_of(it.clause.matter, SHORTCUTS) || it.sentence.any("myself")),
    (2, &[Ban], |it| it.clause.words.any("stop quit")),
    (1, &[Duty], |it| !says(it.clause.words, "we need to|we have to")),
    (1, &[Duty], |it| it.is_negative() || it.is_a_manner()),
    (4, &[Duty], |it| it.is_negative() && it.clause.words.any("must")),
    (2, &[Duty, Taste], |it| it.is_negative() && it.clause.words.has(Listener)),
    (1, &[Custom], |it| it.is_negative() || it.is_a_manner() || it.clause.words.any("only")),
    (2, &[Taste], |it| it.clause.words.any("prefer rather hate") && !it.clause.matter.has(Definite | Number)),
    (2, &[Norm], |it| it.clause.words.at(0).is(All) || it.clause.words.at(0).text == "any"),

    // It is about how to work.
    (2, ANY, |it| it.is_conventional()),
    (2, ANY, |it| it.is_conventional() || has_form_of(it.reach, PRACTICE) || it.reach.iter().any(is_tool)),
    (1, ANY, |it| has_form_of(it.reach, CODE) && !has_form_of(it.reach, PRACTICE)),

    // A correction is short, and what a long brief lays down is mostly for its own task.
    (1, DIRECTING, |it| it.prompt.words <= 30 && (it.clause.force == Ban || it.is_a_choice())),
    (-3, ANY, |it| it.prompt.words > 100 && !it.is_for_later() && !it.is_called_a_rule()),

    // It is about the product, or the task at hand.
    (-3, ANY, |it| it.prompt.builds && !it.is_conventional() && !it.is_for_later()),
    (-2, ANY, |it| has_form_of(it.clause.matter, PRODUCT) && !it.is_conventional() && !it.reach.any("me you")),
    (-2, &[Order, Ban, Duty], |it| it.clause.matter.trim_start(|word| word.is(Habit)).at(0).among(BEHAVING) && !it.reach.any("me")),
    (-2, ANY, |it| it.clause.points() && !it.is_for_later() && !it.prompt.complains && !it.clause.words.any("again")),
    (-2, &[Custom], |it| it.clause.matter.at(1).is(Definite) && !has_form_of(it.reach, PRACTICE)),
    (-1, ANY, |it| says(it.clause.words, "let us")),
    (-2, ANY, |it| it.reach.iter().any(|word| word.is(Hedge) && !word.among("should must_have supposed_to"))),
];

impl InContext<'_, '_> {
    pub fn is_a_rule(&self) -> bool {
        let signs =
            SIGNS.iter().filter(|(_, forces, holds)| forces.contains(&self.clause.force) && holds(self));
        signs.map(|(weight, ..)| weight).sum::<i32>() >= ENOUGH
    }

    fn is_negative(&self) -> bool {
        self.clause.words.has(Negation)
    }

    /// "Keep in mind", and not "I don't remember". A closing "for future reference" says what a document is for.
    fn is_a_reminder(&self) -> bool {
        let is_own = self.opening().windows(3).any(|it| it[0].text == "i" && it.any("remember forget"))
            || says(self.sentence, "i do not remember|i can not remember|you remember");
        let is_said = says(self.sentence, REMINDERS) || says(self.opening(), "future reference");
        is_said && !is_own && self.clause.matter.len() > 1
    }

    fn opening(&self) -> &[Word<'_>] {
        &self.sentence[..self.sentence.len().min(4)]
    }

    /// "Let me do the commit", "I'll push it myself".
    fn keeps_a_step(&self) -> bool {
        let words = self.clause.words;
        (says(words, "let me") || words.any("myself")) && has_form_of(words, KEPT_STEPS) && !words.has(Past)
    }

    /// "You left out the changelog again".
    fn is_a_relapse(&self) -> bool {
        let words = self.clause.words;
        self.clause.force == Fact
            && words.at(0).text == "you"
            && words.end().text == "again"
            && !words.has(Modal | Hedge)
    }

    /// An occasion that names neither the agent nor its work is one in the life of the product.
    fn is_about_work(&self) -> bool {
        self.reach.has(Listener) || has_form_of(self.reach, PRACTICE) || has_form_of(self.reach, CODE)
    }

    /// Whether its verb says how to work, and not what to make.
    fn is_a_manner(&self) -> bool {
        let matter = self.clause.matter;
        has_form_of(&matter[..matter.len().min(2)], MANNERS) && !matter.at(1).among("a an")
    }

    /// "Use uv".
    fn is_about_a_tool(&self) -> bool {
        let matter = self.clause.matter;
        let is_means = |at: usize| matter[at].among("with via through") && is_tool(matter.at(at + 1));
        let is_chosen =
            matter.iter().take(4).any(is_tool) || (self.is_a_choice() && self.reach.iter().any(is_tool));
        (has_form_of(matter, "use") && is_chosen) || (matter.any("run") && (0..matter.len()).any(is_means))
    }

    /// "From now on", "next time". "In the future we should" is a plan, and "the next time it runs" and "in
    /// future versions" are the product's.
    pub fn is_for_later(&self) -> bool {
        let is_plan = self.reach.any("in_the_future in_future")
            && (self.clause.words.any("we i") || self.reach.has(Hedge));
        let is_marked =
            self.reach.iter().any(|word| word.is(Lasting) && !word.is(Habit)) || says(self.reach, LATER);
        let names_a_thing = |pair: &[Word]| {
            pair[0].text.ends_with("future")
                && pair[1].classes.is_empty()
                && !is_form_of(&pair[1], ACTS)
                && !is_form_of(&pair[1], "session work")
                && !is_form_of(&pair[1], PRACTICE)
        };
        is_marked
            && !is_plan
            && !self.reach.windows(2).any(names_a_thing)
            && !says(self.reach, "the next time|next time it|next time the|next time i run")
    }

    /// "Always" or "never", said of the verb.
    fn is_absolute(&self) -> bool {
        let (words, matter) = (self.clause.words, self.clause.matter);
        let head = if self.clause.force == Norm { words } else { &words[..words.len() - matter.len()] };
        let is_again = self.clause.force == Ban && words.end().among("again anymore");
        head.any(ALWAYS)
            || head.any("never ever")
            || is_again
            || self.reach.end().among("always every_time each_time")
    }

    /// "Our convention is", "house rule:".
    fn is_called_a_rule(&self) -> bool {
        let is_named = |at: usize| {
            let (before, next) = (&self.sentence[at.saturating_sub(2)..at], self.sentence.at(at + 1));
            let is_ours = before.any("our my house team general standing new golden hard overriding guiding")
                || at == 0
                || (before.end().text == "the" && self.sentence[at].text == "convention");
            self.sentence[at].among(POLICY) && is_ours && next.among("is : here")
        };
        (0..self.sentence.len()).any(is_named)
    }

    /// "Before committing", "whenever you change the schema", "after every edit".
    fn has_an_occasion(&self) -> bool {
        let opens = |at: usize| {
            let (word, next) = (&self.reach[at], self.reach.at(at + 1));
            let is_done = self.reach[at..].iter().take(4).any(|word| word.among("done finished ready"))
                && word.text != "before";
            word.among("after_every after_each on_every on_each")
                || (word.among("whenever every_time each_time anytime time")
                    && !next.is(Definite | Indefinite | Pronoun))
                || (word.among("before after when")
                    && (next.text.ends_with("ing") || next.among("you every each any"))
                    && !is_done)
        };
        (0..self.reach.len()).any(opens) && self.is_about_work()
    }

    /// "X, not Y", "X instead of Y", "only X".
    fn is_a_choice(&self) -> bool {
        let rest = self.reach.get(2..).unwrap_or_default();
        let sets_against = |at: usize| {
            rest[at].among("instead_of rather_than")
                || (rest[at].text == "over" && self.reach.any("prefer use choose pick favor favour"))
                || (rest[at].among("not never")
                    && !self.reach[at + 1].is(Auxiliary | Modal | Hedge | Speaker | Listener))
        };
        (0..rest.len()).any(sets_against) || (self.clause.force == Custom && self.reach.any("only"))
    }

    /// "pnpm, not npm".
    fn sets_rivals_apart(&self) -> bool {
        let mut rivals =
            self.reach.iter().filter_map(|word| shell::table::rivals(word.text.split(' ').next()?));
        rivals.next().is_some_and(|first| rivals.any(|other| other == first))
            && self.reach.has(Negation | Refusal)
            && !self.reach.has(Turn | Past)
    }

    pub fn is_conventional(&self) -> bool {
        self.clause.words.end().text == "any"
            || has_form_of(self.reach, CONVENTIONS)
            || (self.reach.has(Negation | Refusal) && has_form_of(self.reach, SHUNNED))
            || says(self.reach, CONVENTION_PHRASES)
    }
}
