//! Screenshots and PDFs.

use pith_session::action::{EarlierPicture, ImageFormat, PictureDestination, Screenshot};
use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, Style};
use crate::settings::Group;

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
    /// Draw refs
    #[serde(default)]
    refs: bool,
    /// "last" or a file: name what changed
    compare: Option<String>,
}

impl Tool for TakeScreenshot {
    const ABOUT: About = about("browser_take_screenshot", Group::Default, Effect::Reads, "Screenshot.");

    fn plan(self) -> Planned {
        let style = Style::new(Form::Plain, self.filename.clone());
        let format = match (self.format, style.file_ending().as_deref()) {
            (Some(Format::Jpeg), _) | (None, Some("jpg" | "jpeg")) => ImageFormat::Jpeg,
            (Some(Format::Webp), _) | (None, Some("webp")) => ImageFormat::Webp,
            _ => ImageFormat::Png,
        };
        let screenshot = Screenshot {
            target: self.target.map(Target::Text),
            full_page: self.full_page,
            format,
            device_pixels: self.scale == Some(Scale::Device),
            destination: self.filename.map_or(PictureDestination::Model, PictureDestination::File),
            draws_refs: self.refs,
            compared_with: self.compare.and_then(|earlier| match earlier.as_str() {
                "" | "false" => None,
                "last" | "true" => Some(EarlierPicture::Last),
                _ => Some(EarlierPicture::File(earlier)),
            }),
        };
        Plan::styled(Action::Screenshot(screenshot), style)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SavePdf {
    filename: Option<String>,
}

impl Tool for SavePdf {
    const ABOUT: About = about("browser_pdf_save", Group::Pdf, Effect::Reads, "Save the page as a PDF.");

    fn plan(self) -> Planned {
        Plan::act(Action::SavePdf { filename: self.filename })
    }
}
