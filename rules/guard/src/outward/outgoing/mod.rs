//! Secrets and private names in whatever is sent out: commits, pushes, forge posts, packages and uploads.

mod commit;
mod forge;
mod package;
mod upload;

use std::path::Path;

use base::effect::{GitOp, Place, PushMode};
use base::secrets::{self, Confidence};
use base::text::{among, digest, one_line};
use base::{Fallback, Stop, Verdict, paths};

use super::Step;
use crate::rule;
use shell::kinds::{self, Kind};
use shell::table::FORGES;
use shell::view::Node;

/// The largest file that is read for a commit, and the most files and text for one command.
const FILE_LIMIT: u64 = 1 << 20;
const COUNT_LIMIT: usize = 5000;
const TEXT_LIMIT: usize = 16 << 20;
/// More findings than this would only bury the first.
const STOP_LIMIT: usize = 5;

/// Some of the text that would go out.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Piece {
    /// The file that it is in, or else what it is: "the commit message".
    source: String,
    /// Where in the file it starts. Only a file has lines.
    line: Option<usize>,
    text: String,
}

impl Piece {
    fn prose(what: &str, text: &str) -> Self {
        Self { source: what.to_owned(), line: None, text: text.to_owned() }
    }

    fn file(name: &str, line: usize, text: String) -> Self {
        Self { source: name.to_owned(), line: Some(line), text }
    }

    fn place(&self, offset: usize) -> String {
        let source = one_line(&secrets::redact(&self.source), 200);
        self.line.map_or(source.clone(), |line| {
            format!("{source}:{}", line + self.text[..offset].matches('\n').count())
        })
    }

    /// How sure a find must be here.
    fn threshold(&self) -> Confidence {
        let name = paths::name(Path::new(&self.source));
        let words = self.source.to_lowercase();
        let mut words = words.split(|c: char| !c.is_ascii_alphabetic());
        let samples =
            "test tests testdata spec fixture fixtures mock mocks snap example examples sample lock";
        match self.line {
            Some(_) if among(name, ".env .env.local .env.prod .env.production .env.production.local") => {
                Confidence::Possible
            }
            Some(_) if words.any(|word| among(word, samples)) => Confidence::Certain,
            _ => Confidence::Likely,
        }
    }
}

/// A way for text to leave, in the words that a stop uses for it.
struct Route {
    verb: &'static str,
    fallback: &'static str,
}

pub(super) fn check(step: &Step, verdict: &mut Verdict) {
    upload::check(step, verdict);
    if step.run.is(FORGES) {
        inspect(step, &forge::pieces(step), &forge::POST, verdict);
    } else if let Some(pieces) = forge::mcp_pieces(step) {
        inspect(step, &pieces, &forge::POST, verdict);
    } else if step.run.program == "git" {
        inspect(step, &commit::tag_message(step), &commit::TAG, verdict);
    } else if let Some(package) = package::read(step) {
        inspect(step, &package.pieces, &package::PUBLISH, verdict);
        if !package.is_whole {
            let limits = format!("over {COUNT_LIMIT} files or {} MB of text", TEXT_LIMIT >> 20);
            let reason = format!("This package is too large to read for secrets: {limits}.");
            let instead = "Leave what it does not need out of it in its manifest, or ask the user.";
            verdict.stop(Stop::new(rule::SECRET_OUTGOING, "unread files", reason, instead));
        }
    }
}

pub(super) fn check_git(step: &Step, root: &Path, op: &GitOp, verdict: &mut Verdict) {
    if step.run.place == Place::Elsewhere {
        return;
    }
    match op {
        GitOp::Commit { paths, tracked } if !is_scratch(step, root) => {
            inspect(step, &commit::pieces(step, root, paths, *tracked), &commit::COMMIT, verdict);
        }
        GitOp::Push(push) if push.mode != PushMode::Delete => {
            match commit::unpushed(step, root, push) {
                Ok(pieces) => inspect(step, &pieces, &commit::PUSH, verdict),
                Err(why) => verdict.stop(Stop::new(
                    rule::SECRET_OUTGOING,
                    "unread commits",
                    format!("The commits that this would push could not be read for secrets: {why}."),
                    "Push the older ones first, in parts, or ask the user.",
                )),
            }
            let name = push.branch.as_deref().map(|name| Piece::prose("the name of the branch", name));
            inspect(step, name.as_slice(), &commit::BRANCH, verdict);
        }
        _ => {}
    }
}

/// Whether commits at `root` are an experiment. They are still read if they are pushed.
fn is_scratch(step: &Step, root: &Path) -> bool {
    step.situation.is_temporary(root) && step.view.git_config(root).subsections("remote").next().is_none()
}

fn inspect(step: &Step, pieces: &[Piece], route: &Route, verdict: &mut Verdict) {
    let pasted = pasted_files(step, pieces);
    let within_limit = pieces.iter().chain(&pasted).scan(0, |read, piece| {
        let room = TEXT_LIMIT.checked_sub(*read);
        *read += piece.text.len();
        room.map(|_| piece)
    });
    let allowed = |stop: &Stop| {
        step.situation.config.allow.iter().any(|it| it.rule == stop.rule && it.target == stop.target)
    };
    let mut room = STOP_LIMIT;
    for stop in within_limit.flat_map(|piece| leaks(piece, &step.situation.config.private_names, route)) {
        // One that may be lifted must not use up the place of one that is not.
        let (counts, before) = (!allowed(&stop), verdict.stops.len());
        verdict.stop(stop);
        room -= usize::from(counts && verdict.stops.len() > before);
        if room == 0 {
            return;
        }
    }
}

