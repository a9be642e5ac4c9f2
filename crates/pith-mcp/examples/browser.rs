//! pith's own browser as a library: `cargo run --example browser -- URL [FLAGS OF pith]`

use pith_mcp::Browser;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let url = args.next().ok_or("give a URL")?;
    let mut browser = Browser::new(args)?;
    for (tool, arguments) in [
        ("browser_navigate", json!({"url": url})),
        ("browser_press_key", json!({"key": "Tab"})),
        ("browser_press_key", json!({"key": "Enter"})),
    ] {
        println!("> {tool}\n{}\n", browser.call(tool, arguments).await.text);
    }
    browser.close().await;
    Ok(())
}
