//! Patterns for lines of output, which cost nothing to compile.
//!
//! A pattern matches a whole line. `*` is any text, a space is any white space, `{n}` is a number and `{+}` is
//! a number above zero.

pub fn matches(pattern: &str, line: &str) -> bool {
    let Some(first) = pattern.chars().next() else { return line.is_empty() };
    let rest = &pattern[first.len_utf8()..];
    match first {
        '*' if rest.is_empty() => true,
        '*' => (0..=line.len()).any(|at| line.is_char_boundary(at) && matches(rest, &line[at..])),
        ' ' => line.starts_with(char::is_whitespace) && matches(rest, line.trim_start()),
        '{' => {
            let after = line.trim_start_matches(|c: char| c.is_ascii_digit());
            let fits = after.len() < line.len() && !(rest.starts_with('+') && line.starts_with('0'));
            fits && matches(&rest[2..], after)
        }
        _ => line.strip_prefix(first).is_some_and(|line| matches(rest, line)),
    }
}

/// The longest text that every matching line holds.
pub fn literal(pattern: &str) -> &[u8] {
    let pieces = pattern.as_bytes().split(|byte| matches!(byte, b'*' | b' ' | b'{' | b'}'));
    pieces.max_by_key(|piece| piece.len()).unwrap_or_default()
}
