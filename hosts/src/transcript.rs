//! What a host's transcripts show: past sessions as events, and the ends of calls that no hook was told of.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::{io, iter};

use base::event::{Call, Completion, Moment, Start, TurnEnd};
use base::{Event, Time};
use walkdir::WalkDir;

use crate::{Host, rows};

/// Takes in one row of a transcript.
pub(crate) type Reader = Box<dyn FnMut(&[u8], &mut SoFar) -> Option<()>>;

/// Calls whose end is never recorded pile up. Far fewer than this are ever really under way.
const MOST_OPEN: usize = 1_000;

impl Host {
    /// One agent's transcript, as the events that its hooks would have got. Unknown rows are skipped, and a
    /// call that was refused has no [`Moment::AfterCall`].
    pub fn transcript(self, path: &Path) -> io::Result<impl Iterator<Item = Event> + use<>> {
        let mut rows = rows::forwards(path)?;
        let mut so_far = SoFar::new(path);
        let mut read = adapter!(self, reader()).ok_or(io::ErrorKind::Unsupported)?;
        Ok(iter::from_fn(move || {
            while so_far.ready.is_empty() {
                let Some(row) = rows.next() else { return so_far.closing.take() };
                read(&row, &mut so_far);
            }
            so_far.ready.pop_front()
        }))
    }

    /// Every transcript of the user whose home is `user`, subagents' included.
    pub fn transcripts(self, user: &Path) -> Vec<PathBuf> {
        self.transcripts_in(&self.config_dir(user))
    }

    pub(crate) fn transcripts_in(self, config_dir: &Path) -> Vec<PathBuf> {
        let folders = self.spec().transcripts.split_whitespace();
        folders.flat_map(|folder| transcripts_under(&config_dir.join(folder))).collect()
    }

    /// The transcripts of the subagents of the session whose own transcript is at `path`.
    pub fn subagent_transcripts(self, path: &Path) -> Vec<PathBuf> {
        adapter!(self, subagent_transcripts(path))
    }

    /// The host that wrote the transcript at `path`.
    pub fn of_transcript(path: &Path) -> io::Result<Self> {
        let first = rows::all(path, &[""])?.next();
        Ok(first.and_then(|row| Self::all().find(|host| adapter!(host, began(&row)))).unwrap_or_default())
    }

    /// The ends of those of the unfinished `calls` that the transcript of `event` shows by now.
    pub fn late_results(self, event: &Event, calls: &[String]) -> Vec<(String, Completion)> {
        adapter!(self, late_results(event.transcript.as_deref(), calls))
    }

    /// The commands that ended in this turn and that the host may have told no hook of, oldest first, each as
    /// a [`Moment::AfterCall`]. The caller drops the ids that it already has.
    pub fn unreported_calls(self, event: &Event) -> Vec<Event> {
        adapter!(self, unreported_calls(event))
    }

    /// Whether `harness` reads its transcripts, for a replay and for what they cost.
    pub fn has_transcripts(self) -> bool {
        !self.spec().transcripts.is_empty()
    }
}

/// The transcripts in a folder and below it, by name.
pub fn transcripts_under(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")).collect()
}

/// A transcript as far as it has been read. Each host's reader says what happens in it.
pub(crate) struct SoFar {
    /// The time, place and speaker of the current row.
    pub now: Event,
    /// Calls that have started and not ended, by id.
    open: HashMap<String, (Call, PathBuf)>,
    /// A hook has sent the current turn back.
    pub sent_back: bool,
    /// The agent's latest words, which are final unless it goes on.
    closing: Option<Event>,
    ready: VecDeque<Event>,
}

impl SoFar {
    fn new(path: &Path) -> Self {
        let now = Event {
            at: Time::default(),
            session: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            agent: None,
            cwd: PathBuf::from("/"),
            started_in: None,
            transcript: Some(path.to_owned()),
            turn: None,
            moment: Moment::SessionEnd,
        };
        Self { now, open: HashMap::new(), closing: None, sent_back: false, ready: VecDeque::new() }
    }

    /// Opens the story in the current folder, unless it is open already.
    pub fn start(&mut self, how: Start) {
        if self.now.started_in.is_none() {
            self.now.started_in = Some(self.now.cwd.clone());
            let is_subagent = self.now.agent.is_some();
            self.tell(if is_subagent { Moment::SubagentStart } else { Moment::SessionStart(how) });
        }
    }

    pub fn tell(&mut self, moment: Moment) {
        self.ready.push_back(Event { moment, ..self.now.clone() });
    }

    pub fn begin_call(&mut self, call: Call, cwd: PathBuf) {
        self.go_on();
        let moment = Moment::BeforeCall(call.clone());
        self.ready.push_back(Event { moment, cwd: cwd.clone(), ..self.now.clone() });
        if self.open.len() >= MOST_OPEN {
            self.open.clear();
        }
        self.open.insert(call.id.clone(), (call, cwd));
    }

    pub fn is_open(&self, id: &str) -> bool {
        self.open.contains_key(id)
    }

    /// Keeps a call open under the id of the background task that carries it on.
    pub fn follow(&mut self, id: &str, task: String) {
        self.open.extend(self.open.get(id).cloned().map(|call| (task, call)));
    }

    /// Closes an open call. One with no completion was refused.
    pub fn end_call(&mut self, id: &str, completion: impl FnOnce(&Call) -> Option<Completion>) {
        let Some((call, cwd)) = self.open.remove(id) else { return };
        let moment = completion(&call).map(|completion| Moment::AfterCall(call, completion));
        self.ready.extend(moment.map(|moment| Event { moment, cwd, ..self.now.clone() }));
    }

    pub fn say(&mut self, message: String) {
        let moment = Moment::TurnEnd(TurnEnd { message: Some(message), again: self.sent_back });
        self.closing = Some(Event { moment, ..self.now.clone() });
    }

    /// What the agent last said did not end the turn.
    pub fn go_on(&mut self) {
        self.closing = None;
    }

    /// What the agent last said was its final message.
    pub fn end_turn(&mut self) {
        self.ready.extend(self.closing.take());
    }
}
