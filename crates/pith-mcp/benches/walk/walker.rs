//! A seeded random walk through the tools. No call may hang or pass its budget, and after each the tree that was
//! captured in parts must equal one captured afresh.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use fastrand::Rng;
use pith_browser::tab::Tab;
use pith_mcp::Browser;
use pith_view::Budget;
use pith_view::text::clip;
use pith_view::tree::Node;
use regex::Regex;
use serde_json::{Value, json};

/// So many actions follow each start.
const LEG: usize = 25;
const DEADLINE: Duration = Duration::from_secs(50);
const KEYS: &[&str] = &["Tab", "Tab", "Shift+Tab", "Enter", "Escape", "ArrowDown", "Space", "End", "PageDown"];
const WORDS: &[&str] = &["a", "e", "12", "order", "Zoë 🦀", "two\nlines", "\"<b>\"", ""];

/// Differs between two calls if the page has changed by itself in between, or is being animated.
const MOTION: &str = "() => {
    window.mutations ??= (new MutationObserver(() => mutations++)
        .observe(document, {subtree: true, childList: true, attributes: true, characterData: true}), Math.random());
    return document.getAnimations().some((each) => each.playState == 'running') ? Math.random() : mutations;
}";

#[derive(Debug, Default)]
pub struct Tally {
    pub actions: usize,
    /// Calls that were refused, as for a covered target. That is no fault.
    pub refused: usize,
    /// Pairs of captures that were compared; a page that is moving or held by a dialog gives none.
    pub compared: usize,
    pub slowest: Duration,
    pub faults: Vec<String>,
}

pub struct Walker {
    pub browser: Browser,
    pub tally: Tally,
    /// Addresses, or lists of steps for `browser_run` in JSON.
    starts: Vec<String>,
    random: Rng,
    /// The last replies.
    seen: Vec<String>,
}

impl Walker {
    pub fn new(browser: Browser, starts: Vec<String>, seed: u64) -> Self {
        Self { browser, starts, tally: Tally::default(), random: Rng::with_seed(seed), seen: Vec::new() }
    }

    /// Takes a random action.
    pub async fn step(&mut self) {
        if self.tally.actions.is_multiple_of(LEG) {
            self.close_popups().await;
        }
        let (tool, arguments) = self.choose();
        self.take(tool, arguments).await;
    }

    /// Each open tab rightly keeps its page, console and requests, which would hide a leak.
    async fn close_popups(&mut self) {
        while !self.browser.call("browser_tabs", json!({"action": "close", "index": 1})).await.is_error {}
    }

    /// Takes an action, and judges it.
    pub async fn take(&mut self, tool: &str, arguments: Value) {
        let (what, began) = (format!("action {} ({tool} {arguments})", self.tally.actions), Instant::now());
        self.tally.actions += 1;
        let Ok(reply) = tokio::time::timeout(DEADLINE, self.browser.call(&format!("browser_{tool}"), arguments)).await
        else {
            return self.tally.faults.push(format!("{what} hangs"));
        };
        self.tally.slowest = self.tally.slowest.max(began.elapsed());
        self.tally.refused += usize::from(reply.is_error);
        if !Budget::default().fits(&reply.text) {
            self.tally.faults.push(format!("{what} is over budget:\n{}", reply.text));
        }
        if let Some(tab) = self.browser.tab()
            && let Ok(Some(difference)) = self.compare(&tab).await
        {
            let url = tab.state().read(|state| state.url.clone());
            self.tally.faults.push(format!("{what} at {url}: {}\n{difference}", clip(&reply.text, 200)));
        }
        if reply.text.contains("page: ") || self.seen.len() > 12 {
            self.seen.clear();
        }
        self.seen.push(reply.text);
    }

    async fn compare(&mut self, tab: &Tab) -> pith_browser::Result<Option<String>> {
        let before = tab.evaluate(MOTION, None).await?;
        let in_parts = tab.capture().await?;
        tab.forget();
        let afresh = tab.capture().await?;
        let difference = difference(&in_parts.root, &afresh.root);
        if difference.is_some() && tab.evaluate(MOTION, None).await? != before {
            return Ok(None);
        }
        self.tally.compared += 1;
        Ok(difference)
    }

    /// A handle from the last replies, of a control whose line matches.
    fn handle(&mut self, pattern: &Regex) -> Option<String> {
        let all: Vec<_> = self.seen.iter().flat_map(|text| pattern.captures_iter(text)).collect();
        self.random.choice(all).map(|found| found[1].to_owned())
    }

    fn choose(&mut self) -> (&'static str, Value) {
        static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
            let of = |roles: &str| format!(r"(?:{roles}) [^\[\n]*\[(e\d+)\]");
            let (any, fold) = (r"\[(e\d+)\]".to_owned(), r"\[\+(e\d+)\]".to_owned());
            [any, fold, of("button|checkbox|radio|tab|clickable"), of("textbox|searchbox"), of("combobox")]
                .map(|pattern| Regex::new(&pattern).unwrap())
        });
        let [any, fold, button, field, list] = &*PATTERNS;
        if self.tally.actions.is_multiple_of(LEG) {
            let start = &self.starts[self.tally.actions / LEG % self.starts.len()];
            let steps = serde_json::from_str::<Value>(start);
            return steps.map_or(("navigate", json!({"url": start})), |steps| ("run", json!({"steps": steps})));
        }
        let last = self.seen.last().map_or("", |text| text);
        if last.contains("browser_handle_dialog") {
            return ("handle_dialog", json!({"accept": self.random.bool()}));
        } else if last.contains("browser_file_upload") {
            return ("file_upload", json!({}));
        }
        let (word, key) = (WORDS[self.random.usize(..WORDS.len())], KEYS[self.random.usize(..KEYS.len())]);
        let (tool, pattern, mut arguments) = match self.random.u32(..100) {
            0..20 => ("click", any, json!({})),
            20..45 => ("click", button, json!({})),
            45..55 => ("type", field, json!({"text": word, "submit": self.random.bool()})),
            55..59 => ("select_option", list, json!({"values": [word]})),
            59..67 => ("hover", any, json!({})),
            67..75 => ("snapshot", fold, json!({})),
            75..85 => return ("press_key", json!({"key": key})),
            85..91 => return ("scroll", json!({"screens": self.random.i32(-2..4)})),
            91..94 => return ("find", json!({"text": word})),
            94..96 => return ("read", json!({})),
            96..98 => return ("navigate_back", json!({})),
            _ => return ("snapshot", json!({})),
        };
        let Some(target) = self.handle(pattern) else { return ("snapshot", json!({})) };
        arguments["target"] = target.into();
        (tool, arguments)
    }
}

/// The first place where two trees differ.
fn difference(a: &Node, b: &Node) -> Option<String> {
    if a.same(b) {
        return None;
    }
    let alike = a.key == b.key && a.children.len() == b.children.len();
    let inner = a.children.iter().zip(&b.children).filter(|_| alike).find_map(|(a, b)| difference(a, b));
    let say = |node: &Node| {
        let Node { key, role, name, flags, extra, children, .. } = node;
        format!(
            "{} {role} {name:?} {flags:?} {extra:?}, {} children: {}",
            key.id,
            children.len(),
            clip(&node.content(200), 200)
        )
    };
    inner.or_else(|| Some(format!("  in parts: {}\n  afresh:   {}", say(a), say(b))))
}
