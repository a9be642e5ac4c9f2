//! The page scripts, and the source that runs them.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;

use crate::error::Error;

/// The bundle that every document gets: a function that takes the [`CHANNEL`]. See `page/README.md`.
const CORE: &str = include_str!("../page/bundles/core.js");

/// The bundle that a document gets when one of its methods is first called.
const INSPECTION: &str = include_str!("../page/bundles/inspection.js");

/// Names this process's isolated world, and the events between that and the hook.
pub static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("p{}", uuid::Uuid::new_v4().simple()));

/// The global through which the scripts are called in the isolated world. An element's id could shadow a name.
pub const API: &str = "globalThis[Symbol.for('pith')]";

/// What a script throws when its element has left the page.
const GONE: &str = "pith: gone";

/// The error for what a script threw.
pub fn thrown(said: &str) -> Error {
    if said.ends_with(GONE) { Error::Gone } else { Error::Script(said.into()) }
}

/// Source that sets the core bundle up in an isolated world, unless it is there.
pub fn bundle() -> &'static str {
    static BUNDLE: LazyLock<String> = LazyLock::new(|| format!("void ({API} ?? ({CORE})('{}'))", *CHANNEL));
    &BUNDLE
}

/// Whether this answer to a [`call`] says that the method is in the inspection bundle, which the document lacks.
pub fn needs_inspection(answer: &Value) -> bool {
    answer["pith: needs inspection"] == true
}

/// The same expression, for a document that has to be given the inspection bundle first.
pub fn with_inspection(expression: &str) -> String {
    format!("({API}?.addInspection({INSPECTION}), {expression})")
}

/// Source for the page's own world, to run before its scripts.
pub fn hook() -> String {
    let pending = include_str!("../page/main/hook-pending.js");
    format!("({}\n)('{}', ({pending}\n))", include_str!("../page/main/hook.js"), *CHANNEL)
}

/// Source that keeps a page from registering a service worker.
pub const NO_SERVICE_WORKERS: &str = include_str!("../page/main/no-service-workers.js");

/// Source that keeps a page from opening an application.
pub const NO_APP_LINKS: &str = include_str!("../page/main/no-app-links.js");

/// Source that makes file choosers and downloads of the File System Access API's pickers.
pub const FILE_PICKERS: &str = include_str!("../page/main/file-pickers.js");

/// Source that keeps a worker's WebSockets to these rules.
pub fn socket_guard(rules: &Value) -> String {
    format!("({}\n)({rules})", include_str!("../page/main/socket-guard.js"))
}

/// A function for the page's own world that takes a file input and the files to put in it.
pub const GIVE_FILES: &str = include_str!("../page/main/give-files.js");

/// A function that takes a file input, and gives the sizes and times of its files if the browser can read them.
pub const READ_FILES: &str = include_str!("../page/main/read-files.js");

/// A function for the isolated world that takes a closed shadow root.
pub fn adoption() -> String {
    format!("(root) => {API}.adopt(root)")
}

/// The expression that calls a method of the page scripts, about the document `doc` or, with 0, any.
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
    evaluating(source, false)
}

fn evaluating(source: &str, is_for_script: bool) -> String {
    let source = source.trim().trim_end_matches(';');
    let evaluate = include_str!("../page/main/evaluate.js");
    format!("async function (element) {{ return ({evaluate})((\n{source}\n), element, {is_for_script}); }}")
}

/// The same for calling a script's function. `how` is written as a string, so it stays data.
pub fn function_call(source: &str, how: &Value) -> String {
    let (call, how) = (include_str!("../page/main/call.js"), Value::from(how.to_string()));
    evaluating(&format!("() => ({call})((\n{}\n), JSON.parse({how}))", source.trim().trim_end_matches(';')), true)
}

#[cfg(test)]
mod tests {
    use pith_view::tree::Flags;

    #[test]
    fn the_scripts_and_the_tree_have_the_same_flags() {
        let script = include_str!("../page/describe/flags.js");
        for (name, flag) in Flags::all().iter_names() {
            let value = if flag.bits() == 1 { "1".into() } else { format!("1 << {}", flag.bits().ilog2()) };
            assert!(script.contains(&format!(" {name}: {value},")), "{name}");
        }
    }
}
