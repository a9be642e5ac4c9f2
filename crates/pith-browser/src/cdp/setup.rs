//! What a tab, or a frame in a process of its own, is told before it runs.

use serde_json::{Map, Value, json};

use crate::connection::{Session, present};
use crate::options::{Media, Options, Viewport};
use crate::script;

/// Sends every command at once: a target that waits for us answers none of them until it is let go.
pub fn target(session: &Session, options: &Options) {
    let pages = &options.pages;
    session.tell("Page.enable", json!({}));
    session.tell("Runtime.enable", json!({}));
    session.tell("Inspector.enable", json!({}));
    session.tell("Log.enable", json!({}));
    session.tell("Network.enable", json!({"maxPostDataSize": 16384}));
    session.tell("Page.setInterceptFileChooserDialog", json!({"enabled": true}));
    // Workers wait for us whatever the filter says, so we must hear of them to let them go.
    let attach = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true});
    session.tell("Target.setAutoAttach", attach);
    session.tell("Page.addScriptToEvaluateOnNewDocument", json!({"source": script::hook()}));
    session.tell("Page.addScriptToEvaluateOnNewDocument", json!({"source": script::FILE_PICKERS}));
    if is_windowless(options) {
        // The prompts for an application and for a passkey keep all input from the page, and nobody could answer them.
        // A request for a passkey now waits as it does for a key that is not plugged in.
        session.tell("Page.addScriptToEvaluateOnNewDocument", json!({"source": script::NO_APP_LINKS}));
        session.tell("WebAuthn.enable", json!({"enableUI": false}));
    }
    let no_workers = pages.block_service_workers.then_some(script::NO_SERVICE_WORKERS);
    for source in no_workers.into_iter().chain(pages.init_scripts.iter().map(String::as_str)) {
        session.tell("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
    }
    if pages.user_agent.is_some() || pages.locale.is_some() {
        let (agent, is_phone) = (pages.user_agent.as_deref(), pages.viewport.is_some_and(|viewport| viewport.mobile));
        let hints = agent.and_then(|agent| super::client_hints::metadata(agent, is_phone));
        let agent =
            json!({"userAgent": agent.unwrap_or(""), "acceptLanguage": pages.locale, "userAgentMetadata": hints});
        session.tell("Emulation.setUserAgentOverride", present(agent));
    }
    if let Some(locale) = &pages.locale {
        session.tell("Emulation.setLocaleOverride", json!({"locale": locale}));
    }
    if let Some(zone) = &pages.timezone {
        session.tell("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
    }
    if let Some((latitude, longitude, accuracy)) = pages.geolocation {
        session.tell(
            "Emulation.setGeolocationOverride",
            json!({"latitude": latitude, "longitude": longitude, "accuracy": accuracy}),
        );
    }
    if !pages.headers.is_empty() {
        let headers: Map<String, Value> =
            pages.headers.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        session.tell("Network.setExtraHTTPHeaders", json!({"headers": headers}));
    }
    if pages.ignore_https_errors {
        session.tell("Security.setIgnoreCertificateErrors", json!({"ignore": true}));
    }
    if pages.media != Media::default() {
        session.tell("Emulation.setEmulatedMedia", media(&pages.media));
    }
}

fn is_windowless(options: &Options) -> bool {
    !options.launch.headed && options.launch.remote.is_none()
}

/// What only a tab is told.
pub fn tab(session: &Session, options: &Options) {
    // Without this a tab that is not in front gets no animation frames.
    session.tell("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
    if let Some(viewport) = options.pages.viewport.or(is_windowless(options).then(Viewport::default)) {
        session.tell("Emulation.setDeviceMetricsOverride", metrics(viewport));
        if viewport.touch {
            session.tell("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        }
    }
}

pub fn metrics(Viewport { width, height, scale, mobile, .. }: Viewport) -> Value {
    json!({"width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": scale, "mobile": mobile})
}

pub fn media(media: &Media) -> Value {
    let features = [
        ("prefers-color-scheme", &media.color_scheme),
        ("prefers-reduced-motion", &media.reduced_motion),
        ("forced-colors", &media.forced_colors),
        ("prefers-contrast", &media.contrast),
    ];
    let features = features.map(|(name, value)| json!({"name": name, "value": value.as_deref().unwrap_or("")}));
    json!({"media": media.media.as_deref().unwrap_or(""), "features": features})
}
