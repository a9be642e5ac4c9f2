//! The part of a capture that one element is, and the parts that it is seen to have.

use std::collections::HashMap;
use std::sync::Arc;

use pith_view::Role;
use pith_view::tree::{Key, Node, Tree};
use serde::Deserialize;
use serde_json::Value;

use super::Tab;
use crate::error::Result;

/// A text that a person reads apart from the others of its element.
#[derive(Clone, Debug, Deserialize)]
pub struct VisiblePart {
    /// The text.
    pub text: String,
    /// The element that holds it.
    pub id: u32,
}

impl Tab {
    /// For each of some elements of one document, the texts that a person reads apart in it: a title, a line, a cell.
    pub async fn visible_parts(&self, doc: u32, ids: &[u32]) -> Result<Vec<Vec<VisiblePart>>> {
        self.ask_in(doc, "visibleParts", ids.into()).await
    }

    /// A node that holds what an element shows and no more, though the element may have no node of its own.
    pub async fn part(&self, tree: &Tree, element: Key) -> Result<Arc<Node>> {
        let pieces: Vec<Value> = self.ask_in(element.doc, "partsOf", element.id.into()).await?;
        let key = |piece: &Value| Some(Key { doc: element.doc, id: u32::try_from(piece.as_u64()?).ok()? });
        let mut nodes: HashMap<Key, Option<&Node>> = pieces.iter().filter_map(key).map(|key| (key, None)).collect();
        tree.root.visit(&mut |path| {
            let node = path[path.len() - 1];
            nodes.entry(node.key).and_modify(|slot| *slot = Some(node));
        });
        let mut part = Node::new(Key::default(), Role::Generic, "");
        for run in pieces.chunk_by(|a, b| a.is_string() && b.is_string()) {
            let text: String = run.iter().filter_map(Value::as_str).collect();
            let text =
                (!text.trim().is_empty()).then(|| Node::text(&self.secrets().hide(&pith_view::text::squash(&text))));
            part.children.extend(text.or_else(|| Some(Arc::new(nodes[&key(&run[0])?]?.clone()))));
        }
        Ok(part.seal())
    }
}
