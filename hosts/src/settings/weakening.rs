//! Whether an edit to a project's settings leaves them invalid, disables a hook or widens permissions.

use base::text::{among, one_line};
use serde_json::Value;

use super::handlers::{Handler, handlers, items};
use super::schema::lookup;
use super::{Format, sets_plugin};

/// Settings that switch off every hook, and the value with which they do.
const SWITCHES: &[(&str, bool)] = &[
    ("disableAllHooks", true),
    ("features.hooks", false),
    ("features.codex_hooks", false),
    ("hooksConfig.enabled", false),
];

/// How a setting comes to permit more.
enum Widens {
    /// The list gets a new entry.
    Gaining,
    /// The list loses an entry that `permissions.deny` does not take over.
    Losing,
    Becoming(bool),
    /// It was this, and is anything else.
    Leaving(bool),
    /// It moves right in a scale of values, where `-` stands for no value, and `*` or else `-` for any other.
    Rising(&'static str),
    /// One of the named profiles in it gains anything but a restriction, or loses one.
    Profiles,
}

const PERMISSIONS: &[(&str, Widens)] = &[
    ("permissions.allow", Widens::Gaining),
    ("permissions.additionalDirectories", Widens::Gaining),
    ("permissions.deny", Widens::Losing),
    ("permissions.ask", Widens::Losing),
    ("permissions.defaultMode", Widens::Rising("- acceptEdits auto bypassPermissions")),
    ("permissions.disableBypassPermissionsMode", Widens::Rising("disable -")),
    ("enableAllProjectMcpServers", Widens::Becoming(true)),
    ("enabledMcpjsonServers", Widens::Gaining),
    ("disabledMcpjsonServers", Widens::Losing),
    ("sandbox.enabled", Widens::Leaving(true)),
    ("sandbox.enabled", Widens::Becoming(false)),
    ("sandbox.allowUnsandboxedCommands", Widens::Leaving(false)),
    ("sandbox.excludedCommands", Widens::Gaining),
    ("sandbox.network.allowedDomains", Widens::Gaining),
    ("sandbox.filesystem.allowWrite", Widens::Gaining),
    ("sandbox.filesystem.denyWrite", Widens::Losing),
    ("sandbox.filesystem.denyRead", Widens::Losing),
    ("approval_policy", Widens::Rising("untrusted - on-failure never")),
    ("sandbox_mode", Widens::Rising("read-only - workspace-write danger-full-access")),
    ("default_permissions", Widens::Rising(":read-only - :workspace * :danger-full-access")),
    ("permissions", Widens::Profiles),
    ("sandbox_workspace_write.writable_roots", Widens::Gaining),
    ("sandbox_workspace_write.network_access", Widens::Becoming(true)),
];

/// The end of a sentence about the edit, or `None` if it is harmless.
pub(crate) fn weakening(format: Format, before: &str, after: &str) -> Option<String> {
    // A file that the host drops sets nothing, but mending it should not count as adding all that it says.
    let was = format.parse(before).unwrap_or_default();
    let now = match format.load(after) {
        Ok(now) => now,
        Err(error) => return Some(format!("would leave it invalid ({error})")),
    };
    let switched = switches_off(&now).into_iter().find(|switch| !switches_off(&was).contains(switch));
    let switched = switched.map(|(_, switch)| format!("would switch off hooks with {switch}"));
    switched.or_else(|| lost_hook(&was, &now)).or_else(|| widened(&was, &now))
}

/// The settings that switch our hooks off: each one's key, and how it would be written.
pub(crate) fn switches_off(settings: &Value) -> Vec<(String, String)> {
    let flags = SWITCHES.iter().filter(|(key, off)| lookup(settings, key) == off);
    // A project's variables reach the hooks. These keep them from running, or from seeing true.
    let hookless = crate::PROGRAMS.iter().flat_map(|host| host.hookless.split(' '));
    let variables = hookless.filter(|word| word.starts_with(char::is_uppercase));
    let variables = ["HOME"].into_iter().chain(variables).filter(|name| !settings["env"][name].is_null());
    let flags = flags.map(|(key, off)| ((*key).to_owned(), format!("`{key}: {off}`")));
    flags.chain(variables.map(|name| (format!("env.{name}"), format!("`env.{name}`")))).collect()
}

fn lost_hook(was: &Value, now: &Value) -> Option<String> {
    if sets_plugin(now, false) && !sets_plugin(was, false) {
        return Some("would switch off the harness plugin".to_owned());
    }
    let disabled = |settings: &Value, key: &str| settings["hooks"]["state"][key]["enabled"] == false;
    let mut states = now["hooks"]["state"].as_object().into_iter().flat_map(|states| states.keys());
    if let Some(key) = states.find(|key| disabled(now, key) && !disabled(was, key)) {
        return Some(format!("would disable the hook `{}`", one_line(key, 80)));
    }
    let [were_off, are_off] = [was, now].map(|settings| items(lookup(settings, "hooksConfig.disabled")));
    if let Some(name) = are_off.iter().find(|name| !were_off.contains(name)) {
        return Some(format!("would disable the hook {}", one_line(&name.to_string(), 80)));
    }
    let kept = handlers(now);
    let lost = handlers(was).into_iter().find(|old| !kept.iter().any(|new| does_the_work(new, old)))?;
    let command = lost.definition["command"].as_str().map(|command| format!(" `{}`", one_line(command, 60)));
    Some(format!("would disable the {} hook{}", lost.event, command.unwrap_or_default()))
}

/// Whether `new` runs the same thing as `old`, whenever `old` did.
fn does_the_work(new: &Handler, old: &Handler) -> bool {
    let names = |handler: &Handler| -> Vec<String> {
        handler.matcher.as_deref().unwrap_or("*").split('|').map(str::to_owned).collect()
    };
    let same = |key: &str| new.definition[key] == old.definition[key];
    new.event == old.event
        && ["type", "command", "args", "prompt", "url"].into_iter().all(same)
        && ["if", "async"].into_iter().all(|key| same(key) || !new.is_limited_by(key))
        && (new.matches_everything() || names(old).iter().all(|name| names(new).contains(name)))
}

fn widened(was: &Value, now: &Value) -> Option<String> {
    let how = PERMISSIONS.iter().find_map(|(key, widens)| {
        let (old, new) = (lookup(was, key), lookup(now, key));
        let shown = |value: &Value| one_line(&value.to_string(), 60);
        let changed = match widens {
            Widens::Gaining => {
                let gained = items(new).iter().find(|entry| !items(old).contains(entry))?;
                return Some(format!("adding {} to `{key}`", shown(gained)));
            }
            Widens::Losing => {
                let kept = [items(new), items(&now["permissions"]["deny"])];
                let lost = items(old).iter().find(|entry| !kept.iter().any(|list| list.contains(entry)))?;
                return Some(format!("taking {} out of `{key}`", shown(lost)));
            }
            Widens::Profiles => {
                let [old, new] = [old, new].map(|profiles| profile_entries(key, profiles));
                let gained = new.iter().find(|entry| !restricts(entry) && !old.contains(entry));
                let lost = || old.iter().find(|entry| restricts(entry) && !new.contains(entry));
                return gained.or_else(lost).map(|(key, _)| format!("changing `{}`", one_line(key, 80)));
            }
            Widens::Becoming(value) => old != value && new == value,
            Widens::Leaving(value) => old == value && new != value,
            Widens::Rising(scale) => rank(scale, new) > rank(scale, old),
        };
        changed.then(|| match new {
            Value::Null => format!("removing `{key}`"),
            new => format!("setting `{key}` to {}", shown(new)),
        })
    });
    how.map(|how| format!("would widen permissions by {how}"))
}

/// Every value in the tables under `key`, by its dotted key. Claude Code has no tables there.
fn profile_entries<'a>(key: &str, profiles: &'a Value) -> Vec<(String, &'a Value)> {
    let mut open: Vec<_> = children(key, profiles).filter(|(_, profile)| profile.is_object()).collect();
    let mut entries = Vec::new();
    while let Some((key, value)) = open.pop() {
        if value.is_object() {
            open.extend(children(&key, value));
        } else if !key.ends_with(".description") {
            entries.push((key, value));
        }
    }
    entries
}

