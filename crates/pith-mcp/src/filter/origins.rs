//! The block list, written so that Playwright MCP matches it.

use std::ffi::{OsStr, OsString};

use pith_browser::policy::{Block, Blocking, Pattern, trackers};
use serde_json::Value;
use url::Url;

use super::Options;

const BLOCKED: Setting = Setting { flag: "--blocked-origins", variable: "BLOCKED_ORIGINS", key: "blockedOrigins" };
const ALLOWED: Setting = Setting { flag: "--allowed-origins", variable: "ALLOWED_ORIGINS", key: "allowedOrigins" };

/// A list of origins that upstream takes from a flag, or else a variable, or else its config file.
struct Setting {
    flag: &'static str,
    variable: &'static str,
    key: &'static str,
}

impl Setting {
    fn origins(&self, args: &[OsString]) -> Vec<String> {
        let configured = || {
            let path = given(args, "--config", "CONFIG").pop()?;
            from_config(&crate::settings::read_text(path.as_ref()).ok()?, self.key)
        };
        let mut lists = given(args, self.flag, self.variable);
        if lists.is_empty() {
            lists = configured().unwrap_or_default();
        }
        let each = lists.iter().flat_map(|list| list.split(';')).map(str::trim);
        each.filter(|origin| !origin.is_empty()).map(String::from).collect()
    }
}

/// Every value of a flag, or else its variable.
fn given(args: &[OsString], flag: &str, variable: &str) -> Vec<String> {
    let (values, _) = take_flag(args, flag);
    let variable = std::env::var(format!("PLAYWRIGHT_MCP_{variable}")).ok().filter(|value| !value.is_empty());
    if values.is_empty() { variable.into_iter().collect() } else { values }
}

/// Separates the values of `flag` from the other arguments.
fn take_flag(args: &[OsString], flag: &str) -> (Vec<String>, Vec<OsString>) {
    let (mut values, mut others) = (Vec::new(), Vec::new());
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        match arg.to_str().and_then(|arg| arg.strip_prefix(flag)) {
            Some("") => values.extend(args.next().map(|value| value.to_string_lossy().into_owned())),
            Some(joined) if joined.starts_with('=') => values.push(joined[1..].into()),
            _ => others.push(arg.clone()),
        }
    }
    (values, others)
}

/// A list under `network` in a config file, which is JSON or INI. A broken file is upstream's to report.
fn from_config(text: &str, key: &str) -> Option<Vec<String>> {
    if let Ok(config) = serde_json::from_str::<Value>(text) {
        return Some(config["network"][key].as_array()?.iter().filter_map(Value::as_str).map(String::from).collect());
    }
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let ours = pairs.filter(|(name, _)| name.trim().trim_start_matches("network.").trim_end_matches("[]") == key);
    Some(ours.map(|(_, value)| value.trim().trim_matches(['"', '\'']).into()).collect())
}

/// Upstream turns an entry into the glob `ORIGIN/**` if it is an address, and otherwise into `*://ENTRY/**`.
/// So `*.a.com` alone would miss `a.com` and every port, and an address would lose its path.
fn globs(pattern: &Pattern) -> Vec<String> {
    let host = pattern.host.as_str();
    if let (Some(scheme), Some(port), "", false) = (&pattern.scheme, pattern.port, &*pattern.path, host.is_empty()) {
        let below = pattern.subdomains.then(|| format!("{scheme}://*.{host}:{port}"));
        return [format!("{scheme}://{host}:{port}")].into_iter().chain(below).collect();
    }
    let subdomains = match (pattern.subdomains, host) {
        (_, "") => "*",
        (true, _) => "{,*.}",
        (false, _) => "",
    };
    let port = match pattern.port {
        None => "{,:*}".into(),
        Some(port @ (80 | 443)) => format!("{{,:{port}}}"),
        Some(port) => format!("{{:{port}}}"),
    };
    vec![format!("{subdomains}{host}{port}{}{}", pattern.path, if pattern.path.is_empty() { "" } else { "*" })]
}

impl Options {
    /// What to block, in the patterns that Playwright MCP's `--blocked-origins` matches.
    pub fn blocked_origins(&self) -> Vec<String> {
        let listed = if self.block_trackers { trackers() } else { &[] };
        listed.iter().chain(&self.additional_blocked_origins).flat_map(globs).collect()
    }

    /// Playwright MCP's arguments: `args`, with one `--blocked-origins` that holds [`Options::blocked_origins`] and
    /// whatever `args`, the environment or the `--config` file already block. With `--allowed-origins` the default
    /// list is left out, since everything else is blocked anyway.
    pub fn upstream_args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
        let args: Vec<OsString> = args.into_iter().map(|arg| arg.as_ref().into()).collect();
        let mut origins = self.under(&args).blocked_origins();
        for own in BLOCKED.origins(&args) {
            // What we cannot read may be a glob of upstream's.
            let pattern = own.parse().ok().filter(|_| !own.contains('{'));
            origins.extend(pattern.as_ref().map_or_else(|| vec![own.clone()], globs));
        }
        let mut seen = std::collections::HashSet::new();
        origins.retain(|origin| seen.insert(origin.clone()));
        let (_, mut args) = take_flag(&args, BLOCKED.flag);
        if !origins.is_empty() {
            args.extend([BLOCKED.flag.into(), origins.join(";").into()]);
        }
        args
    }

    /// The options in force when upstream has these arguments.
    pub(crate) fn under(&self, args: &[OsString]) -> Self {
        Self { block_trackers: self.block_trackers && ALLOWED.origins(args).is_empty(), ..self.clone() }
    }

    /// If we block the address in an error, or else the one asked for, says so and how to lift the block.
    pub(super) fn explain_block(&self, error: &str, asked: Option<&str>) -> Option<String> {
        let named = error.split_once(" at ").and_then(|(_, rest)| rest.split_whitespace().next());
        named.into_iter().chain(asked).find_map(|address| self.why_blocked(address))
    }

    fn why_blocked(&self, address: &str) -> Option<String> {
        let url =
            Url::parse(address).ok().filter(Url::has_host).or_else(|| format!("https://{address}").parse().ok())?;
        let blocked = self.additional_blocked_origins.clone();
        let block = Blocking { trackers: self.block_trackers, blocked, allowed: Vec::new() }.judge(&url, None)?;
        let host = url.host_str()?;
        Some(match block {
            Block::Tracker => {
                format!("{host} is on pith's list of trackers. Restart with --no-block-trackers to open it.")
            }
            Block::User => format!("{host} is blocked by --additional-blocked-origins. Remove it there to open it."),
        })
    }
}
