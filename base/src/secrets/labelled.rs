//! Secrets known by what comes before them: a name, an option, a header or the user in a URL.

use std::ops::Range;

use super::Confidence::{Likely, Possible};
use super::{Secret, span, value};
use crate::text::among;

/// How the name of a secret ends, in lower case and without separators.
const NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "keybase",
    "credentials",
    "cookie",
];
/// Last words that mean a secret only in a variable's name, such as `DB_PASS`.
const VARIABLE_ENDS: &[&str] = &["_KEY", "_PASS", "_PWD", "_PAT", "_AUTH", "_auth"];
/// Parts of a name whose value is meant to be seen, or is of no use to anyone else.
const HARMLESS: &str = "public publishable anon site cache page next csrf test mock fake example cookie gpg";
/// Programs whose `-p` gives a password, and whether it is a word of its own.
const DASH_P: &[(&str, bool)] = &[("mysql", false), ("mariadb", false), ("sshpass", true), (" login ", true)];
/// How the words start that say how a password is kept, and not what it is.
const KEPT_HOW: &str = "1password base64 argon2 pbkdf2 sha256 sha-256 sha512 aes256 aes-256";
/// How many bytes may say what a password is for, between its name and its value.
const PURPOSE: usize = 48;
/// How much of a value is read to judge it, which keeps the whole pass linear.
const WINDOW: usize = 256;

/// The secret that `word` introduces.
pub(super) fn after(text: &str, word: &Range<usize>) -> Option<Secret> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    if rest.starts_with("://") {
        return in_url(text, word.end + 3);
    }
    if name.starts_with("-p") && !name.starts_with("-p-") {
        return dash_p(text, word);
    }
    match rest.as_bytes().first()? {
        b' ' | b'=' if matches!(name, "-u" | "--user") => user_and_password(text, word.end + 1),
        b' ' if matches!(name, "Bearer" | "bearer") => {
            read(text, word.end + 1, "credential", name).filter(|secret| secret.range.len() >= 16)
        }
        b' ' if name == "BY" && text[..word.start].ends_with("IDENTIFIED ") => {
            read(text, word.end + 1, "password", name)
        }
        b' ' if matches!(
            rest.as_bytes(),
            [_, b'i', b's', b' ', ..]
                | [_, b'f', b'o', b'r', b' ', ..]
                | [_, b'o', b'f' | b'n', b' ', ..]
                | [_, b't', b'o', b' ', ..]
        ) && !name.starts_with("--") =>
        {
            told(text, word)
        }
        // In prose nearly every word ends here, before its name is looked at.
        b' ' if !name.starts_with("--")
            && !matches!(rest.as_bytes().get(1), Some(b'=' | b':' | b'\'' | b' ')) =>
        {
            None
        }
        b' ' | b'\t' | b'=' | b':' | b'"' | b'\'' | b'\\' => assigned(text, word),
        _ => None,
    }
}

fn assigned(text: &str, word: &Range<usize>) -> Option<Secret> {
    let name = &text[word.clone()];
    let header = ends_with(name, "authorization");
    let variable = VARIABLE_ENDS.iter().any(|end| name.ends_with(end));
    if !header && !variable && !NAMES.iter().any(|end| ends_with(name, end)) {
        return None;
    }
    let rest = &text[word.end..];
    let spaced = rest.trim_start_matches(['\\', '"', '\'']).trim_start_matches([' ', '\t']);
    let sign = ["==", "::", ":=", "=>", "=", ":"].into_iter().find(|sign| spaced.starts_with(sign));
    let value = match sign {
        Some("==" | "::") => return None,
        // In a shell, `KEY= command` sets nothing.
        Some("=") if rest.starts_with('=') => &rest[1..],
        Some(sign) => spaced[sign.len()..].trim_start_matches([' ', '\t']),
        None if name.starts_with("--") || name == "PASSWORD" => {
            rest.strip_prefix(' ').filter(|value| !value.starts_with('-'))?
        }
        None => return None,
    };
    let start = text.len() - value.len();
    if header {
        return credential(text, start);
    }
    let is_password =
        ["password", "passwd", "pass", "pwd", "passphrase"].iter().any(|end| ends_with(name, end));
    let secret = read(text, start, if is_password { "password" } else { "secret" }, name)?;
    let literal = secret.range.start > start || rest.starts_with('=') || sign.is_none();
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let ends_line = matches!(text.as_bytes().get(secret.range.end), None | Some(b'\n' | b'\r'));
    let value = &text[secret.range.clone()];
    let has_digit = value.len() >= 6 && value.bytes().any(|byte| byte.is_ascii_digit());
    (literal || has_digit || (ends_line && (is_password || is_variable))).then_some(secret)
}

