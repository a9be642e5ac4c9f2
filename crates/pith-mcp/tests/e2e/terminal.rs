//! A user at a shell, with a home, a working folder and sessions that no other test shares.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub struct Terminal(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Terminal {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pith"));
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("XDG_RUNTIME_DIR", self.0.path()).env("PLAYWRIGHT_MCP_DATA_DIR", self.path("data"));
        // Where sockets ignore XDG_RUNTIME_DIR, the name keeps tests apart.
        command.env("PITH_SESSION", self.session("main"));
        command.envs(std::env::var_os("PITH_TEST_BROWSER").map(|path| ("PLAYWRIGHT_MCP_EXECUTABLE_PATH", path)));
        command
    }

    /// The name of this terminal's `main` or `other` session.
    pub fn session(&self, which: &str) -> String {
        format!("{which}{}", self.0.path().file_name().unwrap().to_string_lossy().replace('.', "-"))
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        ran(&mut self.command(args))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, Some(0), "{args:?}: {ran:?}");
        ran.out
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("data/logs/playwright-mcp-server.log")).unwrap_or_default()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        for which in ["main", "other"] {
            let _ = self.command(&["close", "--session", &self.session(which)]).output();
        }
    }
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(30), "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}
