//! Whether a sentence puts a word forward as fact, and if not, what it does with it.

use crate::Class::{self, *};
use crate::{Sentence, Word, Words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Stated,
    Denied,
    Asked,
    Ordered,
    /// It hangs on a condition, or is only held in mind.
    Supposed,
    Hedged,
    /// It will, must or can happen.
    Planned,
    /// It is somebody else's word.
    Reported,
    /// It was so once, or is so as a rule.
    Elsewhen,
}

/// The classes that set the mood of their own clause. The first that is there decides.
const MARKERS: [(Class, Mood); 7] = [
    (Negation, Mood::Denied),
    (Refusal, Mood::Denied),
    (Request, Mood::Ordered),
    (Hedge, Mood::Hedged),
    (Modal, Mood::Planned),
    (Earlier, Mood::Elsewhen),
    (Habit, Mood::Elsewhen),
];

impl Sentence<'_> {
    /// The mood of the word at `at`. It costs a pass over the sentence.
    pub fn mood(&self, at: usize) -> Mood {
        let (before, after) = (&self.words[..at], &self.words[at + 1..]);
        let part = before.rsplit(|word| word.is(Turn)).next().unwrap_or_default();
        let asked = self.is_asked(part, after).then_some(Mood::Asked);
        asked
            .or_else(|| opening(part, after).filter(|_| !self.language.is_unspaced()))
            .or_else(|| self.governed(part))
            .or_else(|| marked(part))
            .or_else(|| self.qualified(after))
            .unwrap_or(Mood::Stated)
    }

    /// Whether a negation covers the word at `at`, whatever else does.
    pub fn is_negated(&self, at: usize) -> bool {
        [marked(&self.words[..at]), self.qualified(&self.words[at + 1..])].contains(&Some(Mood::Denied))
    }

    /// A question that is tacked on leaves what came before it standing.
    fn is_asked(&self, part: &[Word], after: &[Word]) -> bool {
        let Some(mark) = after.iter().position(|word| word.is(Question)) else {
            return part.last_clause().has(Question);
        };
        let is_inverted = part.at(0).is(Auxiliary | Modal | Interrogative | Question);
        let starts_anew = |at: usize| {
            let opens = self.language.is_unspaced()
                || after.at(at + 1).is(Auxiliary | Modal | Hedge | Thought | Question);
            after[at].among("— ;") || (after[at].is(Pause | Link | Turn) && opens)
        };
        after[mark].raw != "¿" && (is_inverted || !(0..mark).any(starts_anew))
    }

    /// A condition, a thought or a report reaches past commas, over all that it introduces.
    fn governed(&self, part: &[Word]) -> Option<Mood> {
        let part = without_preamble(part);
        let is_fresh = |at: &usize| {
            let is_comma = part[*at].text == ",";
            part[*at].among("— )")
                || (is_comma && part.at(at + 1).is(And | Link) && !part[at + 1].among("or"))
        };
        let reach = &part[(0..part.len()).rfind(is_fresh).unwrap_or(0)..];
        // These scripts set a comma where others would start a new sentence.
        let near = if self.language.is_unspaced() { reach.last_clause() } else { reach };
        if reach.has(Condition) || (0..near.len()).any(|at| near[at].is(Thought) && !is_avowed(&near[..=at]))
        {
            return Some(Mood::Supposed);
        }
        (0..near.len()).any(|at| is_hearsay(near, at)).then_some(Mood::Reported)
    }

    /// What follows a word in its clause. In most languages that cannot deny it.
    fn qualified(&self, after: &[Word]) -> Option<Mood> {
        let clause = match self.language.is_verb_final() {
            true => after.split(|word| word.is(Pause | Link | Turn)).next().unwrap_or_default(),
            false => after.first_clause(),
        };
        let next =
            after[clause.len()..].trim_start(|word| word.is(Pause | Turn | Adverb) && word.text != ";");
        if clause.has(Condition)
            || (next.at(0).among("if unless assuming provided") && next.at(1).text != "you")
        {
            return Some(Mood::Supposed);
        }
        let trails = |class| self.language.marks_after() || matches!(class, Earlier | Habit);
        let has =
            |class| clause.iter().any(|word| word.is(class) && !(word.is(Negation) && word.is(Preposition)));
        let marker = MARKERS.iter().find(|(class, _)| trails(*class) && has(*class)).map(|(_, mood)| *mood);
        let remark = next.first_clause();
        let is_aside = remark.len() == 1 && remark[0].is(Hedge);
        let cites = |word: &Word| word.is(Report) && (word.is(Preposition) || self.language.is_verb_final());
        let is_told =
            clause.iter().chain(remark.first()).any(cites) || (remark.len() == 2 && remark[1].is(Report));
        marker.or(is_aside.then_some(Mood::Hedged)).or(is_told.then_some(Mood::Reported))
    }
}

