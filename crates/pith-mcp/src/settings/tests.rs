use std::time::Duration;

use pith_browser::options::{Engine, Profile, Remote};
use tempfile::TempDir;

use super::*;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    fn resolve(&self, flags: &[&str], variables: &[(&str, &str)]) -> Result<Settings, String> {
        let command = clap::Command::new("pith").no_binary_name(true).args(arguments(false));
        let variables = variables.iter().map(|(name, value)| (format!("PLAYWRIGHT_MCP_{name}"), value.to_string()));
        let flags = Flags::default().and(&command.try_get_matches_from(flags).unwrap());
        flags.resolve_in(self.0.path(), variables.collect()).map_err(|error| error.to_string())
    }
}

fn resolve(flags: &[&str], variables: &[(&str, &str)]) -> Result<Settings, String> {
    Folder::with(&[]).resolve(flags, variables)
}

fn size(settings: &Settings) -> (u32, u32) {
    settings.browser.pages.viewport.map(|viewport| (viewport.width, viewport.height)).unwrap()
}

/// The same text as editors on every system save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into(),
    ]
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_config() {
    let config = br#"{"budget": 500, "digest": 50, "maxSnapshotSize": 5, "browser": {"browserName": "webkit"}}"#;
    let settings = Folder::with(&[("c.json", config)])
        .resolve(
            &["--config", "c.json", "--budget", "700", "--browser", "firefox", "--headless"],
            &[("BUDGET", "600"), ("DIGEST", "60"), ("MAX_SNAPSHOT_SIZE", ""), ("HEADLESS", "false")],
        )
        .unwrap();
    assert_eq!((settings.replies.budget, settings.replies.digest, settings.replies.max_size), (Some(700), 60, 5));
    assert_eq!((settings.browser.launch.engine, settings.browser.launch.headed), (Engine::Firefox, false));
}

#[test]
fn a_config_reads_alike_however_it_was_saved_and_its_paths_start_beside_it() {
    let text = "// ours\n{\n\"$schema\": \"x\", \"outputDir\": \"out\", \"extension\": false,\n\"browser\": {\"contextOptions\": \
        {\"locale\": \"é\", \"viewport\": {\"width\": 800, \"height\": 600},},},\n}";
    for bytes in savings(text) {
        let folder = Folder::with(&[("etc/c.json", &bytes)]);
        let settings = folder.resolve(&[], &[("CONFIG", "etc/c.json")]).unwrap();
        assert_eq!(settings.folders.output, Some(folder.0.path().join("etc/out")));
        assert_eq!((size(&settings), settings.browser.pages.locale.as_deref()), ((800, 600), Some("é")));
    }
}

