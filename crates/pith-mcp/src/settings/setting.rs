//! How a setting is declared.

use super::draft::Draft;
use super::given::{Given, Read};

/// What every variable's name starts with.
pub const PREFIX: &str = "PLAYWRIGHT_MCP_";

/// Puts a value into effect.
pub type Apply = fn(&mut Draft, &Given) -> Read<()>;

/// What giving a setting does.
#[derive(Clone, Copy)]
pub enum Effect {
    Apply(Apply),
    /// Stops the start, unless it is given as off. The help says why, and what to use.
    Refuse,
}

/// One setting, with every name that it goes by.
#[derive(Clone, Copy)]
pub struct Setting {
    /// The flag without its dashes, or empty. A flag has a variable of the same name.
    pub flag: &'static str,
    /// What the help shows for its value: empty for a switch, and ending in `...` if it takes several.
    pub value: &'static str,
    /// A variable of another name, without the prefix; or empty.
    pub variable: &'static str,
    /// Its dotted paths in the config file.
    pub keys: &'static [&'static str],
    pub help: &'static str,
    pub effect: Effect,
    /// Whether `pith --proxy` takes it too. Any other flag is the upstream server's.
    pub in_proxy: bool,
}

/// A flag, written as its help shows it: `headless`, `port PORT`.
pub fn flag(usage: &'static str, help: &'static str, apply: Apply) -> Setting {
    Setting { effect: Effect::Apply(apply), ..refused(usage, help) }
}

/// A flag that we know and cannot honour.
pub fn refused(usage: &'static str, why: &'static str) -> Setting {
    let (flag, value) = usage.split_once(' ').unwrap_or((usage, ""));
    Setting { flag, value, variable: "", keys: &[], help: why, effect: Effect::Refuse, in_proxy: false }
}

/// A setting without a flag.
pub fn flagless(help: &'static str, apply: Apply) -> Setting {
    flag("", help, apply)
}

impl Setting {
    pub fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    pub fn variable(self, variable: &'static str) -> Self {
        Self { variable, ..self }
    }

    pub fn also_in_proxy(self) -> Self {
        Self { in_proxy: true, ..self }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.effect, Effect::Refuse)
    }

    pub fn takes_several(&self) -> bool {
        self.value.ends_with("...")
    }

    /// The full names of its variables.
    pub fn variables(&self) -> impl Iterator<Item = String> {
        let names = [self.variable, self.flag].into_iter().filter(|name| !name.is_empty());
        names.map(|name| format!("{PREFIX}{}", name.to_uppercase().replace('-', "_")))
    }

    pub fn apply(&self, draft: &mut Draft, given: &Given) -> Read<()> {
        match self.effect {
            Effect::Apply(apply) => apply(draft, given),
            Effect::Refuse if given.on() == Ok(false) || given.items().is_empty() => Ok(()),
            Effect::Refuse => Err(format!("not supported. {}", self.help)),
        }
    }
}
