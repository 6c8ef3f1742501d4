//! JSON as a host writes it, read in bounded memory. No oddity in one field may cost the others.

use serde::de::DeserializeOwned;

/// The parser follows no deeper.
const DEEPEST: usize = 100;
/// How many values are read. A small object takes a hundred times its size in memory.
const MOST_VALUES: usize = 30_000;
/// The levels that are read however many values came before: a payload's fields, and those of its tool's input.
const ALWAYS_READ: usize = 2;

/// Output that was cut to length may end in half a character, which is replaced.
pub(crate) fn decode<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    let with_care =
        || serde_json::from_str(&pruned(&mend(String::from_utf8_lossy(json).trim_start_matches('\u{feff}'))));
    if json.len() > MOST_VALUES && memchr::memchr3_iter(b',', b'[', b'{', json).count() > MOST_VALUES {
        return with_care();
    }
    serde_json::from_slice(json).or_else(|_| with_care())
}

/// `json` with each list and object closed early where it goes too deep, or on for too long.
fn pruned(json: &str) -> String {
    let (mut kept, mut depth, mut values) = (String::new(), 0_usize, 0);
    let (mut in_string, mut escaped) = (false, false);
    // The depth of the list or object whose rest is being left out.
    let mut cut = None;
    for c in json.chars() {
        let (opens, closes) = (!in_string && matches!(c, '[' | '{'), !in_string && matches!(c, ']' | '}'));
        let starts_value = opens || (!in_string && c == ',');
        depth += usize::from(opens);
        values += usize::from(starts_value);
        if cut.is_none() && starts_value && (depth > DEEPEST || (values > MOST_VALUES && depth > ALWAYS_READ))
        {
            kept.extend(opens.then_some(c));
            cut = Some(depth);
        } else if cut.is_none() || (closes && cut == Some(depth)) {
            kept.push(c);
            cut = None;
        }
        depth = depth.saturating_sub(usize::from(closes));
        (in_string, escaped) = (in_string != (c == '"' && !escaped), in_string && !escaped && c == '\\');
    }
    kept
}

/// `json` with each escaped half of a surrogate pair that stands alone replaced. Nothing moves.
pub(crate) fn mend(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(backslash) = rest.find('\\') {
        let (plain, escape) = rest.split_at(backslash);
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, None),
            (Some(0xd800..=0xdfff), _) => (6, Some(r"\ufffd")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.extend([plain, replacement.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    mended + rest
}
