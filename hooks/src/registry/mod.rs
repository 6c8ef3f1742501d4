//! Who is working: one marker file for each session, dated by its latest hook.

mod collisions;
mod company;
mod intents;
mod shared;
mod status;
mod succession;

use std::fs::File;
use std::io;
use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use base::event::{Moment, Start};
use base::marks::Marks;
use base::{Home, Project, Session, Time, secrets, text};
use serde::{Deserialize, Serialize};

pub(crate) use self::collisions::warn;
pub(crate) use self::company::introduce;
pub(crate) use self::shared::check_shared;
pub use self::status::{Status, statuses};
use crate::Hook;

/// A session that waits for the person may well wait overnight. No other is kept on the books as long.
const LONGEST_WAIT: Duration = Duration::from_hours(16);
/// The most characters of a focus.
pub const FOCUS_LIMIT: usize = 300;

const FOCUS: &str = "focus";
const PROMPT: &str = "prompt";
const RESTING: &str = "resting";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub host: String,
    /// The project's id.
    pub project: String,
    /// The work tree that it was in when its latest turn began or ended.
    pub root: PathBuf,
    pub transcript: Option<PathBuf>,
    /// The host's process.
    pub process: Option<u32>,
    /// When it started, or was last resumed.
    pub arrived: Time,
    #[serde(skip)]
    pub last_activity: Time,
}

fn register(home: &Home) -> Marks {
    home.marks("live")
}

impl Member {
    pub fn find(home: &Home, name: &str) -> Option<Self> {
        let register = register(home);
        let member = serde_json::from_str(&register.get(name)?).ok()?;
        Some(Self { last_activity: register.time(name)?.into(), ..member })
    }

    fn all(home: &Home) -> impl Iterator<Item = Self> {
        register(home).names().into_iter().filter_map(|name| Self::find(home, &name))
    }

    /// The sessions that have neither ended nor fallen silent.
    pub fn live(home: &Home) -> Vec<Self> {
        Self::all(home).filter(Self::is_live).collect()
    }

    /// The sessions that fell silent without saying goodbye.
    pub(crate) fn silent(home: &Home) -> impl Iterator<Item = Self> {
        Self::all(home).filter(|member| !member.is_live())
    }

    fn is_live(&self) -> bool {
        chrono::Utc::now() - self.last_activity < Session::SILENCE
    }

    /// Whether it waits for a prompt. A turn that is sent back, or that a goal continues, goes on with none.
    fn rests(&self, home: &Home) -> bool {
        let session = Session::new(home, &self.id);
        session.marks().time(RESTING).is_some_and(|since| Some(since) >= session.last_active())
    }

    fn branch(&self) -> Option<String> {
        Project::containing(&self.root).branch()
    }
}

/// What a session said that it is working on, or else its latest prompt.
pub(crate) fn focus(session: &Session) -> Option<String> {
    session.marks().get(FOCUS).or_else(|| session.marks().get(PROMPT))
}

/// An empty focus gives way to the latest prompt again.
pub fn set_focus(session: &Session, focus: &str) -> io::Result<()> {
    if focus.trim().is_empty() {
        session.marks().take(FOCUS);
        return Ok(());
    }
    session.marks().put(FOCUS, &line(focus))
}

fn line(words: &str) -> String {
    text::one_line(&secrets::redact(words), FOCUS_LIMIT)
}

/// The work tree that the event happens in, if it is one of the project's, and else the session's own.
pub(crate) fn work_tree(hook: &Hook) -> Project {
    let (own, here) = (hook.project(), Project::containing(&hook.event.cwd));
    let is_sibling = here.git_dir().is_some() && here.common_dir() == own.common_dir();
    if is_sibling { here } else { own.clone() }
}

/// Keeps the register in step with an event. For a call, that is one change of a file's date.
pub(crate) fn follow(hook: &Hook) -> io::Result<()> {
    let (event, marks) = (hook.event, hook.session.marks());
    intents::follow(hook);
    collisions::note_finished(hook);
    let is_main = event.agent.is_none();
    match &event.moment {
        Moment::SessionEnd => {
            register(hook.home).take(&event.session);
            return succession::vacate(hook);
        }
        Moment::SessionStart(start) if is_main => {
            if *start == Start::Clear {
                succession::take_over(hook)?;
            }
            // Only a compaction comes in the middle of a turn.
            if *start != Start::Compact {
                marks.touch(RESTING)?;
            }
            return enter(hook);
        }
        Moment::Prompt(prompt) if is_main => {
            marks.take(RESTING);
            // Whatever was thought of it, a session that is spoken to has not ended.
            hook.session.note_start();
            if !prompt.generated {
                marks.put(PROMPT, &line(&prompt.text))?;
            }
            return enter(hook);
        }
        Moment::TurnEnd(_) | Moment::Interrupt { .. } if is_main && !hook.session.has_ended() => {
            marks.touch(RESTING)?;
            return enter(hook);
        }
        // Editing the settings wakes the hooks of every open session.
        Moment::ConfigChange(_) => return Ok(()),
        _ => {}
    }
    match File::options().write(true).open(register(hook.home).path(&event.session)) {
        Ok(mark) => mark.set_modified(SystemTime::now()),
        Err(_) if is_main && matches!(event.moment, Moment::BeforeCall(_)) => {
            hook.session.note_start();
            enter(hook)
        }
        // A subagent or a background command can outlast its session.
        Err(_) if hook.session.has_ended() => Ok(()),
        Err(_) => enter(hook),
    }
}

fn enter(hook: &Hook) -> io::Result<()> {
    let (id, root) = (&hook.event.session, work_tree(hook).root);
    let known = Member::find(hook.home, id);
    let transcript = hook.event.transcript.clone().filter(|_| hook.event.agent.is_none());
    let process = Some(parent_id());
    if known
        .as_ref()
        .is_some_and(|it| (&it.root, &it.transcript, it.process) == (&root, &transcript, process))
    {
        return register(hook.home).touch(id);
    }
    let member = Member {
        id: id.clone(),
        host: hook.host.name().to_owned(),
        project: hook.project().id(),
        root,
        transcript,
        process,
        arrived: known.map_or_else(chrono::Utc::now, |known| known.arrived),
        last_activity: hook.event.at,
    };
    register(hook.home).put(id, &serde_json::to_string(&member)?)
}

/// Drops the sessions that never said goodbye, and old notes of who wrote what. Returns how many sessions.
pub fn forget_crashed(home: &Home) -> usize {
    let register = register(home);
    let before = register.names().len();
    register.remove_older_than(SystemTime::now() - LONGEST_WAIT);
    collisions::forget_old(home);
    succession::forget_old(home);
    before.saturating_sub(register.names().len())
}

/// Whether a session has fallen silent without saying goodbye since `time`.
pub(crate) fn has_crashed_since(home: &Home, time: Time) -> bool {
    Member::silent(home).any(|member| member.last_activity + Session::SILENCE > time)
}
