//! Each time that a hook spoke up or broke down.

use anyhow::Result;
use base::{Time, secrets, text};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::{Ledger, columns};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IncidentKind {
    /// The guard stopped a call.
    Stopped,
    /// A call that would have been stopped ran with the person's leave.
    Allowed,
    /// A final message was sent back for a claim with no receipt.
    SentBack,
    /// Such a claim was left standing, and the user was told.
    Unproven,
    /// A hook failed, and let the session go on.
    Crashed,
    /// A secret, named in `rule`, was handed to a command.
    Secret,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub at: Time,
    pub session: String,
    pub kind: IncidentKind,
    /// The rule, the kind of claim or the hook.
    pub rule: String,
    /// The call or the claim.
    pub subject: String,
    /// What was said about it.
    pub detail: String,
}

impl Incident {
    /// An incident of this moment, with its text redacted and clipped.
    pub fn new(session: &str, kind: IncidentKind, rule: &str, subject: &str, detail: &str) -> Self {
        let keep = |text| text::clip(&secrets::redact(text), 2_000, 500).into_owned();
        let (session, rule) = (session.to_owned(), rule.to_owned());
        Self { at: chrono::Utc::now(), session, kind, rule, subject: keep(subject), detail: keep(detail) }
    }
}

impl Ledger {
    /// Oldest first.
    pub fn incidents_of(&self, kind: IncidentKind, since: Time) -> Result<Vec<Incident>> {
        let query = "SELECT * FROM incidents WHERE at > ? AND kind = ? ORDER BY at";
        self.all(query, (columns::micros(since), columns::name(kind)), incident)
    }

    pub(crate) fn insert_incident(&self, incident: &Incident) -> Result<()> {
        let Incident { at, session, kind, rule, subject, detail } = incident;
        self.db.execute(
            "INSERT OR IGNORE INTO incidents (at, session, kind, rule, subject, detail) VALUES (?, ?, ?, ?, ?, ?)",
            params![columns::micros(*at), session, columns::name(kind), rule, subject, detail],
        )?;
        Ok(())
    }
}

pub(crate) fn incident(row: &Row) -> rusqlite::Result<Incident> {
    Ok(Incident {
        at: columns::time(row, "at")?,
        session: row.get("session")?,
        kind: columns::named(row, "kind")?,
        rule: row.get("rule")?,
        subject: row.get("subject")?,
        detail: row.get("detail")?,
    })
}
