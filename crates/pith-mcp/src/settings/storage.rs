//! Storage state as Playwright saves it, or cookies as browser extensions and curl export them.

use std::path::Path;

use pith_browser::options::{Cookie, OriginState, StorageEntry, StorageState};
use serde_json::Value;

use super::cookies_txt;
use super::files::{FileError, parse_json, read_text};

/// Reads cookies and local storage from a file.
pub fn read_storage_state(path: &Path) -> Result<StorageState, FileError> {
    let text = read_text(path)?;
    if cookies_txt::is_meant(&text) {
        let read = |(line, text)| {
            let read = cookies_txt::fields(text).and_then(|fields| cookie(&fields));
            read.map_err(|cause| FileError::new(path, Some(line), cause))
        };
        let cookies = cookies_txt::lines(&text).map(read).collect::<Result<_, _>>()?;
        return Ok(StorageState { cookies, origins: Vec::new() });
    }
    from_json(&parse_json(path, &text)?).map_err(|cause| FileError::new(path, None, cause))
}

pub(super) fn from_json(state: &Value) -> Result<StorageState, String> {
    let (cookies, origins) = match state {
        Value::Array(_) => (state, &Value::Null),
        Value::Object(keys) if keys.is_empty() || keys.contains_key("cookies") || keys.contains_key("origins") => {
            (&state["cookies"], &state["origins"])
        }
        _ => return Err(r#"is not a storage state; expected {"cookies": [...], "origins": [...]}"#.into()),
    };
    Ok(StorageState { cookies: each(cookies, "cookies", cookie)?, origins: each(origins, "origins", origin)? })
}

fn each<T>(list: &Value, name: &str, read: fn(&Value) -> Result<T, String>) -> Result<Vec<T>, String> {
    match list {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(at, item)| read(item).map_err(|why| format!("{name}[{at}]: {why}")))
            .collect(),
        _ => Err(format!("\"{name}\" must be a list")),
    }
}

fn text(object: &Value, key: &str) -> Result<String, String> {
    match &object[key] {
        Value::String(text) => Ok(text.clone()),
        value @ (Value::Number(_) | Value::Bool(_)) => Ok(value.to_string()),
        _ => Err(format!("needs a text \"{key}\"")),
    }
}

fn cookie(cookie: &Value) -> Result<Cookie, String> {
    let filled = |key| text(cookie, key).ok().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    // A browser refuses the whole list for one such cookie, without saying which.
    let part = |key, banned: &str| match text(cookie, key)?.trim() {
        part if part.contains(|c: char| c.is_ascii_control() || banned.contains(c)) => {
            Err(format!("its \"{key}\" has a control character or one of \"{banned}\", which cookies cannot hold"))
        }
        part => Ok(part.to_owned()),
    };
    let on = |key| filled(key).is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1");
    let url = filled("url").and_then(|url| url::Url::parse(&url).ok());
    let domain = filled("domain").or_else(|| Some(url.as_ref()?.host_str()?.into()));
    let expires = match ["expires", "expirationDate", "expiry"].into_iter().find_map(filled) {
        Some(time) => time.parse().ok().filter(|time: &f64| time.is_finite()).ok_or("\"expires\" must be a number")?,
        None => -1.0,
    };
    let same_site = match filled("sameSite").unwrap_or_default().to_lowercase().as_str() {
        "strict" => "Strict",
        "none" | "no_restriction" => "None",
        "lax" | "unspecified" | "" => "Lax",
        _ => return Err("\"sameSite\" must be Strict, Lax or None".into()),
    };
    Ok(Cookie {
        name: part("name", ";=")?,
        value: part("value", ";")?,
        domain: domain.ok_or("needs a \"domain\" or a \"url\"")?,
        path: filled("path").unwrap_or_else(|| "/".into()),
        // As seconds, a time this large would be past the year 9999.
        expires: if expires > 253_402_300_799.0 { expires / 1000.0 } else { expires },
        http_only: on("httpOnly"),
        secure: on("secure") || url.is_some_and(|url| url.scheme() == "https"),
        same_site: same_site.into(),
        partition_key: filled("partitionKey").or_else(|| text(&cookie["partitionKey"], "topLevelSite").ok()),
        has_cross_site_ancestor: cookie["_crHasCrossSiteAncestor"]
            .as_bool()
            .or(cookie["partitionKey"]["hasCrossSiteAncestor"].as_bool()),
    })
}

fn origin(state: &Value) -> Result<OriginState, String> {
    let url = url::Url::parse(&text(state, "origin")?).ok().filter(|url| url.origin().is_tuple());
    let origin = url.ok_or("\"origin\" must be like https://example.com")?.origin().ascii_serialization();
    if state["indexedDB"].as_array().is_some_and(|databases| !databases.is_empty()) {
        crate::log::line(&format!("The IndexedDB data of {origin} is not restored; --user-data-dir keeps it"));
    }
    let entry = |entry: &Value| Ok(StorageEntry { name: text(entry, "name")?, value: text(entry, "value")? });
    Ok(OriginState { origin, local_storage: each(&state["localStorage"], "localStorage", entry)? })
}
