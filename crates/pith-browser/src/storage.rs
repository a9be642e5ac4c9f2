//! Saving and restoring cookies and local storage. Both work in a tab of their own, which they close early at `stop`.

use std::sync::Arc;

use pith_view::text::inline;

use crate::driver::Context;
use crate::error::{Error, Result};
use crate::options::{Cookie, Options, OriginState, StorageEntry, StorageState};
use crate::tab::{StorageArea, Tab};

/// In characters: as much of a cookie's name or domain as an error quotes.
const LONGEST_NAME: usize = 80;

/// Every cookie, and the local storage of every origin that was visited.
pub async fn save(context: &dyn Context, options: &Arc<Options>, stop: impl Future) -> Result<StorageState> {
    let visits = context.state().read(|state| state.origins.iter().map(|origin| (origin.clone(), None)).collect());
    let mut origins = visit(context, options, visits, stop).await?;
    origins.retain(|origin| !origin.local_storage.is_empty());
    Ok(StorageState { cookies: context.cookies().await?, origins })
}

/// Adds the state's cookies and local storage. With `replace`, all else is removed first.
pub async fn restore(
    context: &dyn Context,
    options: &Arc<Options>,
    state: &StorageState,
    replace: bool,
    stop: impl Future,
) -> Result<()> {
    let mut visits: Vec<(String, Option<&[StorageEntry]>)> = Vec::new();
    if replace {
        remove_cookies(context, |_| true).await?;
        visits =
            context.state().read(|known| known.origins.iter().map(|origin| (origin.clone(), Some(&[][..]))).collect());
    }
    add_cookies(context, &state.cookies).await?;
    visits.extend(state.origins.iter().map(|origin| (origin.origin.clone(), Some(&origin.local_storage[..]))));
    visit(context, options, visits, stop).await.map(drop)
}

/// A browser refuses a whole list for one cookie, without saying which.
async fn add_cookies(context: &dyn Context, cookies: &[Cookie]) -> Result<()> {
    let outcome = context.set_cookies(cookies).await;
    for cookie in cookies.iter().filter(|_| matches!(outcome, Err(Error::Protocol(_)))) {
        if let Err(Error::Protocol(_)) = context.set_cookies(std::slice::from_ref(cookie)).await {
            let [name, domain] = [&cookie.name, &cookie.domain].map(|text| inline(text, LONGEST_NAME));
            return Err(Error::Invalid(format!(
                "the browser refuses the cookie \"{name}\" of {domain}; correct it in the storage state, or remove it"
            )));
        }
    }
    outcome
}

/// Removes the cookies that pass the test, and says how many.
pub async fn remove_cookies(context: &dyn Context, test: impl Fn(&Cookie) -> bool) -> Result<usize> {
    let expired: Vec<Cookie> =
        context.cookies().await?.into_iter().filter(test).map(|cookie| Cookie { expires: 1.0, ..cookie }).collect();
    context.set_cookies(&expired).await.map(|()| expired.len())
}

/// Reads each origin's storage, after replacing it if entries are given, in a tab whose requests reach no server.
async fn visit(
    context: &dyn Context,
    options: &Arc<Options>,
    visits: Vec<(String, Option<&[StorageEntry]>)>,
    stop: impl Future,
) -> Result<Vec<OriginState>> {
    if visits.is_empty() {
        return Ok(Vec::new());
    }
    let tab = Tab::new(context.open().await?, options.clone(), Arc::default());
    tab.state().update(|state| state.stubbed = true);
    let all = async {
        tab.page().apply_network().await?;
        let mut origins = Vec::new();
        for (origin, entries) in visits {
            tab.navigate(&origin).await?;
            tab.arrive().await?;
            let changes: Vec<_> =
                entries.unwrap_or_default().iter().map(|entry| (&*entry.name, Some(&*entry.value))).collect();
            let local_storage = tab.web_storage(StorageArea::Local, entries.is_some(), &changes).await?;
            origins.push(OriginState { origin, local_storage });
        }
        Ok(origins)
    };
    let origins = tokio::select! {
        biased;
        _ = stop => Err(Error::Closed),
        origins = all => origins,
    };
    // Chromium drops session cookies when a profile's last tab closes.
    let alone = context.state().read(|state| state.pages.len() <= 1);
    let kept = if alone { context.open().await.map(drop) } else { Ok(()) };
    tab.page().close().await;
    kept.and(origins)
}
