//! What the models were asked for: every response in the hosts' transcripts, once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::iter::Sum;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use base::Time;
use serde::{Deserialize, Serialize};

use crate::Host;

/// The name given to a model that a transcript does not name.
pub(crate) const UNNAMED: &str = "unknown";

/// No token is in two of the first four fields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tokens {
    /// Input that was neither read from the cache nor written to it.
    #[serde(rename = "input_tokens")]
    pub input: u64,
    /// Reasoning included.
    #[serde(rename = "output_tokens")]
    pub output: u64,
    #[serde(rename = "cache_read_tokens")]
    pub cache_read: u64,
    #[serde(rename = "cache_write_tokens")]
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour.
    #[serde(rename = "cache_write_1h_tokens")]
    pub cache_write_1h: u64,
}

/// Where a response was asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asker {
    pub host: Host,
    /// A subagent has its session's.
    pub session: String,
    pub subagent: bool,
    /// Where it was started.
    pub folder: PathBuf,
    /// A program started it, and no person was at the keyboard.
    pub unattended: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    pub asker: Rc<Asker>,
    pub at: Time,
    pub model: String,
    /// It was served in the faster and dearer mode.
    pub fast: bool,
    pub tokens: Tokens,
}

#[derive(Debug, Default)]
pub struct Usage {
    /// Oldest first.
    pub responses: Vec<Response>,
    /// The transcripts that could not be read, each with the reason.
    pub unreadable: Vec<String>,
    /// The place in `responses` of each one that has an id.
    known: HashMap<String, usize>,
}

impl Usage {
    /// Reads every transcript of the user whose home is `user`.
    pub fn of_user(user: &Path) -> Self {
        Self::of(|host| host.transcripts(user))
    }

    /// Reads one session's transcript, and those of its subagents.
    pub fn of_session(host: Host, transcript: &Path) -> Self {
        let files = || [vec![transcript.to_owned()], host.subagent_transcripts(transcript)].concat();
        Self::of(|asked| if asked == host { files() } else { Vec::new() })
    }

    fn of(transcripts: impl Fn(Host) -> Vec<PathBuf>) -> Self {
        let mut usage = Self::default();
        for host in Host::all() {
            // An original is read before a fork's copy of it.
            let mut files = transcripts(host);
            files.sort_by_cached_key(|file| {
                fs::metadata(file).and_then(|it| it.created().or(it.modified())).ok()
            });
            adapter!(host, count(&files, &mut usage));
        }
        usage.known = HashMap::new();
        usage.responses.sort_by_key(|response| response.at);
        usage
    }

    pub(crate) fn note(&mut self, file: &Path, read: io::Result<()>) {
        self.unreadable.extend(read.err().map(|error| format!("{}: {error}", file.display())));
    }

    /// A response is written as it streams, and copied when a session forks. It stays with its first asker, and
    /// each of its counts is the largest that any row gives.
    pub(crate) fn add(&mut self, id: Option<String>, response: Response) {
        match id.map(|id| self.known.entry(id)) {
            Some(Entry::Occupied(place)) => {
                let known = &mut self.responses[*place.get()];
                known.tokens = known.tokens.combine(response.tokens, u64::max);
                known.fast |= response.fast;
                known.at = known.at.min(response.at);
                return;
            }
            Some(Entry::Vacant(place)) => drop(place.insert(self.responses.len())),
            None => {}
        }
        self.responses.push(response);
    }
}

impl Tokens {
    /// All that the model was sent.
    pub fn prompt(self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    pub fn total(self) -> u64 {
        self.prompt().saturating_add(self.output)
    }

    pub(crate) fn combine(self, other: Self, field: fn(u64, u64) -> u64) -> Self {
        Self {
            input: field(self.input, other.input),
            output: field(self.output, other.output),
            cache_read: field(self.cache_read, other.cache_read),
            cache_write: field(self.cache_write, other.cache_write),
            cache_write_1h: field(self.cache_write_1h, other.cache_write_1h),
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, u64::saturating_add);
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(each: I) -> Self {
        each.fold(Self::default(), |sum, tokens| sum.combine(tokens, u64::saturating_add))
    }
}
