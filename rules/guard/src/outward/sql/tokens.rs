//! Splitting SQL into tokens, so that a verb in a string or a comment is only text.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Standard,
    /// Backslash escapes and `#` comments, and no rolling back a change to the schema.
    MySql,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SqlToken<'a> {
    /// A keyword, a bare name or a number.
    Word(&'a str),
    /// A name in quotes.
    Name(&'a str),
    /// The inside of a string.
    Text(&'a str),
    Sign(char),
}

impl SqlToken<'_> {
    /// Whether this is one of the space-separated `keywords`.
    pub fn is(&self, keywords: &str) -> bool {
        matches!(self, Self::Word(word) if keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word)))
    }
}

pub(super) fn tokens(sql: &str, dialect: Dialect) -> Vec<SqlToken<'_>> {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | base::effect::UNKNOWN);
    let in_tag = |c: char| c.is_alphabetic() || c == '_';
    let mut tokens: Vec<SqlToken> = Vec::new();
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let starts_statement = matches!(tokens.last(), None | Some(SqlToken::Sign(';')));
        let (token, left) = match first {
            '-' if after.starts_with('-') => (None, until(after, "\n").1),
            '#' if dialect == Dialect::MySql => (None, until(after, "\n").1),
            '/' if after.starts_with('*') => (None, until(&after[1..], "*/").1),
            // The client's own commands end with their line.
            '\\' | '.' if first == '\\' || starts_statement => {
                let (line, left) = until(rest, "\n");
                tokens.extend(client_command(line).into_iter().flatten());
                (Some(SqlToken::Sign(';')), left)
            }
            '\'' => {
                let escapes = dialect == Dialect::MySql || tokens.last().is_some_and(|last| last.is("e"));
                let (text, left) = string(after, escapes);
                (Some(SqlToken::Text(text)), left)
            }
            '"' | '`' | '[' => {
                let (name, left) = until(after, if first == '[' { "]" } else { &rest[..1] });
                (Some(SqlToken::Name(name)), left)
            }
            '$' if let Some(body) = after.trim_start_matches(in_tag).strip_prefix('$') => {
                let (text, left) = until(body, &rest[..rest.len() - body.len()]);
                (Some(SqlToken::Text(text)), left)
            }
            _ if in_word(first) => {
                let (word, left) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
                (Some(if word == "GO" { SqlToken::Sign(';') } else { SqlToken::Word(word) }), left)
            }
            sign => (Some(SqlToken::Sign(sign)), after),
        };
        tokens.extend(token);
        rest = left.trim_start();
    }
    tokens
}

/// A client's command that names a database, as a statement: its verb, and then its last word.
fn client_command(line: &str) -> Option<[SqlToken<'_>; 3]> {
    let (verb, rest) = line.trim_end_matches([' ', ';', '\r']).split_once(' ')?;
    let name = match rest.strip_suffix(['\'', '"']) {
        Some(quoted) => quoted.rsplit(['\'', '"']).next()?,
        None => rest.rsplit(' ').next()?,
    };
    let (verb, name) = match verb {
        "\\c" | "\\connect" => ("use", rest.split_whitespace().next()?.trim_matches('"')),
        ".open" | ".restore" | ".backup" | ".save" => (verb, name),
        _ => return None,
    };
    Some([SqlToken::Sign(';'), SqlToken::Word(verb), SqlToken::Name(name)])
}

fn until<'a>(text: &'a str, end: &str) -> (&'a str, &'a str) {
    text.split_once(end).unwrap_or((text, ""))
}

/// A string's inside and what follows it. A doubled quote reads as two strings, which hides as much.
fn string(text: &str, escapes: bool) -> (&str, &str) {
    let mut escaped = false;
    let end = text.find(|c| {
        let closes = c == '\'' && !escaped;
        escaped = escapes && c == '\\' && !escaped;
        closes
    });
    end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

/// The tokens outside any brackets with their positions, up to a bracket that closes one opened earlier.
pub(super) fn outermost<'t, 'a>(
    tokens: &'t [SqlToken<'a>],
) -> impl Iterator<Item = (usize, &'t SqlToken<'a>)> {
    let depths = tokens.iter().enumerate().scan(0usize, |depth, (at, token)| {
        let outside = *depth == 0;
        match token {
            SqlToken::Sign('(') => *depth += 1,
            SqlToken::Sign(')') => *depth = depth.checked_sub(1)?,
            _ => {}
        }
        Some(outside.then_some((at, token)))
    });
    depths.flatten()
}
