//! What the server lists, says, writes and listens on.

use super::set;
use crate::settings::draft::Draft;
use crate::settings::given::{Given, Read, choose};
use crate::settings::setting::{Setting, flag, flagless};
use crate::settings::{CAPS, Group, Images, LOCATOR, Level, dotenv};

/// The smallest `--budget`, in tokens. With less, a reply holds little but folds.
const LEAST_BUDGET: u64 = 100;
/// The words of `--tools`.
const SETS: [(&str, &[Group]); 4] = [
    ("browser", &[Group::Minimal, Group::Default]),
    ("minimal", &[Group::Minimal]),
    ("run", &[Group::Run]),
    ("locator", &LOCATOR),
];

pub fn replies() -> Vec<Setting> {
    vec![
        flag("tools LIST", "The tool sets to list: browser (the default), minimal, run, locator", |d, v| {
            set(&mut d.sets, groups(v.list()?, &SETS))
        })
        .keys(&["tools"]),
        flag("caps LIST", "More tools: vision, pdf, storage, network, testing, devtools, config", |d, v| {
            let words = v.list()?.into_iter().filter(|word| !word.starts_with("core") && word != "tabs");
            // Older releases of Playwright MCP had other names for two of them.
            let words = words.map(|word| word.replace("tracing", "devtools").replace("verify", "testing"));
            set(&mut d.caps, groups(words.collect(), &CAPS))
        })
        .keys(&["capabilities"]),
        flagless("List the locator set, with or without its page tools", |d, v| switch(d, v, Group::LocatorPage))
            .variable("TOOLS_PAGE"),
        flagless("The same for its locator tools", |d, v| switch(d, v, Group::LocatorActions))
            .variable("TOOLS_LOCATOR"),
        flagless("The same for pageScreenshot", |d, v| switch(d, v, Group::LocatorScreenshot))
            .variable("TOOLS_SCREENSHOT"),
        flag("budget TOKENS", "The most that a reply may cost (2000 tokens and 8000 bytes)", |d, v| {
            // The proxy has always taken any number, and raises one that is too small for a view.
            let least = if d.for_proxy { 0 } else { LEAST_BUDGET };
            set(&mut d.settings.replies.budget, v.number::<usize>(least))
        })
        .keys(&["budget"])
        .also_in_proxy(),
        flag("digest TOKENS", "The most that an action's account of a change may cost; 0 gives none (400)", |d, v| {
            set(&mut d.settings.replies.digest, v.number::<usize>(0))
        })
        .keys(&["digest"]),
        flag("max-snapshot-size BYTES", "Cut any reply at this size; 0 lifts the cap (102400)", |d, v| {
            set(&mut d.settings.replies.max_size, v.number::<usize>(0))
        })
        .keys(&["maxSnapshotSize"])
        .also_in_proxy(),
        flag("default-return-snapshot", "Actions return a view unless told not to", |d, v| {
            set(&mut d.settings.replies.default_return_snapshot, v.on())
        })
        .keys(&["defaultReturnSnapshot"])
        .also_in_proxy(),
        flag("snapshot-mode MODE", "full (the default), or none to give a view only when one is asked for", |d, v| {
            set(&mut d.settings.replies.no_views, v.choice(&[("full", false), ("incremental", false), ("none", true)]))
        })
        .keys(&["snapshot.mode"]),
        flag("snapshot-boxes", "Give each control's box in views", |d, v| set(&mut d.settings.replies.boxes, v.on()))
            .keys(&["snapshot.boxes"]),
        flag("codegen LANGUAGE", "typescript adds the Playwright line for each action (none)", |d, v| {
            let wanted = v.choice(&[("typescript", true), ("none", false)]);
            set(&mut d.settings.replies.codegen, wanted.map_err(|why| format!("{why}. For another, use pith --proxy")))
        })
        .keys(&["codegen"]),
        flag("image-responses MODE", "Screenshots in replies: allow (the default), omit or only", |d, v| {
            let modes =
                [("allow", Images::Allow), ("omit", Images::Omit), ("only", Images::Only), ("auto", Images::Allow)];
            set(&mut d.settings.replies.images, v.choice(&modes))
        })
        .keys(&["imageResponses"]),
        flag("console-level LEVEL", "Console messages to give: error, warning, info (the default) or debug", |d, v| {
            let levels =
                [("error", Level::Error), ("warning", Level::Warning), ("info", Level::Info), ("debug", Level::Debug)];
            set(&mut d.settings.replies.console_level, v.choice(&levels))
        })
        .keys(&["console.level"]),
        flag("redact-url-params LIST", "Query and fragment parameters whose values replies hide", |d, v| {
            set(&mut d.settings.replies.redact_url_params, v.list())
        })
        .keys(&["redactUrlParams"]),
        flag("secrets PATH", "A dotenv file. Typing a name types its value, and no reply shows a value", secrets)
            .variable("SECRETS_FILE")
            .keys(&["secrets"]),
        flag(
            "secret-origins LIST",
            "Enter these secrets only on their sites, as in 'KEY=a.com;PIN=*.b.com'",
            |d, v| set(&mut d.settings.secret_origins, crate::settings::secrets::origins(v)),
        )
        .keys(&["secretOrigins"]),
    ]
}

