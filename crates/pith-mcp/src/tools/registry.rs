//! Every tool, and the way from a name and loose arguments to something that can be run.

use futures_util::future::BoxFuture;
use pith_view::Budget;
use pith_view::text::inline;
use serde_json::{Map, Value, json};

use super::*;
use crate::session::{Failure, Show};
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
    entry::<evaluate::Evaluate>(),
    entry::<picture::TakeScreenshot>(),
    entry::<navigate::Back>(),
    entry::<navigate::Forward>(),
    entry::<tabs::Tabs>(),
    entry::<tabs::Resize>(),
    entry::<tabs::EmulateMedia>(),
    entry::<logs::ConsoleMessages>(),
    entry::<logs::NetworkRequests>(),
    entry::<logs::NetworkRequest>(),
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
    ("browser_run_code", "pith runs no code on the host; use browser_run for steps, or browser_evaluate in the page"),
    ("browser_resume", "pith has no debugger to resume; go on with the next action"),
    ("browser_annotate", "pith has no annotation window; use browser_take_screenshot"),
    ("browser_start_recording", "pith has no recorder; start it with --codegen typescript for the code of each action"),
    ("browser_stop_recording", "pith has no recorder; start it with --codegen typescript for the code of each action"),
    ("browser_start_video", NO_VIDEO),
    ("browser_stop_video", NO_VIDEO),
    ("browser_video_", NO_VIDEO),
    ("browser_install", "pith uses the Chrome, Edge or Chromium that is installed; `pith doctor` says how to get one"),
];
const NO_VIDEO: &str = "pith records no video; use browser_take_screenshot, or browser_start_tracing (--caps devtools)";

const INSTRUCTIONS: &str = "Views show links as \"Name\" [e1]. A target is a ref (e1), a control's whole name, \
    `row text >> Name`, or a selector. [+e2] is a fold: browser_snapshot {target:\"e2\"} opens it. Actions wait, then \
    report changes (+ new, ~ changed, - gone), so don't look again. Use find or read to get a value, not the page.";

type Runner = Box<dyn for<'a, 'b> FnOnce(&'a mut Call<'b>) -> BoxFuture<'a, Outcome> + Send>;

struct Entry {
    about: About,
    example: &'static str,
    schema: fn() -> Value,
    parse: fn(Map<String, Value>) -> Outcome<Runner>,
}

const fn entry<T: Tool>() -> Entry {
    fn parse<T: Tool>(arguments: Map<String, Value>) -> Outcome<Runner> {
        let tool: T = serde_json::from_value(arguments.into()).map_err(|error| inline(&error.to_string(), 200))?;
        tool.check()?;
        Ok(Box::new(|call| Box::pin(tool.run(call))))
    }
    Entry { about: T::ABOUT, example: T::EXAMPLE, schema: schema::of::<T>, parse: parse::<T> }
}

/// A tool with its arguments, ready to run.
pub struct Step {
    pub about: About,
    runner: Runner,
    /// Arguments that every tool takes.
    view: Option<bool>,
    budget: Option<Budget>,
    unknown: Vec<String>,
}

impl Step {
    /// Runs it as a call of its own.
    pub async fn run(self, call: &mut Call<'_>) -> Outcome {
        let view =
            self.about.effect == Effect::Acts && self.view.unwrap_or(call.settings().replies.default_return_snapshot);
        self.run_within(call).await?;
        if view {
            call.reply.show = Show::View;
        }
        Ok(())
    }

    /// Runs it as one step of a call.
    pub async fn run_within(self, call: &mut Call<'_>) -> Outcome {
        if !self.unknown.is_empty() {
            call.session.notices.push(format!(
                "{} has no argument {}",
                self.about.name,
                inline(&self.unknown.join(", "), 100)
            ));
        }
        call.reply.budget = self.budget.or(call.reply.budget);
        call.reply.only_looks = self.about.effect == Effect::Reads && self.about.group == Group::Minimal;
        (self.runner)(call).await
    }
}

/// What a model is told once about all the tools.
pub fn instructions(choice: &ToolChoice) -> String {
    if choice.has(Group::Minimal) { INSTRUCTIONS.into() } else { String::new() }
}

/// The entries of `tools/list`.
pub fn listed(choice: &ToolChoice) -> Vec<Value> {
    let list = |entry: &Entry| {
        let About { name, effect, mut description, .. } = entry.about;
        let mut schema = (entry.schema)();
        if effect == Effect::Acts {
            schema["properties"]["return_snapshot"] = json!({"type": "boolean"});
        }
        if name == run::Run::ABOUT.name && !choice.has(Group::Default) {
            description = run::ALONE;
        }
        let annotations = match effect {
            Effect::Reads => json!({"readOnlyHint": true}),
            Effect::Steers => json!({"destructiveHint": false}),
            Effect::Changes | Effect::Acts => json!({"destructiveHint": true}),
        };
        json!({"name": name, "description": description, "inputSchema": schema, "annotations": annotations})
    };
    TOOLS.iter().filter(|entry| choice.has(entry.about.group)).map(list).collect()
}

/// Whether a call to this name gets a result.
pub fn is_known(name: &str) -> bool {
    TOOLS.iter().any(|entry| entry.about.name == name) || LEFT_OUT.iter().any(|(start, _)| name.starts_with(start))
}

/// Checks a call and makes it ready. The default tools can be used beside the minimal ones, though not listed.
pub fn prepare(choice: &ToolChoice, name: &str, mut arguments: Map<String, Value>) -> Outcome<Step> {
    let usable = |group: Group| choice.has(group) || group == Group::Default && choice.has(Group::Minimal);
    let Some(entry) = TOOLS.iter().find(|entry| entry.about.name == name) else {
        let advice = LEFT_OUT.iter().find(|(start, _)| name.starts_with(start)).map(|(_, advice)| (*advice).to_owned());
        let names = TOOLS
            .iter()
            .filter(|entry| usable(entry.about.group))
            .filter_map(|entry| entry.about.name.strip_prefix("browser_"));
        let unknown = || {
            format!(
                "there is no tool {}; there are {}",
                inline(name.trim_start_matches("browser_"), 40),
                names.collect::<Vec<_>>().join(", ")
            )
        };
        return Err(advice.unwrap_or_else(unknown).into());
    };
    let about = entry.about;
    if !usable(about.group) {
        let cap =
            CAPS.iter().find(|(_, groups)| groups.contains(&about.group)).map(|(word, _)| format!("--caps {word}"));
        return Err(format!(
            "{name} is switched off; start pith with {}",
            cap.unwrap_or("--tools browser,locator".into())
        )
        .into());
    }
    let schema = (entry.schema)();
    let example = if entry.example.is_empty() { String::new() } else { format!(", for example {}", entry.example) };
    let usage =
        |failure: Failure| Failure::from(format!("{failure}; {name} takes {}{example}", schema::usage(&schema)));
    let (view, budget) = arguments::take_common(&mut arguments, &schema).map_err(usage)?;
    let unknown = arguments::coerce(&mut arguments, &schema).map_err(usage)?;
    Ok(Step { about, runner: (entry.parse)(arguments).map_err(usage)?, view, budget, unknown })
}
