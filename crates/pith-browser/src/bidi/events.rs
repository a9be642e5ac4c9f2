//! A tab's events, turned into its state.

use serde_json::Value;
use url::Url;

use super::console;
use super::page::BidiPage;
use crate::connection::text;
use crate::driver::{Context, Page};
use crate::state::{ContextState, Dialog, Download, End, Stage};

pub fn hear(page: &BidiPage, method: &str, params: &Value) {
    let (state, url) = (page.state(), text(&params["url"]));
    let main = params["context"] == page.main_frame();
    match method.trim_start_matches("browsingContext.") {
        "navigationStarted" if main => {
            *page.navigation.lock() = params["navigation"].clone();
            state.update(|state| state.navigating = true);
        }
        "navigationFailed" | "navigationAborted" => page.came_to_nothing(&params["navigation"]),
        "navigationCommitted" if main && url.starts_with("about:tabcrashed") => {
            state.update(|state| state.end = Some(End::Crashed));
        }
        "navigationCommitted" => {
            page.context.upgrade().inspect(|context| context.state().update(|context| context.visited(url)));
            if main {
                state.update(|state| state.committed(failed_address(url).as_deref().unwrap_or(url)));
            }
        }
        "fragmentNavigated" if main => state.update(|state| state.moved(url)),
        // A page may change its address while it waits for its next document.
        "historyUpdated" if main => state.update(|state| {
            let navigating = state.navigating;
            state.moved(url);
            state.navigating = navigating;
        }),
        "domContentLoaded" if main => {
            let reached = if failed_address(url).is_some() { Stage::Loaded } else { Stage::Parsed };
            state.update(|state| state.stage = state.stage.max(reached));
        }
        "load" if main => state.update(|state| state.stage = Stage::Loaded),
        "userPromptOpened" => {
            *page.asking.lock() = params["context"].clone();
            let dialog = Dialog::new(text(&params["type"]), text(&params["message"]), text(&params["defaultValue"]));
            state.update(|state| state.dialog = Some(dialog));
        }
        "userPromptClosed" => state.update(|state| state.dialog_closed(params["accepted"] == true)),
        "downloadWillBegin" => {
            page.came_to_nothing(&params["navigation"]);
            let name = text(&params["suggestedFilename"]).into();
            // Where it is saved is known at its end.
            let path = page.local.then(Default::default);
            let family = Some(state.read(|state| state.family.clone()));
            let download =
                Download { id: download_id(params), family, name, path, is_out_of_reach: false, complete: None };
            if let Some(context) = page.context.upgrade() {
                context.state().update(|state| state.admits_download(download));
            }
        }
        "input.fileDialogOpened" => {
            *page.chooser.lock() = Some((text(&params["context"]).into(), params["element"]["sharedId"].clone()));
            state.update(|state| state.chooser = Some(params["multiple"] == true));
        }
        "log.entryAdded" => state.update(|state| console::logged(state, params)),
        _ => {}
    }
}

/// The address that one of Firefox's error pages stands for. Such a page has no `load` event.
fn failed_address(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| url.scheme() == "about")?;
    url.query_pairs().find(|(name, _)| name == "u").map(|(_, address)| address.into())
}

fn download_id(params: &Value) -> String {
    format!("{} {}", params["navigation"], pith_view::text::head(text(&params["url"]), 2000))
}

pub fn download_ended(state: &mut ContextState, params: &Value) {
    let id = download_id(params);
    if let Some(download) = state.downloads.iter_mut().find(|each| each.id == id && each.complete.is_none()) {
        download.complete = Some(params["status"] == "complete");
        download.path = download.path.take().and(params["filepath"].as_str().map(Into::into));
    }
}
