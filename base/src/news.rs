//! News that must reach an agent even if the session that it is for has gone: it then goes to the next one in
//! the project. Each piece is a marker file, taken by exactly one hook. For news that may die with its session,
//! there is [`Session::tell`].

use std::io;

use chrono::Utc;
use serde::{Deserialize, Serialize};

use crate::marks::Marks;
use crate::{Home, OrLog, Session, Time, stored, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// The project's id.
    pub project: String,
    /// Whom it is for. With none, it goes to the project's next hook.
    pub session: Option<String>,
    /// When the matter came up. A session that was already under way then is busy with something else.
    pub since: Time,
    pub text: String,
}

/// The hook that asks for news.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a> {
    pub session: &'a str,
    /// When the session began or was resumed, or `None` if it takes no news over from others.
    pub began: Option<Time>,
    /// How many bytes its reply has left.
    pub room: usize,
}

/// The news that waits, in every project.
#[derive(Debug)]
pub struct Waiting<'a> {
    home: &'a Home,
    names: Vec<String>,
}

fn marks(home: &Home) -> Marks {
    stored::NEWS.marks(home)
}

/// For each topic whose news another session took over, a mark that names that session.
fn taken_over(home: &Home) -> Marks {
    stored::TAKEN_OVER.marks(home)
}

/// How a project's files start, so that no hook reads another project's.
fn prefix(project: &str) -> String {
    text::digest(project)[..12].to_owned()
}

impl News {
    pub fn post(&self, home: &Home) -> io::Result<()> {
        let (marks, json, now) = (marks(home), serde_json::to_string(self)?, Utc::now());
        let name = format!("{}-{}-{}", prefix(&self.project), now.timestamp_micros(), text::digest(&json));
        marks.put(&name, &json)
    }

    /// For news that only matters to a session that is there to hear it, or that comes back.
    pub fn post_to_its_session(&self, home: &Home) -> io::Result<()> {
        match &self.session {
            Some(session) if is_gone(home, session, self.since) => {
                Session::new(home, session).tell(&self.text)
            }
            Some(_) => self.post(home),
            None => Ok(()),
        }
    }

    /// The same for all the news of one topic to one session.
    fn topic(&self) -> String {
        format!("{} {} {}", self.project, self.session.as_deref().unwrap_or_default(), self.since)
    }

    fn is_for(&self, home: &Home, reader: Reader) -> bool {
        let is_own = self.session.as_deref() == Some(reader.session);
        let is_next = reader.began.is_some_and(|began| began >= self.since || self.session.is_none());
        let (taken_over, topic) = (taken_over(home), self.topic());
        // A correction goes to whoever acted on the first word.
        if let Some((successor, since)) = taken_over.get(&topic).zip(taken_over.time(&topic)) {
            return successor == reader.session
                || ((is_own || is_next) && is_gone(home, &successor, since.into()));
        }
        is_own || (is_next && self.session.as_ref().is_none_or(|session| is_gone(home, session, self.since)))
    }

    fn note_reader(&self, home: &Home, reader: &str) {
        if self.session.as_deref() == Some(reader) {
            taken_over(home).take(&self.topic());
        } else {
            taken_over(home).put(&self.topic(), reader).or_log();
        }
    }
}

/// Whether a session that was there at `since` has ended, or has long been silent.
fn is_gone(home: &Home, session: &str, since: Time) -> bool {
    let session = Session::new(home, session);
    let last_sign = session.last_active().map_or(since, |active| since.max(active.into()));
    session.has_ended() || Utc::now() - last_sign > Session::SILENCE
}

impl<'a> Waiting<'a> {
    /// `None` if nothing waits, which costs one look at a folder.
    pub fn find(home: &'a Home) -> Option<Self> {
        let names = marks(home).names();
        (!names.is_empty()).then_some(Self { home, names })
    }

    /// Takes the news for `reader` in the project with these `ids`, oldest first. What does not fit waits for its next hook.
    pub fn take(self, ids: &[String], mut reader: Reader) -> Vec<String> {
        let (marks, prefixes) = (marks(self.home), ids.iter().map(|id| prefix(id)));
        let mut taken = Vec::new();
        for name in
            prefixes.flat_map(|prefix| self.names.iter().filter(move |name| name.starts_with(&prefix)))
        {
            let Some(news) = marks.load::<News>(name).filter(|news| news.is_for(self.home, reader)) else {
                continue;
            };
            let Some(left) = reader.room.checked_sub(news.text.len() + "\n\n".len()) else { break };
            if marks.take(name).is_none() {
                continue;
            }
            news.note_reader(self.home, reader.session);
            // One session may take the same news over from several.
            if !taken.contains(&news.text) {
                reader.room = left;
                taken.push(news.text);
            }
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    fn post(home: &Home, hours_ago: i64, text: &str) {
        let since = Utc::now() - TimeDelta::hours(hours_ago);
        News { project: "app".into(), session: Some("asker".into()), since, text: text.into() }
            .post(home)
            .unwrap();
    }

    fn take(home: &Home, session: &str, room: usize) -> Vec<String> {
        let reader = Reader { session, began: Some(Utc::now()), room };
        Waiting::find(home).map(|waiting| waiting.take(&["app".into()], reader)).unwrap_or_default()
    }

    #[test]
    fn a_session_that_crashed_is_known_by_its_silence() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().into(), dir.path().into());
        post(&home, 1, "recent");
        post(&home, 3, "old");
        assert_eq!(take(&home, "next", 100), ["old"]);

        post(&home, 4, "old, but its session is at work");
        Session::new(&home, "asker").note_activity().unwrap();
        assert_eq!(take(&home, "next", 100), [""; 0]);
    }

    #[test]
    fn what_does_not_fit_waits_in_order() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().into(), dir.path().into());
        for text in ["first", "the second", "3"] {
            post(&home, 0, text);
        }
        assert_eq!(take(&home, "asker", 12), ["first"]);
        assert_eq!(take(&home, "asker", 100), ["the second", "3"]);
    }
}
