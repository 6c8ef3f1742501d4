//! Finding past sessions, and reading each as one stream with its subagents.

use std::collections::BTreeSet;
use std::iter::{self, Peekable};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use base::{Event, Time};

use crate::Host;

#[derive(Debug)]
pub struct PastSession {
    pub host: Host,
    /// Where it was started.
    pub folder: PathBuf,
    /// When one of its transcripts was last written to.
    pub written: Time,
    pub bytes: u64,
    pub id: String,
    subagent: bool,
    /// Each transcript with the time of its first event, earliest first.
    transcripts: Vec<(Time, PathBuf)>,
}

/// The sessions at `paths`, or else all of the user's, oldest first; and why some files could not be read.
pub fn find(user: &Path, paths: &[PathBuf]) -> Result<(Vec<PastSession>, Vec<String>)> {
    let mut files = BTreeSet::new();
    if paths.is_empty() {
        files.extend(Host::all().flat_map(|host| host.transcripts(user)));
    }
    for path in paths {
        files.extend(named(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    let (mut sessions, mut unreadable) = (Vec::new(), Vec::new());
    for file in files {
        match PastSession::of(&file) {
            Ok(session) => sessions.extend(session),
            Err(error) => unreadable.push(format!("{}: {error}", file.display())),
        }
    }
    sessions.sort_by(|a, b| (&a.id, a.subagent).cmp(&(&b.id, b.subagent)));
    sessions.dedup_by(|next, parent| parent.adopt(next));
    sessions.iter_mut().for_each(|session| session.transcripts.sort());
    sessions.sort_by_key(|session| session.transcripts[0].0);
    Ok((sessions, unreadable))
}

/// The transcripts that a path on the command line stands for.
fn named(path: &Path) -> io::Result<Vec<PathBuf>> {
    let path = fs::canonicalize(path)?;
    if path.is_dir() {
        return Ok(crate::transcripts_under(&path));
    }
    let subagents = Host::of_transcript(&path)?.subagent_transcripts(&path);
    Ok([path].into_iter().chain(subagents).collect())
}

impl PastSession {
    /// One transcript on its own, unless nothing in it is known.
    fn of(file: &Path) -> io::Result<Option<Self>> {
        let (host, metadata) = (Host::of_transcript(file)?, fs::metadata(file)?);
        let written = metadata.modified()?.into();
        Ok(host.transcript(file)?.next().map(|first| Self {
            host,
            folder: first.cwd,
            written,
            bytes: metadata.len(),
            id: first.session,
            subagent: first.agent.is_some(),
            transcripts: vec![(first.at, file.to_owned())],
        }))
    }

    /// Takes over `other` if it is a subagent of this session.
    fn adopt(&mut self, other: &mut Self) -> bool {
        let own = other.subagent && other.id == self.id;
        if own {
            self.written = self.written.max(other.written);
            self.bytes += other.bytes;
            self.transcripts.append(&mut other.transcripts);
        }
        own
    }

    /// Its events in the order of their times. A transcript is open only while its agent was at work, since
    /// a session can have had hundreds.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        let mut waiting = self.transcripts.iter().peekable();
        let mut open: Vec<Peekable<_>> = Vec::new();
        iter::from_fn(move || {
            loop {
                open.retain_mut(|events| events.peek().is_some());
                let times = open.iter_mut().filter_map(|events| events.peek().map(|event: &Event| event.at));
                let next = times.enumerate().min_by_key(|(_, at)| *at);
                match waiting.next_if(|(start, _)| next.is_none_or(|(_, at)| *start < at)) {
                    Some((_, file)) => open.extend(self.host.transcript(file).map(Iterator::peekable)),
                    None => return open[next?.0].next(),
                }
            }
        })
    }
}
