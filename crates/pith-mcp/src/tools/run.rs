//! Many steps in one call.

use pith_view::safe;
use pith_view::text::inline;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{About, Effect, Plan, Planned, Refusal, Request, Tool, about};
use crate::settings::Group;

/// At about half a second a step, a longer run would outlast a call.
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

    fn plan(self) -> Planned {
        Ok(Plan::Run(self.steps))
    }
}

/// The name of a step's tool, and its arguments.
fn call_of(mut step: Map<String, Value>) -> Result<(String, Map<String, Value>), Refusal> {
    for wrapper in ["args", "arguments"] {
        if let Some(Value::Object(inner)) = step.shift_remove(wrapper) {
            step.extend(inner);
        }
    }
    let Some(Value::String(tool)) = step.shift_remove("tool") else {
        return Err(safe!("it has no `tool`: {}", inline(&Value::from(step).to_string(), 80)).into());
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
    Ok((format!("browser_{tool}"), step))
}

/// Adds the steps of a run to its request. `prepare` checks each, so that nothing is done if any is wrong.
pub fn add_steps(
    request: &mut Request,
    steps: Vec<Map<String, Value>>,
    prepare: impl Fn(&str, Map<String, Value>) -> Result<Request, Refusal>,
) -> Result<(), Refusal> {
    if steps.is_empty() || steps.len() > MOST_STEPS {
        return Err(safe!("a run takes 1 to {} steps, not {}; nothing was done", MOST_STEPS, steps.len()).into());
    }
    request.is_run = true;
    for (index, step) in steps.into_iter().enumerate() {
        let step = call_of(step).and_then(|(tool, arguments)| prepare(&tool, arguments));
        let step =
            step.map_err(|refusal| refusal.after(safe!("nothing was done, as step {} is wrong: ", index + 1)))?;
        request.steps.extend(step.steps);
        request.unknown.extend(step.unknown);
        request.budget = step.budget.or(request.budget);
    }
    Ok(())
}
