//! Every tool, and the way from a name and loose arguments to something that can be run.

use pith_view::text::inline;
use pith_view::{Safe, safe};
use serde_json::{Map, Value, json};

use super::arguments::{Common, take_common};
use super::*;
use crate::coerce::coerce;
use crate::render::Style;
use crate::settings::{CAPS, ToolChoice};

/// In the order that they are listed.
const TOOLS: &[Entry] = &[
    entry::<navigate::Navigate>(),
    entry::<run::Run>(),
    entry::<snapshot::Snapshot>(),
    entry::<find::Find>(),
    entry::<read::Read>(),
    entry::<pointer::Click>(),
    entry::<keyboard::Type>(),
    entry::<form::FillForm>(),
    entry::<form::SelectOption>(),
    entry::<keyboard::PressKey>(),
    entry::<pointer::Hover>(),
    entry::<pointer::Scroll>(),
    entry::<pointer::Drag>(),
    entry::<pointer::Drop>(),
    entry::<dialogs::FileUpload>(),
    entry::<dialogs::HandleDialog>(),
    entry::<wait::WaitFor>(),
    entry::<handover::Handover>(),
    entry::<evaluate::Evaluate>(),
    entry::<inspect::Inspect>(),
    entry::<picture::TakeScreenshot>(),
    entry::<navigate::Back>(),
    entry::<navigate::Forward>(),
    entry::<tabs::Tabs>(),
    entry::<tabs::Resize>(),
    entry::<tabs::EmulateMedia>(),
    entry::<logs::ConsoleMessages>(),
    entry::<logs::NetworkRequests>(),
    entry::<logs::NetworkRequest>(),
    entry::<flow::FlowCall>(),
    entry::<tabs::Close>(),
    entry::<mouse::Move>(),
    entry::<mouse::Click>(),
    entry::<mouse::Drag>(),
    entry::<mouse::Press<true>>(),
    entry::<mouse::Press<false>>(),
    entry::<mouse::Wheel>(),
    entry::<picture::SavePdf>(),
    entry::<storage::CookieList>(),
    entry::<storage::CookieGet>(),
    entry::<storage::CookieSet>(),
    entry::<storage::CookieDelete>(),
    entry::<storage::CookieClear>(),
    entry::<storage::List<true>>(),
    entry::<storage::Get<true>>(),
    entry::<storage::Set<true>>(),
    entry::<storage::Delete<true>>(),
    entry::<storage::Clear<true>>(),
    entry::<storage::List<false>>(),
    entry::<storage::Get<false>>(),
    entry::<storage::Set<false>>(),
    entry::<storage::Delete<false>>(),
    entry::<storage::Clear<false>>(),
    entry::<storage::SaveState>(),
    entry::<storage::RestoreState>(),
    entry::<network::AddRoute>(),
    entry::<network::RouteList>(),
    entry::<network::Unroute>(),
    entry::<network::SetState>(),
    entry::<verify::GenerateLocator>(),
    entry::<verify::ElementVisible>(),
    entry::<verify::TextVisible>(),
    entry::<verify::ListVisible>(),
    entry::<verify::HasValue>(),
    entry::<devtools::Highlight>(),
    entry::<devtools::HideHighlight>(),
    entry::<devtools::StartTracing>(),
    entry::<devtools::StopTracing>(),
    entry::<devtools::GetConfig>(),
    entry::<locator::Navigate>(),
    entry::<locator::WaitForLocator>(),
    entry::<locator::Snapshot>(),
    entry::<locator::Click>(),
    entry::<locator::Fill>(),
    entry::<locator::Type>(),
    entry::<locator::SelectOption>(),
    entry::<locator::Press>(),
    entry::<locator::Check>(),
    entry::<locator::Text>(),
    entry::<locator::Inspect>(),
    entry::<locator::Screenshot>(),
];

/// Tools of Playwright MCP that pith does not have, by the start of their names, and what to use.
const LEFT_OUT: &[(&str, &str)] = &[
    ("browser_resume", "pith has no debugger to resume; go on with the next action"),
    ("browser_annotate", "pith has no annotation window; use browser_take_screenshot"),
    ("browser_start_recording", ALWAYS_RECORDING),
    ("browser_stop_recording", ALWAYS_RECORDING),
    ("browser_start_video", NO_VIDEO),
    ("browser_stop_video", NO_VIDEO),
    ("browser_video_", NO_VIDEO),
    ("browser_install", "pith uses the Chrome, Edge or Chromium that is installed; `pith doctor` says how to get one"),
];
const ALWAYS_RECORDING: &str = "pith records all the time; browser_flow saves what was done, and exports it as a test";
const NO_VIDEO: &str = "pith records no video; use browser_take_screenshot, or browser_start_tracing (--caps devtools)";

const INSTRUCTIONS: &str = "Views show links as \"Name\" [e1]. A target is a ref (e1), a control's whole name, \
    `row text >> Name`, or a selector. [+e2] is a fold: browser_snapshot {target:\"e2\"} opens it. Actions wait, then \
    report changes (+ new, ~ changed, - gone), so don't look again. Use find or read to get a value, not the page.";

struct Entry {
    about: About,
    example: &'static str,
    schema: fn() -> Value,
    plan: fn(Map<String, Value>) -> Planned,
}

