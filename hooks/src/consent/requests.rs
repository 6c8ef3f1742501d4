//! What the user has asked for in a session, and how long that holds.
//!
//! Prompts and deeds go on one list as they come. It is read only once a house rule has something to stop.

use std::path::{Path, PathBuf};
use std::{fs, io};

use base::effect::{GitOp, PushMode};
use base::event::{Call, Completion, Moment, Prompt, TurnEnd};
use base::{Effect, OrLog, Outcome, Project, Stop, Verdict, files, secrets, text};
use guard::request::{self, Act, Said, Stance};
use guard::{Situation, house, review};
use serde::{Deserialize, Serialize};

use crate::{Hook, authorship, prompts};

/// The session's marks: the list, and the question with which the agent last ended a turn.
const LIST: &str = "requests";
const QUESTION: &str = "question";
/// A request that nobody has acted on lapses after this many more prompts.
const PATIENCE: usize = 5;
/// How far back a standing request is looked for, in prompts.
const MOST_READ: usize = 200;
/// How much is kept of each end of a prompt.
const END_KEPT: usize = 3_000;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Noted {
    Prompt(UsersWords),
    /// What the user chose or typed when a tool of the host's asked them. It starts no turn.
    Answer(UsersWords),
    Did(Fulfilment),
}

/// The user's words, with the question that they may answer and the branch that was checked out.
#[derive(Debug, Serialize, Deserialize)]
struct UsersWords {
    words: String,
    question: Option<String>,
    branch: Option<String>,
}

/// What carries a request out. A push to any branch does, since "push" may have meant that one.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fulfilment {
    Push,
    SkipHooks,
    Write(PathBuf),
    DeleteBranch,
    Commit,
    Review,
}

impl Fulfilment {
    fn of(act: &Act) -> Self {
        match act {
            Act::Push { .. } => Self::Push,
            Act::SkipHooks(_) => Self::SkipHooks,
            Act::Write(root) => Self::Write(root.clone()),
            Act::DeleteBranch(_) => Self::DeleteBranch,
            Act::CommitAll => Self::Commit,
            Act::Review(_) => Self::Review,
        }
    }

    fn shown_by(effect: &Effect, project: &Project) -> Option<Self> {
        match effect {
            Effect::Git { op: GitOp::Push(push), .. } if push.mode == PushMode::Delete => {
                Some(Self::DeleteBranch)
            }
            Effect::Git { op: GitOp::Push(_), .. } => Some(Self::Push),
            Effect::Git { op: GitOp::Commit { .. }, .. } => Some(Self::Commit),
            Effect::Git { op: GitOp::SkipHooks, .. } => Some(Self::SkipHooks),
            Effect::Run(run) if review::is_one(run) => Some(Self::Review),
            Effect::Write { path, .. } | Effect::Delete { path, .. } if !path.starts_with(&project.root) => {
                let other = Project::containing(path.ancestors().find(|folder| folder.is_dir())?);
                other.git_dir().is_some().then_some(Self::Write(other.root))
            }
            _ => None,
        }
    }
}

/// Takes note of a prompt. One that is not the user's own asks for nothing, but a scheduled one does start a turn.
pub(crate) fn hear(hook: &Hook, prompt: &Prompt, is_users_own: bool) -> io::Result<()> {
    if prompt.generated || hook.event.agent.is_some() {
        return Ok(());
    }
    let words =
        if is_users_own { request::own_words(&hook.host.as_typed(&prompt.text)) } else { String::new() };
    let (question, branch) = (hook.session.marks().take(QUESTION), hook.project().branch());
    add(hook, &Noted::Prompt(UsersWords { words: storable(&words), question, branch }))
}

/// Keeps the question that the next prompt may answer.
pub(crate) fn note_question(hook: &Hook, end: &TurnEnd) -> io::Result<()> {
    let marks = hook.session.marks();
    match end.message.as_deref().and_then(request::question) {
        _ if hook.event.agent.is_some() => {}
        Some(question) => marks.put(QUESTION, &storable(&question))?,
        None => drop(marks.take(QUESTION)),
    }
    Ok(())
}

