//! Receipts and incidents together, in the order that they happened.

use anyhow::Result;
use base::{Project, Receipt, Time};
use rusqlite::named_params;

use crate::{Incident, Ledger, columns, incidents, receipts};

#[derive(Debug, Clone, PartialEq)]
pub enum Logged {
    Call(Receipt),
    Incident(Incident),
}

impl Logged {
    pub fn at(&self) -> Time {
        match self {
            Self::Call(receipt) => receipt.at,
            Self::Incident(incident) => incident.at,
        }
    }
}

/// A part of the record. The default is all of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Excerpt<'a> {
    pub project: Option<&'a Project>,
    pub session: Option<&'a str>,
    pub since: Option<Time>,
}

const IN_PROJECT: &str =
    "session IN (SELECT id FROM sessions WHERE project IN (SELECT value FROM json_each(:ids)))";
/// A session that was under way at install time is known only by where its calls ran.
const UNANNOUNCED: &str = "session NOT IN (SELECT id FROM sessions)";
const RAN_HERE: &str = "instr(cwd || '/', :folder || '/') = 1";

impl Ledger {
    /// Hands `visit` everything in `span`, oldest first, holding one receipt at a time.
    pub fn timeline(&self, span: Excerpt, mut visit: impl FnMut(Logged) -> Result<()>) -> Result<()> {
        let ids = span.project.map(|it| serde_json::to_string(&it.all_ids(&self.home))).transpose()?;
        let folder = span.project.map(|project| project.root.to_string_lossy());
        let params = named_params! {
            ":ids": ids, ":folder": folder, ":session": span.session, ":since": span.since.map(columns::micros),
        };
        let select = |table: &str, is_here: &str| {
            self.db.prepare(&format!(
                "SELECT * FROM {table} WHERE (:session IS NULL OR session = :session) AND (:since IS NULL OR at >= :since)
                 AND (:folder IS NULL OR {IN_PROJECT} OR {UNANNOUNCED} AND {is_here}) ORDER BY at, rowid"
            ))
        };
        let (mut incident_query, mut receipt_query) =
            (select("incidents", "TRUE")?, select("receipts", RAN_HERE)?);
        let mut incidents = incident_query.query_map(params, incidents::incident)?.peekable();
        for receipt in receipt_query.query_map(params, receipts::receipt)? {
            let receipt = receipt?;
            while let Some(incident) =
                incidents.next_if(|next| !matches!(next, Ok(next) if next.at > receipt.at))
            {
                visit(Logged::Incident(incident?))?;
            }
            visit(Logged::Call(receipt))?;
        }
        incidents.try_for_each(|incident| visit(Logged::Incident(incident?)))
    }

    /// The incidents `since` a time, newest first.
    pub fn latest_incidents(&self, since: Time) -> Result<Vec<Incident>> {
        let query = "SELECT * FROM incidents WHERE at >= ? ORDER BY at DESC";
        self.all(query, [columns::micros(since)], incidents::incident)
    }

    /// The latest `most` calls and the latest `most` incidents of a project, oldest first. Each has its own
    /// share, so that a busy session does not push a stop out of sight.
    pub fn lately(&self, project: &Project, most: u32) -> Result<Vec<Logged>> {
        let (ids, folder) =
            (serde_json::to_string(&project.all_ids(&self.home))?, project.root.to_string_lossy());
        let calls = format!(
            "SELECT * FROM receipts NOT INDEXED WHERE {IN_PROJECT} OR {RAN_HERE} AND {UNANNOUNCED}
             ORDER BY rowid DESC LIMIT {most}"
        );
        let calls: Vec<_> =
            self.all(&calls, named_params! { ":ids": ids, ":folder": folder }, receipts::receipt)?;
        let rest = format!(
            "SELECT * FROM incidents WHERE {IN_PROJECT} OR {UNANNOUNCED} ORDER BY at DESC LIMIT {most}"
        );
        let rest: Vec<_> = self.all(&rest, [ids], incidents::incident)?;
        let mut timeline: Vec<_> =
            calls.into_iter().map(Logged::Call).chain(rest.into_iter().map(Logged::Incident)).collect();
        timeline.sort_by_key(Logged::at);
        Ok(timeline)
    }
}
