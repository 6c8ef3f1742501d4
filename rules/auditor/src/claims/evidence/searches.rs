//! Whether a search really searched.

use std::path::Path;

use base::effect::is_known;
use base::fact::{Fact, Finding, Topic};
use base::text::{among, contains_any, starts_with_any};

use super::line::CommandLine;
use super::{about, complaints, files, git, output};
use shell::args::Args;
use shell::table::{self, Filter};

/// Programs that search, besides those that pick lines, and their options that take a value.
const FINDERS: &str = "find fd ast-grep";
const VALUED: &str = "-name -iname -path -type -maxdepth";
/// The options with which `git log` searches.
const HISTORY: &str = "-S -G --grep";
/// Programs that print something to be searched.
const READERS: &str = "cat zcat ls tail head journalctl kubectl docker";
/// Complaints about one file, after which the search goes on.
const PASSING: &str = "Permission denied|Is a directory|inary file|warning|Operation not permitted";

/// The fact of the run at `at`, if it searches files. It has failed when it found something.
pub fn fact(line: &CommandLine, at: usize) -> Option<Fact> {
    let run = line.runs[at];
    let args = match git::subcommand(run) {
        Some(("grep", args)) => args,
        Some(("log", _)) => Some(Args::parse(&run.args, HISTORY)).filter(|args| args.has(HISTORY))?,
        _ if is_searcher(&run.program) => table::row("grep").read(&run.args, VALUED),
        _ => return None,
    };
    let given = args.value("-e --regexp -name -iname -path -S -G --grep");
    let (pattern, places) = match (given, args.operands.split_first()) {
        (None, Some((pattern, places))) if run.program != "find" => (*pattern, places),
        _ => (given.unwrap_or_default(), &args.operands[..]),
    };
    let scope = is_known(pattern).then(|| pattern.to_owned()).into_iter().collect();
    if line.is_filter(at) && places.is_empty() {
        let detail = starved(line, at)?.to_owned();
        return Some(Fact { finding: Finding::Broken, detail, scope, ..about(Topic::Search) });
    }
    let status = line.completion.exit.filter(|_| run.flow.vouched && line.is_alone(at));
    let errored =
        status.is_some_and(|status| status > 1) && places.len() < 2 && line.output.trim().is_empty();
    // A changelog that tells of a name does not use it.
    let in_code = |hit: &&str| hit.split_once(':').is_none_or(|(file, _)| files::is_code(Path::new(file)));
    let hits = line.output.lines().filter(|hit| hit.contains(pattern)).filter(in_code).take(2).count();
    let (finding, detail) = match complaint(line, at, places) {
        Some(why) => (Finding::Broken, why),
        None if line.completion.running || matches!(status, Some(124 | 137 | 143)) => {
            (Finding::Unfinished, "")
        }
        None if errored => (Finding::Broken, ""),
        // One hit is usually the definition of whatever is said to be unused.
        None if status == Some(0) && hits > 1 => {
            (Finding::Failed, line.output.lines().next().unwrap_or_default())
        }
        None => (Finding::Passed, ""),
    };
    Some(Fact { finding, detail: detail.to_owned(), scope, ..about(Topic::Search) })
}

/// The error of the program that should have fed the filter at `at`, if that is all that was printed.
fn starved<'a>(line: &'a CommandLine, at: usize) -> Option<&'a str> {
    let (feeder, text) = (&line.runs[at - 1].program, line.output.trim());
    let own = text.starts_with(&format!("{feeder}: ")) || complaints::error(text).is_some();
    let unmatched = line.completion.exit == Some(1) && line.is_alone(at - 1);
    (unmatched && own && among(feeder, READERS) && !text.contains('\n')).then_some(text)
}

/// The line that shows that nothing was searched.
fn complaint<'a>(line: &'a CommandLine, at: usize, places: &[&str]) -> Option<&'a str> {
    let program = line.runs[at].program.as_str();
    let openings =
        format!("{program}: |regex parse error|[fd error]|error: unexpected argument|error: Found argument");
    let shell = |text: &str| {
        text.contains("no matches found: ") || (text.contains("cd: ") && text.contains("o such file"))
    };
    let is_complaint = |text: &&str| {
        let own = starts_with_any(text, &openings)
            || (program == "rg" && text.ends_with("(os error 2)"))
            || (program == "git" && text.starts_with("fatal: "));
        (own || (line.is_alone(at) && is_from_shell(text) && shell(text))) && !contains_any(text, PASSING)
    };
    let complaints: Vec<_> = line.output.lines().filter(is_complaint).take(50).collect();
    let (missing, other): (Vec<&str>, Vec<&str>) =
        complaints.iter().partition(|text| text.contains("No such file") && !text.contains("cd: "));
    let is_missing = |place: &&str| missing.iter().any(|text| text.contains(place.trim_end_matches('/')));
    let nowhere = missing.first().filter(|_| !places.is_empty() && places.iter().all(is_missing));
    let alike = line.runs.iter().filter(|run| run.program == program).count();
    let unread = || unreadable(&line.output, program, places).filter(|_| alike == 1);
    let unstarted =
        || line.output.contains("not found").then(|| output::failure_to_start(&line.output, program, &[]))?;
    // Which of several searches a complaint is from cannot be told, and one of them may have worked.
    let own = other.first().filter(|_| alike == 1 || line.is_alone(at));
    own.or(nowhere).copied().or_else(unread).or_else(|| unstarted().filter(is_from_shell))
}

/// A complaint about one of `places`, if there is one about each. One about a file inside a place does not count.
fn unreadable<'a>(output: &'a str, program: &str, places: &[&str]) -> Option<&'a str> {
    const REASONS: &str = "Permission denied|Operation not permitted|Is a directory|No such file";
    let is_about = |text: &str, place: &str| {
        matches!(text.splitn(3, ": ").collect::<Vec<_>>()[..], [speaker, path, why] if speaker == program
            && path.trim_matches(['\'', '‘', '’']).trim_end_matches('/') == place.trim_end_matches('/')
            && starts_with_any(why, REASONS))
    };
    let complaints = places.iter().map(|place| output.lines().take(50).find(|text| is_about(text, place)));
    complaints.collect::<Option<Vec<_>>>()?.pop()
}

/// Whether a line is the shell's own, and not a match that quotes one.
fn is_from_shell(text: &&str) -> bool {
    let speaker = text.split(':').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    is_searcher(speaker) || among(speaker, table::SHELLS) || among(speaker, "(eval) xargs env cd")
}

fn is_searcher(program: &str) -> bool {
    table::row(program).filter == Some(Filter::Lines) || among(program, FINDERS)
}
