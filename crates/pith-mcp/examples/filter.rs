//! The filter with no server at all: `cargo run --example filter`

use pith_mcp::filter::{Filter, Options, ToolKind, TreeOptions, compact_tree};
use serde_json::json;

const REPLY: &str = r#"### Page
- Page URL: https://shop.example/basket
### Snapshot
```yaml
- generic [ref=e1]:
  - generic [ref=e2]:
    - heading "Basket" [level=1] [ref=e3]
    - generic [ref=e4]: $18.20
    - button "Pay now" [ref=e5] [cursor=pointer]:
      - generic [ref=e6]: Pay now
```"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = Options::default();
    options.additional_blocked_origins.push("*.ads.example".parse()?);
    println!("{} patterns are blocked", options.blocked_origins().len());
    println!("Playwright MCP gets {} arguments", options.upstream_args(["--headless"]).len());

    let mut filter = Filter::new(options);
    for tool in ["browser_navigate", "browser_click"] {
        let result = filter.result(tool, None, json!({"content": [{"type": "text", "text": REPLY}]}));
        println!("\n> {tool} ({:?})\n{}", ToolKind::of(tool), result["content"][0]["text"].as_str().ok_or("no text")?);
    }

    println!("\n> the same reply, compact\n{}", compact_tree(REPLY, &TreeOptions::default()).ok_or("no tree")?);
    Ok(())
}
