//! What a single headless run is given on its command line, so that it is guarded without an install.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::table::Row;
use super::{Setup, hooks};
use crate::settings::handlers::Handler;

impl Setup {
    /// The handlers in the user's settings that do the work for our home, even if they run another copy of our programs.
    pub(crate) fn own_hooks(&self) -> Vec<Handler> {
        let mut wired = self.wired();
        wired.retain(|handler| {
            let words = self.words_run(handler);
            let serves = |row: Row| row.is_wired_as(handler) && words.get(1..) == Some(&self.arguments(&row));
            let is_whole = handler.matches_everything()
                && !["if", "async"].into_iter().any(|key| handler.is_limited_by(key));
            is_whole && handler.program().is_file() && self.rows().any(serves)
        });
        wired
    }

    /// Settings that wire every hook that is not among [`Setup::own_hooks`].
    pub(crate) fn unwired_hooks(&self) -> Result<Value> {
        let guard = self.program("guard");
        ensure!(guard.is_file(), "{} is missing, so the run would be unguarded: reinstall", guard.display());
        if let Some(fault) = self.policy_fault(false) {
            bail!("the run would be unguarded: {} {}", fault.problem, fault.fix);
        }
        let (wired, mut events) = (self.own_hooks(), serde_json::Map::new());
        for row in self.rows().filter(|row| !wired.iter().any(|handler| row.is_wired_as(handler))) {
            if let Value::Array(groups) = events.entry(row.event).or_insert(json!([])) {
                groups.push(json!({ "hooks": [hooks::definition(self, &row)] }));
            }
        }
        Ok(json!({ "hooks": events }))
    }

    /// How either host starts our MCP server.
    pub(crate) fn server_entry(&self) -> Value {
        let (command, args) = self.server_launch();
        json!({ "command": command, "args": args })
    }
}
