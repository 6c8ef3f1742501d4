//! Where the work has been.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use base::{Home, OrLog, Project, Time};

use crate::{Ledger, columns, spool};

/// The sessions started and the prompts sent in one folder on one day.
#[derive(Debug, Clone, PartialEq)]
pub struct Activity {
    pub root: PathBuf,
    /// The last of them.
    pub at: Time,
    pub count: u32,
}

/// What one session did within a period.
#[derive(Debug, Clone, PartialEq)]
pub struct Worked {
    pub id: String,
    pub host: String,
    /// The project's id.
    pub project: String,
    pub root: PathBuf,
    pub last: Time,
    pub calls: usize,
    pub failed: usize,
}

/// Notes a checkout's id, with those under which its sessions on record ran.
pub fn remember_ids(home: &Home, project: &Project) -> io::Result<()> {
    let recorded = |since: SystemTime| -> Result<Vec<String>> {
        let ledger = Ledger::connect(home, spool::PATIENCE)?;
        let ids = "SELECT project FROM sessions WHERE root = ? AND started >= ? GROUP BY project ORDER BY max(started)";
        ledger.all(ids, (project.root.to_string_lossy(), columns::micros(since.into())), |row| row.get(0))
    };
    project.remember_ids(home, |since| {
        Ledger::file(home).exists().then(|| recorded(since).or_log()).flatten().unwrap_or_default()
    })
}

impl Ledger {
    /// The root of each project that a session on record worked in.
    pub fn roots(&self) -> Result<Vec<PathBuf>> {
        self.all("SELECT DISTINCT root FROM sessions ORDER BY root", [], |row| columns::path(row, "root"))
    }

    /// The sessions that had a call or a prompt `since` then, the latest first.
    pub fn worked_since(&self, since: Time) -> Result<Vec<Worked>> {
        let query = "SELECT id, host, project, root, max(at) AS last, count(outcome) AS calls, total(outcome = 'failed') AS failed
             FROM sessions CROSS JOIN (
                 SELECT session, at, outcome FROM receipts WHERE session IN (SELECT id FROM sessions) AND at >= ?1
                 UNION ALL
                 SELECT session, at, NULL FROM prompts WHERE session IN (SELECT id FROM sessions) AND at >= ?1
             ) ON session = id GROUP BY id ORDER BY last DESC";
        self.all(query, [columns::micros(since)], |row| {
            Ok(Worked {
                id: row.get("id")?,
                host: row.get("host")?,
                project: row.get("project")?,
                root: columns::path(row, "root")?,
                last: columns::time(row, "last")?,
                calls: row.get::<_, u32>("calls")? as usize,
                failed: row.get::<_, f64>("failed")? as usize,
            })
        })
    }

    /// What the user typed in a session `since` then, in order.
    pub fn own_prompts_of(&self, session: &str, since: Time) -> Result<Vec<String>> {
        let query = "SELECT text FROM prompts WHERE session = ? AND at >= ? AND own ORDER BY at";
        self.all(query, (session, columns::micros(since)), |row| row.get(0))
    }

    pub fn activity_since(&self, since: Time) -> Result<Vec<Activity>> {
        let query = "SELECT root, max(at) AS at, count(*) AS count FROM (
                 SELECT root, started AS at FROM sessions WHERE started > ?1
                 UNION ALL
                 SELECT root, at FROM sessions CROSS JOIN prompts ON session = id
                 WHERE coalesce(ended, ?1) >= ?1 AND at > ?1
             ) GROUP BY root, at / 86400000000";
        self.all(query, [columns::micros(since)], |row| {
            Ok(Activity {
                root: columns::path(row, "root")?,
                at: columns::time(row, "at")?,
                count: row.get("count")?,
            })
        })
    }
}
