//! Firefox's preferences, which stand in for Chromium's flags.

use std::io::ErrorKind;
use std::path::Path;

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::options::Options;

const FIXED: &str = include_str!("../../data/firefox-prefs.txt");
/// Ends each line of `user.js` that is ours.
const MARK: &str = "// pith";

/// Every preference that is set. Those that depend on options are always given, since a lasting profile keeps them.
pub fn preferences(options: &Options) -> Map<String, Value> {
    let fixed = FIXED.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let fixed = fixed.filter_map(|(name, value)| Some((name.to_owned(), serde_json::from_str(value).ok()?)));
    let (pages, media) = (&options.pages, &options.pages.media);
    let is = |feature: &Option<String>, value: &str| feature.as_deref() == Some(value);
    let granted = |name: &str| i32::from(pages.permissions.iter().any(|each| each == name));
    let chosen = [
        ("layout.css.prefers-color-scheme.content-override", i32::from(!is(&media.color_scheme, "dark"))),
        ("ui.prefersReducedMotion", is(&media.reduced_motion, "reduce").into()),
        ("browser.display.document_color_use", 1 + i32::from(is(&media.forced_colors, "active"))),
        ("dom.w3c_touch_events.enabled", pages.viewport.is_some_and(|viewport| viewport.touch).into()),
    ];
    // 1 allows; 2 refuses, where a question would never be answered.
    let permissions = PERMISSIONS.iter().map(|&(name, pref)| (pref, 2 - granted(name)));
    let numbers = chosen.into_iter().chain(permissions).map(|(name, value)| (name.to_owned(), value.into()));
    let clipboard = ("dom.events.testing.asyncClipboard".to_owned(), (granted("clipboard-read") == 1).into());
    fixed.chain(numbers).chain([clipboard]).collect()
}

const PERMISSIONS: &[(&str, &str)] = &[
    ("geolocation", "permissions.default.geo"),
    ("notifications", "permissions.default.desktop-notification"),
    ("camera", "permissions.default.camera"),
    ("microphone", "permissions.default.microphone"),
];

/// What the options ask for that Firefox cannot do.
pub fn unmet(options: &Options) -> Vec<String> {
    let (pages, media) = (&options.pages, &options.pages.media);
    let known = |name: &str| name.starts_with("clipboard-") || PERMISSIONS.iter().any(|(each, _)| *each == name);
    let permissions = pages.permissions.iter().filter(|name| !known(name)).map(|name| format!("the permission {name}"));
    let others = [
        (pages.viewport.is_some_and(|viewport| viewport.mobile), "a phone's layout"),
        (media.media.as_deref() == Some("print"), "print media"),
        (media.contrast.as_deref() == Some("more"), "more contrast"),
    ];
    permissions.chain(others.into_iter().filter(|(asked, _)| *asked).map(|(_, what)| what.into())).collect()
}

/// Puts them in the profile's `user.js`, ahead of its owner's own lines, which therefore win.
pub fn write(profile: &Path, options: &Options) -> Result<()> {
    let path = profile.join("user.js");
    let rewrite = || {
        let before = std::fs::read(&path)
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error) })?;
        let draft = profile.join("user.js.new");
        std::fs::write(&draft, merged(&preferences(options), &before))?;
        std::fs::rename(draft, &path)
    };
    rewrite().map_err(|error| {
        Error::Launch(format!("cannot write {} ({error}); name another --user-data-dir", path.display()))
    })
}

fn merged(ours: &Map<String, Value>, before: &[u8]) -> Vec<u8> {
    let ours = ours.iter().flat_map(|(name, value)| format!("user_pref(\"{name}\", {value}); {MARK}\n").into_bytes());
    let lines = before.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(before).split_inclusive(|&byte| byte == b'\n');
    ours.chain(lines.filter(|line| !line.trim_ascii_end().ends_with(MARK.as_bytes())).flatten().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_list_is_a_preference() {
        let all = preferences(&Options::default());
        for line in FIXED.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            assert!(all.contains_key(line.split(' ').next().unwrap()), "{line}");
        }
    }

    #[test]
    fn the_owners_lines_stay_and_come_last() {
        let ours = Map::from_iter([("a".to_owned(), 1.into())]);
        let once = merged(&ours, b"\xEF\xBB\xBFuser_pref(\"a\", 2);\r\n// caf\xE9");
        assert_eq!(once, b"user_pref(\"a\", 1); // pith\nuser_pref(\"a\", 2);\r\n// caf\xE9");
        assert_eq!(merged(&ours, &once), once);
    }
}
