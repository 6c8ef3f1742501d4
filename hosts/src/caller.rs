//! Which session an MCP call comes from. One server can outlive several sessions, so each call is asked anew.

use std::path::PathBuf;
use std::{env, io};

use base::event::{Action, Call, Moment};
use base::{Event, Home, Session, stored, text};
use serde_json::{Map, Value};

use crate::{Host, claude};

/// The name under which the server is registered.
pub const SERVER: &str = "harness";

/// Stands for the server of a tool whose host does not say which that is.
pub(crate) const UNNAMED: &str = "server";

impl Host {
    /// Whether the model is shown only the first line of a server's instructions, and none of its tools, until it looks.
    pub fn defers_tools(self) -> bool {
        self.spec().defers_tools
    }

    /// Before a call to our own server, leaves word of its session, which most hosts do not tell the server.
    pub fn note_caller(self, home: &Home, event: &Event) -> io::Result<()> {
        let Moment::BeforeCall(Call { id, tool, action: Action::Other(input), .. }) = &event.moment else {
            return Ok(());
        };
        match tool.split("__").collect::<Vec<_>>()[..] {
            [_, SERVER | "plugin_harness_harness" | UNNAMED, name] => {
                let key = if self.spec().needs_memo { &likeness(name, input.as_object()) } else { id };
                stored::MCP_CALLS.marks(home).put(key, &event.session)
            }
            _ => Ok(()),
        }
    }
}

/// What a hook and the server both see of a call. A host may add flags of its own.
fn likeness(tool: &str, arguments: Option<&Map<String, Value>>) -> String {
    let mut texts: Vec<_> = arguments.into_iter().flat_map(Map::values).filter_map(Value::as_str).collect();
    texts.sort_unstable();
    text::digest(format!("{tool} {texts:?}"))
}

/// The session of the call to `tool` that carries this `_meta`.
pub fn calling_session(
    home: &Home,
    tool: &str,
    arguments: Option<&Map<String, Value>>,
    meta: &Map<String, Value>,
) -> Option<String> {
    let field = |name| meta.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
    let by_id = || stored::MCP_CALLS.marks(home).get(field("claudecode/toolUseId")?);
    let by_likeness = || stored::MCP_CALLS.marks(home).take(&likeness(tool, arguments));
    // After `/clear` this still names the session that ended.
    let at_launch = || {
        let id = env::var(claude::SESSION_ID).ok()?;
        let session = Session::new(home, &id);
        (session.started().is_some() && !session.has_ended()).then_some(id)
    };
    field("sessionId").map(str::to_owned).or_else(by_id).or_else(by_likeness).or_else(at_launch)
}

/// The folder that the server was started for.
pub fn server_folder() -> io::Result<PathBuf> {
    let named = env::var_os(claude::PROJECT_FOLDER).filter(|folder| !folder.is_empty());
    named.map_or_else(env::current_dir, |folder| Ok(folder.into()))
}

/// Whether an agent is running this process, as far as its environment shows.
pub fn is_agents_command() -> bool {
    Host::running_us().is_some() || env::var_os(crate::DELEGATED).is_some_and(|name| !name.is_empty())
}
