//! `pith install CLIENT`: adding pith to an MCP client's config.

mod desktop;
mod edit;
mod flags;
mod skill;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command};
use pith_session::files::{Readers, real, write_whole};

use self::edit::{Entry, Format};
use super::{Failure, Outcome, print};
use crate::settings::{FileError, TextFile};

/// Finds a folder of the user's.
type Folder = fn() -> Option<PathBuf>;

/// An MCP client, and where it keeps its servers.
struct Client {
    name: &'static str,
    format: Format,
    /// Its file for all projects.
    user: fn() -> Option<PathBuf>,
    /// Its file in a project.
    project: Option<&'static str>,
    /// Its folders of skills, if it has skills: for all projects, and in a project.
    skills: Option<(Folder, &'static str)>,
}

const SERVERS: Format = Format::Json("mcpServers");

const CLIENTS: [Client; 6] = [
    Client {
        name: "claude",
        format: SERVERS,
        user: || Some(folder_in("CLAUDE_CONFIG_DIR").or_else(dirs::home_dir)?.join(".claude.json")),
        project: Some(".mcp.json"),
        skills: Some((
            || Some(folder_in("CLAUDE_CONFIG_DIR").or_else(|| at_home(".claude"))?.join("skills")),
            ".claude/skills",
        )),
    },
    Client { name: "claude-desktop", format: SERVERS, user: desktop::config, project: None, skills: None },
    Client {
        name: "cursor",
        format: SERVERS,
        user: || at_home(".cursor/mcp.json"),
        project: Some(".cursor/mcp.json"),
        skills: Some((|| at_home(".cursor/skills"), ".cursor/skills")),
    },
    Client {
        name: "vscode",
        format: Format::Json("servers"),
        user: || None,
        project: Some(".vscode/mcp.json"),
        skills: Some((|| None, ".github/skills")),
    },
    Client {
        name: "codex",
        format: Format::Toml,
        user: || Some(folder_in("CODEX_HOME").or_else(|| at_home(".codex"))?.join("config.toml")),
        project: Some(".codex/config.toml"),
        skills: Some((|| at_home(".agents/skills"), ".agents/skills")),
    },
    Client {
        name: "gemini",
        format: SERVERS,
        user: || at_home(".gemini/settings.json"),
        project: Some(".gemini/settings.json"),
        skills: Some((|| at_home(".gemini/skills"), ".gemini/skills")),
    },
];

fn at_home(path: &str) -> Option<PathBuf> {
    Some(dirs::home_dir()?.join(path))
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(Into::into)
}

pub fn command() -> Command {
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    Command::new("install")
        .about("Add pith to an MCP client's config, keeping all else and a backup")
        .arg(Arg::new("client").value_name("CLIENT").required(true).value_parser(CLIENTS.map(|client| client.name)))
        .arg(switch("project").help("Use this folder's config, not the user's (vscode always does)"))
        .arg(switch("no-skill").help("Do not add the skill that teaches pith"))
        .arg(switch("print").help("Only show the entry"))
        .arg(
            Arg::new("flags")
                .value_name("FLAGS")
                .num_args(1..)
                .last(true)
                .help("Flags for the client to start pith with"),
        )
}

pub fn run(matches: &ArgMatches) -> Outcome {
    let named =
        CLIENTS.iter().find(|client| matches.get_one::<String>("client").is_some_and(|name| name == client.name));
    let client = named.ok_or_else(|| Failure::Usage("name a client".into()))?;
    // Desktop clients do not have the shell's PATH.
    let program = std::env::current_exe().map_err(|error| Failure::System(format!("cannot find myself: {error}")))?;
    let working = std::env::current_dir().unwrap_or_default();
    let given = matches.get_many::<String>("flags").map(|flags| flags.cloned().collect::<Vec<_>>());
    let arguments = given.map(|given| flags::prepare(&given, &working)).transpose().map_err(|why| {
        Failure::Usage(format!("{why}\nNothing was written. The flags after -- are those in pith --help"))
    })?;
    let entry = Entry { command: program.to_string_lossy().into_owned(), arguments };
    let user = (client.user)().filter(|_| !matches.get_flag("project"));
    let path = user.or(client.project.map(Into::into));
    let path =
        path.ok_or_else(|| Failure::Usage(format!("{} has only the user's config; leave out --project", client.name)))?;
    let by_hand = |error: FileError| {
        Failure::Failed(format!(
            "{error}\nThe file is unchanged. Mend it, or add what pith install {} --print shows",
            client.name
        ))
    };
    if matches.get_flag("print") {
        return print(&client.format.add(&path, "", &entry).map_err(by_hand)?);
    }
    let old = if path.exists() { TextFile::read(&path).map_err(by_hand)? } else { TextFile::default() };
    let new = client.format.add(&path, &old.text, &entry).map_err(by_hand)?;
    let add_skill = || {
        let (user, project) = client.skills.filter(|_| !matches.get_flag("no-skill"))?;
        let folder = user().filter(|_| !matches.get_flag("project")).unwrap_or(project.into());
        Some(format!("\n{}", skill::place(&folder)))
    };
    let rivals = mention(&client.format.playwright_entries(&old.text, &working));
    if new == old.text {
        return print(&format!("pith is already in {}.{}{rivals}", path.display(), add_skill().unwrap_or_default()));
    }
    let backup = replace(&path, &old.encode(&new));
    let backup = backup
        .map_err(|error| Failure::System(format!("cannot write {}: {error}. It is unchanged", path.display())))?;
    let kept = backup.map(|backup| format!(" The old file is {}.", backup.display())).unwrap_or_default();
    let fleeting = program.iter().any(|part| part == "_npx" || part == "archive-v0");
    let warning = "\nThis copy of pith is in a cache that may be cleared: install it for good, then run this again.";
    let advice = "\nFor a model that writes scripts, add `-- --tools run`: a task then costs far fewer tokens.";
    print(&format!(
        "Added pith to {}.{kept} Restart {} to use it.{}{rivals}{}{}",
        path.display(),
        client.name,
        add_skill().unwrap_or_default(),
        if fleeting { warning } else { "" },
        if entry.arguments.is_none() { advice } else { "" }
    ))
}

/// A line about the entries for Playwright MCP, whose tools have the names of ours.
fn mention(entries: &[String]) -> String {
    if entries.is_empty() {
        return String::new();
    }
    format!(
        "\nThis config also has Playwright MCP ({}), which is left as it is. Its tools have the same names as pith's, \
         so remove or disable it to be sure that the model uses pith.",
        entries.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
    )
}

/// Replaces a file in one step, through any link and with its permissions, and returns its backup.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<Option<PathBuf>> {
    let path = if path.is_symlink() { path.canonicalize().map(|path| real(&path)) } else { std::path::absolute(path) }?;
    let old = fs::metadata(&path).ok();
    let suffixes = [".bak".into()].into_iter().chain((2..).map(|number| format!(".bak{number}")));
    let mut names = suffixes.map(|suffix: String| PathBuf::from(format!("{}{suffix}", path.display())));
    let backup = names.find(|name| name.symlink_metadata().is_err()).filter(|_| old.is_some());
    write_whole(&path, Readers::Owner, |file| {
        file.write_all(bytes)?;
        if let Some(backup) = &backup {
            fs::copy(&path, backup)?;
        }
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    })?;
    Ok(backup)
}
