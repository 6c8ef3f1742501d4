//! A folder of JSON marks that lapse by themselves.

use std::fs;
use std::marker::PhantomData;
use std::time::Duration;

use anyhow::Result;
use base::marks::Marks;
use base::reserve;
use base::stored::Place;
use base::{Home, OrLog, text};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// An agent that is stopped in a loop must not fill the disk.
const MOST_KEPT: usize = 200;

pub(super) struct Records<'a, T> {
    home: &'a Home,
    marks: Marks,
    lifetime: Duration,
    record: PhantomData<T>,
}

impl<'a, T: Serialize + DeserializeOwned> Records<'a, T> {
    pub fn new(home: &'a Home, place: Place) -> Self {
        Self { home, marks: place.marks(home), lifetime: place.lifetime(), record: PhantomData }
    }

    /// Only writing clears out old records, so that reading changes nothing.
    pub fn put(&self, name: &str, record: &T) -> Result<()> {
        reserve::spend_on(self.home, || self.marks.save(name, record))?;
        let mut names = self.marks.names();
        names.sort_by_cached_key(|name| self.age(name));
        let is_spent = |(newer, name): &(usize, &String)| *newer >= MOST_KEPT || !self.is_live(name);
        for (_, name) in names.iter().enumerate().filter(is_spent) {
            fs::remove_file(self.marks.path(name)).or_log();
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.is_live(name).then(|| self.marks.load(name))?
    }

    /// Of all the processes that try, exactly one gets the record.
    pub fn take(&self, name: &str) -> Option<T> {
        self.is_live(name).then(|| serde_json::from_str(&self.marks.take(name)?).ok())?
    }

    pub fn all(&self) -> Vec<T> {
        self.marks.names().iter().filter_map(|name| self.get(name)).collect()
    }

    fn age(&self, name: &str) -> Option<Duration> {
        Some(self.marks.time(name)?.elapsed().unwrap_or_default())
    }

    fn is_live(&self, name: &str) -> bool {
        self.age(name).is_some_and(|age| age < self.lifetime)
    }
}

/// A name for `what` that is short enough to type.
pub(super) fn code(what: &str) -> String {
    text::digest(what)[..6].to_owned()
}