const fn entry<T: Tool>() -> Entry {
    fn plan<T: Tool>(arguments: Map<String, Value>) -> Planned {
        serde_json::from_value::<T>(arguments.into()).map_err(|error| inline(&error.to_string(), 200))?.plan()
    }
    Entry { about: T::ABOUT, example: T::EXAMPLE, schema: schema::of::<T>, plan: plan::<T> }
}

/// What a model is told once about all the tools.
pub fn instructions(choice: &ToolChoice) -> String {
    if choice.has(Group::Minimal) {
        INSTRUCTIONS.into()
    } else if choice.has(Group::Run) {
        run::INSTRUCTIONS.into()
    } else {
        String::new()
    }
}

/// The entries of `tools/list`.
pub fn listed(choice: &ToolChoice) -> Vec<Value> {
    let list = |entry: &Entry| {
        let About { name, effect, mut description, .. } = entry.about;
        let mut schema = (entry.schema)();
        if effect.shows_page() {
            schema["properties"]["return_snapshot"] = json!({"type": "boolean"});
        }
        if name == run::Run::ABOUT.name && !choice.has(Group::Default) {
            description = run::AMONG_MINIMAL;
        }
        let annotations = match effect {
            Effect::Reads | Effect::Waits => json!({"readOnlyHint": true}),
            Effect::Steers => json!({"destructiveHint": false}),
            Effect::Changes | Effect::Acts => json!({"destructiveHint": true}),
        };
        json!({"name": name, "description": description, "inputSchema": schema, "annotations": annotations})
    };
    let alone = (choice.has(Group::Run) && !choice.has(Group::Minimal)).then(run::listed_alone);
    alone.into_iter().chain(TOOLS.iter().filter(|entry| choice.has(entry.about.group)).map(list)).collect()
}

/// Whether a call to this name gets a result.
pub fn is_known(name: &str) -> bool {
    TOOLS.iter().any(|entry| entry.about.name == name)
        || run::OTHER_NAMES.contains(&name)
        || LEFT_OUT.iter().any(|(start, _)| name.starts_with(start))
}

/// Checks a call, and gives what it asks for.
pub fn prepare(choice: &ToolChoice, name: &str, mut arguments: Map<String, Value>) -> Result<Request, Refusal> {
    let name = if run::OTHER_NAMES.contains(&name) { run::Run::ABOUT.name } else { name };
    let entry = usable_entry(choice, name)?;
    let (tool, schema) = (entry.about.name, (entry.schema)());
    let mut check = || {
        let takes_locator = schema["properties"]["locator"].is_object();
        let common = if takes_locator { Common::default() } else { take_common(&mut arguments)? };
        let unknown = coerce(&mut arguments, &schema)?;
        Ok((common, unknown, (entry.plan)(std::mem::take(&mut arguments))?))
    };
    let (common, unknown, plan) = check().map_err(|refusal: Refusal| refusal.followed_by(&usage(entry, &schema)))?;
    let view = if entry.about.effect.shows_page() { common.view } else { Some(false) };
    let (mut budget, mut unknown) = (common.budget, vec![(tool, unknown)]);
    let work = match plan {
        Plan::Act(action, style) => Work::Tool(Step { tool, task: Task::Act(action), style }),
        Plan::ShowSettings => Work::Tool(Step { tool, task: Task::ShowSettings, style: Style::default() }),
        Plan::Script(source) => Work::Script(source),
        Plan::Resume(target) => Work::Resume(target),
        Plan::Flow(call) => Work::Flow(call),
        Plan::Steps(given) => {
            let mut steps = Vec::new();
            for step in run::prepare_steps(given, |name, arguments| prepare(choice, name, arguments))? {
                budget = step.budget.or(budget);
                unknown.extend(step.unknown);
                if let Work::Tool(step) = step.work {
                    steps.push(step);
                }
            }
            Work::Steps(steps)
        }
    };
    Ok(Request { work, budget, view, unknown })
}

/// What follows the refusal of a tool's arguments.
fn usage(entry: &Entry, schema: &Value) -> Safe {
    let mut words = safe!("; {} takes {}", entry.about.name, Safe::block(&schema::usage(schema)));
    if !entry.example.is_empty() {
        words.push(safe!(", for example {}", entry.example));
    }
    words
}

/// The tool of this name, if it is switched on. The default tools can be used beside a smaller set, though not listed.
fn usable_entry(choice: &ToolChoice, name: &str) -> Result<&'static Entry, Refusal> {
    let is_usable = |group: Group| {
        choice.has(group) || matches!(group, Group::Minimal | Group::Default) && choice.has_browser_tools()
    };
    if let Some(entry) = TOOLS.iter().find(|entry| entry.about.name == name) {
        if is_usable(entry.about.group) {
            return Ok(entry);
        }
        let cap = CAPS.iter().find(|(_, groups)| groups.contains(&entry.about.group));
        let flag = cap.map_or("--tools browser,locator".into(), |(word, _)| safe!("--caps {}", *word));
        return Err(safe!("{} is switched off; start pith with {}", entry.about.name, flag).into());
    }
    if let Some((_, advice)) = LEFT_OUT.iter().find(|(start, _)| name.starts_with(start)) {
        return Err((*advice).into());
    }
    let usable = TOOLS.iter().filter(|entry| is_usable(entry.about.group));
    let names = usable.filter_map(|entry| entry.about.name.strip_prefix("browser_")).map(Safe::from);
    let given = inline(name.trim_start_matches("browser_"), 40);
    Err(safe!("there is no tool {}; there are {}", given, Safe::join(names, ", ")).into())
}
