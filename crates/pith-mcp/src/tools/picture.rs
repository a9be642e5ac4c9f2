//! Screenshots and PDFs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::mcp::Image;
use crate::session::{Call, Outcome};
use crate::settings::Group;
use base64::prelude::{BASE64_STANDARD, Engine};
use pith_browser::tab::Subject;
use pith_view::named::Want;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Png,
    Jpeg,
    Webp,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Scale {
    Css,
    Device,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TakeScreenshot {
    target: Option<String>,
    #[serde(default)]
    full_page: bool,
    #[serde(rename = "type")]
    format: Option<Format>,
    scale: Option<Scale>,
    filename: Option<String>,
}

impl Tool for TakeScreenshot {
    const ABOUT: About = about("browser_take_screenshot", Group::Default, Effect::Reads, "Screenshot.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let name = self.filename.as_deref();
        name.map(|name| call.allowed(name)).transpose()?;
        let ending = name.and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending.to_lowercase());
        let format = match (self.format, ending.as_deref()) {
            (Some(Format::Jpeg), _) | (None, Some("jpg" | "jpeg")) => "jpeg",
            (Some(Format::Webp), _) | (None, Some("webp")) => "webp",
            _ => "png",
        };
        let subject = match &self.target {
            Some(target) => Subject::Element(call.target(target, Want::Any).await?.key),
            None if self.full_page => Subject::WholePage,
            None => Subject::Screen,
        };
        let picture =
            call.tab().await?.screenshot(subject, format, self.scale == Some(Scale::Device), name.is_none()).await?;
        let saved = call.save(name, &format!("screenshot.{}", picture.format), false, &decoded(&picture.base64)?);
        let mut said = match saved {
            Ok(path) => format!("saved {path}"),
            Err(failure) if name.is_none() => format!("not saved: {failure}"),
            Err(failure) => return Err(failure),
        };
        said.extend(
            (picture.scale < 0.99)
                .then(|| format!(", scaled to {:.0}%; a `filename` saves it at full size", picture.scale * 100.0)),
        );
        said.extend(
            picture.cut_at.map(|height| format!(", cut at {height} px; scroll, or give a `target`, for the rest")),
        );
        call.reply.text(said);
        let mime = ["image/png", "image/jpeg", "image/webp"].into_iter().find(|mime| mime.ends_with(picture.format));
        call.reply.image = mime.filter(|_| name.is_none()).map(|mime| Image { mime, base64: picture.base64 });
        Ok(())
    }
}

/// The bytes of a picture or document from the browser.
pub fn decoded(base64: &str) -> Outcome<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(|_| "the browser sent a broken file; try again".into())
}

#[derive(Deserialize, JsonSchema)]
pub struct SavePdf {
    filename: Option<String>,
}

impl Tool for SavePdf {
    const ABOUT: About = about("browser_pdf_save", Group::Pdf, Effect::Reads, "Save the page as a PDF.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let tab = call.tab().await?;
        let pdf = tab.within(call.session.shared.options.timeouts.navigation, tab.page().pdf()).await?;
        let saved = call.save(self.filename.as_deref(), "page.pdf", false, &decoded(&pdf)?)?;
        call.reply.text(format!("saved {saved}"));
        Ok(())
    }
}
