//! Which sentences of a prompt are feedback that should outlast the task. When in doubt, none is.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::prose::{self, Sentence};
use super::{cues, pattern};

/// The most bytes that one remark takes. More than that is a story.
const LONGEST: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Correction,
    Preference,
    Praise,
}

/// One piece of feedback.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: Kind,
    /// The user's words, exactly.
    pub quote: String,
}

/// What leads into a remark and is no part of the rule.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^((no+|nope|wrong|ugh|ok(ay)?|hey|wait|stop|again|actually|seriously|btw|remember|perfect|great|thanks|yes|
          |that'?s (wrong|not right)|as a rule|in general|i('ve| have)? (already )?told you( before| already| twice)?)\s*[,.:;!—–-]+\s*|
          |(and|but|also|please|pls|from now on|from here on( out)?|going forward|in (the )?future)\b[,:]?\s*|no (?<verb>always|never|don'?t|we)\b)",
    )
});

static LOCAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(here\b[^ ]|here$|here (we|and|not)|this (repo|repository|project|codebase|code base|monorepo|app|service))",
    )
});

impl Remark {
    /// The remark as a rule: the user's words without their preamble.
    pub fn rule(&self) -> String {
        let mut rest = self.quote.as_str();
        while let Some(found) = PREAMBLE.captures(rest) {
            rest = &rest[found.name("verb").map_or(found[0].len(), |verb| verb.start())..];
        }
        let rule = base::text::one_line(rest.trim_end_matches(['.', '!']), LONGEST);
        let mut letters = rule.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// Whether the user spoke of this project alone.
    pub fn is_local(&self) -> bool {
        LOCAL.is_match(&self.quote)
    }
}

/// The feedback in one prompt.
pub fn remarks(prompt: &str) -> Vec<Remark> {
    let sentences = prose::sentences(prompt);
    let whole = sentences.iter().map(|sentence| sentence.plain.as_str()).collect::<Vec<_>>().join(" ");
    let mut found: Vec<(Kind, std::ops::Range<usize>)> = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        let Some(kind) = cues::kind(&sentence.plain, &whole) else { continue };
        let Some(at) = extent(prompt, &sentences, index) else { continue };
        match found.last_mut() {
            Some((_, last)) if at.start < last.end => last.end = at.end,
            _ => found.push((kind, at)),
        }
    }
    found.retain(|(_, at)| at.len() <= LONGEST);
    found.into_iter().map(|(kind, at)| Remark { kind, quote: prompt[at].to_owned() }).collect()
}

/// A sentence such as "Never do that again" says nothing alone, so its neighbour is quoted with it.
fn extent(prompt: &str, sentences: &[Sentence], index: usize) -> Option<std::ops::Range<usize>> {
    let own = &sentences[index];
    if cues::has_subject(&own.plain) {
        return Some(own.at.clone());
    }
    let pairs =
        [index.checked_sub(1).map(|before| (before, before, index)), Some((index + 1, index, index + 1))];
    pairs.into_iter().flatten().find_map(|(other, first, last)| {
        sentences.get(other).filter(|other| cues::has_subject(&other.plain))?;
        let (first, last) = (&sentences[first].at, &sentences[last].at);
        prompt[first.end..last.start].trim().is_empty().then_some(first.start..last.end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feedback_is_told_from_the_rest() {
        let cases = include_str!("prompts.txt").lines().filter_map(|line| line.split_once(' '));
        let wrong: Vec<_> = cases
            .filter(|(label, text)| {
                *label != "#" && remarks(&text.replace("\\n", "\n")).is_empty() == (*label == "+")
            })
            .collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    /// The set behind the figures in the docs. It was written apart from the cues, which are not tuned on it.
    #[test]
    fn precision_holds_on_unseen_prompts() {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/src/harvest/feedback/unseen.jsonl");
        let (mut right, mut wrong, mut missed) = (0, 0, 0);
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            match (remarks(case["text"].as_str().unwrap()).is_empty(), case["feedback"] == true) {
                (false, true) => right += 1,
                (false, false) => wrong += 1,
                (true, true) => missed += 1,
                (true, false) => {}
            }
        }
        println!("{right} found, {wrong} false, {missed} missed");
        assert!(right >= wrong * 9 && right > missed);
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
                "You pushed to main. Never do that again!",
                "You pushed to main. Never do that again!",
                "You pushed to main. Never do that again",
                false,
            ),
        ] {
            let found: Vec<_> =
                remarks(prompt).iter().map(|it| (it.quote.clone(), it.rule(), it.is_local())).collect();
            assert_eq!(found, [(quote.to_owned(), rule.to_owned(), local)]);
        }
    }
}
