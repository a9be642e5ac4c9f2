//! Many steps in one call.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Step;
use super::{About, Effect, Tool, about};
use crate::session::{Call, Open, Outcome, Show};
use crate::settings::Group;
use pith_view::text::inline;
use serde_json::{Map, Value};

const MOST_STEPS: usize = 60;

/// The description when the other tools are not listed.
pub const ALONE: &str = "Act. Chain all the steps you can predict, across pages, naming controls not yet seen; end with find or read \
    to get an answer. Stops at a failure. Tools: navigate{url} click{target} type{target,text,submit} (also picks options, \
    ticks with \"true\") press_key{key} hover scroll{target,screens} drag{startTarget,endTarget} file_upload{paths} \
    handle_dialog{accept} wait_for{text} evaluate{function} take_screenshot tabs{action,index} navigate_back find read snapshot.";

#[derive(Deserialize, JsonSchema)]
pub struct Run {
    #[schemars(with = "Vec<Listed>")]
    steps: Vec<Map<String, Value>>,
}

#[derive(JsonSchema)]
#[allow(dead_code, reason = "only the schema of a step: its commonest arguments")]
struct Listed {
    tool: String,
    target: Option<String>,
    text: Option<String>,
    url: Option<String>,
    submit: Option<bool>,
}

impl Tool for Run {
    const ABOUT: About = about(
        "browser_run",
        Group::Minimal,
        Effect::Acts,
        "Prefer this: many steps in one call. Chain all you can predict, across pages, naming controls not yet seen; end with find \
        or read to get an answer. A step is any tool without browser_, plus its arguments. Stops at a failure.",
    );

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let total = self.steps.len();
        if total == 0 || total > MOST_STEPS {
            return Err(format!("a run takes 1 to {MOST_STEPS} steps, not {total}; nothing was done").into());
        }
        let prepare = |(at, step)| {
            prepare(call, step).map_err(|failure| format!("nothing was done, as step {} is wrong: {failure}", at + 1))
        };
        let steps = self.steps.into_iter().enumerate().map(prepare).collect::<Result<Vec<_>, _>>()?;
        for (at, step) in steps.into_iter().enumerate() {
            let name = step.about.name.trim_start_matches("browser_");
            let done = match at {
                0 => "no step done".into(),
                1 => "step 1 done".into(),
                _ => format!("steps 1-{at} done"),
            };
            call.reply.progress = format!("{done}; step {} ({name}) failed: ", at + 1);
            call.progress.iter().for_each(|progress| progress(&format!("step {} of {total}", at + 1)));
            // Only the last step decides whether the reply ends in a whole view.
            call.reply.show = call.reply.show.min(Show::Change);
            // Going elsewhere would cancel a dialog that the agent has not heard of.
            let asking = |open: &Open| open.tab.state().read(|state| state.dialog.is_some());
            if at > 0 && name != "handle_dialog" && call.session.tabs.get(call.session.current).is_some_and(asking) {
                return Err(pith_browser::Error::Dialog.into());
            }
            let read = call.reply.outputs.len();
            let outcome = step.run_within(call).await;
            call.reply.lines.clear();
            // A search that finds nothing leaves the agent in need of the page.
            let missed = std::mem::take(&mut call.reply.missed);
            call.reply.has_read = call.reply.outputs.len() > read && outcome.is_ok() && !missed;
            outcome?;
        }
        call.reply.lines.push(if total == 1 { "done".into() } else { format!("all {total} steps done") });
        Ok(())
    }
}

fn prepare(call: &Call<'_>, mut step: Map<String, Value>) -> Outcome<Step> {
    for wrapper in ["args", "arguments"] {
        if let Some(Value::Object(inner)) = step.shift_remove(wrapper) {
            step.extend(inner);
        }
    }
    let Some(Value::String(tool)) = step.shift_remove("tool") else {
        return Err(format!("it has no `tool`: {}", inline(&Value::from(step).to_string(), 80)).into());
    };
    let tool = match tool.trim().trim_start_matches("browser_") {
        "run" => return Err("a run cannot hold another".into()),
        "fill" => "type",
        "select" => "select_option",
        "press" => "press_key",
        "wait" => "wait_for",
        "back" => "navigate_back",
        "screenshot" => "take_screenshot",
        "open" | "goto" => "navigate",
        tool => tool,
    };
    super::prepare(&call.settings().tools, &format!("browser_{tool}"), step)
}
