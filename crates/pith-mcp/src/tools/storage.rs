//! Cookies, web storage and saved state.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use crate::settings::read_storage_state;
use pith_browser::options::{Cookie, StorageEntry};
use pith_browser::{Error, storage};
use pith_view::text::{counted, inline, quote, squash};
use serde_json::json;

fn cookie_line(cookie: &Cookie) -> String {
    let marks = [(cookie.http_only, " httpOnly"), (cookie.secure, " secure")]
        .into_iter()
        .filter(|(set, _)| *set)
        .map(|(_, mark)| mark);
    let expires = if cookie.expires < 0.0 { String::new() } else { format!(" expires={:.0}", cookie.expires) };
    let Cookie { name, value, domain, path, same_site, .. } = cookie;
    format!(
        "{}={} {domain}{} {same_site}{}{expires}",
        quote(name),
        quote(value),
        squash(path),
        marks.collect::<String>()
    )
}

fn is_within(cookie: &Cookie, domain: Option<&str>, path: Option<&str>) -> bool {
    let own = format!(".{}", cookie.domain.trim_start_matches('.'));
    domain.is_none_or(|domain| own.ends_with(&format!(".{}", domain.trim_start_matches('.'))))
        && path.is_none_or(|path| cookie.path.starts_with(path))
}

async fn list_cookies(call: &mut Call<'_>, test: impl Fn(&Cookie) -> bool) -> Outcome {
    let cookies = call.session.context().await?.cookies().await?;
    let lines: Vec<String> = cookies.iter().filter(|cookie| test(cookie)).map(cookie_line).collect();
    call.give(None, &if lines.is_empty() { "no cookie".into() } else { lines.join("\n") })
}

