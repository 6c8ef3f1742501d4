//! The token counts in Codex's rollouts.
//!
//! A current rollout has a record of each response. An older one has only running totals. A fork, or a subagent that
//! is given its parent's history, may open with a copy of either, so none is counted until all have been read.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::rc::Rc;

use base::Time;
use chrono::TimeDelta;
use serde_json::Value;

use super::rollout::{self, Row};
use crate::usage::{Asker, Response, Tokens, UNNAMED, Usage};
use crate::wire::text;
use crate::{Host, rows};

/// A row that is of use here has one of these as its type, or its payload's.
const WANTED: [&str; 4] = ["\"token_", "\"session_meta\"", "\"turn_context\"", "\"thread_settings_applied\""];
/// A copied history keeps its old times, or is dated as it is written, which takes less than this.
const COPYING: TimeDelta = TimeDelta::seconds(1);

#[derive(Default)]
pub(crate) struct Rollouts(Vec<Thread>);

struct Thread {
    id: String,
    asker: Rc<Asker>,
    created: Time,
    parent: Option<String>,
    /// It says that it carries on its parent's history. A subagent may do so without saying.
    is_fork: bool,
    model: String,
    fast: bool,
    /// The latest running total.
    total: Tokens,
    /// When each running total was reached.
    totals: HashMap<Tokens, Time>,
    /// The responses that have a record, with their ids. `None` until the first, the thread's own or not.
    recorded: Option<Vec<(Option<String>, Response)>>,
    /// The responses from before that, each with the running total that it led to.
    inferred: Vec<(Tokens, Response)>,
}

impl Rollouts {
    pub fn read(&mut self, path: &Path) -> io::Result<()> {
        let mut rows = rows::all::<Row>(path, &WANTED)?.peekable();
        let written = path.metadata()?.modified()?.into();
        let mut at = rows.peek().and_then(|row| row.timestamp).unwrap_or(written);
        let meta = rows.next_if(|row| row.kind == "session_meta").map(|row| row.payload);
        let mut thread = Thread::new(path, &meta.unwrap_or_default(), at);
        for row in rows {
            at = row.timestamp.unwrap_or(at);
            thread.read(&row, at);
        }
        self.0.push(thread);
        Ok(())
    }

    pub fn add_to(&self, usage: &mut Usage) {
        let by_id: HashMap<_, _> = self.0.iter().map(|thread| (&thread.id, thread)).collect();
        for thread in &self.0 {
            let parent = thread.parent.as_ref().and_then(|parent| by_id.get(parent).copied());
            let own =
                thread.inferred.iter().skip_while(|(total, step)| thread.is_copy(total, step.at, parent));
            for (total, response) in own {
                // The id makes one of a rollout and its archived copy.
                usage.add(Some(format!("{} {} {}", thread.id, response.at, total.total())), response.clone());
            }
            for (id, response) in thread.recorded.iter().flatten() {
                usage.add(id.clone(), response.clone());
            }
        }
    }
}

impl Thread {
    fn new(path: &Path, meta: &Value, created: Time) -> Self {
        let named = || (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), None);
        let (session, agent) = rollout::speaker(meta).unwrap_or_else(named);
        let forked_from = text(meta, "forked_from_id");
        let spawned_by = text(meta, "parent_thread_id")
            .or_else(|| text(&meta["source"]["subagent"]["thread_spawn"], "parent_thread_id"));
        Self {
            id: agent.clone().unwrap_or_else(|| session.clone()),
            asker: Rc::new(Asker {
                host: Host::Codex,
                session,
                subagent: agent.is_some(),
                folder: rollout::folder(meta).unwrap_or_default(),
                unattended: meta["source"] == "exec" || meta["originator"] == "codex_exec",
            }),
            created,
            is_fork: forked_from.is_some(),
            parent: forked_from.or(spawned_by),
            model: UNNAMED.to_owned(),
            fast: false,
            total: Tokens::default(),
            totals: HashMap::new(),
            recorded: None,
            inferred: Vec::new(),
        }
    }

    fn read(&mut self, Row { kind, payload, .. }: &Row, at: Time) {
        match (kind.as_str(), payload["type"].as_str()) {
            // Another thread's opens a copy of its history.
            ("session_meta", _) => {
                if let Some(other) = text(payload, "id").filter(|id| *id != self.id) {
                    self.is_fork = true;
                    self.parent.get_or_insert(other);
                }
            }
            ("turn_context", _) => self.configure(payload),
            ("event_msg", Some("thread_settings_applied")) => {
                self.fast = false;
                self.configure(&payload["thread_settings"]);
            }
            ("token_usage_record", _) => self.record(payload, at),
            ("event_msg", Some("token_count")) => self.count(&payload["info"], at),
            _ => {}
        }
    }

    fn configure(&mut self, settings: &Value) {
        if let Some(model) = text(settings, "model") {
            self.model = model;
        }
        if let Some(tier) = settings.get("service_tier") {
            self.fast = tier == "priority" || tier == "fast";
        }
    }

    fn record(&mut self, record: &Value, at: Time) {
        let Some(tokens) = tokens(&record["usage"]) else { return };
        let response = self.response(record, at, tokens);
        if self.recorded.is_none() {
            // A running total may come just ahead of the record of the same response.
            self.inferred.pop_if(|(_, last)| last.tokens == tokens && at - last.at < COPYING);
        }
        let is_copy = self.parent.is_some() && text(record, "thread_id").is_some_and(|id| id != self.id);
        // A local model's server may number its responses from one each time that it starts.
        let id = text(record, "response_id").map(|id| format!("{} {id}", record["turn_id"]));
        self.recorded.get_or_insert_default().extend((!is_copy).then_some((id, response)));
    }

    fn count(&mut self, info: &Value, at: Time) {
        let last = tokens(&info["last_token_usage"]);
        let summed = || last.map(|last| last.combine(self.total, u64::saturating_add));
        // The same total is written again whenever the rate limits are.
        let total = tokens(&info["total_token_usage"]).or_else(summed);
        let Some(total) = total.filter(|total| *total != self.total) else { return };
        let step = last.unwrap_or_else(|| total.combine(self.total, u64::saturating_sub));
        self.total = total;
        self.totals.entry(total).or_insert(at);
        if self.recorded.is_none() && step.total() > 0 {
            self.inferred.push((total, self.response(info, at, step)));
        }
    }

    fn response(&self, row: &Value, at: Time, tokens: Tokens) -> Response {
        let model = text(row, "model").unwrap_or_else(|| self.model.clone());
        Response { asker: Rc::clone(&self.asker), at, model, fast: self.fast, tokens }
    }

    /// Whether a running total at the start of this thread was its parent's.
    fn is_copy(&self, total: &Tokens, at: Time, parent: Option<&Self>) -> bool {
        let is_early = at < self.created + COPYING;
        let Some(parent) = parent else { return self.parent.is_some() && is_early };
        let reached = parent.totals.get(total);
        (self.is_fork || is_early) && reached.is_some_and(|then| *then <= self.created || *then == at)
    }
}

/// Codex counts what was cached as part of the input.
pub(crate) fn tokens(usage: &Value) -> Option<Tokens> {
    let count = |field| usage.as_object().map(|_| usage[field].as_u64().unwrap_or_default());
    let (cache_read, cache_write) = (count("cached_input_tokens")?, count("cache_write_input_tokens")?);
    Some(Tokens {
        input: count("input_tokens")?.saturating_sub(cache_read).saturating_sub(cache_write),
        output: count("output_tokens")?,
        cache_read,
        cache_write,
        cache_write_1h: 0,
    })
}
