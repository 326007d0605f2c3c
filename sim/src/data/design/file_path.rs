//! Paths as they are written in RON.

use crate::data::Name;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A path relative to the file that holds it, with `/` or `\` between folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePath(String);

impl FilePath {
    /// A path that reads the same on every platform.
    pub fn new(path: &Path) -> Self {
        Self(path.to_string_lossy().replace('\\', "/"))
    }

    /// The file that is meant, for a path written in a file in `folder`.
    pub fn from_folder(&self, folder: &Path) -> PathBuf {
        folder.join(self.spelt_as_in(folder))
    }

    /// The path as the files in `folder` spell it: letter case and accents may differ from what was written.
    pub fn spelt_as_in(&self, folder: &Path) -> PathBuf {
        let written = self.0.replace('\\', "/");
        Path::new(&written).iter().fold(PathBuf::new(), |found, part| {
            let (within, wanted) = (folder.join(".").join(&found), Name::from(part.to_string_lossy().as_ref()));
            let alike = || {
                let names = within.read_dir().ok()?.flatten().map(|entry| entry.file_name());
                names.filter(|name| Name::from(name.to_string_lossy().as_ref()) == wanted).min()
            };
            found.join((!within.join(part).exists()).then(alike).flatten().unwrap_or_else(|| part.to_owned()))
        })
    }
}
