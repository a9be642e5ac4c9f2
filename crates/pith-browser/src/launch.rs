//! Getting a browser: choosing the protocol that the options ask for.

use std::sync::Arc;

pub use crate::cdp::{Approval, is_browser_name};
use crate::driver::Browser;
use crate::error::Result;
use crate::options::{Engine, Options, Remote};

/// Starts or connects to the browser that the options name.
pub async fn start(options: Arc<Options>) -> Result<Arc<dyn Browser>> {
    start_with(options, &Approval::default()).await
}

/// The same, for a caller who may try again: a request that the browser's user has yet to allow stays in `approval`.
pub async fn start_with(options: Arc<Options>, approval: &Approval) -> Result<Arc<dyn Browser>> {
    match (&options.launch.remote, options.launch.engine) {
        (Some(Remote::Cdp(endpoint, headers)), _) => {
            crate::cdp::connect(options.clone(), endpoint, headers, approval).await
        }
        (Some(Remote::WebDriver(endpoint)), _) => crate::webdriver::start(&options, endpoint).await,
        (None, Engine::Chromium) => crate::cdp::launch(options).await,
        (None, Engine::Firefox) => crate::bidi::launch(options).await,
    }
}

/// Waits a little for the browsers that are still being given back to a grid. To be called before the process ends.
pub async fn finish() {
    crate::webdriver::all_released().await;
}