/// Notes what a call has carried out, or had the user answer.
pub(crate) fn note_deeds(hook: &Hook, call: &Call, completion: &Completion) -> io::Result<()> {
    if completion.outcome == Outcome::Failed {
        return Ok(());
    }
    for (question, answer) in hook.host.answers(call, completion) {
        let question = request::question(&question).map(|question| storable(&question));
        let (words, branch) = (storable(&answer), hook.project().branch());
        add(hook, &Noted::Answer(UsersWords { words, question, branch }))?;
    }
    let effects = hook.effects_of(call);
    authorship::note_names(hook, effects, completion.running)?;
    let mut deeds: Vec<_> =
        effects.iter().filter_map(|effect| Fulfilment::shown_by(effect, hook.project())).collect();
    deeds.dedup();
    deeds.into_iter().try_for_each(|deed| add(hook, &Noted::Did(deed)))
}

/// Takes the notes that the hooks would have, of an event from a transcript.
pub fn replay(hook: &Hook) {
    prompts::note_handed_on(hook).or_log();
    match &hook.event.moment {
        Moment::Prompt(prompt) => hear(hook, prompt, prompts::looks_typed(hook, prompt)),
        Moment::TurnEnd(end) => note_question(hook, end),
        Moment::AfterCall(call, completion) => note_deeds(hook, call, completion),
        _ => Ok(()),
    }
    .or_log();
}

/// Takes out the stops of house rules whose acts were asked for.
pub(crate) fn honour(hook: &Hook, effects: &[Effect], situation: &Situation, verdict: &mut Verdict) {
    let asked = verdict.stops.extract_if(.., |stop| {
        house::acts(stop, effects, situation).is_some_and(|acts| are_asked_for(hook, &acts))
    });
    verdict.snapshots.extend(asked.flat_map(|stop| stop.at_risk));
}

/// A last line for a denial, if a request would lift all of its `stops`.
pub(crate) fn hint(stops: &[Stop], effects: &[Effect], situation: &Situation) -> &'static str {
    let are_house_rules = stops.iter().all(|stop| house::acts(stop, effects, situation).is_some());
    if are_house_rules { "\nIt also passes once the user plainly asks for it." } else { "" }
}

pub(crate) fn are_asked_for(hook: &Hook, acts: &[Act]) -> bool {
    let list = hook.session.marks().get(LIST).unwrap_or_default();
    let user = fs::canonicalize(hook.home.user()).unwrap_or_else(|_| hook.home.user().to_owned());
    let entries: Vec<Noted> = list.lines().rev().filter_map(|line| serde_json::from_str(line).ok()).collect();
    acts.iter().all(|act| holds(act, &entries, &hook.project().root, &user))
}

/// Whether a request for `act` holds after `entries`, which come newest first.
fn holds(act: &Act, entries: &[Noted], project: &Path, user: &Path) -> bool {
    let mut recent = entries.iter().filter_map(|entry| entry.said(project, user)).take(MOST_READ);
    let is_discussed = recent.any(|said| said.names(act));
    let (mut later_prompts, mut is_done) = (0, false);
    for entry in entries {
        is_done |= matches!(entry, Noted::Did(deed) if *deed == Fulfilment::of(act));
        match entry.said(project, user).and_then(|said| Said { is_discussed, ..said }.stance(act)) {
            Some(Stance::Refuses) => return false,
            Some(Stance::AsksAlways) => return true,
            Some(Stance::Asks) if later_prompts == 0 || (!is_done && later_prompts <= PATIENCE) => {
                return true;
            }
            _ if later_prompts == MOST_READ => return false,
            _ => later_prompts += usize::from(matches!(entry, Noted::Prompt(_))),
        }
    }
    false
}

impl Noted {
    fn said<'a>(&'a self, project: &'a Path, user: &'a Path) -> Option<Said<'a>> {
        let (Self::Prompt(heard) | Self::Answer(heard)) = self else { return None };
        let (words, question, branch) = (&heard.words, heard.question.as_deref(), heard.branch.as_deref());
        Some(Said { words, question, branch, is_discussed: false, hosts: &hosts::PROGRAMS, project, user })
    }
}

fn storable(words: &str) -> String {
    text::clip(&secrets::redact(words), END_KEPT, END_KEPT).into_owned()
}

fn add(hook: &Hook, entry: &Noted) -> io::Result<()> {
    files::append_line(&hook.session.marks().path(LIST), &serde_json::to_string(entry)?)
}
