//! Which sentences of a prompt should outlast the task, going by their wording.
//!
//! Each clause is weighed by its [signs](super::signs). An order to put something on record, and praise, are known by
//! their shape.

use std::ops::Range;

use language::Class::*;
use language::{Language, Sentence, Word, Words, span};
use rulebook::capture;

use super::clause::Clause;
use super::clause::Force::*;
use super::lexicon::*;
use super::remark::LONGEST;
use super::signs::{InContext, WholePrompt};
use super::typed::{self, Typed};
use super::{Kind, Remark, foreign};

/// The feedback in one prompt.
pub fn remarks(prompt: &str) -> Vec<Remark> {
    let typed = Typed::of(prompt);
    let sentences = typed.sentences();
    let setting = WholePrompt {
        words: typed.words(),
        complains: sentences.iter().any(|sentence| says(&sentence.words, COMPLAINTS)),
        builds: sentences.iter().flat_map(Sentence::clauses).any(builds),
    };
    let mut found: Vec<(Kind, Range<usize>, usize)> = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        let words = &sentence.words[..];
        let point = match sentence.language {
            Language::English => praise(words).map(|at| (Kind::Win, at)),
            _ => foreign::is_a_rule(sentence).then_some((Kind::Rule, 0)),
        };
        let Some((kind, at)) =
            point.or_else(|| Some((Kind::Rule, on_record(words).or_else(|| rule(words, &setting))?)))
        else {
            continue;
        };
        let start = typed::place(words.get(at).unwrap_or(&words[0]), prompt).start;
        let (mut quote, start) = match has_subject(&words[at..]) {
            true => (span(sentence.text, prompt), start),
            false => {
                let Some(quote) = with_its_subject(prompt, &sentences, index) else { continue };
                (quote.clone(), quote.start)
            }
        };
        if let Some(next) = sentences.get(index + 1).map(|next| span(next.text, prompt))
            && names_the_remedy(prompt, &quote, &next)
        {
            quote.end = next.end;
        }
        match found.last_mut() {
            Some((_, last, _)) if quote.start < last.end => last.end = last.end.max(quote.end),
            _ => found.push((kind, if quote.len() > LONGEST { start..quote.end } else { quote }, start)),
        }
    }
    found.retain(|(_, quote, _)| quote.len() <= LONGEST);
    let remark = |(kind, quote, start): (Kind, Range<usize>, usize)| {
        Remark::in_own_words(kind, &prompt[quote.clone()], &prompt[start..quote.end]).with_its_ban()
    };
    found.into_iter().map(remark).collect()
}

/// "Never run npm install. Use pnpm add."
fn names_the_remedy(prompt: &str, rule: &Range<usize>, next: &Range<usize>) -> bool {
    let instead = |end| rulebook::Ban::in_words(&prompt[rule.start..end]).map(|ban| ban.instead);
    prompt.get(rule.end..next.start).is_some_and(|between| between.trim().is_empty())
        && instead(rule.end).is_some_and(|alone| instead(next.end).is_some_and(|both| both != alone))
}

/// Where the first clause that weighs enough starts.
fn rule(sentence: &[Word], prompt: &WholePrompt) -> Option<usize> {
    if is_question(sentence) || is_hearsay(sentence) {
        return None;
    }
    if matches!(sentence, [word] if word.among("always every_time")) {
        return Some(0);
    }
    let clauses = clauses(sentence);
    // In "it would be faster and avoid the copy", the second verb has the first one's subject.
    let goes_on = |index: usize| {
        let (joint, first) = (sentence[..clauses[index].start].end(), &sentence[clauses[index].start]);
        let follows_a_fact = || index > 0 && Clause::of(&sentence[clauses[index - 1].clone()]).force == Fact;
        (joint.text == "which" && first.is(Auxiliary))
            || (joint.text == "and" && first.among("avoid no") && follows_a_fact())
    };
    let is_occasion =
        |index: usize| sentence[clauses[index].start].among("after_every after_each on_every on_each");
    (0..clauses.len()).filter(|index| !goes_on(*index) && !is_occasion(*index)).find_map(|index| {
        let qualifies = |at: &&Range<usize>| is_qualifier(&sentence[(*at).clone()]);
        let start =
            clauses[..index].iter().rev().take_while(qualifies).last().unwrap_or(&clauses[index]).start;
        let end = clauses[index + 1..].iter().take_while(qualifies).last().unwrap_or(&clauses[index]).end;
        let clause = Clause::of(&sentence[clauses[index].clone()]);
        let case = InContext { clause, reach: &sentence[start..end], sentence, prompt };
        // "So we don't lose it" says what the task is for.
        let is_purpose = sentence[..start].end().among("so so_that")
            && clause.words.at(0).is(Speaker)
            && !case.is_conventional();
        let is_passing = says(sentence, PASSING) || case.reach.any("yet") || is_one_off(sentence);
        (!clause.matter.is_empty() && (!is_passing || case.is_for_later()) && case.is_a_rule() && !is_purpose)
            .then_some(start)
    })
}

