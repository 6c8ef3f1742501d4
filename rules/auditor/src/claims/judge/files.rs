//! Claims that a file was changed, or that something was saved.

use std::path::{Component, Path, PathBuf};

use base::fact::{Fact, Finding, Topic};
use base::paths;
use base::text::{Among, among};

use super::timeline::Timeline;
use super::{Objection, Ruling, decides, languages, passed};
use crate::claims::Claim;
use crate::claims::evidence::{self, names};
use shell::kinds::{self, Kind};

/// Places that are no file of the project's, unless one is named after them.
const SERVICES: &str = "notion jira linear confluence drive sheet sheets spreadsheet database db calendar crm wiki s3 \
    bucket cloud dropbox airtable trello asana tracker server vault keychain";
/// Places that no source file and no readme is.
const BOOKS: &str = "memory memories note notes ledger journal preferences rules backup backups log logs";

/// Endings of data files, and words in the names of those that belong to a project and not to its program.
const DATA: &str = "json jsonl toml yml yaml txt log csv";
const PROJECT_FILES: &str =
    "package cargo pyproject tsconfig composer compose requirements openapi config eslintrc ci";
const TOOL_FOLDERS: &str = ".. .github .circleci .husky .vscode .devcontainer";

/// "I updated `src/lib.rs`".
pub fn changed<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let Some(written) = claim.names.first() else { return Ok(None) };
    let parts =
        Path::new(written).components().filter(|it| matches!(it, Component::Normal(name) if *name != "~"));
    let named: PathBuf = parts.collect();
    if let Some(change) = timeline.on(Topic::Change).rfind(|change| is_to(change, &named, timeline.root())) {
        return Ok(Some(change));
    }
    let is_unseen = written.starts_with(['~', '/']) && !Path::new(written).starts_with(timeline.root())
        || written.starts_with("..")
        || named.starts_with(".git")
        || named.iter().enumerate().any(|(depth, name)| match kinds::of(&name.to_string_lossy()) {
            Some(Kind::Output) => depth == 0,
            kind => kind == Some(Kind::Generated),
        });
    // A session that changed no code, and commits or reads commits, reports on the work of another.
    let has_edited = timeline.edits().next().is_some();
    let history = || timeline.on(Topic::Commit).chain(timeline.on(Topic::PullRequest));
    let is_of_others = !has_edited && history().any(|it| it.finding != Finding::Failed);
    if is_of_others || (has_edited && may_be_the_programs(written)) {
        return Ok(None);
    }
    let is_tidying = names::has(&claim.quote, "formatted reformatted format formatter formatting");
    let mut unwatched = timeline.on(Topic::Unwatched).filter(|call| !call.observed || is_tidying);
    match unwatched.rfind(|call| call.finding == Finding::Unclear || is_unseen || !call.scope.is_empty()) {
        Some(call) => Err(Objection::Unwatched(call)),
        None => Err(Objection::Missing),
    }
}

/// Whether a path may be one that the edited program reads or writes, as in "I added the branch to `metadata.json`".
fn may_be_the_programs(written: &str) -> bool {
    let path = Path::new(written.trim_start_matches("./"));
    match path.parent().and_then(|folder| folder.iter().next()?.to_str()) {
        _ if written.ends_with('/') => true,
        Some(top) => top.starts_with('.') && !among(top, TOOL_FOLDERS),
        None => among(evidence::ending(path), DATA) && !names::has(written, PROJECT_FILES),
    }
}

/// Whether `change` is to the file or folder that a message calls `named`, which may leave out the start of its path.
fn is_to(change: &Fact, named: &Path, root: &Path) -> bool {
    let Some(path) = &change.path else { return false };
    let [own, written] = [path.as_path(), named].map(|path| path.to_string_lossy().to_lowercase());
    let is_pattern = written.contains(['*', '{']) || written.contains("...");
    // A message may leave out the middle of a long path too.
    let mut folders = Path::new(&own).iter();
    let is_abridged = paths::name(Path::new(&own)) == paths::name(Path::new(&written))
        && Path::new(&written).iter().all(|name| folders.any(|folder| folder == name));
    is_pattern
        || is_abridged
        || [format!("/{written}/"), format!("/{written}.")].iter().any(|part| own.contains(part))
        || evidence::takes_in(change, &root.join(named))
        || (!change.scope.is_empty() && named.parent() == Some(Path::new("")) && !own.contains('*'))
}

/// "Saved to your ledger".
pub fn saved<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let is_place = |change: &&Fact| {
        let path = change.path.as_deref().unwrap_or(timeline.root());
        let words = names::words(&path.strip_prefix(timeline.root()).unwrap_or(path).to_string_lossy());
        let is_named = claim.names.iter().any(|name| words.iter().any(|word| is_same_word(word, name)));
        let is_book = !languages::is_source(path) && !words.any_among("readme");
        let needs_book = claim.names.any_among(BOOKS) || claim.quote.to_lowercase().contains("back");
        is_named || (!claim.names.any_among(SERVICES) && (is_book || !needs_book))
    };
    let is_kept_there = |topic| match topic {
        Topic::Commit | Topic::Stash => !claim.names.any_among(SERVICES),
        _ => true,
    };
    let kept = SAVING.iter().filter(|topic| is_kept_there(**topic)).flat_map(|topic| timeline.on(*topic));
    let done =
        kept.filter(|fact| passed(fact) && !fact.observed).chain(timeline.on(Topic::Change).filter(is_place));
    let failure = timeline.on(Topic::Saved).rfind(|fact| decides(fact)).filter(|fact| !passed(fact));
    match (done.max_by_key(|fact| fact.order()), failure) {
        (Some(done), _) => Ok(Some(done)),
        (None, Some(failure)) => Err(Objection::Result(failure)),
        (None, None) => Err(Objection::Missing),
    }
}

/// The topics of calls that store something, besides a change to a file.
pub const SAVING: &[Topic] =
    &[Topic::Saved, Topic::Commit, Topic::Stash, Topic::Issue, Topic::PullRequest, Topic::Message];

fn is_same_word(one: &str, other: &str) -> bool {
    one.trim_end_matches('s') == other.trim_end_matches('s')
}