#[test]
fn a_bad_file_is_named_with_its_line_and_cause() {
    for (flag, bytes, expected) in [
        (
            "--config",
            &b"{\n\"browser\": {\n\"isolatd\": true}}"[..],
            "line 3: pith has no setting browser.isolatd. Did you mean isolated?",
        ),
        (
            "--config",
            b"{\n\"timeouts\": {\"action\": \"soon\"}}",
            "line 2: timeouts.action: expected a number of milli",
        ),
        ("--config", b"{\n\n\"outputDir\": \"C:\\Users\"}", "line 3: not valid JSON"),
        ("--config", b"{\"browser\": \"firefox\"}", "browser should be an object"),
        ("--config", b"", "is empty"),
        ("--secrets", b"A=1\n\nhunter2\n", "line 3: expected NAME=value"),
        ("--secrets", b"A=1\nB=\"hunter2\n", "line 2: the quote is never closed"),
        ("--secrets", b"A=1\nB=hunter2\xe9\n", "line 2: is not Unicode text"),
        ("--storage-state", br#"{"cookies": [{"name": "a", "value": "hunter2"}]}"#, "cookies[0]: needs a \"domain\""),
        (
            "--storage-state",
            br#"[{"name": "a", "value": "hunter2; b", "domain": "a"}]"#,
            "cookies[0]: its \"value\" has",
        ),
        ("--storage-state", br#"{"token": "hunter2"}"#, "is not a storage state"),
    ] {
        let error = Folder::with(&[("given", bytes)]).resolve(&[flag, "given"], &[]).unwrap_err();
        assert!(error.contains("given") && error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn secrets_read_as_people_write_them() {
    let text = "# shop\nexport A=old\nA = pa$$#wörd # note\n\nB=\"x \\\"y\\\"\\nz\" # note\nC='a\\n # b'\nD=\"one\ntwo\"\nE=\nF: a=b";
    let expected = [("A", "pa$$#wörd"), ("B", "x \"y\"\nz"), ("C", "a\\n # b"), ("D", "one\ntwo"), ("F", "a=b")];
    for bytes in savings(text) {
        let settings = Folder::with(&[(".env", &bytes)]).resolve(&[], &[("SECRETS_FILE", ".env")]).unwrap();
        assert_eq!(settings.secrets, expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
}

#[test]
fn secrets_are_bound_to_sites_by_a_flag_or_the_config_file() {
    let config =
        br#"{"secrets": "env", "secretOrigins": {"A": ["a.test", "*.b.test", "d.test"], "B": "https://c.test"}}"#;
    let folder = Folder::with(&[("env", b"A=one\nB=two"), ("c.json", config)]);
    let listed = "A=a.test,*.b.test; B=https://c.test;A=d.test";
    for flags in [&["--secrets", "env", "--secret-origins", listed][..], &["--config", "c.json"]] {
        let bound = serde_json::json!({"A": ["a.test", "*.b.test", "d.test"], "B": ["https://c.test:443"]});
        assert_eq!(folder.resolve(flags, &[]).unwrap().to_json()["secretOrigins"], bound);
    }
    for (given, fault) in [
        ("a.test", "NAME="),
        ("A=", "NAME="),
        ("A=a b", "not an origin"),
        ("A=a.test/in", "path"),
        ("C=a.test", "names C"),
    ] {
        let error = folder.resolve(&["--secrets", "env", "--secret-origins", given], &[]).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_malformed_otpauth_address_is_refused_without_being_quoted() {
    let folder = Folder::with(&[("env", b"OTP=otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&digits=2")]);
    let error = folder.resolve(&["--secrets", "env"], &[]).unwrap_err();
    assert!(error.contains("OTP") && error.contains("digits") && !error.contains("GEZD"), "{error}");
}

#[test]
fn cookies_exported_by_an_extension_are_a_storage_state() {
    let text = br#"[{"name": "a", "value": 7, "domain": " .a.test ", "expirationDate": 1900000000.5, "sameSite": "no_restriction",
        "secure": true}, {"name": "b", "value": "", "url": "http://b.test/x", "sameSite": null, "expires": 1900000000000}]"#;
    let settings = Folder::with(&[("s.json", text)]).resolve(&["--storage-state", "s.json"], &[]).unwrap();
    let cookies = settings.browser.pages.storage_state.unwrap().cookies;
    let read: Vec<_> = cookies.iter().map(|c| (&*c.value, &*c.domain, c.expires, &*c.same_site, c.secure)).collect();
    assert_eq!(read, [("7", ".a.test", 1_900_000_000.5, "None", true), ("", "b.test", 1.9e9, "Lax", false)]);
    assert_eq!(settings.browser.launch.profile, Profile::Temporary);
}

#[test]
fn a_cookies_txt_is_a_storage_state() {
    let read = |text: &str| {
        let settings = Folder::with(&[("c.txt", text.as_bytes())]).resolve(&["--storage-state", "c.txt"], &[])?;
        let cookies = settings.browser.pages.storage_state.unwrap().cookies.into_iter();
        let each = cookies.map(|c| {
            format!("{}={} {}{} {} {} {}", c.name, c.value, c.domain, c.path, c.expires, c.secure, c.http_only)
        });
        Ok::<Vec<String>, String>(each.collect())
    };
    let text = "# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_a.test\tTRUE\t/\tTRUE\t1900000000\tsid\tx y=\r\n\
        b.test:8080\tFALSE\t/app\tfalse\t0\tempty\r\n.c.test  TRUE  /  FALSE  13544473600000000  n  1";
    let wanted = [
        "sid=x y= .a.test/ 1900000000 true true",
        "empty= b.test/app -1 false false",
        "n=1 .c.test/ 1900000000 false false",
    ];
    assert_eq!(read(text).unwrap(), wanted);
    assert_eq!(read("a.test\tFALSE\t/\tFALSE\t\tn\t1").unwrap(), ["n=1 a.test/ -1 false false"]);
    for (line, cause) in
        [("a.test\t/\tn\tsecret", "seven fields"), ("a.test\tTRUE\t/\tTRUE\tsoon\tn\tsecret", "expiry")]
    {
        let error = read(&format!("# Cookies\n{line}")).unwrap_err();
        assert!(error.contains("line 2") && error.contains(cause) && !error.contains("secret"), "{error}");
    }
}

#[test]
fn a_storage_state_may_hold_half_an_emoji() {
    let text = br#"{"origins": [{"origin": "http://a.test", "localStorage":
        [{"name": "draft", "value": "\ud83e\udd80 \ud83e \udd80 \\ud83e"}]}]}"#;
    let settings = Folder::with(&[("s.json", text)]).resolve(&["--storage-state", "s.json"], &[]).unwrap();
    let origins = settings.browser.pages.storage_state.unwrap().origins;
    assert_eq!(origins[0].local_storage[0].value, "🦀 \u{fffd} \u{fffd} \\ud83e");
}

#[test]
fn a_file_is_written_back_as_it_was_saved() {
    // Lone carriage returns are the one form that is not kept: they become line feeds.
    for bytes in savings("für\n🦀\n").into_iter().filter(|bytes| !bytes.ends_with(b"\r")) {
        let file = TextFile::read_from("file".as_ref(), &bytes[..]).unwrap();
        assert_eq!((file.text.as_str(), file.encode(&file.text)), ("für\n🦀\n", bytes));
    }
}

#[test]
fn what_cannot_be_honoured_stops_with_the_alternative() {
    for (flags, expected) in [
        (&["--extension"][..], "--cdp-endpoint"),
        (&["--init-page", "a.ts"], "--init-script"),
        (&["--browser", "webkit"], "pith --proxy --browser webkit"),
        (&["--codegen", "python"], "typescript"),
        (&["--caps", "vison"], "vision, pdf"),
        (&["--device", "iPhon 15"], "Did you mean iPhone 15?"),
        (&["--device", "iPhone 15", "--mobile"], "--device"),
        (&["--isolated", "--user-data-dir", "p"], "either"),
        (&["--port", "1", "--user-data-dir", "p"], "--shared-browser-context"),
        (&["--port", "70000"], "--port: the number is too large"),
        (&["--viewport-size", "0x5"], "1280x720"),
        (&["--timeout-action", "-1"], "milliseconds"),
        (&["--proxy-bypass", "a.test"], "--proxy-server"),
        (&["--blocked-origins", "a b"], "is not an origin"),
    ] {
        let error = resolve(flags, &[]).unwrap_err();
        assert!(error.contains(expected), "{flags:?}: {error}");
    }
    assert_eq!(resolve(&[], &[("ISOLATED", "maybe")]).unwrap_err(), "PLAYWRIGHT_MCP_ISOLATED: expected true or false");
}

#[test]
fn a_device_gives_way_to_an_explicit_size() {
    assert_eq!(size(&resolve(&["--device", "iphone 15 landscape"], &[]).unwrap()), (734, 343));
    let settings = resolve(&["--viewport-size", "400, 500", "--device", "iPhone 15"], &[]).unwrap();
    assert_eq!((size(&settings), settings.browser.pages.viewport.unwrap().scale), ((400, 500), 3.0));
    assert!(resolve(&["--mobile"], &[]).unwrap().browser.pages.user_agent.unwrap().contains("Android"));
}

#[test]
fn a_group_variable_chooses_the_locator_set_and_its_defaults() {
    let settings = resolve(&[], &[("TOOLS_SCREENSHOT", "false"), ("VIEWPORT_WIDTH", "900")]).unwrap();
    assert_eq!(
        (&settings.tools.0[..], size(&settings)),
        (&[Group::LocatorPage, Group::LocatorActions][..], (900, 1000))
    );
    assert!(settings.folders.data.ends_with(".playwright-mcp-server"));
    let settings = resolve(&["--tools", "minimal", "--caps", "core,pdf", "--caps=vision"], &[]).unwrap();
    assert_eq!(settings.tools.0, [Group::Minimal, Group::Pdf, Group::Vision]);
}

#[test]
fn each_working_folder_has_a_lasting_profile_and_an_unwatched_browser_idles_out() {
    let (first, second) = (resolve(&[], &[]).unwrap(), resolve(&["--headed"], &[]).unwrap());
    assert!(matches!(first.browser.launch.profile, Profile::Default(_)));
    assert_ne!(first.browser.launch.profile, second.browser.launch.profile);
    assert_eq!((first.idle_timeout, second.idle_timeout), (Some(Duration::from_secs(3600)), None));
    assert_eq!(resolve(&["--idle-timeout", "0"], &[]).unwrap().idle_timeout, None);
}

#[test]
fn credentials_are_read_and_never_shown() {
    let folder = Folder::with(&[(".env", b"KEY=hunter2")]);
    let proxied = ["--proxy-server", "sam:hunter2%40@proxy.test:3128", "--secrets", ".env", "--port", "0"];
    let proxied = folder.resolve(&proxied, &[("AUTH_TOKEN", "hunter2")]).unwrap();
    let proxy = proxied.browser.launch.proxy.clone().unwrap();
    assert_eq!(
        (&*proxy.server, proxy.credentials),
        ("http://proxy.test:3128", Some(("sam".into(), "hunter2@".into())))
    );
    let url = "wss://grid.test/hunter2?key=hunter2";
    let hosted = resolve(&["--cdp-endpoint", url, "--cdp-header", "A: hunter2", "B: c:d"], &[]).unwrap();
    let headers = vec![("A".into(), "hunter2".into()), ("B".into(), "c:d".into())];
    assert_eq!(hosted.browser.launch.remote, Some(Remote::Cdp(url.into(), headers)));
    let shown = format!("{}{}", proxied.to_json(), hosted.to_json());
    assert!(shown.contains("KEY") && shown.contains("grid.test") && !shown.contains("hunter2"), "{shown}");
}
