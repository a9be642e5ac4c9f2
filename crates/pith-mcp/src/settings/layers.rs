//! The config file, the variables and the flags, each overriding the one before.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches};
use serde_json::Value;

use super::draft::Draft;
use super::given::Given;
use super::setting::{PREFIX, Setting};
use super::{Settings, config, table};

/// Why we cannot start with these settings, and what to change.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

/// A value, and where it came from.
pub struct Entry {
    /// The setting's place in the table.
    pub setting: usize,
    /// How an error names it.
    pub source: String,
    pub given: Given,
}

impl Entry {
    fn refusal(&self, why: &str) -> SettingsError {
        SettingsError(format!("{}: {why}", self.source))
    }
}

/// The flags of every setting. Where a command has positional arguments, a flag takes one value at a time.
pub fn arguments(beside_positionals: bool) -> impl Iterator<Item = Arg> {
    let argument = move |heading: &'static str, setting: &Setting| {
        let flag = Arg::new(setting.flag).long(setting.flag).help(setting.help).help_heading(heading);
        let flag = flag.hide(setting.is_refused()).action(ArgAction::Append);
        match setting.value {
            "" => flag.num_args(0).default_missing_value("true"),
            value if setting.takes_several() && !beside_positionals => {
                flag.value_name(value.trim_end_matches('.')).num_args(1..)
            }
            value => flag.value_name(value.trim_end_matches('.')).allow_negative_numbers(true),
        }
    };
    table::SECTIONS.iter().flat_map(move |(heading, settings)| {
        settings.iter().filter(|setting| !setting.flag.is_empty()).map(move |setting| argument(heading, setting))
    })
}

/// Whether the values of a flag, given with its dashes, are paths.
pub fn takes_path(flag: &str) -> bool {
    table::all().any(|setting| flag.strip_prefix("--") == Some(setting.flag) && setting.value.starts_with("PATH"))
}

/// The flags that `pith --proxy` takes for itself.
pub fn proxy_arguments() -> impl Iterator<Item = Arg> {
    arguments(false).filter(|flag| table::all().any(|setting| setting.in_proxy && flag.get_id() == setting.flag))
}

/// The flags on a command line, by name.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Flags(BTreeMap<String, Vec<String>>);

impl Flags {
    /// Adds those of [`arguments`] that were given.
    pub fn and(mut self, matches: &ArgMatches) -> Self {
        for setting in table::all().filter(|setting| !setting.flag.is_empty()) {
            if let Ok(Some(values)) = matches.try_get_many::<String>(setting.flag) {
                self.0.entry(setting.flag.into()).or_default().extend(values.cloned());
            }
        }
        self
    }

    /// The name of a flag that `other` lacks, or has with another value.
    pub fn first_not_in(&self, other: &Self) -> Option<&str> {
        self.0.iter().find(|(name, values)| other.0.get(*name) != Some(values)).map(|(name, _)| name.as_str())
    }

    /// The settings of this process.
    pub fn resolve(&self) -> Result<Settings, SettingsError> {
        self.resolve_in(&Settings::default().folders.working, environment())
    }

    /// The settings of a process that a client starts, which does not get the variables of this one.
    pub fn resolve_without_variables(&self) -> Result<Settings, SettingsError> {
        self.resolve_in(&Settings::default().folders.working, BTreeMap::new())
    }

    /// The settings of `pith --proxy`. Other variables, and the config file, are the upstream server's to read.
    pub fn resolve_for_proxy(&self) -> Result<Settings, SettingsError> {
        let ours: Vec<_> = table::all().filter(|setting| setting.in_proxy).flat_map(Setting::variables).collect();
        let mut variables = environment();
        variables.retain(|name, _| ours.contains(name));
        let working = Settings::default().folders.working;
        let mut entries = from_variables(variables, &working);
        entries.extend(self.entries(&working));
        apply(&entries, Draft { for_proxy: true, ..Draft::new(&working) })
    }

    pub(super) fn resolve_in(
        &self,
        working: &Path,
        variables: BTreeMap<String, String>,
    ) -> Result<Settings, SettingsError> {
        let mut entries = from_variables(variables, working);
        entries.extend(self.entries(working));
        let config = table::all().position(|setting| setting.flag == "config");
        if let Some(entry) = entries.iter().rfind(|entry| Some(entry.setting) == config) {
            let path = entry.given.path().map_err(|why| entry.refusal(&why))?;
            let mut first = config::read(&path).map_err(|error| SettingsError(error.to_string()))?;
            first.sort_by_key(|entry| entry.setting);
            entries.splice(..0, first);
        }
        apply(&entries, Draft::new(working))
    }

    fn entries(&self, base: &Path) -> impl Iterator<Item = Entry> {
        table::all().enumerate().filter_map(move |(at, setting)| {
            let values = self.0.get(setting.flag)?;
            let value = if setting.takes_several() || setting.value.ends_with("LIST") {
                Value::from(values.clone())
            } else {
                Value::from(values.last()?.clone())
            };
            Some(Entry {
                setting: at,
                source: format!("--{}", setting.flag),
                given: Given { value, base: base.into() },
            })
        })
    }
}

/// Puts the last entry of each setting into effect.
fn apply(entries: &[Entry], mut draft: Draft) -> Result<Settings, SettingsError> {
    let settings: Vec<_> = table::all().collect();
    for (at, entry) in entries.iter().enumerate() {
        let is_overridden = entries[at + 1..].iter().any(|later| later.setting == entry.setting);
        if !is_overridden {
            settings[entry.setting].apply(&mut draft, &entry.given).map_err(|why| entry.refusal(&why))?;
        }
    }
    draft.finish().map_err(SettingsError)
}

fn environment() -> BTreeMap<String, String> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.to_string_lossy().into_owned())))
        .collect()
}

fn from_variables(mut variables: BTreeMap<String, String>, base: &Path) -> Vec<Entry> {
    variables.retain(|name, value| name.starts_with(PREFIX) && !value.trim().is_empty());
    let mut entries = Vec::new();
    for (at, setting) in table::all().enumerate() {
        for (source, value) in setting.variables().filter_map(|name| variables.remove_entry(&name)) {
            entries.push(Entry { setting: at, source, given: Given { value: value.into(), base: base.into() } });
        }
    }
    // Another program may read these, so they do not stop us.
    for name in variables.keys().filter(|name| &name[PREFIX.len()..] != "PROXY") {
        let known = table::all().flat_map(Setting::variables).map(|known| known[PREFIX.len()..].to_owned());
        let near = super::did_you_mean(&name[PREFIX.len()..], known);
        crate::log::line(&format!("{name} is not a setting of pith and has no effect{near}"));
    }
    entries
}
