//! Made-up transcripts, in the hosts' forms.

use base::Time;
use chrono::{NaiveTime, TimeDelta, Utc};
use serde_json::{Value, json};
use support::Scene;

/// The start of a day, in the time zone that [`Scene`]'s programs see.
pub fn days_ago(days: i64) -> Time {
    let today = Utc::now().with_timezone(&chrono::Local).with_time(NaiveTime::MIN);
    today.unwrap().to_utc() - TimeDelta::days(days) + TimeDelta::hours(i64::from(days > 0) * 12)
}

pub fn write(scene: &Scene, path: &str, rows: &[Value]) {
    scene.write(path, rows.iter().map(|row| format!("{row}\n")).collect::<String>());
}

/// A row of Claude Code's, of 100 input tokens and `output` more.
pub fn assistant(scene: &Scene, session: &str, id: &str, at: Time, output: u64) -> Value {
    json!({
        "type": "assistant", "timestamp": at.format("%FT%T%.3fZ").to_string(), "sessionId": session,
        "cwd": scene.project, "entrypoint": "cli", "requestId": format!("req_{id}"),
        "message": { "id": id, "model": "claude-opus-5", "usage": { "input_tokens": 100, "output_tokens": output } },
    })
}

pub fn claude(scene: &Scene, name: &str, rows: &[Value]) {
    write(scene, &format!("~/.claude/projects/app/{name}.jsonl"), rows);
}

/// A row of Codex's, so many seconds into yesterday's noon.
pub fn row(second: i64, kind: &str, payload: Value) -> Value {
    let at = days_ago(1) + TimeDelta::seconds(second);
    json!({ "timestamp": at.format("%FT%T%.3fZ").to_string(), "type": kind, "payload": payload })
}

/// Codex's counts for so many responses of 1,000 input tokens, 400 of them cached, and `output` in all.
pub fn counts(responses: u64, output: u64) -> Value {
    json!({
        "input_tokens": 1_000 * responses, "cached_input_tokens": 400 * responses, "output_tokens": output,
        "reasoning_output_tokens": responses, "total_tokens": 1_000 * responses + output,
    })
}

pub fn running_total(second: i64, total: Value, last_output: u64) -> Value {
    let info = json!({ "total_token_usage": total, "last_token_usage": counts(1, last_output) });
    row(second, "event_msg", json!({ "type": "token_count", "info": info }))
}

/// A rollout that opens at `second` with `meta`.
pub fn codex(scene: &Scene, second: i64, mut meta: Value, rows: &[Value]) {
    meta["cwd"] = json!(scene.project);
    let path = format!("~/.codex/sessions/2026/12/25/rollout-{}.jsonl", meta["id"].as_str().unwrap());
    let opening =
        [row(second, "session_meta", meta), row(second, "turn_context", json!({ "model": "gpt-5.5" }))];
    write(scene, &path, &[&opening, rows].concat());
}

/// A Claude Code session with repeated rows, both cache tiers, a subagent, and a fork that copies it.
pub fn tangled_claude(scene: &Scene) {
    let row = |session, id, output| assistant(scene, session, id, days_ago(2), output);
    let mut cached = row("main", "msg_2", 20);
    cached["message"]["usage"] = json!({
        "input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 50_000,
        "cache_creation_input_tokens": 3_000,
        "cache_creation": { "ephemeral_5m_input_tokens": 1_000, "ephemeral_1h_input_tokens": 2_000 },
    });
    claude(scene, "main", &[row("main", "msg_1", 1), row("main", "msg_1", 300), cached]);
    let mut helper = row("main", "msg_3", 4_000);
    (helper["isSidechain"], helper["cwd"]) = (json!(true), json!("/elsewhere"));
    claude(scene, "main/subagents/agent-a1", &[helper]);
    let mut copy = row("fork", "msg_1", 300);
    copy["forkedFrom"] = json!({ "sessionId": "main" });
    claude(scene, "fork", &[copy, row("fork", "msg_4", 50_000)]);
}

/// A Codex session from before responses had records, with a fork that copies it and dates the copy anew.
pub fn tangled_codex(scene: &Scene) {
    let history =
        |first, second| [running_total(first, counts(1, 1), 1), running_total(second, counts(2, 21), 20)];
    codex(scene, 0, json!({ "id": "parent" }), &history(10, 20));
    let copied = row(60, "session_meta", json!({ "id": "parent" }));
    let rows = [&[copied], &history(60, 60)[..], &[running_total(70, counts(3, 321), 300)]].concat();
    codex(scene, 60, json!({ "id": "child", "forked_from_id": "parent" }), &rows);
}
