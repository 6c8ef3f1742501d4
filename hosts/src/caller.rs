//! Which session an MCP call comes from. One server can outlive several sessions, so each call is asked anew.

use std::path::PathBuf;
use std::{env, io};

use base::event::Moment;
use base::marks::Marks;
use base::{Event, Home, Session, stored};
use serde_json::{Map, Value};

use crate::Host;

/// The name under which the server is registered.
pub const SERVER: &str = "harness";

fn calls(home: &Home) -> Marks {
    stored::MCP_CALLS.marks(home)
}

impl Host {
    /// Whether the model is shown only the first line of a server's instructions, and none of its tools, until it looks.
    pub fn defers_tools(self) -> bool {
        self == Self::Codex
    }

    /// Before a call to our own server, leaves word of its session if the host will not say.
    pub fn note_caller(self, home: &Home, event: &Event) -> io::Result<()> {
        let is_ours = |tool: &str| matches!(tool.split("__").nth(1), Some(SERVER | "plugin_harness_harness"));
        match &event.moment {
            Moment::BeforeCall(call) if self == Self::Claude && is_ours(&call.tool) => {
                calls(home).put(&call.id, &event.session)
            }
            _ => Ok(()),
        }
    }
}

/// The session of the call that carries this `_meta`.
pub fn calling_session(home: &Home, meta: &Map<String, Value>) -> Option<String> {
    let field = |name| meta.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
    let noted = || calls(home).get(field("claudecode/toolUseId")?);
    // After `/clear` this still names the session that ended.
    let at_launch = || {
        let id = env::var("CLAUDE_CODE_SESSION_ID").ok()?;
        let session = Session::new(home, &id);
        (session.started().is_some() && !session.has_ended()).then_some(id)
    };
    field("sessionId").map(str::to_owned).or_else(noted).or_else(at_launch)
}

/// The folder that the server was started for.
pub fn server_folder() -> io::Result<PathBuf> {
    let named = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    named.map_or_else(env::current_dir, |folder| Ok(folder.into()))
}

/// Whether an agent is running this process, as far as its environment shows.
pub fn is_agents_command() -> bool {
    env::var_os("CLAUDECODE").is_some() || Host::Codex.is_delegated()
}
