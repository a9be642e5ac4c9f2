//! Cookies, between Playwright's form and BiDi's.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::network::{bytes_of, string};
use crate::connection::{Session, present, text};
use crate::error::Result;
use crate::options::Cookie;

pub async fn all(root: &Session, context: &str) -> Result<Vec<Cookie>> {
    let partition = json!({"type": "storageKey", "userContext": context});
    let found = root.send("storage.getCookies", json!({"partition": partition})).await?;
    let cookie = |cookie: &Value| Cookie {
        name: text(&cookie["name"]).into(),
        value: String::from_utf8_lossy(&bytes_of(&cookie["value"])).into(),
        domain: text(&cookie["domain"]).into(),
        path: text(&cookie["path"]).into(),
        expires: cookie["expiry"].as_f64().unwrap_or(-1.0),
        http_only: cookie["httpOnly"] == true,
        secure: cookie["secure"] == true,
        same_site: match text(&cookie["sameSite"]) {
            "strict" => "Strict",
            "none" => "None",
            _ => "Lax",
        }
        .into(),
        partition_key: None,
        has_cross_site_ancestor: None,
    };
    Ok(found["cookies"].as_array().into_iter().flatten().map(cookie).collect())
}

/// Sets a cookie, or removes it if it has expired.
pub fn set(root: &Session, context: &str, cookie: &Cookie) -> impl Future<Output = Result<Value>> + use<> {
    let partition =
        present(json!({"type": "storageKey", "userContext": context, "sourceOrigin": cookie.partition_key}));
    let Cookie { name, domain, path, .. } = cookie;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    if (0.0..now).contains(&cookie.expires) {
        let filter = json!({"name": name, "domain": domain, "path": path});
        return root.send("storage.deleteCookies", json!({"filter": filter, "partition": partition}));
    }
    let cookie = json!({
        "name": name, "domain": domain, "path": path, "value": string(&cookie.value),
        "httpOnly": cookie.http_only, "secure": cookie.secure, "sameSite": cookie.same_site.to_lowercase(),
        "expiry": (cookie.expires >= 0.0).then_some(cookie.expires as u64),
    });
    root.send("storage.setCookie", json!({"cookie": present(cookie), "partition": partition}))
}
