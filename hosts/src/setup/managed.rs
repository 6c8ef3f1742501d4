//! What an administrator set for every user, and whether that lets our hooks run.

use std::path::Path;

use serde_json::Value;

use super::table::our_handlers;
use super::{Fault, Setup};
use crate::settings::handlers::items;
use crate::settings::managed::Layer;
use crate::settings::schema::lookup;
use crate::settings::sets_plugin;
use crate::settings::weakening::switches_off;

/// Settings with which only the administrator's own hooks run.
const THEIRS_ONLY: [&str; 2] = ["allowManagedHooksOnly", "allow_managed_hooks_only"];
/// `true`, or a list with `hooks` in it, lets a plugin's hooks run too, but no others.
const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";

/// The administrator's files and what each sets. A later one wins.
struct Policy(Vec<Layer>);

impl Policy {
    /// The file that has the last word on `key`, and its value there.
    fn setting(&self, key: &str) -> Option<(&Path, &Value)> {
        self.0.iter().rev().map(|(file, set)| (&**file, lookup(set, key))).find(|(_, value)| !value.is_null())
    }

    /// A setting that keeps our hooks from running, and its file.
    fn obstacle(&self, by_plugin: bool) -> Option<(&Path, String)> {
        let switch = self.0.iter().find_map(|(file, set)| {
            let stands =
                |(key, _): &(String, String)| self.setting(key).is_some_and(|(last, _)| last == file);
            Some((&**file, switches_off(set).into_iter().find(stands)?.1))
        });
        let is_deployed = self.0.iter().any(|(_, set)| !our_handlers(set).is_empty());
        let is_endorsed = by_plugin && self.0.iter().any(|(_, set)| sets_plugin(set, true));
        let theirs_only = THEIRS_ONLY.into_iter().filter(|_| !is_endorsed).find_map(|key| {
            self.setting(key).filter(|(_, on)| **on == true).map(|(file, _)| (file, format!("`{key}: true`")))
        });
        let plugins_only = self
            .setting(PLUGINS_ONLY)
            .filter(|(_, set)| !by_plugin && (**set == true || items(set).iter().any(|part| part == "hooks")))
            .map(|(file, _)| (file, format!("`{PLUGINS_ONLY}`, which leaves only those of plugins")));
        switch.or(theirs_only.or(plugins_only).filter(|_| !is_deployed))
    }
}

impl Setup {
    /// Why the administrator's settings keep our hooks from running, be they the plugin's or not.
    pub(crate) fn policy_fault(&self, by_plugin: bool) -> Option<Fault> {
        let policy = Policy(adapter!(self.host, managed_settings()));
        let (file, setting) = policy.obstacle(by_plugin)?;
        Some(Fault::new(
            format!("{} switches hooks off with {setting}.", file.display()),
            "Ask this machine's administrator to remove that setting, or to wire harness in that file.",
        ))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_keeps_our_own_hooks_from_running_is_an_obstacle() {
        let (theirs_only, plugins_only) =
            (json!({ THEIRS_ONLY[0]: true }), json!({ PLUGINS_ONLY: ["hooks"] }));
        let deployed =
            json!({ "hooks": { "PreToolUse": [{ "hooks": [{ "command": "/opt/harness-guard" }] }] } });
        let endorsed = json!({ "enabledPlugins": { "harness@company": true } });
        let all_off = |off| json!({ "disableAllHooks": off });
        for (files, for_install_and_plugin) in [
            (vec![theirs_only.clone()], [true, true]),
            (vec![theirs_only.clone(), json!({ THEIRS_ONLY[0]: false })], [false, false]),
            (vec![theirs_only.clone(), deployed.clone()], [false, false]),
            (vec![theirs_only, endorsed], [true, false]),
            (vec![plugins_only], [true, false]),
            (vec![json!({ PLUGINS_ONLY: true })], [true, false]),
            (vec![json!({ PLUGINS_ONLY: ["skills"] })], [false, false]),
            (vec![all_off(true), deployed], [true, true]),
            (vec![all_off(true), all_off(false)], [false, false]),
        ] {
            let policy =
                Policy(files.into_iter().enumerate().map(|(at, set)| (at.to_string().into(), set)).collect());
            let found = [false, true].map(|by_plugin| policy.obstacle(by_plugin).is_some());
            assert_eq!(found, for_install_and_plugin, "{:?}", policy.0);
        }
    }
}
