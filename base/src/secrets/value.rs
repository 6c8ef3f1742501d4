//! Telling a real value from what stands in for one.

use crate::text::among;

/// Parts of a value that show it was made up for a document or a test.
const MADE_UP: &str = "example sample placeholder your dummy fake changeme change_me change-me replace \
    redacted xxxxx notreal insecure";

/// What follows a secret's name in code, in reports and in templates.
const NO_VALUE: &str = "true false null none nil undefined yes no on off str string text int bool boolean \
    number any bytes required optional ok passed failed error missing invalid expired empty unset set todo see \
    read write include omit same-origin inherit bearer basic";

pub(super) fn is_made_up(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    MADE_UP.split_ascii_whitespace().any(|part| value.contains(part)) || variety(&value) < 4
}

/// Whether `value` is a variable, a template's blank, a mask or a path, with nothing in it to hide.
pub(super) fn is_blank(value: &str) -> bool {
    let starts = [
        "$",
        "<",
        "{",
        "%",
        "#{",
        "[",
        "(",
        "`",
        "/",
        "./",
        "~/",
        "...",
        "…",
        "op://",
        "process.env",
        "os.environ",
    ];
    let lower = value.to_ascii_lowercase();
    starts.iter().any(|start| value.starts_with(start))
        || value.starts_with(char::is_whitespace)
        || value.contains("${")
        || lower.bytes().all(|byte| b"x*.-_=? \\}".contains(&byte))
        || ["your_", "your-", "changeme"].iter().any(|start| lower.starts_with(start))
        || among(&lower, NO_VALUE)
}

/// Whether `value` reads as generated rather than as words: it keeps switching between kinds of character.
pub(super) fn is_random(value: &str) -> bool {
    let switches = value.as_bytes().windows(2).filter(|pair| {
        let digit_and_letter = pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        let rises = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && (digit_and_letter || rises)
    });
    switches.count() >= (value.len() / 6).max(3)
        && value.bytes().any(|byte| byte.is_ascii_digit())
        && !value.contains(' ')
        && !is_made_up(value)
}

/// How many different ASCII characters `value` has.
fn variety(value: &str) -> u32 {
    value.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones()
}
