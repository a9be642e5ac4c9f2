//! Finding what only a person can get past.

use std::collections::BTreeMap;
use std::time::Duration;

use pith_view::tree::{Key, Tree};
use serde::Deserialize;
use serde_json::json;

use super::Tab;

/// So many documents are asked: the page, and the frames of a sign-in inside it.
const MOST_DOCUMENTS: usize = 4;
/// Of a document with more fields and frames than this, only those on the screen are examined.
const MOST_EXAMINED: usize = 60;
/// A notice is not worth holding a reply back for longer.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// Something that asks for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wall {
    /// A CAPTCHA that is not solved.
    Captcha,
    /// An empty field for a one-time code.
    Code,
}

impl Tab {
    /// The wall on the page of the last capture, whose text fields and frames are `suspects`.
    pub async fn wall(&self, tree: &Tree, suspects: &[Key]) -> Option<Wall> {
        let mut by_document = BTreeMap::from([(tree.root.key.doc, Vec::new())]);
        let is_examined = |key: &&Key| suspects.len() <= MOST_EXAMINED || tree.in_view.contains(key);
        for key in suspects.iter().filter(is_examined).take(MOST_EXAMINED) {
            by_document.entry(key.doc).or_default().push(key.id);
        }
        let search = async {
            for (doc, ids) in by_document.into_iter().take(MOST_DOCUMENTS) {
                if let Ok(Some(wall)) = self.ask_in(doc, "wallAmong", json!(ids)).await {
                    return Some(wall);
                }
            }
            None
        };
        tokio::time::timeout(TIME_LIMIT, search).await.ok().flatten()
    }
}