fn groups(words: Vec<String>, choices: &[(&str, &[Group])]) -> Read<Vec<Group>> {
    Ok(words.iter().map(|word| choose(word, choices)).collect::<Read<Vec<_>>>()?.concat())
}

fn switch(draft: &mut Draft, given: &Given, group: Group) -> Read<()> {
    given.on().map(|on| draft.switched.push((group, on)))
}

fn secrets(draft: &mut Draft, given: &Given) -> Read<()> {
    let mut secrets = match given.value.is_object() {
        true => given.pairs()?,
        false => dotenv::read(&given.path()?).map_err(|error| error.to_string())?,
    };
    // The last of a repeated name holds, and an empty value hides nothing.
    let mut seen = std::collections::HashSet::new();
    secrets.reverse();
    secrets.retain(|(name, value)| seen.insert(name.clone()) && !value.is_empty());
    secrets.reverse();
    set(&mut draft.settings.secrets, Ok(secrets))
}

pub fn files() -> Vec<Setting> {
    vec![
        // Read before all the others, as it is the lowest layer.
        flag("config PATH", "A JSON file of settings, in Playwright MCP's format", |_, _| Ok(())),
        flag("output-dir PATH", "Where downloads and unnamed files go (.pith in the working folder)", |d, v| {
            set(&mut d.settings.folders.output, folder(v))
        })
        .keys(&["outputDir", "browser.launchOptions.downloadsPath"]),
        flag("output-max-size BYTES", "Remove our oldest files there to stay under this size", |d, v| {
            v.number(0).map(|size: u64| d.settings.folders.output_max_size = Some(size).filter(|&size| size > 0))
        })
        .keys(&["outputMaxSize"]),
        flag("data-dir PATH", "Where profiles, logs and the ledger are kept", |d, v| set(&mut d.data_dir, v.path()))
            .keys(&["dataDir"]),
        flag("file-paths MODE", "How replies name files: relative (the default) or absolute", |d, v| {
            set(&mut d.settings.folders.absolute_paths, v.choice(&[("relative", false), ("absolute", true)]))
        })
        .keys(&["filePaths"]),
        flag("save-session", "Keep every call and reply in the output folder", |d, v| {
            set(&mut d.settings.folders.save_session, v.on())
        })
        .keys(&["saveSession"]),
        flag("allow-unrestricted-file-access", "Read and write files anywhere, and open file: addresses", |d, v| {
            set(&mut d.settings.folders.unrestricted, v.on())
        })
        .keys(&["allowUnrestrictedFileAccess"]),
        flag("ignore-roots", "Do not ask the client for its folders", |d, v| set(&mut d.settings.ignore_roots, v.on()))
            .keys(&["ignoreRoots"]),
    ]
}

/// Tools may write anywhere in the output folder, so it cannot be a whole disk.
fn folder(given: &Given) -> Read<std::path::PathBuf> {
    let path = given.path()?;
    match path.parent() {
        None => Err("cannot be the root of a disk; name a folder".into()),
        Some(_) if path.is_file() => Err(format!("{} is a file; name a folder", path.display())),
        Some(_) => Ok(path),
    }
}

pub fn http() -> Vec<Setting> {
    vec![
        flag("port PORT", "Serve Streamable HTTP at /mcp instead of stdio; 0 picks a free port", |d, v| {
            set(&mut d.port, v.number::<u16>(0))
        })
        .keys(&["server.port"]),
        flag("host HOST", "The address to listen on (localhost). Any but loopback needs a token", |d, v| {
            set(&mut d.host, v.text())
        })
        .keys(&["server.host"]),
        flag("allowed-hosts HOST...", "More names that the server may be reached by; * for any", |d, v| {
            set(&mut d.allowed_hosts, v.list())
        })
        .keys(&["server.allowedHosts"]),
        flag("auth-token TOKEN", "The bearer token that clients must send. Its variable keeps it out of ps", |d, v| {
            let token = v.text()?.trim().to_owned();
            let usable = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
            set(&mut d.token, usable.then_some(token).ok_or("expected ASCII without spaces".into()))
        })
        .keys(&["server.authToken"]),
        flag("max-clients COUNT", "The most clients that hold a browser context at once (32)", |d, v| {
            set(&mut d.max_clients, v.number::<u16>(1).map(usize::from))
        })
        .keys(&["server.maxClients"]),
        flag(
            "shared-browser-context",
            "All clients share one context and its cookies, each in tabs of its own",
            |d, v| set(&mut d.shared_context, v.on()),
        )
        .keys(&["sharedBrowserContext"]),
    ]
}
