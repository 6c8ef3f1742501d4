//! The protocol's side: listing the tools and dispatching a call.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use anyhow::anyhow;
use base::{Home, secrets, text};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::call::ToolCall;
use crate::tools::TOOLS;

#[derive(Debug)]
pub(crate) struct McpServer {
    pub home: Home,
    /// Where a call with no session belongs.
    pub folder: PathBuf,
    /// Another copy serves this session, so this one offers nothing.
    pub shadowed: bool,
}

/// At first Codex shows the model only these lines.
fn instructions() -> String {
    let uses: String = TOOLS.iter().map(|tool| format!("\n- {}: {}", tool.name, tool.when)).collect();
    format!(
        "The user's memory, rules and inbox, shared by all their sessions. Change files under the harness home \
         only through these tools.{uses}"
    )
}

fn fault(error: &anyhow::Error) -> String {
    let cure = ledger::Health::shows_corruption(error).then_some(
        "\nAsk the user to run `harness doctor --fix`, and carry on without this tool until then.",
    );
    ledger::describe(error) + cure.unwrap_or_default()
}

/// How much the server tells every session.
pub fn listing_bytes() -> usize {
    let tools: Vec<_> = TOOLS.iter().map(|tool| tool.definition()).collect();
    instructions().len() + serde_json::json!(tools).to_string().len()
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        if self.shadowed {
            return ServerConfig::new(ServerCapabilities::default());
        }
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(hosts::SERVER, env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(|tool| tool.definition()).collect()))
    }

    /// A tool is short and local, so it runs to its end right here, and calls take effect in the order sent.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            let asked = text::one_line(&request.name, 60);
            let message = format!("there is no tool `{asked}`; the tools are {}", names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let call = ToolCall::new(self, &request, &context.meta);
        secrets::know([secrets::Sources::around(&call.project.root)]);
        // Uncaught, a panic would leave the agent waiting for a reply for ever.
        let result = panic::catch_unwind(AssertUnwindSafe(|| tool.call(&call, request.arguments)))
            .unwrap_or_else(|_| Err(anyhow!("the tool crashed. Tell the user, and carry on without it.")));
        let content = |words: &str| vec![ContentBlock::text(secrets::redact(words))];
        Ok(match result {
            Ok(words) => CallToolResult::success(content(&words)),
            Err(error) => CallToolResult::error(content(&fault(&error))),
        }
        .into())
    }
}
