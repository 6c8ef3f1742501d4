//! The names by which rules, leashes and receipts know a tool, whatever its host calls it.

pub const SHELL: &str = "Bash";
pub const READ: &str = "Read";
pub const GREP: &str = "Grep";
pub const GLOB: &str = "Glob";
pub const EDIT: &str = "Edit";
pub const WRITE: &str = "Write";
pub const AGENT: &str = "Agent";
pub const SKILL: &str = "Skill";

/// How the name of an MCP server's tool starts.
pub const MCP: &str = "mcp__";

/// The name of a server's tool.
pub fn of_server(server: &str, tool: &str) -> String {
    format!("{MCP}{server}__{tool}")
}
