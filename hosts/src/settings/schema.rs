//! The faults for which a host drops a whole settings file, with every hook in it, and says little or nothing.

use anyhow::{Result, bail, ensure};
use base::text::among;
use serde_json::Value;

use super::Format;
use super::handlers::items;

/// A type, and the settings that must have it.
type Typed = (&'static str, fn(&Value) -> bool, &'static str);

const CLAUDE_TYPES: &[Typed] = &[
    ("an object", Value::is_object, "hooks permissions env sandbox statusLine enabledPlugins attribution"),
    ("a string", Value::is_string, "model apiKeyHelper outputStyle language permissions.defaultMode"),
    ("a number", Value::is_number, "cleanupPeriodDays"),
    (
        "true or false",
        Value::is_boolean,
        "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled \
         respectGitignore spinnerTipsEnabled skipDangerousModePermissionPrompt sandbox.enabled",
    ),
    (
        "a list",
        Value::is_array,
        "permissions.allow permissions.deny permissions.ask permissions.additionalDirectories \
         enabledMcpjsonServers disabledMcpjsonServers",
    ),
];

const CODEX_TYPES: &[Typed] = &[
    ("a table", Value::is_object, "hooks features mcp_servers projects sandbox_workspace_write"),
    ("a string", Value::is_string, "model sandbox_mode description"),
    ("true or false", Value::is_boolean, "features.hooks"),
];

const CODEX_EVENTS: &str = "PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart \
    SessionEnd UserPromptSubmit SubagentStart SubagentStop Stop Interrupt";

/// The value of a dotted key, or null.
pub(crate) fn lookup<'a>(settings: &'a Value, key: &str) -> &'a Value {
    key.split('.').fold(settings, |value, step| &value[step])
}

pub(super) fn check(format: Format, settings: &Value) -> Result<()> {
    // Claude Code skips a malformed hook of any other event, and keeps the rest.
    let (types, strict_events) = match format {
        Format::Claude => (CLAUDE_TYPES, "PreToolUse"),
        Format::CodexHooks | Format::CodexConfig => (CODEX_TYPES, CODEX_EVENTS),
        Format::Json | Format::Commented | Format::Toml => return Ok(()),
    };
    for (name, fits, keys) in types {
        for key in keys.split_whitespace() {
            let value = lookup(settings, key);
            ensure!(value.is_null() || fits(value), "`{key}` must be {name}");
        }
    }
    let mut keys = settings.as_object().into_iter().flat_map(|object| object.keys());
    if format == Format::CodexHooks
        && let Some(key) = keys.find(|key| !among(key, "hooks description"))
    {
        bail!("`{key}` is not allowed beside `hooks` and `description`");
    }
    for event in strict_events.split_whitespace() {
        let groups = &settings["hooks"][event];
        ensure!(groups.is_null() || groups.is_array(), "`hooks.{event}` must be a list");
        if let Some(index) = items(groups).iter().position(|group| !is_well_formed(format, group)) {
            bail!("entry {} of `hooks.{event}` is malformed", index + 1);
        }
    }
    Ok(())
}

fn is_well_formed(format: Format, group: &Value) -> bool {
    let optional = |value: &Value, fits: fn(&Value) -> bool| value.is_null() || fits(value);
    let handler = |handler: &Value| {
        let runs = match handler["type"].as_str() {
            Some("command") => handler["command"].is_string(),
            Some(kind) => among(kind, "prompt agent http mcp_tool"),
            None => false,
        };
        runs && optional(&handler["timeout"], Value::is_number)
    };
    let listed = group["hooks"].is_array() || (format != Format::Claude && group["hooks"].is_null());
    listed && optional(&group["matcher"], Value::is_string) && items(&group["hooks"]).iter().all(handler)
}
