//! The page scripts, and the source that runs them.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use pith_view::text::inline;
use serde_json::Value;

use crate::error::Error;

macro_rules! scripts {
    ($($name:literal),+ $(,)?) => { concat!($(include_str!(concat!("../page/", $name, ".js")), "\n"),+) };
}

/// They share one scope. Constants are set in this order; functions may be used anywhere.
const SCRIPTS: &str = scripts![
    "flags",
    "dom",
    "aria",
    "name",
    "locate-text",
    "locate-css",
    "locate",
    "suggest",
    "kinds",
    "hook-client",
    "records",
    "seen",
    "hints",
    "describe",
    "styled-words",
    "image-map",
    "capture",
    "capture-node",
    "scroll",
    "sight",
    "settle",
    "pointer",
    "fields",
    "inspect",
    "explore",
    "inspect-api",
    "stand-in",
    "api",
];

/// Looking a name up on the window is slow, and a capture would do it millions of times.
const NEAR_AT_HAND: &str = "const { Document, Element, HTMLAnchorElement, HTMLFormElement, HTMLInputElement, \
    HTMLOptGroupElement, HTMLOptionElement, HTMLSelectElement, HTMLSlotElement, HTMLTextAreaElement, Node, ShadowRoot, \
    Text, Boolean, Number, String } = globalThis, getComputedStyle = window.getComputedStyle.bind(window);";

/// Names this process's isolated world, and the events between that and the hook.
pub static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("p{}", uuid::Uuid::new_v4().simple()));

/// The global through which the scripts are called in the isolated world. An element's id could shadow a name.
pub const API: &str = "globalThis[Symbol.for('pith')]";

/// What a script throws when its element has left the page.
const GONE: &str = "pith: gone";

/// The error for what a script threw.
pub fn thrown(said: &str) -> Error {
    if said.ends_with(GONE) { Error::Gone } else { Error::Script(inline(said, 600)) }
}

/// Source that sets the scripts up in an isolated world, unless they are there.
pub fn bundle() -> &'static str {
    static BUNDLE: LazyLock<String> = LazyLock::new(|| {
        format!(
            "void ({API} ??= ((hookChannel) => {{'use strict';\n{NEAR_AT_HAND}\n{}return api;}})('{}'))",
            lean(SCRIPTS),
            *CHANNEL
        )
    });
    &BUNDLE
}

/// The source without its lines of comment, and in ASCII, since the browser reads it anew for every document and one
/// other character would double its size there.
fn lean(source: &str) -> String {
    let (mut out, mut in_comment) = (String::with_capacity(source.len()), false);
    for mut line in source.lines().map(str::trim_start) {
        if in_comment || line.starts_with("/**") {
            let after = line.split_once("*/").map(|(_, after)| after);
            (in_comment, line) = (after.is_none(), after.unwrap_or_default());
        }
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        for unit in line.encode_utf16() {
            match u8::try_from(unit).ok().filter(u8::is_ascii) {
                Some(byte) => out.push(byte.into()),
                None => out.push_str(&format!("\\u{unit:04x}")),
            }
        }
        out.push('\n');
    }
    out
}

/// Source for the page's own world, to run before its scripts.
pub fn hook() -> String {
    format!("({}\n)('{}')", scripts!["main/hook"], *CHANNEL)
}

/// Source that keeps a page from registering a service worker.
pub const NO_SERVICE_WORKERS: &str = scripts!["main/no-service-workers"];

/// A function for the page's own world that takes a file input and the files to put in it.
pub const GIVE_FILES: &str = scripts!["main/give-files"];

/// A function for the isolated world that takes a closed shadow root.
pub fn adoption() -> String {
    format!("(root) => {API}.adopt(root)")
}

/// The expression that calls a method of `api.js`, about the document `doc` or, with 0, any.
pub fn call(method: &str, argument: &Value, doc: u32) -> String {
    static DOCUMENTS: AtomicU32 = AtomicU32::new(1);
    let offered = if doc == 0 { DOCUMENTS.fetch_add(1, Ordering::Relaxed) } else { 0 };
    format!("{API}.call({},{argument},{doc},{offered})", Value::from(method))
}

/// The expression for an element that the scripts have given an id.
pub fn element(id: u32) -> String {
    format!("{API}.element({id})")
}

/// A function for the page's own world that evaluates an agent's source, a function or an expression, to JSON.
pub fn evaluation(source: &str) -> String {
    let source = source.trim().trim_end_matches(';');
    format!("async function (element) {{ return ({})((\n{source}\n), element); }}", scripts!["main/evaluate"])
}

#[cfg(test)]
mod tests {
    use pith_view::tree::Flags;

    /// JavaScript lets the later of two functions replace the earlier without a word, and so does its type checker.
    #[test]
    fn no_two_functions_share_a_name() {
        let declaration = regex::Regex::new(r"(?m)^(?:async )?function\*? (\w+)").unwrap();
        let mut names = std::collections::HashSet::new();
        for found in declaration.captures_iter(super::SCRIPTS) {
            assert!(names.insert(found[1].to_owned()), "{} is declared twice", &found[1]);
        }
        assert!(names.contains("locateAll"));
    }

    #[test]
    fn lean_source_keeps_all_code() {
        let source = "// a\n/** b */\n  /** @type {C} */ c: '…', // d\n/**\n * e\n */\n  * f";
        assert_eq!(super::lean(source), " c: '\\u2026', // d\n* f\n");
    }

    #[test]
    fn the_scripts_and_the_tree_have_the_same_flags() {
        let script = scripts!["flags"];
        for (name, flag) in Flags::all().iter_names() {
            let value = if flag.bits() == 1 { "1".into() } else { format!("1 << {}", flag.bits().ilog2()) };
            assert!(script.contains(&format!(" {name}: {value},")), "{name}");
        }
    }
}
