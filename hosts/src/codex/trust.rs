//! Whether Codex will run a hook. It skips one that the user has not trusted, and `codex exec` says nothing.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::settings::handlers::Handler;
use crate::{Fault, Setup, settings};

const DEFAULT_TIMEOUT: u64 = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    Trusted,
    /// Never trusted, or changed or moved since.
    Pending,
    Disabled,
}

/// The names that it may know our hooks' file by. It resolves the links in `CODEX_HOME`, but not those in its default folder.
pub(super) fn files(setup: &Setup) -> [PathBuf; 2] {
    [setup.folder.clone(), fs::canonicalize(&setup.folder).unwrap_or_default()]
        .map(|it| it.join("hooks.json"))
}

/// What the user's `config` says of a `handler` in `file`.
pub(crate) fn of(config: &Value, file: &Path, handler: &Handler) -> Trust {
    let state = &config["hooks"]["state"][key(file, handler)];
    if state["enabled"] == false {
        Trust::Disabled
    } else if state["trusted_hash"] == hash(handler) {
        Trust::Trusted
    } else {
        Trust::Pending
    }
}

/// The entry of `hooks.state` that trusts a `handler` in `file`.
pub(crate) fn granted(file: &Path, handler: &Handler) -> (String, Value) {
    (key(file, handler), json!({ "trusted_hash": hash(handler), "enabled": true }))
}

fn key(file: &Path, handler: &Handler) -> String {
    let (group, index) = handler.position;
    format!("{}:{}:{group}:{index}", file.display(), snake(&handler.event))
}

/// Codex hashes a definition as compact JSON with sorted keys.
fn hash(handler: &Handler) -> String {
    let written = &handler.definition;
    let mut definition = json!({
        "async": written["async"] == true,
        "command": written["command"],
        "timeout": written["timeout"].as_u64().unwrap_or(DEFAULT_TIMEOUT),
        "type": "command",
    });
    for key in ["additionalContextLimit", "statusMessage"].into_iter().filter(|key| !written[key].is_null()) {
        definition[key] = written[key].clone();
    }
    let mut identity = json!({ "event_name": snake(&handler.event), "hooks": [definition] });
    if let Some(matcher) = &handler.matcher {
        identity["matcher"] = json!(matcher);
    }
    identity.sort_all_objects();
    let digest: String =
        Sha256::digest(identity.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digest}")
}

fn snake(event: &str) -> String {
    let parted = |c: char| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]);
    event.chars().flat_map(parted).skip_while(|c| *c == '_').collect()
}

pub(super) fn faults(setup: &Setup) -> Vec<Fault> {
    let Ok(config) = settings::load(&setup.folder.join("config.toml")) else { return Vec::new() };
    let (files, wired) = (files(setup), setup.wired());
    let events = |wanted| {
        let trust = |handler: &Handler| {
            let mut each = files.iter().map(|file| of(&config, file, handler));
            each.find(|trust| *trust != Trust::Pending).unwrap_or(Trust::Pending)
        };
        let events: Vec<_> =
            wired.iter().filter(|handler| trust(handler) == wanted).map(|handler| &*handler.event).collect();
        let which =
            if events.len() == wired.len() { String::new() } else { format!(" for {}", events.join(", ")) };
        (!events.is_empty()).then_some(which)
    };
    let pending = events(Trust::Pending).map(|which| Fault {
        problem: format!("Codex has not trusted the harness hooks{which}, and skips them until it does."),
        fix: "Start `codex` and trust them when it asks, or type /hooks there.".into(),
        pending: true,
    });
    let disabled = events(Trust::Disabled).map(|which| {
        let problem = format!("The harness hooks{which} are disabled in Codex.");
        Fault::new(problem, "Type /hooks in Codex and enable them.")
    });
    pending.into_iter().chain(disabled).collect()
}