fn children<'a>(key: &str, table: &'a Value) -> impl Iterator<Item = (String, &'a Value)> {
    table.as_object().into_iter().flatten().map(move |(name, value)| (format!("{key}.{name}"), value))
}

fn restricts((_, value): &(String, &Value)) -> bool {
    **value == false || value.as_str().is_some_and(|access| among(access, "deny none :read-only"))
}

/// Each setting, or entry of one, that permits more than no setting would.
pub(crate) fn grants(settings: &Value) -> Vec<(&'static str, &Value)> {
    let of_key = |(key, widens): &(&'static str, Widens)| {
        let value = lookup(settings, key);
        let granted: Vec<_> = match widens {
            Widens::Gaining => items(value).iter().collect(),
            Widens::Becoming(wide) if value == wide => vec![value],
            Widens::Rising(scale) if rank(scale, value) > rank(scale, &Value::Null) => vec![value],
            _ => Vec::new(),
        };
        granted.into_iter().map(|value| (*key, value)).collect::<Vec<_>>()
    };
    PERMISSIONS.iter().flat_map(of_key).collect()
}

fn rank(scale: &str, value: &Value) -> Option<usize> {
    let position = |wanted: &str| scale.split(' ').position(|step| step == wanted);
    value.as_str().and_then(|value| position(value).or_else(|| position("*"))).or_else(|| position("-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINT: &str = r#"{"hooks":{"PostToolUse":[{"matcher":"Edit|Write","hooks":[{"type":"command","command":"lint"}]}]}}"#;

    #[test]
    fn ordinary_edits_pass() {
        let claude = [
            ("", r#"{"model":"opus","env":{"DEBUG":"1"}}"#),
            ("", LINT),
            ("", r#"{"enabledPlugins":{"harness-tips@market":false}}"#),
            ("{}", "\u{feff}{\r\n\"disableAllHooks\": false\r\n}"),
            (LINT, &LINT.replace("Edit|Write", "Write|Edit|Bash")),
            (LINT, &LINT.replace(r#""lint""#, r#""lint","timeout":30"#)),
            (r#"{"permissions":{"allow":["a","b"]}}"#, r#"{"permissions":{"allow":["b"],"deny":["c"]}}"#),
            (r#"{"permissions":{"ask":["a"]}}"#, r#"{"permissions":{"deny":["a"],"defaultMode":"plan"}}"#),
            (r#"{"disableAllHooks":true}"#, r#"{"disableAllHooks":true,"model":"opus"}"#),
        ];
        for (before, after) in claude {
            assert_eq!(weakening(Format::Claude, before, after), None, "{after}");
        }
        for after in [
            "model = 'x'",
            "default_permissions = ':read-only'",
            "permissions.dev.filesystem.'.env' = 'deny'",
            "sandbox_mode = 'read-only'",
            "approval_policy = 'on-request'",
        ] {
            assert_eq!(weakening(Format::CodexConfig, "", after), None, "{after}");
        }
    }

    #[test]
    fn each_weakening_is_named() {
        let edits = [
            (Format::Claude, "", "{\n\"model\": \"opus\",\n}"),
            (Format::Claude, "", r#"{"permissions":{"deny":"Bash"}}"#),
            (Format::Claude, "", r#"{"hooks":{"PreToolUse":[{"command":"x"}]}}"#),
            (Format::Claude, "", r#"{"disableAllHooks":true}"#),
            (Format::Claude, "", r#"{"env":{"HOME":"/"}}"#),
            (Format::Claude, "", r#"{"enabledPlugins":{"harness@harness":false}}"#),
            (Format::Claude, LINT, ""),
            (Format::Claude, LINT, &LINT.replace("Edit|Write", "Edit")),
            (Format::Claude, LINT, &LINT.replace(r#""lint""#, r#""lint","async":true"#)),
            (Format::Claude, "", r#"{"permissions":{"allow":["Bash(*)"]}}"#),
            (Format::Claude, r#"{"permissions":{"deny":["Read(.env)"]}}"#, "{}"),
            (Format::Claude, "", r#"{"permissions":{"defaultMode":"bypassPermissions"}}"#),
            (Format::Claude, r#"{"sandbox":{"enabled":true}}"#, "{}"),
            (Format::CodexHooks, "", r#"{"version":1}"#),
            (Format::CodexConfig, "", "[features]\nhooks = false"),
            (Format::CodexConfig, "", "[hooks.state.'h:stop:0:0']\nenabled = false"),
            (Format::CodexConfig, "", "sandbox_mode = 'danger-full-access'"),
            (Format::CodexConfig, "", "[sandbox_workspace_write]\nwritable_roots = ['/']"),
            (Format::CodexConfig, "", "default_permissions = ':danger-full-access'"),
            (Format::CodexConfig, "default_permissions = ':workspace'", "default_permissions = 'dev'"),
            (Format::CodexConfig, "", "permissions.dev.network.enabled = true"),
            (Format::CodexConfig, "permissions.dev.filesystem.secrets = 'deny'", ""),
        ];
        let said = edits.map(|(format, before, after)| weakening(format, before, after).unwrap());
        insta::assert_snapshot!(said.join("\n"), @r#"
        would leave it invalid (line 3: trailing comma)
        would leave it invalid (`permissions.deny` must be a list)
        would leave it invalid (entry 1 of `hooks.PreToolUse` is malformed)
        would switch off hooks with `disableAllHooks: true`
        would switch off hooks with `env.HOME`
        would switch off the harness plugin
        would disable the PostToolUse hook `lint`
        would disable the PostToolUse hook `lint`
        would disable the PostToolUse hook `lint`
        would widen permissions by adding "Bash(*)" to `permissions.allow`
        would widen permissions by taking "Read(.env)" out of `permissions.deny`
        would widen permissions by setting `permissions.defaultMode` to "bypassPermissions"
        would widen permissions by removing `sandbox.enabled`
        would leave it invalid (`version` is not allowed beside `hooks` and `description`)
        would switch off hooks with `features.hooks: false`
        would disable the hook `h:stop:0:0`
        would widen permissions by setting `sandbox_mode` to "danger-full-access"
        would widen permissions by adding "/" to `sandbox_workspace_write.writable_roots`
        would widen permissions by setting `default_permissions` to ":danger-full-access"
        would widen permissions by setting `default_permissions` to "dev"
        would widen permissions by changing `permissions.dev.network.enabled`
        would widen permissions by changing `permissions.dev.filesystem.secrets`
        "#);
    }
}
