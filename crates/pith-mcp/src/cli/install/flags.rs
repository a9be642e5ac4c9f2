//! The flags that go into a client's config: checked now, since a client hides why a server did not start.

use std::path::Path;

use clap::Command;

use crate::settings::{self, Flags};

/// The flags with absolute paths, since the client starts pith in another folder; or why pith would not start with them.
pub fn prepare(given: &[String], working: &Path) -> Result<Vec<String>, String> {
    let flags = with_absolute_paths(given, working);
    check(&flags).map(|()| flags)
}

/// Whether the client fills in a part of this value, as in `${workspaceFolder}/out`.
fn has_placeholder(value: &str) -> bool {
    value.contains("${")
}

fn with_absolute_paths(given: &[String], working: &Path) -> Vec<String> {
    let absolute = |flag: &str, value: &str| {
        let path = working.join(value);
        let is_program_name =
            flag == "--executable-path" && !value.contains(std::path::is_separator) && !path.is_file();
        let is_relative = Path::new(value).is_relative() && !Path::new(value).starts_with("~") && !value.is_empty();
        if !settings::takes_path(flag) || !is_relative || is_program_name || has_placeholder(value) {
            return value.to_owned();
        }
        path.components().collect::<std::path::PathBuf>().to_string_lossy().into_owned()
    };
    // What follows `--` is the command of the proxy's server.
    let (ours, command) = given.split_at(given.iter().position(|word| word == "--").unwrap_or(given.len()));
    let mut words = Vec::new();
    let mut flag = "";
    for word in ours {
        words.push(match (word.starts_with('-'), word.split_once('=')) {
            (true, Some((name, value))) => {
                flag = "";
                format!("{name}={}", absolute(name, value))
            }
            (true, None) => {
                flag = word;
                word.clone()
            }
            (false, _) => absolute(flag, word),
        });
    }
    [&words, command].concat()
}

fn check(words: &[String]) -> Result<(), String> {
    if words.iter().take_while(|word| *word != "--").any(|word| word == "--proxy") {
        let is_known = !words.iter().any(|word| has_placeholder(word));
        let refusal = crate::proxy::Plan::parse(words.iter().map(Into::into).collect()).err().filter(|_| is_known);
        return refusal.map_or(Ok(()), |error| Err(reason(&error)));
    }
    let server = Command::new("pith").no_binary_name(true).disable_help_flag(true).args(settings::arguments(false));
    let flags = Flags::default().and(&server.try_get_matches_from(words).map_err(|error| reason(&error))?);
    // Flags depend on each other, so the values cannot be judged while one is unknown.
    if words.iter().any(|word| has_placeholder(word)) {
        return Ok(());
    }
    match flags.resolve_without_variables().map_err(|error| error.to_string())?.http {
        Some(_) => Err("--port serves HTTP, and this entry is for stdio; leave it out".into()),
        None => Ok(()),
    }
}

/// What clap says is wrong, and its tip, without the usage.
fn reason(error: &clap::Error) -> String {
    if !error.use_stderr() {
        return "--help and --version start no server".into();
    }
    let text = error.to_string();
    let lines = text.lines().filter_map(|line| line.strip_prefix("error: ").or(line.trim().strip_prefix("tip: ")));
    lines.collect::<Vec<_>>().join("; ")
}