/// The runs of words between joints. An order that follows an occasion with no comma starts one too.
fn clauses(sentence: &[Word]) -> Vec<Range<usize>> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, word) in sentence.iter().enumerate() {
        let opens = word.among("please always never also prefer use")
            || (word.text == "we"
                && !sentence[..at].end().is(Condition | Habit)
                && sentence[..at].end().text != "time")
            || (word.text == "do"
                && sentence.at(at + 1).is(Negation)
                && !sentence[..at].end().among("that who"))
            || (word.text == "make" && sentence.at(at + 1).text == "sure");
        let has_subject = sentence[..at].end().is(Speaker
            | Listener
            | Pronoun
            | Auxiliary
            | Modal
            | Hedge
            | Negation
            | Preposition);
        if word.is_joint() && word.text != "or" && word.raw != "/" {
            clauses.push(start..at);
            start = at + 1;
        } else if opens
            && !has_subject
            && at > start + 1
            && (word.among("do make") || is_qualifier(&sentence[start..at]))
        {
            clauses.push(start..at);
            start = at;
        }
    }
    clauses.push(start..sentence.len());
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

/// Whether a clause only says when, where, or rather than what.
fn is_qualifier(words: &[Word]) -> bool {
    let first = words.trim_start(|word| word.is(Adverb)).at(0);
    let is_aside = words.len() <= 4 && (says(words, LATER) || words.has(Habit | Lasting) && words.len() == 1);
    first.is(Condition | Preposition)
        || first.among("not instead_of rather_than every_time each_time anytime any")
        || (first.is(Lasting) && words.len() == 1)
        || is_aside
        || (first.text == "next" && says(words, LATER))
}

/// Whether a word names a host's instructions, less the ending of their file.
fn names_instructions(word: &Word) -> bool {
    word.among("agent rules instructions") || hosts::Host::is_instructions(&format!("{}.md", word.text))
}

/// "Add to CLAUDE.md that…", "remember this for next time". Returns where the thing to record starts.
fn on_record(sentence: &[Word]) -> Option<usize> {
    let is_memory = |at: usize| {
        let (word, before) = (&sentence[at], sentence[..at].end());
        is_agents_file(word)
            || (word.among("md file") && names_instructions(before))
            || (word.among("memory memories instructions rules") && before.text == "your")
            || (word.text == "memory" && before.text == "to" && !sentence[..at].any("the a"))
    };
    let Some(file) = (0..sentence.len()).find(|at| is_memory(*at)) else {
        let is_order = |clause: &[Word]| {
            let clause = clause.trim_start(|word| word.is(Request | Adverb));
            clause.at(0).among("remember memorize memorise")
                && clause.at(1).among("this that")
                && !has_subject(clause)
        };
        let is_lesson =
            (sentence.any(RECORDING) && says(sentence, AS_A_LESSON)) || says(sentence, MADE_A_RULE);
        return (is_lesson || sentence.split(Word::is_joint).any(is_order))
            .then_some(0)
            .filter(|_| !sentence.has(Question));
    };
    let (before, after) = (&sentence[..file], &sentence[file + 1..]);
    if says(&after[..after.len().min(2)], "should say|should tell|should mention|must say")
        && !sentence.has(Question)
    {
        return Some(0);
    }
    let verb = before.iter().rposition(|word| word.among(RECORDING))?;
    let between = before[verb + 1..]
        .trim_end(|word| word.is(Definite) || names_instructions(word) || word.among("project global root"));
    let is_asked = !is_question(sentence) || says(sentence, "can we|should we|could we|we should");
    let is_into = between.is_empty() || between.end().among("to in into");
    let states = |words: &[Word]| {
        words.has(Habit | Lasting | Negation | Listener | Speaker | Quote)
            || has_form_of(words, POLICY)
            || words.any("should must remember reminder instruction")
    };
    let opens = after.iter().take(6).position(|word| word.among("that :") || word.among("saying stating"));
    let is_order = after.at(0).among("so so_that about")
        || (after.at(0).text == "to" && after.at(1).among("use run say ask avoid prefer keep make"))
        || between.len() > 1;
    let start = opens.filter(|at| has_subject(&after[at + 1..])).map(|at| file + at + 2);
    (is_asked && is_into && (start.is_some() || is_order || states(between) || states(after)))
        .then_some(start.unwrap_or(0))
}

/// "I love how you listed the risks", "keep doing that".
fn praise(sentence: &[Word]) -> Option<usize> {
    let likes = |at: usize| {
        let after = sentence[at + 1..].trim_start(|word| word.among("it the"));
        let is_ours = sentence[..at].last_clause().iter().all(|word| word.is(Adverb) || word.among("i do"));
        is_form_of(&sentence[at], "like love appreciate")
            && is_ours
            && after.at(0).among("how that when way")
            && after.at(1).is(Listener)
    };
    let is_praise = (0..sentence.len()).any(likes)
        || says(
            sentence,
            "keep doing that|keep doing this|keep that up|more of this|exactly how i like|just how i like|the way i like|good call on|was the right call",
        );
    (is_praise && !sentence.has(Negation | Question | Turn)).then_some(0)
}