/// "The password for staging is hunter2", but not "the password is base64 encoded".
fn told(text: &str, word: &Range<usize>) -> Option<Secret> {
    let name = &text[word.clone()];
    let is_password = ends_with(name, "password") || ends_with(name, "passphrase");
    let is_key = name == "key" && ["API ", "api "].iter().any(|kind| text[..word.start].ends_with(kind));
    if !is_password && !is_key {
        return None;
    }
    let window = &text[word.end..text.floor_char_boundary(word.end + PURPOSE)];
    let clause = window.split(['\n', ',', ';']).next()?.split(". ").next()?;
    let start = word.end + [" is ", ": "].iter().find_map(|sign| Some(clause.find(sign)? + sign.len()))?;
    let mut secret = read(text, start, if is_password { "password" } else { "secret" }, name)?;
    // In prose, `&` ends nothing.
    if text[secret.range.end..].starts_with('&') {
        secret.range.end +=
            span(&text[secret.range.end..], |byte| byte.is_ascii_graphic() && !b"\"'\\".contains(&byte));
    }
    let lower = text[secret.range.clone()].to_ascii_lowercase();
    if KEPT_HOW.split(' ').any(|how| lower.starts_with(how)) || (is_key && secret.confidence < Likely) {
        return None;
    }
    let (value, goes_on) = (&text[secret.range.clone()], text[secret.range.end..].starts_with(' '));
    let has_digit = value.len() > 6 && value.bytes().any(|byte| byte.is_ascii_digit());
    (has_digit && (!goes_on || value::is_random(value))).then_some(secret)
}

/// Whether `name` ends in `end`, whatever its case and separators.
fn ends_with(name: &str, end: &str) -> bool {
    let mut letters = name.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-'));
    end.bytes().rev().all(|wanted| letters.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}

/// The value, quoted or bare, that `name` is given at `start`.
fn read(text: &str, start: usize, kind: &'static str, name: &str) -> Option<Secret> {
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| text[start..].starts_with(quote));
    let start = start + quote.map_or(0, str::len);
    let belongs = |byte: u8| match quote {
        Some(quote) => byte != quote.as_bytes()[0] && byte != b'\n',
        None => !byte.is_ascii_whitespace() && !b"\"'`,;&)}\\\x1b".contains(&byte),
    };
    let window = &text[start..text.floor_char_boundary(start + WINDOW)];
    let value = &window[..span(window, belongs)];
    let is_code =
        quote.is_none() && (value.contains(['(', '[', '<']) || value.contains("::") || is_member(value));
    if is_code || value::is_blank(value) {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let harmless = HARMLESS.split(' ').any(|part| name.contains(part))
        || value.starts_with("pk_")
        || value.starts_with("0x");
    let long = value.len() >= if kind == "password" { 12 } else { 20 };
    let confidence = if long
        && !harmless
        && !value.starts_with("eyJ")
        && !value.contains("_test_")
        && value::is_random(value)
    {
        Likely
    } else {
        Possible
    };
    Some(Secret { kind, range: start..start + span(&text[start..], belongs), confidence })
}

/// Whether `value` is code such as `settings.api_key`.
fn is_member(value: &str) -> bool {
    value.contains('.') && value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._?!".contains(&byte))
}

/// What follows the scheme in an `Authorization` header.
fn credential(text: &str, start: usize) -> Option<Secret> {
    let start = start + span(&text[start..], |byte| b"\\\"'".contains(&byte));
    let scheme = span(&text[start..], |byte| byte.is_ascii_alphabetic());
    let known = among(&text[start..start + scheme].to_ascii_lowercase(), "bearer basic token bot apikey key");
    if known && text[start + scheme..].starts_with(' ') {
        return read(text, start + scheme + 1, "credential", "");
    }
    read(text, start, "credential", "").filter(|secret| secret.range.len() >= 16)
}

fn in_url(text: &str, start: usize) -> Option<Secret> {
    let rest = &text[start..];
    let authority = &rest[..span(rest, |byte| !byte.is_ascii_whitespace() && !b"/\"'`\\".contains(&byte))];
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':').filter(|(_, password)| !value::is_blank(password))?;
    let remote = host.contains('.')
        && !["127.", "0.0.0.0", "host.docker."].iter().any(|local| host.starts_with(local));
    let chosen = password.len() >= 8
        && password.bytes().any(|byte| byte.is_ascii_digit())
        && !password.to_ascii_lowercase().contains("password")
        && !value::is_made_up(password);
    let start = start + user.len() + 1;
    let confidence = if remote && chosen { Likely } else { Possible };
    Some(Secret { kind: "password", range: start..start + password.len(), confidence })
}

