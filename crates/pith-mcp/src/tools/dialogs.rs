//! Answering what holds a page up: a dialog, or a file chooser.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_browser::tab::{Click, Kind};
use pith_view::named::Want;
use pith_view::text::counted;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HandleDialog {
    accept: bool,
    prompt_text: Option<String>,
}

impl Tool for HandleDialog {
    const ABOUT: About =
        about("browser_handle_dialog", Group::Default, Effect::Acts, "Answer an alert, confirm or prompt.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let tab = call.tab().await?;
        if tab.state().read(|state| state.dialog.is_none()) {
            return Err("no alert, confirm or prompt is open; for a dialog in the page, click its button".into());
        }
        tab.answer_dialog(self.accept, self.prompt_text.map(|text| call.reveal(&text)).as_deref()).await?;
        call.settle(&tab).await?;
        call.reply.did(if self.accept { "accepted" } else { "dismissed" });
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FileUpload {
    #[serde(default)]
    paths: Vec<String>,
    target: Option<String>,
}

impl Tool for FileUpload {
    const ABOUT: About =
        about("browser_file_upload", Group::Default, Effect::Acts, "Upload to the open file chooser, or a target.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (files, tab) = (call.readable(&self.paths)?, call.tab().await?);
        let mut input = None;
        if let Some(target) = &self.target {
            let target = call.target(target, Want::Control).await?;
            let field = tab.field(target.key).await?;
            if field.kind == Kind::File && files.len() <= 1 && !field.disabled {
                input = Some(field.key(target.key.doc));
            } else {
                call.act_on(&target, async |tab| tab.click(target.key, &Click::default()).await).await?;
                tab.state().holds_within(std::time::Duration::from_secs(1), |state| state.chooser.is_some()).await;
            }
        }
        match tab.state().read(|state| state.chooser) {
            None if input.is_none() => return Err("no file chooser is open; give the upload button as `target`".into()),
            Some(false) if files.len() > 1 => return Err("this chooser takes one file; give one path".into()),
            _ if files.is_empty() && input.is_none() => tab.state().update(|state| state.chooser = None),
            _ => call.act(async |tab| tab.upload(input, &files).await).await?,
        }
        call.code(|| format!("fileChooser.setFiles({})", serde_json::Value::from(self.paths.clone())));
        call.reply.did(if files.is_empty() {
            "chose no file".into()
        } else {
            format!("gave {}", counted(files.len(), "file"))
        });
        Ok(())
    }
}
