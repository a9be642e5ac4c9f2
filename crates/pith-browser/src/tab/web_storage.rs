//! The local and session storage of the page that is open.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tab;
use crate::error::Result;
use crate::options::StorageEntry;

/// One of a page's two stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageArea {
    /// `localStorage`.
    Local,
    /// `sessionStorage`.
    Session,
}

impl Tab {
    /// Empties a store if `clear`, then sets each key or, without a value, removes it. Gives all that it then holds.
    pub async fn web_storage(
        &self,
        area: StorageArea,
        clear: bool,
        changes: &[(&str, Option<&str>)],
    ) -> Result<Vec<StorageEntry>> {
        self.ask("storage", json!({"area": area, "clear": clear, "changes": changes})).await
    }
}
