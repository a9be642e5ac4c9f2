//! The proxy's command line: its own flags, and everything else for upstream.

use std::ffi::OsString;

use clap::Command;
use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::error::ErrorKind;

use crate::filter::Options;
use crate::settings::{self, Flags};

const DEFAULT_COMMAND: [&str; 2] = ["npx", "@playwright/mcp"];

/// The proxy's own command line. Its flags are those that the settings table marks for it.
fn command() -> Command {
    Command::new("pith")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Relays MCP to Playwright MCP and shortens its replies")
        .args_override_self(true)
        .override_usage("pith --proxy [OPTIONS] [UPSTREAM FLAGS] [-- COMMAND...]")
        .arg(flag().hide(true))
        .args(settings::proxy_arguments())
        .after_help(
            "Each of these flags is also a variable: --budget is PLAYWRIGHT_MCP_BUDGET.\n\
             Every other flag goes to the server, which is COMMAND or else `npx @playwright/mcp`.",
        )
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
    let set = !variable.is_empty()
        && BoolishValueParser::new().parse_ref(&Command::new("pith"), None, &variable).unwrap_or(true);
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
        let mut command = command();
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
                Some(flag) if flag.get_num_args().is_some_and(|count| count.takes_values()) && name == text => {
                    ours.extend([arg].into_iter().chain(argv.next()));
                }
                Some(_) => ours.push(arg),
                None => theirs.push(arg),
            }
        }
        let flags = Flags::default().and(&command.try_get_matches_from_mut(ours)?);
        let settings = flags.resolve_for_proxy().map_err(|error| command.error(ErrorKind::ValueValidation, error))?;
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
            default_return_snapshot: settings.replies.default_return_snapshot,
            budget: settings.replies.budget,
            max_snapshot_size: settings.replies.max_size,
            block_trackers: settings.browser.blocking.trackers,
            additional_blocked_origins: settings.browser.blocking.blocked,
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
    fn flags_read_as_they_do_for_the_server() {
        let line = "--proxy --additional-blocked-origins a.test,b.test;c.test --additional-blocked-origins=d.test \
                    --default-return-snapshot --budget 900 --budget 50 --max-snapshot-size=0 --config missing.json";
        let options = plan(line).unwrap().options;
        let origins: Vec<_> = options.additional_blocked_origins.iter().map(ToString::to_string).collect();
        assert_eq!(origins, ["a.test", "b.test", "c.test", "d.test"]);
        assert!(options.default_return_snapshot && options.block_trackers);
        assert_eq!((options.budget, options.max_snapshot_size), (Some(50), 0));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, words) in [
            ("--additional-blocked-origins a*b", "is not an origin"),
            ("--max-snapshot-size big", "--max-snapshot-size"),
            ("--port 80", "stdio only"),
        ] {
            assert!(plan(line).unwrap_err().to_string().contains(words), "{line}");
        }
    }
}
