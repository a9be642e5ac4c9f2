//! Screenshots and PDFs.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use pith_browser::tab::Subject;
use pith_view::named::Want;

use crate::action::{ImageFormat, PictureDestination, Screenshot};
use crate::files::{Destination, FileError, Readers, Saved, unused_in, write_whole};
use crate::{ActionError, Data, Outcome, Performed, Session};

impl Session {
    pub(crate) async fn screenshot(&mut self, screenshot: &Screenshot) -> Outcome<Data> {
        let destination = &screenshot.destination;
        if let PictureDestination::File(name) = destination {
            self.allowed_path(name)?;
        }
        let earlier = screenshot.compared_with.as_ref().map(|earlier| self.earlier_picture(earlier)).transpose()?;
        let subject = match &screenshot.target {
            Some(target) => Subject::Element(self.resolve(target, Want::Any).await?.key),
            None if screenshot.full_page => Subject::WholePage,
            None => Subject::Screen,
        };
        let format = match screenshot.format {
            ImageFormat::Png => "png",
            ImageFormat::Jpeg => "jpeg",
            ImageFormat::Webp => "webp",
        };
        let tab = self.tab().await?;
        let taking =
            tab.screenshot(subject, format, screenshot.device_pixels, *destination == PictureDestination::Model);
        let mut picture = match destination {
            PictureDestination::DataFolder { timeout_ms, .. } => {
                tab.within(self.locator_patience(*timeout_ms).limit, taking).await?
            }
            _ => taking.await?,
        };
        let annotations = self.annotate(&tab, screenshot, earlier, &mut picture).await?;
        let bytes = decoded(&picture.base64)?;
        let file = match destination {
            // The model gets the picture even if no copy can be kept.
            PictureDestination::Model => {
                self.save_bytes(Destination::Output(&format!("screenshot.{}", picture.format)), Readers::Usual, &bytes)
            }
            PictureDestination::File(name) => Ok(self.save_bytes(Destination::Named(name), Readers::Usual, &bytes)?),
            PictureDestination::DataFolder { name, .. } => Ok(self.save_in_data_folder(name, format, &bytes)?),
        };
        Ok(Data::Picture { picture, bytes: bytes.len(), file, annotations })
    }

    fn save_in_data_folder(&self, name: &str, format: &str, bytes: &[u8]) -> Result<Saved, FileError> {
        let ending = format!(".{format}");
        let name = format!("{}{ending}", name.strip_suffix(&ending).unwrap_or(name));
        let path = unused_in(&self.config().folders.data.join("screenshots"), &name);
        match write_whole(&path, Readers::Usual, |file| file.write_all(bytes)) {
            Ok(()) => Ok(Saved { shown: path, hides_secrets: false }),
            Err(error) => Err(FileError::UnwritableData { path, cause: error.to_string() }),
        }
    }

    pub(crate) async fn save_pdf(&mut self, filename: Option<&str>) -> Outcome {
        let tab = self.tab().await?;
        let pdf = tab.within(self.config().browser.timeouts.navigation, tab.page().pdf()).await?;
        let saved = self.save_bytes(Destination::named_or(filename, "page.pdf"), Readers::Usual, &decoded(&pdf)?)?;
        self.call.performed.push(Performed::SavedPdf(saved));
        Ok(())
    }
}

/// The bytes of a picture or a document from the browser.
fn decoded(base64: &str) -> Outcome<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(|_| ActionError::BrokenFile)
}