async fn remove_cookies(call: &mut Call<'_>, test: impl Fn(&Cookie) -> bool) -> Outcome {
    let count = storage::remove_cookies(&*call.session.context().await?, test).await?;
    call.give(None, &format!("removed {}", counted(count, "cookie")))
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieList {
    domain: Option<String>,
    path: Option<String>,
}

impl Tool for CookieList {
    const ABOUT: About = about("browser_cookie_list", Group::Storage, Effect::Reads, "List cookies.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        list_cookies(call, |cookie| is_within(cookie, self.domain.as_deref(), self.path.as_deref())).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieGet {
    name: String,
}

impl Tool for CookieGet {
    const ABOUT: About = about("browser_cookie_get", Group::Storage, Effect::Reads, "Get a cookie.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        list_cookies(call, |cookie| cookie.name == self.name).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CookieSet {
    name: String,
    value: String,
    domain: Option<String>,
    path: Option<String>,
    /// Unix seconds
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[schemars(extend("enum" = ["Strict", "Lax", "None"]))]
    same_site: Option<String>,
}

impl Tool for CookieSet {
    const ABOUT: About =
        about("browser_cookie_set", Group::Storage, Effect::Changes, "Set a cookie, by default for the page's host.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let page = call.tab().await?.state().read(|state| url::Url::parse(&state.url).ok());
        let domain =
            self.domain.or_else(|| Some(page?.host_str()?.into())).ok_or("no site is open; give a `domain`")?;
        let cookie = Cookie {
            value: call.reveal(&self.value),
            name: self.name,
            domain,
            path: self.path.unwrap_or("/".into()),
            expires: self.expires.unwrap_or(-1.0),
            http_only: self.http_only,
            secure: self.secure,
            same_site: self.same_site.unwrap_or("Lax".into()),
            partition_key: None,
        };
        let context = call.session.context().await?;
        context.set_cookies(std::slice::from_ref(&cookie)).await?;
        if !context.cookies().await?.iter().any(|kept| kept.name == cookie.name && kept.value == cookie.value) {
            return Err(
                "the browser did not keep the cookie; `expires` must be ahead, and sameSite None needs `secure`".into(),
            );
        }
        call.give(None, &format!("set {}", inline(&cookie.name, 80)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieDelete {
    name: String,
    domain: Option<String>,
    path: Option<String>,
}

impl Tool for CookieDelete {
    const ABOUT: About = about("browser_cookie_delete", Group::Storage, Effect::Changes, "Delete a cookie.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let at_path = |cookie: &Cookie| self.path.as_ref().is_none_or(|path| cookie.path == *path);
        remove_cookies(call, |cookie| {
            cookie.name == self.name && is_within(cookie, self.domain.as_deref(), None) && at_path(cookie)
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieClear {}

impl Tool for CookieClear {
    const ABOUT: About = about("browser_cookie_clear", Group::Storage, Effect::Changes, "Delete all cookies.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        remove_cookies(call, |_| true).await
    }
}

/// Changes the page's local or session storage, and gives all of it.
async fn web_storage(
    call: &mut Call<'_>,
    local: bool,
    clear: bool,
    change: Option<(&str, Option<String>)>,
) -> Outcome<Vec<StorageEntry>> {
    let request =
        json!({"area": if local { "local" } else { "session" }, "clear": clear, "changes": Vec::from_iter(change)});
    call.tab().await?.ask("storage", request).await.map_err(|error| match error {
        Error::Script(said) => {
            format!("the page's storage cannot be used ({said}); open a page of the site first").into()
        }
        other => other.into(),
    })
}

fn list_entries<'a>(call: &mut Call<'_>, entries: impl Iterator<Item = &'a StorageEntry>) -> Outcome {
    let lines: Vec<String> = entries.map(|entry| format!("{}={}", quote(&entry.name), quote(&entry.value))).collect();
    call.give(None, &if lines.is_empty() { "no entry".into() } else { lines.join("\n") })
}

/// Declares the same tool for local and for session storage.
macro_rules! either {
    ($local:expr, $verb:literal, $effect:ident, $words:literal) => {
        match $local {
            true => about(
                concat!("browser_localstorage_", $verb),
                Group::Storage,
                Effect::$effect,
                concat!($words, " local storage."),
            ),
            false => about(
                concat!("browser_sessionstorage_", $verb),
                Group::Storage,
                Effect::$effect,
                concat!($words, " session storage."),
            ),
        }
    };
}

#[derive(Deserialize, JsonSchema)]
pub struct List<const LOCAL: bool> {}

impl<const LOCAL: bool> Tool for List<LOCAL> {
    const ABOUT: About = either!(LOCAL, "list", Reads, "List");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let entries = web_storage(call, LOCAL, false, None).await?;
        list_entries(call, entries.iter())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Get<const LOCAL: bool> {
    key: String,
}

impl<const LOCAL: bool> Tool for Get<LOCAL> {
    const ABOUT: About = either!(LOCAL, "get", Reads, "Get a key of");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let entries = web_storage(call, LOCAL, false, None).await?;
        list_entries(call, entries.iter().filter(|entry| entry.name == self.key))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Set<const LOCAL: bool> {
    key: String,
    value: String,
}

impl<const LOCAL: bool> Tool for Set<LOCAL> {
    const ABOUT: About = either!(LOCAL, "set", Changes, "Set a key of");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let value = call.reveal(&self.value);
        web_storage(call, LOCAL, false, Some((&self.key, Some(value)))).await?;
        call.give(None, "set")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Delete<const LOCAL: bool> {
    key: String,
}

impl<const LOCAL: bool> Tool for Delete<LOCAL> {
    const ABOUT: About = either!(LOCAL, "delete", Changes, "Delete a key of");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let was_there = web_storage(call, LOCAL, false, None).await?.iter().any(|entry| entry.name == self.key);
        web_storage(call, LOCAL, false, Some((&self.key, None))).await?;
        call.give(None, if was_there { "deleted" } else { "there was no such key" })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Clear<const LOCAL: bool> {}

impl<const LOCAL: bool> Tool for Clear<LOCAL> {
    const ABOUT: About = either!(LOCAL, "clear", Changes, "Empty");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        web_storage(call, LOCAL, true, None).await?;
        call.give(None, "emptied")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveState {
    filename: Option<String>,
}

impl Tool for SaveState {
    const ABOUT: About =
        about("browser_storage_state", Group::Storage, Effect::Reads, "Save cookies and local storage to a file.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (context, options) = (call.session.context().await?, call.session.shared.options.clone());
        let state = call.session.unbroken(|stop| async move { storage::save(&*context, &options, stop).await }).await?;
        let saved = call.save(
            self.filename.as_deref(),
            "storage-state.json",
            true,
            format!("{:#}\n", json!(state)).as_bytes(),
        )?;
        call.give(
            None,
            &format!(
                "saved {saved}: {}, {}",
                counted(state.cookies.len(), "cookie"),
                counted(state.origins.len(), "origin")
            ),
        )
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RestoreState {
    filename: String,
}

impl Tool for RestoreState {
    const ABOUT: About = about(
        "browser_set_storage_state",
        Group::Storage,
        Effect::Changes,
        "Replace cookies and local storage from a file.",
    );

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let state =
            read_storage_state(&call.allowed(&self.filename)?).map_err(|error| inline(&error.to_string(), 400))?;
        let size = format!("{}, {}", counted(state.cookies.len(), "cookie"), counted(state.origins.len(), "origin"));
        let (context, options) = (call.session.context().await?, call.session.shared.options.clone());
        call.session
            .unbroken(|stop| async move { storage::restore(&*context, &options, &state, true, stop).await })
            .await?;
        call.give(None, &format!("restored {size}; navigate for the page to see them"))
    }
}
