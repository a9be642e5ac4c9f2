//! `pith install`, always on files in a temporary folder.

use std::fs;

use serde_json::{Value, json};

use crate::terminal::Terminal;

#[cfg(target_os = "linux")]
#[test]
fn each_client_gets_an_entry_in_its_own_file() {
    let terminal = Terminal::new();
    for (client, file, key) in [
        ("claude", "home/.claude.json", "\"mcpServers\""),
        ("claude-desktop", "home/.config/Claude/claude_desktop_config.json", "\"mcpServers\""),
        ("cursor", "home/.cursor/mcp.json", "\"mcpServers\""),
        ("vscode", ".vscode/mcp.json", "\"servers\""),
        ("codex", "home/.codex/config.toml", "[mcp_servers.pith]"),
        ("gemini", "home/.gemini/settings.json", "\"mcpServers\""),
    ] {
        let install = |more: &[&str]| {
            crate::terminal::ran(
                terminal.command(&["install", client]).args(more).env_clear().env("HOME", terminal.path("home")),
            )
        };
        let printed = install(&["--print"]).out;
        assert!(printed.contains(key) && !terminal.path(file).exists(), "{client}: {printed}");
        assert_eq!(install(&[]).code, Some(0));
        assert_eq!(terminal.read(file), printed);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_skill_goes_where_a_client_has_skills() {
    let terminal = Terminal::new();
    let install = |arguments: &[&str]| {
        let mut command = terminal.command(&["install"]);
        crate::terminal::ran(command.args(arguments).env_clear().env("HOME", terminal.path("home"))).out
    };
    assert!(!install(&["claude-desktop"]).contains("skill") && !install(&["claude", "--no-skill"]).contains("skill"));
    for (arguments, folder) in [
        (&["claude"][..], "home/.claude"),
        (&["claude", "--project"], ".claude"),
        (&["cursor"], "home/.cursor"),
        (&["vscode"], ".github"),
        (&["codex"], "home/.agents"),
        (&["gemini"], "home/.gemini"),
    ] {
        install(arguments);
        assert!(terminal.read(&format!("{folder}/skills/pith/SKILL.md")).contains("pith inspect"), "{folder}");
    }
    terminal.write(".claude/skills/pith/SKILL.md", "My own notes");
    install(&["claude", "--project"]);
    assert_eq!(terminal.read(".claude/skills/pith/SKILL.md.bak"), "My own notes");
}

#[test]
fn a_config_keeps_its_form_and_its_backups() {
    let terminal = Terminal::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let head = "\u{feff}{\r\n  // für alle\r\n  \"servers\": {\r\n    \"other\": {\"command\": \"x\"},\r\n";
    let old = utf16(&format!("{head}  }},\r\n}}\r\n"));
    terminal.write(".vscode/mcp.json", &old);
    terminal.ok(&["install", "vscode"]);
    let new = fs::read(terminal.path(".vscode/mcp.json")).unwrap();
    assert!(new.starts_with(&utf16(&format!("{head}    \"pith\": {{\r\n"))));
    assert!(terminal.ok(&["install", "vscode"]).contains("already"));
    terminal.ok(&["install", "vscode", "--", "--headed"]);
    assert_eq!(
        [".bak", ".bak2"].map(|end| fs::read(terminal.path(&format!(".vscode/mcp.json{end}"))).unwrap()),
        [old, new]
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let terminal = Terminal::new();
    terminal.write("dotfiles/mcp.json", "{}");
    fs::set_permissions(terminal.path("dotfiles/mcp.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("dotfiles/mcp.json", terminal.path(".mcp.json")).unwrap();
    terminal.ok(&["install", "claude", "--project", "--", "--caps", "pdf"]);
    let config: Value = serde_json::from_str(&terminal.read("dotfiles/mcp.json")).unwrap();
    assert_eq!(config["mcpServers"]["pith"]["args"], json!(["--caps", "pdf"]));
    assert!(terminal.path(".mcp.json").is_symlink());
    assert_eq!(terminal.path(".mcp.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_broken_config_is_left_untouched() {
    let terminal = Terminal::new();
    let broken = "{\n  \"mcpServers\": {\n    \"a\": oops\n";
    terminal.write(".mcp.json", broken);
    let ran = terminal.run(&["install", "claude", "--project"]);
    assert!(ran.code == Some(1) && ran.err.contains(".mcp.json, line 3"), "{ran:?}");
    assert!(terminal.read(".mcp.json") == broken && !terminal.path(".mcp.json.bak").exists());
}

#[test]
fn flags_that_pith_would_not_start_with_are_not_written() {
    let terminal = Terminal::new();
    for (flags, words) in [
        ("--no-such-flag", "--no-such-flag"),
        ("--headles", "'--headless'"),
        ("--budget lots", "--budget: expected a whole number"),
        ("--secrets missing.env", "missing.env"),
        ("--isolated --user-data-dir p", "either"),
        ("--port 8931", "stdio"),
        ("--help", "--help"),
        ("doctor", "doctor"),
        ("--proxy --budget lots", "--budget"),
    ] {
        let ran = terminal.run(&[vec!["install", "vscode", "--"], flags.split(' ').collect()].concat());
        assert!(ran.code == Some(2) && ran.err.contains(words), "{flags}: {ran:?}");
        assert!(!terminal.path(".vscode").exists() && !terminal.path(".github").exists());
    }
}

#[test]
fn relative_paths_are_written_as_absolute_ones() {
    let terminal = Terminal::new();
    terminal.write("a.js", "");
    terminal.write("b.js", "");
    let here = format!("{}{}", pith_session::files::real(&terminal.path("")).display(), std::path::MAIN_SEPARATOR);
    for (given, written) in [
        ("--output-dir ./out --caps pdf", "--output-dir @out --caps pdf"),
        ("--data-dir=d --init-script a.js b.js", "--data-dir=@d --init-script @a.js @b.js"),
        ("--executable-path brave --user-data-dir ~/p", "--executable-path brave --user-data-dir ~/p"),
        ("--secrets ${workspaceFolder}/.env", "--secrets ${workspaceFolder}/.env"),
        ("--proxy --theirs --config c.json -- npx x", "--proxy --theirs --config @c.json -- npx x"),
    ] {
        let printed = terminal.ok(&[vec!["install", "vscode", "--print", "--"], given.split(' ').collect()].concat());
        let written: Vec<_> = written.split(' ').map(|word| word.replace('@', &here)).collect();
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["servers"]["pith"]["args"], json!(written));
    }
}

#[test]
fn an_entry_for_playwright_is_mentioned_and_kept() {
    let terminal = Terminal::new();
    let install = |client| terminal.ok(&["install", client, "--project"]);
    assert!(!install("cursor").contains("Playwright"));
    terminal.write(".mcp.json", r#"{"mcpServers": {"web": {"args": ["@playwright/mcp@latest"]}, "db": {}}}"#);
    terminal.write(".codex/config.toml", "[mcp_servers.web]\nargs = ['@playwright/mcp']\n[mcp_servers.db]\n");
    for client in ["claude", "claude", "codex"] {
        crate::client::shows(&install(client), "also has Playwright MCP (\"web\")");
    }
    assert!(terminal.read(".mcp.json").contains("@playwright/mcp@latest"));
}
