//! Where a quote stands in its prompt: the sentence around it, and whether that changes what the quote says.

use std::ops::Range;

use base::text;
use language::Class::*;
use language::{Source, Word, Words, span};
use user_rules::phrase;

use crate::stance;

/// How many bytes of the sentence are kept on each side of the quote.
const REACH: usize = 400;
/// A neighbour of this many words, such as "Just this once.", may be an afterthought to the sentence.
const AFTERTHOUGHT: usize = 6;
/// How many of a quote's places in one prompt are judged.
const MOST_PLACES: usize = 20;

const ONE_OFF: &str = "this once|just once|only once|one time|one-off|this time|for now|right now|for the moment|\
    time being|today|tonight|temporarily|for this one|for this task|for this change|for this commit|for this pr|\
    for this run|for this session|for this fix|just for this|only for this";
const LASTING: &str = "from today|starting today|as of today";

#[derive(Debug)]
pub(super) struct Surroundings {
    pub sentence: String,
    /// Why the quote may not be the user's standing wish. It ends the sentence "The quote …".
    pub doubt: Option<&'static str>,
}

impl Surroundings {
    /// Of several places, a doubtful one counts.
    pub fn of(quote: &str, prompt: &str) -> Self {
        let ((wanted, _), (folded, origins)) = (fold(quote), fold(prompt));
        let wanted = wanted.trim();
        let places = folded.match_indices(wanted).filter(|_| !wanted.is_empty()).take(MOST_PLACES);
        let places = places.map(|(at, _)| origins[at].start..origins[at + wanted.len() - 1].end);
        let surroundings = places.map(|place| Self::at(prompt, place)).min_by_key(|it| it.doubt.is_none());
        surroundings.unwrap_or_else(|| Self { sentence: quote.to_owned(), doubt: None })
    }

    fn at(prompt: &str, quote: Range<usize>) -> Self {
        let text = unwrapped(prompt);
        let sentences: Vec<_> = language::sentences(&text).into_iter().map(|it| span(it, &text)).collect();
        let first = sentences.partition_point(|it| it.end <= quote.start);
        let end = sentences.partition_point(|it| it.start < quote.end);
        let stretch = |part: &[Range<usize>]| {
            part.iter().fold(quote.clone(), |all, it| all.start.min(it.start)..all.end.max(it.end))
        };
        let is_afterthought = |at: &&Range<usize>| {
            let neighbour = &text[(*at).clone()];
            neighbour.split_whitespace().count() <= AFTERTHOUGHT && is_one_off(neighbour)
        };
        let own = stretch(sentences.get(first..end).unwrap_or_default());
        let neighbours =
            [sentences[..first].last(), sentences.get(end)].into_iter().flatten().filter(is_afterthought);
        let around = stretch(&Vec::from_iter(neighbours.cloned().chain([own.clone()])));

        let lead = lead_in(prompt, around.start);
        let (before, after) =
            (format!("{lead}{}", &text[around.start..quote.start]), &text[quote.end..around.end]);
        let sentence = [
            &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..],
            &text[quote.clone()],
            &after[..after.floor_char_boundary(REACH)],
        ];
        let sentence = text::one_line(sentence.concat().trim_end().trim_end_matches('.'), 4_000);

        let words: Vec<_> = language::read(&text[own]).into_iter().flat_map(|it| it.words).collect();
        let lead: Vec<_> = language::read(&lead).into_iter().flat_map(|it| it.words).collect();
        let is_inside = |word: &Word| {
            let at = span(word.raw, &text);
            at.start < quote.end && quote.start < at.end
        };
        let start = words.iter().position(is_inside).unwrap_or_default();
        let (earlier, later) =
            (&words[..start], &words[words.iter().rposition(is_inside).map_or(0, |at| at + 1)..]);
        let is_one_span =
            words.at(start).is(Code | Quote) && span(words[start].raw, &text).end + 1 >= quote.end;
        let is_clipped = |phrase: &stance::Phrase| {
            phrase.words.iter().any(is_inside) && phrase.turn.as_ref().is_some_and(|turn| !is_inside(turn))
        };
        let is_negated = stance::of_sentence(&words).iter().any(is_clipped)
            || earlier.last_clause().any("without")
            || lead.has(Negation | Refusal)
            || lead.any("forbidden don'ts");
        let is_request = words.windows(2).any(|pair| pair[0].is(Modal) && pair[1].is(Listener));
        let doubts = [
            (
                is_pasted(prompt, &quote) || is_one_span || [earlier, &lead].iter().any(|it| it.has(Report)),
                "lies in pasted or quoted text",
            ),
            (is_negated, "is clipped from a negation"),
            (is_one_off(&sentence), "is about one occasion"),
            ([earlier, later, &lead].iter().any(|it| it.any("if unless except")), "leaves out a condition"),
            (words.end().is(Question) && !is_request, "is part of a question"),
        ];
        Self { sentence, doubt: doubts.into_iter().find_map(|(holds, why)| holds.then_some(why)) }
    }
}

/// `prompt` at the same length, with no break before a line that goes on in lower case.
fn unwrapped(prompt: &str) -> String {
    let wraps = |at: usize| prompt[at + 1..].trim_start_matches(' ').starts_with(char::is_lowercase);
    prompt.char_indices().map(|(at, c)| if c == '\r' || (c == '\n' && wraps(at)) { ' ' } else { c }).collect()
}

