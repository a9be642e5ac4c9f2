//! The proxy's command line: its own flags, and everything else for upstream.

use std::ffi::OsString;

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::filter::{Options, Pattern};

const DEFAULT_COMMAND: [&str; 2] = ["npx", "@playwright/mcp"];

/// Relays MCP to Playwright MCP and shortens its replies
#[derive(Debug, Parser)]
#[command(
    name = "pith",
    version,
    args_override_self = true,
    override_usage = "pith --proxy [OPTIONS] [UPSTREAM FLAGS] [-- COMMAND...]",
    after_help = "Every other flag goes to the server, which is COMMAND or else `npx @playwright/mcp`."
)]
struct Flags {
    #[arg(long, hide = true)]
    proxy: bool,
    /// Actions return the page unless return_snapshot is false
    #[arg(long, env = "PLAYWRIGHT_MCP_DEFAULT_RETURN_SNAPSHOT", value_parser = BoolishValueParser::new())]
    default_return_snapshot: bool,
    /// The most tokens in a view of the page [default: 2000, and 8000 bytes]
    #[arg(long, env = "PLAYWRIGHT_MCP_BUDGET", value_name = "TOKENS")]
    budget: Option<usize>,
    /// Cut every text at this size; 0 lifts the cap
    #[arg(long, env = "PLAYWRIGHT_MCP_MAX_SNAPSHOT_SIZE", value_name = "BYTES")]
    #[arg(default_value_t = Options::default().max_snapshot_size)]
    max_snapshot_size: usize,
    /// Do not block ads and trackers
    #[arg(long, env = "PLAYWRIGHT_MCP_NO_BLOCK_TRACKERS", value_parser = BoolishValueParser::new())]
    no_block_trackers: bool,
    /// More origins to block, separated by semicolons
    #[arg(long, env = "PLAYWRIGHT_MCP_ADDITIONAL_BLOCKED_ORIGINS", value_name = "ORIGINS", value_parser = origins)]
    additional_blocked_origins: Vec<Vec<Pattern>>,
}

fn origins(list: &str) -> Result<Vec<Pattern>, pith_browser::policy::BadPattern> {
    list.split(';').filter(|origin| !origin.trim().is_empty()).map(str::parse).collect()
}

/// `--proxy`, for the help of the main command.
pub fn flag() -> clap::Arg {
    let help = "Relay to Playwright MCP and shorten its replies; see --proxy --help [env: PLAYWRIGHT_MCP_PROXY]";
    clap::Arg::new("proxy").long("proxy").action(clap::ArgAction::SetTrue).help(help)
}

/// This process's arguments, if they or the variable ask for the proxy. The variable leaves commands alone.
pub fn asked_for() -> Option<Vec<OsString>> {
    let argv: Vec<OsString> = std::env::args_os().skip(1).collect();
    let variable = std::env::var_os("PLAYWRIGHT_MCP_PROXY").unwrap_or_default();
    let set =
        !variable.is_empty() && BoolishValueParser::new().parse_ref(&Flags::command(), None, &variable).unwrap_or(true);
    let flagged = argv.iter().take_while(|arg| *arg != "--").any(|arg| arg == "--proxy");
    let commanded = argv.first().is_some_and(|first| !first.as_encoded_bytes().starts_with(b"-"));
    (!commanded && (flagged || set)).then_some(argv)
}

/// What to start, and how to treat its replies.
#[derive(Debug)]
pub struct Plan {
    pub options: Options,
    pub program: OsString,
    pub args: Vec<OsString>,
}

impl Plan {
    /// Reads the arguments after the program's name.
    pub fn parse(argv: Vec<OsString>) -> Result<Self, clap::Error> {
        // An empty variable is unset.
        let unset_empty = |arg: clap::Arg| match arg.get_env().and_then(std::env::var_os) {
            Some(value) if value.is_empty() => arg.env(None),
            _ => arg,
        };
        let mut command = Flags::command().mut_args(unset_empty);
        command.build();
        let (mut ours, mut theirs) = (vec![OsString::from("pith")], Vec::new());
        let mut argv = argv.into_iter();
        while let Some(arg) = argv.next().filter(|arg| arg != "--") {
            let text = arg.to_string_lossy().into_owned();
            let name = text.split('=').next().unwrap_or_default();
            let spelled = |flag: &&clap::Arg| {
                flag.get_long().is_some_and(|long| name == format!("--{long}"))
                    || flag.get_short().is_some_and(|short| name == format!("-{short}"))
            };
            match command.get_arguments().find(spelled) {
                Some(flag) if flag.get_action().takes_values() && name == text => {
                    ours.extend([arg].into_iter().chain(argv.next()));
                }
                Some(_) => ours.push(arg),
                None => theirs.push(arg),
            }
        }
        let flags: Flags = clap::FromArgMatches::from_arg_matches(&command.try_get_matches_from_mut(ours)?)?;
        let (program, mut args) = match argv.next() {
            Some(program) => (program, argv.collect::<Vec<_>>()),
            None => (DEFAULT_COMMAND[0].into(), vec![DEFAULT_COMMAND[1].into()]),
        };
        if theirs.iter().any(|arg| arg.to_string_lossy().split('=').next() == Some("--port")) {
            let message = "the proxy speaks stdio only, and --port would move Playwright MCP to HTTP; leave it out";
            return Err(command.error(ErrorKind::ArgumentConflict, message));
        }
        args.append(&mut theirs);
        let options = Options {
            default_return_snapshot: flags.default_return_snapshot,
            budget: flags.budget,
            max_snapshot_size: flags.max_snapshot_size,
            block_trackers: !flags.no_block_trackers,
            additional_blocked_origins: flags.additional_blocked_origins.concat(),
        };
        let options = options.under(&args);
        Ok(Self { args: options.upstream_args(args), options, program })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(line: &str) -> Result<Plan, clap::Error> {
        Plan::parse(line.split(' ').map(OsString::from).collect())
    }

    #[test]
    fn flags_that_are_not_ours_go_upstream_in_order() {
        let plan =
            plan("--proxy --headless --budget 900 --proxy-server x:1 --no-block-trackers --caps=vision").unwrap();
        assert_eq!(plan.program, "npx");
        assert_eq!(plan.args, ["@playwright/mcp", "--headless", "--proxy-server", "x:1", "--caps=vision"]);
        assert_eq!((plan.options.budget, plan.options.max_snapshot_size), (Some(900), 102_400));
    }

    #[test]
    fn every_list_of_origins_ends_up_in_one_flag() {
        let line = "--no-block-trackers --additional-blocked-origins=a.test;b.test:81; --blocked-origins *.c.test \
                    -- node cli.js --budget --blocked-origins=https://d.test;ads*.test";
        let plan = plan(line).unwrap();
        let merged = "a.test{,:*};b.test{:81};https://d.test:443;ads*.test;{,*.}c.test{,:*}";
        assert_eq!(plan.program, "node");
        assert_eq!(plan.args, ["cli.js", "--budget", "--blocked-origins", merged]);
    }

    #[test]
    fn mistakes_are_named() {
        for (line, words) in [
            ("--additional-blocked-origins a,b", "is not an origin"),
            ("--max-snapshot-size big", "--max-snapshot-size"),
            ("--port 80", "stdio only"),
        ] {
            assert!(plan(line).unwrap_err().to_string().contains(words), "{line}");
        }
    }
}
