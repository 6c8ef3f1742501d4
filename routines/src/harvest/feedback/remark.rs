//! One piece of feedback.

use std::path::Path;

use base::{config, text};
use language::Class::{Negation, Refusal};
use language::{Word, Words};
use rulebook::Ban;
use rulebook::capture::{self, Request};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use user_rules::{Enforce, Examples, Rule, When};

use super::{clause, lexicon, typed};

/// The most bytes that one remark takes. More than that is a story.
pub(super) const LONGEST: usize = 500;
/// The most words of a rule that is made to block. A longer one says more than its ban, and must stay always on.
const LONGEST_BAN: usize = 14;

/// A win is praise for a way of working.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Rule,
    Win,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: Kind,
    pub rule: String,
    /// The user's words, exactly.
    pub quote: String,
    /// It is about this project alone.
    #[serde(rename = "this_project")]
    pub is_local: bool,
    /// The calls that it forbids, and what to do instead, if those are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
}

impl Remark {
    /// `wording` is the part of `quote` that states it.
    pub(super) fn in_own_words(kind: Kind, quote: &str, wording: &str) -> Self {
        let words = words(wording);
        let start = words.get(clause::preamble(&words)).map_or(0, |first| typed::place(first, wording).start);
        let rule = text::one_line(wording[start..].trim_end_matches(['.', '!', ',', ' ']), LONGEST);
        let first = rule.ceil_char_boundary(1);
        let is_local = language::read(quote).iter().any(|sentence| lexicon::is_local(&sentence.words));
        let rule = rule[..first].to_uppercase() + &rule[first..];
        Self { kind, rule, quote: quote.to_owned(), is_local, when: None, instead: None }
    }

    /// Makes it block, if its own words forbid a call outright and say what to do instead. A block in every project
    /// is too much to read into one remark.
    pub(super) fn with_its_ban(self) -> Self {
        let words = words(&self.rule);
        let forbids = words.has(Negation | Refusal) && words.len() <= LONGEST_BAN && self.is_local;
        let is_named = |ban: &Ban| self.rule.to_lowercase().contains(&ban.instead.to_lowercase());
        match Ban::in_words(&self.rule).filter(|ban| forbids && is_named(ban) && self.kind == Kind::Rule) {
            Some(Ban { when, instead }) => self.routed(when, Some(instead)),
            None => self,
        }
    }

    /// Makes it fire on `when`, unless that could not work or would stop what it asks for `instead`.
    pub(super) fn routed(self, when: When, instead: Option<String>) -> Self {
        let is_sound = when.watches_calls() && when.fault().or_else(|| when.dud()).is_none();
        let (routed, nowhere) = (Self { when: Some(when), instead, ..self.clone() }, Path::new("/"));
        let failures =
            || Examples::default().failures(&routed.as_rule(), nowhere, nowhere, &config::Guard::default());
        if is_sound && failures().is_empty() { routed } else { self }
    }

    pub(super) fn request(&self) -> Request {
        Request {
            rule: self.rule.clone(),
            quote: self.quote.clone(),
            when: self.when.clone(),
            enforce: self.instead.as_ref().map(|_| Enforce::Block),
            instead: self.instead.clone(),
            this_project: Some(self.is_local),
            win: self.kind == Kind::Win,
            ..Request::default()
        }
    }

    pub(super) fn as_rule(&self) -> Rule {
        let Request { rule: description, when, instead, enforce, .. } = self.request();
        let (when, enforce) = (when.unwrap_or_default(), enforce.unwrap_or_default());
        Rule { description, when, instead, enforce, ..Rule::default() }
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.quote == other.quote || capture::repeats(&self.rule, &other.rule))
    }

    pub(super) fn overrules(&self, other: &Self) -> bool {
        self.kind == Kind::Rule && rulebook::overrules(&self.as_rule(), &other.as_rule())
    }
}

fn words(text: &str) -> Vec<Word<'_>> {
    language::read(text).into_iter().flat_map(|sentence| sentence.words).collect()
}
