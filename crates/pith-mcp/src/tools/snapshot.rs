//! Looking at the page, a part of it or a fold.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Output};
use crate::settings::Group;
use pith_view::named::Want;
use pith_view::{Budget, Look};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    target: Option<String>,
    depth: Option<usize>,
    /// false: whole tree, unfolded
    compact: Option<bool>,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_tokens: Option<usize>,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_chars: Option<usize>,
    #[serde(default)]
    boxes: bool,
    filename: Option<String>,
}

impl Tool for Snapshot {
    const ABOUT: About =
        about("browser_snapshot", Group::Minimal, Effect::Reads, "View the page, an element or a fold.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.reply.boxes |= self.boxes;
        let whole = self.compact == Some(false) || self.filename.is_some();
        if whole && self.filename.is_none() {
            call.reply.budget.get_or_insert(Budget::NONE);
        }
        if let Some(fold) = self.target.as_ref().filter(|target| call.session.viewer.is_fold(target)) {
            return call.open_fold(fold, self.filename.as_deref()).await;
        }
        let target = match &self.target {
            Some(target) => Some(call.target(target, Want::Any).await?.node),
            None => None,
        };
        let tree = if target.is_some() { call.last_look().await? } else { call.look().await? };
        if !whole {
            call.reply.outputs.push(Output::View(tree, Look { target, depth: self.depth, ..Look::default() }));
            return Ok(());
        }
        let text = call.session.viewer.whole(&tree, target, self.depth, true);
        match &self.filename {
            Some(name) => {
                call.allowed(name)?;
                let text = call.session.viewer.page(Some(&tree), &text, Budget::NONE);
                call.save_text(name, &(text + "\n"))?;
            }
            None => call
                .reply
                .outputs
                .push(Output::Text(format!("{}\n{text}", pith_view::page_line(&tree, Budget::NONE)), Some(tree))),
        }
        Ok(())
    }
}
