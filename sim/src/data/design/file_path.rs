//! Paths as they are written in RON.

use crate::data::Name;
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// A path relative to the file that holds it, with `/` or `\` between folders.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FilePath(String);

impl FilePath {
    /// Makes a path that reads the same on every platform.
    pub fn new(path: &Path) -> Self {
        Self(path.to_string_lossy().replace('\\', "/"))
    }

    /// Returns the file that is meant, when the path is written in a file in `folder`.
    pub fn from_folder(&self, folder: &Path) -> PathBuf {
        folder.join(self.spelt_as_in(folder))
    }

    /// Returns the path as the files in `folder` spell it. Letter case and accents may differ from what was written.
    pub fn spelt_as_in(&self, folder: &Path) -> PathBuf {
        let written = self.0.replace('\\', "/");
        let mut found = PathBuf::new();
        for part in Path::new(&written) {
            let parent = folder.join(".").join(&found);
            let respelt = if parent.join(part).exists() { None } else { entry_named_like(&parent, part) };
            found.push(respelt.as_deref().unwrap_or(part));
        }
        found
    }
}

/// Finds the entry of a folder whose name differs from `wanted` only in letter case or in how accents are encoded.
fn entry_named_like(folder: &Path, wanted: &OsStr) -> Option<OsString> {
    let folded = |name: &OsStr| Name::from(name.to_string_lossy().as_ref());
    let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|name| folded(name) == folded(wanted)).min()
}

impl std::fmt::Display for FilePath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}
