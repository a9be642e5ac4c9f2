//! The `pith` command.

fn main() -> std::process::ExitCode {
    pith_mcp::main()
}
