//! The folders of one client: where its file names start, where its downloads go, and which it may use.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::paths::{is_system_folder, real, within};
use crate::Folders;

/// The output folder's name in a project.
const OUTPUT: &str = ".pith";

/// The folders of a client with these roots. Every path is real.
pub struct Workspace<'a> {
    folders: &'a Folders,
    /// The client's roots and then the folder that pith was started in, without those of the system.
    places: Vec<PathBuf>,
}

impl<'a> Workspace<'a> {
    /// As the folders are now.
    pub fn new(folders: &'a Folders, roots: &[PathBuf]) -> Self {
        let places = roots.iter().chain([&folders.working]).map(|folder| real(folder));
        Self { folders, places: places.filter(|folder| !is_system_folder(folder)).collect() }
    }

    /// The first of its places that is a folder: a root may also be a file, or be on another machine.
    pub fn project(&self) -> Option<&Path> {
        self.places.iter().map(PathBuf::as_path).find(|place| place.is_dir())
    }

    /// The folder that a relative name starts from. What a read-only project has is found there, and new files go to
    /// the output folder, as all do when there is no project.
    pub fn base_of(&self, name: impl AsRef<Path>) -> PathBuf {
        let first = name.as_ref().iter().find(|part| *part != ".");
        let has_it = |project: &Path| first.is_some_and(|first| project.join(first).exists());
        let project = self.project().filter(|project| can_write(project) || has_it(project));
        project.map_or_else(|| self.output(), Path::to_owned)
    }

    /// The folder for files that we name.
    pub fn output(&self) -> PathBuf {
        let in_project = || Some(self.project()?.join(OUTPUT)).filter(|output| can_write(output));
        real(&self.folders.output.clone().or_else(in_project).unwrap_or_else(|| self.own_folder()))
    }

    /// Whether the client may use a real path.
    pub fn allows(&self, path: &Path) -> bool {
        let is_in_a_place = self.places.iter().any(|place| path.starts_with(place));
        self.folders.unrestricted || is_in_a_place || path.starts_with(self.output())
    }

    /// A real path as the client should be told of it: from the project, if it is in there.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let project = self.project().filter(|_| !self.folders.absolute_paths);
        project.and_then(|project| within(project, path)).unwrap_or_else(|| path.to_owned())
    }

    /// In the data folder or, where even that is read-only as in some containers, among the temporary files.
    fn own_folder(&self) -> PathBuf {
        static TEMPORARY: OnceLock<Option<PathBuf>> = OnceLock::new();
        let usual = self.folders.data.join("output");
        if can_write(&usual) {
            return usual;
        }
        let make = || Some(tempfile::Builder::new().prefix("pith-output-").tempdir().ok()?.keep());
        TEMPORARY.get_or_init(make).clone().unwrap_or(usual)
    }
}

/// Whether files can be put in a folder, once it is made if need be.
fn can_write(folder: &Path) -> bool {
    let existing = folder.ancestors().find(|folder| folder.exists());
    existing.is_some_and(|folder| folder.is_dir() && pith_browser::can_write_in(folder))
}
