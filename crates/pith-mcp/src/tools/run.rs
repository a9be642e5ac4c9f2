//! Many actions in one call: as a script, or as steps.

use pith_view::safe;
use pith_view::text::inline;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{About, Effect, Plan, Planned, Refusal, Request, ScriptSource, Tool, about};
use crate::settings::Group;

/// More steps than this are a loop, which a script writes in fewer tokens.
const MOST_STEPS: usize = 60;

/// Playwright MCP's names for it.
pub const OTHER_NAMES: [&str; 2] = ["browser_run_code_unsafe", "browser_run_code"];

/// The description when only the minimal tools are listed.
pub const AMONG_MINIMAL: &str = "Act. code: a Playwright script, `async page => …`. Write the whole task, guessing labels: \
    a wrong guess just stops and shows the page. Never sleep. locator('e3') takes refs. pith.click(...names); \
    pith.form({label:value}) sets any widget; pith.rows({pages}) gives a table as objects. Or steps: navigate{url} \
    click{target} type{target,text,submit,replace,mode:select|insert} press_key{key} handle_dialog{accept} find read; \
    handover{reason} lets the user step in.";

/// The description when no other tool is listed.
const ALONE: &str = "Run a Playwright script, `async page => …`. Calls are costly, so write the whole task in one, from \
    page.goto on, guessing labels on pages not yet seen: a wrong guess just stops and shows the page. Actions wait and are verified: never sleep or \
    recheck. Return the answer, or nothing to see the page. Await these too: pith.click(...names or /patterns/), with \
    'Row text >> Edit' for a row's; pith.form({label: value}) sets any widget; pith.type(name, text, {replace: words} or \
    {mode: 'select'|'insert'}); pith.rows({pages}) gives a table as objects; pith.find(text), pith.read({query}), \
    pith.save(file, rows), pith.load(file); pith.handover(reason) lets the user step in. resume goes on after a stop, with a corrected target.";

/// What a model is told when no other tool is listed.
pub const INSTRUCTIONS: &str = "Views show links as \"Name\" [e1]; 'e1' serves as a name or selector. [+e2] is a fold: \
    return pith.snapshot('e2'). Replies report changes (+ new, ~ changed, - gone) and failures (!).";

/// The entry of `tools/list` when no other tool is listed.
pub fn listed_alone() -> Value {
    let properties = json!({"code": {"type": "string"}, "resume": {"type": "boolean"}, "target": {"type": "string"}});
    let schema = json!({"type": "object", "properties": properties});
    json!({"name": Run::ABOUT.name, "description": ALONE, "inputSchema": schema, "annotations": {"destructiveHint": true}})
}

#[derive(Deserialize, JsonSchema)]
pub struct Run {
    #[schemars(with = "Option<Vec<Listed>>")]
    steps: Option<Vec<Map<String, Value>>>,
    code: Option<String>,
    filename: Option<String>,
    /// Go on after a stop
    #[serde(default)]
    resume: bool,
    target: Option<String>,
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
        "Calls are costly, so do all with this. code: a Playwright script, `async page => …`. Write the whole task, from \
        page.goto on, guessing labels on pages not yet seen: a wrong guess just stops and shows the page. Never sleep or recheck. Return the answer, or nothing to see the \
        page. locator('e3') takes refs. pith.click(...targets or /patterns/); pith.form({label:value}) sets any widget; pith.rows({pages}) \
        gives a table as objects. Or steps: each a tool without browser_, plus its arguments.",
    );

    fn plan(self) -> Planned {
        match (self.steps, self.code, self.filename, self.resume) {
            (Some(steps), None, None, false) => Ok(Plan::Steps(steps)),
            (None, Some(code), None, false) => Ok(Plan::Script(ScriptSource::Text(code))),
            // As in Playwright MCP, the file wins.
            (None, _, Some(name), false) => Ok(Plan::Script(ScriptSource::File(name))),
            (None, None, None, true) => Ok(Plan::Resume(self.target)),
            _ => Err(safe!("give one of `code`, 1 to {} `steps`, and `resume`", MOST_STEPS).into()),
        }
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
        "run" | "run_code" | "run_code_unsafe" => return Err("a run cannot hold another".into()),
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

/// Has `prepare` check each step of a run, so that nothing is done if any is wrong.
pub fn prepare_steps(
    steps: Vec<Map<String, Value>>,
    prepare: impl Fn(&str, Map<String, Value>) -> Result<Request, Refusal>,
) -> Result<Vec<Request>, Refusal> {
    if steps.len() > MOST_STEPS {
        return Err(safe!("a run takes 1 to {} steps, not {}; nothing was done", MOST_STEPS, steps.len()).into());
    }
    let prepare_step = |(index, step): (usize, _)| {
        let step = call_of(step).and_then(|(tool, arguments)| prepare(&tool, arguments));
        step.map_err(|refusal| refusal.after(safe!("nothing was done, as step {} is wrong: ", index + 1)))
    };
    steps.into_iter().enumerate().map(prepare_step).collect()
}
