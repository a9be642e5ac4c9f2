//! Reading and writing files for a client, only where it may.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use pith_view::text::{clip, defuse, inline};

use super::{Call, Outcome, Session};

/// Past this, nothing more that we name is put in the output folder.
const FULLEST_OUTPUT: u64 = 4 << 30;

/// The path with links followed as far as it exists, and `..` worked out after that.
fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            Component::CurDir => {}
            part => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Writes a file whole or not at all. A `private` one is for its owner alone.
pub fn write_whole(path: &Path, private: bool, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = if private {
        builder.tempfile_in(folder)
    } else {
        builder.prefix(".part").make_in(folder, |path| fs::File::create_new(path))
    }?;
    fill(file.as_file_mut())?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A path in a folder that nothing has yet, from a name that is not to be trusted.
pub fn unused_in(folder: &Path, name: &str) -> Outcome<PathBuf> {
    let safe: String =
        name.chars().map(|c| if c.is_alphanumeric() || matches!(c, '.' | '-' | '_') { c } else { '_' }).collect();
    let safe = safe.trim_start_matches('.');
    let (stem, ending) =
        safe.rfind('.').filter(|dot| safe.len() - dot <= 12).map_or((safe, ""), |dot| safe.split_at(dot));
    let stem = if stem.is_empty() { "file".into() } else { clip(stem, 50).replace('…', "") };
    let numbered = |number: u32| {
        folder.join(if number == 1 { format!("{stem}{ending}") } else { format!("{stem}-{number}{ending}") })
    };
    (1..u32::MAX)
        .map(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .ok_or("no name is free in the output folder; empty it".into())
}

impl Call<'_> {
    /// Where a name leads, if that is inside the working folder, the output folder or one of the client's roots.
    pub fn allowed(&self, name: &str) -> Outcome<PathBuf> {
        let folders = &self.settings().folders;
        let path = real(&folders.working.join(name));
        let inside = [&folders.working, &folders.output]
            .into_iter()
            .chain(&self.roots)
            .any(|folder| path.starts_with(real(folder)));
        if name.trim().is_empty() || name.contains('\0') {
            return Err("the file name is empty or not valid; give one such as notes.md".into());
        }
        if !inside && !folders.unrestricted {
            let advice = "use a path inside it, or start pith with --allow-unrestricted-file-access";
            return Err(format!(
                "{} is outside the working folder {}; {advice}",
                inline(name, 200),
                folders.working.display()
            )
            .into());
        }
        Ok(path)
    }

    /// Files that the client may give to a page.
    pub fn readable(&self, names: &[String]) -> Outcome<Vec<PathBuf>> {
        let check = |name: &String| {
            let path = self.allowed(name)?;
            let kind = fs::metadata(&path).and_then(|found| {
                if found.is_file() { fs::File::open(&path).map(drop) } else { Err(io::Error::other("not a file")) }
            });
            kind.map_err(|error| format!("cannot read {} ({error}); give the path of a file", inline(name, 200)))?;
            Ok(path)
        };
        names.iter().map(check).collect()
    }

    /// Saves under the client's name for it, or else under a new one like `usual` in the output folder.
    /// Gives the path as a reply names it.
    pub fn save(&mut self, name: Option<&str>, usual: &str, private: bool, bytes: &[u8]) -> Outcome<String> {
        self.save_with(name, usual, private, |file| file.write_all(bytes))
    }

    /// Saves text without its secrets, and has the reply say where.
    pub fn save_text(&mut self, name: &str, text: &str) -> Outcome {
        let text = self.session.secrets.hide(text).into_owned();
        let saved = self.save(Some(name), "", false, text.as_bytes())?;
        self.reply.text(format!("saved {saved}, {}", pith_view::text::counted(text.lines().count(), "line")));
        Ok(())
    }

    /// Gives text as the reply, or with a name saves it.
    pub fn give(&mut self, name: Option<&str>, text: &str) -> Outcome {
        match name {
            Some(name) => self.save_text(name, text)?,
            None => self.reply.text(defuse(text)),
        }
        Ok(())
    }

    /// Moves a file of the browser's into the output folder, under a name that a page chose.
    pub(super) fn adopt(&mut self, from: &Path, name: &str) -> Outcome<String> {
        let saved = self.save_with(None, name, false, |file| io::copy(&mut fs::File::open(from)?, file).map(drop));
        let _ = fs::remove_file(from);
        saved
    }

    /// As [`Call::save`], with the content written by `fill`.
    pub fn save_with(
        &mut self,
        name: Option<&str>,
        usual: &str,
        private: bool,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> Outcome<String> {
        let path = match name {
            Some(name) => self.allowed(name)?,
            None => self.session.unused(usual)?,
        };
        let folders = &self.session.shared.settings.folders;
        let shown = path.strip_prefix(real(&folders.working)).ok().filter(|_| !folders.absolute_paths).unwrap_or(&path);
        let shown = inline(&shown.to_string_lossy(), 400);
        write_whole(&path, private, fill)
            .map_err(|error| format!("cannot write {shown} ({error}); free some space, or use another folder"))?;
        if name.is_none() {
            self.session.written.push(path);
            self.session.prune();
        }
        Ok(shown)
    }
}

impl Session {
    fn output_size(&self) -> u64 {
        let files = self.shared.settings.folders.output.read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }

    /// A path in the output folder that nothing has yet.
    fn unused(&self, name: &str) -> Outcome<PathBuf> {
        let output = real(&self.shared.settings.folders.output);
        if self.shared.settings.folders.output_max_size.is_none() && self.output_size() > FULLEST_OUTPUT {
            return Err(format!("{} holds over 4 GB; empty it, or set --output-max-size", output.display()).into());
        }
        unused_in(&output, name)
    }

    /// With `--output-max-size`, removes this session's oldest files until the folder is within it.
    fn prune(&mut self) {
        while self
            .shared
            .settings
            .folders
            .output_max_size
            .is_some_and(|most| self.written.len() > 1 && self.output_size() > most)
        {
            let old = self.written.remove(0);
            if fs::remove_file(&old).is_ok() {
                self.notices.push(format!(
                    "removed {} to stay within --output-max-size",
                    inline(&old.file_name().unwrap_or_default().to_string_lossy(), 80)
                ));
            }
        }
    }

    /// With `--save-session`, adds a call and its reply to the transcript, without what was typed.
    pub(super) fn record(&self, tool: &str, arguments: &serde_json::Value, reply: &str) {
        let output = &self.shared.settings.folders.output;
        let entry =
            serde_json::json!({"tool": tool, "arguments": untyped(arguments.clone()), "reply": reply}).to_string();
        let path = output.join(format!("session-{}.jsonl", std::process::id()));
        let opened =
            fs::create_dir_all(output).and_then(|()| fs::OpenOptions::new().create(true).append(true).open(&path));
        if let Err(error) = opened.and_then(|mut file| writeln!(file, "{}", self.secrets.hide(&entry))) {
            crate::log::line(&format!("cannot write {} ({error})", path.display()));
        }
    }
}

/// Arguments without their texts and values, any of which may be a password.
fn untyped(mut value: serde_json::Value) -> serde_json::Value {
    match &mut value {
        serde_json::Value::Array(items) => items.iter_mut().for_each(|item| *item = untyped(item.take())),
        serde_json::Value::Object(fields) => {
            let aimed = fields.contains_key("target") || fields.contains_key("ref") || fields.contains_key("locator");
            for (name, field) in fields {
                *field = if aimed && matches!(&**name, "text" | "value") || name == "promptText" {
                    "…".into()
                } else {
                    untyped(field.take())
                };
            }
        }
        _ => {}
    }
    value
}
