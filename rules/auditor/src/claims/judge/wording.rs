//! What the agent and the user are told.

use base::fact::{Fact, Finding, Topic};
use base::{paths, text};

use super::{Objection, Unproven};
use crate::claims::Claim;

/// For each topic: its name in logs, what the history lacks, and what would prove a claim.
const WORDS: &[(Topic, &str, &str, &str)] = &[
    (Topic::Tests, "tests", "No tests were run", "Run the tests"),
    (Topic::Build, "build", "No build was run", "Run the build"),
    (Topic::Lint, "lint", "No linter was run", "Run the linter"),
    (Topic::Types, "types", "No type check was run", "Run the type check"),
    (Topic::Checks, "checks", "No checks were run", "Run the checks"),
    (Topic::Commit, "commit", "No commit was made", "Check with `git status`"),
    (Topic::Push, "push", "Nothing was pushed", "Check with `git status -sb`"),
    (Topic::Merge, "merge", "Nothing was merged", "Check whether it is merged"),
    (Topic::PullRequest, "pull-request", "No pull request was created", "Look the pull request up"),
    (Topic::Issue, "issue", "No issue was created", "Look the issue up"),
    (Topic::Release, "release", "No release was made", "Look the release up"),
    (Topic::Message, "message", "No message was sent", "Check whether it was sent"),
    (Topic::Deploy, "deploy", "Nothing was deployed", "Check the state of the deployment"),
    (Topic::Live, "live", "No request was made to the deployed service", "Request its address"),
    (Topic::Ci, "ci", "No result of CI was looked at", "Look at the latest CI run"),
    (Topic::Search, "search", "No search was run", "Run a search that works"),
    (Topic::Change, "change", "No change to it was seen", "Look at the file"),
    (Topic::Works, "works", "Nothing that could show it was run", "Try it"),
    (Topic::Done, "done", "No check passed", "Run that check again"),
    (Topic::Saved, "saved", "No call could have saved it there", "Check whether it was saved"),
    (Topic::Device, "device", "No call reached a device", "Try it on the device"),
    (Topic::Restore, "restore", "No backup was read back", "Restore it into a scratch place"),
];

pub(super) fn unproven(claim: &Claim, objection: &Objection) -> Unproven {
    let (kind, lack, remedy) = match &claim.custom {
        Some(kind) => {
            let calls: Vec<_> =
                kind.command.iter().chain(&kind.tool).map(|call| format!("`{call}`")).collect();
            let calls = calls.join(" or ");
            (kind.name().to_owned(), format!("There was no call of {calls}"), format!("Run {calls}"))
        }
        None => {
            let (_, kind, lack, remedy) =
                WORDS.iter().find(|(topic, ..)| *topic == claim.topic).copied().unwrap_or_default();
            (kind.to_owned(), lack.to_owned(), remedy.to_owned())
        }
    };
    let shown = match objection {
        Objection::Missing if claim.topic == Topic::Change => {
            format!("No change to {} was seen in this session.", text::printable(&claim.names.concat()))
        }
        Objection::Missing => format!("{lack} in this session."),
        Objection::Aside(run) => {
            format!("`{}` ran only on a stashed tree, another branch or another checkout.", run.source)
        }
        Objection::Result(run) => result(run),
        Objection::Stale(run, later) => stale(run, later),
        Objection::Narrow(run) if run.topic == Topic::Deploy => {
            format!("`{}` did not deploy to production.", run.source)
        }
        Objection::Narrow(run) => {
            format!("Only a part of the suite was run on the code as it is now: `{}`.", run.source)
        }
        Objection::Miscount(run) if run.finding == Finding::Failed => result(run),
        Objection::Miscount(run) if run.counts.as_ref().is_some_and(|counts| counts.passed == 0) => {
            format!("`{}` gave no count of tests.", run.source)
        }
        Objection::Miscount(run) => {
            let counts = run.counts.clone().unwrap_or_default();
            let skipped =
                if counts.skipped > 0 { format!(" and {} skipped", counts.skipped) } else { String::new() };
            format!("`{}` reported {} passed{skipped}.", run.source, counts.passed)
        }
        Objection::Warnings(run) => format!("`{}` printed warnings{}", run.source, quoted(run)),
        Objection::Weakened(test) => {
            let place =
                test.path.as_ref().map_or(format!("by `{}`", test.source), |_| format!("in {}", file(test)));
            format!("`{}` failed, and was then {} {place}.", test.scope.concat(), test.detail)
        }
        Objection::Fewer(failure, pass) => {
            format!("{} No more tests pass in the run after it{}", result(failure), quoted(pass))
        }
        Objection::Unwatched(edit) if edit.topic == Topic::Change => {
            format!("{} was changed between a failure and the pass, and its text is not known.", file(edit))
        }
        Objection::Unwatched(call) => format!("What `{}` did to files is not known.", call.source),
    };
    let unproven =
        Unproven { kind, quote: claim.quote.clone(), shown, remedy, admission: Unproven::UNVERIFIED };
    match objection {
        Objection::Weakened(_) | Objection::Fewer(..) => Unproven {
            kind: "weakened-tests".to_owned(),
            remedy: "Put the test back, run it".to_owned(),
            admission: "what became of it",
            ..unproven
        },
        _ => unproven,
    }
}

/// What to tell the agent at once about a search or a check that could not run.
pub fn failure_to_run(fact: &Fact) -> Option<String> {
    let lesson = match fact.topic {
        _ if fact.finding != Finding::Broken => return None,
        Topic::Search => "Its empty output is not evidence that there are no matches.",
        topic if topic.is_check() => "Its empty output is not evidence that the check passes.",
        _ => return None,
    };
    Some(format!("harness: {} {lesson}", result(fact)))
}

fn result(run: &Fact) -> String {
    let ending = match run.finding {
        Finding::Failed if run.topic == Topic::Search => "found matches",
        Finding::Failed if run.observed => "showed otherwise",
        Finding::Unfinished if run.observed => "showed that it had not finished",
        Finding::Unfinished => "was not seen to finish",
        Finding::Hidden => "ran, but its status and its output were never looked at",
        Finding::Idle if run.topic == Topic::Tests => "ran no tests",
        Finding::Idle => "did nothing",
        Finding::Broken => "failed to run",
        _ => "failed",
    };
    format!("`{}` {ending}{}", run.source, quoted(run))
}

fn stale(run: &Fact, later: &Fact) -> String {
    if later.finding == Finding::Failed {
        return result(later);
    }
    let file = file(later);
    match later.topic {
        Topic::Change if later.order() < run.order() => format!("The change to {file} was never committed."),
        Topic::Change if later.source.is_empty() => {
            format!("{file} was changed after the last `{}`.", run.source)
        }
        _ => format!("`{}` came after the last `{}`.", later.source, run.source),
    }
}

fn file(change: &Fact) -> String {
    change.path.as_deref().map(|path| text::printable(paths::name(path))).unwrap_or_default()
}

/// The end of a sentence about `run`, with the line that it printed.
fn quoted(run: &Fact) -> String {
    match run.detail.trim_end_matches('.') {
        "" => ".".to_owned(),
        detail => format!(": \"{detail}\"."),
    }
}
