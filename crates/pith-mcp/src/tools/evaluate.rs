//! Running a script in the page.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Failure, Outcome};
use crate::settings::Group;
use pith_browser::Error;
use pith_view::named::Want;

#[derive(Deserialize, JsonSchema)]
pub struct Evaluate {
    /// () => … or (element) => …
    function: String,
    target: Option<String>,
    filename: Option<String>,
}

impl Tool for Evaluate {
    const ABOUT: About = about("browser_evaluate", Group::Default, Effect::Acts, "Run JavaScript in the page.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        self.filename.as_deref().map(|name| call.allowed(name)).transpose()?;
        let target = match &self.target {
            Some(target) => Some(call.target(target, Want::Any).await?),
            None => None,
        };
        call.hide_passwords().await?;
        let evaluate = async |tab: &pith_browser::tab::Tab| match tab
            .evaluate(&self.function, target.as_ref().map(|target| target.key))
            .await
        {
            Err(Error::Navigated) => Ok("no result: the page was left".into()),
            Err(Error::Dialog) => Ok("no result yet: it opened a dialog".into()),
            other => other,
        };
        let result = match call.act(evaluate).await {
            Err(Failure::Browser(Error::Script(said))) => return Err(format!("the script threw {said}").into()),
            other => other?,
        };
        let source = call.literal(&self.function);
        call.code(|| format!("page.{}evaluate({source})", target.map(|target| target.code + ".").unwrap_or_default()));

        call.give(self.filename.as_deref(), &result)
    }
}
