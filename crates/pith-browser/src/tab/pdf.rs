//! A PDF that the browser shows in place of a page.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use crate::error::Result;

/// The file of the PDF that a tab shows.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PdfFile {
    /// Its bytes.
    Base64(String),
    /// It has more bytes than were allowed.
    TooLarge,
    /// The browser has not kept it, and its server does not send it again.
    Unavailable,
}

impl Tab {
    /// The PDF that the tab shows, if it shows one.
    pub async fn pdf_file(&self, most_bytes: u64) -> Result<Option<PdfFile>> {
        let (is_html, answers_form) = self.state().read(|state| {
            let Some(request) = state.document_request() else { return (state.url.starts_with("about:"), false) };
            let is_html =
                |(name, value): &(String, String)| name.eq_ignore_ascii_case("content-type") && value.contains("html");
            (request.response_headers.iter().any(is_html), request.method != "GET")
        });
        if is_html || !self.ask::<bool>("showsPdf", Value::Null).await? {
            return Ok(None);
        }
        // Asking again would be another request than the one that made it.
        if answers_form {
            return Ok(Some(PdfFile::Unavailable));
        }
        let limit = json!({"mostBytes": most_bytes});
        self.within(self.options.timeouts.navigation, self.call(self.page.main_frame(), 0, "pdfFile", &limit)).await
    }
}