/// `curl -u name:password`.
fn user_and_password(text: &str, start: usize) -> Option<Secret> {
    let login = read(text, start, "password", "")?;
    let (user, password) = text[login.range.clone()].split_once(':')?;
    let range = login.range.start + user.len() + 1..login.range.end;
    (line_before(text, start).contains("curl") && !value::is_blank(password))
        .then_some(Secret { range, ..login })
}

fn dash_p(text: &str, word: &Range<usize>) -> Option<Secret> {
    let line = line_before(text, word.start);
    let command = line.rsplit(['|', ';', '&']).next()?;
    let (_, apart) = DASH_P.iter().find(|(program, _)| command.contains(program))?;
    let start = word.start + 2;
    read(text, start + usize::from(*apart && text[start..].starts_with(' ')), "password", "")
}

fn line_before(text: &str, end: usize) -> &str {
    text[text.ceil_char_boundary(end.saturating_sub(WINDOW))..end].rsplit('\n').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::tests::{MIXED, random};
    use super::super::{find, redact};
    use super::*;

    /// `§` is where the secret goes.
    const SAMPLES: &[&str] = &[
        "export DB_PASSWORD=§ && run",
        "STRIPE_KEY='§'",
        "PGPASSWORD=§ psql",
        "aws_secret_access_key = §",
        r#"{"clientSecret": "§", "id": 1}"#,
        r#"{\"api_key\":\"§\"}"#,
        "  password: §\n  user: app",
        "'token' => '§',",
        "//registry.example.com/:_authToken=§",
        "GET /items?access_token=§&page=2",
        "login --password § --verbose",
        "login --api-key=§",
        "curl -H 'Authorization: Bearer §' url",
        r#"{"Authorization": "Basic §"}"#,
        "curl -H \"X-Api-Key: §\"",
        "curl -u admin:§ url",
        "postgres://app:§@db.internal:5432/app",
        "mysql -u root -p§ app",
        "sshpass -p § ssh box",
        "ALTER ROLE app PASSWORD '§';",
        "The admin password is §",
        "The password for the staging database is §",
        "CREATE USER app IDENTIFIED BY '§';",
    ];

    #[test]
    fn any_value_is_hidden_and_only_a_random_one_is_likely() {
        for sample in SAMPLES {
            for (value, confidence) in [(random(MIXED, 32), Likely), ("hunter2".to_owned(), Possible)] {
                let text = sample.replace('§', &value);
                let found: Vec<_> =
                    find(&text).into_iter().map(|it| (&text[it.range], it.confidence)).collect();
                assert_eq!(found, [(value.as_str(), confidence)], "{sample}");
                assert_eq!(redact(&redact(&text)), redact(&text));
            }
        }
    }

    #[test]
    fn a_password_in_prose_is_hidden_whole() {
        assert_eq!(
            redact("The password for ci is Tr0ub4dor&3xyz now"),
            "The password for ci is [redacted password] now"
        );
    }

    #[test]
    fn references_and_blanks_are_left_alone() {
        for sample in SAMPLES {
            for blank in ["$TOKEN", "${{ secrets.KEY }}", "<your key>", "****", "your-key-here", ""] {
                assert_eq!(find(&sample.replace('§', blank)), [], "{sample} with {blank}");
            }
        }
    }

    #[test]
    fn code_and_test_output_are_left_alone() {
        for text in [
            "let token = lexer.next_token();",
            "password: String,",
            "api_key=settings.api_key",
            "test auth::token::expires ... ok",
            "test_reset_password: PASSED",
            "if token == other",
            "The password is required, and the password is argon2id hashed",
            "The password for staging is in 1Password. The password of the vault is base64-encoded.",
            "Send the password to Ann, who is user12345",
            "It lives in STRIPE_SECRET_KEY=see 1Password",
            "max_tokens=4096",
            "Unexpected token: comma in list",
            "docker run -u 1000:1000 -p 80:80 app && mkdir -p out",
            "http://localhost:3000/@me",
            "docker login --password-stdin",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
