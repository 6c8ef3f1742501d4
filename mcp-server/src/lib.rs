//! `harness-mcp`: the tools that an agent may call, over standard input and output. Each validates what it is
//! given, and then writes through `memory` or `ledger`.

mod call;
mod server;
mod tool;
mod tools;
mod transport;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use base::Home;
use rmcp::ServiceExt;

use crate::server::McpServer;
pub use crate::server::listing_bytes;

const USAGE: &str =
    "harness-mcp is an MCP server on standard input and output; `harness install` registers it.
Usage: harness-mcp [--home DIR | --version | --help]";

pub fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("harness-mcp: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match &args[..] {
        [] => serve(Home::from_env()?, false)?,
        [option] if option == hosts::FROM_PLUGIN => serve(Home::new(None)?, true)?,
        [option, root] if option == "--home" => serve(Home::new(Some(PathBuf::from(root)))?, false)?,
        [option] if option == "--version" => println!("harness-mcp {}", env!("CARGO_PKG_VERSION")),
        [option] if option == "--help" => println!("{USAGE}"),
        _ => bail!("unknown arguments\n{USAGE}"),
    }
    Ok(())
}

/// Serves until the host closes the pipe.
fn serve(home: Home, from_plugin: bool) -> Result<()> {
    base::debug::init(&home, "mcp");
    let server = McpServer {
        shadowed: from_plugin && hosts::plugin_is_shadowed(&home),
        home,
        folder: hosts::server_folder()?,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        server.serve(transport::Stdio::new()).await?.waiting().await?;
        Ok(())
    })
}
