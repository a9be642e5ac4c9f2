//! Granting permissions to every site.

use serde_json::{Value, json};

use super::context::CdpContext;
use crate::connection::Session;
use crate::error::Result;

/// The parts into which newer releases have split `local-network-access`.
const LOCAL_NETWORK_PARTS: [&str; 2] = ["local-network", "loopback-network"];

/// Grants permissions by the web's names for them. One that the web has no name for may be given by CDP's.
pub async fn grant(root: &Session, context: &CdpContext, names: &[String]) -> Result<()> {
    let set = |name: &str| {
        root.send(
            "Browser.setPermission",
            context.scoped(json!({"permission": descriptor(name), "setting": "granted"})),
        )
    };
    let mut unknown = Vec::new();
    for name in names {
        if set(name).await.is_err() {
            unknown.push(camel_case(name));
        }
    }
    if !unknown.is_empty() {
        // Only this deprecated command takes CDP's names. It withdraws all other permissions, so they are set again.
        root.send("Browser.grantPermissions", context.scoped(json!({"permissions": unknown}))).await?;
        for name in names {
            let _ = set(name).await;
        }
    }
    if names.iter().any(|name| name == "local-network-access") {
        for part in LOCAL_NETWORK_PARTS {
            let _ = set(part).await;
        }
    }
    Ok(())
}

/// Undoes [`grant`]. What the browser's user has allowed stays.
pub async fn withdraw(root: &Session, context: &CdpContext, names: &[String]) {
    if !names.is_empty() {
        let _ = root.send("Browser.resetPermissions", context.scoped(json!({}))).await;
    }
}

fn descriptor(name: &str) -> Value {
    match name {
        "midi-sysex" => json!({"name": "midi", "sysex": true}),
        "push" => json!({"name": "push", "userVisibleOnly": true}),
        _ => json!({"name": name}),
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for word in words {
        joined.extend(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    }
    joined
}
