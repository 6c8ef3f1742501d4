//! The token counts in a Claude Code transcript.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base::Time;
use serde::Deserialize;
use serde_json::Value;

use crate::usage::{Asker, Response, Tokens, UNNAMED, Usage};
use crate::{Host, rows, wire};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    #[serde(rename = "type")]
    kind: String,
    message: Message,
    timestamp: Option<Time>,
    session_id: Option<String>,
    request_id: Option<String>,
    uuid: Option<String>,
    cwd: Option<PathBuf>,
    entrypoint: Option<String>,
    #[serde(default)]
    is_sidechain: bool,
    #[serde(default)]
    forked_from: Value,
}

#[derive(Deserialize)]
struct Message {
    id: Option<String>,
    model: Option<String>,
    usage: Value,
}

pub(crate) fn read(path: &Path, usage: &mut Usage) -> io::Result<()> {
    let mut last: Option<Rc<Asker>> = None;
    let mut at = path.metadata()?.modified()?.into();
    for row in rows::all::<Row>(path, &["\"usage\""])? {
        let tokens = tokens(&row.message.usage);
        // The host writes its own error messages as responses that used nothing.
        if row.kind != "assistant" || tokens.total() == 0 {
            continue;
        }
        let asker = asker(&row, path, last.as_deref());
        let asker = last.take().filter(|last| **last == asker).unwrap_or_else(|| Rc::new(asker));
        last = Some(Rc::clone(&asker));
        at = row.timestamp.unwrap_or(at);
        let model = row.message.model.unwrap_or_else(|| UNNAMED.to_owned());
        let response = Response { asker, at, model, fast: row.message.usage["speed"] == "fast", tokens };
        usage.add(row.message.id.or(row.request_id).or(row.uuid), response);
    }
    Ok(())
}

fn asker(row: &Row, path: &Path, last: Option<&Asker>) -> Asker {
    let named = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let way = row.entrypoint.as_deref().unwrap_or_default();
    Asker {
        host: Host::Claude,
        session: wire::text(&row.forked_from, "sessionId").or(row.session_id.clone()).unwrap_or_else(named),
        subagent: row.is_sidechain,
        // A row has the folder that the agent has moved to, so only the first is asked.
        folder: last.map(|last| &last.folder).or(row.cwd.as_ref()).cloned().unwrap_or_default(),
        unattended: way.starts_with("sdk") || way.ends_with("action"),
    }
}

pub(crate) fn tokens(usage: &Value) -> Tokens {
    let count = |value: &Value| value.as_u64().unwrap_or_default();
    let [short, long] = ["ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"]
        .map(|tier| count(&usage["cache_creation"][tier]));
    Tokens {
        input: count(&usage["input_tokens"]),
        output: count(&usage["output_tokens"]),
        cache_read: count(&usage["cache_read_input_tokens"]),
        // Behind some gateways only the sum is filled in.
        cache_write: count(&usage["cache_creation_input_tokens"]).max(short.saturating_add(long)),
        cache_write_1h: long,
    }
}
