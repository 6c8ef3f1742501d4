//! Shaping text for storage, messages and terminals.

use std::borrow::Cow;
use std::time::Duration;

use crate::Time;

/// Keeps up to `head` bytes from the start of `text` and `tail` from its end, and marks the cut.
pub fn clip(text: &str, head: usize, tail: usize) -> Cow<'_, str> {
    if text.len() <= head + tail {
        return text.into();
    }
    let (start, end) = (text.floor_char_boundary(head), text.ceil_char_boundary(text.len() - tail));
    format!("{}\n[… {} bytes cut …]\n{}", &text[..start], end - start, &text[end..]).into()
}

/// `text` as one printable line of at most `width` characters.
pub fn one_line(text: &str, width: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut line: String = words.take(width + 1).collect();
    if line.chars().count() > width {
        line = line.chars().take(width.saturating_sub(1)).chain(['…']).collect();
    }
    printable(&line)
}

/// Replaces whatever a terminal would obey rather than show. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let obeyed = |c: char| (c.is_control() && c != '\n' && c != '\t') || reorders(c);
    text.chars().map(|c| if obeyed(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// `word` as a shell would need it typed.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:=@%+,…".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, c and 2 more", where `most` is 3.
pub fn some_of(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = names.len().saturating_sub(most);
    let named = names.take(most).collect::<Vec<_>>().join(", ");
    if rest == 0 { named } else { format!("{named} and {rest} more") }
}

/// In the largest whole unit: "2 days".
pub fn length_of_time(length: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3_600), ("minute", 60)];
    let (unit, seconds) =
        units.into_iter().find(|(_, seconds)| length.as_secs() >= *seconds).unwrap_or(("second", 1));
    count((length.as_secs() / seconds) as usize, unit)
}

pub fn ago(time: impl Into<Time>) -> String {
    match (chrono::Utc::now() - time.into()).to_std() {
        Ok(length) if length >= Duration::from_mins(1) => format!("{} ago", length_of_time(length)),
        _ => "just now".to_owned(),
    }
}

/// Whether `word` is one of the space-separated `words`. Tables of names are written this way.
pub fn among(word: &str, words: &str) -> bool {
    // One call to the guard asks this a thousand times, so the table is not split but searched for a last letter.
    let (word, words) = (word.as_bytes(), words.as_bytes());
    let ends_at = |at: usize| {
        words.get(at + 1).is_none_or(u8::is_ascii_whitespace)
            && words[..=at].rsplit(u8::is_ascii_whitespace).next() == Some(word)
    };
    word.last().is_some_and(|last| memchr::memchr_iter(*last, words).any(ends_at))
}

/// [`among`], for several words.
pub trait Among {
    fn any_among(&self, words: &str) -> bool;
}

impl<Word: AsRef<str>> Among for [Word] {
    fn any_among(&self, words: &str) -> bool {
        self.iter().any(|word| among(word.as_ref(), words))
    }
}

/// What the first row of `table` that has `word` among its names gives for it.
pub fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(names, _)| among(word, names)).map(|(_, found)| *found)
}

/// Whether `text` holds one of `phrases`, which have `|` between them.
pub fn contains_any(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.contains(phrase))
}

pub fn starts_with_any(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.starts_with(phrase))
}

/// A stable hexadecimal name for `text`.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    sha1_smol::Sha1::from(text).hexdigest()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_both_ends_and_whole_characters() {
        assert_eq!(clip("short", 3, 2), "short");
        assert_eq!(clip("aé-----éz", 2, 2), "a\n[… 9 bytes cut …]\nz");
    }

    #[test]
    fn only_whole_words_are_among_a_table() {
        let listed = |word| among(word, "rm grm\n    trash-put é");
        assert_eq!(["rm", "grm", "trash-put", "é"].map(listed), [true; 4]);
        assert_eq!(["", "m", "r", "put", "trash", "rm grm", "rm "].map(listed), [false; 7]);
    }

    #[test]
    fn one_line_folds_space_and_disarms_escapes() {
        assert_eq!(one_line(" a\n\tb \x1b[2Jc", 20), "a b \u{fffd}[2Jc");
        assert_eq!(one_line("abcdef", 4), "abc…");
    }

    #[test]
    fn names_past_the_most_are_counted() {
        let letters = |most| some_of(["a", "b", "c"].map(str::to_owned).into_iter(), most);
        assert_eq!([letters(3), letters(2)], ["a, b, c", "a, b and 1 more"]);
    }

    #[test]
    fn quoted_words_survive_a_shell() {
        for word in ["plain/path.rs", "two words", "it's", "$(x)", "", "~", "*"] {
            assert_eq!(shlex::split(&quote(word)), Some(vec![word.to_owned()]));
        }
    }
}
