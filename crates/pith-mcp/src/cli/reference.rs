//! `pith tools`: the tool reference, in Markdown.

use super::catalog::{self, Parameter, Tool};
use crate::settings::{CAPS, Group, LOCATOR, ToolChoice};

const OPENING: &str = "# Tools

This page is what `pith tools` prints, from the tools' own declarations. Under each name is its
[shell command](command-line.md). Required arguments are in bold.

A `target` is a ref (`e12`), a line as a view prints it (`button \"Save\"`), a control's whole name, or a
[selector or locator](locators.md). `return_snapshot` adds a view to an action's reply. `filename` saves the result
instead of returning it.
";

/// The whole page.
pub fn markdown() -> String {
    let minimal: Vec<_> = catalog::tools(&[Group::Minimal]).iter().map(|tool| format!("`{}`", tool.name())).collect();
    let mut page = format!("{OPENING}\n## Default tools\n\n`--tools minimal` lists only {}.\n", minimal.join(", "));
    page.extend(catalog::tools(&ToolChoice::default().0).iter().map(section));
    let caps = CAPS.iter().map(|(word, groups)| (format!("--caps {word}"), *groups));
    for (flag, groups) in caps.chain([("--tools locator".into(), &LOCATOR[..])]) {
        page += &format!("\n## With `{flag}`\n");
        page.extend(catalog::tools(groups).iter().map(section));
    }
    page
}

fn section(tool: &Tool) -> String {
    let reads = if tool.only_reads() { " (read-only)" } else { "" };
    let mut text = format!("\n### {}\n\n`{}`{reads}\n\n{}\n", tool.name(), tool.usage(), escape(tool.about()));
    let parameters = tool.parameters();
    if !parameters.is_empty() {
        text += "\n| Argument | Type | Notes |\n| --- | --- | --- |\n";
        text.extend(parameters.iter().map(|parameter| rows("", parameter)));
    }
    text
}

/// A row for the argument, and one for each field of its objects.
fn rows(prefix: &str, parameter: &Parameter) -> String {
    let (name, list) = (format!("{prefix}{}", parameter.name), parameter.kind() == "array");
    let one = match parameter.choices() {
        choices if choices.is_empty() => parameter.item().kind().into(),
        choices => format!("`{}`", choices.join("`, `")),
    };
    let bold = if parameter.required { "**" } else { "" };
    let kind = if list { format!("list of {one}") } else { one };
    let mut text = format!("| {bold}`{name}`{bold} | {kind} | {} |\n", escape(parameter.about()).replace('|', "\\|"));
    let prefix = format!("{name}{}.", if list { "[]" } else { "" });
    text.extend(parameter.members().iter().map(|member| rows(&prefix, member)));
    text
}

/// Descriptions are written for models, and may hold what Markdown would take for tags or emphasis.
fn escape(text: &str) -> String {
    let spans = text.split('`').enumerate().map(|(at, span)| match at % 2 {
        0 => span.replace('<', "\\<").replace('*', "\\*"),
        _ => span.into(),
    });
    spans.collect::<Vec<_>>().join("`").replace('\n', " ")
}
