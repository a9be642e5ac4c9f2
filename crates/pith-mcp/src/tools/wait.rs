//! Waiting for text to come or go, or for time to pass.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Failure, Outcome, Show};
use crate::settings::Group;
use pith_browser::Error;
use pith_view::Query;
use pith_view::text::{inline, quote};
use std::time::{Duration, Instant};

const LONGEST: f64 = 30.0;
/// How long text is waited for if no time is given.
const USUAL: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitFor {
    text: Option<String>,
    text_gone: Option<String>,
    /// Seconds
    time: Option<f64>,
}

impl Tool for WaitFor {
    const ABOUT: About =
        about("browser_wait_for", Group::Default, Effect::Acts, "Wait for text or time. Rarely needed.");

    fn check(&self) -> Outcome {
        match self.time {
            None if self.text.is_none() && self.text_gone.is_none() => Err("give `text`, `textGone` or `time`".into()),
            Some(time) if time < 0.0 => Err("`time` cannot be negative".into()),
            _ => Ok(()),
        }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let time = self.time.map(|time| Duration::from_secs_f64(time.min(LONGEST)));
        if self.time.is_some_and(|time| time > LONGEST) {
            call.session.notices.push(format!("one call waits {LONGEST} s at most"));
        }
        let (tab, began) = (call.tab().await?, Instant::now());
        let conditions = [(&self.text, true), (&self.text_gone, false)]
            .into_iter()
            .filter_map(|(text, there)| Some((text.as_ref()?, there)));
        let conditions: Vec<_> = conditions.collect();
        if let (Some(time), []) = (time, &conditions[..]) {
            tab.state().holds_within(time, |state| state.dialog.is_some() || state.end.is_some()).await;
            call.code(|| format!("page.waitForTimeout({})", time.as_millis()));
        }
        let limit = USUAL.max(call.session.shared.options.timeouts.action).max(time.unwrap_or_default());
        call.reply.show = call.reply.show.max(Show::Change);
        for (text, there) in conditions {
            let query = Query::text(&call.session.shared.secrets.hide(text)).map_err(|error| error.to_string())?;
            loop {
                match call.look().await {
                    Ok(tree) if query.is_in(&tree.root) == there => break,
                    Ok(_) | Err(Failure::Browser(Error::Loading | Error::Stuck | Error::Navigated)) => {}
                    Err(failure) => return Err(failure),
                }
                if began.elapsed() >= limit {
                    let state = if there { "not on the page" } else { "still on the page" };
                    return Err(format!(
                        "{} is {state} after {} s; give a longer `time`, or look at the page",
                        quote(&inline(text, 80)),
                        limit.as_secs()
                    )
                    .into());
                }
                tokio::time::sleep(Duration::from_millis(60)).await;
            }
            let literal = call.literal(text);
            call.code(|| {
                format!(
                    "page.getByText({literal}).first().waitFor({{ state: '{}' }})",
                    if there { "visible" } else { "hidden" }
                )
            });
        }
        call.settle(&tab).await?;
        call.reply.did(format!("waited {:.1} s", began.elapsed().as_secs_f64()));
        Ok(())
    }
}
