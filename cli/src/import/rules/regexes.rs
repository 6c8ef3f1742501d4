//! Saying simple regexes as globs, phrases and programs.

use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

/// The most texts that one regex is spelled out into.
const MOST: usize = 32;

/// Marks in a spelled-out text, which no path or phrase holds.
const START: char = '\u{2}';
const END: char = '\u{3}';
const ANY: char = '\u{1a}';

/// Globs for the paths in which `regex` finds a match. `^` is taken for the project's root.
pub(super) fn globs(regex: &str) -> Option<Vec<String>> {
    let mut globs = Vec::new();
    for text in spell(&parse(regex)?)? {
        if text.contains(['*', '?', '[', '{', '\\']) || text.matches(ANY).count() > 3 {
            return None;
        }
        let text = format!("{ANY}{text}{ANY}").replace(&format!("{ANY}{ANY}"), &ANY.to_string());
        let text =
            text.rsplit_once(START).map_or_else(|| format!("**/{text}"), |(_, rest)| format!("./{rest}"));
        let text = text.split(END).next().unwrap_or_default();
        // At either end, `**/` and the rule that a folder covers its files already cross folders.
        let text = text.replace(&format!("**/{ANY}/"), "**/").replace(&format!("**/{ANY}"), "**/*");
        let text = text.strip_suffix(ANY).map_or_else(|| text.clone(), |rest| format!("{rest}*"));
        globs.push(text.replace(&format!("/{ANY}"), "/**/*").replace(ANY, "{*,*/**/*}"));
    }
    Some(globs)
}

/// The phrases that `regex` stands for.
pub(super) fn phrases(regex: &str) -> Option<Vec<String>> {
    let plain = |text: String| {
        let text = text.trim_matches([ANY, START, END, ' ']);
        (!text.is_empty() && !text.contains(char::is_control)).then(|| text.to_owned())
    };
    spell(&parse(regex)?)?.into_iter().map(plain).collect()
}

/// The words that a match of `regex` can start with.
pub(super) fn first_words(regex: &str) -> Option<Vec<String>> {
    let prefixes = Extractor::new().extract(&parse(&regex.replace(r"^\s*", "^"))?);
    let first =
        |prefix: &[u8]| Some(String::from_utf8_lossy(prefix).split_whitespace().next()?.to_lowercase());
    let mut words: Vec<_> =
        prefixes.literals()?.iter().map(|prefix| first(prefix.as_bytes())).collect::<Option<_>>()?;
    words.sort();
    words.dedup();
    Some(words)
}

/// Any run of blanks is one space here.
fn parse(regex: &str) -> Option<Hir> {
    regex_syntax::parse(&regex.replace("(?i)", "").replace(r"\s+", " ").replace(r"\s", " ")).ok()
}

/// Every text that `hir` matches, with marks for its anchors and for `.*`.
fn spell(hir: &Hir) -> Option<Vec<String>> {
    let texts = match hir.kind() {
        HirKind::Look(Look::Start) => vec![START.into()],
        HirKind::Look(Look::End) => vec![END.into()],
        HirKind::Empty | HirKind::Look(Look::WordUnicode) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8(literal.0.to_vec()).ok()?],
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .take(MOST + 1)
            .map(String::from)
            .collect(),
        HirKind::Capture(group) => spell(&group.sub)?,
        HirKind::Repetition(Repetition { min: 0, max: Some(1), sub, .. }) => {
            [vec![String::new()], spell(sub)?].concat()
        }
        HirKind::Repetition(Repetition { max: None, sub, .. }) if Some(&**sub) == parse(".").as_ref() => {
            vec![ANY.into()]
        }
        HirKind::Alternation(choices) => choices.iter().map(spell).collect::<Option<Vec<_>>>()?.concat(),
        HirKind::Concat(parts) => parts.iter().try_fold(vec![String::new()], |heads, part| {
            let tails = spell(part).filter(|tails| tails.len() * heads.len() <= MOST)?;
            Some(
                heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).collect(),
            )
        })?,
        _ => return None,
    };
    (texts.len() <= MOST).then_some(texts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regex_is_said_another_way_or_not_at_all() {
        type Saying = fn(&str) -> Option<Vec<String>>;
        let cases: &[(Saying, &str, Option<&str>)] = &[
            (globs, r"\.env$|credentials", Some("**/*.env **/*credentials*")),
            (globs, r"\.[jt]sx?$", Some("**/*.js **/*.jsx **/*.ts **/*.tsx")),
            (globs, r"^src/.*\.rs$", Some("./src/**/*.rs")),
            (globs, r".*/tests/", Some("**/tests/*")),
            (globs, r"test_.*\.py$", Some("**/*test_{*,*/**/*}.py")),
            (globs, r"v\d+\.sql", None),
            (phrases, r"\b(deploy|go\s+live)\b", Some("deploy go live")),
            (phrases, r"drop.*table", None),
            (first_words, r"^\s*(npm|yarn)\s+(i|add)|\brm\s+-rf", Some("npm rm yarn")),
            (first_words, r".*--force", None),
        ];
        for (say, regex, expected) in cases {
            assert_eq!(say(regex).map(|said| said.join(" ")).as_deref(), *expected, "{regex}");
        }
    }
}
