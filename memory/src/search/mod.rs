//! `memory_search`: a plain question, answered from the notes, plans, state and journals.

mod index;
mod unspaced;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, ensure};
use base::text;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::index::{SearchIndex, Sweep};
pub use self::index::{catch_up, last_large_sweep};
use crate::note::{self, Note, NoteType, name_of};
use crate::{Audience, Store, words};

const USUAL_HITS: u32 = 10;
const MOST_HITS: u32 = 50;
const QUERY_LIMIT: usize = 2_000;

/// The words are OR-ed, since a question has words that its answer lacks. Ranking comes first and alone, so
/// that excerpts are made only for the hits.
const RANK: &str = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts, 2, 3, 1)";
const OWNER: &str = "SELECT path, project FROM files WHERE id = ?";
const SHOW: &str = "SELECT path, date, note, description, snippet(texts, 2, '', '', '…', 32)
    FROM texts JOIN files ON id = texts.rowid WHERE texts MATCH ? AND texts.rowid = ?";

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct SearchArgs {
    /// A plain question, or some words
    pub query: String,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize)]
pub struct SearchHit {
    pub name: String,
    pub path: String,
    /// When it last changed.
    pub date: String,
    pub description: String,
    pub excerpt: String,
    #[serde(rename = "type")]
    pub kind: Option<NoteType>,
    pub project: Option<String>,
    pub source: Option<String>,
    /// `expired` or `retired`.
    pub lapsed: Option<&'static str>,
}

/// The best hits first. As text, it is the answer for an agent.
#[derive(Debug, Clone, Serialize)]
pub struct Hits(pub Vec<SearchHit>);

pub fn search(store: &Store, args: &SearchArgs, audience: &Audience) -> Result<Hits> {
    ensure!(
        args.query.len() <= QUERY_LIMIT,
        "`query` is over the limit of {QUERY_LIMIT} bytes. Ask one question."
    );
    ensure!(!args.query.trim().is_empty(), "`query` is empty. Give a question, or some words.");
    let spaced = args.query.replace(unspaced::is_unspaced, " ");
    let mut terms: BTreeSet<_> = words::telling(&spaced).chain(unspaced::phrases(&args.query)).collect();
    if terms.is_empty() {
        terms.extend(words::all(&spaced));
    }
    if terms.is_empty() {
        return Ok(Hits(Vec::new()));
    }
    // Quoted, no word is an operator.
    let query = terms.iter().map(|term| format!("\"{term}\"")).collect::<Vec<_>>().join(" OR ");
    let limit = args.limit.unwrap_or(USUAL_HITS).clamp(1, MOST_HITS);
    SearchIndex::ask(store, Sweep::Quick, |db| find(db, &query, limit, audience))
        .context("cannot search the store")
}

fn find(db: &Connection, query: &str, limit: u32, audience: &Audience) -> Result<Hits> {
    let (mut rank, mut owner, mut show) = (db.prepare(RANK)?, db.prepare(OWNER)?, db.prepare(SHOW)?);
    let mut hits = Vec::new();
    for id in rank.query_map([query], |row| row.get::<_, i64>(0))? {
        let id = id?;
        let (path, project): (String, Option<String>) = owner.query_row([id], |row| row.try_into())?;
        if audience.sees_file(&path, project.as_deref()) {
            hits.push(show.query_row(params![query, id], hit)?);
        }
        if hits.len() == limit as usize {
            break;
        }
    }
    Ok(Hits(hits))
}

fn hit(row: &Row) -> rusqlite::Result<SearchHit> {
    let path: String = row.get(0)?;
    let note: Option<Note> =
        row.get::<_, Option<String>>(2)?.and_then(|json| serde_json::from_str(&json).ok());
    let line =
        |column, width| row.get(column).map(|text: String| text::one_line(&unspaced::join(&text), width));
    Ok(SearchHit {
        name: name_of(&path).to_owned(),
        date: row.get(1)?,
        description: line(3, note::DESCRIPTION_LIMIT)?,
        excerpt: line(4, 240)?,
        kind: note.as_ref().and_then(|note| note.kind),
        lapsed: note.as_ref().and_then(|note| note.lapsed(note::today())),
        project: note.as_ref().and_then(|note| note.project.clone()),
        source: note.and_then(|note| note.source),
        path,
    })
}

impl fmt::Display for SearchHit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let labels =
            [Some(self.date.as_str()), self.kind.map(NoteType::word), self.project.as_deref(), self.lapsed];
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        write!(f, "{} ({})", text::printable(&self.name), labels.join(", "))?;
        let source = self.source.as_ref().map(|source| format!("source: {source}")).unwrap_or_default();
        let mut lines =
            [&self.description, &self.excerpt, &source].into_iter().filter(|line| !line.is_empty());
        lines.try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl fmt::Display for Hits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("Nothing in memory matches. Try other words.");
        }
        f.write_str(&self.0.iter().map(SearchHit::to_string).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::scratch::Scratch;

    fn names(store: &Store, query: &str) -> Vec<String> {
        let hits =
            search(store, &SearchArgs { query: query.into(), limit: None }, &Audience::Everyone).unwrap();
        hits.0.into_iter().map(|hit| hit.name).collect()
    }

    #[test]
    fn a_question_finds_its_answer_whatever_its_wording() {
        let store = Scratch::new();
        store.note("otter", "description: Deploys go to the staging cluster\nretired: yes");
        store.note("tabs", "description: Indent with tabs in the staging repo");
        store.put("plans/q3.md", "Move the cluster.");

        assert_eq!(names(&store, "Which clusters do we deploy to for staging?")[0], "otter");
        assert_eq!(names(&store, "\"moving\" NEAR( * AND -x:"), ["plans/q3.md"]);
        assert_eq!(names(&store, "?"), [""; 0]);
        let hits =
            search(&store, &SearchArgs { query: "deploying".into(), limit: None }, &Audience::Everyone)
                .unwrap();
        assert!(hits.to_string().starts_with(&format!("otter ({}, retired)\n", note::today())), "{hits}");
    }

    #[test]
    fn words_are_found_in_scripts_that_have_no_spaces() {
        let store = Scratch::new();
        store.note("zh", "description: 我们的预发布集群叫otter，部署前先问一下");
        store.note("ja", "description: データベースの移行は金曜日に行う");
        store.note("ko", "description: 배포는 금요일에 하지 않는다");
        store.note("th", "description: เราย้ายฐานข้อมูลทุกวันศุกร์");

        for (question, answer) in [
            ("ฐานข้อมูลย้ายเมื่อไหร่", "th"),
            ("集群叫什么名字？", "zh"),
            ("otter", "zh"),
            ("移行はいつ？", "ja"),
            ("배포 언제", "ko"),
            ("金", "ja"),
        ] {
            assert_eq!(names(&store, question), [answer], "{question}");
        }
        let hits =
            search(&store, &SearchArgs { query: "集群".into(), limit: None }, &Audience::Everyone).unwrap();
        assert_eq!(hits.0[0].description, "我们的预发布集群叫otter，部署前先问一下");
    }

    #[test]
    fn edits_by_hand_show_at_once_and_a_damaged_index_is_rebuilt() {
        let store = Scratch::new();
        store.note("a", "description: otter");
        assert_eq!(names(&store, "otter"), ["a"]);
        store.note("a", "description: hippo");
        store.note("b", "description: otter");
        assert_eq!(names(&store, "otter"), ["b"]);
        fs::write(store.home().data().join("cache/search-1.db"), "nonsense".repeat(99)).unwrap();
        assert_eq!(names(&store, "hippo"), ["a"]);
    }
}
