//! The client hints that go with a user agent. Chromium sends none with one that was overridden, unless it is given them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

/// A word of a user agent, and the platform that it stands for. Phones name a desktop system too, so they come first.
const PLATFORMS: &[(&str, &str)] = &[
    ("Android", "Android"),
    ("iPhone", "iOS"),
    ("iPad", "iOS"),
    ("CrOS", "Chrome OS"),
    ("Macintosh", "macOS"),
    ("Windows", "Windows"),
    ("Linux", "Linux"),
];

/// The `userAgentMetadata` for a user agent; `None` for one that names no system and is no phone's.
pub fn metadata(agent: &str, has_phone_layout: bool) -> Option<Value> {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:Android|OS|OS X|Windows NT) (\d[\d._]*)").expect("valid"));
    static MODEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Android [^)]*; ([^;)]+?)(?: Build/[^)]*)?\)").expect("valid"));
    let part = |pattern: &Regex| pattern.captures(agent).map(|found| found[1].to_owned()).unwrap_or_default();
    let mobile = has_phone_layout || agent.contains("Mobile");
    let platform = PLATFORMS.iter().find(|(word, _)| agent.contains(word)).map(|(_, platform)| *platform);
    let platform = platform.or(mobile.then_some("Unknown"))?;
    let is_arm = matches!(platform, "Android" | "iOS") || agent.contains("aarch64") || agent.contains("ARM");
    Some(json!({
        "platform": platform,
        "platformVersion": part(&VERSION).replace('_', "."),
        "architecture": if is_arm { "arm" } else { "x86" },
        "model": part(&MODEL),
        "mobile": mobile,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_say_what_the_user_agent_says() {
        for (system, expected) in [
            ("Linux; Android 14; Pixel 7) Mobile", json!(["Android", "14", "Pixel 7", true])),
            ("Linux; U; Android 4.3; en-us; SM-N900T Build/JSS15J)", json!(["Android", "4.3", "SM-N900T", false])),
            ("iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148", json!(["iOS", "17.5", "", true])),
            ("Macintosh; Intel Mac OS X 10_15_7)", json!(["macOS", "10.15.7", "", false])),
            ("Windows NT 10.0; Win64; x64)", json!(["Windows", "10.0", "", false])),
        ] {
            let hints = metadata(&format!("Mozilla/5.0 ({system}"), false).unwrap();
            assert_eq!(json!(["platform", "platformVersion", "model", "mobile"].map(|name| &hints[name])), expected);
        }
        assert_eq!(metadata("Depot/1", false), None);
        assert_eq!(metadata("Depot/1", true).unwrap()["mobile"], true);
    }
}
