//! Captures the pages of pith-view's golden files again, with a real browser.
//!
//! `cargo run -p pith-browser --example capture_goldens -- [NAME…]`; with no name, all are captured.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use pith_browser::driver::Browser;
use pith_browser::launch;
use pith_browser::locator::Locator;
use pith_browser::options::Options;
use pith_browser::route::{Answer, Route};
use pith_browser::tab::{Click, Tab};
use serde_json::Value;
use toml_edit::DocumentMut;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Every request is answered by a route, so no server runs and no port gets into a capture.
const ORIGIN: &str = "https://example.test";

/// Asks the page scripts for a whole capture, which they answer as it is stored.
const CAPTURE: &str = "globalThis[Symbol.for('pith')].call('capture', {held: 0, since: -1}, 0, 0)";

/// The parts of that answer that are stored above the records.
const HEADER: [&str; 6] = ["title", "url", "focus", "scrolled", "inView", "covered"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let goldens = Path::new(env!("CARGO_MANIFEST_DIR")).join("../pith-view/tests/golden");
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        for entry in fs::read_dir(goldens.join("pages"))? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.sort();
    }

    let options = Arc::new(Options::default());
    let browser = launch::start(options.clone()).await?;
    let mut failures = 0;
    for name in &names {
        match capture_golden(&*browser, &options, &goldens, name).await {
            Ok(()) => println!("captured {name}"),
            Err(error) => {
                eprintln!("{name}: {error}");
                failures += 1;
            }
        }
    }
    browser.close().await;
    if failures > 0 {
        return Err(format!("{failures} of {} pages were not captured", names.len()).into());
    }
    Ok(())
}

async fn capture_golden(browser: &dyn Browser, options: &Arc<Options>, goldens: &Path, name: &str) -> Result<()> {
    let folder = goldens.join("pages").join(name);
    let case: DocumentMut = read(&folder.join("case.toml"))?.parse()?;
    let routes = vec![
        route("**", "text/html; charset=utf-8", read(&folder.join("page.html"))?)?,
        route("**/style.css", "text/css", read(&goldens.join("style.css"))?)?,
    ];
    let context = browser.context(true).await?;
    context.state().update(|state| state.routes = routes);
    let page = context.open().await?;
    page.activate().await?;
    page.apply_network().await?;
    let tab = Tab::new(page, options.clone(), Arc::default());

    tab.navigate(&format!("{ORIGIN}/{name}")).await?;
    tab.arrive().await?;
    let before = capture(&tab).await?;
    act(&tab, &case).await?;
    let after = capture(&tab).await?;
    context.close().await;

    fs::write(folder.join("before.capture"), before)?;
    fs::write(folder.join("after.capture"), after)?;
    Ok(())
}

/// Clicks the action's target, or types into it if the action has a text.
async fn act(tab: &Tab, case: &DocumentMut) -> Result<()> {
    let action = |key: &str| case.get("action")?.get(key)?.as_str();
    let selector = action("target").ok_or("case.toml needs an [action] with a target")?;
    let doc = tab.capture().await?.root.key.doc;
    let matches = tab.locate(doc, &Locator::parse(selector)?).await?;
    let [target] = &matches.first[..] else {
        return Err(format!("{selector} matches {} elements; it must match one", matches.count).into());
    };
    tab.begin().await?;
    if let Some(text) = action("text") {
        tab.fill(target.key, text, None).await?;
    } else {
        tab.click(target.key, &Click::default()).await?;
    }
    tab.settle().await?;
    Ok(())
}

/// The text of a `.capture` file.
async fn capture(tab: &Tab) -> Result<String> {
    // The engine's own capture opens closed shadow roots to the page scripts.
    tab.capture().await?;
    let answer: Value = tab.guarded(tab.page().script(tab.page().main_frame(), CAPTURE)).await?;
    let mut text = String::new();
    for name in HEADER {
        let value = answer.get(name).ok_or_else(|| format!("the page's capture has no {name}"))?;
        text += &format!("{name}: {value}\n");
    }
    let records = answer["records"].as_str().ok_or("the page's capture has no records")?;
    Ok(format!("{text}\n{records}\n"))
}

fn route(pattern: &str, content_type: &str, body: String) -> Result<Route> {
    let mut route = Route::new(pattern)?;
    route.answer = Some(Answer { status: 200, content_type: Some(content_type.into()), body });
    Ok(route)
}

fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)
}