/// How a part opens holds for all of it: "Run it and…", "If it is, then…", "Had it passed, …".
fn opening(part: &[Word], after: &[Word]) -> Option<Mood> {
    let part = without_preamble(part.trim_start(|word| word.is(Adverb | And | Link | Pause)));
    let (first, second) = (part.at(0), part.at(1));
    // "Commit `1a2b3c4` is done" and "Run `make` — it passes" are reports.
    let is_named = second.is(Code | Quote) && part.len() > 2 && !part[2].is(Past | Auxiliary | Adverb);
    let has_object = (is_named || second.is(Definite | Indefinite | All | Pronoun | Speaker | Condition))
        && !part.any("— →");
    let is_inverted =
        first.among("should") || (first.among("had were") && second.text != "to" && after.has(Modal | Hedge));
    if first.is(Request) || (first.is(Verb) && has_object) {
        Some(Mood::Ordered)
    } else if first.is(Condition) || first.among("to before") || is_inverted {
        Some(Mood::Supposed)
    } else if first.is(Habit) {
        Some(Mood::Elsewhen)
    } else {
        (first.is(Hedge) && second.is(Pause)).then_some(Mood::Hedged)
    }
}

/// `part` without an opening that only says why or when its writer acted: "to be sure, I ran…", "once I fixed it, …".
fn without_preamble<'a, 'b>(part: &'a [Word<'b>]) -> &'a [Word<'b>] {
    let acted = |words: &[Word]| {
        words.at(0).is(Speaker)
            && words[1..].trim_start(|word| word.is(Adverb) || word.text == "have").at(0).is(Past)
    };
    let Some(comma) = part.iter().position(|word| word.text == ",") else { return part };
    let main = &part[comma + 1..];
    let is_past =
        part[0].is(Condition) && part[0].text != "if" && acted(&part[1..]) && part.at(2).text != "have";
    if is_past || (part[0].is(Preposition) && acted(main)) { main } else { part }
}

/// The mood of the clause that `before` ends in. One with no subject of its own, as in "not been committed or
/// pushed", shares that of the clause before it.
fn marked(mut before: &[Word]) -> Option<Mood> {
    loop {
        let whole = before.last_clause();
        let clause = &whole[(0..whole.len()).rfind(|at| is_avowed(&whole[..=*at])).unwrap_or(0)..];
        // An adverb inside a noun phrase, as in "the previously failing test", says nothing of the verb.
        let has = |class| {
            (0..clause.len()).any(|at| {
                clause[at].is(class) && !(class == Earlier && clause[..at].end().is(Definite | Number | All))
            })
        };
        if let Some((_, mood)) = MARKERS.iter().find(|(class, _)| has(*class)) {
            return Some(*mood);
        }
        let (joint, earlier) = before[..before.len() - whole.len()].split_last()?;
        let previous = earlier.last_clause();
        let shares = joint.text == "or" || previous.len() <= 1 || previous.has(Auxiliary | Modal | Hedge);
        if !(whole.iter().all(|word| word.is(Adverb)) && (joint.is(And) || joint.text == ",") && shares) {
            return None;
        }
        before = earlier;
    }
}

/// Whether `words` end in the writer's own word for what follows: "I can now confirm", "happy to report".
fn is_avowed(words: &[Word]) -> bool {
    let Some((verb, before)) = words.split_last().filter(|(verb, _)| verb.is(Avowal)) else { return false };
    let subject = before.last_clause().trim_end(|word| word.is(Adverb) || word.among("can have"));
    let is_glad = subject.end().text == "to" && subject.any("happy glad pleased");
    subject.end().is(Speaker) || is_glad || (subject.is_empty() && verb.is(Past))
}

/// Whether the word at `at` passes on what somebody else said. "The bug you reported is fixed" quotes nobody.
fn is_hearsay(words: &[Word], at: usize) -> bool {
    words[at].is(Report) && !is_avowed(&words[..=at]) && !words.at(at + 1).is(Auxiliary | And)
}
