//! The filter around an `rmcp` client of Playwright MCP:
//! `cargo run --features rmcp --example rmcp_client -- URL npx @playwright/mcp --headless`

use std::process::Stdio;

use pith_mcp::filter::{Client, Options};
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (url, program) = args.next().zip(args.next()).ok_or("give a URL, then the server's command")?;
    let options = Options::default();

    let mut command = tokio::process::Command::new(program);
    let mut server = command.args(options.upstream_args(args)).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let running = ().serve(server.stdout.take().zip(server.stdin.take()).ok_or("no pipes")?).await?;

    let client = Client::new(running.peer().clone(), options);
    let tools = client.list_all_tools().await?;
    let actions = tools.iter().filter(|tool| tool.input_schema["properties"].get("return_snapshot").is_some());
    println!("{} of {} tools take return_snapshot\n", actions.count(), tools.len());

    for (tool, arguments) in [
        ("browser_navigate", json!({"url": url})),
        ("browser_press_key", json!({"key": "Tab"})),
        ("browser_press_key", json!({"key": "Enter", "return_snapshot": true})),
    ] {
        let call = CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments)?);
        for part in client.call_tool(call).await?.content {
            println!("> {tool}\n{}\n", part.as_text().map_or("(an image)", |part| &part.text));
        }
    }
    running.cancel().await?;
    server.wait().await?;
    Ok(())
}
