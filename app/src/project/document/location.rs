//! What a path on the command line or in a dialog names, and how to read its files.

use super::Sample;
use crate::paths::{canonical, folder_of};
use std::path::{Path, PathBuf};
use topple_sim::text::{Diagnostic, Source};

pub const PROJECT_FILE: &str = "project.ron";
pub const MATERIALS_FILE: &str = "materials.ron";
pub const BUILDINGS_FOLDER: &str = "buildings";
pub const SCENARIOS_FOLDER: &str = "scenarios";

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Project(PathBuf),
    /// One building by itself, with the materials and budgets of the project that it lies in, if any.
    Building {
        file: PathBuf,
        project: Option<PathBuf>,
    },
    Sample(Sample),
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// One of a project's own files or folders, in whatever letter case it was saved.
pub fn member(root: &Path, name: &str) -> PathBuf {
    let is_named = |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    // The usual spelling sorts last, so it wins over a twin.
    entries(root).filter(is_named).max().unwrap_or_else(|| root.join(name))
}

pub fn is_project(folder: &Path) -> bool {
    member(folder, PROJECT_FILE).is_file()
}

/// The project whose `buildings/` folder holds this file, whether or not the file exists yet.
pub fn project_around(building: &Path) -> Option<PathBuf> {
    project_over(folder_of(building), BUILDINGS_FOLDER)
}

/// The project in which `folder` is the one called `name`.
pub fn project_over(folder: &Path, name: &str) -> Option<PathBuf> {
    let is_named = |folder: &Path| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let root = if is_named(folder) {
        folder_of(folder).to_owned()
    } else {
        canonical(folder).ok().filter(|folder| is_named(folder))?.parent()?.to_owned()
    };
    is_project(&root).then_some(root)
}

/// Editors and archivers leave hidden copies beside the real files.
pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn is_ron(path: &Path) -> bool {
    !is_hidden(path) && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"))
}

impl Location {
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let is_named = |name: &str| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let sample = path.to_str().and_then(Sample::named);
        if is_project(path) {
            Ok(Self::Project(path.to_owned()))
        } else if path.is_file() && is_named(PROJECT_FILE) {
            Ok(Self::Project(folder_of(path).to_owned()))
        } else if path.is_file() && is_ron(path) {
            Ok(Self::Building { file: path.to_owned(), project: project_around(path) })
        } else if let Some(sample) = sample {
            Ok(Self::Sample(sample))
        } else if path.is_dir() {
            Err(Diagnostic::new(path, format!("this folder has no {PROJECT_FILE}"))
                .with_help("`topple new` starts a project"))
        } else if path.exists() {
            Err(Diagnostic::new(path, "this is not a project or a building's .ron file")
                .with_help("`topple import` makes a building of a model"))
        } else {
            let error = Diagnostic::new(path, "there is no such file, folder or sample");
            Err(error.suggesting(&path.to_string_lossy(), Sample::all().map(Sample::name)))
        }
    }

    /// The folder that the project's files are named from. A sample's exists only in the program.
    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Project(root) => Some(root),
            Self::Building { project, .. } => project.as_deref(),
            Self::Sample(sample) => Some(sample.0.path()),
        }
    }

    /// The root, if it is on disk.
    pub fn own_folder(&self) -> Option<&Path> {
        if matches!(self, Self::Sample(_)) { None } else { self.root() }
    }

    /// Returns where one of the project's own files or folders is, or would be.
    pub fn member(&self, name: &str) -> Option<PathBuf> {
        self.root().map(|root| if matches!(self, Self::Sample(_)) { root.join(name) } else { member(root, name) })
    }

    /// Returns the path from which [`Location::of`] finds this location again.
    pub fn path(&self) -> &Path {
        match self {
            Self::Project(path) | Self::Building { file: path, .. } => path,
            Self::Sample(sample) => sample.0.path(),
        }
    }

    /// Returns a path that finds this location from any working folder.
    pub fn lasting_path(&self) -> PathBuf {
        let path = self.path();
        if matches!(self, Self::Sample(_)) {
            path.to_owned()
        } else {
            canonical(path).unwrap_or_else(|_| path.to_owned())
        }
    }

    pub fn title(&self) -> String {
        let path = match self {
            Self::Project(root) => canonical(root).unwrap_or_else(|_| root.clone()),
            _ => self.path().to_owned(),
        };
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    /// Reads one of the location's files, or returns `None` if there is no such file.
    pub(super) fn read(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        match self {
            Self::Sample(sample) => {
                sample.0.get_file(path).map(|file| Source::from_bytes(path, file.contents())).transpose()
            }
            _ => path.exists().then(|| Source::read(path)).transpose(),
        }
    }

    /// The RON files in a folder, in order.
    pub(super) fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut paths: Vec<PathBuf> = match self {
            Self::Sample(sample) => sample
                .0
                .get_dir(folder)
                .into_iter()
                .flat_map(|folder| folder.files())
                .map(|file| file.path().to_owned())
                .collect(),
            _ if !folder.exists() => Vec::new(),
            _ => std::fs::read_dir(folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .map_err(|error| Diagnostic::new(folder, format!("cannot be read: {error}")))?,
        };
        paths.retain(|path| is_ron(path));
        paths.sort();
        Ok(paths)
    }
}
