//! Cookies, web storage and saved state.

use pith_browser::tab::StorageArea;
use pith_session::Action;
use pith_session::action::{CookieFilter, NewCookie, Storage};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct CookieList {
    domain: Option<String>,
    path: Option<String>,
}

impl Tool for CookieList {
    const ABOUT: About = about("browser_cookie_list", Group::Storage, Effect::Reads, "List cookies.");

    fn plan(self) -> Planned {
        storage(Storage::ListCookies(CookieFilter {
            domain: self.domain,
            below_path: self.path,
            ..CookieFilter::default()
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieGet {
    name: String,
}

impl Tool for CookieGet {
    const ABOUT: About = about("browser_cookie_get", Group::Storage, Effect::Reads, "Get a cookie.");

    fn plan(self) -> Planned {
        storage(Storage::ListCookies(CookieFilter { name: Some(self.name), ..CookieFilter::default() }))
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

    fn plan(self) -> Planned {
        let Self { name, value, domain, path, expires, http_only, secure, same_site } = self;
        storage(Storage::SetCookie(NewCookie { name, value, domain, path, expires, http_only, secure, same_site }))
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

    fn plan(self) -> Planned {
        let filter = CookieFilter { name: Some(self.name), domain: self.domain, path: self.path, below_path: None };
        storage(Storage::RemoveCookies(filter))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct CookieClear {}

impl Tool for CookieClear {
    const ABOUT: About = about("browser_cookie_clear", Group::Storage, Effect::Changes, "Delete all cookies.");

    fn plan(self) -> Planned {
        storage(Storage::RemoveCookies(CookieFilter::default()))
    }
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

    fn plan(self) -> Planned {
        storage(Storage::List { area: area(LOCAL), key: None })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Get<const LOCAL: bool> {
    key: String,
}

impl<const LOCAL: bool> Tool for Get<LOCAL> {
    const ABOUT: About = either!(LOCAL, "get", Reads, "Get a key of");

    fn plan(self) -> Planned {
        storage(Storage::List { area: area(LOCAL), key: Some(self.key) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Set<const LOCAL: bool> {
    key: String,
    value: String,
}

impl<const LOCAL: bool> Tool for Set<LOCAL> {
    const ABOUT: About = either!(LOCAL, "set", Changes, "Set a key of");

    fn plan(self) -> Planned {
        storage(Storage::Set { area: area(LOCAL), key: self.key, value: self.value })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Delete<const LOCAL: bool> {
    key: String,
}

impl<const LOCAL: bool> Tool for Delete<LOCAL> {
    const ABOUT: About = either!(LOCAL, "delete", Changes, "Delete a key of");

    fn plan(self) -> Planned {
        storage(Storage::Remove { area: area(LOCAL), key: self.key })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Clear<const LOCAL: bool> {}

impl<const LOCAL: bool> Tool for Clear<LOCAL> {
    const ABOUT: About = either!(LOCAL, "clear", Changes, "Empty");

    fn plan(self) -> Planned {
        storage(Storage::Clear(area(LOCAL)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveState {
    filename: Option<String>,
}

impl Tool for SaveState {
    const ABOUT: About =
        about("browser_storage_state", Group::Storage, Effect::Reads, "Save cookies and local storage to a file.");

    fn plan(self) -> Planned {
        storage(Storage::SaveState { filename: self.filename })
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

    fn plan(self) -> Planned {
        storage(Storage::RestoreState { filename: self.filename })
    }
}

fn storage(action: Storage) -> Planned {
    Plan::act(Action::Storage(action))
}

fn area(is_local: bool) -> StorageArea {
    if is_local { StorageArea::Local } else { StorageArea::Session }
}
