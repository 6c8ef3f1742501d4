//! Recognising secrets in text. It runs on every receipt, so it compiles no regex.

use std::borrow::Cow;
use std::ops::Range;

/// A secret found in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    pub range: Range<usize>,
}

/// Tokens known by their start: kind, prefix, and the least number of characters after it.
const TOKENS: &[(&str, &str, usize)] = &[
    ("AWS access key", "AKIA", 16),
    ("GitHub token", "ghp_", 30),
    ("GitHub token", "github_pat_", 30),
    ("API key", "sk-", 32),
];

/// Every secret in `text`, in order and not overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    let in_token = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let words = text.split(|c| !in_token(c));
    let secrets = words.filter_map(|word| {
        let long_enough =
            |prefix: &str, least| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= least);
        let (kind, ..) = TOKENS.iter().find(|(_, prefix, least)| long_enough(prefix, *least))?;
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Some(Secret { kind, range: start..start + word.len() })
    });
    secrets.collect()
}

/// `text` with each secret replaced by its kind.
pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut redacted = String::with_capacity(text.len());
    let mut done = 0;
    for Secret { kind, range } in secrets {
        redacted.extend([&text[done..range.start], "[redacted ", kind, "]"]);
        done = range.end;
    }
    (redacted + &text[done..]).into()
}
