//! Cookies, web storage and saved state.

use pith_browser::options::{Cookie, StorageEntry};
use pith_browser::tab::StorageArea;
use pith_browser::{Error, storage};
use serde_json::json;

use crate::action::{CookieFilter, NewCookie, Storage};
use crate::files::{Destination, Readers};
use crate::{ActionError, Data, Outcome, Performed, Recipient, Session};

/// The expiry of a cookie that ends with the browser.
const NO_EXPIRY: f64 = -1.0;

impl CookieFilter {
    fn passes(&self, cookie: &Cookie) -> bool {
        let dotted = |domain: &str| format!(".{}", domain.trim_start_matches('.'));
        self.name.as_ref().is_none_or(|name| cookie.name == *name)
            && self.domain.as_ref().is_none_or(|domain| dotted(&cookie.domain).ends_with(&dotted(domain)))
            && self.path.as_ref().is_none_or(|path| cookie.path == *path)
            && self.below_path.as_ref().is_none_or(|path| cookie.path.starts_with(path))
    }
}

impl Session {
    pub(crate) async fn use_storage(&mut self, action: &Storage) -> Outcome<Option<Data>> {
        let performed = match action {
            Storage::ListCookies(filter) => {
                let mut cookies = self.context().await?.cookies().await?;
                cookies.retain(|cookie| filter.passes(cookie));
                return Ok(Some(Data::Cookies(cookies)));
            }
            Storage::List { area, key } => {
                let mut entries = self.web_storage(*area, false, &[]).await?;
                entries.retain(|entry| key.as_ref().is_none_or(|key| entry.name == *key));
                return Ok(Some(Data::StorageEntries(entries)));
            }
            Storage::SetCookie(cookie) => self.set_cookie(cookie.clone()).await?,
            Storage::RemoveCookies(filter) => {
                let context = self.context().await?;
                Performed::RemovedCookies(storage::remove_cookies(&*context, |cookie| filter.passes(cookie)).await?)
            }
            Storage::Set { area, key, value } => {
                self.admit(value, Recipient::Tab).await?;
                let value = self.reveal(value);
                self.web_storage(*area, false, &[(key, Some(&value))]).await?;
                Performed::SetKey
            }
            Storage::Remove { area, key } => {
                let was_there = self.web_storage(*area, false, &[]).await?.iter().any(|entry| entry.name == *key);
                self.web_storage(*area, false, &[(key, None)]).await?;
                Performed::RemovedKey { was_there }
            }
            Storage::Clear(area) => {
                self.web_storage(*area, true, &[]).await?;
                Performed::ClearedStorage
            }
            Storage::SaveState { filename } => self.save_state(filename.as_deref()).await?,
            Storage::RestoreState { filename } => self.restore_state(filename).await?,
        };
        self.call.performed.push(performed);
        Ok(None)
    }

    async fn set_cookie(&mut self, new: NewCookie) -> Outcome<Performed> {
        let page = self.tab().await?.state().read(|state| url::Url::parse(&state.url).ok());
        let domain = new.domain.or_else(|| Some(page?.host_str()?.into())).ok_or(ActionError::NoSite)?;
        self.admit(&new.value, Recipient::Cookie { domain: &domain, secure: new.secure }).await?;
        let cookie = Cookie {
            value: self.reveal(&new.value),
            name: new.name,
            domain,
            path: new.path.unwrap_or("/".into()),
            expires: new.expires.unwrap_or(NO_EXPIRY),
            http_only: new.http_only,
            secure: new.secure,
            same_site: new.same_site.unwrap_or("Lax".into()),
            partition_key: None,
            has_cross_site_ancestor: None,
        };
        let context = self.context().await?;
        context.set_cookies(std::slice::from_ref(&cookie)).await?;
        if !context.cookies().await?.iter().any(|kept| kept.name == cookie.name && kept.value == cookie.value) {
            return Err(ActionError::CookieRefused);
        }
        Ok(Performed::SetCookie(cookie.name))
    }

    async fn web_storage(
        &mut self,
        area: StorageArea,
        clear: bool,
        changes: &[(&str, Option<&str>)],
    ) -> Outcome<Vec<StorageEntry>> {
        match self.tab().await?.web_storage(area, clear, changes).await {
            Err(Error::Script(thrown)) => Err(ActionError::NoWebStorage(thrown)),
            other => Ok(other?),
        }
    }

    /// The file must sign its user in again, so it keeps every value, and only its owner may read it.
    async fn save_state(&mut self, filename: Option<&str>) -> Outcome<Performed> {
        let (context, options) = (self.context().await?, self.config().browser.clone());
        let state = self.unbroken(|stop| async move { storage::save(&*context, &options, stop).await }).await?;
        let destination = Destination::named_or(filename, "storage-state.json");
        let file = self.save_bytes(destination, Readers::Owner, format!("{:#}\n", json!(state)).as_bytes())?;
        Ok(Performed::SavedState { file, cookies: state.cookies.len(), origins: state.origins.len() })
    }

    async fn restore_state(&mut self, filename: &str) -> Outcome<Performed> {
        let path = self.allowed_path(filename)?;
        let state = (self.config().read_storage_state)(&path).map_err(ActionError::BadStorageState)?;
        let restored = Performed::RestoredState { cookies: state.cookies.len(), origins: state.origins.len() };
        let (context, options) = (self.context().await?, self.config().browser.clone());
        self.unbroken(|stop| async move { storage::restore(&*context, &options, &state, true, stop).await }).await?;
        Ok(restored)
    }
}
