//! Capturing the page for a view of it, of one element or of a fold.

use std::sync::Arc;

use pith_view::named::Want;
use pith_view::tree::{Key, Tree};

use crate::{Data, Outcome, Session, Target};

impl Session {
    pub(crate) async fn look_at(&mut self, target: Option<&Target>, boxes: bool) -> Outcome<Data> {
        self.call.boxes |= boxes;
        if let Some(fold) = self.open_fold(target).await? {
            return Ok(fold);
        }
        let (tree, target) = self.subject(target).await?;
        Ok(Data::Page { tree, target })
    }

    /// The fold that a target names, if it names one.
    pub(super) async fn open_fold(&mut self, target: Option<&Target>) -> Outcome<Option<Data>> {
        let Some(Target::Text(handle)) = target else { return Ok(None) };
        if !self.viewer.is_fold(handle) {
            return Ok(None);
        }
        let tree = if self.viewer.is_text_fold(handle) { None } else { Some(self.look().await?) };
        self.viewer.check_fold(tree.as_deref(), handle)?;
        Ok(Some(Data::Fold { handle: handle.clone(), tree }))
    }

    /// A fresh capture, and the target's node in it.
    pub(super) async fn subject(&mut self, target: Option<&Target>) -> Outcome<(Arc<Tree>, Option<Key>)> {
        let Some(target) = target else { return Ok((self.look().await?, None)) };
        let element = self.resolve(target, Want::Any).await?;
        Ok((self.look_once().await?, Some(element.node)))
    }
}
