//! What calls showed, for the auditor.

use std::cmp::Reverse;

use anyhow::Result;
use base::fact::{Fact, Finding, Topic};
use rusqlite::params;

use crate::{Ledger, columns};

impl Ledger {
    pub(crate) fn insert_facts(&self, session: &str, facts: &[Fact]) -> Result<()> {
        let mut insert = self.db.prepare("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        for fact in facts {
            insert.execute(params![
                session,
                columns::name(fact.topic),
                columns::micros(fact.at),
                fact.call,
                fact.step,
                fact.finding == Finding::Unfinished,
                serde_json::to_string(fact)?,
            ])?;
        }
        Ok(())
    }

    /// The latest facts on each of `topics`, up to the number beside it, oldest first.
    pub fn facts(&self, session: &str, topics: &[(Topic, usize)]) -> Result<Vec<Fact>> {
        let mut query = self
            .db
            .prepare("SELECT fact FROM facts WHERE session = ? AND topic = ? ORDER BY at DESC LIMIT ?")?;
        let mut facts: Vec<Fact> = Vec::new();
        for (topic, most) in topics {
            let mut rows = query.query(params![session, columns::name(topic), *most as u32])?;
            while let Some(row) = rows.next()? {
                facts.push(serde_json::from_str(row.get_ref(0)?.as_str()?)?);
            }
        }
        facts.sort_by_key(|fact| (fact.at, fact.step, Reverse(fact.finding == Finding::Unfinished)));
        Ok(facts)
    }
}
