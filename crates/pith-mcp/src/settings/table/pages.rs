//! What pages are given, and what they may reach.

use pith_browser::options::Proxy;

use super::set;
use crate::settings::draft::Draft;
use crate::settings::given::{Given, Read};
use crate::settings::setting::{Setting, flag, flagless};
use crate::settings::{devices, read_storage_state, read_text, storage};

pub fn pages() -> Vec<Setting> {
    vec![
        flag("device NAME", "Emulate a device, such as \"iPhone 15\" or \"Pixel 7 landscape\"", |d, v| {
            d.device_named = true;
            device(d, &v.text()?)
        }),
        flag("mobile", "Emulate a phone, whose pages are often smaller", |d, v| match v.on()? {
            true if d.device_named => Err("cannot be combined with --device".into()),
            true => device(d, "Pixel 10"),
            false => Ok(()),
        }),
        flag("viewport-size SIZE", "The page's size (1280x720; 1440x1000 with only the locator tools)", |d, v| {
            v.size().map(|(width, height)| (d.width, d.height) = (Some(width), Some(height)))
        })
        .keys(&["browser.contextOptions.viewport"]),
        flagless("The page's width", |d, v| set(&mut d.width, v.side())).variable("VIEWPORT_WIDTH"),
        flagless("The page's height", |d, v| set(&mut d.height, v.side())).variable("VIEWPORT_HEIGHT"),
        flagless("Device pixels to a CSS pixel", |d, v| set(&mut d.viewport().scale, v.real(0.1, 10.0)))
            .keys(&["browser.contextOptions.deviceScaleFactor"]),
        flagless("Lay pages out as a phone does", |d, v| set(&mut d.viewport().mobile, v.on()))
            .keys(&["browser.contextOptions.isMobile"]),
        flagless("Report a touch screen", |d, v| set(&mut d.viewport().touch, v.on()))
            .keys(&["browser.contextOptions.hasTouch"]),
        flag("user-agent TEXT", "The User-Agent", |d, v| set(&mut d.pages().user_agent, v.text()))
            .keys(&["browser.contextOptions.userAgent"]),
        flag(
            "storage-state PATH",
            "Start with the cookies and local storage in this JSON file or cookies.txt",
            |d, v| {
                let state = match v.value.is_object() {
                    true => storage::from_json(&v.value),
                    false => read_storage_state(&v.path()?).map_err(|error| error.to_string()),
                };
                set(&mut d.pages().storage_state, state)
            },
        )
        .keys(&["browser.contextOptions.storageState"]),
        flag("init-script PATH...", "JavaScript to run in every page before its own", |d, v| {
            let source = |file: &Given| read_text(&file.path()?).map_err(|error| error.to_string());
            set(&mut d.pages().init_scripts, v.items().iter().map(source).collect::<Read<Vec<_>>>())
        })
        .keys(&["browser.initScript"]),
        flag(
            "grant-permissions NAME...",
            "Permissions for every site, such as geolocation or clipboard-read",
            |d, v| set(&mut d.pages().permissions, v.list()),
        )
        .keys(&["browser.contextOptions.permissions"]),
        flag("reject-cookies", "Decline consent banners that offer it", |d, v| {
            set(&mut d.settings.reject_cookies, v.on())
        })
        .keys(&["rejectCookies"]),
        flag("test-id-attribute NAME", "The attribute that test ids are read from (data-testid)", |d, v| {
            set(&mut d.pages().test_id_attribute, v.text())
        })
        .keys(&["testIdAttribute"]),
        flag("no-webmcp", "Do not list the tools that pages register; pith never does", |_, v| v.on().map(drop)),
        flagless("A language tag, such as de-DE", |d, v| set(&mut d.pages().locale, v.text()))
            .keys(&["browser.contextOptions.locale"]),
        flagless("A time zone, such as Europe/Berlin", |d, v| set(&mut d.pages().timezone, v.text()))
            .keys(&["browser.contextOptions.timezoneId"]),
        flagless("latitude, longitude and accuracy", |d, v| {
            let accuracy = if v.value["accuracy"].is_null() { 0.0 } else { v.field("accuracy").real(0.0, 1e7)? };
            let (latitude, longitude) =
                (v.field("latitude").real(-90.0, 90.0)?, v.field("longitude").real(-180.0, 180.0)?);
            set(&mut d.pages().geolocation, Ok((latitude, longitude, accuracy)))
        })
        .keys(&["browser.contextOptions.geolocation"]),
        flagless("light or dark", |d, v| {
            set(&mut d.pages().media.color_scheme, v.word(&["light", "dark", "no-preference"]))
        })
        .keys(&["browser.contextOptions.colorScheme"]),
        flagless("reduce or no-preference", |d, v| {
            set(&mut d.pages().media.reduced_motion, v.word(&["reduce", "no-preference"]))
        })
        .keys(&["browser.contextOptions.reducedMotion"]),
        flagless("active or none", |d, v| set(&mut d.pages().media.forced_colors, v.word(&["active", "none"])))
            .keys(&["browser.contextOptions.forcedColors"]),
        flagless("more or no-preference", |d, v| {
            set(&mut d.pages().media.contrast, v.word(&["more", "no-preference"]))
        })
        .keys(&["browser.contextOptions.contrast"]),
        flagless("Only true: downloads are always saved", |_, v| {
            v.on()?.then_some(()).ok_or("downloads are always saved; bound them with --output-max-size".into())
        })
        .keys(&["browser.contextOptions.acceptDownloads"]),
    ]
}

