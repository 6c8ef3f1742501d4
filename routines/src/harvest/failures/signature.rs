//! The line of an output that says what went wrong, and what like failures have in common.

use std::path::Path;

use base::paths;
use base::text::one_line;

use crate::harvest::Pattern;

/// How a program says that it was called wrongly, and a shell that it is not there.
pub(super) static MISUSE: Pattern = Pattern::new(
    r"\b(unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such) (option|flag|argument|(sub)?command|choice|json field)|
    |command not found|: not found$|\barguments? (are|is) required|\bmissing (required|argument|operand)|InputValidationError",
);

/// What else such a line looks like, the surest first.
static COMPLAINTS: [Pattern; 2] = [
    Pattern::new(r"^[a-z_.]*(error|exception)\b.*: \S|^(fatal|panic)\b"),
    Pattern::new(
        r"\b(error|fatal|failed|cannot|can't|could not|unable|denied|refused|not found|no such|invalid|missing|timed out|unauthori[sz]ed|forbidden)\b",
    ),
];

/// Lines that follow any error, or lead up to it.
static BOILERPLATE: Pattern = Pattern::new(
    r"^(at |file .*, line |traceback|hint:|usage:|warning:|node\.js v|raise |throw |\[… )|complete log of this run|
    |exited with code|exit (code|status) \d+$|^npm (error|err!)( (code|syscall|errno|path) \S+)?$",
);

/// Failures that say nothing of the tool: the call was called off, or met work that is in the way.
pub(super) static BLAMELESS: Pattern = Pattern::new(
    r"tool use was rejected|sibling tool call|interrupted by user|merge failed|merge conflict|could not apply|nothing to commit|
    |cancelled: parallel tool call|want to proceed with this tool use|\bhook\b.* denied this tool|\bcd:.*no such file",
);

/// How a build tool says that its project is not in this folder.
pub(super) static NO_PROJECT: Pattern = Pattern::new(
    r"(\bno|not?|n't|cannot) (find |read )?(a )?\W?(package\.json|cargo\.toml|go\.mod|pyproject\.toml)|go\.mod file not found|
    |missing script|script not found|no rule to make target|no makefile found|file or directory not found|no importer manifest",
);

/// How the shells say that a program is not installed.
static MISSING: Pattern = Pattern::new(r"command not found: (\S+)|([^\s:]+): (?:command )?not found$");

/// What differs between two failures of one kind. An HTTP status does not.
static PARTICULARS: Pattern = Pattern::new(
    r#"(?<kept>\b(http|status|code|error)[ :]+[45]\d\d\b)|\B'[^']*'|"[^"]*"|`[^`]*`|\S*/[^\s:]*|\b[\w-]+\.[a-z]{1,5}\b|[\w.-]*\d[\w.-]*"#,
);

/// The line of an output that says what went wrong, and who said it.
#[derive(Debug, Default)]
pub(super) struct Complaint {
    pub said: String,
    /// The programs that may have said it, the likeliest first.
    pub speakers: Vec<String>,
    /// The words of the output's first line of usage.
    pub usage: Vec<String>,
    /// The program that is not installed.
    pub missing: Option<String>,
    /// The output starts with it.
    pub opens: bool,
}

impl Complaint {
    pub fn of(output: &str) -> Option<Self> {
        let output = auditor::claims::plain(output);
        let all: Vec<_> =
            output.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic)).collect();
        let is_usage = |line: &&str| line.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("usage:"));
        let is_telling = |line: &&str| !BOILERPLATE.is_match(line);
        let mut lines: Vec<_> = all.iter().copied().filter(is_telling).collect();
        let (first, last) = (lines.first().copied(), lines.last().copied());
        let usage_at = all.iter().position(is_usage);
        // Python ends with the error, and most programs start with it.
        if output.contains("Traceback (most recent") {
            lines.reverse();
        }
        let shaped = |shape: &Pattern| lines.iter().copied().find(|line| shape.is_match(line));
        let before_usage = || all[..usage_at?].iter().copied().rfind(is_telling);
        let said =
            shaped(&MISUSE).or_else(before_usage).or_else(|| COMPLAINTS.iter().find_map(shaped)).or(last)?;
        let usage =
            usage_at.map(|at| all[at..].iter().take(2).flat_map(|line| line.split_whitespace()).skip(1));
        let usage: Vec<_> = usage.into_iter().flatten().map(str::to_owned).collect();
        let speakers =
            said.split(':').take(4).chain(usage.first().map(String::as_str)).map(program).collect();
        let missing = MISSING.captures(said).and_then(|it| Some(program(it.get(1).or(it.get(2))?.as_str())));
        Some(Self { speakers, usage, missing, opens: first == Some(said), said: one_line(said, 200) })
    }

    /// Which of a program's arguments it says that it does not take.
    pub fn refused(&self, args: &[String]) -> Option<String> {
        let misuse = MISUSE.find(&self.said);
        let rest =
            misuse.map(|it| &self.said[it.end()..]).or((!self.usage.is_empty()).then_some(&self.said))?;
        // BSD's and GNU's `illegal option -- A`.
        let rest = rest.replace('\'', "").replace(" -- ", " -");
        let mut named = rest
            .split(|c: char| c.is_whitespace() || "\"`‘’,=".contains(c))
            .map(|it| it.trim_end_matches([':', '.']));
        let is_given = |word: &str| args.iter().any(|arg| arg.split('=').next() == Some(word));
        named
            .find(|word| !word.is_empty() && is_given(word) && (misuse.is_some() || word.starts_with('-')))
            .map(str::to_owned)
    }

    /// What like failures have in common. The word that was `refused` is part of that.
    pub fn signature(&self, refused: Option<&str>) -> String {
        if let Some(program) = &self.missing {
            return format!("{program}{}", rulebook::NOT_INSTALLED);
        }
        let blank = |found: &regex::Captures| {
            let is_kept =
                found.name("kept").is_some() || Some(found[0].trim_matches(['\'', '"', '`'])) == refused;
            if is_kept { &found[0] } else { "…" }.to_owned()
        };
        one_line(&PARTICULARS.replace_all(&self.said, blank), 120)
    }
}

fn program(written: &str) -> String {
    paths::name(Path::new(written.trim())).to_owned()
}

/// Whether what went wrong is that a program is not installed, be it one that `make` or `python -m` was to start.
pub(crate) fn lacks_a_program(output: &str) -> bool {
    static STARTER: Pattern = Pattern::new(r"(?m)^make.* error 127$|^\S*python[\d.]*: no module named");
    STARTER.is_match(output) || Complaint::of(output).is_some_and(|it| it.missing.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn particulars_go_and_the_kind_of_error_stays() {
        for (output, expected) in [
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 3\n    raise X\nKeyError: 'id'",
                "KeyError: …",
            ),
            (
                "usage: x [-h]\nx: error: unrecognized arguments: --all",
                "x: error: unrecognized arguments: --all",
            ),
            (
                "\x1b[31mError: cannot open /tmp/a1/b.csv after 30s\x1b[0m\n  at main",
                "Error: cannot open … after …",
            ),
            ("fetching\ngh: HTTP 404 for request 9f3a", "gh: HTTP 404 for request …"),
        ] {
            assert_eq!(Complaint::of(output).unwrap().signature(None), expected);
        }
    }
}
