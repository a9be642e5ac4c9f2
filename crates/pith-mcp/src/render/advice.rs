//! Naming a tool in advice the way that its reader can use it.

use pith_view::{Safe, safe};

use super::voice::{Reader, Voice};

const PREFIX: &str = "browser_";

/// The tools that `--tools minimal` lists, without their prefix.
const MINIMAL: [&str; 5] = ["navigate", "run", "snapshot", "find", "read"];

/// The default tools that advice names, each as a script uses it. A capability's tools are listed beside any set.
const IN_A_SCRIPT: [(&str, &str); 20] = [
    ("navigate", "pith.navigate(url)"),
    ("snapshot", "pith.snapshot()"),
    ("find", "pith.find(text)"),
    ("read", "pith.read()"),
    ("click", "pith.click(target)"),
    ("hover", "pith.hover(target)"),
    ("type", "pith.type(target, text)"),
    ("fill_form", "pith.form({label: value})"),
    ("select_option", "pith.select(target, values)"),
    ("press_key", "pith.press(key)"),
    ("scroll", "pith.scroll()"),
    ("drag", "pith.drag(from, to)"),
    ("file_upload", "pith.upload({paths, target?})"),
    ("handle_dialog", "pith.dialog(accept)"),
    ("wait_for", "pith.wait(text)"),
    ("handover", "pith.handover(reason)"),
    ("take_screenshot", "pith.screenshot()"),
    ("console_messages", "pith.console()"),
    ("network_requests", "pith.requests()"),
    ("tabs", "pith.tool('tabs', {action, index?})"),
];

impl Voice<'_> {
    /// Advice that is written for the default tools, for this reader. It is empty if the reader cannot take it.
    pub(super) fn advice(self, words: &'static str) -> Safe {
        let (mut advice, mut rest) = (Safe::default(), words);
        while let Some((before, from_tool)) = rest.split_once(PREFIX) {
            let length = from_tool.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(from_tool.len());
            let (tool, after) = from_tool.split_at(length);
            let Some(named) = self.tool(tool) else { return Safe::default() };
            advice.push(safe!("{}{}", before, named));
            rest = after;
        }
        safe!("{}{}", advice, rest)
    }

    /// As [`Voice::advice`], with other words for a reader who has only the locator tools.
    pub(super) fn by_tools(self, browser_tools: &'static str, locator_tools: &'static str) -> Safe {
        match self.reader {
            Reader::LocatorTools => locator_tools.into(),
            Reader::Person => Safe::default(),
            Reader::BrowserTools | Reader::MinimalTools | Reader::Script => self.advice(browser_tools),
        }
    }

    /// Advice on a locator or its tools, which a script must take in its own way.
    pub(super) fn by_script(self, script: &'static str, others: &'static str) -> Safe {
        self.advice(if self.reader == Reader::Script { script } else { others })
    }

    fn tool(self, name: &'static str) -> Option<Safe> {
        let in_a_script = IN_A_SCRIPT.iter().find(|(tool, _)| *tool == name).map(|(_, call)| *call);
        match (self.reader, in_a_script) {
            (Reader::LocatorTools | Reader::Person, _) => None,
            (Reader::Script, Some(call)) => Some(call.into()),
            (Reader::MinimalTools, Some(_)) if !MINIMAL.contains(&name) => Some(safe!("browser_run's {} step", name)),
            _ => Some(safe!("{}{}", PREFIX, name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use pith_view::{Secrets, Viewer};

    use super::*;

    #[test]
    fn each_reader_is_told_of_its_own_way_to_a_tool() {
        for (reader, expected) in [
            (Reader::BrowserTools, "use browser_find, then browser_handle_dialog."),
            (Reader::MinimalTools, "use browser_find, then browser_run's handle_dialog step."),
            (Reader::Script, "use pith.find(text), then pith.dialog(accept)."),
            (Reader::LocatorTools, ""),
            (Reader::Person, ""),
        ] {
            let voice = Voice { reader, secrets: &Secrets::default(), viewer: &Viewer::default(), is_guest: false };
            assert_eq!(&*voice.advice("use browser_find, then browser_handle_dialog."), expected);
            assert_eq!(&*voice.advice("try again"), "try again");
        }
    }
}
