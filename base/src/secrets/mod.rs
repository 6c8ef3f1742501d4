//! Recognising secrets in text. It runs on every receipt, so it makes one pass and compiles no regex.

mod labelled;
mod shaped;
mod value;

use std::borrow::Cow;
use std::ops::Range;

/// A secret found in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    pub range: Range<usize>,
    pub confidence: Confidence,
}

/// Hiding too much costs little and stopping a commit costs a lot, so each asks for its own level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// It stands where a secret would, but could be a sample or a throwaway.
    Possible,
    /// A random value where a secret would stand. Tests are full of harmless ones.
    Likely,
    /// A vendor's token or a private key.
    Certain,
}

/// Every secret in `text`, in order and not overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    // Each reader resumes after its own last find, so that a vague find never hides a certain one.
    let (mut shaped_from, mut labelled_from) = (0, 0);
    for word in words(text) {
        if word.start >= shaped_from
            && let Some(secret) = shaped::at(text, &word)
        {
            shaped_from = secret.range.end;
            secrets.push(secret);
        }
        if word.start >= labelled_from
            && let Some(secret) = labelled::after(text, &word)
        {
            labelled_from = secret.range.end;
            secrets.push(secret);
        }
    }
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.confidence > kept.confidence {
                (kept.kind, kept.confidence) = (next.kind, next.confidence);
            }
        }
        overlaps
    });
    secrets
}

/// `text` with each secret replaced by its kind.
pub fn redact(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut redacted = String::with_capacity(text.len());
    let mut done = 0;
    for Secret { kind, range, .. } in secrets {
        redacted.extend([&text[done..range.start], "[redacted ", kind, "]"]);
        done = range.end;
    }
    (redacted + &text[done..]).into()
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// How many bytes at the start of `text` belong.
fn span(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// The runs of letters, digits, `_` and `-`. A written-out `\n` or a colour code ahead of one is left off.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end + bytes[end..].iter().position(|byte| in_word(*byte))?;
        if matches!(bytes[..=start], [.., b'\\', b'n' | b't']) {
            start += 1;
        } else if bytes[..start].ends_with(b"\x1b[") {
            start += span(&text[start..], |byte| byte.is_ascii_digit() || byte == b';');
            start += usize::from(bytes.get(start) == Some(&b'm'));
        }
        end = start + span(&text[start..], in_word);
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Samples are put together here, so that no file holds one whole.
    pub(super) fn random(alphabet: &str, len: usize) -> String {
        alphabet.chars().cycle().take(len).collect()
    }

    pub(super) const MIXED: &str = "aB3cD4eF5gH6iJ7kL8mN9pQ2r";

    #[test]
    fn a_token_keeps_its_own_kind_inside_a_labelled_value() {
        let text = format!("password=\"or ghp_{}\" next", random(MIXED, 36));
        assert_eq!(redact(&text), "password=\"[redacted GitHub token]\" next");
    }

    #[test]
    fn escapes_and_colours_hide_nothing() {
        for before in [r"line\n", "\x1b[1;32m", "é"] {
            let text = format!("{before}ghp_{}", random(MIXED, 36));
            assert_eq!(redact(&text), format!("{before}[redacted GitHub token]"));
        }
    }

    #[test]
    fn any_text_gives_ordered_whole_ranges() {
        let long = random(MIXED, 40);
        let pieces =
            "password|TOKEN|=|: |\"|'|\\|\n| |é|://|@|-u|-p|mysql |Bearer|sk-|eyJ|.|\x1b[|\\n|--token|:";
        let pieces: Vec<_> = pieces.split('|').chain([&long, "-----BEGIN", " PRIVATE KEY-----"]).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..12).filter_map(|_| rng.choice(&pieces).copied()).collect();
            let secrets = find(&text);
            assert!(secrets.iter().all(|secret| text.get(secret.range.clone()).is_some()), "{text:?}");
            assert!(secrets.is_sorted_by(|a, b| a.range.end <= b.range.start), "{text:?}");
        }
    }
}