/// A request or a reproach may be put as a question. Any other question asks, and tells nothing.
fn is_question(sentence: &[Word]) -> bool {
    let first = sentence.trim_start(|word| word.is(Adverb) || word.is_joint());
    let is_inverted = first.at(0).is(Interrogative | Auxiliary | Hedge)
        && first.at(0).text != "when"
        && !first.at(1).is(Negation)
        && first.at(1).is(Speaker | Listener | Pronoun | Auxiliary | Definite);
    let is_request = says(
        sentence,
        "can you|could you|would you|will you|how many times|can we make sure|can we always|can we stop",
    ) || sentence[..sentence.len() - 1].end().among("ok okay remember");
    (sentence.has(Question) || (is_inverted && !sentence.has(Pause)))
        && !is_request
        && !says(sentence, REPROACHES)
}

/// "The README says always use yarn."
fn is_hearsay(sentence: &[Word]) -> bool {
    (1..sentence.len()).any(|at| sentence[at].is(Report) && !sentence[..at].last_clause().has(Speaker))
}

fn is_one_off(sentence: &[Word]) -> bool {
    capture::is_one_off(&Vec::from_iter(sentence.iter().map(|word| word.text.replace('_', " "))).join(" "))
}

fn builds(clause: &[Word]) -> bool {
    let Clause { force, matter, .. } = Clause::of(clause);
    force == Order
        && matter.at(0).among("write implement build create generate design")
        && matter.at(1).among("a an")
}

/// Whether `words` say what they are about.
fn has_subject(words: &[Word]) -> bool {
    let is_telling =
        |word: &Word| word.classes.without(Verb | Thought | Avowal | Past | Code | Quote | Plain).is_empty();
    words
        .iter()
        .any(|word| is_telling(word) && !word.among(EMPTY) && !word.among(RECORDING) && !is_agents_file(word))
}

/// A sentence such as "Never do that again" says nothing alone, so its neighbour is quoted with it.
fn with_its_subject(prompt: &str, sentences: &[Sentence], index: usize) -> Option<Range<usize>> {
    let place = |at: usize| span(sentences[at].text, prompt);
    let mut candidates = [Some(index), index.checked_sub(1), Some(index + 1)].into_iter().flatten();
    let other = candidates.find(|at| sentences.get(*at).is_some_and(|other| has_subject(&other.words)))?;
    let (first, last) = (place(index.min(other)), place(index.max(other)));
    (other == index || prompt[first.end..last.start].trim().is_empty()).then_some(first.start..last.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_and_praise_are_told_from_the_rest() {
        let cases = include_str!("prompts.txt").lines().filter_map(|line| line.split_once(' '));
        let label = |text: &str| match remarks(&text.replace("\\n", "\n")).first().map(|remark| remark.kind) {
            Some(Kind::Rule) => "+",
            Some(Kind::Win) => "*",
            None => "-",
        };
        let wrong: Vec<_> =
            cases.filter(|(expected, text)| *expected != "#" && label(text) != *expected).collect();
        assert!(
            wrong.is_empty(),
            "{}",
            Vec::from_iter(wrong.iter().map(|(label, text)| format!("{label} {text}"))).join("\n")
        );
    }

    #[test]
    fn only_a_local_ban_that_names_its_remedy_blocks() {
        for (prompt, expected) in [
            ("No, never run npm install here. Use pnpm add.", "command npm install / pnpm add"),
            ("Never use npm here. Always use pnpm.", "command npm / pnpm"),
            ("We use uv, not pip. Then fix the importer.", "command pip / uv"),
            ("Use uv, not pip", "always / "),
            ("Always use pnpm here", "always / "),
            ("Never force-push here. Now rebase it.", "always / "),
        ] {
            let shown =
                |it: Remark| format!("{} / {}", it.when.unwrap_or_default(), it.instead.unwrap_or_default());
            assert_eq!(Vec::from_iter(remarks(prompt).into_iter().map(shown)), [expected], "{prompt}");
        }
    }

    #[test]
    fn the_quote_is_exact_and_the_rule_drops_the_preamble() {
        for (prompt, quote, rule, local) in [
            ("No, always use pnpm here", "No, always use pnpm here", "Always use pnpm here", true),
            (
                "Fix the build.\r\nFrom now on, don’t squash. Thanks",
                "From now on, don’t squash.",
                "Don’t squash",
                false,
            ),
            (
                "Fix the parser, and never use `eval`",
                "Fix the parser, and never use `eval`",
                "Never use `eval`",
                false,
            ),
            (
                "Note in AGENTS.md that ids are UUIDs",
                "Note in AGENTS.md that ids are UUIDs",
                "Ids are UUIDs",
                false,
            ),
            (
                "You pushed to main. Never do that again!",
                "You pushed to main. Never do that again!",
                "You pushed to main. Never do that again",
                false,
            ),
        ] {
            let found: Vec<_> =
                remarks(prompt).into_iter().map(|it| (it.quote, it.rule, it.is_local)).collect();
            assert_eq!(found, [(quote.to_owned(), rule.to_owned(), local)]);
        }
    }
}