/// The secret files that the line pastes into a message with `cat`. Under their own names, less is forgiven.
fn pasted_files(step: &Step, pieces: &[Piece]) -> Vec<Piece> {
    if pieces.is_empty() {
        return Vec::new();
    }
    let cats = step.earlier_runs().filter(|run| run.program == "cat");
    let files = cats.flat_map(|run| run.args.iter().filter_map(|word| Step { run, ..*step }.path(word)));
    let secret = files.filter(|file| kinds::of(paths::name(file)) == Some(Kind::Secret));
    let read = secret.filter_map(|file| Some(Piece::file(paths::name(&file), 1, step.read(&file)?)));
    read.filter(|file| pieces.iter().any(|piece| piece.text.contains(file.text.trim()))).collect()
}

fn leaks<'a>(piece: &'a Piece, names: &'a [String], route: &'a Route) -> impl Iterator<Item = Stop> + 'a {
    let Route { verb, fallback } = route;
    let threshold = piece.threshold();
    let secrets = secrets::find(&piece.text).into_iter().filter(move |secret| secret.confidence >= threshold);
    let secrets = secrets.map(move |secret| {
        // The digest of a weak value would give it away.
        let target = match secret.confidence {
            Confidence::Possible => piece.source.clone(),
            _ => format!("{} {}", secret.kind, &digest(&piece.text[secret.range.clone()])[..8]),
        };
        let reason =
            format!("This would {verb} a secret ({}) in {}.", secret.kind, piece.place(secret.range.start));
        Stop::new(rule::SECRET_OUTGOING, target, reason, Fallback::markdown(*fallback))
    });
    let names = names.iter().map(|name| name.trim()).filter_map(move |name| {
        let in_path = || piece.line.and(mention(&piece.source, name)).map(|_| 0);
        let place = piece.place(mention(&piece.text, name).or_else(in_path)?);
        let reason = format!("This would {verb} the private name \"{name}\" in {place}.");
        Some(Stop::new(rule::PRIVATE_NAME, name.to_lowercase(), reason, Fallback::markdown(*fallback)))
    });
    secrets.chain(names)
}

/// Where `text` first has `name` as whole words, in any case, with or without separators between them.
fn mention(text: &str, name: &str) -> Option<usize> {
    let separates = |c: &char| c.is_whitespace() || matches!(c, '-' | '_');
    let same = |a: char, b: char| a == b || a.to_lowercase().eq(b.to_lowercase());
    // A change of case parts words as a space does, and scripts without case have no spaces.
    let joined = |a: char, b: char| {
        (a.is_lowercase() && b.is_lowercase())
            || (a.is_uppercase() && (b.is_lowercase() || b.is_uppercase()))
            || (a.is_numeric() && b.is_numeric())
    };
    let first = name.chars().next()?;
    let starts = text.char_indices().filter(|(_, c)| same(*c, first));
    let mut starts =
        starts.filter(|(at, c)| !text[..*at].chars().next_back().is_some_and(|before| joined(before, *c)));
    let (at, _) = starts.find(|(at, _)| {
        let mut rest = text[*at..].chars().peekable();
        let last = name.chars().try_fold(first, |last, wanted| {
            if separates(&wanted) {
                return Some(rest.next_if(separates).unwrap_or(last));
            }
            rest.next().filter(|c| same(*c, wanted))
        });
        last.is_some_and(|last| !rest.next().is_some_and(|next| joined(last, next)))
    })?;
    Some(at)
}

/// The files with these names under `root`, as far as the limits allow.
fn read_files<'a>(step: &Step, root: &Path, names: impl Iterator<Item = &'a str>) -> Vec<Piece> {
    let mut room = TEXT_LIMIT as u64;
    let pieces = names.take(COUNT_LIMIT).filter_map(|name| {
        match step.view.node(&root.join(name)) {
            Some(Node::File(size @ ..=FILE_LIMIT)) => room = room.checked_sub(size)?,
            None => {}
            Some(_) => return None,
        }
        whole_file(step, root, name)
    });
    pieces.collect()
}

/// A file as the line leaves it or, where that is not known, as it is now.
fn whole_file(step: &Step, root: &Path, name: &str) -> Option<Piece> {
    let path = root.join(name);
    Some(Piece::file(name, 1, step.read(&path).or_else(|| step.view.read(&path))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_as_whole_words_in_any_style() {
        for text in ["for BLUE HERON.", "blue-heron", "useBlueHeronApi", "BLUE_HERON_URL", "blueheron.io"] {
            assert!(mention(text, "Blue Heron").is_some(), "{text}");
        }
        for text in ["blue herons", "trueblue heron", "blue", ""] {
            assert_eq!(mention(text, "Blue Heron"), None, "{text}");
        }
        assert_eq!(mention("à MÜLLER", "müller"), Some(3));
        assert_eq!(mention("anything", ""), None);
    }
}