fn device(draft: &mut Draft, name: &str) -> Read<()> {
    let (viewport, agent) = devices::find(name)?;
    (draft.width, draft.height) = (None, None);
    draft.pages().viewport = Some(viewport);
    draft.pages().user_agent = Some(agent.into());
    Ok(())
}

pub fn network() -> Vec<Setting> {
    vec![
        flag("allowed-origins LIST", "Let pages reach only these origins, as in 'a.com;*.b.com'", |d, v| {
            set(&mut d.settings.browser.blocking.allowed, v.origins())
        })
        .keys(&["network.allowedOrigins"]),
        flag("blocked-origins LIST", "Never let pages reach these origins", |d, v| {
            set(&mut d.settings.browser.blocking.blocked, v.origins())
        })
        .keys(&["network.blockedOrigins"]),
        flag("additional-blocked-origins LIST", "More origins to block, beside those and the trackers", |d, v| {
            set(&mut d.more_blocked, v.origins())
        })
        .keys(&["network.additionalBlockedOrigins"])
        .also_in_proxy(),
        flagless("Block the built-in list of trackers (true)", |d, v| {
            set(&mut d.settings.browser.blocking.trackers, v.on())
        })
        .keys(&["network.blockTrackers"]),
        flag("no-block-trackers", "Let trackers and advertising load", |d, v| {
            set(&mut d.settings.browser.blocking.trackers, v.on().map(|on| !on))
        })
        .also_in_proxy(),
        flag("block-service-workers", "Keep pages from registering service workers", |d, v| {
            set(&mut d.pages().block_service_workers, v.on())
        }),
        flagless("allow or block", |d, v| {
            set(&mut d.pages().block_service_workers, v.choice(&[("allow", false), ("block", true)]))
        })
        .keys(&["browser.contextOptions.serviceWorkers"]),
        flag("ignore-https-errors", "Accept bad certificates", |d, v| set(&mut d.pages().ignore_https_errors, v.on()))
            .keys(&["browser.contextOptions.ignoreHTTPSErrors"]),
        flag(
            "proxy-server URL",
            "The browser's proxy, as in http://user:password@host:3128 or socks5://host:1080",
            |d, v| set(&mut d.launch().proxy, proxy(v)),
        )
        .keys(&["browser.launchOptions.proxy", "browser.contextOptions.proxy"]),
        flag("proxy-bypass LIST", "Hosts that skip the proxy", |d, v| {
            set(&mut d.proxy_bypass, v.list().map(|hosts| hosts.join(",")))
        }),
        flagless("Headers added to every request", |d, v| set(&mut d.pages().headers, v.pairs()))
            .keys(&["browser.contextOptions.extraHTTPHeaders"]),
        flagless("username and password for HTTP authentication", |d, v| {
            if !v.value["origin"].is_null() {
                return Err("origin is not supported; remove it, and limit the sites with --allowed-origins".into());
            }
            set(&mut d.pages().credentials, credentials(v).ok_or("expected a username and a password".into()))
        })
        .keys(&["browser.contextOptions.httpCredentials"]),
    ]
}

fn credentials(given: &Given) -> Option<(String, String)> {
    Some((given.field("username").text().ok()?, given.field("password").text().unwrap_or_default()))
}

/// An address, or Playwright's object with `server`, `bypass`, `username` and `password`.
fn proxy(given: &Given) -> Read<Proxy> {
    let schemes = ["http", "https", "socks4", "socks5"];
    let url = if given.value.is_object() { given.field("server").url(&schemes) } else { given.url(&schemes) }?;
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let inline = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
    let credentials = credentials(given).or(Some(inline)).filter(|(user, _)| !user.is_empty());
    if credentials.is_some() && url.scheme().starts_with("socks") {
        return Err("browsers cannot sign in to a SOCKS proxy; use an HTTP proxy".into());
    }
    let port = url.port_or_known_default().unwrap_or(1080);
    let server = format!("{}://{}:{port}", url.scheme(), url.host_str().unwrap_or_default());
    Ok(Proxy { server, bypass: given.field("bypass").text().ok(), credentials })
}