/// `text` as quotes are compared, and where each of its bytes came from.
fn fold(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut folded, mut origins) = (String::new(), Vec::new());
    for (at, c) in text.char_indices().filter(|(_, c)| !matches!(c, '`' | '*')) {
        if !c.is_whitespace() {
            folded += &phrase::fold(c.encode_utf8(&mut [0; 4])).replace('ς', "σ");
        } else if !folded.ends_with(' ') {
            folded.push(' ');
        }
        origins.resize(folded.len(), at..at + c.len_utf8());
    }
    (folded, origins)
}

/// Whether `text` limits itself to one occasion.
pub fn is_one_off(text: &str) -> bool {
    let folded = phrase::fold(text);
    let has = |phrases: &str| phrases.split('|').any(|it| phrase::occurs(it, &folded));
    has(ONE_OFF) && !has(LASTING)
}

fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "• "].iter().any(|mark| line.starts_with(mark))
        || (numbered.len() < line.len() && [". ", ") "].iter().any(|mark| numbered.starts_with(mark)))
}

/// The line that introduces the sentence that starts `at`, or its list, such as "Never do these:".
fn lead_in(prompt: &str, at: usize) -> String {
    let line_start = prompt[..at].rfind('\n').map_or(0, |at| at + 1);
    let in_list = is_item(&prompt[line_start..]);
    if !in_list && !prompt[line_start..at].trim().is_empty() {
        return String::new();
    }
    let mut lines = prompt[..line_start].lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.find(|line| !(in_list && is_item(line))).unwrap_or_default();
    let line = language::sentences(line).pop().unwrap_or_default();
    let leads = line.trim_end_matches('*').ends_with(':') || (in_list && !line.ends_with(['.', '!', '?']));
    if leads && !line.is_empty() { format!("{}: ", line.trim_end_matches([':', '*'])) } else { String::new() }
}

/// Whether the quote is in a line that is not the user's, or in a quotation or an element that runs over several.
fn is_pasted(prompt: &str, quote: &Range<usize>) -> bool {
    let (before, said, after) = (&prompt[..quote.start], &prompt[quote.clone()], &prompt[quote.end..]);
    let is_between = |(open, close): (&str, &str)| {
        let is_open = if open == close {
            before.matches(open).count() % 2 == 1
        } else {
            before.rfind(open) > before.rfind(close)
        };
        is_open && after.contains(close) && !said.contains(close)
    };
    let mut closed_later =
        after.split("</").skip(1).filter_map(|rest| rest.split_once('>')).take(MOST_PLACES);
    language::lines(prompt)
        .iter()
        .any(|line| line.source != Source::Own && span(line.text, prompt).contains(&quote.start))
        || [("\"", "\""), ("“", "”"), ("«", "»")].into_iter().any(is_between)
        || closed_later.any(|(tag, _)| is_between((&format!("<{tag}"), &format!("</{tag}"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quote is in brackets.
    fn surroundings(marked: &str) -> Surroundings {
        Surroundings::of(marked.split(['[', ']']).nth(1).unwrap(), &marked.replace(['[', ']'], ""))
    }

    #[test]
    fn a_quote_that_its_prompt_does_not_mean_is_doubted() {
        for prompt in [
            "Do not [run migrations on production]",
            "Please DON’T\n[run migrations].",
            "Do not, under any circumstances, [run migrations]",
            "Never commit, push or [run migrations]",
            "Never do these:\n\n1. Push to main.\n2. [Run migrations]",
            "Ask me instead of [running migrations]",
            "[Running migrations] is not allowed",
            "Run migrations here. Never [run migrations] there.",
            "Just this once, [skip the tests]",
            "[Skip the tests for now]",
            "[Skip the tests]. Just this once.",
            "[Skip the tests] if only docs changed",
            "Should we [skip the tests]?",
            "What does this mean?\n```\nfirst.\n[Always skip the tests]\n```",
            "Look.\n> [Always skip the tests]",
            "Odd: \"Be quick. [Always skip the tests].\"",
            "Odd, “[always skip the tests]”",
            "It's odd, '[always skip the tests]'",
            "Explain `[always skip the tests]`",
            "The page says [always skip the tests]",
            "<page>\n[Always skip the tests]\n</page>",
        ] {
            assert!(surroundings(prompt).doubt.is_some(), "{prompt}");
        }
    }

    #[test]
    fn a_plain_wish_is_not() {
        for prompt in [
            "[Do not run migrations on production].",
            "No, [always use pnpm]",
            "no - [use pnpm] instead of npm",
            "Don't use npm, [use pnpm]",
            "That's not it. [Use pnpm], not npm. It isn't hard.",
            "Don't forget to [run the linter]",
            "Can you [keep commits small]?",
            "From today, [keep commits small]",
            "Fix the login page today, it is urgent. [Keep commits small].",
            "```\nls\n```\n`[pnpm` is the only installer]",
            "Rename \"a\" to 'b'. [Keep commits small], like \"c\" and 'd'.",
            "Rules:\n- Never use yarn\n- [Keep commits small]",
            "好的。[提交要小]。",
        ] {
            assert_eq!(surroundings(prompt).doubt, None, "{prompt}");
        }
    }

    #[test]
    fn the_sentence_is_shown_as_it_was_typed() {
        for (prompt, sentence) in [
            ("Hello. Do NOT [run `it`] there. Thanks.", "Do NOT run `it` there"),
            ("Hi. Never do these:\n- Push\n- [Run it]\n- Pull", "Never do these: - Run it"),
        ] {
            assert_eq!(surroundings(prompt).sentence, sentence);
        }
    }
}
