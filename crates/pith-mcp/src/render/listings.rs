//! Short lists: tabs, cookies, web storage and routes.

use pith_browser::options::{Cookie, StorageEntry};
use pith_browser::route::Route;
use pith_session::TabSummary;
use pith_view::{Safe, safe};

use super::voice::Voice;

/// The lines, or these words if there are none.
fn lines_or(lines: impl Iterator<Item = Safe>, none: &'static str) -> Safe {
    let text = Safe::join(lines, "\n");
    if text.is_empty() { none.into() } else { text }
}

impl Voice<'_> {
    pub(super) fn tab(self, tab: &TabSummary) -> Safe {
        let address = safe!("<{}>", self.inline(&tab.url, 200));
        // A page without a title has its address for one.
        if tab.url.contains(&tab.title) { address } else { safe!("{} {}", self.inline(&tab.title, 80), address) }
    }

    pub(super) fn tabs(self, tabs: &[TabSummary]) -> Safe {
        let line = |tab: &TabSummary| {
            let whose = if tab.is_foreign { " (the user's)" } else { "" };
            safe!("tab {}{}{}: {}", tab.index, if tab.is_current { " (current)" } else { "" }, whose, self.tab(tab))
        };
        lines_or(tabs.iter().map(line), "no tab is open")
    }

    pub(super) fn cookies(self, cookies: &[Cookie]) -> Safe {
        let line = |cookie: &Cookie| {
            let scope = self.inline(&format!("{}{} {}", cookie.domain, cookie.path, cookie.same_site), 2000);
            let mut line = safe!("{}={} {}", self.whole(&cookie.name), self.whole(&cookie.value), scope);
            if cookie.http_only {
                line.push(" httpOnly");
            }
            if cookie.secure {
                line.push(" secure");
            }
            if cookie.expires >= 0.0 {
                line.push(safe!(" expires={:.0}", cookie.expires));
            }
            line
        };
        lines_or(cookies.iter().map(line), "no cookie")
    }

    pub(super) fn storage_entries(self, entries: &[StorageEntry]) -> Safe {
        lines_or(
            entries.iter().map(|entry| safe!("{}={}", self.whole(&entry.name), self.whole(&entry.value))),
            "no entry",
        )
    }

    pub(super) fn routes(self, routes: &[Route]) -> Safe {
        let line = |route: &Route| {
            let effect = match &route.answer {
                Some(answer) => safe!("{} {}", answer.status, self.inline(&answer.body, 60)),
                None => "changes headers".into(),
            };
            safe!("{}: {}", self.inline(&route.pattern, 200), effect)
        };
        lines_or(routes.iter().map(line), "no route")
    }
}
