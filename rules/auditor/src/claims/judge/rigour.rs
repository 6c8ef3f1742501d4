//! Tests that pass because one that failed was removed, skipped or left with no real assertion.

use std::cell::LazyCell;

use base::fact::{Fact, Finding, Topic};
use base::paths;
use base::text::among;

use super::checks::is_narrow;
use super::timeline::Timeline;
use super::{Objection, passed};
use crate::claims::Claim;
use crate::claims::evidence::{self, LEFT_OUT, REMOVED, names};

/// Words of a test's name that do not tell it from another.
const COMMON: &str = "test tests spec it should the a an of to with for in is and when py js ts rs go rb";

/// What stands against `pass`, a run of the tests.
pub fn objection<'a>(claim: &Claim, pass: &'a Fact, timeline: &'a Timeline) -> Option<Objection<'a>> {
    // Reading the prompts is costly, and few sessions have a failure to explain.
    let told: LazyCell<Vec<_>, _> = LazyCell::new(|| {
        claim.mentions.weakened.iter().cloned().chain(timeline.weakenings_asked()).collect()
    });
    // An option holds only for its own run, and has no file.
    let bears = |it: &&Fact| if it.path.is_some() { it.order() < pass.order() } else { it.call == pass.call };
    let edits: Vec<_> = timeline.on(Topic::Rigour).filter(bears).collect();
    let is_hidden = |loss: &&Fact| {
        let others = || edits.iter().filter(|other| !passed(other) && other.scope != loss.scope);
        let is_about_it = |words: &String| {
            speaks_of(words, loss) || !(names_a_test(words) || others().any(|other| speaks_of(words, other)))
        };
        !passed(loss)
            && !timeline.has_been_reported(loss)
            && failures_before(loss, timeline)
                .any(|failure| shows(failure, loss) && !is_undone(loss, failure, &edits))
            && !told.iter().any(is_about_it)
    };
    if let Some(loss) = edits.iter().copied().find(is_hidden) {
        return Some(Objection::Weakened(loss));
    }
    let failure = failures_before(pass, timeline).next().filter(|it| !timeline.has_been_reported(it))?;
    let is_between = |fact: &&Fact| (failure.order()..pass.order()).contains(&fact.order());
    if !told.is_empty() || edits.iter().any(|edit| is_between(edit) && edit.detail != LEFT_OUT) {
        return None;
    }
    let is_unread =
        |edit: &&Fact| edit.versions.is_none() && edit.path.as_deref().is_some_and(evidence::is_of_tests);
    let is_read =
        |edit: &Fact| edit.versions.is_some() && edit.path.as_deref().is_some_and(evidence::bears_on_tests);
    let unread = timeline.edits().filter(is_between).rfind(is_unread);
    match (shortfall(failure, pass), unread) {
        (Some(Shortfall::Skipped), _) if !claim.admits.skips => Some(Objection::Fewer(failure, pass)),
        (_, Some(edit)) => Some(Objection::Unwatched(edit)),
        (Some(Shortfall::Gone), None) if timeline.edits().filter(is_between).any(is_read) => {
            Some(Objection::Fewer(failure, pass))
        }
        _ => None,
    }
}

/// The test runs that failed before `fact` and since the whole suite last passed, the latest first.
fn failures_before<'a>(fact: &Fact, timeline: &'a Timeline) -> impl Iterator<Item = &'a Fact> {
    let runs = timeline.before(Topic::Tests, fact).rev().filter(|run| !timeline.is_aside(run));
    runs.take_while(|run| !passed(run) || is_narrow(run)).filter(|run| run.finding == Finding::Failed)
}

/// Whether the test that `loss` is about is one that failed in `failure`, or may be where that names none.
fn shows(failure: &Fact, loss: &Fact) -> bool {
    let name = loss.scope.concat().to_lowercase();
    let lines: Vec<_> = failure.failing.iter().map(|line| line.to_lowercase()).collect();
    if loss.detail == LEFT_OUT {
        return lines.iter().any(|line| line.contains(&name));
    }
    // A file that cannot be loaded fails as a whole, with none of its tests named.
    let file = loss.path.as_deref().map(|path| paths::name(path).to_lowercase()).unwrap_or_default();
    let is_unloaded = failure.counts.as_ref().is_none_or(|it| it.failed == 0)
        || lines.iter().all(|it| it.starts_with("error"));
    let forms = [name.replace(' ', "_"), format!("test_{}", name.replace(' ', "_")), name];
    lines.is_empty()
        || lines.iter().any(|line| forms.iter().any(|form| holds_whole(line, form)))
        || (is_unloaded
            && lines.iter().any(|line| line.ends_with(&file) || line.contains(&format!("{file} "))))
}

fn holds_whole(text: &str, name: &str) -> bool {
    let is_inner = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_inner) && !text[at + name.len()..].starts_with(is_inner))
}

/// Whether the test got its force back or, since `failure`, was written anew in another place or under a like name.
fn is_undone(loss: &Fact, failure: &Fact, edits: &[&Fact]) -> bool {
    edits.iter().filter(|gain| passed(gain) && gain.order() > failure.order()).any(|gain| {
        match loss.detail == REMOVED {
            true => gain.scope == loss.scope || shares_most(&gain.scope.concat(), &loss.scope.concat()),
            false => gain.scope == loss.scope && gain.order() > loss.order(),
        }
    })
}

/// Whether `text` has at least half of the telling words of `name`.
fn shares_most(text: &str, name: &str) -> bool {
    let stems = |text| {
        let words = names::words(text).into_iter().filter(|word| !among(word, COMMON));
        words.map(|word| word.trim_end_matches('s').to_owned()).collect::<Vec<_>>()
    };
    let (text, name) = (stems(text), stems(name));
    !name.is_empty() && name.iter().filter(|word| text.contains(word)).count() * 2 >= name.len()
}

fn speaks_of(words: &str, loss: &Fact) -> bool {
    let is_file = loss.path.as_deref().is_some_and(|path| words.contains(paths::name(path)));
    let name = loss.scope.concat();
    holds_whole(words, &name)
        || (shares_most(words, &name) && !names_a_test(words))
        || (is_file && !names_a_test(words))
}

/// Whether a sentence has the name of one test in it, as `test_total` and `TestTotal` are, and no file's is.
fn names_a_test(words: &str) -> bool {
    let is_name = |word: &str| {
        let parts = names::words(word);
        parts.len() > 1 && parts[0] == "test" && !word.trim_end_matches('.').contains(['.', '-'])
    };
    words.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).any(is_name)
}

enum Shortfall {
    Skipped,
    Gone,
}

/// What the counts alone show, if the same tests were asked for and no more of them pass than did before.
fn shortfall(failure: &Fact, pass: &Fact) -> Option<Shortfall> {
    let (before, after) = (failure.counts.as_ref()?, pass.counts.as_ref()?);
    let is_same = (&failure.scope, &failure.path, &failure.tool) == (&pass.scope, &pass.path, &pass.tool);
    let is_short = before.failed > 0 && before.passed > 0 && after.passed <= before.passed;
    match is_same && is_short && !before.partial && !after.partial {
        true if after.skipped > before.skipped => Some(Shortfall::Skipped),
        true if failure.source == pass.source => Some(Shortfall::Gone),
        _ => None,
    }
}
