//! The one rotation that dated files share.

use anyhow::Result;
use chrono::{NaiveTime, TimeDelta, Utc};

use crate::frontmatter::{self, Document};
use crate::note;
use crate::policy::Policy;
use crate::store::{INDEX, Locked, StoreFile};

pub const TODAY: &str = "state/today.md";
pub const YESTERDAY: &str = "state/yesterday.md";

/// Each folder, how long its files last, and whether a date that starts a file's name says how old it is.
const LIFETIMES: [(&str, TimeDelta, bool); 2] =
    [("state/scratch", TimeDelta::hours(48), false), ("state/activity", TimeDelta::days(90), true)];

/// Removes what has outlived its folder's time, and turns the day. Returns how many files that touched.
pub fn rotate(store: &Locked) -> Result<usize> {
    let mut spent = Vec::new();
    for (folder, lifetime, named_by_date) in LIFETIMES {
        let is_spent = |file: &StoreFile| {
            let name = base::paths::name(file.path.as_ref());
            let date = name.get(..10).filter(|_| named_by_date).and_then(frontmatter::date);
            let born = date.map_or(file.modified, |date| date.and_time(NaiveTime::MIN).and_utc());
            name != INDEX && Utc::now() - born > lifetime
        };
        spent.extend(store.list(folder).into_iter().filter(is_spent));
    }
    let removals: Vec<_> = spent.iter().map(|file| (file.path.as_str(), None)).collect();
    store.change(&removals, "rotation: its time is up")?;
    Ok(spent.len() + usize::from(turn_the_day(store)?))
}

/// Makes `today.md` into `yesterday.md` if it was last written before today. Its write policy stays behind.
pub(crate) fn turn_the_day(store: &Locked) -> Result<bool> {
    if store.listed(TODAY).is_none_or(|file| note::day(file.modified) >= note::today()) {
        return Ok(false);
    }
    let text = store.read(TODAY)?.unwrap_or_default();
    let document = Document::parse(TODAY.as_ref(), &text)?;
    if document.body.is_empty() {
        return Ok(false);
    }
    let head = frontmatter::with_body(TODAY.as_ref(), &text, "")?;
    let left =
        Some(head.as_str()).filter(|_| Policy::read(TODAY, &document.fields).is_ok_and(|p| !p.is_free()));
    store.change(&[(YESTERDAY, Some(&text)), (TODAY, left)], "rotation: a new day")
}
