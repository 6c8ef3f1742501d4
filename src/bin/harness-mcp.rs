fn main() -> std::process::ExitCode {
    mcp_server::main()
}
