//! Netscape's `cookies.txt`, as curl, wget, yt-dlp and browser extensions write it.

use serde_json::{Value, json};

/// curl marks a cookie that scripts cannot see with this, which older readers take for a comment.
const HTTP_ONLY: &str = "#HttpOnly_";
/// yt-dlp has written Chromium's own times, which are microseconds since 1601. No other unit reaches this number.
const LEAST_CHROMIUM_TIME: f64 = 1e16;
const SECONDS_FROM_1601_TO_1970: f64 = 11_644_473_600.0;
const EXPECTED: &str = "is not a cookie of a cookies.txt, which has seven fields with tabs between them: domain, TRUE or \
    FALSE for its subdomains, path, TRUE or FALSE for HTTPS only, expiry, name and value";

/// Whether a file's text is meant as such a file and not as JSON.
pub fn is_meant(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let has_switch = first.split_whitespace().nth(1).and_then(switch).is_some();
    first.starts_with('#') || (has_switch && !first.starts_with(['{', '[', '/']))
}

/// The lines that are neither empty nor comments, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_cookie = |line: &str| line.starts_with(HTTP_ONLY) || !(line.is_empty() || line.starts_with('#'));
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| is_cookie(line))
}

fn switch(field: &str) -> Option<bool> {
    field.to_lowercase().parse().ok()
}

/// A line as a cookie of a storage state.
pub fn fields(line: &str) -> Result<Value, String> {
    let rest = line.strip_prefix(HTTP_ONLY);
    let (is_http_only, line) = (rest.is_some(), rest.unwrap_or(line));
    let fields: Vec<&str> = if line.contains('\t') {
        line.split('\t').map(str::trim).collect()
    } else {
        // A terminal or an editor has made spaces of the tabs, so a value with spaces in it can no longer be told.
        line.split_whitespace().collect()
    };
    // An empty value is lost with the tab before it.
    let (&[domain, subdomains, path, secure, expires, name], value @ ([] | [_])) =
        fields.split_first_chunk().ok_or(EXPECTED)?
    else {
        return Err(EXPECTED.into());
    };
    let (has_subdomains, is_secure) = switch(subdomains).zip(switch(secure)).ok_or(EXPECTED)?;
    // wget adds the port, which is no part of a cookie's scope.
    let url = url::Url::parse(&format!("http://{}", domain.trim_start_matches('.'))).ok();
    let url = url.filter(|url| url.path() == "/").ok_or("its first field is not a domain")?;
    let dot = if has_subdomains && url.domain().is_some() { "." } else { "" };
    let expires = match if expires.is_empty() { Ok(0.0) } else { expires.parse::<f64>() } {
        Ok(time) if time <= 0.0 => -1.0,
        Ok(time) if time >= LEAST_CHROMIUM_TIME && time.is_finite() => time / 1e6 - SECONDS_FROM_1601_TO_1970,
        Ok(time) if time.is_finite() => time,
        _ => return Err("its fifth field must be the expiry in seconds since 1970, or 0 for none".into()),
    };
    Ok(json!({
        "name": name, "value": value.first().unwrap_or(&""), "path": path, "expires": expires,
        "domain": format!("{dot}{}", url.host_str().unwrap_or_default()), "secure": is_secure, "httpOnly": is_http_only,
    }))
}
