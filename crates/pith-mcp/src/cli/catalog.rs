//! The tools as they declare themselves, for the commands and the reference that derive from them.

use serde_json::Value;

use crate::mcp::Service;
use crate::server::Server;
use crate::settings::{Group, Settings, ToolChoice};

/// An entry of `tools/list`.
pub struct Tool(Value);

/// One argument of a tool.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub schema: &'a Value,
    pub required: bool,
}

/// The tools of these groups.
pub fn tools(groups: &[Group]) -> Vec<Tool> {
    let settings = Settings { tools: ToolChoice(groups.into()), ..Settings::default() };
    Server::new(settings).tools().into_iter().map(Tool).collect()
}

impl Tool {
    #[cfg(test)]
    pub fn declared(entry: Value) -> Self {
        Self(entry)
    }

    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    pub fn about(&self) -> &str {
        self.0["description"].as_str().unwrap_or_default()
    }

    pub fn only_reads(&self) -> bool {
        self.0["annotations"]["readOnlyHint"] == true
    }

    /// The name of its shell command.
    pub fn command(&self) -> String {
        match self.name() {
            "browser_navigate" => "open".into(),
            name => kebab(name.strip_prefix("browser_").unwrap_or(name)),
        }
    }

    pub fn parameters(&self) -> Vec<Parameter<'_>> {
        members(&self.0["inputSchema"])
    }

    /// What a command takes without a flag: the required arguments, or else the first; and a number that comes next.
    /// No text comes next but the name of what an action is for, or the second word of an unquoted phrase would pass for it.
    pub fn positionals(&self) -> Vec<Parameter<'_>> {
        let all = self.parameters();
        let mut taken: Vec<_> = all.iter().copied().filter(|parameter| parameter.required).collect();
        if taken.is_empty() {
            taken.extend(all.first().filter(|first| first.kind() != "boolean"));
        }
        let mut rest = all.iter().skip_while(|parameter| taken.last().is_none_or(|last| last.name != parameter.name));
        let follows_choice = taken.last().is_some_and(|last| !last.choices().is_empty());
        let is_taken =
            |next: &&Parameter| matches!(next.kind(), "number" | "integer") || follows_choice && next.name == "name";
        let next = rest.nth(1).filter(is_taken).copied();
        let room = !taken.last().is_some_and(|last| last.takes_several());
        taken.into_iter().chain(next.filter(|_| room)).collect()
    }

    /// `pith type TARGET TEXT`.
    pub fn usage(&self) -> String {
        self.positionals().iter().fold(format!("pith {}", self.command()), |usage, parameter| {
            let several = if parameter.takes_several() { "..." } else { "" };
            let (open, close) = if parameter.required { ("", "") } else { ("[", "]") };
            format!("{usage} {open}{}{several}{close}", parameter.placeholder())
        })
    }
}

fn members(schema: &Value) -> Vec<Parameter<'_>> {
    let required = |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|one| one == name));
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.map(|(name, schema)| Parameter { name, schema, required: required(name) }).collect()
}

impl<'a> Parameter<'a> {
    /// Its JSON type.
    pub fn kind(&self) -> &'a str {
        self.schema["type"].as_str().unwrap_or("string")
    }

    /// The schema of one value: its own, or that of a list's items.
    pub fn item(&self) -> Self {
        Self { schema: self.schema.get("items").unwrap_or(self.schema), ..*self }
    }

    /// Whether it holds objects, which a shell can only give as JSON.
    pub fn is_structured(&self) -> bool {
        matches!(self.item().kind(), "object" | "array")
    }

    pub fn takes_several(&self) -> bool {
        self.kind() == "array" && !self.is_structured()
    }

    /// The fields of its objects.
    pub fn members(&self) -> Vec<Self> {
        members(self.item().schema)
    }

    pub fn about(&self) -> &'a str {
        self.schema["description"].as_str().unwrap_or_default()
    }

    /// The words it may be, if it is one of a few.
    pub fn choices(&self) -> Vec<&'a str> {
        self.item().schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn flag(&self) -> String {
        kebab(self.name)
    }

    pub fn placeholder(&self) -> String {
        self.flag().to_uppercase().replace('-', "_")
    }
}

fn kebab(name: &str) -> String {
    name.chars().fold(String::new(), |mut kebab, c| {
        if c == '_' || c.is_ascii_uppercase() && !kebab.is_empty() {
            kebab.push('-');
        }
        kebab.extend(Some(c.to_ascii_lowercase()).filter(|&c| c != '_'));
        kebab
    })
}
