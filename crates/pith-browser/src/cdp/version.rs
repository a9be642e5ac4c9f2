//! What a browser says of itself, and what depends on that.

use serde_json::Value;

use crate::connection::text;
use crate::keymap::Keymap;
use crate::options::Options;

/// The oldest Chromium that is supported. One before it reports a download as a page that failed to load.
const OLDEST_CHROMIUM: u32 = 140;
/// From this release, single addresses can be put offline.
const FIRST_WITH_OFFLINE_RULES: u32 = 149;

/// A browser's release and system. Until it has answered, it is taken to be new and on our own system.
#[derive(Clone, Copy, Default)]
pub struct Version {
    release: Option<u32>,
    keymap: Option<Keymap>,
}

impl Version {
    /// Reads the answer to `Browser.getVersion`. One that we started runs here, whatever its user agent was set to.
    pub fn read(answer: &Value, is_ours: bool) -> Self {
        let release = text(&answer["product"]).split(['/', '.']).nth(1).and_then(|number| number.parse().ok());
        Self { release, keymap: answer["userAgent"].as_str().filter(|_| !is_ours).map(Keymap::of) }
    }

    pub fn keymap(self) -> Keymap {
        self.keymap.unwrap_or(Keymap::OURS)
    }

    pub fn has_offline_rules(self) -> bool {
        self.release.is_none_or(|release| release >= FIRST_WITH_OFFLINE_RULES)
    }

    /// What the user must know of a browser that is too old.
    pub fn warning(self, options: &Options) -> Option<String> {
        let release = self.release?;
        if options.blocking.has_user_lists() && !self.has_offline_rules() {
            return Some(format!(
                "Chromium {release} cannot keep WebSockets to the allowed and blocked origins; update it to \
                 {FIRST_WITH_OFFLINE_RULES} or later"
            ));
        }
        (release < OLDEST_CHROMIUM).then(|| {
            format!(
                "Chromium {release} is older than pith supports, and may report a download as a failed page; update \
                 it to {OLDEST_CHROMIUM} or later"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_old_browser_is_named_with_what_it_lacks() {
        let warning =
            |product: &str, options: &Options| Version::read(&json!({"product": product}), true).warning(options);
        let mut options = Options::default();
        assert!(warning("HeadlessChrome/131.0.6778.85", &options).unwrap().contains("131 is older"));
        assert_eq!((warning("Edg/144.0.1.2", &options), warning("Hosted", &options)), (None, None));
        options.blocking.allowed.push("a.test".parse().unwrap());
        assert!(warning("Edg/144.0.1.2", &options).unwrap().contains("WebSockets"));
        assert_eq!(warning("Chrome/156.0.8078.159", &options), None);
    }
}
