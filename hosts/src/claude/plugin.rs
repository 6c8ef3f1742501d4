//! `harness` as a Claude Code plugin, in a folder that is its own marketplace.

use std::collections::BTreeMap;

use base::Home;
use serde_json::{Value, json};

use crate::setup::Definition;
use crate::{Host, SERVER};

/// Tells a hook or the server that the plugin started it. The host would run it beside a normal install's.
pub const FROM_PLUGIN: &str = "--plugin";

/// The file that makes a folder a plugin.
pub const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";

/// The host's commands for it.
pub const PLUGIN_CHECK: &str = "claude plugin validate";
pub const PLUGIN_REMOVAL: &str = "claude plugin uninstall harness";

pub fn plugin_installation(quoted_folder: &str) -> String {
    format!("claude plugin marketplace add {quoted_folder} && claude plugin install harness@harness")
}

const DESCRIPTION: &str = "Stops destructive commands, off-path writes and claims with no evidence";

/// The plugin's files other than `bin/`, each with its text.
pub fn plugin_files() -> Vec<(&'static str, String)> {
    let program = |name: &str| format!("${{CLAUDE_PLUGIN_ROOT}}/bin/harness-{name}");
    let mut hooks: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    for row in Host::Claude.rows(false) {
        let args = [FROM_PLUGIN].iter().chain(row.extra).map(|&word| word.into()).collect();
        let handler = Definition::new(&row, program(row.hook), Some(args));
        hooks.entry(row.event).or_default().push(json!({ "hooks": [handler] }));
    }
    let author = json!({ "name": SERVER });
    let plugin = json!({
        "name": SERVER,
        "version": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "author": author,
        "license": env!("CARGO_PKG_LICENSE"),
    });
    let listed = json!({ "name": SERVER, "source": "./", "description": DESCRIPTION });
    let marketplace = json!({ "name": SERVER, "owner": author, "metadata": { "description": DESCRIPTION }, "plugins": [listed] });
    let server = json!({ "command": program("mcp"), "args": [FROM_PLUGIN], "alwaysLoad": true });
    let manifests = [
        (PLUGIN_MANIFEST, plugin),
        (".claude-plugin/marketplace.json", marketplace),
        ("hooks/hooks.json", json!({ "hooks": hooks })),
        (".mcp.json", json!({ "mcpServers": { SERVER: server } })),
    ];
    let manifests = manifests.map(|(file, json)| (file, format!("{json:#}\n")));
    manifests.into_iter().chain([("README.md", include_str!("../../../README.md").to_owned())]).collect()
}

/// Whether a normal install does the work, so that the plugin must not.
pub fn plugin_is_shadowed(home: &Home) -> bool {
    Host::Claude.is_wired(home.user())
}
