//! Cookies without an expiry, which a browser forgets when it ends and many sites sign their users in with. A lasting
//! profile keeps them in a file of ours.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use pith_browser::driver::Context;
use pith_browser::options::Cookie;
use tokio::sync::{Mutex, Notify};
use tokio::task::JoinHandle;

use crate::files::{Readers, write_whole};

const FILE: &str = "pith-session-cookies.json";
/// The least time between two saves, so that a run of quick calls costs little.
const PAUSE: Duration = Duration::from_millis(250);
/// How often they are saved while a person can sign in at a window, with no call to say so.
const WHILE_SHOWN: Duration = Duration::from_secs(2);
/// How long the last save may hold up the browser's end.
const LAST_SAVE: Duration = Duration::from_secs(2);

/// Saves a context's session cookies after each call, since a server may be killed at any time.
pub(crate) struct SessionCookies {
    jar: Arc<Jar>,
    saving: JoinHandle<()>,
}

struct Jar {
    profile: PathBuf,
    context: Arc<dyn Context>,
    is_due: Notify,
    /// What the file holds.
    saved: Mutex<Vec<Cookie>>,
}

impl SessionCookies {
    /// Gives the context the cookies that the profile has kept, and keeps its own from now on.
    pub async fn restore(profile: PathBuf, context: Arc<dyn Context>, is_shown: bool) -> Self {
        let text = std::fs::read(profile.join(FILE)).unwrap_or_default();
        let saved: Vec<Cookie> = serde_json::from_slice(&text).unwrap_or_default();
        if !saved.is_empty() {
            // The profile may have been used without us since. Each goes alone, as one that is refused fails its list.
            let newer = context.cookies().await.unwrap_or_default();
            let missing = saved.iter().filter(|cookie| !newer.iter().any(|other| other.is_same_as(cookie)));
            join_all(missing.map(|cookie| context.set_cookies(std::slice::from_ref(cookie))).collect::<Vec<_>>()).await;
        }
        let jar = Arc::new(Jar { profile, context, is_due: Notify::new(), saved: Mutex::new(saved) });
        Self { saving: tokio::spawn(jar.clone().keep(is_shown)), jar }
    }

    /// They may have changed.
    pub fn save_soon(&self) {
        self.jar.is_due.notify_one();
    }

    /// For when the browser is about to end.
    pub async fn save(&self) {
        let _ = tokio::time::timeout(LAST_SAVE, self.jar.save()).await;
    }
}

impl Drop for SessionCookies {
    fn drop(&mut self) {
        self.saving.abort();
    }
}

impl Jar {
    async fn keep(self: Arc<Self>, is_shown: bool) {
        loop {
            tokio::select! {
                () = self.is_due.notified() => {}
                () = tokio::time::sleep(WHILE_SHOWN), if is_shown => {}
            }
            self.save().await;
            tokio::time::sleep(PAUSE).await;
        }
    }

    async fn save(&self) {
        let mut saved = self.saved.lock().await;
        let Ok(mut cookies) = self.context.cookies().await else { return };
        cookies.retain(|cookie| cookie.expires < 0.0);
        // Chromium drops them all when a person closes the last window, which is no wish to be signed out.
        let is_window_closed = self.context.state().read(|state| state.pages.is_empty() && !state.origins.is_empty());
        if cookies != *saved && !is_window_closed && write(&self.profile, &cookies).is_ok() {
            *saved = cookies;
        }
    }
}

fn write(profile: &Path, cookies: &[Cookie]) -> std::io::Result<()> {
    write_whole(&profile.join(FILE), Readers::Owner, |file| file.write_all(&serde_json::to_vec(cookies)?))
}
