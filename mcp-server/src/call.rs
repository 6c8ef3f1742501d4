//! Who is calling a tool.

use anyhow::Result;
use base::{Home, OrLog, Project, Session};
use ledger::Ledger;
use rmcp::model::{CallToolRequestParams, JsonObject};

use crate::server::McpServer;

#[derive(Debug)]
pub(crate) struct ToolCall<'a> {
    pub home: &'a Home,
    /// The session's id, as hooks know it, if the call could be joined to one.
    pub session: Option<String>,
    /// The session's project, or else the server's.
    pub project: Project,
}

impl<'a> ToolCall<'a> {
    pub fn new(server: &'a McpServer, request: &CallToolRequestParams, meta: &JsonObject) -> Self {
        let home = &server.home;
        let session = hosts::calling_session(home, &request.name, request.arguments.as_ref(), meta);
        let root = session.as_ref().and_then(|id| Session::new(home, id).root());
        let project = Project::containing(root.as_ref().unwrap_or(&server.folder));
        ledger::remember_ids(home, &project).or_log();
        Self { home, session, project }
    }

    /// Opened for each call: a connection that stayed open would keep a moved or mended database alive.
    pub fn ledger(&self) -> Result<Ledger> {
        Ledger::open(self.home)
    }
}
